"""Changes told in roundabout words, and notes in other people's shapes."""

import pytest

from tests.memory.test_true_today import KIM, check


@pytest.mark.parametrize(
    ("line", "said", "question", "says"),
    [
        ("Lives with her parents", "Ines moved in with her boyfriend", "does Ines live with her parents", "boyfriend"),
        ("Works at Arup; Works at the mill", "Ines got a new job at Tate", "does Ines work at Arup", "Arup|Tate"),
        ("Has a bad knee", "Ines's knee has healed", "does Ines have a bad knee", "healed"),
    ],
)
def test_what_may_have_ended_gets_no_yes(people, talk, line, said, question, says):
    people(Ines=line)
    reply = talk(said, question)
    check(reply, says)
    assert reply.verdict != "yes"


@pytest.mark.parametrize(
    ("line", "said", "question"),
    [
        ("Works at Arup", "Ines got promoted to partner", "does Ines still work at Arup"),
        ("Works at Arup", "Ines left her umbrella at Arup", "does Ines still work at Arup"),
        ("Lives in Porto", "Ines's office moved to Braga", "does Ines live in Porto"),
        ("Lives in Porto with her partner Rui", "Ines and Rui have separated", "does Ines live in Porto"),
        ("Works at Arup", "Ines joined Harriers running club", "does Ines work at Arup"),
    ],
)
def test_a_near_miss_leaves_the_line_and_its_verdict(people, talk, note, line, said, question):
    people(Ines=line)
    assert talk(said, question).verdict == "yes"
    assert "~~" not in note("Ines")


