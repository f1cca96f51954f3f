"""The owner's reminders that have come due and are still open, for a door that keeps them in sight."""

from datetime import date, datetime, timedelta
from typing import NamedTuple

from notes_connector.actions.reminders.finder import TaskFinder
from notes_connector.actions.reminders.ledger import Records, occurrence_key
from notes_connector.markdown.task_lines import Task
from notes_connector.vault.workspace import Workspace


class DueTask(NamedTuple):
    notice: str  # its key in the outbox
    task: Task
    day: date
    sent_at: datetime


def due_tasks(workspace: Workspace, finder: TaskFinder) -> list[DueTask]:
    records = Records(workspace.journal)
    if not (delivered := records.delivered.items()):
        return []
    today = datetime.now(workspace.settings.zone).date()
    due = []
    for task in finder.tasks():
        for day in filter(None, {task.last_due(today), task.last_due(today - timedelta(1))}):
            key = occurrence_key(task, day)
            if (record := delivered.get(key)) and not records.member(task):
                due.append(DueTask(record.get("notice", key), task, day, datetime.fromisoformat(record["at"])))
    return due
