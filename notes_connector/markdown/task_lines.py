"""A task as the Tasks plugin writes it: `Water the fern 🔁 every week 📅 2031-03-03`, or with `[due:: 2031-03-03]`."""

import re
from calendar import month_name, monthrange
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta

from dateutil.relativedelta import relativedelta

from notes_connector.core.regexes import regex
from notes_connector.markdown.inline import plain
from notes_connector.markdown.outline import Bullet, Outline
from notes_connector.text.when.repeats import WEEKDAY_CODES, days_of, join_rule, spell_rule, split_rule

_DAY = r"\d{4}-\d\d-\d\d"
_SIGNS = {"due": "📅📆🗓", "scheduled": "⏳⌛", "start": "🛫", "created": "➕", "completion": "✅", "cancelled": "❌"}
SIGNS = regex(f"[{''.join(_SIGNS.values())}⏰🔁🆔⛔🏁🔺⏫🔼🔽⏬]\ufe0f?")


def _field(signs: str, name: str, value: str) -> re.Pattern[str]:
    """With the space before it, so that taking it out leaves no gap."""
    return regex(
        rf" *(?:[{signs}]\ufe0f? *|(?P<open>[\[(]) *(?i:{name}):: *)(?P<value>{value})(?(open) *[\])](?: *,)?)"
    )


_DATES = {name: _field(signs, name, rf"(?:\[\[)?{_DAY}(?:\]\])?(?:[ T]\d\d?:\d\d)?") for name, signs in _SIGNS.items()}
_REPEAT = _field("🔁", "repeat", r"[A-Za-z0-9, !]*[A-Za-z0-9!]")
_WHEN_TICKED = _field("🏁", "onCompletion", "[A-Za-z]+")
_IDENTITY = (_field("🆔", "id", r"[\w-]+"), _field("⛔", "dependsOn", r"[\w-]+(?: *, *[\w-]+)*"))
_PRIORITY = regex(r" *(?:[🔺⏫🔼🔽⏬]\ufe0f?|[\[(] *priority:: *\w+ *[\])])")
_ALARM = regex(rf" *⏰\ufe0f? *(?P<value>(?:{_DAY}[ T]?)?(?:\d\d?:\d\d)?)")
# The Reminder and Kanban plugins' own forms.
_AT_SIGN = regex(rf" *(?:\(@|@\{{|@(?=\[\[))(?P<value>(?:\[\[)?{_DAY}(?:\]\])?(?:(?: |\}} @@\{{)\d\d?:\d\d)?)[)}}]?")
_LAST_DAY = regex(rf" *\(last on (?P<value>{_DAY})\)")
_BLOCK_ID = regex(r" +\^[A-Za-z0-9-]+ *$")
_OUTER_TAGS = regex(r"^(?:#[^\s#]+ +)+|(?: +#[^\s#\d][^\s#]*)+$")
_ALL = (*_DATES.values(), _REPEAT, _WHEN_TICKED, *_IDENTITY, _PRIORITY, _ALARM, _AT_SIGN, _LAST_DAY)
_ANY_FIELD = regex(rf"{SIGNS.pattern}|::|@|\(last on")
MAY_BE_DATED = regex(rf"(?:[📅📆🗓⏳⌛🛫⏰]\ufe0f?|(?i:due|scheduled|start)::|\(@|@\{{|@(?=\[\[)) *(?:\[\[)?{_DAY}")

_LEAP_YEAR = 2000
_UNITS = {"day": "DAILY", "week": "WEEKLY", "month": "MONTHLY", "year": "YEARLY"}
_MONTHS = [name[:3].lower() for name in month_name[1:]]
_MONTH = rf"\b({'|'.join(_MONTHS)})[a-z]*\b"
_ORDINALS = ("first", "second", "third", "fourth", "fifth")
_NTH_DAY = regex(
    rf"(?:\b(?P<nth>\d\d?|{'|'.join(_ORDINALS)})(?:st|nd|rd|th)?\b ?)?(?P<last>last\b ?)?"
    r"(?:\b(?P<weekday>mon|tue|wed|thu|fri|sat|sun)[a-z]*(?<!month)(?<!months)\b)?"
)


@dataclass(frozen=True)
class TaskForm:
    """The Tasks plugin's settings."""

    dataview: bool | None = None  # None follows the note's other tasks
    marker: str = ""  # its global filter, without which it takes no notice of a task
    dates_done: bool | None = None  # None only where a task has fields already
    dates_created: bool = False
    next_below: bool = False
    drops_scheduled: bool = False

    def like(self, text: str) -> bool:
        """Whether a new field beside this text is written Dataview's way."""
        if self.dataview is not None:
            return self.dataview
        return bool(re.search(r"[\[(](?:due|scheduled|repeat):: ", text)) and not re.search("[📅⏳🔁]", text)


