"""The stretches of a big note that can be left unread until they are wanted, because nothing in them reaches out."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence

from notes_connector.core.regexes import regex

BIG_CHARACTERS = 100_000
PIECE_LINES = 200
# A line that may open what runs on past a heading or a blank line, or that may make a heading of the line above.
_REACHING_START = regex(
    r"\n(?:[ \t>]*+(?:(?:[-*+]|\d+[.)])[ \t>]++)*+(?:```|~~~|<)|[ \t]++#++(?!\S)|[ \t]*+[-=:|]++[-=:| \t]*+(?=\n))"
)
_REACHING_MARKS = ("%%", "<!--", "<%", "$$")
_HEADING = regex(r"\n(#{1,6})(?=[ \t\n])")
_NEW_BLOCK = regex(r"#{1,6}(?:[ \t]|$)|[-*+] +[^\s*_-]")


class Stretches:
    def __init__(self, source: str, rows: Sequence[str], starts: Sequence[int]) -> None:
        self._source, self._rows, self._starts = source, rows, starts
        places = [found.start() + 1 for found in _REACHING_START.finditer(source)]
        places += (found.start() for mark in _REACHING_MARKS for found in re.finditer(re.escape(mark), source))
        self._reaching = sorted({0, len(rows), *(bisect_right(starts, place) - 1 for place in places)})
        self._ends: dict[int, int] = {}

    def end_of(self, start: int) -> int:
        """Where the stretch that begins with this block ends: at the last block to begin before a line that reaches."""
        reaching = self._reaching[bisect_left(self._reaching, start)]
        if reaching not in self._ends:
            self._ends[reaching] = next(
                (line for line in range(reaching, start, -1) if self._begins_a_block(line)), start
            )
        return max(start, self._ends[reaching])

    def parts(self, start: int, end: int) -> Iterator[tuple[int, int, str]]:
        """Each heading with its marks, and between them pieces of about PIECE_LINES with none."""
        for found in _HEADING.finditer(self._source, self._starts[start] - 1, self._starts[end]):
            line = bisect_left(self._starts, found.start(1), start)
            yield from self._pieces(start, line)
            yield line, line + 1, found[1]
            start = line + 1
        yield from self._pieces(start, end)

    def _pieces(self, start: int, end: int) -> Iterator[tuple[int, int, str]]:
        while start < end:
            cut = next((line for line in range(start + PIECE_LINES, end) if self._begins_a_block(line)), end)
            yield start, cut, ""
            start = cut

    def _begins_a_block(self, line: int) -> bool:
        """Whether a top-level block, or an item of a top-level list, begins here whatever came before."""
        if line == len(self._rows):
            return True
        row = self._rows[line]
        return bool(_NEW_BLOCK.match(row)) or (row[:1] not in " \t" and not self._rows[line - 1].strip(" \t"))
