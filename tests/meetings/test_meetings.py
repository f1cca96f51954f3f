import pytest

from notes_connector.core.errors import NotesError
from notes_connector.meetings.cues import Cue
from notes_connector.meetings.meetings import Meetings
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


def card_for(meetings, meeting, words):
    meetings.hear(meeting, 0, words)
    return meetings.cards(meeting)[-1]


@pytest.mark.parametrize("name", ["allotment", "builders", "choir", "fair", "family", "office", "startup", "trip"])
def test_a_scripted_meeting_raises_its_cards_and_changes_nothing(vault, meetings, meeting, name):
    before = notes(vault)
    for row in [*script(name), {"words": "In my notes, forget that Tom likes jazz. Undo."}]:
        meetings.hear(meeting, 0, row["words"])
    cards = meetings.cards(meeting)
    planted = [row for row in script(name) if row["kind"] != "nothing"]
    assert len(missed(name, cards)) <= 0.2 * len(planted)
    assert not {card.heard for card in cards} & {row["words"] for row in script(name) if row["kind"] == "nothing"}
    assert all(plan["type"] not in ("remove", "undo") for card in cards for plan in card.plans)
    assert notes(vault) == before


def test_a_task_keeps_what_its_pronoun_stands_for(meetings, meeting):
    assert "invoices" in card_for(meetings, meeting, "Leave the invoices with me, I'll file them tomorrow.").text
    assert "gutter" in card_for(meetings, meeting, "The gutter needs clearing, so I'll see to that.").text


def test_a_speakers_own_fact_is_for_their_note(vault, meetings, meeting):
    for speaker in (None, "Zoltan Nagy", "Yuki Sato"):
        meetings.take_cue(meeting, Cue(0, "By the way, I'm allergic to peanuts.", speaker))
    (card,) = meetings.cards(meeting)
    meetings.decide(meeting, card.id, accept=True)
    assert "- Allergic to peanuts" in (vault / "People/Yuki.md").read_text()


def test_accepting_a_card_files_it_once(vault, meetings, meeting):
    card = card_for(meetings, meeting, "By the way, Tom really likes sushi.")
    assert [meetings.decide(meeting, card.id, accept=True).state for _ in range(2)] == ["accepted"] * 2
    assert (vault / "People/Tom.md").read_text().count("Sushi") == 1


def test_an_accepted_event_reaches_the_calendar(vault, meetings, meeting):
    card = card_for(meetings, meeting, "Let's schedule a budget review on 3 March 2031 at 2 pm.")
    assert card.text == "Budget review, on Monday 3 March 2031 at 2 pm"
    meetings.decide(meeting, card.id, accept=True)
    assert "SUMMARY:Budget review" in next(vault.rglob("*.ics")).read_text()


def test_a_card_that_fails_stays_open_and_says_why(meetings, meeting):
    card = card_for(meetings, meeting, "I'll email Tom about the contract.")
    decided = meetings.decide(meeting, card.id, accept=True)
    assert (card.kind, decided.state) == ("mail", "open")
    assert "setup" in decided.result


@pytest.fixture
def guest(meetings, meeting):
    return meetings.guests(meeting).admit(meetings.guests(meeting).invite("Ines"))


def test_a_guests_cards_are_the_same_whatever_the_notes_hold(write, meetings, meeting, guest, monkeypatch):
    write("People/Tom.md", "---\npassport: X1234567\n---\n## Likes\n- Jazz\n")
    said = [
        "What is Tom's passport number?",
        "Does Tom like jazz?",
        "Tom likes jazz.",
        "I'll email Tom about the rota.",
    ]
    for words in said:
        meetings.hear(meeting, 0, words)
    assert "X1234567" in meetings.cards(meeting)[0].text
    monkeypatch.delattr("notes_connector.vault.view.View.__init__")
    assert [card.text for card in meetings.cards(meeting, guest)] == ["Tom likes jazz", "I'll email Tom about the rota"]


@pytest.mark.parametrize("words", ["Tom really likes sushi.", "Zoltan really likes sushi."])
def test_a_guest_only_suggests_and_the_owner_decides(vault, meetings, meeting, guest, words):
    before = notes(vault)
    meetings.hear(meeting, 0, words)
    meetings.take_choice(meeting, guest, meetings.cards(meeting, guest)[0].id, accept=True)
    assert notes(vault) == before
    assert [card.state for card in meetings.cards(meeting, guest)] == ["suggested"]
    (card,) = meetings.cards(meeting)
    assert (card.state, card.suggested_by) == ("open", ("Ines",))
    meetings.decide(meeting, card.id, accept=True)
    assert notes(vault) != before
    assert [(card.state, card.result) for card in meetings.cards(meeting, guest)] == [("accepted", "")]


def test_a_guests_pass_is_theirs_alone(meetings, meeting, guest):
    card = card_for(meetings, meeting, "We need to book the venue.")
    for accept in (True, False):
        meetings.take_choice(meeting, guest, card.id, accept=accept)
    assert meetings.cards(meeting) == [card]


def test_a_link_lasts_until_it_is_withdrawn_or_made_again(meetings, meeting):
    guests = meetings.guests(meeting)
    first, second, other = guests.invite("Ines"), guests.invite("ines"), guests.invite("Ben")
    assert [bool(guests.admit(secret)) for secret in (first, second, other, "a guess")] == [False, True, True, False]
    guests.withdraw(guests.admit(second).id)
    assert guests.admit(second) is None
    assert [guest.name for guest in guests.all()] == ["Ben"]


def test_cards_outlast_their_meeting_and_the_note_follows_them(vault, meetings, meeting):
    cards = [card_for(meetings, meeting, f"We need to {job}.") for job in ("book the venue", "order more paper")]
    note = vault / meetings.finish(meeting).sources[0].file
    assert "## Still open\n- Book the venue\n- Order more paper\n" in note.read_text()
    meetings.finish(meetings.start(live=False))
    meetings.decide(meeting, cards[0].id, accept=True)
    meetings.decide(meeting, cards[1].id, accept=False)
    assert "Book the venue" in (vault / "Inbox.md").read_text()
    assert "---\n## Accepted\n- Book the venue\n\n## Passed over\n- Order more paper\n\n## Tr" in note.read_text()
    meetings.finish(meetings.start(live=False))
    assert meeting not in [ended.meeting for ended in meetings.ended()]


def test_a_suspended_terminal_does_not_keep_a_stopped_meeting_on(meetings, meeting, monkeypatch):
    meetings.hear(meeting, 0, "Good morning.")
    with meetings.attending():
        meetings.stop(meeting)
        assert meetings.current() == meeting
        monkeypatch.setattr("notes_connector.meetings.meetings.STALLED_SECONDS", 0)
        meetings.finish_if_deserted()
    assert meetings.current() is None
    assert meetings.finish(meeting).status == "saved"


def test_the_note_holds_the_meeting_and_answers_later_questions(vault, meetings, meeting, say):
    meetings.decide(meeting, card_for(meetings, meeting, "Tom really likes sushi.").id, accept=True)
    meetings.hear(meeting, 61, "Tenemos que reservar el local.", english="We need to book the venue.")
    meetings.hear(meeting, 75, "The marquee costs four hundred pounds. <% tp.run %>")
    (source,) = meetings.finish(meeting).sources
    text = (vault / source.file).read_text()
    assert source.file.endswith(" Fair plans.md")
    assert "## People\n- [[Tom]]\n" in text
    assert "Sushi\n\n## Still open\n- Book the venue\n" in text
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
    assert not meetings.cards(later)
    assert "ninety" in card_for(meetings, later, "How many people does the hall hold?").text
