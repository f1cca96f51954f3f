"""A person's note as plain lines, each with what its place, its date and its strikes say of it."""

import re
from collections.abc import Iterable, Iterator
from datetime import date
from itertools import zip_longest
from typing import NamedTuple

from notes_connector.core.plans import Topic
from notes_connector.core.regexes import regex
from notes_connector.core.text_cache import text_cache
from notes_connector.markdown.inline import plain, wikilinks
from notes_connector.markdown.outline import Passage
from notes_connector.markdown.properties import Property
from notes_connector.markdown.strikes import split_struck
from notes_connector.memory.sections import SIDES, THINGS, Part, Purpose, purpose_within, read_heading
from notes_connector.memory.ties import role_at
from notes_connector.text.partial_dates import find_day, without_stamp
from notes_connector.text.prose import sentences
from notes_connector.text.words import words_of

LONGEST_LABEL_WORDS = 4
LONGEST_LINE = 600  # of a line that is read for its meaning; search still has the rest
_LABEL = regex(r"([^\W\d][^:.,()]{1,30})::?(?:\s+(.+)|\s*$)")
_DECORATION = regex(r"^(?:\[[a-z]{3,20}\]\s+|[^\w\s\"“'‘(\[$£€₹¥@#]+\s+)+|(?:(?:^|\s+)#[^\W\d][\w/-]*)+$")
_BOUND = regex(r"\s*\((until|till|ended|since|as of|noted) ([^()]{4,30})\)\.?$", re.IGNORECASE)
_DASHED_DATE = regex(r"\s+(?:[-–—,]\s+|on\s+)?\[?(\d{4}-\d\d-\d\d)\]?\.?$")
_YEAR_FIRST = regex(r"((?:[A-Z][a-z]{2,8} )?(?:19|20)\d\d)(?::| [-–—]) (.+?)\.?")
_MONTH_OR_YEAR = regex(r"(?:[A-Z][a-z]{2,8} )?(?:19|20)\d\d")
_YEARS = regex(
    r"(?i)(?:^|,? \(?|\()(?:from )?((?:19|20)\d\d) ?(?:[-–—]|to) ?(?:((?:19|20)\d\d)|present|now|today)\b\)?[:,.]?"
)
_BEFORE_A_NAME = regex(r"\w+ (?:in|at|for) ")
_LINK = regex(r"\[\[[^\[\]]{1,300}\]\]")
_WRAP = regex(r"\n(?=[a-z])(?![\w -]+::)")
_EMBED = regex(r"!\[\[[^\[\]]*\]\]|`=[^`]*`")


class Line(NamedTuple):
    """A bullet, a sentence, or one value of a property."""

    words: str  # plain, without its label or its date stamp
    text: str  # plain and whole
    raw: str
    location: tuple[str, ...]
    number: int
    purpose: Purpose
    label: str = ""  # a property's name, or "Pets" in "Pets: two cats"
    parent: int = 0  # the number of the bullet that it is nested in
    day: date | None = None
    until: date | None = None
    vague: bool = False  # only the year or month of `day` is known
    is_noted: bool = False  # `day` is only when it was told
    struck: bool = False
    checked: bool | None = None
    links: tuple[str, ...] = ()
    is_bullet: bool = False
    is_field: bool = False


def lines_of(parts: Iterable[Part], properties: Iterable[Property], date_order: str) -> list[Line]:
    fields = [held for held in properties if "::" not in held.raw or held.raw.lstrip("-*+ ")[:1] in "[("]
    lines = [
        Line(text, text, held.raw, (), held.line, Purpose(), held.name, links=wikilinks(value), is_field=True)
        for held in fields
        for value in held.values
        if (text := plain(value))
    ]
    for part in parts:
        headed = find_day(" ".join(part.section.path), date_order)
        found = sorted([*_in_prose(part), *_in_bullets(part)], key=lambda line: line.number)
        days: dict[int, date | None] = {0: headed.day.as_date() if headed else None}
        month = None if days[0] else _month_of(part.section.path)
        for line in (piece for whole in found for piece in _unstruck(whole)):
            if days.get(line.parent) or not line.words.replace(" ", "").isalpha():
                line = _unstamped(line, days.get(line.parent), date_order)
            days[line.number] = line.day
            line = line._replace(day=month, vague=True) if month and not line.day else line
            lines += [line] if any(map(str.isalnum, line.words)) or (line.words and line.is_bullet) else []
    return lines


def _month_of(path: tuple[str, ...]) -> date | None:
    """For a heading that is only "June 2022" or "2022"."""
    found = find_day(f"in {path[-1]}", vague=True) if path and _MONTH_OR_YEAR.fullmatch(path[-1]) else None
    return date(found.day.year, found.day.month or 1, 1) if found and found.day.year else None


def _in_bullets(part: Part) -> Iterator[Line]:
    path, bullets = part.section.path, list(part.section.bullets)
    heading = path[-1] if path and is_a_role(path[-1]) else ""
    passages = list(part.section.passages)[::-1]
    top, label, purpose = 0, "", part.purpose
    for bullet, following in zip_longest(bullets, bullets[1:]):
        while passages and passages[-1].line < bullet.line:
            purpose = _purpose_after(passages.pop(), part.purpose)
        text, raw, number = bullet.text, bullet.raw, bullet.line
        if not bullet.depth:
            top, label = number, ""
            if following and following.depth and purpose.topic not in SIDES and _is_a_label(text):
                label = text.rstrip(":")
                continue
        under = (label, top) if bullet.depth else (heading, 0)
        yield Line(
            text, text, raw, path, number, purpose, *under, checked=bullet.checked, links=bullet.links, is_bullet=True
        )


