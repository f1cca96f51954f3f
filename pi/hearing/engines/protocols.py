"""What the listener needs from an engine."""

from dataclasses import dataclass
from typing import Protocol

from pi.hearing.audio import Samples
from pi.hearing.known_names import Names
from pi.hearing.transcripts import WakePhrase


@dataclass(frozen=True)
class Transcript:
    text: str = ""
    sure: bool = True
    command: str | None = None  # what follows the wake phrase, if that opens it


@dataclass(frozen=True)
class Wake:
    phrase: WakePhrase
    sure: bool  # if not, it holds only if the whole transcript opens with the phrase too
    over_talk: bool = False  # so another's words may come before the phrase


class Waker(Protocol):
    """Looks for one phrase in the first seconds of what somebody says."""

    def spots(self, samples: Samples) -> bool:
        """Cheaply. It may say yes wrongly, since `confirm` follows."""
        ...

    def confirm(self, samples: Samples, *, over_talk: bool) -> Wake | None: ...


class Dictation(Protocol):
    """One utterance, given as it is spoken."""

    def add(self, samples: Samples) -> None: ...

    def transcript(self) -> Transcript:
        """All of it so far. More may be added afterwards."""
        ...


class Engine(Protocol):
    name: str

    def waker(self, phrase: WakePhrase) -> Waker: ...

    def skim(self, samples: Samples) -> str:
        """The first few words, quickly."""
        ...

    def dictation(self, names: Names, wake: Wake | None = None) -> Dictation: ...
