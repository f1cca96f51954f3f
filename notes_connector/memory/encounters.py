"""When the owner was in touch with someone: from their note, and the daily and meeting notes that name them."""

import re
import threading
from collections.abc import Iterator, Sequence
from datetime import date
from typing import NamedTuple

from notes_connector.core.regexes import regex
from notes_connector.memory.census import LAST_CONTACT, SETTING
from notes_connector.memory.clause_meanings import statements_in
from notes_connector.memory.dossier import Dossier, Encounter
from notes_connector.memory.note_lines import Line, lines_of
from notes_connector.memory.parsed_lines import parsed_lines
from notes_connector.memory.sections import Part, Purpose
from notes_connector.memory.sight import Sight
from notes_connector.memory.statement import HAPPENINGS, Statement
from notes_connector.parse.labels import Attribute, Intent
from notes_connector.text.lexicon import lexicon
from notes_connector.text.names import fold, title_of
from notes_connector.text.numbers import number_at
from notes_connector.text.partial_dates import find_day
from notes_connector.text.words import is_common, words_of
from notes_connector.vault.stamps import Signature
from notes_connector.vault.view import Person, View

KEEP_IN_TOUCH = "keep-in-touch"
A_WHILE_DAYS = 60
_DATE_PROPERTY = regex(r"\A---\r?\n(?:.*\n){0,30}?date: *[\"'\[]*(\d{4}-\d\d-\d\d)", re.IGNORECASE)
_PRESENT = frozenset({"attendees", "attendee", "participants", "people", "with", "present", "who", "guests"})
_MEETINGS = frozenset({"meeting", "meetings", "minutes", "calls", "interactions"})
_COMPACT = regex(r"(?<=\d)(?=[a-z])|\bp(?=\d)")


class Overdue(NamedTuple):
    person: Person
    last: Encounter | None
    every: int | None  # days, where `keep-in-touch` gives them
    days_over: int  # past that, or since the last contact where there is none


class Diary:
    """The notes that stand for a day, and the names in each."""

    def __init__(self, view: View) -> None:
        self._view = view
        self._lock = threading.Lock()
        self._titles: object = None
        self._dated: list[tuple[date, str]] = []
        self._days: dict[str, date | None] = {}
        self._people: object = None
        self._names: frozenset[str] = frozenset()
        self._naming: dict[str, tuple[Signature | None, frozenset[str]]] = {}
        self._met: dict[tuple[str, Person], tuple[Signature | None, Encounter | None]] = {}

    def notes(self, first: date, last: date) -> list[tuple[date, str]]:
        """Newest first."""
        with self._lock:
            if self._titles is not (titles := self._view.titles()):
                files = {file for named in titles.values() for file in named if not self._view.person_at(file)}
                self._days = {file: self._days[file] if file in self._days else self._day_of(file) for file in files}
                self._dated = sorted(((day, file) for file, day in self._days.items() if day), reverse=True)
                self._titles = titles
            return [(day, file) for day, file in self._dated if first <= day <= last]

    def names_in(self, file: str) -> frozenset[str]:
        """The first words of people's names that its text holds."""
        with self._lock:
            if self._people is not (people := self._view.people()):
                names = frozenset(word for person in people for word in first_words(person))
                self._naming = self._naming if names <= self._names else {}
                self._people, self._names = people, names
            signature = self._view.signature(file)
            if self._naming.get(file, (None,))[0] != signature:
                ((_, text),) = self._view.raw_texts([file])
                words = fold(f"{title_of(file)} {text}".replace("'s", "").replace("’s", "")).split()
                self._naming[file] = (signature, self._names.intersection(words))
            return self._naming.get(file, (None, frozenset()))[1]

    def encounter(self, person: Person, day: date, file: str) -> Encounter | None:
        signature = self._view.signature(file)
        if self._met.get((file, person), (None,))[0] != signature:
            found = sorted(self._encounters(person, day, file), key=lambda one: not one.is_sure)
            self._met[file, person] = (signature, found[0] if found else None)
        return self._met.get((file, person), (None, None))[1]

    def _day_of(self, file: str) -> date | None:
        if day := self._view.periods.day_of(file):
            return day
        if (found := find_day(title_of(file))) and (day := found.day.as_date()):
            return day
        if _MEETINGS.isdisjoint(fold(file).split()):
            return None
        stated = next((_DATE_PROPERTY.match(text) for _, text in self._view.raw_texts([file])), None)
        return found.day.as_date() if stated and (found := find_day(stated[1])) else None

    def _encounters(self, person: Person, day: date, file: str) -> Iterator[Encounter]:
        view = self._view
        if (note := view.read(file, keep=False)) is None:
            return
        is_meeting = not view.periods.day_of(file)
        parts = [Part(section, Purpose()) for section in note.outline.sections]
        lines = lines_of(parts, note.properties.values(), view.settings.date_order)
        title = Line(note.title, note.title, note.title, (), 1, Purpose(), "with")
        lines = [one for one in [*([title] if is_meeting else []), *lines] if _names(one, person, view)]
        lines = [one for one in lines if one.checked is not False and not one.struck]
        parsed = parsed_lines(view.cache_folder).read((one.words for one in lines), bool, len(lines))
        for line in lines:
            said = statements_in(parsed[line.words], words_of(person.name))
            said = [one for one in said if _names(line, person, view, one.words)] or said
            was_there = not _PRESENT.isdisjoint(words_of(line.label or " ".join(line.location[-1:])))
            if (
                not was_there
                and not line.checked
                and not any(one.holds and one.intent is not Intent.TASK for one in said)
            ):
                continue
            is_with = re.search(
                rf"\bwith (?:\w+,? ){{0,4}}(?:{'|'.join(map(re.escape, first_words(person)))})\b", fold(line.words)
            )
            is_sure = was_there or bool(is_with) or any(one.attribute in HAPPENINGS for one in said)
            words = note.title if was_there and is_meeting else line.words
            whole = Statement(Attribute.CONTACT, words, intent=Intent.NEWS, day=day, raw=line.raw)
            yield Encounter(day, file, whole._replace(location=line.location, line=line.number), is_sure)


