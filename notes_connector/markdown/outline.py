"""A note as sections, with the bullets and passages that a reader sees in each."""

import re
import threading
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice
from typing import Any

from notes_connector.core.regexes import regex
from notes_connector.markdown.blocks import MATH_FILLER, UNREAD, Block, Document
from notes_connector.markdown.headings import BOTH_SIDES, OPPOSITES, heading_key
from notes_connector.markdown.inline import plain, wikilinks
from notes_connector.markdown.size_limit import check_size

__all__ = ["Bullet", "Outline", "Passage", "Section", "heading_key", "parse"]

ITEM_START = regex(r"(?P<marker>[-*+]|\d{1,9}[.)])(?P<gap>[ \t]*)(?:\[(?P<box>[^\[\]])\](?:[ \t]+|$))?")
_ATX_MARKS = regex(r"^#+|(?<=[ \t])#+$")
_CALLOUT = regex(r"^\[![^\]]*\][+-]?")
_CELL_BAR = regex(r"(\[\[[^\[\]]*\]\]|\\.)|\|")
_NOT_PROSE = regex(r"<(?:script|style|\?|!)", re.IGNORECASE)
_MAY_BE_LIST = regex(r"(?:^|[\r\n]) {0,3}(?:>[ >]*)?(?:[-*+]|\d+[.)])(?!\S)")
_DIGIT = regex(r"\d")
_LINES_KEPT, _NUMBERED_KEPT, _SECTIONS_KEPT = 100, 20, 60
_ITEMS_KEPT = 50
_WORDS_SOUGHT = 4
_PROOF_LINES = 300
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


_Content = tuple[tuple[Bullet, ...], tuple[Passage, ...]]


@dataclass(frozen=True, slots=True)
class Section:
    """A heading and what is under it, up to the next heading of any level."""

    path: tuple[str, ...]
    level: int
    line: int
    bullets: Sequence[Bullet] = ()
    passages: Sequence[Passage] = ()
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
        self._reader = _Reader(self.document)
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
        path, level = tuple([name for _, name in above]), above[-1][0] if above else 0
        if self.document.is_big:
            bullets, passages = _OnDemand(self._reader, extent.blocks, 0), _OnDemand(self._reader, extent.blocks, 1)
            return Section(path, level, line, bullets, passages, heading)
        return Section(path, level, line, *self._reader.read_all(extent.blocks), heading)

    def abridged(self) -> Outline:
        """The last lines of each section, and of those that have a number or a date for a name, only the last few."""
        sections = self.outline.sections
        numbered = [section.line for section in sections if _DIGIT.search(section.heading)]
        dropped = set(numbered[:-_NUMBERED_KEPT])
        kept = []
        for section in islice((one for one in sections if one.line not in dropped), _SECTIONS_KEPT):
            extent = self.extents[section.line]
            last = (
                one
                for block in extent.blocks
                if block.end > extent.end - _LINES_KEPT
                for one in self.document.opened(block)
            )
            bullets, passages = self._reader.read_all(list(last))
            kept.append(replace(section, bullets=bullets, passages=passages))
        return Outline(tuple(kept))

    def backwards(self, extent: Extent) -> Iterator[Block]:
        """A section's blocks from the last, reading no more of a big note than is taken."""
        for block in reversed(extent.blocks):
            yield from reversed(self.document.opened(block))

    def last_items(self, extent: Extent) -> list[Block]:
        """The items of a section's last list. Of a big note, whose pieces cut lists, at least the last _ITEMS_KEPT."""
        items: list[Block] = []
        for piece in reversed(extent.blocks):
            if items or piece.kind != UNREAD or _MAY_BE_LIST.search(self.document.text_of(piece)):
                for block in reversed(self.document.opened(piece)):
                    goes_on = block.kind == "list" and block.markup == (items or [block])[0].markup
                    if items and not (goes_on and len(items) < _ITEMS_KEPT):
                        return items
                    items = block.children + items if goes_on else items
        return items

    def bullets_like(self, section: Section, *wordings: str) -> Iterator[Bullet]:
        """At least those of its bullets that have the words of one of these. Of a big note, not many more."""
        if not self.document.is_big:
            yield from section.bullets
            return
        starts = (re.findall(r"[^\W_]+", wording)[:_WORDS_SOUGHT] for wording in wordings)
        sought = re.compile(
            "|".join(r"[\W_](?:[^\n]{0,80}?[\W_])??".join(map(re.escape, words)) for words in starts), re.IGNORECASE
        )
        for block in self.extents[section.line].blocks:
            if block.kind != UNREAD or sought.search(self.document.text_of(block)):
                yield from self._reader.read(block)[0]

    def reading(
        self, around: int, length: int, without: range = range(0)
    ) -> tuple[list[tuple[tuple[str, ...], str, int]], str]:
        """Each bullet with its place, and all the prose, leaving out what begins on these lines.

        Of a big note, only within _PROOF_LINES of the `length` lines at `around`. An edit there that changed how
        the rest reads would show within those.
        """
        reach = _PROOF_LINES if self.document.is_big else 2 * len(self.lines.text)
        lines = range(around - reach, around + length + reach + 1)
        bullets: list[tuple[tuple[str, ...], str, int]] = []
        prose: list[str] = []
        for section in self.outline.sections:
            extent = self.extents[section.line]
            if extent.end < lines.start or extent.start > lines.stop:
                continue
            near = (block for block in extent.blocks if block.end >= lines.start and block.start <= lines.stop)
            found = map(self._reader.read, near) if self.document.is_big else [(section.bullets, section.passages)]
            for some, passages in found:
                bullets += ((section.path, b.text, b.depth) for b in some if b.line in lines and b.line not in without)
                prose += (p.text for p in passages if p.line in lines and p.line not in without)
        return bullets, " ".join(prose)


