"""Checks each network door that is set up."""

import socket
from collections.abc import Iterator

import httpx

from notes_connector.api import Workspace
from notes_connector.core.errors import NotesError
from pi.doctor.findings import Finding, failure, ok, warning
from pi.upkeep.instance import is_serving
from webhook.access.device_tokens import Tokens
from webhook.access.login import Login
from webhook.access.pairings import Pairings
from webhook.home_assistant import allowed_networks
from webhook.http.http_server import listen
from webhook.http.sms import last_block, sms_url
from webhook.http.tunnel import auth_token
from webhook.phone_addresses import EVERY_INTERFACE, as_running, http_url
from webhook.secret_names import TELEGRAM_TOKEN, WEBHOOK_TOKEN
from webhook.telegram.connection import bot_name

SHORTEST_TOKEN = 20
TIMEOUT_SECONDS = 10
SEE_LOG = "Restart In My Notes, and read its log: journalctl -u inmynotes"


def check(workspace: Workspace) -> Iterator[Finding]:
    for check_door in (_webhook, _telegram, _ngrok, _sms, _wyoming):
        try:
            yield from check_door(workspace)
        except NotesError as error:
            yield failure(error.cause, error.remedy)


def _webhook(workspace: Workspace) -> Iterator[Finding]:
    host, port = workspace.settings.webhook.host, as_running(workspace.home, workspace.settings).webhook.port
    if not (Tokens(workspace.home).devices() or Login(workspace.home).exists()):
        return
    if 0 < len(workspace.secrets.get(WEBHOOK_TOKEN) or "") < SHORTEST_TOKEN:
        yield warning(f"{WEBHOOK_TOKEN} is short enough to guess.", "Use one from `inmynotes devices add NAME`.")
    url = http_url(_reachable(host), port)
    if not is_serving(workspace):
        listen(host, port).close()
        yield ok(f"The webhook and the page can listen at {url}.")
    elif _is_healthy(url):
        yield ok(f"The webhook and the page answer at {url}.")
    else:
        yield failure(f"Nothing answers at {url}.", SEE_LOG)


def _telegram(workspace: Workspace) -> Iterator[Finding]:
    if token := workspace.secrets.get(TELEGRAM_TOKEN):
        yield ok(f"Telegram knows the bot as @{bot_name(token, workspace.settings.telegram.api_url)}.")
        if not Pairings(workspace.home).accounts():
            yield warning("Nobody is paired with the Telegram bot.", "Run `inmynotes devices pair`.")


def _ngrok(workspace: Workspace) -> Iterator[Finding]:
    if url := workspace.settings.ngrok.url:
        auth_token(workspace.secrets)
        if not is_serving(workspace):
            yield warning(f"The tunnel at {url} is closed.", "Start `inmynotes serve`, then check again.")
        elif _is_healthy(url):
            yield ok(f"The tunnel answers at {url}.")
        else:
            yield failure(f"The tunnel at {url} doesn't answer.", SEE_LOG)


def _sms(workspace: Workspace) -> Iterator[Finding]:
    if numbers := workspace.settings.sms.numbers:
        yield ok(f"Twilio's signature will be checked against {sms_url(workspace.settings, workspace.secrets)}.")
        if block := last_block(workspace):
            yield warning(f"The last reply by text wasn't delivered. {block}", "Read replies on Telegram or the page.")
        for number in numbers:
            if not number.strip().startswith("+"):
                yield failure(f"Texts from {number} would be ignored.", "In sms.numbers, give its + and country code.")


def _wyoming(workspace: Workspace) -> Iterator[Finding]:
    settings = workspace.settings.wyoming
    if not settings.enabled:
        return
    networks = ", ".join(map(str, allowed_networks(settings.allowed)))
    try:
        if is_serving(workspace):
            socket.create_connection((_reachable(settings.host), settings.port), TIMEOUT_SECONDS).close()
        else:
            listen(settings.host, settings.port).close()
    except OSError:
        yield failure(f"Nothing answers Home Assistant on port {settings.port}.", SEE_LOG)
    else:
        yield ok(f"Home Assistant may connect to port {settings.port} from {networks}.")


def _reachable(host: str) -> str:
    return "127.0.0.1" if host in EVERY_INTERFACE else host


def _is_healthy(url: str) -> bool:
    try:
        return bool(httpx.get(f"{url}/health", timeout=TIMEOUT_SECONDS).json() == {"status": "ok"})
    except (httpx.HTTPError, ValueError):
        return False
