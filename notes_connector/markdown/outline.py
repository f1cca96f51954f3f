"""A note as sections, with the bullets and passages that a reader sees in each."""

import re
import threading
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from notes_connector.markdown.blocks import MATH_FILLER, Block, Document
from notes_connector.markdown.headings import BOTH_SIDES, OPPOSITES, heading_key
from notes_connector.markdown.inline import plain, wikilinks
from notes_connector.markdown.size_limit import check_size

__all__ = ["Bullet", "Outline", "Passage", "Section", "heading_key", "parse"]

ITEM_START = re.compile(r"(?P<marker>[-*+]|\d{1,9}[.)])(?P<gap>[ \t]*)(?:\[(?P<box>[^\[\]])\](?:[ \t]+|$))?")
_ATX_MARKS = re.compile(r"^#+|(?<=[ \t])#+$")
_CALLOUT = re.compile(r"^\[![^\]]*\][+-]?")
_CELL_BAR = re.compile(r"(\[\[[^\[\]]*\]\]|\\.)|\|")
_NOT_PROSE = re.compile(r"<(?:script|style|\?|!)", re.IGNORECASE)
_CACHED_PARSES = 8
_CACHED_CHARACTERS = 400_000


@dataclass(frozen=True, slots=True)
class Passage:
    text: str
    raw: str
    line: int


@dataclass(frozen=True, slots=True)
class Bullet:
    text: str
    raw: str
    line: int
    checked: bool | None = None
    depth: int = 0
    links: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Section:
    """A heading and what is under it, up to the next heading of any level."""

    path: tuple[str, ...]
    level: int
    line: int
    bullets: tuple[Bullet, ...] = ()
    passages: tuple[Passage, ...] = ()
    heading: str = ""  # as written


@dataclass(frozen=True)
class Outline:
    sections: tuple[Section, ...]

    def find(self, location: Sequence[str]) -> Section | None:
        """The section at this path, which may skip levels. Fewest skips wins, then exact spelling, then the first."""
        if not location:
            return self.sections[0]
        keys = [heading_key(heading) for heading in location]
        found = [section for section in self.sections if _is_at(section, keys)]
        if not found and keys[0] == BOTH_SIDES and keys[1:2] and keys[1] in OPPOSITES:
            return self.find(location[1:])
        return min(found, key=lambda s: (len(s.path), -len({*s.path, s.heading}.intersection(location))), default=None)


def _is_at(section: Section, keys: list[str]) -> bool:
    if not section.path or keys[-1] not in (heading_key(section.path[-1]), heading_key(section.heading)):
        return False
    above = [heading_key(heading) for heading in section.path[:-1]]
    sides = [key for key in above if key in OPPOSITES]
    if sides and sides[-1] not in keys and keys[-1] not in OPPOSITES and OPPOSITES[sides[-1]] in keys:
        return False
    remaining = iter(above)
    return all(key in remaining for key in keys[:-1])


@dataclass(slots=True)
class Extent:
    """The lines of a section's body, counted from 0, and its top-level blocks."""

    start: int
    end: int
    blocks: list[Block] = field(default_factory=list)