@dataclass(frozen=True)
class Schedule:
    day: date | None = None
    at: time | None = None
    repeat: str | None = None  # an iCalendar rule


@dataclass(frozen=True)
class Task:
    """An open task that has a day."""

    file: str
    location: tuple[str, ...]
    bullet: Bullet
    title: str
    day: date
    at: time | None
    repeat: str | None

    def last_due(self, day: date) -> date | None:
        """Its latest day, up to and with this one."""
        if not self.repeat:
            return self.day if self.day <= day else None
        found = days_of(self.repeat, self.day).before(datetime.combine(day, time()), inc=True)
        return found.date() if found else self.day if self.day <= day else None

    def next_due(self, day: date) -> date:
        """Its first day from this one on; its last, if there are no more."""
        found = (
            self.repeat
            and self.day < day
            and days_of(self.repeat, self.day).after(datetime.combine(day, time()), inc=True)
        )
        return found.date() if found else self.last_due(day) or self.day


def tasks_in(file: str, outline: Outline) -> list[Task]:
    tasks = []
    for section in outline.sections:
        for bullet in section.bullets:
            if bullet.checked is False and (when := schedule_of(bullet.raw)).day:
                title = title_of_task(bullet.raw) or "A task"
                tasks.append(Task(file, section.path, bullet, title, when.day, when.at, when.repeat))
    return tasks


def title_of_task(raw: str) -> str:
    """The words of a bullet, without its fields or the tags around them."""
    if _ANY_FIELD.search(raw):
        for field in _ALL:
            raw = field.sub("", raw)
    words = plain(raw)
    return _OUTER_TAGS.sub("", words) if "#" in words else words


def schedule_of(raw: str) -> Schedule:
    """An impossible date or time counts as none."""
    if not MAY_BE_DATED.search(raw):
        return Schedule()
    fields = (_ALARM, _DATES["due"], _AT_SIGN, _DATES["scheduled"], _DATES["start"])
    values = " ".join(found["value"] for field in fields if (found := field.search(raw)))
    day, clock = re.search(_DAY, values), re.search(r"\d\d?:\d\d", values)
    with suppress(ValueError):
        at = time.fromisoformat(clock[0].zfill(5)) if clock else None
        return Schedule(date.fromisoformat(day[0]) if day else None, at, _rule_in(raw))
    return Schedule()


def written_fields(when: Schedule, *, dataview: bool, created: date | None = None) -> str:
    """What follows a task's words. Tasks can't use a repeat that ends, so its last day stands among the words."""
    parts = split_rule(when.repeat) if when.repeat and when.day else {}
    ends = when.repeat and when.day and parts.keys() & {"UNTIL", "COUNT"}
    last = max(days_of(when.repeat, when.day), default=None) if when.repeat and when.day and ends else None
    endless = spell_rule(join_rule(parts | {"UNTIL": None, "COUNT": None})) if parts else None
    pieces = [f" (last on {last:%Y-%m-%d})" if last else "", f" ⏰ {when.at:%H:%M}" if when.at else ""]
    fields = (("repeat", endless), ("created", created), ("due", when.day))
    return "".join([*pieces, *(_written(name, value, dataview) for name, value in fields if value)])


def redated(row: str, day: date, at: time | None, *, dataview: bool = False) -> str:
    """The line with another day and time, or with its first."""
    if not MAY_BE_DATED.search(row):
        return _with_fields(row, written_fields(Schedule(day, at), dataview=dataview))
    fields = (_DATES["due"], _AT_SIGN, _DATES["scheduled"], _DATES["start"])
    field = next((field for field in fields if field.search(row)), None)
    clock = f" {at:%H:%M}" if at else ""
    if field is None:
        return _ALARM.sub(f" ⏰ {day}{clock}", row, count=1)
    row = field.sub(
        lambda found: re.sub(rf"{_DAY}(?:[ T]\d\d?:\d\d)?", str(day), found[0]), _ALARM.sub("", row), count=1
    )
    first = min(found.start() for one in _ALL[:-1] if (found := one.search(row)))
    return f"{row[:first]}{f' ⏰{clock}' if at else ''}{row[first:]}"


def as_done(words: str, form: TaskForm, today: date) -> str:
    """A task's words with the day on which it was ticked, where Tasks would add that."""
    has_fields = MAY_BE_DATED.search(words) or _REPEAT.search(words)
    wanted = has_fields if form.dates_done is None else form.dates_done and form.marker in words
    if not wanted or _DATES["completion"].search(words):
        return words
    return _with_fields(words, _written("completion", today, _is_dataview(words, form)))


def _with_fields(words: str, fields: str) -> str:
    end = (found.start() if (found := _BLOCK_ID.search(words)) else 0) or len(words.rstrip())
    return words[:end] + fields + words[end:]


