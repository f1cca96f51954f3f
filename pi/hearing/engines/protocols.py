"""What the listener needs from an engine."""

from dataclasses import dataclass
from typing import Protocol

from pi.hearing.audio import Samples
from pi.hearing.known_names import Names


@dataclass(frozen=True)
class Transcript:
    text: str = ""
    sure: bool = True


@dataclass(frozen=True)
class Spotting:
    seconds_ago: float  # when the phrase began
    clear: bool = True


class Spotter(Protocol):
    """Listens cheaply for one phrase. It may be wrong often, since a recogniser checks it."""

    def feed(self, frame: Samples) -> Spotting | None: ...

    def reset(self) -> None:
        """The next frame doesn't follow on from the last."""
        ...


class Dictation(Protocol):
    """One utterance, given as it is spoken."""

    def add(self, samples: Samples) -> None: ...

    def transcript(self) -> Transcript:
        """All of it so far. More may be added afterwards."""
        ...


class Engine(Protocol):
    name: str

    def spotter(self, phrase: str) -> Spotter: ...

    def skim(self, samples: Samples, opening: str = "") -> str:
        """The first few words, quickly. `opening` is the wake phrase, if they are thought to hold it."""
        ...

    def dictation(self, names: Names, opening: str = "") -> Dictation: ...
