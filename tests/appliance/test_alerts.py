import shutil
from types import SimpleNamespace

import pytest

from notes_connector.core.services import Health
from pi.upkeep.alerts import MENDED_SECONDS, Alerts

HOUR = 3600


@pytest.fixture
def disk(monkeypatch):
    usage = SimpleNamespace(free=10**10)
    monkeypatch.setattr(shutil, "disk_usage", lambda _: usage)
    return usage


@pytest.fixture
def told(workspace, disk):
    """told(when, *failing) looks, as a daemon just started would, and gives what a door would then deliver."""

    def look(now, *failing, deliver=True):
        health = {name: Health(name not in failing, "Tom's note") for name in ("sync", "room", "telegram")}
        Alerts(workspace, lambda: health, microphone="room").look(now)
        texts = []
        while deliver and (notice := workspace.journal.outbox.claim("page", lambda _: True)):
            workspace.journal.outbox.delivered(notice.key)
            texts.append(notice.text)
        return texts

    return look


@pytest.mark.parametrize(
    ("part", "patience", "words"),
    [("sync", 6 * HOUR, "syncing"), ("room", 300, "microphone"), ("telegram", 1800, "telegram")],
)
def test_a_lasting_fault_is_told_once_across_restarts(told, part, patience, words):
    assert told(0, part) == told(patience - 1, part) == []
    [text] = told(patience, part)
    assert words in text and "Tom" not in text
    assert told(100 * HOUR, part) == []


def test_a_fault_that_flickers_is_one_fault_and_one_that_returns_later_is_new(told):
    told(0, "room")
    assert told(300, "room")
    assert told(310) + told(320, "room") + told(HOUR, "room") == []
    assert told(HOUR + 1) + told(HOUR + 1 + MENDED_SECONDS) + told(2 * HOUR, "room") == []
    assert told(3 * HOUR, "room")


def test_brief_faults_dont_add_up(told):
    assert not any(told(now, *(["room"] if now % 200 else [])) for now in range(0, 2000, 100))


def test_an_alert_that_nobody_heard_goes_with_its_fault(told):
    told(0, "room")
    told(300, "room", deliver=False)
    assert told(400) == told(410, "room") == []
    assert told(710, "room")


def test_a_filling_disk_a_conflict_and_a_lost_vault_are_told(told, disk, write, vault):
    write("Tom.md", "")
    disk.free = 120_000_000
    assert ["120 megabytes" in text for text in told(0)] == [True]
    write("Tom.sync-conflict-20260101-101010-ABCDEFG.md", "")
    assert ["conflict" in text for text in told(1)] == [True]
    shutil.rmtree(vault)
    assert ["can't write" in text for text in told(2) + told(HOUR)] == [True]
