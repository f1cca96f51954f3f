"""The meeting's routes: the owner's, behind the login, and a follower's, behind the secret in their link."""

from collections.abc import Callable

from flask import Blueprint, Response, jsonify, request
from werkzeug.exceptions import Conflict, Unauthorized

from notes_connector.core.errors import NotesError
from notes_connector.core.messages import Record, Sender
from notes_connector.core.services import Health
from notes_connector.meetings.meetings import OWNER, Meetings
from notes_connector.meetings.records import Meeting
from webhook.http.limits import RateLimit
from webhook.page.guard import check_origin
from webhook.page.owner_routes import read_json

LINES_SHOWN = 12


class _Named(Record):
    name: str = ""


class _Decision(Record):
    card: str
    accept: bool


def owner_routes(meetings: Meetings, health: Callable[[], dict[str, Health]]) -> Blueprint:
    routes = _blueprint("meeting", "/meeting")

    def can_listen() -> bool:
        return "meetings" in health()

    def current() -> Meeting:
        if (meeting := meetings.current()) is None:
            raise Conflict("No meeting is on.")
        return meeting

    @routes.get("")
    def state() -> Response:
        meeting = meetings.current()
        return jsonify(canListen=can_listen(), meeting=meeting and _shown(meetings, meeting, OWNER))

    @routes.post("/start")
    def start() -> Response:
        if not can_listen():
            raise Conflict("There is no microphone. Run the service without --no-microphone.")
        return jsonify(id=meetings.start(read_json(_Named).name, live=True).id)

    @routes.post("/stop")
    def stop() -> Response:
        meetings.stop(current())
        return jsonify({})

    @routes.post("/followers")
    def invite() -> Response:
        return jsonify(link=f"/static/follow.html#{meetings.invite(current(), read_json(_Named).name)}")

    @routes.post("/cards")
    def decide() -> Response:
        return _decided(meetings, current(), OWNER)

    return routes


def follower_routes(meetings: Meetings, limit: RateLimit) -> Blueprint:
    routes = _blueprint("follow", "/api/follow")
    routes.before_request(check_origin)

    def admitted() -> tuple[Meeting, Sender]:
        meeting, secret = meetings.current(), request.headers.get("Authorization", "").removeprefix("Bearer ")
        if not (meeting and (follower := meetings.follower(meeting, secret))):
            raise Unauthorized("This meeting has ended.")
        limit.admit(f"follow/{follower.name}")
        return meeting, follower

    @routes.get("")
    def state() -> Response:
        return jsonify(meeting=_shown(meetings, *admitted()))

    @routes.post("/cards")
    def decide() -> Response:
        return _decided(meetings, *admitted())

    return routes


def _blueprint(name: str, prefix: str) -> Blueprint:
    routes = Blueprint(name, __name__, url_prefix=prefix)
    routes.register_error_handler(NotesError, lambda error: (jsonify(status="error", text=str(error)), 409))
    return routes


def _shown(meetings: Meetings, meeting: Meeting, follower: Sender) -> dict[str, object]:
    return {
        "title": meeting.title,
        "isListening": meetings.is_listening(meeting),
        "lines": [line.model_dump(exclude={"spots"}) for line in meetings.lines(meeting, -LINES_SHOWN)],
        "cards": [
            card.model_dump(mode="json", exclude={"plans", "request"}) for card in meetings.cards(meeting, follower)
        ],
    }


def _decided(meetings: Meetings, meeting: Meeting, follower: Sender) -> Response:
    decision = read_json(_Decision)
    return jsonify(text=meetings.decide(meeting, follower, decision.card, accept=decision.accept).result)
