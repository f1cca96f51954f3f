"""PocketSphinx's packed trigram model, searched on disk. Its own reader would keep 34 MB of it in memory."""

import os
import struct
from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

import numpy as np

HEADER = struct.Struct("<19sB3Ii")  # its title, its order, how many grams it has of each length, and their coding
UNIGRAM = struct.Struct("<ffIxxxxxxxxI")  # probability, back-off, its first bigram, and the next word's first
UNIGRAM_BYTES = 12
CODE_BITS = 16  # a probability or a back-off is a place in a table of so many
LOG_BASE = 1.0001
SPARE_BYTES = 8  # after each level


@dataclass(frozen=True)
class _Level:
    """Grams of one length. Those that end alike lie together, in the order of their first word."""

    start: int  # in bytes
    bits: int  # of each

    def end(self, count: int) -> int:
        return self.start + ((count + 1) * self.bits + 7) // 8 + SPARE_BYTES


class TrigramFile:
    def __init__(self, path: Path) -> None:
        self._file = os.open(path, os.O_RDONLY)
        _, _, words, bigrams, trigrams, _ = HEADER.unpack(self._read(0, HEADER.size))
        tables = np.frombuffer(self._read(HEADER.size, 3 * 4 << CODE_BITS), "<f4")
        self._bigram_chances, self._back_offs, self._trigram_chances = tables.reshape(3, -1)
        self._unigrams = HEADER.size + tables.nbytes
        self._word_bits, self._link_bits = words.bit_length(), trigrams.bit_length()
        start = self._unigrams + (words + 1) * UNIGRAM_BYTES
        self._bigrams = _Level(start, self._word_bits + 2 * CODE_BITS + self._link_bits)
        self._trigrams = _Level(self._bigrams.end(bigrams), self._word_bits + CODE_BITS)
        start = self._trigrams.end(trigrams) + 4
        self._spellings = b"\0" + self._read(start, path.stat().st_size - start)  # in alphabetical order
        self._gaps = np.flatnonzero(np.frombuffer(self._spellings, np.uint8) == 0)
        self._number = lru_cache(1024)(self._look_up)
        self._bigram = lru_cache(1024)(self._find_bigram)

    def chance(self, gram: Sequence[str]) -> float:
        """Of the first word, where the others are the one or two before it, nearest first."""
        word, last, earlier = (*map(self._number, gram), None, None)[:3]
        if word is None:
            return 0.0
        if last is None:
            return float(LOG_BASE ** self._unigram(word)[0])
        if not (pair := self._bigram(word, last)):
            logarithm = self._unigram(word)[0] + self._unigram(last)[1]
        elif earlier is not None and (at := self._place(self._trigrams, earlier, pair[2])) is not None:
            code = self._field(self._trigrams, at, self._word_bits, CODE_BITS)
            return float(LOG_BASE ** float(self._trigram_chances[code]))
        else:
            logarithm = pair[0]
        history = None if earlier is None else self._bigram(last, earlier)
        return float(LOG_BASE ** (logarithm + (history[1] if history else 0)))

    def _look_up(self, word: str) -> int | None:
        def spelling(number: int) -> bytes:
            return self._spellings[self._gaps[number] + 1 : self._gaps[number + 1]]

        number = bisect_left(range(len(self._gaps) - 2), word.encode(), key=spelling)
        return number if spelling(number) == word.encode() else None

    def _unigram(self, word: int) -> tuple[float, float, range]:
        """Its log-probability, its back-off, and the bigrams that end with it."""
        chance, back_off, first, end = UNIGRAM.unpack(self._read(self._unigrams + word * UNIGRAM_BYTES, UNIGRAM.size))
        return chance, back_off, range(first, end)

    def _find_bigram(self, word: int, last: int) -> tuple[float, float, range] | None:
        """As `_unigram`, with the trigrams that end with it."""
        level, link = self._bigrams, self._word_bits + 2 * CODE_BITS
        if (at := self._place(level, last, self._unigram(word)[2])) is None:
            return None
        chance, back_off = divmod(self._field(level, at, self._word_bits, 2 * CODE_BITS), 1 << CODE_BITS)
        longer = range(*(self._field(level, one, link, self._link_bits) for one in (at, at + 1)))
        return float(self._bigram_chances[chance]), float(self._back_offs[back_off]), longer

    def _place(self, level: _Level, word: int, among: range) -> int | None:
        at = among.start + bisect_left(among, word, key=lambda one: self._field(level, one, 0, self._word_bits))
        return at if at in among and self._field(level, at, 0, self._word_bits) == word else None

    def _field(self, level: _Level, at: int, offset: int, bits: int) -> int:
        byte, bit = divmod(at * level.bits + offset, 8)
        return int.from_bytes(self._read(level.start + byte, 8), "little") >> bit & ((1 << bits) - 1)

    def _read(self, start: int, size: int) -> bytes:
        return os.pread(self._file, size, start)
