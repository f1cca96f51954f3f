"""Google Calendar, over its HTTPS interface."""

import hashlib
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import datetime
from functools import cached_property
from typing import Any
from urllib.parse import quote
from zoneinfo import ZoneInfo

from notes_connector.actions.action_plans import one_line
from notes_connector.actions.calendar.events import Add, Cancel, Change, Event, Invite, Move, rule_for, shifted_rule
from notes_connector.actions.calendar.google_login import SIGN_IN, Client
from notes_connector.actions.https import call
from notes_connector.core.errors import NotesError, Unavailable
from notes_connector.core.messages import Reply

API_URL = "https://www.googleapis.com/calendar/v3"
MOST_PAGES = 4

Json = dict[str, Any]


class GoogleCalendar:
    def __init__(self, client: Client, refresh_token: str, calendar: str, zone: ZoneInfo) -> None:
        self._client = client
        self._refresh_token = refresh_token
        self._events = f"{API_URL}/calendars/{quote(calendar, safe='')}/events"
        self._zone = zone

    def between(self, start: datetime, end: datetime) -> list[Event]:
        return list(self._list({"timeMin": start.isoformat(), "timeMax": end.isoformat()}))

    def coming(self, start: datetime) -> list[Event]:
        first: dict[str, Event] = {}
        for event in self._list({"timeMin": start.isoformat()}):
            first.setdefault(event.series, event)
        return list(first.values())

    def invitation(self, change: Change) -> bytes | None:
        return None

    def apply(self, changes: Sequence[Change], reply: Reply) -> Reply:
        for change in changes:
            event = change.event
            telling = {"sendUpdates": "all" if event.guests or isinstance(change, Invite) else "none"}
            match change:
                case Add():
                    self._call("POST", "", telling, _new(change), also=[409])
                case Cancel(series=series):
                    self._call(
                        "DELETE", event.series if series else event.instance or event.series, telling, also=[410]
                    )
                case Move(series=True) if event.instance:
                    self._call("PATCH", event.series, telling, self._all_moved(change))
                case Move(to=to):
                    self._call("PATCH", event.instance or event.series, telling, _span(to))
                case Invite(guests=guests):
                    present = self._call("GET", event.series).get("attendees", [])
                    known = {one.get("email", "").lower() for one in present}
                    if new := [{"email": guest} for guest in guests if guest.lower() not in known]:
                        self._call("PATCH", event.series, telling, {"attendees": present + new})
        return reply

    def _all_moved(self, move: Move) -> Json:
        master = self._call("GET", move.event.series)
        rules = master.get("recurrence", [])
        if move.event.all_day != move.to.all_day or len(rules) != 1:
            raise NotesError("I can't move the whole of that series like that.", "Cancel it and add it again.")
        zone = ZoneInfo(master["start"].get("timeZone", self._zone.key))
        old, new = move.event.start.astimezone(zone), move.to.start.astimezone(zone)
        start = self._moment(master["start"]).astimezone(zone) + (new - old)
        rule = shifted_rule(rules[0].removeprefix("RRULE:"), new - old, new.toordinal() - old.toordinal())
        first = replace(move.to, start=start, end=start + (move.to.end - move.to.start))
        return _span(first) | {"recurrence": [f"RRULE:{rule}"]}

    def _list(self, query: dict[str, str]) -> Iterator[Event]:
        query |= {"singleEvents": "true", "orderBy": "startTime", "maxResults": "250"}
        for _ in range(MOST_PAGES):
            page = self._call("GET", "", query)
            yield from (self._event(item) for item in page.get("items", []) if _stands(item))
            if "nextPageToken" not in page:
                return
            query["pageToken"] = page["nextPageToken"]

    def _event(self, item: Json) -> Event:
        organiser, attendees = item.get("organizer", {"self": True}), item.get("attendees", [])
        told = attendees if organiser.get("self") or not attendees else [organiser]
        return Event(
            series=item.get("recurringEventId") or item["id"],
            title=one_line(item.get("summary", "")) or "Untitled",
            start=self._moment(item["start"]),
            end=self._moment(item["end"]),
            all_day="date" in item["start"],
            place=one_line(item.get("location", "")),
            guests=tuple(one["email"] for one in told if "email" in one and not one.get("self")),
            instance=item["id"] if "recurringEventId" in item else "",
            busy=item.get("transparency") != "transparent",
            private=item.get("visibility") in ("private", "confidential"),
        )

    def _moment(self, written: Json) -> datetime:
        if "date" in written:
            return datetime.fromisoformat(written["date"]).replace(tzinfo=self._zone)
        return datetime.fromisoformat(written["dateTime"]).astimezone(self._zone)

    @cached_property
    def _headers(self) -> dict[str, str]:
        return {"Authorization": f"Bearer {self._client.access_token(self._refresh_token)}"}

    def _call(
        self, method: str, event: str, query: Json | None = None, body: Json | None = None, *, also: Sequence[int] = ()
    ) -> Json:
        url = f"{self._events}/{quote(event, safe='')}" if event else self._events
        response = call(method, url, params=query, json=body, headers=self._headers)
        if response.status_code in (204, *also):
            return {}
        try:
            answer: Json = response.json()
        except ValueError:
            raise Unavailable(f"Google Calendar's answer can't be read (HTTP {response.status_code}).") from None
        if response.is_success:
            return answer
        cause = f"Google Calendar refused: {one_line(answer.get('error', {}).get('message', '')).rstrip('.')}."
        if response.status_code == 401:
            raise Unavailable(cause, SIGN_IN)
        if "ratelimitexceeded" in response.text.lower():
            raise Unavailable(cause)
        raise NotesError(cause, "Check google_calendar in config.toml, and that your project has the Calendar API on.")


def _stands(item: Json) -> bool:
    """Neither called off nor declined."""
    answers = [one.get("responseStatus") for one in item.get("attendees", []) if one.get("self")]
    return item.get("status") != "cancelled" and "declined" not in answers


def _new(add: Add) -> Json:
    event = add.event
    fields = {
        "id": hashlib.sha256(event.series.encode()).hexdigest(),  # ours, so that a retry makes no twin
        "summary": event.title,
        "location": event.place,
        "visibility": "private" * event.private,
        "attendees": [{"email": guest} for guest in event.guests],
        "recurrence": [f"RRULE:{rule_for(event, add.rule)}"] if add.rule else [],
    }
    return {name: value for name, value in fields.items() if value} | _span(event)


def _span(event: Event) -> Json:
    """A patch merges, so the form that isn't used has to be cleared."""
    return {
        name: {"date": moment.date().isoformat(), "dateTime": None}
        if event.all_day
        else {"date": None, "dateTime": moment.isoformat(), "timeZone": str(moment.tzinfo)}
        for name, moment in (("start", event.start), ("end", event.end))
    }
