"""The last few seconds of sound, with how loud each moment was and whether it was a voice."""

import math
from collections import deque
from itertools import islice

from pi.hearing.audio import Samples, decibels, frames_in
from pi.hearing.engines.silero import VoiceDetector

KEPT = frames_in(6)
SMOOTHING = frames_in(0.15)
FLOOR_MEMORY = frames_in(3)
STILLNESS = frames_in(0.6)
SILENCE = -100.0  # decibels, as are the next four
FAINTEST_VOICE = -68
ABOVE_FLOOR = 3
DETECTOR_LEVEL = -22  # a voice from across the room is turned up to this
MOST_GAIN = 35
VOICE, FAINT_VOICE = 0.3, 0.12  # chances


class Tape:
    """Positions count frames back from the present, so 0 is the latest frame."""

    def __init__(self) -> None:
        self.count = 0  # of frames so far
        self.level = SILENCE  # smoothed over a syllable
        self.floor = SILENCE  # the room's steady noise
        self.voice = 0.0  # the chance that the latest frame is a voice
        self.voiced_for = 0  # how many frames in a row have been one
        self._frames: deque[Samples] = deque(maxlen=KEPT)
        self._powers: deque[float] = deque(maxlen=SMOOTHING)
        self._levels: deque[float] = deque(maxlen=KEPT)
        self._voices: deque[float] = deque(maxlen=KEPT)
        self._detector = VoiceDetector()

    def add(self, frame: Samples) -> None:
        self.count += 1
        self._frames.appendleft(frame)
        self._powers.append(10 ** (decibels(frame) / 10))
        self.level = 10 * math.log10(sum(self._powers) / len(self._powers))
        self._levels.appendleft(self.level)
        self.floor = min(islice(self._levels, FLOOR_MEMORY))
        # A recording may open on a word, before the floor is known.
        gate = FAINTEST_VOICE if self.count < STILLNESS else max(FAINTEST_VOICE, self.floor + ABOVE_FLOOR)
        self.voice = 0.0
        if self.peak_level(0, STILLNESS) > gate:
            gain = DETECTOR_LEVEL - self.peak_level(0, FLOOR_MEMORY)
            self.voice = self._detector.chance(frame, min(MOST_GAIN, max(0, gain)))
        self._voices.appendleft(self.voice)
        self.voiced_for = self.voiced_for + 1 if self.voice > VOICE else 0

    def last(self, count: int) -> list[Samples]:
        """The latest frames, oldest first."""
        return list(islice(self._frames, count))[::-1]

    def levels(self, position: int, count: int) -> list[float]:
        """Of the frames that lead up to a position, latest first."""
        return list(islice(self._levels, position, position + count))

    def voices(self, position: int, count: int) -> list[float]:
        return list(islice(self._voices, position, position + count))

    def peak_level(self, position: int, count: int) -> float:
        """Before the tape began, there was silence."""
        return max(self.levels(position, count), default=SILENCE)
