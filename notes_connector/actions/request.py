"""One request as its action reads it, with the answers that the user has given to questions about it."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime
from typing import TYPE_CHECKING, Any, TypeVar

from notes_connector.actions.action_plans import ALL_ACTION_PLANS
from notes_connector.actions.open_request import Missing, Need
from notes_connector.actions.phrasings import trim, wording
from notes_connector.core.errors import NotesError
from notes_connector.core.messages import Status
from notes_connector.core.plans import ActionPlan
from notes_connector.core.proposals import Choice
from notes_connector.text.phrases import Sentence, Slots
from notes_connector.text.when.days import ImpossibleWhen, span_of
from notes_connector.text.when.moments import When, overrule, resolve, take_when
from notes_connector.text.when.pieces import when_grammar

if TYPE_CHECKING:
    from notes_connector.actions.reminders.finder import TaskFinder
    from notes_connector.vault.turn import Turn
    from notes_connector.vault.workspace import Workspace

P = TypeVar("P", bound=ActionPlan)


class NotFound(NotesError):
    """There is no such event, reminder or forecast, which is an answer rather than a fault."""


class NotInCalendar(Exception):
    """ "When is the boiler service?" names no event, so the notes may know."""


class OnlyAStatement(Exception):
    """Words with no day and no request in them may be a fact, so they are kept."""


def choice(label: str, plan: ActionPlan | None = None) -> Choice:
    return Choice(label=label, plans=(plan.to_json(),) if plan else ())


def changed(plan: P, **fields: object) -> P:
    """A copy with other fields, which are validated as the first were."""
    return plan.model_validate(plan.model_dump() | fields)


def plan_from(fields: Mapping[str, Any]) -> ActionPlan:
    return ALL_ACTION_PLANS[fields["type"]].model_validate(fields)


@dataclass(frozen=True)
class Request:
    workspace: Workspace
    turn: Turn
    tasks: TaskFinder
    text: str = ""
    answers: tuple[tuple[Need, str], ...] = ()  # each need with its answer, oldest first

    @property
    def now(self) -> datetime:
        return self.turn.command.sent_at.astimezone(self.workspace.settings.zone)

    def answer(self, need: Need) -> str | None:
        return dict(self.answers).get(need)

    def when(
        self,
        text: str,
        *,
        past: bool = False,
        need: Need = Need.WHEN,
        given: Slots | None = None,
    ) -> When:
        """When the text says, as later answers have filled it in or put it right."""
        said, rest = take_when(text) if given is None else (given, text)
        for answer in (answer for answered, answer in self.answers if answered == need):
            said = overrule(said, only_when(answer) or {})
        return self.resolved(said, rest, past=past, need=need)

    def resolved(self, said: Slots, rest: str, *, past: bool = False, need: Need = Need.WHEN) -> When:
        try:
            return resolve(said, rest, self.now, self.workspace.settings.date_order, past=past)
        except ImpossibleWhen as error:
            raise Missing(need, f"{error.cause} When did you mean?") from None

    def last_done(self, *kinds: type[P]) -> tuple[P, str] | None:
        """The last such plan that this conversation carried out, and its command's id."""
        for entry in self.turn.recent:
            if entry.reply and entry.reply.status in (Status.DONE, Status.SAVED, Status.DUPLICATE) and not entry.undone:
                plans = [plan_from(fields) for fields in entry.reply.plans if fields.get("type") in ALL_ACTION_PLANS]
                return next(((plan, entry.command.id) for plan in plans if isinstance(plan, kinds)), None)
        return None


def only_when(text: str) -> Slots | None:
    """What a text says of when, if it says nothing else. A bare "four" is a time, and a bare "28th" a day."""
    text = trim(text, "correcting", "thanks")
    for lead in ("", "at ", "on ", "in "):
        said, rest = take_when(lead + text)
        if said and not rest:
            return said
    return None


def take_minutes(text: str, request: Request) -> tuple[int | None, str]:
    """The last length of time in the text, and the other words."""
    sentence = Sentence(text)
    spans = [
        (end, -first, span)
        for first in range(len(sentence.tokens))
        for end, span in when_grammar().matches("span", sentence, first)
    ]
    if not spans:
        return None, text
    end, first, span = max(spans, key=lambda found: found[:2])
    length = request.now + span_of(span) - request.now
    return int(length.total_seconds()) // 60, f"{text[: sentence.tokens[-first].start]} {sentence.after(end)}"


def split_at_destination(text: str) -> tuple[str, str]:
    """At the first "to" after which there is only a day or time: "move my trip to Rome to Friday"."""
    sentence = Sentence(text)
    for first in range(1, len(sentence.tokens)):
        for end, _ in wording().matches("destination", sentence, first):
            said = only_when(target := trim(sentence.after(end), "correcting", "moved"))
            if said and not (sentence.word(first) == "for" and said.keys() & {"until", "end"}):
                return text[: sentence.tokens[first].start], target
    return text, ""
