"""The terms that a text is indexed and searched by."""

import threading

import Stemmer

from notes_connector.core.text_cache import text_cache
from notes_connector.text.lexicon import lexicon, word_set
from notes_connector.text.words import words_of

# A passage is read once, and in the cache would only push out what commands need.
words_once = words_of.__wrapped__
_stemmer = Stemmer.Stemmer("english", 0)
_stemming = threading.Lock()  # a stemmer serves one thread at a time


def terms_of(text: str) -> dict[str, str]:
    """Each stem, with the word that it first came from."""
    said = list(words_once(text.replace("'s ", " ").replace("’s ", " ")))
    for table in (lexicon("things.synonyms"), lexicon("recall/terms.synonyms"), lexicon("recall/terms.forms")):
        for hit in reversed(list(table.find(said))):
            said[hit.start : hit.end] = hit.label.split()
    stop = word_set("recall/terms.stop")
    terms: dict[str, str] = {}
    for word in said:
        if word not in stop:
            terms.setdefault(_stem(word), word)
    return terms


@text_cache(16384)
def _stem(word: str) -> str:
    with _stemming:
        return str(_stemmer.stemWord(word))
