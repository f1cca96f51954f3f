"""Answers from notes as people type them."""

from datetime import UTC, datetime

import pytest

from notes_connector.core.messages import Role, Sender

KIM = Sender(role=Role.MEMBER, name="Kim")


def check(reply, says="", omits=""):
    text = reply.text.lower()
    assert [words for words in says.lower().split("|") if words not in text] == [], reply.text
    assert [words for words in omits.lower().split("|") if words and words in text] == [], reply.text
    assert "[[" not in text


@pytest.mark.parametrize(
    ("lines", "question", "verdict"),
    [
        ("Lives in Braga; ~~Lives in Porto~~", "does Ines live in Porto", "no"),
        ("Lives in Porto; Moved to Braga", "does Ines live in Porto", "no"),
        ("Lives in Porto; Moved to Braga (2031-06-01)", "does Ines live in Porto", "yes"),
        ("2030-05-01: moved to Braga; 2021-02-01: lives in Porto", "does Ines live in Porto", "no"),
        ("Lives in Porto; Thinking of moving to Braga", "does Ines live in Porto", "yes"),
        ("Lives in ~~Porto~~ Braga", "does Ines live in Braga", "yes"),
        ("Smokes; Quit smoking", "does Ines smoke", "no"),
        ("Quit smoking (2028-01-01); Started smoking again (2030-01-01)", "does Ines smoke", "yes"),
        ("Smokes; Quit smoking", "Has Ines given up smoking?", "yes"),
        ("Used to work at Arup", "did Ines ever work at Arup", "yes"),
        ("## Likes\n- ~~Sushi~~\n", "does Ines like sushi", "no"),
        ("Married to Rui; Divorced (2030-01-01)", "is Ines married", "no"),
        ("Her sister is married to a vet", "is Ines married", None),
        ("Took up wildlife photography", "Has Ines earned any money from her photography?", None),
        ("Teaches yoga", "Does Ines teach yoga to children?", None),
        ("Teaches yoga", "does Ines still teach yoga these days", "yes"),
        ("Has a dog called Rex", "I can't remember, does Ines have a dog", "yes"),
        ("Vegan", "can Ines eat chicken", "no"),
        ("Vegan", "can Ines eat lentils", None),
        ("Vegan; No longer vegan", "can Ines eat chicken", None),
        ("Allergic to nuts", "can Ines eat pesto", "no"),
        ("Lactose intolerant", "can Ines have oat milk", None),
        ("Coeliac", "can Ines eat couscous", "no"),
        ("Her son is allergic to eggs", "is Ines allergic to eggs", None),
        ("Owes me £20; Paid me back", "does Ines owe me money", "no"),
    ],
)
def test_verdicts(people, talk, lines, question, verdict):
    people(Ines=lines)
    reply = talk(question)
    assert reply.verdict == verdict, reply.text


@pytest.mark.parametrize(
    ("lines", "question", "says", "omits"),
    [
        ("Works at the mill; Joined Arup (2030-01-05)", "where does Ines work", "Arup", "mill"),
        ("Works at the mill; Joined Arup (2030-01-05)", "where did Ines use to work", "mill", "Arup"),
        ("Works at the mill; Works at the Crown on Fridays", "where does Ines work", "mill|Crown", ""),
        ("---\ncompany: Arup\n---\n", "where does Ines work", "Ines works at Arup", ""),
        ("Her son Otto just turned 5 (2028-09-01)", "how old is Otto", "Otto is 7", ""),
        ("---\nbirthday: 1940-06-01\ndied: 2020-01-01\n---\n", "how old is Ines", "died|79", "90"),
        ("Her husband Raj is a pilot; Works at Arup", "what does Raj do", "pilot", "Arup"),
        ("Her husband Raj is a pilot; Works at Arup", "what does Ines's husband do", "pilot", "Arup"),
        ("Owes me £40; Paid me back 15; Owes me £5 for a taxi", "how much does Ines owe me", "£30", ""),
        ("Owes me £40; I owe her £55", "how much does Ines owe me", "you owe Ines £15", ""),
        ("Lent her my drill; Lent her my tent; Gave the drill back", "what has Ines got of mine", "tent", "drill"),
        ("Gave her a kite (2030-12-25); She gave me a hat (2030-12-25)", "what did I give Ines", "kite", "hat"),
        ("## Likes\n- Figs\n## Health\n- Allergic to sesame\n", "what food does Ines like", "figs|sesame", ""),
    ],
)
def test_answers_about_one(people, talk, lines, question, says, omits):
    people(Ines=lines)
    check(talk(question), says, omits)


def test_answers_about_everyone_leave_out_the_past_and_the_dead(people, talk):
    people(
        Ines="---\nbirthday: 1990-03-14\n---\n- Lives in Porto\n- Loves jazz\n",
        Rui="---\nbirthday: 1960-05-01\n---\n- Lives in Porto\n- Moved to Braga\n- Loves jazz\n",
        Olga="---\nbirthday: 1930-03-05\ndied: 2020-01-01\n---\n- Lives in Porto\n- Loves jazz\n",
    )
    check(talk("who lives in Porto"), "Ines", "Rui|Olga")
    check(talk("how many people like jazz"), "2 people|Ines|Rui", "Olga")
    check(talk("whose birthday is next"), "Ines|in 10 days", "Olga")
    check(talk("who is the oldest"), "Rui", "Olga")
    check(talk("what do Ines and Rui both like"), "jazz")


