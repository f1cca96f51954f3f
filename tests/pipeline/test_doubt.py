from notes_connector.core.messages import Status


def test_a_doubtful_fact_waits_for_a_yes(write, vault, say):
    note = write("People/Tom.md", "# Important Details\n")
    reply = say("Tom can't swim.", spoken=True, doubtful=True)
    assert (reply.status, reply.text.startswith("Did you say “Tom can't swim”?")) == (Status.QUESTION, True)
    assert "swim" not in note.read_text()
    assert "swim" in (vault / "Inbox.md").read_text()
    assert say("Yes.", spoken=True).status is Status.SAVED
    assert "swim" in note.read_text()


def test_a_doubtful_question_is_just_answered(write, say):
    write("People/Tom.md", "# Likes\n- Figs\n")
    assert say("Does Tom like figs?", spoken=True, doubtful=True).status is Status.ANSWERED
