"""Books, films and projects: their properties set in their neighbours' form, and asked about."""

from datetime import datetime

import pytest

from notes_connector.core.messages import Role, Sender

NOW = datetime(2031, 3, 6, 9).astimezone()
NOTES = {
    "Books/Slow Water.md": 'author: "[[Ada Renn]]"\nstatus: read\nrating: 9\nfinished: 2031-01-02\npages: 320',
    "Books/Iron Lake.md": 'author: "[[Ada Renn]]"\nstatus: reading\nrating:\nfinished:\npages: 610\ngenre: [sci-fi]',
    "Books/Moss (1984).md": "author: Tomas Brandt\nstatus: to-read\nyear: 1984",
    "Books/Old Rope.md": "author: Tomas Brandt\nstatus: read\nrating: 6\nfinished: 2030-07-09",
    "Books/Books.md": "tags: [book]",
    "Private/Secret.md": "tags: [book]\nrating: 10",
    "Films/Smoke.md": 'director: "[[Tomas Brandt]]"\nwriter:\nscore: ⭐⭐⭐\nwatched: false',
    "Films/Iron Lake.md": "score: ⭐⭐⭐⭐⭐\nwatched: true",
    "Dust.md": "type: movie",
    "Food/Stew.md": "tags: [recipe/winter]\ntime: 1h 30m\nvegan: false",
    "Food/Dal.md": "tags: [recipe]\ntime: 25 min\nvegan: true",
}
TEXTS = {file: f"---\n{properties}\n---\n" for file, properties in NOTES.items()} | {
    "Food/Pie.md": "#recipe\n## Ingredients\n- Cod\n- Leeks\n## Method\n1. Bake.\n",
    "Projects/Attic.md": "status:: active\ndue:: 2031-04-20\n",
    "Projects/Shed.md": "status:: done\n",
    "Projects/Loft.md": "status:: waiting\nfinished::\n",
    "Projects/Porch.md": "# Porch\n",
    "Flan.md": "**Ingredients**\n- Eggs\n\nThen:\n- Bake\n",
    "Kim.md": "A novel.\n",
    "2031-03-03.md": "steps:: 4000\n",
    "2031-03-04.md": "steps:: 6,500\n",
}


@pytest.fixture
def tell(write, say_labelled):
    for file, text in TEXTS.items():
        write(file, text)
    return lambda line: say_labelled(line, sent_at=NOW, sender=Sender(role=Role.SMS))


@pytest.mark.parametrize(
    ("line", "file", "lines"),
    [
        ("@set [property rate] [n Old Rope] [i eight out of ten]", "Books/Old Rope.md", ["rating: 8"]),
        ("@set give [n Smoke] [i four] [property stars]", "Films/Smoke.md", ['score: "⭐⭐⭐⭐"']),
        ("@set [property rate] [n Dust] [i 2]", "Dust.md", ['score: "⭐⭐"']),
        ("@set [property rate] [n Kim] [i 7]", "Kim.md", ["", "- Rated 7 (2031-03-06)"]),
        (
            "@set push [n Old Rope]'s [property finished] [i back] to [i 9 July 2029]",
            "Books/Old Rope.md",
            ["finished: 2029-07-09"],
        ),
        ("@set [property rate] [p Old] Rope 4", "Books/Old Rope.md", ["rating: 4"]),
        (
            "@set [i finished] [n Iron Lake] [w yesterday]",
            "Books/Iron Lake.md",
            ["status: read", "finished: 2031-03-05"],
        ),
        ("@set I [i finished] [n Kim]", "Kim.md", ["", "- Finished Kim (2031-03-06)"]),
        ("@fact @study [p I] started reading [i Moss (1984)]", "Books/Moss (1984).md", ["status: reading"]),
        (
            "@set [i gave up on] [n Moss] at page 9",
            "Books/Moss (1984).md",
            ["status: abandoned", "- Gave up on Moss at page 9 (2031-03-06)"],
        ),
        ("@news @mine watched Smoke", "Films/Smoke.md", ["watched: true"]),
        ("@set mark the [n attic project] as [i finished]", "Projects/Attic.md", ["status:: done"]),
        ("@tick tick off [i Attic]", "Projects/Attic.md", ["status:: done"]),
        ("@set mark [n Porch] as [i blocked]", "Projects/Porch.md", ["status:: blocked"]),
        ("@set move the [property deadline] on [n Attic] to [i 9 June]", "Projects/Attic.md", ["due:: 2031-06-09"]),
        (
            "@set set the [property writer] of [n Slow Water] to [i jo ash]",
            "Books/Slow Water.md",
            ['author: "[[Jo Ash]]"'],
        ),
        ("@set set [w Monday's] [property steps] to [i nine thousand]", "2031-03-03.md", ["steps:: 9000"]),
        ("@loose the attic is done", "Projects/Attic.md", ["status:: done"]),
        ("@loose Old Rope's rating is now 7", "Books/Old Rope.md", ["rating: 7"]),
        ("@loose Old Rope's rating is unfair", "Inbox.md", ["- Old Rope's rating is unfair"]),
        ("@other give Old Rope a 5", "Books/Old Rope.md", ["rating: 5"]),
        ("@set push [n Attic] to [i next spring]", "Inbox.md", ["- push Attic to next spring"]),
    ],
)
def test_setting(tell, vault, line, file, lines):
    tell(line.replace("(1984)", r"\(1984\)"))
    texts = {path.relative_to(vault).as_posix(): path.read_text() for path in vault.rglob("*.md")}
    assert [one for one in texts if texts[one] != TEXTS.get(one)] == [file]
    assert [row for row in texts[file].splitlines() if row not in TEXTS.get(file, "").splitlines()] == lines


