"""A big note is read a piece at a time, which must come to the same as reading it whole."""

import random
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import pytest

from notes_connector.core.errors import Unplaceable
from notes_connector.markdown import bullets, lines, outline, stretches
from notes_connector.markdown.bullets import add_bullet, remove_bullet, tick_bullet
from notes_connector.markdown.patches import record, revert
from tests.markdown.generated import generated_note


def read_and_edited(note):
    outline._recent.clear()
    results = [[(s.path, s.line, tuple(s.bullets), tuple(s.passages)) for s in outline.parse(note).sections]]
    for edit, location, item in [
        (add_bullet, ["Food"], "Plums"),
        (add_bullet, ["Likes", "New"], "Plums"),
        (add_bullet, [], "Pears"),
        (remove_bullet, [], "figs"),
        (tick_bullet, [], "open"),
    ]:
        with suppress(Unplaceable):
            edited = edit(note, location, item)
            patch = record(note, edited.text)
            assert not edited.changed or revert(patch, edited.text) == note
            results += [edited, patch.changes]
    return results


@pytest.mark.parametrize("piece_lines", [1, 4])
def test_an_awkward_note_reads_and_is_edited_the_same_in_pieces(monkeypatch, piece_lines):
    chance = random.Random(piece_lines)
    notes = ["\n".join(generated_note(chance) for _ in range(2)) for _ in range(80)]
    whole = [read_and_edited(note) for note in notes]
    monkeypatch.setattr(stretches, "BIG_CHARACTERS", 0)
    monkeypatch.setattr(lines, "_BATCH", 5 * piece_lines)
    monkeypatch.setattr(stretches, "PIECE_LINES", piece_lines)
    for note, expected in zip(notes, whole, strict=True):
        assert read_and_edited(note) == expected, note
    outline._recent.clear()


def test_an_edit_reads_only_the_pieces_near_it():
    note = "# Log\n" + "".join(f"- Line number {number}\n" for number in range(20_000))
    assert not add_bullet(note, ["Log"], "line number 9999").changed
    assert add_bullet(note, ["Log"], "New").text == f"{note}- New\n"
    assert len(outline.lay_out(note)._reader._read) < 10


def test_another_command_goes_ahead_of_a_big_notes_edit_and_neither_is_lost(write, apply, monkeypatch):
    big = write("Big.md", "- Line\n" * 20_000)
    add, meanwhile = bullets.add_bullet, []

    def add_slowly(text, location, item, **options):
        if item == "Slow" and not meanwhile:
            with ThreadPoolExecutor() as pool:  # it would never end if the lock were held
                meanwhile.append(pool.submit(apply, file="Big.md", item="Quick").result(60).status)
        return add(text, location, item, **options)

    monkeypatch.setattr(bullets, "add_bullet", add_slowly)
    assert [apply(file="Big.md", item="Slow").status, *meanwhile] == ["saved", "saved"]
    assert big.read_text().endswith("- Line\n- Quick\n- Slow\n")
