"""The spots where a bullet could go, best first, and the proof that it reads back from the one taken."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice, product

from notes_connector.core.errors import Unplaceable
from notes_connector.core.regexes import regex
from notes_connector.markdown.blocks import Block
from notes_connector.markdown.edit import Edit
from notes_connector.markdown.inert import make_inert
from notes_connector.markdown.lines import is_blank
from notes_connector.markdown.outline import ITEM_START, Extent, Layout, Section, lay_out
from notes_connector.markdown.targets import Target, has_plugin

_MARKERS = ("- ", "-   ")  # the wide one doesn't take in a slightly indented line below it
_FOOTER = regex(r" {0,3}\[\^[^\]]+\]:")
_OPENS_FOLD = regex(r" {0,3}<details\b(?!.*</details>)", re.DOTALL)
_CLOSING_HASHES = regex(r"(?<= )#+$")
_ATX_HEADING = regex(r"#{1,6}[ \t]")


@dataclass(frozen=True)
class NewItem:
    """A list item as Markdown: its first line after the marker and checkbox, and its other lines, unindented."""

    first: str
    text: str  # as it reads
    box: str | None = None  # the checkbox's character; "" for none; None to follow the list
    rest: tuple[str, ...] = ()


def insert_item(layout: Layout, target: Target, item: NewItem) -> Edit:
    """Make one insertion, in the first spot from which the item reads back with all else as it was."""
    spots = _under_new_headings if target.headings else _in_section
    for text, line in spots(layout, target, item):
        if home := _reads_back(layout, lay_out(text), target, item, line + 1):
            return Edit(text, True, home.path, line + 1, item.text)
    raise Unplaceable(
        f"A bullet wouldn't be visible after line {target.section.line or 1} of the note.",
        "Close the comment or code block that is open there.",
    )


def item_end(layout: Layout, item: Block) -> int:
    """The line after a list item, its children and the comments indented under it."""
    document, rows = layout.document, layout.lines.rows
    end = document.content_end(item.start + 1, item.end)
    while end < item.end and rows[end].startswith((" ", "\t")) and not is_blank(rows[end]):
        end = document.past_span(end + 1)
    return end


def quote_marks(layout: Layout, item: Block) -> str:
    """What the lines of an item in a callout or a quote begin with, up to the last `>`."""
    opening = layout.lines.rows[item.start][: item.column]
    return opening[: opening.rfind(">") + 1]


def _in_section(layout: Layout, target: Target, item: NewItem) -> Iterator[tuple[str, int]]:
    extent = layout.extents[target.section.line]
    if items := layout.last_items(extent) or _in_a_callout(layout, extent, item):
        yield from _in_placeholder(layout, items, item)
        last = items[-1]
        rows = _rows(item, *_next_marker(layout, items))
        for line in (item_end(layout, last), last.start):  # before the last item, if that leaves a comment open
            yield layout.lines.splice(line, line, rows), line
            yield layout.lines.splice(line, line, [*rows, ""]), line
    for marker, line in product(_MARKERS, _ends(layout, extent, _prose_end(layout, extent))):
        rows = _rows(item, marker, has_plugin(layout, "kanban"))
        before = [""] * (line > extent.start and not is_blank(layout.lines.rows[line - 1]))
        following = "".join(layout.lines.rows[line : line + 1])
        after = [""] * (not is_blank(following) and not _ATX_HEADING.match(following))
        yield layout.lines.splice(line, line, before + rows + after), line + len(before)


def _in_a_callout(layout: Layout, extent: Extent, item: NewItem) -> list[Block]:
    """The checkboxes that end a callout, if that is all that the section holds and the item may be one more."""
    blocks = list(islice(layout.backwards(extent), 2))
    if item.box == "" or item.rest or [block.kind for block in blocks] != ["quote"]:
        return []
    items = [one for block in blocks[0].children[-1:] if block.kind == "list" for one in block.children]
    return items if items and _next_marker(layout, items)[1] else []


def _in_placeholder(layout: Layout, items: list[Block], item: NewItem) -> Iterator[tuple[str, int]]:
    """Fill the first of the empty bullets that end a list."""
    lines, empty = layout.lines, None
    for candidate in reversed(items):
        start = ITEM_START.fullmatch(lines.rows[candidate.start], candidate.column)
        if start is None or item_end(layout, candidate) > candidate.start + 1:
            break
        empty = candidate.start, start
    if empty is None or item.rest or (item.box is not None and item.box != (empty[1]["box"] or "")):
        return
    line, start = empty
    marker_end = len(lines.rows[line].rstrip(" \t"))
    spaced = marker_end < start.end()
    offset = lines.starts[line] + marker_end + spaced
    for ending in ("", lines.newline(line + 1)):
        yield lines.text[:offset] + " " * (not spaced) + item.first + ending + lines.text[offset:], line


def _under_new_headings(layout: Layout, target: Target, item: NewItem) -> Iterator[tuple[str, int]]:
    rows, extent = layout.lines.rows, layout.extents[target.section.line]
    lines_above = [
        rows[section.line - 2] for section in layout.outline.sections if section.line - 1 > layout.lines.body
    ]
    gap = [""] * (2 * sum(map(is_blank, lines_above)) >= len(lines_above))
    headings: list[str] = []
    for level, heading in enumerate(target.headings, target.level):
        headings += [*gap * bool(headings), "#" * level + " " + _CLOSING_HASHES.sub(r"\\\g<0>", make_inert(heading))]
    ends = _ends(layout, extent, _written_end(layout, extent))
    siblings = [
        s.line - 1 for s in layout.outline.sections if s.level == target.level and s.line <= target.section.line
    ]
    for marker, line in product(_MARKERS, ends + siblings[-1:]):
        bullet = _rows(item, marker, has_plugin(layout, "kanban"))
        follows_text = line > layout.lines.body and not is_blank(rows[line - 1])
        precedes_text = line < len(rows) and not is_blank(rows[line])
        for space in (gap, [""])[: 2 - len(gap)]:
            above = space * follows_text + headings
            yield layout.lines.splice(line, line, above + bullet + space * precedes_text), line + len(above)


def _prose_end(layout: Layout, extent: Extent) -> int:
    """The end of a section's text, before the comments, footnotes and rules that close it."""
    for block in layout.backwards(extent):
        end = layout.document.content_end(block.start, block.end)
        is_comment = all(map(is_blank, layout.document.shown[block.start : end]))
        opens_fold = _OPENS_FOLD.match("\n".join(layout.lines.rows[block.start : end]))
        if not (is_comment or opens_fold or block.kind == "rule" or _FOOTER.match(layout.lines.rows[block.start])):
            return end
    return extent.start


