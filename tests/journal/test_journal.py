import sqlite3
from contextlib import closing
from datetime import datetime, timedelta

import pytest

from notes_connector.core.errors import NotesError
from notes_connector.core.messages import Command, Notice, Reply, Status
from notes_connector.journal.database import FILE_NAME
from notes_connector.journal.journal import Journal
from notes_connector.journal.migrations import SCHEMA_VERSION
from notes_connector.journal.outcomes import Outcome


@pytest.fixture
def journal(tmp_path):
    with closing(Journal(tmp_path / "journal")) as opened:
        yield opened


def test_a_damaged_journal_is_set_aside_with_a_message(tmp_path, caplog):
    (tmp_path / FILE_NAME).write_bytes(b"not a database" * 500)
    with closing(Journal(tmp_path)) as journal:
        assert journal.entry(journal.queue.accept(Command(text="hello"))).command.text == "hello"
    (kept,) = tmp_path.glob("journal.damaged-*.sqlite3")
    assert kept.read_bytes() == b"not a database" * 500
    assert str(kept) in caplog.text


@pytest.mark.parametrize("garbled", [b'"text":\xff\xfe', b'"text"::h'])
def test_damage_inside_a_record_is_set_aside_too(tmp_path, garbled):
    with closing(Journal(tmp_path)) as journal:
        journal.queue.accept(Command(text="hello"))
    (tmp_path / FILE_NAME).write_bytes((tmp_path / FILE_NAME).read_bytes().replace(b'"text":"h', garbled))
    with closing(Journal(tmp_path)) as journal:
        assert list(journal.newest_first()) == []
    assert len(list(tmp_path.glob("journal.damaged-*.sqlite3"))) == 1


def test_damage_past_the_header_is_set_aside_when_it_is_met(tmp_path):
    Journal(tmp_path).close()
    whole = (tmp_path / FILE_NAME).read_bytes()
    (tmp_path / FILE_NAME).write_bytes(whole[:4096] + b"\xa5" * (len(whole) - 4096))
    with closing(Journal(tmp_path)) as journal:
        assert journal.entry(journal.queue.accept(Command(text="hello")))
    assert list(tmp_path.glob("journal.damaged-*.sqlite3"))


def test_a_newer_journal_is_refused_and_left_alone(tmp_path):
    with closing(sqlite3.connect(tmp_path / FILE_NAME)) as connection:
        connection.execute(f"PRAGMA user_version = {SCHEMA_VERSION + 1}")
    before = (tmp_path / FILE_NAME).read_bytes()
    with pytest.raises(NotesError, match="newer"):
        Journal(tmp_path)
    assert (tmp_path / FILE_NAME).read_bytes() == before


def test_a_conversation_lasts_ten_minutes_from_its_last_message(journal):
    start = datetime.now().astimezone()
    for minute in (0, 11, 20, 29):
        command = Command(text=str(minute), sent_at=start + timedelta(minutes=minute))
        journal.queue.finish(journal.queue.accept(command), Outcome(reply=Reply(status=Status.SAVED, text="")))
    recent = journal.conversation(Command(sent_at=start + timedelta(minutes=38)))
    assert [entry.command.text for entry in recent] == ["29", "20", "11"]
    assert journal.conversation(Command(sent_at=start + timedelta(minutes=40))) == ()


def test_a_notice_is_delivered_by_one_door_once(journal):
    outbox, notice = journal.outbox, Notice(key="k", text="Hello", kind="alert")
    assert outbox.put(notice)
    assert outbox.claim("telegram", bool) == notice
    assert outbox.claim("page", bool) is None
    outbox.release("k")
    assert outbox.claim("page", bool) == notice
    outbox.delivered("k")
    outbox.release("k")
    assert not outbox.put(notice)
    assert outbox.claim("page", bool) is None


def test_a_notice_keeps_to_its_doors_and_times(journal):
    now, hour = datetime.now().astimezone(), timedelta(hours=1)
    for key, fields in enumerate([{"not_before": now + hour}, {"expires_at": now - hour}, {"doors": ("page",)}]):
        journal.outbox.put(Notice(key=str(key), text="", kind="alert", **fields))
    assert journal.outbox.claim("telegram", bool) is None
    assert journal.outbox.claim("page", bool).key == "2"
