"""Holds an LLM's items to the sentence: nothing added, no negation or hedge dropped, no side swapped."""

import re
from collections.abc import Iterable
from functools import cached_property

from notes_connector.core.plans import Topic
from notes_connector.core.regexes import regex
from notes_connector.llm.failures import Ungrounded
from notes_connector.llm.wishes import phrases
from notes_connector.memory.sections import SIDES
from notes_connector.text.lexicon import Hit, lexicon, word_set
from notes_connector.text.things import detail_words
from notes_connector.text.words import singular, words_of

_CLAUSE_END = regex(r"[;.!?]\s|(?=\bbut\b)", re.IGNORECASE)
_REMARK = regex(r"[()]")
_NEGATION = "not"


def _key(word: str) -> str | None:
    """What a word is compared by; None for one that may come and go."""
    if word in word_set("things.negations"):
        return _NEGATION
    is_light = any(word in word_set(name) for name in ("things.light", "things.grammar", "speech.hesitations"))
    return None if is_light else singular(word)


def require_words_from(text: str, *sources: str) -> None:
    if not detail_words(text) <= detail_words(" ".join(sources)):
        raise Ungrounded("it has words that nobody said")


class Sentence:
    """Items are claimed from it one by one, and then nothing that matters may be left over."""

    def __init__(self, text: str) -> None:
        clauses = [words_of(clause) for clause in _CLAUSE_END.split(text)]
        self.words = tuple(word for clause in clauses for word in clause)
        self._clause = [number for number, clause in enumerate(clauses) for _ in clause]
        self._keys = [(at, key) for at, word in enumerate(self.words) if (key := _key(word))]
        self._used = {at for hit in phrases("harmless").find(self.words) for at in range(hit.start, hit.end)}
        self._negations = [at for at, key in self._keys if key == _NEGATION and at not in self._used]

    def has(self, words: str) -> bool:
        return bool(self._find(words))

    def is_negated_before(self, words: str) -> bool:
        start = self._find(words).start
        return any(start - 3 <= at < start for at in self._negations)

    def claim(self, item: str, topic: Topic | None = None) -> None:
        """Raises Ungrounded unless the item is a run of the sentence's words that belongs under this topic."""
        thing, *remarks = [self._find(part) for part in _REMARK.split(item) if words_of(part)] or [range(0)]
        if not thing or not all(remarks):
            raise Ungrounded("the item was never said")
        self._used.update(thing, *remarks)
        if topic in SIDES or topic is Topic.GIFT:
            self._check_side(thing, topic)
        elif self.words[thing.start - 1] in ("or", "nor") and any(at < thing.start for at in self._negations):
            raise Ungrounded("a negation was dropped")

    def excuse(self, names: Iterable[str]) -> None:
        """These words said who or where, so no item needs them."""
        for name in names:
            self._used.update(self._find(name))

    def require_nothing_left(self) -> None:
        if not (
            self._used.issuperset(self._negations) and all(map(self._is_used, phrases("essential").find(self.words)))
        ):
            raise Ungrounded("a negation or a qualifier was dropped")

    def _is_used(self, hit: Hit) -> bool:
        return not self._used.isdisjoint(range(hit.start, hit.end))

    def _find(self, text: str) -> range:
        """Where these words stand together, preferring a place that no item has claimed."""
        wanted = [key for word in words_of(text) if (key := _key(word))]
        keys = self._keys
        if not wanted:  # a title such as "It"
            wanted, keys = list(words_of(text)), list(enumerate(self.words))
        runs = [
            range(keys[start][0], keys[start + len(wanted) - 1][0] + 1)
            for start in range(len(keys) - len(wanted) + 1)
            if wanted and [key for _, key in keys[start : start + len(wanted)]] == wanted
        ]
        return min(runs, key=lambda run: run.start in self._used, default=range(0))

    @cached_property
    def _tastes(self) -> list[Hit]:
        return list(lexicon("statements.tastes").find(self.words))

    def _check_side(self, thing: range, topic: Topic | None) -> None:
        """The verb before the thing, or else after it, must not say the opposite. An idiom is left to the LLM."""
        clause = [at for at, number in enumerate(self._clause) if number == self._clause[thing.start]]
        verbs = [hit for hit in self._tastes if hit.start not in thing and hit.start <= clause[-1]]
        before = [hit for hit in verbs if hit.end <= thing.start]
        own = [hit for hit in before if hit.start >= clause[0]][-1:] or [h for h in verbs if h.start >= thing.stop][:1]
        verb = next(iter(own or before[-1:]), None)
        start = max([clause[0], *(hit.end for hit in before if verb and hit.end <= verb.start)])
        stop = max(thing.start, verb.start) if verb else clause[-1] + 1
        in_verbs = {at for hit in verbs for at in range(hit.start, hit.end)}
        negations = [at for at in self._negations if start <= at < stop and at not in in_verbs and at not in thing]
        if verb and verb.label == "dislike":
            fits = topic is Topic.DISLIKE and not negations
        else:
            fits = (topic is Topic.DISLIKE) == bool(negations) or (verb is None and topic is Topic.DISLIKE)
        if not fits or len(negations) > 1:
            raise Ungrounded("it is on the wrong side")
        self._used.update(negations, range(verb.start, verb.end) if verb else ())
