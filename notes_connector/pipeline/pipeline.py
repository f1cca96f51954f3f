"""The one way in for every door: each accepted command is carried out exactly once."""

from __future__ import annotations

import logging
import threading
from collections.abc import Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from dataclasses import replace
from datetime import datetime, timedelta
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING

from notes_connector.actions.action_plans import parse_any_plan
from notes_connector.core.descriptions import describe
from notes_connector.core.errors import NotesError, ServiceDown, Unavailable
from notes_connector.core.messages import Command, Notice, Reply, Sender, Status
from notes_connector.core.rights import Permission
from notes_connector.core.services import Periodic
from notes_connector.journal.entries import Entry
from notes_connector.journal.outcomes import Outcome
from notes_connector.pipeline.runner import Runner
from notes_connector.pipeline.stale_saves import StaleSaves
from notes_connector.pipeline.vanished import missing_lines, where_it_was
from notes_connector.vault.workspace import Workspace

if TYPE_CHECKING:
    from notes_connector.actions.actions import Actions
    from notes_connector.recall.recall import Recall

log = logging.getLogger(__name__)

LONGEST_TEXT = 1_000_000
MOST_ATTEMPTS = 10
FIRST_RETRY_SECONDS = 60
UPKEEP_SECONDS = 5
LATE_REPLY_LASTS = timedelta(days=1)
HISTORY_SEARCHED = 5000


