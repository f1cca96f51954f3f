"""Reminders, alerts, confirmations and late replies. The page shows them without taking them from any other door."""

from datetime import datetime, timedelta
from typing import Literal

from flask import Blueprint, Response, jsonify

from notes_connector.api import DueTask, Pipeline
from notes_connector.core.messages import Command, Record, Status
from webhook.notices import is_for_door
from webhook.page.entry_cards import Json
from webhook.page.page_requests import OWNER_ON_PAGE, read_json

STAYS_ONCE_TOLD = timedelta(days=1)  # when the speaker or Telegram has had it
_DISMISSED = "reminders dismissed on the page"


class _Settled(Record):
    key: str
    how: Literal["dismiss", "done", "hour", "tomorrow"]


def notices(pipeline: Pipeline, *, with_tasks: bool = True) -> list[Json]:
    """Finding the tasks needs the vault, and an alert that it is away must still be shown."""
    workspace = pipeline.workspace
    tasks = {due.notice: due for due in (pipeline.actions.due_tasks() if with_tasks else ())}
    shown: dict[str, Json] = {
        notice.key: {"kind": notice.kind, "text": notice.text, "about": notice.reply and notice.reply.id}
        for notice in workspace.journal.outbox.waiting()
        if notice.recipient == OWNER_ON_PAGE.name and is_for_door(notice, "page")
    }
    # A reminder that was said to an empty room hasn't been seen.
    dismissed, since = workspace.journal.store(_DISMISSED).items(), datetime.now().astimezone() - STAYS_ONCE_TOLD
    for key, due in tasks.items():
        if key not in dismissed and due.sent_at > since and due.day >= since.date():
            shown.setdefault(key, {"kind": "reminder", "text": due.task.title})
    for key in shown.keys() & tasks.keys():
        shown[key] |= {"text": shown[key]["text"].removeprefix("Reminder: "), "isTask": True}
    return [{"key": key} | notice for key, notice in shown.items()]


def notice_routes(pipeline: Pipeline) -> Blueprint:
    routes = Blueprint("notices", __name__)
    journal = pipeline.workspace.journal

    @routes.post("/notices")
    def settle() -> Response:
        settled, reply = read_json(_Settled), None
        tasks = {due.notice: due for due in pipeline.actions.due_tasks()}
        if settled.how != "dismiss" and (due := tasks.get(settled.key)):
            plan = _plan(settled.how, due, datetime.now(pipeline.workspace.settings.zone))
            reply = pipeline.handle(Command(plans=(plan,), sender=OWNER_ON_PAGE, door="page"))
        if reply is None or reply.status in (Status.SAVED, Status.DUPLICATE):
            journal.outbox.delivered(settled.key)
            dismissed = journal.store(_DISMISSED)
            for past in dismissed.items().keys() - tasks.keys():
                dismissed.delete(past)
            if settled.key in tasks:
                dismissed.put(settled.key, True)
        return jsonify(reply.model_dump(mode="json") if reply else {})

    return routes


def _plan(how: str, due: DueTask, now: datetime) -> Json:
    task = due.task
    if how == "done":
        return {"type": "tick", "file": task.file, "location": list(task.location), "item": task.bullet.text}
    later = now + (timedelta(hours=1) if how == "hour" else timedelta(days=1))
    when = {"day": later.date().isoformat(), "at": f"{later:%H:%M}" if how == "hour" else None}
    return {"type": "reminder_move", "task": task.title, "due": due.day.isoformat()} | when
