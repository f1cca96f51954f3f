"""Dates in Moment.js formats, as Obsidian's settings and templates give them."""

import re
from collections.abc import Callable
from contextlib import suppress
from datetime import date, datetime, time, timedelta
from functools import lru_cache

from notes_connector.core.regexes import regex
from notes_connector.markdown.date_names import ENGLISH, Language, Sighting

_LOCAL_FORMATS = {
    "LT": "h:mm A",
    "LTS": "h:mm:ss A",
    "L": "MM/DD/YYYY",
    "l": "M/D/YYYY",
    "LL": "MMMM D, YYYY",
    "ll": "MMM D, YYYY",
    "LLL": "MMMM D, YYYY h:mm A",
    "lll": "MMM D, YYYY h:mm A",
    "LLLL": "dddd, MMMM D, YYYY h:mm A",
    "llll": "ddd, MMM D, YYYY h:mm A",
}


def week_start(day: date, language: Language) -> date:
    return day - timedelta((day.weekday() - language.first_weekday) % 7)


def _week(day: date, language: Language) -> tuple[int, int]:
    """The year and number of a day's week, as this language counts them."""
    anchor = week_start(day, language) + timedelta(7 - language.january)
    return anchor.year, (anchor.timetuple().tm_yday + 6) // 7


_NUMBERS: dict[str, Callable[[datetime], int]] = {
    "Y": lambda moment: moment.year,
    "Q": lambda moment: (moment.month + 2) // 3,
    "M": lambda moment: moment.month,
    "D": lambda moment: moment.day,
    "DDD": lambda moment: moment.timetuple().tm_yday,
    "d": lambda moment: moment.isoweekday() % 7,
    "E": lambda moment: moment.isoweekday(),
    "W": lambda moment: moment.isocalendar().week,
    "H": lambda moment: moment.hour,
    "h": lambda moment: moment.hour % 12 or 12,
    "k": lambda moment: moment.hour or 24,
    "m": lambda moment: moment.minute,
    "s": lambda moment: moment.second,
    "X": lambda moment: int(moment.timestamp()),
    "x": lambda moment: int(moment.timestamp() * 1000),
}
_TEXTS: dict[str, Callable[[datetime], str]] = {
    "YYYY": lambda moment: f"{moment.year:04}",
    "YY": lambda moment: f"{moment.year % 100:02}",
    "GGGG": lambda moment: f"{moment.isocalendar().year:04}",
    "GG": lambda moment: f"{moment.isocalendar().year % 100:02}",
    "DDDD": lambda moment: f"{moment.timetuple().tm_yday:03}",
    "A": lambda moment: "AM" if moment.hour < 12 else "PM",
    "a": lambda moment: "am" if moment.hour < 12 else "pm",
    "ZZ": lambda moment: _offset(moment),
    "Z": lambda moment: f"{_offset(moment)[:3]}:{_offset(moment)[3:]}",
}
_IN_LANGUAGE = ("e", "w", "gggg", "gg", "MMMM", "MMM", "dddd", "ddd", "dd")
_PADDED = [letter * 2 for letter in "MDwWHhkms"]
_ORDINALS = [token + "o" for token in ("Q", "M", "D", "DDD", "d", "w", "W")]
_NAMES = sorted([*_LOCAL_FORMATS, *_NUMBERS, *_TEXTS, *_IN_LANGUAGE, *_PADDED, *_ORDINALS], key=len, reverse=True)
_TOKEN = regex(r"\[([^\[\]]*)\]|\\(.)|S{1,9}|" + "|".join(_NAMES))


def format_moment(moment: date, format: str, language: Language = ENGLISH) -> str:
    """A date, or a date and time, in a Moment.js format such as `dddd, MMMM Do YYYY`."""
    when = moment if isinstance(moment, datetime) else datetime.combine(moment, time())
    return _TOKEN.sub(lambda token: _render(when, token, language), format)


def tokens_in(format: str) -> set[str]:
    return {found[0] for found in _TOKEN.finditer(_spelled_out(format)) if not found.lastindex}


