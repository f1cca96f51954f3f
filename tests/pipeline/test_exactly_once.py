import threading
from datetime import datetime, timedelta

from notes_connector.core.messages import OWNER_AT_TERMINAL, Command
from notes_connector.pipeline.pipeline import Pipeline
from notes_connector.vault.workspace import Workspace


def adding(item, **fields):
    return Command(plans=({"type": "memory", "file": "Log.md", "item": item},), **fields)


def test_a_repeat_key_gets_the_first_reply(vault, pipeline):
    first = pipeline.handle(adding("One", repeat_key="k"))
    assert pipeline.handle(adding("Two", repeat_key="k")) == first
    assert pipeline.handle(adding("Three", repeat_key="k", door="webhook")).id != first.id
    assert (vault / "Log.md").read_text() == "- One\n- Three\n"


def test_a_command_that_another_process_holds_is_left_to_it(vault, open_pipeline):
    holder, other = open_pipeline(), open_pipeline()
    command_id = holder.accept(adding("One", repeat_key="k"))
    assert other.handle(adding("One", repeat_key="k")).status == "queued"
    assert not (vault / "Log.md").exists()
    assert holder.run(command_id).status == "saved"


def test_an_accepted_command_outlives_its_process_and_its_reply_is_sent_late(vault, open_pipeline):
    dying = Pipeline(Workspace.open())
    dying.accept(adding("One", door="telegram"))
    dying.close()
    pipeline = open_pipeline()
    pipeline.handle(adding("Two"))
    assert (vault / "Log.md").read_text() == "- One\n- Two\n"
    assert "One" in pipeline.workspace.journal.outbox.claim("telegram", bool).text


def test_nothing_pending_replays_into_another_vault(tmp_path, vault):
    dying = Pipeline(Workspace.open())
    dying.accept(adding("One"))
    dying.close()
    (other := tmp_path / "other").mkdir()
    pipeline = Pipeline(Workspace.open(other))
    pipeline.handle(adding("Two"))
    pipeline.close()
    assert (other / "Log.md").read_text() == "- Two\n"


def test_commands_wait_in_order_for_an_unmounted_vault(tmp_path, write, vault, pipeline):
    write("Log.md", "")
    pipeline.handle(adding("One"))
    vault.rename(tmp_path / "away")
    missing = pipeline.handle(adding("Two"))
    vault.mkdir()
    bare = pipeline.handle(adding("Three"))
    assert (missing.status, bare.status) == ("error", "error")
    assert "unmounted" in bare.text
    assert not list(vault.iterdir())
    (tmp_path / "away").replace(vault)
    pipeline.handle(adding("Four"))
    assert (vault / "Log.md").read_text() == "- One\n- Two\n- Three\n- Four\n"


def test_a_slow_command_is_queued_and_then_carried_out(vault, pipeline):
    with pipeline.workspace.writer.locked():
        replies = [pipeline.submit(adding("One", repeat_key="k", door="webhook"), wait=0) for _ in range(2)]
    assert [reply.status for reply in replies] == ["queued", "queued"]
    assert pipeline.submit(adding("One", repeat_key="k", door="webhook"), wait=60).status == "saved"
    assert (vault / "Log.md").read_text() == "- One\n"


def test_threads_lose_nothing(vault, pipeline):
    threads = [threading.Thread(target=pipeline.handle, args=(adding(f"Fact {n}"),)) for n in range(20)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert sorted((vault / "Log.md").read_text().splitlines()) == sorted(f"- Fact {n}" for n in range(20))


def test_a_fault_of_ours_still_keeps_the_words(vault, say, apply, monkeypatch):
    monkeypatch.setattr("notes_connector.pipeline.dispatch.Planning.propose", lambda *_: 1 / 0)
    assert say("Tom likes figs").status == "inbox"
    assert [apply(person="Tom", item="Vegan").status, apply(type="undo").status] == ["inbox", "error"]
    assert (vault / "Inbox.md").read_text() == "- Tom likes figs\n- Tom: Vegan\n"


def test_a_question_that_fails_changes_no_note(vault, apply, monkeypatch):
    monkeypatch.setattr("notes_connector.recall.recall.Recall.answer", lambda *_: 1 / 0)
    assert apply(type="retrieval", person="Tom").status == "error"
    assert not list(vault.iterdir())


def test_ignored_talk_is_forgotten_after_a_week(open_pipeline):
    pipeline = open_pipeline()
    for days in (8, 6):
        pipeline.handle(Command(text="turn off the lights", sent_at=datetime.now().astimezone() - timedelta(days)))
    assert len(open_pipeline().history(OWNER_AT_TERMINAL)) == 1


def test_a_note_that_another_program_keeps_open_is_left_to_it(vault, write, pipeline, monkeypatch):
    monkeypatch.setattr("notes_connector.vault.writer.writer.PATIENT_SECONDS", 0.05)
    with write("Log.md", "").open("a") as held:
        reply = pipeline.handle(adding("One"))
        held.write("- Theirs\n")
    assert reply.status == "inbox" and "open for writing" in reply.text
    assert [(vault / file).read_text() for file in ("Log.md", "Inbox.md")] == ["- Theirs\n", "- Log: One\n"]
