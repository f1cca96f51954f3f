"""Finds the note that someone calls "my shopping list", "the car note", "last week's note" or "it"."""

import re
from collections.abc import Iterable, Mapping
from datetime import date, timedelta
from functools import lru_cache

from rapidfuzz import process
from rapidfuzz.distance import OSA

from notes_connector.core.regexes import regex
from notes_connector.memory.scene import Scene
from notes_connector.parse.clauses import Clause
from notes_connector.parse.labels import Act, Role
from notes_connector.text.lexicon import lexicon, word_set
from notes_connector.text.names import fold, title_of, without_remark
from notes_connector.text.words import singular, words_of
from notes_connector.vault.obsidian import Period
from notes_connector.vault.view import View

LONGEST_TITLE_WORDS = 9
UNSPOKEN = (Role.LEAD, Role.KEEP, Role.PRIVATE, Role.RETRACTED)
_POSSESSIVE = regex(r"['’]s\b|(?<=day)s\b|(?<=week)s$|(?<=month)s$|(?<=row)s\b|(?<=ight)s\b")
_PERIOD = regex(r"\b(week|month|quarter|year)(?:ly|s)?\b")
_SHIFTED = regex(r"(?:for |in |the )*(this|last|previous|next) (week|month|quarter|year)(?: note)?")
_NUMBERED_WEEK = regex(r"\bweek (\d\d?)\b")
_NUMBERED_QUARTER = regex(r"\bq ?([1-4])(?: (20\d\d))?\b")
_DAYS_IN = {Period.DAY: 1, Period.WEEK: 7, Period.MONTH: 31, Period.QUARTER: 92, Period.YEAR: 366}


def find_notes(said: str, view: View, *, whole: bool = False) -> list[str]:
    """By the first of these that finds any: its title, the same words, a part of the title, a typo.

    With `whole`, a part will do only if the rest is a remark, as in `Dune (1965)`.
    """
    words = words_of(said)
    bare = " ".join(word for word in words if word not in word_set("notes.light"))
    for title in (said, " ".join(words), bare, f"{bare} list"):
        if (bare or title == said) and title and (found := view.notes_named(title)):
            return found
    titles, key = view.titles(), title_key(said)
    if not key:
        return []
    index = _index(titles)
    holding = set.intersection(*(index.get(word, set()) for word in key))
    names = [title for title in holding if title_key(title) == key]
    holding = {title for title in holding if not any(view.person_at(file) for file in titles[title])}
    names = names or [title for title in holding if any(key in _short_keys(file) for file in titles[title])]
    names = names or [title for title in holding if not whole and not view.periods.of(titles[title][0])]
    if not names and len(bare) >= 5:
        spellings = {" ".join(words), bare, f"{bare} list"}
        near = (process.extract(one, list(titles), scorer=OSA.distance, score_cutoff=1) for one in spellings)
        names = [title for found in near for title, _, _ in found if _is_a_slip(bare, title)]
    return sorted({file for title in names for file in titles[title]})


def title_in(text: str, view: View) -> str | None:
    """The longest title of a note that stands in the text."""
    words, titles = words_of(text), view.titles()
    lengths = range(LONGEST_TITLE_WORDS, 0, -1)
    runs = (" ".join(words[at : at + length]) for length in lengths for at in range(len(words) - length + 1))
    return next((run for run in runs if run in titles and len(run) > 2 and not view.person_at(titles[run][0])), None)


@lru_cache(maxsize=1024)
def title_key(title: str) -> frozenset[str]:
    """Equal for "my grocery list" and "Shopping"."""
    words = list(words_of(title))
    for hit in reversed(list(lexicon("notes.synonyms").find(words))):
        words[hit.start : hit.end] = [hit.label]
    return frozenset(singular(word) for word in words if word not in word_set("notes.light") and word[0].isalnum())


def is_pointer(said: str) -> bool:
    """Whether these words only point back: "it", "that note", "the list"."""
    return set(words_of(said)) <= word_set("notes.pointers") | word_set("notes.light")


def files_spoken_of(scene: Scene) -> list[str]:
    """The notes of this conversation, latest first, beginning with those that this message names."""
    named = (one.first(Role.NOTE) for one in reversed(scene.clauses))
    files = [
        found[0] for said in named if said and not is_pointer(said) and len(found := find_notes(said, scene.view)) == 1
    ]
    for entry in scene.turn.recent:
        if entry.reply:
            files += [plan["file"] for plan in reversed(entry.reply.plans) if plan.get("file")]
            files += [source.file for source in entry.reply.sources[:1] if entry.reply.status == "answered"]
    return [file for file in dict.fromkeys(files) if scene.view.read(file)]


def words_outside(clause: Clause, *roles: Role) -> str:
    """The clause less its lead-ins and its spans of these roles."""
    letters = list(clause.message[clause.start : clause.end])
    for span in clause.all(*UNSPOKEN, *roles):
        start, end = max(0, span.start - clause.start), max(0, span.end - clause.start)
        letters[start:end] = " " * len(letters[start:end])
    return " ".join("".join(letters).split())