@pytest.mark.parametrize(
    "line",
    [
        "@set still haven't [i finished] [n Moss]",
        "@set nearly [i finished] [n Moss]",
        "@set I have to [i finish] [n Moss]",
        "@set [p Tom] [i finished] [n Moss]",
        "@set he [property rated] [n Moss] [i 9]",
        "@set [i finished] painting the [n attic]",
        "@set don't mark [n Moss] as [i read]",
        "@news @mine I would have finished Moss",
        "@news @mine to finish Moss",
        "@tick didn't finish [i Attic]",
    ],
)
def test_what_is_denied_planned_or_somebody_elses_changes_no_record(tell, vault, line):
    tell(line)
    assert all((vault / file).read_text() == text for file, text in TEXTS.items())


@pytest.mark.parametrize(
    ("line", "titles"),
    [
        ("how many [c books] do I have", "4 books: Iron Lake, Moss (1984), Old Rope and Slow Water"),
        ("[c books] by [i Renn]", ": Iron Lake and Slow Water"),
        ("which [c books] have I [i read] [w this year]", ": Slow Water"),
        ("which [c novels] haven't I [i read]", ": Iron Lake and Moss (1984)"),
        ("what am I [i reading]", ": Iron Lake"),
        ("[c books] I [property rated] [i over 6]", ": Slow Water (9)"),
        ("[c books] I [property rated] [i between 5 and 7]", ": Old Rope (6)"),
        ("[c books] of [i at least 600] [property pages]", ": Iron Lake (610)"),
        ("[c books] from [i the eighties]", ": Moss (1984) (1984)"),
        ("what's my [i worst] [c book]", ": Old Rope (6)"),
        ("the [i last] [c book] I [i finished]", ": Slow Water (2 January 2031)"),
        ("the [i average] [property rating] of my [c books]", "7.5, over 2 books"),
        ("which [c movies] haven't I [property rated]", ": Dust"),
        ("[c films] [property directed] by [i Brandt]", ": Smoke"),
        ("which [c projects] are [i finished]", ": Shed"),
        ("which [c projects] are [i done] or [i waiting]", ": Loft and Shed"),
        ("which [c projects] are [property due] [w next month]", ": Attic"),
        ("which [c recipes] are [i vegan]", ": Dal"),
        ("[c recipes] [i under 30 minutes]", ": Dal (25 min)"),
        ("[c recipes] with [i leeks]", ": Pie"),
        ("which [c notes] are [property tagged] [i winter]", ": Stew"),
        ("[c books] by [i Austen]", "don't show any, among 4 books"),
        ("which [c books] did I lend", "don't say"),
    ],
)
def test_asking_over_many_notes(tell, line, titles):
    assert tell(f"@ask_records {line}").text.endswith(f"{titles}.")


