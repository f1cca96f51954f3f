"""Classes one sentence of a meeting, and finds its gist. Nearly all are nothing."""

import re
from dataclasses import dataclass
from enum import StrEnum
from functools import cache, lru_cache
from pathlib import Path

from notes_connector.core.assets import MODELS
from notes_connector.meetings.fluency import MOST_WORDS

MODEL = MODELS / "meetings" / "spotter.onnx"
FEWEST_WORDS = 3
MOST_DOUBT = 0.5
LEAST_CHANCE_IN_A_GIST = 0.25  # a word too many costs a card less than a word too few


class Spot(StrEnum):
    """In the order of the model's outputs."""

    EVENT = "event"
    FACT = "fact"
    IMAGE = "image"
    MAIL = "mail"
    NOTHING = "nothing"
    QUESTION = "question"
    TASK = "task"


@dataclass(frozen=True)
class Reading:
    kind: Spot
    chances: tuple[float, ...]  # of each kind
    gist: str = ""  # the job, the fact, the question, or what the event, mail or picture is of

    @property
    def doubt(self) -> float:
        return self.chances[list(Spot).index(Spot.NOTHING)]


_UNREAD = Reading(Spot.NOTHING, tuple(float(kind is Spot.NOTHING) for kind in Spot))


class Spotter:
    def __init__(self, model: Path) -> None:
        from notes_connector.parse.tuned_encoder import TunedEncoder

        self._encoder = TunedEncoder(model)

    def read(self, sentence: str) -> Reading:
        if not FEWEST_WORDS <= len(sentence.split()) <= MOST_WORDS:
            return _UNREAD
        tokens, outputs = self._encoder.run(sentence, frozenset())
        if not tokens.firsts:
            return _UNREAD
        chances = dict(zip(Spot, map(float, outputs["intents"]), strict=True))
        if chances[Spot.NOTHING] > MOST_DOUBT:
            return Reading(Spot.NOTHING, tuple(chances.values()))
        likeliest = max((kind for kind in Spot if kind is not Spot.NOTHING), key=chances.__getitem__)
        words = tokens.bounds[_likeliest_run(outputs["gist"][tokens.firsts, 1].tolist())]
        gist = _whole_words(sentence, words[0][0], words[-1][1]) if words else ""
        return Reading(likeliest, tuple(chances.values()), gist)


@lru_cache(maxsize=16)  # a sentence is weighed for a second hearing, spotted, and then made into cards
def read(sentence: str) -> Reading:
    return _shared_spotter().read(sentence)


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
