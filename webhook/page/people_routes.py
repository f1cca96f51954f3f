"""What is known of one person today, and whom it is time to get in touch with."""

from datetime import date, datetime

from flask import Blueprint, Response, jsonify, request
from pydantic_core import to_jsonable_python
from werkzeug.exceptions import NotFound

from notes_connector.api import Workspace, overdue_people, overview_of
from notes_connector.core.messages import Role
from webhook.page.note_routes import shown_at_most


def people_routes(workspace: Workspace) -> Blueprint:
    routes = Blueprint("people", __name__)
    routes.before_request(workspace.vault.refresh)

    def today() -> date:
        return datetime.now(workspace.settings.zone).date()

    @routes.get("/person")
    def person() -> Response:
        view = workspace.view(Role.TRUSTED)
        if (found := view.person_at(request.args.get("file", ""))) is None:
            raise NotFound("That note is nobody's.")
        overview = to_jsonable_python(overview_of(found, view, today()))
        return jsonify(overview | {"now": list(overview["now"].items()), "today": today().isoformat()})

    @routes.get("/overdue")
    def overdue() -> Response:
        (late, unread), limit = overdue_people(workspace.view(Role.TRUSTED), today()), shown_at_most()
        people = to_jsonable_python(late[:limit])
        return jsonify(people=people, more=len(late) > limit, unread=unread, today=today().isoformat())

    return routes
