import json
from datetime import date

import pytest

from notes_connector.core.errors import Unplaceable
from notes_connector.markdown import patches
from notes_connector.markdown.bullets import add_bullet, put_bullet, remove_bullet, take_bullet, tick_bullet
from notes_connector.markdown.properties import set_property

SIDES = "# Likes\n- figs\n- pears\n\n# Dislikes\n- kale\n"


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("## Food\r\n- figs\r\n- **Plums**\r\n\r\nx", "## Food\r\n- figs\r\n\r\nx"),
        ("## Food\n- plums\n\t- dried\n- figs\n", "## Food\n- dried\n- figs\n"),
        ("## Food\n### Fruit\n- a\n\t- plums\n", "## Food\n### Fruit\n- a\n"),
        ("## Food\nProse\n- plums\n---\n", "## Food\nProse\n\n---\n"),
        ("## Food\n```\n- plums\n```\n## Other\n- plums\n", "## Food\n```\n- plums\n```\n## Other\n- plums\n"),
    ],
)
def test_removing_takes_that_bullet_and_nothing_else(before, after):
    edit = remove_bullet(before, ["Food"], "plums")
    assert (edit.text, edit.changed) == (after, before != after)


def test_a_bullet_under_two_headings_is_not_guessed_at():
    note = "# A\n- x\n# B\n- x\n"
    with pytest.raises(Unplaceable, match="more than one heading"):
        remove_bullet(note, [], "x")
    assert remove_bullet(note, [], "x", last=True).text == "# A\n- x\n# B\n"


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("- [x] milk\n* [ ] Milk\n", "- [x] milk\n* [x] Milk\n"),
        ("1. milk", "1. [x] milk"),
        ("- [x] milk", "- [x] milk"),
    ],
)
def test_ticking(before, after):
    assert tick_bullet(before, [], "milk").text == after


def moved(note, item, source, destination):
    edit, taken = take_bullet(note, [source], item)
    return put_bullet(edit.text, [destination], taken).text


def test_a_move_keeps_markup_and_children():
    note = "# A\n- x\n  - **figs** ^id\n    - dried\n# B\n1. y\n"
    assert moved(note, "figs", "A", "B") == "# A\n- x\n# B\n1. y\n2. **figs** ^id\n   - dried\n"


def undo(before, after, current):
    stored = json.dumps(patches.record(before, after).to_json())
    return patches.revert(patches.Patch.from_json(json.loads(stored)), current)


@pytest.mark.parametrize(
    "by_hand",
    [
        lambda note: "---\na: b\n---\nIntro\n\n" + note,
        lambda note: note.replace("\n", "\r\n"),
        lambda note: note.replace("- figs", "- dates\n- figs"),
        lambda note: note + "- plums\n",
        lambda note: note.replace("# Likes", "# Favourites"),
    ],
)
@pytest.mark.parametrize(
    "after",
    [
        add_bullet(SIDES, ["Likes"], "plums").text,
        add_bullet(SIDES, ["Likes", "Food", "Fruit"], "plums").text,
        remove_bullet(SIDES, ["Likes"], "pears").text,
        tick_bullet(SIDES, [], "pears").text,
        moved(SIDES, "pears", "Likes", "Dislikes"),
    ],
)
def test_undo_keeps_what_was_edited_by_hand(after, by_hand):
    assert undo(SIDES, after, by_hand(after)) == by_hand(SIDES)


def test_undo_says_so_when_the_line_is_gone_and_spares_its_twins():
    before = "# Likes\n- figs\n# Dislikes\n- plums\n"
    after = add_bullet(before, ["Likes"], "plums").text
    assert undo(before, after, before + "more\n") is None
    assert undo(before, after, "# Dislikes\n- plums\n") is None
    assert undo("- a\n", "- a\n- a\n", "- a\n- b\n") is None
    assert not patches.is_applied(patches.record(before, after), before)


def test_undo_keeps_a_made_heading_that_has_gained_content():
    after = add_bullet(SIDES, ["Travel"], "Lisbon").text
    assert undo(SIDES, after, after + "- Porto\n") == SIDES + "\n# Travel\n- Porto\n"


def test_undo_does_not_double_a_bullet_that_was_put_back_by_hand():
    after = remove_bullet(SIDES, [], "figs").text
    assert undo(SIDES, after, after.replace("- pears", "- pears\n- figs")) is None


def test_undo_of_a_new_note_that_was_written_in_leaves_its_template():
    after = "---\ntags: [person]\n---\n# Likes\n- figs\n\n# Dislikes\n"
    assert undo("", after, after + "- kale\n") == after.replace("- figs\n", "") + "- kale\n"


def test_undo_of_a_property():
    after = set_property("Hi\n", "city", "Leeds").text
    assert undo("Hi\n", after, after + "More\n") == "Hi\nMore\n"
    assert undo("Hi\n", after, after.replace("Leeds", "Leeds\na: b")) == "---\na: b\n---\nHi\n"
    changed = set_property(after, "city", "York").text
    assert undo(after, changed, changed + "city: York\n") == after + "city: York\n"


def test_undo_never_breaks_the_frontmatter():
    before = "---\na: b\n---\n"
    after = set_property(before, "aliases", "Pip").text
    assert undo(before, after, after.replace("  - Pip", "  - Pip\n  - Pat")) is None


def test_a_patch_does_not_hold_the_note():
    before = "".join(f"- item {number}\n" for number in range(2000))
    assert len(json.dumps(patches.record(before, before + "- last\n").to_json())) < 400


CALLOUT = "# Jobs\n> [!todo]- Now\n> - [ ] Sweep 🔁 every week 📅 2031-03-03\n> - [ ] Mow\n>   - edges\n> - [x] Dust\n"


@pytest.mark.parametrize(
    ("edit", "old", "new"),
    [
        (lambda note: tick_bullet(note, [], "mow"), "[ ] Mow", "[x] Mow"),
        (lambda note: remove_bullet(note, [], "dust"), "> - [x] Dust\n", ""),
        (lambda note: take_bullet(note, [], "mow")[0], "> - [ ] Mow\n>   - edges\n", ""),
        (lambda note: add_bullet(note, ["Jobs"], "Weed"), "Dust\n", "Dust\n> - [ ] Weed\n"),
        (lambda note: add_bullet(note, ["Jobs"], "It rained", task=False), "Dust\n", "Dust\n\n- It rained\n"),
        (lambda note: remove_bullet(note, [], "mow"), "[ ] Mow\n>   - edges", "edges"),
        (
            lambda note: tick_bullet(note, [], "Sweep 🔁 every week 📅 2031-03-03", today=date(2031, 3, 4)),
            "[ ] Sweep 🔁 every week 📅 2031-03-03",
            "[ ] Sweep 🔁 every week 📅 2031-03-10\n> - [x] Sweep 🔁 every week 📅 2031-03-03 ✅ 2031-03-04",
        ),
    ],
)
def test_a_checkbox_in_a_callout_is_edited_there_and_undone_after_other_edits(edit, old, new):
    edited = edit(CALLOUT).text
    assert edited == CALLOUT.replace(old, new)
    undone = patches.revert(patches.record(CALLOUT, edited), f"Since.\n\n{edited}")
    assert undone.split() == f"Since. {CALLOUT}".split()
