"""Joins two versions of a note whose changes only touch, which git calls a conflict: two new bullets in one list."""

from collections import Counter
from difflib import SequenceMatcher
from typing import NamedTuple

from notes_connector.core.errors import NotesError
from notes_connector.markdown.outline import parse
from notes_connector.markdown.properties import read_properties

MOST_LINES = 5000  # comparing is quadratic at worst, and commands wait meanwhile


class _Change(NamedTuple):
    start: int
    end: int
    lines: tuple[str, ...]


def weave(base: str | None, ours: str, theirs: str) -> str | None:
    """Both sides' changes, or None where they overlap or would alter each other's meaning.

    With no base, each side made the note, perhaps from one template.
    """
    our_lines, their_lines = _lines(ours), _lines(theirs)
    if max(len(our_lines), len(their_lines), (base or "").count("\n")) > MOST_LINES:
        return None
    base_lines = _common(our_lines, their_lines) if base is None else _lines(base)
    changes = dict.fromkeys([*_changes(base_lines, their_lines), *_changes(base_lines, our_lines)])
    woven: list[str] = []
    last = _Change(0, 0, ())
    for change in sorted(changes, key=lambda change: change[:2]):
        if change.start < last.end:
            return None
        twice = last.lines if change[:2] == last[:2] else ()
        woven += [*base_lines[last.end : change.start], *(n for n in change.lines if n not in twice or not n.strip())]
        last = change
    text = "".join([*woven, *base_lines[last.end :]])
    try:
        return text if _keeps_meaning(text, "".join(base_lines), ours, theirs) else None
    except NotesError:
        return None


def _lines(text: str) -> list[str]:
    ending = "\r\n" if "\r\n" in text else "\n"
    *whole, rest = text.split("\n")
    return [f"{line}\n" for line in whole] + ([rest + ending] if rest else [])


def _common(ours: list[str], theirs: list[str]) -> list[str]:
    blocks = SequenceMatcher(None, ours, theirs, autojunk=False).get_matching_blocks()
    return [line for start, _, size in blocks for line in ours[start : start + size]]


def _changes(base: list[str], lines: list[str]) -> list[_Change]:
    steps = SequenceMatcher(None, base, lines, autojunk=False).get_opcodes()
    return [_Change(start, end, tuple(lines[at:to])) for kind, start, end, at, to in steps if kind != "equal"]


def _keeps_meaning(woven: str, base: str, ours: str, theirs: str) -> bool:
    """What either side added still reads as it did there: under the same heading, or as the same property."""
    before, after = _facts(base), _facts(woven)
    return all((facts - before).keys() <= after.keys() for facts in map(_facts, (ours, theirs)))


def _facts(text: str) -> Counter[tuple[object, ...]]:
    facts: Counter[tuple[object, ...]] = Counter()
    for section in parse(text).sections:
        facts.update((section.path, bullet.text, bullet.checked) for bullet in section.bullets)
        facts.update((section.path, word) for passage in section.passages for word in passage.text.split())
    facts.update((key, value) for key, field in read_properties(text).items() for value in field.values)
    return facts
