import pytest

from notes_connector.markdown.outline import parse
from notes_connector.markdown.properties import read_properties
from notes_connector.memory.profile import Profile


def facts(text, name="Pat"):
    return [(fact.topic, fact.item) for fact in Profile(parse(text), name).facts]


@pytest.mark.parametrize(
    ("headings", "topic", "category"),
    [
        ("Favourite snacks", "like", "food"),
        ("Can't get enough of", "like", None),
        ("Never says no to", "like", None),
        ("Mad about", "like", None),
        ("On the turntable", "like", "music"),
        ("Hobbies", "like", None),
        ("Will not eat", "dislike", "food"),
        ("Isn't keen on", "dislike", None),
        ("Least favourite films", "dislike", "media"),
        ("Drives him nuts", "dislike", None),
        ("👎", "dislike", None),
        ("Likes & dislikes > Dislikes > Smells", "dislike", "smells"),
        ("Drinks > No thanks", "dislike", "food"),
        ("Loves > Travel", "like", None),
        ("Would love", "gift", None),
        ("Gift ideas > Favourites", "gift", None),
        ("Gifts already given", "detail", None),
        ("Loved ones", "relationship", None),
        ("Family > Ada > Likes", "relationship", None),
        ("Last time we spoke", "conversation", None),
        ("Don't forget", "detail", None),
        ("Food allergies", "detail", None),
        ("Utterly revolting", "dislike", None),
        ("Zxq", "detail", None),
    ],
)
def test_a_section_is_classed_by_what_its_headings_mean(headings, topic, category):
    text = "".join(f"{'#' * level} {heading}\n" for level, heading in enumerate(headings.split(" > "), 2))
    (fact,) = Profile(parse(text + "- Thing\n"), "Pat").facts
    assert (fact.topic, fact.category if topic in ("like", "dislike") else None) == (topic, category)


def test_a_title_is_no_topic_even_where_the_name_is_a_word():
    assert facts("# Joy\n- Keeps hens\n", name="Joy") == [("detail", "Keeps hens")]


def test_dated_bullets_make_an_odd_heading_one_of_conversations():
    assert facts("## Zxq\n- 2024-01-05: Her new boat\n") == [("conversation", "2024-01-05: Her new boat")]


def test_prose_gives_its_own_persons_tastes_and_nobody_elses():
    found = facts("Pat is a vet. She adores quince, but she doesn't like gin. Her son hates peas.")
    assert [fact for fact in found if fact[0] != "detail"] == [("like", "quince"), ("dislike", "gin")]
    assert ("detail", "Her son hates peas.") in found


def test_a_flat_list_is_read_by_its_labels_and_verbs():
    text = "- Likes: kites, plums\n- Hates:\n  - Queues\n- Can't stand ska\n- Lives in Hull\n"
    assert facts(text) == [
        ("like", "kites"),
        ("like", "plums"),
        ("dislike", "Queues"),
        ("dislike", "ska"),
        ("detail", "Lives in Hull"),
    ]


def test_what_a_bullet_says_wins_over_a_heading_that_only_implies_a_side():
    assert facts("## Food\n- Plums\n- Hates dill\n- Allergic to eggs\n") == [
        ("like", "Plums"),
        ("dislike", "dill"),
        ("detail", "Allergic to eggs"),
    ]


def test_a_title_under_likes_is_not_read_as_a_statement():
    assert facts("## Likes\n- Love Actually\n- I Hate Suzie\n") == [("like", "Love Actually"), ("like", "I Hate Suzie")]


def test_a_bare_word_under_allergies_stands_for_the_allergy():
    (fact,) = Profile(parse("# Allergies\n- Eggs\n")).facts
    assert fact.statement == "Allergic to Eggs"


def test_a_bold_line_is_a_heading_to_the_list_after_it():
    assert facts("**Likes**\n- Plums\n\n**Dislikes**\n- Dill\n")[-2:] == [("like", "Plums"), ("dislike", "Dill")]


def test_tastes_in_properties_are_facts_that_have_no_bullet_to_remove():
    text = "---\nlikes: [plums, ska]\nphone: 555\n---\n"
    found = Profile(parse(text), "Pat", read_properties(text).values()).facts
    assert [(fact.topic, fact.item, fact.alone) for fact in found] == [("like", "plums", False), ("like", "ska", False)]
