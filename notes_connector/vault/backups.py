"""Carries the config and one vault's journal to another machine, as a zip file."""

import io
import json
import sqlite3
import tempfile
import zipfile
import zlib
from contextlib import closing
from datetime import datetime
from pathlib import Path

from notes_connector.config.home import Home
from notes_connector.config.settings import load_settings, update_settings
from notes_connector.core.errors import NotesError
from notes_connector.core.files import locked_folder, write_private
from notes_connector.journal.database import FILE_NAME, Database, migrate, set_aside
from notes_connector.journal.workers import live_workers
from notes_connector.vault.workspace import find_vault

FORMAT = 1
_MANIFEST = "backup.json"
_CONFIG_ENDINGS = (".toml", ".json", ".yaml")


def make_backup(target: Path, vault: Path | None) -> None:
    home = Home.find()
    root = find_vault(vault, home, load_settings(home))
    content = io.BytesIO()
    try:
        if target.exists() and not zipfile.is_zipfile(target):
            raise NotesError(f"{target} exists and isn't a backup.", "Give another file name.")
        with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
            archive.writestr(_MANIFEST, json.dumps({"format": FORMAT}))
            for path in sorted(home.config.glob("*")):
                if path.is_file() and path.suffix in _CONFIG_ENDINGS and path.resolve() != target.resolve():
                    archive.writestr(f"config/{path.name}", path.read_bytes())
            with closing(Database(home.journal_folder(root))) as journal:
                archive.writestr(FILE_NAME, journal.copy())
        write_private(target, content.getvalue())
    except OSError as error:
        raise NotesError(f"Can't write {target}: {error.strerror}.", "Choose a place that you can write to.") from error


def restore_backup(source: Path, vault: Path | None) -> Path:
    """Check all of the backup, then put it in place, setting aside what was there. Gives the vault's path."""
    home = Home.find()
    config, journal = _read(source)
    try:
        with tempfile.TemporaryDirectory() as scratch:
            for name, content in config.items():
                (Path(scratch) / name).write_bytes(content)
            settings = load_settings(Home.find(scratch))
            _check_journal(Path(scratch) / FILE_NAME, journal, source)
        root = find_vault(vault, home, settings)
        folder = home.journal_folder(root)
        if live_workers(folder):
            raise NotesError("In My Notes is running on that vault.", "Stop it, then restore.")
        for name, content in config.items():
            _replace(home.config / name, content)
        if vault and root != (home.config / Path(settings.vault or "").expanduser()).resolve():
            update_settings(home, {"vault": str(root)})
        with locked_folder(folder):
            set_aside(folder / FILE_NAME, "replaced")
            write_private(folder / FILE_NAME, journal)
    except OSError as error:
        raise NotesError(
            f"Can't restore into {home.config}: {error.strerror}.", "Check its space and owner."
        ) from error
    return root


def _read(source: Path) -> tuple[dict[str, bytes], bytes]:
    try:
        with zipfile.ZipFile(source) as archive:
            if json.loads(archive.read(_MANIFEST))["format"] > FORMAT:
                raise NotesError(f"{source} was written by a newer In My Notes.", "Upgrade this one.")
            listed = [
                name for name in archive.namelist() if name.startswith("config/") and name.endswith(_CONFIG_ENDINGS)
            ]
            return {Path(name).name: archive.read(name) for name in listed}, archive.read(FILE_NAME)
    except OSError as error:
        raise NotesError(f"Can't read {source}: {error.strerror}.", "Check the path.") from error
    except (zipfile.BadZipFile, zlib.error, KeyError, TypeError, ValueError) as error:
        raise _not_a_backup(source) from error


def _check_journal(path: Path, content: bytes, source: Path) -> None:
    path.write_bytes(content)
    try:
        with closing(sqlite3.connect(path, isolation_level=None)) as connection:
            migrate(connection, source)
            if connection.execute("PRAGMA quick_check").fetchone() != ("ok",):
                raise _not_a_backup(source)
    except sqlite3.DatabaseError as error:
        raise _not_a_backup(source) from error


def _replace(path: Path, content: bytes) -> None:
    if path.exists() and path.read_bytes() != content:
        write_private(path.with_name(f"{path.name}.replaced-{datetime.now():%Y%m%d-%H%M%S}"), path.read_bytes())
    write_private(path, content)


def _not_a_backup(source: Path) -> NotesError:
    return NotesError(f"{source} isn't a whole In My Notes backup.", "Make a new one with `inmynotes backup`.")
