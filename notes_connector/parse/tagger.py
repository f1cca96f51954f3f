"""Runs the fine-tuned encoder that gives a sentence its intent and tags its words."""

from collections.abc import Set
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from notes_connector.core.encoder import Vectors, open_session, shared_encoder
from notes_connector.parse.tag_spans import Probabilities, Span, find_spans
from notes_connector.parse.tagger_labels import WHAT, WHO
from notes_connector.parse.tokens import Tokens, tokenise
from notes_connector.parse.word_table import word_table


@dataclass(frozen=True)
class Tagged:
    text: str
    whole: bool  # False if the end of the text went unread
    vector: Vectors  # of the sentence, for the router
    intents: Probabilities  # over labels.INTENTS
    subject: Probabilities  # of the sentence, over labels.SUBJECTS
    subjects: Probabilities  # the same for each word
    who: list[Span]
    what: list[Span]


class TunedEncoder:
    """A model that borrows the frozen encoder's tokenizer and word table."""

    def __init__(self, model: Path) -> None:
        self._tokenizer = shared_encoder().tokenizer
        self._words = word_table()
        self._session = open_session(model)

    def run(self, text: str, known: Set[str]) -> tuple[Tokens, list[Vectors]]:
        tokens = tokenise(self._tokenizer, text, known)
        inputs = {"words": self._words[tokens.ids], "traits": np.array(tokens.traits, dtype=np.int64)}
        return tokens, self._session.run(None, inputs)


class Tagger:
    def __init__(self, model: Path) -> None:
        self._encoder = TunedEncoder(model)

    def tag(self, text: str, known: Set[str]) -> Tagged:
        tokens, (vector, intents, who, what, subjects) = self._encoder.run(text, known)
        return Tagged(
            text=text,
            whole=tokens.whole,
            vector=vector,
            intents=intents,
            subject=subjects[0],
            subjects=subjects[tokens.firsts],
            who=find_spans(who[tokens.firsts], WHO, tokens.bounds),
            what=find_spans(what[tokens.firsts], WHAT, tokens.bounds),
        )
