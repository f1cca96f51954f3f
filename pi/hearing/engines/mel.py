"""The log-mel spectrogram that Whisper takes."""

from functools import cache

import numpy as np
from numpy.typing import NDArray

from pi.hearing.audio import RATE, Samples

WINDOW = 400
HOP = 160
BANDS = 80
PEAK = 0.7


def log_mel(samples: Samples, seconds: float) -> NDArray[np.float32]:
    """Bands by steps of 10 ms, padded with silence to `seconds`. Near and far voices are brought to one loudness."""
    length = 2 * round(seconds * RATE / HOP / 2)  # the encoder takes steps in pairs
    signal = samples[: length * HOP].astype(np.float32)
    signal -= signal.mean()
    signal *= PEAK / max(float(np.abs(signal).max()), 100)
    steps = np.lib.stride_tricks.sliding_window_view(np.pad(signal, (WINDOW // 2, WINDOW)), WINDOW)[::HOP]
    power = np.abs(np.fft.rfft(steps * np.hanning(WINDOW + 1)[:-1].astype(np.float32))) ** 2
    # einsum, since a matrix product would wake BLAS's threads, which then spin against the recogniser's.
    levels = np.log10(np.maximum(np.einsum("bf,sf->bs", _filters(), power), 1e-10))[:, :length]
    floor = levels.max() - 8
    padded = np.full((BANDS, length), floor, np.float32)
    padded[:, : levels.shape[1]] = np.maximum(levels, floor)
    return np.asarray((padded + 4) / 4, np.float32)


@cache
def _filters() -> NDArray[np.float32]:
    """Triangles of equal area on Slaney's mel scale, which is linear up to 1 kHz (15 mel) and logarithmic above."""
    step = np.log(6.4) / 27
    mels = np.linspace(0, 15 + np.log(RATE / 2 / 1000) / step, BANDS + 2)
    edges = np.where(mels < 15, mels * 1000 / 15, 1000 * np.exp(step * (mels - 15)))[:, None]
    low, middle, high = edges[:-2], edges[1:-1], edges[2:]
    hertz = np.fft.rfftfreq(WINDOW, 1 / RATE)
    triangles = np.maximum(0, np.minimum((hertz - low) / (middle - low), (high - hertz) / (high - middle)))
    return np.asarray(triangles * 2 / (high - low), np.float32)
