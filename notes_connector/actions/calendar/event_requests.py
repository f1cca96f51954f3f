"""Reads requests to add, move or cancel an event, or to invite people to one."""

from dataclasses import replace
from datetime import datetime
from zoneinfo import ZoneInfo

from notes_connector.actions.action_plans import EventAddPlan, EventCancelPlan, EventInvitePlan, EventMovePlan
from notes_connector.actions.calendar.agenda import hours_meant
from notes_connector.actions.open_request import Missing, Need
from notes_connector.actions.phrasings import (
    capitalised,
    drop,
    is_only,
    mentions,
    moving_in,
    split_names,
    take,
    trim,
    wording,
)
from notes_connector.actions.request import (
    OnlyAStatement,
    Request,
    changed,
    choice,
    only_when,
    split_at_destination,
    take_minutes,
)
from notes_connector.text.when.clocks import PARTS
from notes_connector.text.when.moments import When


def read_add(request: Request) -> EventAddPlan | EventInvitePlan:
    when = request.when(request.text)
    if take("inviting", request.text)[0] is not None:  # only the calendar can tell whether its event is new
        return read_invite(request)
    if when.day is None and not mentions("event_sign", request.text):
        raise OnlyAStatement
    words, guests = drop("in_the_diary", when.rest), []
    if invited := wording().whole("with_guests", words):
        words, guests = invited["title"], split_names(trim(invited["guests"], "giving_an_address", "loose_end"))
    title = trim(take("add_verb", trim(words, "before_a_title"))[1], "before_a_title", "after_a_title")
    if len(guests) == 1 and is_only("them", guests[0]) and (company := wording().whole("with_them", title)):
        guests = split_names(company["guests"])
    return _new_event(title, guests, when, request)


def _new_event(title: str, guests: list[str], when: When, request: Request) -> EventAddPlan:
    if not (title := request.answer(Need.TITLE) or title):
        raise Missing(Need.TITLE, "What is the event?")
    if when.day is None or when.vague or (when.repeat and not when.day_said):
        raise Missing(Need.WHEN, f"{'On which day' if when.day else 'When'} is “{capitalised(title)}”?")
    is_one_stretch = when.last_day is not None and (when.last_day - when.day).days == 1
    if when.pair and not is_one_stretch:
        raise Missing(Need.WHEN, f"I add one event at a time. When is the first “{capitalised(title)}”?")
    located = wording().whole("at_place", title) or {"title": title}
    return EventAddPlan(
        title=capitalised(_with_names(located["title"].rstrip("."), request)),
        day=when.day,
        at=when.at or (PARTS[when.part][0] if when.part and not when.all_day else None),
        minutes=when.minutes,
        last_day=when.last_day,
        repeat=when.repeat,
        place=located.get("place"),
        zone=when.zone,
        guests=tuple(guests),
    )


def _with_names(title: str, request: Request) -> str:
    """Speech comes in lower case: "lunch with yuki"."""
    for name in split_names((wording().whole("with_them", title) or {}).get("guests", "")):
        if name.islower() and request.turn.view.people_named(name):
            title = title.replace(f" {name}", f" {name.title()}")
    return title


def read_invite(request: Request) -> EventInvitePlan:
    when = request.when(request.text)
    slots = wording().whole("invitation", when.rest) or {}
    if not (guests := split_names(request.answer(Need.TO) or slots.get("guests", ""))):
        raise Missing(Need.TO, "Who shall I invite?")
    title = trim(slots.get("title", ""), "determiner", "loose_end")
    return EventInvitePlan(
        title=_named(title or ("" if when.day else "it"), request), day=when.day, at=when.at, guests=tuple(guests)
    )


def read_cancel(request: Request) -> EventCancelPlan:
    when = request.when(request.text)
    every = mentions("every_one", when.rest) or mentions("clearing", when.rest) or mentions("several", when.rest)
    title = trim(drop("diary", drop("in_the_diary", drop("every_one", when.rest))), "cancel_event", "cancelled")
    series = bool(when.repeat) or (every and not when.day)
    start, end = hours_meant(when, request.text)
    plan = EventCancelPlan(
        title=_named(title, request),
        day=None if when.repeat else when.day,
        last_day=when.last_day,
        at=when.at if start == end and not when.repeat else None,
        from_time=start if start != end else None,
        to_time=end if start != end else None,
        series=series,
        every=every,
    )
    if not mentions("cancel_sign", request.text):
        raise Missing(Need.CHOICE, "Do you want me to cancel that?", [choice("Yes", plan), choice("No")])
    return plan


def read_move(request: Request) -> EventMovePlan:
    source, target = split_at_destination(drop("in_the_diary", request.text))
    way = moving_in(source).get("way", 1)
    minutes, source = (None, source) if target else take_minutes(source, request)
    old = request.when(source, need=Need.FROM)
    plan = EventMovePlan(
        title=_named(trim(drop("every_one", drop("moving", old.rest)), "move_event", "moved"), request),
        day=old.day if old.day_said and not old.repeat else None,
        at=old.at,
        series=bool(old.repeat) or mentions("every_one", old.rest),
    )
    if minutes:
        return changed(plan, by_minutes=minutes * way) if way else changed(plan, minutes=minutes)
    new = request.when(old.rest, given=only_when(target) or {})
    at = new.at or (PARTS[new.part][0] if new.part else None)
    if new.vague or not (new.day or at):
        raise Missing(Need.WHEN, "To which day?" if new.vague else "When shall I move it to?")
    if new.zone and new.day and at:
        moment = datetime.combine(new.day, at, ZoneInfo(new.zone)).astimezone(request.now.tzinfo)
        new, at = replace(new, day=moment.date()), moment.time()
    to_day = new.day if new.day_said else None
    return changed(plan, to_day=to_day, to_time=at, minutes=new.minutes, series=plan.series or bool(new.repeat))


def _named(title: str, request: Request) -> str:
    """ "It" is the event that this conversation last dealt with."""
    if title and not is_only("pronoun", title):
        return title
    done = request.last_done(EventAddPlan, EventMovePlan, EventInvitePlan)
    return done[0].title if done and (title or mentions("pronoun", request.text)) else ""
