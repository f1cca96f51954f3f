"""A note's block structure, from markdown-it's block rules and Obsidian's comments and math."""

from array import array
from bisect import bisect_right
from collections.abc import Callable, Sequence
from functools import cache, partial
from itertools import accumulate, chain
from typing import Any

from markdown_it import MarkdownIt, rules_block
from markdown_it.rules_block import StateBlock

from notes_connector.core.errors import Unplaceable
from notes_connector.core.regexes import regex
from notes_connector.markdown import stretches
from notes_connector.markdown.lines import BOM, Lines, is_blank, rows_of
from notes_connector.markdown.size_limit import MAX_NESTING, check_nesting
from notes_connector.markdown.spans import Span, SpanScanner

MATH_FILLER = "\0"
UNREAD = "unread"  # the kind of a block that stands for a piece of a big note
_KINDS = {
    "bullet_list_open": "list",
    "ordered_list_open": "list",
    "list_item_open": "item",
    "blockquote_open": "quote",
    "paragraph_open": "paragraph",
    "heading_open": "heading",
    "table_open": "table",
    "html_block": "html",
    "code_block": "code",
    "fence": "code",
    "hr": "rule",
}
_NO_CHILDREN: list["Block"] = []
_CONTAINERS = {"root", "list", "item", "quote"}
_CONTAINER_ENDS = {"bullet_list_close", "ordered_list_close", "list_item_close", "blockquote_close"}
_FIRST_INDENT, _INDENT = regex(r"([ \t]+)"), regex(r"\n([ \t]+)")
_WORDS_THEN_BREAK = regex(
    r"(?:[^\W\d_]|\[.\] |\[\[|\*\*\w|\d+[-: ])"  # a start that opens no other block
    r"[^|\n]*+\n(?:\n|[-*+] [^\s-]|#{1,6} |\Z)"
)

_Rule = Callable[[StateBlock, int, int, bool], bool]


class Block:
    """What we keep of a markdown-it token, at a fraction of its size. `column` is where it begins on its first line."""

    __slots__ = ("attrs", "children", "column", "content", "info", "kind", "map", "markup", "meta")

    def __init__(self, kind: str) -> None:
        self.kind = kind
        self.map = [0, 0]
        self.column = 0
        self.markup = ""
        self.children: list[Block] = [] if kind in _CONTAINERS else _NO_CHILDREN

    @property
    def start(self) -> int:
        return self.map[0]

    @property
    def end(self) -> int:
        return self.map[1]


class Document:
    """A note's lines and top-level blocks. `shown` is its lines with comments blanked out, columns unchanged."""

    def __init__(self, text: str, *, whole: bool = False) -> None:
        self.lines = Lines(text)
        self.is_big = len(text) > stretches.BIG_CHARACTERS and not whole
        self.in_span = bytearray(len(self.lines) + 1)  # whether each line begins inside a comment or math
        state = _State(self)
        state.md.block.tokenize(state, self.lines.body, len(self.lines))
        self.blocks = state.root.children
        self.shown = state.shown_rows()

    def opened(self, block: Block) -> list[Block]:
        """The blocks that an unread piece stands for; any other block stands for itself."""
        if block.kind != UNREAD:
            return [block]
        # Under a heading, so that a rule at its top isn't taken for frontmatter.
        blocks = Document("\n".join(["#", *self.lines.rows[block.start : block.end], ""]), whole=True).blocks[1:]
        _shift(blocks, block.start - 1)
        return blocks

    def text_of(self, block: Block) -> str:
        return self.lines.text[self.lines.starts[block.start] : self.lines.starts[block.end]]

    def content_end(self, start: int, end: int) -> int:
        """The line after the last visible one of these, or after the comment that it leaves open."""
        while end > start and is_blank(self.shown[end - 1]):
            end -= 1
        return self.past_span(end)

    def past_span(self, line: int) -> int:
        while self.in_span[line] and line < len(self.lines):
            line += 1
        return line


