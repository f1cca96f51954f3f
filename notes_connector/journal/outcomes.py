"""How a command ended, and the changes that undo and recovery work from."""

from typing import Any, Literal

from pydantic import Field

from notes_connector.core.messages import Record, Reply
from notes_connector.core.proposals import Lesson, Question


class Step(Record):
    """One edit to one file."""

    kind: Literal["create", "edit", "delete"]
    patch: Any  # a markdown.patches.Patch as JSON
    clears: bool = False  # it took away an earlier version of the fact


class FileChange(Record):
    file: str
    before: str | None  # the SHA-256 of its bytes, or None for no file
    after: str | None
    steps: tuple[Step, ...] = ()  # none for an attachment


class Changes(Record):
    files: tuple[FileChange, ...] = ()
    added: tuple[tuple[str, str], ...] = ()  # the file and item key of each new bullet


class Outcome(Record):
    reply: Reply
    question: Question | None = None
    context: dict[str, Any] = Field(default_factory=dict)
    lessons: tuple[Lesson, ...] = ()
    reverses: tuple[str, ...] = ()  # the commands that it undid
    private: bool = False  # it wrote to a private place, so its words are private too
