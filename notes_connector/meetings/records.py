"""A meeting, what was said in it, and the cards that it raised."""

from typing import Any, Literal

from pydantic import AwareDatetime

from notes_connector.core.messages import Record, Source
from notes_connector.meetings.spotter import Spot


class Meeting(Record):
    id: str
    title: str
    started_at: AwareDatetime
    live: bool  # from the microphone, not a recording


class Line(Record):
    """One stretch of speech."""

    number: int
    seconds: float  # from the start
    text: str
    english: str | None = None  # if it was in another language
    spots: tuple[tuple[Spot, str], ...] = ()  # those of its sentences, in English, that may be worth a card


class Card(Record):
    """A suggestion to one follower. It shows all that accepting it would do."""

    id: str
    kind: Spot
    heard: str
    text: str
    plans: tuple[dict[str, Any], ...] = ()
    request: str = ""  # in place of plans, a request that we worded
    sources: tuple[Source, ...] = ()  # of an answer
    state: Literal["open", "accepted", "passed"] = "open"
    result: str = ""
