"""`inmynotes devices`, and the doors' parts of setup and doctor."""

import re
import socket
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import closing, suppress
from xml.etree.ElementTree import parse

import httpx
import pytest
from typer.testing import CliRunner

from notes_connector.config.home import Home
from notes_connector.config.settings import update_settings
from notes_connector.core.errors import NotesError
from pi.cli.devices import devices
from pi.doctor import doors_check as doctor
from pi.setup import doors_step as setup
from pi.setup.guide import Guide
from pi.upkeep.instance import sole_daemon
from tests.doors.bot_api import OWNER_ID
from tests.doors.harness import free_port, new_client, until
from tests.doors.satellite import wyoming_settings
from webhook.access.device_tokens import Tokens
from webhook.access.login import Login
from webhook.access.pairings import Pairings
from webhook.tasker import task_file

CODE = r"\b\w{5}(?:-\w{5})+\b"


def run(*arguments):
    return CliRunner().invoke(devices, arguments, catch_exceptions=False).stdout


def set_up(answers):
    with closing(Guide(Home.find(), answers, unattended=True)) as guide:
        setup.run(guide)
        assert guide.unused_answers == {}
        return guide.settings


def test_devices_are_added_listed_and_revoked(cli):
    token = cli("devices", "add", "Watch", "--member", "Ines", "--json").replies[0]["token"]
    assert Pairings(Home.find()).redeem(re.search(CODE, run("pair", "--member", "Ines"))[0], 7, 0) == "Ines"
    run("add", "Phone")
    password = re.search(CODE, run("login"))[0]
    assert [line.split()[0] for line in run("list").splitlines()] == ["Watch", "Phone", "telegram:7", "page"]
    assert run("revoke", "ines") == "Revoked Watch, telegram:7.\n"
    assert Tokens(Home.find()).device_with(token) is None
    assert Login(Home.find()).sign_in(password)
    run("revoke", "page")
    assert Login(Home.find()).sign_in(password) is None


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (("add", "phone"), "already"),
        (("add", " "), "can't be called"),
        (("add", "Watch", "--member", "Owner"), "can't be called"),
        (("pair", "--member", "room"), "can't be called"),
        (("revoke", "nobody"), "No device"),
    ],
)
def test_a_mistake_is_explained(arguments, cause):
    run("add", "Phone")
    with pytest.raises(NotesError, match=cause):
        run(*arguments)


def test_a_damaged_file_closes_the_webhook_with_a_remedy(start_doors, home):
    (home / "devices.json").write_text("[")
    assert "damaged" in start_doors(port=None).failure("webhook")


def test_unattended_setup_opens_nothing_unasked(vault, home):
    set_up({})
    assert not [path for path in home.iterdir() if path.is_file()]


def test_setup_walks_every_door(bot, vault, monkeypatch, capsys):
    monkeypatch.setenv("INMYNOTES_NGROK_TOKEN", "ngrok")
    monkeypatch.setenv("INMYNOTES_TWILIO_AUTH_TOKEN", "twilio")
    answers = {"page.access": "network", "telegram": "yes", "ngrok.domain": "https://notes.example/", "android": "yes"}
    settings = set_up(answers | {"sms.number": "+1 (500) 555-0006", "wyoming.allowed": "192.168.1.20"})
    assert (settings.webhook.host, settings.sms.numbers) == ("0.0.0.0", {"+15005550006": "owner"})
    assert (settings.wyoming.enabled, settings.wyoming.allowed) == (True, ("192.168.1.20",))
    assert "https://notes.example/command" in task_file(Home.find()).read_text()
    shown = capsys.readouterr().out
    assert all(part in shown for part in ("█", "@notes_test_bot", "https://notes.example/sms"))
    assert Login(Home.find()).sign_in(re.search(f"ticket=({CODE})", shown)[1])


def test_setup_takes_its_name_from_tailscale(vault, tmp_path, monkeypatch, capsys):
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(NotesError, match="Tailscale isn't running"):
        set_up({"page.access": "tailscale"})
    (tmp_path / "tailscale").write_text('#!/bin/sh\necho \'{"Self": {"DNSName": "pi.tail1.example."}}\'\n')
    (tmp_path / "tailscale").chmod(0o755)
    assert set_up({"page.access": "tailscale"}).webhook.host == "127.0.0.1"
    assert "https://pi.tail1.example/#ticket=" in capsys.readouterr().out


def test_setup_waits_until_telegram_is_paired(bot, vault, monkeypatch, capsys):
    (Home.find().config / "telegram-accounts.json").unlink()
    monkeypatch.setattr(setup, "qr_code", lambda link: bot.message(f"/start {link.partition('=')[2]}") and link)
    set_up({"telegram.try": "yes"})
    assert Pairings(Home.find()).accounts() == {OWNER_ID: "owner"}
    assert "Paired." in capsys.readouterr().out


