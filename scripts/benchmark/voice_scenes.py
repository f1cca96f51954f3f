"""Puts recordings of people in rooms and noise. Half of the speakers, rooms and noise is kept from all tuning."""

import csv
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from itertools import cycle
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from pi.hearing.audio import FULL_SCALE, RATE, Samples, read_frames, to_samples

SETTINGS = ("quiet", "kitchen", "room")  # close and quiet; washing up at 10 dB; across a room with that noise
PHRASES = {"view glass": "view-glass", "jarvis": "jarvis"}
LEVEL = 1500
HISS = 3
NOISE_DECIBELS = 10
GAP, BEFORE, AFTER = 2 * RATE // 5, 3 * RATE // 2, 3 * RATE
SHORT_SENTENCE = range(3, 14)  # words

Signal = NDArray[np.float64]


@dataclass(frozen=True)
class Scene:
    phrase: str
    words: str  # what follows the phrase
    speech: Signal


@cache
def read(path: Path) -> Samples:
    return np.concatenate(list(read_frames(path)))


def trimmed(samples: Samples) -> Signal:
    """Without the silence at each end, and at one loudness."""
    power = np.convolve(samples.astype(float) ** 2, np.ones(320), "same")
    loud = np.flatnonzero(power > power.max() / 1000)
    speech = samples[max(0, loud[0] - 400) : loud[-1] + 800].astype(float)
    return np.asarray(speech * LEVEL / speech.std())


class Stage:
    def __init__(self, data: Path, *, unseen: bool) -> None:
        self._data, self._half = data, int(unseen)
        self._rooms = sorted((data / "rooms").glob("*.wav"))[self._half :: 2]
        self._noise = np.array_split(read(data / "noise" / "doing_the_dishes.ogg"), 2)[self._half]

    def people(self) -> Iterator[Scene]:
        """One person's wake phrase, then another's short sentence. The two halves share these sentences."""
        with (self._data / "speech" / "transcripts.tsv").open(encoding="utf-8") as file:
            rows = [row for row in csv.DictReader(file, delimiter="\t") if len(row["text"].split()) in SHORT_SENTENCE]
        wakes = (sorted((self._data / "wakes" / folder).glob("*.ogg"))[self._half :: 2] for folder in PHRASES.values())
        takes = [take for files in zip(*wakes, strict=True) for take in zip(PHRASES, files, strict=True)]
        for (phrase, wake), row in zip(takes, cycle(rows)):
            sentence = trimmed(read(self._data / "speech" / row["file"]))
            yield Scene(phrase, row["text"], np.concatenate([trimmed(read(wake)), np.zeros(GAP), sentence]))

    def place(self, speech: Signal, setting: str, number: int) -> Samples:
        random, signal = np.random.default_rng(number), np.pad(speech, (BEFORE, AFTER))
        if setting == "room":
            echo = read(self._rooms[number // 2 % len(self._rooms)]).astype(float)
            echo = echo[max(0, int(np.abs(echo).argmax()) - 40) :]
            size = 1 << (len(signal) + len(echo)).bit_length()
            signal = np.fft.irfft(np.fft.rfft(signal, size) * np.fft.rfft(echo, size))[: len(signal)]
        signal *= LEVEL / np.sqrt((signal**2).sum() / len(speech))
        if setting != "quiet":
            start = random.integers(len(self._noise) - len(signal))
            noise = self._noise[start : start + len(signal)]
            signal += noise * (LEVEL / noise.std() / 10 ** (NOISE_DECIBELS / 20))
        return to_samples((signal + random.normal(0, HISS, len(signal))) / FULL_SCALE)
