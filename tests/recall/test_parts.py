"""Dates, passages, compact vectors and the models of search."""

import os
from datetime import date

import numpy as np
import pytest

from notes_connector.core.downloads import fetch
from notes_connector.core.encoder import shared_encoder
from notes_connector.markdown.outline import parse
from notes_connector.recall.index.passages import passages_of
from notes_connector.recall.index.signs import Signs, signs_of
from notes_connector.recall.search.reader import Reader
from notes_connector.recall.search.reranker import Reranker
from notes_connector.recall.search.transformer import LAYERS_FILE
from notes_connector.text.partial_dates import Day, find_day, without_stamp
from notes_connector.vault.notes import Note


@pytest.mark.parametrize(
    ("text", "day"),
    [
        ("on 2023-05-08", Day(2023, 5, 8)),
        ("the 8th of May, 2023", Day(2023, 5, 8)),
        ("May 8, 2023", Day(2023, 5, 8)),
        ("08/05/2023", Day(2023, 5, 8)),
        ("Sept 3", Day(None, 9, 3)),
        ("in October 2022", Day(2022, 10, None)),
        ("during June", Day(None, 6, None)),
        ("she may go", None),
        ("31 February", None),
        ("2023-13-01", None),
        ("555-0101", None),
    ],
)
def test_dates(text, day):
    found = find_day(text, vague=True)
    assert (found and found.day) == day


@pytest.mark.parametrize("line", ["2023-05-08: Swam", "(8 May, 2023) Swam", "8 May 2023 - Swam", "Swam (2023-05-08)"])
def test_a_date_stamp_comes_off(line):
    assert without_stamp(line) == ("Swam", date(2023, 5, 8))


def test_signs_find_a_near_vector_among_many():
    generator = np.random.default_rng(1)
    vectors = generator.normal(size=(3000, 384)).astype(np.float32)
    signs = Signs()
    for start in range(0, 3000, 500):
        signs.extend(range(start, start + 500), b"".join(map(signs_of, vectors[start : start + 500])))
    near = vectors[1234] + generator.normal(size=384)
    assert signs.nearest(near, 1).tolist() == [1234]
    assert 1234 not in signs.nearest(near, 5, among=np.arange(1000))


def test_the_quantised_reranker_scores_as_the_published_model_does():
    reranker, question = Reranker(fetch("reranker")), "How many people live in Berlin?"
    answer = "Berlin had a population of 3,520,031 registered inhabitants in an area of 891.82 square kilometers."
    pairs = [(question, answer), (question, "Berlin is well known for its museums.")]
    assert reranker.scores(pairs) == pytest.approx([8.61, -4.32], abs=0.4)
    assert reranker.scores(pairs[1:]) == pytest.approx(reranker.scores(pairs)[1:], abs=0.1)


def test_the_reader_marks_an_answer_or_says_that_there_is_none():
    reader, line = Reader(fetch("reader")), "The gate code is 4471."
    margin, start, end = reader.read("What is the gate code?", line)
    assert (margin > 5, line[start:end]) == (True, "4471")
    assert reader.read("What is the alarm code?", line).margin < -5


def test_quantised_layers_that_were_cut_short_are_made_again(tmp_path):
    (tmp_path / "model.safetensors").symlink_to(fetch("reranker") / "model.safetensors")
    pairs = [("Where is the key?", "The key is in the shed.")]
    before = Reranker(tmp_path).scores(pairs)
    os.truncate(tmp_path / LAYERS_FILE, 1000)
    assert Reranker(tmp_path).scores(pairs) == before


def test_vectors_made_in_bulk_are_close_to_those_made_alone():
    texts = ["Tea", "The spare key is under the blue pot by the back door", "Tea", "Rui drives a green Fiat"]
    encoder = shared_encoder()
    assert (encoder.in_bulk(texts, 2) * encoder.vectors(texts)).sum(axis=1).min() > 0.98


def passages(text):
    return list(passages_of(Note("Note.md", text, parse(text), (0, 0))))


@pytest.mark.parametrize(
    ("text", "kept"),
    [
        ("- ~~The key is in the shed~~ (until 2031-03-04)\n- The key is with Olga", ["The key is with Olga"]),
        ("- The code is ~~1111~~ 2222", ["The code is 2222"]),
        ("~~It was blue. It was old.~~ The door is red.", ["The door is red."]),
        ("![[Books.base]]\n\n- ![a map](map.png)\n- Map of Porto ![[porto.png]]", ["Map of Porto"]),
        ("```dataview\nLIST FROM #books\n```\n`= this.file.name`\n\n<% tp.date.now() %>", []),
        ("---\nphone:\ncover: '![[a.png]]'\n---\nBirthday::\nCity:: Riga\n- Email:", ["City:: Riga"]),
    ],
)
def test_what_is_struck_embedded_or_empty_is_no_passage(text, kept):
    assert [passage.text for passage in passages(text)] == kept


def test_a_chat_has_speakers_and_a_list_of_labels_has_none():
    chat = passages("- Ines: Hi Rui! Did you move?\n- 10:32 Rui: Yes, Ines. I'm in my own flat.\n- Ines: Lovely")
    assert chat[1].lead + chat[1].told == "Did Rui move? Rui: Yes. Rui is in Rui's own flat."
    assert not any(one.turn for one in passages("- Lunch: soup\n- Dinner: stew\n- Lunch: figs\n- Dinner: my pie"))
