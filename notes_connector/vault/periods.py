"""Daily, weekly and monthly notes: the file for a day, and the days that a file stands for."""

import re
from collections import Counter
from dataclasses import replace
from datetime import date, datetime, time, timedelta
from functools import cached_property
from typing import NamedTuple

from notes_connector.core.regexes import regex
from notes_connector.markdown.date_names import ENGLISH, Language, Sighting, language_called, language_of, languages
from notes_connector.markdown.moment import format_moment, names_seen, read_moment, tokens_in
from notes_connector.markdown.templater import distance, start_of
from notes_connector.text.names import fold, folder_of, join, title_of, twin_key
from notes_connector.vault.file_names import Naming
from notes_connector.vault.index import Index
from notes_connector.vault.notes import read_text
from notes_connector.vault.obsidian import Obsidian, Period, Series

NAMES_SAMPLED = 400
TEXTS_SAMPLED = 3
A_HABIT = 5  # so many dated notes in a folder make it the daily one, whatever it is called
DAYS_TRIED = 8
_USUAL_FORMATS = {
    Period.DAY: "YYYY-MM-DD",
    Period.WEEK: "gggg-[W]ww",
    Period.MONTH: "YYYY-MM",
    Period.QUARTER: "YYYY-[Q]Q",
    Period.YEAR: "YYYY",
}
_USUAL_TITLE = regex(r"\d{4}-(?:(?P<day>\d\d-\d\d)|(?P<week>W\d\d)|(?P<month>\d\d)|(?P<quarter>Q\d))")
_DATED_FOLDERS = ((r"\d{4}-\d\d", "YYYY-MM"), (r"\d{4}", "YYYY"), (r"\d\d", "MM"))
_FOR_PERIODS = regex(r"^$|dail|journal|diary|\bdays?\b|\blogs?\b|week|month|quarter|periodic|calendar|tagebuch")


class Dated(NamedTuple):
    period: Period
    first: date
    last: date


class Periods:
    def __init__(self, index: Index, naming: Naming) -> None:
        self._index = index
        self._naming = naming
        self._kept: tuple[Obsidian, int, _Habits] | None = None

    def file(self, period: Period, day: date) -> str:
        """The note for the period that holds this day, which may not be there yet."""
        habits = self._habits()
        series = habits.series(period)
        name = format_moment(self.around(period, day).first, series.format, habits.language)
        file = self._naming.note_in(series.folder, name)
        with self._index.lock:
            if file in self._index.listing.notes:
                return file
            # Obsidian's Calendar and Periodic Notes find one that was moved to a folder inside theirs.
            moved = (one for one in habits.files_in(series.folder) if one.endswith(f"/{title_of(file)}.md"))
            notes = self._index.listing.notes
            return next((one for one in moved if one in notes and self.of(one) == self.around(period, day)), file)

    def around(self, period: Period, day: date) -> Dated:
        habits = self._habits()
        is_iso = period is Period.WEEK and bool(tokens_in(habits.series(period).format) & {"W", "WW"})
        first = start_of(datetime.combine(day, time()), "isoweek" if is_iso else period, habits.language).date()
        return Dated(period, first, first + distance(1, period) - timedelta(1))

    def of(self, file: str) -> Dated | None:
        """What a periodic note stands for, by the vault's formats and language, or by a name such as `2031-W10`."""
        if not any(map(str.isdecimal, file)):
            return None
        habits, title = self._habits(), title_of(file)
        for period in Period:
            folder, format, _ = habits.series(period)
            inside = _below(folder, file)
            if inside is None or (period is Period.YEAR and not self._index.obsidian.series[period].folder):
                continue
            day = read_moment(inside, format, habits.language)
            last_part = format.rpartition("/")[2]
            if not day and period is Period.DAY and tokens_in(last_part) & {"D", "DD", "Do"}:
                day = read_moment(title, last_part, habits.language)
            if day:
                return self.around(period, day)
        if (usual := _USUAL_TITLE.fullmatch(title)) and usual.lastgroup:
            period = Period(usual.lastgroup)
            day = read_moment(title, _USUAL_FORMATS[period], habits.language)
            return self.around(period, day) if day else None
        return None

    def day_of(self, file: str) -> date | None:
        """The day of a daily note."""
        dated = self.of(file)
        return dated.first if dated and dated.period is Period.DAY else None

    def to_be(self, file: str, today: date) -> Dated | None:
        """What a new note will stand for. A name such as `Monday` holds no date, so the nearest days are tried."""
        if dated := self.of(file):
            return dated if self.file(dated.period, dated.first) == file else None
        obsidian = self._index.obsidian
        days = [today + timedelta(way * away) for away in range(DAYS_TRIED) for way in (-1, 1)][1:]
        named = (period for period in Period if obsidian.series[period].format)
        return next((self.around(one, day) for one in named for day in days if self.file(one, day) == file), None)

    def language(self, *, of_text: bool = False) -> Language:
        """With `of_text`, the latest daily notes are read for it if their names don't tell."""
        habits = self._habits()
        if not of_text or habits.sightings or language_called(self._index.obsidian.locale) is not ENGLISH:
            return habits.language
        dated = sorted(
            (day, file) for file in habits.files_in(habits.series(Period.DAY).folder) if (day := self.day_of(file))
        )
        tops = [(day, fold((read_text(self._index.root / file) or "")[:400])) for day, file in dated[-TEXTS_SAMPLED:]]
        for language in languages() if tops else ():
            for token in ("dddd", "MMMM"):
                if all(f" {fold(format_moment(day, token, language))} " in f" {top} " for day, top in tops):
                    return replace(habits.language, names=language.names, ordinal=language.ordinal)
        return habits.language

    def _habits(self) -> "_Habits":
        with self._index.lock:
            self._index.ensure_started()
            obsidian, notes = self._index.obsidian, self._index.listing.notes
            if self._kept is None or self._kept[:2] != (obsidian, len(notes)):
                self._kept = obsidian, len(notes), _Habits(obsidian, list(notes))
            return self._kept[2]


