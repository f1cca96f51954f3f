"""Runs the real doors on loopback."""

import socket
import time
from dataclasses import dataclass
from functools import partial

import httpx
import pytest

from notes_connector.config.home import Home
from notes_connector.config.settings import update_settings
from notes_connector.core.services import Supervisor
from notes_connector.pipeline.pipeline import Pipeline
from webhook.doors import open_doors
from webhook.telegram.door import RECONNECTING

TOKEN = "a-token-that-only-these-tests-know"
TOM = "# Likes and Dislikes\n## Likes\n### Food\n- Olives\n## Dislikes\n### Food\n# Important Details\n# Gift Ideas\n"


def until(condition, seconds=90):
    """The condition's value, once it is true."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)
    return value


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def new_client(**options):
    return httpx.Client(timeout=90, trust_env=False, verify=False, **options)  # plain HTTP, so no certificates to load


@dataclass
class Doors:
    pipeline: Pipeline
    supervisor: Supervisor
    services: dict
    client: httpx.Client

    @property
    def url(self):
        return until(lambda: self.services["webhook"].url)

    @property
    def outbox(self):
        return self.pipeline.workspace.journal.outbox

    def post(self, text=None, *, token=TOKEN, headers=(), **body):
        body = body or {"json": {"text": text}}
        headers = ({"Authorization": f"Bearer {token}"} if token else {}) | dict(headers)
        return self.client.post(f"{self.url}/command", headers=headers, **body)

    def commands(self):
        """Everything journalled, oldest first."""
        return [entry.command for entry in self.pipeline.workspace.journal.newest_first()][::-1]

    def failure(self, name):
        def detail():
            health = self.supervisor.health()[name]
            return None if health.ok or health.detail == RECONNECTING else health.detail

        return until(detail)


@pytest.fixture
def start_doors(open_pipeline, monkeypatch):
    """start_doors({"dotted.setting": value}) opens the doors, with TOKEN as the webhook's token unless told not to."""
    started = []
    monkeypatch.setattr("notes_connector.core.services.FIRST_RETRY_SECONDS", 0.1)

    def start(settings=(), *, transcriber=None, token=TOKEN, port=0, examine=lambda workspace: ()):
        update_settings(Home.find(), {"webhook.wait_seconds": 80} | dict(settings))
        if token:
            monkeypatch.setenv("INMYNOTES_WEBHOOK_TOKEN", token)
        pipeline, supervisor = open_pipeline(), Supervisor()
        checks = partial(examine, pipeline.workspace)
        services = open_doors(pipeline, transcriber=transcriber, health=supervisor.health, port=port, examine=checks)
        supervisor.start(services)
        started.append(Doors(pipeline, supervisor, {service.name: service for service in services}, new_client()))
        return started[-1]

    yield start
    for doors in started:
        doors.client.close()
        doors.supervisor.stop(60)
