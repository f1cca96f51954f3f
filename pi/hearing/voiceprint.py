"""Whether two sentences, said moments apart, are in one voice: by its loudness, pitch and timbre."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from pi.hearing.audio import RATE, Samples
from pi.hearing.engines.mel import BANDS, HOP, log_mel

LOUDEST_SHARE = 0.5  # of the moments, which are the voiced ones
PITCH_WINDOW = 800
LOWEST_PITCH, HIGHEST_PITCH = 65, 420  # hertz
TIMBRE_TERMS = np.arange(2, 26)
# How far one speaker's sentences usually differ.
USUAL_DECIBELS, USUAL_SEMITONES, USUAL_TIMBRE = 8.0, 5.0, 0.15
MOST_SEMITONES = 8  # more is likelier to be a slip of an octave


@dataclass(frozen=True)
class Voiceprint:
    loudness: float  # decibels
    pitch: float  # semitones
    timbre: NDArray[np.float64]

    @classmethod
    def of(cls, samples: Samples) -> "Voiceprint":
        signal = np.pad(samples - samples.mean(), (PITCH_WINDOW // 2, PITCH_WINDOW))
        bands = log_mel(samples, len(samples) / RATE).T
        moments = np.lib.stride_tricks.sliding_window_view(signal, PITCH_WINDOW)[::HOP][: len(bands)]
        powers = moments.var(axis=1)
        loud = powers >= np.quantile(powers, 1 - LOUDEST_SHARE)
        cosines = np.cos(np.pi * np.outer(TIMBRE_TERMS, np.arange(BANDS) + 0.5) / BANDS)
        timbre = np.einsum("tb,b->t", cosines, bands[loud].mean(axis=0)) * np.sqrt(TIMBRE_TERMS) / BANDS
        return cls(10 * float(np.log10(powers[loud].mean() + 1)), _pitch(moments[loud]), timbre)

    def distance(self, other: "Voiceprint") -> float:
        """About 1 for the same speaker, and 2 for another."""
        semitones = min(MOST_SEMITONES, abs(self.pitch - other.pitch))
        differences = [
            (self.loudness - other.loudness) / USUAL_DECIBELS,
            semitones / USUAL_SEMITONES,
            np.linalg.norm(self.timbre - other.timbre) / USUAL_TIMBRE,
        ]
        return float(np.linalg.norm(differences))


def _pitch(moments: NDArray[np.float64]) -> float:
    """The median, by autocorrelation."""
    spectra = np.abs(np.fft.rfft(moments * np.hanning(PITCH_WINDOW), 2048))
    spectra[:, 2048 * 1500 // RATE :] = 0  # the harmonics are clearest below this
    echoes = np.fft.irfft(spectra)
    lags = echoes[:, RATE // HIGHEST_PITCH : RATE // LOWEST_PITCH] / (echoes[:, :1] + 1e-9)
    clearest = lags.max(axis=1) >= np.median(lags.max(axis=1))
    return 12 * float(np.median(np.log2(RATE / (lags[clearest].argmax(axis=1) + RATE // HIGHEST_PITCH))))
