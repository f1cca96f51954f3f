"""Fills in the patterns that the action and meeting classifiers learn from."""

import random
import re
import tomllib
from pathlib import Path

from notes_connector.actions.classifier import MODEL, Kind
from notes_connector.assets import MODELS
from scripts.training.grammar import Grammar, read_rules

SENTENCES_A_PATTERN = 40
DRAWN_A_LIST = 300
WIDE_FILLERS = {
    "name": ("own-name-he", "own-name-she"),
    "city": ("city",),
    "anything": ("other", "food", "object", "gift-noun", "media", "field", "due-thing"),
}


def own_examples(count: int = SENTENCES_A_PATTERN) -> list[tuple[str, Kind]]:
    return [(text, Kind(kind)) for text, kind in sentences_from(MODEL.parent / "requests.toml", "requests", count)]


def sentences_from(file: Path, table: str, count: int) -> list[tuple[str, str]]:
    """So many seeded fillings of each pattern, with its label."""
    tables = tomllib.loads(file.read_text(encoding="utf-8"))
    words = Grammar(read_rules(MODELS / "text"), random.Random(0), with_held_out=False)
    for name, rules in WIDE_FILLERS.items():
        tables["fillers"][name] = [words.draw(rule).text for rule in rules * DRAWN_A_LIST]
    chance = random.Random(0)

    def pick(found: re.Match[str]) -> str:
        return chance.choice(tables["fillers"][found[1]] if found[1] else found[2].split("|"))

    def fill(pattern: str) -> str:
        while re.search(r"[{(]", pattern):
            pattern = re.sub(r"\{(\w+)\}|\(([^()]*)\)", pick, pattern)
        return " ".join(pattern.split())

    labelled = tables[table].items()
    return [(fill(pattern), label) for label, patterns in labelled for pattern in patterns for _ in range(count)]
