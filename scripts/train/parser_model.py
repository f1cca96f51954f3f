"""Trains the parser and its router from models/text/ and people's own text.

python -m scripts.train.parser_model --data DIR [--device cuda]
"""

import argparse
from itertools import islice
from pathlib import Path

import torch
from sklearn.linear_model import LogisticRegression

from notes_connector.core.assets import MODELS
from notes_connector.core.encoder import shared_encoder
from notes_connector.parse.labels import WHAT, WHO, Attribute, Change, Intent
from notes_connector.parse.span_tags import tag_count
from scripts.train import network, tuning
from scripts.train.classifiers import export_classifier
from scripts.train.corpus import Corpus, all_rules
from scripts.train.notation import Rule
from scripts.train.token_labels import Targets

POOLED = {"intents": len(Intent), "attributes": len(Attribute), "changes": len(Change), "mine": 2}
OUTPUTS = {"starts": 2, "who": tag_count(WHO), "what": tag_count(WHAT)} | POOLED
# How many messages each round draws, and its peak learning rate.
ROUNDS = {1: (260_000, 3.5e-4), 2: (220_000, 2e-4), 3: (150_000, 1e-4)}
BATCH, LONGEST = 32, 96
ROUTER_MESSAGES, ROUTER_STRENGTH = 9000, 0.02


def drawn(rules: dict[str, Rule], count: int, seed: int) -> list[Targets]:
    tokenizer = shared_encoder().tokenizer
    targets = (one.targets(tokenizer) for one in islice(Corpus(rules, seed).roughened(), count))
    return [one for one in targets if len(one.ids) < LONGEST and one.pooled]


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


def train(rules: dict[str, Rule], number: int, work: Path, models: Path, device: str) -> None:
    """One round, which goes on from the weights that the round before it left in `work`."""
    count, rate = ROUNDS[number]
    torch.manual_seed(number)
    model = network.pretrained(OUTPUTS)
    if number > 1:
        model.load_state_dict(torch.load(work / f"round-{number - 1}.pt"))
    training = drawn(rules, count, seed=number - 1)
    tuning.tune(model, training, BATCH, rate, device)
    torch.save(model.state_dict(), work / f"round-{number}.pt")
    corpus, tokenizer = Corpus(rules, seed=0), shared_encoder().tokenizer
    held_out = [one.targets(tokenizer) for _ in range(2) for one in corpus.held_out(roughened=True)]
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
    parser.add_argument("--rounds", nargs="+", type=int, choices=ROUNDS, default=list(ROUNDS), help="to resume")
    parser.add_argument("--work", type=Path, default=Path("build/training"), help="where each round's weights go")
    parser.add_argument("--device", default="cpu", choices=["cpu", "cuda"])
    options = parser.parse_args()
    for folder in (options.models, options.work):
        folder.mkdir(parents=True, exist_ok=True)
    torch.set_flush_denormal(True)
    rules = all_rules(options.data)
    for number in options.rounds:
        train(rules, number, options.work, options.models, options.device)


if __name__ == "__main__":
    main()
