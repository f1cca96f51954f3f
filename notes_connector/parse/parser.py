"""One pass of one tuned encoder splits a message into clauses that cover it."""

import threading
from collections.abc import Collection, Iterator
from dataclasses import replace
from itertools import pairwise
from pathlib import Path
from typing import TypeVar

import numpy as np

from notes_connector.core.assets import MODELS
from notes_connector.core.encoder import Vectors
from notes_connector.core.regexes import regex
from notes_connector.parse.classifier import Classifier
from notes_connector.parse.clauses import Clause, Span
from notes_connector.parse.labels import WHAT, WHO, Act, Attribute, Change, Intent, Role
from notes_connector.parse.span_tags import tagged_words
from notes_connector.parse.tokens import CAPITAL, KNOWN_NAME, Tokens, name_words
from notes_connector.parse.tuned_encoder import TunedEncoder
from notes_connector.text.lexicon import lexicon
from notes_connector.text.words import words_of

Label = TypeVar("Label")

SPLIT, MAY_SPLIT = 0.6, 0.15  # in doubt, the larger piece is kept whole
UNMARKED_SPLIT = 0.97
BREAK_IN_SPEECH, BREAK_IN_WRITING = 0.55, 0.85  # a writer would have put a comma between two things
LEAST_CHANCE = 0.001
OPENING, CLOSING = '"“([{<$£€#@+*_`', '"”)]}>%#+*_`'
# A line break is no token, so it is read as the pause that it is.
_LINE_END = regex(r"(?<=\w)[\r\n]")
_LINK = regex(r"(?:https?://|www\.)\S*[^\s.,;:!?]")
_IN_A_COMPOUND = regex(r"(?:me|my|he|she|her|we)-\w")  # "me-time" is about nobody
_OPEN_END = regex(r"\b(?:with|without|of|for|from|to|in|on|at|by|the|an?)$")
_GREETING = regex(r"(?i)^(?:(?:(?:hey|ok|okay) google|in my notes)[ ,:]+)+(?=\S)")
_JOINING = ("and", "but", "so", "or", "then", "plus", "also", "though", "while", "whereas", "yet", "oh")
_ARTICLES = ("a", "an", "the")
_DICTATED = (Intent.ADD, Intent.DICTATE, Intent.CREATE)


class Parser:
    """Thread-safe. `models` is the folder that holds parser.onnx and router.onnx."""

    def __init__(self, models: Path = MODELS) -> None:
        self._encoder = TunedEncoder(models / "parser.onnx")
        self._router = Classifier(models / "router.onnx", tuple(Intent))
        self._known: tuple[Collection[str], frozenset[str]] = ((), frozenset())

    def parse(self, text: str, names: Collection[str] = ()) -> tuple[Clause, ...]:
        """`names` are those of known people. They are indexed again whenever another object is passed."""
        known = self._known if names else (names, frozenset())
        if known[0] is not names:
            known = self._known = (names, name_words(names))
        tokens, outputs = self._encoder.run(_as_read(text), known[1])
        if not tokens.firsts:
            return (Clause(text, 0, len(text), Intent.SMALL_TALK),)
        begins = outputs["starts"][tokens.firsts, 1]
        spaced = [
            at for at in np.flatnonzero(begins > MAY_SPLIT).tolist() if at and text[tokens.bounds[at][0] - 1].isspace()
        ]
        cuts = [at for at in spaced if begins[at] > (UNMARKED_SPLIT if _is_unmarked(text, tokens, at) else SPLIT)]

        def cut(places: list[int]) -> list[Clause]:
            return [self._clause(text, tokens, outputs, range(*ends)) for ends in pairwise([0, *places, len(begins)])]

        clauses = cut(cuts)
        if described := [at for at, pair in zip(cuts, pairwise(clauses), strict=True) if _describes(*pair)]:
            clauses = cut([at for at in cuts if at not in described])
        if spaced and not cuts and clauses[0].act is not Act.STATE:
            # A statement must not be lost in a question or a request that it runs into.
            parts = cut([max(spaced, key=begins.__getitem__)])
            clauses = parts if any(part.act is Act.STATE and part.people for part in parts) else clauses
        intent = clauses[0].intent
        if len(clauses) > 1 and (
            intent is Intent.DICTATE or (intent in _DICTATED and "\n" in text.strip()) or not tokens.whole
        ):
            return (self._clause(text, tokens, outputs, range(len(begins))),)
        return tuple(clauses)

    def _clause(self, text: str, tokens: Tokens, outputs: dict[str, Vectors], words: range) -> Clause:
        is_last = words.stop == len(tokens.firsts)
        own = slice(tokens.firsts[words.start], -1 if is_last else tokens.firsts[words.stop])
        start = tokens.bounds[words.start][0] if words.start else 0
        end = len(text) if is_last else tokens.bounds[words.stop][0]
        chances = self._router.probabilities(outputs["states"][own].mean(axis=0))
        intent, confidence = next(iter(chances.items()))
        attribute, attribute_confidence = _likeliest(outputs["attributes"][own], tuple(Attribute))
        change, change_confidence = _likeliest(outputs["changes"][own], tuple(Change))
        return Clause(
            text,
            start,
            end,
            intent,
            attribute,
            change,
            _unbroken(text, _without_strays(list(_spans(text, tokens, outputs, words)), tokens)),
            mine=_likeliest(outputs["mine"][own], (False, True))[0],
            confidence=confidence,
            attribute_confidence=attribute_confidence,
            change_confidence=change_confidence,
            chances={intent: chance for intent, chance in chances.items() if chance >= LEAST_CHANCE},
        )


