"""What a door that takes audio needs from the appliance."""

from pathlib import Path
from typing import Protocol


class Transcriber(Protocol):
    def transcribe_file(self, audio: Path, *, max_seconds: float) -> str:
        """The words in a recording, which needs no wake phrase; empty if there are none.

        Raises NotesError if the file isn't audio or is longer than `max_seconds`. Safe to call from any thread.
        """
        ...
