"""A command's way from accepted to done."""

import sqlite3
import time
from dataclasses import dataclass

from notes_connector.core.messages import Command, Status
from notes_connector.journal.database import Database, insert_command
from notes_connector.journal.outcomes import Changes, Outcome
from notes_connector.journal.workers import Worker

FORGOTTEN_SECONDS = 600


@dataclass(frozen=True)
class Intent:
    """A write that was journalled but never marked done."""

    command_id: str
    changes: Changes
    outcome: Outcome


class Queue:
    def __init__(self, database: Database, worker: Worker) -> None:
        self._database = database
        self._worker = worker

    def accept(self, command: Command, *, durable: bool = True) -> str:
        """Store a command for this process to run. A repeat gets the first one's id."""
        self._worker.renew()
        worker = self._worker.name
        return self._database.transact(lambda connection: insert_command(connection, command, worker), durable=durable)

    def take(self, command_id: str) -> int | None:
        """Make an unfinished command ours and count its earlier attempts. None if it is done, or another's."""

        def take(connection: sqlite3.Connection) -> int | None:
            unfinished = "SELECT worker, attempts FROM commands WHERE id = ? AND state != 'done'"
            row = connection.execute(unfinished, (command_id,)).fetchone()
            if not row or (row["worker"] not in (None, self._worker.name) and self._worker.is_alive(row["worker"])):
                return None
            update = "UPDATE commands SET worker = ?, attempts = attempts + 1 WHERE id = ?"
            connection.execute(update, (self._worker.name, command_id))
            return int(row["attempts"])

        return self._database.transact(take, durable=False)

    def defer(self, command_id: str, *, delay: float = 0) -> None:
        """Keep a command for later. Waiting on the vault, which has no delay, uses up no attempt."""
        self._database.write(
            "UPDATE commands SET worker = NULL, retry_at = ?, attempts = attempts - ? WHERE id = ?",
            (time.time() + delay if delay else 0, not delay, command_id),
        )

    def abandoned(self) -> list[str]:
        """The unfinished commands that are due and that nobody is working on, oldest first."""
        now = time.time()

        def is_abandoned(worker: str | None, retry_at: float) -> bool:
            if worker == self._worker.name:  # a door accepted it, then failed before running it
                return now > retry_at + FORGOTTEN_SECONDS
            return now >= retry_at if worker is None else not self._worker.is_alive(worker)

        rows = self._database.read("SELECT id, worker, retry_at FROM commands WHERE state != 'done' ORDER BY seq")
        return [row["id"] for row in rows if is_abandoned(row["worker"], row["retry_at"])]

    def intend(self, intent: Intent) -> None:
        self._database.write(
            "UPDATE commands SET state = 'writing', changes = ?, outcome = ? WHERE id = ?",
            (intent.changes.model_dump_json(), intent.outcome.model_dump_json(), intent.command_id),
        )

    def intents(self) -> list[Intent]:
        rows = self._database.read(
            "SELECT id, changes, outcome FROM commands WHERE state != 'done' AND state = 'writing' ORDER BY seq"
        )
        return [
            Intent(row["id"], Changes.model_validate_json(row["changes"]), Outcome.model_validate_json(row["outcome"]))
            for row in rows
        ]

    def retract(self, command_id: str) -> None:
        retract = "UPDATE commands SET state = 'pending', changes = NULL, outcome = NULL WHERE id = ?"
        self._database.write(retract, (command_id,))

    def finish(self, command_id: str, outcome: Outcome) -> None:
        """Not synced: after a power cut, recovery reaches the same end from the intent."""

        def finish(connection: sqlite3.Connection) -> None:
            connection.execute(
                "UPDATE commands SET state = 'done', outcome = ?, status = ?, asks = ?, teaches = ? WHERE id = ?",
                (
                    *(outcome.model_dump_json(), outcome.reply.status.value),
                    *(outcome.question is not None, bool(outcome.lessons), command_id),
                ),
            )
            for undone in outcome.reverses:
                if outcome.reply.status is Status.UNDONE:  # undoing a correction brings back what it corrected
                    connection.execute("UPDATE commands SET undone_by = NULL WHERE undone_by = ?", (undone,))
                connection.execute("UPDATE commands SET undone_by = ? WHERE id = ?", (command_id, undone))

        self._database.transact(finish, durable=False)

    def settle(self, question_id: str, command_id: str) -> bool:
        """Let this command, and no other, answer the question."""
        settle = "UPDATE commands SET settled_by = ?1 WHERE id = ?2 AND coalesce(settled_by, ?1) = ?1"
        return bool(self._database.write(settle, (command_id, question_id), durable=False))

    def unsettle(self, command_id: str) -> None:
        self._database.write("UPDATE commands SET settled_by = NULL WHERE settled_by = ?", (command_id,), durable=False)
