"""What every kind of answer starts from, and the reply that it ends in."""

import calendar
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from functools import cached_property
from typing import Literal, NamedTuple

from notes_connector.core.messages import Reply, Role, Source, Status
from notes_connector.core.plans import Ask, RetrievalPlan, Topic
from notes_connector.memory.dealings import way_of
from notes_connector.memory.dossier import Dossier
from notes_connector.memory.line_meanings import attribute_of_key
from notes_connector.memory.sight import Sight
from notes_connector.memory.statement import Statement
from notes_connector.memory.ties import roles_in
from notes_connector.parse.clauses import Clause
from notes_connector.parse.labels import Attribute, Change, Intent
from notes_connector.parse.labels import Role as Mark
from notes_connector.text.lexicon import lexicon
from notes_connector.text.partial_dates import find_day
from notes_connector.text.words import capitalised, words_of
from notes_connector.vault.turn import Turn
from notes_connector.vault.view import Note, Person, View

MOST_SOURCES = 5
Verdict = Literal["yes", "no"]
_STOPPED = (
    Attribute.HABIT,
    Attribute.DIET,
    Attribute.EMPLOYER,
    Attribute.JOB,
    Attribute.HOME,
    Attribute.STUDY,
    Attribute.ALLERGY,
)
_STOPPING = frozenset(
    {
        "quit",
        "stop",
        "stopped",
        "give",
        "given",
        "gave",
        "left",
        "leave",
        "outgrown",
        "grown",
        "dropped",
        "finished",
        "longer",
    }
)
_OF_TOPIC = {
    Topic.LIKE: Attribute.LIKE,
    Topic.DISLIKE: Attribute.DISLIKE,
    Topic.GIFT: Attribute.WISH,
    Topic.CONVERSATION: Attribute.CONTACT,
    Topic.RELATIONSHIP: Attribute.RELATION,
}


@dataclass(frozen=True)
class Subject:
    """A note that is asked about, and how to speak of it."""

    note: Note
    person: Person | None
    view: View
    is_speaker: bool = False

    @property
    def whose(self) -> str:
        return "your" if self.is_speaker else f"{self.person.name if self.person else self.note.title}'s"


class Said(NamedTuple):
    """A sentence of an answer, with the line that it rests on."""

    text: str
    file: str = ""
    statement: Statement | None = None


