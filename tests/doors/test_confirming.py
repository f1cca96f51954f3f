"""Mail is confirmed by a button, and leaves through real IMAP and SMTP servers."""

from datetime import datetime, timedelta

import pytest
from playwright.sync_api import expect

from notes_connector.core.messages import ROOM, Command
from tests.actions.conftest import certificate, dovecot, mail, talk
from tests.doors.bot_api import MEMBER_ID, buttons
from tests.doors.harness import until

__all__ = ["certificate", "dovecot", "mail", "talk"]

LATE = "email Tom that the train is late"
SENT_ONCE = [(["tom@example.com"], "The train is late.")]


@pytest.fixture
def chat(bot, mail, start_doors):
    return start_doors()


@pytest.fixture
def doors(mail, start_doors):
    return start_doors()


def sent(mail):
    return [(recipients, message.get_content().strip()) for recipients, message in mail.smtp.received]


def ask_in_the_room(doors, **fields):
    reply = doors.pipeline.handle(Command(text=LATE, sender=ROOM, door="microphone", **fields))
    assert reply.status == "question"


def test_telegrams_yes_sends_once_however_often_it_is_tapped(chat, bot, mail):
    asked = bot.ask(LATE)
    assert "tom@example.com" in asked["text"]
    assert [button["text"] for button in buttons(asked)] == ["Yes", "No"]
    bot.ask("Farah likes plums")
    assert sent(mail) == []
    bot.tap(asked, "Yes")
    bot.tap(asked, "Yes")
    done, refused = bot.next_sent(), bot.next_sent()
    assert "Sent" in done["text"]
    assert buttons(done) == []
    assert "no longer open" in refused["text"]
    assert sent(mail) == SENT_ONCE


def test_telegrams_no_is_final(chat, bot, mail):
    asked = bot.ask(LATE)
    bot.tap(asked, "No")
    bot.tap(asked, "Yes")
    assert "I won't" in bot.next_sent()["text"]
    assert "no longer open" in bot.next_sent()["text"]
    assert sent(mail) == []


def test_a_late_tap_sends_nothing(chat, bot, mail):
    asked = bot.ask(LATE, date=int((datetime.now() - timedelta(hours=1)).timestamp()))
    bot.tap(asked, "Yes")
    assert "expired" in bot.next_sent()["text"]
    assert sent(mail) == []


def test_an_edit_takes_back_the_mail_that_was_asked_about(chat, bot, mail):
    message = bot.message("email Yuki that the bus is early")
    mistaken = bot.next_sent()
    bot.edit(message, LATE)
    corrected = bot.next_sent()
    bot.tap(corrected, "Yes")
    bot.tap(mistaken, "Yes")
    assert "Sent" in bot.next_sent()["text"]
    assert "no longer open" in bot.next_sent()["text"]
    assert sent(mail) == SENT_ONCE


def test_an_edit_is_no_answer_to_the_question_that_it_replaces(chat, bot, mail):
    message = bot.message("email Tom")
    assert bot.next_sent()["text"] == "What should it say?"
    bot.edit(message, LATE)
    bot.tap(bot.next_sent(), "Yes")
    bot.next_sent()
    assert sent(mail) == SENT_ONCE


def test_the_rooms_mail_waits_for_the_owners_tap_and_not_a_members(chat, bot, mail):
    ask_in_the_room(chat)
    asked = bot.next_sent()
    bot.tap(asked, "Yes", account=MEMBER_ID)
    assert "no longer open" in bot.next_sent()["text"]
    assert sent(mail) == []
    bot.tap(asked, "Yes")
    assert "Sent" in bot.next_sent()["text"]
    assert sent(mail) == SENT_ONCE


def test_a_typed_yes_answers_only_the_chats_own_question(chat, bot, mail):
    ask_in_the_room(chat)
    assert "Answer with the buttons" in bot.next_sent()["text"]
    bot.ask("yes")
    assert sent(mail) == []
    bot.ask(LATE)
    bot.ask("yes")
    assert sent(mail) == SENT_ONCE


def test_the_pages_no_sends_nothing_and_its_yes_sends_once(doors, open_page, mail):
    page = open_page(doors)
    for label, outcome, expected in (("No", "I won't", []), ("Yes", "Sent", SENT_ONCE)):
        page.get_by_label("Message").fill(LATE)
        page.keyboard.press("Enter")
        question = page.locator(".answer").filter(has=page.get_by_role("button", name=label, exact=True))
        expect(question).to_contain_text("tom@example.com")
        assert sent(mail) == []
        question.get_by_role("button", name=label, exact=True).dblclick()
        expect(page.locator(".answer").last).to_contain_text(outcome)
        expect(page.locator(".answer .choice")).to_have_count(0)
        assert sent(mail) == expected
    assert [command.text for command in doors.commands()] == [LATE, "No", LATE, "Yes"]


def test_the_rooms_mail_is_confirmed_from_the_pages_notice(doors, open_page, mail):
    page = open_page(doors)
    ask_in_the_room(doors)
    page.mouse.move(300, 300)
    notices = page.get_by_role("log")
    expect(notices).to_contain_text("tom@example.com")
    assert sent(mail) == []
    notices.get_by_role("button", name="Yes").click()
    expect(page.get_by_role("status")).to_contain_text("Sent")
    expect(notices).to_be_empty()
    assert sent(mail) == SENT_ONCE


def test_a_notice_goes_once_its_question_is_answered_elsewhere(doors, open_page, mail):
    page = open_page(doors)
    ask_in_the_room(doors)
    page.mouse.move(300, 300)
    expect(page.get_by_role("log")).to_contain_text("Please confirm")
    page.get_by_role("navigation").get_by_role("link", name="Inbox").click()
    page.get_by_role("region", name="Inbox").get_by_role("button", name="Yes").click()
    assert until(lambda: sent(mail)) == SENT_ONCE
    expect(page.get_by_role("log")).to_be_empty()
