"""Whether a hit answers the question, or is only the nearest thing to it.

The reader's opinion is weighed with search's own scores by a logistic regression: scripts/train/search_judge.py.
"""

import math
import re
import tomllib
from collections.abc import Sequence
from functools import cache
from itertools import pairwise
from typing import NamedTuple

from notes_connector.core.assets import MODELS
from notes_connector.core.encoder import shared_encoder
from notes_connector.recall.index.passages import Passage
from notes_connector.recall.index.terms import terms_of
from notes_connector.recall.search.marks import has_shape
from notes_connector.recall.search.query import Query
from notes_connector.recall.search.searcher import Hit, is_among_many
from notes_connector.text.lexicon import entry, lexicon, word_set
from notes_connector.text.prose import sentences
from notes_connector.text.words import words_of

WEIGHTS_FILE = MODELS / "search.toml"
JUDGED = 3
WORTH_READING = 0.1  # a hit less likely than this, before it is read, is passed over
POSSIBLE = 0.3
LIKELY = {"lookup": 0.5, "diary": 0.6}  # the least chance that is given as an answer
CLEAR = 0.85  # no further hit is read
SYNONYM_SIMILARITY = 0.5
_PLACING = "(?:in|on|by|under|behind|at)"
_THE_THING_ITSELF = frozenset({"location", "place", "address", "spot", "itself", "set", "kit", "collection"})

Clues = dict[str, float]


class Answer(NamedTuple):
    hit: Hit
    chance: float  # that the passage answers
    is_sure: bool  # and otherwise only possible
    words: str = ""  # of the passage, which the reader marked as the answer


def best_answer(query: Query, hits: Sequence[Hit]) -> Answer | None:
    best = None
    for hit in judged(query, hits):
        kind, clues = kind_of(query, hit, hits), clues_of(query, hit, hits)
        chance, words = _chance(kind, "ranked" if "relevance" in clues else "found", clues), ""
        if chance > WORTH_READING and (marked := hit.marked(query)):
            if kind == "lookup" and marked.margin < 0 and "who" in words_of(query.text):
                continue  # to the other clues, a film's director is as good as its writer
            chance, words = _chance(kind, "read", clues | {"margin": marked.margin}), marked.words
        if chance > (best.chance if best else POSSIBLE):
            best = Answer(hit, chance, chance > LIKELY[kind], words)
        if chance > CLEAR:
            break
    return best


def judged(query: Query, hits: Sequence[Hit]) -> list[Hit]:
    """The best few that could answer: not another person's line, nor one that asks the same question."""
    fitting = (hit for hit in hits if hit.about_named or hit.passage.turn or not query.is_about_someone)
    return [hit for hit in fitting if not any(rules_out(query, hit.passage) for rules_out in _BARS)][:JUDGED]


def kind_of(query: Query, hit: Hit, hits: Sequence[Hit]) -> str:
    """In a diary the hard part is which of many like lines answers, and in a look-up whether the one line does."""
    return "diary" if (hit.passage.turn and query.speakers) or is_among_many(hits) else "lookup"


def clues_of(query: Query, hit: Hit, hits: Sequence[Hit]) -> Clues:
    passage = hit.passage
    noted = terms_of(f"{passage.lead} {passage.words}")
    asked = query.key_terms or list(query.terms.keys() - query.names)
    missing = [term for term in asked if term not in noted]
    others = [other.clues["similarity"] for other in hits if query.is_about_someone and not other.about_named]
    clues = {
        "similarity": hit.clues["similarity"],
        "every term": float(bool(asked) and not missing),
        "overlap": hit.clues["overlap"],
        "only its title": float(terms_of(passage.told).keys().isdisjoint(query.terms) and not passage.turn),
        "of a rival": float(_is_of_a_rival(query, passage, noted, missing)),
        "wrong sort": float(not (has_shape(query, passage.text) or (passage.day and query.asks_when_it_was))),
        "another's words": float(bool(query.speakers and passage.turn and not hit.about_named)),
        "outdone by another's": max([hit.clues["similarity"], *others]) - hit.clues["similarity"],
        "behind": max(other.rank for other in hits) - hit.rank,
        "share": 1 / sum(math.exp(min(other.rank - hit.rank, 20)) for other in hits),
    }
    return clues if hit.relevance is None else clues | {"relevance": hit.relevance}


