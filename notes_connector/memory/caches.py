"""A SQLite file that may be deleted at any time, and is started afresh when what it was made from changes."""

import hashlib
import logging
import sqlite3
import threading
import weakref
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

from notes_connector.core.errors import NotesError
from notes_connector.core.sqlite import ENDINGS, opening, transaction

log = logging.getLogger(__name__)
T = TypeVar("T")

BUSY_SECONDS = 10.0
_DAMAGE = (sqlite3.DatabaseError, OSError, ValueError, TypeError, LookupError)  # the last three from garbled rows


def version_of(files: Iterable[Path], *settings: str) -> int:
    """A number that changes with any of these files or settings."""
    stamps = [(file.name, (status := file.stat()).st_size, status.st_mtime_ns) for file in sorted(files)]
    return int.from_bytes(hashlib.blake2b(repr((stamps, settings)).encode(), digest_size=3).digest()) + 1


class Cache:
    """Safe to share between threads and processes. With no path, or one that can't be written, it is in memory."""

    def __init__(self, path: Path | None, tables: dict[str, str], version: int) -> None:
        self.resets = 0  # how often it has been started afresh
        self._path = path
        self._tables = tables
        self._version = version
        self._lock = threading.RLock()
        self._connection: sqlite3.Connection | None = None

    def use(self, work: Callable[[sqlite3.Connection], T]) -> T:
        with self._lock:
            for attempt in range(2):
                try:
                    return work(self._connection or self._open())
                except _DAMAGE as error:
                    if getattr(error, "sqlite_errorcode", 0) & 0xFF in (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED):
                        raise NotesError("Another program is holding the cache.", "Try again in a moment.") from error
                    self._discard(for_good=bool(attempt))
            return work(self._open())

    def _open(self) -> sqlite3.Connection:
        if self._path:
            self._path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            self._path.touch(mode=0o600)
        with opening(self._path, BUSY_SECONDS) as connection:
            connection.executescript("PRAGMA journal_mode = WAL; PRAGMA synchronous = OFF; PRAGMA cache_size = -1000")
            if connection.execute("PRAGMA user_version").fetchone()[0] != self._version:
                with transaction(connection):
                    for name, definition in self._tables.items():
                        connection.execute(f"DROP TABLE IF EXISTS {name}")
                        connection.execute(definition)
                    connection.execute(f"PRAGMA user_version = {self._version}")
        weakref.finalize(self, connection.close)
        self._connection = connection
        return connection

    def _discard(self, *, for_good: bool) -> None:
        if self._connection:
            self._connection.close()
        self._connection, self.resets = None, self.resets + 1
        for ending in ENDINGS if self._path else ():
            with suppress(OSError):
                Path(f"{self._path}{ending}").unlink(missing_ok=True)
        if for_good and self._path:
            log.warning("Can't write to %s, so it is kept in memory. Check its disk.", self._path)
            self._path = None
