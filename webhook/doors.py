"""Opens every door that is configured. Each door's library is imported only if that door is."""

import threading
from collections.abc import Callable, Iterator

from notes_connector.api import Pipeline, Workspace
from notes_connector.core.errors import NotesError
from notes_connector.core.services import Health, Service
from notes_connector.core.transcriber import Transcriber
from webhook.access.credentials import Credentials
from webhook.http.app import create_app
from webhook.http.command import command_routes
from webhook.http.limits import RateLimit
from webhook.http.local import LocalListener
from webhook.http.sms import sms_routes, sms_url
from webhook.page.checkup import Examine
from webhook.page.routes import page_routes
from webhook.secret_names import TELEGRAM_TOKEN


def open_doors(
    pipeline: Pipeline,
    *,
    transcriber: Transcriber | None,
    health: Callable[[], dict[str, Health]],
    port: int | None,
    examine: Examine = tuple,
) -> list[Service]:
    """The services to supervise. A door that is wrongly set up fails when it is run, and alone."""
    workspace = pipeline.workspace
    doors = list(_http_doors(pipeline, health, port, examine))
    if workspace.secrets.get(TELEGRAM_TOKEN):
        from webhook.telegram.door import TelegramDoor

        doors.append(TelegramDoor(pipeline, transcriber, health))
    if workspace.settings.wyoming.enabled:
        from webhook.home_assistant import WyomingDoor

        doors.append(WyomingDoor(pipeline))
    return doors


def _http_doors(
    pipeline: Pipeline, health: Callable[[], dict[str, Health]], port: int | None, examine: Examine
) -> Iterator[Service]:
    workspace = pipeline.workspace
    settings = workspace.settings
    credentials = Credentials(workspace)
    limit = RateLimit(settings.webhook.requests_per_minute)
    public_routes = [command_routes(pipeline, credentials.tokens, limit), sms_routes(pipeline, limit)]
    app = create_app([*public_routes, page_routes(pipeline, credentials.login, limit, health, examine)])
    address = settings.webhook.host, settings.webhook.port if port is None else port
    yield LocalListener(app, *address, credentials, workspace.home, asked_for=port is not None)
    if settings.ngrok.domain:
        from webhook.http.tunnel import Tunnel

        yield Tunnel(create_app(public_routes), workspace, credentials.require)
    if settings.sms.numbers:
        yield _SmsStatus(workspace)


class _SmsStatus:
    """SMS is only a route on the listeners. This gives it a line of its own among the doors' health."""

    name = "sms"

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace

    def run(self, stop: threading.Event) -> None:
        stop.wait()

    def health(self) -> Health:
        try:
            return Health(True, f"Taking texts at {sms_url(self._workspace.settings, self._workspace.secrets)}")
        except NotesError as error:
            return Health(False, str(error))