class Layout:
    """An outline together with the lines and blocks that it was read from, for the functions that edit."""

    def __init__(self, text: str) -> None:
        self.document = Document(text)
        self.lines = self.document.lines
        self.extents: dict[int, Extent] = {}  # by the section's line
        self.outline = Outline(tuple(self._read_sections()))

    def _read_sections(self) -> Iterator[Section]:
        above: list[tuple[int, str]] = []
        line, heading, extent = 0, "", Extent(self.lines.body, len(self.lines))
        for block in self.document.blocks:
            written = self._heading_text(block) if block.kind == "heading" else None
            if written is None:
                extent.blocks.append(block)
                continue
            extent.end = block.start
            yield self._section(above, line, heading, extent)
            level = {"=": 1, "-": 2}.get(block.markup, len(block.markup))
            above = [*(parent for parent in above if parent[0] < level), (level, plain(written))]
            line, heading = block.start + 1, written
            extent = Extent(self.document.past_span(block.end), len(self.lines))
        yield self._section(above, line, heading, extent)

    def _heading_text(self, block: Block) -> str | None:
        shown = self.document.shown
        if block.markup.startswith("#"):
            if self.document.in_span[block.start]:
                return None
            return _ATX_MARKS.sub("", shown[block.start][block.column :].strip(" \t")).strip()
        text = " ".join(row.strip() for row in shown[block.start : block.end - 1]).strip()
        is_math = MATH_FILLER in text or (text.startswith("$$") and text.endswith("$$"))
        return None if is_math or not text or self.document.in_span[block.end - 1] else text

    def _section(self, above: list[tuple[int, str]], line: int, heading: str, extent: Extent) -> Section:
        self.extents[line] = extent
        bullets: list[Bullet] = []
        passages: list[Passage] = []
        self._read_blocks(extent.blocks, 0, bullets, passages)
        path = tuple(name for _, name in above)
        return Section(path, above[-1][0] if above else 0, line, tuple(bullets), tuple(passages), heading)

    def _read_blocks(self, blocks: list[Block], depth: int, bullets: list[Bullet], passages: list[Passage]) -> None:
        for block in blocks:
            if block.kind == "list":
                for item in block.children:
                    if bullet := self._bullet(item, depth):
                        bullets.append(bullet)
                    rest = item.children[1:] if own_text(item) else item.children
                    self._read_blocks(rest, depth + 1, bullets, passages)
            else:
                passages += (passage for passage in self._passages(block) if passage.text)

    def _bullet(self, item: Block, depth: int) -> Bullet | None:
        start = ITEM_START.match(self.lines.rows[item.start], item.column)
        if start is None or (words := own_text(item)) is None:
            return None
        column = start.end() if words.start == item.start else words.column
        end = words.end - (words.kind == "heading" and words.markup in "=-")  # an empty child reads as an underline
        shown = _join(self.document.shown, words.start, end, column)
        if not (text := plain(shown)):
            return None
        checked = None if start["box"] is None else start["box"] in "xX-"
        raw = _join(self.lines.rows, words.start, end, column)
        raw = text if raw == text else raw  # most are alike, and parsed notes are kept
        return Bullet(text, raw, item.start + 1, checked, depth, wikilinks(shown))

    def _passages(self, block: Block) -> Iterator[Passage]:
        rows, shown = self.lines.rows, self.document.shown
        if block.kind == "table":
            for line in (block.start, *range(block.start + 2, block.end)):
                cells = _CELL_BAR.sub(lambda bar: bar[1] or "\n", shown[line].lstrip(" \t>")).split("\n")
                yield Passage(", ".join(filter(None, map(plain, cells))), rows[line].strip(), line + 1)
        elif block.kind == "quote":
            inside: list[Bullet | Passage] = []
            self._read_blocks(block.children, 0, inside, inside)  # type: ignore[arg-type]
            text = _CALLOUT.sub("", "; ".join(part.text for part in inside)).lstrip("; ")
            yield Passage(text, "\n".join(rows[block.start : block.end]).strip(), block.start + 1)
        elif block.kind in ("paragraph", "heading", "html") and not _NOT_PROSE.match(shown[block.start].lstrip()):
            text = _join(shown, block.start, block.end, block.column)
            text = _ATX_MARKS.sub("", text) if block.markup.startswith("#") else text
            yield Passage(plain(text), _join(rows, block.start, block.end, block.column), block.start + 1)


def own_text(item: Block) -> Block | None:
    """The block that holds a list item's own words."""
    return item.children[0] if item.children and item.children[0].kind in ("paragraph", "heading") else None


def _join(rows: list[str], start: int, end: int, column: int) -> str:
    first = rows[start][column:]
    if end > start + 1:
        first = "\n".join([first, *(row.lstrip(" \t>") for row in rows[start + 1 : end])])
    return first.strip()


_recent: dict[str, Layout] = {}
_recent_lock = threading.Lock()


def lay_out(text: str) -> Layout:
    """The layout of this text. The last few are kept, since a command reads, edits and re-reads one note."""
    with _recent_lock:
        if layout := _recent.pop(text, None):
            _recent[text] = layout
            return layout
        while len(_recent) >= _CACHED_PARSES or (len(_recent) > 1 and sum(map(len, _recent)) > _CACHED_CHARACTERS):
            del _recent[next(iter(_recent))]
    check_size(len(text))
    layout = Layout(text)
    with _recent_lock:
        _recent[text] = layout
    return layout


def parse(text: str) -> Outline:
    """Raises Unplaceable for a note past the limits of size or nesting."""
    return lay_out(text).outline
