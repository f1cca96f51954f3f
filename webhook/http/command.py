"""`POST /command`: the door for phone assistants and scripts."""

from http import HTTPStatus

from flask import Blueprint, Response, request
from werkzeug.datastructures import WWWAuthenticate
from werkzeug.exceptions import BadRequest, Unauthorized

from notes_connector.api import Pipeline
from notes_connector.core.messages import Command, Notice, Reply, Status
from webhook.access.device_tokens import Tokens
from webhook.access.household import Device, sender_named
from webhook.http.bodies import read_body
from webhook.http.limits import RateLimit
from webhook.notices import SCREEN_DOORS
from webhook.plain_text import with_choices

LONGEST_KEY = 255


def command_routes(pipeline: Pipeline, tokens: Tokens, limit: RateLimit) -> Blueprint:
    routes = Blueprint("command", __name__)
    settings = pipeline.workspace.settings.webhook
    phrases = {_phrase_key(phrase): text for phrase, text in settings.phrases.items()}

    @routes.post("/command")
    def command() -> Response:
        device = _authenticate(tokens)
        limit.admit(f"device/{device.name}")
        body = read_body(request)
        key = request.headers.get("Idempotency-Key", "").strip()
        if len(key) > LONGEST_KEY:
            raise BadRequest(f"The Idempotency-Key is longer than {LONGEST_KEY} characters.")
        sent = Command(
            text=phrases.get(_phrase_key(body.text), body.text),
            sender=sender_named(device.person),
            door="webhook",
            conversation=f"{device.name}/{body.conversation}",
            repeat_key=f"{device.name}/{key}" if key else None,
        )
        reply = pipeline.submit(sent, settings.wait_seconds)
        status = http_status(reply, pipeline)
        if body.notify and status is HTTPStatus.OK:
            pipeline.workspace.journal.outbox.put(_copy_for_a_screen(reply, sent))
        return respond(reply, status)

    return routes


def http_status(reply: Reply, pipeline: Pipeline) -> HTTPStatus:
    """200 if the command is done with, 202 if it is safely waiting, and 503 if the caller must send it again."""
    if reply.status is not Status.ERROR:
        return HTTPStatus.ACCEPTED if reply.status is Status.QUEUED else HTTPStatus.OK
    entry = pipeline.workspace.journal.entry(reply.id)
    if entry is None:
        return HTTPStatus.SERVICE_UNAVAILABLE
    return HTTPStatus.OK if entry.reply else HTTPStatus.ACCEPTED


def respond(reply: Reply, status: int) -> Response:
    """JSON, unless the caller prefers plain text, which a phone can speak as it is."""
    if request.accept_mimetypes.best_match(["application/json", "text/plain"]) == "text/plain":
        return Response(with_choices(reply), status, mimetype="text/plain")
    return Response(reply.model_dump_json(), status, mimetype="application/json")


def _authenticate(tokens: Tokens) -> Device:
    scheme, _, token = request.headers.get("Authorization", "").strip().partition(" ")
    device = tokens.device_with(token.strip()) if scheme.lower() == "bearer" else None
    if device is None:
        raise Unauthorized(
            'The token is missing or wrong. Send the header "Authorization: Bearer TOKEN".',
            www_authenticate=WWWAuthenticate("Bearer"),
        )
    return device


def _phrase_key(text: str) -> str:
    return " ".join(text.casefold().split()).rstrip(".!?").removeprefix("activate ")


def _copy_for_a_screen(reply: Reply, command: Command) -> Notice:
    return Notice(
        key=f"notify/{reply.id}",
        text=reply.text,
        kind="reply",
        recipient=command.sender.name,
        doors=SCREEN_DOORS,
        reply=reply,
    )
