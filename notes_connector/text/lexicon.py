"""Finds the phrases that `lists/*.toml` list. A value there is a comma-separated list, or a table of them."""

import tomllib
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from notes_connector.text.words import words_of


class Hit(NamedTuple):
    label: str
    start: int
    end: int


class Lexicon:
    """Labelled phrases, matched against whole words; the longest phrase at a position wins."""

    def __init__(self, table: Mapping[str, str]) -> None:
        self._labels = {_words(phrase): label for label, listed in table.items() for phrase in split(listed)}
        self._longest: dict[str, int] = {}
        for phrase in self._labels:
            self._longest[phrase[0]] = max(len(phrase), self._longest.get(phrase[0], 0))

    def label(self, words: Sequence[str]) -> str | None:
        """The label of exactly these words."""
        return self._labels.get(tuple(words))

    def at(self, words: Sequence[str], start: int = 0) -> Hit | None:
        longest = self._longest.get(words[start], 0) if start < len(words) else 0
        for end in range(min(len(words), start + longest), start, -1):
            if label := self.label(words[start:end]):
                return Hit(label, start, end)
        return None

    def find(self, words: Sequence[str]) -> Iterator[Hit]:
        end = 0
        for position, word in enumerate(words):
            if word in self._longest and position >= end and (hit := self.at(words, position)):
                end = hit.end
                yield hit

    def labels(self, text: str) -> list[str]:
        return [hit.label for hit in self.find(words_of(text))]


def _words(phrase: str) -> tuple[str, ...]:
    """Nearly every listed phrase is in its folded form already, and folding thousands would slow each start."""
    is_folded = phrase.isascii() and phrase.islower() and phrase.replace(" ", "").isalnum()
    return tuple(phrase.split()) if is_folded else words_of(phrase)


def split(listed: str) -> list[str]:
    return [" ".join(phrase.split()) for phrase in listed.split(",") if phrase.strip()]


@cache
def _file(name: str) -> dict[str, Any]:
    return tomllib.loads((Path(__file__).parent / "lists" / f"{name}.toml").read_text("utf-8"))


def entry(key: str) -> Any:
    """The value that "file.key" names."""
    name, _, inner = key.partition(".")
    return _file(name)[inner]


@cache
def lexicon(key: str) -> Lexicon:
    value = entry(key)
    return Lexicon(value if isinstance(value, dict) else {key: value})


@cache
def word_set(key: str) -> frozenset[str]:
    return frozenset(words_of(entry(key)))
