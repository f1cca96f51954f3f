"""Serves an edited video to the signed-in owner, by the id of the command that made it."""

from contextlib import suppress

from flask import Blueprint, Response, send_file
from werkzeug.exceptions import NotFound, Unauthorized

from notes_connector.api import Pipeline
from notes_connector.core.errors import NotesError
from webhook.access.login import Login
from webhook.page.guard import session_secret


def clip_route(pipeline: Pipeline, login: Login) -> Blueprint:
    """Apart from the API, as a <video> can't send the page's header. The resource policy keeps other sites out."""
    clips = Blueprint("clips", __name__)

    @clips.get("/clips/<command_id>")
    def clip(command_id: str) -> Response:
        if not login.is_signed_in(session_secret()):
            raise Unauthorized("Sign in first.")
        entry = pipeline.workspace.journal.entry(command_id)
        if entry and entry.reply and entry.reply.clip:
            with suppress(NotesError, OSError):
                return send_file(pipeline.workspace.vault.writable(entry.reply.clip, "attachment"), "video/mp4")
        raise NotFound("That video isn't in the vault any more.")

    return clips
