"""The first stage of search: a few hundred passages found by words or by meaning, each with a fused score."""

import math
from collections.abc import Collection
from dataclasses import dataclass
from datetime import date, timedelta

import numpy as np
from numpy.typing import NDArray

from notes_connector.core.encoder import DIMENSIONS, Vectors
from notes_connector.recall.index.passage_store import Pool, Store
from notes_connector.recall.index.signs import Ids
from notes_connector.recall.search.query import Query, is_framing
from notes_connector.text.partial_dates import Day

Scores = NDArray[np.float64]

BY_WORDS = 60
BY_MEANING = 120
OF_NAMED_PEOPLE = 200  # each way
MOST_HOLDERS = 8000  # a commoner term finds nothing by itself, though it still counts in the score
FRAMING_WEIGHT = 0.4
WORDS_WEIGHT = 0.2
PERSON_WEIGHT = 0.12
TIME_WEIGHT = 0.2
DAYS_TO_FADE = 14


@dataclass(frozen=True)
class Candidates:
    ids: list[int]
    files: list[str]
    similarity: Scores  # cosine, or 0 with no vector yet
    overlap: Scores  # the share of the question's terms, by rarity
    prior: Scores  # for being about the person and time asked of
    about_named: list[bool]

    @property
    def fused(self) -> Scores:
        return self.similarity + WORDS_WEIGHT * self.overlap + self.prior


def find_candidates(store: Store, query: Query, vector: Vectors, files: Collection[str] | None = None) -> Candidates:
    """`files` limits the search to those notes."""
    holders = {term: store.holding(term, MOST_HOLDERS) for term in query.terms}
    weights = {term: _weight(term, len(found), store.size()) for term, found in holders.items()}
    ranked = _by_words(
        {term: found for term, found in holders.items() if len(found) < MOST_HOLDERS} or holders, weights
    )
    scope = None if files is None else store.within(files)
    chosen = [_within(ranked, scope)[:BY_WORDS], store.nearest(vector, BY_MEANING, scope)]
    if len(own := store.within([person.file for person in query.people])) > 2 * OF_NAMED_PEOPLE:
        chosen += [_within(ranked, own)[:OF_NAMED_PEOPLE], store.nearest(vector, OF_NAMED_PEOPLE, own)]
    else:
        chosen.append(own)
    pool = store.pool(np.unique(np.concatenate(chosen)))
    subject = {term: weight for term, weight in weights.items() if term not in query.names} or weights
    named = _of_people(pool, query)
    prior = PERSON_WEIGHT * named + TIME_WEIGHT * _of_time(pool, query.day)
    similarity, overlap = _similarity(pool, vector), _overlap(pool, subject)
    return Candidates(pool.ids, pool.files, similarity, overlap, prior, (named > 0).tolist())


def _weight(term: str, holders: int, passages: int) -> float:
    rarity = math.log(1 + (max(passages - holders, 0) + 0.5) / (max(holders, 1) + 0.5))
    return rarity * (FRAMING_WEIGHT if is_framing(term) else 1)


def _by_words(holders: dict[str, Ids], weights: dict[str, float]) -> Ids:
    """Passages by the summed rarity of the terms that they hold, and then the latest first."""
    every = np.concatenate([np.empty(0, np.int64), *holders.values()])
    ids, places = np.unique(every, return_inverse=True)
    each = np.repeat([weights[term] for term in holders], [len(found) for found in holders.values()] or 0)
    return ids[np.argsort(np.bincount(places, each), kind="stable")[::-1]]


def _within(ids: Ids, scope: Ids | None) -> Ids:
    return ids if scope is None else ids[np.isin(ids, scope)]


def _similarity(pool: Pool, vector: Vectors) -> Scores:
    stored = b"".join(one or bytes(DIMENSIONS) for one in pool.vectors)
    vectors = np.frombuffer(stored, np.int8).reshape(len(pool.ids), DIMENSIONS).astype(np.float32)
    lengths = np.sqrt(np.einsum("ij,ij->i", vectors, vectors))
    return np.asarray(np.einsum("ij,j->i", vectors, vector) / np.maximum(lengths, 1), np.float64)


def _overlap(pool: Pool, weights: dict[str, float]) -> Scores:
    held = [sum(weights[term] for term in weights.keys() & terms) for terms in pool.terms]
    return np.array(held, np.float64) / (sum(weights.values()) or 1)


def _of_people(pool: Pool, query: Query) -> Scores:
    """1 in the note of someone named, and half that for a mention elsewhere."""
    own = {person.file for person in query.people}
    rows = zip(pool.files, pool.terms, strict=True)
    return np.array([1 if file in own else 0 if query.names.isdisjoint(terms) else 0.5 for file, terms in rows], float)


def _of_time(pool: Pool, asked: Day | None) -> Scores:
    if asked is None:
        return np.zeros(len(pool.ids))
    closeness = {day: _closeness(date.fromordinal(day), asked) if day else 0 for day in set(pool.days)}
    return np.array([closeness[day] for day in pool.days], float)


def _closeness(noted: date, asked: Day) -> float:
    """1 within the time asked of. It fades slowly after it, since things are written down late, and fast before."""
    if not asked.month:
        return 0.3 * (noted.year == asked.year)
    first = date(asked.year or noted.year, asked.month, 1) + timedelta((asked.day or 1) - 1)
    last = first if asked.day else first + timedelta(30)
    away = max((noted - last).days, 3 * (first - noted).days, 0)
    return math.exp(-away / DAYS_TO_FADE)
