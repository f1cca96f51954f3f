"""Reads and edits one iCalendar object: an event, with the exceptions to its repeats."""

import logging
from collections.abc import Iterator
from copy import deepcopy
from dataclasses import dataclass
from datetime import UTC, date, datetime, time
from itertools import islice
from typing import Any
from zoneinfo import ZoneInfo

import icalendar
import recurring_ical_events

from notes_connector.actions.action_plans import one_line
from notes_connector.actions.calendar.events import Add, Cancel, Change, Event, Invite, Move, rule_for, shifted_rule
from notes_connector.actions.contacts import ADDRESS
from notes_connector.core.errors import NotesError

log = logging.getLogger(__name__)

PRODUCT = "-//In My Notes//EN"
MOST_REPEATS = 1000
# An invitation holds only what its confirmation showed: no description, attachment or alarm.
_SHARED = {"UID", "SUMMARY", "LOCATION", "DTSTART", "DTEND", "DURATION", "DTSTAMP", "SEQUENCE", "STATUS"}
_SHARED |= {"RRULE", "RDATE", "EXDATE", "RECURRENCE-ID", "ORGANIZER", "ATTENDEE"}


class NotOurs(NotesError):
    def __init__(self) -> None:
        super().__init__("Somebody else organises that event.", "Ask them to send the invitation.")


@dataclass(frozen=True)
class Owner:
    zone: ZoneInfo
    address: str | None  # the organiser of new events
    aliases: tuple[str, ...] = ()

    def has(self, address: str) -> bool:
        return address.lower() in (one.lower() for one in (self.address, *self.aliases) if one)


