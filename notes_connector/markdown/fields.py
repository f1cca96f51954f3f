"""Dataview's inline fields: `Key:: value` on a line of its own, or in brackets within one."""

from collections.abc import Iterator
from typing import NamedTuple

from notes_connector.core.regexes import regex
from notes_connector.markdown.blocks import Block, Document
from notes_connector.markdown.inline import without_code

_NAME = r"[*_]{0,3}(?P<name>[^\W_][\w /'’-]{0,60}?)[*_]{0,3} ?::(?:[*_]{1,3}(?= |$))?"
_WHOLE_LINE = regex(rf"[ \t>]*+(?:(?:[-*+]|\d+[.)])[ \t]++(?:\[.\] )?)?(?:[^\w\s\[(]{{1,4}} )?{_NAME}(?P<value>.*)")
_BRACKETED = regex(rf"[\[(]{_NAME}(?P<value>(?:\[\[[^\[\]]*\]\]|\([^()]*\)|[^\[\]()]){{0,500}}+)[\])]")
_BLOCK_ID = regex(r" \^[A-Za-z0-9-]+$")


class Field(NamedTuple):
    name: str
    value: str  # as written
    line: int  # from 0
    start: int  # the value's offset in the note


def read_fields(document: Document) -> Iterator[Field]:
    for line in text_lines(document.blocks):
        shown = document.shown[line]
        if "::" not in shown:
            continue
        row = without_code(shown)
        whole = _WHOLE_LINE.match(row)
        for found in [whole] if whole else _BRACKETED.finditer(row):
            written = _BLOCK_ID.sub("", shown[found.start("value") : found.end("value")].rstrip())
            start = document.lines.starts[line] + found.start("value") + len(written) - len(written.lstrip())
            yield Field(found["name"].strip(), written.lstrip(), line, start)


def text_lines(blocks: list[Block]) -> Iterator[int]:
    """The lines that aren't code."""
    for block in blocks:
        if block.children:
            yield from text_lines(block.children)
        elif block.kind != "code":
            yield from range(block.start, block.end)