@pytest.mark.parametrize(
    ("line", "text"),
    [
        ("@other who directed [n Smoke]", "Smoke's director is Tomas Brandt."),
        ("@ask_search who wrote Smoke", "Your notes don't say: Smoke has no writer noted."),
        ("@ask_search who [property wrote] [n Old]  Rope", "Old Rope's author is Tomas Brandt."),
        ("@ask_search have I read [n Iron Lake]", "No. Iron Lake's status is reading."),
        ("@ask_search have I seen [n Iron Lake]", "Yes. Iron Lake's watched is true."),
        ("@ask_search when did I finish [n Old Rope]", "Old Rope: finished on 9 July 2030."),
        ("@ask_search how many steps did I do [w on Monday]", "Steps: 4000 on 3 March 2031."),
        ("@ask_search how many steps did I do [w this week]", "10,500 in all."),
        ("@ask_note what do I need for [n pie]", "Pie under Ingredients has Cod and Leeks."),
        ("@ask_meal what goes in flan", "Flan under Ingredients has Eggs."),
        ("@other tell me about Kim", "Kim says: A novel."),
        ("@other which projects are waiting", "1 project fits: Loft."),
        ("@ask_note @reading what do I want to read", "Marked as still to come: Moss (1984)."),
    ],
)
def test_asking_of_one_note(tell, line, text):
    assert tell(line).text.startswith(text)


@pytest.mark.parametrize(
    ("line", "properties"),
    [
        ("@set [i watched] [n Smoke Signals], [i 4] [property stars]", "watched: true\nrating: 4"),
        ("@set watched [n Smoke Signals], [i 9/10]", "watched: true\nrating: 9"),
        ("@set [property rate] [n Smoke Signals] [i finished]", "watched: false\nrating: 2"),
        ("@set [property rate] [n Smoke] [i 5]", "watched: false\nrating: 2"),
    ],
)
def test_a_value_goes_only_to_a_property_of_its_kind_in_the_note_that_was_named(write, say_labelled, line, properties):
    film = write("Films/Smoke Signals.md", "---\nwatched: false\nrating: 2\n---\n")
    say_labelled(line)
    assert film.read_text() == f"---\n{properties}\n---\n"


@pytest.mark.parametrize(
    ("line", "text"),
    [
        ("@ask_records how many [c wines] do I have from [i Rioja]", "2 wines fit: Uno and Tres."),
        ("@ask_records which [c wines] did I [property rate] [i over 3]", "1 wine fits: Dos (4)."),
        ("@ask_records which [c games] haven't I [i started]", "1 game fits: Go."),
        ("@ask_search who [property stars] in [n Moss]", "Moss's cast is Al."),
    ],
)
def test_asking_of_a_table_and_with_words_that_have_two_senses(write, say_labelled, line, text):
    write(
        "Wines.md",
        "| Name | Region | Rating |\n|-|-|-|\n| [[Uno]] | Rioja | 2 |\n| Dos | Toro | 4 |\n| Tres | Rioja | |\n",
    )
    write("Games/Go.md", "Status:: Not started\n")
    write("Games/Moss.md", "---\nstatus: finished\ncast: Al\nrating: 3\n---\n")
    assert say_labelled(line).text == text


@pytest.mark.parametrize(
    ("line", "ratings"),
    [
        ("@set [property rate] [n Iron Lake] [i 2] 4", (1, 4)),
        ("@set give [n Iron Lake] [i 2] [property stars]", (2, 1)),
        ("@news @mine gave Iron Lake a 5", (5, 1)),
        ("@set [property rate] [n Iron Lake] [i three] and [i a half]", (3.5, 1)),
        ("@fact Iron Lake 8/10", (8, 1)),
    ],
)
def test_a_number_after_a_title_is_a_sequel_only_if_a_score_follows(write, say_labelled, line, ratings):
    films = [write(f"{title}.md", "---\nrating: 1\n---\n") for title in ("Iron Lake", "Iron Lake 2")]
    say_labelled(line)
    assert [film.read_text() for film in films] == [f"---\nrating: {rating}\n---\n" for rating in ratings]


def test_whether_i_liked_it_is_its_rating(write, say):
    write("Books/Villette.md", "---\nrating: 8\n---\n")
    assert say("did I like Villette").text == "Villette's rating is 8."
