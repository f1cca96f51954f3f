import os

import pytest

from notes_connector.core.errors import NotesError
from notes_connector.core.messages import Attachment, Command

TOM = "---\ntags: [person]\n---\n## Likes\n- Figs\n\t- dried\n## Dislikes\n- Kale\n"


def test_a_new_person_gets_a_note_from_the_template(vault, apply):
    reply = apply(person="Abeera", location=["Likes and Dislikes", "Likes", "Food"], item="Swiss cheese")
    assert reply.text == "Started a note for Abeera. Added “Swiss cheese” to Abeera's note under Likes > Food."
    assert "### Food\n- Swiss cheese\n" in (vault / "People/Abeera.md").read_text().split("## Dislikes")[0]
    (source,) = reply.sources
    assert (vault / source.file).read_text().splitlines()[source.line - 1] == "- Swiss cheese"


def test_names_that_differ_by_case_share_a_note(vault, pipeline):
    plans = tuple({"type": "memory", "person": name, "item": f"Fact {n}"} for n, name in enumerate(["Zoë", "ZOË"]))
    pipeline.handle(Command(plans=plans))
    assert [note.name for note in (vault / "People").iterdir()] == ["Zoë.md"]


def test_a_repeat_writes_nothing(write, apply):
    note = write("People/Tom.md", TOM)
    assert apply(person="tom", location=["Likes"], item="figs").status == "duplicate"
    assert note.read_text() == TOM


def test_a_new_value_names_the_old_one(write, apply):
    write("People/Tom.md", "---\ncity: York\n---\n")
    assert apply(person="Tom", property="city", item="Leeds").text == "Changed Tom's city from “York” to “Leeds”."


def test_a_move_takes_the_children_along(write, apply):
    note = write("People/Tom.md", TOM)
    reply = apply(type="move", person="Tom", location=["Likes"], item="Figs", to={"location": ["Dislikes"]})
    assert reply.text == "Moved “Figs” from Likes to Dislikes in Tom's note."
    assert note.read_text().endswith("## Likes\n## Dislikes\n- Kale\n- Figs\n\t- dried\n")


def test_broken_yaml_is_named_and_the_fact_is_kept(write, vault, apply):
    note = write("People/Tom.md", "---\nrole: chef: pastry\n---\n")
    reply = apply(person="Tom", property="city", item="Leeds")
    assert reply.status == "inbox"
    assert "People/Tom.md" in reply.text
    assert "line 2" in reply.text
    assert note.read_text() == "---\nrole: chef: pastry\n---\n"
    assert "Tom > city: Leeds" in (vault / "Inbox.md").read_text()


def test_if_one_note_refuses_no_note_changes(write, vault, pipeline):
    tom, _ = write("People/Tom.md", TOM), write("People/Yuki.md", "---\na: b: c\n---\n")
    plans = tuple({"type": "memory", "person": name, "property": "city", "item": "Leeds"} for name in ("Tom", "Yuki"))
    assert pipeline.handle(Command(plans=plans)).status == "inbox"
    assert tom.read_text() == TOM
    assert (vault / "Inbox.md").read_text() == "- Tom > city: Leeds\n- Yuki > city: Leeds\n"


@pytest.mark.parametrize("file", ["../out.md", "/tmp/out.md", ".obsidian/app.json", "a/../../out.md", ".trash/x.md"])
def test_no_plan_writes_outside_the_notes(vault, apply, file):
    assert apply(file=file, item="x").status == "error"
    assert not list(vault.parent.rglob("out.md"))
    assert not list(vault.iterdir())


def test_an_overlong_command_goes_whole_to_the_inbox(vault, say):
    reply = say("word " * 1000 + "end")
    assert reply.status == "inbox"
    assert "4,000" in reply.text
    assert (vault / "Inbox.md").read_text() == "- " + "word " * 1000 + "end\n"


def test_an_inbox_that_cannot_take_it_overflows(write, vault, say):
    write("Inbox.md", "x" * 6_000_000)
    assert say("The code is 12", quoted=True).status == "inbox"
    assert (vault / "Inbox (overflow).md").read_text() == "- The code is 12\n"


def test_quoted_text_is_never_obeyed(write, vault, apply, say):
    note = write("People/Tom.md", TOM)
    apply(person="Tom", location=["Likes"], item="Plums")
    assert say("undo", quoted=True).status == "inbox"
    assert "Plums" in note.read_text()


def test_a_photo_is_saved_and_embedded(home, vault, say):
    staged = home / "data" / "photo"
    staged.write_bytes(b"\xff\xd8 picture")
    assert say("", attachments=(Attachment(name="cat.jpg", path=str(staged)),)).status == "inbox"
    assert (vault / "cat.jpg").read_bytes() == b"\xff\xd8 picture"
    assert (vault / "Inbox.md").read_text() == "- Attachment ![[cat.jpg]]\n"
    assert not staged.exists()


