"""Merges two commits away from the notes, so that no conflict marker is ever written to one."""

import os
import posixpath
import tempfile
from collections.abc import Iterator
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from notes_connector.core.errors import NotesError
from pi.upkeep.sync.programs import complaint
from pi.upkeep.sync.repository import Repository
from pi.upkeep.sync.weave import weave

_BASE, _OURS, _THEIRS = "1", "2", "3"
_MARKER = b"<<<<<<<"


class _Version(NamedTuple):
    mode: str
    blob: str


def conflict_name(file: str) -> str:
    """Syncthing's form, which other tools know to skip."""
    stem, suffix = posixpath.splitext(file)
    return f"{stem}.sync-conflict-{datetime.now():%Y%m%d-%H%M%S}-INMYNOTES{suffix}"


def merge(repository: Repository, ours: str, theirs: str) -> str:
    """The commit that holds both. Where they truly clash, theirs keeps the name and ours becomes a conflict copy."""
    if repository.holds("merge-base", "--is-ancestor", ours, theirs):
        return theirs
    options = ("--write-tree", "--allow-unrelated-histories", "--no-messages", "-z")
    done = repository.attempt("merge-tree", *options, ours, theirs)
    if done.returncode > 1 or not done.stdout:
        raise NotesError(f"git couldn't merge: {complaint(done)}.", f"Run `git pull` in {repository.root}.")
    tree, *entries = os.fsdecode(done.stdout).rstrip("\0").split("\0")
    conflicts: dict[str, dict[str, _Version]] = {}
    for entry in entries:
        fields, _, file = entry.partition("\t")
        mode, blob, stage = fields.split()
        conflicts.setdefault(file, {})[stage] = _Version(mode, blob)
    if conflicts:
        tree = _settled_tree(repository, tree, conflicts, ours, theirs)
    return repository.text("commit-tree", tree, "-p", ours, "-p", theirs, "-m", "Merge notes from another device")


def _settled_tree(
    repository: Repository, tree: str, conflicts: dict[str, dict[str, _Version]], ours: str, theirs: str
) -> str:
    related = repository.holds("merge-base", ours, theirs)
    rows = []
    for file, versions in conflicts.items():
        for stage, commit in ((_OURS, ours), (_THEIRS, theirs)):
            if stage in versions:
                versions[stage] = _unmarked(repository, versions[stage], commit, file)
        settled = _settle(repository, file, versions, related=related)
        rows += [f"{version.mode} {version.blob}\t{name}\0" for name, version in settled]
    with tempfile.TemporaryDirectory() as scratch:
        index = Path(scratch, "index")
        repository.output("read-tree", tree, index=index)
        repository.output("update-index", "-z", "--index-info", feed=os.fsencode("".join(rows)), index=index)
        return repository.text("write-tree", index=index)


def _unmarked(repository: Repository, version: _Version, commit: str, file: str) -> _Version:
    """After clashing renames, git offers as one side's version a blob in which it has already put markers."""
    if _MARKER not in repository.attempt("cat-file", "blob", version.blob).stdout:
        return version
    if own := repository.resolve(f"{commit}:{file}"):
        return version._replace(blob=own)
    raise NotesError("Two devices renamed and changed the same notes.", f"Run `git pull` in {repository.root}.")


def _settle(
    repository: Repository, file: str, versions: dict[str, _Version], *, related: bool
) -> Iterator[tuple[str, _Version]]:
    ours, theirs = versions.get(_OURS), versions.get(_THEIRS)
    if not (ours and theirs):  # a change outlives a deletion
        yield from ((file, kept) for kept in (ours, theirs) if kept)
    elif related and file.lower().endswith(".md") and (woven := _woven(repository, versions)):
        yield file, theirs._replace(blob=woven)
    else:
        yield file, theirs
        if not file.startswith(".obsidian/"):
            yield conflict_name(file), ours


def _woven(repository: Repository, versions: dict[str, _Version]) -> str | None:
    try:
        texts = {stage: repository.output("cat-file", "blob", blob).decode() for stage, (_, blob) in versions.items()}
    except UnicodeDecodeError:
        return None
    text = weave(texts.get(_BASE), texts[_OURS], texts[_THEIRS])
    return None if text is None else repository.text("hash-object", "-w", "--stdin", feed=text.encode())
