"""Notices an editor that saves its old copy of a note over our line, and puts the line in the inbox."""

import threading
import time
from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field

from notes_connector.core.errors import Unavailable
from notes_connector.core.messages import Command, Reply, Status
from notes_connector.core.plans import InboxPlan
from notes_connector.core.services import Health
from notes_connector.journal.outcomes import FileChange, Written
from notes_connector.markdown.lines import top_of
from notes_connector.pipeline.inbox import inboxes
from notes_connector.pipeline.vanished import RESCUED, Search, where_it_was
from notes_connector.vault.stamps import Signature, signature
from notes_connector.vault.workspace import Workspace
from notes_connector.vault.writer.draft import digest, read_if_there

WATCHED_SECONDS = 600
GRACE_SECONDS = 3  # for a line that was cut to be pasted and saved in another note
LOOK_SECONDS = 0.2
IDLE_LOOK_SECONDS = 0.5
MOST_WATCHED = 200  # lines of one note


@dataclass(frozen=True)
class _Line:
    command_id: str
    written: Written
    found: str | None  # the note's digest before it
    until: float


@dataclass
class _Watch:
    """A note that we wrote lately."""

    expected: str | None  # its digest, as last known
    until: float
    seen: Signature | None = None
    fresh: list[_Line] = field(default_factory=list)  # nothing else has saved the note since these
    doubtful: list[_Line] = field(default_factory=list)  # something has, and no save has shown them yet
    due: float = 0
    only_ours: bool = True  # nothing else has saved it while we watched, so no line was moved into it

    def saved_by_another(self, now: float) -> None:
        self.only_ours = False
        if self.fresh:
            self.doubtful, self.fresh, self.due = self.doubtful + self.fresh, [], now + GRACE_SECONDS


class StaleSaves:
    name = "stale saves"

    def __init__(self, workspace: Workspace, handle: Callable[[Command], Reply]) -> None:
        self._workspace = workspace
        self._handle = handle
        self._watches: dict[str, _Watch] = {}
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
        starting = self._settled is None
        for file, watch in list(self._watches.items()):
            watch.fresh = [line for line in watch.fresh[-MOST_WATCHED:] if now < line.until]
            if now >= watch.until and not watch.doubtful:
                del self._watches[file]
        written = self._take_in(now)
        if written or any(self._signature(file) != watch.seen for file, watch in self._watches.items()):
            with self._workspace.writer.locked():  # so that none of our own writes is half way
                saved = self._notice_saves(written | self._take_in(now), now)
            search = Search(self._workspace)
            for watch in saved:
                # Of the saves that came while nobody looked, an earlier one may have had the line.
                doubtful = () if starting else watch.doubtful
                watch.doubtful = [one for one in doubtful if not search.is_in_its_note(one.command_id, one.written)]
        for file, watch in self._watches.items():
            if watch.doubtful and now >= watch.due:
                self._rescue(file, watch.doubtful)
                watch.doubtful = []

    def _take_in(self, now: float) -> set[str]:
        """Follow our own writes, from any process, and name their notes."""
        journal, starting = self._workspace.journal, self._settled is None
        edits, settled = journal.edits_after(self._settled, or_since=time.time() - WATCHED_SECONDS)
        writes: defaultdict[str, list[tuple[FileChange, list[_Line]]]] = defaultdict(list)
        for entry in filter(None, (journal.entry(edit) for edit in edits if edit not in self._taken_in)):
            changes = journal.changes(entry.command.id)
            lines = () if entry.reply and entry.reply.status is Status.UNDONE else changes.written
            until = now + WATCHED_SECONDS - starting * (time.time() - entry.command.sent_at.timestamp())
            for change in (change for change in changes.files if change.file not in inboxes(self._workspace.vault)):
                own = [
                    _Line(entry.command.id, line, change.before, until) for line in lines if line.file == change.file
                ]
                writes[change.file].append((change, own))
        for file, waiting in writes.items():
            watch = self._watches.setdefault(file, _Watch(waiting[0][0].before, now))
            while waiting:  # two doors' commands need not have written in the order that they came
                change, own = waiting.pop(
                    next((n for n, (one, _) in enumerate(waiting) if one.before == watch.expected), 0)
                )
                if change.before != watch.expected:
                    watch.saved_by_another(now)
                watch.expected, watch.until = change.after, now + WATCHED_SECONDS
                watch.fresh += own
        self._taken_in, self._settled = set(edits), settled
        return set(writes)

    def _notice_saves(self, written: set[str], now: float) -> list[_Watch]:
        saved = []
        for file, watch in self._watches.items():
            if (seen := self._signature(file)) != watch.seen or file in written:
                found = digest(read_if_there(self._workspace.vault.root / file))
                if found != watch.expected or file not in written:
                    watch.saved_by_another(now)
                watch.seen, watch.expected = seen, found
                saved.append(watch)
        return saved

    def _rescue(self, file: str, lines: list[_Line]) -> None:
        workspace = self._workspace
        workspace.writer.presence.require()
        search = Search(workspace)
        text = search.text_of(file) or ""
        # A note that was emptied or deleted, or has only its properties left, unless that is how we found it.
        is_as_found = self._watches[file].expected in {line.found for line in lines}
        if not (text if is_as_found else text[len(top_of(text)) :]).strip("\ufeff \t\r\n"):
            return
        untouched = [other for other, watch in self._watches.items() if watch.only_ours]
        for line in lines:
            entry, written = workspace.journal.entry(line.command_id), line.written
            if entry and not entry.undone and search.is_gone(entry, written, skipping=untouched):
                private = entry.private or workspace.vault.is_private(file, written.location)
                plan = InboxPlan(item=where_it_was(written) + RESCUED, private=private)
                key = f"{line.command_id}/{file}/{written.text}"
                self._handle(
                    Command(plans=(plan.to_json(),), sender=entry.command.sender, door="rescue", repeat_key=key)
                )

    def _signature(self, file: str) -> Signature | None:
        try:
            return signature((self._workspace.vault.root / file).stat())
        except OSError:
            return None
