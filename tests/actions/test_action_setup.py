import base64
import hashlib
import json
from contextlib import closing
from urllib.parse import parse_qsl, urlsplit

import httpx
import pytest

from notes_connector.config.home import Home
from notes_connector.core.errors import NotesError
from pi.doctor.actions_check import check
from pi.setup import actions_step
from pi.setup.guide import Guide


def set_up(answers):
    with closing(Guide(Home.find(), answers, unattended=True)) as guide:
        actions_step.run(guide)
        assert not guide.unused_answers
        return guide.settings


def test_with_no_answers_everything_stays_off(talk):
    settings = set_up({})
    assert (settings.mail.address, settings.calendar.caldav_url) == (None, None)
    assert {finding.level for finding in check(talk.pipeline.workspace)} == {"ok"}


def test_mail_is_saved_only_once_it_has_logged_in(talk, mail, monkeypatch):
    ports = {"mail.imap_port": str(mail.dovecot.port), "mail.smtp_port": str(mail.smtp.port)}
    answers = {"mail.address": "new@example.net", "mail.imap_host": "127.0.0.1", "mail.smtp_host": "127.0.0.1"} | ports
    assert set_up(answers).mail.address == "new@example.net"
    talk.configure()
    assert [finding.level for finding in check(talk.pipeline.workspace)] == ["ok"] * 4
    monkeypatch.setenv("INMYNOTES_MAIL_PASSWORD", "wrong")
    with pytest.raises(NotesError, match="refused the password"):
        set_up(answers | {"mail.address": "other@example.net"})
    assert set_up({}).mail.address == "new@example.net"
    assert [finding.level for finding in check(talk.pipeline.workspace)] == ["ok", "failure", "failure", "ok"]


def test_the_calendar_is_found_from_the_server_s_address(talk, caldav, radicale_url):
    url = talk.pipeline.workspace.settings.calendar.caldav_url
    assert set_up({"calendar.kind": "file"}).calendar.caldav_url is None
    assert set_up({"calendar.kind": "caldav", "calendar.caldav_url": radicale_url}).calendar.caldav_url == url


@pytest.mark.parametrize("pasted", [False, True])
def test_google_sign_in_by_redirect_or_by_pasting(talk, google, monkeypatch, capsys, pasted):
    consent = {}

    def user(question, default=None, **_):
        if "secret" in question:
            return "secret"
        if "Paste" not in question:
            return default
        [url] = [word for word in capsys.readouterr().out.split() if word.startswith("https://")]
        consent.update(parse_qsl(urlsplit(url).query))
        redirect = f"{consent['redirect_uri']}?code=code&state="
        assert httpx.get(f"{redirect}forged", trust_env=False).status_code == 404
        if not pasted:
            httpx.get(redirect + consent["state"], trust_env=False)
        return redirect + consent["state"] if pasted else ""

    monkeypatch.setattr("typer.prompt", user)
    answers = {
        "mail.enabled": "no",
        "weather.enabled": "no",
        "calendar.kind": "google",
        "calendar.google_client_id": "client",
    }
    with closing(Guide(Home.find(), answers, unattended=False)) as guide:
        actions_step.run(guide)
    assert (guide.secrets.get("google_refresh_token"), guide.settings.calendar.google_client_id) == (
        "refresh",
        "client",
    )
    digest = hashlib.sha256(google.grants[0]["code_verifier"].encode()).digest()
    assert base64.urlsafe_b64encode(digest).decode().rstrip("=") == consent["code_challenge"]


def test_with_nothing_set_up_from_the_command_line(cli, vault, write):
    write("People/Tom.md", "# Likes\n")
    said = [
        "put a dentist appointment in my calendar on 3 March 2031 at 2:30 pm",
        "what's in my calendar on 3 March 2031?",
        "Remind me on 5 March 2031 to renew the passport",
        "draft an email to Tom saying the train is late",
    ]
    replies = cli("chat", "--json", stdin="".join(json.dumps({"text": text}) + "\n" for text in said)).replies
    assert [reply["status"] for reply in replies] == ["done", "answered", "saved", "error"]
    assert "SUMMARY:Dentist appointment" in (vault / "Calendar.ics").read_text()
    assert "Dentist appointment from 2:30 pm" in replies[1]["text"]
    assert (vault / "Reminders.md").read_text() == "- [ ] Renew the passport 📅 2031-03-05\n"
    assert "inmynotes setup --only actions" in replies[3]["text"]