@dataclass(frozen=True)
class Asking:
    plan: RetrievalPlan
    turn: Turn
    sight: Sight
    now: datetime

    @property
    def question(self) -> str:
        """A plan from `apply` may have only its item to stand for one."""
        return self.plan.question or self.plan.item or ""

    @cached_property
    def relative(self) -> str | None:
        if self.plan.attribute is not None or not self.plan.question or not roles_in(self.question):
            return self.plan.relative
        from notes_connector.parse.parser import parse

        asked = parse(self.question)[-1]
        return self.plan.relative or (asked.first(Mark.RELATIVE) if asked.attribute is not Attribute.RELATION else None)

    @cached_property
    def words(self) -> frozenset[str]:
        return frozenset(words_of(self.question))

    @property
    def speaker(self) -> str:
        """The name of the person that "I" means."""
        sender = self.turn.command.sender
        return sender.name if sender.role is Role.MEMBER else self.turn.view.owner

    @property
    def today(self) -> date:
        return self.now.date()

    @property
    def counts(self) -> bool:
        return self.plan.ask is Ask.COUNT or {"how", "many"} <= self.words

    @property
    def date_order(self) -> str:
        return self.turn.view.settings.date_order

    @cached_property
    def attribute(self) -> Attribute:
        plan = self.plan
        if plan.property and plan.attribute in (None, Attribute.NONE, Attribute.PROPERTY):
            return attribute_of_key(plan.property) or Attribute.PROPERTY
        if plan.attribute is not None:
            return way_of(next((one for one in Attribute if one == plan.attribute), Attribute.NONE), self.question)
        return _OF_TOPIC.get(plan.topic or Topic.DETAIL) or (self._read.attribute if self._read else Attribute.NONE)

    @cached_property
    def change(self) -> Change:
        said = self.plan.change or (self._read and self._read.change)
        change = next((one for one in Change if one == said), Change.HOLDS)
        if (
            self.plan.ask is not Ask.WHETHER
            or self.attribute not in _STOPPED
            or change not in (Change.HOLDS, Change.ENDS)
        ):
            return change
        # It turns the verdict round, so the words must bear it out: "has he given up smoking".
        asks_of_an_end = (self.words - {*words_of(self.item)}) & _STOPPING
        return Change.ENDS if asks_of_an_end else Change.HOLDS

    @cached_property
    def item(self) -> str:
        is_read = self._read and self._read.attribute is not Attribute.NONE
        return " and ".join(self._read.items) if self._read and is_read else self.plan.item or ""

    @cached_property
    def _read(self) -> Clause | None:
        """A plan from `apply` or the LLM has no attribute, so its words are parsed here."""
        plan = self.plan
        if plan.attribute is not None or plan.property or plan.topic in _OF_TOPIC or not (plan.item or plan.question):
            return None
        from notes_connector.parse.parser import parse

        if plan.item and plan.ask in (Ask.WHETHER, Ask.WHO):
            return parse(f"She {plan.item}")[0]
        return next((one for one in parse(self.question) if one.intent is Intent.ASK_WHAT), None)

    def period(self, *, past: bool = True) -> tuple[date, date] | None:
        """The first and last of the days that the question names."""
        from notes_connector.text.when.days import ImpossibleWhen
        from notes_connector.text.when.moments import read_when

        said, today = (self.plan.when or self.question).replace("'s", "").replace("’s", ""), self.today
        words = words_of(said)
        year, month, day = found.day if (found := find_day(f"in {said}", self.date_order, vague=True)) else (0, 0, 0)
        if not found and (named := next(lexicon("numbers.months").find(words), None)) and self.plan.when:
            month = int(named.label) * (len(words) == 1)
        step = ("next" in words) - ("last" in words or "previous" in words)
        if "ago" not in words and not any(map(str.isdigit, said)) and {"this", "next", "last"} & {*words}:
            if "week" in words:
                monday = today + timedelta(7 * step - today.weekday())
                return monday, monday + timedelta(6)
            if "month" in words:
                year, month = divmod(today.year * 12 + today.month - 1 + step, 12)
                month += 1
            year = today.year + step if "year" in words else year
        if month and not day:
            year = year or today.year + (-(month > today.month) if past else month < today.month)
            return date(year, month, 1), date(year, month, calendar.monthrange(year, month)[1])
        if year and not month:
            return date(year, 1, 1), date(year, 12, 31)
        try:
            when = read_when(said, self.now, self.date_order, past=past)
        except ImpossibleWhen:
            return None
        return (when.day, when.last_day or when.day) if when.day else None

    def answer(self, *parts: Said | str, verdict: Verdict | None = None) -> Reply:
        texts = [part if isinstance(part, str) else part.text for part in parts]
        return answered([*([verdict] if verdict else []), *texts], self._sources(parts), verdict)

    def unknown(self, *parts: Said | str) -> Reply:
        return unknown(*(part if isinstance(part, str) else part.text for part in parts), sources=self._sources(parts))

    def dossier(self, name: str) -> Dossier | None:
        """By file or by name. The speaker has one even without a note."""
        view = self.turn.view
        people = [person] if (person := view.person_at(name)) else view.people_named(name)
        if len(people) == 1:
            return self.sight.dossier(people[0])
        is_speaker = not people and words_of(name) == words_of(self.speaker)
        return Dossier(self.speaker, "", (), self.today, self.date_order, is_speaker=True) if is_speaker else None

    def _sources(self, parts: Iterable[Said | str]) -> tuple[Source, ...]:
        cited = ((part.file, part.statement) for part in parts if isinstance(part, Said))
        return best_of(
            self.turn.view.source(one.file or file, one.location, one.line, one.raw) for file, one in cited if one
        )


def answered(sentences: Iterable[str], sources: Iterable[Source], verdict: Verdict | None = None) -> Reply:
    return Reply(status=Status.ANSWERED, text=_joined(sentences), verdict=verdict, sources=best_of(sources))


def unknown(*sentences: str, sources: Sequence[Source] = ()) -> Reply:
    """The notes don't say. Search then adds the nearest passages to the sources."""
    return Reply(status=Status.UNKNOWN, text=_joined(sentences), sources=best_of(sources))


def best_of(sources: Iterable[Source]) -> tuple[Source, ...]:
    kept: list[Source] = []
    for source in sources:
        if not any((one.file, one.line) == (source.file, source.line) and source.text in one.text for one in kept):
            kept.append(source)
        if len(kept) == MOST_SOURCES:
            break
    return tuple(kept)


def _joined(sentences: Iterable[str]) -> str:
    closed = (text if text.rstrip("”\"')").endswith((".", "!", "?", "…")) else f"{text}." for text in sentences if text)
    return " ".join(dict.fromkeys(map(capitalised, closed)))
