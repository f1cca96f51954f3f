"""A labelled message, as clauses and as the targets that the parser learns from."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from typing import TypeVar

from tokenizers import Tokenizer

from notes_connector.parse.clauses import Clause, Span
from notes_connector.parse.labels import WHAT, WHO, Attribute, Change, Intent, Role
from notes_connector.parse.span_tags import OUTSIDE, tag_of
from notes_connector.parse.tokens import name_words, tokenise
from scripts.train.token_labels import UNLABELLED, Targets, any_of

Value = TypeVar("Value")

# What a roughly labelled clause may be about: anything that is filed whole.
_SHRUNK = {"like", "dislike", "wish", "birthday", "phone", "email", "address", "nickname"}
_WHOLE = [attribute for attribute in Attribute if attribute not in _SHRUNK]
_LEFT_OUT = (Role.LEAD, Role.KEEP, Role.PRIVATE, Role.RETRACTED)


@dataclass(frozen=True, eq=False)
class Mark:
    """One span. Two spans of one role are told apart by identity."""

    role: Role


@dataclass(eq=False)
class Labels:
    """Of one clause, which is told from another by identity."""

    intents: tuple[Intent, ...] = ()  # any of these is right
    attribute: Attribute = Attribute.NONE
    change: Change = Change.HOLDS
    mine: bool | None = False  # None if the words don't say
    rough: bool = False  # only its intent, its subject and the words to leave out are known
    bare: bool = False  # not even its subject, nor whether it is one clause

    @property
    def allowed(self) -> tuple[Intent, ...]:
        return self.intents or ((Intent.FACT, Intent.NEWS) if self.rough else (Intent.FACT,))


@dataclass(frozen=True)
class Piece:
    text: str
    clause: Labels
    who: Mark | None = None
    what: Mark | None = None


@dataclass
class Example:
    pieces: list[Piece] = field(default_factory=list)
    names: list[str] = field(default_factory=list)
    asked: bool = False  # it may end in a question mark
    exact: bool = False  # its meaning hangs on its punctuation
    held_out: bool = False

    @property
    def text(self) -> str:
        return "".join(piece.text for piece in self.pieces)

    def clauses(self) -> tuple[Clause, ...]:
        text, at = self.text, self._by_character()
        found = []
        for labels, start, end in _runs([piece.clause for piece in at]):
            runs = [run for side in ("who", "what") for run in _runs([getattr(one, side) for one in at[start:end]])]
            spans = [_span(mark.role, start + first, start + last, text) for mark, first, last in runs if mark]
            ordered = tuple(sorted(spans, key=lambda span: span.start))
            found.append(
                Clause(text, start, end, labels.allowed[0], labels.attribute, labels.change, ordered, bool(labels.mine))
            )
        return tuple(found)

    def targets(self, tokenizer: Tokenizer) -> Targets:
        tokens = tokenise(tokenizer, self.text, name_words(self.names))
        at = self._by_character()
        words = {head: [UNLABELLED] * len(tokens.ids) for head in ("starts", "who", "what")}
        groups = [-1] * len(tokens.ids)
        clauses: list[Labels] = []
        before = Piece("", Labels())
        afters = [*tokens.firsts[1:], len(tokens.ids) - 1]
        for first, after, (start, _) in zip(tokens.firsts, afters, tokens.bounds, strict=False):
            piece = at[start]
            if begins := piece.clause is not before.clause:
                clauses.append(piece.clause)
            groups[first:after] = [len(clauses) - 1] * (after - first)
            if before.text and (begins or not piece.clause.bare):
                words["starts"][first] = any_of([int(begins)])
            words["who"][first], words["what"][first] = _who(piece, before), _what(piece, before)
            before = piece
        return Targets(tokens.ids, tokens.traits, words, groups, [_pooled(labels) for labels in clauses])

    def _by_character(self) -> list[Piece]:
        return [piece for piece in self.pieces for _ in piece.text]


def _runs(values: Sequence[Value]) -> list[tuple[Value, int, int]]:
    runs, start = [], 0
    for value, alike in groupby(values):
        runs.append((value, start, start := start + len(list(alike))))
    return runs


def _span(role: Role, start: int, end: int, text: str) -> Span:
    words = text[start:end].strip(" ,:")
    start = text.index(words, start)
    return Span(role, start, start + len(words), words)


def _either(roles: Iterable[Role]) -> int:
    return any_of([OUTSIDE, *(tag_of(role, begins=begins) for role in roles for begins in (True, False))])


_ANYONE, _BYSTANDER = _either(WHO), _either([Role.OTHER])
_ANY_CONTENT = _either(role for role in WHAT if role not in _LEFT_OUT)


def _who(piece: Piece, before: Piece) -> int:
    if piece.who:
        return any_of([tag_of(piece.who.role, begins=piece.who is not before.who)])
    if piece.clause.bare:
        return _ANYONE
    return _BYSTANDER if piece.clause.rough or (piece.what and piece.what.role is Role.ITEM) else any_of([OUTSIDE])


def _what(piece: Piece, before: Piece) -> int:
    if (piece.clause.rough or piece.clause.bare) and not (piece.what and piece.what.role in _LEFT_OUT):
        return _ANY_CONTENT
    return any_of([tag_of(piece.what.role, begins=piece.what is not before.what) if piece.what else OUTSIDE])


def _pooled(labels: Labels) -> dict[str, int]:
    is_unknown = labels.rough or labels.bare
    attributes = _WHOLE if is_unknown and labels.attribute is Attribute.NONE else [labels.attribute]
    return {
        "intents": any_of(map(list(Intent).index, labels.allowed)),
        "attributes": any_of(map(list(Attribute).index, attributes)),
        "changes": UNLABELLED if is_unknown else any_of([list(Change).index(labels.change)]),
        "mine": UNLABELLED if is_unknown or labels.mine is None else any_of([int(labels.mine)]),
    }
