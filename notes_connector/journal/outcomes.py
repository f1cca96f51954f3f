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


class Written(Record):
    """A bullet or a property's value that a command wrote, with what it takes to notice that it has vanished."""

    file: str
    location: tuple[str, ...]  # for a property, its key
    text: str
    alike: int = 0  # how many other lines of the note already looked like a rewording of it
    replaced: tuple[str, ...] | None = None  # for a property, its values until then


class Changes(Record):
    files: tuple[FileChange, ...] = ()
    added: tuple[tuple[str, str], ...] = ()  # the file and item key of each new bullet or value
    written: tuple[Written, ...] = ()
    taken: tuple[tuple[str, str], ...] = ()  # the file and words of each bullet that went


class Outcome(Record):
    reply: Reply
    question: Question | None = None
    context: dict[str, Any] = Field(default_factory=dict)
    lessons: tuple[Lesson, ...] = ()
    reverses: tuple[str, ...] = ()  # the commands that it undid
    passed_over: str | None = None  # one that it could not undo, which the next undo goes past
    private: bool = False  # it wrote to a private place, so its words are private too
