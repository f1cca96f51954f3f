"""What an action keeps in the journal while it waits for an answer."""

from collections.abc import Sequence
from enum import StrEnum
from typing import Any

from notes_connector.core.messages import Record
from notes_connector.core.plans import ActionPlan
from notes_connector.core.proposals import Choice
from notes_connector.parse.labels import Intent


class Need(StrEnum):
    """What an answer will give."""

    CHOICE = "choice"
    WHEN = "when"
    FROM = "from"  # when the event to be moved is now
    TASK = "task"
    TITLE = "title"
    TO = "to"
    BODY = "body"
    ADDRESS = "address"


class OpenRequest(Record):
    need: Need = Need.CHOICE
    kind: Intent | None = None  # None if the plan came ready made, and so has no words to read again
    text: str = ""
    answers: tuple[tuple[Need, str], ...] = ()  # oldest first
    private: bool = False
    # For an address: the plan that lacks it, whose it is, and the note that should keep it.
    plan: dict[str, Any] | None = None
    name: str = ""
    file: str | None = None


class Missing(Exception):
    """Something has to be asked."""

    def __init__(self, need: Need, question: str, choices: Sequence[Choice] = ()) -> None:
        self.need, self.question, self.choices = need, question, tuple(choices)

    def state(self, so_far: OpenRequest) -> OpenRequest:
        return so_far.model_copy(update={"need": self.need})


class MissingAddress(Missing):
    def __init__(
        self, question: str, plan: ActionPlan, name: str, file: str | None = None, choices: Sequence[Choice] = ()
    ) -> None:
        super().__init__(Need.ADDRESS, question, choices)
        self._lacking = {"plan": plan.to_json(), "name": name, "file": file}

    def state(self, so_far: OpenRequest) -> OpenRequest:
        return super().state(so_far).model_copy(update=self._lacking)
