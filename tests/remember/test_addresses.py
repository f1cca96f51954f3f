"""The fixed forms that say where words go hold whatever the parser made of them."""

from datetime import datetime

import pytest

DECEMBER = datetime(2030, 12, 19, 9).astimezone()
NOTES = {"2030-12-19.md": "## Log\n- Up\n## Journal\n- Cold\n", "Garden.md": "## Ideas\n- Shed\n## Log\n- Dug\n"}


@pytest.mark.parametrize(
    ("line", "file", "ending"),
    [
        ("@add add [i a] to 3 March 2031", "Inbox.md", "- add a to 3 March 2031\n"),
        ("@add add to 3 March 2031: [i drill]", "2031-03-03.md", "- Drill\n"),
        ("@add put [i drill in the daily note for 2031-03-03]", "2031-03-03.md", "- Drill\n"),
        ("@add in my [daily daily note] for [i the 5th of January write dentist]", "2031-01-05.md", "- Dentist\n"),
        ("@add add to the note for 12 November: [i snow]", "2030-11-12.md", "- Snow\n"),
        ("@add add to the day before [w yesterday's] [daily note]: [i snow]", "2030-12-17.md", "- Snow\n"),
        ("@add put no [i takeaways] in my [daily monthly note]", "2030-12.md", "- No takeaways\n"),
        ("@add add to the March [daily monthly note]: [i ski]", "2031-03.md", "- Ski\n"),
        ("@add add to the [w current] weekly note: [i ski]", "2030-W51.md", "- Ski\n"),
        ("@add add to [w last year's] [daily note]: [i moved]", "2029.md", "- Moved\n"),
        ("@loose note for tomorrow: forms", "2030-12-20.md", "- Forms\n"),
        ("@add add [i frost] under [daily Journal] in my daily note", "2030-12-19.md", "- Cold\n- Frost\n"),
        (
            "@add put [i key under the mat] in today's note",
            "2030-12-19.md",
            "- Key under the mat\n## Journal\n- Cold\n",
        ),
        ("@add in today's note under Wins write [i ran]", "2030-12-19.md", "## Wins\n- Ran\n"),
        ("@add add [i pond] to the Ideas section of garden", "Garden.md", "- Pond\n## Log\n- Dug\n"),
        ("@other save this to my garden note https://a.example/?b=1&c", "Garden.md", "- https://a.example/?b=1&c\n"),
        ("@add add to [n garden list] [i twine]", "Garden.md", "- Dug\n- Twine\n"),
        ("@loose the hose is in Garden: top shelf", "Inbox.md", "top shelf\n"),
    ],
)
def test_the_words_go_where_the_address_says(write, say_labelled, vault, line, file, ending):
    for name, text in NOTES.items():
        write(name, text)
    say_labelled(line, sent_at=DECEMBER)
    after = {path.name: path.read_text() for path in vault.glob("*.md")}
    assert after.pop(file).endswith(ending)
    assert after == {name: text for name, text in NOTES.items() if name != file}


def test_a_habit_is_ticked_for_today_and_a_copied_task_where_it_last_stood(write, say_labelled, vault):
    write(".obsidian/daily-notes.json", '{"template": "T/Day"}')
    write("T/Day.md", "## Habits\n- [ ] Stretch\n")
    old = "## Habits\n- [ ] Stretch\n## Tasks\n- [ ] Call the bank\n"
    days = [write(f"2030-12-{day}.md", old) for day in (18, 17)]
    say_labelled("@tick tick off [i stretch]", sent_at=DECEMBER)
    say_labelled("@news @mine called the bank", sent_at=DECEMBER, conversation="another")
    say_labelled("@task add a task to [w today's] [daily note]: [i shop]", sent_at=DECEMBER)
    assert [day.read_text() for day in days] == [old.replace("[ ] Call", "[x] Call"), old]
    assert (vault / "2030-12-19.md").read_text() == "## Habits\n- [x] Stretch\n\n## Tasks\n- [ ] Shop\n"


def test_a_day_that_is_named_without_a_date_takes_the_words_once(write, say_labelled, vault):
    write(".obsidian/daily-notes.json", '{"format": "dddd"}')
    say_labelled("@add add to [w today's] [daily note]: [i snow]", sent_at=DECEMBER)
    assert [path.name for path in vault.glob("*.md")] == ["Thursday.md"]


def test_a_weeks_template_counts_its_days_from_the_weeks_own_first(write, say_labelled, vault):
    write(".obsidian/plugins/calendar/data.json", '{"weeklyNoteFormat": "GGGG-[W]WW", "weeklyNoteTemplate": "T/Week"}')
    write("T/Week.md", "{{monday:D}}-{{sunday:D}} <% last = tp.date.now(format='D', offset=-7) %> <% last %>\n")
    say_labelled("@add add to [w this week's] [daily note]: [i snow]", sent_at=DECEMBER)
    assert (vault / "2030-W51.md").read_text() == "16-22 9 9\n\n- Snow\n"
