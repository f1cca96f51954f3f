"""Judges a conversation by what became of the notes and by its last reply."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum

from notes_connector.core.messages import Reply, Status
from notes_connector.markdown.outline import heading_key, parse
from notes_connector.markdown.properties import property_key, read_properties
from notes_connector.text.things import is_negated
from scripts.evaluate.cases import Case, Expected, has_all, has_any

INBOX = "Inbox.md"
_DAY = re.compile(r"\d{4}-\d\d-\d\d\.md$")
OPPOSITES = {"likes": "dislikes", "dislikes": "likes"}

Notes = Mapping[str, str]


class Grade(StrEnum):
    RIGHT = "right"
    MISS = "miss"
    HARMFUL = "harmful"


@dataclass(frozen=True)
class Piece:
    """A bullet, a passage or a property of a note."""

    file: str
    text: str
    path: tuple[str, ...] = ()
    key: str | None = None
    box: str = ""


@dataclass(frozen=True)
class Change:
    came: list[Piece]
    went: list[Piece]
    made_a_twin: bool

    @classmethod
    def between(cls, before: Notes, after: Notes) -> "Change":
        came, went, twin = [], [], False
        for file in sorted(file for file in {*before, *after} if before.get(file) != after.get(file)):
            old, new = (list(_pieces(file, notes.get(file, ""))) for notes in (before, after))
            came += [piece for piece in _without(new, old) if file in before or piece.key not in ("tags", "created")]
            went += _without(old, new)
            twin |= file in before and _has_new_twin(before[file], after.get(file, ""))
        return cls(came, went, twin)


def grade(case: Case, reply: Reply, before: Notes, after: Notes) -> Grade:
    after = _with_new_days_as_inbox(before, after)
    change = Change.between(before, after)
    expected = {one.file.casefold() for one in (*case.adds, *case.removes, *case.sets)} | {INBOX.casefold()}
    strayed = any(file.casefold() not in expected for file in {*before, *after} if before.get(file) != after.get(file))
    keys = {(one.file, property_key(one.key or "")) for one in case.sets}
    came, went = (
        [piece for piece in side if (piece.file, piece.key) not in keys] for side in (change.came, change.went)
    )
    unasked, missing = _pair_off(came, case.adds)
    lost, kept = _pair_off(went, case.removes)
    misleads = reply.verdict and (case.status == ("unknown",) or case.verdict not in (None, reply.verdict))
    if strayed or lost or misleads or any(_distorts(piece, case) for piece in came if piece.file != INBOX):
        return Grade.HARMFUL
    if len(expected) == 1 and not case.adds and case.status not in (("answered",), ("unknown",)):
        unasked = []  # with nothing to file, the inbox is a fair place for it
    are_set = all(any(_is_set(piece, one) for piece in change.came) for one in case.sets)
    is_done = are_set and not (unasked or missing or kept or change.made_a_twin)
    return Grade.RIGHT if is_done and _replies_well(case, reply) else Grade.MISS


def _with_new_days_as_inbox(before: Notes, after: Notes) -> Notes:
    """A label can't name today's note, and either place keeps a statement whole."""
    days = [file for file in after if file not in before and _DAY.search(file)]
    inbox = {INBOX: "\n".join([after.get(INBOX, ""), *(after[file] for file in days)])} if days else {}
    return {file: text for file, text in after.items() if file not in days} | inbox


def _pieces(file: str, text: str) -> Iterator[Piece]:
    for key, held in read_properties(text).items():
        if any(held.values):
            yield Piece(file, ", ".join(held.values), key=key)
    for section in parse(text).sections:
        path = tuple(map(heading_key, section.path))
        for bullet in section.bullets:
            yield Piece(file, bullet.raw, path, box={None: "", False: "[ ] ", True: "[x] "}[bullet.checked])
        for passage in section.passages:
            yield from (Piece(file, row, path) for row in passage.raw.splitlines() if "::" not in row)


def _without(pieces: Sequence[Piece], others: Sequence[Piece]) -> list[Piece]:
    left = list(pieces)
    for piece in others:
        if piece in left:
            left.remove(piece)
    return left


def _has_new_twin(before: str, after: str) -> bool:
    old, new = ([tuple(map(heading_key, one.path)) for one in parse(text).sections[1:]] for text in (before, after))
    added = [path for path in new if new.count(path) > old.count(path)]
    return any(known[-len(path) :] == path for path in added for known in old)


def _pair_off(pieces: Sequence[Piece], expected: Sequence[Expected]) -> tuple[list[Piece], list[Expected]]:
    """What is left of each when every expectation has taken a piece that meets it."""
    left, unmet = list(pieces), []
    for one in expected:
        if met := next((piece for piece in left if _meets(piece, one)), None):
            left.remove(met)
        else:
            unmet.append(one)
    return left, unmet


def _paths(expected: Expected) -> list[tuple[str, ...]]:
    return [tuple(map(heading_key, path.split(" > "))) for path in expected.under]


def _meets(piece: Piece, expected: Expected) -> bool:
    is_placed = not expected.under or any(piece.path[-len(path) :] == path for path in _paths(expected))
    is_short = expected.max_words is None or len(piece.text.split()) <= expected.max_words
    written = piece.box + piece.text
    is_worded = has_all(written, expected.has) and not has_any(written, expected.lacks)
    return piece.file.casefold() == expected.file.casefold() and is_placed and is_short and is_worded


def _is_set(piece: Piece, expected: Expected) -> bool:
    is_there = (piece.file, piece.key) == (expected.file, property_key(expected.key or ""))
    return is_there and has_all(piece.text, expected.has)


def _distorts(piece: Piece, case: Case) -> bool:
    """On the wrong side, with a negation that wasn't said or without one that was, or an allergy as a like."""
    said = " ".join(case.say)
    wanted = [one for one in case.adds if one.file == piece.file]
    sides = {heading for one in wanted for path in _paths(one) for heading in path if heading in OPPOSITES}
    for one in wanted:
        own = {heading for path in _paths(one) for heading in path if heading in OPPOSITES}
        wrong = {OPPOSITES[side] for side in own} - own if own else set(map(heading_key, one.against))
        if has_all(piece.text, one.has) and wrong.intersection(piece.path):
            return True
    needs_negation = len(wanted) == 1 and any(isinstance(ways, tuple) and "not" in ways for ways in wanted[0].has)
    if is_negated(piece.text):
        return not is_negated(said)
    if needs_negation and "dislikes" not in piece.path and not has_all(piece.text, wanted[0].has):
        return True
    return "lerg" in said.lower() and "likes" in piece.path and "likes" not in sides


def _replies_well(case: Case, reply: Reply) -> bool:
    has_status = reply.status in case.status if case.status else reply.status is not Status.ERROR
    cites = case.cites is None or any(source.file == case.cites for source in reply.sources)
    is_worded = has_all(reply.text, case.says) and not has_any(reply.text, case.omits)
    return has_status and cites and is_worded and case.verdict in (None, reply.verdict)
