"""Builds models/hearing/: trigrams of what people say to us, and a list of things, from the parser's training text.

python -m scripts.train.hearing_model --data DIR
"""

import argparse
import lzma
import math
import tempfile
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path

from pocketsphinx import NGramModel

from notes_connector.core.assets import MODELS
from notes_connector.memory.name_sounds import WORD
from pi.hearing.likelihood import END, NAME, START, tokens_of
from scripts.train.corpus import Corpus, all_rules
from scripts.train.notation import Rule

SENTENCES = 70_000
DISCOUNT = 0.8
FEWEST = {1: 2, 2: 2, 3: 3}  # sightings of a gram of each order; rarer ones are mostly made-up words
THING_RULES = ("food", "music", "media", "smells", "other", "gift-noun", "grocery", "allergen", "instrument", "pet")
SHORTEST_PART = 6  # letters, of a word in a longer thing that is listed by itself too

Gram = tuple[str, ...]


def sentences(rules: dict[str, Rule], count: int) -> Iterator[list[str]]:
    for example in islice(Corpus(rules, 0, with_held_out=True).clean(), count):
        names = {word for name in example.names for word in WORD.findall(name.lower())}
        yield [START, *tokens_of(example.text, names.__contains__), END]


def estimate(corpus: Iterable[list[str]]) -> tuple[dict[Gram, float], dict[Gram, float]]:
    """Probabilities by interpolated absolute discounting, and each history's back-off weight."""
    counts = Counter(
        tuple(words[at : at + order]) for words in corpus for order in FEWEST for at in range(len(words) - order + 1)
    )
    totals: Counter[Gram] = Counter()
    for gram, count in counts.items():
        totals[gram[:-1]] += count
    probabilities: dict[Gram, float] = {
        gram: count / totals[()] for gram, count in counts.items() if len(gram) == 1 and count >= FEWEST[1]
    }
    weights: dict[Gram, float] = defaultdict(lambda: 1.0)
    for order in (2, 3):
        shares = {
            gram: (count - DISCOUNT) / totals[gram[:-1]]
            for gram, count in counts.items()
            if len(gram) == order
            and count >= FEWEST[order]
            and gram[1:] in probabilities
            and gram[:-1] in probabilities
        }
        for gram, share in shares.items():
            weights[gram[:-1]] -= share
        probabilities |= {gram: share + weights[gram[:-1]] * probabilities[gram[1:]] for gram, share in shares.items()}
    return probabilities, weights


def arpa_lines(probabilities: dict[Gram, float], weights: dict[Gram, float]) -> Iterator[str]:
    orders = {order: sorted(gram for gram in probabilities if len(gram) == order) for order in FEWEST}
    yield "\\data\\"
    yield from (f"ngram {order}={len(grams)}" for order, grams in orders.items())
    for order, grams in orders.items():
        yield f"\n\\{order}-grams:"
        for gram in grams:
            weight = f" {math.log10(weights.get(gram, 1)):.4f}" if order < len(orders) else ""
            yield f"{math.log10(probabilities[gram]):.4f} {' '.join(gram)}{weight}"
    yield "\n\\end\\\n"


def things_in(rules: dict[str, Rule]) -> list[str]:
    lines = (line for rule in THING_RULES for line in rules[rule].lines)
    things = {line.source for line in lines if line.plain and line.nodes == [line.source]}
    parts = {word for thing in things for word in thing.split() if word.islower() and word.isalpha()}
    return sorted(things | {word for word in parts if len(word) >= SHORTEST_PART})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="the folder of public data sets")
    parser.add_argument("--out", type=Path, default=MODELS / "hearing")
    parser.add_argument("--sentences", type=int, default=SENTENCES)
    options = parser.parse_args()
    options.out.mkdir(parents=True, exist_ok=True)

    rules = all_rules(options.data)
    probabilities, weights = estimate(sentences(rules, options.sentences))
    assert (NAME,) in probabilities
    with tempfile.TemporaryDirectory() as folder:
        arpa, binary = Path(folder, "commands.lm"), Path(folder, "commands.lm.bin")
        arpa.write_text("\n".join(arpa_lines(probabilities, weights)), "utf-8")
        NGramModel.readfile(str(arpa)).write(str(binary), NGramModel.str_to_type("bin"))
        (options.out / "commands.lm.xz").write_bytes(lzma.compress(binary.read_bytes()))
    things = things_in(rules)
    (options.out / "things.txt").write_text("".join(f"{thing}\n" for thing in things), "utf-8")
    print(f"{len(probabilities):,} n-grams and {len(things):,} things are in {options.out}")


if __name__ == "__main__":
    main()