class Pipeline:
    """Safe to share between threads, and to run beside other processes on the same vault."""

    def __init__(self, workspace: Workspace) -> None:
        self.workspace = workspace
        self.upkeep = Periodic("journal", self._keep_up, UPKEEP_SECONDS)
        self._journal = workspace.journal
        self._queue = workspace.journal.queue
        self._runner = Runner(workspace, self.handle)
        self.planning = self._runner.planning
        self.stale_saves = StaleSaves(workspace, self.handle)
        self._lock = threading.Lock()
        self._recovering = threading.Lock()
        self._running: set[str] = set()
        self._submitted: dict[str, Future[Reply]] = {}
        self._lanes: dict[tuple[str, Sender], ThreadPoolExecutor] = {}
        with suppress(Unavailable):
            self._journal.forget_old_chatter()

    @property
    def recall(self) -> Recall:
        return self.planning.recall

    @property
    def actions(self) -> Actions:
        return self.planning.actions

    def warm(self) -> None:
        """Load the models now, so that the first command is as quick as the rest."""
        self._runner.rehearse(Command(text="Sam likes green tea"))
        if self.workspace.settings.llm.mode != "off":
            self.planning.llm.warm()

    def close(self) -> None:
        for lane in self._lanes.values():
            lane.shutdown(cancel_futures=True)  # those are journalled, and the next start runs them
        self.planning.close()
        self.workspace.close()

    def handle(self, command: Command) -> Reply:
        """Journal a command and carry it out. Whatever goes wrong comes back as an `error` reply."""
        try:
            _require_content(command)
            if command.dry_run:
                self.workspace.writer.presence.require()
                return self._runner.run(command)
            # Nobody is told before it is done, so the write's own sync can make this durable too.
            command_id = self._queue.accept(command, durable=False)
        except NotesError as error:
            return _error(command, str(error))
        return self.run(command_id)

    def accept(self, command: Command) -> str:
        """Journal a command durably, so that a door may acknowledge it. A repeat gets the first one's id."""
        _require_content(command)
        return self._queue.accept(command)

    def run(self, command_id: str) -> Reply:
        """Carry out an accepted command, after any that were left unfinished, or give the reply that it has."""
        self.recover(besides=command_id)
        return self._run_once(command_id)[0]

    def submit(self, command: Command, wait: float) -> Reply:
        """Accept a command and run it in its sender's order. Past `wait` seconds, the reply goes to the outbox."""
        try:
            command_id = self.accept(command)
        except NotesError as error:
            return _error(command, str(error))
        with self._lock:
            if (future := self._submitted.get(command_id)) is None:
                lane = self._lanes.setdefault((command.door, command.sender), ThreadPoolExecutor(1, command.door))
                future = self._submitted[command_id] = lane.submit(self.run, command_id)
        future.add_done_callback(lambda _: self._submitted.pop(command_id, None))
        try:
            return future.result(wait)
        except TimeoutError:
            future.add_done_callback(lambda done: None if done.cancelled() else self._tell_late(command, done.result()))
            return _queued(command_id)

    def recover(self, besides: str | None = None) -> None:
        """Finish, in order, what a crash or an absent vault left. Their replies go to the outbox."""
        if not self._recovering.acquire(blocking=False):
            return
        try:
            for command_id in self._queue.abandoned():
                if command_id == besides:
                    return
                reply, held_up = self._run_once(command_id)
                if held_up:
                    return
                if (entry := self._journal.entry(command_id)) and entry.reply:
                    self._tell_late(entry.command, reply)
        except Unavailable as error:
            log.debug("Recovery must wait: %s", error)
        finally:
            self._recovering.release()

    def history(self, sender: Sender, limit: int = 20) -> list[Entry]:
        entries = islice(self._journal.newest_first(), max(limit, HISTORY_SEARCHED))
        seen = (entry for entry in entries if self._runner.checker.may_see(sender, entry))
        return [self._as_shown(entry, sender) for entry in islice(seen, limit)]

    def missing(self, entries: Sequence[Entry]) -> dict[str, list[str]]:
        """By command id, the lines that they wrote and that have since vanished, each with its place."""
        return {key: list(map(where_it_was, lines)) for key, lines in missing_lines(self.workspace, entries).items()}

    def questions(self, sender: Sender) -> list[Entry]:
        now = datetime.now().astimezone()
        return [
            self._as_shown(entry, sender)
            for entry in self._journal.open_questions()
            if entry.question and (entry.question.expires_at or now) >= now
            if self._runner.checker.may_answer(sender, entry)
        ]

    def _as_shown(self, entry: Entry, sender: Sender) -> Entry:
        if not entry.private or Permission.PRIVATE in self.workspace.rights(sender.role):
            return entry
        command = entry.command.model_copy(update={"text": "", "heard": None, "plans": ()})
        question = entry.question and entry.question.model_copy(update={"waiting": None, "context": {}})
        return replace(entry, command=command, question=question, context={})

    def _run_once(self, command_id: str) -> tuple[Reply, bool]:
        """The reply, and whether the vault or disk is holding everything up."""
        with self._lock:
            if command_id in self._running:
                return _queued(command_id), False
            self._running.add(command_id)
        try:
            attempts = self._queue.take(command_id)
            if (entry := self._journal.entry(command_id)) is None:
                raise NotesError("The journal has lost that command.", "Say it again.")
            if attempts is None:
                return entry.reply or _queued(command_id), False
            return self._attempt(entry.command, attempts)
        except NotesError as error:  # the journal itself is failing
            return Reply(id=command_id, status=Status.ERROR, text=str(error)), True
        finally:
            self._running.discard(command_id)

    def _attempt(self, command: Command, attempts: int) -> tuple[Reply, bool]:
        try:
            reply = self._carry_out(command, attempts)
        except ServiceDown as error:
            if attempts + 1 < MOST_ATTEMPTS:
                self._queue.defer(command.id, delay=FIRST_RETRY_SECONDS * 2**attempts)
                return _error(command, f"{error} I've kept the request and will try again."), False
            reply = self._fail(command, f"{error} I've stopped trying.")
        except Unavailable as error:
            self._queue.accept(command)  # again, in case damage to the journal has taken it meanwhile
            self._queue.defer(command.id)
            return _error(command, f"{error} I've kept what you said, and will carry it out then."), True
        except NotesError as error:
            reply = self._fail(command, str(error))
        if reply.status is not Status.ERROR:
            self._discard_staged_files(command)
        return reply, False

    def _carry_out(self, command: Command, attempts: int) -> Reply:
        self.workspace.writer.presence.require()
        if attempts:
            self.workspace.writer.recover()
            if (entry := self._journal.entry(command.id)) and entry.reply:
                return entry.reply
        if attempts < MOST_ATTEMPTS:
            try:
                return self._runner.run(command)
            except NotesError:
                raise
            except Exception as error:  # a fault of ours must not cost the user the fact
                log.error("A command failed with %s; run with INMYNOTES_DEBUG=1 to see why.", type(error).__name__)
                log.debug("The failure:", exc_info=True)
        if words := command.text or "; ".join(filter(None, (describe(parse_any_plan(plan)) for plan in command.plans))):
            return self._runner.keep(command, words, "Something went wrong on my side, so I couldn't do more with it.")
        raise NotesError("Something went wrong on my side.", "Run it with INMYNOTES_DEBUG=1 to see why.")

    def _fail(self, command: Command, text: str) -> Reply:
        reply = _error(command, text)
        self._queue.unsettle(command.id)
        self._queue.finish(command.id, Outcome(reply=reply))
        return reply

    def _tell_late(self, command: Command, reply: Reply) -> None:
        if command.door in ("terminal", "rescue"):
            return
        notice = Notice(
            key=f"reply/{reply.id}/{reply.status}",
            text=reply.text,
            kind="reply",
            recipient=command.sender.name,
            doors=(command.door,),
            conversation=command.conversation,
            reply=reply,
            expires_at=datetime.now().astimezone() + LATE_REPLY_LASTS,
        )
        with suppress(Unavailable):
            self._journal.outbox.put(notice)

    def _discard_staged_files(self, command: Command) -> None:
        home = self.workspace.home
        for path in (Path(attachment.path) for attachment in command.attachments):
            if path.is_relative_to(home.data) and not path.is_relative_to(self.workspace.vault.root):
                path.unlink(missing_ok=True)

    def _keep_up(self) -> None:
        self.recover()
        self._journal.forget_old_chatter()


def _require_content(command: Command) -> None:
    if not (command.text.strip() or command.plans or command.attachments):
        raise NotesError("The text is empty.", 'Say something like "Tom likes figs".')
    if len(command.text) > LONGEST_TEXT:
        raise NotesError(f"That is over {LONGEST_TEXT:,} characters.", "Save it in your vault as a note instead.")


def _error(command: Command, text: str) -> Reply:
    return Reply(id=command.id, status=Status.ERROR, text=text, heard=command.heard)


def _queued(command_id: str) -> Reply:
    return Reply(id=command_id, status=Status.QUEUED, text="Got it. I'm working on it.")
