"""What is said in confidence is filed privately, and is repeated only where private notes may be read."""

import pytest

from notes_connector.core.messages import OWNER_AT_TERMINAL, ROOM, Command, Role, Sender

PHONE, MEMBER = Sender(role=Role.OWNER), Sender(role=Role.MEMBER, name="Sam")
without_the_right = pytest.mark.parametrize("sender", [PHONE, ROOM, MEMBER], ids=lambda sender: sender.role.value)


@pytest.fixture(autouse=True)
def household(home, write):
    (home / "config.toml").write_text('private_folders = ["Diary"]\n')
    write("People/Tom.md", "## Likes\n- Figs\n")
    write("Diary/May.md", "- Rain\n")


def all_that_is_shown(pipeline, sender):
    view = pipeline.workspace.view(sender.role)
    notes = [note.text for file in pipeline.workspace.vault.stamps() if (note := view.read(file))]
    return repr([notes, pipeline.history(sender), [entry.reply for entry in pipeline.questions(sender)]])


@without_the_right
def test_anybody_adds_under_a_private_heading_and_is_told_nothing_back(vault, pipeline, apply, sender):
    fields = {"sender": sender, "heard": "tom has gout"}
    first, again = (apply(fields, person="Tom", location=["Private"], item="Has gout") for _ in range(2))
    assert (vault / "People/Tom.md").read_text().endswith("## Private\n- Has gout\n")
    assert (first.status, first.text) == (again.status, again.text) == ("saved", "Filed that privately in Tom's note.")
    assert "gout" not in first.model_dump_json() + all_that_is_shown(pipeline, sender)
    undone = apply({"sender": sender}, type="undo")
    assert undone.status == "undone" and "gout" not in undone.text + (vault / "People/Tom.md").read_text()


@pytest.mark.parametrize(
    "plan",
    [
        {"type": "inbox", "item": "The code is 4821", "private": True},
        {"type": "inbox", "item": "The code is 4821 #private"},
        {"type": "inbox", "item": "Put in my Diary that the code is 4821"},
        {"file": "Diary/May.md", "item": "The code is 4821"},
    ],
)
def test_the_inbox_keeps_private_words_apart(vault, pipeline, apply, plan):
    reply = apply({"sender": PHONE}, **plan)
    assert "privately" in reply.text
    assert "4821" not in reply.model_dump_json() + all_that_is_shown(pipeline, PHONE)
    apply({"sender": PHONE}, type="inbox", item="Bins go on Monday")
    in_the_open, private = (vault / "Inbox.md").read_text().split("## Private")
    assert "Bins" in in_the_open and "4821" in private


def test_the_terminal_is_told_what_was_filed_and_the_phone_is_not(pipeline, apply):
    assert apply(type="inbox", item="Code 4821", private=True).text == "Saved “Code 4821” privately in your inbox."
    assert "4821" in all_that_is_shown(pipeline, OWNER_AT_TERMINAL)
    assert "4821" not in all_that_is_shown(pipeline, PHONE)


def test_a_private_fact_stays_private_through_a_question(vault, write, pipeline, say):
    write("People/Ann Lee.md", "## Likes\n")
    write("People/Ann Roy.md", "## Likes\n")
    plan = {"type": "memory", "person": "Ann", "location": ["Likes"], "item": "Poker"}
    asked = pipeline.handle(Command(text="Ann likes poker #private", plans=(plan,), sender=PHONE))
    assert asked.status == "question" and "Poker" in (vault / "Inbox.md").read_text()
    assert "Poker" not in asked.model_dump_json() + pipeline.workspace.vault.public.read("Inbox.md").text
    say("Ann Roy", sender=PHONE)
    assert (vault / "People/Ann Roy.md").read_text().endswith("## Private\n- Likes: Poker\n")
    assert "Poker" not in (vault / "Inbox.md").read_text() + all_that_is_shown(pipeline, PHONE)
