"""Lists, people, properties, gifts, briefings and the past."""

from datetime import UTC, datetime

import pytest

from notes_connector.core.messages import Command, Role, Sender

MARCH_FIRST = datetime(2026, 3, 1, 9, tzinfo=UTC)

INES = """---
birthday: 1990-03-14
mobile: 555-0101
---
# Likes and Dislikes
## Likes
- Rowing
### Media
- Spy novels
- Heist films
### Music
- Jazz
### Food
- Ramen
- Ginger beer
- Coffee cake
### Smells
## Dislikes
### Food
- Olives
# Important Details
- Allergic to sesame
- Works at the library
- Has a beagle called Fig
- Works at the museum now
## Relationship
- Met at choir
- My cousin
## Memorable Conversations
- 2025-06-07: Talked about fostering
- 2025-01-11: Talked about a canoe
# Gift Ideas
- Tahini sampler
- [x] Desk lamp
- Label maker
"""
RUI = """Birthday:: 29 February

## Loves
* Jazz
* Green tea
## Can't stand
* Rowing
## Good to know
* Allergic to peanuts
"""


@pytest.fixture(autouse=True)
def people(write):
    write("People/Ines.md", INES)
    write("People/Rui.md", RUI)
    write("People/Olga.md", "Olga keeps bees. She hates jazz.\n\n- Birthday: 3 October\n")
    write("Shopping List.md", "- [ ] Rice\n- [x] Eggs\n## Hardware\n- [ ] Fuses\n")


def check(reply, says, omits=()):
    assert reply.status == "answered", reply.text
    assert [words for words in says if words not in reply.text] == [], reply.text
    assert [words for words in omits if words in reply.text] == [], reply.text
    assert 1 <= len(reply.sources) <= 5


@pytest.mark.parametrize(
    ("topic", "category", "says", "omits"),
    [
        ("like", "food", ["Ramen", "Ginger beer"], ["Olives", "Jazz"]),
        ("like", "drinks", ["Ginger beer"], ["Ramen", "Coffee cake"]),
        ("like", "books", ["Spy novels"], ["Heist"]),
        ("like", None, ["Rowing", "Jazz", "Ramen"], ["Olives"]),
        ("dislike", "food", ["Olives"], ["Ramen"]),
    ],
)
def test_tastes_by_kind(ask, topic, category, says, omits):
    check(ask(person="Ines", topic=topic, category=category), says, omits)


def test_an_empty_kind_is_unknown_with_the_nearest_passages(ask):
    reply = ask(person="Ines", topic="like", category="smells", question="What smells does Ines like?")
    assert (reply.status, len(reply.sources)) == ("unknown", 5)
    assert "Ramen" not in reply.text


def test_a_bare_location(ask):
    reply = ask(person="Ines", location=["Likes", "Food"])
    check(reply, ["Ramen"], ["Olives"])
    first = reply.sources[0]
    assert (first.file, first.location[-2:], first.line, first.text) == (
        "People/Ines.md",
        ("Likes", "Food"),
        14,
        "Ramen",
    )
    assert first.url.startswith("obsidian://")
    assert ask(person="Ines", location=["Likes", "Smells"]).status == "unknown"
    assert ask(person="Ines", location=["Travel"]).status == "unknown"
    assert ask(file="Nowhere.md").status == "unknown"


def test_a_list_gives_its_unticked_items(ask):
    check(ask(file="Shopping List"), ["Rice", "Fuses"], ["Eggs"])
    check(ask(file="Shopping List.md", location=["Hardware"]), ["Fuses"], ["Rice"])


@pytest.mark.parametrize(
    ("fields", "says", "omits"),
    [
        ({"topic": "like", "item": "jazz"}, ["Ines", "Rui"], ["Olga"]),
        ({"topic": "dislike", "item": "jazz"}, ["Olga"], ["Ines", "Rui"]),
        ({"topic": "like", "item": "tea"}, ["Rui", "Green tea"], ["Ines"]),
        ({"topic": "detail", "item": "is allergic to nuts"}, ["Rui", "peanuts"], ["Ines"]),
        ({"topic": "detail", "item": "has a dog"}, ["Ines"], ["Rui"]),
        ({"topic": "detail", "item": "keeps bees"}, ["Olga"], ["Rui"]),
        ({"topic": "gift", "item": "a label maker"}, ["Ines"], ["Rui"]),
        ({"property": "birthday", "item": "October"}, ["Olga"], ["Ines", "Rui"]),
    ],
)
def test_who(ask, fields, says, omits):
    check(ask("who", **fields), says, omits)


