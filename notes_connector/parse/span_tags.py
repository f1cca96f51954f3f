"""Word tags: one for words outside every span, then for each role one that begins a span and one that continues it."""

from collections.abc import Iterator
from functools import cache

import numpy as np
from numpy.typing import NDArray

from notes_connector.parse.labels import WHAT, WHO, Role

Probabilities = NDArray[np.float32]

OUTSIDE = 0


def tag_count(roles: tuple[Role, ...]) -> int:
    return 1 + 2 * len(roles)


def tag_of(role: Role, *, begins: bool) -> int:
    return 2 * (WHO if role in WHO else WHAT).index(role) + (1 if begins else 2)


def tagged_words(
    tags: Probabilities, roles: tuple[Role, ...], sure_of_a_break: float
) -> Iterator[tuple[Role, range, float]]:
    """Each span's role and words, and the chance of the least certain tag in it or beside it.

    Two spans of one role with nothing between them stay one, unless the break has that much chance.
    """
    path = _likeliest_path(tags)
    for at in range(1, len(path)):
        if path[at] % 2 and path[at - 1] - path[at] in (0, 1) and tags[at, path[at]] < sure_of_a_break:
            path[at] += 1
    certainty = tags[np.arange(len(path)), path].tolist()
    for first, tag in enumerate(path):
        if tag % 2:
            after = first + 1
            while after < len(path) and path[after] == tag + 1:
                after += 1
            yield roles[tag // 2], range(first, after), min(certainty[max(first - 1, 0) : after + 1])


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
