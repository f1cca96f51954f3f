"""Dates as they are said, and as a note already writes them."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date, timedelta

from notes_connector.core.regexes import regex
from notes_connector.text.lexicon import entry, lexicon, split
from notes_connector.text.numbers import number_at
from notes_connector.text.words import words_of

LEAP_YEAR = 2000
_NUMERIC = regex(r"\d{1,2}([/.-])\d{1,2}(?:\1\d{2,4})?")


@dataclass(frozen=True)
class Birthday:
    month: int
    day: int
    year: int | None = None


def read_birthday(said: str, today: date, *, day_first: bool) -> Birthday | None:
    words = words_of(said)
    if feast := next(lexicon("numbers.feasts").find(words), None):
        month, day = map(int, feast.label.split("-"))
        return _valid(month, day, _numbers(words[feast.end :]), today)
    if named := next(lexicon("numbers.months").find(words), None):
        numbers = _numbers(words[: named.start]) + _numbers(words[named.end :])
        if len(numbers) == 2 and len(numbers[0]) == 4:
            numbers.reverse()
        return _valid(int(named.label), int(numbers[0]), numbers[1:], today) if numbers else None
    if near := next(lexicon("numbers.days").find(words), None):
        meant = today + timedelta(int(near.label))
        return Birthday(meant.month, meant.day)
    numbers = _numbers(words)
    if len(numbers) == 3 and len(numbers[0]) == 4:
        return _valid(int(numbers[1]), int(numbers[2]), numbers[:1], today)
    if len(numbers) < 2:
        return None
    day, month = map(int, numbers[:2] if day_first and not said.startswith("--") else numbers[1::-1])
    return _valid(month, day, numbers[2:], today) or _valid(day, month, numbers[2:], today)


def order_proved_by(values: Iterable[str]) -> str | None:
    """ "dmy" or "mdy", if some of these dates in figures can be read in one order only and none in only the other."""
    pairs = [[int(part) for part in re.findall(r"\d+", value)[:2]] for value in values if _NUMERIC.fullmatch(value)]
    orders = {"dmy" if first > 12 else "mdy" for first, second in pairs if (first > 12) != (second > 12)}
    return orders.pop() if len(orders) == 1 else None


def _numbers(words: tuple[str, ...]) -> list[str]:
    numbers, at = [], 0
    while at < len(words):
        found = number_at(words, at)
        at = found[1] if found else at + 1
        numbers += [found[0]] if found else []
    return numbers


def _valid(month: int, day: int, year_parts: list[str], today: date) -> Birthday | None:
    """The year may come in parts, as "nineteen ninety four" does."""
    digits = "".join(year_parts)
    if len(digits) not in (0, 2, 4):
        return None
    year = int(digits) if digits else None
    if year is not None and len(digits) == 2:
        year = today.year - (today.year - year) % 100
    try:
        date(year or LEAP_YEAR, month, day)
    except (ValueError, OverflowError):
        return None
    return Birthday(month, day, year)


def write_birthday(birthday: Birthday, like: str, *, day_first: bool) -> str:
    """In the form of the value that it replaces; with none, as YYYY-MM-DD, or in words if it has no year."""
    month, day, year = birthday.month, birthday.day, birthday.year
    if numeric := _NUMERIC.fullmatch(like):
        parts = [f"{day:02}", f"{month:02}"][:: 1 if day_first else -1]
        return numeric[1].join([*parts, str(year)] if year else parts)
    words = words_of(like)
    named = next(lexicon("numbers.months").find(words), None)
    if year and not named:
        return f"{year:04}-{month:02}-{day:02}"
    if like.startswith("--"):
        return f"--{month:02}-{day:02}"
    name = split(entry("numbers.months")[str(month)])[0].capitalize()
    if named.start == 0 if named else not day_first:
        return f"{name} {day}, {year}" if year else f"{name} {day}"
    return f"{day} {name} {year}" if year else f"{day} {name}"
