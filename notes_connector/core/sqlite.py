"""What the journal and the search index do alike with their SQLite files."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

ENDINGS = ("-wal", "-shm", "")  # the main file last, so that a new one never meets an old log


@contextmanager
def opening(path: Path | None, busy_seconds: float) -> Iterator[sqlite3.Connection]:
    """A connection for any thread, which stays open unless the block that prepares it fails. No path means memory."""
    connection = sqlite3.connect(
        path or ":memory:", timeout=busy_seconds, isolation_level=None, check_same_thread=False
    )
    try:
        yield connection
    except BaseException:
        connection.close()
        raise


@contextmanager
def transaction(connection: sqlite3.Connection) -> Iterator[None]:
    """Takes the write lock at the start, where SQLite waits for it, and not half way, where it would fail."""
    with connection:
        connection.execute("BEGIN IMMEDIATE")
        yield
