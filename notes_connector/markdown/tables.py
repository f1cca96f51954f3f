"""The cells of a section's tables, each with the name of its column."""

from collections.abc import Iterator

from notes_connector.core.regexes import regex
from notes_connector.markdown.inline import plain
from notes_connector.markdown.outline import Passage, Section

_CELL_BAR = regex(r"(?<!\\)\|")


def table_rows(section: Section) -> Iterator[tuple[Passage, list[tuple[str, str]]]]:
    """Each row with its columns' names and its cells as written. A table's head has none."""
    names, last = [], -2
    for row in (one for one in section.passages if one.raw.startswith("|")):
        cells = [cell.strip() for cell in _CELL_BAR.split(row.raw.removesuffix("|"))[1:]]
        is_head, last = row.line > last + 2, row.line
        if is_head:
            names = list(map(plain, cells))
        yield row, [] if is_head else list(zip(names, cells, strict=False))
