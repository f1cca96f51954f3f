"""Listens for "stop" while a reply is being spoken, which is all that can be heard then."""

import numpy as np

from notes_connector.api import WORD
from pi.hearing.audio import Samples, frames_in
from pi.hearing.engines.protocols import Engine
from pi.hearing.engines.sphinx import SphinxSpotter
from pi.hearing.tape import SMOOTHING, Tape

STOP = "stop"
LEAD = frames_in(0.2)
REPLY_HEARD = frames_in(4)
REPLY_ABOVE_FLOOR = 15  # decibels, as is the next
ABOVE_REPLY = 3


class Interruption:
    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._spotter = SphinxSpotter(STOP)
        self._tape = Tape()

    def reset(self) -> None:
        self._spotter.reset()
        self._tape = Tape()

    def is_heard(self, frame: Samples, during: str) -> bool:
        """Over our own voice no recogniser makes the word out, so it must be the louder; in a gap, it is checked."""
        if STOP in during.lower():
            return False
        self._tape.add(frame)
        if (seconds_ago := self._spotter.feed(frame)) is None:
            return False
        began = frames_in(seconds_ago)
        own = self._tape.peak_level(began, REPLY_HEARD)
        if self._tape.floor + REPLY_ABOVE_FLOOR < own < self._tape.peak_level(0, began - SMOOTHING) - ABOVE_REPLY:
            return True
        return STOP in WORD.findall(self._engine.skim(np.concatenate(self._tape.last(began + LEAD))).lower())
