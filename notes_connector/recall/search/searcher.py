"""Search of the whole vault: fused candidates, of which the view allows some and the reranker orders the best."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace
from itertools import islice

import numpy as np

from notes_connector.core.encoder import shared_encoder
from notes_connector.recall.index.indexer import Indexer
from notes_connector.recall.index.passages import Passage
from notes_connector.recall.search.candidates import Candidates, find_candidates
from notes_connector.recall.search.query import Query
from notes_connector.recall.search.reranker import shared_reranker
from notes_connector.vault.view import View

SHORTLIST = 24
# Each passage reranked costs as much as the rest of a search. It pays most among one person's many similar lines.
RERANKED = 10
RERANKED_IN_LARGE_VAULT = 3
LARGE_PASSAGES = 10_000
CLEAR_RELEVANCE = 4.0  # in a large vault, reranking stops at a passage this good
RELEVANCE_WEIGHT = 0.05
MOST_HIDDEN = 60


@dataclass(frozen=True)
class Hit:
    passage: Passage
    fused: float
    similarity: float
    about_named: bool  # it is in the note of someone whom the question names, or mentions them
    relevance: float | None = None  # the reranker's, if it read this one

    @property
    def rank(self) -> tuple[bool, float]:
        return self.relevance is not None, self.fused + RELEVANCE_WEIGHT * (self.relevance or 0)


class Searcher:
    def __init__(self, indexer: Indexer) -> None:
        self._indexer = indexer

    def find(self, query: Query, view: View, limit: int) -> list[Hit]:
        """At least `limit` hits where there are so many, best first, and only what the view may see."""
        self._indexer.catch_up([person.file for person in query.people], [query.terms[key] for key in query.key_terms])
        progress = self._indexer.progress()
        is_large = progress.passages > LARGE_PASSAGES
        if progress.passages_left:  # those that the words find can be given their vectors now
            found = self._candidates(query)
            self._indexer.embed(np.array(found.ids, np.int64)[np.argsort(-found.overlap)[:SHORTLIST]])
        count = max(limit, SHORTLIST if query.people else limit + 2 if is_large else RERANKED)
        hits, whole = self._visible(self._candidates(query), view, count)
        if not whole:  # hidden notes crowd out the rest, or a note changed just now
            self._indexer.catch_up()
            files = {file for listed in view.titles().values() for file in listed}
            hits, _ = self._visible(self._candidates(query, files), view, count)
        return _distinct(sorted(_reranked(query, hits, is_large), key=lambda hit: hit.rank, reverse=True))

    def _candidates(self, query: Query, files: Collection[str] | None = None) -> Candidates:
        vector = shared_encoder().vector(query.gist)
        return self._indexer.use(lambda store: find_candidates(store, query, vector, files))

    def _visible(self, found: Candidates, view: View, count: int) -> tuple[list[Hit], bool]:
        """The best that the view may see, and whether nothing was in the way of finding them."""
        fused = found.fused
        order = iter(np.argsort(-fused, kind="stable").tolist())
        hits: list[Hit] = []
        hidden = outdated = 0
        while len(hits) < count and (places := list(islice(order, count - len(hits)))):
            ids = [found.ids[place] for place in places]
            passages = self._indexer.use(lambda store: store.passages(ids))  # noqa: B023
            for place, passage in zip(places, map(passages.get, ids), strict=True):
                if passage is None or not view.can_see(passage.file, passage.location):
                    hidden += 1
                # Asked after the view, which looks at the disk: an old copy may hold what was private then.
                elif not self._indexer.is_current(passage.file):
                    outdated += 1
                else:
                    hits.append(Hit(passage, fused[place], found.similarity[place], found.about_named[place]))
        return hits, not outdated and hidden <= (MOST_HIDDEN if len(hits) == count else 0)


def _reranked(query: Query, hits: list[Hit], is_large: bool) -> Iterable[Hit]:
    reranker = shared_reranker() if hits else None
    for number, hit in enumerate(hits):
        if reranker and (number < (RERANKED_IN_LARGE_VAULT if is_large else RERANKED) or hit.about_named):
            relevance = reranker.score(query.text, hit.passage.in_context)
            hit = replace(hit, relevance=relevance)
            if is_large and not query.people and relevance > CLEAR_RELEVANCE:
                reranker = None
        yield hit


def _distinct(hits: list[Hit]) -> list[Hit]:
    """Without a sentence that a better hit already shows."""
    kept: list[Hit] = []
    for hit in hits:
        if not any(_overlap(hit.passage, other.passage) for other in kept):
            kept.append(hit)
    return kept


def _overlap(one: Passage, other: Passage) -> bool:
    return (one.file, one.line) == (other.file, other.line) and (one.raw in other.raw or other.raw in one.raw)
