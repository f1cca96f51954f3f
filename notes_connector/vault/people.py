"""Which notes are about people, and what those people are called."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from notes_connector.core.regexes import regex
from notes_connector.text import names
from notes_connector.text.names import fold, folder_of, title_of, twin_key
from notes_connector.vault.layout import PERSON_WORDS, people_folder_above
from notes_connector.vault.note_cards import Card, Mark

_INDEX_WORDS = PERSON_WORDS | {"index", "moc", "readme", "overview", "dashboard", "untitled", "list"}
_FILLER_WORDS = frozenset({"all", "my", "of", "the"})
_CIRCLES = frozenset({"friends", "colleagues", "coworkers", "relatives"})
_NOT_IN_NAMES = frozenset(
    {"meeting", "meetings", "notes", "with", "about", "call", "ideas", "list", "for", "to", "how", "log", "management"}
)
_DATE = regex(r"\d{4}-\d\d")
_LONGEST_NAME_WORDS = 5


@dataclass(frozen=True)
class Person:
    name: str
    file: str
    aliases: tuple[str, ...] = ()

    @property
    def first_name(self) -> str:
        return names.first_name(self.name)

    @cached_property
    def exact_keys(self) -> frozenset[str]:
        return frozenset(map(fold, (self.name, title_of(self.file), *self.aliases)))

    @cached_property
    def partial_keys(self) -> frozenset[str]:
        bare = names.without_remark(self.name)
        return frozenset(map(fold, (bare, names.without_honorific(bare), self.first_name)))


class PersonRules:
    """`folder` is the configured people folder; with None, any folder that is named for people counts."""

    def __init__(self, folder: str | None, owner: str) -> None:
        self._folder = folder and f"{twin_key(folder)}/"
        self._owner = f"/{twin_key(owner).removesuffix('.md')}.md"

    def in_people_folder(self, file: str) -> bool:
        if self._folder is None:
            return people_folder_above(folder_of(file)) is not None
        return twin_key(file).startswith(self._folder) if self._folder else "/" not in file

    def person(self, file: str, card: Card) -> Person | None:
        in_folder, is_owner = self.in_people_folder(file), f"/{twin_key(file)}".endswith(self._owner)
        suggested = card.mark or file.rpartition("/")[2].startswith("@") or self._in_a_circle(file)
        if not (in_folder or suggested or is_owner):
            return None
        title = title_of(file)
        name = names.natural_name(title)
        is_index = _is_an_index(title)
        if (
            card.name
            and _is_like_a_name(card.name)
            and card.mark == Mark.PERSON
            and (is_index or not _is_like_a_name(name))
        ):
            return Person(names.natural_name(card.name), file, card.aliases)
        if is_index or (_DATE.search(title) and card.mark != Mark.PERSON):
            return None
        declared = card.mark == Mark.PERSON or is_owner
        if declared or (in_folder and not self._is_filed_under_a_person(file)) or (suggested and _is_like_a_name(name)):
            also = (card.name,) if card.name and fold(card.name) not in map(fold, (name, *card.aliases)) else ()
            return Person(name, file, card.aliases + also)
        return None

    def _in_a_circle(self, file: str) -> bool:
        return self._folder is None and folder_of(file).rpartition("/")[2].lower() in _CIRCLES

    def _is_filed_under_a_person(self, file: str) -> bool:
        """`People/Tom/Meeting notes.md` is nobody, but `People/Work/Tom.md` is."""
        top = self._folder or f"{people_folder_above(folder_of(file))}/"
        return file.count("/") > top.count("/") and not _is_like_a_name(names.natural_name(title_of(file)))


class Roster:
    """People by each name that they go by."""

    def __init__(self, people: Iterable[Person]) -> None:
        self.people = tuple(sorted(people, key=lambda person: (person.name, person.file)))
        self.by_file = {person.file: person for person in self.people}
        self._exact: dict[str, list[Person]] = {}
        self._partial: dict[str, list[Person]] = {}
        for person in self.people:
            for name in person.exact_keys:
                self._exact.setdefault(name, []).append(person)
            for name in person.partial_keys:
                self._partial.setdefault(name, []).append(person)

    def named(self, name: str) -> list[Person]:
        keys = [key for key in (fold(name), fold(names.natural_name(name))) if key]
        found = next((table[key] for table in (self._exact, self._partial) for key in keys if key in table), [])
        # René and Rene may both have notes; only an accent that was given tells them apart.
        as_spelled = [person for person in found if not name.isascii() and twin_key(person.name) == twin_key(name)]
        return as_spelled or list(found)


def _is_an_index(title: str) -> bool:
    words = {word for word in fold(title).split() if not word.isdecimal()}
    return not words or (words <= _INDEX_WORDS | _FILLER_WORDS | _CIRCLES and not words <= _FILLER_WORDS)


def _is_like_a_name(name: str) -> bool:
    bare = names.without_remark(name)
    words, last = fold(bare).split(), bare.rpartition(" ")[2]
    is_a_phrase = last.islower() and not bare.islower()  # "Emergency numbers"
    if is_a_phrase or any(letter.isdecimal() for letter in name):
        return False
    return 0 < len(words) <= _LONGEST_NAME_WORDS and _NOT_IN_NAMES.isdisjoint(words)