class Series:
    def __init__(self, text: str | None, owner: Owner) -> None:
        self._owner = owner
        self._calendar: Any = icalendar.Calendar.from_ical(text.encode()) if text else icalendar.Calendar()
        if not text:
            self._calendar.add("PRODID", PRODUCT)
            self._calendar.add("VERSION", "2.0")

    @property
    def parts(self) -> list[Any]:
        return [part for part in self._calendar.subcomponents if part.name == "VEVENT"]

    def text(self) -> str:
        return str(self._calendar.to_ical().decode())

    def occurrences(self, start: datetime, end: datetime | None) -> Iterator[Event]:
        """With no end, only the next one."""
        query = recurring_ical_events.of(self._calendar)
        repeats = any(name in part for part in self.parts for name in ("RRULE", "RDATE", "RECURRENCE-ID"))
        found = islice(query.between(start, end) if end else query.after(start), MOST_REPEATS)
        standing = (part for part in found if part.get("STATUS") != "CANCELLED" and not self._is_declined(part))
        return (self._event(part, repeats) for part in islice(standing, None if end else 1))

    def _is_declined(self, part: Any) -> bool:
        own = (one for one in _each(part, "ATTENDEE") if self._owner.has(_address(one)))
        return any(one.params.get("PARTSTAT", "").upper() == "DECLINED" for one in own)

    def _event(self, part: Any, repeats: bool) -> Event:
        start = part["DTSTART"].dt
        return Event(
            series=str(part.get("UID", "")),
            title=one_line(str(part.get("SUMMARY", ""))) or "Untitled",
            start=self._moment(start),
            end=self._moment(part["DTEND"].dt),
            all_day=not isinstance(start, datetime),
            place=one_line(str(part.get("LOCATION", ""))),
            guests=self._guests(part),
            instance=self._instance(part["RECURRENCE-ID"].dt) if repeats else "",
            busy=part.get("TRANSP") != "TRANSPARENT",
            private=part.get("CLASS", "PUBLIC") != "PUBLIC",
        )

    def _moment(self, value: date) -> datetime:
        moment = value if isinstance(value, datetime) else datetime.combine(value, time())
        return moment.astimezone(self._owner.zone) if moment.tzinfo else moment.replace(tzinfo=self._owner.zone)

    def _instance(self, value: date) -> str:
        return self._moment(value).astimezone(UTC).isoformat()

    def _guests(self, part: Any) -> tuple[str, ...]:
        """Of somebody else's event, only its organiser hears of what we do."""
        organiser, attendees = ([_address(one) for one in _each(part, name)] for name in ("ORGANIZER", "ATTENDEE"))
        others = [one for one in organiser if not self._owner.has(one)] or attendees
        return tuple(one for one in others if not self._owner.has(one) and ADDRESS.fullmatch(one))

    @property
    def organisers(self) -> set[str]:
        return {_address(one).lower() for part in self.parts for one in _each(part, "ORGANIZER")}

    @property
    def _is_ours(self) -> bool:
        return all(map(self._owner.has, self.organisers))

    def apply(self, change: Change) -> None:
        if not isinstance(change, Add) and not self.parts:
            raise NotesError(f"“{change.event.title}” has just gone from the calendar.")
        match change:
            case Add():
                self._add(change)
            case Invite():
                self._invite(change.guests)
            case Cancel(event, series) if series or not event.instance:
                self._drop(self.parts)
            case Cancel(event):
                self._skip(event)
            case Move(event, to, series) if series and event.instance:
                self._move_all(event, to)
            case Move(event, to):
                _place(self._exception(event) if event.instance else self.parts[0], to)
        for part in self.parts:
            _set(part, "DTSTAMP", datetime.now(UTC).replace(microsecond=0))
            _set(part, "SEQUENCE", int(part.get("SEQUENCE", -1 if isinstance(change, Add) else 0)) + 1)
        if self.parts and self._calendar.get_missing_tzids():
            year = change.event.start.year
            self._calendar.add_missing_timezones(date(min(year, date.today().year) - 1, 1, 1), date(year + 30, 1, 1))

    def message(self, change: Change) -> bytes:
        """Makes the change, and gives what tells the guests of it."""
        if not self._is_ours:
            raise NotOurs
        before = self.parts
        self.apply(change)
        gone = not self.parts
        self._calendar.subcomponents += before if gone else []
        _set(self._calendar, "METHOD", "CANCEL" if gone else "REQUEST")
        for part in self.parts:
            if gone:
                _set(part, "STATUS", "CANCELLED")
                _set(part, "SEQUENCE", int(part.get("SEQUENCE", 0)) + 1)
            part.subcomponents.clear()
            for name in set(part) - _SHARED:
                del part[name]
        return self.text().encode()

    def _add(self, change: Add) -> None:
        event, part = change.event, icalendar.Event()
        for name, value in (("UID", event.series), ("SUMMARY", event.title), ("LOCATION", event.place)):
            if value:
                part.add(name, value)
        if event.private:
            part.add("CLASS", "PRIVATE")
        if change.rule:
            part.add("RRULE", icalendar.vRecur.from_ical(rule_for(event, change.rule)))
        _place(part, event)
        self._drop(self.parts)
        self._calendar.add_component(part)
        self._invite(event.guests)

    def _invite(self, guests: tuple[str, ...]) -> None:
        if not self._is_ours:
            raise NotOurs
        for part in self.parts:
            if guests and self._owner.address and "ORGANIZER" not in part:
                part.add("ORGANIZER", f"mailto:{self._owner.address}")
            invited = {_address(one).lower() for one in _each(part, "ATTENDEE")}
            for guest in (guest for guest in guests if guest.lower() not in invited):
                part.add("ATTENDEE", f"mailto:{guest}", {"PARTSTAT": "NEEDS-ACTION", "RSVP": "TRUE"})

    def _drop(self, parts: list[Any]) -> None:
        self._calendar.subcomponents = [one for one in self._calendar.subcomponents if all(one is not p for p in parts)]

    def _master(self) -> Any:
        return next((part for part in self.parts if "RECURRENCE-ID" not in part), self.parts[0])

    def _exceptions(self, event: Event) -> list[Any]:
        exceptions = (part for part in self.parts if "RECURRENCE-ID" in part)
        return [part for part in exceptions if self._instance(part["RECURRENCE-ID"].dt) == event.instance]

    def _like_start(self, moment: datetime) -> date:
        """In the form of the series' own start: a day, a time in its zone, or a floating time."""
        start = self._master()["DTSTART"].dt
        if not isinstance(start, datetime):
            return moment.astimezone(self._owner.zone).date()
        return moment.astimezone(start.tzinfo or self._owner.zone).replace(tzinfo=start.tzinfo)

    def _skip(self, event: Event) -> None:
        self._master().add("EXDATE", [self._like_start(datetime.fromisoformat(event.instance))])
        self._drop(self._exceptions(event))

    def _exception(self, event: Event) -> Any:
        if found := self._exceptions(event):
            return found[0]
        part = deepcopy(self._master())
        for name in ("RRULE", "RDATE", "EXDATE"):
            part.pop(name, None)
        part.add("RECURRENCE-ID", self._like_start(datetime.fromisoformat(event.instance)))
        self._calendar.add_component(part)
        return part

    def _move_all(self, event: Event, to: Event) -> None:
        master = self._master()
        if event.all_day != to.all_day or "RDATE" in master or "RRULE" not in master:
            raise NotesError("I can't move the whole of that series like that.", "Cancel it and add it again.")
        old, new = self._like_start(datetime.fromisoformat(event.instance)), self._like_start(to.start)
        shift = new - old
        rule = shifted_rule(master["RRULE"].to_ical().decode(), shift, new.toordinal() - old.toordinal())
        _set(master, "RRULE", icalendar.vRecur.from_ical(rule))
        self._drop(self._exceptions(event))
        for part in self.parts:
            if "RECURRENCE-ID" in part:
                _set(part, "RECURRENCE-ID", self._like_start(self._moment(part["RECURRENCE-ID"].dt)) + shift)
        if skipped := [self._like_start(self._moment(day.dt)) for days in _each(master, "EXDATE") for day in days.dts]:
            _set(master, "EXDATE", [day + shift for day in skipped])
        start = master["DTSTART"].dt + shift
        _span(master, start, start + (to.end - to.start))


def occurrences_in(texts: list[str], owner: Owner, start: datetime, end: datetime | None) -> list[Event]:
    events: list[Event] = []
    for text in texts:
        try:
            events += Series(text, owner).occurrences(start, end)
        except (ValueError, KeyError, TypeError, AttributeError, OverflowError):
            log.warning("An event in the calendar can't be read, and was passed over.")
    return sorted(events, key=lambda event: (event.start, event.end))


def _each(part: Any, name: str) -> list[Any]:
    value = part.get(name, [])
    return value if isinstance(value, list) else [value]


def _address(value: object) -> str:
    return str(value).rpartition(":")[2]


def _set(part: Any, name: str, value: object) -> None:
    part.pop(name, None)
    part.add(name, value)


def _place(part: Any, event: Event) -> None:
    zone = UTC if event.start.tzname() == "UTC" else event.start.tzinfo
    start, end = (moment.date() if event.all_day else moment.astimezone(zone) for moment in (event.start, event.end))
    _span(part, start, end)


def _span(part: Any, start: date, end: date) -> None:
    part.pop("DURATION", None)
    _set(part, "DTSTART", start)
    _set(part, "DTEND", end)
