"""The memory as one sender may know it. A member of the household gets tastes, allergies, diets and birthdays."""

from collections.abc import Collection, Iterable, Sequence
from datetime import date
from functools import cached_property
from operator import is_

from notes_connector.core.messages import Role
from notes_connector.core.regexes import regex
from notes_connector.journal.journal import Journal
from notes_connector.markdown.inert import item_key, plain
from notes_connector.memory.census import Depth, Found, by_person, census_of
from notes_connector.memory.dossier import Dossier
from notes_connector.memory.food_meanings import allergen_in
from notes_connector.memory.hearsay import teller_of
from notes_connector.memory.profile import profile_of
from notes_connector.memory.statement import HAPPENINGS, TASTES, Statement
from notes_connector.parse.labels import Attribute, Change
from notes_connector.text.foods import diets_in
from notes_connector.text.lexicon import lexicon, word_set
from notes_connector.text.names import title_of
from notes_connector.text.things import detail_words, with_kinds
from notes_connector.text.words import words_of
from notes_connector.vault.turn import Turn
from notes_connector.vault.view import Person, View

SHARED = (*TASTES, Attribute.ALLERGY, Attribute.DIET, Attribute.BIRTHDAY)
# The lines that give these are read when a note is only skimmed.
_URGENT = {
    *SHARED,
    Attribute.WISH,
    Attribute.DEATH,
    Attribute.LENT,
    Attribute.BORROWED,
    Attribute.RELATION,
    Attribute.PARTNER,
}
_COMMENT = regex(r"%%|<!--")
_A_REMARK = regex(r"(?i)(?:s?he|they) ")  # as a sub-bullet of a like may be
_ASIDE = regex(r"(?i)(?<=\S)(?: \(| [-–—] |[;:] |,? (?=because |since |ever since |after ))(.+)")
_CONDITION = regex(r"(?i)(?:but|only|not|no|except|especially|unless|if|when|with|without|used to|i think)\b")
_PLAINLY = {
    Attribute.LIKE: "Likes {}",
    Attribute.DISLIKE: "Dislikes {}",
    Attribute.ALLERGY: "Allergic to {}",
    Attribute.DIET: "Doesn't eat {}",
    Attribute.BIRTHDAY: "Birthday: {}",
}


class _Columns:
    """The dossiers of each look at everyone, with the day and the statements that they were made from."""

    def __init__(self, view: View) -> None:
        self.kept: dict[object, tuple[date | None, tuple[object, ...], list[Dossier]]] = {}


