import pytest

from notes_connector.core.messages import Status


def test_a_doubtful_fact_waits_for_a_yes(write, vault, say):
    note = write("People/Tom.md", "# Important Details\n")
    reply = say("Tom can't swim.", spoken=True, doubtful=True)
    assert (reply.status, "Did you say “Tom can't swim”?" in reply.text) == (Status.QUESTION, True)
    assert "swim" not in note.read_text()
    assert "swim" in (vault / "Inbox.md").read_text()
    assert say("Yes.", spoken=True).status is Status.SAVED
    assert "swim" in note.read_text()


def test_a_doubtful_question_is_just_answered(write, say):
    write("People/Tom.md", "# Likes\n- Figs\n")
    assert say("Does Tom like figs?", spoken=True, doubtful=True).status is Status.ANSWERED


def test_nonsense_waits_in_the_inbox_until_it_is_said_again(write, vault, say):
    note = write("People/Tom.md", "# Likes\n")
    assert "not sure" in say("Unliked man goes.", spoken=True, doubtful=True).text
    assert "Unliked man goes" in (vault / "Inbox.md").read_text()
    assert say("Tom likes mangoes.", spoken=True).status is Status.SAVED
    assert "Mangoes" in note.read_text()
    assert "Unliked" not in (vault / "Inbox.md").read_text()


def test_it_asks_only_once_and_two_hearings_that_agree_are_believed(write, vault, say):
    note = write("People/Tom.md", "# Likes\n")
    say("Tom likes man goes.", spoken=True, doubtful=True)
    assert say("Tom likes mangles.", spoken=True, doubtful=True).status is Status.INBOX
    assert note.read_text() == "# Likes\n"
    assert "mangles" in (vault / "Inbox.md").read_text()
    say("Tom likes figs.", spoken=True, doubtful=True)
    assert say("Tom likes figs.", spoken=True, doubtful=True).status is Status.SAVED


def test_another_fact_leaves_the_doubted_one_in_the_inbox(write, vault, say):
    write("People/Tom.md", "# Likes\n")
    say("Tom likes figs.", spoken=True, doubtful=True)
    assert say("Tom likes olives.", spoken=True, heard="In my notes, Tom likes olives.").status is Status.SAVED
    assert "figs" in (vault / "Inbox.md").read_text()


@pytest.mark.parametrize(
    "heard",
    [
        "There is not a fan of sushi.",
        "Time likes figs.",
        "We doesn't like parsnips.",
        "My really dislikes anchovies.",
        "And I know lives in Leeds.",
        "Gift idea for a burial, an apron.",
        "I should get so a bird feeder for Christmas.",
        "May hates soap operas.",
    ],
)
def test_a_fact_whose_name_was_misheard_is_never_the_speakers(write, vault, say, heard):
    notes = [write(f"People/{name}.md", "# Likes\n") for name in ("Me", "Tom")]
    assert say(heard, spoken=True).status is Status.QUESTION
    assert [note.read_text() for note in notes] == ["# Likes\n"] * 2
    assert heard.split()[-1].rstrip(".") in (vault / "Inbox.md").read_text()


def test_the_answer_gives_a_lost_name_back(write, say):
    note = write("People/Tom.md", "# Likes\n")
    say("There likes figs.", spoken=True)
    assert say("Tom.", spoken=True).status is Status.SAVED
    assert "figs" in note.read_text().lower()


@pytest.mark.parametrize(
    "said", ["I like figs and hate olives.", "Coriander makes me gag.", "My favourite fruit is figs.", "We love figs."]
)
def test_what_speakers_say_of_themselves_is_filed(write, say, said):
    write("People/Me.md", "# Likes\n")
    assert say(said, spoken=True).status is Status.SAVED
