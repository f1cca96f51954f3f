"""Dates, compact vectors and the reranker."""

from datetime import date

import numpy as np
import pytest

from notes_connector.core.downloads import fetch
from notes_connector.recall.index.signs import Signs, signs_of
from notes_connector.recall.search.reranker import Reranker
from notes_connector.text.partial_dates import Day, find_day, without_stamp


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
    assert reranker.score(question, answer) == pytest.approx(8.61, abs=0.4)
    assert reranker.score(question, "Berlin is well known for its museums.") == pytest.approx(-4.32, abs=0.4)