def as_open(words: str) -> str:
    words = _DATES["cancelled"].sub("", _DATES["completion"].sub("", words))
    return struck[1] if (struck := re.fullmatch(r"~~([^~]+)~~ *", words)) else words


def goes_when_done(words: str) -> bool:
    return bool((found := _WHEN_TICKED.search(words)) and found["value"].lower() == "delete")


def next_task(words: str, form: TaskForm, today: date) -> str | None:
    """The words of the task that follows a repeating one: all of its dates move by the same number of days."""
    if not (rule := _rule_in(words)):
        return None
    dated = {name: found["value"] for name in ("due", "scheduled", "start") if (found := _DATES[name].search(words))}
    if form.drops_scheduled and len(dated) > 1 and dated.pop("scheduled", None):
        words = _DATES["scheduled"].sub("", words)
    for field in (*_IDENTITY, _BLOCK_ID):
        words = field.sub("", words)
    created = _DATES["created"]
    words = created.sub(lambda found: re.sub(_DAY, str(today), found[0]) * form.dates_created, as_open(words))
    if not (first := re.search(_DAY, " ".join(dated.values()))):
        return words
    try:
        reference = date.fromisoformat(first[0])
        following = _day_after(rule, today if "when done" in words.lower() else reference)
        if following is None:
            return None
        for field in (_ALARM, _AT_SIGN, *(_DATES[name] for name in dated)):
            words = field.sub(lambda found: _shifted(found[0], following - reference), words)
    except (ValueError, OverflowError):
        return None
    return words


def _shifted(field: str, by: timedelta) -> str:
    return re.sub(_DAY, lambda day: str(date.fromisoformat(day[0]) + by), field)


def _day_after(rule: str, day: date) -> date | None:
    parts = split_rule(rule)
    if parts["FREQ"] in ("MONTHLY", "YEARLY") and "BY" not in rule:  # a month after the 31st may be the 28th
        following = day + relativedelta(months=int(parts.get("INTERVAL", 1)) * (12 if parts["FREQ"] == "YEARLY" else 1))
        return following if f"{following:%Y%m%d}" <= parts.get("UNTIL", "99999999") else None
    found = days_of(rule, day).after(datetime.combine(day, time()))
    return found.date() if found else None


def _is_dataview(words: str, form: TaskForm) -> bool:
    return TaskForm().like(words) if _ANY_FIELD.search(words) else bool(form.dataview)


def _written(name: str, value: object, dataview: bool) -> str:
    """Obsidian would take two bracketed fields one space apart for a link."""
    return f"  [{name}:: {value}]" if dataview else f" {_SIGNS.get(name, '🔁')[0]} {value}"


def _rule_in(raw: str) -> str | None:
    """The repeat as an iCalendar rule. `until` and `for 3 times` are read, though never written."""
    found = _REPEAT.search(raw)
    words = found["value"].lower().replace("when done", "") if found else ""
    if not (head := re.match(r"every (?:(\d+|other) )?(?:(day|weekday|week|month|year)s?\b)?", words)):
        return None
    rest, ending = re.split(r"(?=\buntil\b|\bfor \d|$)", words[head.end() :], maxsplit=1)
    months = [str(_MONTHS.index(month) + 1) for month in re.findall(_MONTH, rest)]
    weekdays = list(WEEKDAY_CODES[:5]) if head[2] == "weekday" else []
    days = []
    for one in _NTH_DAY.finditer(rest):
        count = _ORDINALS.index(one["nth"]) + 1 if one["nth"] in _ORDINALS else int(one["nth"] or 0)
        nth = -(count or 1) if one["last"] else count
        if one["weekday"] and abs(nth) <= 5:
            weekdays.append(f"{nth or ''}{one['weekday'][:2].upper()}")
        elif 0 < abs(nth) <= 31:
            days.append(str(nth))
    interval = 2 if head[1] == "other" else int(head[1] or 1)
    never = months and days and min(map(int, days)) > max(monthrange(_LEAP_YEAR, int(month))[1] for month in months)
    if never or not interval or not (head[2] or months or weekdays):
        return None
    parts = {
        "FREQ": _UNITS.get(head[2] or "", "YEARLY" if months else "WEEKLY"),
        "INTERVAL": interval if interval > 1 else None,
        "BYDAY": ",".join(weekdays),
        "BYMONTH": ",".join(months),
        "BYMONTHDAY": ",".join(days),
    }
    if last := _LAST_DAY.search(raw):
        parts["UNTIL"] = last["value"].replace("-", "")
    elif until := re.match(rf"until {_MONTH} (\d\d?),? (\d{{4}})", ending):
        parts["UNTIL"] = f"{until[3]}{_MONTHS.index(until[1]) + 1:02}{int(until[2]):02}"
    elif times := re.match(r"for (\d+) time", ending):
        parts["COUNT"] = times[1]
    return join_rule(parts)
