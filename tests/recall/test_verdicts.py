"""Yes, no, or the notes don't say."""

import pytest

LIKES = """# Likes and Dislikes
## Likes
- Golf (used to)
- Figs, olives and quince
### Media
- Zelda games
- Horror films
- Cooking shows
- Star Trek
### Food
- Green tea
- Fish and chips
- Ginger beer
- Coffee, but only iced
- Eggplant
- Peanut brittle
### Smells
- Toast
## Dislikes
### Food
- Blue cheese
- Mushrooms
### Smells
- Coffee
# Important Details
- Allergic to nuts
- Lactose intolerant
- Doesn't drink alcohol
- Vegetarian
"""


@pytest.mark.parametrize(
    ("topic", "item", "verdict"),
    [
        ("like", "green tea", "yes"),
        ("dislike", "green tea", "no"),
        ("like", "a mushroom", "no"),
        ("dislike", "mushrooms", "yes"),
        ("like", "aubergine", "yes"),
        ("like", "olives", "yes"),
        ("like", "quince", "yes"),
        ("like", "Zelda", "yes"),
        ("like", "horror movies", "yes"),
        ("like", "star trek films", "yes"),
        ("like", "coffee", "yes"),
        ("like", "the smell of coffee", "no"),
        ("like", "black tea", None),
        ("like", "tea", None),
        ("like", "ginger", None),
        ("like", "beer", None),
        ("like", "fish", None),
        ("like", "cheddar", None),
        ("like", "horror novels", None),
        ("like", "cooking", None),
        ("like", "golf", "no"),
        ("like", "the smell of green tea", None),
        ("like", "walnuts", None),
    ],
)
def test_tastes(write, ask, topic, item, verdict):
    write("People/Ines.md", LIKES)
    reply = ask("whether", person="Ines", topic=topic, item=item)
    assert reply.verdict == verdict
    assert reply.sources[0].file == "People/Ines.md"


def test_what_is_only_near_is_unknown_and_named(write, ask):
    write("People/Ines.md", LIKES)
    reply = ask("whether", person="Ines", topic="like", item="tea")
    assert reply.status == "unknown"
    assert "Green tea" in reply.text
    assert len(reply.sources) == 5


@pytest.mark.parametrize(
    ("item", "warning"),
    [("peanut brittle", "allergic to nuts"), ("walnuts", "allergic to nuts"), ("cheese", "lactose intolerant")],
)
def test_an_allergy_to_the_thing_is_mentioned(write, ask, item, warning):
    write("People/Ines.md", LIKES)
    assert warning in ask("whether", person="Ines", topic="like", item=item).text


@pytest.mark.parametrize(
    ("question", "item", "verdict"),
    [
        ("Can Ines eat nuts?", "nuts", "no"),
        ("Does Ines eat beef?", "beef", "no"),
        ("Does Ines drink alcohol?", "alcohol", "no"),
        ("Would Ines eat mushrooms?", "mushrooms", "no"),
        ("Can Ines eat mushrooms?", "mushrooms", None),
        ("Does Ines eat toast?", "toast", None),
        ("Would Ines eat peanut brittle?", "peanut brittle", "no"),
    ],
)
def test_eating(write, ask, question, item, verdict):
    write("People/Ines.md", LIKES)
    assert ask("whether", person="Ines", topic="like", item=item, question=question).verdict == verdict


