"""Shows the codes that bring a phone in."""

import io
from collections.abc import Callable

import segno

from notes_connector.config.home import Home
from notes_connector.config.settings import load_settings
from webhook.access.login import TICKET_MINUTES, Login
from webhook.phone_addresses import as_running, is_loopback, page_url


def qr_code(link: str) -> str:
    drawing = io.StringIO()
    segno.make_qr(link, error="l").terminal(drawing, border=2, compact=True)
    return drawing.getvalue()


def show_login(home: Home, say: Callable[[str], None], *, reset: bool = False) -> None:
    settings, login = as_running(home, load_settings(home)), Login(home)
    url = page_url(settings)
    if reset or not login.exists():
        say(f"The page is at {url}. Keep its password, which won't be shown again:\n\n  {login.reset()}\n")
    link = f"{url}/#ticket={login.new_ticket()}"
    say(f"This link signs one browser in, within {TICKET_MINUTES} minutes:\n\n  {link}\n")
    if is_loopback(settings.webhook.host) and not settings.page.hosts:
        say("Only this machine can reach the page. `inmynotes setup` can open it to your phone.")
    else:
        say(qr_code(link))