class _Habits:
    """What the settings say, and where they are silent, what the notes' names show."""

    def __init__(self, obsidian: Obsidian, files: list[str]) -> None:
        self._obsidian = obsidian
        self._files = files
        self._inside: dict[str, list[str]] = {}

    def series(self, period: Period) -> Series:
        series = self._obsidian.series[period]
        if not (series.folder or series.format) and (shown := self._shown.get(period)):
            return shown._replace(template=series.template)
        return series._replace(format=series.format or _USUAL_FORMATS[period])

    def files_in(self, folder: str) -> list[str]:
        if folder not in self._inside:
            self._inside[folder] = [file for file in self._files if _below(folder, file)] if folder else self._files
        return self._inside[folder]

    @cached_property
    def sightings(self) -> list[Sighting]:
        seen: list[Sighting] = []
        for folder, format, _ in self._obsidian.series.values():
            if not tokens_in(format).isdisjoint(ENGLISH.names):
                files = sorted(self.files_in(folder))[-NAMES_SAMPLED:]
                seen += (one for file in files for one in names_seen(_below(folder, file) or "", format))
        return seen

    @cached_property
    def language(self) -> Language:
        language = language_called(self._obsidian.locale)
        if self.sightings and (language is ENGLISH or not any(map(language.fits, self.sightings))):
            language = language_of(self.sightings)
        first = ENGLISH.place_of("dddd", self._obsidian.week_start)
        return language if first is None else replace(language, first_weekday=first)

    @cached_property
    def _shown(self) -> dict[Period, Series]:
        """Sync often leaves the settings behind, so the folder that most such notes are in is taken."""
        votes: dict[Period, Counter[Series]] = {}
        for file in self._files:
            if (usual := _USUAL_TITLE.fullmatch(title_of(file))) and usual.lastgroup:
                period = Period(usual.lastgroup)
                votes.setdefault(period, Counter())[_series_of(folder_of(file), _USUAL_FORMATS[period])] += 1
        return {
            period: series
            for period, counted in votes.items()
            for series, count in reversed(counted.most_common())
            if _FOR_PERIODS.search(fold(series.folder)) or (count >= A_HABIT and "meeting" not in fold(series.folder))
        }


def _series_of(folder: str, format: str) -> Series:
    """`Journal/2031/03` is the folder `Journal`, and `YYYY/MM/` in the format."""
    above, _, last = folder.rpartition("/")
    token = next((token for pattern, token in _DATED_FOLDERS if re.fullmatch(pattern, last)), None)
    if token is None or (token == "MM" and not re.search(r"(?:^|/)\d{4}$", above)):
        return Series(folder, format)
    return _series_of(above, join(token, format))


def _below(folder: str, file: str) -> str | None:
    """A note's path from this folder, less its ending."""
    if folder and not twin_key(file).startswith(f"{twin_key(folder)}/"):
        return None
    return join("/".join(folder_of(file).split("/")[folder.count("/") + bool(folder) :]), title_of(file))
