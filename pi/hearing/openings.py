"""Finds where somebody starts to speak. A wake phrase opens what its speaker says, so nothing else needs hearing."""

from collections import deque
from dataclasses import dataclass

from pi.hearing.audio import frames_in
from pi.hearing.tape import FAINT_VOICE, SMOOTHING, VOICE, Tape

PAUSE = frames_in(0.39)
BEGINS_AFTER = 2  # voiced frames
BACKGROUND = frames_in(1.0)
ABOVE_BACKGROUND = 3.5  # decibels
ONE_OPENING = frames_in(0.75)  # two within this are the same
STRESS_COMES_AFTER = frames_in(0.3)  # a voice may rise above others only at its first stressed syllable
FEWEST_VOICED = frames_in(0.24)


@dataclass(frozen=True)
class Opening:
    start: int  # the tape's count at the first sound
    over_talk: bool  # it rose above other voices, and followed no pause


class Openings:
    def __init__(self, tape: Tape, length: int) -> None:
        """`length` is how many frames must be heard to know whether one holds the phrase."""
        self._tape = tape
        self._length = length
        self._pending: deque[Opening] = deque()
        self._latest = -ONE_OPENING

    def follow(self) -> Opening | None:
        """Called after each frame. Gives an opening when enough of it is on the tape."""
        tape = self._tape
        if tape.count - self._latest >= ONE_OPENING and (opening := self._beginning()):
            self._pending.append(opening)
            self._latest = tape.count
        if not self._pending:
            return None
        age = tape.count - self._pending[0].start
        if age < self._length and (age < 3 * PAUSE or max(tape.voices(0, PAUSE)) > FAINT_VOICE):
            return None
        opening = self._pending.popleft()
        return opening if sum(voice > FAINT_VOICE for voice in tape.voices(0, age)) >= FEWEST_VOICED else None

    def clear(self) -> None:
        self._pending.clear()

    def _beginning(self) -> Opening | None:
        tape = self._tape
        if tape.voiced_for == BEGINS_AFTER and self._follows_a_pause(BEGINS_AFTER):
            return Opening(tape.count - BEGINS_AFTER, over_talk=False)
        if tape.level <= tape.peak_level(SMOOTHING, BACKGROUND) + ABOVE_BACKGROUND or tape.voice <= FAINT_VOICE:
            return None
        if self._follows_a_pause(SMOOTHING):
            return Opening(tape.count - SMOOTHING, over_talk=False)
        return Opening(tape.count - STRESS_COMES_AFTER, over_talk=True)

    def _follows_a_pause(self, position: int) -> bool:
        return max(self._tape.voices(position, PAUSE), default=0) <= VOICE
