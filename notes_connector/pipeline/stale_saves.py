"""Notices an editor that saves its old copy of a note over our line, and puts the line in the inbox."""

import threading
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from itertools import pairwise

from notes_connector.core.errors import Unavailable
from notes_connector.core.messages import Command, Reply
from notes_connector.core.plans import InboxPlan
from notes_connector.core.services import Health
from notes_connector.journal.entries import Entry
from notes_connector.journal.outcomes import FileChange, Written
from notes_connector.markdown.lines import top_of
from notes_connector.pipeline.inbox import inboxes
from notes_connector.pipeline.vanished import Search, where_it_was
from notes_connector.vault.stamps import Signature, signature
from notes_connector.vault.workspace import Workspace
from notes_connector.vault.writer.draft import digest, read_if_there

WATCHED_SECONDS = 600
GRACE_SECONDS = 3  # for a line that was cut to be pasted and saved in another note
LOOK_SECONDS = 0.2
IDLE_LOOK_SECONDS = 0.5


@dataclass
class _Watch:
    """One command's lines in one note, until the first save by anything else."""

    entry: Entry
    file: str
    lines: list[Written]
    until: float
    seen: Signature | None = None
    our_writes: int = 0
    due: float | None = None  # set once a save has come without them


class StaleSaves:
    name = "stale saves"

    def __init__(self, workspace: Workspace, handle: Callable[[Command], Reply]) -> None:
        self._workspace = workspace
        self._handle = handle
        self._watches: list[_Watch] = []
        self._settled: int | None = None  # every command up to this place in the journal has been taken in
        self._taken_in: set[str] = set()

    def run(self, stop: threading.Event) -> None:
        while not stop.is_set():
            with suppress(Unavailable, OSError):  # the alerts tell of a vault that is away
                self.look(time.monotonic())
            stop.wait(LOOK_SECONDS if self._watches else IDLE_LOOK_SECONDS)

    def health(self) -> Health:
        return Health(ok=True)

    def look(self, now: float) -> None:
        self._take_in(now)
        self._watches = [watch for watch in self._watches if watch.lines and (watch.due or now < watch.until)]
        signatures = {file: self._signature(file) for file in {watch.file for watch in self._watches}}
        if saved := [watch for watch in self._watches if signatures[watch.file] != watch.seen or not watch.seen]:
            with self._workspace.writer.locked():  # so that none of our own writes is half way
                search = Search(self._workspace)
                for watch in saved:
                    self._examine(watch, search, now)
        for watch in self._watches:
            if watch.due is not None and now >= watch.due:
                self._rescue(watch)

    def _take_in(self, now: float) -> None:
        journal, starting = self._workspace.journal, self._settled is None
        entries, self._settled = journal.edits_after(self._settled, or_since=time.time() - WATCHED_SECONDS)
        for entry in (entry for entry in entries if entry.command.id not in self._taken_in):
            lines = journal.changes(entry.command.id).written
            age = time.time() - entry.command.sent_at.timestamp() if starting else 0
            for file in {line.file for line in lines} - set(inboxes(self._workspace.vault)):
                watch = _Watch(entry, file, [line for line in lines if line.file == file], now + WATCHED_SECONDS - age)
                # Of the saves that came while nobody looked, an earlier one may have had the line.
                if not starting or self._is_as_we_left_it(self._our_writes(watch, Search(self._workspace)), file):
                    self._watches.append(watch)
        self._taken_in = {entry.command.id for entry in entries}

    def _examine(self, watch: _Watch, search: Search, now: float) -> None:
        writes = self._our_writes(watch, search)
        is_ours = len(writes) != watch.our_writes and self._is_as_we_left_it(writes, watch.file)
        watch.seen, watch.our_writes = self._signature(watch.file), len(writes)
        if not is_ours:
            watch.lines = [line for line in watch.lines if not search.is_in_its_note(watch.entry, line)]
            watch.due = watch.due or now + GRACE_SECONDS

    def _rescue(self, watch: _Watch) -> None:
        workspace, command = self._workspace, watch.entry.command
        workspace.writer.presence.require()
        search = Search(workspace)
        entry, text = workspace.journal.entry(command.id), search.text_of(watch.file) or ""
        if entry and not entry.undone and not self._was_emptied(watch, text, search):
            last_written = {
                one.file: one.after for changes, _ in search.changes_from(command.id) for one in changes.files
            }
            untouched = [file for file, after in last_written.items() if self._digest(file) == after]
            for line in watch.lines:
                if search.is_gone(entry, line, skipping=untouched):
                    private = entry.private or workspace.vault.is_private(line.file, line.location)
                    plan = InboxPlan(
                        item=f"{where_it_was(line)} (lost when that note was saved elsewhere)", private=private
                    )
                    key = f"{command.id}/{line.file}/{line.text}"
                    self._handle(Command(plans=(plan.to_json(),), sender=command.sender, door="rescue", repeat_key=key))
        watch.lines = []

    def _was_emptied(self, watch: _Watch, text: str, search: Search) -> bool:
        """Or deleted. Properties alone are an empty note too, unless that is how we found it."""
        as_found = any(write.before == self._digest(watch.file) for write in self._our_writes(watch, search))
        return not (text if as_found else text[len(top_of(text)) :]).strip("\ufeff \t\r\n")

    def _our_writes(self, watch: _Watch, search: Search) -> list[FileChange]:
        every = search.changes_from(watch.entry.command.id)
        return [change for changes, _ in every for change in changes.files if change.file == watch.file]

    def _is_as_we_left_it(self, writes: list[FileChange], file: str) -> bool:
        unbroken = all(earlier.after == later.before for earlier, later in pairwise(writes))
        return bool(writes) and unbroken and writes[-1].after == self._digest(file)

    def _digest(self, file: str) -> str | None:
        return digest(read_if_there(self._workspace.vault.root / file))

    def _signature(self, file: str) -> Signature | None:
        try:
            return signature((self._workspace.vault.root / file).stat())
        except OSError:
            return None
