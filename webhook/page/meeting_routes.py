"""The meeting's routes: the owner's, behind the login, and a guest's, behind the secret in their link."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from datetime import datetime, timedelta

from flask import Blueprint, Response, jsonify, request
from werkzeug.exceptions import Conflict, Unauthorized

from notes_connector.api import Card, Guest, Meeting, Meetings, is_following
from notes_connector.core.errors import NotesError, Unavailable
from notes_connector.core.messages import Record
from notes_connector.core.services import Health
from webhook.http.limits import RateLimit
from webhook.page.guard import check_origin
from webhook.page.page_requests import read_json

LINES_SHOWN = 12
NOTE_LINKED_FOR = timedelta(days=1)
_FOR_GUESTS = {"id", "kind", "heard", "text", "state"}
_FOR_OWNER = _FOR_GUESTS | {"sources", "result", "suggested_by"}


class _Named(Record):
    name: str = ""


class _Withdrawal(Record):
    guest: str


class _Decision(Record):
    card: str
    accept: bool
    meeting: str | None = None  # one that has ended


def owner_routes(meetings: Meetings, health: Callable[[], dict[str, Health]]) -> Blueprint:
    routes = _blueprint("meeting", "/meeting")

    def can_listen() -> bool:
        return "meetings" in health()

    @routes.get("")
    def state() -> Response:
        with suppress(Unavailable):
            meetings.finish_if_deserted()
        meeting = meetings.current()
        return jsonify(
            canListen=can_listen(), meeting=meeting and _for_owner(meetings, meeting), ended=_ended(meetings)
        )

    @routes.post("/start")
    def start() -> Response:
        if not can_listen():
            raise Conflict("There is no microphone. Run the service without --no-microphone.")
        return jsonify(id=meetings.have_service_listen(read_json(_Named).name).id)

    @routes.post("/stop")
    def stop() -> Response:
        if meeting := meetings.current():
            meetings.stop(meeting)
        return jsonify({})

    @routes.post("/followers")
    def invite() -> Response:
        return jsonify(link=f"/static/follow.html#{meetings.guests(_current(meetings)).invite(read_json(_Named).name)}")

    @routes.post("/withdraw")
    def withdraw() -> Response:
        meetings.guests(_current(meetings)).withdraw(read_json(_Withdrawal).guest)
        return jsonify(text="That link no longer works.")

    @routes.post("/cards")
    def decide() -> Response:
        decision = read_json(_Decision)
        meeting = next((one.meeting for one in meetings.ended() if one.meeting.id == decision.meeting), None)
        meeting = meeting or _current(meetings)
        if decision.meeting not in (None, meeting.id):
            raise Conflict("That card has gone.")
        return jsonify(text=meetings.decide(meeting, decision.card, accept=decision.accept).result)

    return routes


def follower_routes(meetings: Meetings, limit: RateLimit) -> Blueprint:
    routes = _blueprint("follow", "/api/follow")
    routes.before_request(check_origin)
    # The cause may name a folder of the owner's.
    routes.register_error_handler(Unavailable, lambda _: (jsonify(status="error", text="Try again shortly."), 503))

    def admitted() -> tuple[Meeting, Guest]:
        if (meeting := meetings.current()) is None:
            raise Unauthorized("This meeting has ended.")
        secret = request.headers.get("Authorization", "").removeprefix("Bearer ")
        if (guest := meetings.guests(meeting).admit(secret)) is None:
            raise Unauthorized("This link no longer works. Ask for a new one.")
        limit.admit(f"follow/{guest.id}")
        return meeting, guest

    @routes.get("")
    def state() -> Response:
        meeting, guest = admitted()
        cards = _dumped(meetings.cards(meeting, guest), _FOR_GUESTS)
        return jsonify(meeting=_for_anyone(meetings, meeting) | {"cards": cards})

    @routes.post("/cards")
    def suggest() -> Response:
        (meeting, guest), decision = admitted(), read_json(_Decision)
        meetings.take_choice(meeting, guest, decision.card, accept=decision.accept)
        return jsonify(text="Suggested to the host." if decision.accept else "")

    return routes


def _blueprint(name: str, prefix: str) -> Blueprint:
    routes = Blueprint(name, __name__, url_prefix=prefix)
    routes.register_error_handler(NotesError, lambda error: (jsonify(status="error", text=str(error)), 409))
    return routes


def _current(meetings: Meetings) -> Meeting:
    if (meeting := meetings.current()) is None:
        raise Conflict("No meeting is on.")
    return meeting


def _for_anyone(meetings: Meetings, meeting: Meeting) -> dict[str, object]:
    lines = [line.model_dump(exclude={"spots", "flow"}) for line in meetings.lines(meeting, -LINES_SHOWN) if line.text]
    return {"title": meeting.title, "isListening": meetings.is_listening(meeting), "lines": lines}


def _for_owner(meetings: Meetings, meeting: Meeting) -> dict[str, object]:
    return _for_anyone(meetings, meeting) | {
        "id": meeting.id,
        "hasBegun": meetings.has_begun(meeting),
        "trouble": meetings.trouble(meeting),
        "cards": _dumped(meetings.cards(meeting), _FOR_OWNER),
        "guests": [
            {"id": guest.id, "name": guest.name, "hasOpened": bool(guest.seen_at), "isFollowing": is_following(guest)}
            for guest in meetings.guests(meeting).all()
        ],
    }


def _ended(meetings: Meetings) -> list[dict[str, object]]:
    shown: list[dict[str, object]] = []
    for number, ended in enumerate(meetings.ended()):
        cards = [card for card in meetings.cards(ended.meeting) if card.is_unsettled]
        if cards or (number == 0 and datetime.now().astimezone() - ended.ended_at < NOTE_LINKED_FOR):
            about = ended.reply.model_dump(mode="json", include={"text", "sources"})
            shown.append(
                about | {"id": ended.meeting.id, "title": ended.meeting.title, "cards": _dumped(cards, _FOR_OWNER)}
            )
    return shown


def _dumped(cards: Iterable[Card], fields: set[str]) -> list[dict[str, object]]:
    return [card.model_dump(mode="json", include=fields) for card in cards]
