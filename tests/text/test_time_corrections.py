import pytest

from notes_connector.text.when.corrections import with_the_time_meant


@pytest.mark.parametrize(
    ("said", "meant"),
    [
        ("remind me at 5, no make that 6, to call Al", "remind me at 6, to call Al"),
        ("remind me at 9 pm sorry 10 to lock up", "remind me at 10 pm to lock up"),
        ("remind me tomorrow no wait Friday to pay", "remind me Friday to pay"),
        ("lunch tomorrow at 1, I mean 2", "lunch tomorrow at 2"),
        ("ring Al on Monday, or rather on Tuesday", "ring Al on Tuesday"),
        ("ring Al at half past five, no, six", "ring Al at six"),
        ("remind me on Friday no milk is due", "remind me on Friday no milk is due"),
        ("remind me to say sorry tomorrow", "remind me to say sorry tomorrow"),
        ("remind me on Friday, wait 10 minutes first", "remind me on Friday, wait 10 minutes first"),
    ],
)
def test_only_a_time_that_is_taken_back_goes(said, meant):
    assert with_the_time_meant(said) == meant
