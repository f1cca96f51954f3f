"""A note cut into lines as Markdown cuts it. `str.splitlines` would also cut at form feeds and U+2028."""

from array import array
from collections.abc import Iterator, Sequence
from itertools import accumulate, chain
from typing import Any

from notes_connector.core.regexes import regex

BOM = "\ufeff"
_BATCH = 50_000  # characters
_LINE = regex(r"[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]+")
_OTHER_ENDS = "\v\f\x1c\x1d\x1e\x85\u2028\u2029"  # where only `str.splitlines` cuts
_FENCE = regex(r"---[ \t]*")
_OPENING_FENCE = regex(r"\ufeff?[ \t\r\n]*---")
_CLOSING_FENCE = regex(r"[\r\n]---[ \t]*(?![^\r\n])")
_YAML_KEY = regex(r"[\w\"'][^:]*:(\s|$)")


def split_lines(text: str) -> list[str]:
    """Lines with their ends."""
    has_others = any(end in text for end in _OTHER_ENDS)
    return _LINE.findall(text) if has_others else text.splitlines(keepends=True)


def in_batches(text: str, start: int = 0) -> Iterator[list[str]]:
    """Lines with their ends, some hundreds at a time, so that those of a big note needn't all be held."""
    while start < len(text):
        end = text.find("\n", start + _BATCH) + 1 or len(text)
        yield split_lines(text[start:end])
        start = end


def without_common_ends(one: str, other: str) -> tuple[int, str, str]:
    """How many lines at the top were left out, and what is left of each once most of what they share is."""
    head = tail = 0
    while (end := one.find("\n", head + _BATCH) + 1) and other.startswith(one[head:end], head):
        head = end
    while (start := one.rfind("\n", head, max(head, len(one) - tail - _BATCH))) >= 0:
        if not other.endswith(one[start : len(one) - tail + 1], head, len(other) - tail + 1):
            break
        tail = len(one) - start - 1
    lines = one.count("\n", 0, head) + one.count("\r", 0, head) - one.count("\r\n", 0, head)
    return lines, one[head : len(one) - tail], other[head : len(other) - tail]


def top_of(text: str) -> str:
    """As much of a note as could be frontmatter."""
    opening = _OPENING_FENCE.match(text)
    closing = opening and _CLOSING_FENCE.search(text, opening.end())
    return text[: closing.end()] if closing else ""


def is_blank(line: str) -> bool:
    return not line.strip(" \t")


class _Rows(Sequence[str]):
    """Cut from the text as they are asked for: held as strings, they would take twice its room."""

    def __init__(self, text: str, starts: Sequence[int]) -> None:
        self._text, self._starts = text, starts

    def __len__(self) -> int:
        return len(self._starts) - 1

    def __iter__(self) -> Iterator[str]:
        return (line.rstrip("\r\n") for batch in in_batches(self._text, self._starts[0]) for line in batch)

    def __getitem__(self, at: Any) -> Any:
        if isinstance(at, slice):
            return [self[line] for line in range(len(self))[at]]
        line = at if at >= 0 else range(len(self))[at]
        return self._text[self._starts[line] : self._starts[line + 1]].rstrip("\r\n")


def rows_of(text: str, starts: Sequence[int]) -> Sequence[str]:
    """The lines that begin at these offsets, without their ends. A slice of them is a list."""
    rows = _Rows(text, starts)
    return rows if len(text) > _BATCH else list(rows)


class Lines:
    """Lines without their ends or a byte order mark, counted from 0, and where each lies in the text."""

    def __init__(self, text: str) -> None:
        self.text = text
        first = int(text.startswith(BOM))
        self.starts = array("l", accumulate(map(len, chain.from_iterable(in_batches(text, first))), initial=first))
        self.rows = rows_of(text, self.starts)
        self.frontmatter = self._find_frontmatter()  # the lines of its two fences
        self.body = self.frontmatter[1] + 1 if self.frontmatter else 0

    def __len__(self) -> int:
        return len(self.rows)

    def end_of(self, line: int) -> int:
        """The offset just before this line's line end."""
        return self.starts[line] + len(self.rows[line])

    def newline(self, before: int) -> str:
        """The line end in use just above this line."""
        for line in (before - 1, before - 2, before):
            if 0 <= line < len(self) and (ending := self.text[self.end_of(line) : self.starts[line + 1]]):
                return ending
        return "\n"

    def splice(self, start: int, end: int, rows: Sequence[str]) -> str:
        """The text with lines `start` to `end` replaced by these."""
        newline = self.newline(start)
        unended = bool(rows) and start > 0 and self.end_of(start - 1) == self.starts[start]
        added = newline * unended + "".join(row + newline for row in rows)
        return self.text[: self.starts[start]] + added + self.text[self.starts[end] :]

    def _find_frontmatter(self) -> tuple[int, int] | None:
        first = next((line for line, row in enumerate(self.rows) if not is_blank(row)), None)
        if first is None or not _FENCE.fullmatch(self.rows[first]):
            return None
        if first and not _YAML_KEY.match("".join(self.rows[first + 1 : first + 2])):
            return None  # after blank lines, dashes are a rule unless properties follow
        closers = (line for line in range(first + 1, len(self)) if _FENCE.fullmatch(self.rows[line]))
        last = next(closers, None)
        return None if last is None else (first, last)
