"""Reads back a day or a week, or says when an event is."""

from datetime import date, datetime, time, timedelta
from itertools import groupby

from notes_connector.actions.action_plans import AgendaPlan, EventCancelPlan, ReminderListPlan
from notes_connector.actions.calendar.calendars import as_seen, calendar_for
from notes_connector.actions.calendar.events import Calendar, Event
from notes_connector.actions.phrasings import drop, mentions
from notes_connector.actions.reminders.reminder_edits import read_back
from notes_connector.actions.request import NotInCalendar, Request
from notes_connector.actions.titles import fitting, telling_words
from notes_connector.core.descriptions import listed
from notes_connector.core.messages import Reply, Status
from notes_connector.core.rights import Permission
from notes_connector.text.when.clocks import PARTS
from notes_connector.text.when.moments import When
from notes_connector.text.when.spoken_times import spell, spell_days, spell_time

MOST_READ_OUT = 30
MOST_COMING = 3


def read(request: Request) -> AgendaPlan:
    when = request.when(request.text, past=mentions("in_the_past", request.text))
    start, end = hours_meant(when, request.text)
    plan = AgendaPlan(
        first_day=when.day or (request.now.date() if when.part or when.end else None),
        last_day=when.last_day,
        from_time=start,
        to_time=end,
        about=" ".join(telling_words(drop("agenda_words", when.rest))) or None,
    )
    if plan.about and not plan.first_day and not mentions("diary", request.text) and not _has(plan.about, request):
        raise NotInCalendar
    return plan


def hours_meant(when: When, text: str) -> tuple[time | None, time | None]:
    """From and to what time of day. Both are the same for "at three"."""
    if when.at:
        return when.at, when.end or (time(23, 59) if mentions("onwards", text) else when.at)
    _, start, end = PARTS.get(when.part or "", (None, None, None))
    return start, when.end or end


def _has(about: str, request: Request) -> bool:
    if Permission.ASK_ALL not in request.turn.rights:
        return False
    events, sure = fitting(about, as_seen(calendar_for(request).coming(request.now), request.turn.rights), searchable)
    return bool(events) and sure


def events_on(calendar: Calendar, first: date, last: date | None, request: Request) -> list[Event]:
    start, end = (datetime.combine(day, time(), request.now.tzinfo) for day in (first, (last or first) + timedelta(1)))
    return as_seen(calendar.between(start, end), request.turn.rights)


def carry_out(plan: AgendaPlan, request: Request) -> Reply:
    """Whole days are read with the tasks that are due on them."""
    events = _events(plan, request)
    is_whole = not (plan.about or plan.from_time or plan.to_time) and plan.first_day
    if not is_whole or (plan.last_day or plan.first_day or date.min) < request.now.date():
        return events
    tasks = read_back(ReminderListPlan(first_day=plan.first_day, last_day=plan.last_day), request)
    if not tasks.sources:
        return events
    return Reply(status=Status.ANSWERED, text=f"{events.text}\nTo do: {tasks.text}", sources=tasks.sources)


def _events(plan: AgendaPlan, request: Request) -> Reply:
    calendar = calendar_for(request)
    if plan.first_day is None:
        return _coming(plan, as_seen(calendar.coming(request.now), request.turn.rights))
    events = [event for event in events_on(calendar, plan.first_day, plan.last_day, request) if is_within(event, plan)]
    # Words that fit no event may be only a turn of phrase, so then the whole day is read.
    wanted = fitting(plan.about or "", events, searchable)[0] or events
    days = f"{'from' if plan.last_day else 'on'} {spell_days(plan.first_day, plan.last_day)}{_hours(plan)}"
    if not wanted:
        return Reply(status=Status.ANSWERED, text=f"There is nothing in your calendar {days}.")
    first = plan.first_day
    lines = [
        f"On {spell(day)}: {listed([_described(event) for event in group])}."
        for day, group in groupby(wanted[:MOST_READ_OUT], key=lambda event: max(event.start.date(), first))
    ]
    if len(wanted) > MOST_READ_OUT:
        lines.append(f"There are {len(wanted) - MOST_READ_OUT} more.")
    return Reply(status=Status.ANSWERED, text="\n".join(lines))


def searchable(event: Event) -> str:
    return f"{event.title} {event.place}"


def _coming(plan: AgendaPlan, events: list[Event]) -> Reply:
    wanted = fitting(plan.about or "", events, searchable)[0]
    if not wanted:
        about = f" about “{plan.about}”" if plan.about else ""
        return Reply(
            status=Status.UNKNOWN if about else Status.ANSWERED, text=f"Your calendar has nothing coming up{about}."
        )
    lines = [f"On {spell(event.start.date())}: {_described(event)}." for event in wanted[:MOST_COMING]]
    return Reply(status=Status.ANSWERED, text="\n".join(lines))


def is_within(event: Event, plan: AgendaPlan | EventCancelPlan) -> bool:
    if event.all_day or event.start.date() != event.end.date():
        return True
    start, end = plan.from_time or time.min, plan.to_time or time.max
    return event.start.time() == start or (event.start.time() < end and event.end.time() > start)


def _hours(plan: AgendaPlan) -> str:
    start, end = plan.from_time, plan.to_time
    if start and start == end:
        return f" at {spell_time(start)}"
    after = f" after {spell_time(start)}" if start and start != time.min else ""
    before = f" before {spell_time(end)}" if end and end != time(23, 59) else ""
    return f"{after} and{before}" if after and before else after + before


def _described(event: Event) -> str:
    return f"{event.title} {event.hours}{f' at {event.place}' if event.place else ''}"
