"""Lessens a room's echo in a recording, by weighted prediction error (Nakatani and others 2010) on one channel."""

import numpy as np
from numpy.typing import NDArray

from pi.hearing.audio import Samples, to_samples

WINDOW, HOP = 512, 128
DELAY, TAPS = 2, 14  # hops: the sound of that long ago, and of so many before it, predicts the echo
ROUNDS = 2
BANDS_AT_ONCE = 32
PEAK = 0.3

Spectra = NDArray[np.complexfloating]


def without_echo(samples: Samples) -> Samples:
    shape = np.hanning(WINDOW + 1)[:-1].astype(np.float32)
    signal = np.pad((samples - samples.mean()).astype(np.float32) / 1000, WINDOW)
    spectra = np.fft.rfft(np.lib.stride_tricks.sliding_window_view(signal, WINDOW)[::HOP] * shape).T
    dry = np.concatenate([_dried(spectra[at : at + BANDS_AT_ONCE]) for at in range(0, len(spectra), BANDS_AT_ONCE)])
    whole = np.zeros(len(signal), np.float32)
    for number, piece in enumerate(np.fft.irfft(dry.T) * shape):
        whole[number * HOP : number * HOP + WINDOW] += piece
    return to_samples(whole[WINDOW:-WINDOW] * PEAK / max(float(np.abs(whole).max()), 1e-6))


def _dried(heard: Spectra) -> Spectra:
    """Each band less what its own past predicts, where the quiet moments count for most."""
    past = np.stack([np.pad(heard, ((0, 0), (DELAY + tap, 0)))[:, : heard.shape[1]] for tap in range(TAPS)], axis=1)
    dry = heard
    for _ in range(ROUNDS):
        power = np.abs(dry) ** 2
        power += np.roll(power, 1, axis=1) + np.roll(power, -1, axis=1)
        weighted = past / np.maximum(power, 1e-3 * power.mean(axis=1, keepdims=True) + 1e-12)[:, None]
        overlap = weighted @ past.conj().transpose(0, 2, 1) + 1e-3 * np.eye(TAPS, dtype=np.float32)
        filters = np.linalg.solve(overlap, weighted @ heard.conj()[..., None])
        dry = heard - (filters.conj() * past).sum(axis=1)
    return dry
