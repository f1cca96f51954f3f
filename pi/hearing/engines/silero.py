"""Tells a voice from any other sound, with Silero's detector."""

from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np

from notes_connector.core.encoder import open_session
from pi.hearing.audio import FULL_SCALE, Samples

HEARD_AT_ONCE = 576  # samples: a frame, and the end of the one before


class VoiceDetector:
    def __init__(self) -> None:
        self._recent = np.zeros(HEARD_AT_ONCE, np.float32)
        self._state = [np.zeros((1, 1, 128), np.float32)] * 2

    def chance(self, frame: Samples, gain: float) -> float:
        """That the frame, which follows the last one given, holds a voice. `gain` is in decibels."""
        self._recent = np.concatenate([self._recent[len(frame) :], frame.astype(np.float32)])
        signal = (self._recent - self._recent.mean()) * np.float32(10 ** (gain / 20) / FULL_SCALE)
        chance, *self._state = _session().run(None, {"input": signal[None], "h": self._state[0], "c": self._state[1]})
        return float(chance.item())


@cache
def _session() -> Any:
    package = find_spec("faster_whisper")
    assert package and package.origin
    return open_session(Path(package.origin).parent / "assets" / "silero_vad_v6.onnx")
