"""Renaming and merging people."""

from notes_connector.core.messages import Role, Sender

TRIP = "Drove with [[Ina]], [[Ina#Food|her]] and [[Inam]]. See [this](../People/Ina.md).\n\n`[[Ina]]`\n"


def everything(vault):
    return {path.relative_to(vault).as_posix(): path.read_bytes() for path in vault.rglob("*.md")}


def test_a_rename_asks_then_moves_mends_and_can_be_undone(people, write, talk, note, vault):
    people(Ina="# Ina\r\n- Plays chess\r\n")
    write("Trips/Wales.md", TRIP)
    before = everything(vault)
    asked = talk("rename Ina to Ines Faro")
    assert (asked.status, "Wales" in asked.text, everything(vault)) == ("question", True, before)
    talk("yes")
    assert "# Ines Faro\n- Plays chess\n" in note("Ines Faro")
    assert (vault / "Trips/Wales.md").read_text() == (
        "Drove with [[Ines Faro]], [[Ines Faro#Food|her]] and [[Inam]]. "
        "See [this](../People/Ines%20Faro.md).\n\n`[[Ina]]`\n"
    )
    assert talk("does Ina play chess").verdict == "yes"
    talk("undo")
    assert everything(vault) == before


def test_a_merge_loses_nothing_and_keeps_each_line_under_its_heading(people, talk, note, vault):
    people(
        Ina="---\nphone: 111\ncontacts:\n  mail: a@example.org\n---\n"
        "Met at choir.\n## Likes\n- Figs\n- Jazz\n## Private\n- Is ill\n",
        Inacia="---\nphone: 222\n---\n## Likes\n- Jazz\n## Notes\n- Plays chess\n",
    )
    before = everything(vault)
    talk("Ina and Inacia are the same person", "yes")
    merged = note("Inacia")
    assert [words for words in ("222", "111", "mail: a@example.org", "Met at choir.") if words not in merged] == []
    assert "## Likes\n- Jazz\n- Figs\n" in merged
    assert "## Private\n- Is ill\n" in merged
    assert not (vault / "People/Ina.md").exists()
    talk("undo")
    assert everything(vault) == before


def test_what_would_overwrite_a_note_or_uncover_one_is_refused(people, write, apply, vault):
    people(Ina="Plays chess", Rui="Plays golf")
    write("People/Private/Olga.md", "- Is ill\n")
    before = everything(vault)
    member = {"sender": Sender(role=Role.MEMBER, name="Kim")}
    assert apply(type="rename", person="Ina", name="Rui").status == "error"
    assert apply(type="rename", person="Ina", name="../Rui").status == "error"
    assert apply(type="merge", person="Olga", into="People/Rui.md").status == "error"
    assert apply(member, type="rename", person="Ina", name="Ines").status == "error"
    assert everything(vault) == before


def test_undo_follows_a_rename_and_never_doubles_the_note(people, talk, apply, vault):
    people(Ina="- Plays chess\n")
    fact, renamed = talk("Ina likes figs"), talk("rename Ina to Ines Faro", "yes")
    talk("Ines Faro is allergic to nuts")
    before = everything(vault)
    assert (apply(type="undo", command=renamed.id).status, everything(vault)) == ("unknown", before)
    assert apply(type="undo", command=fact.id).status == "undone"
    text = (vault / "People/Ines Faro.md").read_text()
    assert "Figs" not in text and "nuts" in text
