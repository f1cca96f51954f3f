import unicodedata
from datetime import datetime

import pytest

from notes_connector.core.errors import NotesError
from notes_connector.text.names import fold
from tests.vault.seeing import names, view

NOW = datetime(2031, 3, 4, 9, 30)
TAGGED = "---\ntags: [person]\n---\n"


@pytest.mark.parametrize(
    ("file", "text", "name"),
    [
        ("People/Tom Baker.md", "", "Tom Baker"),
        ("people/Work/Baker, Tom.MD", "", "Tom Baker"),
        ("Areas/03 👥 People/tom-baker.md", "", "Tom Baker"),
        ("Contacts/👤 Tom Baker.md", "", "Tom Baker"),
        ("People/Tom Baker, Jr..md", "", "Tom Baker, Jr."),
        ("People/Baker, Tom (work).md", "", "Tom Baker (work)"),
        ("People/Tom Baker/Tom Baker.md", "", "Tom Baker"),
        (unicodedata.normalize("NFD", "People/Siobhán.md"), "", "Siobhán"),
        ("Loose/@Tom Baker.md", "", "Tom Baker"),
        ("Tom.md", TAGGED, "Tom"),
        ("Tom.md", "\ufeff---\r\nTags:\r\n  - Person/Friend\r\n---\r\n", "Tom"),
        ("Tom.md", "---\ntags: type/person\n---\n", "Tom"),
        ("Tom.md", "Met at choir. #people", "Tom"),
        ("Tom.md", "---\nType: Person\n---\n", "Tom"),
        ("Tom.md", '---\ncategories:\n  - "[[People]]"\n---\n', "Tom"),
        ("Tom.md", "Type:: [[Person]]\n", "Tom"),
        ("Tom.md", "---\ntype: person\nbroken: [\n---\n", "Tom"),
        ("Zettel/202401011200.md", "---\ntype: person\nname: Tom Baker\n---\n", "Tom Baker"),
        ("People/My.md", "", "My"),
        ("Life/Friends/Tom.md", "", "Tom"),
        ("Family/Gran.md", "Birthday:: 3 May\n", "Gran"),
        ("Personal/Me.md", "", "Me"),
    ],
)
def test_a_person_is_found(write, open_vault, file, text, name):
    write(file, text)
    opened = open_vault()
    assert names(opened) == [name]
    assert [person.file for person in view(opened).people_named(name.upper())] == [file]


@pytest.mark.parametrize(
    ("file", "text"),
    [
        ("People/People.md", ""),
        ("People/00 Index.md", TAGGED),
        ("People/Tom/2024-05-01 catch-up.md", ""),
        ("People/Tom/Meeting notes.md", ""),
        ("People/_Template.md", TAGGED),
        ("Templates/Person.md", TAGGED),
        ("People/Tom.sync-conflict-20260101-101010-ABCDEFG.md", ""),
        ("People/Tom (Conflicted copy Pixel 202601011010).md", ""),
        ("People/Tom.excalidraw.md", ""),
        (".trash/Tom.md", TAGGED),
        ("Daily/2024-05-01.md", "Lunch with #person/tom"),
        ("Call with Tom.md", "---\ntags: [people/tom]\n---\n"),
        ("Emergency numbers.md", "---\ntags: [contacts]\n---\n"),
        ("Lunch.md", '---\nperson: "[[Tom]]"\ntags: [personal]\n---\n'),
        ("Friends/Friends.md", ""),
        ("Friends/Trip ideas.md", ""),
        ("Family/Recipes.md", "---\ntags: [family, friends]\n---\n"),
        ("Snippets.md", "```\n#person\n```\n"),
    ],
)
def test_other_notes_are_nobody(write, open_vault, file, text):
    write(file, text)
    assert names(open_vault()) == []


def test_a_whole_name_or_alias_wins_over_a_first_name(write, open_vault):
    write("People/Dan Reyes.md", "---\naliases: [Danno]\n---\n")
    write("People/Okafor, Dan.md", "")
    write("People/Dr. Mei Lin.md", "Aliases:: Doc, Boss\n")
    write("People/Mei.md", "")
    seen = view(open_vault())
    found = {
        said: [p.name for p in seen.people_named(said)] for said in ("dan", "danno", "mei", "mei lin", "boss", "?")
    }
    assert found == {
        "dan": ["Dan Okafor", "Dan Reyes"],
        "danno": ["Dan Reyes"],
        "mei": ["Mei"],
        "mei lin": ["Dr. Mei Lin"],
        "boss": ["Dr. Mei Lin"],
        "?": [],
    }


def test_only_a_given_accent_tells_two_people_apart(write, open_vault):
    write("People/René.md", "")
    write("People/Rene.md", "")
    seen = view(open_vault())
    assert [person.name for person in seen.people_named("rené")] == ["René"]
    assert len(seen.people_named("rene")) == 2


@pytest.mark.parametrize(
    ("one", "other"), [("Łukasz O’Neil", "lukasz oneil"), ("Jae-won", "jae won"), ("Søren", "soren")]
)
def test_folding_joins_spellings(one, other):
    assert fold(one) == fold(other)


@pytest.mark.parametrize(("one", "other"), [("C#", "C"), ("ゆき", "ゆぎ"), ("राम", "रमा")])
def test_folding_keeps_different_words_apart(one, other):
    assert fold(one) != fold(other)


