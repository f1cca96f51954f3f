"""The names of days and months in a vault's language, which is told from the names that its notes have."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import NamedTuple

from notes_connector.text.names import fold

_MONTHS = tuple("January February March April May June July August September October November December".split())  # noqa: SIM905
_WEEKDAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
# Obsidian's languages. Where a name fits two of them, the first wins.
_CODES = "de fr es pt it nl ru zh ja ko pl sv da nb fi cs tr uk id vi hu ro ca el sk bg hr sr lt lv et he ar fa th hi"
_ORDINALS = {"es": "º", "pt": "º", "it": "º", "nl": "e", "sv": ":e", "fr": "", "zh": "日", "ja": "日", "ko": "일"}
SURE_SHARE = 0.9  # of the names seen, at which no more languages are loaded
_WHOLE = {"MMM": "MMMM", "ddd": "dddd", "dd": "dddd"}


class Sighting(NamedTuple):
    """A name in a note's name or text."""

    token: str  # MMMM, MMM, dddd, ddd or dd
    place: int | None  # from 0 for January or Monday, if the rest of the date tells
    spelling: str


@dataclass(frozen=True, eq=False)
class Language:
    names: Mapping[str, tuple[str, ...]]  # by Moment's token. "D MMMM" is the form that a month takes after a day
    first_weekday: int = 6  # from 0 for Monday
    january: int = 1  # the day of January that the first week of a year holds
    ordinal: str | None = None  # what follows an ordinal number; None for English

    def place_of(self, token: str, spelling: str) -> int | None:
        """Short names differ between Moment and Babel, so one that begins the whole name counts."""
        word, whole = fold(spelling), _WHOLE.get(token, token)
        for names in (self.names[token], self.names.get(f"D {token}", ())):
            if word in (folded := [fold(name) for name in names]):
                return folded.index(word)
        begun = [at for at, name in enumerate(self.names[whole]) if whole != token and fold(name).startswith(word)]
        return begun[0] if len(begun) == 1 else None

    def fits(self, sighting: Sighting) -> bool:
        place = self.place_of(sighting.token, sighting.spelling)
        return place is not None and sighting.place in (None, place)


ENGLISH = Language(
    {
        "MMMM": _MONTHS,
        "MMM": tuple(name[:3] for name in _MONTHS),
        "dddd": _WEEKDAYS,
        "ddd": tuple(name[:3] for name in _WEEKDAYS),
        "dd": tuple(name[:2] for name in _WEEKDAYS),
    }
)


@lru_cache(maxsize=64)
def language_called(code: str) -> Language:
    """From a Moment locale such as `de` or `pt-br`. One that isn't known is English."""
    if code.lower() in ("", "en", "en-us", "system-default"):
        return ENGLISH
    from babel import Locale, UnknownLocaleError, localedata

    try:
        locale = Locale.parse(code.replace("-", "_"))
    except (UnknownLocaleError, ValueError):
        return ENGLISH
    months, days = locale.months, locale.days["format"]
    tables = {
        "MMMM": months["stand-alone"]["wide"],
        "D MMMM": months["format"]["wide"],
        "MMM": months["format"]["abbreviated"],
        "dddd": days["wide"],
        "ddd": days["abbreviated"],
        "dd": days["short"],
    }
    names = {token: tuple(table[key] for key in sorted(table)) for token, table in tables.items()}
    names["dd"] = tuple(name.rstrip(".") for name in names["dd"])
    language = Language(names, locale.first_week_day, locale.min_week_days, _ORDINALS.get(locale.language, "."))
    localedata._cache.clear()  # a megabyte or two a language, for a few names
    return replace(language, names=ENGLISH.names, ordinal=None) if locale.language == "en" else language


def languages() -> Iterable[Language]:
    yield ENGLISH
    yield from map(language_called, _CODES.split())


def language_of(sightings: Sequence[Sighting]) -> Language:
    """The language that most of them fit, spelled as they are."""
    best, most = ENGLISH, 0
    for language in languages():
        fitting = sum(map(language.fits, sightings))
        if fitting > most:
            best, most = language, fitting
        if most >= SURE_SHARE * len(sightings):
            break
    return _spelled_like(best, [one for one in sightings if best.fits(one)])


def _spelled_like(language: Language, sightings: Sequence[Sighting]) -> Language:
    """Moment's capitals and full stops aren't always Babel's, and have changed between its versions."""
    names = dict(language.names)
    for token in {one.token for one in sightings}:
        seen = {language.place_of(token, one.spelling): one.spelling for one in sightings if one.token == token}
        is_capital = all(spelling[0].isupper() for spelling in seen.values())
        has_stops = any(
            spelling.endswith(".") or not names[token][place or 0].endswith(".") for place, spelling in seen.items()
        )
        for form in {token, f"D {token}"} & names.keys():
            alike = [name if has_stops else name.rstrip(".") for name in names[form]]
            alike = [name[0].upper() + name[1:] if is_capital else name for name in alike]
            names[form] = tuple(
                seen[at] if fold(seen.get(at, "")) == fold(name) else name for at, name in enumerate(alike)
            )
    return replace(language, names=names)
