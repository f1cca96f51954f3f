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

from notes_connector.config import revocations
from notes_connector.config.home import Home
from notes_connector.config.settings import load_settings, update_settings
from notes_connector.core.errors import NotesError
from notes_connector.core.files import locked_folder, sync_folder, write_private
from notes_connector.core.messages import Command, Reply, Status
from notes_connector.core.sqlite import transaction
from notes_connector.journal import salvage
from notes_connector.journal.database import FILE_NAME, Database, migrate, set_aside
from notes_connector.journal.outcomes import Outcome
from notes_connector.journal.workers import live_workers
from notes_connector.vault.workspace import find_vault

FORMAT = 1
_MANIFEST = "backup.json"
_HELD_BACK = "This was waiting when the backup was made, and may have run since. Say it again if it didn't."
_CONFIG_ENDINGS = (".toml", ".json", ".yaml")


def make_backup(target: Path, vault: Path | None) -> None:
    home = Home.find()
    root = find_vault(vault, home, load_settings(home))
    content = io.BytesIO()
    try:
        if target.exists() and not _is_backup(target):
            raise NotesError(f"{target} exists and isn't a backup.", "Give another file name.")
        with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
            archive.writestr(_MANIFEST, json.dumps({"format": FORMAT}))
            if not (home.config / revocations.FILE_NAME).exists():
                archive.writestr(f"config/{revocations.FILE_NAME}", "{}")
            for path in sorted(home.config.glob("*")):
                if path.is_file() and path.suffix in _CONFIG_ENDINGS and path.resolve() != target.resolve():
                    archive.writestr(f"config/{path.name}", path.read_bytes())
            with closing(Database(home.journal_folder(root))) as journal:
                archive.writestr(FILE_NAME, journal.copy())
        write_private(target, content.getvalue())
    except OSError as error:
        raise NotesError(f"Can't write {target}: {error.strerror}.", "Choose a place that you can write to.") from error


def restore_backup(source: Path, vault: Path | None) -> tuple[Path, list[Command]]:
    """Check all of the backup, then put it in place, setting aside what was there.

    What was revoked or carried out here since stays so. Gives the vault's path, and the commands that were waiting in
    the backup and are unknown here: they may have run on another machine, so they don't run.
    """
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
        with locked_folder(home.config):
            for name, content in revocations.restorable(config, home.config).items():
                _replace(home.config / name, content)
        if vault and root != (home.config / Path(settings.vault or "").expanduser()).resolve():
            update_settings(home, {"vault": str(root)})
        with locked_folder(folder):
            since = salvage.rows_in(folder / FILE_NAME)
            restored = folder / f"restoring-{FILE_NAME}"
            write_private(restored, journal)
            held_back = _bring_up_to_date(restored, since)
            set_aside(folder / FILE_NAME, "replaced")
            restored.rename(folder / FILE_NAME)
            sync_folder(folder)
    except OSError as error:
        raise NotesError(
            f"Can't restore into {home.config}: {error.strerror}.", "Check its space and owner."
        ) from error
    return root, held_back


def _bring_up_to_date(path: Path, since: salvage.Rows) -> list[Command]:
    known = {row["id"] for row in since.get("commands", ())}
    with closing(sqlite3.connect(path, isolation_level=None)) as connection:
        migrate(connection, path)
        with transaction(connection):
            salvage.merge(connection, since)
            waiting = connection.execute("SELECT id, command FROM commands WHERE state != 'done'").fetchall()
            held_back = [
                Command.model_validate_json(stored) for command_id, stored in waiting if command_id not in known
            ]
            for command in held_back:
                outcome = Outcome(reply=Reply(id=command.id, status=Status.ERROR, text=_HELD_BACK))
                connection.execute(
                    "UPDATE commands SET state = 'done', status = 'error', changes = NULL, outcome = ? WHERE id = ?",
                    (outcome.model_dump_json(), command.id),
                )
    return held_back


def _is_backup(path: Path) -> bool:
    try:
        _read(path)
    except NotesError:
        return False
    return True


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
