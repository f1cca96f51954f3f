import pytest

from notes_connector.text.things import Match, compare, covers, same_detail


@pytest.mark.parametrize(
    ("said", "noted", "match"),
    [
        ("the cherries", "Cherry", Match.SAME),
        ("tomato", "Tomatoes", Match.SAME),
        ("bluberries", "Blueberries", Match.SAME),
        ("zucchini", "Courgettes", Match.SAME),
        ("a war movie", "War films", Match.SAME),
        ("listening to ska", "Ska", Match.SAME),
        ("ice cream", "Icecream", Match.SAME),
        ("creme brulee", "Crème brûlée", Match.SAME),
        ("rum & raisin", "Rum and raisin", Match.SAME),
        ("cocoa", "Cocoa, but only in winter", Match.QUALIFIED),
        ("gin (I think)", "Gin", Match.QUALIFIED),
        ("tea", "Green tea", Match.NARROWER),
        ("green tea", "Tea", Match.BROADER),
        ("green tea", "Black tea", Match.OTHER),
        ("apple", "Apple pie", Match.OTHER),
        ("fish", "Fishing", Match.OTHER),
        ("pasta", "Pasty", Match.OTHER),
        ("custard", "Mustard", Match.OTHER),
        ("desert", "Dessert", Match.OTHER),
        ("blues", "Blue", Match.OTHER),
        ("C", "C#", Match.OTHER),
        ("Rocky 2", "Rocky 3", Match.OTHER),
        ("!!!", "???", Match.OTHER),
    ],
)
def test_things_are_compared_by_their_words(said, noted, match):
    assert compare(said, noted) is match


@pytest.mark.parametrize(
    ("said", "noted", "same"),
    [
        ("has a walnut allergy", "Allergic to walnuts (carries a pen)", True),
        ("is working at the bakery", "Works at the bakery", True),
        ("has two cats", "Has 2 cats", True),
        ("doesnt smoke", "Does not smoke", True),
        ("is not allergic to walnuts", "Allergic to walnuts", False),
        ("smokes", "Doesn't smoke", False),
        ("has a dog called Bo", "Has a dog", False),
        ("works at the museum", "Works at the bakery", False),
    ],
)
def test_a_detail_is_the_same_in_other_words_but_never_when_negated(said, noted, same):
    assert same_detail(said, noted) is same


def test_a_line_covers_the_words_that_it_holds():
    assert covers("Has a dog called Bo", "has a dog")
    assert not covers("Has a dog called Bo", "has a cat")
    assert not covers("Has a dog called Bo", "has a")
