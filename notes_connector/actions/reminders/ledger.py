"""What the journal keeps about reminders: who asked for each, and which were delivered."""

import hashlib
from collections.abc import Collection
from datetime import date, datetime, timedelta

from notes_connector.journal.journal import Journal
from notes_connector.markdown.inert import item_key
from notes_connector.markdown.task_lines import Task

SLACK = timedelta(hours=1)
FAR_AHEAD = timedelta(days=7)  # a board that boots with a stale clock is behind by less


def title_key(title: str) -> str:
    return hashlib.sha256(item_key(title).encode()).hexdigest()[:20]


class Records:
    def __init__(self, journal: Journal) -> None:
        self._outbox = journal.outbox
        self._members = journal.store("members' reminders")
        self.delivered = journal.store("delivered reminders")
        self._clock = journal.store("reminders' clock")

    def setbacks(self, now: datetime, due: Collection[str]) -> int:
        """How often the clock has turned out to be ahead. What came too soon is forgotten, to come when due."""
        count: int = self._clock.get("count", 0)
        latest = date.fromisoformat(self._clock.get("latest", "0001-01-01"))
        early = [
            key for key, record in self.delivered.items().items() if datetime.fromisoformat(record["at"]) > now + SLACK
        ]
        if latest - now.date() > FAR_AHEAD or any(key in due for key in early):
            self._clock.put("count", count := count + 1)
            for key in early:
                self.forget(key)
            latest = date.min
        if now.date() > latest:
            self._clock.put("latest", now.date().isoformat())
        return count

    def forget(self, key: str) -> None:
        """Its notice goes too, if no door has taken that yet."""
        self._outbox.withdraw(self.delivered.get(key, {}).get("notice", key))
        self.delivered.delete(key)

    def asked_for(self, file: str, line: str, member: str | None) -> None:
        if member:
            self._members.put(title_key(f"{file} {line}"), member)

    def member(self, task: Task) -> str | None:
        """The member of the household whose reminder this is. None for the owner's."""
        name: str | None = self._members.get(title_key(f"{task.file} {task.bullet.text}"))
        return name

    def last_delivered(self, tasks: list[Task]) -> Task | None:
        records = self.delivered.items().values()
        latest = max(records, key=lambda record: datetime.fromisoformat(record["at"]), default=None)
        return next((task for task in tasks if latest and title_key(task.title) == latest["title"]), None)


def occurrence_key(task: Task, day: date) -> str:
    """Leaves out the note and the line, so that moving a task or renaming its note doesn't deliver it again."""
    return f"reminder/{title_key(task.title)}/{day}/{task.at or ''}"
