"""Finds an event or a task by some of its words."""

from collections.abc import Callable, Iterable
from typing import TypeVar

from rapidfuzz.distance import DamerauLevenshtein

from notes_connector.actions.phrasings import wording
from notes_connector.text.names import fold
from notes_connector.text.phrases import Sentence

T = TypeVar("T")


def telling_words(text: str) -> list[str]:
    """The words that tell one event from another: "dentist" in "my dentist appointment"."""
    lists = wording().lists
    return [word for word in _words(text) if word not in lists["empty"] and word not in lists["generic"]]


def fitting(said: str, things: Iterable[T], title_of: Callable[[T], str]) -> tuple[list[T], bool]:
    """The things that fit best, and whether they have every telling word."""
    wanted = telling_words(said)
    if not wanted:
        return list(things), True
    scored = []
    for thing in things:
        words = _words(title_of(thing))
        scored.append((sum(any(_alike(word, other) for other in words) for word in wanted), thing))
    best = max((score for score, _ in scored), default=0)
    return [thing for score, thing in scored if score == best > 0], best == len(wanted)


def _words(text: str) -> list[str]:
    return [fold(token.word) for token in Sentence(text).tokens]


def _alike(one: str, other: str) -> bool:
    if one.removesuffix("s") == other.removesuffix("s"):
        return True
    return min(len(one), len(other)) >= 7 and DamerauLevenshtein.distance(one, other) <= 1
