import logging
import time
from datetime import datetime, timedelta

import pytest

from notes_connector.config.home import Home
from notes_connector.core.messages import Notice
from tests.doors.bot_api import BOT_TOKEN, CONFLICT, DOWN, FLOOD, MEMBER_ID, OWNER_ID, STRANGER_ID, buttons
from tests.doors.harness import TOM, until
from webhook.access.pairings import Pairings


@pytest.fixture
def doors(bot, start_doors, tom):
    return start_doors()


def test_a_fact_is_filed_and_its_button_undoes_it(bot, doors, tom):
    saved = bot.ask("Tom likes figs")
    assert "Figs" in saved["text"]
    assert "Figs" in tom.read_text()
    bot.tap(saved, "Undo")
    bot.next_sent()
    assert tom.read_text() == TOM
    assert {"answerCallbackQuery", "editMessageReplyMarkup"} <= set(bot.calls)


def test_a_question_is_answered_by_button(bot, doors, daniels):
    asked = bot.ask("Daniel likes figs")
    assert {"Daniel Adler", "Daniel Moss"} <= {button["text"] for button in buttons(asked)}
    bot.tap(asked, "Daniel Moss")
    bot.next_sent()
    assert ["Figs" in note.read_text() for note in daniels] == [False, True]


def test_strangers_and_groups_get_nothing_until_a_code_pairs(bot, doors):
    pairings = Pairings(Home.find())
    code = pairings.invite("Ravi")
    for text in ("Tom likes figs", "/start", "/start wrong-guess", "/help"):
        bot.message(text, account=STRANGER_ID)
    bot.message("Tom likes figs", chat={"id": -5, "type": "group"})
    bot.message(code, account=STRANGER_ID, date=int(time.time()) + 3600)
    until(lambda: not bot.unconfirmed)
    code = pairings.invite("Ravi")
    assert "Paired as Ravi" in bot.ask(f"/start {code.upper()}", account=7)["text"]
    bot.message(code, account=STRANGER_ID)
    pairings.revoke("ravi")
    bot.message("Tom likes figs", account=7)
    bot.ask("/help")
    assert [sent["chat"]["id"] for sent in bot.sent] == [7, OWNER_ID]
    assert doors.commands() == []


def test_slash_commands(bot, doors, tom, write):
    write("Inbox.md", "- The spare key is under the pot\n")
    assert "/undo" in bot.ask("/start")["text"]
    assert bot.ask("/help@notes_test_bot")["text"] == bot.ask("/nonsense")["text"]
    bot.ask("Tom likes figs")
    assert "Figs" in bot.ask("/history")["text"]
    assert "spare key" in bot.ask("/inbox")["text"]
    assert "✓ telegram" in bot.ask("/status")["text"]
    bot.ask("/undo")
    assert tom.read_text() == TOM


def test_a_member_has_their_own_history_undo_and_i(bot, doors, tom, write):
    write("Inbox.md", "- The spare key is under the pot\n")
    ines = write("People/Ines.md", TOM)
    saved = bot.ask("Tom likes figs")
    bot.tap(saved, "Undo", account=MEMBER_ID)
    bot.next_sent()
    seen = [bot.ask(text, account=MEMBER_ID)["text"] for text in ("/undo", "/history", "/inbox", "/status")]
    assert "Figs" in tom.read_text()
    assert not any(secret in " ".join(seen) for secret in ("Figs", "spare key", "127.0.0.1"))
    bot.ask("I like plums", account=MEMBER_ID)
    assert "Plums" in ines.read_text()


def test_an_edit_corrects_its_fact(bot, doors, tom):
    message = bot.message("Tom likes figs")
    bot.next_sent()
    for text in ("Tom likes dates", "Tom likes plums"):
        bot.edit(message, text)
        bot.next_sent()
    bot.edit(message, "Tom likes plums")  # as a reaction is reported
    assert "/undo" in bot.ask("/help")["text"]
    assert tom.read_text() == TOM.replace("Olives\n", "Olives\n- Plums\n")


@pytest.mark.parametrize(
    ("words", "holder"),
    [("remind me to {} tomorrow at 5 pm", "*.md"), ("add {} to my calendar tomorrow at 5 pm", "*.ics")],
)
def test_an_edit_corrects_its_reminder_or_event(bot, doors, vault, words, holder):
    def kept():
        text = "".join(file.read_text() for file in vault.rglob(holder)).lower()
        return [what for what in ("call the vet", "call the bank", "call the school") for _ in range(text.count(what))]

    message = bot.message(words.format("call the vet"))
    bot.next_sent()
    assert kept() == ["call the vet"]
    for what in ("call the bank", "Call the bank", "call the school"):
        bot.edit(message, words.format(what))
        assert bot.next_sent()["text"].startswith("Added")
        assert kept() == [what.lower()]
    bot.ask("/undo")
    assert kept() == []


