"""The one frozen sentence encoder that understanding and search share."""

from __future__ import annotations

import os
import threading
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
import onnxruntime
from numpy.typing import NDArray
from tokenizers import Tokenizer

from notes_connector.core.downloads import fetch
from notes_connector.core.text_cache import text_cache

Vectors = NDArray[np.float32]

DIMENSIONS = 384
MAX_TOKENS = 256
BATCH_TOKENS = 256
CORES = min(len(os.sched_getaffinity(0)), 4)


def open_session(model: Path, threads: int = 1, *, is_optimised: bool = False) -> onnxruntime.InferenceSession:
    """An ONNX session that neither spins while idle nor keeps its peak memory."""
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    options.inter_op_num_threads = 1
    options.enable_cpu_mem_arena = False
    options.log_severity_level = 3
    if is_optimised:  # that is most of the time it takes to load
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    return onnxruntime.InferenceSession(str(model), options, providers=["CPUExecutionProvider"])


@dataclass(frozen=True)
class Encoded:
    """One pass over one text. The tokens include [CLS] and [SEP]."""

    ids: list[int]
    offsets: list[tuple[int, int]]
    states: Vectors  # a row for each token
    vector: Vectors  # their mean, of unit length


class Encoder:
    def __init__(self, folder: Path, threads: int = 1) -> None:
        self.tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self.tokenizer.no_padding()
        self.tokenizer.enable_truncation(MAX_TOKENS)
        self._model, self._threads = folder / "model.onnx", threads
        self.vector = text_cache(4096)(self._vector)

    @cached_property
    def _session(self) -> onnxruntime.InferenceSession:
        """Opened late, since the parser needs only the tokenizer."""
        try:
            return open_session(self._model, self._threads)
        except Exception:  # the library raises a bare exception for a damaged file
            return open_session(fetch("encoder", verify=True) / self._model.name, self._threads)

    def read(self, text: str) -> Encoded:
        tokens = self.tokenizer.encode(text)
        ids = np.array([tokens.ids], dtype=np.int64)
        inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        states: Vectors = self._session.run(None, inputs)[0][0]
        mean = states.mean(axis=0)
        return Encoded(tokens.ids, tokens.offsets, states, mean / np.linalg.norm(mean))

    def vectors(self, texts: Sequence[str]) -> Vectors:
        """A row for each text, through the cache that `vector` keeps."""
        return np.array([self.vector(text) for text in texts], dtype=np.float32).reshape(-1, DIMENSIONS)

    def in_bulk(self, texts: Sequence[str], threads: int) -> Vectors:
        """Quicker, but for search alone: the model is quantised dynamically, so a batch shifts its vectors a little."""
        ids = {text: self.tokenizer.encode(text).ids for text in texts}
        batches: list[list[str]] = []
        for text in sorted(ids, key=lambda text: -len(ids[text])):
            if not batches or (len(batches[-1]) + 1) * len(ids[batches[-1][0]]) > BATCH_TOKENS:
                batches.append([])
            batches[-1].append(text)
        with ThreadPoolExecutor(threads) as pool:
            encoded = pool.map(self._batch, ([ids[text] for text in batch] for batch in batches))
            vectors = {
                text: row for pair in zip(batches, encoded, strict=True) for text, row in zip(*pair, strict=True)
            }
        return np.array([vectors[text] for text in texts], dtype=np.float32).reshape(-1, DIMENSIONS)

    def _batch(self, rows: list[list[int]]) -> Vectors:
        """The longest row comes first."""
        ids = np.array([row + [0] * (len(rows[0]) - len(row)) for row in rows], dtype=np.int64)
        mask = (ids > 0).astype(np.int64)
        inputs = {"input_ids": ids, "attention_mask": mask, "token_type_ids": np.zeros_like(ids)}
        sums = np.einsum("btd,bt->bd", self._session.run(None, inputs)[0], mask.astype(np.float32))
        vectors: Vectors = sums / np.linalg.norm(sums, axis=1, keepdims=True)
        return vectors

    def _vector(self, text: str) -> Vectors:
        return self.read(text).vector


_loading = threading.Lock()
_shared: Encoder | None = None


def shared_encoder() -> Encoder:
    """The process's encoder, fetched and loaded on first use."""
    global _shared
    with _loading:
        if _shared is None:
            os.environ.setdefault("TOKENIZERS_PARALLELISM", "false")
            folder = fetch("encoder")
            try:
                _shared = Encoder(folder)
            except Exception:  # the library raises a bare exception for a damaged file
                _shared = Encoder(fetch("encoder", verify=True))
        return _shared