class _State(StateBlock):
    """markdown-it's parser state, set up a line at a time and building our tree in place of a token list."""

    def __init__(self, document: Document) -> None:
        super().__init__("", _parser(), {}, [])
        rows = document.lines.rows
        text = document.lines.text
        self.src, self.line_starts = text, document.lines.starts
        if not text.endswith("\n") or "\r" in text or text[0] == BOM:
            self.src = text.removeprefix(BOM).replace("\r\n", "\n").replace("\r", "\n")
            self.src += "\n" * (self.src[-1:] not in "\n")
            self.line_starts = array("l", accumulate((len(row) + 1 for row in rows), initial=0))
        numbers: Any = partial(array, "l") if document.is_big else list  # an array is a fifth of the size, but slower
        self.bMarks = numbers(self.line_starts)
        self.eMarks = numbers(chain((start - 1 for start in self.line_starts[1:]), [len(self.src)]))
        self.tShift, self.sCount, self.bsCount = ([0] * len(self.bMarks) for _ in range(3))
        for indent in filter(None, chain([_FIRST_INDENT.match(self.src)], _INDENT.finditer(self.src))):
            line = bisect_right(self.line_starts, indent.start(1)) - 1
            self.tShift[line], self.sCount[line] = len(indent[1]), len(indent[1].expandtabs(4))
        self.stretches = stretches.Stretches(self.src, rows, self.line_starts) if document.is_big else None
        self.lineMax = len(rows)
        self.document = document
        self.scanner = SpanScanner(self.src)
        self.spans: list[Span] = []
        self.patience = 100_000 + 2 * len(rows)
        self.root = Block("root")
        self.open = [self.root]
        self.depth = 0
        self.discarded = Block("")

    def push(self, ttype: str, tag: str, nesting: int) -> Any:
        kind = _KINDS.get(ttype)
        if kind is None:
            if ttype in _CONTAINER_ENDS:
                self.depth -= self.open.pop().kind != "list"
            return self.discarded
        block = Block(kind)
        self.open[-1].children.append(block)
        if kind in _CONTAINERS:
            self.open.append(block)
            self.depth += kind != "list"
            check_nesting(self.depth, self.line + 1)
            block.column = self.column_of(self.line)
        return block

    def column_of(self, line: int) -> int:
        return self.bMarks[line] + self.tShift[line] - self.line_starts[line]

    def skip(self, span: Span) -> None:
        """Keep the block rules from reading the lines of a span that are still to come."""
        rows, starts = self.document.lines.rows, self.line_starts
        first, last = bisect_right(starts, span.start) - 1, bisect_right(starts, span.end) - 1
        if span.is_comment or last > first:
            self.spans.append(span)
        self.document.in_span[first + 1 : last + 1] = b"\1" * (last - first)
        for line in range(max(first + 1, self.line), min(last + 1, len(rows))):
            after = rows[line][span.end - starts[line] :].lstrip(" \t")
            self.bMarks[line] = self.eMarks[line] - len(after)
            self.tShift[line] = 0
            self.sCount[line] = min(self.sCount[line], self.blkIndent)

    def shown_rows(self) -> Sequence[str]:
        if not self.spans:
            return self.document.lines.rows
        pieces, position = [], 0
        for span in self.spans:
            filler = " " if span.is_comment else MATH_FILLER
            blanked = "\n".join(filler * len(row) for row in self.src[span.start : span.end].split("\n"))
            pieces += [self.src[position : span.start], blanked]
            position = span.end
        return rows_of("".join([*pieces, self.src[position:]]), self.line_starts)


def _shift(blocks: list[Block], lines: int) -> None:
    for block in blocks:
        block.map = [block.start + lines, block.end + lines]
        _shift(block.children, lines)


def _unread(state: Any, start: int, end: int, silent: bool) -> bool:
    """Of a big note only the headings are read at once, and whatever could hide or make one. It may end a list."""
    if not state.stretches or len(state.open) > 1 + silent or state.column_of(start) or state.document.in_span[start]:
        return False
    if (stop := state.stretches.end_of(start)) == start:
        return False
    if not silent:
        for first, last, marks in state.stretches.parts(start, stop):
            state.root.children.append(block := Block("heading" if marks else UNREAD))
            block.map, block.markup = [first, last], marks
        state.line = stop
    return True


def _short_paragraph(state: Any, start: int, end: int, silent: bool) -> bool:
    """Most of a note is one line of words before a blank or a bullet, which needs none of the other rules."""
    position = state.bMarks[start] + state.tShift[start]
    found = _WORDS_THEN_BREAK.match(state.src, position)
    if not found or state.sCount[start] - state.blkIndent >= 4:
        return False
    block = state.push("paragraph_open", "p", 1)
    block.map = [start, start + 1]
    state.line = start + 1
    return True


def _count_work(state: Any, start: int, end: int, silent: bool) -> bool:
    """markdown-it re-reads the lines below a quote for each quote above them, which can take quadratic time."""
    state.patience -= 1
    if state.patience < 0:
        raise Unplaceable(f"The quotes near line {start + 1} of the note are too tangled.", "Put blank lines between.")
    return False


def _with_spans(rule: _Rule) -> _Rule:
    """Make a rule for a block of text also find the comments and math that open in it."""

    def read(state: Any, start: int, end: int, silent: bool) -> bool:
        if not (matched := rule(state, start, end, silent)) or silent:
            return matched
        if rule is not rules_block.reference:
            state.open[-1].children[-1].column = state.column_of(start)
        for span in state.scanner.scan(state.bMarks[start], state.eMarks[state.line - 1]):
            state.skip(span)
        return True

    return read


@cache
def _parser() -> MarkdownIt:
    parser = MarkdownIt("commonmark", {"maxNesting": 2 * MAX_NESTING + 10}).enable("table")
    interrupts = ["paragraph", "reference", "blockquote"]
    for name, alt in (
        ("table", interrupts[:2]),
        ("reference", []),
        ("html_block", interrupts),
        ("heading", interrupts),
        ("lheading", []),
        ("paragraph", []),
    ):
        parser.block.ruler.at(name, _with_spans(getattr(rules_block, name)), {"alt": alt})
    parser.block.ruler.before("table", "short_paragraph", _with_spans(_short_paragraph))
    parser.block.ruler.before("short_paragraph", "unread", _unread, {"alt": ["list"]})
    parser.block.ruler.push("count_work", _count_work, {"alt": ["blockquote"]})
    parser.block.ruler.getRules("")  # compiled now, before threads share it
    return parser
