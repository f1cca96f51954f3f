"""Matches words against phrasings that are kept as data.

A phrasing is made of words, `(this|that)`, `[optional]`, `<rule>` and slots: `{name=constant}`, `{name:list}`,
`{name:reader}`, `{name:<rule>}` (that rule's slots, nested), `{name:*}` (a few words) and `{name:...}` (all the rest).
"""

import re
import tomllib
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from notes_connector.core.regexes import regex

FEW_WORDS = 14

_TOKEN = regex(
    r"[\w.+'-]{1,64}@[\w-]+(?:\.[\w-]+)*|\d{4}-\d\d?-\d\d?|\d\d?-\d\d?-\d{4}|\d+(?:[:./]\d+)+|\d+(?:st|nd|rd|th)\b|\d+"
    r"|(?<![a-z])[ap]\.\s?m\b\.?|[^\W\d_]+(?:['’][^\W\d_]+)*|(?<=[\dm ])[-–](?= ?\d)|&|(?<!\S)@(?= ?\d)",
    re.IGNORECASE,
)
_SYNTAX = regex(r"\{[^}]+\}|<\w+>|[()\[\]|]|[^\s()\[\]|{<]+")


@dataclass(frozen=True)
class Token:
    word: str  # in lower case, without a possessive ending or apostrophes
    start: int
    end: int


class Sentence:
    def __init__(self, text: str) -> None:
        self.text = text
        self.tokens = [Token(_plain(found[0]), *found.span()) for found in _TOKEN.finditer(text)]

    def word(self, index: int) -> str:
        return self.tokens[index].word if 0 <= index < len(self.tokens) else ""

    def between(self, first: int, end: int) -> str:
        return self.text[self.tokens[first].start : self.tokens[end - 1].end]

    def after(self, index: int) -> str:
        """All that was said from this token on, with the quotes and signs around it."""
        return self.text[self.tokens[index - 1].end if index else 0 :].lstrip(" \t\n,:;.!?-–—")

    def pauses_before(self, index: int) -> bool:
        """Whether the sentence ends, or has punctuation, ahead of this token."""
        if index >= len(self.tokens):
            return True
        gap = self.text[self.tokens[index - 1].end : self.tokens[index].start] if index else ""
        return any(mark in gap for mark in ',:;.!?\n"“')


def _plain(word: str) -> str:
    word = word.lower().replace("’", "'").replace("–", "-")
    if re.fullmatch(r"[ap]\.\s?m\.?", word):
        return f"{word[0]}m"
    return "at" if word == "@" else word.removesuffix("'s").replace("'", "")


Slots = dict[str, Any]
Reader = Callable[[Sentence, int], Iterator[tuple[int, Any]]]  # each way to read a value here, with where it ends
Matcher = Callable[[Sentence, int], Iterator[tuple[int, Slots]]]


class Grammar:
    """The `[lists]` and `[rules]` of a TOML file. Of a rule's phrasings, the earlier is tried first."""

    def __init__(self, file: Path, readers: Mapping[str, Reader]) -> None:
        tables = tomllib.loads(file.read_text(encoding="utf-8"))
        self.lists: dict[str, dict[str, Any]] = {
            name: entries if isinstance(entries, dict) else {word: word for word in entries.split()}
            for name, entries in tables.get("lists", {}).items()
        }
        self._readers = readers
        self._rules = {
            name: _any_of([self._choice(_SYNTAX.findall(phrasing)[::-1]) for phrasing in phrasings])
            for name, phrasings in tables["rules"].items()
        }

    def matches(self, rule: str, sentence: Sentence, start: int = 0) -> Iterator[tuple[int, Slots]]:
        return self._rules[rule](sentence, start)

    def whole(self, rule: str, text: str) -> Slots | None:
        """The slots of the first phrasing that takes in all of the text."""
        sentence = Sentence(text)
        return next((slots for end, slots in self.matches(rule, sentence) if end == len(sentence.tokens)), None)

    def _choice(self, symbols: list[str]) -> Matcher:
        """Consumes symbols, which come last first, up to and with a closing bracket."""
        options: list[list[Matcher]] = [[]]
        while symbols and (symbol := symbols.pop()) not in ")]":
            if symbol == "|":
                options.append([])
            else:
                options[-1].append(self._part(symbol, symbols))
        return _any_of([_in_turn(parts) for parts in options])

    def _part(self, symbol: str, symbols: list[str]) -> Matcher:
        if symbol == "(":
            return self._choice(symbols)
        if symbol == "[":
            return _any_of([self._choice(symbols), _in_turn([])])
        if symbol[0] == "<":
            return lambda sentence, at: self.matches(symbol[1:-1], sentence, at)
        if symbol[0] != "{":
            return lambda sentence, at: iter([(at + 1, {})] if sentence.word(at) == symbol else ())
        if "=" in symbol:
            name, constant = symbol[1:-1].split("=")
            value = int(constant) if constant.lstrip("-").isdecimal() else constant
            return lambda sentence, at: iter([(at, {name: value})])
        name, kind = symbol[1:-1].split(":")
        read = self._reader(kind)
        return lambda sentence, at: ((end, {name: found} if name else {}) for end, found in read(sentence, at))

    def _reader(self, kind: str) -> Reader:
        if kind[0] == "<":
            return lambda sentence, at: self.matches(kind[1:-1], sentence, at)
        if values := self.lists.get(kind):
            return lambda sentence, at: iter([(at + 1, values[word])] if (word := sentence.word(at)) in values else ())
        return {"*": _few_words, "...": _the_rest, "pause": _pause, **self._readers}[kind]


def _few_words(sentence: Sentence, at: int) -> Iterator[tuple[int, str]]:
    for end in range(at + 1, min(at + FEW_WORDS, len(sentence.tokens)) + 1):
        yield end, sentence.between(at, end)


def _the_rest(sentence: Sentence, at: int) -> Iterator[tuple[int, str]]:
    if at < len(sentence.tokens):
        yield len(sentence.tokens), sentence.after(at)


def _pause(sentence: Sentence, at: int) -> Iterator[tuple[int, None]]:
    if sentence.pauses_before(at):
        yield at, None


def _any_of(options: Sequence[Matcher]) -> Matcher:
    if len(options) == 1:
        return options[0]
    return lambda sentence, at: (found for option in options for found in option(sentence, at))


def _in_turn(parts: Sequence[Matcher]) -> Matcher:
    if len(parts) < 2:
        return parts[0] if parts else lambda sentence, at: iter([(at, {})])
    first, others = parts[0], _in_turn(parts[1:])
    return lambda sentence, at: (
        (end, slots | more) for middle, slots in first(sentence, at) for end, more in others(sentence, middle)
    )