@pytest.mark.parametrize(
    ("notes", "said", "says", "omits"),
    [
        ({"Ines": "Works at Arup"}, "Ines has gone freelance / does Ines work at Arup", "no.|freelance", ""),
        ({"Ines": "Has a motorbike"}, "Ines sold her motorbike / does Ines have a motorbike", "no.", ""),
        ({"Ines": "Vegetarian"}, "Ines started eating fish / can Ines eat salmon", "fish", "no."),
        ({"Ines": "Pets:: Fig (dog)\n"}, "Fig died this morning / does Ines have a dog", "no.", ""),
        ({"Ines": "## Past jobs\n- Arup\n## Current job\n- Tate\n"}, "where does Ines work", "Tate", "Arup"),
        ({"Ines": "## Career\n- 2015-2019 Arup\n- 2019-present Tate\n"}, "where does Ines work", "Tate", "Arup"),
        (
            {"Ines": "# June 2022\nMoved to Braga.\n# May 2018\nMoved to Faro.\n"},
            "where does Ines live",
            "Braga",
            "Faro",
        ),
        ({"Ines": "~~Lives in Porto~~ → Braga"}, "where does Ines live", "Braga", "Porto"),
        ({"Ines": "~~Works at Arup~~ (until 2024-05-01)"}, "when did Ines leave Arup", "2024", ""),
        ({"Ines": "---\nrole: Engineer\n---\n"}, "what does Ines do for a living", "engineer", ""),
        ({"Ines": "## Likes\n- Sushi (not anymore)\n"}, "does Ines like sushi", "no.", ""),
        ({"Ines": "Her late husband Rui was a painter"}, "is Ines married", "", "yes"),
        ({"Ines": "---\nbirthday: 1931-03-05\nstatus: deceased\n---\n"}, "whose birthday is next", "", "Ines"),
        ({"Ines": "Her mum lives in Bari"}, "Ines's mum died last week / brief me on Ines", "died", "Bari"),
        ({"Ines": "Husband Rui works at Fiat"}, "Ines's husband joined Audi / where does Rui work", "Audi", "Fiat"),
        ({"Ines": "Formerly at Arup, now at Tate"}, "does Ines work at Arup", "no.", ""),
        ({"Ines": "", "Rui": "His boss is [[Ines]]"}, "who works for Ines", "Rui", ""),
        ({"Ines": "", "Rui": ""}, "Ines and Rui are twins / who is Rui's sister", "Ines", ""),
        ({"Ines": "My aunt", "Rui": "[[Ines]]'s husband; Likes jazz"}, "what does my uncle like", "jazz", ""),
        ({"Ines": "Owes me 30", "Rui": "Owes me 45"}, "how much am I owed altogether", "75", ""),
        ({"Ines": "", "Rui": ""}, "Ines owes Rui 30 / does Ines owe me money", "", "owes you"),
        ({"Ines": ""}, "Ines lent me 200 / I've paid Ines 50 / what do I owe Ines", "150", ""),
        ({"Ines": ""}, "borrowed a ladder off Ines / what have I borrowed", "Ines's ladder", ""),
        ({"Ines": ""}, "Ines borrowed my sander / where's my sander", "Ines has", ""),
        ({"Ines": "Likes coffee; Likes figs"}, "Ines gave up coffee / what should I get Ines", "figs", "coffee"),
        ({"Ines": ""}, "saw Ines four months ago / when did I last see Ines", "about 4 months ago", "today"),
        ({"Ines": ""}, "rang Ines last week / when did I last speak to Ines", "about 7 days ago", "today"),
        ({"Ines": ""}, "saw Ines four months ago / who haven't I seen for a while", "with Ines since about", ""),
        ({"Ines": ""}, "Ines went to Chile two years ago / when did Ines go to Chile", "two years before", ""),
        ({"Ines": "Smokes"}, "Ines quit smoking three years ago / did Ines use to smoke", "", "until"),
        (
            {"Ines": "Owes me 25 for the tickets; Owes me 10 for the taxi"},
            "Ines paid me back for the taxi / how much does Ines owe me",
            "owes you 25",
            "",
        ),
        ({"Ines": "Owes me 25 for the tickets"}, "Ines paid me back for lunch / what does Ines owe me", "you 25", ""),
        ({"Ines": "Owes me 25"}, "Ines paid me back for lunch / what does Ines owe me", "nothing", ""),
        ({"Ines": "Works at Arup"}, "Ines's been made redundant / where does Ines work", "has been made", ""),
        ({}, "the wifi password is hunter22 / what's the wifi password", "hunter22. your", ""),
        ({"Ines": ""}, "Ines's operation has been moved to the 21st", "the 21st (noted", ""),
        ({"Ines": "Owes me half of 60"}, "how much does Ines owe me", "30", ""),
        ({"Ines": "Lives in Bari"}, "Ines died yesterday / where does Ines live", "lived in Bari", ""),
        (
            {"Ines": "Lent me her tent and her stove"},
            "gave Ines her tent back / what have I borrowed",
            "Ines's stove",
            "Ines's tent",
        ),
        ({"Ines": "Likes figs"}, "does Ines like it", "", "likes ."),
        ({"Ines": ""}, "Ines borrowed 60 off me / Ines wired me 25 / how much does Ines owe me", "owes you 35", ""),
        ({"Ines": "Owes me 30"}, "Ines and I are even / how much does Ines owe me", "nothing", "30"),
        ({"Ines": "Drives a Saab"}, "Ines sold the Saab / what does Ines drive", "", "drives a"),
        ({"Ines": "Wears braces"}, "Ines had them out so no more braces / does Ines wear braces", "no more", "yes"),
        ({"Ines": "Vegan"}, "Ines is not vegan any more but still vegetarian / can Ines eat ham", "no.", ""),
        (
            {"Ines": "Works at Arup"},
            "Ines doesn't work at Arup anymore, she's at Tate now / does Ines work at Arup",
            "no.|Tate",
            "",
        ),
        ({"Ines": "cat: Mog (RIP 2029)"}, "does Ines have a cat", "no.", ""),
        ({"Ines": "Dislikes figs"}, "did Ines use to like figs", "dislikes", "no."),
        ({"Ines": "Lived in Rome 2015-2019"}, "where did Ines use to live", "2019", "December"),
        ({"Ines": "Kids: Ada (b. 2020), Obi (b. 2024)\n"}, "how old is Obi", "about", ""),
        ({"Ines": "Diet: no pork, mild nut allergy\n"}, "can Ines eat pesto", "no.|nut", ""),
        ({"Ines": "## Notes\n- 2031-01-05 coffee, she is well\n"}, "when did I last see Ines", "5 January", ""),
        ({"Ines": "---\ndied: 2020-01-01\n---\n"}, "what should I get Ines", "died on", ""),
        ({"Ines": "Retired teacher"}, "tell me about Ines", "teacher", ""),
        ({"Ines": "My sister; Her son is Obi", "Mum": "My mum"}, "who are Mum's grandchildren", "Obi", ""),
        ({"Nes_Faro": "---\naliases: [Agnese Faro]\n---\n- Works at Arup\n"}, "where does Agnese work", "Arup", ""),
        (
            {"Ines": "Allergic to soy", "Rui": "Likes tofu"},
            "what can I cook for Ines and Rui / would tofu be ok for both of them",
            "allergic to soy",
            "",
        ),
        ({"Ines": "Allergic to dairy", "Rui": "Likes figs"}, "who can't have cheese", "Ines", "Rui"),
        (
            {"Ines": "My sister; Vegan", "Rui": "Married to [[Ines]]; Allergic to soy"},
            "my sister and her husband are coming for lunch, what can I make",
            "vegan|soy",
            "",
        ),
    ],
)
def test_the_answer_is_true_today(people, talk, notes, said, says, omits):
    people(**notes)
    check(talk(*said.split(" / ")), says, omits)


@pytest.mark.parametrize(
    ("said", "written"),
    [
        ("Ines got back from Japan on Sunday", "(2031-03-02)"),
        ("Ines's exam is this Saturday", "(2031-03-08)"),
        ("Ines booked a table for Friday", "2031-03-04)"),
        ("Ines's birthday is in July not June", "1992-07-14"),
        ("Ines was born in 1993 not 1992", "1993-06-14"),
    ],
)
def test_the_day_meant_is_written(people, talk, note, said, written):
    people(Ines="---\nbirthday: 1992-06-14\n---\n")
    talk(said)
    assert written in note("Ines")


def test_a_member_isnt_told_that_there_are_no_gift_ideas(people, talk):
    people(Ines="## Likes\n- Jazz\n## Gift ideas\n- A trowel\n")
    check(talk("what should I get Ines", sender=KIM), "jazz", "trowel|gift ideas")


def test_a_log_is_read_for_contact_and_never_struck(people, talk, note):
    people(Ines="## Log\n- 12 Oct 2030 - brunch, thinking about a job at Tate\n")
    check(talk("Ines got the job at Tate", "when did I last see Ines"), "12 October")
    assert "~~" not in note("Ines")


def test_a_tie_or_a_birth_may_be_given_in_passing(people, talk):
    people(Ines="Ines is my line manager at Arup.\n\n- Kids: Isla (b. 2017), Finlay (b. 2020)\n- Lives in Porto\n")
    check(talk("where does my manager live"), "Porto")
    check(talk("how old is Finlay"), "about 11")
