"""Dates as notes and questions write them, any part of which may be missing."""

import calendar
import re
from collections.abc import Iterator
from datetime import date
from typing import NamedTuple

from notes_connector.core.regexes import regex

MONTHS = (
    "January", "February", "March", "April", "May", "June",
    "July", "August", "September", "October", "November", "December",
)  # fmt: skip
_ABBREVIATIONS = [month[:3].lower() for month in MONTHS]
_MONTH = rf"\b(?P<name>{'|'.join(MONTHS)}|sept|{'|'.join(_ABBREVIATIONS)})\b"
_DAY = r"\b(?P<day>[0-3]?\d)(?:st|nd|rd|th)?\b"
_YEAR = r"(?P<year>(?:19|20)\d\d)\b"
_FORMS = [
    regex(form, re.IGNORECASE)
    for form in (
        r"(?<![\w-])(?:(?P<year>\d{4})[-/.]|--)(?P<month>\d\d?)[-/.](?P<day>\d\d?)(?![\d-])",
        rf"\b(?P<first>\d\d?)[/.-](?P<second>\d\d?)[/.-]{_YEAR}",
        rf"{_DAY}\s+(?:of\s+)?{_MONTH}(?:\.?,?\s+{_YEAR})?",
        rf"{_MONTH}\.?\s+(?:the\s+)?{_DAY}(?:,?\s*{_YEAR})?",
        rf"{_MONTH}\.?,?\s+(?:of\s+)?{_YEAR}",
    )
]
_VAGUE = [
    regex(rf"\b(?:in|during|of|last|this|next|early|late|since|before|after|mid)[\s-]+{form}", re.IGNORECASE)
    for form in (_MONTH, _YEAR)
]
_LEAP_YEAR = 2000


class Day(NamedTuple):
    year: int | None
    month: int | None
    day: int | None

    def as_date(self) -> date | None:
        return date(self.year, self.month, self.day) if self.year and self.month and self.day else None

    def spoken(self, date_order: str = "dmy") -> str:
        month = self.month and MONTHS[self.month - 1]
        if date_order == "mdy" and self.day:
            return f"{month} {self.day}, {self.year}" if self.year else f"{month} {self.day}"
        return " ".join(str(part) for part in (self.day, month, self.year) if part)


class Dated(NamedTuple):
    day: Day
    start: int
    end: int


def spoken_date(day: date, date_order: str) -> str:
    return Day(day.year, day.month, day.day).spoken(date_order)


def find_day(text: str, date_order: str = "dmy", *, vague: bool = False) -> Dated | None:
    """The first date in a text. `vague` also takes "in May" and "during 2023"."""
    found = min(_dates(text, _FORMS, date_order), key=lambda dated: dated.start, default=None)
    return found or (next(_dates(text, _VAGUE, date_order), None) if vague else None)


def without_stamp(text: str, date_order: str = "dmy") -> tuple[str, date | None]:
    """A line without the date that it was stamped with, at its start or in brackets at its end; and its date."""
    found = find_day(text, date_order)
    if not found or not (day := found.day.as_date()):
        return text, None
    before, after = text[: found.start], text[found.end :]
    if not before.strip("([ "):
        return after.lstrip(")]:,-–— ") or text, day
    if before.endswith(("(", "[")) and not after.strip(")]. "):
        return before[:-1].rstrip(), day
    return text, day


def _dates(text: str, forms: list[re.Pattern[str]], date_order: str) -> Iterator[Dated]:
    if forms is _FORMS and not any(map(str.isdigit, text)):
        return
    for form in forms:
        if (match := form.search(text)) and (day := _day(match.groupdict(), date_order)):
            yield Dated(day, *match.span())


def _day(parts: dict[str, str | None], date_order: str) -> Day | None:
    year, month, day, first, second = (int(parts.get(key) or 0) for key in ("year", "month", "day", "first", "second"))
    if name := parts.get("name"):
        month = _ABBREVIATIONS.index(name[:3].casefold()) + 1
    elif first:
        month_first = second > len(MONTHS) or (date_order == "mdy" and first <= len(MONTHS))
        month, day = (first, second) if month_first else (second, first)
    if month > len(MONTHS) or not (month or year):
        return None
    if day and (not month or day > calendar.monthrange(year or _LEAP_YEAR, month)[1]):
        return None
    return Day(year or None, month or None, day or None)
