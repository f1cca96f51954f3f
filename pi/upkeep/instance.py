"""One daemon to a vault: two would fight over the microphone, the port and the bot."""

import fcntl
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TextIO

from notes_connector.api import Workspace
from notes_connector.core.errors import NotesError

_TRIES = 5  # `is_serving` holds the lock for an instant


@contextmanager
def sole_daemon(workspace: Workspace) -> Iterator[None]:
    with _open_lock(workspace) as lock:
        for _ in range(_TRIES):
            if _take(lock, fcntl.LOCK_EX):
                yield
                return
            time.sleep(0.1)
    raise NotesError(
        f"{workspace.vault.root} is being served already.",
        "Stop the other one first; for the service, `sudo systemctl stop inmynotes`.",
    )


def is_serving(workspace: Workspace) -> bool:
    with _open_lock(workspace) as lock:
        return not _take(lock, fcntl.LOCK_SH)


def _open_lock(workspace: Workspace) -> TextIO:
    return (workspace.home.journal_folder(workspace.vault.root) / "serve.lock").open("a")


def _take(lock: TextIO, mode: int) -> bool:
    try:
        fcntl.flock(lock, mode | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True
