"""A person's note as its sections' purposes and the facts that stand in them, whatever the layout."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby
from pathlib import Path
from typing import NamedTuple
from weakref import WeakKeyDictionary

from notes_connector.core.plans import Topic
from notes_connector.core.regexes import regex
from notes_connector.core.text_cache import text_cache
from notes_connector.markdown.outline import Outline, Section
from notes_connector.markdown.properties import Property
from notes_connector.memory.lapses import settled
from notes_connector.memory.line_meanings import keep_only, statements_of, text_to_parse
from notes_connector.memory.note_lines import Line, lines_of
from notes_connector.memory.parsed_lines import parsed_lines
from notes_connector.memory.sections import THINGS, Part, Purpose, purpose_within, read_heading
from notes_connector.memory.statement import Statement
from notes_connector.memory.ties import roles_in
from notes_connector.parse.labels import Attribute
from notes_connector.text.lexicon import lexicon, word_set
from notes_connector.text.things import is_negated
from notes_connector.text.words import words_of
from notes_connector.vault.view import Note, View

__all__ = ["Fact", "Part", "Profile", "Reading", "bullets_of", "new_profile", "profile_of"]

MOST_PARSED = (
    150  # lines of one note while somebody waits; the rest are taken by their words until the background comes
)
MOST_EVER_PARSED = 3000
_DATED = regex(r"\W*\d{4}-\d\d-\d\d")
_GIVEN = regex(r"\b(?:gave|given|got|received)\b.*\d{4}-\d\d-\d\d", re.IGNORECASE)
_TOPICS = {Attribute.LIKE: Topic.LIKE, Attribute.DISLIKE: Topic.DISLIKE, Attribute.WISH: Topic.GIFT}


@dataclass(frozen=True)
class Fact:
    """A line that still holds, or one of the things that it lists, as filing and forgetting see it."""

    topic: Topic
    item: str  # the thing liked, disliked or wanted; for other topics, the same as `text`
    text: str  # the whole bullet or sentence, plain
    raw: str  # the whole bullet or passage as written, for citing
    location: tuple[str, ...]
    line: int
    category: str | None = None  # only where the heading settles it
    aspects: frozenset[str] = frozenset()  # from the heading: "allergy" makes a bare "Kiwi" an allergy
    checked: bool | None = None
    links: tuple[str, ...] = ()
    alone: bool = False  # it has a bullet to itself, so it can be moved or removed

    @property
    def statement(self) -> str:
        """The text, able to stand without its heading."""
        is_stated = not {"allergy", "diet"}.isdisjoint(lexicon("headings.aspect_signs").labels(self.text))
        is_bare = "allergy" in self.aspects and not is_stated and not is_negated(self.text)
        return f"Allergic to {self.text}" if is_bare else self.text


class Reading(NamedTuple):
    statements: tuple[Statement, ...]
    unread: int  # lines that the parser has yet to read
    is_skimmed: bool  # though none of those is urgent


class Profile:
    def __init__(
        self, outline: Outline, name: str = "", properties: Iterable[Property] = (), view: View | None = None
    ) -> None:
        """The `view` says where the parser's readings are kept, and how dates are written."""
        self.outline = outline
        self._properties = tuple(properties)
        self._name = name
        self._folder: Path | None = view.cache_folder if view else None
        self._date_order = view.settings.date_order if view else "dmy"
        self._reading: Reading | None = None
        self._about: dict[tuple[Topic, ...], list[Fact]] = {}
        named = (read_heading(section.path[-1]) for section in outline.sections[1:])
        self._taken = frozenset(one.topic for one in named if one.topic and not (one.categories or one.aspects))
        purposes: dict[tuple[str, ...], Purpose] = {(): Purpose()}
        parts = []
        for section in outline.sections:
            if section.path:
                purposes[section.path] = self._purpose(section, purposes.get(section.path[:-1], Purpose()))
            parts.append(Part(section, purposes[section.path]))
        self.parts = tuple(parts)

    @property
    def statements(self) -> tuple[Statement, ...]:
        return (self._reading or self.read()).statements

    def read(self, *, skim: bool = False, most: int = MOST_PARSED) -> Reading:
        """Parse some more of the note: its urgent lines first, and then the others from the end."""
        if self._reading and not self._reading.unread:
            return self._reading
        reading = self._read(self._lines, skim=skim, most=most)
        self._reading = self._reading if skim and reading.unread else reading
        return reading

    @cached_property
    def facts(self) -> tuple[Fact, ...]:
        """What has ended is left out."""
        return tuple(_facts(self._lines, self.statements))

    def about(self, *topics: Topic) -> list[Fact]:
        """Reads only the lines that may be of these topics, since filing asks this after every change to the note."""
        if topics not in self._about:
            lines = [line for line in self._lines if _may_be_about(line, topics)]
            said = self._read(lines, skim=len(lines) > MOST_PARSED, most=MOST_PARSED).statements
            self._about[topics] = [fact for fact in _facts(lines, said) if fact.topic in topics]
        return self._about[topics]

    @cached_property
    def _lines(self) -> list[Line]:
        return lines_of(self.parts, self._properties, self._date_order)

    def parse_more(self, most: int, *, skim: bool) -> bool:
        """A step of the background's, which works nothing out. False if there was nothing left to parse."""
        store = parsed_lines(self._folder)
        return bool(store.parse(store.unread(self._texts, _is_urgent if skim else bool)[:most]))

    @cached_property
    def _texts(self) -> list[str]:
        return _texts_of(self._lines)

    def _read(self, lines: list[Line], *, skim: bool, most: int) -> Reading:
        texts, store = self._texts if lines is self._lines else _texts_of(lines), parsed_lines(self._folder)
        parsed = store.read(texts, _is_urgent if skim else bool, most)
        unread = [text for text in texts if text not in parsed]
        keep_only({*self._texts}, self._name)
        statements = tuple(settled(statements_of(lines, self._name, parsed)))
        return Reading(statements, len(unread), not any(map(_is_urgent, unread)))

    def purpose_at(self, location: tuple[str, ...]) -> Purpose:
        section = self.outline.find(location)
        return next((part.purpose for part in self.parts if part.section is section), Purpose())

    def _purpose(self, section: Section, parent: Purpose) -> Purpose:
        words, name = set(words_of(section.path[-1])), set(words_of(self._name))
        if len(section.path) == 1 and words & name and (words <= name or section.level == 1):
            return Purpose()
        purpose = purpose_within(parent, section.path[-1], self._taken)
        if purpose.guessed and 2 * sum(bool(_DATED.match(one.text)) for one in section.bullets) > len(section.bullets):
            return Purpose(Topic.CONVERSATION, guessed=True)
        if words == {"gifts"} and section.bullets and all(_GIVEN.search(one.text) for one in section.bullets):
            return Purpose(closed=True)
        return purpose


