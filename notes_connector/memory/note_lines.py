"""A person's note as plain lines, each with what its place, its date and its strikes say of it."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from datetime import date

from notes_connector.core.plans import Topic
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
_LABEL = re.compile(r"([^\W\d][^:.,()]{1,30})::?(?:\s+(.+)|\s*$)")
_DECORATION = re.compile(r"^(?:\[[a-z]{3,20}\]\s+|[^\w\s\"“'‘(\[$£€₹¥@#]+\s+)+|(?:(?:^|\s+)#[^\W\d][\w/-]*)+$")
_BOUND = re.compile(r"\s*\((until|till|ended|since|as of|noted) ([^()]{4,30})\)\.?$", re.IGNORECASE)
_DASHED_DATE = re.compile(r"\s+(?:[-–—,]\s+|on\s+)?\[?(\d{4}-\d\d-\d\d)\]?\.?$")
_YEAR_FIRST = re.compile(r"((?:[A-Z][a-z]{2,8} )?(?:19|20)\d\d)(?::| [-–—]) (.+?)\.?")
_WRAP = re.compile(r"\n(?=[a-z])(?![\w -]+::)")
_EMBED = re.compile(r"!\[\[[^\[\]]*\]\]|`=[^`]*`")


@dataclass(frozen=True, slots=True)
class Line:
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
        for line in (piece for whole in found for piece in _unstruck(whole)):
            line = _unstamped(line, days.get(line.parent), date_order)
            days[line.number] = line.day
            lines += [line] if any(map(str.isalnum, line.words)) or (line.words and line.is_bullet) else []
    return lines


def _in_bullets(part: Part) -> Iterator[Line]:
    top, label = 0, ""
    for at, bullet in enumerate(part.section.bullets):
        purpose = _purpose_at_line(part, bullet.line)
        if not bullet.depth:
            top, label = bullet.line, ""
            has_children = any(after.depth for after in part.section.bullets[at + 1 : at + 2])
            is_bare = bullet.text.endswith(":") or len(words_of(bullet.text)) == 1
            is_known = read_heading(bullet.text).topic or is_a_role(bullet.text) or bullet.text.endswith(":")
            if has_children and is_bare and is_known and purpose.topic not in SIDES:
                label = bullet.text.rstrip(":")
                continue
        heading = part.section.path[-1] if part.section.path else ""
        yield Line(
            bullet.text,
            bullet.text,
            bullet.raw,
            part.section.path,
            bullet.line,
            purpose,
            label or (heading if is_a_role(heading) and not bullet.depth else ""),
            top if bullet.depth else 0,
            checked=bullet.checked,
            links=bullet.links,
            is_bullet=True,
        )


def _in_prose(part: Part) -> Iterator[Line]:
    for passage in part.section.passages:
        for number, raw, text in _rows(passage):
            for sentence in sentences(text):
                is_list = part.purpose.topic in THINGS and not sentence.endswith((".", "!", ":"))
                purpose = part.purpose if is_list or part.purpose.topic not in THINGS else Purpose()
                is_label = sentence.endswith(":") or (raw.endswith(("**", "__")) and read_heading(sentence).topic)
                if not is_label:
                    yield Line(sentence, sentence, raw, part.section.path, number, purpose, links=wikilinks(raw))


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
        return [replace(line, struck=True)]
    was = plain(f"{opening} {pieces[0]}")
    return [replace(line, words=was, struck=True, is_bullet=False), replace(line, words=rest.lstrip("-–—→>,; "))]


def _unstamped(line: Line, headed: date | None, date_order: str) -> Line:
    words, day, until = line.words[:LONGEST_LINE], None, None
    if "#" in words or not words[:1].isalnum():
        words = _DECORATION.sub("", words) or ("" if words.startswith("#") else words)
    if any(map(str.isdigit, words)):
        if (bound := _BOUND.search(words)) and (found := find_day(f"in {bound[2]}", date_order, vague=True)):
            words, (year, month, number) = words[: bound.start()], found.day
            edge = date(year, month or 1, number or 1) if year else None
            day, until = (edge, None) if bound[1].lower() in ("since", "as of", "noted") else (None, edge)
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
    return replace(line, words=words, label=label, day=day or headed, until=until, is_noted="(noted " in line.words)


def _purpose_at_line(part: Part, line: int) -> Purpose:
    """A line such as "**Dislikes**" or "Dislikes:" is a heading to the list after it."""
    above = [passage for passage in part.section.passages if passage.line < line]
    raw = above[-1].raw.rpartition("\n")[2].strip() if above else ""
    is_label = raw.endswith((":", "**", "__")) and len(raw.split()) <= LONGEST_LABEL_WORDS
    return purpose_within(part.purpose, raw) if is_label and read_heading(raw).topic else part.purpose


def is_a_role(text: str) -> bool:
    words = words_of(text)
    found = role_at(words)
    return bool(found and found[1] == len(words)) and Topic.DETAIL is not read_heading(text).topic
