"""What is said in confidence is filed privately, and is repeated only where private notes may be read."""

import re

import pytest

from notes_connector.core.messages import OWNER_AT_TERMINAL, ROOM, Command, Role, Sender
from notes_connector.parse.secrecy import without_secrecy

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


@pytest.mark.parametrize(
    "said",
    [
        "Tom has gout, don't tell anyone",
        "remember privatly that Tom has gout",
        "Tom has gout (private)",
        "Tom has gout hashtag private",
        "Tom has gout but that's a secret",
        "Tom has gout. Nobody must know",
        "Tom has gout | keep that private",
        "Tom has gout | oh, that's a secret",
        "keep this private | Tom has gout",
        "privately, Tom is off work | he has gout",
    ],
)
def test_every_way_of_confiding_hides_the_fact_and_files_no_more(vault, pipeline, say, said):
    replies = [say(text, sender=PHONE) for text in said.split(" | ")]
    assert "privately" in replies[-1].text and "gout" not in replies[-1].text
    assert "gout" not in pipeline.workspace.vault.public.read("People/Tom.md").text
    assert re.search(r"## Private\n(- .*\n)?- Has gout( \([-\d]+\))?\n$", (vault / "People/Tom.md").read_text())


@pytest.mark.parametrize(
    "said",
    ["diary: the code is 4821", "write in the diary that the code is 4821", "add to Lockers: the code is 4821"],
)
def test_a_private_place_may_be_named_without_my(write, pipeline, say, said):
    write("Diary/Lockers.md", "- Gym\n")
    assert "privately" in say(said, sender=PHONE).text
    assert "4821" not in all_that_is_shown(pipeline, PHONE)


@pytest.mark.parametrize(
    "said", ["Tom goes to a private school", "that's a secret recipe of Tom's", "Privately owned shops close at six"]
)
def test_the_words_of_secrecy_may_be_part_of_a_fact(said):
    assert without_secrecy(said) == (said, False)


def test_a_request_for_secrecy_within_a_fact_costs_it_no_words():
    assert without_secrecy("Tom wants to keep it private") == ("Tom wants to keep it private", True)


def test_a_note_made_privately_is_private(pipeline, say):
    assert say("privately make a note called Divorce", sender=PHONE).status == "saved"
    assert pipeline.workspace.vault.is_private("Divorce.md")


def test_a_private_namesake_makes_no_fact_about_the_others_private(vault, write, say):
    for file in ("People/Ann Lee.md", "People/Ann Roy.md", "Diary/Ann Poe.md"):
        write(file, "---\ntags: [person]\n---\n## Likes\n")
    assert say("Ann likes figs", sender=PHONE).choices == ("Ann Lee", "Ann Roy")
    say("Ann Roy", sender=PHONE)
    assert "Private" not in (text := (vault / "People/Ann Roy.md").read_text()) and "Figs" in text


def test_a_rename_that_mended_private_links_can_be_undone_by_its_sender(vault, write, say):
    write("Diary/May.md", "- Saw [[Tom]]\n")
    replies = [say(text, sender=ROOM) for text in ("rename Tom to Thomas", "yes", "undo")]
    assert replies[-1].status == "undone" and "May" not in repr(replies)
    assert (vault / "Diary/May.md").read_text() == "- Saw [[Tom]]\n"


@pytest.mark.parametrize(
    "part",
    [
        "**Private**\n- Takes absinthe daily",
        "Health:\n- Takes absinthe daily",
        "##Health\n- Takes absinthe daily",
        "## Mental health\n- Takes absinthe daily",
        "## Private thoughts\n- Takes absinthe daily",
        "> [!note] Private\n> Takes absinthe daily",
        "- Health\n\t- Takes absinthe daily",
        "- PRIVATE: takes absinthe daily",
        "- Takes absinthe daily (private)",
        "**Private**\n- [ ] Take absinthe daily 📅 2099-01-01",
    ],
)
def test_a_loosely_marked_part_is_hidden_and_the_rest_is_not(home, write, open_pipeline, part):
    (home / "config.toml").write_text('private_headings = ["Health"]\n')
    write("People/Tom.md", f"## Details\n- Is tall\n\n{part}\n\n## Likes\n- Figs\n")
    handle = open_pipeline().handle
    asked = ("what does Tom take daily", "tell me about Tom", "what are my reminders", "search for daily drinks")
    told = "".join(handle(Command(text=text, sender=ROOM)).model_dump_json() for text in asked)
    assert "absinthe" not in told and "Figs" in told


@pytest.mark.parametrize(
    "mark",
    ["---\nprivate: ture\n---", "---\nstatus: private\n---", "---\ntags:\n-private\n---", "PRIVATE", "#person#private"],
)
def test_a_loosely_marked_note_is_hidden(write, pipeline, mark):
    write("People/Tom.md", f"{mark}\n## Likes\n- Figs\n")
    pipeline.workspace.vault.refresh()
    assert pipeline.workspace.vault.is_private("People/Tom.md")


def test_an_answer_is_not_repeated_once_its_note_is_private(write, say):
    assert "Figs" in say("what does Tom like", sender=ROOM).text
    write("People/Tom.md", "#private\n## Likes\n- Figs\n")
    assert "Figs" not in say("say that again", sender=ROOM).model_dump_json()
