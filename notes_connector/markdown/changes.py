"""An edit described by section and neighbours, so that it can be found again after the note was edited by hand."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from itertools import groupby

from notes_connector.core.errors import Unplaceable
from notes_connector.core.regexes import regex
from notes_connector.markdown.lines import is_blank, split_lines, without_common_ends
from notes_connector.markdown.outline import Layout, Section, lay_out

_Run = tuple[int, int, list[str]]  # new lines, from and to, and the lines that they replaced
_LIST_MARKER = regex(r"^(\s*)(?:[-*+]|\d+[.)])(?= )")
BULLET = regex(r"[\s>]*(?:[-*+]|\d+[.)]) ")


@dataclass(frozen=True)
class Change:
    """A run of lines that an edit put in place of others, within one section."""

    new: list[str]
    old: list[str]
    path: list[str] | None  # None for the frontmatter
    position: list[int]  # the section's index, and the number of sections
    above: str  # the nearest lines with anything on them
    below: str
    count: int  # how often `new`, or else `old`, stood in the section afterwards
    made: int = 0  # how many of the innermost headings, or whether the frontmatter, were made for it


def differences(old: Sequence[str], new: Sequence[str]) -> Iterator[_Run]:
    shortest = min(len(old), len(new))
    head = next((index for index in range(shortest) if old[index] != new[index]), shortest)
    tail = next((index for index in range(shortest - head) if old[-1 - index] != new[-1 - index]), shortest - head)
    old, new = old[head : len(old) - tail], new[head : len(new) - tail]
    for kind, old_start, old_end, start, end in SequenceMatcher(None, old, new).get_opcodes():
        if kind != "equal":
            yield head + start, head + end, list(old[old_start:old_end])


def describe(before: str, after: str) -> tuple[Change, ...]:
    try:
        old, new = lay_out(before), lay_out(after)
    except Unplaceable:
        return ()  # past the limits, only an untouched note can be restored
    head, _, between = without_common_ends(before, after)
    tail = max(0, len(new.lines) - head - len(split_lines(between)))
    placed = list(_changes(old, new, head, tail))
    sides = (one.lines.rows[head : len(one.lines) - tail] for one in (old, new))
    runs = [(head + start, head + end, gone) for start, end, gone in differences(*sides)]
    if len(runs) == 1 and not runs[0][2]:  # a new heading may have come to stand over lines that never moved
        placed = [(line, c) for line, c in placed if c.new and runs[0][0] <= line < runs[0][1]] or placed
    changes = tuple(change for _, change in placed)
    if before:
        return changes
    # Once a new note has been written in, the lines from its template are the user's too.
    return tuple(change for change in changes if change.path is not None and BULLET.match(change.new[-1]))


def _changes(before: Layout, after: Layout, head: int, tail: int) -> Iterator[tuple[int, Change]]:
    """Compared a section at a time, so that a bullet which moved is never taken for a heading that did.

    The first `head` lines and the last `tail` are known to be the same, and needn't be cut out to be compared.
    """
    rows, old_bodies = after.lines.rows, dict(_bodies(before))
    old_paths = {path for path, _ in old_bodies}
    homes = [None, *after.outline.sections]
    for index, (section, (key, span)) in enumerate(zip(homes, _bodies(after), strict=True), -1):
        was = old_bodies.get(key, range(0))
        if was == span and span.stop <= head:
            continue
        shortest, below = min(len(was), len(span)), len(rows) - span.stop
        top = max(0, min(shortest, head - span.start)) * (was.start == span.start)
        bottom = max(0, min(shortest - top, tail - below)) * (len(before.lines) - was.stop == below)
        old, new = before.lines.rows[was.start + top : was.stop - bottom], rows[span.start + top : span.stop - bottom]
        if old == new:
            continue
        if section is None:
            made = int(before.lines.frontmatter is None)
        else:
            made = sum(section.path[: depth + 1] not in old_paths for depth in range(len(section.path)))
        for start, end, gone in _written_differences(old, new):
            start, end = span.start + top + start, span.start + top + end
            change = Change(
                new=list(rows[start:end]),
                old=gone,
                path=list(section.path) if section else None,
                position=[index, len(after.outline.sections)],
                above=nearest(rows, range(start - 1, span.start - 1, -1)),
                below=nearest(rows, range(end, span.stop)),
                count=len(occurrences(rows, span, rows[start:end] or gone)),
                made=made if before.lines.text else 0,
            )
            yield start, change


def _bodies(layout: Layout) -> Iterator[tuple[tuple[tuple[str, ...] | None, int], range]]:
    """The lines of the frontmatter and of each section, by its path and which of that path it is."""
    yield (None, 0), body_of(layout, None)
    seen: Counter[tuple[str, ...]] = Counter()
    for section in layout.outline.sections:
        seen[section.path] += 1
        yield (section.path, seen[section.path]), body_of(layout, section)


def _written_differences(old: Sequence[str], new: Sequence[str]) -> Iterator[_Run]:
    """Like `differences`, with no regard to blank lines. What was added comes a paragraph at a time."""
    old_lines, new_lines = ([line for line, row in enumerate(rows) if not is_blank(row)] for rows in (old, new))
    drift = 0
    for start, end, gone in differences([old[line] for line in old_lines], [new[line] for line in new_lines]):
        lines, first_gone = new_lines[start:end], start + drift
        drift += len(gone) - len(lines)
        if gone:
            gone = list(old[old_lines[first_gone] : old_lines[first_gone + len(gone) - 1] + 1])
            at = new_lines[start] if start < len(new_lines) else len(new)
            yield at, lines[-1] + 1 if lines else at, gone
        else:
            for _, group in groupby(enumerate(lines), key=lambda pair: pair[1] - pair[0]):
                paragraph = [line for _, line in group]
                yield paragraph[0], paragraph[-1] + 1, []


def body_of(layout: Layout, section: Section | None) -> range:
    if section is None:
        first, last = layout.lines.frontmatter or (0, 0)
        return range(first + 1, last)
    extent = layout.extents[section.line]
    return range(extent.start, extent.end)


def comparable(row: str) -> str:
    """Editors trim trailing spaces, renumber lists and swap their markers as they save."""
    return _LIST_MARKER.sub(r"\1-", row.rstrip())


def occurrences(rows: Sequence[str], span: range, wanted: Sequence[str]) -> list[int]:
    wanted = [comparable(row) for row in wanted]
    hint = wanted[0][-20:].rpartition(" ")[2]
    return [
        line
        for line in range(span.start, span.stop - len(wanted) + 1)
        if hint in rows[line] and all(comparable(rows[line + n]) == row for n, row in enumerate(wanted))
    ]


def nearest(rows: Sequence[str], lines: range) -> str:
    return next((comparable(rows[line])[:200] for line in lines if not is_blank(rows[line])), "")
