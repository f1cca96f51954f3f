"""Trains the parser and its router from models/text/ and people's own text.

python -m scripts.train.parser_model --data DIR [--device cuda]
"""

import argparse
import os
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from itertools import islice
from pathlib import Path

import torch
from sklearn.linear_model import LogisticRegression

from notes_connector.core.assets import MODELS
from notes_connector.core.encoder import shared_encoder
from notes_connector.parse.labels import WHAT, WHO, Attribute, Change, Intent
from notes_connector.parse.tags import tag_count
from notes_connector.parse.tokens import MAX_TOKENS
from scripts.train import network, tuning
from scripts.train.classifiers import export_classifier
from scripts.train.corpus import Corpus, all_rules
from scripts.train.notation import Rule
from scripts.train.targets import Targets

POOLED = {"intents": len(Intent), "attributes": len(Attribute), "changes": len(Change), "mine": 2}
OUTPUTS = {"starts": 2, "who": tag_count(WHO), "what": tag_count(WHAT)} | POOLED
MESSAGES, BATCH, RATE = 800_000, 128, 3e-4
DRAWS = 32  # streams, so that the text is the same on any number of cores
ROUTER_MESSAGES, ROUTER_STRENGTH = 30_000, 0.01


def drawn(rules: dict[str, Rule], count: int, seed: int) -> list[Targets]:
    tokenizer = shared_encoder().tokenizer
    return [one.targets(tokenizer) for one in islice(Corpus(rules, seed).roughened(), count)]


def training_targets(rules: dict[str, Rule], count: int) -> list[Targets]:
    with ProcessPoolExecutor(os.cpu_count()) as pool:
        streams = pool.map(partial(drawn, rules, count // DRAWS), range(DRAWS))
        return [one for stream in streams for one in stream if len(one.ids) < MAX_TOKENS and one.pooled]


def fit_router(
    model: network.Network, training: list[Targets], held_out: list[Targets], device: str
) -> LogisticRegression:
    """On the tuned states. Where a label allows several intents, the network's own head chooses among them."""
    scores, labels = tuning.gathered(model, training, device)
    intents = scores["intents"].masked_fill(~tuning.allowed(labels["intents"], len(Intent)), -1e4).argmax(-1)
    router = LogisticRegression(C=ROUTER_STRENGTH, max_iter=200).fit(scores["clauses"].numpy(), intents.numpy())
    assert len(router.classes_) == len(Intent), "an intent has no training text"
    scores, labels = tuning.gathered(model, held_out, device)
    by = tuning.temperature(torch.tensor(router.decision_function(scores["clauses"].numpy())), labels["intents"])
    router.coef_ /= by
    router.intercept_ /= by
    return router


def train(rules: dict[str, Rule], training: list[Targets], models: Path, device: str, rate: float = RATE) -> None:
    corpus, tokenizer = Corpus(rules, seed=DRAWS), shared_encoder().tokenizer
    held_out = [one.targets(tokenizer) for _ in range(3) for one in corpus.held_out(roughened=True)]
    torch.manual_seed(0)
    model = network.pretrained(OUTPUTS)
    tuning.tune(model, training, BATCH, rate, device)
    export_classifier(fit_router(model, training[:ROUTER_MESSAGES], held_out, device), "router", models / "router.onnx")
    scores, labels = tuning.gathered(model, held_out, device)
    temperatures = {head: tuning.temperature(scores[head], labels[head]) for head in OUTPUTS if head != "intents"}
    print("temperatures:", temperatures)
    tuning.export(network.Deployed(model.cpu(), temperatures, POOLED), models / "parser.onnx")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument(
        "--data", type=Path, required=True, help="the folder of public data that models/README.md lists"
    )
    parser.add_argument("--models", type=Path, default=MODELS, help="where the models are written")
    parser.add_argument("--messages", type=int, default=MESSAGES, help="how many are drawn to learn from")
    parser.add_argument("--device", default="cpu", choices=["cpu", "cuda"])
    options = parser.parse_args()
    options.models.mkdir(parents=True, exist_ok=True)
    torch.set_flush_denormal(True)
    rules = all_rules(options.data)
    train(rules, training_targets(rules, options.messages), options.models, options.device)


if __name__ == "__main__":
    main()
