"""Comments, display math and Templater tags: stretches that may cross lines, and hold no Markdown."""

from collections.abc import Iterator
from typing import NamedTuple

from notes_connector.core.regexes import regex

_OPENER = regex(r"\\.|`+|%%|<!--|<%|\$\$+|\$[^\s$`%][^$`%\n]{0,200}(?<=\S)\$")
_TICKS = regex(r"`+")
_CLOSERS = {"%%": "%%", "<!--": "-->", "<%": "%>", "$$": "$$"}
_NEW_BLOCK = regex(r"\n[ \t>]*(?:\n|#{1,6} |[-*+] |\d+[.)] )")
_PARAGRAPH_BREAK = regex(r"\n[ \t>]*\n")


class Span(NamedTuple):
    start: int
    end: int  # past the source's end if it is never closed
    is_comment: bool


class SpanScanner:
    """Finds the spans that open in each block of text in turn, in one pass over the source."""

    def __init__(self, source: str) -> None:
        self._source = source
        self._position = 0
        self._next_closer: dict[str, int] = {}

    def scan(self, start: int, end: int) -> Iterator[Span]:
        unmatched_ticks: set[str] = set()
        self._position = max(self._position, start)
        while found := _OPENER.search(self._source, self._position, end):
            opener, self._position = found[0], found.end()
            if opener[0] == "`" and opener not in unmatched_ticks:
                runs = _TICKS.finditer(self._source, found.end(), end)
                if closing := next((run for run in runs if run[0] == opener), None):
                    self._position = closing.end()
                else:
                    unmatched_ticks.add(opener)
            elif opener in _CLOSERS and (stop := self._span_end(opener, found.start(), end)):
                self._position = stop
                yield Span(found.start(), stop, is_comment=opener != "$$")

    def _span_end(self, opener: str, start: int, block_end: int) -> int | None:
        """Where the span ends, or None if the opener is ordinary text, like "100%%" or a price of "$$"."""
        source, closer = self._source, _CLOSERS[opener]
        close = self._find(closer, start + 2)
        if close < 0:
            spaced = opener == "%%" and source[start - 1 : start].isspace()
            return len(source) + 1 if spaced or (opener != "<%" and self._begins_line(start)) else None
        if opener == "%%" and close > block_end and source[start - 1 : start].isdigit():
            return None
        if opener == "$$" and not self._begins_line(start):
            barrier = _PARAGRAPH_BREAK if self._begins_line(close) else _NEW_BLOCK
            if barrier.search(source, start, close):
                return None
        return close + len(closer)

    def _find(self, closer: str, start: int) -> int:
        known = self._next_closer.get(closer)
        if known is None or 0 <= known < start:
            known = self._next_closer[closer] = self._source.find(closer, start)
        return known

    def _begins_line(self, position: int) -> bool:
        while position and self._source[position - 1] in " \t>":
            position -= 1
        return position == 0 or self._source[position - 1] == "\n"
