import pytest

from notes_connector.parse.second_thoughts import with_the_subject_meant

NAMES = ["Tom Hale", "Ines", "Florence"]


@pytest.mark.parametrize(
    ("said", "meant"),
    [
        ("Tom likes sushi, sorry, I meant Ines", "Ines likes sushi"),
        ("tom likes tea and hates jazz no wait thats ines", "ines likes tea and hates jazz"),
        ("Tom is allergic to nuts, sorry not Tom, Ines", "Ines is allergic to nuts"),
        ("Ines got a job at Arup. No, I mean Tom Hale did.", "Tom Hale got a job at Arup"),
        ("Tom's birthday is 3 May, oops that's Ines's", "Ines's birthday is 3 May"),
    ],
)
def test_a_closing_correction_changes_the_subject(said, meant):
    assert with_the_subject_meant(said, NAMES) == meant


@pytest.mark.parametrize(
    "said",
    [
        "Tom likes Paris, I mean Florence",
        "Tom likes tea, sorry I mean coffee",
        "Tom is married to Ines, no, that's Florence",
        "Tom says no, Ines",
        "does Tom like figs, sorry I mean Ines",
    ],
)
def test_any_other_is_left_to_the_parser(said):
    assert with_the_subject_meant(said, NAMES) == said
