"""A cross-encoder that reads a question and a passage together, and says how well one answers the other."""

import json
import logging
import threading
import time
from pathlib import Path

import numpy as np
import onnxruntime
from numpy.typing import NDArray

from notes_connector.core.assets import MODELS
from notes_connector.core.downloads import fetch
from notes_connector.core.encoder import DIMENSIONS, shared_encoder
from notes_connector.core.errors import Unavailable

log = logging.getLogger(__name__)

GRAPH = MODELS / "reranker.onnx"
QUESTION_TOKENS = 48
PASSAGE_TOKENS = 112
WEIGHT_LIMIT = 63  # 7 bits: at 8, sums overflow on x86 processors without VNNI
RETRY_SECONDS = 3600
DOWNLOAD_SECONDS = 15  # of silence, since a question may be waiting


class Checkpoint:
    """The published float32 weights, read from their safetensors file piece by piece."""

    def __init__(self, folder: Path) -> None:
        self._path = folder / "model.safetensors"
        with self._path.open("rb") as file:
            size = int.from_bytes(file.read(8), "little")
            self._tensors = json.loads(file.read(min(size, 1 << 16)))
        self._start = 8 + size

    def tensor(self, name: str) -> NDArray[np.float32]:
        listed = self._tensors[name]
        offset = self._start + listed["data_offsets"][0]
        return np.fromfile(self._path, "<f4", int(np.prod(listed["shape"])), offset=offset).reshape(listed["shape"])

    def words(self, ids: list[int]) -> NDArray[np.float32]:
        """Rows of the word table, which is half of the model and so is left on disk."""
        table = self._start + self._tensors["bert.embeddings.word_embeddings.weight"]["data_offsets"][0]
        rows = np.empty((len(ids), DIMENSIONS), "<f4")
        with self._path.open("rb", buffering=0) as file:
            for row, token in zip(rows, ids, strict=True):
                file.seek(table + token * row.nbytes)
                file.readinto(row.data)
        return rows

    def layers(self) -> dict[str, NDArray[np.generic]]:
        """What the graph needs, with each matrix quantised column by column."""
        layers: dict[str, NDArray[np.generic]] = {}
        for name in self._tensors:
            if not name.endswith((".weight", ".bias")) or name.endswith("_embeddings.weight"):
                continue
            layers[name] = weights = self.tensor(name)
            if weights.ndim == 2:
                scale = np.abs(weights).max(axis=1) / np.float32(WEIGHT_LIMIT)
                layers[name] = np.ascontiguousarray(np.rint(weights / scale[:, None]).astype(np.int8).T)
                layers[name.removesuffix("weight") + "scale"] = scale
        return layers


class Reranker:
    def __init__(self, folder: Path) -> None:
        self._checkpoint = checkpoint = Checkpoint(folder)
        self._positions = checkpoint.tensor("bert.embeddings.position_embeddings.weight")
        self._segments = checkpoint.tensor("bert.embeddings.token_type_embeddings.weight")
        self._tokenizer = shared_encoder().tokenizer  # the two models have one vocabulary
        layers = checkpoint.layers()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        options.log_severity_level = 3
        # The session may point into these arrays, so they live as long as it does.
        self._weights = [onnxruntime.OrtValue.ortvalue_from_numpy(weights) for weights in layers.values()]
        options.add_external_initializers(list(layers), self._weights)
        self._session = onnxruntime.InferenceSession(str(GRAPH), options, providers=["CPUExecutionProvider"])

    def score(self, question: str, passage: str) -> float:
        """A logit: about -11 for an unrelated passage, and above 0 for a likely answer."""
        *asked, separator = self._tokenizer.encode(question).ids
        first = [*asked[:QUESTION_TOKENS], separator]
        ids = [*first, *self._tokenizer.encode(passage).ids[1:-1][:PASSAGE_TOKENS], separator]
        embeddings = self._checkpoint.words(ids) + self._positions[: len(ids)]
        embeddings[: len(first)] += self._segments[0]
        embeddings[len(first) :] += self._segments[1]
        return float(self._session.run(None, {"embeddings": embeddings[None]})[0].item())


_loading = threading.Lock()
_shared: Reranker | None = None
_retry_at = 0.0


def shared_reranker() -> Reranker | None:
    """The process's reranker, or None while it can't be downloaded: search then goes on without it."""
    global _shared, _retry_at
    with _loading:
        if _shared is None and time.monotonic() >= _retry_at:
            try:
                _shared = _load()
            except Unavailable as error:
                log.warning("%s Until then, search is less exact.", error)
                _retry_at = time.monotonic() + RETRY_SECONDS
        return _shared


def _load() -> Reranker:
    try:
        return Reranker(fetch("reranker", timeout=DOWNLOAD_SECONDS))
    except (ValueError, KeyError):
        return Reranker(fetch("reranker", verify=True))
