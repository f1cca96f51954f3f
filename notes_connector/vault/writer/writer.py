"""Carries a draft into the vault exactly once: whole, or not at all."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from notes_connector.core.errors import NotesError, Unavailable
from notes_connector.core.files import folder_lock
from notes_connector.core.messages import Command, Reply
from notes_connector.journal.journal import Journal
from notes_connector.journal.outcomes import Changes, FileChange, Outcome
from notes_connector.journal.queue import Intent
from notes_connector.markdown import patches
from notes_connector.markdown.encoding import decode_note
from notes_connector.vault.vault import Vault
from notes_connector.vault.writer import atomic
from notes_connector.vault.writer.draft import BigNote, Draft, digest, read_if_there
from notes_connector.vault.writer.presence import Presence

PATIENT_SECONDS = 3.0  # how long another program may hold a note open before the fact goes to the inbox
GIVE_UP_SECONDS = 10.0
RETRY_SECONDS = 0.01
MOST_DRAFTS_APART = 3  # after which a big note that keeps changing is edited under the lock

Build = Callable[[Draft], Reply | Outcome]
_Drafted = tuple[Draft, Outcome, Changes]


class Writer:
    def __init__(self, vault: Vault, journal: Journal) -> None:
        self._vault = vault
        self._journal = journal
        self._threads = threading.Lock()
        self.presence = Presence(vault, journal.store("vault"))

    def commit(self, command: Command, build: Build) -> Reply:
        """Run `build` under the lock and write what it drafted. It runs again if a note changes meanwhile.

        For a big note, or very many, it runs with the lock let go, and what it read is checked under the lock.
        """
        if command.dry_run:
            draft = Draft(self._vault)
            return _outcome(command, draft, build).reply.model_copy(update={"diff": draft.diff()})
        started = time.monotonic()
        first_held: dict[Path, float] = {}
        apart: _Drafted | None = None
        drafts_apart = 0
        while (now := time.monotonic()) - started < GIVE_UP_SECONDS:
            held = {path for path, since in first_held.items() if now - since >= PATIENT_SECONDS}
            try:
                with self.locked():
                    return self._commit_once(command, build, held, apart, quick=drafts_apart < MOST_DRAFTS_APART)
            except BigNote:
                apart, drafts_apart = _drafted(command, Draft(self._vault, held), build), drafts_apart + 1
                started += time.monotonic() - now
            except atomic.HeldOpen as refusal:
                first_held.setdefault(refusal.args[0], now)
            except atomic.ChangedMeanwhile:
                first_held.clear()
            time.sleep(RETRY_SECONDS)
        raise Unavailable("Another program keeps changing that note.", "Close it there.")

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Keep every other writer of this vault out, whatever its home. The lock is on the vault's folder."""
        try:
            with self._threads, folder_lock(self._vault.root, self._journal.database.path.with_name("write.lock")):
                yield
        except OSError as error:
            raise Unavailable(
                f"Can't write to the vault at {self._vault.root}: {error.strerror or error}.",
                "Check that it is mounted, has room and can be written.",
            ) from error

    def recover(self) -> None:
        """Settle any write that a crash interrupted."""
        if self._journal.queue.intents():
            with suppress(atomic.ChangedMeanwhile), self.locked():
                self._settle_intents()

    def _commit_once(
        self, command: Command, build: Build, held: set[Path], apart: _Drafted | None, *, quick: bool
    ) -> Reply:
        self._settle_intents()
        entry = self._journal.entry(command.id)
        if entry is None:
            self._journal.queue.accept(command, durable=False)
        elif entry.reply:
            return entry.reply
        self.presence.require_writable()
        if not (apart and apart[0].is_current(held)):
            apart = _drafted(command, Draft(self._vault, held, quick=quick), build)
        draft, outcome, changes = apart
        if not changes.files:
            self._journal.queue.finish(command.id, outcome)
            return outcome.reply
        self._journal.queue.intend(Intent(command.id, changes, outcome))
        try:
            self._write(command.id, draft)
        except (OSError, atomic.ChangedMeanwhile):
            with suppress(OSError, NotesError, atomic.ChangedMeanwhile):  # or else the next write settles it
                self._settle_intents()
            raise
        with suppress(Unavailable):  # the intent is durable and the notes are written, so this can wait
            self._journal.queue.finish(command.id, outcome)
        return outcome.reply

    def _write(self, command_id: str, draft: Draft) -> None:
        """Every file is staged before any is installed, so a full disk stops it before the first change."""
        files = list(draft.changed_files().values())
        staged: list[Path | None] = []
        try:
            for number, opened in enumerate(files):
                staged.append(None)
                if (content := opened.after) is not None:
                    staged[-1] = temporary = opened.path.with_name(f".inmynotes-{command_id}-{number}.tmp")
                    atomic.stage(temporary, content, like=opened.path)
            with self.presence.changing(any(opened.before is None for opened in files), None in staged):
                for opened, source, after in zip(files, staged, [*files[1:], None], strict=False):
                    # A run of new notes in one folder, as an import makes, needs that folder synced only once.
                    is_in_a_run = (
                        after and opened.before is after.before is None and after.path.parent == opened.path.parent
                    )
                    atomic.install(source, opened.path, opened.before, sync=not is_in_a_run)
        finally:
            for leftover in filter(None, staged):
                leftover.unlink(missing_ok=True)

    def _settle_intents(self) -> None:
        """Under the lock, any intent is an interrupted one: finish it if all of it landed, else take it all back."""
        for intent in self._journal.queue.intents():
            self.presence.require()
            for change in intent.changes.files:
                for leftover in self._path(change).parent.glob(f".inmynotes-{intent.command_id}-*.tmp"):
                    leftover.unlink()
            landed = [change for change in intent.changes.files if self._has_landed(change)]
            if len(landed) == len(intent.changes.files):
                self._journal.queue.finish(intent.command_id, intent.outcome)
                continue
            draft = Draft(self._vault)
            for change in landed:
                draft.revert(change)
            self._write(intent.command_id, draft)
            for change in landed:
                if not change.steps:
                    self._path(change).unlink()  # an attachment, which the next attempt saves again
            self._journal.queue.retract(intent.command_id)

    def _has_landed(self, change: FileChange) -> bool:
        content = read_if_there(self._path(change))
        if (found := digest(content)) in (change.before, change.after):
            return found == change.after
        if content is None or not change.steps:
            return False
        # Someone has edited it since, so look for the change itself.
        with suppress(NotesError):
            return patches.is_applied(patches.Patch.from_json(change.steps[-1].patch), decode_note(content, exact=True))
        return False

    def _path(self, change: FileChange) -> Path:
        return (self._vault.root / change.file).resolve()


def _drafted(command: Command, draft: Draft, build: Build) -> _Drafted:
    outcome = _outcome(command, draft, build)
    return draft, outcome, draft.changes()


def _outcome(command: Command, draft: Draft, build: Build) -> Outcome:
    built = build(draft)
    outcome = built if isinstance(built, Outcome) else Outcome(reply=built.model_copy(update={"heard": command.heard}))
    reply = outcome.reply.model_copy(update={"id": command.id})
    return outcome.model_copy(
        update={"reply": reply, "reverses": tuple(draft.reverses), "passed_over": draft.passed_over}
    )