def test_nobody(ask):
    assert ask("who", topic="like", item="durian").status == "unknown"
    assert ask("who", topic="detail", item="allergic to kiwi", question="Who is allergic to kiwi?").status == "unknown"


def test_properties(ask):
    check(ask(person="Ines", property="birthday"), ["14 March 1990"])
    check(ask(person="Ines", property="phone"), ["555-0101"])
    check(ask(person="Rui", property="birthday"), ["29 February"])
    check(ask(person="Ines", property="age", sent_at=MARCH_FIRST), ["is 35"])
    missing = ask(person="Rui", property="phone", question="What's Rui's phone number?")
    assert (missing.status, "555" in missing.text) == ("unknown", False)


def test_the_next_birthday(ask):
    check(ask("next_birthday", sent_at=MARCH_FIRST), ["Ines", "14 March", "in 13 days"], ["Rui"])
    check(ask("next_birthday", sent_at=datetime(2026, 12, 1, tzinfo=UTC)), ["Rui"], ["Ines"])


def test_gifts_come_before_likes_and_with_a_warning(ask):
    reply = ask("gifts", person="Ines")
    check(
        reply, ["Label maker", "Rowing", "Careful with Tahini sampler", "allergic to sesame"], ["Desk lamp", "Olives"]
    )
    assert reply.text.index("Label maker") < reply.text.index("Rowing")


def test_a_briefing_is_in_order(ask):
    text = ask("briefing", person="Ines").text
    places = [
        text.index(words) for words in ("your cousin", "7 June 2025", "14 March", "allergic to sesame", "likes Rowing")
    ]
    assert places == sorted(places)


def test_the_question_completes_a_plan_that_caught_only_part_of_it(ask):
    both = ask(person="Ines", topic="like", category="films", question="What films and books does Ines like?")
    check(both, ["Spy novels", "Heist films"], ["Jazz"])
    assert (
        ask("whether", person="Ines", topic="like", item="beer", question="Does she like ginger beer?").verdict == "yes"
    )


def test_details(search):
    check(search("Where does Ines work?", person="Ines"), ["museum"], ["library"])
    check(search("What is Ines allergic to?", person="Ines"), ["sesame"], ["peanuts"])
    check(search("What's Ines's dog called?", person="Ines"), ["Fig"])
    assert search("Where does Rui work?", person="Rui").status == "unknown"


def test_the_last_talk_goes_by_date(ask):
    reply = ask("last_talk", person="Ines", question="When did I last talk to Ines?")
    check(reply, ["7 June 2025", "fostering"], ["canoe"])


def test_what_was_told_today(pipeline, ask):
    def tell(item, **fields):
        plan = {"type": "memory", "person": "Ines", "location": ["Gift Ideas"], "item": item}
        return pipeline.handle(Command(plans=(plan,), **fields))

    tell("Kite", sent_at=MARCH_FIRST)
    tell("Compass")
    tell("Teapot", sender=Sender(role=Role.MEMBER, name="Kim"))
    pipeline.handle(Command(plans=({"type": "undo", "command": tell("Sundial").id},)))
    pipeline.handle(Command(plans=({"type": "memory", "person": "Rui", "property": "phone", "item": "555-0199"},)))

    check(ask("told", question="What did I tell you today?"), ["Compass", "555-0199"], ["Kite", "Teapot", "Sundial"])
    check(ask("told", question="What did I tell you today?", role=Role.MEMBER), ["Teapot"], ["Compass"])


def test_what_was_told_about_someone_is_their_note(ask):
    check(ask("told", question="What did I tell you about Ines?"), ["your cousin"])