def _written_end(layout: Layout, extent: Extent) -> int:
    """The end of all that a section holds, before the data that a plugin keeps last in the note."""
    rows, end = layout.lines.rows, extent.end
    if has_plugin(layout, "kanban") or has_plugin(layout, "excalidraw"):
        return layout.document.content_end(extent.start, end)
    end = next((line for line in range(extent.start, end) if rows[line].startswith("%% kanban:settings")), end)
    while end > extent.start and is_blank(rows[end - 1]):
        end -= 1
    return end


def _ends(layout: Layout, extent: Extent, best: int) -> list[int]:
    """The best line, then the ones before a last block that is never closed, then the top of the section."""
    spots = [best]
    for block in islice(layout.backwards(extent), 1):
        start = block.children[-1].start if block.kind == "list" else block.start
        if layout.document.in_span[-1]:
            spots.append(layout.document.in_span.rindex(0))
        while start > extent.start and is_blank(layout.lines.rows[start - 1]):
            start -= 1
        spots.append(start)
    return [line for line in dict.fromkeys([*spots, extent.start]) if not layout.document.in_span[line]]


def _next_marker(layout: Layout, items: list[Block]) -> tuple[str, bool]:
    """How the next item of this list begins, and whether it is a task."""
    rows = layout.lines.rows
    *earlier, last = (match for item in items[-2:] if (match := ITEM_START.match(rows[item.start], item.column)))
    marker = last["marker"]
    if marker[0].isdigit() and not (earlier and earlier[0]["marker"] == marker):
        marker = str(min(int(marker[:-1]) + 1, 999_999_999)).zfill(len(marker) - 1) + marker[-1]
    gap = last["gap"] if last["gap"] == "\t" or 0 < len(last["gap"].expandtabs()) <= 3 else " "
    indent = last.string[: last.start()]
    return ("" if indent.strip(" \t>") else indent) + marker + gap, last["box"] is not None


def _rows(item: NewItem, marker: str, is_task: bool) -> list[str]:
    box = " " * is_task if item.box is None else item.box
    indent = " " * len(marker.expandtabs(4))
    rest = [row if is_blank(row) or (row[0] == "\t" and len(indent) <= 4) else indent + row for row in item.rest]
    return [marker + (f"[{box}] " if box else "") + item.first, *rest]


def _reads_back(before: Layout, after: Layout, target: Target, item: NewItem, line: int) -> Section | None:
    """The item's section, if the item is the only thing that a reader would find changed."""
    sections = after.outline.sections
    index = sum(section.line < line for section in sections) - 1
    home, first_new = sections[index], index + 1 - len(target.headings)
    kept = sections[:first_new] + sections[index + 1 :]
    if [section.path for section in kept] != [section.path for section in before.outline.sections]:
        return None
    if home.path[: len(home.path) - len(target.headings)] != target.parent_path:
        return None
    if not any((bullet.line, bullet.depth, bullet.text) == (line, 0, item.text) for bullet in reversed(home.bullets)):
        return None
    added = range(line, line + 1 + len(item.rest))
    growth = len(after.lines) - len(before.lines)
    return home if after.reading(line, growth, without=added) == before.reading(line, 0) else None
