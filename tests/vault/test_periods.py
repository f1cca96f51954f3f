from datetime import date, datetime

import pytest

from notes_connector.markdown.date_names import language_called
from notes_connector.markdown.moment import format_moment, read_moment
from notes_connector.markdown.templates import fill
from notes_connector.vault.obsidian import Period

DAY = date(2031, 3, 4)
NOW = datetime(2031, 3, 9, 15, 4)
PERIODIC = "plugins/periodic-notes/data"


@pytest.mark.parametrize(
    ("format", "neighbours", "name"),
    [
        ("YYYY-MM-DD dddd", ["2024-03-13 Mittwoch"], "2031-03-04 Dienstag"),
        ("dddd", ["lundi", "jeudi", "Index"], "mardi"),
        ("dddd D MMMM YYYY", ["Viernes 12 Enero 2024"], "Martes 4 Marzo 2031"),
        ("YYYY/MM-MMMM/DD ddd", ["2024/05-Mai/02 Do"], "2031/03-März/04 Di"),
        ("D MMMM YYYY", ["1 января 2024"], "4 марта 2031"),
        ("YYYY-MM-DD dddd", ["2024-03-13 Wednesday", "2024-03-14 Standup"], "2031-03-04 Tuesday"),
        ("MMM Do, YYYY", [], "Mar 4th, 2031"),
        ("YYYY/MM/DD", [], "2031/03/04"),
        ("DD.MM.YY", [], "04.03.31"),
    ],
)
def test_a_days_note_is_named_like_its_neighbours_and_read_back(write, obsidian, open_vault, format, neighbours, name):
    obsidian("daily-notes", folder="Days", format=format)
    for neighbour in neighbours:
        write(f"Days/{neighbour}.md", "")
    opened = open_vault()
    assert opened.daily_file(DAY) == f"Days/{name}.md"
    assert opened.periods.day_of(f"Days/{name}.md") == (None if format == "dddd" else DAY)


@pytest.mark.parametrize(
    ("there", "file"),
    [
        ("Journal/2024/10/2024-10-12.md", "Journal/2031/03/2031-03-04.md"),
        ("Daily/2024-10-12.md", "Daily/2031-03-04.md"),
        ("Meetings/2024-10-12.md", "2031-03-04.md"),
    ],
)
def test_without_settings_the_notes_show_the_folder(write, open_vault, there, file):
    write(there, "")
    assert open_vault().daily_file(DAY) == file


def test_a_note_that_was_filed_in_a_subfolder_is_still_that_days(write, obsidian, open_vault):
    obsidian("daily-notes", folder="Days")
    write("Days/Old/2031-03-04.md", "")
    assert open_vault().daily_file(DAY) == "Days/Old/2031-03-04.md"


@pytest.mark.parametrize(
    ("settings", "content", "file", "first"),
    [
        (PERIODIC, '{"weekly": {"enabled": true, "folder": "W"}}', "W/2031-W10.md", 2),
        (PERIODIC, '{"weekly": {"enabled": true, "format": "GGGG/[Week] WW"}}', "2031/Week 10.md", 3),
        (PERIODIC, '{"calendarSets": [{"week": {"enabled": true, "folder": "W"}}]}', "W/2031-W10.md", 2),
        ("plugins/calendar/data", '{"weeklyNoteFolder": "W", "weekStart": "monday"}', "W/2031-W10.md", 3),
    ],
)
def test_a_weeks_note_follows_either_plugin(write, open_vault, settings, content, file, first):
    write(f".obsidian/{settings}.json", content)
    periods = open_vault().periods
    assert periods.file(Period.WEEK, DAY) == file
    assert periods.of(file) == (Period.WEEK, date(2031, 3, first), date(2031, 3, first + 6))


def test_another_days_note_is_filled_as_of_that_day_in_its_neighbours_language(write, obsidian, open_vault):
    obsidian("daily-notes", folder="Days", template="Forms/Day")
    write("Forms/Day.md", "# {{date:dddd}} <% tp.file.creation_date('D') %>\n")
    write("Days/2024-03-13.md", "# woensdag\n")
    assert open_vault().starting_text("Days/2031-03-04.md", person=False, now=NOW) == "# dinsdag 9\n"


@pytest.mark.parametrize(
    ("template", "filled"),
    [
        ('<% tp.date.now("YYYY-MM", "P-1M") %> <% tp.date.now("D", -1, tp.file.title, "YYYY-MM-DD") %>', "2031-02 3"),
        ("<% tp.date.weekday('ddd D', 1) %> {{friday:D}} {{month:D MMM}} {{date-1M:MM}}", "Mon 3 7 1 Mar 02"),
        ("<% moment(tp.file.title).subtract(1, 'months').endOf('month').format('D') %>", "28"),
        ("<%* const d = moment(tp.file.title, 'YYYY-MM-DD');\nlet y = d.format('YY') -%>\n<% `a${y}` + 1 %>", "a311"),
        ("<%* tR += tp.file.title.slice(0, 4) %>", "2031"),
        ("a [[<% tp.user.link() %>]]<% __import__('os') %><% tp.date.now('D', 9999999) %><% ((( %>", "a "),
    ],
)
def test_templaters_dates_are_worked_out(template, filled):
    assert fill(template, title="2031-03-04", now=NOW, day=DAY) == filled


@pytest.mark.parametrize("code", ["en", "de"])
def test_a_week_at_the_turn_of_a_year_reads_back(code):
    language = language_called(code)
    for year in range(2026, 2033):
        day = date(year, 1, 1)
        assert 0 <= (day - read_moment(format_moment(day, "gggg-ww", language), "gggg-ww", language)).days < 7
