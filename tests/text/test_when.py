from datetime import date, datetime, time
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from notes_connector.text.when.clocks import moment_of
from notes_connector.text.when.days import ImpossibleWhen
from notes_connector.text.when.moments import read_when
from notes_connector.text.when.pieces import when_grammar
from notes_connector.text.when.repeats import spell_rule

LONDON = ZoneInfo("Europe/London")
NOW = datetime(2031, 2, 26, 15, 10, tzinfo=LONDON)  # a Wednesday


@pytest.mark.parametrize(
    ("text", "moment"),
    [
        ("on 3 March 2031 at 2:30 pm", "03-03 14:30"),
        ("March 3rd, 2031, 2.30pm", "03-03 14:30"),
        ("on the third of march twenty thirty one at two thirty p m", "03-03 14:30"),
        ("march third two thousand and thirty one at 2:30 P.M.", "03-03 14:30"),
        ("march twenty one pm", "03-20 13:00"),
        ("march twenty-first at 230 pm", "03-21 14:30"),
        ("2031-03-05 07:15", "03-05 07:15"),
        ("on 5/3 at 14:00", "03-05 14:00"),
        ("friday at one", "02-28 13:00"),
        ("on wednesday at nine am", "03-05 09:00"),
        ("wednesday at five", "02-26 17:00"),
        ("next friday at noon", "03-07 12:00"),
        ("tuesday next week at ten", "03-04 10:00"),
        ("a week on friday at nine oh five", "03-07 09:05"),
        ("two weeks from tomorrow at 11 o'clock", "03-13 11:00"),
        ("the day after tomorrow at half past two", "02-28 14:30"),
        ("tomorrow at quarter to one", "02-27 12:45"),
        ("tomorrow at ten to nine", "02-27 08:50"),
        ("tomorrow at twenty five past six in the morning", "02-27 06:25"),
        ("tomorrow evening at half eight", "02-27 20:30"),
        ("tomorrow at quarter to twelve", "02-27 11:45"),
        ("at nine", "02-26 21:00"),
        ("at three", "02-27 15:00"),
        ("at 9 am", "02-27 09:00"),
        ("tonight at eight", "02-26 20:00"),
        ("tonight at one", "02-27 01:00"),
        ("friday at midnight", "03-01 00:00"),
        ("friday at 12 am", "02-28 00:00"),
        ("friday at 12:30", "02-28 12:30"),
        ("in twenty minutes", "02-26 15:30"),
        ("in an hour and a half", "02-26 16:40"),
        ("in half an hour", "02-26 15:40"),
        ("in two and a half hours", "02-26 17:40"),
        ("in three days at six", "03-01 18:00"),
        ("on the thirtieth", "03-30"),
        ("on the 15th of next month", "03-15"),
        ("thursday the 6th", "03-06"),
        ("the last friday in march", "03-28"),
        ("at the end of the month", "02-28"),
        ("in a fortnight", "03-12"),
        ("in two months", "04-26"),
        ("on christmas eve", "12-24"),
        ("last wednesday", "02-19"),
    ],
)
def test_days_and_times(text, moment):
    when = read_when(text, NOW)
    assert f"{when.day}{f' {when.at:%H:%M}' if when.at else ''}" == f"2031-{moment}"
    assert when.rest == ""


@pytest.mark.parametrize(
    ("text", "at", "minutes"),
    [
        ("friday from two to four", time(14), 120),
        ("friday from ten to five", time(10), 420),
        ("friday 11 to 1 pm", time(11), 120),
        ("friday 7-9am", time(7), 120),
        ("friday from 10 pm until 2", time(22), 240),
        ("friday at 9 for ninety minutes", time(9), 90),
        ("friday between 9:30 and 10", time(9, 30), 30),
    ],
)
def test_lengths(text, at, minutes):
    when = read_when(text, NOW)
    assert (when.day, when.at, when.minutes, when.rest) == (date(2031, 2, 28), at, minutes, "")


@pytest.mark.parametrize(
    ("text", "first", "last"),
    [
        ("this week", "02-24", "03-02"),
        ("next weekend", "03-08", "03-09"),
        ("in april", "04-01", "04-30"),
        ("from 3 to 7 march", "03-03", "03-07"),
        ("march 3-7", "03-03", "03-07"),
        ("from friday to monday", "02-28", "03-03"),
        ("on monday for three days", "03-03", "03-05"),
        ("in the last ten days", "02-16", "02-26"),
        ("since monday", "02-24", "02-26"),
    ],
)
def test_stretches(text, first, last):
    when = read_when(text, NOW)
    assert (str(when.day), str(when.last_day), when.rest) == (f"2031-{first}", f"2031-{last}", "")