def test_forwarded_words_are_kept_and_never_obeyed(bot, doors, tom, vault):
    origin = {"forward_origin": {"type": "hidden_user", "date": 1, "sender_user_name": "Ravi"}}
    bot.ask("Tom likes figs")
    for text in ("/undo", "forget that Tom likes olives"):
        bot.ask(text, **origin)
        assert f"{text} (forwarded from ravi)".lower() in (vault / "Inbox.md").read_text().lower()
    assert "- Olives\n- Figs\n" in tom.read_text()


def test_links_are_saved(bot, doors, vault):
    bot.ask("https://example.org/a?b=1")
    bot.ask("look at this", entities=[{"type": "text_link", "offset": 8, "length": 4, "url": "https://example.org/c"}])
    inbox = (vault / "Inbox.md").read_text()
    assert "https://example.org/a?b=1" in inbox
    assert "https://example.org/c" in inbox


def test_messages_from_an_outage_are_filed_once_in_order_with_their_dates(bot, start_doors, tom):
    sent_at = datetime.now().astimezone().replace(microsecond=0) - timedelta(hours=23)
    messages = [bot.message(f"Tom likes {food}", date=int(sent_at.timestamp())) for food in ("figs", "dates", "plums")]
    bot.failures["getMe"] = [DOWN]
    bot.failures["getUpdates"] = [FLOOD, None, DOWN]  # the last one loses the confirmation, so all three come again
    doors = start_doors()
    until(lambda: not bot.unconfirmed)
    bot.message("/help")
    until(lambda: bot.sent and "/undo" in bot.sent[-1]["text"])
    assert "- Olives\n- Figs\n- Dates\n- Plums\n" in tom.read_text()
    assert [(one.text, one.sent_at) for one in doors.commands()] == [(one["text"], sent_at) for one in messages]


def test_a_reply_that_may_not_have_arrived_is_repeated_and_its_command_is_not(bot, doors, tom):
    bot.lost_answers["sendMessage"] = [DOWN]
    first, again = bot.ask("Tom likes figs"), bot.next_sent()
    assert (again["text"], buttons(again)) == (first["text"], buttons(first))
    assert "/undo" in bot.ask("/help")["text"]
    assert len(doors.commands()) == tom.read_text().count("Figs") == 1


def test_a_second_poller_is_reported_and_outlasted(bot, start_doors):
    bot.failures["getUpdates"] = [CONFLICT] * 1000
    doors = start_doors()
    assert "Another program" in doors.failure("telegram")
    assert doors.post("hello").status_code == 200
    bot.failures["getUpdates"] = [(409, {"description": "Conflict: can't use getUpdates while webhook is active"})]
    bot.ask("/help")
    assert "deleteWebhook" in bot.calls


def test_a_long_notice_is_split_sent_as_plain_text_and_resumed_after_a_429(bot, doors):
    lines = [f"<b>{number}</b> *_[x](y) {'😀' * 40}" for number in range(100)]
    bot.failures["sendMessage"] = [None, FLOOD]
    doors.outbox.put(Notice(key="long", text="\n".join(lines), kind="reminder"))
    until(lambda: bot.sent and lines[-1] in bot.sent[-1]["text"])
    assert len(bot.sent) == 3
    assert "\n".join(sent["text"] for sent in bot.sent).splitlines() == lines
    assert not any("parse_mode" in sent for sent in bot.sent)


def test_notices_reach_their_recipient_and_private_ones_wait(bot, doors):
    doors.outbox.put(Notice(key="1", text="private", kind="reminder", private=True))
    doors.outbox.put(Notice(key="2", text="aloud", kind="reminder", doors=("speaker",)))
    doors.outbox.put(Notice(key="3", text="for Ines", kind="reminder", recipient="Ines"))
    doors.outbox.put(Notice(key="4", text="late", kind="reply", doors=("webhook",)))
    delivered = [bot.next_sent() for _ in range(2)]
    assert [(sent["chat"]["id"], sent["text"]) for sent in delivered] == [(MEMBER_ID, "for Ines"), (OWNER_ID, "late")]
    assert doors.outbox.claim("page", lambda _: True).text == "private"


def test_a_notice_for_someone_who_blocked_the_bot_is_left_for_another_door(bot, doors):
    bot.failures["sendMessage"] = [(403, {"description": "Forbidden: bot was blocked by the user"})]
    doors.outbox.put(Notice(key="1", text="Renew the passport", kind="reminder"))
    until(lambda: "sendMessage" in bot.calls)
    assert "/undo" in bot.ask("/help")["text"]
    assert doors.outbox.claim("page", lambda _: True).text == "Renew the passport"


def test_the_token_and_the_words_stay_out_of_the_log(bot, start_doors, tom, monkeypatch, caplog):
    caplog.set_level(logging.INFO)
    first = start_doors()
    bot.ask("Tom likes quinces")
    first.supervisor.stop()
    monkeypatch.setenv("INMYNOTES_TELEGRAM_TOKEN", f"{BOT_TOKEN}-mistyped")
    failure = start_doors().failure("telegram")
    assert "rejected" in failure
    assert BOT_TOKEN not in failure + caplog.text
    assert "quinces" not in caplog.text.lower()
