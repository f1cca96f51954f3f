"""The training text, and the models on real requests that they never saw."""

from itertools import islice
from random import Random

import pytest
from scripts.train.grammar import Grammar, read_rules

from notes_connector.core.encoder import shared_encoder
from notes_connector.core.proposals import Route
from notes_connector.parse.meaning import Intent
from notes_connector.parse.reader import Reader
from notes_connector.parse.tagger_labels import INTENTS
from scripts.train.corpus import all_rules, held_out_sentences, training_sentences
from scripts.train.examples import targets_of
from scripts.train.public import checked, requests


@pytest.fixture
def rules(public_data):
    return all_rules(public_data)


def test_training_sentences_are_labelled_seeded_and_never_held_out(rules):
    examples = list(islice(training_sentences(rules, seed=0), 3000))
    assert {INTENTS[targets_of(example, shared_encoder().tokenizer).intent] for example in examples} == set(INTENTS)
    assert not any(example.held_out for example in examples)
    assert [one.text for one in islice(training_sentences(rules, seed=0), 50)] == [one.text for one in examples[:50]]
    assert all(example.held_out for example in islice(held_out_sentences(rules, seed=0), 50))


def test_verbs_and_pronouns_agree_with_their_subject(tmp_path):
    (tmp_path / "one.txt").write_text("== sentence\n@they ~he ~doesn't like it but ~watches it with ~his dog\n")
    example = Grammar(read_rules(tmp_path), Random(0), with_held_out=False).draw()
    assert example.text == "they don't like it but watch it with their dog"


def test_a_phrasing_with_an_open_bracket_is_named(tmp_path):
    (tmp_path / "one.txt").write_text("== sentence\n[p Ann likes (tea|jam)\n")
    with pytest.raises(ValueError, match="Ann likes"):
        read_rules(tmp_path)


def test_public_data_must_be_the_pinned_file(tmp_path):
    (tmp_path / "hwu64.tsv").write_text("id\ttext\n")
    with pytest.raises(SystemExit, match="pinned"):
        checked(tmp_path / "hwu64.tsv")


def test_unseen_requests_for_other_assistants_are_seldom_taken_for_something_to_keep(public_data):
    reader = Reader()
    unseen = [request.text for request in requests(public_data) if request.held_out and request.intent is Intent.OTHER]
    readings = [reader.read(text) for text in unseen]
    writing = {Intent.FACT, Intent.PROPERTY, Intent.ADD, Intent.TICK, Intent.CREATE, Intent.FORGET, Intent.UNDO}
    assert len(readings) > 1000
    assert sum(reading.intent in writing for reading in readings) <= 0.005 * len(readings)
    assert sum(reading.route is Route.MEMORY for reading in readings) <= 0.05 * len(readings)
