"""The listener for this machine and its network: the webhook, SMS and the page."""

import logging
import threading

from flask import Flask

from notes_connector.config.home import Home
from notes_connector.core.services import Health
from webhook.access.credentials import CLOSED, REMEDY, Credentials
from webhook.http.http_server import serving
from webhook.phone_addresses import announcing, http_url

log = logging.getLogger(__name__)

LOOK_SECONDS = 1.0


class LocalListener:
    name = "webhook"

    def __init__(
        self, app: Flask, host: str, port: int, credentials: Credentials, home: Home, *, asked_for: bool
    ) -> None:
        """Unless it was `asked_for`, having no token is no fault: many use the microphone or Telegram alone."""
        self.app = app
        self._address = (host, port)
        self._credentials = credentials
        self._home = home
        self._asked_for = asked_for
        self._idle = Health(True, "Starting")
        self.url: str | None = None  # while it is listening

    def run(self, stop: threading.Event) -> None:
        with announcing(self._home, self._address[1]):  # the first `devices login` comes before any listening
            if not self._wait_for_credentials(stop):
                return
        with serving(self.app, *self._address) as port, announcing(self._home, port):
            self.url = http_url(self._address[0], port)
            log.info("Listening on %s", self.url)
            stop.wait()
        self.url = None

    def health(self) -> Health:
        return Health(True, f"Listening on {self.url}") if self.url else self._idle

    def _wait_for_credentials(self, stop: threading.Event) -> bool:
        """False if told to stop."""
        if not self._credentials.exist():
            self._idle = Health(not self._asked_for, f"{CLOSED} {REMEDY}")
            log.log(logging.WARNING if self._asked_for else logging.INFO, "%s", self._idle.detail)
            while not (stop.wait(LOOK_SECONDS) or self._credentials.exist()):
                pass
        self._idle = Health(True, "Starting")
        return not stop.is_set()
