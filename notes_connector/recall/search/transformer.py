"""Runs a published BERT or RoBERTa model from disk, a layer at a time, so that its weights are never all in memory."""

import json
import logging
import os
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import Generic, NamedTuple, TypeVar

import numpy as np
import onnxruntime
from numpy.typing import NDArray

from notes_connector.core.assets import MODELS
from notes_connector.core.downloads import FOLDER_MODE, fetch
from notes_connector.core.encoder import CORES, Vectors, open_session
from notes_connector.core.errors import Unavailable
from notes_connector.core.files import locked_folder

log = logging.getLogger(__name__)
T = TypeVar("T")

GRAPH = MODELS / "layer.onnx"
LAYERS_FILE = "layers-1.int8"  # number it anew when its layout, or a pinned model, changes
LAYERS = 6
WEIGHT_LIMIT = 63  # 7 bits: at 8, sums overflow on x86 processors without VNNI
BATCH_VALUES = 120_000  # tokens times width; the widest step holds a dozen times as many floats
RETRY_SECONDS = 3600
DOWNLOAD_SECONDS = 15  # of silence, since a question may be waiting


class Tokens(NamedTuple):
    ids: list[int]
    second: int | None = None  # where the second segment starts, for a model that has one


class Checkpoint:
    """The published float32 weights, read from their safetensors file piece by piece."""

    def __init__(self, folder: Path) -> None:
        self._path = folder / "model.safetensors"
        with self._path.open("rb") as file:
            size = int.from_bytes(file.read(8), "little")
            listed = json.loads(file.read(min(size, 1 << 16)))
        self._tensors = {name.removeprefix("bert.").removeprefix("roberta."): one for name, one in listed.items()}
        self._start = 8 + size

    def shapes(self, prefix: str) -> dict[str, list[int]]:
        return {name[len(prefix) :]: one["shape"] for name, one in self._tensors.items() if name.startswith(prefix)}

    def tensor(self, name: str) -> Vectors:
        listed = self._tensors[name]
        offset = self._start + listed["data_offsets"][0]
        return np.fromfile(self._path, "<f4", int(np.prod(listed["shape"])), offset=offset).reshape(listed["shape"])

    def rows(self, name: str, numbers: Sequence[int]) -> Vectors:
        listed = self._tensors[name]
        rows = np.empty((len(numbers), listed["shape"][1]), "<f4")
        with self._path.open("rb", buffering=0) as file:
            for row, number in zip(rows, numbers, strict=True):
                file.seek(self._start + listed["data_offsets"][0] + number * row.nbytes)
                file.readinto(row.data)
        return rows


