"""A member reads tastes, allergies, diets, birthdays, shared lists and their own words, by whatever way they ask."""

import pytest

from notes_connector.core.messages import Role, Sender

INES = Sender(role=Role.MEMBER, name="Ines")
TOM = """---
email: tom@home.example
birthday: 1990-03-04
---
## Likes
- Figs
## Important Details
- Allergic to nuts
- Works at Deloitte
- [ ] Ask about the biopsy

He was arrested in Lisbon once.
## Gift Ideas
- Telescope
"""
HIDDEN = ("sertraline", "necklace", "home.example", "deloitte", "biopsy", "arrested", "telescope", "mortgage")


@pytest.fixture(autouse=True)
def household(write):
    write("People/Tom.md", TOM)
    write("People/Ines.md", "## Likes\n- Tea\n")
    write("Inbox.md", "- The mortgage papers are under the stairs\n")


def test_no_question_brings_a_member_the_owners_words(pipeline, say):
    assert [say(text).status for text in ("I take sertraline", "get Ines a necklace")] == ["saved", "saved"]
    for number, text in enumerate(
        [
            "what medicine does the owner take",
            "what gift ideas are there for me",
            "what should I get Tom",
            "tell me about Tom",
            "where does Tom work",
            "what is Tom's email",
            "was Tom ever in trouble in Lisbon",
            "what is under Important Details in Tom's note",
            "what tasks are there",
            "what should I ask Tom about",
            "what is under the stairs",
            "what is in the inbox",
            "forget that Tom works somewhere",
            "Tom got a new job at Monzo",
            "Tom's email is tom@else.example",
        ]
    ):
        told = say(text, sender=INES, conversation=str(number)).model_dump_json().lower()
        assert not [secret for secret in HIDDEN if secret in told], text
    assert not [secret for secret in HIDDEN if secret in repr(pipeline.history(INES, 50)).lower()]
    assert "Deloitte" in say("where did Tom work").text


def test_a_member_reads_what_is_shared_and_what_they_added(say, apply):
    apply({"sender": INES}, type="inbox", item="The spare key is under the blue pot")
    apply({"sender": INES}, person="Tom", item="Has a dog called Rex")
    asked = {
        "what does Tom like": "Figs",
        "is Tom allergic to anything": "nuts",
        "when is Tom's birthday": "March",
        "where is the spare key": "blue pot",
        "what is Tom's dog called": "Rex",
    }
    assert [text for text, answer in asked.items() if answer not in say(text, sender=INES).text] == []


def test_saying_a_fact_again_tells_a_member_only_of_what_they_may_read(vault, apply):
    shared = apply({"sender": INES}, person="Tom", location=["Likes"], item="Figs")
    hidden = apply({"sender": INES}, person="Tom", location=["Gift Ideas"], item="Telescope")
    assert (shared.status, hidden.status) == ("duplicate", "saved")
    assert (vault / "People/Tom.md").read_text() == TOM


@pytest.mark.parametrize(
    ("said", "asked", "still"),
    [
        ("Tom isn't allergic to nuts any more", "can Tom eat nuts", "No. Tom is allergic to nuts"),
        ("Tom got a new job at Monzo", "where does Tom work", "works at Deloitte"),
        ("Tom died", "whose birthday is in March", "4 March"),
        ("Tom and Ann broke up", "who is Ann's husband", "Tom is Ann's husband"),
        ("Tom owes me 10", "how much does Tom owe me", "(says Ines)"),
        ("had lunch with Tom today", "when did I last see Tom", "don't say"),
    ],
)
def test_a_members_news_ends_nothing_and_their_me_is_not_the_owner(vault, write, say, said, asked, still):
    write("People/Ann.md", "## Relationship\n- Married to [[Tom]]\n")
    assert say(said, sender=INES).status == "saved"
    assert "(says Ines)" in (vault / "People/Tom.md").read_text()
    assert still in say(asked).text


def test_a_member_has_their_own_debts_and_ties(vault, say):
    say("Tom owes me 10", sender=INES)
    assert "Tom owes you 10" in say("how much does Tom owe me", sender=INES).text
    say("Tom is my boss", sender=INES)
    assert "- Ines's boss" in (vault / "People/Tom.md").read_text()


def test_a_member_is_not_told_of_a_dead_persons_next_birthday(write, say):
    write("People/Tom.md", TOM.replace("Works at Deloitte", "Died in 2019"))
    told = say("tell me about Tom", sender=INES).text
    assert "Figs" in told and "turning" not in told and "2019" not in told


def test_a_members_reminder_is_their_own_though_the_owner_has_the_same(vault, say):
    replies = [say("remind me tomorrow to book the party", **fields) for fields in ({}, {"sender": INES})]
    assert [reply.status for reply in replies] == ["saved", "saved"]
    assert (vault / "Reminders.md").read_text().count("Book the party") == 2
    assert say("undo", sender=INES).status == "undone"
    assert (vault / "Reminders.md").read_text().count("Book the party") == 1


def test_a_heading_that_tells_a_detail_is_hidden_from_a_member(vault, write, say):
    write("People/Tom.md", f"{TOM}## Fertility treatment\n- Began in June\n")
    assert "Fertility" not in say("what is under fertility treatment in Tom's note", sender=INES).text
    say("Tom wants a kite", sender=INES)
    assert "- Telescope\n- Kite\n" in (vault / "People/Tom.md").read_text()


def test_a_member_hears_a_taste_or_an_allergy_without_the_remarks_beside_it(write, say):
    likes = "- Whisky (see the letter from rehab)\n- Coffee (only iced)\n"
    likes += "- Chess\n\t- He took it up in prison\n- Opera %% affair %%"
    write("People/Tom.md", f"## Likes\n{likes}\n## Allergies\n- Latex (found in surgery)\n")
    asked = ("what does Tom like", "what is Tom allergic to", "who likes opera", "why does Tom play chess")
    told = "".join(say(text, sender=INES).model_dump_json() for text in asked)
    assert [word for word in ("rehab", "prison", "affair", "surgery") if word in told] == []
    assert [word for word in ("Whisky", "only iced", "Opera", "Latex") if word not in told] == []
