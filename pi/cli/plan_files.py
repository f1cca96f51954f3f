"""Reads plans from a stream as they arrive, however the file was saved."""

import codecs
import json
from collections.abc import Iterator
from itertools import chain
from typing import BinaryIO

from notes_connector.core.errors import NotesError
from notes_connector.core.files import decode_text

DEEPEST_NESTING = 40


def read_plans(stream: BinaryIO) -> Iterator[object]:
    """Each JSON value, or a NotesError in place of a broken one. A list counts as its members."""
    pending, depth, first = "", 0, 0
    for number, line in enumerate(_lines(stream), 1):
        if pending.startswith("{") and line.startswith("{"):  # the next JSON line, after one that was cut short
            yield from _values(pending, first)
            pending, depth = "", 0
        if not pending:
            line, first = line.lstrip(), number
        pending += line
        depth += _depth_change(line)
        if pending and depth <= 0:
            yield from _values(pending, first)
            pending, depth = "", 0
    if pending:
        yield from _values(pending, first)


def _lines(stream: BinaryIO) -> Iterator[str]:
    first = stream.readline()
    if first.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        try:
            yield from (f"{line}\n" for line in decode_text(first + stream.read()).split("\n"))
        except UnicodeDecodeError:
            raise NotesError("The plans aren't whole UTF-16 text.", "Save them as UTF-8.") from None
        return
    for chunk in chain([first], stream):
        for line in chunk.splitlines(keepends=True):
            yield line.decode("utf-8-sig", "surrogateescape")


def _depth_change(line: str) -> int:
    outside_strings = "".join(line.replace("\\\\", "").replace('\\"', "").split('"')[::2])
    return sum(map(outside_strings.count, "{[")) - sum(map(outside_strings.count, "}]"))


def _values(text: str, line: int) -> Iterator[object]:
    try:
        text.encode()
        rest = text.strip()
        while rest:
            value, end = json.JSONDecoder().raw_decode(rest)
            yield from map(_shallow, value if value and isinstance(value, list) else [value])
            rest = rest[end:].lstrip(", \t\r\n")
    except UnicodeEncodeError:
        yield NotesError(f"The plan at line {line} isn't UTF-8 text.", "Save it as UTF-8.")
    except json.JSONDecodeError as error:
        yield NotesError(
            f"Line {line + error.lineno - 1} isn't valid JSON: {error.msg}.", "Correct it and send it again."
        )
    except (RecursionError, ValueError):
        yield _too_deep()


def _shallow(value: object) -> object:
    level = [value]
    for _ in range(DEEPEST_NESTING):
        inner = (item.values() if isinstance(item, dict) else item for item in level if isinstance(item, dict | list))
        if not (level := list(chain.from_iterable(inner))):
            return value
    return _too_deep()


def _too_deep() -> NotesError:
    return NotesError("That plan is too deeply nested or too large to read.", "A plan is one flat JSON object.")