def test_two_people_of_one_name_are_asked_about(write, vault, apply, say):
    notes = [write(f"People/Dan {surname}.md", "## Likes\n") for surname in ("Ito", "Roy")]
    question = apply(person="Dan", location=["Likes"], item="Figs")
    assert (question.status, question.choices) == ("question", ("Dan Ito", "Dan Roy"))
    assert "Figs" in (vault / "Inbox.md").read_text()
    assert say("2").status == "saved"
    assert [note.read_text() for note in notes] == ["## Likes\n", "## Likes\n- Figs\n"]
    assert "Figs" not in (vault / "Inbox.md").read_text()
    assert say("1", answers=question.id).status == "error"


def test_a_dry_run_shows_the_diff_and_leaves_no_trace(write, pipeline, apply):
    note = write("People/Tom.md", TOM)
    reply = apply({"dry_run": True}, person="Tom", location=["Dislikes"], item="Okra")
    assert "\n+- Okra" in reply.diff
    assert note.read_text() == TOM
    assert pipeline.workspace.journal.entry(reply.id) is None


@pytest.mark.parametrize(
    ("plan", "cause"),
    [
        ({"person": "Tom", "item": "x"}, 'no "type"'),
        ({"type": "memroy"}, 'nearest is "memory"'),
        ({"type": "memory", "persno": "Tom", "item": "x"}, 'nearest is "person"'),
        ({"type": "memory", "person": "Tom"}, 'no "item"'),
        ({"type": "memory", "item": "x"}, '"person" or a "file"'),
        ({"type": "memory", "person": "Tom", "item": 5}, '"item" is wrong'),
        ({"type": "memory", "person": "Tom", "item": " "}, "empty"),
        ({"type": "memory", "person": "Tom", "item": "x", "location": "Food"}, '"location" is wrong'),
        ("text", "JSON object"),
    ],
)
def test_a_bad_plan_is_told_what_is_wrong(vault, pipeline, plan, cause):
    reply = pipeline.handle(Command(plans=(plan,)))
    assert reply.status == "error"
    assert cause in reply.text
    assert not list(vault.iterdir())


def test_half_an_emoji_does_not_stop_a_fact(vault, apply):
    assert apply(file="Log.md", item="Figs \ud83d").status == "saved"
    assert (vault / "Log.md").read_text().startswith("- Figs")


@pytest.mark.parametrize(
    ("file", "text", "is_theirs"),
    [
        ("Recipes/Basil.md", "A herb.\n", False),
        ("Basil.md", "---\ntags: [herb]\n---\n", False),
        ("Basil.md", "Met at work.\n", True),
        ("Family/Basil.md", "", True),
        ("Misc/Basil.md", "## Gift ideas\n", True),
    ],
)
def test_a_note_is_not_a_persons_by_its_title_alone(write, apply, file, text, is_theirs):
    write(file, text)
    assert apply(person="Basil", item="Has a cat").sources[0].file == (file if is_theirs else "People/Basil.md")


def test_a_new_file_among_the_people_starts_from_the_template(vault, apply):
    apply(file="People/Noor.md", location=["Dislikes", "Food"], item="Kale")
    assert "## Dislikes\n### Media\n### Music\n### Food\n- Kale\n" in (vault / "People/Noor.md").read_text()


def test_a_missing_template_sends_the_fact_to_the_inbox(home, vault, open_pipeline):
    (home / "config.toml").write_text('template = "Gone"')
    reply = open_pipeline().handle(Command(plans=({"type": "memory", "person": "Noor", "item": "Has a cat"},)))
    assert (reply.status, (vault / "Inbox.md").read_text()) == ("inbox", "- Noor: Has a cat\n")
    assert "The template Gone isn't there" in reply.text


@pytest.mark.parametrize(("setting", "path"), [("inbox", "../Inbox.md"), ("people_folder", ".obsidian")])
def test_a_setting_that_leads_out_of_the_vault_is_named(home, open_pipeline, setting, path):
    (home / "config.toml").write_text(f'{setting} = "{path}"')
    with pytest.raises(NotesError, match=f"The setting `{setting}`"):
        open_pipeline()


@pytest.mark.skipif(os.geteuid() == 0, reason="root may enter any folder")
def test_a_folder_that_cannot_be_entered_does_not_hold_up_the_vault(write, apply):
    write("Other.md", "")
    folder = write("Locked/Plans.md", "").parent
    folder.chmod(0)
    reply = apply(file="Locked/Plans.md", item="A pond")
    folder.chmod(0o700)
    assert (reply.status, reply.sources[0].file) == ("inbox", "Inbox.md")


def test_what_was_told_names_each_fact_and_place_once(apply):
    apply(type="create", file="Garden.md")
    apply(file="Garden.md", location=["Garden"], item="Pond")
    assert apply(type="retrieval", ask="told", question="today").text == "Today you told me: Pond (Garden)."