def _is_a_label(text: str) -> bool:
    return text.endswith(":") or (len(words_of(text)) == 1 and bool(read_heading(text).topic or is_a_role(text)))


def _in_prose(part: Part) -> Iterator[Line]:
    for passage in part.section.passages:
        for number, raw, text in _rows(passage):
            for sentence in sentences(text):
                is_list = part.purpose.topic in THINGS and not sentence.endswith((".", "!", ":"))
                purpose = part.purpose if is_list or part.purpose.topic not in THINGS else Purpose()
                is_label = sentence.endswith(":") or (raw.endswith(("**", "__")) and read_heading(sentence).topic)
                if not is_label:
                    yield Line(
                        sentence, sentence, raw, part.section.path, number, purpose, links=_links_in(sentence, raw)
                    )


def _links_in(sentence: str, raw: str) -> tuple[str, ...]:
    """Those of its paragraph that this sentence shows."""
    return tuple(link for found in _LINK.findall(raw) if plain(found) in sentence for link in wikilinks(found))


def _rows(passage: Passage) -> Iterator[tuple[int, str, str]]:
    """A paragraph's lines, of which one that merely wraps stays with the one before."""
    if passage.raw.startswith("|"):
        yield passage.line, passage.raw, passage.text.replace(", ", ": ", 1)
    elif passage.raw.startswith((">", "<")) or "%%" in passage.raw:
        yield passage.line, passage.raw, passage.text
    else:
        number = passage.line
        for row in _WRAP.sub("\0", passage.raw).split("\n"):
            raw = row.replace("\0", "\n")
            yield number, raw, plain(_EMBED.sub("", raw))
            number += raw.count("\n") + 1


def _unstruck(line: Line) -> list[Line]:
    """ "Works at ~~the mill~~ the library" is two lines, of which one is struck."""
    if line.raw.startswith(("![[", "`=")) and not plain(_EMBED.sub("", line.raw)):
        return []
    pieces, standing = split_struck(line.raw)
    if not pieces or not any(plain(piece) in line.text or line.text in plain(piece) for piece in pieces):
        return [line]
    rest, opening = plain(standing), line.raw.partition(pieces[0])[0]
    if not line.is_bullet and line.text != plain(line.raw):  # one sentence of several
        rest = " ".join(line.text.replace(plain(pieces[0]), "").split())
        opening = "" if line.text in plain(pieces[0]) else line.text.partition(plain(pieces[0]))[0]
        rest = "" if line.text in plain(pieces[0]) else rest
    is_remark = rest.startswith("(") or (line.purpose.topic in THINGS and not rest[:1].isupper())
    if not any(map(str.isalpha, rest)) or (not plain(opening) and is_remark):
        return [line._replace(struck=True)]
    was = plain(f"{opening} {pieces[0]}")
    now = rest.lstrip("-–—→>,; ")
    if (
        now.istitle() and len(now.split()) <= 2 and (verb := _BEFORE_A_NAME.match(was)) and not plain(opening)
    ):  # "~~Lives in Perth~~ Darwin"
        now = f"{verb[0]}{now}"
    return [line._replace(words=was, struck=True, is_bullet=False), line._replace(words=now)]


def _unstamped(line: Line, headed: date | None, date_order: str) -> Line:
    words, day, until = line.words[:LONGEST_LINE], None, None
    if "#" in words or not words[:1].isalnum():
        words = _DECORATION.sub("", words) or ("" if words.startswith("#") else words)
    if any(map(str.isdigit, words)):
        if (bound := _BOUND.search(words)) and (found := find_day(f"in {bound[2]}", date_order, vague=True)):
            words, (year, month, number) = words[: bound.start()], found.day
            edge = date(year, month or 1, number or 1) if year else None
            day, until = (edge, None) if bound[1].lower() in ("since", "as of", "noted") else (None, edge)
        if (years := _YEARS.search(words)) and (not years.start() or years.end() == len(words)):
            until = date(int(years[2]), 12, 31) if years[2] else None
            words = words if years.start() else f"{words[years.end() :].lstrip(' -–—')} ({years[0].strip(':,.')})"
        if year_first := _YEAR_FIRST.fullmatch(words):
            words = f"{year_first[2]} in {year_first[1]}"
        words, stamp = without_stamp(words, date_order)
        day = day or stamp
        if not day and ":" not in words and (dashed := _DASHED_DATE.search(words)) and (found := find_day(dashed[1])):
            day = found.day.as_date()
    label = line.label
    if ":" in words and (labelled := _LABEL.fullmatch(words)) and len(labelled[1].split()) <= LONGEST_LABEL_WORDS:
        is_title = line.purpose.topic in THINGS and not line.purpose.guessed and not read_heading(labelled[1]).category
        if not is_title:  # "Star Trek: Voyager"
            label, words = labelled[1].strip(), labelled[2] or ""
    if (words, label, day or headed, until) == (line.words, line.label, None, None):
        return line
    return line._replace(words=words, label=label, day=day or headed, until=until, is_noted="(noted " in line.words)


def _purpose_after(passage: Passage, purpose: Purpose) -> Purpose:
    """A line such as "**Dislikes**" or "Dislikes:" is a heading to the list after it."""
    raw = passage.raw.rpartition("\n")[2].strip()
    is_label = raw.endswith((":", "**", "__")) and len(raw.split()) <= LONGEST_LABEL_WORDS
    return purpose_within(purpose, raw) if is_label and read_heading(raw).topic else purpose


@text_cache(1024)
def is_a_role(text: str) -> bool:
    words = words_of(text)
    found = role_at(words)
    return bool(found and found[1] == len(words)) and Topic.DETAIL is not read_heading(text).topic
