"""When something happened, by a line's own day: "last week", written on 6 February, is the week before that."""

import re
from contextlib import suppress
from datetime import UTC, date, datetime, time, timedelta

from notes_connector.core.regexes import regex
from notes_connector.recall.index.passages import Passage
from notes_connector.recall.index.terms import terms_of
from notes_connector.recall.search.query import Query
from notes_connector.text.partial_dates import Day, find_day, spoken_date
from notes_connector.text.phrases import Slots
from notes_connector.text.prose import sentences
from notes_connector.text.when.days import ImpossibleWhen
from notes_connector.text.when.moments import resolve, take_when

_ALREADY_MEANT = regex(r"\(\d{4}-\d\d-\d\d\)\W*$")  # as we write it: "yesterday (2031-03-03)"
_AGO = regex(r"\b((?:about |around |a few |a couple(?: of)? |\w+ )(?:day|week|month|year)s?) (?:ago|back)\b", re.I)
_TO_COME = regex(r"\b(?:will|is|are|am|next|going to|plan\w*|tomorrow)\b|['’](?:ll|re)\b", re.IGNORECASE)


def day_meant(query: Query, passage: Passage, marked: str, date_order: str) -> str:
    """`marked` is the reader's answer, if it had one. Empty where the line doesn't tell."""
    if not passage.day:
        return ""
    if _ALREADY_MEANT.search(passage.raw):
        return f"on {spoken_date(passage.day, date_order)}"

    def fit(sentence: str) -> tuple[bool, bool, int, bool]:
        shared, has_time = len(terms_of(sentence).keys() & query.key_terms), _has_time(sentence)
        return bool(marked) and marked in sentence, bool(shared) and has_time, shared, has_time

    sentence = max(sentences(passage.told), key=fit)
    is_past = query.asks_when_it_was and not _TO_COME.search(sentence)
    # A bare "on Friday" is left as it is where the question and the line disagree on which side of the day it lies.
    past = is_past if is_past or (not query.asks_when_it_was and _TO_COME.search(sentence)) else None
    words = (marked if _has_time(marked) else "") if marked else sentence
    with suppress(ImpossibleWhen, OverflowError, ValueError):
        if resolved := _resolved(words, passage.day, past, date_order):
            return resolved
    named = find_day(words, date_order, vague=True)
    return words[named.start : named.end] if named else ""


def _has_time(words: str) -> bool:
    return bool(_AGO.search(words) or take_when(words)[0].keys() & {"date", "ago", "shift"})


def _resolved(words: str, day: date, past: bool | None, date_order: str) -> str:
    said = take_when(words)[0]
    ago, slots = _AGO.search(words), said.get("date", {})
    if ago and not re.fullmatch(r"(?!a few|a couple|about|around)\w+ days?", ago[1], re.IGNORECASE):
        return f"{ago[1]} before {spoken_date(day, date_order)}"
    is_relative = bool(said.keys() & {"ago", "shift"} or slots.keys() & {"days", "which", "week", "months", "years"})
    if "repeat" in said or "year" in slots or not (is_relative or (slots and past is not None)):
        return ""
    dated: Slots = {name: said[name] for name in ("date", "ago", "shift") if name in said}
    when = resolve(dated, "", datetime.combine(day, time(12), UTC), date_order, past=bool(past))
    if when.day is None:
        return ""
    match slots.get("period", "month" if when.last_day else "day"):
        case "year":
            return f"in {when.day.year}"
        case "month":
            return f"in {Day(when.day.year, when.day.month, None).spoken()}"
        case "week" | "weekend" as period:
            first = when.day - timedelta(7 * (bool(past) and when.day > day))  # "at the weekend", looking back
            return f"{'in' if period == 'week' else 'on'} the {period} of {spoken_date(first, date_order)}"
    is_rough = said.get("shift", {}).get("unit", "days") in ("weeks", "months", "years")
    return f"{'around' if is_rough else 'on'} {spoken_date(when.day, date_order)}"
