"""What a new fact ends, and what it must leave alone."""

import pytest

from notes_connector.core.messages import Role, Sender


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ("Works at the mill", "Ines got a new job at Arup"),
        ("Works at Arup", "Ines left Arup"),
        ("Works at Arup", "Ines quit her job"),
        ("Lives in Porto", "Ines moved to Braga"),
        ("Smokes", "Ines gave up smoking"),
        ("Vegetarian", "Ines isn't vegetarian any more"),
        ("Vegetarian", "Ines has gone vegan"),
        ("Has a beagle called Fig", "Ines's dog died"),
        ("Has a beagle called Fig", "Fig had to be put down"),
        ("Studying law at Lund", "Ines dropped out of uni"),
        ("Married to Rui", "Ines and Rui got divorced"),
        ("Allergic to eggs", "Ines is no longer allergic to eggs"),
        ("My boss", "Ines isn't my boss any more"),
    ],
)
def test_a_change_strikes_what_it_ends_and_one_undo_takes_both_back(people, talk, note, line, said):
    people(Ines=f"{line}; Plays chess")
    before = note("Ines")
    reply = talk(said)
    assert f"- ~~{line}~~ (until 2031-03-04)\n- Plays chess\n" in note("Ines")
    assert line in reply.text
    talk("undo")
    assert note("Ines") == before


@pytest.mark.parametrize(
    ("lines", "said"),
    [
        ("Works at the mill", "Ines volunteers at the museum"),
        ("Works at the mill", "Ines is thinking of leaving the mill"),
        ("Works at the mill", "Ines took a second job at the bakery"),
        ("Works at the mill; Works at the library", "Ines got a new job at Arup"),
        ("Lives in Porto", "Ines is in Braga this week"),
        ("Lives in Porto", "Ines's brother moved to Braga"),
        ("Lives in Porto", "Ines moved to a bigger flat"),
        ("Lives in Porto", "Ines moved to Braga in 2010"),
        ("Has a dog called Fig", "Ines got a cat"),
        ("Has a dog called Fig; Has a dog called Pip", "Ines's dog died"),
        ("Drinks green tea", "Ines stopped drinking"),
        ("Allergic to eggs", "Ines had an omelette and was fine"),
        ("Allergic to eggs", "Ines is allergic to cats now"),
        ("Allergic to eggs", "Don't forget Ines has an egg allergy"),
        ("Allergic to eggs", "Ines's egg allergy hasn't gone away"),
        ("Smokes", "Ines failed to quit smoking"),
        ("Has a dog called Fig", "Ines's dog nearly died"),
        ("Works at the mill", "Ines joined a gym"),
        ("Works at Arup", "Ines's boss left Arup"),
        ("Married to Rui", "Ines's husband's mother died"),
        ("Lives in Porto", "Ines says Olga has moved to Braga"),
    ],
)
def test_in_doubt_nothing_ends(people, talk, note, lines, said):
    people(Ines=lines)
    before = note("Ines")
    talk(said)
    assert note("Ines").startswith(before)


def test_hearsay_is_about_the_one_told_of(people, talk, note):
    people(Ines="Plays chess", Rui="Says Ines is allergic to eggs")
    talk("Ines said Rui is allergic to kiwi", "Rui says Ines loves tulips")
    assert "kiwi" not in note("Ines")
    assert "tulips" in note("Ines").lower()
    assert talk("can Rui eat kiwi").verdict == "no"
    assert talk("can Rui eat eggs").verdict != "no"


def test_a_meeting_still_to_come_is_no_contact(people, talk):
    people(Ines="Plays chess")
    assert "last saw" not in talk("seeing Ines on Saturday", "when did I last see Ines").text


def test_a_shared_move_is_the_speakers_too(people, talk):
    people(Me="Lives in Porto", Ines="My wife")
    assert "Braga" in talk("Ines and I moved to Braga", "where do I live").text


def test_a_sum_that_is_sent_pays_back_what_is_owed(people, talk):
    people(Ines="Plays chess")
    assert "15" in talk("Ines owes me 35", "Ines sent me 20", "how much does Ines owe me").text


def test_a_tie_ends_in_whichever_note_states_it(people, talk, note):
    people(Ines="Dating [[Rui]]", Rui="Plays chess", Olga="My boss", Piet="Plays golf")
    assert talk("Rui broke up with Ines", "is Rui still with Ines").verdict == "no"
    assert "~~Dating [[Rui]]~~" in note("Ines")
    assert "Piet" in talk("Piet is my new boss", "who is my boss").text
    assert "~~My boss~~" in note("Olga")


def test_what_was_never_true_is_replaced(people, talk, note):
    people(Ines="Allergic to walnuts; Allergic to wasps")
    reply = talk("Ines's allergy is hazelnuts, not walnuts", "what is Ines allergic to")
    assert "Allergic to walnuts" not in note("Ines")
    assert ("hazelnuts" in reply.text, "wasps" in reply.text) == (True, True)
    assert talk("is Ines allergic to walnuts").verdict == "no"


def test_prose_is_read_as_ended_and_not_rewritten(people, talk, note):
    prose = "We met in Porto. She works at Arup and plays chess.\n"
    people(Ines=prose)
    assert talk("Ines got a new job at Siemens", "does Ines still work at Arup").verdict == "no"
    assert note("Ines").startswith(prose)
    assert talk("does Ines play chess").verdict == "yes"


@pytest.mark.parametrize(("idea", "becomes"), [("Trowel", "~~Trowel~~"), ("[ ] Trowel", "[x] Trowel")])
def test_a_present_uses_up_its_idea(people, talk, note, idea, becomes):
    people(Ines=f"# Gift Ideas\n- {idea}\n- Kite\n")
    reply = talk("gave Ines a trowel for her birthday", "what should I get Ines")
    assert f"- {becomes}\n- Kite\n" in note("Ines")
    assert reply.text.startswith("Gift ideas for Ines: Kite.")


def test_a_member_ends_nothing_of_the_owners(people, talk, note):
    people(Ines="Lives in Porto")
    talk("Ines moved to Braga", sender=Sender(role=Role.MEMBER, name="Kim"))
    assert note("Ines").startswith("- Lives in Porto\n")
    assert "Braga" in note("Ines")


def test_a_correction_never_removes_a_line_that_says_more(people, talk, note):
    people(Ines="Has a beagle called Fig")
    talk("I was wrong about Ines's dog, it's a basset")
    assert "Fig" in note("Ines")


def test_a_correction_is_filed_without_its_announcement(people, talk, note):
    people(Ines="Lives in Porto; Has a son called Obi")
    talk("actually Ines lives in Braga, not Porto", "Ines's son is called Odi not Obi")
    assert "- Lives in Braga, not Porto\n" in note("Ines")
    assert "Has a son called Obi" not in note("Ines")


def test_presents_share_one_heading(people, talk, note):
    people(Ines="Plays chess")
    talk("gave Ines a kite", "Ines gave me a candle", "Ines's still got my ladder")
    assert note("Ines").count("# Gifts") == 1
    assert "- Has still got my ladder" in note("Ines")
