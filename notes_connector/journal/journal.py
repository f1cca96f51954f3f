"""The journal of one vault, and the ways to look things up in it."""

import json
import sqlite3
from collections.abc import Callable, Iterator, Sequence
from datetime import datetime, timedelta
from pathlib import Path

from notes_connector.core.messages import Command
from notes_connector.core.proposals import Lesson
from notes_connector.journal.database import Database, scoped_key
from notes_connector.journal.entries import Entry
from notes_connector.journal.outbox import Outbox
from notes_connector.journal.outcomes import Changes, Outcome
from notes_connector.journal.queue import Queue
from notes_connector.journal.store import Store
from notes_connector.journal.workers import Worker

CONVERSATION_LAPSE = timedelta(minutes=10)
RECENT_TURNS = 8
IGNORED_ARE_KEPT = timedelta(days=7)
_PAGE = 100
_BEFORE = "seq < coalesce((SELECT seq FROM commands WHERE id = ?), 1 << 62)"
_EDITED = "state = 'done' AND changes IS NOT NULL"
_AFTER = "seq > (SELECT seq FROM commands WHERE id = ?1)"


class Journal:
    def __init__(self, folder: Path) -> None:
        self.database = Database(folder)
        self._worker = Worker(folder)
        self.queue = Queue(self.database, self._worker)
        self.outbox = Outbox(self.database)
        self._lessons: dict[str, tuple[Lesson, ...]] = {}

    def close(self) -> None:
        self.database.close()
        self._worker.close()

    def store(self, namespace: str) -> Store:
        return Store(self.database, namespace)

    def forget_stores(self, prefix: str) -> None:
        self.database.write("DELETE FROM store WHERE substr(namespace, 1, length(?1)) = ?1", (prefix,))

    def entry(self, command_id: str) -> Entry | None:
        return self._first("id = ?", (command_id,))

    def changes(self, command_id: str) -> Changes:
        rows = self.database.read("SELECT changes FROM commands WHERE id = ? AND state = 'done'", (command_id,))
        return _changes(rows[0]) if rows else Changes()

    def edits_from(self, command_id: str) -> list[tuple[str, bool, bool]]:
        """It and each later edit, oldest first, with whether that is an undo and whether it was undone."""
        rows = self.database.read(
            "SELECT id, status = 'undone', undone_by IS NOT NULL FROM commands"
            f" WHERE (id = ?1 OR {_AFTER}) AND {_EDITED} ORDER BY seq",
            (command_id,),
        )
        return [(edit, bool(is_undo), bool(undone)) for edit, is_undo, undone in rows]

    def standing_after(self, command_id: str) -> list[Entry]:
        """The later edits that aren't undone, oldest first."""
        rows = self._rows(f"{_AFTER} AND changes IS NOT NULL AND undone_by IS NULL", (command_id,))
        return [_entry(row) for row in reversed(rows)]

    def edits_after(self, place: int | None, or_since: float) -> tuple[list[str], int]:
        """The finished edits after a place in the journal or else a time, and the place up to which all is finished."""
        unfinished = "SELECT min(seq) - 1 FROM commands WHERE state != 'done'"
        settled = self.database.read(f"SELECT coalesce(({unfinished}), (SELECT max(seq) FROM commands), 0)")[0][0]
        after, value = ("sent_at > ?", or_since) if place is None else ("seq > ?", min(place, settled))
        rows = self.database.read(f"SELECT id FROM commands WHERE {after} AND {_EDITED} ORDER BY seq", (value,))
        return [row["id"] for row in rows], settled

    def newest_first(self) -> Iterator[Entry]:
        before = 1 << 62
        while rows := self._rows("seq < ?", (before,), _PAGE):
            yield from map(_entry, rows)
            before = rows[-1]["seq"]

    def matching(self, wanted: Callable[[str, str, str], bool]) -> Iterator[Entry]:
        """Newest first. `wanted` is given each command's door, its words and its reply's, which are quick to read."""
        words = (
            "json_extract(command, '$.door'), json_extract(command, '$.text'), json_extract(outcome, '$.reply.text')"
        )
        page, before = f"SELECT seq, id, {words} FROM commands WHERE seq < ? ORDER BY seq DESC LIMIT {_PAGE}", 1 << 62
        while rows := self.database.read(page, (before,)):
            for _, command_id, door, said, replied in rows:
                if wanted(door, said or "", replied or "") and (entry := self.entry(command_id)):
                    yield entry
            before = rows[-1]["seq"]

    def moves_after(self, command_id: str) -> list[Entry]:
        """The later commands that stand and that moved a bullet, oldest first."""
        moving = """instr(outcome, '"type":"move"') AND changes IS NOT NULL AND undone_by IS NULL"""
        return [_entry(row) for row in reversed(self._rows(f"{_AFTER} AND {moving}", (command_id,)))]

    @property
    def version(self) -> str:
        """Changes whenever a command comes or is finished, or a question is closed."""
        (row,) = self.database.read(
            "SELECT (SELECT max(seq) FROM commands), (SELECT count(*) FROM commands WHERE state != 'done'),"
            " (SELECT count(*) FROM commands WHERE asks AND settled_by IS NULL)"
        )
        return "-".join(map(str, row))

    def since(self, moment: datetime) -> list[Entry]:
        """Newest first."""
        return [_entry(row) for row in self._rows("sent_at >= ?", (moment.timestamp(),))]

    def conversation(self, command: Command) -> tuple[Entry, ...]:
        """The turns that led up to this one without a lapse, newest first."""
        turns: list[Entry] = []
        later = command.sent_at
        earlier = f"thread = ? AND state = 'done' AND {_BEFORE}"
        for entry in map(_entry, self._rows(earlier, (command.thread, command.id), RECENT_TURNS)):
            if later - entry.command.sent_at > CONVERSATION_LAPSE:
                break
            turns.append(entry)
            later = entry.command.sent_at
        return tuple(turns)

    def last_change(self, command: Command, *, anywhere: bool) -> Entry | None:
        """What an undo would take back: the latest change that stands, in this conversation or in any."""
        standing = (
            "state = 'done' AND undone_by IS NULL AND status != 'undone'"
            f" AND (changes IS NOT NULL OR teaches OR status = 'done') AND {_BEFORE}"
            " AND NOT EXISTS (SELECT 1 FROM commands AS later WHERE later.seq > commands.seq"
            " AND later.status = 'unknown' AND json_extract(later.outcome, '$.passed_over') = commands.id)"
        )
        if anywhere:
            return self._first(standing, (command.id,))
        return self._first(f"{standing} AND thread = ?", (command.id, command.thread))

    def replaced_by(self, command: Command) -> Entry | None:
        """The standing version of the message that this one edits."""
        found = self._first("repeat_key = ?", (scoped_key(command, command.replaces),))
        if found is None:
            return None
        same_message = "thread = ? AND json_extract(command, '$.replaces') = ? AND state = 'done' AND id != ?"
        return self._first(same_message, (found.command.thread, command.replaces, command.id)) or found

    def open_questions(self) -> list[Entry]:
        rows = self._rows("asks AND settled_by IS NULL AND undone_by IS NULL", ())
        return [_entry(row) for row in rows]

    def question_settled_by(self, command_id: str) -> Entry | None:
        """The question that an interrupted command had begun to answer, shown as still open."""
        rows = self._rows("settled_by = ?", (command_id,), 1)
        return _entry(rows[0], reopened=True) if rows else None

    def lessons(self, kind: str) -> list[Lesson]:
        standing = "SELECT id FROM commands WHERE teaches AND undone_by IS NULL ORDER BY seq"
        ids = [row["id"] for row in self.database.read(standing)]
        for command_id in ids:
            if command_id not in self._lessons and (entry := self.entry(command_id)):
                self._lessons[command_id] = entry.lessons
        return [lesson for command_id in ids for lesson in self._lessons.get(command_id, ()) if lesson.kind == kind]

    def has_added(self, sender_name: str, file: str, item_key: str) -> bool:
        return (file, item_key) in self.added_by(sender_name)

    def added_by(self, sender_name: str) -> set[tuple[str, str]]:
        """The file and item key of each bullet."""
        standing = "SELECT changes FROM commands WHERE sender = ? AND changes IS NOT NULL AND undone_by IS NULL"
        return {added for row in self.database.read(standing, (sender_name,)) for added in _changes(row).added}

    def disclose(self, command_id: str, text: str) -> None:
        append = "UPDATE commands SET disclosed = json_insert(disclosed, '$[#]', ?) WHERE id = ?"
        self.database.write(append, (text, command_id), durable=False)

    def forget_old_chatter(self) -> None:
        old = "FROM commands WHERE status = 'ignored' AND sent_at < ? AND changes IS NULL"
        cutoff = ((datetime.now() - IGNORED_ARE_KEPT).timestamp(),)
        if self.database.read(f"SELECT 1 {old} LIMIT 1", cutoff):
            self.database.write(f"DELETE {old}", cutoff)

    def _first(self, where: str, values: Sequence[object]) -> Entry | None:
        return next(map(_entry, self._rows(where, values, 1)), None)

    def _rows(self, where: str, values: Sequence[object], limit: int = -1) -> list[sqlite3.Row]:
        return self.database.read(f"SELECT * FROM commands WHERE {where} ORDER BY seq DESC LIMIT {limit}", values)


def _changes(row: sqlite3.Row) -> Changes:
    return Changes.model_validate_json(row["changes"]) if row["changes"] else Changes()


def _entry(row: sqlite3.Row, *, reopened: bool = False) -> Entry:
    command = Command.model_validate_json(row["command"])
    disclosed = tuple(json.loads(row["disclosed"]))
    if row["state"] != "done":
        return Entry(command, disclosed=disclosed)
    outcome = Outcome.model_validate_json(row["outcome"])
    undone = row["undone_by"] is not None
    is_open = reopened or not (undone or row["settled_by"])
    return Entry(
        command,
        outcome.reply,
        files=tuple(change.file for change in _changes(row).files),
        undone=undone,
        question=outcome.question if is_open else None,
        context=outcome.context,
        lessons=outcome.lessons,
        disclosed=disclosed,
        private=outcome.private,
    )
