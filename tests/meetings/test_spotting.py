"""The spotter, and the text that it learns from."""

import re
from itertools import islice

import pytest

from notes_connector.core.encoder import shared_encoder
from notes_connector.meetings import highlights
from notes_connector.meetings.cues import Cue
from notes_connector.meetings.fluency import MOST_WORDS, sentences_of
from notes_connector.meetings.meeting_records import Flow
from notes_connector.meetings.spotter import Spot, read
from scripts.evaluate.meeting_cards import SCRIPTS, script
from scripts.train import meeting_talk


def spots_in(*said):
    flow, found = Flow(), []
    for cue in said:
        spots, flow = highlights.spots_in(cue if isinstance(cue, Cue) else Cue(0, cue), flow)
        found += spots
    return found


@pytest.mark.parametrize("lead", ["We need to", "I'll", "Can you", "Someone should", "Don't forget to", "Anne will"])
@pytest.mark.parametrize("job", ["book the venue", "call the bank", "fix the printer", "buy milk"])
def test_a_short_plain_task_is_spotted(lead, job):
    reading = read(f"{lead} {job}.")
    assert (reading.kind, reading.gist) == (Spot.TASK, job)
    assert spots_in(f"{lead} {job}.") == [(Spot.TASK, f"{lead} {job}.")]


@pytest.mark.parametrize("day", ["ninth of March", "9th of March"])
def test_digits_do_not_make_a_fact_an_event(day):
    assert read(f"Yuki's birthday is the {day}.").kind is Spot.FACT


@pytest.mark.parametrize(
    ("said", "fluent"),
    [
        ("um, we we need to uh call the the bank, um", ["We need to call the bank."]),
        ("Mm-hmm. It's 5 mm wide. Uh.", ["It's 5 mm wide."]),
        ("Ring two two five in Bora Bora, or the theatre", ["Ring two two five in Bora Bora, or the theatre."]),
    ],
)
def test_hesitations_and_stammers_go_and_other_words_stay(said, fluent):
    assert list(sentences_of(said)) == fluent


def test_a_task_at_the_end_of_a_run_on_is_found():
    said = (
        "last year the hall was far too small for everyone who came along and the kitchen was freezing cold all"
        " afternoon which nobody enjoyed very much at all, so this time I'll book the bigger venue by the station"
        " before anybody else gets there"
    )
    assert len(said.split()) > MOST_WORDS
    assert [kind for kind, _ in spots_in(said)] == [Spot.TASK]


def test_a_sentence_cut_across_cues_is_read_whole():
    cues = Cue(0, "Morning. I'll send the", "Ada", runs_on=True), Cue(2, "slides round tonight.", "Ada")
    assert [words for _, words in spots_in(*cues)] == ["I'll send the slides round tonight."]


def test_vague_words_are_a_task_while_work_is_being_handed_out():
    vague = Cue(1800, "And you will work on the look of it.")
    closing = ["So that's it for today.", "The next meeting is in a week.", "For the next meeting you will work on it."]
    assert not spots_in(vague.text)
    assert spots_in(*(Cue(1800, words) for words in closing * 2), vague)[-1] == (Spot.TASK, vague.text)


def test_a_pronoun_takes_in_the_sentence_before():
    ((kind, words),) = spots_in("The kettle has been leaking. I'll replace it tomorrow.")
    assert (kind, words) == (Spot.TASK, "The kettle has been leaking, I'll replace it tomorrow.")


def test_a_sentence_that_the_recogniser_cut_in_two_is_read_whole():
    ((kind, words),) = spots_in("The hedge is getting tall. Can you do it?")
    assert (kind, words) == (Spot.TASK, "The hedge is getting tall, Can you do it?")


@pytest.mark.parametrize("text", ["", "...", "? ? ? ?", "\u200b \u200b \u200b", "word " * 500])
def test_text_without_a_sentence_is_nothing(text):
    assert not list(spots_in(text))


def test_a_training_sentence_has_one_gist_at_most_and_is_in_no_script():
    def plain(text):
        return re.sub(r"\{who\}|Tom|Yuki|\W", "", text).lower()

    scripted = {plain(row["words"]) for file in SCRIPTS.glob("*.tsv") for row in script(file.stem)}
    for said in meeting_talk.written(held_out=False):
        assert re.sub(r"[^\[\]]", "", said.text) in ("", "[]" * (said.kind is not Spot.NOTHING)), said
        assert said.kind is Spot.NOTHING or plain(said.text) not in scripted, said


def test_training_sentences_are_seeded_and_of_every_kind():
    first, again = (
        list(islice(meeting_talk.Speaker(0).endlessly(meeting_talk.written(held_out=False)), 300)) for _ in range(2)
    )
    assert first == again
    labels = {meeting_talk.targets_of(said, shared_encoder().tokenizer).pooled[0]["intents"] for said in first}
    assert labels == {1 << number for number in range(len(Spot))}
    assert not any("{" in said.text for said in first)