@pytest.mark.parametrize(
    ("line", "claim", "verdict"),
    [
        ("Has a whippet called Dash", "has a dog", "yes"),
        ("Has a whippet called Dash", "have any pets", "yes"),
        ("Has a cat and a dog", "has a dog", "yes"),
        ("Has two cats", "got a cat", "yes"),
        ("Has a cat called Miso", "has a dog", None),
        ("Has a fear of dogs", "has a dog", None),
        ("Has a dog allergy", "has a dog", None),
        ("Allergic to cats", "has a cat", None),
        ("Wants a puppy", "has a dog", None),
        ("Used to have a dog", "has a dog", "no"),
        ("Her brother has a dog", "has a dog", None),
        ("Walks dogs at weekends", "has a dog", None),
        ("Doesn't have a dog", "has a dog", "no"),
        ("Has no children", "have children", "no"),
        ("Mother of twins, Ana and Bo", "has kids", "yes"),
        ("Daughter Lua plays the cello", "has a daughter", "yes"),
        ("Daughter Lua plays the cello", "plays the cello", None),
        ("Plays the cello", "play the cello", "yes"),
        ("Is learning to play the cello", "plays the cello", None),
        ("Husband is Rui", "is married", "yes"),
        ("Married to Rui", "is married", "yes"),
        ("Sister is married to Rui", "is married", None),
        ("Married to a doctor", "is a doctor", None),
        ("Sees a therapist", "is a therapist", None),
        ("Works as a paramedic", "is a paramedic", "yes"),
        ("Paramedic, mostly nights", "a paramedic", "yes"),
        ("Retired teacher", "is a teacher", "no"),
        ("Type 1 diabetic", "is diabetic", "yes"),
        ("Has asthma", "has asthma", "yes"),
        ("Is vegan", "is vegetarian", "yes"),
        ("Is vegetarian", "is vegan", None),
        ("Is not vegan", "is vegetarian", None),
        ("Vegetarian, not vegan", "is vegan", "no"),
        ("Vegetarian, not vegan", "is vegetarian", "yes"),
        ("No longer vegetarian", "is vegetarian", "no"),
        ("Might be vegetarian", "is vegetarian", None),
        ("Is vegetarian (I think)", "is vegetarian", None),
        ("Can't swim", "can swim", "no"),
        ("Doesn't smoke but drinks", "drinks", "yes"),
        ("Doesn't eat red meat", "eats meat", None),
        ("Doesn't drink coffee", "drinks", None),
        ("Doesn't drive at night", "drives", None),
        ("Lives in Porto", "live in Porto", "yes"),
        ("Lives in Porto", "live in Braga", None),
        ("Lives near Porto", "live in Porto", None),
        ("Lives in Porto, sister in Braga", "live in Braga", None),
        ("Lived in Porto", "live in Porto", "no"),
        ("Works as a data analyst at Northwind", "work at Northwind", "yes"),
        ("Ines is a nurse and keeps bees", "keeps bees", "yes"),
        ("Speaks French and German", "speak German", "yes"),
        ("My sister", "is my sister", "yes"),
        ("My sister", "has a sister", None),
        ("My sister's friend", "is my sister", None),
        ("Allergic to kiwi and latex", "is allergic to latex", "yes"),
        ("Has a severe nut allergy", "allergic to nuts", "yes"),
        ("Allergic to peanuts (carries a pen)", "has a peanut allergy", "yes"),
        ("Allergic to peanuts", "has any allergies", "yes"),
        ("Allergic to peanuts", "allergic to nuts", None),
        ("Allergic to tree nuts", "allergic to peanuts", None),
        ("Not allergic to peanuts", "allergic to peanuts", "no"),
        ("Allergic to cats but not dogs", "allergic to cats", "yes"),
        ("Her son is allergic to eggs", "allergic to eggs", None),
        ("Might be allergic to eggs", "allergic to eggs", None),
        ("Used to be allergic to eggs", "allergic to eggs", "no"),
    ],
)
def test_details(write, ask, line, claim, verdict):
    write("People/Ines.md", f"# Important Details\n- {line}\n")
    assert ask("whether", person="Ines", topic="detail", item=claim).verdict == verdict


def test_a_bare_item_under_allergies_is_an_allergy_and_nothing_else(write, ask):
    write("People/Ines.md", "# Allergies\n- Cats\n")
    assert ask("whether", person="Ines", topic="detail", item="allergic to cats").verdict == "yes"
    assert ask("whether", person="Ines", topic="detail", item="has a cat").verdict is None


def test_a_bare_line_under_work_is_a_job(write, ask):
    write("People/Ines.md", "# Work\n- Engineer at Halden\n")
    assert ask("whether", person="Ines", topic="detail", item="work at Halden").verdict == "yes"


def test_a_habit_may_be_told_by_a_taste(write, ask):
    write("People/Ines.md", LIKES)
    assert ask("whether", person="Ines", topic="detail", item="watch Star Trek").verdict == "yes"
    assert ask("whether", person="Ines", topic="detail", item="eat mushrooms").verdict == "no"
    assert ask("whether", person="Ines", topic="detail", item="have figs").verdict is None


def test_a_replaced_job_gets_a_no(write, ask):
    write("People/Ines.md", "# Important Details\n- Works at the library\n- Works at the museum now\n")
    old = ask("whether", person="Ines", topic="detail", item="works at the library")
    assert (old.verdict, "museum" in old.text) == ("no", True)
    assert ask("whether", person="Ines", topic="detail", item="works at the museum").verdict == "yes"


def test_a_note_on_both_sides_gives_no_verdict(write, ask):
    write("People/Ines.md", "## Likes\n- Olives\n## Dislikes\n- Olives\n")
    reply = ask("whether", person="Ines", topic="like", item="olives")
    assert (reply.status, reply.verdict, len(reply.sources)) == ("answered", None, 2)


def test_a_relative_is_not_the_person(write, ask):
    write("People/Ines.md", LIKES)
    reply = ask(
        "whether", person="Ines", topic="like", item="green tea", question="Does Ines's brother like green tea?"
    )
    assert (reply.status, reply.verdict) == ("unknown", None)


def test_someone_with_no_note(write, ask):
    write("People/Ines.md", LIKES)
    reply = ask("whether", person="Bertram", topic="like", item="green tea")
    assert (reply.status, reply.verdict) == ("unknown", None)
