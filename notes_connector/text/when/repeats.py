"""Repeats, as iCalendar rules and in words. The words are those that Obsidian's Tasks plugin reads."""

from calendar import day_name, month_name
from datetime import date, datetime, time

from dateutil.rrule import rrule, rrulestr

from notes_connector.text.phrases import Slots
from notes_connector.text.when.days import ImpossibleWhen, span_of

WEEKDAY_CODES = ("MO", "TU", "WE", "TH", "FR", "SA", "SU")
_SETS = {"workdays": (0, 1, 2, 3, 4), "weekends": (5, 6)}
_UNITS = {"DAILY": "day", "WEEKLY": "week", "MONTHLY": "month", "YEARLY": "year"}


def rule_of(said: Slots, exceptions: Slots) -> str:
    if said["frequency"] == "HOURLY":
        raise ImpossibleWhen("I can repeat things daily at most.")
    if exceptions:
        if said.keys() - {"frequency", "set"} or said["frequency"] != ("WEEKLY" if "set" in said else "DAILY"):
            raise ImpossibleWhen("I can leave days out only of a daily repeat.")
        said = said | exceptions | {"frequency": "WEEKLY"}
    if said.get("interval") == 0 or said.get("nth", 1) > 5:
        raise ImpossibleWhen("That repeat would never come round.")
    weekdays = set(_listed(said, "weekday")) or set(_SETS.get(said.get("set", ""), ()))
    if "except" in said:
        weekdays = (weekdays or set(range(7))) - set(_listed(said["except"], "weekday"))
    days = [_counted_from(day, said) for day in _listed(said, "day")]
    if ("except" in said and not weekdays) or not all(0 < abs(day) <= 31 for day in days):
        raise ImpossibleWhen("That repeat would never come round.")
    parts = {
        "FREQ": said["frequency"],
        "INTERVAL": said["interval"] if said.get("interval", 1) > 1 else None,
        "BYDAY": ",".join(f"{said.get('nth', '')}{WEEKDAY_CODES[n]}" for n in sorted(weekdays)),
        "BYMONTH": said.get("month"),
        "BYMONTHDAY": ",".join(map(str, days)),
    }
    return join_rule(parts)


def _listed(said: Slots, name: str) -> list[int]:
    return [said[name], *_listed(said.get("more", {}), name)] if name in said else []


def _counted_from(day: int, said: Slots) -> int:
    """A week before the last of the month is its 8th last, and two days before the 1st is its 2nd last."""
    span = span_of(said.get("plus") or said.get("minus") or {"count": 0, "unit": "days"})
    moved = day + span.days * (1 if "plus" in said else -1)
    if span.months or span.years or (moved != day and abs(moved) > 27):
        raise ImpossibleWhen("That isn't the same day of every month.")
    return moved - 1 if day > 0 >= moved else moved + 1 if day < 0 <= moved else moved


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
        if words == "every week" and parts.get("BYDAY") == "MO,TU,WE,TH,FR":
            words = "every weekday"
        elif "BYDAY" in parts:
            words += " on " + ", ".join(map(_spell_weekday, parts["BYDAY"].split(",")))
        elif "BYMONTHDAY" in parts:
            month = month_name[int(parts["BYMONTH"])] if "BYMONTH" in parts else "the"
            words += f" on {month} {' and '.join(_nth(int(day)) for day in parts['BYMONTHDAY'].split(','))}"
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
    if n < 0:
        return "last" if n == -1 else f"{_nth(-n)} last"
    return f"{n}{'th' if 10 < n < 14 else {1: 'st', 2: 'nd', 3: 'rd'}.get(n % 10, 'th')}"