@pytest.mark.parametrize(
    ("text", "rule", "first"),
    [
        ("every day at 8 am", "FREQ=DAILY", "02-27"),
        ("every other tuesday", "FREQ=WEEKLY;INTERVAL=2;BYDAY=TU", "03-04"),
        ("every tuesday thursday and saturday", "FREQ=WEEKLY;BYDAY=TU,TH,SA", "02-27"),
        ("on mondays and fridays", "FREQ=WEEKLY;BYDAY=MO,FR", "02-28"),
        ("every weekday at 7 am", "FREQ=WEEKLY;BYDAY=MO,TU,WE,TH,FR", "02-27"),
        ("on the first of every month", "FREQ=MONTHLY;BYMONTHDAY=1", "03-01"),
        ("at the end of each month", "FREQ=MONTHLY;BYMONTHDAY=-1", "02-28"),
        ("the second monday of every month", "FREQ=MONTHLY;BYDAY=2MO", "03-10"),
        ("every year on 5 march", "FREQ=YEARLY;BYMONTH=3;BYMONTHDAY=5", "03-05"),
        ("every three days starting on monday", "FREQ=DAILY;INTERVAL=3", "03-03"),
        ("every friday until the end of april", "FREQ=WEEKLY;BYDAY=FR;UNTIL=20310430", "02-28"),
        ("every friday for two weeks", "FREQ=WEEKLY;BYDAY=FR;UNTIL=20310313", "02-28"),
        ("every sunday evening six times", "FREQ=WEEKLY;BYDAY=SU;COUNT=6", "03-02"),
    ],
)
def test_repeats_are_read_and_spelled_so_as_to_read_the_same(text, rule, first):
    when = read_when(text, NOW)
    assert (when.repeat, str(when.day), when.rest) == (rule, f"2031-{first}", "")
    assert read_when(spell_rule(rule), NOW).repeat == rule


@pytest.mark.parametrize(
    "text",
    [
        *("on 31 february", "on 29 february 2031", "april thirty first", "on 13/13/2031", "on the 32nd", "2031-02-30"),
        *("at 25:00", "at 9:75", "at 14 am", "on friday 3 march 2031", "every 30 february", "every 0 days"),
        *("from 9 march 2031 to 2 march 2031", "in 999 years"),
    ],
)
def test_what_cannot_be_is_refused(text):
    with pytest.raises(ImpossibleWhen):
        read_when(text, NOW)


@pytest.mark.parametrize(
    "text",
    [
        *("book a table for 4 people", "visit them at 10 Downing Street", "the first aid course", "sun cream"),
        *("ask what May thinks", "buy 1/2 kg of flour", "file last year's accounts", "fix the second floor light"),
    ],
)
def test_other_numbers_and_names_are_left_alone(text):
    when = read_when(text, NOW)
    assert (when.day, when.rest) == (None, text)


def test_a_day_that_belongs_to_the_task_stays_in_it():
    when = read_when("tomorrow to book a table for 7 pm on Saturday", NOW)
    assert (when.day, when.at, when.rest) == (date(2031, 2, 27), None, "to book a table for 7 pm on Saturday")


def test_figures_follow_the_date_order():
    assert read_when("03/04/2031", NOW, "dmy").day == date(2031, 4, 3)
    assert read_when("03/04/2031", NOW, "mdy").day == date(2031, 3, 4)


def test_a_missing_year_is_the_next_that_has_the_day_or_the_last_for_the_past():
    assert read_when("on 29 february", NOW).day == date(2032, 2, 29)
    assert read_when("on 3 march", NOW, past=True).day == date(2030, 3, 3)


def test_the_meal_settles_the_half_of_the_day():
    assert read_when("dinner on friday at eight", NOW).at == time(20)
    assert read_when("breakfast on friday at seven", NOW).at == time(7)


def test_zones_and_daylight_saving():
    assert read_when("friday at 9 am new york time", NOW).zone == "America/New_York"
    assert read_when("friday at 9 am PST", NOW).zone == "America/Los_Angeles"
    assert read_when("in two hours", datetime(2031, 3, 30, 0, 30, tzinfo=LONDON)).at == time(3, 30)
    with pytest.raises(ImpossibleWhen, match="clocks go forward"):
        moment_of(date(2031, 3, 30), time(1, 30), LONDON)


WORDS = sorted({word for entries in when_grammar().lists.values() for word in list(entries)[:6]})
NUMBERS = ["0", "1", "12", "24", "31", "99", "999", "2031", "5th", "0th", "9:30", "0/0", "1/2/0000", "thirty", "half"]


@settings(max_examples=150, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from([*WORDS, *NUMBERS * 3, *["every", "until", "at", "in", "for", "pm"] * 4]), max_size=8))
def test_any_words_are_read_or_refused(words):
    try:
        when = read_when(" ".join(words), NOW)
    except ImpossibleWhen as error:
        assert error.cause
    else:
        assert not when.at or when.day
        assert not when.last_day or when.day <= when.last_day


def test_the_through_of_a_run_through_starts_no_stretch_of_days():
    when = read_when("run through friday at one", NOW)
    assert (when.rest, when.day, when.last_day) == ("run through", date(2031, 2, 28), None)
    assert read_when("away through friday", NOW).last_day == date(2031, 2, 28)
