"""Search of the whole vault: fused candidates, of which the view allows some and the reranker orders the best."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice

import numpy as np

from notes_connector.core.encoder import shared_encoder
from notes_connector.recall.index.indexer import Indexer
from notes_connector.recall.index.passage_store import Store
from notes_connector.recall.index.passages import Passage
from notes_connector.recall.index.terms import in_the_words_of
from notes_connector.recall.search.candidates import WEIGHTS, Candidates, find_candidates
from notes_connector.recall.search.marks import WIDEST_MARGIN, Mark, mark
from notes_connector.recall.search.query import Query, with_speakers
from notes_connector.recall.search.reranker import shared_reranker
from notes_connector.vault.view import View

SHORTLIST = 24
# Each passage reranked costs as much as the rest of a search. It pays most among one person's many similar lines.
RERANKED = 10
RERANKED_IN_LARGE_VAULT = 3
LARGE_PASSAGES = 10_000
CLEAR_RELEVANCE = 4.0  # in a large vault, reranking stops at a passage this good
RELEVANCE_WEIGHT = 0.5
MARGIN_WEIGHT = 0.13
READ = 8
NEAR_IN_TIME = 0.1
UNRANKED = -50.0
MOST_HIDDEN = 60


@dataclass(frozen=True)
class Hit:
    passage: Passage
    clues: dict[str, float]  # by the names in WEIGHTS
    relevance: float | None = None  # the reranker's, if it read this one
    mark: Mark | None = None  # the reader's, likewise

    @property
    def about_named(self) -> bool:
        """It is said by someone whom the question names, is in their note, or mentions them."""
        return self.clues["named"] > 0

    @cached_property
    def rank(self) -> float:
        """A logit of its being the line that is wanted. Those that weren't reranked come last."""
        alone, beside = np.dot(list(self.clues.values()), [WEIGHTS[name] for name in self.clues])
        if self.relevance is None:
            return float(alone + UNRANKED)
        margin = self.mark.margin if self.mark else -WIDEST_MARGIN
        return float(beside + RELEVANCE_WEIGHT * self.relevance + MARGIN_WEIGHT * margin)

    def marked(self, query: Query) -> Mark | None:
        """It is read now, unless it has been already."""
        return self.mark or (None if self.relevance is None else mark(query, self.question(query), self.passage))

    def question(self, query: Query) -> str:
        """The models would look for a date in the line's words, so one that its day fits is not put to them."""
        asked = query.undated if self.clues["timely"] > NEAR_IN_TIME else query.text
        return in_the_words_of(asked, self.passage.words)


class Searcher:
    def __init__(self, indexer: Indexer) -> None:
        self._indexer = indexer

    def find(self, query: Query, view: View, limit: int) -> tuple[Query, list[Hit]]:
        """The query with its speakers, and at least `limit` hits if there are so many that the view may see."""
        self._indexer.catch_up([person.file for person in query.people], [query.terms[key] for key in query.key_terms])
        query = with_speakers(query, self._indexer.use(Store.speakers), view.owner)
        progress = self._indexer.progress()
        is_large = progress.passages > LARGE_PASSAGES
        if progress.passages_left:  # those that the words find can be given their vectors now
            found = self._candidates(query)
            self._indexer.embed(np.array(found.ids, np.int64)[np.argsort(-found.clues["overlap"])[:SHORTLIST]])
        count = max(limit, SHORTLIST if query.is_about_someone else limit + 2 if is_large else RERANKED)
        hits, whole = self._visible(self._candidates(query), view, count)
        if not whole:  # hidden notes crowd out the rest, or a note changed just now
            self._indexer.catch_up()
            files = {file for listed in view.titles().values() for file in listed} | {view.inbox_file}
            hits, _ = self._visible(self._candidates(query, files), view, count)
        return query, _distinct(_in_order(_read(query, _in_order(_reranked(query, hits, is_large)))))

    def _candidates(self, query: Query, files: Collection[str] | None = None) -> Candidates:
        vector = shared_encoder().vector(query.gist)
        return self._indexer.use(lambda store: find_candidates(store, query, vector, files))

    def _visible(self, found: Candidates, view: View, count: int) -> tuple[list[Hit], bool]:
        """The best that the view may see, and whether nothing was in the way of finding them."""
        order = iter(np.argsort(-found.fused, kind="stable").tolist())
        hits: list[Hit] = []
        hidden = outdated = 0
        while len(hits) < count and (places := list(islice(order, count - len(hits)))):
            ids = [found.ids[place] for place in places]
            passages = self._indexer.use(lambda store: store.passages(ids))  # noqa: B023
            for place, passage in zip(places, map(passages.get, ids), strict=True):
                if passage is None or not _is_shown(passage, view):
                    hidden += 1
                # Asked after the view, which looks at the disk: an old copy may hold what was private then.
                elif not self._indexer.is_current(passage.file):
                    outdated += 1
                else:
                    clues = {name: float(clue[place]) for name, clue in found.clues.items()}
                    hits.append(Hit(passage, clues))
        return hits, not outdated and hidden <= (MOST_HIDDEN if len(hits) == count else 0)


def _is_shown(passage: Passage, view: View) -> bool:
    return view.can_see(passage.file, passage.location) and view.shows(passage.file, passage.line, passage.raw)


def _reranked(query: Query, hits: list[Hit], is_large: bool) -> list[Hit]:
    if not hits or not (reranker := shared_reranker()):
        return hits
    is_hurried = is_large and not query.is_about_someone
    done: list[Hit] = []
    for batch in (hits[:1], hits[1:RERANKED_IN_LARGE_VAULT]) if is_hurried else (hits,):
        scores = reranker.scores([(hit.question(query), hit.passage.lead + hit.passage.told) for hit in batch])
        done += [replace(hit, relevance=score) for hit, score in zip(batch, scores, strict=True)]
        if max(scores, default=0) > CLEAR_RELEVANCE:
            break
    return done + hits[len(done) :]


def _read(query: Query, hits: list[Hit]) -> list[Hit]:
    """Among one person's many lines, the reader helps to order those that are nearly level. In a chat it didn't."""
    if not is_among_many(hits) or hits[0].passage.turn:
        return hits
    close = [hit for hit in hits[:READ] if hits[0].rank - hit.rank < 2 * WIDEST_MARGIN * MARGIN_WEIGHT]
    return [replace(hit, mark=hit.marked(query)) for hit in close] + hits[len(close) :]


def is_among_many(hits: Sequence[Hit]) -> bool:
    return sum(hit.about_named for hit in hits) >= SHORTLIST // 2


def _in_order(hits: list[Hit]) -> list[Hit]:
    return sorted(hits, key=lambda hit: hit.rank, reverse=True)


def _distinct(hits: list[Hit]) -> list[Hit]:
    """Without a sentence that a better hit already shows."""
    kept: list[Hit] = []
    for hit in hits:
        if not any(_overlap(hit.passage, other.passage) for other in kept):
            kept.append(hit)
    return kept


def _overlap(one: Passage, other: Passage) -> bool:
    return (one.file, one.line) == (other.file, other.line) and (one.raw in other.raw or other.raw in one.raw)
