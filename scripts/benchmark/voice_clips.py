"""The sound that the voice benchmarks play: synthetic commands, real talk, babble and noise."""

import re
import subprocess
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from itertools import cycle
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from pi.hearing.audio import FULL_SCALE, RATE, Resampler, Samples, read_frames, to_samples
from scripts.evaluate.cases import Case, read_cases

SENTENCES = Path(__file__).parents[2] / "evaluation" / "sentences"
KINDS = {"like", "dislike", "detail", "gift", "yes-no", "list"}
VOICES = ("slt", "rms", "awb", "kal16")
BEFORE, AFTER = RATE, 7 * RATE // 2  # samples of silence around a command
PAUSE = 4 * RATE // 5
TALKERS = 6
RECORDINGS = {".opus", ".ogg", ".flac", ".wav", ".mp3"}


@dataclass(frozen=True)
class Clip:
    command: str
    speech: Samples

    @property
    def samples(self) -> Samples:
        return np.pad(self.speech, (BEFORE, AFTER))


def read(path: Path) -> Samples:
    return np.concatenate(list(read_frames(path)))


@cache
def spoken_cases(wake_phrase: str, count: int, *, unseen: bool = False) -> list[tuple[Case, Samples]]:
    """Evenly through one half of the evaluation sentences, by each of flite's voices in turn."""
    cases = [case for case in read_cases(SENTENCES) if case.kind in KINDS and len(case.say) == 1]
    cases = [case for case in cases if not re.search(r"(?i)google|in my notes", case.say[0])][int(unseen) :: 2]
    chosen = zip(cases[:: max(1, len(cases) // count)][:count], cycle(VOICES))
    return [(case, spoken(f"{wake_phrase}, {case.say[0]}", voice)) for case, voice in chosen]


def spoken(text: str, voice: str) -> Samples:
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run(["flite", "-voice", voice, "-t", text, "-o", f"{folder}/clip.wav"], check=True)
        samples = read(Path(folder, "clip.wav")) // 2
    loud = np.flatnonzero(np.abs(samples) > 150)
    return samples[loud[0] : loud[-1]]


def spoken_commands(wake_phrase: str, count: int) -> list[Clip]:
    return [Clip(case.say[0], samples) for case, samples in spoken_cases(wake_phrase, count)]


class Talk:
    """Recordings of people saying anything but a command."""

    def __init__(self, folder: Path) -> None:
        self.files = sorted(path for path in folder.rglob("*") if path.suffix in RECORDINGS)
        if not self.files:
            raise SystemExit(f"There are no recordings in {folder}.")
        self._random = np.random.default_rng(0)

    def recordings(self, speed: float = 1) -> Iterator[Samples]:
        return (Resampler(round(RATE * speed)).convert(read(path), last=True) for path in self.files)

    def lines(self) -> Iterator[Samples]:
        """Each recording after a pause, where a wake phrase is likeliest to be believed."""
        return (np.pad(read(path), (PAUSE, 0)) for path in self.files)

    def babble(self, length: int, level: float) -> Samples:
        voices = (read(self.files[at]) for at in self._random.integers(len(self.files), size=TALKERS))
        mixed = np.sum([np.resize(np.roll(voice, -RATE) / voice.std(), length) for voice in voices], axis=0)
        return _at_level(mixed, level)

    def over(self, clip: Clip, decibels: float = 10) -> Samples:
        babble = self.babble(len(clip.samples), float(clip.speech.std()) / 10 ** (decibels / 20))
        return to_samples((clip.samples.astype(np.float32) + babble) / FULL_SCALE)


def noises() -> Iterator[Samples]:
    """Ten seconds each of hiss, rumble, hum, clatter and a tune, over and over at other levels."""
    random = np.random.default_rng(0)
    moments = np.arange(10 * RATE) / RATE
    while True:
        hiss = random.normal(size=len(moments))
        rumble = np.convolve(hiss, np.ones(40), "same")
        hum = np.sign(np.sin(2 * np.pi * 50 * moments)) + 0.1 * hiss
        clatter = hiss * np.exp(-30 * (moments % random.uniform(0.3, 1.5)))
        pitches = np.repeat(220 * 2 ** (random.integers(12, size=40) / 12), RATE // 4)
        tune = np.sum([np.sin(2 * np.pi * k * pitches * moments) / k for k in (1, 2, 3, 4)], axis=0)
        for signal in (hiss, rumble, hum, clatter, tune * np.exp(-8 * (moments % 0.25))):
            yield _at_level(signal, 10 ** random.uniform(2, 3.6))


def _at_level(signal: NDArray[np.float64], level: float) -> Samples:
    return np.asarray(np.clip(signal * level / signal.std(), -32768, 32767), np.int16)