def first_words(person: Person) -> set[str]:
    return {words[0] for name in (person.first_name, *person.aliases) if (words := words_of(name))}


def _names(line: Line, person: Person, view: View, words: str | None = None) -> bool:
    """By a link or a whole name, or by a first name that nobody else has. "Will" must have its capital."""
    if words is None and any(person in view.people_named(link.rpartition("/")[2]) for link in line.links):
        return True
    text = words or line.words
    for name in (person.name, *person.aliases, person.first_name):
        for found in re.finditer(rf"(?<!\w){re.escape(name)}(?!\w)(?P<more> (?-i:[A-Z])\w+)?", text, re.IGNORECASE):
            is_another = found["more"] and name != person.name and not is_common(found["more"].strip().lower())
            is_a_word = found[0][0].islower() and is_common(name.lower()) and not text.islower()
            if view.people_named(name) == [person] and not is_another and not is_a_word:
                return True
    return False


def diary_encounters(
    person: Person, sight: Sight, first: date = date.min, last: date | None = None
) -> Iterator[Encounter]:
    """Newest first."""
    diary, names = sight.view.derived(Diary), first_words(person)
    for day, file in diary.notes(first, min(last or sight.today, sight.today)):
        if not names.isdisjoint(diary.names_in(file)) and (found := diary.encounter(person, day, file)):
            yield found


def last_contact(person: Person, dossier: Dossier, sight: Sight) -> Encounter | None:
    noted = dossier.last_contact
    later = diary_encounters(person, sight, noted.day if noted else date.min)
    return next((one for one in later if one.is_sure and (not noted or one.day > noted.day)), noted)


def last_contacts(
    sight: Sight, people: Sequence[Person], first: date = date.min, last: date | None = None
) -> dict[Person, Encounter]:
    """From the daily and meeting notes alone, in one pass over them."""
    diary, found = sight.view.derived(Diary), dict[Person, Encounter]()
    bearers: dict[str, list[Person]] = {}
    dated = diary.notes(first, min(last or sight.today, sight.today))
    for person in people if dated else ():
        for word in first_words(person):
            bearers.setdefault(word, []).append(person)
    for day, file in dated:
        for person in (person for word in diary.names_in(file) for person in bearers.get(word, ())):
            if person not in found and (met := diary.encounter(person, day, file)) and met.is_sure:
                found[person] = met
    return found


def interval_days(said: str) -> int | None:
    """ "every other week", "monthly", "twice a year", "30d", "P3M"."""
    words = words_of(_COMPACT.sub(" ", said.lower()))
    unit = next(lexicon("statements.intervals").find(words), None)
    before = words[: unit.start] if unit else words
    numbers = [int(found[0]) for at in range(len(before)) if (found := number_at(before, at))]
    count = numbers[0] if numbers else next((n for word, n in _COUNTS.items() if word in before), 1)
    if not unit:
        return count if numbers and len(words) == 1 and count else None
    days = int(unit.label)
    return max(1, days // count if {"times", "twice"} & {*before} else days * count) if count else None


_COUNTS = {"other": 2, "couple": 2, "twice": 2, "few": 3, "several": 4}


def interval_of(dossier: Dossier) -> int | None:
    return next(filter(None, (interval_days(one.value) for one in dossier.field(KEEP_IN_TOUCH))), None)


def overdue(sight: Sight, *, quiet_days: int | None = A_WHILE_DAYS) -> list[Overdue]:
    """The living whose `keep-in-touch` has run out, and then any others not met for `quiet_days`; longest first."""
    view, today, speaker = sight.view, sight.today, sight.speaker
    dossiers = {one.file: one for one in sight.everyone(LAST_CONTACT, SETTING) if not one.is_speaker}
    intervals = {file: interval_of(one) for file, one in dossiers.items() if any(said.key for said in one.statements)}
    people = [one for one in view.people() if one is not speaker and sight.is_alive(one)]
    people = [one for one in people if quiet_days is not None or intervals.get(one.file)]
    met, found = last_contacts(sight, people), []
    for person in people:
        last = dossiers[person.file].last_contact if person.file in dossiers else None
        last = max(filter(None, (last, met.get(person))), key=lambda one: one.day, default=None) if met else last
        every = intervals.get(person.file)
        if every and (signature := view.signature(person.file)):
            # With no contact on file, the wait is counted from when the note was last touched.
            since = last.day if last else date.fromtimestamp(signature[0] / 1e9)
            found += [Overdue(person, last, every, over)] if (over := (today - since).days - every) > 0 else []
        elif last and quiet_days is not None and (today - last.day).days >= quiet_days:
            found.append(Overdue(person, last, None, (today - last.day).days))
    return sorted(found, key=lambda one: (one.every is None, -one.days_over, one.person.name))
