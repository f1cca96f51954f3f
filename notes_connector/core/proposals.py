"""What a planner hands back. It only proposes: the checker and the writer do the rest."""

from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any, Literal

from pydantic import AwareDatetime, Field

from notes_connector.core.messages import Attachment, Record, Reply
from notes_connector.core.plans import Plan


class Route(StrEnum):
    MEMORY = "memory"
    RETRIEVAL = "retrieval"
    ACTION = "action"
    OTHER = "other"


class Lesson(Record):
    """A correction learned for this vault. Undoing the command that taught it unlearns it."""

    kind: str  # such as "heading" or "sound"
    key: str
    value: dict[str, Any]
    summary: str  # as `history` shows it


class Choice(Record):
    """One answer to a question. With no plans it declines, and a waiting fact stays in the inbox."""

    label: str
    plans: tuple[dict[str, Any], ...] = ()
    lessons: tuple[Lesson, ...] = ()


class Question(Record):
    text: str
    choices: tuple[Choice, ...] = ()
    waiting: str | None = None  # the fact, which waits in the inbox until the question is answered
    private: bool = False  # it waits under the inbox's Private heading, and the answer files it privately
    only_while_waiting: bool = False  # it is private only since it might be about a private note
    asker: Literal["planner", "actions", "checker"] = "planner"  # who reads an answer that isn't a label or number
    context: dict[str, Any] = Field(default_factory=dict)  # whatever the asker needs to read that answer
    expires_at: AwareDatetime | None = None

    @property
    def is_confided(self) -> bool:
        return self.private and not self.only_while_waiting


@dataclass(frozen=True)
class Proposal:
    route: Route
    plans: tuple[Plan, ...] = ()
    question: Question | None = None  # asked after `plans`, if there are any, are carried out
    reply: Reply | None = None  # the whole reply, when there is nothing to carry out or ask
    remark: str = ""  # a sentence to end the reply with
    reverses: str | None = None  # a command that this corrects; it is undone in the same transaction
    settles: str | None = None  # a question that this answers; its fact leaves the inbox if there are plans
    lessons: tuple[Lesson, ...] = ()
    context: dict[str, Any] = field(default_factory=dict)  # JSON that later turns find in Entry.context
    attachments: tuple[Attachment, ...] = ()  # files made for this command, filed as if they had come with it
    private: bool = False  # the speaker asked for it to be kept in confidence
    sure: bool = True
    alternatives: tuple[tuple[Plan, ...], ...] = ()  # the next best readings, for evaluation