def test_relationships_are_known_from_both_sides_and_through_others(people, talk, note):
    people(
        Clara="My sister; Married to [[Bento]]; Her son Otto plays the tuba",
        Bento="Loves chess",
        Rui="[[Bento]]'s father",
    )
    check(talk("who is my brother-in-law"), "Bento")
    check(talk("what does my brother-in-law like"), "chess")
    check(talk("who is Bento's wife"), "Clara")
    check(talk("who is Otto's mum"), "Clara")
    check(talk("who is my nephew"), "Otto")
    check(talk("who is Clara's father-in-law"), "Rui")
    talk("my brother-in-law hates celery")
    assert "Celery" in note("Bento")


def test_a_former_name_finds_someone(people, talk):
    people(Ines_Faro="Née Lopes; Lives in Porto", Ines_Vaz="Lives in Braga")
    check(talk("where does Ines Lopes live"), "Porto", "Braga")


def test_a_meal_puts_every_allergy_and_diet_first(people, talk):
    people(
        Ines="## Favourite foods\n- Chicken satay\n- Falafel\n## Won't eat\n- Mushrooms\n"
        "## Notes\n- Doesn't eat pork\n",
        Rui="We met at choir. He has a severe peanut allergy.\n",
    )
    text = talk("what can I cook for Ines and Rui").text
    assert max(text.index("pork"), text.index("peanut")) < text.index("Mushrooms") < text.index("Falafel")
    assert "satay" not in text
    check(talk("Ines and Rui are coming for dinner, anything to avoid?"), "pork|peanut|mushrooms", "falafel")


def test_contact_comes_from_notes_and_days(people, write, talk):
    people(
        Ines="## Catch-ups\n- 2030-01-05: Talked about bees\n",
        Rui="## Catch-ups\n- 2029-01-05: Pint at the Crown\n",
        Olga="---\ndied: 2020-01-01\n---\n## Catch-ups\n- 2019-01-05: Tea\n",
    )
    write("Daily/2031-03-01.md", "- Coffee with [[Ines]]\n- [ ] Ring Rui\n- Repotted the fig\n")
    check(talk("when did I last see Ines"), "1 March 2031")
    check(talk("who haven't I seen for a while"), "Rui", "Ines|Olga")
    check(talk("what did I do on 1 March"), "coffee|fig", "Ring")


def test_a_briefing(people, talk):
    people(
        Ines="- My cousin\n- ~~Works at the mill~~\n- Joined Arup (2031-02-01)\n"
        "- Her husband is Raj\n- Allergic to sesame\n"
        "- Owes me £30\n- [ ] Ask about the loft\n## Catch-ups\n- 2031-02-02: Had ramen\n"
    )
    check(talk("tell me about Ines"), "your cousin|ramen|Arup|Raj|loft|£30|sesame", "mill")


def test_the_newest_place_is_the_answer(write, talk):
    write("House.md", "- The deeds are in the desk drawer\n")
    check(talk("I moved the deeds to the safe", "where are the deeds"), "safe", "drawer")


def test_a_member_hears_only_their_share(people, talk):
    people(Ines="Vegan since her operation; Lives in Porto; Loves jazz; Owes me £30; My sister")
    talk("Ines plays chess", sender=KIM)
    reply = talk("tell me about Ines", sender=KIM)
    check(reply, "vegan|jazz|chess", "operation|Porto|30|sister")
    assert "operation" not in str(reply.sources)
    check(talk("what can I cook for Ines", sender=KIM), "vegan|may hold more", "operation")
    for question in ("where does Ines live", "who lives in Porto", "who owes money"):
        assert not {"Ines lives", "30"} & {*talk(question, sender=KIM).text.split()}


def test_nothing_is_worked_out_from_a_private_line(people, talk):
    people(Ines="- Lives in Porto\n## Private\n- Moved to Braga\n- Owes me £500\n")
    room = Sender(role=Role.ROOM, name="room")
    check(talk("who lives in Porto", sender=room), "Ines", "Braga")
    check(talk("who owes me money", sender=room), omits="500")
    check(talk("who owes me money"), "£500")


def test_keeping_in_touch_nudges_once_it_runs_out(people, talk, pipeline):
    from notes_connector.actions.reminders.birthdays import Birthdays

    people(Ines="## Catch-ups\n- 2031-03-01: Tea\n")
    talk("keep me in touch with Ines every month")
    nudges = Birthdays(pipeline.workspace)

    def on(month, day):
        pipeline.workspace.vault.refresh()
        return [notice.text for notice in nudges.notices(datetime(2031, month, day, tzinfo=UTC).date())]

    assert on(3, 30) == []
    assert ["get in touch with Ines" in text for text in on(4, 2)] == [True]
    assert on(4, 3) == []


def test_what_a_relatives_note_said_still_counts_once_they_have_their_own(people, talk):
    people(Ines="Her husband Raj is allergic to nuts; Her husband is a pilot", Raj="Loves curry")
    reply = talk("what can I cook for Raj")
    check(reply, "Raj is allergic to nuts|curry")
    assert reply.sources[0].file == "People/Ines.md"
    check(talk("what does Raj do"), "Raj is a pilot")


def test_a_pet_or_a_child_stays_in_their_note_and_a_partner_gets_their_own(people, talk, note, vault):
    people(Ines="Has a rabbit called Thumper; Married to Bento")
    talk("Thumper died", "Bento is vegetarian")
    assert "~~Has a rabbit called Thumper~~" in note("Ines")
    assert sorted(path.stem for path in (vault / "People").iterdir()) == ["Bento", "Ines"]
