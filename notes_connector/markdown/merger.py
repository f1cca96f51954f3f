"""Puts all of one note into another, each part under the heading that it had."""

from collections.abc import Sequence

from notes_connector.core.errors import Unplaceable
from notes_connector.markdown.bullets import add_bullet
from notes_connector.markdown.frontmatter import read_entries
from notes_connector.markdown.headings import heading_key
from notes_connector.markdown.lines import Lines, is_blank
from notes_connector.markdown.outline import ITEM_START, lay_out
from notes_connector.markdown.properties import LIST_KEYS, property_key, read_frontmatter, set_property
from notes_connector.markdown.targets import find_target


def merge_notes(text: str, title: str, into: str, into_title: str) -> str:
    """Only a bullet or a property that `into` already has is left out."""
    layout = lay_out(text)
    for section in layout.outline.sections:
        extent = layout.extents[section.line]
        path = section.path[1:] if section.path and heading_key(section.path[0]) == heading_key(title) else section.path
        into = _with_rows(into, into_title, path, _trimmed(layout.lines.rows[extent.start : extent.end]))
    return _with_properties(into, into_title, layout.lines)


def _with_rows(text: str, title: str, path: Sequence[str], rows: Sequence[str]) -> str:
    layout = lay_out(text)
    if not rows:
        return text
    if path:
        target = find_target(layout, path, title=title, person=True)
        section = target.section
        headings = [f"{'#' * level} {heading}" for level, heading in enumerate(target.headings, target.level)]
    else:
        section, headings = layout.outline.find([title]) or layout.outline.sections[0], []
    extent = layout.extents[section.line]
    held = layout.lines.rows[extent.start : extent.end]
    if not headings:
        following = [*rows[1:], ""]
        rows = [row for row, after in zip(rows, following, strict=True) if not _is_repeat(row, after, held)]
    end = extent.start + max((at + 1 for at, row in enumerate(held) if not is_blank(row)), default=0)
    goes_on = end == extent.start or (
        rows and ITEM_START.match(rows[0]) and ITEM_START.match(held[end - extent.start - 1])
    )
    gap = [] if headings or goes_on else [""]
    return layout.lines.splice(end, end, [*gap, *headings, *rows]) if rows else text


def _is_repeat(row: str, after: str, held: Sequence[str]) -> bool:
    return row in held and row.startswith(("- ", "* ", "+ ")) and (not after or bool(ITEM_START.match(after)))


def _with_properties(text: str, title: str, source: Lines) -> str:
    """A value that differs from the one already there becomes a bullet, so that neither is lost."""
    theirs, entries = read_frontmatter(source.text), read_entries(source)
    if not entries:
        return text
    starts = [source.frontmatter[0] + 1, *(key.line for key, _ in entries[1:])]  # type: ignore[index]
    for (key, _), start, end in zip(entries, starts, [*starts[1:], source.body - 1], strict=True):
        name, rows = property_key(key.value), source.rows[start:end]
        ours, values = read_frontmatter(text).get(name), theirs[name].values
        if ours is None:
            lines = Lines(text)
            closing = lines.frontmatter[1] if lines.frontmatter else 0
            text = lines.splice(closing, closing, rows if lines.frontmatter else ["---", *rows, "---"])
        elif name in LIST_KEYS or (len(rows) == len(values) == 1 and not any(ours.values)):
            for value in filter(None, values):
                text = set_property(text, key.value, value).text
        elif ours.raw != theirs[name].raw and (any(values) or len(rows) > 1):
            text = add_bullet(text, (), f"Other {' '.join(rows)}", title=title, person=True).text
    try:
        read_entries(Lines(text))
    except Unplaceable:
        raise Unplaceable("The two notes' properties can't be put together.", "Merge them in Obsidian.") from None
    return text


def _trimmed(rows: Sequence[str]) -> Sequence[str]:
    filled = [at for at, row in enumerate(rows) if not is_blank(row)]
    return rows[filled[0] : filled[-1] + 1] if filled else []
