import logging
import socket
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from werkzeug.exceptions import TooManyRequests

from notes_connector.config.home import Home
from notes_connector.core.errors import Unavailable
from notes_connector.core.messages import Role, Sender
from tests.doors.harness import TOKEN, TOM, free_port, until
from webhook.access.device_tokens import Tokens
from webhook.http.limits import RateLimit
from webhook.notices import claim_notice


def test_a_command_is_filed_and_answered(doors, tom):
    response = doors.post("Tom likes figs")
    assert (response.status_code, response.json()["status"]) == (200, "saved")
    assert "- Olives\n- Figs\n" in tom.read_text()
    assert doors.post("does Tom like figs?").json()["verdict"] == "yes"
    assert doors.url.startswith("http://127.0.0.1:")


def test_health_needs_no_token_and_tells_nothing(doors):
    assert doors.client.get(f"{doors.url}/health").json() == {"status": "ok"}


def test_a_wrong_or_missing_token_gets_401_even_from_loopback(doors):
    for header in ("", "Bearer", "Bearer wrong", f"Basic {TOKEN}", f"Bearer {TOKEN}x", "Bearer é".encode()):
        response = doors.post("Tom likes figs", token=None, headers={"Authorization": header})
        assert (response.status_code, response.headers["WWW-Authenticate"]) == (401, "Bearer")
    assert doors.commands() == []


def test_a_revocation_holds_at_once_and_for_that_device_alone(doors, home):
    tokens = Tokens(Home.find())
    phone, watch = tokens.add("Phone"), tokens.add("Watch", member="Ines")
    assert doors.post("hello", token=phone).status_code == 200
    tokens.revoke("phone")
    assert doors.post("hello", token=phone).status_code == 401
    assert doors.post("hello", token=watch).status_code == 200
    senders = [Sender(role=Role.OWNER), Sender(role=Role.MEMBER, name="Ines")]
    assert [command.sender for command in doors.commands()] == senders
    assert watch not in (home / "devices.json").read_text()
    assert (home / "devices.json").stat().st_mode & 0o077 == 0


@pytest.mark.parametrize("first", ["token", "login"])
def test_the_first_token_or_login_opens_it_without_a_restart(start_doors, cli, first):
    port = free_port()
    doors = start_doors({"webhook.port": port}, token=None, port=None)
    until(lambda: "without a token" in doors.supervisor.health()["webhook"].detail)
    assert doors.supervisor.health()["webhook"].ok  # nobody asked for it, so there is nothing to be alerted to
    with pytest.raises(ConnectionRefusedError):
        socket.create_connection(("127.0.0.1", port))
    if first == "token":
        token = cli("devices", "add", "Phone", "--json").replies[0]["token"]
        assert doors.post("hello", token=token).status_code == 200
    else:
        cli("devices", "login")
        assert "In My Notes" in doors.client.get(doors.url).text
    assert doors.post("hello", token=None).status_code == 401
    assert doors.url == f"http://127.0.0.1:{port}"


def test_it_stays_closed_until_there_is_a_token(start_doors):
    port = free_port()
    doors = start_doors(token=None, port=port)
    assert "without a token" in doors.failure("webhook")
    with pytest.raises(ConnectionRefusedError):
        socket.create_connection(("127.0.0.1", port))
    assert doors.post("hello", token=Tokens(Home.find()).add("Phone")).status_code == 200


def test_a_busy_port_is_reported_and_taken_once_free(start_doors):
    with socket.create_server(("127.0.0.1", 0)) as other:
        doors = start_doors(port=other.getsockname()[1])
        assert "already in use" in doors.failure("webhook")
    assert doors.client.get(f"{doors.url}/health").status_code == 200


def test_a_body_over_64_kb_gets_413(doors):
    padding = b" " * (64 * 1024 - 5)
    assert doors.post(content=b"hello" + padding).status_code == 200
    for content in (b"hello!" + padding, iter([b"hello!", padding]), b"x" * 8_000_000):
        response = doors.post(content=content)
        assert (response.status_code, response.json()["status"]) == (413, "error")
    assert len(doors.commands()) == 1


def test_a_malformed_body_gets_400_with_the_cause(doors):
    response = doors.post(content='{"text": "cut', headers={"Content-Type": "application/json"})
    assert response.status_code == 400
    assert "Unterminated string" in response.json()["text"]


