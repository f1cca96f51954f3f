"""Adds, moves and cancels events, and invites people to them."""

import hashlib
from dataclasses import replace
from datetime import date, datetime, time, timedelta
from zoneinfo import ZoneInfo

from notes_connector.actions.action_plans import (
    CalendarChange,
    Edit,
    EventAddPlan,
    EventCancelPlan,
    EventChange,
    EventInvitePlan,
    EventMovePlan,
)
from notes_connector.actions.calendar.agenda import events_on
from notes_connector.actions.calendar.calendars import as_seen, calendar_for
from notes_connector.actions.calendar.event_lookup import BEGUN
from notes_connector.actions.calendar.events import Add, Calendar, Cancel, Change, Event, Invite, Move
from notes_connector.actions.calendar.invitations import tell_guests
from notes_connector.actions.calendar.vault_file import VaultFile
from notes_connector.actions.contacts import require_addresses, with_addresses
from notes_connector.actions.request import Request, changed
from notes_connector.core.descriptions import listed
from notes_connector.core.errors import NotesError
from notes_connector.core.messages import Reply, Status
from notes_connector.core.plans import ActionPlan
from notes_connector.core.rights import Permission
from notes_connector.text.when.clocks import after, moment_of
from notes_connector.text.when.repeats import first_day, spell_rule
from notes_connector.text.when.spoken_times import spell


def complete_add(plan: EventAddPlan, request: Request) -> ActionPlan:
    if plan.repeat:
        plan = changed(plan, day=first_day(plan.repeat, plan.day))
    _planned(plan, request)  # an impossible time is refused before anyone is asked to confirm it
    return with_addresses(plan, request)


def add(plan: EventAddPlan, request: Request) -> Reply | Edit:
    calendar, event = calendar_for(request), _planned(plan, request)
    others = [other for other in _overlapping(event, calendar, request) if other.series != event.series]
    if not plan.guests and any(
        (other.title.casefold(), other.start) == (event.title.casefold(), event.start)
        and bool(other.instance) >= bool(plan.repeat)
        for other in others
    ):
        return Reply(status=Status.DUPLICATE, text=f"“{event.title}” is in your calendar on {event.when} already.")
    when = event.when if event.all_day else f"{spell(plan.day)} {event.hours}"
    if plan.zone and event.start.utcoffset() != (here := event.start.astimezone(request.now.tzinfo)).utcoffset():
        when += f" in {plan.zone}, which is {spell(here.date(), here.time())} here"
    hidden = plan.private and Permission.PRIVATE not in request.turn.rights
    what = ("that" if hidden else f"“{event.title}”") + " privately" * plan.private
    details = [when, f"at {plan.place}" if plan.place and not hidden else "", plan.repeat and spell_rule(plan.repeat)]
    text = f"Added {what} to your calendar on {', '.join(filter(None, details))}."
    if event.end < request.now and not plan.repeat:
        text += " That is in the past."
    return _apply([Add(event, plan.repeat)], plan, text + _clashes(event, others), calendar, request)


def change(plan: EventChange, request: Request) -> Reply | Edit:
    if not plan.events or plan.day is None:
        raise NotesError("I don't know which event that is.", "Say its title and its day.")
    calendar = calendar_for(request)
    on_the_days = events_on(calendar, plan.day, getattr(plan, "last_day", None), request)
    events = [event for event in on_the_days if event.key in plan.events]
    if not events:
        if begun := request.workspace.journal.store(BEGUN).get(request.turn.command.id):
            return Reply(status=Status.DONE, text=begun["text"])  # an earlier attempt got through
        raise NotesError(f"“{plan.title}” is no longer in the calendar on {spell(plan.day)}.")
    event = events[0]
    named = f"“{event.title}”{' and its repeats' if plan.series else ''}"
    if isinstance(plan, EventInvitePlan):
        text = f"Added {listed(plan.guests)} to {named} on {event.when}."
        return _apply([Invite(event, plan.guests)], plan, text, calendar, request)
    if not {guest for one in events for guest in one.guests} <= set(plan.guests):
        raise NotesError("That event has guests who weren't named for you to confirm.", "Ask again.")
    changes: list[Change]
    if isinstance(plan, EventMovePlan):
        to = _moved(plan, event, request)
        others = [other for other in _overlapping(to, calendar, request) if other.key != event.key]
        when = to.when if to.all_day else f"{spell(to.start.date())} {to.hours}"
        changes, text = [Move(event, to, plan.series)], f"Moved {named} to {when}.{_clashes(to, others)}"
    else:
        assert isinstance(plan, EventCancelPlan)
        changes = [Cancel(one, plan.series) for one in events]
        text = f"Cancelled {plan.title}." if plan.every else f"Cancelled {named} on {event.when}."
        text += " Its other repeats stay." if event.instance and not (plan.series or plan.every) else ""
    return _apply(changes, plan, text, calendar, request)


def _apply(
    changes: list[Change], plan: CalendarChange, text: str, calendar: Calendar, request: Request
) -> Reply | Edit:
    command = request.turn.command
    if plan.guests:
        require_addresses(plan.guests)
        text += f" {tell_guests(changes, calendar, request)}"
    if not isinstance(calendar, VaultFile):
        if command.dry_run:
            return Reply(status=Status.IGNORED, text="A dry run doesn't change a calendar outside the vault.")
        request.workspace.journal.store(BEGUN).put(command.id, {"plan": plan.to_json(), "text": text})
    return calendar.apply(changes, Reply(status=Status.DONE, text=text))


def _planned(plan: EventAddPlan, request: Request) -> Event:
    if plan.last_day and plan.last_day < plan.day:
        raise NotesError("That event ends before it starts.", "Say its days again.")
    zone = ZoneInfo(plan.zone) if plan.zone and plan.at else request.workspace.settings.zone
    length = timedelta(minutes=plan.minutes or request.workspace.settings.calendar.event_minutes)
    start, last = (_start(day, plan.at, zone) for day in (plan.day, plan.last_day or plan.day))
    return Event(
        series=f"{hashlib.sha256(request.turn.command.id.encode()).hexdigest()[:24]}@inmynotes",
        title=plan.title,
        start=start,
        end=after(last, length) if plan.at else last + timedelta(1),
        all_day=not plan.at,
        place=plan.place or "",
        guests=plan.guests,
        private=plan.private,
    )


def _start(day: date, at: time | None, zone: ZoneInfo) -> datetime:
    return moment_of(day, at, zone) if at else datetime.combine(day, time(), zone)


def _moved(plan: EventMovePlan, event: Event, request: Request) -> Event:
    settings = request.workspace.settings
    start = _start(plan.to_day or event.start.date(), plan.to_time, settings.zone)
    if plan.to_time is None:
        return replace(event, start=start, end=start + (event.end - event.start))
    minutes = plan.minutes or (settings.calendar.event_minutes if event.all_day else None)
    length = timedelta(minutes=minutes) if minutes else event.end - event.start
    return replace(event, start=start, end=after(start, length), all_day=False)


def _overlapping(event: Event, calendar: Calendar, request: Request) -> list[Event]:
    return as_seen(calendar.between(event.start, event.end), request.turn.rights)


def _clashes(event: Event, others: list[Event]) -> str:
    busy = [f"“{other.title}” {other.hours}" for other in others if other.busy and not other.all_day]
    return f" It clashes with {listed(busy[:3])}." if busy and not event.all_day else ""
