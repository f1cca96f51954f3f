"""Moves the vault to another commit. Git's own checkout rewrites files in place, which a power cut would tear."""

import os
import shutil
from contextlib import suppress
from pathlib import Path

from notes_connector.api import atomic
from notes_connector.core.errors import NotesError
from notes_connector.core.files import sync_folder
from pi.upkeep.sync.merge import conflict_name
from pi.upkeep.sync.repository import Repository

_SUBMODULE = "160000"


def check_out(repository: Repository, old: str | None, new: str) -> None:
    """The branch moves last. If this is cut short, the files that did arrive merge cleanly next time."""
    changes = _changes(repository, old, new)
    scratch = repository.folder / "inmynotes-checkout"
    shutil.rmtree(scratch, ignore_errors=True)
    scratch.mkdir()
    try:
        _unpack(repository, new, [file for file, status in changes.items() if status != "D"], scratch / "files")
        expected = {file: _content(repository.root, file) for file, status in changes.items() if status != "A"}
        if old and not repository.holds("diff", "--quiet", "--ignore-submodules", old, "--"):
            raise atomic.ChangedMeanwhile
        for file, status in sorted(changes.items(), key=lambda change: change[1] != "D"):
            _apply(repository.root, file, None if status == "D" else scratch / "files" / file, expected.get(file))
    finally:
        shutil.rmtree(scratch, ignore_errors=True)
    repository.output("reset", "--quiet", new, "--")


def _changes(repository: Repository, old: str | None, new: str) -> dict[str, str]:
    before = old or repository.text("hash-object", "-t", "tree", "--stdin")
    fields = os.fsdecode(repository.output("diff-tree", "-r", "-z", "--no-renames", before, new)).split("\0")
    pairs = zip(fields[::2], fields[1::2], strict=False)
    return {file: about[-1] for about, file in pairs if _SUBMODULE not in about[1:].split()[:2]}


def _unpack(repository: Repository, commit: str, files: list[str], folder: Path) -> None:
    index = folder.with_suffix(".index")
    repository.output("read-tree", commit, index=index)  # refuses paths such as .git/ and ../
    listed = os.fsencode("".join(f"{file}\0" for file in files))
    repository.output("checkout-index", f"--prefix={folder}/", "-z", "--stdin", feed=listed, index=index)


def _content(root: Path, file: str) -> bytes | None:
    path = root / file
    return path.read_bytes() if path.is_file() and not path.is_symlink() else None


def _apply(root: Path, file: str, source: Path | None, expected: bytes | None) -> None:
    path = root / file
    if path.parent.resolve() != path.parent:
        raise NotesError("A folder that git would change is a link here.", f"Run `git pull` in {root}.")
    if path.is_symlink():
        path.unlink()
    elif expected is None and path.exists():  # ignored here, or made just now
        path.rename(root / conflict_name(file))
    if source is None:
        atomic.install(None, path, expected)
        with suppress(OSError):
            os.removedirs(path.parent)  # stops at the first that isn't empty, as the vault never is
    elif source.is_symlink():
        path.parent.mkdir(parents=True, exist_ok=True)
        source.replace(path)
        sync_folder(path.parent)
    else:
        temporary = path.with_name(".inmynotes-sync.tmp")
        try:
            atomic.stage(temporary, source.read_bytes(), like=path if expected is not None else source)
            with suppress(PermissionError):  # FAT has no such bits
                temporary.chmod(temporary.stat().st_mode & ~0o111 | source.stat().st_mode & 0o111)
            atomic.install(temporary, path, expected)
        finally:
            temporary.unlink(missing_ok=True)
