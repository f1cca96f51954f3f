"""Repeats, as iCalendar rules and in words. The words are those that Obsidian's Tasks plugin reads."""

from calendar import day_name, month_name
from datetime import date, datetime, time

from dateutil.rrule import rrule, rrulestr

from notes_connector.text.phrases import Slots
from notes_connector.text.when.days import ImpossibleWhen

WEEKDAY_CODES = ("MO", "TU", "WE", "TH", "FR", "SA", "SU")
_SETS = {"workdays": "MO,TU,WE,TH,FR", "weekends": "SA,SU"}
_UNITS = {"DAILY": "day", "WEEKLY": "week", "MONTHLY": "month", "YEARLY": "year"}


def rule_of(said: Slots) -> str:
    if said["frequency"] == "HOURLY":
        raise ImpossibleWhen("I can repeat things daily at most.")
    if said.get("interval") == 0 or said.get("day", 1) == 0 or said.get("day", 1) > 31 or said.get("nth", 1) > 5:
        raise ImpossibleWhen("That repeat would never come round.")
    weekdays, more = set(), said
    while "weekday" in more:
        weekdays.add(more["weekday"])
        more = more.get("more", {})
    parts = {
        "FREQ": said["frequency"],
        "INTERVAL": said["interval"] if said.get("interval", 1) > 1 else None,
        "BYDAY": _SETS.get(said.get("set", ""))
        or ",".join(f"{said.get('nth', '')}{WEEKDAY_CODES[n]}" for n in sorted(weekdays)),
        "BYMONTH": said.get("month"),
        "BYMONTHDAY": said.get("day"),
    }
    return join_rule(parts)


def join_rule(parts: Slots) -> str:
    return ";".join(f"{name}={value}" for name, value in parts.items() if value)


def split_rule(rule: str) -> dict[str, str]:
    return dict(part.split("=", 1) for part in rule.split(";"))


def days_of(rule: str, start: date) -> rrule:
    """The days that a rule falls on, each as its midnight."""
    parts = split_rule(rule)
    try:
        days = rrulestr(
            join_rule(parts | {"UNTIL": parts.get("UNTIL", "")[:8]}), dtstart=datetime.combine(start, time())
        )
    except (ValueError, KeyError, TypeError):
        raise ImpossibleWhen(f"I can't read the repeat rule {rule}.") from None
    assert isinstance(days, rrule)
    return days


def first_day(rule: str, start: date) -> date:
    """ "Every other Tuesday" starts on the very next Tuesday, so the interval is left out."""
    first = next(iter(days_of(join_rule(split_rule(rule) | {"INTERVAL": None}), start)), None)
    if first is None:
        raise ImpossibleWhen("That repeat would never come round.")
    return first.date()


def spell_rule(rule: str) -> str:
    parts = split_rule(rule)
    unit, interval = _UNITS[parts["FREQ"]], parts.get("INTERVAL", "1")
    words = f"every {unit}" if interval == "1" else f"every {interval} {unit}s"
    try:
        if words == "every week" and parts.get("BYDAY") == _SETS["workdays"]:
            words = "every weekday"
        elif "BYDAY" in parts:
            words += " on " + ", ".join(map(_spell_weekday, parts["BYDAY"].split(",")))
        elif "BYMONTHDAY" in parts:
            month = month_name[int(parts["BYMONTH"])] if "BYMONTH" in parts else "the"
            words += f" on {month} {_nth(int(parts['BYMONTHDAY']))}"
        if "UNTIL" in parts:
            last = date.fromisoformat(parts["UNTIL"][:8])
            words += f" until {last:%B} {last.day}, {last.year}"
    except (ValueError, IndexError):
        return f"by the rule {rule}"
    return f"{words} for {parts['COUNT']} times" if "COUNT" in parts else words


def _spell_weekday(code: str) -> str:
    name = day_name[WEEKDAY_CODES.index(code[-2:])]
    return f"the {_nth(int(code[:-2]))} {name}" if code[:-2] else name


def _nth(n: int) -> str:
    return "last" if n < 0 else f"{n}{'th' if 10 < n < 14 else {1: 'st', 2: 'nd', 3: 'rd'}.get(n % 10, 'th')}"
