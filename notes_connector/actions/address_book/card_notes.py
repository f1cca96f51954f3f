"""Which note each contact belongs in, and what that note lacks. A match is sure, or it is asked about."""

import hashlib
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from datetime import date, datetime
from functools import cached_property

from rapidfuzz import process
from rapidfuzz.distance import OSA

from notes_connector.actions.address_book.vcards import Contact
from notes_connector.core.errors import NotesError
from notes_connector.core.messages import Role
from notes_connector.core.plans import Filling
from notes_connector.core.regexes import regex
from notes_connector.markdown.properties import Property, read_properties
from notes_connector.text.birthdates import read_birthday, write_birthday
from notes_connector.text.lexicon import lexicon
from notes_connector.text.names import first_name, fold, title_of, twin_key, without_honorific, without_remark
from notes_connector.text.words import words_of
from notes_connector.vault.workspace import Workspace

NEW_NOTE = "new"
_DIGITS_COMPARED = 9  # what is left of a number without its country code or its leading zero
_SHORTEST_NUMBER = 5
_SHORTEST_WITH_A_SLIP = 9
_NUMBER = regex(r"\d[\d\s().-]*\d")
_MAIL_ADDRESS = regex(r"[^\s<>()\[\],;:]+@[^\s<>()\[\],;]+")
_ONE_VALUE = ("birthday", "company", "address")

# Given a contact and the files that it may belong in: one of those, NEW_NOTE, or None to skip it.
Decide = Callable[[Contact, Sequence[str]], str | None]


@dataclass(eq=False)
class PlannedNote:
    """A note that is there or will be, with what the import adds to it."""

    file: str
    name: str
    is_new: bool
    names: set[str]  # folded
    keys: dict[str, str] = field(default_factory=dict)  # the note's own key for each kind of value
    held: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))  # by kind, added ones included
    marks: set[str] = field(default_factory=set)  # its numbers and mail addresses, as they are compared
    added: dict[str, list[str]] = field(default_factory=dict)  # by key
    kept: list[str] = field(default_factory=list)  # the card's values that the note's own win over
    has_card: bool = False

    def filling(self) -> Filling:
        return Filling(file=self.file, person=self.name, values=self.added)


