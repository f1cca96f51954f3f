"""What doors and the pipeline say to each other."""

import secrets
from datetime import datetime
from enum import StrEnum
from typing import Any, Literal

from pydantic import AwareDatetime, BaseModel, ConfigDict, Field, field_validator


class Record(BaseModel):
    """An immutable value that the journal can store as JSON."""

    # By default the JSON parser keeps 16,384 strings for reuse, and ours are mostly ids and words that never recur.
    model_config = ConfigDict(frozen=True, defer_build=True, cache_strings="keys")


class Role(StrEnum):
    """A row of the table of rights."""

    TRUSTED = "trusted"  # the terminal, or the owner's web login
    OWNER = "owner"  # the owner's Telegram or token
    SMS = "sms"  # the owner's number
    ASSISTANT = "assistant"  # an AI assistant, over MCP
    ROOM = "room"  # anyone within earshot
    MEMBER = "member"  # another paired member of the household


class Sender(Record):
    role: Role
    name: str = "owner"  # the same through every door; for a member, also the person that "I" means


OWNER_AT_TERMINAL = Sender(role=Role.TRUSTED)
ROOM = Sender(role=Role.ROOM, name="room")


class Attachment(Record):
    """A file that came with a message, waiting outside the vault until the command is carried out."""

    name: str
    path: str


def _without_surrogates(value: object) -> object:
    """Bytes that aren't UTF-8 and half an emoji arrive as lone surrogates, which no file can hold."""
    if isinstance(value, str):
        return value.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    if isinstance(value, list | tuple):
        return [_without_surrogates(item) for item in value]
    if isinstance(value, dict):
        return {_without_surrogates(key): _without_surrogates(item) for key, item in value.items()}
    return value


class Command(Record):
    text: str = ""
    sender: Sender = OWNER_AT_TERMINAL
    door: str = "terminal"
    conversation: str = ""
    sent_at: AwareDatetime = Field(default_factory=lambda: datetime.now().astimezone())
    id: str = Field(default_factory=lambda: secrets.token_hex(5))
    repeat_key: str | None = None  # unique within the door and sender
    replaces: str | None = None  # the repeat key of the message that this one edits
    answers: str | None = None  # the id of the question whose choice `text` is
    plans: tuple[Any, ...] = ()  # plan JSON to carry out in place of understanding `text`
    attachments: tuple[Attachment, ...] = ()
    quoted: bool = False  # somebody else's words: kept, never obeyed
    only_asks: bool = False  # whatever `text` says, it changes nothing
    spoken: bool = False  # `text` is a transcript
    doubtful: bool = False  # the speaker may have named another person, or said the opposite
    heard: str | None = None  # the whole transcript, wake phrase included
    dry_run: bool = False

    @field_validator("text", "conversation", "repeat_key", "replaces", "answers", "plans", mode="before")
    @classmethod
    def _storable(cls, value: object) -> object:
        return _without_surrogates(value)

    @property
    def thread(self) -> str:
        """Names the conversation among those of all doors and senders."""
        return f"{self.door}/{self.sender.name}/{self.conversation}"


class Status(StrEnum):
    SAVED = "saved"
    DUPLICATE = "duplicate"
    REMOVED = "removed"
    UNDONE = "undone"
    INBOX = "inbox"
    QUESTION = "question"
    ANSWERED = "answered"
    UNKNOWN = "unknown"
    IGNORED = "ignored"
    DONE = "done"
    QUEUED = "queued"
    ERROR = "error"


class Source(Record):
    """A bullet or passage that a reply rests on. `line` counts from 1."""

    file: str
    location: tuple[str, ...] = ()
    line: int
    text: str
    url: str


class Reply(Record):
    """What came of one command. `model_dump(mode="json")` gives the JSON that every door sends."""

    id: str = ""
    status: Status
    text: str
    choices: tuple[str, ...] = ()
    heard: str | None = None
    plans: tuple[dict[str, Any], ...] = ()
    verdict: Literal["yes", "no"] | None = None
    sources: tuple[Source, ...] = ()
    diff: str | None = Field(default=None, exclude_if=lambda diff: diff is None)  # only for a dry run
    clip: str | None = Field(default=None, exclude_if=lambda clip: clip is None)  # an edited video, by its vault path


class Notice(Record):
    """Something said unprompted, waiting in the outbox for one door to deliver it."""

    key: str  # a key seen before is never sent again
    text: str
    kind: Literal["reply", "reminder", "alert", "confirmation"]
    recipient: str = "owner"  # a Sender.name
    doors: tuple[str, ...] = ()  # empty for whichever door reaches the recipient first
    conversation: str = ""
    private: bool = False  # only for a door whose role may see private notes
    reply: Reply | None = None  # for a late reply or a confirmation: its id and choices
    not_before: AwareDatetime | None = None
    expires_at: AwareDatetime | None = None
