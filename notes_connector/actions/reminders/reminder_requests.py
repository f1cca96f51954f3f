"""Reads requests to set, list, snooze or cancel a reminder."""

from datetime import date, datetime, time, timedelta
from zoneinfo import ZoneInfo

from notes_connector.actions.action_plans import (
    Occasion,
    ReminderAddPlan,
    ReminderCancelPlan,
    ReminderListPlan,
    ReminderMovePlan,
)
from notes_connector.actions.open_request import Missing, Need
from notes_connector.actions.phrasings import capitalised, drop, is_only, mentions, moving_in, take, trim, wording
from notes_connector.actions.reminders.timing import Timing, only_timing, timing_of
from notes_connector.actions.request import Request, only_when, split_at_destination, take_minutes
from notes_connector.actions.titles import fitting, telling_words
from notes_connector.core.descriptions import listed
from notes_connector.core.errors import NotesError
from notes_connector.core.rights import Permission
from notes_connector.memory.conversation import last_task
from notes_connector.text.phrases import Slots
from notes_connector.text.when.clocks import PARTS, after
from notes_connector.text.when.days import span_of
from notes_connector.text.when.moments import When, overrule
from notes_connector.text.when.repeats import days_of
from notes_connector.text.when.spoken_times import spell, spell_time

MOST_OCCASIONS = 24
NO_SUBJECT = "Reminder"
BEFORE_A_DEADLINE = timedelta(hours=1)
ROUND_THE_CLOCK = timedelta(hours=6)  # as for a medicine, which is taken at night too
LATER = {"shift": {"count": 2, "unit": "hours"}}


def read_add(request: Request) -> ReminderAddPlan:
    timing = _as_answered(timing_of(request.text), request)
    task = trim(request.answer(Need.TASK) or timing.task, "to_do", "after_task")
    if not task and not timing.occasions:
        raise Missing(Need.TASK, "What shall I remind you of?")
    if timing.unread:
        raise Missing(Need.WHEN, f"I didn't follow “{timing.unread}”. When shall I remind you?")
    said = timing.occasions or ((LATER,) if mentions("later", task) else ())
    if not said:
        raise Missing(Need.WHEN, "When shall I remind you?")
    read = [_occasion(each, task, request) for one in said for each in _through_the_day(one, request)]
    first, *others = sorted({occasion for occasion, _ in read}, key=lambda one: (one.day, one.at or time.min))
    if others and timing.rivals:
        meant = listed([spell(one.day, one.at) for one in (first, *others)], "or")
        raise Missing(Need.WHEN, f"That could be {meant}. When shall I remind you?")
    if len(others) >= MOST_OCCASIONS:
        raise Missing(Need.WHEN, f"I can set {MOST_OCCASIONS} at once at most. When shall I remind you?")
    _require_as_often(said[0], [first, *others])
    task = capitalised(read[0][1] or NO_SUBJECT)
    return ReminderAddPlan(task=task, day=first.day, at=first.at, repeat=first.repeat, also=tuple(others))


def _as_answered(timing: Timing, request: Request) -> Timing:
    for answer in filter(None, (only_timing(words) for need, words in request.answers if need is Need.WHEN)):
        # After a part that wasn't followed, only the time of day can still be trusted.
        trusted = [
            {name: value for name, value in one.items() if not timing.unread or name in ("time", "part")}
            for one in timing.occasions or [{}]
        ]
        trusted = [{name: one[name] for name in one.keys() - {"every"}} for one in trusted]
        if "repeat" in answer.occasions[0] and "repeat" in trusted[0]:
            trusted = [{name: one[name] for name in one.keys() - {"before", "but"}} for one in trusted]
        occasions = tuple(overrule(old, new) for old in trusted for new in answer.occasions)
        timing = Timing(timing.task, occasions, answer.rivals or (timing.rivals and len(answer.occasions) == 1))
    return timing


