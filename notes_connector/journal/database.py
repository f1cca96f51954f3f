"""The journal's SQLite file: opening, migrating, and mending it when it is damaged or deleted."""

import json
import logging
import os
import sqlite3
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from notes_connector.core.errors import NotesError, Unavailable
from notes_connector.core.files import locked_folder
from notes_connector.core.messages import Command, Notice
from notes_connector.core.sqlite import ENDINGS, opening, transaction
from notes_connector.journal.migrations import MIGRATIONS, SCHEMA_VERSION

if TYPE_CHECKING:
    from notes_connector.journal.salvage import Rows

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
        self._unsaved: Rows | None = None  # a deleted journal's rows, until a new file has them
        self._files = (str(self.path), f"{self.path}-wal")
        with self._errors_explained(), locked_folder(folder):
            self._open_or_mend()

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
            if self._unsaved is not None:
                self._reopen(self._unsaved)
            try:
                result = work()
                if self._identity() == self._opened:
                    return result
                # A deleted file takes writes and keeps none. All of it, this work included, can still be read.
                self._reopen(self._connection_rows())
                return result
            except sqlite3.DatabaseError as error:
                if not _is_damage(error):
                    raise
            rows = self._connection_rows()
            with locked_folder(self.path.parent):
                if self._identity()[0] == self._opened[0]:
                    self._start_afresh(rows, self._connection)
                    return work()
            self._reopen(rows)  # another process has set it aside already
            return work()

    def _connection_rows(self) -> "Rows":
        from notes_connector.journal.salvage import readable_rows

        try:
            return readable_rows(self._connection)
        finally:
            self._connection.row_factory, self._connection.text_factory = _whole_row, _whole_text

    def _reopen(self, rows: "Rows") -> None:
        from notes_connector.journal.salvage import merge

        self._unsaved = rows
        with locked_folder(self.path.parent):
            self._connection.close()
            if not self.path.exists():
                for ending in ENDINGS:
                    Path(f"{self.path}{ending}").unlink(missing_ok=True)
            self._open_or_mend()
            with transaction(self._connection):
                merge(self._connection, rows)
        self._unsaved = None

    def _identity(self) -> tuple[int | None, ...]:
        return tuple(map(_inode, self._files))

    def _open_or_mend(self) -> None:
        # SQLite would throw away the log of a file that was emptied, and the latest commands are in the log.
        if _size(self._files[1]) and not _size(self.path):
            self._start_afresh()
            return
        try:
            self._open()
        except sqlite3.DatabaseError as error:
            if not _is_damage(error):
                raise
            self._start_afresh()

    def _open(self) -> None:
        with opening(self.path, BUSY_SECONDS) as connection:
            connection.row_factory, connection.text_factory = _whole_row, _whole_text
            migrate(connection, self.path)
            connection.execute("PRAGMA journal_mode = WAL")
            connection.execute("PRAGMA secure_delete = FAST")
            connection.execute("SELECT 1 FROM store LIMIT 1").fetchall()  # which makes the log
        self._connection, self._opened = connection, self._identity()

    def _start_afresh(self, rows: "Rows | None" = None, old: sqlite3.Connection | None = None) -> None:
        """Set the file aside, and carry into a new one its history and the commands that were waiting."""
        from notes_connector.journal import salvage

        kept = set_aside(self.path, "damaged")
        if old:
            old.close()
        waiting = salvage.waiting_commands(kept)
        rows = rows or salvage.rows_in(kept)
        self._open()
        with transaction(self._connection):
            salvage.merge(self._connection, rows)
            # Out of its conversation, which may be lost, no command may undo or answer another by mistake.
            for command in waiting:
                if not (command.answers or any(map(_is_undo, command.plans))):
                    insert_command(self._connection, command.model_copy(update={"conversation": command.id}), None)
            (left,) = self._connection.execute("SELECT count(*) FROM commands WHERE state != 'done'").fetchone()
            report = (
                f"My journal was damaged. Your notes are whole. Waiting commands that I will carry out: {left}."
                " If anything that you told me lately isn't in your notes, please say it again."
            )
            notice = Notice(key=f"alert/{kept.name}", text=report, kind="alert")
            self._connection.execute(
                "INSERT INTO outbox (key, notice) VALUES (?, ?)", (notice.key, notice.model_dump_json())
            )
        log.warning("%s The damaged file is kept as %s.", report, kept)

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


def scoped_key(command: Command, key: str | None) -> str | None:
    """One sender's repeat key must not reach another's reply."""
    return None if key is None else f"{command.door}/{command.sender.role}/{command.sender.name}/{key}"


def insert_command(connection: sqlite3.Connection, command: Command, worker: str | None) -> str:
    """Store a command unless it is a repeat, and give the id that it is stored under."""
    key = scoped_key(command, command.repeat_key)
    first = connection.execute("SELECT id FROM commands WHERE id = ? OR repeat_key = ?", (command.id, key))
    if row := first.fetchone():
        return str(row["id"])
    connection.execute(
        "INSERT INTO commands (id, repeat_key, thread, sender, sent_at, command, worker, retry_at)"
        " VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
        (
            *(command.id, key, command.thread, command.sender.name, command.sent_at.timestamp()),
            *(command.model_dump_json(exclude={"dry_run"}), worker, time.time() if worker else 0),
        ),
    )
    return command.id


def set_aside(path: Path, why: str) -> Path:
    """Rename a journal and its side files out of the way."""
    kept = path.with_name(f"{path.stem}.{why}-{datetime.now():%Y%m%d-%H%M%S-%f}{path.suffix}")
    for ending in ENDINGS:
        if (file := Path(f"{path}{ending}")).exists():
            file.rename(f"{kept}{ending}")
    return kept


def _inode(file: str) -> int | None:
    try:
        return os.stat(file).st_ino  # noqa: PTH116 (twice for every statement)
    except FileNotFoundError:
        return None


def _size(file: str | Path) -> int:
    return Path(file).stat().st_size if Path(file).exists() else 0


def _is_undo(plan: object) -> bool:
    return isinstance(plan, dict) and plan.get("type") == "undo"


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
