from datetime import date

import pytest

from notes_connector.memory.rough_times import is_rough, rough_day

TOLD = date(2031, 3, 4)


@pytest.mark.parametrize(
    ("when", "rough"),
    [("two years ago", True), ("a few days back", True), ("three days ago", False), ("two weeks ago", False)],
)
def test_which_times_name_no_day(when, rough):
    assert is_rough(when) is rough


@pytest.mark.parametrize(
    ("words", "day"),
    [
        ("Rang Cy last week", date(2031, 2, 25)),
        ("Saw Cy a couple of weeks ago", date(2031, 2, 18)),
        ("Saw Cy in November", date(2030, 11, 15)),
        ("Saw Cy in March", TOLD),
        ("Saw Cy a while ago", TOLD),
    ],
)
def test_the_day_that_is_roughly_meant(words, day):
    assert rough_day(words, TOLD) == day
