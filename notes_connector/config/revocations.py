"""Which tokens, pairings and logins were taken away, so that no backup brings them back."""

import json
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from notes_connector.core.files import write_private

FILE_NAME = "revoked.json"
LOGIN_TABLE = "web-login.json"
TABLES = ("devices.json", "telegram-accounts.json", "telegram-codes.json", LOGIN_TABLE)


def record(table: Path, removed: Iterable[str], present: Iterable[str]) -> None:
    """Call it with the config folder locked, before the table is written."""
    ledger = table.with_name(FILE_NAME)
    revoked = _parsed(_content(ledger))
    keys = sorted({*revoked.get(table.name, ()), *removed} - set(present))
    if keys != revoked.get(table.name, []):
        write_private(ledger, json.dumps(revoked | {table.name: keys}, indent=2).encode())


def restorable(backed_up: Mapping[str, bytes], folder: Path) -> dict[str, bytes]:
    """A backup's config files, with its access tables less what was revoked here and plus what was added here."""
    files = dict(backed_up)
    ledgers = (_parsed(_content(folder / FILE_NAME)), _parsed(backed_up.get(FILE_NAME)))
    revoked = {}
    for name in TABLES:
        here = _parsed(_content(folder / name))
        revoked[name] = sorted({key for ledger in ledgers for key in ledger.get(name, ())} - here.keys())
        # A backup with no ledger is older than the ledger here, which may lack what was revoked before it began.
        unrecorded = FILE_NAME not in backed_up and (folder / name).exists()
        if name in files:
            old = {} if unrecorded or (here and name == LOGIN_TABLE) else _parsed(files[name])
            rows = {key: row for key, row in old.items() if key not in revoked[name]} | here
            files[name] = json.dumps(rows, indent=2).encode()
    return files | {FILE_NAME: json.dumps(revoked, indent=2).encode()}


def _content(path: Path) -> bytes | None:
    return path.read_bytes() if path.exists() else None


def _parsed(content: bytes | None) -> dict[str, Any]:
    """Nothing of a damaged file, which a restore is there to replace."""
    with suppress(ValueError):
        if isinstance(rows := json.loads(content or b"{}"), dict):
            return rows
    return {}
