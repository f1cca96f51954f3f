"""Trims a spoken sentence to the part that a card is about."""

import tomllib
from functools import cache
from pathlib import Path

_EDGES = " ,.;:?!-"


@cache
def _phrases(name: str) -> list[list[str]]:
    """Longest first."""
    listed = tomllib.loads((Path(__file__).parent / "phrases.toml").read_text("utf-8"))[name]
    return sorted((phrase.split() for phrase in listed.split(",")), key=len, reverse=True)


def _length_at(name: str, words: list[str], start: int) -> int:
    plain = [word.strip(_EDGES).lower().replace("’", "'") for word in words[start:]]
    return next((len(phrase) for phrase in _phrases(name) if plain[: len(phrase)] == phrase), 0)


def opens_with(name: str, text: str) -> bool:
    return bool(_length_at(name, text.split(), 0))


def without_leading(name: str, text: str) -> str:
    words = text.split()
    while length := _length_at(name, words, 0):
        del words[:length]
    return " ".join(words)


def without_trailing(name: str, text: str) -> str:
    words = text.split()
    ends = (start for start in range(len(words)) if start + _length_at(name, words, start) == len(words))
    start = next(ends, None)
    return text.strip(_EDGES) if start is None else without_trailing(name, " ".join(words[:start]))


def mentions(name: str, text: str) -> bool:
    words = text.split()
    return any(_length_at(name, words, start) for start in range(len(words)))


def titled(text: str) -> str:
    text = text.strip(_EDGES)
    return text[:1].upper() + text[1:]