def play_task(words):
    """Send the request in the Tasker file as the phone would. None while nothing listens."""
    if not task_file(Home.find()).exists():
        return None
    request = parse(task_file(Home.find())).find(".//Action[code='339']")
    url, headers, body = (request.findtext(f"Str[@sr='arg{number}']") for number in (2, 3, 5))
    headers = dict(line.split(":", 1) for line in headers.replace("%TIMEMS", "1").splitlines())
    with suppress(httpx.ConnectError), new_client() as client:
        return client.post(url, headers=headers, content=body.replace("%VOICE", words))


@pytest.fixture
def phone_port(vault, monkeypatch):
    """As behind Tailscale's proxy, but the task is addressed straight to the listener on loopback."""
    port = free_port()
    update_settings(Home.find(), {"webhook.port": port, "webhook.wait_seconds": 80, "page.hosts": ["localhost"]})
    monkeypatch.setattr(setup, "webhook_url", lambda _: f"http://127.0.0.1:{port}")
    monkeypatch.setattr(setup, "TRIAL_SECONDS", 120)
    return port


def test_setup_waits_for_the_phones_own_request(phone_port, vault, capsys):
    other = {"Authorization": f"Bearer {Tokens(Home.find()).add('Android Watch')}"}

    def send_from_another_device():
        with suppress(httpx.ConnectError), new_client() as client:
            return client.post(f"http://127.0.0.1:{phone_port}/command", headers=other, content="note that it rains")

    with ThreadPoolExecutor(1) as terminal:
        walking = terminal.submit(set_up, {"android.try": "yes"})
        assert until(send_from_another_device).status_code == 200
        assert not wait([walking], timeout=3).done
        spoken = play_task("take this down, my phone is set up")
        walking.result()
    assert spoken.text.startswith("Saved")
    assert f"Your phone got through: {spoken.text}" in capsys.readouterr().out
    assert "phone is set up" in (vault / "Inbox.md").read_text()
    assert play_task("hello") is None  # the port is free again for `serve`


def test_setup_gives_up_on_a_silent_phone_and_its_task_works_later(phone_port, start_doors, monkeypatch, capsys):
    monkeypatch.setattr(setup, "TRIAL_SECONDS", 0)
    set_up({"android.try": "yes"})
    assert "Nothing came" in capsys.readouterr().out
    start_doors(token=None, port=None)
    assert until(lambda: play_task("take this down, my phone is set up")).text.startswith("Saved")


def test_setup_says_why_the_phone_cannot_get_through(phone_port, monkeypatch, caplog):
    monkeypatch.setattr(setup, "TRIAL_SECONDS", 0)
    with socket.create_server(("127.0.0.1", phone_port)):
        set_up({"android.try": "yes"})
    assert caplog.text.count("already in use") == 1


def test_doctor_is_silent_about_doors_that_are_off(pipeline):
    assert list(doctor.check(pipeline.workspace)) == []


def test_doctor_reaches_the_running_doors(bot, start_doors, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    doors = start_doors({"webhook.port": free_port()} | wyoming_settings(), port=None)
    until(lambda: all("Listening" in doors.services[name].health().detail for name in ("webhook", "wyoming")))
    with sole_daemon(doors.pipeline.workspace):
        assert [finding.level for finding in doctor.check(doors.pipeline.workspace)] == ["ok"] * 3
        doors.supervisor.stop()
        assert [finding.level for finding in doctor.check(doors.pipeline.workspace)] == ["failure", "ok", "failure"]


def test_doctor_gives_a_remedy_for_each_fault(bot, open_pipeline, home, monkeypatch):
    monkeypatch.setenv("INMYNOTES_TELEGRAM_TOKEN", "1:wrong")
    monkeypatch.setenv("INMYNOTES_WEBHOOK_TOKEN", "short")
    monkeypatch.delenv("NGROK_AUTHTOKEN", raising=False)
    with socket.create_server(("127.0.0.1", 0)) as other, (home / "config.toml").open("a", buffering=1) as config:
        config.write(f"[webhook]\nport = {other.getsockname()[1]}\n[ngrok]\ndomain = 'notes.example'\n")
        config.write("[sms.numbers]\n'+15005550006' = 'owner'\n[wyoming]\nenabled = true\n")
        findings = list(doctor.check(open_pipeline().workspace))
    causes = ["short enough", "already in use", "rejected", "ngrok's auth token", "Twilio's auth token", "No address"]
    assert all(cause in finding.text and finding.remedy for cause, finding in zip(causes, findings, strict=True))
