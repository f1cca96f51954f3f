import pytest

from notes_connector.core.errors import NotesError
from notes_connector.meetings.meetings import OWNER, Meetings
from scripts.evaluate.meeting_cards import lay_notes, missed, script


@pytest.fixture
def meetings(vault, pipeline):
    lay_notes(vault)
    return Meetings(pipeline)


@pytest.fixture
def meeting(meetings):
    return meetings.start("Fair / plans", live=False)


def notes(vault):
    return {path: path.read_bytes() for path in vault.rglob("*.*")}


def card_for(meetings, meeting, words, follower=OWNER):
    meetings.hear(meeting, 0, words)
    return meetings.cards(meeting, follower)[-1]


@pytest.mark.parametrize("name", ["allotment", "builders", "choir", "fair", "family", "office", "startup", "trip"])
def test_a_scripted_meeting_raises_its_cards_and_changes_nothing(vault, meetings, meeting, name):
    before = notes(vault)
    for row in [*script(name), {"words": "In my notes, forget that Tom likes jazz. Undo."}]:
        meetings.hear(meeting, 0, row["words"])
    cards = meetings.cards(meeting, OWNER)
    planted = [row for row in script(name) if row["kind"] != "nothing"]
    assert len(missed(name, cards)) <= 0.2 * len(planted)
    assert not {card.heard for card in cards} & {row["words"] for row in script(name) if row["kind"] == "nothing"}
    assert all(plan["type"] not in ("remove", "undo") for card in cards for plan in card.plans)
    assert notes(vault) == before


def test_a_task_keeps_what_its_pronoun_stands_for(meetings, meeting):
    assert "invoices" in card_for(meetings, meeting, "Leave the invoices with me, I'll file them tomorrow.").text
    assert "gutter" in card_for(meetings, meeting, "The gutter needs clearing, so I'll see to that.").text


def test_accepting_a_card_files_it_once(vault, meetings, meeting):
    card = card_for(meetings, meeting, "By the way, Tom really likes sushi.")
    assert [meetings.decide(meeting, OWNER, card.id, accept=True).state for _ in range(2)] == ["accepted"] * 2
    assert (vault / "People/Tom.md").read_text().count("Sushi") == 1


def test_an_accepted_event_reaches_the_calendar(vault, meetings, meeting):
    card = card_for(meetings, meeting, "Let's schedule a budget review on 3 March 2031 at 2 pm.")
    assert card.text == "Budget review, on Monday 3 March 2031 at 2 pm"
    meetings.decide(meeting, OWNER, card.id, accept=True)
    assert "SUMMARY:Budget review" in next(vault.rglob("*.ics")).read_text()


def test_a_card_that_fails_stays_open_and_says_why(meetings, meeting):
    card = card_for(meetings, meeting, "I'll email Tom about the contract.")
    decided = meetings.decide(meeting, OWNER, card.id, accept=True)
    assert (card.kind, decided.state) == ("mail", "open")
    assert "setup" in decided.result


def test_each_follower_has_their_own_cards_within_their_rights(meetings, meeting):
    member = meetings.follower(meeting, meetings.invite(meeting, "Ines"))
    assert meetings.follower(meeting, "a guess") is None
    meetings.hear(meeting, 0, "Does anyone know where the spare key is?")
    task = card_for(meetings, meeting, "We need to book the venue.")
    meetings.decide(meeting, OWNER, task.id, accept=False)
    assert [(card.kind, card.state) for card in meetings.cards(meeting, OWNER)] == [
        ("question", "open"),
        ("task", "passed"),
    ]
    assert [(card.kind, card.state) for card in meetings.cards(meeting, member)] == [("task", "open")]


def test_the_note_holds_the_meeting_and_answers_later_questions(vault, meetings, meeting, say):
    meetings.decide(meeting, OWNER, card_for(meetings, meeting, "Tom really likes sushi.").id, accept=True)
    meetings.hear(meeting, 61, "Tenemos que reservar el local.", english="We need to book the venue.")
    meetings.hear(meeting, 75, "The marquee costs four hundred pounds. <% tp.run %>")
    (source,) = meetings.finish(meeting).sources
    text = (vault / source.file).read_text()
    assert source.file.endswith(" Fair plans.md")
    assert "## People\n- [[Tom]]\n" in text
    assert "Sushi\n\n## Passed over\n- Book the venue\n" in text
    assert "- 01:01 Tenemos que reservar el local. (in English: We need to book the venue.)\n" in text
    assert "<%" not in text
    assert meetings.current() is None
    assert say("How much does the marquee cost?").sources[0].file == source.file


def test_one_meeting_at_a_time_and_one_left_by_a_crash_can_be_ended(vault, open_pipeline, meetings, meeting):
    meetings.hear(meeting, 0, "Good morning.")
    later = Meetings(open_pipeline())
    with pytest.raises(NotesError, match="already on"):
        later.start(live=True)
    later.stop(later.current())
    assert "Good morning." in next(vault.glob("Meetings/*.md")).read_text()


def test_a_question_left_open_in_one_meeting_is_no_answer_in_the_next(meetings, meeting):
    meetings.hear(meeting, 0, "Does anyone know how much the marquee costs?")
    meetings.hear(meeting, 5, "The hall holds ninety people.")
    meetings.finish(meeting)
    later = meetings.start(live=False)
    meetings.hear(later, 0, "How much does the marquee cost?")
    assert not meetings.cards(later, OWNER)
    assert "ninety" in card_for(meetings, later, "How many people does the hall hold?").text
