"""Turns the tagger's probabilities for each word into spans."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.typing import NDArray

from notes_connector.parse.tagger_labels import OUTSIDE, Role

Probabilities = NDArray[np.float32]


@dataclass(frozen=True)
class Span:
    role: Role
    start: int  # in characters
    end: int
    words: range
    confidence: float  # of the least certain tag in it or beside it


def find_spans(tags: Probabilities, roles: tuple[Role, ...], bounds: Sequence[tuple[int, int]]) -> list[Span]:
    path = _likeliest_path(tags)
    certainty = tags[np.arange(len(path)), path].tolist()
    spans = []
    for first, tag in enumerate(path):
        if tag % 2:
            after = first + 1
            while after < len(path) and path[after] == tag + 1:
                after += 1
            confidence = min(certainty[max(first - 1, 0) : after + 1])
            spans.append(Span(roles[tag // 2], bounds[first][0], bounds[after - 1][1], range(first, after), confidence))
    return spans


def _likeliest_path(tags: Probabilities) -> list[int]:
    """The best sequence in which every continuing tag follows a tag of its own role (Viterbi)."""
    allowed = _allowed(tags.shape[1])
    path: list[int] = tags.argmax(axis=1).tolist()
    if allowed[[OUTSIDE, *path][:-1], path].all():
        return path
    scores, penalties = np.log(tags + 1e-9), np.where(allowed, 0.0, -np.inf)
    best, steps = scores[0] + penalties[OUTSIDE], []
    for word in scores[1:]:
        options = best[:, None] + penalties
        steps.append(options.argmax(axis=0))
        best = options.max(axis=0) + word
    path = [int(best.argmax())]
    for step in reversed(steps):
        path.append(int(step[path[-1]]))
    return path[::-1]


@cache
def _allowed(count: int) -> NDArray[np.bool_]:
    allowed = np.ones((count, count), dtype=np.bool_)
    for continuing in range(2, count, 2):
        allowed[:, continuing] = False
        allowed[continuing - 1 : continuing + 1, continuing] = True
    return allowed