def _through_the_day(said: Slots, request: Request) -> list[Slots]:
    """A task repeats daily at most, so "every two hours" is one for each time. Unless told, it spares the night."""
    if "every" not in said:
        return [said]
    span, length = span_of(said["every"]), said.get("length", {})
    step = timedelta(days=span.days, hours=span.hours, minutes=span.minutes)
    is_brief = length.get("unit") in ("minutes", "hours")
    rest = {name: value for name, value in said.items() if name not in ("every", "end", "deadline", "time", "part")}
    when, now = request.resolved(said | {"repeat": {"frequency": "DAILY"}}, ""), request.now.replace(tzinfo=None)
    is_once = "repeat" not in said and (is_brief or "date" in said or ("end" in said and "time" not in said))
    day = (when.day or now.date()) if "date" in said else now.date()
    quiet, whole_day = request.workspace.settings.reminders, not is_once and step >= ROUND_THE_CLOCK
    from_now = (is_once and day == now.date()) or whole_day
    _, opens, closes = PARTS.get(when.part or "", (None, time.min, time.max))
    earliest = now.time() if from_now else quiet.quiet_until
    start = datetime.combine(day, when.at or max(earliest, opens))
    end = datetime.combine(day, when.end or min(quiet.quiet_from, closes))
    if is_brief:
        end = start + span_of(rest.pop("length"))
    elif whole_day and not when.end:
        end = start + timedelta(days=1, seconds=-1)
    if not step or (whole_day and timedelta(1) % step):
        raise Missing(Need.WHEN, "That doesn't come at the same times each day. At which times shall I remind you?")
    moments = [start + step * n for n in range(int(is_once and start.time() == now.time()), MOST_OCCASIONS + 2)]
    occasions = [
        {"time": {"clock": (f"{moment:%H}", f"{moment:%M}"), "half": "pm" if moment.hour > 11 else "am"}}
        | (
            {"date": {"days": (moment.date() - now.date()).days}}
            if is_once
            else {"repeat": {"frequency": "DAILY"}} | rest
        )
        for moment in moments
        if moment <= end
    ]
    if not occasions:
        raise Missing(Need.WHEN, "That leaves no time today. When shall I remind you?")
    return occasions


def _occasion(said: Slots, task: str, request: Request) -> tuple[Occasion, str]:
    """With the task's words, which gain the time of an event that the reminder comes ahead of."""
    if "until" in said and "repeat" not in said and not mentions("a_range", task):
        said = said | {"repeat": {"frequency": "DAILY"}}  # "from the 3rd to the 7th"
    when, now = request.resolved(said, task), request.now
    day, at = when.day, _time_of(when)
    if when.before:
        day, at, task = _ahead_of(task, when, when.before, request)
    if day is None and at:
        day = now.date() + timedelta(at <= now.time())
    if day is None:
        raise Missing(Need.WHEN, "When shall I remind you?")
    if when.repeat and not when.day_said and not at:  # "once a month" starts a month from now
        day = _next_after(when.repeat, day)
    day, at = _coming(max(day, now.date()) if when.vague else day, at, when, request)
    if "deadline" in said:
        soonest = now.replace(tzinfo=None) + timedelta(minutes=1)
        moment = datetime.combine(day, at or time()) - (BEFORE_A_DEADLINE if at else timedelta(1))
        moment = moment if when.repeat else max(moment, soonest)
        day, at = moment.date(), at and moment.time()
    if when.repeat and at and not when.before and datetime.combine(day, at, now.tzinfo) < now:
        day = _next_after(when.repeat, day)
    return Occasion(day=day, at=at, repeat=when.repeat), task


def _next_after(rule: str, day: date) -> date:
    following = days_of(rule, day).after(datetime.combine(day, time()))
    return following.date() if following else day


def _require_as_often(said: Slots, occasions: list[Occasion]) -> None:
    """ "Twice a day" doesn't say at which times, nor "twice a week" on which days."""
    days = max(len(rule.split(",")) for rule in (one.repeat or "" for one in occasions))
    if "times" in said and max(len(occasions), days) < said["times"]:
        daily = said["repeat"]["frequency"] == "DAILY"
        raise Missing(Need.WHEN, f"{'At which times' if daily else 'On which days'} shall I remind you?")


def _time_of(when: When) -> time | None:
    return when.at or (PARTS[when.part][0] if when.part else None)


def _coming(day: date, at: time | None, when: When, request: Request) -> tuple[date, time | None]:
    """On the owner's clock, and not in the past."""
    now = request.now
    if when.zone and at:
        moment = datetime.combine(day, at, ZoneInfo(when.zone)).astimezone(now.tzinfo)
        day, at = moment.date(), moment.time()
    if at and not when.at and not when.repeat and day == now.date() and at < now.time():
        soon = after(now, timedelta(minutes=30))  # "tonight", said late in the evening
        return soon.date(), soon.time()
    if not when.repeat and datetime.combine(day, at or time.max, now.tzinfo) < now.replace(second=0, microsecond=0):
        raise Missing(Need.WHEN, f"{spell(day, at)} has passed. When shall I remind you?")
    return day, at


