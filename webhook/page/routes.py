"""The page's files, signing in and out, and the gate in front of its API."""

from collections.abc import Callable
from pathlib import Path

from flask import Blueprint, Response, jsonify, request, send_from_directory
from werkzeug.exceptions import Unauthorized

from notes_connector.api import Meetings, Pipeline
from notes_connector.core.messages import Record
from notes_connector.core.services import Health
from webhook.access.login import SESSION_SECONDS, Login
from webhook.http.limits import RateLimit
from webhook.page.checkup import Checkup, Examine
from webhook.page.clip_route import clip_route
from webhook.page.guard import COOKIE, Guard, check_origin, restrict_browser, session_secret
from webhook.page.meeting_routes import follower_routes, owner_routes
from webhook.page.note_routes import note_routes
from webhook.page.notice_routes import notice_routes
from webhook.page.owner_routes import notes_api, status_api
from webhook.page.page_requests import read_json
from webhook.page.people_routes import people_routes

STATIC = Path(__file__).parent / "static"
_TYPES = {".js": "text/javascript", ".webmanifest": "application/manifest+json"}  # some systems' tables lack them


class _SignIn(Record):
    password: str


def page_routes(
    pipeline: Pipeline, login: Login, limit: RateLimit, health: Callable[[], dict[str, Health]], examine: Examine
) -> Blueprint:
    page = Blueprint("page", __name__)
    meetings = Meetings(pipeline)
    page.before_request(Guard(pipeline.workspace.settings.page.hosts).check_host)
    page.after_request(restrict_browser)

    @page.get("/")
    @page.get("/static/<path:name>")
    def file(name: str = "index.html") -> Response:
        return send_from_directory(STATIC, name, mimetype=_TYPES.get(Path(name).suffix))

    # A blueprint registered on this one is reached only by the signed-in owner, from the page itself.
    signed_in = Blueprint("api", __name__, url_prefix="/api")

    @signed_in.before_request
    def admit() -> None:
        check_origin()
        if not login.is_signed_in(session_secret()):
            raise Unauthorized("Sign in first.")
        limit.admit(f"page/{session_secret()}")

    signed_in.register_blueprint(notes_api(pipeline))
    signed_in.register_blueprint(note_routes(pipeline.workspace))
    signed_in.register_blueprint(people_routes(pipeline.workspace))
    signed_in.register_blueprint(notice_routes(pipeline))
    signed_in.register_blueprint(status_api(pipeline, health, Checkup(examine)))
    signed_in.register_blueprint(owner_routes(meetings, health))
    page.register_blueprint(signed_in)
    page.register_blueprint(follower_routes(meetings, limit))
    page.register_blueprint(clip_route(pipeline, login))
    page.register_blueprint(_session_routes(login))
    return page


def _session_routes(login: Login) -> Blueprint:
    session = Blueprint("session", __name__, url_prefix="/api/session")
    session.before_request(check_origin)

    @session.get("")
    def state() -> Response:
        return jsonify(signedIn=login.is_signed_in(session_secret()), hasLogin=login.exists())

    @session.post("")
    def sign_in() -> Response:
        secret = login.sign_in(read_json(_SignIn).password)
        if secret is None:
            raise Unauthorized("That isn't the password.")
        response = jsonify(signedIn=True)
        over_https = request.headers.get("Origin", "").startswith("https:")  # a proxy such as Tailscale's ends the TLS
        response.set_cookie(COOKIE, secret, SESSION_SECONDS, secure=over_https, httponly=True, samesite="Strict")
        return response

    @session.delete("")
    def sign_out() -> Response:
        login.sign_out(session_secret())
        response = jsonify(signedIn=False)
        response.delete_cookie(COOKIE)
        return response

    return session
