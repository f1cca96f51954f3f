"""all-MiniLM-L6-v2 with linear heads, each of which reads either a word or the mean of a clause's tokens."""

import json
from collections.abc import Collection
from pathlib import Path

import numpy as np
import torch
from huggingface_hub import hf_hub_download
from torch import Tensor, nn
from torch.nn import functional

from notes_connector.parse.tokens import MAX_TOKENS, TRAITS
from notes_connector.parse.tuned_encoder import STEP, VOCABULARY, word_table
from scripts.train.public import checked

BASE_MODEL = "sentence-transformers/all-MiniLM-L6-v2"
WIDTH, HEADS, LAYERS = 384, 12, 6
DROPOUT = 0.1


class Layer(nn.Module):  # type: ignore[misc]
    def __init__(self) -> None:
        super().__init__()
        self.project = nn.Linear(WIDTH, 3 * WIDTH)
        self.merge = nn.Linear(WIDTH, WIDTH)
        self.merge_norm = nn.LayerNorm(WIDTH, eps=1e-12)
        self.widen = nn.Linear(WIDTH, 4 * WIDTH)
        self.narrow = nn.Linear(4 * WIDTH, WIDTH)
        self.narrow_norm = nn.LayerNorm(WIDTH, eps=1e-12)

    def forward(self, states: Tensor, mask: Tensor | None) -> Tensor:
        rows = states.shape[0]
        query, key, value = self.project(states).reshape(rows, -1, 3, HEADS, WIDTH // HEADS).permute(2, 0, 3, 1, 4)
        scores = query @ key.transpose(2, 3) * (WIDTH // HEADS) ** -0.5
        attended = (scores if mask is None else scores + mask).softmax(-1) @ value
        merged = self.merge(attended.transpose(1, 2).reshape(rows, -1, WIDTH))
        states = self.merge_norm(states + functional.dropout(merged, DROPOUT, self.training))
        narrowed = self.narrow(functional.gelu(self.widen(states)))
        return self.narrow_norm(states + functional.dropout(narrowed, DROPOUT, self.training))


class Network(nn.Module):  # type: ignore[misc]
    def __init__(self, outputs: dict[str, int]) -> None:
        super().__init__()
        # Words stay as they were pre-trained, so that those never seen here keep their place among the rest.
        self.words = nn.Embedding(VOCABULARY, WIDTH).requires_grad_(False)
        self.positions = nn.Embedding(MAX_TOKENS, WIDTH).requires_grad_(False)
        self.traits = nn.Embedding.from_pretrained(torch.zeros(TRAITS, WIDTH), freeze=False)
        self.norm = nn.LayerNorm(WIDTH, eps=1e-12)
        self.layers = nn.ModuleList(Layer() for _ in range(LAYERS))
        self.heads = nn.ModuleDict({name: nn.Linear(WIDTH, size) for name, size in outputs.items()})

    def forward(self, words: Tensor, traits: Tensor, positions: Tensor, mask: Tensor | None) -> Tensor:
        states = self.norm(words + self.positions(positions)) + self.traits(traits)
        states = functional.dropout(states, DROPOUT, self.training)
        for layer in self.layers:
            states = layer(states, mask)
        return states


class Deployed(nn.Module):  # type: ignore[misc]
    """One text in. For each token: its state, calibrated chances from word heads, and scores from pooled ones."""

    def __init__(self, network: Network, temperatures: dict[str, float], pooled: Collection[str]) -> None:
        super().__init__()
        self.network, self.temperatures, self.pooled = network, temperatures, pooled
        differences = network.words.weight - torch.tensor(word_table()) * STEP
        self.shift = differences.mean(0)
        assert (differences - self.shift).abs().max() < STEP, "the encoder's word table is not the base model's"

    def forward(self, words: Tensor, traits: Tensor) -> tuple[Tensor, ...]:
        vectors = words.float() * STEP + self.shift
        states = self.network(vectors[None], traits[None], torch.arange(traits.shape[0])[None], None)[0]
        scores = {name: self.network.heads[name](states) / by for name, by in self.temperatures.items()}
        return states, *(one if name in self.pooled else one.softmax(-1) for name, one in scores.items())


def pretrained(outputs: dict[str, int]) -> Network:
    source = _read_safetensors(checked(Path(hf_hub_download(BASE_MODEL, "model.safetensors"))))
    weights = {
        "words.weight": source["embeddings.word_embeddings.weight"]
        + source["embeddings.token_type_embeddings.weight"][0],
        "positions.weight": source["embeddings.position_embeddings.weight"][:MAX_TOKENS],
    }
    parts = {
        "project": ["attention.self.query", "attention.self.key", "attention.self.value"],
        "merge": ["attention.output.dense"],
        "merge_norm": ["attention.output.LayerNorm"],
        "widen": ["intermediate.dense"],
        "narrow": ["output.dense"],
        "narrow_norm": ["output.LayerNorm"],
    }
    for kind in ("weight", "bias"):
        weights[f"norm.{kind}"] = source[f"embeddings.LayerNorm.{kind}"]
        for layer in range(LAYERS):
            for ours, theirs in parts.items():
                tensors = [source[f"encoder.layer.{layer}.{name}.{kind}"] for name in theirs]
                weights[f"layers.{layer}.{ours}.{kind}"] = torch.cat(tensors)
    network = Network(outputs)
    network.load_state_dict(network.state_dict() | weights)
    return network


def _read_safetensors(path: Path) -> dict[str, Tensor]:
    content = path.read_bytes()
    start = 8 + int.from_bytes(content[:8], "little")
    return {
        name: torch.tensor(
            np.frombuffer(content[start + entry["data_offsets"][0] : start + entry["data_offsets"][1]], "<f4")
        ).reshape(entry["shape"])
        for name, entry in json.loads(content[8:start]).items()
        if entry.get("dtype") == "F32"
    }
