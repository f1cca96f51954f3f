import json
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from notes_connector.config.home import Home
from tests.doors.harness import TOKEN, until
from tests.doors.twilio import AUTH_TOKEN, OWNER_NUMBER, text_to
from webhook.access.login import Login

NGROK_TOKEN = "ngrok-token-for-tests"


@pytest.fixture
def settings(tmp_path, monkeypatch):
    program = tmp_path / "ngrok"
    program.write_text(f'#!/bin/sh\nexec "{sys.executable}" "{Path(__file__).with_name("ngrok_agent.py")}" "$@"\n')
    program.chmod(0o755)
    monkeypatch.setenv("NGROK_AUTHTOKEN", NGROK_TOKEN)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    return {"ngrok.domain": "notes.example", "ngrok.agent": str(program)}


@pytest.fixture
def folder(home):
    return home / "data" / "ngrok"


def seen(folder):
    until((folder / "seen.json").exists)
    return json.loads((folder / "seen.json").read_text())


def test_the_agent_gets_the_domain_and_no_token_in_its_arguments(start_doors, settings, folder):
    doors = start_doors(settings)
    agent = seen(folder)
    assert agent["endpoint"]["url"] == "https://notes.example"
    assert NGROK_TOKEN not in " ".join(agent["arguments"])
    config = yaml.safe_load((folder / "ngrok.yml").read_text())["agent"]
    assert (config["authtoken"], config["inspect_db_size"]) == (NGROK_TOKEN, -1)
    assert (folder / "ngrok.yml").stat().st_mode & 0o077 == 0
    doors.supervisor.stop()
    with pytest.raises(ProcessLookupError):
        os.kill(agent["pid"], 0)


def test_the_tunnel_reaches_only_command_sms_and_health(start_doors, settings, folder, tom, monkeypatch):
    monkeypatch.setenv("INMYNOTES_TWILIO_AUTH_TOKEN", AUTH_TOKEN)
    Login(Home.find()).reset()
    doors = start_doors(settings | {"sms.numbers": {OWNER_NUMBER: "owner"}})
    upstream = seen(folder)["endpoint"]["upstream"]["url"]
    assert upstream.startswith("http://127.0.0.1:")
    for path in ("/", "/static/main.js", "/api/now", "/api/session"):
        assert doors.client.get(upstream + path).status_code == 404
        assert doors.client.get(doors.url + path).status_code != 404
    assert doors.client.get(f"{upstream}/health").status_code == 200
    assert doors.client.post(f"{upstream}/command", content="hello").status_code == 401
    bearer = {"Authorization": f"Bearer {TOKEN}"}
    assert doors.client.post(f"{upstream}/command", content="hello", headers=bearer).status_code == 200
    assert text_to(doors, "hello", at=upstream).status_code == 200


def test_it_reports_a_lost_session_and_replaces_a_dead_agent(start_doors, settings, folder):
    doors = start_doors(settings)
    tunnel, first = doors.services["ngrok"], seen(folder)["pid"]
    until(lambda: "Open" in tunnel.health().detail)
    os.kill(first, signal.SIGUSR1)
    assert "reconnecting" in doors.failure("ngrok")
    os.kill(first, signal.SIGUSR2)
    until(lambda: tunnel.health().ok)
    os.kill(first, signal.SIGKILL)
    until(lambda: seen(folder)["pid"] != first)


def test_an_agent_left_by_a_crash_is_ended(start_doors, settings, folder):
    folder.mkdir(parents=True)
    (folder / "ngrok.yml").write_text("")
    arguments = [settings["ngrok.agent"], "start", "--config", folder / "ngrok.yml"]
    with subprocess.Popen(arguments, stdout=subprocess.PIPE) as orphan:
        try:
            orphan.stdout.readline()
            (folder / "agent.pid").write_text(str(orphan.pid))
            start_doors(settings)
            assert orphan.wait(60) == -signal.SIGKILL
        finally:
            orphan.kill()


def test_a_refused_token_is_explained_unquoted_and_stops_no_other_door(start_doors, settings, monkeypatch, caplog):
    monkeypatch.setenv("INMYNOTES_NGROK_TOKEN", "revoked-token")
    doors = start_doors(settings)
    failure = doors.failure("ngrok")
    assert "ERR_NGROK_107" in failure
    assert "revoked-token" not in failure + caplog.text
    assert doors.post("hello").status_code == 200


@pytest.fixture
def downloaded(settings, folder):
    """The stand-in, where our own copy of the agent is kept."""
    folder.mkdir(parents=True)
    return Path(settings.pop("ngrok.agent")).rename(folder / "ngrok")


def test_our_agent_is_updated_when_it_is_old(start_doors, settings, folder, downloaded):
    os.utime(downloaded, (0, 0))
    start_doors(settings)
    seen(folder)
    assert (folder / "updated").exists()


def test_our_agent_is_updated_when_it_is_retired_while_running(start_doors, settings, folder, downloaded):
    start_doors(settings)
    first = seen(folder)["pid"]
    assert not (folder / "updated").exists()
    (folder / "retired").touch()
    os.kill(first, signal.SIGHUP)
    until(lambda: seen(folder)["pid"] != first)


def test_a_retired_agent_of_the_users_own_is_named_as_the_cause(start_doors, settings, folder):
    folder.mkdir(parents=True)
    (folder / "retired").touch()
    failure = start_doors(settings).failure("ngrok")
    assert f"{settings['ngrok.agent']} update" in failure
    assert "token" not in failure
    assert not (folder / "updated").exists()
