"""Gets the English Vosk model, and remembers a failure so that no later start waits on the network."""

import sys
import tempfile
import zipfile
from contextlib import suppress
from pathlib import Path
from shutil import rmtree

from notes_connector.core.downloads import fetch, models_folder
from notes_connector.core.errors import Unavailable

MODEL = "vosk-model-small-en-us-0.15"
TIMEOUT_SECONDS = 5


def unpacked_folder() -> Path:
    return models_folder() / MODEL


def find_model() -> Path | None:
    """The model's folder. Only the first call on a machine tries to download it, and only that one says it failed."""
    if not unpacked_folder().is_dir() and _failure_mark().exists():
        return None
    try:
        return download_model()
    except Unavailable as error:
        print(f"{error.cause} Using Whisper; `inmynotes doctor` tries again.", file=sys.stderr)
        return None


def download_model() -> Path:
    folder = unpacked_folder()
    try:
        if not folder.is_dir():
            _unpack(fetch("vosk", timeout=TIMEOUT_SECONDS) / "model.zip", folder)
    except Unavailable:
        with suppress(OSError):
            _failure_mark().touch()
        raise
    return folder


def _unpack(archive: Path, folder: Path) -> None:
    try:
        with tempfile.TemporaryDirectory(dir=folder.parent) as scratch, zipfile.ZipFile(archive) as files:
            files.extractall(scratch)
            (Path(scratch) / MODEL).rename(folder)
    except (OSError, zipfile.BadZipFile) as error:
        if not folder.is_dir():  # else another process got there first
            raise Unavailable("Couldn't unpack the Vosk model.", f"Check the space in {folder.parent}.") from error
    rmtree(archive.parent, ignore_errors=True)


def _failure_mark() -> Path:
    return models_folder() / "vosk.failed"
