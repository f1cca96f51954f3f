"""The vault's files, kept current by events where the system gives them and by looking where it doesn't."""

import logging
import os
import stat
import time
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from notes_connector.text.names import folder_of, join, twin_key
from notes_connector.vault.copies import is_copy, original_by_name
from notes_connector.vault.inotify import Inotify
from notes_connector.vault.layout import Kind, Layout
from notes_connector.vault.stamps import Signature, is_settled, signature

log = logging.getLogger(__name__)

POLL_SECONDS = 1.0


class Listing:
    """Links are never followed: what they lead to is either listed already or outside the vault."""

    def __init__(self, root: Path) -> None:
        self.notes: dict[str, Signature] = {}
        self.others: dict[str, Kind] = {}  # templates and conflict copies
        self.folders: dict[str, dict[str, str]] = {}  # the names in each, by twin key
        self.copies: dict[str, str] = {}  # notes that proved to be copies, with their originals
        self._namesakes: dict[str, str] = {}  # those that are named like one
        self._root = root
        self._layout: Layout
        self._events: Inotify | None = None
        self._folder_signatures: dict[str, Signature | None] = {}
        self._scanned_at = 0.0
        self._changed: set[str] = set()

    def start(self, layout: Layout) -> None:
        self.close()
        self._layout = layout
        try:
            self._events = Inotify(self._root)
        except OSError as error:
            self._fall_back(error)
        self._scan_all()

    def close(self) -> None:
        if self._events:
            self._events.close()
        self._events = None

    @property
    def is_watched(self) -> bool:
        return self._events is not None

    def update(self) -> None:
        if self._events is None:
            self._poll()
        elif (touched := self._events.drain()) is None:
            self.start(self._layout)
        else:
            for folder, name in touched:
                self.look_at(folder, name)

    def take_changes(self) -> set[str]:
        changed, self._changed = self._changed, set()
        return self._without_copies(changed) if changed or self.copies else changed

    def _without_copies(self, changed: set[str]) -> set[str]:
        """A copy is told by what it and its original hold, so a change to either has it judged anew."""
        self._namesakes |= {file: original for file in changed if (original := original_by_name(file))}
        for file, original in list(self._namesakes.items()):
            if file not in changed and original not in changed and (file not in self.copies or self._exists(file)):
                continue
            was_a_copy = self.copies.pop(file, None)
            if was_a_copy and file not in self.notes:
                self.look_at(folder_of(file), file.rpartition("/")[2])
                self._changed.discard(file)
                changed.add(file)
            if file not in self.notes:
                del self._namesakes[file]
            elif original in self.notes and is_copy(self._root, file, original):
                self.copies[file] = original
                del self.notes[file]
                changed = changed - {file} if was_a_copy else changed | {file}
        return changed

    def _exists(self, file: str) -> bool:
        return twin_key(file.rpartition("/")[2]) in self.folders.get(folder_of(file), ())

    def look_at(self, folder: str, name: str) -> None:
        if folder not in self.folders or _is_hidden(name):
            return
        path = join(folder, name)
        before = self._notes_at(path)
        self._drop(folder, name, before)
        with suppress(OSError):
            if self._add(folder, name, os.lstat(f"{self._root}/{path}")):
                self._scan(path)
        self._changed.update(file for file, _ in before.items() ^ self._notes_at(path).items())
        if path in self.notes:
            self._changed.add(path)  # two writes within one tick of the clock leave the same signature

    def _notes_at(self, path: str) -> dict[str, Signature]:
        if path in self.folders:
            return {file: seen for file, seen in self.notes.items() if file.startswith(f"{path}/")}
        return {path: self.notes[path]} if path in self.notes else {}

    def _drop(self, folder: str, name: str, notes: Iterable[str]) -> None:
        path = join(folder, name)
        for file in notes:
            del self.notes[file]
        self.others.pop(path, None)
        if self.folders[folder].get(twin_key(name)) == name:
            del self.folders[folder][twin_key(name)]
        if path in self.folders:
            self.others = {file: kind for file, kind in self.others.items() if not file.startswith(f"{path}/")}
            self.folders = {at: names for at, names in self.folders.items() if not f"{at}/".startswith(f"{path}/")}
            if self._events:
                self._events.forget(path)

    def _add(self, folder: str, name: str, status: os.stat_result) -> bool:
        """True for a folder to go into."""
        path = join(folder, name)
        self.folders[folder].setdefault(twin_key(name), name)
        if stat.S_ISDIR(status.st_mode):
            return self._layout.enters(path)
        kind = self._layout.kind(path) if stat.S_ISREG(status.st_mode) else Kind.OTHER
        if kind is Kind.NOTE:
            self.notes[path] = signature(status)
        elif kind is not Kind.OTHER:
            self.others[path] = kind
        return False

    def _scan_all(self) -> None:
        before, self.notes, self.others, self.folders, self._folder_signatures = self.notes, {}, {}, {}, {}
        self._scan("")
        self._scanned_at = time.monotonic()
        self._changed.update(file for file, _ in before.items() ^ self.notes.items())

    def _scan(self, top: str) -> None:
        waiting = [top]
        while waiting:
            folder = waiting.pop()
            self.folders[folder] = {}
            self._watch(folder)  # before looking, so that nothing falls between the two
            with suppress(OSError), os.scandir(self._root / folder) as entries:
                for entry in entries:
                    try:
                        if not _is_hidden(entry.name) and self._add(folder, entry.name, os.lstat(entry)):
                            waiting.append(join(folder, entry.name))
                    except OSError:
                        continue

    def _watch(self, folder: str) -> None:
        try:
            if self._events:
                self._events.watch(folder)
        except OSError as error:
            self._fall_back(error)
        seen = self._folder_signature(folder)
        self._folder_signatures[folder] = seen if seen and is_settled(seen) else None

    def _fall_back(self, error: OSError) -> None:
        log.debug("Polling the vault for changes: %s", error.strerror)
        self.close()

    def _poll(self) -> None:
        """A name that came or went shows in its folder at once; an edit waits for the next full round."""
        if time.monotonic() - self._scanned_at > POLL_SECONDS:
            self._scan_all()
            return
        for folder, seen in list(self._folder_signatures.items()):
            if folder in self.folders and self._folder_signature(folder) != seen:
                self._watch(folder)
                with suppress(OSError):
                    for name in set(os.listdir(self._root / folder)) ^ set(self.folders[folder].values()):  # noqa: PTH208
                        self.look_at(folder, name)

    def _folder_signature(self, folder: str) -> Signature | None:
        try:
            return signature((self._root / folder).stat())
        except OSError:
            return None


def _is_hidden(name: str) -> bool:
    """Obsidian shows neither a dotted name nor one that isn't Unicode."""
    return name.startswith((".", "~syncthing~")) or not (name.isascii() or _is_unicode(name))


def _is_unicode(name: str) -> bool:
    return not any("\ud800" <= letter <= "\udfff" for letter in name)