class Importer:
    def __init__(self, workspace: Workspace) -> None:
        self._vault, self._view = workspace.vault, workspace.view(Role.TRUSTED)
        self._day_first = workspace.settings.date_order != "mdy"
        self._by_file: dict[str, PlannedNote] = {}
        self._by_name: dict[str, list[PlannedNote]] = defaultdict(list)
        self._by_mark: dict[str, list[PlannedNote]] = defaultdict(list)
        self.skipped: list[tuple[Contact, str]] = []  # each with the reason
        self._store = workspace.journal.store("imported cards")
        # By each card's fingerprint, from this import and earlier ones: its note, or the notes that it may belong in.
        self._files: dict[str, str] = self._store.get("files", {})
        self._doubts: dict[str, list[str]] = self._store.get("doubts", {})
        self._vault.refresh()
        for person in self._view.people():
            self._known(person.file, person.name, person.aliases)
        self._before = list(self._by_file.values())

    @property
    def entries(self) -> list[PlannedNote]:
        return [entry for entry in self._by_file.values() if entry.has_card]

    def place(self, contacts: Sequence[Contact], decide: Decide, done: Callable[[], None]) -> None:
        """The surest go first: a note that has its own card is no rival for anybody else's."""
        waiting = list(contacts)
        for find in (self._as_before, self._by_name_and_mark, self._by_name_alone):
            rest = []
            for contact in waiting:
                if not self._in_doubt(contact) and (entry := find(contact)):
                    self._fill(entry, contact)
                    done()
                else:
                    rest.append(contact)
            waiting = rest
        unclaimed = _Unclaimed(entry for entry in self._before if not entry.has_card)
        for contact in sorted(waiting, key=lambda contact: not contact.has_name):
            try:
                self._place_one(contact, unclaimed, decide)
            except NotesError as error:
                self.skipped.append((contact, str(error)))
            done()

    def remember(self) -> None:
        """Once the import is written, so that the notes which it made can't change the next one's mind."""
        self._store.put("files", self._files)
        self._store.put("doubts", self._doubts)

    def _as_before(self, contact: Contact) -> PlannedNote | None:
        file = self._files.get(_fingerprint(contact))
        return self._entry_at(file) if file else None

    def _in_doubt(self, contact: Contact) -> list[PlannedNote]:
        return list(filter(None, map(self._entry_at, self._doubts.get(_fingerprint(contact), ()))))

    def _entry_at(self, file: str) -> PlannedNote | None:
        if twin_key(file) not in self._by_file and (self._vault.root / file).exists():
            self._known(file, title_of(file), ())  # a note called by a number isn't listed among the people
        return self._by_file.get(twin_key(file))

    def _place_one(self, contact: Contact, unclaimed: "_Unclaimed", decide: Decide) -> None:
        file = self._vault.new_person_file(contact.name)
        self._entry_at(file)
        rivals = self._in_doubt(contact)
        if not rivals and (entry := self._by_name_and_mark(contact) or self._by_name_alone(contact)):
            return self._fill(entry, contact)
        files = [entry.file for entry in rivals or self._rivals(contact, unclaimed)]
        choice = decide(contact, files) if files else NEW_NOTE
        if choice is None:
            self._doubts[_fingerprint(contact)] = files
            return self.skipped.append((contact, f"It may be {' or '.join(files[:3])}."))
        self._doubts.pop(_fingerprint(contact), None)
        return self._fill(self._new(contact, file) if choice == NEW_NOTE else self._by_file[twin_key(choice)], contact)

    def _rivals(self, contact: Contact, unclaimed: "_Unclaimed") -> list[PlannedNote]:
        namesakes = self._by_name[fold(contact.name)]
        # Two cards of one name, each with its own numbers, are two people as far as the address book knows.
        is_another = _marks(contact) and all(entry.has_card and entry.marks for entry in namesakes)
        sharing = [entry for entry in self._sharing(contact) if not entry.has_card]
        return list(dict.fromkeys([*([] if is_another else namesakes), *sharing, *unclaimed.like(contact)]))

    def _sharing(self, contact: Contact) -> list[PlannedNote]:
        return list(dict.fromkeys(entry for mark in sorted(_marks(contact)) for entry in self._by_mark[mark]))

    def _by_name_and_mark(self, contact: Contact) -> PlannedNote | None:
        """A shared number alone proves little: a household has one, and so has an office."""
        name, sharing = fold(contact.name), self._sharing(contact)
        if named := [one for one in sharing if name in one.names or name == fold(without_remark(one.name))]:
            return max(named, key=lambda entry: len(entry.marks & _marks(contact)))
        names = {name, *map(fold, contact.aliases), fold(first_name(contact.name))}
        if contact.has_name:
            sharing = [one for one in sharing if fold(one.name) in names or name == fold(first_name(one.name))]
            sharing = [one for one in sharing if not one.has_card]
        elif contact.company:
            return None
        return sharing[0] if len(sharing) == 1 else None

    def _by_name_alone(self, contact: Contact) -> PlannedNote | None:
        name = fold(contact.name)
        full_names = [name, *(fold(alias) for alias in contact.aliases if " " in alias)]
        found = next(filter(None, (self._by_name[one] for one in full_names)), [])
        if len(found) != 1:
            return None
        entry, marks = found[0], _marks(contact)
        other_birthday = bool(contact.birthday and entry.held["birthday"]) and not self._has_birthday(entry, contact)
        other_marks = bool(marks and entry.marks) and marks.isdisjoint(entry.marks)
        is_only_alike = name != fold(entry.name) and (entry.has_card or " " not in name)
        if entry.has_card and (other_birthday or other_marks or is_only_alike):
            return None
        return None if other_marks and (other_birthday or is_only_alike) else entry

    def _has_birthday(self, entry: PlannedNote, contact: Contact) -> bool:
        held = (read_birthday(entry.held["birthday"][0], date.today(), day_first=first) for first in (True, False))
        new = contact.birthday
        return any(new and one and (one.month, one.day) == (new.month, new.day) for one in held)

    def _known(self, file: str, name: str, aliases: Sequence[str]) -> None:
        note = self._view.read(file)
        self._list(PlannedNote(file, name, False, {fold(title_of(file))}), aliases, note.properties if note else {})

    def _new(self, contact: Contact, file: str) -> PlannedNote:
        name = contact.name
        remarks = iter([*filter(None, [contact.company]), *map(str, range(2, len(self._by_file) + 3))])
        while twin_key(file) in self._by_file or (self._vault.root / file).exists():
            name = f"{contact.name} ({next(remarks)})"
            file = self._vault.new_person_file(name)
        entry = self._list(PlannedNote(file, name, True, set()), (), self._template_keys)
        if fold(title_of(file)) not in (fold(name), fold(" ".join(name.rpartition(" ")[::-1]))):
            self._add(entry, "aliases", contact.name)  # no file can have that name
        return entry

    @cached_property
    def _template_keys(self) -> dict[str, Property]:
        """Without their values, which in a template are placeholders."""
        text = self._vault.starting_text(self._vault.new_person_file("Somebody"), person=True, now=datetime.now())
        return {key: replace(one, values=()) for key, one in read_properties(text).items()}

    def _list(self, entry: PlannedNote, aliases: Sequence[str], properties: dict[str, Property]) -> PlannedNote:
        self._by_file[twin_key(entry.file)] = entry
        entry.names |= set(map(fold, (entry.name, without_honorific(entry.name), *aliases)))
        for name in entry.names:
            self._by_name[name].append(entry)
        for key, one in sorted(properties.items(), key=lambda pair: not pair[1].values):
            if kind := _kind_of(key):
                entry.keys.setdefault(kind, key if one.parents else one.name)
                entry.held[kind] += one.values
            if kind in ("phone", "email", "fax") or not {"phone", "mobile", "email", "mail"}.isdisjoint(key.split()):
                self._mark(entry, one.values)
        return entry

    def _mark(self, entry: PlannedNote, values: Iterable[str]) -> None:
        for mark in _marks_in(values) - entry.marks:
            entry.marks.add(mark)
            self._by_mark[mark].append(entry)

    def _fill(self, entry: PlannedNote, contact: Contact) -> None:
        entry.has_card = True
        self._files[_fingerprint(contact)] = entry.file
        for alias in (contact.name, *contact.aliases) if contact.has_name else ():
            if fold(alias) not in {*entry.names, fold(without_remark(entry.name)), *map(fold, entry.held["aliases"])}:
                self._add(entry, "aliases", alias)
        for kind, values in (("phone", contact.phones), ("fax", contact.faxes), ("email", contact.emails)):
            for value in values:
                marks = _marks_in([value])
                if not (marks <= entry.marks if marks else value in entry.held[kind]):
                    self._add(entry, kind, value)
                    self._mark(entry, [value])
        birthdays = [write_birthday(contact.birthday, "", day_first=self._day_first)] if contact.birthday else []
        for kind, given in zip(_ONE_VALUE, (birthdays, [contact.company], contact.addresses), strict=True):
            held = set(map(fold, entry.held[kind]))
            for value in (value for value in given if value and fold(value) not in held):
                if not held:
                    self._add(entry, kind, value)
                elif not (kind == "birthday" and self._has_birthday(entry, contact)):
                    entry.kept.append(f"{kind} “{entry.held[kind][0]}”, where the card has “{value}”")

    def _add(self, entry: PlannedNote, kind: str, value: str) -> None:
        entry.held[kind].append(value)
        entry.added.setdefault(entry.keys.get(kind, kind), []).append(value)