def _texts_of(lines: list[Line]) -> list[str]:
    """What the parser is to read, in the order to read it."""
    texts = list(dict.fromkeys(filter(None, map(text_to_parse, reversed(lines)))))
    return sorted(texts, key=_is_urgent, reverse=True)[:MOST_EVER_PARSED] if len(texts) > MOST_PARSED else texts


def _may_be_about(line: Line, topics: tuple[Topic, ...]) -> bool:
    is_placed = line.purpose.topic in THINGS and not line.purpose.guessed
    if not set(topics) <= {*THINGS}:
        return (Topic.CONVERSATION not in topics and not is_placed) or line.purpose.topic in topics
    if is_placed:
        return line.purpose.topic in topics
    return bool(line.label or line.purpose.topic in THINGS or lexicon("statements.tastes").labels(line.words))


def _facts(lines: Iterable[Line], statements: Iterable[Statement]) -> Iterator[Fact]:
    said = {number: list(group) for number, group in groupby(statements, lambda one: one.line)}
    for line in lines:
        here = [one for one in said.get(line.number, ()) if line.is_bullet or one.words in line.text]
        standing = [one for one in here if not one.ended or (line.checked and not line.struck)]
        things = [one for one in standing if one.is_own and one.attribute in _TOPICS and one.value]
        things = [one for one in things if one.change not in ("denies", "ends")]
        place = (line.text, line.raw, line.location, line.number)
        marks = (line.purpose.aspects, line.checked, line.links)
        for one in things:
            yield Fact(_TOPICS[one.attribute], one.value, *place, one.category, *marks, one.alone and not one.key)
        is_allergy = any(one.attribute is Attribute.ALLERGY for one in standing)
        if len(things) < len(standing) and not line.struck and (is_allergy or not line.is_field):
            topic = Topic.DETAIL if line.purpose.topic in (None, *THINGS) else line.purpose.topic
            aspects = line.purpose.aspects | read_heading(line.label).aspects
            whole = (line.text, *place, None, aspects, line.checked, line.links, line.is_bullet and not things)
            yield Fact(topic or Topic.DETAIL, *whole)


def bullets_of(note: Note) -> list[Fact]:
    """The bullets of any note, with no meaning read into them."""
    return [
        Fact(
            Topic.DETAIL,
            one.text,
            one.text,
            one.raw,
            section.path,
            one.line,
            None,
            frozenset(),
            one.checked,
            one.links,
            True,
        )
        for section in note.outline.sections
        for one in section.bullets
    ]


@text_cache(4096)
def _is_urgent(text: str) -> bool:
    said = words_of(text)
    lists = ("statements.urgent", "statements.allergy_signs")
    return bool(
        any(not word_set(name).isdisjoint(said) for name in lists)
        or lexicon("statements.tastes").labels(text)
        or lexicon("foods.diet_names").labels(text)
        or roles_in(text)
    )


_profiles: WeakKeyDictionary[Note, Profile] = WeakKeyDictionary()


def profile_of(note: Note, view: View | None = None) -> Profile:
    """Kept for as long as the vault keeps this reading of the note. Without a view, the parser's work isn't stored."""
    return _profiles.get(note) or _profiles.setdefault(note, new_profile(note, view))


def new_profile(note: Note, view: View | None) -> Profile:
    person = view.person_at(note.file) if view else None
    name = " ".join((person.name, *person.aliases)) if person else note.title
    name += " me" if view and person and [person] == view.people_named(view.owner) else ""
    return Profile(note.outline, name, note.properties.values(), view)
