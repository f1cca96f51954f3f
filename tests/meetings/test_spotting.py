"""The spotter, and the text that it learns from."""

import re
from itertools import islice

import pytest

from notes_connector.core.encoder import shared_encoder
from notes_connector.meetings.spotter import Spot, read, spots_in
from scripts.evaluate.meeting_cards import SCRIPTS, script
from scripts.train import meeting_talk


@pytest.mark.parametrize("lead", ["We need to", "I'll", "Can you", "Someone should", "Don't forget to", "Anne will"])
@pytest.mark.parametrize("job", ["book the venue", "call the bank", "fix the printer", "buy milk"])
def test_a_short_plain_task_is_spotted(lead, job):
    reading = read(f"{lead} {job}.")
    assert (reading.kind, reading.gist) == (Spot.TASK, job)


@pytest.mark.parametrize("day", ["ninth of March", "9th of March"])
def test_digits_do_not_make_a_fact_an_event(day):
    assert read(f"Yuki's birthday is the {day}.").kind is Spot.FACT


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
    assert {meeting_talk.targets_of(said, shared_encoder().tokenizer).intent for said in first} == set(range(len(Spot)))
    assert not any("{" in said.text for said in first)
