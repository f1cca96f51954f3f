"""Runs the fine-tuned encoder that gives a sentence its intent and tags its words."""

from collections.abc import Set
from dataclasses import dataclass
from pathlib import Path

from notes_connector.core.encoder import Vectors
from notes_connector.parse.tag_spans import Probabilities, Span, find_spans
from notes_connector.parse.tagger_labels import WHAT, WHO
from notes_connector.parse.tuned_encoder import TunedEncoder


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


class Tagger:
    def __init__(self, model: Path) -> None:
        self._encoder = TunedEncoder(model)

    def tag(self, text: str, known: Set[str]) -> Tagged:
        tokens, outputs = self._encoder.run(text, known)
        vector, intents, who, what, subjects = outputs.values()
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
