"""What the journal holds about one command."""

from dataclasses import dataclass, field
from typing import Any

from notes_connector.core.messages import Command, Reply
from notes_connector.core.proposals import Lesson, Question


@dataclass(frozen=True)
class Entry:
    command: Command
    reply: Reply | None = None  # None until it is carried out
    files: tuple[str, ...] = ()  # those it changed
    undone: bool = False
    question: Question | None = None  # only while it is open
    context: dict[str, Any] = field(default_factory=dict)
    lessons: tuple[Lesson, ...] = ()
    disclosed: tuple[str, ...] = ()  # what was sent to an LLM for it
    private: bool = False  # it wrote to a private place, so its words are private too