def _ahead_of(task: str, when: When, before: timedelta, request: Request) -> tuple[date, time | None, str]:
    """ "An hour before the dentist": from the time that was said, or else from the calendar."""
    day, at = when.day, when.at
    task = trim(task, "determiner")
    if not at and Permission.ASK_ALL in request.turn.rights and telling_words(task):
        from notes_connector.actions.calendar.calendars import calendar_for

        coming = [event for event in calendar_for(request).coming(request.now) if not event.private]
        events, sure = fitting(task, [one for one in coming if day in (None, one.start.date())], lambda one: one.title)
        if events and sure:
            day, at, task = events[0].start.date(), events[0].at, events[0].title
    if day is None or not (at or before.days):
        raise Missing(Need.WHEN, f"When is “{capitalised(task)}”?")
    moment = datetime.combine(day, at or time()) - before
    if when.repeat and "BY" in when.repeat and moment.date() != day:
        raise Missing(Need.WHEN, "I can't count back from a repeat. On which days shall I remind you?")
    occurs = (at and f"at {spell_time(at)}") if when.repeat else f"on {spell(day, at)}"
    return moment.date(), at and moment.time(), f"{task} {occurs or ''}".strip()


def read_list(request: Request) -> ReminderListPlan:
    when = request.when(request.text)
    slots = take("listing", when.rest, anywhere=True)[0] or {}
    return ReminderListPlan(first_day=when.day, last_day=when.last_day, about=slots.get("about"))


def read_move(request: Request) -> ReminderMovePlan:
    text, snoozing = request.text, mentions("snoozing", request.text)
    if (instead := wording().whole("instead_of", text)) and only_when(instead["old"]):
        text = instead["request"]
    if shifted := _shifted(text, request):
        return shifted
    source, target = split_at_destination(text)
    if not target:  # the day or time comes last, with no "to"
        words = text.split()
        cut = next((n for n in range(1, len(words)) if only_when(" ".join(words[n:]))), len(words))
        source, target = " ".join(words[:cut]), " ".join(words[cut:])
    said, old = only_when(target) or {}, request.when(source, need=Need.FROM)
    when = request.when("", given={"shift": said["length"]} if "length" in said else said)
    if when.repeat:
        raise NotesError("I can't change how a reminder repeats.", "Cancel it, and set it again.")
    task = trim(drop("a_reminder", old.rest), "snooze", "snooze")
    due = old.day if old.day_said and not old.repeat and not old.vague else None
    task, today = task if due else _named(task, request), request.now.date()
    if when.day is None and not when.part:
        if not snoozing:
            raise Missing(Need.WHEN, "When shall I move it to?")
        soon = after(request.now, timedelta(minutes=request.workspace.settings.reminders.snooze_minutes))
        return ReminderMovePlan(task=task, due=due, day=soon.date(), at=soon.time())
    if not (when.day_said or snoozing):
        return ReminderMovePlan(task=task, due=due, at=_time_of(when))
    day, at = _coming(max(when.day or today, today if when.vague else date.min), _time_of(when), when, request)
    return ReminderMovePlan(task=task, due=due, day=day, at=at)


def _shifted(text: str, request: Request) -> ReminderMovePlan | None:
    """ "Push it back a week" counts from the task's own day, and "snooze it for a week" from now."""
    minutes, rest = take_minutes(text, request)
    way = moving_in(rest).get("way")
    if not (minutes and way) or mentions("from_now", text):
        return None
    old = request.when(rest, need=Need.FROM)
    task = trim(drop("moving", drop("a_reminder", old.rest)), "snooze", "snooze")
    due = old.day if old.day_said and not old.repeat and not old.vague else None
    return ReminderMovePlan(task=task if due else _named(task, request), due=due, by_minutes=minutes * way)


def read_cancel(request: Request) -> ReminderCancelPlan:
    when = request.when(request.text)
    task = trim(drop("a_reminder", drop("every_one", when.rest)), "cancel_reminder", "reminder_done")
    every = mentions("every_one", when.rest) or mentions("several_reminders", when.rest)
    return ReminderCancelPlan(
        task=task if when.day or every else _named(task, request),
        due=when.day if when.day_said and not when.repeat else None,
        last_day=when.last_day,
        at=when.at,
        every=every,
    )


def _named(task: str, request: Request) -> str:
    """ "It" is the reminder just set in this conversation; left empty, the one delivered last."""
    if task and not is_only("pronoun", task):
        return task
    done = request.last_done(ReminderAddPlan)
    last = done[0].task if done else last_task(request.turn)
    return last if last and not mentions("snoozing", request.text) else ""
