"""A journal that is damaged, deleted or restored loses no waiting command and runs none twice."""

import resource
import shutil
import subprocess
import sys
import zipfile
from contextlib import closing

import pytest

from notes_connector.config.home import Home
from notes_connector.core.errors import NotesError
from notes_connector.core.messages import OWNER_AT_TERMINAL, Command
from notes_connector.pipeline.pipeline import Pipeline
from notes_connector.vault.backups import make_backup, restore_backup
from notes_connector.vault.workspace import Workspace
from tests.conftest import ROOT
from webhook.access.device_tokens import Tokens
from webhook.access.login import Login
from webhook.access.pairings import Pairings


def adding(item, **fields):
    return Command(plans=({"type": "memory", "file": "Log.md", "item": item},), **fields)


def opened():
    return closing(Pipeline(Workspace.open()))


DAMAGE = {
    "header": lambda whole: b"\xa5" * 100 + whole[100:],
    "first page": lambda whole: b"\xa5" * 4096 + whole[4096:],
    "an index": lambda whole: whole[:8192] + b"\xa5" * 8192 + whole[16384:],
    "the table's root": lambda whole: whole[:4096] + b"\xa5" * 4096 + whole[8192:],
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_commands_that_wait_in_a_damaged_journal_are_carried_out_once(vault, damage):
    with opened() as pipeline:
        for number in range(6):
            pipeline.handle(adding(f"Undone {number}"))
            pipeline.handle(Command(plans=({"type": "undo"},)))
        pipeline.handle(adding("One"))
        for item in ("Two", "Three"):
            pipeline.accept(adding(item))
        path = pipeline.workspace.journal.database.path
    path.write_bytes(DAMAGE[damage](path.read_bytes()))
    with opened() as pipeline:
        pipeline.handle(adding("Four"))
        told = pipeline.workspace.journal.outbox.claim("page", bool).text
    assert (vault / "Log.md").read_text() == "- One\n- Two\n- Three\n- Four\n"
    assert "damaged" in told and "say it again" in told


@pytest.mark.parametrize("pattern", ["journal.sqlite3", "journal.sqlite3-wal", "journal.sqlite3*", "."])
def test_a_journal_that_is_deleted_while_open_is_written_again(vault, pattern):
    with opened() as pipeline:
        pipeline.handle(adding("One"))
        folder = pipeline.workspace.journal.database.path.parent
        if pattern == ".":
            shutil.rmtree(folder)
        else:
            for file in folder.glob(pattern):
                file.unlink()
        pipeline.accept(adding("Two"))
        with opened() as other:
            assert len(other.history(OWNER_AT_TERMINAL)) == 2
    with opened() as pipeline:
        pipeline.recover()
    assert (vault / "Log.md").read_text() == "- One\n- Two\n"


def test_a_command_that_ran_after_the_backup_does_not_run_again(tmp_path, vault, monkeypatch):
    with opened() as pipeline:
        pipeline.accept(adding("One"))
    make_backup(tmp_path / "card.zip", None)
    with opened() as pipeline:
        pipeline.handle(adding("Two", repeat_key="sms-2"))
    (vault / "Log.md").write_text("- Tidied\n")
    assert restore_backup(tmp_path / "card.zip", None)[1] == []
    with opened() as pipeline:
        pipeline.handle(adding("Two", repeat_key="sms-2"))
    monkeypatch.setenv("INMYNOTES_HOME", str(tmp_path / "new card"))
    (held_back,) = restore_backup(tmp_path / "card.zip", None)[1]
    with opened() as pipeline:
        pipeline.recover()
    assert held_back.plans[0]["item"] == "One"
    assert (vault / "Log.md").read_text() == "- Tidied\n"


def test_what_was_revoked_after_the_backup_stays_revoked(tmp_path, vault):
    home = Home.find()
    tokens, pairings, login = Tokens(home), Pairings(home), Login(home)
    lost, kept, password = tokens.add("Lost"), tokens.add("Kept"), login.reset()
    pairings.redeem(pairings.invite("Sam"), 7, 0)
    make_backup(tmp_path / "card.zip", None)
    assert tokens.revoke("Lost") and pairings.revoke("Sam") and login.revoke("page")
    (home.config / "devices.json").unlink()
    newer = tokens.add("Newer")
    restore_backup(tmp_path / "card.zip", None)
    assert [bool(tokens.device_with(token)) for token in (lost, kept, newer)] == [False, True, True]
    assert not (pairings.accounts() or login.sign_in(password))


def test_a_backup_replaces_only_a_backup(tmp_path, vault):
    with zipfile.ZipFile(tmp_path / "photos.zip", "w") as photos:
        photos.writestr("beach.jpg", "sand")
    with pytest.raises(NotesError, match="isn't a backup"):
        make_backup(tmp_path / "photos.zip", None)
    assert b"beach.jpg" in (tmp_path / "photos.zip").read_bytes()
    for _ in range(2):
        make_backup(tmp_path / "card.zip", None)


def test_a_full_disk_is_named_with_its_remedy(vault):
    def no_room():
        resource.setrlimit(resource.RLIMIT_FSIZE, (10, 10))

    command = [sys.executable, "-B", "-m", "pi", "devices", "add", "Pixel"]
    done = subprocess.run(command, capture_output=True, text=True, cwd=ROOT, preexec_fn=no_room, check=False)
    assert done.returncode == 1 and "Free some space" in done.stderr and "Traceback" not in done.stderr