def _as_read(text: str) -> str:
    """At the same length: without a greeting, which changes nothing, and with each link as one unbreakable word."""
    text = _GREETING.sub(lambda greeting: " " * len(greeting[0]), text)
    return _LINE_END.sub(",", _LINK.sub(lambda link: "url".ljust(len(link[0])), text))


def _likeliest(scores: Vectors, labels: tuple[Label, ...]) -> tuple[Label, float]:
    mean = scores.mean(axis=0)
    return labels[int(mean.argmax())], float(1 / np.exp(mean - mean.max()).sum())


def _describes(before: Clause, clause: Clause) -> bool:
    """In "has a sister called Hana who lives in Osaka", nobody asks who lives there."""
    ends_in_someone = any(span.end >= before.start + len(before.text) for span in before.all(Role.OTHER, Role.RELATIVE))
    is_relative = words_of(clause.text)[:1] == ("who",) and not clause.text.endswith("?")
    return before.act is Act.STATE and is_relative and ends_in_someone


def _is_unmarked(text: str, tokens: Tokens, word: int) -> bool:
    """Somebody who writes a capital and a full stop would have marked a new clause too, with a comma or an "and"."""
    start, end = tokens.bounds[word]
    is_written = text[0].isupper() and text.rstrip().endswith((".", "!"))
    return is_written and text[start - 2].isalnum() and text[start:end] not in _JOINING and text[start].islower()


def _spans(text: str, tokens: Tokens, outputs: dict[str, Vectors], words: range) -> Iterator[Span]:
    firsts, bounds = tokens.firsts[words.start : words.stop], tokens.bounds[words.start : words.stop]
    sure_of_a_break = BREAK_IN_SPEECH if text.islower() and "," not in text else BREAK_IN_WRITING
    for head, roles in (("who", WHO), ("what", WHAT)):
        for role, tagged, confidence in tagged_words(outputs[head][firsts], roles, sure_of_a_break):
            start, end = bounds[tagged.start][0], bounds[tagged.stop - 1][1]
            if link := _LINK.match(text, bounds[tagged.stop - 1][0]):
                end = link.end()
            if role in (Role.ITEM, Role.NOTE):
                runs_on = role is Role.ITEM and not tokens.whole and len(bounds) - tagged.stop < 3
                start, end = _with_its_marks(text, start, len(text.rstrip()) if runs_on else end)
            if role in WHO and _IN_A_COMPOUND.match(text, start):
                continue
            said = text[start:end].strip(" \t\r\n,;:")
            if any(not mark.isascii() or mark.isalnum() for mark in said) and said not in _ARTICLES:
                start = text.index(said, start)
                yield Span(role, start, start + len(said), said, confidence)


def _without_strays(spans: list[Span], tokens: Tokens) -> list[Span]:
    """In order. Within a thing, which is seldom labelled for people, only a capital or a known name marks one."""
    marked = zip(tokens.bounds, tokens.firsts, strict=True)
    names = [start for (start, _), first in marked if tokens.traits[first] & (CAPITAL | KNOWN_NAME)]
    items = [span for span in spans if span.role is Role.ITEM]

    def is_stray(span: Span) -> bool:
        is_within = span.role is Role.OTHER and any(one.start <= span.start < span.end <= one.end for one in items)
        return is_within and not any(span.start <= start < span.end for start in names)

    return sorted((span for span in spans if not is_stray(span)), key=lambda span: span.start)


def _unbroken(text: str, spans: list[Span]) -> tuple[Span, ...]:
    """No thing begins within a word of the one before it, or straight after a colon or a "with" that ends that."""
    whole: list[Span] = []
    for span in spans:
        last = whole[-1] if whole and span.role is Role.ITEM and whole[-1].role in (Role.ITEM, Role.QUALIFIER) else None
        gap = text[last.end : span.start] if last else ","
        if last and (not set(gap) & set(" \n\t,;/&+") or gap == ": " or (gap == " " and _OPEN_END.search(last.text))):
            whole[-1] = replace(last, end=span.end, text=text[last.start : span.end])
        else:
            whole.append(span)
    return tuple(whole)


def _with_its_marks(text: str, start: int, end: int) -> tuple[int, int]:
    """Takes in the marks that hang on an item, as in $5, C#, quotes and brackets."""
    if text.endswith(" The ", 0, start):  # it is part of a title
        start -= len("The ")
    opened = len(text[:start].rstrip(OPENING))
    closed = len(text) - len(text[end:].lstrip(CLOSING))
    return start if text[opened - 1 : opened].isalnum() else opened, closed


_loading = threading.Lock()
_shared: Parser | None = None


def parse(text: str, names: Collection[str] = ()) -> tuple[Clause, ...]:
    """The fixed forms first, and otherwise the process's parser, which is loaded on first use."""
    global _shared
    if "?" not in text and (fixed := lexicon("speech.fixed").label(words_of(text))):
        return (Clause(text, 0, len(text), Intent(fixed)),)
    with _loading:
        _shared = _shared or Parser()
    return _shared.parse(text, names)
