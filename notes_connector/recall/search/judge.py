"""Whether a hit answers the question, or is only the nearest thing to it. Thresholds are from evaluation/recall/."""

import re
from functools import cache
from itertools import pairwise

from notes_connector.core.encoder import shared_encoder
from notes_connector.recall.index.passages import Passage
from notes_connector.recall.index.terms import terms_of
from notes_connector.recall.search.query import Query
from notes_connector.recall.search.searcher import Hit
from notes_connector.text.lexicon import entry, lexicon, word_set
from notes_connector.text.partial_dates import find_day
from notes_connector.text.prose import sentences
from notes_connector.text.words import words_of

# A passage that has every key term of the question needs only this relevance, or with no reranker this cosine.
WORDED_RELEVANCE = -3.0
WORDED_SIMILARITY = 0.3
PLAIN_SIMILARITY = 0.42
# Any other needs this much of the two together. The reranker alone trusts any line with the right name in it.
PARAPHRASE_SCORE = 6.5
SIMILARITY_WEIGHT = 12.0
PARAPHRASE_SIMILARITY = 0.62  # with no reranker
SYNONYM_SIMILARITY = 0.5

_PHONE = re.compile(r"\d(?:[\s().-]*\d){4}")


def answers(query: Query, hit: Hit) -> bool:
    if (query.people and not hit.about_named) or not _has_shape(query.text, hit.passage):
        return False
    noted = terms_of(hit.passage.in_context)
    asked = query.key_terms or list(query.terms.keys() - query.names)
    missing = [term for term in asked if term not in noted]
    if asked and not missing:
        if hit.relevance is None:
            return hit.similarity > WORDED_SIMILARITY
        # The reranker doesn't know our synonyms, and is too strict where several terms agree.
        literal = set(words_of(query.text)) & set(words_of(hit.passage.in_context))
        is_plain = len(asked) > 1 or not any(word.startswith(asked[0][:4]) for word in literal)
        return hit.relevance > WORDED_RELEVANCE or (is_plain and hit.similarity > PLAIN_SIMILARITY)
    if hit.relevance is None:
        is_close = hit.similarity > PARAPHRASE_SIMILARITY
    else:
        is_close = hit.relevance + SIMILARITY_WEIGHT * hit.similarity > PARAPHRASE_SCORE
    return is_close and not _is_of_a_rival(query, hit.passage, noted, missing)


def only_asks(query: Query, passage: Passage) -> bool:
    """Whether the passage leaves the same matter open, as a line of a meeting's transcript may."""
    if not passage.text.endswith("?") or not word_set("recall/questions.of_questions").isdisjoint(words_of(query.text)):
        return False
    *before, last = sentences(passage.text)
    is_a_question = bool(lexicon("recall/questions.openers").labels(last))  # "A scarf?" is only unsure
    return is_a_question and terms_of(" ".join(before)).keys().isdisjoint(query.key_terms)


def _is_of_a_rival(query: Query, passage: Passage, noted: dict[str, str], missing: list[str]) -> bool:
    """Whether the passage has another thing of the kind in the place of the one asked about."""
    if any(not term.isalpha() and not term.isdecimal() for term in missing):  # "E24", "10k"
        return True
    others = noted.keys() - query.terms.keys()
    if any(not (group.isdisjoint(missing) or group.isdisjoint(others)) for group in _rivals()):
        return True
    theirs, vector = _modifiers(passage.text), shared_encoder().vector
    return any(
        vector(query.terms[ours]) @ vector(noted[theirs[head]]) < SYNONYM_SIMILARITY  # "water meter", "gas meter"
        for head, ours in _modifiers(query.text).items()
        if ours in missing and theirs.get(head) in others and head in query.key_terms
    )


def _modifiers(text: str) -> dict[str, str]:
    """For each term, the term that stands right before it, unless that is a verb or a number."""
    said = [(word, next(iter(terms_of(word)), "")) for word in words_of(text)]
    return {
        head: term
        for (word, term), (_, head) in pairwise(said)
        if term and head and word.isalpha() and not word.endswith(("s", "ed"))
    }


@cache
def _rivals() -> list[frozenset[str]]:
    return [frozenset(terms_of(group)) for group in entry("recall/questions.rivals")]


def _has_shape(question: str, passage: Passage) -> bool:
    """Whether the passage holds the sort of thing asked for: a number for "how much", a time for "when"."""
    said = set(words_of(passage.text))
    has_number = any(map(str.isdigit, passage.text)) or not said.isdisjoint(word_set("recall/questions.numbers"))
    match lexicon("recall/questions.shapes").labels(question)[:1]:
        case ["number"]:
            return has_number
        case ["time"] if "birthday" not in question.lower():
            return has_number or bool(passage.day) or not said.isdisjoint(word_set("recall/questions.times"))
        case ["time"]:
            return bool(find_day(passage.text, vague=True) or passage.day or "is" in said)
        case ["phone"]:
            return bool(_PHONE.search(passage.text))
        case ["email"]:
            return "@" in passage.text
    return True
