"""Tells whether the process that took a command is still alive, by a lock that dies with it."""

import fcntl
import os
import secrets
from contextlib import suppress
from pathlib import Path

from notes_connector.core.files import locked_folder


class Worker:
    def __init__(self, journal_folder: Path) -> None:
        self._folder = journal_folder / "workers"
        self.name = secrets.token_hex(8)
        with locked_folder(self._folder):
            for stale in set(self._folder.iterdir()) - set(live_workers(journal_folder)):
                stale.unlink(missing_ok=True)
            self._descriptor = self._hold()

    def renew(self) -> None:
        """Take the lock again if its file was deleted, or others would take this process for dead."""
        if not (self._folder / self.name).exists():
            with suppress(OSError), locked_folder(self._folder):
                if not (self._folder / self.name).exists():
                    old, self._descriptor = self._descriptor, self._hold()
                    os.close(old)

    def _hold(self) -> int:
        descriptor = os.open(self._folder / self.name, os.O_CREAT | os.O_RDWR, 0o600)
        fcntl.flock(descriptor, fcntl.LOCK_EX)
        return descriptor

    def is_alive(self, name: str) -> bool:
        return name == self.name or _is_held(self._folder / name)

    def close(self) -> None:
        (self._folder / self.name).unlink(missing_ok=True)
        if self._descriptor >= 0:  # closed twice, the number might by then be another file's
            os.close(self._descriptor)
        self._descriptor = -1


def live_workers(journal_folder: Path) -> list[Path]:
    return [path for path in journal_folder.glob("workers/*") if _is_held(path)]


def _is_held(path: Path) -> bool:
    try:
        with path.open("rb") as file:
            fcntl.flock(file, fcntl.LOCK_SH | fcntl.LOCK_NB)
    except BlockingIOError:
        return True
    except FileNotFoundError:
        pass
    return False