class _Unclaimed:
    """The vault's people whom no card surely matches, by the parts of their names."""

    def __init__(self, entries: Iterable[PlannedNote]) -> None:
        self._whole: dict[str, list[PlannedNote]] = defaultdict(list)
        self._parts: dict[str, list[PlannedNote]] = defaultdict(list)
        for entry in entries:
            for name in entry.names:
                self._whole[name].append(entry)
            for part in _short_forms(entry.name):
                self._parts[part].append(entry)
        self._names = list(self._whole)

    def like(self, contact: Contact) -> list[PlannedNote]:
        """Marek for Marek Nowak and the other way round, a nickname, or a name that is one letter off."""
        if not contact.has_name:
            return []
        name = fold(contact.name)
        names = [*_short_forms(contact.name), *map(fold, contact.aliases)]
        if len(name) >= _SHORTEST_WITH_A_SLIP:
            names += [near[0] for near in process.extract(name, self._names, scorer=OSA.distance, score_cutoff=1)]
        return [*(entry for one in names for entry in self._whole.get(one, ())), *self._parts.get(name, ())]


def _short_forms(name: str) -> list[str]:
    words = fold(without_honorific(without_remark(name))).split() or [""]
    return list(dict.fromkeys([" ".join(words), words[0], f"{words[0]} {words[-1]}", f"{words[0]} {words[-1][:1]}"]))


def _kind_of(key: str) -> str | None:
    if key in ("company", "employer", "organization", "organisation"):
        return "company"
    return key if key == "fax" else lexicon("properties.keys").label(words_of(key))


def _fingerprint(contact: Contact) -> str:
    return hashlib.blake2b(repr(contact).encode(), digest_size=8).hexdigest()


def _marks(contact: Contact) -> set[str]:
    return _marks_in([*contact.phones, *contact.faxes, *contact.emails])


def _marks_in(values: Iterable[str]) -> set[str]:
    marks = set()
    for value in values:
        marks |= {address.casefold() for address in _MAIL_ADDRESS.findall(value)}
        numbers = (re.sub(r"\D", "", number) for number in _NUMBER.findall(_MAIL_ADDRESS.sub("", value)))
        marks |= {digits[-_DIGITS_COMPARED:] for digits in numbers if len(digits) >= _SHORTEST_NUMBER}
    return marks
