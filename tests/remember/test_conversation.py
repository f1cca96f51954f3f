from datetime import UTC, datetime, timedelta

import pytest

from notes_connector.core.messages import ROOM


@pytest.mark.parametrize(
    ("said", "changes"),
    [
        (["Mum likes plums", "she hates leeks"], ["+ Mum: Likes > Food: Plums", "+ Mum: Dislikes > Food: Leeks"]),
        (["Mum hates leeks", "and techno"], ["+ Mum: Dislikes > Music: Techno", "+ Mum: Dislikes > Food: Leeks"]),
        (["Mum likes plums", "so does Bartek"], ["+ Bartek: Likes > Food: Plums", "+ Mum: Likes > Food: Plums"]),
        (
            ["Mum is allergic to eggs", "and soy"],
            ["+ Mum: Important Details: Allergic to eggs", "+ Mum: Important Details: Allergic to soy"],
        ),
        (
            ["does Bartek like ska", "does Greta like ska", "he wants a kite"],
            ["+ Bartek: Gift Ideas: Kite"],
        ),
        (
            ["add rice to my shopping list", "and flour"],
            ["+ Shopping List: Shopping List: Rice", "+ Shopping List: Shopping List: Flour"],
        ),
        (["Mum likes plums", "oops, that was for Bartek"], ["+ Bartek: Likes > Food: Plums"]),
        (["Mum likes plums", "no, I said pears"], ["+ Mum: Likes > Food: Pears"]),
        (["Mum likes plums", "no, she hates them"], ["+ Mum: Dislikes > Food: Plums"]),
        (["Mum likes plums", "move that to gift ideas"], ["+ Mum: Gift Ideas: Plums"]),
        (["Mum likes plums", "scratch that"], []),
        (["good night", "save it anyway"], ["+ Inbox: : good night"]),
    ],
)
def test_a_conversation_is_followed(household, say, said, changes):
    for text in said:
        say(text)
    assert household() == changes


def test_a_pronoun_means_nobody_once_the_conversation_has_lapsed(household, say):
    say("does Greta like ska", sent_at=datetime.now(UTC) - timedelta(minutes=11))
    assert say("she likes plums").status == "question"
    assert household() == ["+ Inbox: : she likes plums"]
    say("Mum")
    assert household() == ["+ Mum: Likes > Food: Plums"]


def test_a_pronoun_does_not_reach_past_someone_without_a_note(household, say):
    say("does Greta like ska")
    say("does Zelda like ska")
    say("she likes plums")
    assert household() == ["+ Inbox: : she likes plums"]


def test_a_follow_up_question_is_asked_of_the_new_person_or_thing(household, say):
    assert say("does Greta like ska").status == "unknown"
    assert say("what about Bartek").verdict == "yes"
    assert say("does Greta like green tea").verdict == "yes"
    assert say("what about parsnips").verdict == "no"


@pytest.mark.parametrize(
    "answer",
    ["Sam Adeyemi", "adeyemi", "1", "the first one", "my boss", "the one who lives in Hull", "Adeyemmi please"],
)
def test_a_fact_waits_in_the_inbox_until_the_person_is_settled(household, say, answer):
    assert say("Sam likes plums").choices == ("Sam Adeyemi", "Sam Lindqvist")
    assert household() == ["+ Inbox: : Sam likes plums"]
    say(answer)
    assert household() == ["+ Sam Adeyemi: Likes > Food: Plums"]


@pytest.mark.parametrize("then", ["neither", "the tall one", "not the vet", "turn the heating up"])
def test_what_settles_nothing_leaves_the_fact_in_the_inbox(household, say, then):
    say("Sam likes plums")
    say(then)
    assert "+ Inbox: : Sam likes plums" in household()
    assert not any(change.startswith("+ Sam") for change in household())


def test_a_new_command_is_not_taken_for_the_answer(household, say):
    say("Sam likes plums")
    say("Sam Lindqvist hates leeks")
    assert household() == ["+ Inbox: : Sam likes plums", "+ Sam Lindqvist: Dislikes > Food: Leeks"]


def test_the_reply_can_be_heard_again_and_its_question_still_answered(household, say):
    asked = say("Sam likes plums")
    assert say("say that again").text == asked.text
    say("Lindqvist")
    assert household() == ["+ Sam Lindqvist: Likes > Food: Plums"]


@pytest.mark.parametrize(("answer", "name"), [("yes please", "Zoltan"), ("no it's z o l t e n", "Zolten")])
def test_by_voice_a_new_person_is_confirmed_and_can_be_spelled(household, say, answer, name):
    assert say("zoltan likes plums", spoken=True, sender=ROOM).status == "question"
    assert household() == ["+ Inbox: : zoltan likes plums"]
    say(answer, spoken=True, sender=ROOM)
    assert household() == [f"+ {name}: Likes > Food: Plums"]


def test_a_correction_teaches_how_a_name_sounds(household, say):
    say("zoltan likes plums", spoken=True, sender=ROOM)
    say("no I said Bartek", spoken=True, sender=ROOM)
    say("zoltan hates leeks", spoken=True, sender=ROOM)
    assert household() == ["+ Bartek: Likes > Food: Plums", "+ Bartek: Dislikes > Food: Leeks"]


def test_a_relation_stays_in_the_owners_note_until_it_is_somebody(household, say):
    for said in ("my dentist likes plums", "Bartek is my dentist", "my dentist hates leeks"):
        say(said)
    assert household() == [
        "+ Bartek: Dislikes > Food: Leeks",
        "+ Bartek: Relationship: My dentist",
        "+ Me: Important Details: My dentist likes plums",
    ]


def test_a_corrected_heading_is_learned_until_it_is_undone(household, say):
    say("Mum likes cake")
    say("no, that's music")
    say("Bartek hates cake", conversation="later")
    say("Bartek likes carrot cake", conversation="later")
    assert household() == [
        "+ Bartek: Likes > Food: Carrot cake",
        "+ Bartek: Dislikes > Music: Cake",
        "+ Mum: Likes > Music: Cake",
    ]
    say("undo")
    say("Greta likes cake")
    assert "+ Greta: Likes > Food: Cake" in household()


def test_similar_things_follow_a_heading_that_was_taught(household, say):
    say("Mum likes tennis")
    say("move that to sports")
    say("Bartek likes badminton")
    assert household() == ["+ Bartek: Likes > Sports: Badminton", "+ Mum: Likes > Sports: Tennis"]


@pytest.mark.parametrize("said", [("Mum hates ska", "what about Bartek"), ("Bartek hates leeks", "what about ska")])
def test_words_shaped_as_a_question_never_move_a_line(household, say, said):
    say(said[0])
    assert say(said[1]).verdict == "no"
    assert len(household()) == 1
