"""Finds the names that a few words sound like, whatever the word boundaries."""

import re
import threading
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice, product
from typing import TYPE_CHECKING

from rapidfuzz import process
from rapidfuzz.distance import Levenshtein

from notes_connector.core.regexes import regex
from notes_connector.text.sounds.letter_sounds import plain_letters, sound_out
from notes_connector.text.sounds.phonemes import blur, similarity
from notes_connector.text.sounds.pronounce import pronounce

if TYPE_CHECKING:
    from notes_connector.vault.view import View

SAME = 0.9  # as good as the name itself
CLOSE = 0.78  # likely the name, where a name is expected
FAINT = 0.6  # worth offering as a choice at most
MOST_WORDS = 4
MOST_WAYS = 6
SHORTLIST = 16
MATCHERS_KEPT = 4

WORD = regex(r"[^\W_]+(?:['’][^\W_]+)*")
_POSSESSIVE = regex(r"['’]s$", re.IGNORECASE)
_DOUBLED = regex(r"(.)\1+")


@dataclass(frozen=True)
class SoundMatch:
    start: int  # offsets into the text
    end: int
    name: str
    similarity: float


class SoundMatcher:
    def __init__(self, names: Iterable[str]) -> None:
        words = {name: WORD.findall(name) for name in names}
        said = pronounce(word for parts in words.values() for word in parts)
        # A name may be said otherwise than the dictionary has it, so its letters are sounded out too.
        said = {word: (*ways, sound_out(word)) for word, ways in said.items()}
        self._ways = [(name, way) for name, parts in words.items() for way in ways_to_say(parts, said)]
        self._blurred = [blur(way) for _, way in self._ways]
        self._spelled: dict[str, list[str]] = {}
        for name, parts in words.items():
            self._spelled.setdefault(plain_letters("".join(parts)), []).append(name)

    def rank(self, words: str, at_least: float = FAINT) -> list[tuple[str, float]]:
        """The names that the words, taken whole, sound like, best first."""
        parts = WORD.findall(words)
        return self._rank(parts, pronounce(parts), at_least)

    def matches(self, text: str, at_least: float = CLOSE) -> list[SoundMatch]:
        """Every stretch of text with every name that it sounds like. A possessive's ending is left out."""
        spans = [(word.start(), word.start() + len(_POSSESSIVE.sub("", word[0]))) for word in WORD.finditer(text)]
        words = [text[start:end] for start, end in spans]
        said = pronounce(words)
        return [
            SoundMatch(spans[first][0], spans[last][1], name, score)
            for first in range(len(words))
            for last in range(first, min(first + MOST_WORDS, len(words)))
            for name, score in self._rank(words[first : last + 1], said, at_least)
        ]

    def find(self, text: str, at_least: float = CLOSE) -> list[SoundMatch]:
        """The best matches that don't overlap, in order.

        Among many names, ordinary words will match too: only the caller knows where a name is expected.
        """
        kept: list[SoundMatch] = []
        for match in sorted(self.matches(text, at_least), key=_strength, reverse=True):
            if all(match.end <= other.start or other.end <= match.start for other in kept):
                kept.append(match)
        return sorted(kept, key=lambda match: match.start)

    def _rank(self, words: Sequence[str], said: Mapping[str, Sequence[str]], floor: float) -> list[tuple[str, float]]:
        if not words:
            return []
        best = dict.fromkeys(self._spelled.get(plain_letters("".join(words)), ()), 1.0)
        for heard in ways_to_say(words, said):
            near = process.extract(
                blur(heard),
                self._blurred,
                scorer=Levenshtein.normalized_similarity,
                limit=SHORTLIST,
                score_cutoff=max(0, floor - 0.3),
            )
            for _, _, index in near:
                name, way = self._ways[index]
                best[name] = max(best.get(name, 0), similarity(heard, way))
        return sorted(((name, score) for name, score in best.items() if score >= floor), key=lambda pair: -pair[1])


def ways_to_say(words: Sequence[str], said: Mapping[str, Sequence[str]]) -> list[str]:
    """The sounds of the words run together, where a doubled sound is heard as one."""
    ways = islice(product(*(dict.fromkeys(said[word]) for word in words)), MOST_WAYS)
    return [way for way in dict.fromkeys(_DOUBLED.sub(r"\1", "".join(parts)) for parts in ways) if way]


def _strength(match: SoundMatch) -> float:
    """Lets a whole name that fits well win over a part of it that fits a little better."""
    return match.similarity + 0.08 * (len(WORD.findall(match.name)) - 1) + 0.002 * (match.end - match.start)


_recent: list[tuple[object, SoundMatcher]] = []
_lock = threading.Lock()


def matcher_for(view: "View") -> SoundMatcher:
    """A matcher of the full names, first names and aliases in the view, kept until its people change."""
    people = view.people()
    with _lock:
        for known, matcher in _recent:
            if known is people:
                return matcher
        names = (name for one in people for name in (one.name, one.first_name, *one.aliases))
        matcher = SoundMatcher(name for name in names if name != "Me")  # which nobody is called, so "May" isn't it
        _recent[:] = [(people, matcher), *_recent[: MATCHERS_KEPT - 1]]
        return matcher
