"""The journal's SQLite file: opening, migrating, and setting it aside when it is damaged."""

import json
import logging
import sqlite3
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path
from typing import Any, TypeVar

from notes_connector.core.errors import NotesError, Unavailable
from notes_connector.core.files import locked_folder
from notes_connector.core.sqlite import ENDINGS, opening, transaction
from notes_connector.journal.migrations import MIGRATIONS, SCHEMA_VERSION

log = logging.getLogger(__name__)

T = TypeVar("T")

FILE_NAME = "journal.sqlite3"
BUSY_SECONDS = 60
_DAMAGE = {sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB}
_JSON_COLUMNS = frozenset({"command", "changes", "outcome", "disclosed", "notice", "value"})


class _Garbled(sqlite3.DatabaseError):
    """Damage inside a value, which SQLite has no checksum to notice."""

    sqlite_errorcode = sqlite3.SQLITE_CORRUPT


class Database:
    """One connection, shared by all threads."""

    def __init__(self, folder: Path) -> None:
        self.path = folder / FILE_NAME
        self._lock = threading.RLock()
        with self._errors_explained(), locked_folder(folder):
            try:
                self._open()
            except sqlite3.DatabaseError as error:
                if not _is_damage(error):
                    raise
                self._start_afresh()

    def read(self, sql: str, values: Sequence[object] = ()) -> list[sqlite3.Row]:
        return self._run(lambda: self._connection.execute(sql, values).fetchall())

    def write(self, sql: str, values: Sequence[object] = (), *, durable: bool = True) -> int:
        """Run one statement and count the rows that it changed."""
        return self.transact(lambda connection: connection.execute(sql, values).rowcount, durable=durable)

    def transact(self, work: Callable[[sqlite3.Connection], T], *, durable: bool = True) -> T:
        """Without `durable` a change survives a kill at once, and a power cut from the next durable one on."""

        def run() -> T:
            self._connection.execute(f"PRAGMA synchronous = {'FULL' if durable else 'NORMAL'}")
            with transaction(self._connection):
                return work(self._connection)

        return self._run(run)

    def copy(self) -> bytes:
        """A consistent image of the whole file."""
        return self._run(lambda: self._connection.serialize())

    def close(self) -> None:
        with self._lock:
            self._connection.close()

    def _run(self, work: Callable[[], T]) -> T:
        with self._lock, self._errors_explained():
            try:
                return work()
            except sqlite3.DatabaseError as error:
                if not _is_damage(error):
                    raise
            self._connection.close()
            with locked_folder(self.path.parent):
                if self.path.exists() and self.path.stat().st_ino != self._inode:
                    self._open()  # another process has set it aside already
                else:
                    self._start_afresh()
            return work()

    def _open(self) -> None:
        with opening(self.path, BUSY_SECONDS) as connection:
            connection.row_factory, connection.text_factory = _whole_row, _whole_text
            migrate(connection, self.path)
            connection.execute("PRAGMA journal_mode = WAL")
            connection.execute("PRAGMA secure_delete = FAST")
        self._connection, self._inode = connection, self.path.stat().st_ino

    def _start_afresh(self) -> None:
        kept = set_aside(self.path, "damaged")
        log.warning("The journal was damaged, so it is set aside as %s. Your notes are whole; history restarts.", kept)
        self._open()

    @contextmanager
    def _errors_explained(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.OperationalError, OSError) as error:
            raise Unavailable(
                f"Can't use the journal in {self.path.parent}: {getattr(error, 'strerror', None) or error}.",
                "Check that its disk has room and can be written.",
            ) from error


def migrate(connection: sqlite3.Connection, path: Path) -> None:
    version = connection.execute("PRAGMA user_version").fetchone()[0]
    if version > SCHEMA_VERSION:
        raise NotesError(f"The journal {path} was written by a newer In My Notes.", "Upgrade this one.")
    for number, statements in enumerate(MIGRATIONS[version:], version + 1):
        with transaction(connection):
            for statement in statements:
                connection.execute(statement)
            connection.execute(f"PRAGMA user_version = {number}")


def set_aside(path: Path, why: str) -> Path:
    """Rename a journal and its side files out of the way."""
    kept = path.with_name(f"{path.stem}.{why}-{datetime.now():%Y%m%d-%H%M%S-%f}{path.suffix}")
    for ending in ENDINGS:
        if (file := Path(f"{path}{ending}")).exists():
            file.rename(f"{kept}{ending}")
    return kept


def _whole_text(stored: bytes) -> str:
    try:
        return stored.decode()
    except UnicodeDecodeError as error:
        raise _Garbled from error


def _whole_row(cursor: sqlite3.Cursor, values: tuple[Any, ...]) -> sqlite3.Row:
    row = sqlite3.Row(cursor, values)
    try:
        for column in _JSON_COLUMNS.intersection(row.keys()):
            json.loads(row[column] or "null")
    except ValueError as error:
        raise _Garbled from error
    return row


def _is_damage(error: sqlite3.DatabaseError) -> bool:
    return getattr(error, "sqlite_errorcode", 0) & 0xFF in _DAMAGE
