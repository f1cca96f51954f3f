"""The Flask application that every listener serves some routes of."""

import logging
from collections.abc import Iterable
from http import HTTPStatus

from flask import Blueprint, Flask, Response, request
from werkzeug.exceptions import HTTPException, RequestEntityTooLarge

from notes_connector.core.errors import NotesError
from notes_connector.core.messages import Reply, Status
from webhook.http.command import respond
from webhook.http.limits import LARGEST_BODY

log = logging.getLogger(__name__)


def create_app(routes: Iterable[Blueprint]) -> Flask:
    app = Flask(__name__, static_folder=None)
    app.config["MAX_CONTENT_LENGTH"] = LARGEST_BODY
    app.add_url_rule("/health", "health", lambda: {"status": "ok"})
    app.register_error_handler(Exception, _explain)
    app.after_request(_keep_private)
    for blueprint in routes:
        app.register_blueprint(blueprint)
    return app


def _explain(error: Exception) -> Response:
    """Every failure has the shape of a reply, so that a phone can show or speak its cause."""
    if isinstance(error, HTTPException):
        too_large = f"The body is over {LARGEST_BODY // 1024} KB. Send it in parts."
        text = too_large if isinstance(error, RequestEntityTooLarge) else str(error.description)
        response = respond(Reply(status=Status.ERROR, text=text), error.code or HTTPStatus.BAD_REQUEST)
        response.headers.extend(header for header in error.get_headers() if header[0] != "Content-Type")
        return response
    # The caller may be a stranger, and a traceback may quote a note.
    log.error("%s failed: %s", request.endpoint, error if isinstance(error, NotesError) else type(error).__name__)
    log.debug("The failure in full", exc_info=error)
    reply = Reply(status=Status.ERROR, text="That couldn't be taken just now. Try again, or run `inmynotes doctor`.")
    return respond(reply, HTTPStatus.SERVICE_UNAVAILABLE)


def _keep_private(response: Response) -> Response:
    response.headers.setdefault("Cache-Control", "no-store")
    response.headers["X-Content-Type-Options"] = "nosniff"
    return response
