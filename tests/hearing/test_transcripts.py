import pytest

from notes_connector.core.messages import Reply, Status
from pi.hearing.transcripts import WakePhrase, as_meant, is_passing_remark, is_unfinished
from pi.speech.phrasing import LONGEST_PHRASE, phrases, spoken_reply

WAKE = WakePhrase("in my notes")


@pytest.mark.parametrize(
    ("transcript", "command"),
    [
        ("In my notes, Tom likes figs.", "Tom likes figs."),
        ("hey google in my notes undo", "undo"),
        ("That's done. In my notes: what's next?", "what's next?"),
        ("In my notes.", ""),
        ("It's in my notes somewhere.", None),
        ("In my nose there is a tickle.", None),
        ("In minutes Tom will be here.", None),
        ("", None),
    ],
)
def test_the_wake_phrase_must_open_a_sentence(transcript, command):
    assert WAKE.command_in(transcript) == command


def test_a_fainter_voice_may_come_first_unless_it_runs_on():
    assert WAKE.command_in("upstairs in my notes, Tom likes figs", over_talk=True) == "Tom likes figs"
    assert WAKE.command_in("it's in my notes, Tom likes figs", over_talk=True) is None


@pytest.mark.parametrize(
    "text", ["Remember that.", "Tom likes.", "Does Tom like?", "remember that Tom", "Tom's", "Figs,"]
)
def test_unfinished(text):
    assert is_unfinished(text)


@pytest.mark.parametrize("text", ["Tom likes figs.", "What does Tom like?", "Undo", "Scratch that.", "Yes.", "Tom."])
def test_finished(text):
    assert not is_unfinished(text)


def test_a_polite_request_is_no_question():
    assert as_meant("Could you note that Tom likes figs?") == "Could you note that Tom likes figs"
    assert as_meant("Am I right that Tom likes figs.") == "Am I right that Tom likes figs"
    assert as_meant("Does Tom like figs?") == "Does Tom like figs?"


def test_a_reply_is_said_without_its_markup():
    said = list(phrases("Added “[[Tom Ng|Tom]]” under Likes > Food. Dr. Ng says 5 > 4. See https://example.com/a"))
    assert said == ["Added “Tom” under Likes, Food.", "Dr. Ng says 5 > 4.", "See a link"]


def test_a_long_sentence_is_said_in_short_phrases():
    text = "figs, " * 60 + "word " * 60
    assert max(map(len, phrases(text))) <= LONGEST_PHRASE
    assert " ".join(phrases(text)) == text.strip()


def test_numbers_count_for_the_words_that_they_become():
    text = "The numbers are 07700 900123 and 07700 900456 and " + "1234567890" * 4
    said = list(phrases(text))
    assert max(sum(map(str.isdigit, phrase)) for phrase in said) <= 10
    assert "".join(said).replace(" ", "") == text.replace(" ", "")


def test_choices_are_read_out_unless_the_question_has_them():
    asked = Reply(status=Status.QUESTION, text="Which list?", choices=("Work", "Home"))
    assert spoken_reply(asked) == "Which list? Work, or Home?"
    assert spoken_reply(asked.model_copy(update={"text": "Work or home?"})) == "Work or home?"


@pytest.mark.parametrize(
    ("words", "is_passing"),
    [
        ("which foods does Tom like?", False),
        ("which of my friends like jazz", False),
        ("which is Tom's favourite film?", False),
        ("which I can never find.", True),
        ("which is annoying.", True),
        ("somewhere, I think", True),
    ],
)
def test_a_question_that_opens_with_which_is_no_passing_remark(words, is_passing):
    assert is_passing_remark(words) is is_passing
