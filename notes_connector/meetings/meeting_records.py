"""A meeting, what was said in it, and the cards that it raised."""

from typing import Any, Literal

from pydantic import AwareDatetime

from notes_connector.core.messages import Record, Reply, Source
from notes_connector.meetings.spotter import Spot
from notes_connector.meetings.weigher import OUTSET, Drift


class Meeting(Record):
    id: str
    title: str
    started_at: AwareDatetime
    live: bool  # from the microphone, not a recording


class Flow(Record):
    """What the next line needs of the talk so far."""

    drift: Drift = OUTSET
    before: str = ""  # the last sentence, if it raised nothing
    speaker: str | None = None  # of that sentence
    unfinished: str = ""


class Line(Record):
    """One stretch of speech, or one cue of a transcript."""

    number: int
    seconds: float  # from the start
    text: str
    speaker: str | None = None  # only a transcript tells
    english: str | None = None  # if it was in another language
    spots: tuple[tuple[Spot, str], ...] = ()  # those of its sentences, in English, that may be worth a card
    flow: Flow = Flow()


class Card(Record):
    """A suggestion. It shows all that accepting it would do."""

    id: str
    kind: Spot
    heard: str
    text: str
    plans: tuple[dict[str, Any], ...] = ()
    request: str = ""  # in place of plans, a request that we worded
    sources: tuple[Source, ...] = ()  # of an answer
    state: Literal["open", "suggested", "accepted", "passed"] = "open"  # only a guest sees "suggested"
    result: str = ""
    suggested_by: tuple[str, ...] = ()  # guests' names

    @property
    def line(self) -> int:
        return int(self.id.partition("-")[0])

    @property
    def does_something(self) -> bool:
        return bool(self.plans or self.request)

    @property
    def is_unsettled(self) -> bool:
        return self.state == "open" and self.does_something


class Guest(Record):
    """Someone with a link to one meeting."""

    id: str
    name: str
    seen_at: AwareDatetime | None = None


class Ended(Record):
    meeting: Meeting
    ended_at: AwareDatetime
    reply: Reply  # its source is the meeting's note