class Transformer:
    def __init__(self, folder: Path, positions: range) -> None:
        self.checkpoint = checkpoint = Checkpoint(folder)
        self._positions = checkpoint.rows("embeddings.position_embeddings.weight", positions)
        self._segments = checkpoint.tensor("embeddings.token_type_embeddings.weight")
        self._norm = checkpoint.tensor("embeddings.LayerNorm.weight"), checkpoint.tensor("embeddings.LayerNorm.bias")
        self._fields = dict(_fields(checkpoint))
        self._layer = np.dtype([(name, *field) for name, field in self._fields.items()])
        self._path = folder / LAYERS_FILE
        if not self._is_quantised():
            with locked_folder(folder, FOLDER_MODE):
                self._quantise()

    def read(self, texts: Sequence[Tokens], *, first_only: bool = False) -> list[Vectors]:
        """For each text, the last state of each of its tokens, or of its first alone."""
        batches = list(self._batches(texts))
        states = [np.concatenate([self._embedded(texts[at]) for at in batch])[None] for batch in batches]
        lengths = [np.array([len(texts[at].ids) for at in batch], np.int32) for batch in batches]
        for number in range(LAYERS):
            layer = np.memmap(self._path, self._layer, "r", number * self._layer.itemsize, 1)
            weights = {name: layer[name][0] for name in self._fields}
            for at, batch_lengths in enumerate(lengths):
                layout = _layout(batch_lengths, first_only=first_only and number == LAYERS - 1)
                states[at] = _session().run(None, {"states": states[at], **layout, **weights})[0]
        read: dict[int, Vectors] = {}
        for batch, together, counts in zip(batches, states, lengths, strict=True):
            read.update(
                zip(batch, np.split(together[0], len(batch) if first_only else counts.cumsum()[:-1]), strict=True)
            )
        return [read[at] for at in range(len(texts))]

    def _batches(self, texts: Sequence[Tokens]) -> Iterator[list[int]]:
        batch: list[int] = []
        for at in sorted(range(len(texts)), key=lambda at: len(texts[at].ids)):
            if batch and (len(batch) + 1) * self._positions[: len(texts[at].ids)].size > BATCH_VALUES:
                yield batch
                batch = []
            batch.append(at)
        if batch:
            yield batch

    def _embedded(self, text: Tokens) -> Vectors:
        states = self.checkpoint.rows("embeddings.word_embeddings.weight", text.ids) + self._positions[: len(text.ids)]
        states[: text.second] += self._segments[0]
        if text.second:
            states[text.second :] += self._segments[1]
        states -= states.mean(1, keepdims=True)
        normalised: Vectors = states / states.std(1, keepdims=True) * self._norm[0] + self._norm[1]
        return normalised

    def _is_quantised(self) -> bool:
        return self._path.is_file() and self._path.stat().st_size == LAYERS * self._layer.itemsize

    def _quantise(self) -> None:
        """Writes the layers as the graph takes them, each matrix scaled column by column."""
        part = self._path.with_suffix(".part")
        with part.open("wb") as file:
            for number in range(LAYERS):
                for name, shape in self.checkpoint.shapes(f"encoder.layer.{number}.").items():
                    weights = self.checkpoint.tensor(f"encoder.layer.{number}.{name}")
                    if len(shape) == 2:
                        scale = np.maximum(weights.max(axis=1), -weights.min(axis=1)) / np.float32(WEIGHT_LIMIT)
                        weights /= scale[:, None]
                        file.write(np.rint(weights, out=weights).astype(np.int8).T.tobytes())
                        weights = scale
                    file.write(weights.tobytes())
            file.flush()
            os.fsync(file.fileno())
        part.replace(self._path)


class Fetched(Generic[T]):
    """The process's copy of a model, or None while it can't be had: search then goes on without it."""

    def __init__(self, name: str, load: Callable[[Path], T]) -> None:
        self._name, self._load = name, load
        self._lock = threading.Lock()
        self._model: T | None = None
        self._retry_at = 0.0

    def __call__(self) -> T | None:
        with self._lock:
            if self._model is None and time.monotonic() >= self._retry_at:
                try:
                    self._model = self._loaded()
                except (Unavailable, OSError) as error:
                    log.warning("%s Search is less exact without the %s.", error, self._name)
                    self._retry_at = time.monotonic() + RETRY_SECONDS
            return self._model

    def _loaded(self) -> T:
        folder = fetch(self._name, timeout=DOWNLOAD_SECONDS)
        try:
            return self._load(folder)
        except Exception:  # the tokenizer raises a bare exception for a damaged file
            return self._load(fetch(self._name, verify=True))


@cache
def _session() -> onnxruntime.InferenceSession:
    return open_session(GRAPH, CORES)


def _fields(checkpoint: Checkpoint) -> Iterator[tuple[str, tuple[str, tuple[int, ...]]]]:
    for name, shape in checkpoint.shapes("encoder.layer.0.").items():
        if len(shape) == 2:
            yield name, ("i1", (shape[1], shape[0]))
            name = name.removesuffix("weight") + "scale"
        yield name, ("<f4", (shape[0],))


def _layout(lengths: NDArray[np.int32], *, first_only: bool) -> dict[str, NDArray[np.integer]]:
    """Where each text's tokens lie, and which of them the layer is to give back."""
    columns = np.arange(lengths.max())
    is_real = columns < lengths[:, None]
    padded = ((lengths.cumsum() - lengths)[:, None] + columns) * is_real
    is_kept = is_real & (columns == 0) if first_only else is_real
    return {"padded": padded, "lengths": lengths, "kept": padded[is_kept], "places": np.argwhere(is_kept)[None]}
