"""Finds the event that a change means, and who would hear of it. It asks rather than change the wrong one."""

from datetime import date, datetime, time, timedelta

from notes_connector.actions.action_plans import (
    EventAddPlan,
    EventCancelPlan,
    EventChange,
    EventInvitePlan,
    EventMovePlan,
)
from notes_connector.actions.calendar.agenda import events_on, is_within, searchable
from notes_connector.actions.calendar.calendars import as_seen, calendar_for
from notes_connector.actions.calendar.events import Event
from notes_connector.actions.contacts import with_addresses
from notes_connector.actions.open_request import Missing, Need
from notes_connector.actions.phrasings import capitalised, counted, drop, mentions
from notes_connector.actions.request import NotFound, Request, changed, choice, plan_from
from notes_connector.actions.titles import fitting, telling_words
from notes_connector.core.descriptions import listed
from notes_connector.core.plans import ActionPlan
from notes_connector.core.rights import Permission
from notes_connector.text.when.spoken_times import spell_days

BEGUN = "calendar changes"  # each change to a remote calendar that has been tried, by its command
MOST_CHOICES = 3
MOST_NAMED = 10


def complete(plan: EventChange, request: Request) -> ActionPlan:
    if begun := request.workspace.journal.store(BEGUN).get(request.turn.command.id):
        return plan_from(begun["plan"])  # by now "my next event" may be another one
    if plan.events:
        return with_addresses(plan, request)
    events, sure = _candidates(plan, request)
    if isinstance(plan, EventInvitePlan) and plan.title and plan.day and not (events and sure):
        new = EventAddPlan(title=capitalised(plan.title), day=plan.day, at=plan.at, guests=plan.guests)
        return with_addresses(new, request)
    if not events:
        what = f"“{plan.title}”" if telling_words(plan.title) else "anything"
        when = f"on {spell_days(plan.day, getattr(plan, 'last_day', None))}" if plan.day else "coming up"
        raise NotFound(f"I can't find {what} in your calendar {when}.")
    if isinstance(plan, EventCancelPlan) and plan.every and (len(events) > 1 or not telling_words(plan.title)):
        return _all_of(plan, events)
    if sure and len(events) == 1:
        return with_addresses(_for_event(plan, events[0]), request)
    choices = [choice(f"{event.title}, {event.when}", _for_event(plan, event)) for event in events[:MOST_CHOICES]]
    if len(choices) == 1:
        raise Missing(
            Need.CHOICE,
            f"Do you mean {choices[0].label}?",
            [choices[0].model_copy(update={"label": "Yes"}), choice("No")],
        )
    raise Missing(Need.CHOICE, f"Which one: {'; or '.join(one.label for one in choices)}?", choices)


def _candidates(plan: EventChange, request: Request) -> tuple[list[Event], bool]:
    calendar, now = calendar_for(request), request.now
    if plan.day:
        events = events_on(calendar, plan.day, getattr(plan, "last_day", None), request)
    else:
        events = as_seen(calendar.coming(now), request.turn.rights)
    if Permission.PRIVATE not in request.turn.rights:
        events = [event for event in events if not event.private]
    if isinstance(plan, EventCancelPlan) and (plan.from_time or plan.to_time):
        events = [event for event in events if not event.all_day and is_within(event, plan)]
    if plan.at:  # "my two o'clock" doesn't say which half of the day
        alike = [
            event
            for event in events
            if event.at and (event.at.hour % 12, event.at.minute) == (plan.at.hour % 12, plan.at.minute)
        ]
        events = [event for event in alike if event.at == plan.at] or alike
    title = drop("next_one", plan.title)
    found, sure = fitting(title, events, searchable)
    if mentions("next_one", plan.title):
        return found[:1], sure
    exact = [event for event in found if event.title.casefold() == title.casefold()]
    pinned = bool(telling_words(title) or plan.day or plan.at or exact)
    return found if getattr(plan, "every", False) else exact or found, sure and pinned


def _for_event(plan: EventChange, event: Event) -> EventChange:
    inviting = isinstance(plan, EventInvitePlan)
    plan = changed(
        plan,
        title=event.title,
        day=event.start.date(),
        at=event.at,
        events=(event.key,),
        series=bool(event.instance) and (plan.series or inviting),
        guests=plan.guests if inviting else event.guests,
    )
    if isinstance(plan, EventMovePlan):
        day, at = _destination(plan, event)
        return changed(plan, to_day=day, to_time=at, by_minutes=0)
    return changed(plan, every=False, last_day=None) if isinstance(plan, EventCancelPlan) else plan


def _destination(plan: EventMovePlan, event: Event) -> tuple[date, time | None]:
    at = plan.to_time or event.at
    start = datetime.combine(plan.to_day or event.start.date(), at or time()) + timedelta(minutes=plan.by_minutes)
    return start.date(), at and start.time()


def _all_of(plan: EventCancelPlan, events: list[Event]) -> EventCancelPlan:
    names = [f"“{event.title}” on {event.when}" for event in events[:MOST_NAMED]]
    names += [counted(len(events) - MOST_NAMED, "other")] * (len(events) > MOST_NAMED)
    whole = changed(
        plan,
        title=listed(names) + (", with any repeats" if plan.series else ""),
        day=events[0].start.date(),
        last_day=events[-1].start.date(),
        events=tuple(event.key for event in events),
        guests=tuple(dict.fromkeys(guest for event in events for guest in event.guests)),
    )
    if whole.guests:
        return whole  # the checker asks
    raise Missing(Need.CHOICE, f"Cancel {whole.title}?", [choice("Yes", whole), choice("No")])
