"""What the signed-in owner can read and do. Every change to a note is a command, as through any other door."""

from collections.abc import Callable
from dataclasses import asdict
from itertools import islice
from typing import Any

from flask import Blueprint, Response, jsonify, request
from werkzeug.exceptions import Conflict, NotFound

from notes_connector.api import Pipeline
from notes_connector.core.errors import NotesError
from notes_connector.core.messages import Command, Record, Status
from notes_connector.core.services import Health
from notes_connector.markdown.inert import item_key
from notes_connector.text.names import fold
from webhook.http.command import http_status, respond
from webhook.page.checkup import Checkup
from webhook.page.entry_cards import card, cards
from webhook.page.inbox_cards import inbox_card, unfiled
from webhook.page.note_routes import shown_at_most
from webhook.page.notice_routes import notices
from webhook.page.page_requests import OWNER_ON_PAGE, read_json
from webhook.tasker import task_file


class _Sent(Record):
    key: str
    text: str = ""
    answers: str | None = None
    plans: tuple[dict[str, Any], ...] = ()


class _Closed(Record):
    id: str
    discard: bool = False


def notes_api(pipeline: Pipeline) -> Blueprint:
    api = Blueprint("notes", __name__)
    workspace, journal = pipeline.workspace, pipeline.workspace.journal

    @api.post("/commands")
    def command() -> Response:
        sent = read_json(_Sent)
        fields = sent.model_dump(exclude={"key"})
        command = Command(sender=OWNER_ON_PAGE, door="page", repeat_key=sent.key, **fields)
        reply = pipeline.submit(command, workspace.settings.webhook.wait_seconds)
        return respond(reply, http_status(reply, pipeline))

    @api.get("/history")
    def history() -> Response:
        """Newest first. `of` narrows it to the "chat" or to what was heard "elsewhere", and `q` to some words."""
        of, words, limit = request.args.get("of"), fold(request.args.get("q", "")).split(), shown_at_most()

        def wanted(door: str, said: str, replied: str) -> bool:
            if (of == "chat" and not (door == "page" and said)) or (of == "elsewhere" and door == "page"):
                return False
            held = fold(f"{said} {replied} {door}") if words else ""
            return all(word in held for word in words)

        entries = list(islice(journal.matching(wanted), limit + 1))
        return jsonify(entries=cards(entries[:limit], pipeline), more=len(entries) > limit)

    @api.get("/inbox")
    def inbox() -> Response:
        items, limit = unfiled(workspace, pipeline.questions(OWNER_ON_PAGE)), shown_at_most()
        view = workspace.view(OWNER_ON_PAGE.role)
        return jsonify(items=[inbox_card(item, view) for item in items[:limit]], more=len(items) > limit)

    @api.post("/questions/close")
    def close() -> Response:
        """None of the answers fits. The fact that waited stays in the inbox, unless it is to be discarded."""
        closed = read_json(_Closed)
        question = (entry := journal.entry(closed.id)) and entry.question
        if not (question and journal.queue.settle(closed.id, f"closed/{closed.id}")):  # a bare id would mean an answer
            raise Conflict("That question is no longer open.")
        journal.outbox.withdraw(f"confirm/{closed.id}")
        if not question.waiting:
            return jsonify(status=Status.IGNORED, text="All right, I won't.")
        key = item_key(question.waiting)
        plans = [
            {"type": "remove", "file": item.note.file, "location": list(item.section.path), "item": item.bullet.text}
            for item in unfiled(workspace, ())
            if closed.discard and item.bullet and item_key(item.bullet.text) == key
        ]
        if not plans:
            return jsonify(status=Status.IGNORED, text="All right. It stays in your inbox, where you can place it.")
        reply = pipeline.handle(Command(plans=(plans[0],), sender=OWNER_ON_PAGE, door="page"))
        return jsonify(reply.model_dump(mode="json"))

    return api


def status_api(pipeline: Pipeline, health: Callable[[], dict[str, Health]], checkup: Checkup) -> Blueprint:
    api = Blueprint("status", __name__)
    workspace = pipeline.workspace

    @api.get("/now")
    def now() -> Response:
        """The page asks every few seconds, and fetches its lists again when `version` has changed."""
        parts, questions = health(), pipeline.questions(OWNER_ON_PAGE)
        try:
            waiting, shown = len(unfiled(workspace, questions)), notices(pipeline)
        except NotesError as error:
            waiting, shown, parts = 0, notices(pipeline, with_tasks=False), parts | {"vault": Health(False, str(error))}
        return jsonify(
            version=f"{workspace.journal.version}-{workspace.vault.generation}",
            vault=workspace.vault.name,
            questions=[card(entry, pipeline) for entry in questions],
            unfiled=waiting,
            notices=shown,
            health=[{"name": name} | asdict(part) for name, part in parts.items()],
            checkup=checkup.report(),
            hasTaskerTask=task_file(workspace.home).is_file(),
        )

    @api.post("/checkup")
    def check() -> Response:
        checkup.start()
        return jsonify({})

    @api.get("/tasker")
    def tasker() -> Response:
        """The easiest way from a Pi with no screen to the phone."""
        file = task_file(workspace.home)
        if not file.is_file():
            raise NotFound("There is no Tasker task yet. Run `inmynotes devices add NAME --tasker`.")
        return jsonify(name=file.name, content=file.read_text(encoding="utf-8"))

    return api
