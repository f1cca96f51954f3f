"""Reads requests to set, list, snooze or cancel a reminder."""

from datetime import date, datetime, time, timedelta
from zoneinfo import ZoneInfo

from notes_connector.actions.action_plans import ReminderAddPlan, ReminderCancelPlan, ReminderListPlan, ReminderMovePlan
from notes_connector.actions.open_request import Missing, Need
from notes_connector.actions.phrasings import capitalised, drop, is_only, mentions, take, trim, wording
from notes_connector.actions.request import Request, only_when
from notes_connector.actions.titles import fitting, telling_words
from notes_connector.core.rights import Permission
from notes_connector.text.when.clocks import PARTS, after
from notes_connector.text.when.moments import When, take_when
from notes_connector.text.when.repeats import days_of, join_rule, split_rule
from notes_connector.text.when.spoken_times import spell

# These stay among the task's words: "boil the eggs for six minutes".
_NEVER_WHEN = frozenset({"ago", "behind", "since", "ahead", "all_day"})
_ONLY_FOR_REPEATS = frozenset({"length", "count", "until"})


def read_add(request: Request) -> ReminderAddPlan:
    words = take("remind", request.text, anywhere=True)[1]
    said = take_when(words)[0]
    if (timer := wording().whole("for_a_while", words)) and said.keys() == {"length"}:
        words = f"in {timer['rest']}"  # "a reminder for ten minutes"
    when = request.when(words, keep=_NEVER_WHEN if "repeat" in said else _NEVER_WHEN | _ONLY_FOR_REPEATS)
    task = request.answer(Need.TASK) or when.rest
    if not (task := trim(task, "to_do", "after_task")):
        raise Missing(Need.TASK, "What shall I remind you of?")
    day, at = when.day, _time_of(when)
    if when.before:
        day, at, task = _ahead_of(task, when, when.before, request)
    if day is None and at:
        day = request.now.date() + timedelta(at <= request.now.time())
    if day is None or (when.repeat and not when.day_said):
        raise Missing(Need.WHEN, f"{'On which day' if day else 'When'} shall I remind you?")
    day = max(day, request.now.date()) if when.vague else day
    day, at = _coming(day, at, when, request)
    return ReminderAddPlan(
        task=capitalised(task), day=day, at=at, repeat=when.repeat and _with_an_end(when.repeat, day)
    )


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


def _with_an_end(rule: str, start: date) -> str:
    """A count would start again each time the Tasks plugin rolls the task forward."""
    parts = split_rule(rule)
    return (
        join_rule(parts | {"COUNT": None, "UNTIL": f"{days_of(rule, start)[-1]:%Y%m%d}"}) if "COUNT" in parts else rule
    )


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
    return moment.date(), at and moment.time(), f"{task} on {spell(day, at)}"


def read_list(request: Request) -> ReminderListPlan:
    when = request.when(request.text)
    slots = take("listing", when.rest, anywhere=True)[0] or {}
    return ReminderListPlan(first_day=when.day, last_day=when.last_day, about=slots.get("about"))


def read_move(request: Request) -> ReminderMovePlan:
    """The day or time comes last, with or without a "for" or "until"."""
    words = request.text.split()
    endings = (trim(" ".join(words[cut:]), "destination", "thanks") for cut in range(1, len(words)))
    cut, said = next(((n, said) for n, one in enumerate(endings, 1) if (said := only_when(one))), (len(words), {}))
    when = request.when("", given={"shift": said["length"]} if "length" in said else said)
    task = _named(trim(drop("a_reminder", " ".join(words[:cut])), "snooze", "snooze"), request)
    today = request.now.date()
    if when.day is None and not when.part:
        soon = after(request.now, timedelta(minutes=request.workspace.settings.reminders.snooze_minutes))
        return ReminderMovePlan(task=task, day=soon.date(), at=soon.time())
    day, at = _coming(max(when.day or today, today if when.vague else date.min), _time_of(when), when, request)
    return ReminderMovePlan(task=task, day=day, at=at)


def read_cancel(request: Request) -> ReminderCancelPlan:
    when = request.when(request.text)
    task = trim(drop("a_reminder", when.rest), "cancel_reminder", "reminder_done")
    return ReminderCancelPlan(task=task if when.day else _named(task, request), due=when.day if when.day_said else None)


def _named(task: str, request: Request) -> str:
    """ "It" is the reminder just set in this conversation; left empty, the one delivered last."""
    if task and not is_only("pronoun", task):
        return task
    done = request.last_done(ReminderAddPlan)
    return done[0].task if done and not mentions("snoozing", request.text) else ""
