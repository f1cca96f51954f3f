"""Turns any recording or stream into what the engines take: mono 16-bit frames of 30 ms at 16 kHz."""

import wave
from collections.abc import Iterable, Iterator
from itertools import chain, groupby, islice
from pathlib import Path

import av
import numpy as np
from numpy.typing import NDArray

from notes_connector.core.errors import NotesError

Samples = NDArray[np.int16]

RATE = 16_000
FRAME = 480
FRAME_SECONDS = FRAME / RATE
FULL_SCALE = 32768
# Named, since a playlist posing as a recording would have FFmpeg open other files.
CONTAINERS = "wav,w64,aiff,au,caf,flac,ogg,mp3,aac,mov,matroska,amr,asf"


def frames_in(seconds: float) -> int:
    return round(seconds / FRAME_SECONDS)


def decibels(samples: Samples) -> float:
    """Loudness against full scale. A cheap microphone's constant offset doesn't count."""
    signal = samples.astype(np.float32)
    power = float(signal @ signal) / len(signal) - (float(signal.sum()) / len(signal)) ** 2
    return float(10 * np.log10(max(power, 0.1) / FULL_SCALE**2))


def to_samples(signal: NDArray[np.floating]) -> Samples:
    return np.clip(signal * FULL_SCALE, -FULL_SCALE, FULL_SCALE - 1).astype(np.int16)


class Resampler:
    """Changes the rate of a mono stream, a piece at a time."""

    def __init__(self, rate: int, to: int = RATE) -> None:
        self._rate = rate
        self._resampler = None if rate == to else av.AudioResampler(format="s16", layout="mono", rate=to)

    def convert(self, samples: Samples, *, last: bool = False) -> Samples:
        if self._resampler is None or not len(samples):
            return samples
        piece = av.AudioFrame.from_ndarray(np.ascontiguousarray(samples[None]), format="s16", layout="mono")
        piece.sample_rate = self._rate
        converted = self._resampler.resample(piece) + (self._resampler.resample(None) if last else [])
        return np.concatenate([samples[:0], *(part.to_ndarray()[0] for part in converted)], dtype=np.int16)


def into_frames(pieces: Iterable[Samples]) -> Iterator[Samples]:
    rest: Samples = np.zeros(0, np.int16)
    for piece in pieces:
        rest = np.concatenate([rest, piece])
        whole = len(rest) - len(rest) % FRAME
        yield from rest[:whole].reshape(-1, FRAME)
        rest = rest[whole:]
    if len(rest):
        yield np.pad(rest, (0, FRAME - len(rest)))


def read_frames(path: Path) -> Iterator[Samples]:
    """A recording's frames, decoded as they are asked for. Raises NotesError at once if it isn't audio."""
    frames = _decode(path)
    return chain(list(islice(frames, 1)), frames)


def _decode(path: Path) -> Iterator[Samples]:
    try:
        with path.open("rb") as file, av.open(file, "r", options={"format_whitelist": CONTAINERS}) as container:
            if not container.streams.audio:
                raise NotesError(f"{path} has no sound in it.", "Give a WAV, Ogg, MP3 or M4A recording.")
            yield from into_frames(_mono_pieces(container.decode(audio=0)))
    except (av.FFmpegError, ValueError) as error:
        raise NotesError(f"{path} isn't audio, or is damaged.", "Give a WAV, Ogg, MP3 or M4A recording.") from error
    except OSError as error:
        raise NotesError(f"Can't read {path}: {error.strerror}.", "Check its name and permissions.") from error


def _mono_pieces(decoded: Iterable[av.AudioFrame]) -> Iterator[Samples]:
    """Channels are averaged here, since FFmpeg mixes only layouts that it knows. A file may change rate part-way."""
    for _, pieces in groupby(decoded, lambda piece: (piece.format.name, piece.layout.name, piece.sample_rate)):
        resampler = av.AudioResampler(format="flt", rate=RATE)
        for piece in chain(pieces, [None]):
            for part in resampler.resample(piece):
                channels = part.to_ndarray().astype(np.float32).reshape(part.samples, -1)
                yield to_samples(np.nan_to_num(channels).mean(axis=1))


def write_wav(path: Path, samples: Samples, rate: int = RATE) -> None:
    with path.open("wb") as file, wave.open(file, "wb") as out:
        out.setparams((1, 2, rate, 0, "NONE", ""))
        out.writeframes(samples.tobytes())
