"""The cache behind questions about everyone."""

from datetime import date

from notes_connector.core.messages import Role
from notes_connector.memory import census
from notes_connector.parse import parser
from notes_connector.recall.overview import overdue_people, overview_of


def test_it_follows_edits_and_deletions(people, talk, vault):
    people(Ines="## Likes\n- Jazz\n", Rui="## Likes\n- Jazz\n")
    assert talk("who likes jazz").text == "Ines and Rui like jazz."
    people(Ines="## Likes\n- Opera\n", Olga="## Likes\n- Jazz\n")
    (vault / "People/Rui.md").unlink()
    assert talk("who likes jazz").text == "Olga likes jazz."


def test_a_line_is_parsed_once_across_runs_and_a_plain_like_never(people, open_pipeline, monkeypatch):
    from notes_connector.core.messages import Command

    people(Ines="- Lives in Porto\n## Likes\n- Jazz\n")
    parsed, parse = [], parser.parse
    monkeypatch.setattr(parser, "parse", lambda text, *rest: parsed.append(text) or parse(text, *rest))
    for _ in range(2):
        assert "Porto" in open_pipeline().handle(Command(text="where does Ines live")).text
    assert (parsed.count("Lives in Porto"), "Jazz" in parsed) == (1, False)


def test_a_damaged_cache_is_built_again(people, open_pipeline, home):
    from notes_connector.core.messages import Command

    people(Ines="## Likes\n- Jazz\n")
    first = open_pipeline()
    folder = first.workspace.view(Role.TRUSTED).cache_folder
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "people-whole.sqlite3").write_bytes(b"not a database" * 100)
    assert first.handle(Command(text="who likes jazz")).text == "Ines likes jazz."


def test_an_answer_says_when_notes_are_unread_and_the_background_reads_them(people, talk, pipeline, monkeypatch):
    people(Ines="Lives in Porto", Rui="Lives in Porto")
    monkeypatch.setattr(census, "FEW_NOTES", 0)
    monkeypatch.setattr(census, "WAIT_SECONDS", 0)
    assert "still reading your notes on 2" in talk("who lives in Porto").text
    while pipeline.recall.indexer.work():
        pass
    assert talk("who lives in Porto").text == "Ines lives in Porto. Rui lives in Porto."


def test_the_overview_of_a_person(people, pipeline):
    people(
        Ines="---\nkeep-in-touch: monthly\n---\n- My sister\n- Married to [[Rui]]\n"
        "- ~~Lives in Porto~~ (until 2030-01-05)\n"
        "- Moved to Braga (2030-01-05)\n- Owes me £30\n## Catch-ups\n- 2031-01-01: Tea\n",
        Rui="",
    )
    pipeline.workspace.vault.refresh()
    view, today = pipeline.workspace.view(Role.TRUSTED), date(2031, 3, 4)
    seen = overview_of(view.person_at("People/Ines.md"), view, today)
    assert [entry.text for entry in seen.now["Home"]] == ["Moved to Braga"]
    assert [(entry.text, entry.ended) for entry in seen.timeline] == [
        ("Tea", False),
        ("Moved to Braga", False),
        ("Lives in Porto", True),
    ]
    assert {(one.name, one.file) for one in seen.relationships} == {("You", None), ("Rui", "People/Rui.md")}
    assert (seen.owed, seen.last_contact.day) == (["Ines owes you £30"], date(2031, 1, 1))
    assert [(late.person.name, late.days_over) for late in overdue_people(view, today)[0]] == [("Ines", 32)]
