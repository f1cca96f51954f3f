"""Take a described change back out of a note that has been edited since."""

from collections.abc import Sequence
from itertools import takewhile

from notes_connector.core.errors import Unplaceable
from notes_connector.markdown.changes import BULLET, Change, body_of, comparable, nearest, occurrences
from notes_connector.markdown.frontmatter import read_entries
from notes_connector.markdown.headings import heading_key
from notes_connector.markdown.lines import Lines, is_blank, top_of
from notes_connector.markdown.outline import Layout, Section, lay_out
from notes_connector.markdown.properties import read_frontmatter
from notes_connector.markdown.targets import subsections


def undo_changes(changes: Sequence[Change], text: str) -> str | None:
    """The note with all of these changes reversed, or None if one of them is gone."""
    if not changes:
        return None
    current = text
    for change in reversed(changes):
        undone = _undo(change, lay_out(text))
        if undone is None:
            return None
        text = undone
    return None if _harms_properties(current, text, sum(change.path is None for change in changes)) else text


def _undo(change: Change, layout: Layout) -> str | None:
    lines, rows = layout.lines, layout.lines.rows
    homes = _homes(change, layout)
    if not homes:
        return None
    if not change.new:
        span = body_of(layout, homes[0])
        if len(occurrences(rows, span, change.old)) > change.count:
            return None  # it was put back by hand
        return _put_back(change, layout, homes[0])
    found = [(line, home) for home in homes for line in occurrences(rows, body_of(layout, home), change.new)]
    if len(found) < change.count or not found:
        return None  # what is left is a twin that was there before
    line, home = max(found, key=lambda spot: (_likeness(change, rows, spot[0], body_of(layout, spot[1])), spot[0]))
    end = line + len(change.new)
    if home and not change.old and BULLET.match(change.new[0]):
        children = _children(rows, line, range(end, body_of(layout, home).stop))
        text = lines.splice(line, end + len(children), children)
    else:
        text = lines.splice(line, end, change.old)
    if home is None:
        return _without_empty_frontmatter(text) if change.made else text
    return _without_empty_headings(text, home.line, change.made)


def _homes(change: Change, layout: Layout) -> Sequence[Section | None]:
    """The sections that the change could be in now: by path, with or without a title, or by place if renamed."""
    if change.path is None:
        return [None] if layout.lines.frontmatter else []
    sections = layout.outline.sections
    keys = [heading_key(heading) for heading in change.path]
    paths = [[heading_key(heading) for heading in section.path] for section in sections]
    same = [section for section, path in zip(sections, paths, strict=True) if path == keys]
    index, total = change.position
    if same:
        return sorted(same, key=lambda section: section not in sections[index : index + 1])
    titles_added = len(sections) - total
    if not keys or abs(titles_added) > 1:
        return []
    path = paths[index + titles_added]
    fits = {0: len(path) == len(keys), 1: path[1:] == keys, -1: bool(path) and path == keys[1:]}
    return [sections[index + titles_added]] if fits[titles_added] else []


def _likeness(change: Change, rows: Sequence[str], line: int, span: range) -> int:
    above = nearest(rows, range(line - 1, span.start - 1, -1))
    return (above == change.above) + (nearest(rows, range(line + len(change.new), span.stop)) == change.below)


def _put_back(change: Change, layout: Layout, section: Section | None) -> str:
    """Restore removed lines beside an old neighbour, never inside code or between a bullet and its children."""
    rows, span = layout.lines.rows, body_of(layout, section)
    anchors = [bullet.line - 1 for bullet in section.bullets] if section else span
    lines = {comparable(rows[line])[:200]: line for line in reversed(anchors)}
    if change.above in lines:
        depth = _indent(change.old[0])
        outside = (n for n in range(lines[change.above] + 1, span.stop) if _indent(rows[n]) <= depth)
        line = layout.document.past_span(next(outside, span.stop))
        if line == span.stop or is_blank(rows[line]) or BULLET.match(rows[line]) or depth or section is None:
            return layout.lines.splice(line, line, change.old)
    if change.below in lines:
        return layout.lines.splice(lines[change.below], lines[change.below], change.old)
    line = layout.document.content_end(span.start, span.stop) if change.above else span.start
    before = [""] * (section is not None and line > span.start)
    after = [""] * (line < span.stop and not is_blank(rows[line]) and not BULLET.match(rows[line]))
    return layout.lines.splice(line, line, before + change.old + after)


def _children(rows: Sequence[str], bullet: int, below: range) -> list[str]:
    """What was typed under a bullet since, one level up, so that it doesn't pass to the bullet before."""
    depth = _indent(rows[bullet])
    deeper = list(takewhile(lambda row: not is_blank(row) and _indent(row) > depth, (rows[line] for line in below)))
    return [rows[bullet][:depth] + row[min(_indent(row), _indent(deeper[0])) :] for row in deeper]


def _indent(row: str) -> int:
    return len(row) - len(row.lstrip(" \t"))


def _without_empty_headings(text: str, line: int, made: int) -> str:
    """Take out the headings that were made for a bullet, from the innermost, while nothing else is under them."""
    for _ in range(made):
        layout = lay_out(text)
        section = next(s for s in reversed(layout.outline.sections) if s.line <= line)
        rows, span = layout.lines.rows, body_of(layout, section)
        if not section.path or subsections(layout, section) or nearest(rows, span):
            break
        start = section.line - 1
        start -= start > 0 and is_blank(rows[start - 1])
        text, line = layout.lines.splice(start, span.start, []), start
    return text


def _without_empty_frontmatter(text: str) -> str:
    lines = Lines(text)
    return lines.splice(0, 2, []) if lines.frontmatter == (0, 1) else text


def _harms_properties(before: str, after: str, changes: int) -> bool:
    """Whether undoing these changes to the frontmatter broke it, or reached into other properties."""
    old, new = ({key: found.values for key, found in read_frontmatter(text).items()} for text in (before, after))
    altered = sum(old.get(key) != new.get(key) for key in old.keys() | new.keys())
    return altered > changes or (_is_valid(before) and not _is_valid(after))


def _is_valid(text: str) -> bool:
    try:
        read_entries(Lines(top_of(text)))
    except Unplaceable:
        return False
    return True
