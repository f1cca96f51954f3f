"""The mute, kept in a file so that it outlasts a power cut and any process can set it."""

import math
import time

from notes_connector.config.home import Home
from notes_connector.core.errors import NotesError
from notes_connector.core.files import write_private


class Mute:
    def __init__(self, home: Home) -> None:
        self._file = home.data / "muted-until"

    @property
    def is_on(self) -> bool:
        try:
            return time.time() < float(self._file.read_bytes())
        except FileNotFoundError:
            return False
        except (OSError, ValueError):
            return True

    def turn_on(self, seconds: float = math.inf) -> None:
        try:
            write_private(self._file, str(time.time() + seconds).encode())
        except OSError as error:
            raise NotesError(f"Can't mute: {error.strerror}.", f"Check {self._file.parent}.") from error

    def turn_off(self) -> None:
        try:
            self._file.unlink(missing_ok=True)
        except OSError as error:
            raise NotesError(f"Can't unmute: {error.strerror}.", f"Delete {self._file}.") from error
