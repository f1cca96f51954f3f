"""One command's edits, gathered in memory before any reaches the vault."""

import difflib
import hashlib
import os
from collections.abc import Container, Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import datetime
from pathlib import Path
from typing import Literal

from notes_connector.core.errors import Unplaceable
from notes_connector.journal.outcomes import Changes, FileChange, Step, Written
from notes_connector.markdown import patches, traces
from notes_connector.markdown.encoding import check_unmixed, decode_note, encode_note
from notes_connector.markdown.inline import one_line
from notes_connector.markdown.lines import top_of
from notes_connector.markdown.properties import read_frontmatter
from notes_connector.markdown.stretches import BIG_CHARACTERS
from notes_connector.vault.vault import Vault

LARGEST_FILE_BYTES = 16 << 20  # far past the editor's own limit, which is in characters
MOST_QUICK_FILES = 100
MOST_TRACED = 50  # bullets of one note in one command


@dataclass
class DraftFile:
    path: Path
    before: bytes | None
    text: str | None = None
    base: str = ""  # the text as found, or as a new note began
    attachment: bytes | None = None
    steps: list[Step] = field(default_factory=list)

    @property
    def after(self) -> bytes | None:
        return self.attachment if self.text is None else encode_note(self.text)


def digest(content: bytes | None) -> str | None:
    return None if content is None else hashlib.sha256(content).hexdigest()


def read_if_there(path: Path) -> bytes | None:
    try:
        return path.read_bytes()
    except (FileNotFoundError, NotADirectoryError):
        return None


def confined_path(vault: Vault, file: str, *, attachment: bool = False) -> Path:
    return vault.writable(file, "attachment" if attachment else "calendar" if file.endswith(".ics") else "note")


class BigNote(Exception):
    """A draft that had to be quick has come to a note that would make it slow, by its size or by their number."""


