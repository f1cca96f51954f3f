from datetime import date

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from notes_connector.text.birthdates import Birthday, read_birthday, write_birthday
from notes_connector.text.numbers import email_address, phone_number, with_house_number

TODAY = date(2030, 6, 15)


@pytest.mark.parametrize(
    ("said", "birthday"),
    [
        ("June 2nd, 1987", Birthday(6, 2, 1987)),
        ("the twenty first of may", Birthday(5, 21)),
        ("march fourteenth nineteen ninety four", Birthday(3, 14, 1994)),
        ("april twentieth nineteen oh five", Birthday(4, 20, 1905)),
        ("july twenty two thousand and four", Birthday(7, 20, 2004)),
        ("third of january two thousand and one", Birthday(1, 3, 2001)),
        ("9 Sept '88", Birthday(9, 9, 1988)),
        ("1990-02-08", Birthday(2, 8, 1990)),
        ("05/06/91", Birthday(6, 5, 1991)),
        ("12/25", Birthday(12, 25)),
        ("29 February", Birthday(2, 29)),
        ("christmas eve", Birthday(12, 24)),
        ("tomorrow", Birthday(6, 16)),
        ("31 April", None),
        ("sometime in May", None),
        ("in 1990", None),
    ],
)
def test_birthdays_are_read_as_said(said, birthday):
    assert read_birthday(said, TODAY, day_first=True) == birthday


def test_figures_follow_the_date_order():
    assert read_birthday("05/06", TODAY, day_first=False) == Birthday(5, 6)


@pytest.mark.parametrize(
    ("like", "written"),
    [("", "1987-06-02"), ("1990-01-01", "1987-06-02"), ("March 5", "June 2, 1987"), ("5.3.1990", "02.06.1987")],
)
def test_a_birthday_takes_the_form_of_the_one_it_replaces(like, written):
    assert write_birthday(Birthday(6, 2, 1987), like, day_first=True) == written


@settings(derandomize=True, max_examples=60, deadline=None)
@given(
    st.dates(date(1900, 1, 1), TODAY), st.sampled_from(["", "May 1", "1 May", "1/5/90"]), st.booleans(), st.booleans()
)
def test_a_written_birthday_reads_back(day, like, day_first, has_year):
    birthday = Birthday(day.month, day.day, day.year if has_year else None)
    assert read_birthday(write_birthday(birthday, like, day_first=day_first), TODAY, day_first=day_first) == birthday


@pytest.mark.parametrize(
    ("said", "number"),
    [
        ("+44 (0)20 7946 0018", "+44 (0)20 7946 0018"),
        ("oh double seven double oh nine hundred one two three", "07700900123"),
        ("plus one five five five oh one forty two", "+15550142"),
        ("555 oh one 23", "5550123"),
        ("the same as before", None),
        ("the same one as his wife", None),
    ],
)
def test_phone_numbers_are_read_as_said(said, number):
    assert phone_number(said) == number


@pytest.mark.parametrize(
    ("said", "address"),
    [
        ("Pat.O@example.com.", "Pat.O@example.com"),
        ("pat dot lee at example dot co dot uk", "pat.lee@example.co.uk"),
        ("p underscore o ninety two at example.org", "p_o92@example.org"),
        ("the one at work", None),
    ],
)
def test_email_addresses_are_read_as_said(said, address):
    assert email_address(said) == address


def test_a_spoken_address_gets_its_digits_and_capitals():
    assert with_house_number("forty two elm road") == "42 Elm Road"
    assert with_house_number("first avenue") == "First Avenue"
