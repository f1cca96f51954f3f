import re
import time

import pytest

from notes_connector.config.door_settings import DoorSettings
from notes_connector.config.home import Home
from tests.doors.harness import TOKEN, TOM, free_port
from webhook.access.login import Login
from webhook.phone_addresses import as_running, page_url

FROM_PAGE = {"X-In-My-Notes": "page"}
FIGS = {"key": "1", "text": "Tom likes figs"}


@pytest.fixture
def login():
    return Login(Home.find())


def call(doors, method, path, body=None, headers=FROM_PAGE):
    return doors.client.request(method, f"{doors.url}/api/{path}", json=body, headers=headers)


def sign_in(doors, password):
    return call(doors, "POST", "session", {"password": password})


def test_every_route_needs_the_login_and_a_token_is_not_one(doors, login):
    login.reset()
    rules = [rule for rule in doors.services["webhook"].app.url_map.iter_rules() if rule.rule.startswith("/api/")]
    guarded = [rule for rule in rules if rule.rule != "/api/session"]
    assert len(guarded) >= 7
    headers = FROM_PAGE | {"Authorization": f"Bearer {TOKEN}", "Cookie": "inmynotes_session=made-up"}
    for rule in guarded:
        method = min(rule.methods - {"HEAD", "OPTIONS"})
        assert (
            call(doors, method, re.sub("<.*?>", "1", rule.rule.removeprefix("/api/")), FIGS, headers).status_code == 401
        ), rule


def test_wrong_passwords_never_lock_the_owner_out(doors, login, home):
    password = login.reset()
    assert {sign_in(doors, f"guess {number}").status_code for number in range(30)} == {401}
    cookie = sign_in(doors, password.upper()).headers["Set-Cookie"]
    assert "HttpOnly" in cookie
    assert "SameSite=Strict" in cookie
    assert call(doors, "GET", "now").status_code == 200
    stored = (home / "web-login.json").read_text()
    assert password not in stored
    assert doors.client.cookies["inmynotes_session"] not in stored


def test_a_session_ends_by_signing_out_or_by_a_new_password(doors, login):
    password = login.reset()
    for end in (lambda: call(doors, "DELETE", "session"), login.reset):
        kept = FROM_PAGE | {"Cookie": sign_in(doors, password).headers["Set-Cookie"].partition(";")[0]}
        assert call(doors, "GET", "now", headers=kept).status_code == 200
        end()
        assert call(doors, "GET", "now", headers=kept).status_code == 401


def test_a_ticket_works_once_and_not_for_long(login, monkeypatch):
    password, used, late = login.reset(), login.new_ticket(), login.new_ticket()
    assert not login.is_signed_in(used.replace("-", ""))
    assert login.is_signed_in(login.sign_in(used))
    assert login.sign_in(used) is None
    in_an_hour = time.time() + 3600
    monkeypatch.setattr(time, "time", lambda: in_an_hour)
    assert login.sign_in(late) is None
    assert login.sign_in(password)


def test_a_request_from_another_site_is_refused_though_it_carries_the_cookie(doors, login, tom):
    sign_in(doors, login.reset())
    for headers in (
        {},
        FROM_PAGE | {"Origin": "http://other.example"},
        FROM_PAGE | {"Origin": "http://127.0.0.1:1"},
        FROM_PAGE | {"Origin": "null"},
        FROM_PAGE | {"Sec-Fetch-Site": "same-site"},
    ):
        assert call(doors, "POST", "commands", FIGS, headers).status_code == 403
    preflight = call(doors, "OPTIONS", "commands", headers={"Origin": "http://other.example"})
    assert "Access-Control-Allow-Origin" not in preflight.headers
    assert tom.read_text() == TOM
    assert call(doors, "POST", "commands", FIGS, FROM_PAGE | {"Origin": doors.url}).json()["status"] == "saved"


def test_the_page_answers_only_to_its_own_names(start_doors):
    doors = start_doors({"page.hosts": ["pi.tail1234.example"]})
    ours = ["localhost:1", "192.168.1.9:8484", "[::1]:8484", "PI.tail1234.example"]
    foreign = ["other.example", "localhost.other.example", "127.0.0.1.other.example", "[broken"]
    for path in ("/", "/api/session"):
        statuses = [doors.client.get(doors.url + path, headers=FROM_PAGE | {"Host": host}) for host in ours + foreign]
        assert [response.status_code for response in statuses] == [200] * 4 + [403] * 4


def test_only_notes_and_the_pages_own_files_can_be_read(doors, login, vault):
    (vault.parent / "outside.md").write_text("- outside")
    sign_in(doors, login.reset())
    assert call(doors, "GET", "note?file=People/Tom.md").json()["url"].startswith("obsidian://open?vault=vault")
    for file in ("../outside.md", vault.parent / "outside.md", "", "%00"):
        assert call(doors, "GET", f"note?file={file}").status_code == 404
    assert doors.client.get(f"{doors.url}/static/..%2Fapi.py").status_code == 404
    assert call(doors, "POST", "commands", {"text": "no key"}).status_code == 400


def test_an_absent_vault_shows_among_the_health(doors, login, vault):
    sign_in(doors, login.reset())
    vault.rename(vault.with_name("away"))
    health = {part["name"]: part["ok"] for part in call(doors, "GET", "now").json()["health"]}
    assert health == {"webhook": True, "vault": False}


def test_a_sign_in_link_has_the_port_that_is_being_served(start_doors, cli):
    port = free_port()
    doors = start_doors(token=None, port=port)
    doors.failure("webhook")  # it waits for a login
    assert f"http://127.0.0.1:{port}/#ticket=" in cli("devices", "login").stdout
    assert doors.url.endswith(f":{port}")
    assert page_url(as_running(Home.find(), DoorSettings())) == doors.url
    doors.supervisor.stop(60)
    assert page_url(as_running(Home.find(), DoorSettings())).endswith(":8484")
