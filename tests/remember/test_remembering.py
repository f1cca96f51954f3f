from datetime import UTC, datetime

import pytest

from notes_connector.core.messages import ROOM
from notes_connector.markdown.properties import read_properties

NOON = datetime(2030, 6, 15, 12, tzinfo=UTC)


@pytest.mark.parametrize(
    ("said", "changes"),
    [
        ("remember that Greta likes goat cheese", ["+ Greta: Likes > Food: Goat cheese"]),
        ("bartek doesnt like leeks", ["+ Bartek: Dislikes > Food: Leeks"]),
        ("Greta loves rock climbing", ["+ Greta: Likes: Rock climbing"]),
        ("I like lemonade", ["+ Me: Likes > Food: Lemonade"]),
        ("Bartek is allergic to eggs", ["+ Bartek: Important Details: Allergic to eggs"]),
        ("bartek doesnt smoke", ["+ Bartek: Important Details: Doesn't smoke"]),
        ("Greta is friends with Osric", ["+ Greta: Relationship: Friends with [[Osric]]"]),
        ("Greta has a son called Osric", ["+ Greta: Relationship: Has a son called Osric"]),
        ("Bartek doesn't hate leeks", ["+ Bartek: Important Details: Doesn't hate leeks"]),
        ("Bartek doesn't want a kite", ["+ Bartek: Important Details: Doesn't want a kite"]),
        ("Greta's passport number is 5550123", ["+ Greta: Important Details: Passport number is 5550123"]),
        ("Bartek loves the smell of tar", ["+ Bartek: Likes > Smells: Tar"]),
        ("Sam from Hull likes plums", ["+ Sam Adeyemi: Likes > Food: Plums"]),
        ("Bartek doesnt lik leeks", ["+ Bartek: Dislikes > Food: Leeks"]),
        (
            "Bartek loves pie and mash and ska punk",
            ["+ Bartek: Likes > Music: Ska punk", "+ Bartek: Likes > Food: Pie and mash"],
        ),
        ("present idea for greta silk pyjamas", ["+ Greta: Gift Ideas: Silk pyjamas"]),
        ("Bartek wants a kite", ["+ Bartek: Gift Ideas: Kite"]),
        ("Bartek likes milk but only warm", ["+ Bartek: Likes > Food: Milk, but only warm"]),
        ("I think Bartek likes rum", ["+ Bartek: Likes > Food: Rum (I think)"]),
        ("Greta's uncle likes reggae", ["+ Greta: Important Details: Uncle likes reggae"]),
        ("Perpetua's husband likes plums", ["+ Bartek: Likes > Food: Plums"]),
        ("Greta and Bartek love pears", ["+ Bartek: Likes > Food: Pears", "+ Greta: Likes > Food: Pears"]),
        ("Mum likes plums but hates techno", ["+ Mum: Likes > Food: Plums", "+ Mum: Dislikes > Music: Techno"]),
        ("Zoltan likes plums", ["+ Zoltan: Likes > Food: Plums"]),
        ("Greta likes black tea", ["+ Greta: Likes > Food: Black tea"]),
        ("Greta hates the taste of coffee", ["+ Greta: Dislikes > Food: Coffee"]),
        ("Greta loves parsnips now", ["- Greta: Dislikes > Food: Parsnips", "+ Greta: Likes > Food: Parsnips"]),
        ("forget that Bartek likes ska", ["- Bartek: Likes > Music: Ska"]),
        ("forget that Greta works at the bakery", ["- Greta: Important Details: Works at the bakery"]),
        ("the ladder is behind the shed", ["+ Inbox: : the ladder is behind the shed"]),
    ],
)
def test_a_sentence_lands_in_its_place(household, say, said, changes):
    say(said)
    assert household() == changes


@pytest.mark.parametrize(
    ("said", "change"),
    [
        ("Perpetua loves risotto", "Perpetua > Favourite dishes: Risotto"),
        ("Perpetua hates liver", "Perpetua > Will not eat: Liver"),
        ("Perpetua is allergic to aspirin", "Perpetua > Health: Allergic to aspirin"),
        ("Perpetua speaks Welsh", "Perpetua > Odds and ends: Speaks Welsh"),
        ("Perpetua wants a sundial", "Perpetua > Things to buy her: Sundial"),
        ("Perpetua hates traffic jams", "Perpetua > Dislikes: Traffic jams"),
    ],
)
def test_a_notes_own_headings_win(household, say, said, change):
    say(said)
    assert household() == [f"+ Perpetua: {change}"]


