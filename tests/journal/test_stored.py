"""What each released version stored still opens whole. The folders in tests/stored are never edited."""

import shutil
import sqlite3
from contextlib import closing

import pytest

from notes_connector.config.home import Home
from notes_connector.config.settings import CONFIG_VERSION
from notes_connector.core.messages import OWNER_AT_TERMINAL, Command
from notes_connector.journal.database import FILE_NAME
from notes_connector.journal.migrations import SCHEMA_VERSION
from tests.conftest import ROOT


@pytest.fixture(params=range(1, max(SCHEMA_VERSION, CONFIG_VERSION) + 1))
def stored(request, home, vault, open_pipeline):
    stored = ROOT / "tests" / "stored"
    folder = stored / str(min(request.param, SCHEMA_VERSION))
    shutil.copy(stored / str(min(request.param, CONFIG_VERSION)) / "config.toml", home)
    shutil.copytree(folder / "vault", vault, dirs_exist_ok=True)
    (journal := Home.find().journal_folder(vault)).mkdir(parents=True)
    with closing(sqlite3.connect(journal / FILE_NAME)) as connection:
        connection.executescript((folder / "journal.sql").read_text())
    return open_pipeline()


def test_its_settings_history_lessons_and_notices_are_there(stored):
    settings, journal = stored.workspace.settings, stored.workspace.journal
    assert (settings.date_order, settings.private_folders) == ("mdy", ("Diary",))
    ids = [entry.command.id for entry in stored.history(OWNER_AT_TERMINAL)]
    assert ids == ["pending", "asked", "set", "added", "taught", "said"]
    assert len(journal.lessons("heading")) == 1
    assert journal.outbox.claim("page", bool).text == "Renew the passport"


def test_its_pending_command_question_and_undo_records_still_work(vault, stored):
    assert stored.handle(Command(text="Dan Roy", answers="asked")).status == "saved"
    for command_id in ("added", "set"):
        assert stored.handle(Command(plans=({"type": "undo", "command": command_id},))).status == "undone"
    assert (vault / "People/Tom.md").read_text() == "## Likes\n### Food\n- Fado\n### Music\n- Ska\n"
    assert "- Chess" in (vault / "People/Dan Roy.md").read_text()