def read_moment(text: str, format: str, language: Language = ENGLISH) -> date | None:
    """The first day of the period that this text names. None unless it has a year and is in that format."""
    parts = _parts(text, format)
    numbers = {token.rstrip("o"): int(part) for token, part in parts.items() if part.isdecimal()}
    years = (year + 2000 * (year < 100) for token, year in numbers.items() if token[0] in "YgG")
    named = (language.place_of(token, parts[token]) for token in ("MMMM", "MMM") if token in parts)
    month = numbers.get("MM") or numbers.get("M") or next((at + 1 for at in named if at is not None), None)
    day, quarter = numbers.get("DD") or numbers.get("D"), numbers.get("Q")
    iso_week, week = (numbers.get(token) or numbers.get(token[0]) for token in ("WW", "ww"))
    if not (year := numbers.get("YYYY") if day and "YYYY" in numbers else next(years, None)):
        return None
    with suppress(ValueError, OverflowError):
        if day or not (week or iso_week):
            if month is None and (day or parts.keys() & {"MMMM", "MMM"}):
                return None
            return date(year, month or 3 * (quarter or 1) - 2, day or 1) + timedelta(
                numbers.get("DDDD", 1) - 1 if not day else 0
            )
        if iso_week:
            first = date.fromisocalendar(year, iso_week, 1)
        else:
            first = week_start(date(year, 1, language.january), language) + timedelta(weeks=(week or 1) - 1)
        weekdays = (language.place_of(token, parts[token]) for token in ("dddd", "ddd") if token in parts)
        weekday = next((at for at in weekdays if at is not None), first.weekday())
        return first + timedelta((weekday - first.weekday()) % 7)
    return None


def names_seen(text: str, format: str) -> list[Sighting]:
    """The names of days and months in a text of this format, whatever their language."""
    parts, day = _parts(text, format), read_moment(text, format)
    has_day, has_month = (bool(parts.keys() & tokens) for tokens in ({"D", "DD", "Do"}, {"M", "MM"}))
    places = {"d": day.weekday() if day and has_day else None, "M": day.month - 1 if day and has_month else None}
    return [Sighting(token, places[token[0]], part) for token, part in parts.items() if token in ENGLISH.names]


def _parts(text: str, format: str) -> dict[str, str]:
    pattern, tokens = _pattern(format)
    found = pattern.fullmatch(text)
    return dict(zip(tokens, found.groups(), strict=True)) if found else {}


@lru_cache(maxsize=32)
def _pattern(format: str) -> tuple[re.Pattern[str], list[str]]:
    format, pieces, tokens, position = _spelled_out(format), [], [], 0
    for found in _TOKEN.finditer(format):
        pieces.append(re.escape(format[position : found.start()]))
        position, token = found.end(), found[0]
        if found.lastindex:
            pieces.append(re.escape(found[found.lastindex]))
            continue
        tokens.append(token)
        if token in (*ENGLISH.names, "A", "a"):
            pieces.append(r"(\d{0,2}[^\W\d_][^\d/]{0,20}?)")
        elif token in _ORDINALS:
            pieces.append(r"(\d{1,3})[^\d\s/]{0,3}?")
        else:
            pieces.append(rf"(\d{{{3 if token == 'DDDD' else len(token) if len(token) > 1 else '1,4'}}})")
    return re.compile("".join([*pieces, re.escape(format[position:])]), re.IGNORECASE), tokens


def _spelled_out(format: str) -> str:
    return _TOKEN.sub(lambda token: _LOCAL_FORMATS.get(token[0], token[0]), format)


def _render(moment: datetime, match: re.Match[str], language: Language) -> str:
    token = match[0]
    if match.lastindex:
        return match[match.lastindex]
    if token in _LOCAL_FORMATS:
        return format_moment(moment, _LOCAL_FORMATS[token], language)
    if token in language.names:
        follows_day = re.search(r"D[oD]?\.? +$", match.string[: match.start()])
        names = (follows_day and language.names.get(f"D {token}")) or language.names[token]
        return names[moment.month - 1 if token[0] == "M" else moment.weekday()]
    if token in ("gggg", "gg"):
        return f"{_week(moment.date(), language)[0]:04}"[-len(token) :]
    if token in _TEXTS:
        return _TEXTS[token](moment)
    if token[0] == "S":
        return f"{moment.microsecond:06}000"[: len(token)]
    number = _number(moment, token[0] if token in _PADDED else token.removesuffix("o"), language)
    if token not in _ORDINALS:
        return f"{number:0{2 if token in _PADDED else 1}}"
    if language.ordinal is not None:
        return f"{number}{language.ordinal or 'er' * (number == 1)}"
    return f"{number}{'th' if number % 100 in (11, 12, 13) else {1: 'st', 2: 'nd', 3: 'rd'}.get(number % 10, 'th')}"


def _number(moment: datetime, token: str, language: Language) -> int:
    if token == "w":
        return _week(moment.date(), language)[1]
    return (moment.weekday() - language.first_weekday) % 7 if token == "e" else _NUMBERS[token](moment)


def _offset(moment: datetime) -> str:
    return (moment if moment.tzinfo else moment.astimezone()).strftime("%z")[:5]
