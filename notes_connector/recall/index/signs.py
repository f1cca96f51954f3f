"""Every vector in memory as its signs alone: 48 bytes each, compared by counting the bits that differ."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from notes_connector.core.encoder import DIMENSIONS, Vectors

Ids = NDArray[np.int64]

_WORDS = DIMENSIONS // 64


def signs_of(vector: Vectors) -> bytes:
    return np.packbits(vector > 0).tobytes()


class Signs:
    def __init__(self) -> None:
        self._count = 0
        self._ids = np.empty(0, np.int64)
        self._bits = np.empty((_WORDS, 0), np.uint64)  # word by word, so that each pass reads straight through

    def __len__(self) -> int:
        return self._count

    def extend(self, ids: Sequence[int], signs: bytes) -> None:
        end = self._count + len(ids)
        if end > len(self._ids):
            room = end + end // 4 - len(self._ids)
            self._ids, self._bits = np.pad(self._ids, (0, room)), np.pad(self._bits, ((0, 0), (0, room)))
        self._bits[:, self._count : end] = np.frombuffer(signs, np.uint64).reshape(len(ids), _WORDS).T
        self._ids[self._count : end] = ids
        self._count = end

    def nearest(self, vector: Vectors, count: int, among: Ids | None = None) -> Ids:
        ids, bits = self._ids[: self._count], self._bits[:, : self._count]
        if among is not None:
            wanted = np.isin(ids, among)
            ids, bits = ids[wanted], bits[:, wanted]
        if len(ids) <= count:
            return ids
        distances = np.zeros(len(ids), np.uint16)
        for row, word in zip(bits, np.frombuffer(signs_of(vector), np.uint64), strict=True):
            distances += np.bitwise_count(row ^ word)
        return ids[np.argpartition(distances, count)[:count]]
