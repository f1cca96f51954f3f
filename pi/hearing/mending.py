"""Proposes other words for a stretch of a transcript: names, things and the words that make a command."""

import calendar
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, lru_cache

from notes_connector.api import SAME, WORD, SoundMatcher
from notes_connector.core.assets import MODELS
from pi.hearing.known_names import Names
from pi.hearing.likelihood import is_known

THINGS = MODELS / "hearing" / "things.txt"
# Costs are in the recogniser's log-probabilities.
COST, COST_PER_DIFFERENCE = 0.6, 8.0
NON_WORD_COST = 1.5  # of leaving one as it is, where a thing is spoken of
# How like a thing a non-word must sound to become it, and how like it real words must. A likely but wrong word
# is worse in a note than a non-word, from which the reader can still guess what was said.
ODD_WORD_ALIKE, REAL_WORDS_ALIKE = 0.84, 0.9
SPLIT_CUE_ALIKE = 0.78
MISSING_NAME_ALIKE = 0.72  # where nobody is named, and common words stand where a name would
SURE_NAME_ALIKE, SHORT_NAME = (0.84, 0.76), 4  # for a name of so many letters, and for a longer one
MOST_WORDS = 3
STEM = 4  # letters

AVERSIONS = ("dislikes", "hates", "loathes", "detests")
CUES = ("likes", "loves", "enjoys", "adores", "undo", *AVERSIONS)
SPEAKER_WORDS = {"i", "i'm", "my", "he", "she", "they"}
# Short words that have lost their faintest sounds, known by what follows them.
FAINT_WORDS = {
    "does": re.compile(r"\b(?i:the|as)(?= [A-Z]\w+ (?:like|love|enjoy|hate|dislike|eat|drink|want|have)\b)"),
    "gift": re.compile(r"(?i)\bif(?= ideas?\b)"),
}
STRANDED_WORDS = {"to", "too", "for", "in", "on", "at", "with", "me", "you"}
MONTHS = {month.lower() for month in calendar.month_name[1:]}
_BEFORE_A_MONTH = re.compile(r"(?i)(?:\d(?:st|nd|rd|th)?(?: of)?|\b(?:in|since|until|next|last|this)) $")
_AFTER_A_MONTH = re.compile(r",? (?:the )?\d")
_BEFORE_A_PROPER_NOUN = re.compile(r"(?i)\b(?:in|from|at|near|called|named|(?:moved|moving|went|going) to) $")


@dataclass(frozen=True)
class Mend:
    start: int  # offsets into the text
    end: int
    words: str
    cost: float
    is_guess: bool = False  # so it is asked about


def mends_of(text: str, names: Names) -> Iterator[Mend]:
    for start, end, name, similarity in names.sound_alikes(text, SAME if names.any_in(text) else MISSING_NAME_ALIKE):
        if _may_be_a_name(text, start, end, name) and (similarity >= SAME or _are_common_words(text, start, end)):
            yield Mend(
                start, end, name, _cost(similarity), is_guess=similarity < SURE_NAME_ALIKE[len(name) > SHORT_NAME]
            )
    for word, faint in FAINT_WORDS.items():
        yield from (Mend(*found.span(), word, COST) for found in faint.finditer(text))
    said = WORD.findall(text.lower())
    has_a_verb = any(word in CUES or f"{word}s" in CUES for word in said)
    # Where nobody is named, a non-word is as likely to be a stranger as a thing.
    is_of_somebody = names.any_in(text) or not SPEAKER_WORDS.isdisjoint(said)
    for start, end, words in _stretches(text, names):
        may_be_a_thing = is_of_somebody and not _BEFORE_A_PROPER_NOUN.search(text[:start])
        heard, is_odd = text[start:end], may_be_a_thing and not all(map(_is_a_word, words))
        cues = () if has_a_verb else _cue_alikes(heard, words)
        for other, cost in (*_thing_alikes(heard, words, is_odd=is_odd), *cues):
            yield Mend(start, end, other, cost)


def _may_be_a_name(text: str, start: int, end: int, name: str) -> bool:
    """Not a number, a date, the "to" that ends a question, or the name itself with a small word beside it."""
    heard = text[start:end].lower()
    words = WORD.findall(heard)
    is_swallowing = len(words) > 1 and name.lower() in words
    is_last_word = heard in STRANDED_WORDS and not WORD.search(text[end:])
    is_dated = heard in MONTHS and (_BEFORE_A_MONTH.search(text[:start]) or _AFTER_A_MONTH.match(text[end:]))
    return not (any(map(str.isdigit, heard)) or is_swallowing or is_last_word or is_dated)


def _are_common_words(text: str, start: int, end: int) -> bool:
    """Not a stranger's name, which must never become a friend's, nor a word for the speaker or somebody just named."""
    words = WORD.findall(text[start:end])
    return all(word.islower() and word not in SPEAKER_WORDS and is_known(word) for word in words)


def _thing_alikes(heard: str, words: list[str], *, is_odd: bool) -> Iterator[tuple[str, float]]:
    if is_odd or len(words) > 1:
        for thing, similarity in _nearest_things(heard, ODD_WORD_ALIKE if is_odd else REAL_WORDS_ALIKE):
            # Real words aren't lost to a title, nor swallowed by a neighbour that was the thing all along.
            if thing.lower() not in words and (is_odd or thing.islower() or similarity == 1):
                yield thing, _cost(similarity) - NON_WORD_COST * is_odd


@lru_cache(256)  # the guesses at one sentence share most of their words
def _nearest_things(heard: str, at_least: float) -> tuple[tuple[str, float], ...]:
    return tuple(_things().rank(heard, at_least)[:2])


def _cue_alikes(heard: str, words: list[str]) -> Iterator[tuple[str, float]]:
    for cue, similarity in _cues().rank(heard, SPLIT_CUE_ALIKE if len(words) > 1 else REAL_WORDS_ALIKE)[:1]:
        if not any(word[:STEM] == cue[:STEM] for word in words):
            # A dislike taken for a like is the worse slip, and a mend that makes one is asked about.
            yield cue, 0 if cue in AVERSIONS and similarity >= REAL_WORDS_ALIKE else _cost(similarity)


def _is_a_word(word: str) -> bool:
    forms = {word, word.removesuffix("s"), f"{word}s", re.sub("y$", "ies", word)}
    return is_known(word) or not _listed_words().isdisjoint(forms)


def _cost(similarity: float) -> float:
    return COST + COST_PER_DIFFERENCE * (1 - similarity)


def _stretches(text: str, names: Names) -> Iterator[tuple[int, int, list[str]]]:
    """Runs of a few words, none of them a known name or a number."""
    words = list(WORD.finditer(text))
    for first in range(len(words)):
        for last in range(first, min(first + MOST_WORDS, len(words))):
            if names.has_word(words[last][0].removesuffix("'s")) or any(map(str.isdigit, words[last][0])):
                break
            yield words[first].start(), words[last].end(), [word[0].lower() for word in words[first : last + 1]]


@cache
def _things() -> SoundMatcher:
    return SoundMatcher(THINGS.read_text("utf-8").splitlines())


@cache
def _listed_words() -> frozenset[str]:
    return frozenset(WORD.findall(THINGS.read_text("utf-8").lower()))


@cache
def _cues() -> SoundMatcher:
    return SoundMatcher(CUES)
