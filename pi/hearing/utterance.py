"""Follows one speaker until they stop: through other noise by its being no voice, and other talk by its faintness."""

from collections import deque

import numpy as np

from pi.hearing.audio import Samples, frames_in
from pi.hearing.engines.protocols import Dictation, Transcript
from pi.hearing.tape import FAINT_VOICE, SILENCE, SMOOTHING, VOICE, Tape

TAIL = frames_in(0.3)  # of a pause, kept at each end of it
TALK_BEFORE = frames_in(3)
ABOVE_ROOM = 3  # decibels, as are the next three
FAINTEST_BELOW_PEAK = 32
LOUDEST_PAUSE_BELOW_PEAK = 9
OTHERS_BELOW_PEAK = 4


class Utterance:
    def __init__(self, tape: Tape, began: int, dictation: Dictation) -> None:
        """`began` is the position on the tape of the first word."""
        self.length = began  # in frames
        self.quiet_for = 0
        self._tape = tape
        self._dictation = dictation
        self._peak = tape.peak_level(0, began)
        before = zip(*(read(began + SMOOTHING, TALK_BEFORE) for read in (tape.levels, tape.voices)), strict=True)
        talk = max((level for level, voice in before if voice > VOICE), default=SILENCE)
        self._others = talk if talk < self._peak - OTHERS_BELOW_PEAK else SILENCE
        self._held: deque[Samples] = deque(maxlen=TAIL)
        self._kept: list[Samples] = []
        self._transcript: Transcript | None = None
        self._keep(tape.last(began + TAIL))
        self.quiet_for = next((position for position in range(began) if self.is_speaking(position)), 0)

    @property
    def samples(self) -> Samples:
        return np.concatenate(self._kept)

    def is_speaking(self, position: int = 0) -> bool:
        [level], [voice] = self._tape.levels(position, 1), self._tape.voices(position, 1)
        return level > self._quiet_level() and voice > (FAINT_VOICE if self.quiet_for < TAIL else VOICE)

    def add(self, frame: Samples) -> None:
        """The middle of a long pause is left out: recognisers take it for the end, or put words in it."""
        self.length += 1
        if self._tape.voice > VOICE:
            self._peak = max(self._peak, self._tape.level)
        self.quiet_for = 0 if self.is_speaking() else self.quiet_for + 1
        self._held.append(frame)
        if self.quiet_for <= TAIL:
            self._keep(list(self._held))
            self._held.clear()

    def transcript(self) -> Transcript:
        if self._transcript is None:
            self._transcript = self._dictation.transcript()
        return self._transcript

    def _keep(self, frames: list[Samples]) -> None:
        self._kept += frames
        self._dictation.add(np.concatenate(frames))
        self._transcript = None

    def _quiet_level(self) -> float:
        above_room = max(self._others, self._tape.floor) + ABOVE_ROOM
        return min(max(above_room, self._peak - FAINTEST_BELOW_PEAK), self._peak - LOUDEST_PAUSE_BELOW_PEAK)
