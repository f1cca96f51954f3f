import pytest

from notes_connector.core.messages import Role
from notes_connector.core.rights import Permission
from tests.vault.seeing import names, view


@pytest.mark.parametrize(
    "text",
    [
        "---\nprivate: true\n---\n",
        '\ufeff---\r\nPrivate: "Yes"\r\n---\r\n',
        "---\ntags:\n  - private/health\n---\n",
        "---\nprivate: true\nbroken: [\n---\n",
        "---\nprivate: true\nThe closing fence was lost.\n",
        "---\nprivate:true\n---\n",
        "---\ntags: #private\n---\n",
        "---\ntags: #family #private\n---\n",
        "---\ntags:\n  - family\n  - #private\n---\n",
        "---\ntags: [family, private]\nThe closing fence was lost.\n",
        "---\r\nPrivate : Yes\r\n--\r\n",
        "---\nprivate = true\n---\n",
        "---\nvisibility: private\n---\n",
        "- A worry #health/private\n",
        "- A worry #Private\n",
        "%% #private %%\n",
        "private:: true\n",
        "#private".encode("utf-16"),
    ],
)
def test_a_private_note_leaves_no_trace_for_the_room(write, open_vault, text):
    write("People/Tom.md", text)
    opened = open_vault()
    room = view(opened, Role.ROOM)
    assert (room.read("People/Tom.md"), room.can_see("People/Tom.md")) == (None, False)
    assert not (room.people() or room.titles() or room.notes_named("Tom") or room.person_at("People/Tom.md"))
    assert room.has_hidden_person("tom")
    assert view(opened).read("People/Tom.md") or isinstance(text, bytes)


@pytest.mark.parametrize(
    "text",
    ["---\nprivate: false\n---\n", "A private man. `#private`", "#privateer", "---\ntags: [private-equity]\n---\n"],
)
def test_the_mere_word_hides_nothing(write, open_vault, text):
    write("People/Tom.md", text)
    assert view(open_vault(), Role.ROOM).read("People/Tom.md")


@pytest.mark.parametrize(
    "setting",
    [
        "Santé",
        "sante/",
        "/Life/Santé",
        "life\\santé",
        "Santé/*",
        "**/Santé/**",
        "Life/Santé/*.md",
        "Sant*é",
        "~/vault/Life/Santé",
    ],
)
def test_a_private_folder_is_hidden_however_it_is_written(write, open_vault, monkeypatch, tmp_path, setting):
    monkeypatch.setenv("HOME", str(tmp_path))
    write("Life/Santé/2024/Scan.md", "x")
    write("Life/Santé food.md", "x")
    opened = open_vault(private_folders=[setting, "Diary"])
    room = view(opened, Role.ROOM)
    assert list(room.titles()) == ["sante food"]
    assert not room.can_see("Life/Santé/Not made yet.md")
    assert opened.unmatched_private_folders() == ["Diary"]


def test_no_other_path_leads_to_a_private_note(write, vault, obsidian, open_vault):
    obsidian("app", userIgnoreFilters=["Archive/"])
    write("Diary/Monday.md", "x")
    write("Archive/Old.md", "#private")
    (vault / "Link.md").symlink_to("Diary/Monday.md")
    (vault / "Door").symlink_to("Diary")
    room = view(open_vault(private_folders="Diary"), Role.ROOM)
    for file in ("Link.md", "Door/Monday.md", "./Diary/Monday.md", "x/../Diary/Monday.md", "Archive/Old.md", "\0"):
        assert (room.read(file), room.can_see(file)) == (None, False), file


def test_private_sections_go_with_their_fields_and_subsections(write, open_vault):
    write(
        "People/Tom.md",
        "# Likes\r\n- Figs\r\n\r\n**Health:**\r\n---\r\nPills:: two\r\n### Knee\r\n- Sore\r\n# Gifts\r\n- Hat",
    )
    opened = open_vault(private_headings=["## health"])
    room = view(opened, Role.ROOM)
    note = room.read("People/Tom.md")
    bullets = [(section.path, b.text, b.line) for section in note.outline.sections for b in section.bullets]
    assert bullets == [(("Likes",), "Figs", 2), (("Gifts",), "Hat", 10)]
    assert not note.properties and "Sore" not in note.text
    assert not room.can_see("People/Tom.md", ("Likes", "Health", "Knee"))
    assert view(opened).read("People/Tom.md").properties["pills"].values == ("two",)


def test_a_note_made_private_is_hidden_even_before_a_refresh(write, open_vault):
    write("People/Tom.md", "- Figs\n")
    opened = open_vault()
    assert view(opened, Role.ROOM).read("People/Tom.md") and view(opened, Role.ROOM).titles()
    write("People/Tom.md", "- Figs #private\n")
    assert view(opened, Role.ROOM).read("People/Tom.md") is None
    assert not (names(opened, Role.ROOM) or view(opened, Role.ROOM).titles())


def test_a_member_sees_only_people_and_shared_lists(write, open_vault):
    for file in ("People/Tom.md", "Lists/🛒 Shopping list.md", "Inbox.md", "Tax.md", "People/Tom/Meeting notes.md"):
        write(file, "x")
    write("People/Ex.md", "#private")
    opened = open_vault()
    member = view(opened, Role.MEMBER)
    assert {file for file in opened.stamps() if member.read(file)} == {"People/Tom.md", "Lists/🛒 Shopping list.md"}
    assert set(member.titles()) == {"tom", "shopping list"}
    assert member.can_see("People/New.md") and not member.can_see("New.md")
    assert not opened.view(frozenset({Permission.REMEMBER})).titles()


@pytest.mark.parametrize(
    "heading",
    [
        "Health #medical",
        "3. Health",
        "🩺 Health (2024)",
        "II. HEALTH:",
        "Health & fitness",
        "Money",
        "Private",
        "🔒 Private notes",
    ],
)
def test_a_private_heading_is_hidden_however_it_is_dressed(write, open_vault, heading):
    write("People/Tom.md", f"## Private lessons\n- Cello\n## {heading}\n- Gout\n")
    text = view(open_vault(private_headings="Health, Money"), Role.ROOM).read("People/Tom.md").text
    assert "Cello" in text and "Gout" not in text


def test_folders_listed_in_one_string_and_one_called_private_are_hidden(write, open_vault):
    for file in ("Diary/A.md", "02 Health/B.md", "Work/_Private/C.md", "Private lessons/D.md"):
        write(file, "x")
    opened = open_vault(private_folders="Diary, Health")
    assert list(view(opened, Role.ROOM).titles()) == ["d"]
    assert opened.unmatched_private_folders() == []
