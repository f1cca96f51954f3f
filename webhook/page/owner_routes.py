"""What the signed-in owner can read and do. Every change is a command, as through any other door."""

from collections.abc import Callable
from dataclasses import asdict
from typing import Any, TypeVar

from flask import Blueprint, Response, jsonify, request
from pydantic import ValidationError
from werkzeug.exceptions import BadRequest, NotFound

from notes_connector.core.errors import NotesError
from notes_connector.core.messages import Command, Record, Role, Sender
from notes_connector.core.services import Health
from notes_connector.pipeline.pipeline import Pipeline
from webhook.http.command import http_status, respond
from webhook.inbox_view import inbox_items
from webhook.notices import claim_notice
from webhook.page import shapes
from webhook.tasker import task_file

OWNER_ON_PAGE = Sender(role=Role.TRUSTED)
FEED_LENGTH = 80

Model = TypeVar("Model", bound=Record)


class _Sent(Record):
    key: str
    text: str = ""
    answers: str | None = None
    plans: tuple[dict[str, Any], ...] = ()


class _Seen(Record):
    key: str


def read_json(model: type[Model]) -> Model:
    try:
        return model.model_validate_json(request.get_data())
    except ValidationError as error:
        first = error.errors()[0]
        raise BadRequest(f"The body is malformed: {' '.join(map(str, first['loc']))} {first['msg']}.") from None


def notes_api(pipeline: Pipeline, health: Callable[[], dict[str, Health]]) -> Blueprint:
    api = Blueprint("notes", __name__)
    workspace = pipeline.workspace
    outbox = workspace.journal.outbox

    @api.post("/commands")
    def command() -> Response:
        sent = read_json(_Sent)
        fields = sent.model_dump(exclude={"key"})
        command = Command(sender=OWNER_ON_PAGE, door="page", repeat_key=sent.key, **fields)
        reply = pipeline.submit(command, workspace.settings.webhook.wait_seconds)
        return respond(reply, http_status(reply, pipeline))

    @api.get("/now")
    def now() -> Response:
        """Everything that changes by itself. The page asks again every few seconds."""
        parts = health()
        try:
            inbox = inbox_items(workspace, OWNER_ON_PAGE)
        except NotesError as error:
            inbox, parts = [], parts | {"vault": Health(False, str(error))}
        view = workspace.view(OWNER_ON_PAGE.role)
        questions = pipeline.questions(OWNER_ON_PAGE)
        return jsonify(
            vault={"name": workspace.vault.name, "isStarter": workspace.is_starter},
            feed=[shapes.entry(entry) for entry in pipeline.history(OWNER_ON_PAGE, FEED_LENGTH)],
            questions=[shapes.entry(entry) for entry in questions],
            inbox=shapes.inbox(inbox, questions, view),
            health=[{"name": name} | asdict(part) for name, part in parts.items()],
            hasTaskerTask=task_file(workspace.home).is_file(),
        )

    @api.get("/notes")
    def notes() -> Response:
        workspace.vault.refresh()
        return jsonify(shapes.directory(workspace.view(OWNER_ON_PAGE.role)))

    @api.get("/note")
    def note() -> Response:
        workspace.vault.refresh()
        view = workspace.view(OWNER_ON_PAGE.role)
        found = view.read(request.args.get("file", ""))
        if found is None:
            raise NotFound("That note isn't in the vault any more.")
        return jsonify(shapes.note(found, view))

    @api.get("/tasker")
    def tasker() -> Response:
        """The easiest way from a Pi with no screen to the phone."""
        file = task_file(workspace.home)
        if not file.is_file():
            raise NotFound("There is no Tasker task yet. Run `inmynotes devices add NAME --tasker`.")
        return jsonify(name=file.name, content=file.read_text(encoding="utf-8"))

    @api.post("/notices/claim")
    def claim() -> Response:
        notice = claim_notice(outbox, "page", lambda notice: notice.recipient == OWNER_ON_PAGE.name)
        return jsonify(notice=notice and notice.model_dump(mode="json"))

    @api.post("/notices/seen")
    def seen() -> Response:
        outbox.delivered(read_json(_Seen).key)
        return jsonify({})

    return api
