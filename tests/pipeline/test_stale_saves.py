"""An editor's old copy loses no fact, and what was edited on purpose doesn't come back."""

import pytest

from notes_connector.core.messages import OWNER_AT_TERMINAL
from notes_connector.pipeline.stale_saves import GRACE_SECONDS, WATCHED_SECONDS

OLD = "---\nphone: '111'\n---\n## Food\n- Blue cheese\n## Private\n- Shy\n"
OURS = OLD.replace("cheese\n", "cheese\n- Swiss cheese\n")


@pytest.fixture
def saves(vault, write, pipeline):
    """saves(text, ...) saves Tom's note once for each, with a look after each, and gives the inbox."""
    write("People/Tom.md", OLD)
    write("People/Ann.md", "## Food\n")
    pipeline.stale_saves.look(0)

    def save(*texts, at=1):
        for text in texts:
            write("People/Tom.md", text)
            pipeline.stale_saves.look(at)
        for later in (GRACE_SECONDS, 2 * GRACE_SECONDS):
            pipeline.stale_saves.look(at + later)
        return "".join(inbox.read_text() for inbox in vault.glob("Inbox.md"))

    return save


def add(apply, item="Swiss cheese", heading="Food", person="Tom"):
    return apply(person=person, location=[heading], item=item)


@pytest.mark.parametrize("stale", [OLD, OLD.replace("cheese\n", "cheese\n- Olives\n")])
def test_a_bullet_that_was_saved_over_goes_to_the_inbox_once(saves, apply, stale):
    add(apply)
    add(apply, person="Ann")
    assert saves(stale, stale + "\n") == "- Tom > Food: Swiss cheese (lost when that note was saved elsewhere)\n"


def test_values_and_private_lines_are_rescued_too(saves, apply):
    add(apply, "Has gout", "Private")
    apply(person="Tom", property="phone", item="222")
    in_the_open, private = saves(OLD).split("## Private")
    assert "Tom > phone: 222" in in_the_open and "gout" not in in_the_open and "gout" in private


def test_a_write_of_ours_just_after_the_stale_save_hides_nothing(write, saves, apply):
    add(apply)
    write("People/Tom.md", OLD)
    add(apply, "Goat cheese")
    assert "Swiss" in saves() and "Goat" not in saves()


@pytest.mark.parametrize(
    "texts",
    [
        [OURS.replace("Swiss cheese", "Emmental cheese, aged")],
        [OURS.replace("- Swiss", "- [x] Swiss")],
        [OLD + "## Snacks\n* **Swiss cheese**\n"],
        [OURS + "Typed\n", OLD],
        [""],
        ["---\nphone: '111'\n---\n"],
    ],
)
def test_a_deliberate_edit_does_not_come_back(saves, apply, texts):
    add(apply)
    assert saves(*texts) == ""


def test_nor_does_a_line_that_was_moved_forgotten_or_deleted_much_later(write, saves, pipeline, apply):
    add(apply)
    write("People/Ann.md", "## Food\n- Swiss cheese\n")
    add(apply, "Figs")
    apply(type="remove", person="Tom", item="Figs")
    apply(type="inbox", item="Bins on Monday")
    write("Inbox.md", "- Typed\n")
    assert saves(OLD) == "- Typed\n"
    add(apply, "Plums")
    pipeline.stale_saves.look(20)
    assert saves(OLD, at=21 + WATCHED_SECONDS) == "- Typed\n"
    assert list(pipeline.missing(pipeline.history(OWNER_AT_TERMINAL)).values()) == [
        ["Tom > Food: Plums"],
        ["Inbox: Bins on Monday"],
    ]


def test_history_and_doctor_show_a_vanished_line(write, apply, cli):
    write("People/Tom.md", OLD)
    add(apply)
    write("People/Tom.md", OLD)
    assert "saved, now missing" in cli("history").stdout
    assert "missing: Tom > Food: Swiss cheese" in cli("doctor", "--only", "journal").stdout


def test_a_rescued_line_is_missing_until_it_is_filed_again(saves, pipeline, apply):
    saved = add(apply)
    assert "Swiss" in saves(OLD)
    assert pipeline.missing(pipeline.history(OWNER_AT_TERMINAL)) == {saved.id: ["Tom > Food: Swiss cheese"]}
    add(apply)
    assert not pipeline.missing(pipeline.history(OWNER_AT_TERMINAL))


def test_a_move_that_was_undone_does_not_hide_a_vanished_line(saves, write, pipeline, apply):
    saved = add(apply)
    write("People/Tom.md", OLD)
    write("People/Ann.md", "## Food\n- Swiss cheese\n")
    moved = apply(type="move", person="Ann", item="Swiss cheese", to={"person": "Tom", "location": ["Food"]})
    assert apply(type="undo", command=moved.id).status == "undone"
    write("People/Ann.md", "## Food\n")
    assert pipeline.missing(pipeline.history(OWNER_AT_TERMINAL))[saved.id] == ["Tom > Food: Swiss cheese"]
