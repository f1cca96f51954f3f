from xml.etree.ElementTree import fromstring

import pytest
from twilio.request_validator import RequestValidator

from notes_connector.core.messages import Role
from tests.doors.harness import TOM
from tests.doors.twilio import AUTH_TOKEN, MEMBER_NUMBER, PUBLIC_URL, SETTINGS, report_on, text_to
from webhook.http.sms import last_block
from webhook.notices import claim_notice


@pytest.fixture
def doors(start_doors, tom, monkeypatch):
    monkeypatch.setenv("INMYNOTES_TWILIO_AUTH_TOKEN", AUTH_TOKEN)
    return start_doors(SETTINGS, token=None)


def messages(response):
    assert (response.status_code, response.headers["Content-Type"]) == (200, "text/xml; charset=utf-8")
    return [message.text for message in fromstring(response.content)]


def test_a_text_is_filed_once_however_often_it_is_retried(doors, tom):
    replies = [messages(text_to(doors, "Tom likes M&Ms <3", MessageSid="SM1", Unforeseen="é")) for _ in range(2)]
    assert replies[0] == replies[1]
    assert "M&Ms" in replies[0][0]
    assert [command.sender.role for command in doors.commands()] == [Role.SMS]
    assert tom.read_text().count("M&Ms") == 1


def test_the_signature_is_checked_against_the_public_url(doors):
    assert text_to(doors, "hello", signed_for="https://notes.example:443/sms").status_code == 200
    assert text_to(doors, "hello", signed_for=f"{PUBLIC_URL}?a=1%202", query="?a=1%202").status_code == 200
    before = doors.commands()
    forwarded = {"X-Forwarded-Host": "other.example", "X-Forwarded-Proto": "https", "Host": "other.example"}
    for wrong in (
        {"signed_for": f"{doors.url}/sms"},
        {"signed_for": "https://other.example/sms", "headers": forwarded},
        {"key": "another token"},
        {"query": "?added=1"},
        {"headers": {"X-Twilio-Signature": ""}},
        {"headers": {"X-Twilio-Signature": RequestValidator(AUTH_TOKEN).compute_signature(PUBLIC_URL, {"Body": "x"})}},
    ):
        assert text_to(doors, "Tom likes figs", **wrong).status_code == 403
    assert doors.commands() == before


def test_a_shared_key_may_sign_with_sha256(doors, monkeypatch):
    signing = {"X-Twilio-Webhooks-Signature-Settings": "key=webhooks_sharedkey_1,algorithm=HMAC_SHA256"}
    assert text_to(doors, "hello", key="shared", algorithm="HMAC_SHA256", headers=signing).status_code == 403
    monkeypatch.setenv("INMYNOTES_TWILIO_SHARED_KEY", "shared")
    assert text_to(doors, "hello", key="shared", algorithm="HMAC_SHA256", headers=signing).status_code == 200


def test_only_allowed_numbers_are_heard(doors, tom):
    assert messages(text_to(doors, "Tom likes figs", From="+15005550009")) == []
    assert (doors.commands(), tom.read_text()) == ([], TOM)
    text_to(doors, "hello", From=MEMBER_NUMBER)
    assert [(command.sender.role, command.sender.name) for command in doors.commands()] == [(Role.MEMBER, "Ines")]


def test_a_long_answer_fits_in_a_text(doors, write):
    write("Shopping List.md", "".join(f"- [ ] Item {number} {'😀' * 150}\n" for number in range(20)))
    (answer,) = messages(text_to(doors, "what's on my shopping list?"))
    assert "Item 0" in answer
    assert len(answer.encode("utf-16-le")) <= 2 * 1600


def test_a_picture_is_not_dropped_in_silence(doors):
    assert "aren't saved" in messages(text_to(doors, "", NumMedia="1"))[0]


def test_half_set_up_it_refuses_everything_and_says_why(start_doors):
    doors = start_doors(SETTINGS)
    assert "auth token is missing" in doors.failure("sms")
    assert text_to(doors, "hello", key="").status_code == 403


def told_elsewhere(doors):
    return [notice.text for notice in iter(lambda: claim_notice(doors.outbox, "page", bool), None)]


def test_a_blocked_reply_comes_by_another_door_and_the_cause_once(doors):
    responses = [text_to(doors, f"Tom likes {food}") for food in ("figs", "plums", "dates")]
    for response in (*responses[:2], responses[0]):
        report_on(doors, response, "sent")
        assert messages(report_on(doors, response, "undelivered", "30034")) == []
    cause, *replies = told_elsewhere(doors)
    assert "10DLC" in cause
    assert replies == [messages(response)[0] for response in responses[:2]]
    assert last_block(doors.pipeline.workspace)
    report_on(doors, responses[2], "delivered")
    assert (told_elsewhere(doors), last_block(doors.pipeline.workspace), len(doors.commands())) == ([], "", 3)


def test_twilios_own_words_are_not_filed_and_unsubscribing_is_explained(doors):
    assert [messages(text_to(doors, word)) for word in ("Quit", "START")] == [[], []]
    assert doors.commands() == []
    (told,) = told_elsewhere(doors)
    assert "START" in told
