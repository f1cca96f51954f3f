"""A note that isn't UTF-8 keeps every byte, and is never given a second encoding."""

import pytest

NOTE = "## Food\n- Café crème\n"


@pytest.mark.parametrize("codec", ["mac_roman", "cp1250", "cp1252"])
def test_plain_letters_are_added_and_others_go_to_the_inbox(vault, write, apply, codec):
    content = NOTE.replace("è", "e").encode(codec)
    note = write("People/Mac.md", content)
    assert apply({"dry_run": True}, person="Mac", location=["Food"], item="Figs").model_dump_json()
    assert apply(person="Mac", location=["Food"], item="Figs").status == "saved"
    refused = apply(person="Mac", location=["Food"], item="Crêpes")
    assert refused.status == "inbox" and "Save it as UTF-8" in refused.text
    assert note.read_bytes() == content + b"- Figs\n"
    assert "Caf\ufffd" in apply(type="retrieval", person="Mac", location=["Food"]).text
    removed = apply(type="remove", person="Mac", item="Caf\ufffd creme")
    note.write_bytes(note.read_bytes() + b"- Typed\n")
    assert apply(type="undo", command=removed.id).status == "undone"
    assert note.read_bytes() == content + b"- Figs\n- Typed\n"


@pytest.mark.parametrize(
    ("content", "cause"),
    [(NOTE.encode("utf-16"), "UTF-8"), (NOTE.encode("utf-16-be"), "UTF-8"), (NOTE.encode() + b"x" * 6_000_000, "5 MB")],
    ids=["utf-16", "unmarked", "big"],
)
def test_a_note_that_cannot_be_read_says_so_and_is_left_alone(vault, write, apply, content, cause):
    note = write("People/Mac.md", content)
    assert cause in apply(person="Mac", location=["Food"], item="Figs").text
    assert note.read_bytes() == content and "Figs" in (vault / "Inbox.md").read_text()
    asked = apply(type="retrieval", person="Mac", location=["Food"]).text
    assert "I can't read People/Mac.md" in asked and cause in asked and "no note" not in asked
