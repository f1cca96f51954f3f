"""Cuts long audio into stretches of speech that a recogniser can take whole."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

import numpy as np

from pi.hearing.audio import FRAME_SECONDS, Samples, frames_in
from pi.hearing.tape import Tape

BEGINS_AFTER = frames_in(0.12)
MARGIN = frames_in(0.3)


@dataclass(frozen=True)
class Stretch:
    start: float  # seconds from the first frame
    end: float
    samples: Samples = field(repr=False, compare=False)


def stretches(frames: Iterable[Samples], *, pause: float = 1.0, longest: float = 25) -> Iterator[Stretch]:
    """Each ends at a pause of `pause` seconds, or else at its quietest moment before `longest`. Silence gives none."""
    tape = Tape()
    kept: list[Samples] = []
    levels: list[float] = []
    quiet_for = count = 0

    def cut(length: int) -> Stretch:
        start = count - len(kept)
        stretch = Stretch(start * FRAME_SECONDS, (start + length) * FRAME_SECONDS, np.concatenate(kept[:length]))
        del kept[:length], levels[:length]
        return stretch

    for frame in frames:
        count += 1
        tape.add(frame)
        quiet_for = 0 if tape.voiced_for >= BEGINS_AFTER else quiet_for + 1
        if kept or not quiet_for:
            added = [frame] if kept else tape.last(BEGINS_AFTER + MARGIN)
            kept += added
            levels += [tape.level] * len(added)
        if kept and quiet_for >= max(frames_in(pause), 2 * MARGIN + BEGINS_AFTER):
            if (length := len(kept) - quiet_for + MARGIN) > MARGIN:
                yield cut(length)
            del kept[:], levels[:]
        elif len(kept) >= frames_in(longest):
            half = len(kept) // 2
            yield cut(half + int(np.argmin(levels[half:])))
    if len(kept) > quiet_for:
        yield cut(len(kept))
