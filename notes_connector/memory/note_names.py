"""Finds the note that someone calls "my shopping list" or "the car note"."""

from collections.abc import Mapping
from functools import lru_cache

from rapidfuzz import process
from rapidfuzz.distance import OSA

from notes_connector.text.lexicon import lexicon, word_set
from notes_connector.text.words import singular, words_of
from notes_connector.vault.view import View

LONGEST_TITLE_WORDS = 6


def find_notes(said: str, view: View) -> list[str]:
    """By the first of these that finds any: its title, the same words, a part of the title, a typo."""
    words = words_of(said)
    bare = " ".join(word for word in words if word not in word_set("notes.light"))
    for title in (said, bare, f"{bare} list"):
        if bare and (found := view.notes_named(title)):
            return found
    titles, key = view.titles(), _key(" ".join(words))
    if not key:
        return view.notes_named(said)
    index = _index(titles)
    holding = set.intersection(*(index.get(word, set()) for word in key))
    names = [title for title in holding if _key(title) == key] or [
        title for title in holding if not any(view.person_at(file) for file in titles[title])
    ]
    if not names and len(bare) >= 5:
        spellings = {" ".join(words), bare, f"{bare} list"}
        near = (process.extract(one, list(titles), scorer=OSA.distance, score_cutoff=1) for one in spellings)
        names = [title for found in near for title, _, _ in found if title[0] == bare[0]]
    return sorted({file for title in names for file in titles[title]})


def title_in(text: str, view: View) -> str | None:
    """The longest title of a note that stands in the text."""
    words, titles = words_of(text), view.titles()
    lengths = range(LONGEST_TITLE_WORDS, 0, -1)
    runs = (" ".join(words[at : at + length]) for length in lengths for at in range(len(words) - length + 1))
    return next((run for run in runs if run in titles and len(run) > 3 and not view.person_at(titles[run][0])), None)


@lru_cache(maxsize=1024)
def _key(title: str) -> frozenset[str]:
    words = title.split()
    for hit in reversed(list(lexicon("notes.synonyms").find(words))):
        words[hit.start : hit.end] = [hit.label]
    return frozenset(singular(word) for word in words if word not in word_set("notes.light"))


_indexes: list[tuple[Mapping[str, list[str]], dict[str, set[str]]]] = []


def _index(titles: Mapping[str, list[str]]) -> dict[str, set[str]]:
    """Titles by each of their words, kept until a title changes."""
    if kept := next((index for known, index in _indexes if known is titles), None):
        return kept
    index: dict[str, set[str]] = {}
    for title in titles:
        for word in _key(title) if title.count(" ") < LONGEST_TITLE_WORDS else ():
            index.setdefault(word, set()).add(title)
    _indexes[:] = [(titles, index), *_indexes[:2]]
    return index
