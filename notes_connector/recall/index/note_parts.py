"""Cuts a big note into parts that read the same alone, so that after an edit only one or two are read again."""

import hashlib
import zlib
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from notes_connector.core.regexes import regex
from notes_connector.markdown.blocks import UNREAD
from notes_connector.markdown.outline import Layout, lay_out
from notes_connector.markdown.stretches import BIG_CHARACTERS

# A line's own text decides whether a part starts there, so an edit doesn't move the cuts after it.
ONE_LINE_IN = 64
FEWEST_LINES = 40
MOST_LINES = 1000
_ITEM = regex(r"[-*+] +[^\s*_-]")


class Part(NamedTuple):
    text: str  # under the headings that it lies beneath
    shift: int  # from its own lines to the note's


def parts_of(text: str) -> dict[bytes, Part]:
    """By a digest of their text. Raises Unplaceable for a note past the limits of size or nesting."""
    parts: dict[bytes, Part] = {}
    seen: Counter[bytes] = Counter()
    for part in _cut(lay_out(text)) if len(text) > BIG_CHARACTERS else [Part(text, 0)]:
        digest = hashlib.blake2b(part.text.encode(errors="surrogatepass"), digest_size=12).digest()
        seen[digest] += 1
        parts[b"%b%d" % (digest, seen[digest])] = part
    return parts


def _cut(layout: Layout) -> Iterator[Part]:
    rows = layout.lines.rows
    above: list[tuple[int, str]] = []
    start, opening = 0, list[str]()
    for section in layout.outline.sections:
        if section.level:
            above = [*(one for one in above if one[0] < section.level), (section.level, section.heading)]
        for line in _block_starts(layout, section.line):
            is_chosen = line - start >= MOST_LINES or not zlib.crc32(rows[line].encode(errors="replace")) % ONE_LINE_IN
            if is_chosen and line - start >= FEWEST_LINES:
                yield Part("\n".join([*opening, *rows[start:line]]), start - len(opening))
                start, opening = line, [*(f"{'#' * level} {heading}" for level, heading in above), ""]
    yield Part("\n".join([*opening, *rows[start:]]), start - len(opening))


def _block_starts(layout: Layout, heading_line: int) -> Iterator[int]:
    """The lines of a section at which a top-level paragraph or item starts, outside code and comments."""
    rows = layout.lines.rows
    for block in layout.extents[heading_line].blocks:
        for line in range(block.start, block.end) if block.kind == UNREAD else ():
            is_start = _ITEM.match(rows[line]) or (rows[line][:1].isalpha() and not rows[line - 1].strip())
            if is_start and not layout.document.in_span[line]:
                yield line
