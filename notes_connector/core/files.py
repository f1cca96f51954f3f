"""Reading and writing our own files, outside the vault."""

import codecs
import fcntl
import os
import tempfile
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path


def decode_text(content: bytes) -> str:
    """Text as editors save it: UTF-8 with or without a BOM, or UTF-16 with one. Line ends become LF."""
    utf16 = content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    return content.decode("utf-16" if utf16 else "utf-8-sig").replace("\r\n", "\n").replace("\r", "\n")


def sync_folder(folder: Path) -> None:
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


def write_private(path: Path, content: bytes) -> None:
    """Replace a file whole and durably, readable by this user alone."""
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    descriptor, temporary = tempfile.mkstemp(dir=path.parent, prefix=f".{path.name}.")
    try:
        with os.fdopen(descriptor, "wb") as file:
            file.write(content)
            file.flush()
            os.fsync(descriptor)
        Path(temporary).replace(path)
    finally:
        Path(temporary).unlink(missing_ok=True)
    sync_folder(path.parent)


def locked_folder(folder: Path, mode: int = 0o700) -> AbstractContextManager[None]:
    """Make a folder of ours if need be, and keep other threads and processes waiting for it."""
    folder.mkdir(mode=mode, parents=True, exist_ok=True)
    return folder_lock(folder, substitute=folder / ".lock")


@contextmanager
def folder_lock(folder: Path, substitute: Path) -> Iterator[None]:
    """Some network file systems can't lock a folder, and there the file `substitute` is locked instead."""
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        try:
            fcntl.flock(descriptor, fcntl.LOCK_EX)
        except OSError:
            opened = os.open(substitute, os.O_CREAT | os.O_RDWR, 0o600)
            os.close(descriptor)
            descriptor = opened
            fcntl.flock(descriptor, fcntl.LOCK_EX)
        yield
    finally:
        os.close(descriptor)
