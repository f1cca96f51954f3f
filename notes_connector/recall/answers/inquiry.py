"""What every kind of answer starts from, and the reply that it ends in."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from typing import Literal

from notes_connector.core.messages import Reply, Role, Source, Status
from notes_connector.core.plans import RetrievalPlan, Topic
from notes_connector.markdown.properties import Property
from notes_connector.memory.profile import Fact, profile_of
from notes_connector.text.words import capitalised, words_of
from notes_connector.vault.turn import Turn
from notes_connector.vault.view import Note, Person, View

MOST_SOURCES = 5
Verdict = Literal["yes", "no"]


@dataclass(frozen=True)
class Subject:
    """The note asked about, and how to speak of its person."""

    note: Note
    person: Person | None
    view: View
    is_speaker: bool = False

    @property
    def name(self) -> str:
        return "you" if self.is_speaker else self.person.name if self.person else self.note.title

    @property
    def whose(self) -> str:
        return "your" if self.is_speaker else f"{self.name}'s"

    def does(self, verb: str) -> str:
        """The name with a verb that agrees: "Tom likes", "you like"."""
        if verb == "be":
            return f"{self.name} {'are' if self.is_speaker else 'is'}"
        return f"{self.name} {verb}{'' if self.is_speaker else 's'}"

    def facts(self, *topics: Topic) -> list[Fact]:
        return profile_of(self.note).about(*topics)

    def cite(self, line: Fact | Property) -> Source:
        location = line.location if isinstance(line, Fact) else ()
        return self.view.source(self.note.file, location, line.line, line.raw)


@dataclass(frozen=True)
class Asking:
    plan: RetrievalPlan
    turn: Turn
    date_order: str

    @property
    def question(self) -> str:
        return self.plan.question or ""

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
        return self.turn.command.sent_at.date()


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
    return " ".join(map(capitalised, closed))
