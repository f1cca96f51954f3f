"""Trains the tagger, the router and the category classifier from models/text/, and measures them.

python -m scripts.train.parser_model --data DIR
"""

import argparse
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path

import torch
from scripts.train.grammar import Rule
from threadpoolctl import threadpool_limits  # type: ignore[import-untyped]

from notes_connector.core.assets import MODELS
from notes_connector.core.encoder import shared_encoder
from notes_connector.parse.reader import Reader
from notes_connector.parse.tagger import Tagger
from notes_connector.parse.tagger_labels import INTENTS, SUBJECTS, WHAT, WHO, tag_count
from scripts.train import classifiers, measures, network, tuning
from scripts.train.corpus import all_rules, held_out_sentences, training_sentences
from scripts.train.examples import Example, Targets, targets_of
from scripts.train.public import requests

OUTPUTS = {"intents": len(INTENTS), "who": tag_count(WHO), "what": tag_count(WHAT), "subjects": len(SUBJECTS)}
STAGES = ("tune", "export", "router", "category", "measure")
# For each round of tuning, its batches and its share of the full learning rate.
ROUNDS = {1: (2000, 1.0), 2: (1500, 0.65), 3: (1500, 0.4), 4: (900, 0.3), 5: (350, 0.18)}
ROUTER_SENTENCES, CALIBRATION_SENTENCES, MEASURED_SENTENCES = 3000, 1000, 1500


def tune_tagger(rules: dict[str, Rule], work: Path, rounds: list[int]) -> None:
    """Each round goes on from the weights that the one before it left in `work`."""
    work.mkdir(parents=True, exist_ok=True)
    torch.manual_seed(0)
    model = network.pretrained(OUTPUTS)
    for number in rounds:
        torch.manual_seed(number)
        if number > 1:
            model.load_state_dict(torch.load(work / f"round-{number - 1}.pt"))
        tuning.tune(model, as_targets(training_sentences(rules, seed=100 + number)), *ROUNDS[number])
        torch.save(model.state_dict(), work / f"round-{number}.pt")


def export_tagger(rules: dict[str, Rule], weights: Path, models: Path) -> None:
    model = network.Network(OUTPUTS).eval()
    model.load_state_dict(torch.load(weights))
    held_out = islice(held_out_sentences(rules, seed=1), CALIBRATION_SENTENCES)
    temperatures = tuning.temperatures(model, as_targets(held_out))
    print("temperatures:", temperatures)
    tuning.export(network.Deployed(model, temperatures), models / "tagger.onnx")


def as_targets(examples: Iterable[Example]) -> Iterator[Targets]:
    return (targets_of(example, shared_encoder().tokenizer) for example in examples)


def train_router(rules: dict[str, Rule], models: Path) -> None:
    tagger = Tagger(models / "tagger.onnx")
    training = classifiers.routed(tagger, islice(training_sentences(rules, seed=2), ROUTER_SENTENCES))
    held_out = classifiers.routed(tagger, islice(held_out_sentences(rules, seed=1), CALIBRATION_SENTENCES))
    model = classifiers.fit(training, held_out, classifiers.ROUTER_STRENGTH)
    classifiers.export_classifier(model, "router", models / "router.onnx")


def train_categories(rules: dict[str, Rule], models: Path) -> None:
    training, held_out = (classifiers.encoded(classifiers.category_phrases(rules, held_out=h)) for h in (False, True))
    model = classifiers.fit(training, held_out, classifiers.CATEGORY_STRENGTH)
    classifiers.export_classifier(model, "category", models / "category.onnx")
    measures.report_categories(model.predict_proba(held_out[0]), held_out[1])


def measure(rules: dict[str, Rule], models: Path, data: Path, *, misses: bool) -> None:
    reader = Reader(models)
    examples = islice(held_out_sentences(rules, seed=3), MEASURED_SENTENCES)
    measures.report_phrasings(reader, examples, shared_encoder().tokenizer, misses=misses)
    measures.report_requests(reader, requests(data), misses=misses)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--data", type=Path, required=True, help="the folder with hwu64.tsv and forenames.csv")
    parser.add_argument("--models", type=Path, default=MODELS, help="where the models are written and read")
    parser.add_argument("--stages", nargs="+", choices=STAGES, default=STAGES, help="a new tagger needs a new router")
    parser.add_argument("--rounds", nargs="+", type=int, choices=ROUNDS, default=list(ROUNDS), help="to resume")
    parser.add_argument("--work", type=Path, default=Path("build/training"), help="where each round's weights go")
    parser.add_argument("--misses", action="store_true", help="list the sentences that were misread")
    options = parser.parse_args()
    options.models.mkdir(parents=True, exist_ok=True)
    rules = all_rules(options.data)
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    with threadpool_limits(1):
        if "tune" in options.stages:
            tune_tagger(rules, options.work, options.rounds)
        if "export" in options.stages:
            export_tagger(rules, options.work / f"round-{options.rounds[-1]}.pt", options.models)
        if "router" in options.stages:
            train_router(rules, options.models)
        if "category" in options.stages:
            train_categories(rules, options.models)
        if "measure" in options.stages:
            measure(rules, options.models, options.data, misses=options.misses)


if __name__ == "__main__":
    main()
