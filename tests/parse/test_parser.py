"""Sentence in, meaning out, with the shipped model."""

from itertools import pairwise
from random import Random

import pytest

from notes_connector.parse.guards import guarded
from notes_connector.parse.labels import Act, Role
from notes_connector.parse.parser import parse


def meaning(text):
    return [
        (clause.intent, clause.attribute, *(span.text for span in clause.all(Role.PERSON, Role.RELATIVE, Role.ITEM)))
        for clause in guarded(parse(text))
    ]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Ilse likes figs and jazz", [("fact", "like", "Ilse", "figs", "jazz")]),
        ("ilse cant stand okra", [("fact", "dislike", "ilse", "okra")]),
        ("Bram is upset about the price of trains", [("news", "none", "Bram")]),
        (
            "Bram loves steak and his wife is a vet",
            [("fact", "like", "Bram", "steak"), ("fact", "job", "his", "wife", "a vet")],
        ),
        ("Bram owes me 40", [("news", "lent", "Bram", "40")]),
        ("who likes jazz", [("ask_who", "like", "jazz")]),
        ("Ilse likes figs?", [("ask_whether", "like", "Ilse", "figs")]),
        ("turn off the lights", [("other", "none")]),
        ("undo", [("undo", "none")]),
    ],
)
def test_a_sentence_means(text, expected):
    assert meaning(text) == expected


def test_clauses_cover_any_message_and_spans_are_its_own_words():
    random = Random(0)
    parts = ["Ilse", "likes", "figs", "and", ",", ".", "\n", "my sister", "moved to Ghent", "who", "?", "🙂"]
    parts += ["https://a.example/b_c", "it's", "é", "“Emma”", "no", "£5"]
    for _ in range(60):
        text = " ".join(random.choices(parts, k=random.choice([1, 4, 9, 20, 150])))
        clauses = parse(text)
        assert (clauses[0].start, clauses[-1].end) == (0, len(text))
        assert all(one.end == following.start for one, following in pairwise(clauses))
        assert all(text[span.start : span.end] == span.text for clause in clauses for span in clause.spans)


@pytest.mark.parametrize(
    "text", ["the side gate sticks in the wet", "slept badly", "I'm vegetarian now", "cats are the best"]
)
def test_a_statement_is_never_taken_for_small_talk(text):
    assert [clause.act for clause in guarded(parse(text))] == [Act.STATE]