def days_meant(when: str, scene: Scene, *, past: bool = True) -> tuple[date, date] | None:
    """The first and last day of "last Friday", "this week", "March" or "in 2019"."""
    from notes_connector.text.when.days import ImpossibleWhen
    from notes_connector.text.when.moments import read_when

    said = _POSSESSIVE.sub("", when.strip())
    if year := re.fullmatch(r"(?:in |of |during |for |from )?((?:19|20)\d\d)", said, re.IGNORECASE):
        return date(int(year[1]), 1, 1), date(int(year[1]), 12, 31)
    for wording in (said, f"in {said}"):
        try:
            read = read_when(wording, scene.now, scene.workspace.settings.date_order, past=past)
        except ImpossibleWhen:
            return None
        if read.day:
            return read.day, read.last_day or read.day
        if read.part:
            return scene.today, scene.today
    return None


def periodic_note(clause: Clause, scene: Scene) -> str | None:
    """The note of the day, week or month that the clause names, or else today's. None if that can't be told."""
    items, periods, today = clause.all(Role.ITEM), scene.view.periods, scene.today
    whens = [span.text for span in clause.all(Role.WHEN) if not any(one.start <= span.start < one.end for one in items)]
    name = " ".join(span.text for span in clause.all(Role.NOTE, Role.DAILY))
    when = fold(_POSSESSIVE.sub("", next(iter(whens), name)))
    if shifted := _SHIFTED.fullmatch(when):
        now = periods.around(Period(shifted[2]), today)
        day = {"this": today, "next": now.last + timedelta(1)}.get(shifted[1], now.first - timedelta(1))
        return periods.file(now.period, day)
    if number := _NUMBERED_WEEK.search(when):
        return periods.file(Period.WEEK, date(today.year, 1, 4) + timedelta(weeks=int(number[1]) - 1))
    if number := _NUMBERED_QUARTER.search(when):
        return periods.file(Period.QUARTER, date(int(number[2] or today.year), 3 * int(number[1]), 1))
    days = days_meant(next(iter(whens), name), scene, past=not re.search(r"\b(?:next|coming)\b", when))
    if days is None and whens:
        return None
    if days and whens and clause.act is not Act.ASK and (today - days[1]).days > _DAYS_IN[Period.WEEK]:
        coming = days_meant(whens[0], scene, past=False) or days  # in December, "5 January" is the coming one
        days = coming if timedelta() < coming[0] - today < (today - days[1]) / 2 else days
    first, last = days or (today, today)
    length = (last - first).days + 1
    fitting = next((period for period, most in _DAYS_IN.items() if max(1, most - 3) <= length <= most), None)
    period = Period(named[1]) if (named := _PERIOD.search(fold(name))) else fitting
    return period and periods.file(period, first + timedelta(length // 2))


def names_a_period(said: str, scene: Scene) -> bool:
    """Whether a note's name is "my journal", "today's note" or "last week's note"."""
    words = [word for word in words_of(_POSSESSIVE.sub("", said)) if word not in word_set("notes.light")]
    rest = " ".join(word for word in words if word not in word_set("notes.daily"))
    is_of_a_time = re.search(r"['’]s\b|\d", said) and is_only_a_time(rest, scene)
    return bool(words) and bool(not rest or is_of_a_time)


def without_kinds(said: str) -> str:
    """ "the kitchen project" gives "the kitchen"."""
    return " ".join(word for word in words_of(said) if not lexicon("notes.kinds").label([word]))


def titles_with(word: str, view: View) -> set[str]:
    """The folded titles and aliases whose `title_key` has this word."""
    return _index(view.titles()).get(word, set())


def is_only_a_time(words: str, scene: Scene) -> bool:
    """Whether these words name a day, a week or a longer time, and nothing else."""
    from notes_connector.text.when.moments import take_when

    said = _POSSESSIVE.sub("", words.strip())
    if any(form.fullmatch(fold(said)) for form in (_SHIFTED, _NUMBERED_WEEK, _NUMBERED_QUARTER)):
        return True
    is_all_read = re.fullmatch(r"\d{4}", said) or any(not take_when(one)[1] for one in (said, f"in {said}"))
    return bool(is_all_read and days_meant(said, scene))


def distinct_names(files: Iterable[str]) -> list[str]:
    """Titles, with their folders where two are the same."""
    titles = [title_of(file) for file in files]
    return [
        file.removesuffix(".md") if titles.count(title) > 1 else title
        for file, title in zip(files, titles, strict=True)
    ]


def _short_keys(file: str) -> set[frozenset[str]]:
    """Of a title without its remark, subtitle, author or order number."""
    title = title_of(file)
    parts = [without_remark(title), *re.split(r" [-–—] | by ", title), re.sub(r"^[\d. -]+(?=\D)", "", title)]
    return {title_key(part) for part in parts}


def _is_a_slip(said: str, title: str) -> bool:
    """Another number makes another note: `Taxes 2030` is not `Taxes 2031`."""
    return title[0] == said[0] and re.findall(r"\d", said) == re.findall(r"\d", title)


_indexes: list[tuple[Mapping[str, list[str]], dict[str, set[str]]]] = []


def _index(titles: Mapping[str, list[str]]) -> dict[str, set[str]]:
    """Titles by each of their words, kept until a title changes."""
    if kept := next((index for known, index in _indexes if known is titles), None):
        return kept
    index: dict[str, set[str]] = {}
    for title in titles:
        for word in title_key(title) if title.count(" ") < LONGEST_TITLE_WORDS else ():
            index.setdefault(word, set()).add(title)
    _indexes[:] = [(titles, index), *_indexes[:2]]
    return index
