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
from notes_connector.recall.index.terms import terms_of
from notes_connector.recall.search.query import Query, is_framing
from notes_connector.text.lexicon import entry
from notes_connector.text.partial_dates import Day

Scores = NDArray[np.float64]

BY_WORDS = 60
BY_MEANING = 120
OF_NAMED_PEOPLE = 200  # each way
MOST_HOLDERS = 8000  # a commoner term finds nothing by itself, though it still counts in the score
FRAMING_WEIGHT = 0.4
DAYS_TO_FADE = 14
TURNS_AROUND = 2
# Each clue's weight in logits, alone and beside the reranker's score. They were chosen on evaluation/recall/.
WEIGHTS = {
    "similarity": (14.0, 5.5),
    "overlap": (2.2, 0.0),
    "named": (3.2, 2.2),
    "timely": (6.0, 3.8),
    # Of a line of a chat or a diary.
    "happening": (1.5, 1.2),
    "length": (1.4, 1.2),
    "commonplace": (-4.0, -3.0),
    # Of a line of a diary.
    "similarity beside": (3.0, 2.5),
    # Of a line of a chat.
    "talk": (-1.5, -1.0),
    "overlap around": (2.0, 1.2),
    "similarity before": (1.5, 0.5),
    "similarity two before": (3.5, 2.0),
    "similarity after": (3.5, 2.0),
    "asks": (-0.9, -0.7),
}
MANY_LINES = 20
LONGEST_TERMS = 24  # a line is no likelier for being longer than this


@dataclass(frozen=True)
class Candidates:
    ids: list[int]
    clues: dict[str, Scores]  # by the names in WEIGHTS

    @property
    def fused(self) -> Scores:
        return np.sum([WEIGHTS[name][0] * clue for name, clue in self.clues.items()], axis=0)  # type: ignore[no-any-return]


def find_candidates(store: Store, query: Query, vector: Vectors, files: Collection[str] | None = None) -> Candidates:
    """`files` limits the search to those notes."""
    holders = {term: store.holding(term, MOST_HOLDERS) for term in query.terms}
    weights = {term: _weight(term, len(found), store.size()) for term, found in holders.items()}
    ranked = _by_words(
        {term: found for term, found in holders.items() if len(found) < MOST_HOLDERS} or holders, weights
    )
    scope = None if files is None else store.within(files)
    chosen = [_within(ranked, scope)[:BY_WORDS], store.nearest(vector, BY_MEANING, scope)]
    own = np.concatenate([store.within([person.file for person in query.people]), store.spoken_by(query.speakers)])
    if len(own) > 2 * OF_NAMED_PEOPLE:
        chosen += [_within(ranked, own)[:OF_NAMED_PEOPLE], store.nearest(vector, OF_NAMED_PEOPLE, own)]
    else:
        chosen.append(own)
    ids = np.unique(np.concatenate(chosen))
    pool = store.pool(np.union1d(ids, store.around(ids, TURNS_AROUND)))
    subject = {term: weight for term, weight in weights.items() if term not in query.names} or weights
    vectors, held = _vectors(pool), _held(pool, subject)
    similarity = np.einsum("ij,j->i", vectors, vector).astype(float)
    shares = np.array(list(subject.values())) / (sum(subject.values()) or 1)
    clues = {
        "similarity": similarity,
        "overlap": held @ shares,
        "named": _of_people(pool, query),
        "timely": _of_time(pool, query.day),
        "happening": _happenings(pool) * bool(query.asks_when or query.day),
    }
    return Candidates(
        pool.ids, clues | _of_diaries(pool, vectors, similarity) | _of_talk(pool, similarity, held, shares)
    )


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


def _vectors(pool: Pool) -> Vectors:
    """Of unit length, or 0 for a passage that has none yet."""
    stored = b"".join(one or bytes(DIMENSIONS) for one in pool.vectors)
    vectors: Vectors = np.frombuffer(stored, np.int8).reshape(len(pool.ids), DIMENSIONS).astype(np.float32)
    vectors /= np.maximum(np.sqrt(np.einsum("ij,ij->i", vectors, vectors)), 1)[:, None]
    return vectors


def _held(pool: Pool, wanted: Collection[str]) -> NDArray[np.bool]:
    """For each passage, which of the terms it has."""
    held = [[term in terms for term in wanted] for terms in pool.terms]
    return np.array(held, bool).reshape(len(pool.ids), len(wanted))


def _of_people(pool: Pool, query: Query) -> Scores:
    """1 for what someone named has said or has in their note, and half that for a mention in another note."""
    own = {person.file for person in query.people}
    return np.array(
        [
            1 if file in own or speaker in query.speakers else 0 if speaker or query.names.isdisjoint(terms) else 0.5
            for file, speaker, terms in zip(pool.files, pool.speakers, pool.terms, strict=True)
        ],
        float,
    )


def _of_diaries(pool: Pool, vectors: Vectors, similarity: Scores) -> dict[str, Scores]:
    """Among many dated lines, a short one that is like all the rest ("So proud of you!") seldom answers anything."""
    is_talk = np.array([bool(turn) for turn in pool.turns], bool)
    is_dated = np.array(pool.days, bool) & ~is_talk
    lines = list(enumerate(zip(pool.files, pool.days, pool.lines, strict=True)))
    near = {line: similarity[place] for place, line in lines if is_dated[place]}
    length = np.log([min(len(terms), LONGEST_TERMS) + 1 for terms in pool.terms])
    beside = np.array(
        [max(near.get((file, day, line + step), 0) for step in (-1, 1)) for _, (file, day, line) in lines]
    )
    clues = {name: np.zeros(len(lines)) for name in ("length", "commonplace", "similarity beside")}
    for kind in (is_talk, is_dated):
        if kind.sum() >= MANY_LINES:
            centre = vectors[kind].mean(axis=0)
            commonplace = np.einsum("ij,j->i", vectors, centre) / (np.linalg.norm(centre) or 1)
            for clue, values in zip(clues.values(), (length, commonplace, beside), strict=True):
                clue[kind] = values[kind] - values[kind].mean()
    return clues


def _of_talk(pool: Pool, similarity: Scores, held: NDArray[np.bool], shares: Scores) -> dict[str, Scores]:
    """A reply seldom repeats its subject, so the lines around it speak for it. Its own stand in for missing ones."""
    is_talk = np.array([bool(turn) for turn in pool.turns], float)
    if not is_talk.any():
        return {}
    lines = list(enumerate(zip(pool.files, pool.turns, strict=True)))
    places = {line: place for place, line in lines}
    two_before, before, after = (
        np.array([places.get((file, turn + step), place) if turn else place for place, (file, turn) in lines])
        for step in (-2, -1, 1)
    )
    clues = {
        "talk": is_talk,
        "overlap around": (held | held[two_before] | held[before] | held[after]) @ shares,
        "similarity before": similarity[before],
        "similarity two before": similarity[two_before],
        "similarity after": similarity[after],
        "asks": np.array(pool.asks, float),
    }
    return {name: is_talk * clue for name, clue in clues.items()}


def _happenings(pool: Pool) -> Scores:
    marks = terms_of(entry("recall/passages.happenings")).keys()
    return np.array(
        [bool(day) and not marks.isdisjoint(terms) for day, terms in zip(pool.days, pool.terms, strict=True)], float
    )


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
