"""Reads the likes and dislikes that a line of a note states in so many words: "He can't stand fireworks"."""

import re
from collections.abc import Collection, Sequence

from notes_connector.core.plans import Topic
from notes_connector.memory.sections import SIDES, opposite
from notes_connector.text.lexicon import Hit, lexicon, word_set
from notes_connector.text.prose import items_of
from notes_connector.text.words import Spans

_CLAUSE_END = re.compile(r"[;.!?](?:\s|$)|,?\s(?:so|because|which|(?:and|but) (?:he|she|they|is|has|will|was))\s")
_CONJUNCTION = re.compile(r"\s(?:and|or)\s")


def tastes_in(text: str, name: Collection[str] = ()) -> list[tuple[Topic, str]]:
    """The sides and things, if the line is about the person of this name and not, say, their brother."""
    if not lexicon("statements.tastes").labels(text):
        return []
    spans = Spans(text)
    hits = list(lexicon("statements.tastes").find(spans.words))
    own = word_set("statements.own") | word_set("things.negations")
    if not hits or any(word not in own and word not in name for word in spans.words[: hits[0].start]):
        return []
    starts = [_start_of_clause(spans, hit, own) for hit in hits[1:]]
    found = []
    for hit, start, end in zip(hits, [0, *starts], [*starts, len(spans.words)], strict=True):
        negated = not word_set("things.negations").isdisjoint(spans.words[start : hit.start])
        side = Topic(hit.label)
        if hit.end >= end or (negated and side is not Topic.LIKE):
            continue
        things = _CLAUSE_END.split(spans.text_of(hit.end, end), maxsplit=1)[0]
        for thing in items_of(things):
            # "Tea and cake" may be one thing or two, so it answers to both.
            parts = _CONJUNCTION.split(thing)
            found += [(opposite(side) if negated else side, item) for item in dict.fromkeys([thing, *parts])]
    return found


def side_stated(words: Sequence[str]) -> Topic | None:
    """The side, if the words are a plain verb of taste and nothing more: "really doesn't like"."""
    hits = list(lexicon("statements.tastes").find(words))
    if len(hits) != 1 or hits[0].end != len(words) or hits[0].label not in SIDES:
        return None
    side, rest = (
        Topic(hits[0].label),
        [word for word in words[: hits[0].start] if word not in word_set("statements.own")],
    )
    if not rest:
        return side
    is_denied = len(rest) == 1 and rest[0] in word_set("things.negations") and "just" not in words
    return Topic.DISLIKE if is_denied and side is Topic.LIKE else None


def _start_of_clause(spans: Spans, hit: Hit, own: Collection[str]) -> int:
    start = hit.start
    while start and spans.words[start - 1] in own:
        start -= 1
    return start
