"""Endless, seeded streams of noisy labelled sentences."""

from collections.abc import Iterator
from pathlib import Path
from random import Random

from scripts.train.grammar import Grammar, Rule, read_rules

from notes_connector.core.assets import MODELS
from scripts.train.examples import Example
from scripts.train.noise import Noise
from scripts.train.public import public_rules, verbatim
from scripts.train.requests import own_examples


def all_rules(data: Path) -> dict[str, Rule]:
    """Our phrasings, the public data in this folder, and the requests that the action classifier learns from."""
    actions = sorted({text for text, kind in own_examples(25) if kind != "none"})
    borrowed = {"action-request": Rule(lines=[verbatim(text) for text in actions])}
    return read_rules(MODELS / "text") | public_rules(data) | borrowed


def training_sentences(rules: dict[str, Rule], seed: int) -> Iterator[Example]:
    return _sentences(rules, seed, held_out=False)


def held_out_sentences(rules: dict[str, Rule], seed: int) -> Iterator[Example]:
    """Each uses at least one phrasing that no training sentence does."""
    return _sentences(rules, seed, held_out=True)


def _sentences(rules: dict[str, Rule], seed: int, *, held_out: bool) -> Iterator[Example]:
    grammar = Grammar(rules, Random(seed), with_held_out=held_out)
    noise = Noise(grammar)
    while True:
        example = grammar.draw()
        if example.held_out == held_out and example.text.strip():
            yield noise.apply(example)
