import json
import logging
import socket
import sys
import tempfile
import threading
import time
from contextlib import closing, suppress
from http.client import HTTPConnection

import pytest

from notes_connector.core.services import Health
from pi import daemon
from pi.upkeep.logs import DiscreetFormatter
from tests.appliance.helpers import free_port, wait_for

TOKEN = "a-long-enough-token-for-this-test"


@pytest.fixture
def systemd(monkeypatch):
    """Stands where systemd would. Calling it gives the messages that came since the last call."""
    with tempfile.TemporaryDirectory() as folder, socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as channel:
        channel.bind(f"{folder}/notify")
        channel.setblocking(False)
        monkeypatch.setenv("NOTIFY_SOCKET", f"{folder}/notify")
        monkeypatch.setenv("WATCHDOG_USEC", "400000")

        def heard():
            lines = []
            with suppress(BlockingIOError):
                while True:
                    lines += channel.recv(4096).decode().splitlines()
            return lines

        yield heard


def post(port, body):
    with suppress(ConnectionError), closing(HTTPConnection("127.0.0.1", port, timeout=120)) as connection:
        headers = {"Authorization": f"Bearer {TOKEN}", "Content-Type": "application/json"}
        connection.request("POST", "/command", json.dumps(body), headers)
        return json.load(connection.getresponse())


def test_it_waits_for_the_vault_serves_and_stops_cleanly(systemd, start, vault, write, cli, monkeypatch):
    monkeypatch.setenv("INMYNOTES_WEBHOOK_TOKEN", TOKEN)
    vault.rmdir()
    port = free_port()
    serving = start("serve", "--no-microphone", "--wait-for-vault", "--port", port)
    wait_for(lambda: "STATUS=Waiting for the vault" in systemd())
    note = write("People/Tom.md", "# Likes\n")
    wait_for(lambda: "READY=1" in systemd() or serving.poll() is not None)
    assert serving.poll() is None, serving.log.read_text()
    wait_for(lambda: "WATCHDOG=1" in systemd())
    assert wait_for(lambda: post(port, {"text": "remember that Tom likes figs"}))["status"] in {"saved", "queued"}
    wait_for(lambda: "Figs" in note.read_text())
    second = cli("serve", "--no-microphone")
    assert second.returncode == 1 and "served already" in second.stderr
    assert "It is running" in cli("doctor", "--only", "service").stdout
    systemd()
    serving.terminate()
    wait_for(lambda: "STOPPING=1" in systemd())
    assert serving.wait(60) == 0
    log = serving.log.read_text()
    assert "Stopped" in log and not any(word in log.lower() for word in (TOKEN, "figs", "traceback"))


def test_a_missing_vault_is_one_line(cli, tmp_path):
    done = cli("serve", "--no-microphone", "--vault", tmp_path / "nowhere")
    assert done.returncode == 1 and len(done.stderr.splitlines()) == 1 and "nowhere" in done.stderr


def test_the_watchdog_goes_unfed_while_the_microphone_loop_hangs(systemd, pipeline, monkeypatch, caplog):
    room = daemon.RoomDoor(pipeline, daemon.Ears(pipeline.workspace))
    room.run = lambda stop: stop.wait()
    room.health = lambda: Health(False, "It is unplugged.")
    room.last_beat += 3600  # however slow the machine, it isn't hung yet
    handlers = {}
    monkeypatch.setattr(daemon, "RoomDoor", lambda *_: room)
    monkeypatch.setattr(daemon.Daemon, "_warm", lambda _: None)
    monkeypatch.setattr(daemon.signal, "signal", handlers.__setitem__)
    serving = daemon.Daemon(pipeline, port=None, microphone=True)
    thread = threading.Thread(target=serving.run, kwargs={"wait_for_vault": False})
    thread.start()
    try:
        wait_for(lambda: {"WATCHDOG=1", "STATUS=Not working: microphone"} <= set(systemd()))
        room.last_beat = time.monotonic() - daemon.HUNG_SECONDS - 1
        wait_for(lambda: "hung" in caplog.text)
        systemd()
        wait_for(lambda: caplog.text.count("hung") > 3)
        assert systemd() == []
        assert pipeline.workspace.journal.outbox.claim("page", lambda notice: "restart" in notice.text)
    finally:
        handlers[daemon.signal.SIGTERM](daemon.signal.SIGTERM, None)
        thread.join()


@pytest.mark.parametrize("verbose", [False, True])
def test_the_log_hides_secrets_and_by_default_what_errors_quote(verbose):
    try:
        raise ValueError("Tom is in debt; key hunter/22")
    except ValueError:
        secrets = "hunter%2F22 https://me:pw@example.com/bot1234567:" + "A" * 35 + " Bearer abc"
        record = logging.LogRecord("x", logging.ERROR, "", 0, "Failed: %s", (secrets,), sys.exc_info())
    line = DiscreetFormatter(["hunter/22"], verbose=verbose).format(record)
    assert "ValueError" in line and not any(secret in line for secret in ("hunter", "me:pw", "AAAA", "abc"))
    assert ("in debt" in line) == verbose
