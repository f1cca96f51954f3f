import pytest

from pi.hearing.engines.protocols import Transcript
from pi.hearing.known_names import Names
from pi.hearing.rescoring import Candidate, choose, is_garbled

NAMES = Names({"Abeera": [], "Tom": [], "Will": [], "Dad": [], "Daniel Reyes": ["Daniel"], "Sean": [], "Shaun": []})
LIKE_WORDS = Names({"Tom": [], "Mei": [], "Thuy": [], "Viktor": [], "Abeera": []})


def chosen(*guesses):
    return choose([Candidate(*guess) for guess in guesses], NAMES)


@pytest.mark.parametrize(
    ("heard", "meant"),
    [
        ("remember that a beer a likes figs", "remember that Abeera likes figs"),
        ("Abira's birthday is in May", "Abeera's birthday is in May"),
        ("will can't stand olives", "Will can't stand olives"),
        ("Tom likes tirramisoo.", "Tom likes tiramisu."),
        ("Tom is mad about Turros", "Tom is mad about churros"),
        ("Tom loves ice-stating", "Tom loves ice skating"),
        ("the Tom like olives", "does Tom like olives"),
        ("if idea for Tom, a kite", "gift idea for Tom, a kite"),
        ("Tom and Joy is sailing", "Tom enjoys sailing"),
    ],
)
def test_mends_by_sound(heard, meant):
    assert chosen((heard, 0)).text == meant


@pytest.mark.parametrize(
    "text",
    ["Tim likes figs", "Shawn likes figs", "what will Tom want?", "get Tom a beer and a book", "Tom drives a Fiat"],
)
def test_leaves_strangers_rivals_and_real_words_alone(text):
    assert chosen((text, 0)).text == text


@pytest.mark.parametrize(
    "text",
    [
        "Tom was born on October 30th, 1987",
        "Tom's birthday is July 2 1979",
        "Tom was born on 27 May 1994",
        "Tom is moving in May",
        "Tom and I stayed up till 2 talking",
        "Tom's email is viktor57 at example dot com",
        "who did I lend the ladder to",
        "gift idea for Abeera a kite",
        "Tom grew up in Pune",
        "Tom loves a crumpet",
        "Tom likes gooseberry jam",
        "Tom bikes to work",
        "Tom likes loads of things",
        "Tom adored the play",
        "Tom does like jazz",
    ],
)
def test_what_was_heard_right_stays(text):
    assert choose([Candidate(text, 0)], LIKE_WORDS).text == text


def test_a_word_that_sounds_like_an_aversion_is_asked_about():
    heard = chosen(("Tom absolutely loads sprouts", 0))
    assert (heard.text, heard.sure) == ("Tom absolutely loathes sprouts", False)


def test_common_words_where_a_name_is_missing_become_it_but_are_asked_about():
    heard = chosen(("what does that like to eat?", 0))
    assert (heard.text, heard.sure) == ("what does Dad like to eat?", False)
    assert chosen(("a bear likes figs", 0)) == Transcript("Abeera likes figs", sure=True)
    assert chosen(("that is all for today", 0)).text == "that is all for today"


def test_a_near_guess_that_names_somebody_raises_doubt():
    assert not chosen(("the door is open at the back", -1), ("the door is open Tom the back", -1.2)).sure


def test_odd_wording_needs_a_surer_hearing():
    assert is_garbled("Unliked man goes.", -0.3, NAMES)
    assert not is_garbled("Tom likes mangoes.", -0.3, NAMES)
    assert is_garbled("There is not a fan of sushi.", -0.45, NAMES)
    assert not is_garbled("Dad is not a fan of sushi.", -0.45, NAMES)
    assert is_garbled("Tom likes mangoes.", -0.6, NAMES)


def test_odd_wording_that_is_clearly_heard_is_not_asked_about():
    assert not is_garbled("The quince paste needs stirring constantly until thick.", -0.2, NAMES)


def test_a_bare_no_after_a_name_may_be_knows():
    assert not chosen(("Tom, no sign language", 0)).sure
    assert chosen(("Tom no longer smokes", 0)).sure
    assert chosen(("Tom has no car", 0)).sure


def test_prefers_the_guess_that_reads_as_a_command():
    assert chosen(("that ask for slippers", -1), ("Dad asked for slippers", -2)).text == "Dad asked for slippers"


def test_a_lesser_guess_may_win_once_mended_but_never_by_gaining_a_friend():
    assert chosen(("Tom likes screen apples", -1), ("Tom likes screenapples", -1.5)).text == "Tom likes green apples"
    assert chosen(("Adira likes figs", -1), ("Abira likes figs", -1.5)).text == "Adira likes figs"


def test_a_stranger_does_not_become_a_friend():
    assert chosen(("Tim likes figs", -1), ("Tom likes figs", -1.5)).text == "Tim likes figs"


def test_a_negation_is_never_dropped_and_a_near_one_raises_doubt():
    close = chosen(("Tom can't knit", -1), ("Tom can knit", -1.1))
    assert (close.text, close.sure) == ("Tom can't knit", False)
    assert chosen(("Tom can't knit", -1), ("Tom can knit", -6)).sure


def test_two_people_who_fit_alike_raise_doubt():
    assert not chosen(("Tom likes figs", -1), ("Abeera likes figs", -1.2)).sure
