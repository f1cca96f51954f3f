"""Moonshine Tiny, the peer for speed, streaming as its makers' package does by default."""

from collections.abc import Callable
from dataclasses import dataclass
from importlib import import_module
from typing import Any

from pi.hearing.audio import FRAME_SECONDS, FULL_SCALE, RATE, Samples, into_frames


@dataclass(frozen=True)
class Timing:
    text: str
    delay: float  # seconds, from the last frame that was needed
    delay_with_wait: float  # from the end of speech
    work: float


class Moonshine:
    def __init__(self, clock: Callable[[], float]) -> None:
        self._package, self._clock = import_module("moonshine_voice"), clock
        folder = self._package.get_assets_path() / "tiny-en"
        self._transcriber = self._package.Transcriber(str(folder), self._package.ModelArch.TINY)

    def stream(self, samples: Samples, end: float) -> Timing:
        """Until its last line is complete."""
        events: list[Any] = []
        stream = self._transcriber.create_stream()
        stream.add_listener(events.append)
        stream.start()
        lines, now, work, timing = [], 0.0, 0.0, Timing("", 0, 0, 0)
        for number, frame in enumerate(into_frames([samples]), 1):
            started = self._clock()
            stream.add_audio((frame / FULL_SCALE).tolist(), RATE)
            spent = self._clock() - started
            now, work = max(now, number * FRAME_SECONDS) + spent, work + spent
            if done := [event.line.text for event in events if isinstance(event, self._package.LineCompleted)]:
                lines += done
                timing = Timing(" ".join(lines), now - number * FRAME_SECONDS, now - end, work)
            events.clear()
        stream.close()
        return timing