def test_a_configured_folder_and_tag_replace_the_usual_ones(write, open_vault):
    write("Folk/Tom.md", "")
    write("Contacts/Plumber.md", "")
    write("Yuki.md", "---\ntags: [friend]\n---\n")
    opened = open_vault(people_folder="./folk/", person_tags="#Friend")
    assert names(opened) == ["Tom", "Yuki"]
    assert opened.new_person_file("Ana") == "Folk/Ana.md"


@pytest.mark.parametrize(
    ("existing", "new"),
    [
        ([], "People/Ana Silva.md"),
        (["Me.md"], "People/Ana Silva.md"),
        (["Life/Contacts/Work/Tom.md", "Life/Contacts/Home/Yuki.md", "Stray.md"], "Life/Contacts/Ana Silva.md"),
        (["Folk/@Tom.md", "Folk/@Yuki.md"], "Folk/@Ana Silva.md"),
        (["CRM/Baker, Tom.md", "CRM/Sato, Yuki.md", "CRM/Mum.md"], "CRM/Silva, Ana.md"),
        (["Tom.md", "Yuki.md"], "Ana Silva.md"),
        (["Secret/Tom.md", "Secret/Yuki.md"], "People/Ana Silva.md"),
    ],
)
def test_a_new_person_goes_where_the_others_are_and_is_found_again(write, open_vault, existing, new):
    for file in existing:
        write(file, TAGGED)
    write("Templates/Person.md", "## About\n")
    opened = open_vault(private_folders=["Secret"])
    assert opened.new_person_file("Ana Silva") == new
    write(new, opened.starting_text(new, person=True, now=NOW))
    opened.refresh()
    assert "Ana Silva" in names(opened)


@pytest.mark.parametrize("file", ["Meta/Moulds/New Person.md", "99 Templates/tpl-contact.md", "People/Template.md"])
def test_the_vaults_own_template_is_found_and_filled(write, obsidian, open_vault, file):
    obsidian("templates", folder="Meta/Moulds", dateFormat="DD.MM.YYYY")
    write("Meta/Moulds/Meeting with person.md", "wrong")
    write(file, "\ufeff# {{title}}\nMet {{date}}<% tp.system.prompt() %>\n## Presents\n")
    opened = open_vault()
    assert opened.starting_text("People/Ana.md", person=True, now=NOW) == "# Ana\nMet 04.03.2031\n## Presents\n"
    assert view(opened).template_outline().find(["Presents"])


def test_templaters_choice_for_the_people_folder_is_followed(write, obsidian, open_vault):
    obsidian("plugins/templater-obsidian/data", folder_templates=[{"folder": "People", "template": "T/Human.md"}])
    path = write("T/Human.md", "## Notes\n")
    assert open_vault().person_template == path


def test_a_configured_template_is_found_however_it_is_written(write, vault, tmp_path, monkeypatch, open_vault):
    monkeypatch.setenv("HOME", str(tmp_path))
    inside, outside = write("My Forms/Friend.md", TAGGED), write("../Elsewhere.md", "## Notes\n")
    for written in ("my forms/friend", "My Forms\\Friend.md", "~/vault/My Forms/Friend.md", str(inside)):
        opened = open_vault(template=written)
        assert (opened.person_template, names(opened)) == (inside, [])
    for written in ("~/Elsewhere.md", str(outside.resolve())):
        assert open_vault(template=written).person_template == outside.resolve()


def test_a_missing_template_stops_only_the_making_of_a_person(open_vault):
    opened = open_vault(template="Gone.md")
    assert view(opened).template_outline().find(["Gift Ideas"])
    with pytest.raises(NotesError, match=r"Gone\.md"):
        opened.starting_text("People/Ana.md", person=True, now=NOW)


@pytest.mark.parametrize(
    "copy", ["Ann 2", "Ann (1)", "Ann-DESKTOP-4F2K1", "Ann - Copy", "Ann-Bo's MacBook Air", "Ann_1", "Ann [Conflict]"]
)
def test_a_sync_copy_is_a_conflict_and_nobody(vault, write, open_vault, copy):
    write("People/Ann.md", "## Likes\n- Figs\n- Plums\n")
    write(f"People/{copy}.md", "## Likes\n- Figs\n- Limes\n")
    opened = open_vault()
    assert (names(opened), opened.conflicts()) == (["Ann"], [(f"People/{copy}.md", "People/Ann.md")])
    write(f"People/{copy}.md", "## Likes\n- Figs\n")
    opened.refresh()
    assert names(opened) == ["Ann"] and view(opened).read(f"People/{copy}.md") is None
    (vault / "People/Ann.md").rename(vault / "Ann.md")
    opened.refresh()
    assert not opened.conflicts() and view(opened).read(f"People/{copy}.md")
    (vault / "Ann.md").rename(vault / "People/Ann.md")
    opened.refresh()
    (vault / f"People/{copy}.md").unlink()
    opened.refresh()
    assert (names(opened), opened.conflicts()) == (["Ann"], [])


def test_a_numbered_note_with_words_of_its_own_is_no_copy(write, open_vault):
    notes = {"People/Sam": "Figs", "People/Sam 2": "Golf", "Chapter": "Once", "Chapter (2)": "Then", "Apollo 13": "Up"}
    for title, words in notes.items():
        write(f"{title}.md", f"## Likes\n- {words}\n")
    opened = open_vault()
    assert len(opened.stamps()) == len(notes) and not opened.conflicts()
