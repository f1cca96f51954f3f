"""How spans are put together, given faultless tags. The sentences are in the notation of models/text/."""

from random import Random

import numpy as np
import pytest
from scripts.train.grammar import Grammar, read_rules

from notes_connector.core.encoder import shared_encoder
from notes_connector.core.plans import Topic
from notes_connector.parse.meaning import Intent
from notes_connector.parse.tag_spans import find_spans
from notes_connector.parse.tagger_labels import WHO, Role, tag_count, tag_of
from scripts.train.measures import labelled_frames


@pytest.fixture
def frames(tmp_path):
    def frames_of(phrasing):
        (tmp_path / "one.txt").write_text(f"== sentence\n{phrasing}\n")
        example = Grammar(read_rules(tmp_path), Random(0), with_held_out=True).draw()
        return labelled_frames(example, shared_encoder().tokenizer)

    return frames_of


def who_and_what(frames):
    return [([person.words for person in frame.people], frame.topic, frame.item) for frame in frames]


def test_each_item_goes_to_the_people_before_it(frames):
    read = frames("@fact [p Ann] and [j Bo] like @like [i tea] but [p Cy] hates @dislike [i jam] and [i figs]")
    assert who_and_what(read) == [
        (["Ann", "Bo"], Topic.LIKE, "tea"),
        (["Cy"], Topic.DISLIKE, "jam"),
        (["Cy"], Topic.DISLIKE, "figs"),
    ]


def test_an_item_may_come_before_its_person(frames):
    read = frames("@fact @like [p Ann] likes [i tea] and [i jam] is what [p Bo] likes")
    assert who_and_what(read) == [(["Ann"], Topic.LIKE, "tea"), (["Bo"], Topic.LIKE, "jam")]


def test_someone_left_without_an_item_casts_doubt(frames):
    (frame,) = frames("@fact @like [p Ann] [p Bo] likes [i tea]")
    assert frame.people[0].confidence == 0.5


def test_a_hedge_covers_its_own_side_only(frames):
    read = frames("@fact [p Ann] [hedge used to] like @like [i tea] and [i jam] and hates @dislike [i figs]")
    assert [frame.hedge for frame in read] == ["used to", "used to", None]


def test_a_qualifier_stays_with_the_item_before_it(frames):
    read = frames("@fact @like [p Ann] likes [i jam], [i tea] [q if it's iced] and [i figs]")
    assert [frame.qualifier for frame in read] == [None, "if it's iced", None]


def test_words_taken_back_inside_an_item_are_cut_out(frames):
    (frame,) = frames("@fact @detail [p Ann] [i lives in [retracted Hull, no,] York]")
    assert frame.item == "lives in York"


@pytest.mark.parametrize(
    ("phrasing", "item"),
    [('"[i Up" box set]', '"Up" box set'), ('"[i Up]"', "Up"), ("$[i 5 stamps]", "$5 stamps"), ("[i C]#", "C#")],
)
def test_an_item_keeps_the_marks_that_hang_on_it(frames, phrasing, item):
    (frame,) = frames(f"@add add {phrasing} to my [note list]")
    assert frame.item == item


def test_facts_and_properties_mix(frames):
    fact, prop = frames("@fact [p Ann] likes @like [i tea] and her @named [property team] is [i design]")
    assert (fact.intent, fact.property) == (Intent.FACT, None)
    assert (prop.intent, prop.property, prop.item) == (Intent.PROPERTY, "team", "design")


def test_dictation_runs_to_the_end_wherever_its_tags_stop(frames):
    (frame,) = frames("@dictate [keep take this down]: [i Soak the beans]. Then boil them.")
    assert frame.item == "Soak the beans. Then boil them."


def test_a_loose_fact_loses_only_its_lead_in(frames):
    (frame,) = frames("@loose [lead hey Google,] [keep note that] the key is [i under] the mat")
    assert frame.item == "the key is under the mat"


def test_a_span_never_starts_with_a_continuing_tag():
    tags = np.full((2, tag_count(WHO)), 0.001, dtype=np.float32)
    tags[:, tag_of(Role.PERSON, begins=False)] = 0.6
    tags[0, tag_of(Role.PERSON, begins=True)] = 0.3
    (span,) = find_spans(tags, WHO, [(0, 3), (4, 9)])
    assert (span.role, span.start, span.end) == (Role.PERSON, 0, 9)
    assert span.confidence == pytest.approx(0.3)
