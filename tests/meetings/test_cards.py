"""What a card says, given the kind of its sentence."""

from datetime import UTC, datetime

import pytest

from notes_connector.meetings.cards import OWNER, NoteCards
from notes_connector.meetings.mentions import naming_whom, people_in, recipient_in
from notes_connector.meetings.spotter import Spot
from notes_connector.meetings.word_cards import Remark
from scripts.evaluate.meeting_cards import lay_notes

MONDAY_NOON = datetime(2031, 3, 3, 12, tzinfo=UTC)


@pytest.fixture
def view(vault, pipeline):
    lay_notes(vault)
    pipeline.workspace.vault.refresh()
    return pipeline.workspace.view(OWNER.role)


@pytest.fixture
def card(pipeline, view):
    def make(kind, words, speaker=None):
        return NoteCards(pipeline).make(Spot(kind), Remark(words, MONDAY_NOON, speaker))

    return make


@pytest.mark.parametrize(
    ("kind", "words", "text"),
    [
        ("task", "Anne, could you ring the plumber by Friday?", "Ring the plumber, by Friday 7 March 2031"),
        ("task", "We need to order more paper.", "Order more paper"),
        ("task", "We're low on paper, I'll order more.", "We're low on paper, I'll order more"),
        ("task", "We're a desk short, so Ben, please order one.", "We're a desk short, so Ben, please order one"),
        ("event", "The audit's on Thursday at two.", "Audit, on Thursday 6 March 2031 at 2 pm"),
        ("event", "We have the fire drill tomorrow at ten.", "Fire drill, on Tuesday 4 March 2031 at 10 am"),
        ("event", "We see the architect on Friday at ten.", "We see the architect, on Friday 7 March 2031 at 10 am"),
        ("event", "Shall we say Friday at ten?", "Meeting, on Friday 7 March 2031 at 10 am"),
        ("mail", "I'll email Tom tonight.", "Draft a mail to Tom"),
        ("mail", "Anne, please email Tom about the new rota.", "Draft a mail to Tom: The new rota"),
        ("image", "Could we have a drawing of a heron on a bridge?", "Make a picture of a heron on a bridge"),
        ("question", "I'm getting Yuki a present, so what does she like?", "Yuki likes Figs."),
        ("fact", "Does Tom like jazz?", "Yes. Tom likes Jazz."),
    ],
)
def test_a_card_holds_the_gist(card, kind, words, text):
    assert card(kind, words)["text"] == text


@pytest.mark.parametrize(
    ("kind", "words"),
    [
        ("fact", "Does Tom like sushi?"),
        ("fact", "Tom likes jazz."),
        ("fact", "Tom, my sister is allergic to nuts."),
        ("event", "The review was on 3 February 2031 at two."),
        ("event", "We should have a party."),
        ("question", "What is the boiling point of mercury?"),
    ],
)
def test_no_card_without_what_it_needs(card, kind, words):
    assert card(kind, words) is None


@pytest.mark.parametrize(
    ("words", "text"),
    [
        ("I'll ring the plumber by Friday.", "Ines Ruiz: Ring the plumber, by Friday 7 March 2031"),
        ("We're low on paper, I'll order more.", "Ines Ruiz: We're low on paper, I'll order more"),
        ("I think we need to order more paper.", "Order more paper"),
        ("I'd like you to ring the plumber.", "Ring the plumber"),
    ],
)
def test_a_task_that_the_speaker_takes_on_names_them(card, words, text):
    assert card("task", words, "Ines Ruiz")["text"] == text


def test_a_question_taken_for_a_task_is_answered(card):
    made = card("task", "When is the rubbish collected?")
    assert made["kind"] == "question"
    assert "Tuesday" in made["text"]


def test_an_event_on_an_impossible_day_stays_out_of_the_calendar(card):
    made = card("event", "The audit is on 31 April at two.")
    assert [plan["type"] for plan in made["plans"]] == ["inbox"]
    assert "31 April" in made["text"]


def test_a_mail_to_someone_without_a_note_is_a_task(card):
    assert card("mail", "I'll email the council about the drains.")["kind"] == "task"


@pytest.mark.parametrize(
    ("words", "subject", "name"),
    [
        ("Anne, could you email Tom about the rota?", "the rota", "Tom"),
        ("Anne will email Tom about the rota.", "the rota", "Tom"),
        ("Email Yuki that Tom is late.", "Tom is late", "Yuki"),
        ("Tom is away, so email him the rota.", "the rota", "Tom"),
        ("Email the bank that Tom is late.", "Tom is late", None),
        ("Will you email the bank?", "", None),
    ],
)
def test_a_mail_is_for_its_reader(view, words, subject, name):
    person = recipient_in(words, subject, view)
    assert (person and person.name) == name


def test_names_are_not_ordinary_words(view):
    assert [person.name for person in people_in("Will we say that Tom's dog will bite Will?", view)] == ["Tom", "Will"]


def test_she_is_not_guessed_among_several(view):
    assert naming_whom("what does she like", "Anne saw Yuki, what does she like?", view) == "what does she like"
