"""Writes the table of which foods are meat, fish, dairy, nuts and so on, from WordNet (Debian's `wordnet-base`).

python -m scripts.train.food_table [/usr/share/wordnet]
"""

import sys
import textwrap
from collections.abc import Iterator
from pathlib import Path

from notes_connector.text.lexicon import entry, split

TABLE = Path(__file__).parents[2] / "notes_connector/text/lists/wordnet_foods.toml"
FOOD, ANIMAL, PLANT = "13", "05", "20"  # WordNet's files of nouns
MOST_WORDS = 2
# Each of our kinds, and the words that stand above its members: in their first sense as a food, or their next.
KINDS = {
    "meat": "meat",
    "beef": "beef veal cut_of_beef",
    "pork": "pork cut_of_pork",
    "lamb": "lamb mutton",
    "poultry": "poultry",
    "fish": "fish freshwater_fish saltwater_fish roe",
    "shellfish": "shellfish",
    "seafood": "seafood",
    "dairy": "dairy_product",
    "cheese": "cheese",
    "nut": "edible_nut",
    "bread": "bread",
    "cake": "cake.1 pastry.1",
    "pasta": "pasta.1",
    "alcohol": "alcohol",
    "wine": "wine",
    "beer": "beer",
    "citrus": "citrus",
    "berry": "berry",
    "fruit": "edible_fruit",
    "legume": "legume",
    "vegetable": "vegetable",
}
WITHIN = {
    "meat": "beef, pork, lamb, poultry",
    "seafood": "fish, shellfish",
    "dairy": "cheese",
    "alcohol": "wine, beer",
    "fruit": "citrus, berry",
    "vegetable": "legume",
}
HEAD = """# Written by `python -m scripts.train.food_table`; mend it in foods.toml.
# Derived from WordNet 3.0, whose licence follows.
#
"""


class Nouns:
    def __init__(self, folder: Path) -> None:
        rows = (folder / "data.noun").read_text("utf-8").splitlines()
        self.licence = " ".join(word for row in rows if row.startswith(" ") for word in row.split()[1:])
        self._synsets = {row[:8]: row.partition("|")[0].split() for row in rows if not row.startswith(" ")}
        index = (row.split() for row in (folder / "index.noun").read_text("utf-8").splitlines() if row[0] != " ")
        self._senses = {fields[0]: fields[-int(fields[2]) :] for fields in index}

    def below(self, word: str) -> Iterator[str]:
        lemma, _, skipped = word.partition(".")
        waiting = [[sense for sense in self._senses[lemma] if self._synsets[sense][1] == FOOD][int(skipped or 0)]]
        while waiting:
            fields = self._synsets[waiting.pop()]
            lemmas = [lemma.lower() for lemma in fields[4 : 4 + 2 * int(fields[3], 16) : 2]]
            yield from (lemma.replace("_", " ") for lemma in lemmas if self._is_mostly_food(lemma))
            waiting += [fields[at + 1] for at, field in enumerate(fields) if field == "~"]

    def _is_mostly_food(self, lemma: str) -> bool:
        """ "Joint" and "plate" are cuts of meat too, but that is seldom what they mean."""
        files = [self._synsets[sense][1] for sense in self._senses[lemma]]
        is_plain = lemma.replace("_", "").isalpha() and lemma.count("_") < MOST_WORDS and len(lemma) > 2
        return is_plain and (files[0] in (FOOD, ANIMAL, PLANT) or len(files) <= 2)


def main() -> None:
    nouns = Nouns(Path(sys.argv[1] if len(sys.argv) > 1 else "/usr/share/wordnet"))
    parts = [HEAD + textwrap.fill(nouns.licence, 120, initial_indent="# ", subsequent_indent="# "), "\n[kinds]"]
    found = {kind: {one for top in tops.split() for one in nouns.below(top)} for kind, tops in KINDS.items()}
    for kind, members in found.items():
        kept = members.difference(*(found[other] - {other} for other in split(WITHIN.get(kind, ""))), {kind})
        kept -= {*split(entry("foods.misleading"))}
        kept = {one for one in kept if " " not in one or one.split()[-1] not in (members | {kind})}  # "smoked salmon"
        parts.append(textwrap.fill(f'{kind} = """{", ".join(sorted(kept))}"""', 120))
    TABLE.write_text("\n".join(parts) + "\n", "utf-8")


if __name__ == "__main__":
    main()
