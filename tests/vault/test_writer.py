import os
import stat

import pytest

from notes_connector.core.messages import Command, Reply, Status
from notes_connector.vault.writer import atomic, renames

NOTE = "## Food\n- Figs\n"


def test_permissions_stay(write, apply):
    note = write("Pat.md", NOTE)
    note.chmod(0o640)
    apply(file="Pat.md", location=["Food"], item="Plums")
    assert note.read_text() == NOTE + "- Plums\n"
    assert stat.S_IMODE(note.stat().st_mode) == 0o640


def test_a_save_between_our_read_and_our_write_is_kept(write, pipeline):
    note = write("Pat.md", NOTE)
    saves = iter([NOTE + "- Typed by hand\n"])

    def build(draft):
        draft.write("Pat.md", draft.read("Pat.md") + "- Ours\n")
        if save := next(saves, None):
            note.write_text(save)
        return Reply(status=Status.SAVED, text="")

    pipeline.workspace.writer.commit(Command(text="x"), build)
    assert note.read_text() == NOTE + "- Typed by hand\n- Ours\n"


def test_a_save_between_our_last_check_and_our_rename_is_kept(write, apply, monkeypatch):
    note = write("Pat.md", NOTE)
    saves = iter([NOTE + "- Synced\n"])
    exchange = renames.exchange

    def exchange_after_a_sync(one, other):
        if save := next(saves, None):
            write(".syncing", save).replace(note)
        return exchange(one, other)

    monkeypatch.setattr(renames, "exchange", exchange_after_a_sync)
    apply(file="Pat.md", location=["Food"], item="Plums")
    assert note.read_text() == NOTE + "- Synced\n- Plums\n"


def test_a_note_that_is_half_saved_is_not_replaced(write):
    note, staged = write("Pat.md", NOTE), write(".staged", "ours")
    with note.open("w"), pytest.raises(atomic.ChangedMeanwhile):
        atomic.install(staged, note, b"")


def test_it_writes_where_the_file_system_has_no_checked_renames(write, vault, apply, monkeypatch):
    monkeypatch.setattr(renames, "_renameat2", None)
    note = write("Pat.md", NOTE)
    apply(file="Pat.md", location=["Food"], item="Plums")
    apply(person="Noor", item="Has a cat")
    assert note.read_text() == NOTE + "- Plums\n"
    assert "- Has a cat\n" in (vault / "People/Noor.md").read_text()


def test_a_read_only_note_sends_the_fact_to_the_inbox(write, vault, apply, monkeypatch):
    note = write("Pat.md", NOTE)
    monkeypatch.setattr(os, "access", lambda path, mode: path != note)  # root may write anything
    reply = apply(file="Pat.md", location=["Food"], item="Plums")
    assert (reply.status, note.read_text()) == ("inbox", NOTE)
    assert "Pat.md is read-only" in reply.text
    assert (vault / "Inbox.md").read_text() == "- Pat > Food: Plums\n"