class Sight:
    """Lasts for one question. `unread` counts the notes that a look at everyone had no time for."""

    def __init__(self, view: View, today: date, speaker: str = "", journal: Journal | None = None) -> None:
        self.view = view
        self.today = today
        self.unread = 0
        self._speaker = speaker or view.owner
        self._journal = journal

    @classmethod
    def of(cls, turn: Turn, journal: Journal, today: date | None = None) -> "Sight":
        sender = turn.command.sender
        speaker = sender.name if sender.role is Role.MEMBER else ""
        return cls(turn.view, today or turn.command.sent_at.date(), speaker, journal)

    @property
    def is_narrow(self) -> bool:
        return not self.view.audience.everything

    @cached_property
    def speaker(self) -> Person | None:
        people = self.view.people_named(self._speaker)
        return people[0] if len(people) == 1 else None

    def dossier(self, person: Person) -> Dossier:
        return self.narrowed(person, self._statements(person.file))

    def dossier_in(self, file: str) -> Dossier:
        """Any note has properties to ask about, though it is nobody's."""
        return self.dossier(self.view.person_at(file) or Person(title_of(file), file))

    def narrowed(self, person: Person, statements: Iterable[Statement]) -> Dossier:
        said = [one.on(self.today) if one.day or one.until else one for one in statements]
        # What somebody else says that they lent, gave or did is not the speaker's doing.
        said = [one for one in said if one.attribute not in HAPPENINGS or teller_of(one.raw) in (None, self._speaker)]
        if self.is_narrow:
            if Dossier("", person.file, said, self.today).death:  # or the member would be told that they turn 77
                said = [one for one in said if one.attribute is not Attribute.BIRTHDAY]
            said = [*filter(None, (self._shared(person.file, one) for one in said))]
        is_speaker = self.speaker is not None and person.file == self.speaker.file
        return Dossier(person.name, person.file, said, self.today, self.view.settings.date_order, is_speaker)

    def is_alive(self, person: Person) -> bool:
        """As far as the last look at everyone showed."""
        return person.file not in self._dead

    def hides_some_of(self, file: str) -> bool:
        if self.is_narrow and any(self._shared(file, one) != one for one in self._statements(file)):
            return True
        return not self.view.audience.private and self.view.hides_part_of(file)

    def everyone(self, *labels: Attribute | date | str, living: bool = True) -> list[Dossier]:
        """Each person who has statements of these attributes, days or marks, with those alone."""
        census = census_of(self.view)
        is_urgent = all(label in _URGENT or not isinstance(label, Attribute) for label in labels)
        self.unread = max(self.unread, census.catch_up((), Depth.SKIMMED if is_urgent else Depth.WHOLE))
        column, kept = census.column(labels), self.view.derived(_Columns).kept
        if self.is_narrow or not census.keeps(labels):
            return self._dossiers(column, living=living)
        sources = (column, census.column([Attribute.DEATH]), self.view.people())
        day, known, dossiers = kept.get((labels, living), (None, (), []))
        if day != self.today or not all(map(is_, known, sources)):
            dossiers = self._dossiers(column, living=living)
            kept[labels, living] = (self.today, sources, dossiers)
        return list(dossiers)

    def everyone_with(self, words: str, attributes: Sequence[Attribute] = (), *, living: bool = True) -> list[Dossier]:
        """Each person who has statements that hold these words, with those alone."""
        census, idle = census_of(self.view), word_set("things.closers") | word_set("recall/claims.idle")
        kept = [
            word for word in words_of(words) if word not in idle and not lexicon("recall/kinds.media").label([word])
        ]
        stems = detail_words(" ".join(kept)) or detail_words(words)
        beginnings = {word[: max(3, len(word) - 3)] for word in words_of(with_kinds(max(kept or [words], key=len)))}
        depth = Depth.SKIMMED if attributes and _URGENT.issuperset(attributes) else Depth.WHOLE
        self.unread = max(self.unread, census.catch_up(beginnings, depth))
        return self._dossiers(census.holding(stems, attributes), living=living)

    def may_see(self, file: str, line: int, text: str | None = None) -> bool:
        """Whether the whole line is open to this sender, or else `text` is the part of it that is."""
        if not self.view.can_see(file):
            return False
        if not self.is_narrow or not self.view.person_at(file):
            return True
        here = [one for one in self._statements(file) if one.line == line]
        shared = [self._shared(file, one) for one in here]
        return bool(here) and (shared == here or any(one and one.raw == text for one in shared))

    def _dossiers(self, found: Found, *, living: bool) -> list[Dossier]:
        dead = self._dead if living else ()
        people = by_person(found, self.view)
        dossiers = (self.narrowed(person, said) for person, said in people if person.file not in dead)
        return [dossier for dossier in dossiers if dossier.statements]

    @cached_property
    def _dead(self) -> Collection[str]:
        deaths = census_of(self.view).column([Attribute.DEATH])
        return {file for file, said in deaths.items() if Dossier("", file, said, self.today).death}

    def _statements(self, file: str) -> Sequence[Statement]:
        view = self.view.unnarrowed
        note = view.read(file)
        return profile_of(note, view).statements if note else ()

    @cached_property
    def _added(self) -> Collection[tuple[str, str]]:
        return self._journal.added_by(self._speaker) if self._journal else ()

    def _shared(self, file: str, one: Statement) -> Statement | None:
        """All of it, or only the value if its line says more, or nothing."""
        if self._added and (file, item_key(plain(one.raw))) in self._added:
            return one
        if one.attribute not in SHARED or not one.is_own:
            return None
        if one.attribute in TASTES and _A_REMARK.match(one.value):
            return None
        bare = _without_asides(one)
        if bare == one.value and not _COMMENT.search(one.raw) and _says_no_more(one):
            return one
        one = one._replace(value=bare)
        if not (one.holds or one.change is Change.POSSIBLE) or not one.value:
            return None
        words = one.value if diets_in(one.value) else _PLAINLY[one.attribute].format(one.value)
        return one._replace(words=words, raw=words, location=(), others=(), links=(), ties=(), ended_by=0, alone=False)


def _without_asides(one: Statement) -> str:
    """ "Latex (found in hospital)" gives "Latex". A taste keeps its condition: "Coffee (only iced)"."""
    aside = _ASIDE.search(one.value)
    is_a_condition = aside and one.attribute in TASTES and (_CONDITION.match(aside[1]) or len(aside[1].split()) <= 2)
    return (
        one.value[: aside.start()]
        if aside and not is_a_condition and one.attribute is not Attribute.BIRTHDAY
        else one.value
    )


def _says_no_more(one: Statement) -> bool:
    if one.topic in ("like", "dislike") and one.value == one.words:
        return True
    said = [
        word
        for word in words_of(plain(one.raw))
        if not word.isdecimal() and word not in ("until", "eat", "eats", "drink")
    ]
    for hit in reversed(list(lexicon("statements.tastes").find(said))):
        del said[hit.start : hit.end]
    rest = " ".join(word for word in said if word not in word_set("statements.changing"))
    return detail_words(allergen_in(rest)) <= detail_words(f"{one.key} {one.value} {one.old} birthday born")
