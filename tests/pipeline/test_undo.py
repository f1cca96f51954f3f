import pytest

from notes_connector.core.messages import OWNER_AT_TERMINAL

NOTE = "\ufeff## Food\r\n- Figs\r\n"


def add(apply, item, **command):
    return apply(command, file="Pat.md", location=["Food"], item=item)


def test_undo_walks_back_through_the_conversation(write, apply):
    note = write("Pat.md", NOTE)
    add(apply, "Plums")
    add(apply, "Pears")
    add(apply, "Limes", conversation="elsewhere")
    assert [apply(type="undo").status for _ in range(3)] == ["undone", "undone", "unknown"]
    assert note.read_bytes().decode() == NOTE + "- Limes\r\n"


def test_undo_keeps_what_was_typed_since(write, apply):
    note = write("Pat.md", NOTE)
    add(apply, "Plums")
    write("Pat.md", "# Pat\n## Food\n- Figs\n- Plums\n- Typed\n")
    assert apply(type="undo").status == "undone"
    assert note.read_text() == "# Pat\n## Food\n- Figs\n- Typed\n"


def test_undo_says_when_the_line_is_gone(write, apply):
    note = write("Pat.md", NOTE)
    add(apply, "Plums")
    write("Pat.md", "## Food\n- Ripe plums\n")
    assert "gone from Pat" in apply(type="undo").text
    assert note.read_text() == "## Food\n- Ripe plums\n"


def test_a_note_that_we_made_goes_only_if_nothing_else_is_in_it(vault, apply):
    note = vault / "People/Noor.md"
    apply(person="Noor", item="Has a cat")
    apply(type="undo")
    assert not note.exists()
    apply(person="Noor", item="Has a cat")
    note.write_text(note.read_text() + "Typed by hand\n")
    apply(type="undo")
    assert "Typed by hand" in note.read_text()
    assert "cat" not in note.read_text()


def test_an_edited_message_replaces_its_fact_each_time(write, pipeline, apply):
    note = write("Pat.md", NOTE)
    first = add(apply, "Plums", repeat_key="1")
    add(apply, "Pears", repeat_key="2", replaces="1")
    add(apply, "Limes", repeat_key="3", replaces="1")
    assert note.read_bytes().decode() == NOTE + "- Limes\r\n"
    assert pipeline.workspace.journal.entry(first.id).undone


def test_undoing_a_correction_brings_back_the_original(write, pipeline, apply):
    note = write("Pat.md", NOTE)
    add(apply, "Plums", repeat_key="1")
    add(apply, "Pears", repeat_key="2", replaces="1")
    apply(type="undo")
    assert note.read_bytes().decode() == NOTE + "- Plums\r\n"
    assert [entry.undone for entry in pipeline.history(OWNER_AT_TERMINAL)] == [False, True, False]
    apply(type="undo")
    assert note.read_bytes().decode() == NOTE


def test_undo_follows_a_renamed_note(vault, write, apply):
    note = write("Pat.md", NOTE)
    add(apply, "Plums")
    add(apply, "Pears")
    renamed = note.rename(vault / "Patricia.md")
    assert [apply(type="undo").status for _ in range(2)] == ["undone", "undone"]
    assert renamed.read_bytes().decode() == NOTE


def test_undo_never_takes_a_note_that_is_merely_alike_for_a_deleted_one(vault, apply):
    apply(person="Yuki", item="Has a cat")
    apply(person="Noor", item="Has a cat")
    (vault / "People/Noor.md").unlink()
    assert apply(type="undo").status == "unknown"
    assert "- Has a cat" in (vault / "People/Yuki.md").read_text()


@pytest.mark.parametrize(
    ("edited", "undone"),
    [
        ("## Food\n* Figs\n* Plums\n", "## Food\n* Figs\n"),
        ("## Food\n1. Figs\n2. Plums\n", "## Food\n1. Figs\n"),
        ("## Food\n- Figs\n- Plums\n\t- ripe\n\t\t- very\n", "## Food\n- Figs\n- ripe\n\t- very\n"),
    ],
)
def test_undo_after_the_list_was_restyled_or_given_children(write, apply, edited, undone):
    note = write("Pat.md", NOTE)
    add(apply, "Plums")
    write("Pat.md", edited)
    assert (apply(type="undo").status, note.read_text()) == ("undone", undone)


def move(apply, item="Plums", file="Pat.md", to="Sam.md"):
    return apply(type="move", file=file, location=["Food"], item=item, to={"file": to, "location": ["Food"]})


def test_undo_follows_a_fact_through_its_moves(write, pipeline, apply):
    notes = [write(file, NOTE) for file in ("Pat.md", "Sam.md", "Kim.md")]
    first = add(apply, "Plums")
    move(apply)
    move(apply, file="Sam.md", to="Kim.md")
    assert apply(type="undo", command=first.id).status == "undone"
    assert [note.read_bytes().decode() for note in notes] == [NOTE] * 3
    assert [entry.undone for entry in pipeline.history(OWNER_AT_TERMINAL)] == [False, True, True, True]


def test_an_undo_that_does_nothing_marks_nothing_and_the_next_goes_past_it(write, pipeline, apply):
    write("Pat.md", NOTE)
    earlier, last = add(apply, "Pears"), add(apply, "Plums")
    note = write("Pat.md", "## Food\n- Pears\n## Fruit\n- Plums\n")
    assert [apply(type="undo").status for _ in range(2)] == ["unknown", "undone"]
    assert [pipeline.workspace.journal.entry(reply.id).undone for reply in (earlier, last)] == [True, False]
    assert note.read_text() == "## Food\n## Fruit\n- Plums\n"


@pytest.mark.parametrize(("fate", "home"), [("deleted", "Sam.md"), ("renamed", "Patricia.md"), ("rewritten", "Sam.md")])
def test_undoing_a_move_never_leaves_the_fact_in_no_note(vault, write, apply, fate, home):
    first, _ = write("Pat.md", NOTE + "- Plums\r\n"), write("Sam.md", NOTE)
    move(apply)
    first.rename(vault / ("Patricia.md" if fate != "deleted" else ".trash"))
    if fate == "rewritten":
        write("Patricia.md", "Started again\n")
    assert apply(type="undo").status == ("undone" if fate == "renamed" else "unknown")
    assert [note.name for note in vault.glob("*.md") if "Plums" in note.read_text()] == [home]
