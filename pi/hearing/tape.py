"""The last few seconds of sound, with how loud each moment was and whether it was a voice."""

from collections import deque
from itertools import islice

import numpy as np
from pocketsphinx import Vad

from pi.hearing.audio import Samples, decibels, frames_in

KEPT = frames_in(6)
SMOOTHING = frames_in(0.15)
FLOOR_MEMORY = frames_in(3)
FAINTEST_VOICE = -68  # decibels, as are the rest
ABOVE_FLOOR = 6
BACKGROUND = frames_in(0.66)
ABOVE_BACKGROUND = 3.5
DIN_BELOW_VOICE = 24
PAUSE = frames_in(0.45)
PAUSE_BELOW_VOICE = 11
SURE_PAUSE_BELOW_VOICE = 24
PAUSE_ABOVE_FLOOR = 12
SILENCE = -100.0


class Tape:
    """Positions count frames back from the present, so 0 is the latest frame."""

    def __init__(self) -> None:
        self.level = SILENCE  # smoothed over a syllable
        self.floor = SILENCE  # the room's steady noise
        self.voiced_for = 0  # how many frames in a row have been a voice
        self._frames: deque[Samples] = deque(maxlen=KEPT)
        self._powers: deque[float] = deque(maxlen=KEPT)
        self._levels: deque[float] = deque(maxlen=FLOOR_MEMORY)
        self._detector = Vad(Vad.LOOSE)

    def add(self, frame: Samples) -> None:
        loudness = decibels(frame)
        self._frames.appendleft(frame)
        self._powers.appendleft(10 ** (loudness / 10))
        self.level = self.mean_level(0, SMOOTHING)
        self._levels.appendleft(self.level)
        self.floor = min(self._levels)
        # A recording may open on a word, before the floor is known.
        gate = FAINTEST_VOICE if len(self._levels) < PAUSE else max(FAINTEST_VOICE, self.floor + ABOVE_FLOOR)
        voiced = loudness > gate and self._detector.is_speech(_audible(frame, loudness).tobytes())
        self.voiced_for = self.voiced_for + 1 if voiced else 0

    def last(self, count: int) -> list[Samples]:
        """The latest frames, oldest first."""
        return list(islice(self._frames, count))[::-1]

    def mean_level(self, position: int, count: int) -> float:
        """Of the frames that lead up to a position. Before the tape began, there was silence."""
        powers = list(islice(self._powers, position, position + count))
        return 10 * float(np.log10(sum(powers) / len(powers))) if powers else SILENCE

    def peak_level(self, position: int, count: int) -> float:
        return max(self.mean_level(position + back, SMOOTHING) for back in range(max(1, count - SMOOTHING)))

    def stands_out(self, position: int) -> bool:
        """Whether the voice heard since `position` is well above what came before, be that silence or other talk."""
        return self.peak_level(position, BACKGROUND) < self.peak_level(0, position) - ABOVE_BACKGROUND

    def rose_above_a_din(self, position: int) -> bool:
        """Whether a louder sound began just at `position`, and has lasted, in a room that is never quiet."""
        levels = list(islice(self._levels, position + BACKGROUND))
        if len(levels) < position + BACKGROUND or max(levels) - self.floor > DIN_BELOW_VOICE:
            return False
        loud = max(levels[position + SMOOTHING :]) + ABOVE_BACKGROUND
        has_just_risen = levels[position - 1] > loud >= levels[position]
        return has_just_risen and sum(level > loud for level in levels[:position]) >= position / 2

    def pause_before(self, position: int, within: int) -> int | None:
        """Where the voice heard since `position` began after a pause, or None if it has been talking for longer."""
        voice = self.peak_level(0, position)
        quiet = max(voice - SURE_PAUSE_BELOW_VOICE, min(voice - PAUSE_BELOW_VOICE, self.floor + PAUSE_ABOVE_FLOOR))
        starts = range(position, position + within)
        return next((start for start in starts if self.mean_level(start, PAUSE) < quiet), None)


def _audible(frame: Samples, loudness: float) -> Samples:
    """The detector takes any faint sound for silence, so one from across the room is turned up for it."""
    return frame if loudness > -35 else (frame * 10 ** ((-35 - loudness) / 20)).clip(-32768, 32767).astype(np.int16)