@pytest.mark.parametrize(
    ("said", "changes"),
    [
        ("add rice to my shopping list", ["+ Shopping List: Shopping List: Rice"]),
        ("put rice on the grocery list", ["+ Shopping List: Shopping List: Rice"]),
        (
            "tick off lentils",
            ["- Shopping List: Shopping List: Lentils", "+ Shopping List: Shopping List: [x] Lentils"],
        ),
        ("take olive oil off the shopping list", ["- Shopping List: Shopping List: Olive oil"]),
        ("under ideas in my garden note put a sundial", ["+ Garden: Garden > Ideas: Sundial"]),
        ("Under Sizes in Greta's note put medium gloves", ["+ Greta: Sizes: Medium gloves"]),
        ("add rope to my sailing list", ["+ Sailing List: : Rope"]),
        ("add to today's note: fixed the gate", ["+ 2030-06-15: : Fixed the gate"]),
        ("Take this down: Rain all day. Greta hates it.", ["+ Inbox: : Rain all day. Greta hates it."]),
    ],
)
def test_a_named_place_is_used(household, say, said, changes):
    say(said, sent_at=NOON)
    assert household() == changes


def test_a_note_is_made_only_when_asked_for(household, say, vault):
    assert say("make a note called Sailing").status == "saved"
    assert (vault / "Sailing.md").exists()


def test_a_conversation_is_dated(household, say):
    say("I talked with Greta yesterday about her boat", sent_at=NOON)
    assert household() == ["+ Greta: Memorable Conversations: 2030-06-14: I talked with Greta about her boat"]


@pytest.mark.parametrize(
    ("said", "key", "values"),
    [
        ("gretas phone number is five five five oh one double two", "mobile", ("555-0122",)),
        ("Greta's birthday is the 6th of May", "birthday", ("1990-05-06",)),
        ("gretas email is greta at example dot org", "email", ("greta@example.org",)),
        ("Greta's nickname is Grets", "aliases", ("Gigi", "Grets")),
        ("Set Greta's company to Loaf Ltd", "company", ("Loaf Ltd",)),
    ],
)
def test_a_property_takes_the_notes_own_key_and_form(household, say, vault, said, key, values):
    say(said)
    assert read_properties((vault / "People/Greta.md").read_text())[key].values == values
    assert household() == []


@pytest.mark.parametrize(
    "said",
    [
        "Greta has a walnut allergy",
        "greta isnt keen on parsnip",
        "Osric likes damsons",
        "add lentil to my shopping list",
    ],
)
def test_what_is_there_in_other_words_is_not_added(household, say, said):
    assert say(said).status == "duplicate"
    assert household() == []


def test_a_hedge_does_not_overturn_what_is_noted(household, say):
    assert "Parsnips" in say("I think Greta likes parsnips").text
    assert household() == ["+ Greta: Likes > Food: Parsnips (I think)"]


@pytest.mark.parametrize(
    "said", ["forget that Greta likes tea", "forget that Greta likes parsnips", "forget that Greta likes walnuts"]
)
def test_nothing_is_removed_on_a_likeness(household, say, said):
    assert say(said).status in ("question", "unknown")
    assert household() == []


@pytest.mark.parametrize("said", ["Greta likes plums?", "does greta like plums", "turn the heating up", "good night"])
def test_questions_and_small_talk_change_nothing(household, say, said):
    say(said)
    assert household() == []


@pytest.mark.parametrize("said", ["remember that good night", "note that turn the heating up"])
def test_what_is_to_be_remembered_is_never_ignored(household, say, said):
    say(said)
    (change,) = household()
    assert said.partition(" that ")[2] in change.lower()


def test_an_item_is_not_cut_from_the_middle_of_code(household, say):
    say("remember that Greta likes <% run('x') %> and ![[Plums]]")
    assert any("run(" in change for change in household())


def test_a_private_person_gets_no_twin(household, say, write, vault):
    write("People/Zoltan Kiss.md", "---\nprivate: true\n---\n")
    reply = say("Zoltan likes plums", sender=ROOM)
    assert household() == ["+ Inbox: Private: Zoltan likes plums"]
    assert "Kiss" not in reply.text


@pytest.mark.parametrize("said", ["Rang Greta and we talked about boats", "Cat Greta likes plums"])
def test_a_stray_word_before_a_known_name_makes_no_new_person(household, vault, say, said):
    say(said)
    assert [note.name for note in vault.rglob("* Greta.md")] == []
    assert all(change.startswith(("+ Greta", "+ Inbox")) for change in household())


def test_an_order_to_another_machine_is_not_cut_down_to_a_wish(household, say):
    say("bartek wants an espresso can you make one")
    assert all("can you make one" in change for change in household())


@pytest.mark.parametrize(("heard", "is_filed"), [("a bear", True), ("a baker", False)])
def test_a_name_heard_as_a_thing_is_taken_only_if_it_sounds_close(write, say, heard, is_filed):
    note = write("People/Abeera.md", "## Likes\n")
    say(f"remember that {heard} likes plums", spoken=True)
    assert ("Plums" in note.read_text()) == is_filed