class Draft:
    def __init__(self, vault: Vault, held_open: Container[Path] = (), *, quick: bool = False) -> None:
        self._quick = quick
        self._vault = vault
        self._held_open = held_open
        self._files: dict[str, DraftFile] = {}
        self.added: list[tuple[str, str]] = []
        self.reverses: list[str] = []
        self.passed_over: str | None = None  # a command that an undo could do nothing about

    def read(self, file: str) -> str | None:
        return self._open(file).text

    def write(self, file: str, text: str | None) -> None:
        """Create, edit or (with None) delete a file. Undo takes each call back separately."""
        check_unmixed(self._open(file).base, text or "")
        self._put(file, text)

    def _put(self, file: str, text: str | None) -> None:
        opened = self._open(file)
        if text == opened.text:
            return
        if not os.access(_nearest_existing(opened.path.parent), os.W_OK) or (
            opened.before is not None and not os.access(opened.path, os.W_OK)
        ):
            raise Unplaceable(f"{file} is read-only.", "Give this user the right to write it.")
        if opened.path in self._held_open:
            raise Unplaceable(f"Another program keeps {file} open for writing.", "Close it there.")
        kind: Literal["create", "edit", "delete"]
        kind = "create" if opened.text is None else "delete" if text is None else "edit"
        opened.steps.append(Step(kind=kind, patch=patches.record(opened.text or "", text or "").to_json()))
        opened.text, opened.base = text, text or "" if kind == "create" else opened.base

    def attach(self, file: str, content: bytes) -> None:
        self._files[file] = DraftFile(confined_path(self._vault, file, attachment=True), None, attachment=content)

    def revert(self, change: FileChange, *, correcting: bool = False) -> tuple[int, int]:
        """Take a change out of its file as that is now. Counts the edits reverted, and those no longer there."""
        done = missed = 0
        for step in (step for step in reversed(change.steps) if not (correcting and step.clears)):
            current = self.read(change.file)
            patch = patches.Patch.from_json(step.patch)
            if step.kind == "create":
                # A note that we made goes only if nothing else has been put in it.
                if current is not None and not (current and patches.revert(patch, current) != ""):
                    self._put(change.file, None)
                continue
            vanished = current is None and step.kind == "edit"
            if vanished or (reverted := patches.revert(patch, current or "")) is None:
                missed += 1
            else:
                done += 1
                self._put(change.file, reverted)
        return done, missed

    def snapshot(self) -> dict[str, DraftFile]:
        return {file: replace(one, steps=[*one.steps]) for file, one in self._files.items() if self.holds(file)}

    def restore(self, snapshot: dict[str, DraftFile]) -> None:
        self._files = snapshot

    def notes_holding(self, content_digest: str, saved_since: datetime) -> Iterator[str]:
        for file, (modified_ns, size) in self._vault.stamps().items():
            if modified_ns >= saved_since.timestamp() * 1e9 and size <= LARGEST_FILE_BYTES:
                with suppress(OSError):
                    if digest(read_if_there(self._vault.root / file)) == content_digest:
                        yield file

    def mark_as_clearing(self) -> None:
        """The edits so far took away an earlier version of the fact, which correcting this one won't bring back."""
        for opened in self._files.values():
            opened.steps = [step.model_copy(update={"clears": True}) for step in opened.steps]

    def holds(self, file: str) -> bool:
        """Whether this draft has already made or changed the file."""
        return file in self._files and (bool(self._files[file].steps) or self._files[file].attachment is not None)

    def is_current(self, held_open: Container[Path]) -> bool:
        """Whether every file that it has read is still as it was read."""
        return held_open == self._held_open and all(
            read_if_there(one.path) == one.before for one in self._files.values()
        )

    def changed_files(self) -> dict[str, DraftFile]:
        """Those that grow come first, so that a moving fact is never in neither note."""
        growth = {
            file: len(after or b"") - len(opened.before or b"")
            for file, opened in self._files.items()
            if self.holds(file) and (after := opened.after) != opened.before
        }
        return {file: self._files[file] for file in sorted(growth, key=lambda file: growth[file] <= 0)}

    def changes(self) -> Changes:
        files, taken = [], []
        written: list[Written] = []
        for file, opened in self.changed_files().items():
            steps = tuple(opened.steps)
            files.append(FileChange(file=file, before=digest(opened.before), after=digest(opened.after), steps=steps))
            if opened.text is not None and file.lower().endswith(".md"):
                edits = (patches.Patch.from_json(step.patch) for step in steps if step.kind == "edit")
                came, went = traces.net_bullets(change for patch in edits for change in patch.changes)
                written += _written(file, opened.base, opened.text, came)
                taken += [(file, words) for _, words in went]
        return Changes(files=tuple(files), added=tuple(self.added), written=tuple(written), taken=tuple(taken))

    def diff(self) -> str:
        lines: list[str] = []
        for file, opened in self.changed_files().items():
            old = decode_note(opened.before or b"")
            new = decode_note(encode_note(opened.text or ""))
            lines += difflib.unified_diff(old.splitlines(), new.splitlines(), f"a/{file}", f"b/{file}", lineterm="")
        return "\n".join(lines)

    def _open(self, file: str) -> DraftFile:
        if file not in self._files:
            path = confined_path(self._vault, file)
            try:
                size = path.stat().st_size if path.exists() else 0
                if size > LARGEST_FILE_BYTES:
                    raise Unplaceable(f"{file} is far over the limit of 5 MB.", "Split it into smaller notes.")
                if self._quick and (size > BIG_CHARACTERS or len(self._files) >= MOST_QUICK_FILES):
                    raise BigNote
                before = read_if_there(path)
            except (PermissionError, IsADirectoryError) as error:
                raise Unplaceable(f"Can't read {file}: {error.strerror}.", "Check its permissions.") from error
            text = None if before is None else decode_note(before, exact=True)
            self._files[file] = DraftFile(path, before, text, text or "")
        return self._files[file]


def _written(file: str, before: str, after: str, bullets: list[traces.Placed]) -> Iterator[Written]:
    for location, words in bullets[:MOST_TRACED]:
        yield Written(file=file, location=location, text=words, alike=traces.count_alike(after, words) - 1)
    if top_of(before) != top_of(after):
        old = read_frontmatter(before)
        for key, new in read_frontmatter(after).items():
            replaced = tuple(map(one_line, old[key].values)) if key in old else ()
            for value in (value for value in map(one_line, new.values) if value not in replaced):
                yield Written(file=file, location=(key,), text=value, replaced=replaced)


def _nearest_existing(folder: Path) -> Path:
    return next(parent for parent in (folder, *folder.parents) if parent.exists())
