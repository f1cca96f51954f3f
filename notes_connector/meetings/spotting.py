"""Classes one sentence of a meeting. Nearly all are nothing."""

import re
from enum import StrEnum
from functools import cache
from typing import Any

from notes_connector.assets import MODELS
from notes_connector.meetings import gist

MODEL = MODELS / "meetings" / "spotter.onnx"
FEWEST_WORDS, MOST_WORDS = 3, 40
# A long sentence is likelier to be a story than a request, and is allowed this share of the doubt.
LONG_SENTENCE, LONG_SENTENCE_SHARE = 20, 0.4

_SENTENCE_END = re.compile(r"(?<=[.?!])(?<!\bMr\.)(?<!\bDr\.)(?<!\bMrs\.)(?<![ap]\.m\.)\s+")


class Spot(StrEnum):
    """In the order of the model's outputs."""

    EVENT = "event"
    FACT = "fact"
    IMAGE = "image"
    MAIL = "mail"
    NOTHING = "nothing"
    QUESTION = "question"
    TASK = "task"


# The largest chance of its being nothing at which a sentence may still raise a card. The first three also need a
# known person or an answer in the notes, which turns most mistakes away.
_MOST_DOUBT = {Spot.FACT: 0.5, Spot.MAIL: 0.5, Spot.QUESTION: 0.5, Spot.TASK: 0.25, Spot.EVENT: 0.25, Spot.IMAGE: 0.2}
_MOST_DOUBT_IF_UNDERTAKEN = dict.fromkeys((Spot.FACT, Spot.MAIL, Spot.TASK, Spot.EVENT, Spot.IMAGE), 0.55)


def sentences_of(text: str) -> list[str]:
    return _SENTENCE_END.split(text.strip())


def spot(sentence: str) -> Spot:
    from notes_connector.actions.classifier import features

    if not FEWEST_WORDS <= len(sentence.split()) <= MOST_WORDS:
        return Spot.NOTHING
    row = _session().run(["probabilities"], {"features": features(sentence)[None]})[0][0]
    chances = dict(zip(Spot, map(float, row), strict=True))
    is_undertaken = gist.after("undertakings", sentence) is not None and not sentence.endswith("?")
    doubts = _MOST_DOUBT_IF_UNDERTAKEN if is_undertaken else _MOST_DOUBT
    if not sentence.endswith("?") and gist.after("asking", sentence) is None:
        chances[Spot.QUESTION] = 0
    likeliest = max(doubts, key=chances.__getitem__)
    most_doubt = doubts[likeliest] * (LONG_SENTENCE_SHARE if len(sentence.split()) > LONG_SENTENCE else 1)
    return likeliest if chances[Spot.NOTHING] <= most_doubt else Spot.NOTHING


@cache
def _session() -> Any:
    from notes_connector.encoder import open_session

    return open_session(MODEL)
