"""Carries what can still be read of one journal into another."""

import json
import re
import sqlite3
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, suppress
from pathlib import Path
from typing import Any

from notes_connector.core.messages import Command, Notice
from notes_connector.core.sqlite import ENDINGS
from notes_connector.journal.outcomes import Changes, Outcome

Rows = dict[str, list[dict[str, Any]]]  # by table

_READERS: dict[str, Callable[[str], object]] = {
    "command": Command.model_validate_json,
    "changes": Changes.model_validate_json,
    "outcome": Outcome.model_validate_json,
    "notice": Notice.model_validate_json,
    "disclosed": json.loads,
    "value": json.loads,
}
_LONGEST_GAP = 2000  # unreadable rows in a row, past which the table is taken to have ended
_LONGEST_CARVED = 8192  # a longer record is spread over pages
_COMMAND = re.compile(rb'\{"text":"')
_REPLIED_TO = re.compile(rb'\{"reply":\{"id":"([^"]{1,80})"')


def readable_rows(connection: sqlite3.Connection) -> Rows:
    connection.row_factory, connection.text_factory = sqlite3.Row, bytes
    return {
        table: list(filter(None, map(_whole, _rows_of(connection, table)))) for table in ("commands", "outbox", "store")
    }


def rows_in(path: Path) -> Rows:
    """Leaves the file as it is, since it may be all that there is to look at later."""
    with suppress(sqlite3.Error), closing(sqlite3.connect(f"{path.as_uri()}?mode=ro", uri=True)) as connection:
        return readable_rows(connection)
    return {}


def waiting_commands(path: Path) -> list[Command]:
    """Those that never ran, found in the bare bytes of a file whose tables can't be walked."""
    files = (Path(f"{path}{ending}") for ending in ENDINGS)
    content = b"".join(file.read_bytes() for file in files if file.exists())
    finished = {found.decode(errors="replace") for found in _REPLIED_TO.findall(content)}
    waiting = {}
    for start in _COMMAND.finditer(content):
        text = content[start.start() : start.start() + _LONGEST_CARVED].decode(errors="replace")
        with suppress(ValueError):
            stored, end = json.JSONDecoder().raw_decode(text)
            if {"id", "sender", "sent_at"} <= stored.keys():
                command = Command.model_validate(stored)
                if text.startswith("pending", end):  # a row's columns lie side by side
                    waiting[command.id] = command
                elif text.startswith("done", end):
                    finished.add(command.id)
    return sorted((command for command in waiting.values() if command.id not in finished), key=lambda c: c.sent_at)


def merge(connection: sqlite3.Connection, rows: Rows) -> None:
    """Add the rows, which win over their twins, except that what has run or was delivered stays so."""
    for row in rows.get("commands", ()):
        twin = connection.execute("SELECT seq, state FROM commands WHERE id = ?", (row["id"],)).fetchone()
        if twin is None:
            _insert(connection, "INSERT OR IGNORE INTO commands", row)
        elif row["state"] == "done" or twin[1] != "done":
            _insert(connection, "INSERT OR REPLACE INTO commands", row, seq=twin[0])
    for row in rows.get("outbox", ()):
        _insert(connection, f"INSERT OR {'IGNORE' if row['notice'] else 'REPLACE'} INTO outbox", row)
    for row in rows.get("store", ()):
        _insert(connection, "INSERT OR REPLACE INTO store", row)


def _insert(connection: sqlite3.Connection, into: str, row: dict[str, Any], **fixed: object) -> None:
    values = {column: value for column, value in row.items() if column != "seq"} | fixed
    with suppress(sqlite3.IntegrityError):
        connection.execute(f"{into} ({', '.join(values)}) VALUES ({', '.join('?' * len(values))})", [*values.values()])


def _rows_of(connection: sqlite3.Connection, table: str) -> Iterator[sqlite3.Row]:
    """In order, stepping over those on damaged pages."""
    if table == "store":
        with suppress(sqlite3.DatabaseError):
            yield from connection.execute("SELECT * FROM store")
        return
    seq = misses = 0
    while misses < _LONGEST_GAP:
        try:
            row = connection.execute(f"SELECT * FROM {table} WHERE seq > ? ORDER BY seq LIMIT 1", (seq,)).fetchone()
        except sqlite3.DatabaseError:
            seq, misses = seq + 1, misses + 1
            continue
        if row is None:
            return
        seq, misses = max(seq + 1, row["seq"]), 0
        yield row


def _whole(stored: sqlite3.Row) -> dict[str, Any] | None:
    columns: Iterable[tuple[str, Any]] = zip(stored.keys(), stored, strict=True)
    try:
        row = {column: value.decode() if isinstance(value, bytes) else value for column, value in columns}
        for column in _READERS.keys() & row.keys():
            if row[column] is not None:
                _READERS[column](row[column])
    except (ValueError, TypeError):
        return None
    return row
