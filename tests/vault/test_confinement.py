import os
import re
import unicodedata
from contextlib import suppress

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from notes_connector.core.errors import NotesError, Unplaceable
from tests.vault.seeing import view

NFD = unicodedata.normalize("NFD", "Café/Zoë.md")


@pytest.mark.parametrize(
    "name",
    [
        "../x",
        "a/../../x.md",
        "..\\x.md",
        "/etc/x.md",
        "C:\\x.md",
        "~/x.md",
        ".obsidian/x.md",
        "a/.git/x",
        "",
        "a\0",
        "?",
    ],
)
def test_a_path_out_of_the_visible_vault_is_refused(open_vault, name):
    opened = open_vault()
    with pytest.raises(NotesError):
        opened.note_file(name)
    with pytest.raises(NotesError):
        opened.writable(name, "note")


@pytest.mark.parametrize(
    ("name", "file"),
    [
        ("What? A: B*", "What A B.md"),
        ("con", "con_.md"),
        ("Aux/NUL.txt.md", "Aux_/NUL_.txt.md"),
        ("Trips\\Rome. ", "Trips/Rome.md"),
        ("[[a#b|c^d]]%%", "a b c d.md"),
        ("two\nlines", "two lines.md"),
        ("é" * 300, "é" * 90 + ".md"),
        ("CAFÉ/zoë", NFD),
        ("cafe/Zoe.md", NFD),
        ("café/New", NFD.split("/")[0] + "/New.md"),
        ("zo", NFD),
        ("zo.md", "zo.md"),
    ],
)
def test_a_name_becomes_the_file_that_it_means(write, open_vault, vault, name, file):
    write(NFD, "---\naliases: [Zo]\n---\n")
    opened = open_vault()
    assert opened.note_file(name) == file
    assert opened.writable(file, "note") == vault / file


def test_a_shared_title_is_not_guessed_at(write, open_vault):
    for file in ("A/Plan.md", "B/Plan.md", "C.md", "C++.md"):
        write(file, "")
    opened = open_vault()
    with pytest.raises(Unplaceable):
        opened.note_file("plan")
    assert [opened.note_file(name) for name in ("b/plan", "c", "c++")] == ["B/Plan.md", "C.md", "C++.md"]
    assert [opened.link_target(file) for file in ("A/Plan.md", "C.md")] == ["A/Plan", "C"]


def test_twins_are_refused_and_existing_ones_told_apart(write, obsidian, open_vault):
    obsidian("app", userIgnoreFilters=["Old/"])
    for file in ("Old/Tom.md", NFD, "ann.md", "Ann.md"):
        write(file, "")
    opened = open_vault()
    for twin in ("old/New.md", "Old/TOM.md", "Café/Zoë.md", "ANN.md"):
        with pytest.raises(NotesError, match="differs"):
            opened.writable(twin, "note")
    assert [opened.note_file(name) for name in ("old/tom", "ann", "Ann")] == ["Old/Tom.md", "ann.md", "Ann.md"]


def test_links_lead_to_no_write_or_read_outside(write, vault, open_vault):
    outside = write("../outside/Tom.md", "secret")
    write(".obsidian/notes.md", "")
    write("Real.md", "")
    links = {"People": outside.parent, "Tom.md": outside, "Gone.md": "../gone.md", "In.md": ".obsidian/notes.md"}
    for name, target in (links | {"Same.md": "Real.md", "Loop.md": "Loop.md"}).items():
        (vault / name).symlink_to(target)
    opened = open_vault()
    for file in ("People/Tom.md", "People/New.md", "Tom.md", "Gone.md", "In.md", "Loop.md"):
        assert view(opened).read(file) is None
        with pytest.raises(NotesError):
            opened.writable(opened.note_file(file), "note")
        with pytest.raises(NotesError):
            opened.writable(file, "note")
    assert (list(opened.stamps()), opened.note_file("Same")) == (["Real.md"], "Real.md")


def test_only_the_right_kind_of_file_is_writable(write, vault, open_vault):
    write("run.sh", "")
    write("Folder.md/x.md", "")
    os.mkfifo(vault / "Pipe.md")
    opened = open_vault()
    wrong = ["run.sh:note", "a.md:calendar", "a.md:attachment", "Folder.md:note", "Pipe.md:note", "run.sh/a.md:note"]
    for file, kind in (pair.split(":") for pair in wrong):
        with pytest.raises(NotesError):
            opened.writable(file, kind)
    assert opened.writable("Calendar.ics", "calendar") == vault / "Calendar.ics"
    assert view(opened).read("Pipe.md") is None


@pytest.mark.parametrize(
    ("folder", "file"), [("", "Photo.jpg"), ("Files", "Files/Photo 1.jpg"), ("./img", "People/img/Photo.jpg")]
)
def test_an_attachment_gets_a_free_name_where_obsidian_puts_them(write, obsidian, open_vault, folder, file):
    obsidian("app", attachmentFolderPath=folder)
    write("Files/photo.JPG", "")
    opened = open_vault()
    assert opened.attachment_file("../../Photo.JPG", "People/Tom.md") == file
    assert opened.attachment_file("note.md", "Inbox.md").endswith("note.md.txt")


PIECES = st.sampled_from(
    ["..", ".", "/", "\\", " ", "con", ".md", "%", "é" * 70, "e\u0301", "\udc80", "~", "People", ":"]
)


@pytest.fixture
def opened(open_vault):
    return open_vault()


@settings(max_examples=400, derandomize=True, deadline=None, suppress_health_check=list(HealthCheck), database=None)
@given(st.lists(PIECES | st.text(max_size=3), max_size=6).map("".join))
def test_any_name_is_refused_or_gives_a_portable_file_inside(opened, vault, name):
    for naming, kind in (
        (opened.note_file, "note"),
        (opened.new_person_file, "note"),
        (lambda name: opened.attachment_file(name, "Inbox.md"), "attachment"),
    ):
        file = None
        with suppress(NotesError):
            file = naming(name)
        if file is not None:
            assert vault in opened.writable(file, kind).resolve().parents
            for part in file.split("/"):
                assert len(part.encode()) < 200
                assert not re.search(r'[*"\\<>:|?#^\[\]\x00-\x1f]|%%|^[. ]|[. ]$|^con(\.|$)', part, re.IGNORECASE)
