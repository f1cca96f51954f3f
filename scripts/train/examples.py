"""A labelled sentence, and the targets that the tagger learns from it."""

from dataclasses import dataclass, field

from tokenizers import Tokenizer

from notes_connector.parse.meaning import Intent
from notes_connector.parse.tagger_labels import INTENTS, NO_SUBJECT, OUTSIDE, SUBJECTS, Role, tag_of
from notes_connector.parse.tokens import Tokens, name_words, tokenise

UNLABELLED = -100  # torch's losses skip it


@dataclass(frozen=True, eq=False)
class Mark:
    """One span. Two spans of one role are told apart by identity."""

    role: Role
    subject: str = NO_SUBJECT


@dataclass(frozen=True)
class Piece:
    text: str
    who: Mark | None = None
    what: Mark | None = None


@dataclass
class Example:
    pieces: list[Piece] = field(default_factory=list)
    intent: Intent | None = None
    subject: str = NO_SUBJECT
    names: list[str] = field(default_factory=list)
    asked: bool = False  # it may end in a question mark
    exact: bool = False  # its meaning hangs on its punctuation
    held_out: bool = False

    @property
    def text(self) -> str:
        return "".join(piece.text for piece in self.pieces)


@dataclass(frozen=True)
class Targets:
    tokens: Tokens
    intent: int
    tags: dict[str, list[int]]  # for each head that reads words, an entry for each token


def targets_of(example: Example, tokenizer: Tokenizer) -> Targets:
    assert example.intent, f"no intent is given for: {example.text}"
    tokens = tokenise(tokenizer, example.text, name_words(example.names))
    at = [piece for piece in example.pieces for _ in piece.text]
    who, what, subjects = ([UNLABELLED] * len(tokens.ids) for _ in range(3))
    subjects[0] = SUBJECTS.index(example.subject)
    before = Piece("")
    for first, (start, _) in zip(tokens.firsts, tokens.bounds, strict=True):
        piece = at[start]
        who[first], what[first] = _tag(piece.who, before.who), _tag(piece.what, before.what)
        if piece.what and piece.what.role is Role.ITEM:
            subjects[first] = SUBJECTS.index(piece.what.subject)
        before = piece
    return Targets(tokens, INTENTS.index(example.intent), {"who": who, "what": what, "subjects": subjects})


def _tag(mark: Mark | None, before: Mark | None) -> int:
    return tag_of(mark.role, begins=mark is not before) if mark else OUTSIDE
