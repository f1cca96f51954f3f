"""A small private JSON file that the command line and a running server both use."""

import hashlib
import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from notes_connector.config import revocations
from notes_connector.core.errors import NotesError, unwritable
from notes_connector.core.files import locked_folder, write_private

Rows = dict[str, dict[str, Any]]


def fingerprint(secret: str) -> str:
    """What is stored in place of a secret. Ours are random and long, so a slow hash would add nothing."""
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()


class Table:
    def __init__(self, path: Path) -> None:
        self.path = path

    def read(self) -> Rows:
        """Always from the disk, so that a revocation holds from the next request."""
        try:
            rows = json.loads(self.path.read_bytes())
        except FileNotFoundError:
            return {}
        except OSError as error:
            raise NotesError(f"Can't read {self.path}: {error.strerror}.", "Check its permissions.") from error
        except ValueError:
            rows = None
        if not isinstance(rows, dict) or not all(isinstance(row, dict) for row in rows.values()):
            raise NotesError(f"{self.path} is damaged.", "Restore a backup, or delete it and add the devices again.")
        return rows

    @contextmanager
    def edit(self) -> Iterator[Rows]:
        """The rows to change in place. Other processes wait their turn."""
        try:
            with locked_folder(self.path.parent):
                rows = self.read()
                yield rows
                if rows != (before := self.read()):
                    revocations.record(self.path, before.keys() - rows.keys(), rows)
                    write_private(self.path, json.dumps(rows, indent=2).encode())
        except OSError as error:
            raise unwritable(error, self.path) from error
