"""A person's note read as facts, each with its topic, whatever the layout."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from weakref import WeakKeyDictionary

from notes_connector.core.plans import Topic
from notes_connector.markdown.outline import Bullet, Outline, Section
from notes_connector.markdown.properties import Property
from notes_connector.memory.sections import SIDES, THINGS, Purpose, purpose_within, read_heading
from notes_connector.memory.statements import tastes_in
from notes_connector.parse.meaning import Category
from notes_connector.text.lexicon import lexicon
from notes_connector.text.prose import items_of, sentences
from notes_connector.text.things import is_negated
from notes_connector.text.words import words_of
from notes_connector.vault.view import Note

LONGEST_LABEL_WORDS = 4
_LABEL = re.compile(r"([^:]{2,30})::?(?:\s+(.+)|\s*$)")
_DATED = re.compile(r"\W*\d{4}-\d\d-\d\d")


@dataclass(frozen=True)
class Fact:
    topic: Topic
    item: str  # the thing liked, disliked or wanted; for other topics, the same as `text`
    text: str  # the whole bullet or sentence, plain
    raw: str  # the whole bullet or passage as written, for citing
    location: tuple[str, ...]
    line: int
    category: Category | None = None  # only where the heading settles it
    aspects: frozenset[str] = frozenset()  # from the heading: "allergy" makes a bare "Kiwi" an allergy
    checked: bool | None = None
    links: tuple[str, ...] = ()
    alone: bool = False  # it has a bullet to itself, so it can be moved or removed

    @property
    def statement(self) -> str:
        """The text, able to stand without its heading."""
        is_bare = "allergy" in self.aspects and not _is_about_health(self.text) and not is_negated(self.text)
        return f"Allergic to {self.text}" if is_bare else self.text


@dataclass(frozen=True)
class Part:
    section: Section
    purpose: Purpose


class Profile:
    def __init__(self, outline: Outline, name: str = "", properties: Iterable[Property] = ()) -> None:
        self.outline = outline
        self._properties = tuple(properties)
        self._name = frozenset(words_of(name))
        named = (read_heading(section.path[-1]) for section in outline.sections[1:])
        self._taken = frozenset(one.topic for one in named if one.topic and not (one.categories or one.aspects))
        purposes: dict[tuple[str, ...], Purpose] = {(): Purpose()}
        parts = []
        for section in outline.sections:
            if section.path:
                purposes[section.path] = self._purpose(section, purposes.get(section.path[:-1], Purpose()))
            parts.append(Part(section, purposes[section.path]))
        self.parts = tuple(parts)

    @cached_property
    def facts(self) -> tuple[Fact, ...]:
        in_body = (fact for part in self.parts for fact in (*self._in_prose(part), *self._in_bullets(part)))
        return (*self._in_properties(), *in_body)

    def about(self, *topics: Topic) -> list[Fact]:
        return [fact for fact in self.facts if fact.topic in topics]

    def purpose_at(self, location: tuple[str, ...]) -> Purpose:
        section = self.outline.find(location)
        return next((part.purpose for part in self.parts if part.section is section), Purpose())

    def _purpose(self, section: Section, parent: Purpose) -> Purpose:
        words = set(words_of(section.path[-1]))
        if len(section.path) == 1 and words & self._name and (words <= self._name or section.level == 1):
            return Purpose()
        purpose = purpose_within(parent, section.path[-1], self._taken)
        dated = sum(bool(_DATED.match(bullet.text)) for bullet in section.bullets)
        if purpose.guessed and 2 * dated > len(section.bullets):
            return Purpose(Topic.CONVERSATION, guessed=True)
        return purpose

    def _in_properties(self) -> Iterator[Fact]:
        for held in self._properties:
            purpose = read_heading(held.name)
            is_allergy = "allergy" in purpose.aspects
            if (topic := purpose.topic) and (topic in THINGS or is_allergy) and "::" not in held.raw:
                for item in (item for value in held.values for item in items_of(value)):
                    yield Fact(topic, item, item, held.raw, (), held.line, purpose.category, purpose.aspects)

    def _in_bullets(self, part: Part) -> Iterator[Fact]:
        label = Purpose()  # a bullet such as "Likes:" is a heading to those under it
        for bullet in part.section.bullets:
            purpose = label if bullet.depth and label.topic else _purpose_at_line(part, bullet.line)
            if not bullet.depth:
                bare = bullet.text.endswith(":") or len(words_of(bullet.text)) == 1
                label = read_heading(bullet.text) if bare and purpose.topic not in SIDES else Purpose()
                if label.topic in THINGS:
                    continue
            if purpose.topic in SIDES and not purpose.guessed:  # most bullets, so spared the reading below
                yield _as_fact(bullet, part.section, purpose)
            else:
                yield from self._read(_as_fact(bullet, part.section, Purpose()), purpose)

    def _in_prose(self, part: Part) -> Iterator[Fact]:
        for passage in part.section.passages:
            for sentence in sentences(passage.text):
                whole = Fact(Topic.DETAIL, sentence, sentence, passage.raw, part.section.path, passage.line)
                is_list = part.purpose.topic in THINGS and not sentence.endswith((".", "!"))
                for fact in self._read(whole, part.purpose if is_list else _for_prose(part.purpose)):
                    items = items_of(fact.item) if is_list else [fact.item]
                    yield from (replace(fact, item=item) for item in items)

    def _read(self, whole: Fact, purpose: Purpose) -> Iterator[Fact]:
        """The facts in one line. What the line says outright wins over what its heading implies."""
        whole = replace(whole, category=purpose.category, aspects=purpose.aspects)
        topic = purpose.topic or Topic.DETAIL
        if topic in (Topic.CONVERSATION, Topic.GIFT) or purpose.closed:
            yield replace(whole, topic=topic)
            return
        if topic is not Topic.RELATIONSHIP and (labelled := _LABEL.fullmatch(whole.text)) and labelled[2]:
            label = read_heading(labelled[1])
            if label.topic in THINGS and (topic not in SIDES or purpose.guessed):
                part = replace(whole, topic=label.topic, alone=False, category=label.category or whole.category)
                yield from (replace(part, item=item) for item in items_of(labelled[2]))
                return
        settled = topic in SIDES and not purpose.guessed
        tastes = tastes_in(whole.text, self._name)
        yield from (
            replace(whole, topic=side, item=item, alone=whole.alone and len(tastes) == 1) for side, item in tastes
        )
        if not tastes and topic in SIDES and not settled and _is_about_health(whole.text):
            yield whole
        elif not tastes:
            yield replace(whole, topic=topic)
        elif not whole.alone:
            yield whole


def bullets_of(note: Note) -> list[Fact]:
    """The bullets of any note, with no meaning read into them."""
    return [_as_fact(bullet, section, Purpose()) for section in note.outline.sections for bullet in section.bullets]


def _as_fact(bullet: Bullet, section: Section, purpose: Purpose) -> Fact:
    place = (section.path, bullet.line, purpose.category, purpose.aspects)
    topic = purpose.topic or Topic.DETAIL
    return Fact(topic, bullet.text, bullet.text, bullet.raw, *place, bullet.checked, tuple(bullet.links), alone=True)


def _purpose_at_line(part: Part, line: int) -> Purpose:
    """A line such as "**Dislikes**" or "Dislikes:" is a heading to the list after it."""
    above = [passage for passage in part.section.passages if passage.line < line]
    raw = above[-1].raw.rpartition("\n")[2].strip() if above else ""
    is_label = raw.endswith((":", "**", "__")) and len(raw.split()) <= LONGEST_LABEL_WORDS
    return purpose_within(part.purpose, raw) if is_label and read_heading(raw).topic else part.purpose


def _for_prose(purpose: Purpose) -> Purpose:
    return replace(purpose, topic=None) if purpose.topic in THINGS else purpose


def _is_about_health(text: str) -> bool:
    return not {"allergy", "diet"}.isdisjoint(lexicon("headings.aspect_signs").labels(text))


_profiles: WeakKeyDictionary[Note, Profile] = WeakKeyDictionary()


def profile_of(note: Note) -> Profile:
    """Kept for as long as the vault keeps this reading of the note."""
    return _profiles.get(note) or _profiles.setdefault(
        note, Profile(note.outline, note.title, note.properties.values())
    )