class _Reader:
    """Reads blocks as bullets and passages."""

    def __init__(self, document: Document) -> None:
        self.document = document
        self.lines = document.lines
        self._read: dict[Block, _Content] = {}

    def read(self, block: Block) -> _Content:
        """Kept, for a big note's sections to share."""
        if block not in self._read:
            self._read[block] = self.read_all(self.document.opened(block))
        return self._read[block]

    def read_all(self, blocks: list[Block]) -> _Content:
        bullets: list[Bullet] = []
        passages: list[Passage] = []
        self._read_blocks(blocks, 0, bullets, passages)
        return tuple(bullets), tuple(passages)

    def _read_blocks(self, blocks: list[Block], depth: int, bullets: list[Bullet], passages: list[Passage]) -> None:
        for block in blocks:
            if block.kind == "list":
                for item in block.children:
                    if bullet := self._bullet(item, depth):
                        bullets.append(bullet)
                    rest = item.children[1:] if own_text(item) else item.children
                    self._read_blocks(rest, depth + 1, bullets, passages)
            elif block.kind == "quote":
                self._read_quote(block, depth, bullets, passages)
            else:
                passages += (passage for passage in self._passages(block) if passage.text)

    def _read_quote(self, block: Block, depth: int, bullets: list[Bullet], passages: list[Passage]) -> None:
        """One passage, which keeps a callout's title with its words. Only a list with checkboxes stands apart."""
        inside: list[Any] = []
        self._read_blocks(block.children, depth, inside, inside)
        if any(isinstance(part, Bullet) and part.checked is not None for part in inside):
            bullets += (part for part in inside if isinstance(part, Bullet))
            inside = [part for part in inside if isinstance(part, Passage)]
        if text := _CALLOUT.sub("", "; ".join(part.text for part in inside)).lstrip("; "):
            passages.append(Passage(text, "\n".join(self.lines.rows[block.start : block.end]).strip(), block.start + 1))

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
        elif block.kind in ("paragraph", "heading", "html") and not _NOT_PROSE.match(shown[block.start].lstrip()):
            text = _join(shown, block.start, block.end, block.column)
            text = _ATX_MARKS.sub("", text) if block.markup.startswith("#") else text
            yield Passage(plain(text), _join(rows, block.start, block.end, block.column), block.start + 1)


class _OnDemand(Sequence[Any]):
    """The bullets or the passages of a big note's section, read a piece at a time as they are reached."""

    __slots__ = ("_all", "_blocks", "_reader", "_which")

    def __init__(self, reader: _Reader, blocks: list[Block], which: int) -> None:
        self._reader, self._blocks, self._which = reader, blocks, which
        self._all: tuple[Any, ...] | None = None

    def __iter__(self) -> Iterator[Any]:
        for block in filter(self._may_hold_any, self._blocks):
            yield from self._reader.read(block)[self._which]

    def __reversed__(self) -> Iterator[Any]:
        for block in filter(self._may_hold_any, reversed(self._blocks)):
            yield from reversed(self._reader.read(block)[self._which])

    def __bool__(self) -> bool:
        return any(True for _ in self)

    def __len__(self) -> int:
        return len(self._whole())

    def __getitem__(self, at: Any) -> Any:
        if isinstance(at, slice) and at.start is not None and at.start < 0 and at.stop is at.step is None:
            return tuple(islice(reversed(self), -at.start))[::-1]
        return self._whole()[at]

    def _may_hold_any(self, block: Block) -> bool:
        is_of_bullets = self._which == 0 and block.kind == UNREAD
        return not is_of_bullets or bool(_MAY_BE_LIST.search(self._reader.document.text_of(block)))

    def _whole(self) -> tuple[Any, ...]:
        if self._all is None:
            self._all = tuple(iter(self))
        return self._all


def own_text(item: Block) -> Block | None:
    """The block that holds a list item's own words."""
    return item.children[0] if item.children and item.children[0].kind in ("paragraph", "heading") else None


def _join(rows: Sequence[str], start: int, end: int, column: int) -> str:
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