def _chance(kind: str, model: str, clues: Clues) -> float:
    weights = _weights()[kind][model]
    logit = sum(weight * clues.get(name, 1) for name, weight in weights.items())
    return (1 + math.tanh(logit / 2)) / 2


@cache
def _weights() -> dict[str, dict[str, Clues]]:
    return tomllib.loads(WEIGHTS_FILE.read_text("utf-8"))


def only_asks(query: Query, passage: Passage) -> bool:
    """Whether the passage leaves the same matter open, as a line of a meeting's transcript may."""
    if not passage.text.endswith("?") or not word_set("recall/questions.of_questions").isdisjoint(words_of(query.text)):
        return False
    *before, last = sentences(passage.told)
    if passage.turn:
        return all(sentence.endswith("?") for sentence in before)
    is_a_question = bool(lexicon("recall/questions.openers").labels(last))  # "A scarf?" is only unsure
    return is_a_question and terms_of(" ".join(before)).keys().isdisjoint(query.key_terms)


def _is_of_a_part(query: Query, passage: Passage) -> bool:
    """Whether the thing that is looked for only describes another: "the drill bits are in the tin"."""
    words = words_of(query.text)
    if not words or not words[0].startswith("where") or query.is_about_someone or not terms_of(words[-1]):
        return False
    thing, text = re.escape(words[-1]), passage.text.lower()
    described = re.findall(rf"\b{thing} ([a-z]+)(?<!ed|ly)(?::| (?:is|are|was|were)\b| [a-z]+s {_PLACING}\b)", text)
    is_only_so = len(described) == len(re.findall(rf"\b{thing}", text)) > 0
    return is_only_so and all(terms_of(word) and word not in _THE_THING_ITSELF for word in described)


def _is_another_row(query: Query, passage: Passage) -> bool:
    """Whether a table's row shares only the names of its columns with a question that asks for more."""
    if not passage.raw.startswith("|") or not terms_of(passage.raw).keys().isdisjoint(query.terms):
        return False
    return not terms_of(f"{passage.lead} {passage.text}").keys() >= set(query.key_terms)


_BARS = (only_asks, _is_of_a_part, _is_another_row)


def _is_of_a_rival(query: Query, passage: Passage, noted: dict[str, str], missing: list[str]) -> bool:
    """Whether the passage has another thing of the kind in the place of the one asked about."""
    if any(not term.isalpha() and not term.isdecimal() for term in missing):  # "E24", "10k"
        return True
    others = noted.keys() - query.terms.keys()
    if any(not (group.isdisjoint(missing) or group.isdisjoint(others)) for group in _rivals()):
        return True
    theirs, vector = _modifiers(passage.text), shared_encoder().vector
    return any(
        vector(query.terms[ours]) @ vector(noted[theirs[head]]) < SYNONYM_SIMILARITY  # "water meter", "gas meter"
        for head, ours in _modifiers(query.text).items()
        if ours in missing and theirs.get(head) in others and head in query.key_terms
    )


def _modifiers(text: str) -> dict[str, str]:
    """For each term, the term that stands right before it, unless that is a verb or a number."""
    said = [(word, next(iter(terms_of(word)), "")) for word in words_of(text)]
    return {
        head: term
        for (word, term), (_, head) in pairwise(said)
        if term and head and word.isalpha() and not word.endswith(("s", "ed"))
    }


@cache
def _rivals() -> list[frozenset[str]]:
    return [frozenset(terms_of(group)) for group in entry("recall/questions.rivals")]
