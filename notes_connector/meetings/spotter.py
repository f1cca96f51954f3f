"""Classes one sentence of a meeting, and finds its gist. Nearly all are nothing."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum
from functools import cache, lru_cache
from pathlib import Path

from notes_connector.core.assets import MODELS

MODEL = MODELS / "meetings" / "spotter.onnx"
FEWEST_WORDS, MOST_WORDS = 3, 40
MOST_DOUBT_WORTH_REHEARING = 0.95
LEAST_CHANCE_IN_A_GIST = 0.25  # a word too many costs a card less than a word too few

_SENTENCE_END = re.compile(r"(?<=[.?!])(?<!\bMr\.)(?<!\bDr\.)(?<!\bMrs\.)(?<![ap]\.m\.)\s+")
_LEANING = re.compile(r"(?i)\b(?:it|them|him|her|he|she|those|one|more|some|another)\b")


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
_MOST_DOUBT = {Spot.FACT: 0.5, Spot.MAIL: 0.5, Spot.QUESTION: 0.5, Spot.TASK: 0.1, Spot.EVENT: 0.1, Spot.IMAGE: 0.2}


@dataclass(frozen=True)
class Reading:
    kind: Spot
    doubt: float  # the chance that it is nothing
    gist: str = ""  # the job, the fact, the question, or what the event, mail or picture is of


class Spotter:
    def __init__(self, model: Path) -> None:
        from notes_connector.parse.tuned_encoder import TunedEncoder

        self._encoder = TunedEncoder(model)

    def read(self, sentence: str) -> Reading:
        if not FEWEST_WORDS <= len(sentence.split()) <= MOST_WORDS:
            return Reading(Spot.NOTHING, 1)
        tokens, outputs = self._encoder.run(sentence, frozenset())
        kinds, in_gist = outputs["intents"], outputs["gist"]
        if not tokens.firsts:
            return Reading(Spot.NOTHING, 1)
        chances = dict(zip(Spot, map(float, kinds), strict=True))
        likeliest, doubt = max(_MOST_DOUBT, key=chances.__getitem__), chances[Spot.NOTHING]
        words = tokens.bounds[_likeliest_run(in_gist[tokens.firsts, 1].tolist())]
        gist = _whole_words(sentence, words[0][0], words[-1][1]) if words else ""
        return Reading(likeliest if doubt <= _MOST_DOUBT[likeliest] else Spot.NOTHING, doubt, gist)


@lru_cache(maxsize=16)  # a sentence is weighed for a second hearing, spotted, and then made into each follower's card
def read(sentence: str) -> Reading:
    return _shared_spotter().read(sentence)


def spots_in(text: str) -> Iterator[tuple[Spot, str]]:
    """The sentences that may be worth a card. "I'll replace it" takes in the one before, which says what."""
    before = ""
    for sentence in _sentences_of(text):
        kind = read(sentence).kind
        if before and _LEANING.search(sentence):
            joined = f"{before.rstrip('.?!')}, {sentence}"
            if (together := read(joined).kind) is not Spot.NOTHING and kind in (together, Spot.NOTHING):
                kind, sentence = together, joined
        before = sentence if kind is Spot.NOTHING else ""
        if kind is not Spot.NOTHING:
            yield kind, sentence


def may_raise_a_card(text: str) -> bool:
    """Whether it might, if it were heard better."""
    return any(read(part).doubt < MOST_DOUBT_WORTH_REHEARING for part in dict.fromkeys([*_sentences_of(text), text]))


def _sentences_of(text: str) -> list[str]:
    return _SENTENCE_END.split(text.strip())


def _likeliest_run(chances: list[float]) -> slice:
    """The unbroken run of words, maybe none, that leaves the fewest likely ones out and takes the fewest others in."""
    runs = (slice(start, stop) for stop in range(len(chances) + 1) for start in range(stop + 1))
    gains = [chance - LEAST_CHANCE_IN_A_GIST for chance in chances]

    def gain(run: slice) -> float:
        return sum(gains[run])

    return max(runs, key=gain)


def _whole_words(sentence: str, start: int, end: int) -> str:
    """The model may cut "I'll" or "well-known" in two."""
    words = (word[0] for word in re.finditer(r"\S+", sentence) if word.end() > start and word.start() < end)
    return " ".join(words).strip(",.;:?!")


@cache
def _shared_spotter() -> Spotter:
    return Spotter(MODEL)
