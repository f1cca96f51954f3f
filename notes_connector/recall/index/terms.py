"""The terms that a text is indexed and searched by."""

import threading

import Stemmer

from notes_connector.core.text_cache import text_cache
from notes_connector.text.lexicon import lexicon, word_set
from notes_connector.text.words import Spans, words_of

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


def in_the_words_of(question: str, passage: str) -> str:
    """The question with the passage's word for each of our synonyms, few of which the models know."""
    spans, theirs = Spans(question), words_once(passage)
    table = lexicon("recall/terms.synonyms")
    used = {word: word for word in theirs} | {
        one.label: " ".join(theirs[one.start : one.end]) for one in table.find(theirs)
    }
    meant = {at: (at + 1, word) for at, word in enumerate(spans.words) if word in used}
    meant |= {one.start: (one.end, one.label) for one in table.find(spans.words)}
    for start, (end, label) in sorted(meant.items(), reverse=True):
        if label in used and _stem(used[label]) != _stem(spans.words[start]) and spans.words[start] not in theirs:
            first, last = spans.place_of(start, end)
            question = question[:first] + used[label] + question[last:]
    return question


@text_cache(16384)
def _stem(word: str) -> str:
    with _stemming:
        return str(_stemmer.stemWord(word))