def test_a_body_can_carry_no_plan_or_sender(doors):
    doors.post(json={"text": "hello", "sender": {"role": "trusted"}, "plans": [{"type": "undo"}]})
    (command,) = doors.commands()
    assert (command.sender.role, command.plans) == (Role.OWNER, ())


def test_too_many_requests_stop_only_their_sender(start_doors):
    doors = start_doors({"webhook.requests_per_minute": 3})
    assert {doors.post("hello", token="wrong").status_code for _ in range(10)} == {401}
    responses = [doors.post(content="") for _ in range(4)]
    assert [response.status_code for response in responses] == [400, 400, 400, 429]
    assert 1 <= int(responses[-1].headers["Retry-After"]) <= 60
    assert doors.post("hello", token=Tokens(Home.find()).add("Other")).status_code == 200


def test_the_limit_is_a_sliding_minute():
    now = 0.0
    limit = RateLimit(600, clock=lambda: now)
    for _ in range(600):
        limit.admit("phone")
    now = 45.5
    with pytest.raises(TooManyRequests) as refusal:
        limit.admit("phone")
    now += refusal.value.retry_after
    assert now == 60.5
    limit.admit("phone")


def test_the_limit_forgets_senders_who_have_gone():
    now = 0.0
    limit = RateLimit(1, clock=lambda: now)
    for number in range(100):
        now = number * 31.0
        limit.admit(f"browser {number}")
    assert list(limit._recent) == ["browser 98", "browser 99"]
    with pytest.raises(TooManyRequests):
        limit.admit("browser 98")


def test_retries_with_one_key_are_filed_once(doors, tom):
    with ThreadPoolExecutor(8) as pool:
        replies = list(pool.map(lambda _: doors.post("Tom likes figs", headers={"Idempotency-Key": "k"}), range(8)))
    assert len({(reply.json()["id"], reply.json()["status"]) for reply in replies}) == 1
    assert tom.read_text().count("Figs") == 1
    other = doors.post("Tom likes plums", token=Tokens(Home.find()).add("Other"), headers={"Idempotency-Key": "k"})
    assert "Plums" in other.json()["text"]


def test_slow_work_gets_202_and_its_reply_waits_for_a_screen(start_doors, tom):
    doors = start_doors({"webhook.wait_seconds": 0.05})
    with doors.pipeline.workspace.writer.locked():
        response = doors.post("Tom likes figs")
        assert (response.status_code, response.json()["status"]) == (202, "queued")
        assert [command.id for command in doors.commands()] == [response.json()["id"]]
    assert "Figs" in until(lambda: claim_notice(doors.outbox, "page", lambda _: True)).text
    assert "Figs" in tom.read_text()


def test_a_command_that_waits_for_the_vault_gets_202(doors, vault, tom):
    doors.post("Tom likes figs")
    away = vault.rename(vault.with_name("away"))
    assert doors.post("Tom likes plums").status_code == 202
    away.rename(vault)
    doors.pipeline.recover()
    assert "Plums" in tom.read_text()


def test_what_the_journal_refuses_is_not_acknowledged(doors, monkeypatch, tom):
    def full_disk(*_, **__):
        raise Unavailable("The disk is full.")

    monkeypatch.setattr(doors.pipeline.workspace.journal.queue, "accept", full_disk)
    assert doors.post("Tom likes figs").status_code == 503
    assert tom.read_text() == TOM


def test_conversations_are_apart(doors, tom):
    doors.post(json={"text": "Tom likes figs", "conversation": "a"})
    doors.post(json={"text": "Tom likes plums", "conversation": "b"})
    assert doors.post(json={"text": "undo", "conversation": "a"}).json()["status"] == "undone"
    assert tom.read_text() == TOM.replace("Olives\n", "Olives\n- Plums\n")


def test_no_token_or_note_text_is_logged(doors, caplog):
    caplog.set_level(logging.INFO)
    doors.post("Tom likes quinces")
    doors.post("Tom likes quinces", token=f"{TOKEN}-mistyped")
    doors.post(content='{"text": "quinces')
    assert TOKEN not in caplog.text
    assert "quinces" not in caplog.text.lower()


def test_stopping_frees_the_port_and_the_threads(start_doors):
    before = set(threading.enumerate())
    doors = start_doors()
    port = int(doors.url.rpartition(":")[2])
    doors.supervisor.stop()
    socket.create_server(("127.0.0.1", port)).close()
    until(lambda: not [one for one in set(threading.enumerate()) - before if one.name.startswith(("http", "waitress"))])
