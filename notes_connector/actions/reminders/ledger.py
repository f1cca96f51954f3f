"""What the journal keeps about reminders: who asked for each, and which were delivered."""

import hashlib
from datetime import date, datetime

from notes_connector.journal.journal import Journal
from notes_connector.markdown.inert import item_key
from notes_connector.markdown.task_lines import Task


def title_key(title: str) -> str:
    return hashlib.sha256(item_key(title).encode()).hexdigest()[:20]


class Records:
    def __init__(self, journal: Journal) -> None:
        self._members = journal.store("members' reminders")
        self.delivered = journal.store("delivered reminders")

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
