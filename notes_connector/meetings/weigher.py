"""Weighs whether a sentence is worth a card, as learned from real meetings.

Most of their "we need to" is only discussion, while the work is handed out in a few dense minutes, in vague words.
So a sentence may be plain enough by itself, or likely enough given how the talk has been going.
"""

import zlib
from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from notes_connector.core.assets import MODELS
from notes_connector.core.regexes import regex

Floats = NDArray[np.float64]
Drift = tuple[float, ...]  # quick and slow running means: of the chance of an action, and of the sound of winding up

WEIGHTS = MODELS / "meetings" / "weigher.npz"
OUTSET: Drift = (0.0, 0.0, 0.0, 0.0)
_PACES = np.array([0.3, 0.08, 0.1, 0.03])
_UNDER_WAY_SECONDS = 900
_WORD = regex(r"[^\W_]+|'[a-z]+|\?")


@dataclass(frozen=True)
class Weight:
    is_plain: bool
    is_handed_out: bool
    drift: Drift  # for the next sentence


class Weigher:
    def __init__(self, file: Path) -> None:
        with np.load(file) as stored:
            self._parts = dict(stored)

    def weigh(self, sentence: str, kinds: Floats, drift: Drift, seconds: float) -> Weight:
        """`kinds` are the spotter's chances."""
        parts, terms = self._parts, terms_in(sentence)
        rows = np.searchsorted(parts["terms"], terms).clip(max=len(parts["terms"]) - 1)
        rows = rows[parts["terms"][rows] == terms]
        rarity = parts["rarity"][rows].astype(float)
        scores = rarity / (np.linalg.norm(rarity) or 1) @ parts["by_term"][rows] + parts["bias"]
        plain, action, winding_up = scores + evidence(kinds) @ parts["by_kind"]
        return Weight(
            is_plain=bool(plain > 0),
            is_handed_out=bool(situation(action, winding_up, drift, seconds) @ parts["by_situation"] > 0),
            drift=drifted(drift, action, winding_up),
        )


def terms_in(sentence: str) -> list[int]:
    """Checksums of its words and pairs of words."""
    words = _WORD.findall(sentence.lower().replace("’", "'"))
    pairs = map(" ".join, pairwise(["^", *words, "$"]))
    return sorted({zlib.crc32(term.encode()) for term in (*words, *pairs)})


def evidence(kinds: Floats) -> Floats:
    return np.log(kinds + 1e-4) / 20


def situation(action: float, winding_up: float, drift: Drift, seconds: float) -> Floats:
    """Nothing here looks ahead, so a live meeting is weighed as a transcript is."""
    return np.array([action, winding_up, *drift, min(seconds / _UNDER_WAY_SECONDS, 1), 1])


def drifted(drift: Drift, action: float, winding_up: float) -> Drift:
    chance = 1 / (1 + np.exp(-action))
    return tuple((drift + _PACES * (np.array([chance, chance, winding_up, winding_up]) - drift)).tolist())


@cache
def shared_weigher() -> Weigher:
    return Weigher(WEIGHTS)
