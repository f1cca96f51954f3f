"""Replaces one file whole, unless another program has changed it or is about to."""

import fcntl
import os
import signal
import stat
import sys
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO

from notes_connector.core.files import sync_folder
from notes_connector.vault.writer import renames


class ChangedMeanwhile(Exception):
    """Another program got there first, and its version stands."""


class HeldOpen(ChangedMeanwhile):
    """Another program has the file open for writing, and what it wrote after a swap would be lost."""


def stage(temporary: Path, content: bytes, like: Path) -> None:
    """Write the new version beside the old, durably, with the old one's permissions."""
    _make_folder(temporary.parent)
    temporary.unlink(missing_ok=True)
    with temporary.open("xb") as file:
        with suppress(FileNotFoundError):
            _copy_permissions(like, file.fileno())
        file.write(content)
        file.flush()
        os.fsync(file.fileno())


def install(temporary: Path | None, path: Path, expected: bytes | None, *, sync: bool = True) -> None:
    """Put a staged file (None deletes) in place of `expected` (None for no file)."""
    try:
        if expected is not None:
            _replace(temporary, path, expected)
        elif temporary is not None:
            renames.rename_to_new(temporary, path)
    except (FileExistsError, FileNotFoundError):
        raise ChangedMeanwhile from None
    if sync:
        sync_folder(path.parent)


def _replace(temporary: Path | None, path: Path, expected: bytes) -> None:
    with path.open("rb") as old:
        leased = _take_lease(old)
        identity = os.fstat(old.fileno())
        if old.read() != expected or not os.path.samestat(identity, path.stat()):
            raise ChangedMeanwhile
        if temporary is None:
            path.unlink()
        elif not renames.exchange(temporary, path):
            temporary.replace(path)
        else:
            # The swap keeps what it displaced, so a save that slipped in after the check can be put back.
            slipped_in = not os.path.samestat(identity, temporary.stat()) or (leased and _is_broken(old))
            if slipped_in:
                renames.exchange(temporary, path)
                raise ChangedMeanwhile
            temporary.unlink()


def _take_lease(file: BinaryIO) -> bool:
    """A lease is refused while anyone is writing the file, and holds back whoever starts to."""
    if sys.platform != "linux":
        return False
    try:
        fcntl.fcntl(file, fcntl.F_SETSIG, signal.SIGURG)  # the default, SIGIO, would end the process
        fcntl.fcntl(file, fcntl.F_SETLEASE, fcntl.F_RDLCK)
    except BlockingIOError:
        raise HeldOpen(Path(file.name)) from None
    except OSError:  # someone else's file, or a file system without leases
        return False
    return True


def _is_broken(file: BinaryIO) -> bool:
    return fcntl.fcntl(file, fcntl.F_GETLEASE) != fcntl.F_RDLCK


def _copy_permissions(source: Path, descriptor: int) -> None:
    """Each part is best effort: FAT and network mounts have none of them."""
    status = source.stat()
    with suppress(OSError):
        os.fchown(descriptor, status.st_uid if os.geteuid() == 0 else -1, status.st_gid)
    with suppress(OSError):
        os.fchmod(descriptor, stat.S_IMODE(status.st_mode))
    if sys.platform == "linux":
        with suppress(OSError):
            for name in os.listxattr(source):
                os.setxattr(descriptor, name, os.getxattr(source, name))


def _make_folder(folder: Path) -> None:
    if not folder.is_dir():
        _make_folder(folder.parent)
        folder.mkdir(exist_ok=True)
        sync_folder(folder.parent)
