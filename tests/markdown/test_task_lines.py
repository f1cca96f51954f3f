from datetime import date, time

import pytest

from notes_connector.markdown.bullets import add_task, tick_bullet, untick_bullet
from notes_connector.markdown.outline import parse
from notes_connector.markdown.task_lines import Schedule, TaskForm, redated, schedule_of, tasks_in

TODAY = date(2031, 3, 10)


def ticked(line, form=TaskForm()):  # noqa: B008
    return tick_bullet(f"- [ ] {line}\n", (), line, today=TODAY, form=form).text.splitlines()


@pytest.mark.parametrize(
    ("repeat", "due", "following"),
    [
        ("every day", "2031-03-04", "2031-03-05"),
        ("every 3 days when done", "2031-03-04", "2031-03-13"),
        ("every weekday", "2031-03-07", "2031-03-10"),
        ("every Sunday", "2031-03-02", "2031-03-09"),
        ("every week on Tuesday, Friday", "2031-03-04", "2031-03-07"),
        ("every 2 weeks on Wednesday", "2031-03-05", "2031-03-19"),
        ("every month", "2031-01-31", "2031-02-28"),
        ("every month on the last", "2031-02-28", "2031-03-31"),
        ("every month on the 2nd last Friday", "2031-03-21", "2031-04-18"),
        ("every 6 months on the 2nd Wednesday", "2031-03-12", "2031-09-10"),
        ("every April and December on the 1st and 24th", "2031-04-24", "2031-12-01"),
        ("every year", "2032-02-29", "2033-02-28"),
    ],
)
@pytest.mark.parametrize("form", ["Descale 🔁 {} 📅 {}", "Descale  [repeat:: {}]  [due:: {}]"])
def test_ticking_a_repeating_task_leaves_the_next(form, repeat, due, following):
    done = " ✅ 2031-03-10" if "📅" in form else "  [completion:: 2031-03-10]"
    line = form.format(repeat, due)
    assert ticked(line) == [f"- [ ] {form.format(repeat, following)}", f"- [x] {line}{done}"]


def test_the_next_task_moves_every_date_and_sheds_what_named_the_last():
    line = "Bins 🆔 ab1 🔁 every week ➕ 2031-01-01 🛫 2031-03-01 ⏳ 2031-03-03 📅 2031-03-04 ^b1"
    assert ticked(line, TaskForm(next_below=True, dates_done=False)) == [
        f"- [x] {line}",
        "- [ ] Bins 🔁 every week 🛫 2031-03-08 ⏳ 2031-03-10 📅 2031-03-11",
    ]


def test_a_task_may_ask_to_go_when_it_is_done():
    assert ticked("Bins 🔁 every day 🏁 delete 📅 2031-03-04") == ["- [ ] Bins 🔁 every day 🏁 delete 📅 2031-03-05"]
    assert ticked("Bins 🏁 delete") == []


@pytest.mark.parametrize("repeat", ["every 0 days", "every February on the 30th", "whenever"])
def test_a_repeat_that_never_comes_is_only_ticked(repeat):
    assert len(ticked(f"Bins 🔁 {repeat} 📅 2031-03-04")) == 1


@pytest.mark.parametrize("dataview", [False, True])
def test_a_repeat_that_ends_is_written_without_until_and_still_ends(dataview):
    when = Schedule(TODAY, time(8), "FREQ=DAILY;COUNT=2")
    text = add_task("", (), "Take [them]", when, today=TODAY, form=TaskForm(dataview=dataview, marker="#task")).text
    (task,) = tasks_in("A.md", parse(text))
    assert "until" not in text
    assert text.startswith("- [ ] #task Take") and ("[due:: 2031-03-10]" in text) == dataview
    assert (task.title, task.at, task.next_due(date(2031, 4, 1))) == ("Take [them]", time(8), date(2031, 3, 11))
    assert not add_task(text, (), "Take [them]", when, today=TODAY).changed
    following = ticked(task.bullet.raw)[0].removeprefix("- [ ] ")
    assert len(ticked(following)) == 1


@pytest.mark.parametrize(
    "line",
    [
        "A ⏰ 08:00 📅 2031-03-04",
        "A (due:: 2031-03-04T08:00)",
        "A (@2031-03-04 08:00)",
        "A ⏰ 2031-03-04 08:00",
        "A ⏰ 8:00 ⏳ 2031-03-04",
    ],
)
def test_every_form_of_a_date_is_read_and_moved(line):
    assert schedule_of(line) == Schedule(date(2031, 3, 4), time(8))
    assert schedule_of(redated(line, TODAY, time(9))) == Schedule(TODAY, time(9))


def test_unticking_takes_the_done_date_away():
    text = "1. [x] Bins 📅 2031-03-04 ✅ 2031-03-05\r\n"
    assert untick_bullet(text, (), "Bins 📅 2031-03-04 ✅ 2031-03-05").text == "1. [ ] Bins 📅 2031-03-04\r\n"
