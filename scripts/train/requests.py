"""The requests of our own that the action classifier learns from."""

import random
import re
import tomllib

from notes_connector.actions.kinds import MODEL, Kind
from notes_connector.core.assets import MODELS
from scripts.train.grammar import Grammar, read_rules

SENTENCES_A_PATTERN = 40
DRAWN_A_LIST = 300
WIDE_FILLERS = {
    "name": ("own-name-he", "own-name-she"),
    "city": ("city",),
    "anything": ("other", "food", "object", "gift-noun", "media", "field", "due-thing"),
}


def own_examples(count: int = SENTENCES_A_PATTERN) -> list[tuple[str, Kind]]:
    """So many seeded fillings of each pattern."""
    tables = tomllib.loads((MODEL.parent / "requests.toml").read_text(encoding="utf-8"))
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

    labelled = tables["requests"].items()
    return [(fill(pattern), Kind(kind)) for kind, patterns in labelled for pattern in patterns for _ in range(count)]


def natural_examples() -> list[tuple[str, Kind]]:
    """Sentences written one by one."""
    rows = (line.split("\t") for line in (MODEL.parent / "natural.tsv").read_text(encoding="utf-8").splitlines())
    return [(text, Kind(kind)) for kind, text in rows]
