"""What a tuned encoder learns from one text. A label is a bit for each answer that counts as right."""

from collections.abc import Iterable
from dataclasses import dataclass

UNLABELLED = 0


def any_of(answers: Iterable[int]) -> int:
    return sum(1 << answer for answer in set(answers))


@dataclass(frozen=True)
class Targets:
    ids: list[int]
    traits: list[int]
    words: dict[str, list[int]]  # for each head that reads words, a label for each token
    groups: list[int]  # the clause that each token is in, or -1
    pooled: list[dict[str, int]]  # for each clause, a label for each head that reads the mean of its tokens
