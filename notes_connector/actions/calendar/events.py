"""Events and changes to them, the same for every kind of calendar."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, time, timedelta
from typing import Protocol

from notes_connector.actions.action_plans import Edit
from notes_connector.core.errors import NotesError
from notes_connector.core.messages import Reply
from notes_connector.text.when.repeats import WEEKDAY_CODES, join_rule, split_rule
from notes_connector.text.when.spoken_times import spell, spell_days, spell_time


@dataclass(frozen=True)
class Event:
    """One occurrence. An all-day event runs from midnight to midnight on the owner's clock."""

    series: str  # the id that its repeats share
    title: str
    start: datetime
    end: datetime
    all_day: bool = False
    place: str = ""
    guests: tuple[str, ...] = ()  # those who hear of a change
    instance: str = ""  # which repeat it is; empty if it doesn't repeat
    busy: bool = True
    private: bool = False

    @property
    def key(self) -> str:
        return f"{self.series}/{self.instance}"

    @property
    def at(self) -> time | None:
        return None if self.all_day else self.start.time()

    @property
    def when(self) -> str:
        if self.all_day:
            return spell_days(self.start.date(), self.end.date() - timedelta(1))
        return spell(self.start.date(), self.at)

    @property
    def hours(self) -> str:
        if self.all_day:
            return "all day"
        if self.end == self.start:
            return f"at {spell_time(self.start.time())}"
        same_day = self.end - self.start < timedelta(1)
        end = spell_time(self.end.time()) if same_day else spell(self.end.date(), self.end.time())
        return f"from {spell_time(self.start.time())} to {end}"


@dataclass(frozen=True)
class Add:
    event: Event
    rule: str | None = None


@dataclass(frozen=True)
class Move:
    event: Event
    to: Event
    series: bool = False


@dataclass(frozen=True)
class Cancel:
    event: Event
    series: bool = False


@dataclass(frozen=True)
class Invite:
    event: Event
    guests: tuple[str, ...]


Change = Add | Move | Cancel | Invite


class Calendar(Protocol):
    def between(self, start: datetime, end: datetime) -> list[Event]:
        """Every occurrence that overlaps, in order."""
        ...

    def coming(self, start: datetime) -> list[Event]:
        """The next occurrence of each event, however far off, in order."""
        ...

    def invitation(self, change: Change) -> bytes | None:
        """The iCalendar message to mail to the guests. None where the calendar's server tells them itself."""
        ...

    def apply(self, changes: Sequence[Change], reply: Reply) -> Reply | Edit:
        """Making the same changes again changes nothing more."""
        ...


def rule_for(event: Event, rule: str) -> str:
    """The rule of an event that has a time must end at a moment in UTC, not on a day."""
    parts = split_rule(rule)
    if "UNTIL" in parts and (event.all_day or "T" not in parts["UNTIL"]):
        last = datetime.combine(datetime.fromisoformat(parts["UNTIL"][:8]), time(23, 59, 59), event.start.tzinfo)
        parts["UNTIL"] = f"{last:%Y%m%d}" if event.all_day else f"{last.astimezone(UTC):%Y%m%dT%H%M%SZ}"
    return join_rule(parts)


def shifted_rule(rule: str, shift: timedelta, days: int) -> str:
    """The rule of a series that starts `shift` later, which puts it `days` on in the calendar."""
    parts = split_rule(rule)
    named = {name for name in parts if name.startswith("BY")}
    if days and (parts["FREQ"] == "DAILY" or (named and (parts["FREQ"], named) != ("WEEKLY", {"BYDAY"}))):
        raise NotesError("I can't move the whole of that series to another day.", "Cancel it and add it again.")
    if days and named:
        parts["BYDAY"] = ",".join(
            WEEKDAY_CODES[(WEEKDAY_CODES.index(day) + days) % 7] for day in parts["BYDAY"].split(",")
        )
    if until := parts.get("UNTIL"):
        moved = datetime.fromisoformat(until) + (shift if "T" in until else timedelta(days))
        parts["UNTIL"] = f"{moved:%Y%m%dT%H%M%S}"[: len(until)] + "Z" * until.endswith("Z")
    return join_rule(parts)
