"""Fine-tunes a network, calibrates it, and exports it with 8-bit weights."""

import tempfile
import warnings
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from random import Random

import numpy as np
import onnxruntime
import torch
from onnxruntime.quantization import quantize_dynamic
from torch import Tensor

from scripts.train.network import LAYERS, WIDTH, Deployed, Network
from scripts.train.token_labels import UNLABELLED, Targets

HEAD_RATE, RATE_PER_LAYER = 2e-3, 0.85
WARM_UP = 0.05
SMOOTHING = 0.02
# Hiding a word now and then makes the network read the sentence around it, as it must for words that it never saw.
HIDDEN_SHARE, MASK_TOKEN = 0.03, 103
SORTED_TOGETHER = 20  # batches


@dataclass(frozen=True)
class Batch:
    ids: Tensor
    traits: Tensor
    groups: Tensor  # which of the batch's clauses each token is in, or -1
    words: dict[str, Tensor]
    pooled: dict[str, Tensor]

    @property
    def labels(self) -> dict[str, Tensor]:
        return self.words | self.pooled


def batches(targets: Sequence[Targets], size: int, device: str) -> Iterator[Batch]:
    """Texts of like length go together, so that little time goes on padding."""
    random = Random(0)
    for start in range(0, len(targets), size * SORTED_TOGETHER):
        alike = sorted(targets[start : start + size * SORTED_TOGETHER], key=lambda one: len(one.ids))
        cuts = list(range(0, len(alike), size))
        random.shuffle(cuts)
        yield from (_batch(alike[cut : cut + size], device) for cut in cuts)


def tune(network: Network, targets: Sequence[Targets], size: int, rate: float, device: str) -> None:
    """One pass. `rate` is the top layer's learning rate at its peak."""
    network.to(device).train()
    groups = [
        {"params": [*network.heads.parameters(), *network.traits.parameters()], "lr": HEAD_RATE},
        {"params": network.norm.parameters(), "lr": rate},
        *(
            {"params": layer.parameters(), "lr": rate * RATE_PER_LAYER ** (LAYERS - 1 - depth)}
            for depth, layer in enumerate(network.layers)
        ),
    ]
    steps = -(-len(targets) // size)
    optimiser = torch.optim.AdamW(groups, betas=(0.9, 0.98), fused=True)
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimiser, lambda step: min((step + 1) / (WARM_UP * steps), (1 - step / steps) / (1 - WARM_UP))
    )
    has_half_floats = device != "cpu" or torch.cpu._is_avx512_bf16_supported()
    for step, batch in enumerate(batches(targets, size, device), start=1):
        with torch.autocast(device, torch.bfloat16, enabled=has_half_floats):
            scores = scores_of(network, batch)
        loss = torch.stack(
            [_loss(scores[name].float(), label, SMOOTHING) for name, label in batch.labels.items()]
        ).sum()
        loss.backward()
        torch.nn.utils.clip_grad_norm_(network.parameters(), 1.0)
        optimiser.step()
        optimiser.zero_grad()
        schedule.step()
        if step % 500 == 0:
            print(f"step {step} of {steps}: loss {loss.item():.3f}", flush=True)
    network.eval()


def scores_of(network: Network, batch: Batch) -> dict[str, Tensor]:
    """Each head's scores, and as "clauses" the mean states that the pooled heads read."""
    ids = batch.ids
    if network.training:
        ids = ids.masked_fill(
            (torch.rand_like(ids, dtype=torch.float) < HIDDEN_SHARE) & (batch.groups >= 0), MASK_TOKEN
        )
    positions = torch.arange(ids.shape[1], device=ids.device)[None]
    padding = (ids == 0)[:, None, None, :] * -1e4
    states = network(network.words(ids), batch.traits, positions, padding).flatten(0, 1)
    count = len(next(iter(batch.pooled.values())))
    members = (batch.groups.flatten() == torch.arange(count, device=ids.device)[:, None]).float()
    clauses = members @ states / members.sum(1, keepdim=True)
    scores = {name: head(clauses if name in batch.pooled else states) for name, head in network.heads.items()}
    return scores | {"clauses": clauses}


def gathered(network: Network, targets: Sequence[Targets], device: str) -> tuple[dict[str, Tensor], dict[str, Tensor]]:
    """The scores and the labels of all these texts."""
    with torch.no_grad():
        results = [(scores_of(network, batch), batch.labels) for batch in batches(targets, 256, device)]
    scores, labels = (
        {name: torch.cat([one[name] for one in side]).cpu() for name in side[0]} for side in zip(*results, strict=True)
    )
    return scores, labels


def temperature(scores: Tensor, labels: Tensor) -> float:
    """What scores are divided by to make their probabilities honest on these held-out labels."""
    return min((step / 20 for step in range(8, 61)), key=lambda by: float(_loss(scores / by, labels, 0)))


def allowed(labels: Tensor, count: int) -> Tensor:
    return (labels[:, None] >> torch.arange(count, device=labels.device)) & 1 == 1


def export(model: Deployed, target: Path) -> None:
    outputs = ["states", *model.temperatures]
    with tempfile.TemporaryDirectory() as folder, warnings.catch_warnings(action="ignore"):
        full = Path(folder) / "full.onnx"
        torch.onnx.export(
            model.eval(),
            (torch.ones(5, WIDTH, dtype=torch.uint8), torch.ones(5, dtype=torch.int64)),
            full,
            input_names=["words", "traits"],
            output_names=outputs,
            dynamic_axes={name: {0: "tokens"} for name in ("words", "traits", *outputs)},
            opset_version=17,
            dynamo=False,
        )
        # Seven bits of range keep x86 processors without VNNI from overflowing.
        small = Path(folder) / "small.onnx"
        quantize_dynamic(full, small, per_channel=True, reduce_range=True, op_types_to_quantize=["MatMul"])
        # Fusing now spares every start. This level, unlike the highest, suits any processor.
        options = onnxruntime.SessionOptions()
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_ENABLE_EXTENDED
        options.optimized_model_filepath = str(target)
        onnxruntime.InferenceSession(small, options)


def _loss(scores: Tensor, labels: Tensor, smoothing: float) -> Tensor:
    """The cross entropy of giving any answer that the label allows."""
    chances, labelled = scores.log_softmax(-1), labels != UNLABELLED
    right = chances.masked_fill(~allowed(labels, scores.shape[1]), -1e4).logsumexp(-1)
    losses = -(1 - smoothing) * right - smoothing * chances.mean(-1)
    return (losses * labelled).sum() / labelled.sum().clamp(min=1)


def _batch(targets: Sequence[Targets], device: str) -> Batch:
    length = max(len(one.ids) for one in targets)

    def padded(rows: Sequence[list[int]], filler: int = 0) -> Tensor:
        return torch.from_numpy(np.array([row + [filler] * (length - len(row)) for row in rows])).to(device)

    clauses = [labels for one in targets for labels in one.pooled]
    firsts = torch.tensor([0, *(len(one.pooled) for one in targets[:-1])], device=device).cumsum(0)
    groups = padded([one.groups for one in targets], -1)
    return Batch(
        padded([one.ids for one in targets]),
        padded([one.traits for one in targets]),
        torch.where(groups < 0, groups, groups + firsts[:, None]),
        {head: padded([one.words[head] for one in targets]).flatten() for head in targets[0].words},
        {head: torch.tensor([labels[head] for labels in clauses], device=device) for head in clauses[0]},
    )
