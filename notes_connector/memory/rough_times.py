"""Times that name no day, such as "last week" and "a few months ago"."""

from datetime import date

from notes_connector.core.regexes import regex
from notes_connector.text.numbers import number_at
from notes_connector.text.partial_dates import find_day
from notes_connector.text.words import words_of

MID_YEAR, MID_MONTH = 7, 15
_DAYS_IN = {"day": 1, "weekend": 4, "week": 7, "fortnight": 14, "month": 30, "year": 365}
_COUNTS = {"couple": 2, "few": 3, "several": 4}
_UNIT = f"({'|'.join(_DAYS_IN)})"
_BACK = regex(rf"(?i)\b(?:last|the other) {_UNIT}\b|((?:\w+ ){{0,3}}){_UNIT}s? (?:ago|back)\b")
_ROUGH = regex(
    r"(?i)\b(?:few|couple|several|about|around|roughly|nearly|almost|over|months?|years?)\b.*\b(?:ago|back)$"
)


def is_rough(when: str) -> bool:
    """ "Two years ago" can be counted to the day, but nobody means it so."""
    return bool(_ROUGH.search(when))


def rough_day(words: str, told: date) -> date:
    """About when something happened that was told on that day, which is all that is known if the words don't say."""
    if found := _BACK.search(words):
        said = words_of(found[2] or "")
        counts = [int(number[0]) for at in range(len(said)) if (number := number_at(said, at))]
        count = next((_COUNTS[word] for word in said if word in _COUNTS), counts[-1] if counts else 1)
        return date.fromordinal(max(1, told.toordinal() - count * _DAYS_IN[(found[1] or found[3]).lower()]))
    if not (named := find_day(words, vague=True)):
        return told
    year, month = named.day.year, named.day.month or MID_YEAR
    return min(told, date(year or max(1, told.year - (month > told.month)), month, MID_MONTH))
