"""Sets up every network door on loopback, with the tests' stand-ins for the remote services, and uses each."""

import json
import socket
import sys
import time
from importlib import import_module
from pathlib import Path
from types import SimpleNamespace
from typing import BinaryIO, cast

import httpx
from wyoming.asr import Transcript
from wyoming.event import read_event, write_event

from notes_connector.config.home import Home
from notes_connector.config.secrets import Secrets
from notes_connector.config.settings import update_settings
from webhook import secret_names
from webhook.access.login import Login
from webhook.access.pairings import Pairings

DOORS = {"webhook", "sms", "telegram", "wyoming", "page"}
NGROK_AGENT = Path(__file__).parents[2] / "tests" / "doors" / "ngrok_agent.py"

# The tests have no type annotations.
_harness, _telegram, _twilio = (import_module(f"tests.doors.{name}") for name in ("harness", "bot_api", "twilio"))


class Callers:
    def __init__(self, home: Home, folder: Path) -> None:
        self._bot, self._client = _telegram.BotApi(), httpx.Client(timeout=120, trust_env=False)
        port, self._wyoming = _harness.free_port(), _harness.free_port()
        self._url, self._tunnel_report = f"http://127.0.0.1:{port}", home.data / "ngrok" / "seen.json"
        agent = folder / "ngrok"
        agent.write_text(f'#!/bin/sh\nexec "{sys.executable}" "{NGROK_AGENT}" "$@"\n')
        agent.chmod(0o755)
        settings = {
            "webhook.port": port,
            "webhook.wait_seconds": 100,
            "telegram.api_url": self._bot.url,
            "ngrok": {"domain": "notes.example", "agent": str(agent)},
            "wyoming": {"enabled": True, "host": "127.0.0.1", "port": self._wyoming, "allowed": ["127.0.0.1"]},
        }
        update_settings(home, settings | _twilio.SETTINGS)
        for name, secret in (
            (secret_names.WEBHOOK_TOKEN, _harness.TOKEN),
            (secret_names.TELEGRAM_TOKEN, _telegram.BOT_TOKEN),
            (secret_names.TWILIO_AUTH_TOKEN, _twilio.AUTH_TOKEN),
            (secret_names.NGROK_TOKEN, "a-token-for-the-stand-in"),
        ):
            Secrets(home).set(name, secret)
        pairings = Pairings(home)
        pairings.redeem(pairings.invite(), _telegram.OWNER_ID, time.time())
        self._password = Login(home).reset()

    def close(self) -> None:
        self._client.close()
        self._bot.close()

    @property
    def is_tunnel_open(self) -> bool:
        return self._tunnel_report.exists()

    def use_every_door(self, text: str, recording: bytes) -> None:
        """The webhook and SMS come by way of the tunnel's listener, and Telegram as a voice note."""
        tunnel = json.loads(self._tunnel_report.read_text())["endpoint"]["upstream"]["url"]
        token, from_page = {"Authorization": f"Bearer {_harness.TOKEN}"}, {"X-In-My-Notes": "page"}
        self._client.post(f"{tunnel}/command", json={"text": text}, headers=token).raise_for_status()
        _twilio.text_to(SimpleNamespace(client=self._client, url=tunnel), text).raise_for_status()
        for path, body in (
            ("session", {"password": self._password}),
            ("commands", {"key": str(time.time_ns()), "text": text}),
        ):
            self._client.post(f"{self._url}/api/{path}", json=body, headers=from_page).raise_for_status()
        self._client.get(f"{self._url}/api/now", headers=from_page).raise_for_status()
        self._bot.ask(voice=self._bot.file(recording, duration=5))
        with socket.create_connection(("127.0.0.1", self._wyoming), 120) as link, link.makefile("rwb") as stream:
            write_event(Transcript(text).event(), cast(BinaryIO, stream))
            read_event(cast(BinaryIO, stream))
