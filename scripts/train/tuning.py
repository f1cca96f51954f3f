"""Fine-tunes a network, calibrates it, and exports it with 8-bit weights."""

import tempfile
import warnings
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

import torch
from onnxruntime.quantization import quantize_dynamic
from torch import Tensor
from torch.nn import functional

from scripts.train.classifiers import best_temperature
from scripts.train.examples import UNLABELLED, Targets
from scripts.train.network import LAYERS, WIDTH, Deployed, Network

# Sentences are packed end to end into rows, and masked from each other, so that no time goes on padding.
ROWS, ROW_TOKENS = 6, 64
TOP_RATE, HEAD_RATE, RATE_PER_LAYER = 3.5e-4, 2e-3, 0.85
WARM_UP = 0.05
LOSS_WEIGHTS = {"intents": 1.0, "who": 1.5, "what": 2.5, "subjects": 1.5, "gist": 1.5}
SMOOTHING = 0.01


@dataclass(frozen=True)
class Batch:
    ids: Tensor
    traits: Tensor
    positions: Tensor
    sentences: Tensor  # which sentence each token belongs to, or -1
    labels: dict[str, Tensor]


def batches(targets: Iterable[Targets]) -> Iterator[Batch]:
    rows: list[list[Targets]] = [[] for _ in range(ROWS)]
    waiting: list[Targets] = []
    for target in targets:
        if len(target.tokens.ids) <= ROW_TOKENS and not _place(target, rows):
            waiting.append(target)
        if len(waiting) >= ROWS:
            yield _batch(rows)
            rows = [[] for _ in range(ROWS)]
            waiting = [target for target in waiting if not _place(target, rows)]


def tune(network: Network, targets: Iterable[Targets], steps: int, pace: float, *, bfloat16: bool = False) -> None:
    groups = [
        {"params": [*network.heads.parameters(), *network.traits.parameters()], "lr": HEAD_RATE},
        {"params": network.norm.parameters(), "lr": TOP_RATE},
        *(
            {"params": layer.parameters(), "lr": TOP_RATE * RATE_PER_LAYER ** (LAYERS - 1 - depth)}
            for depth, layer in enumerate(network.layers)
        ),
    ]
    optimiser = torch.optim.AdamW(groups, betas=(0.9, 0.98), fused=True)
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimiser, lambda step: pace * min((step + 1) / (WARM_UP * steps), (1 - step / steps) / (1 - WARM_UP))
    )
    network.train()
    losses = []
    for step, batch in enumerate(islice(batches(targets), steps), start=1):
        with torch.autocast("cpu", torch.bfloat16, enabled=bfloat16):
            parts = [
                LOSS_WEIGHTS[name] * functional.cross_entropy(scores, batch.labels[name], label_smoothing=SMOOTHING)
                for name, scores in _scores(network, batch).items()
            ]
        loss = torch.stack(parts).sum()
        loss.backward()
        torch.nn.utils.clip_grad_norm_(network.parameters(), 1.0)
        optimiser.step()
        optimiser.zero_grad()
        schedule.step()
        losses.append(loss.item())
        if step % 100 == 0:
            print(f"step {step} of {steps}: loss {sum(losses[-100:]) / 100:.3f}", flush=True)
    network.eval()


def temperatures(network: Network, held_out: Iterable[Targets]) -> dict[str, float]:
    """For each head, what its scores are divided by to make its probabilities honest on unseen phrasings."""
    with torch.no_grad():
        results = [(_scores(network, batch), batch.labels) for batch in batches(held_out)]
    return {
        name: best_temperature(
            torch.cat([scores[name] for scores, _ in results]).numpy(),
            torch.cat([labels[name] for _, labels in results]).numpy(),
        )
        for name in network.heads
    }


def export(model: Deployed, target: Path) -> None:
    heads = list(model.network.heads)
    with tempfile.TemporaryDirectory() as folder, warnings.catch_warnings(action="ignore"):
        full = Path(folder) / "full.onnx"
        torch.onnx.export(
            model.eval(),
            (torch.ones(5, WIDTH, dtype=torch.uint8), torch.ones(5, dtype=torch.int64)),
            full,
            input_names=["words", "traits"],
            output_names=["vector", *heads],
            dynamic_axes={name: {0: "tokens"} for name in ("words", "traits", *heads) if name != "intents"},
            opset_version=17,
            dynamo=False,
        )
        # Seven bits of range keep x86 processors without VNNI from overflowing.
        quantize_dynamic(full, target, per_channel=True, reduce_range=True, op_types_to_quantize=["MatMul"])


def _place(target: Targets, rows: list[list[Targets]]) -> bool:
    for row in rows:
        if sum(len(one.tokens.ids) for one in (*row, target)) <= ROW_TOKENS:
            row.append(target)
            return True
    return False


def _batch(rows: list[list[Targets]]) -> Batch:
    cells: list[tuple[int, ...]] = []
    intents: list[int] = []
    heads = list(rows[0][0].tags)
    for row in rows:
        for one in row:
            columns = zip(one.tokens.ids, one.tokens.traits, *one.tags.values(), strict=True)
            cells += [(len(intents), position, *column) for position, column in enumerate(columns)]
            intents.append(one.intent)
        cells += [(-1, 0, 0, 0, *[UNLABELLED] * len(heads))] * (-len(cells) % ROW_TOKENS)
    sentences, positions, ids, traits, *tags = torch.tensor(cells).T.reshape(4 + len(heads), -1, ROW_TOKENS)
    labels = {"intents": torch.tensor(intents), **dict(zip(heads, tags, strict=True))}
    return Batch(ids, traits, positions, sentences, {name: label.flatten() for name, label in labels.items()})


def _scores(network: Network, batch: Batch) -> dict[str, Tensor]:
    apart = batch.sentences[:, None, :, None] != batch.sentences[:, None, None, :]
    states = network(network.words(batch.ids), batch.traits, batch.positions, apart * -1e4).flatten(0, 1)
    members = (batch.sentences.flatten() == torch.arange(len(batch.labels["intents"]))[:, None]).float()
    vectors = members @ states / members.sum(1, keepdim=True)
    return {name: head(vectors if name == "intents" else states) for name, head in network.heads.items()}
