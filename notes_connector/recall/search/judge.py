"""Whether a hit answers the question, or is only the nearest thing to it.

The reader's opinion is weighed with search's own scores by a logistic regression: scripts/train/search_judge.py.
"""

import math
import re
import tomllib
from collections.abc import Sequence
from functools import cache
from itertools import pairwise
from typing import NamedTuple

from notes_connector.core.assets import MODELS
from notes_connector.core.encoder import shared_encoder
from notes_connector.recall.index.passages import Passage
from notes_connector.recall.index.terms import terms_of
from notes_connector.recall.search.query import Query
from notes_connector.recall.search.reader import shared_reader
from notes_connector.recall.search.searcher import Hit
from notes_connector.text.lexicon import entry, lexicon, word_set
from notes_connector.text.partial_dates import spoken_date
from notes_connector.text.prose import sentences
from notes_connector.text.words import capitalised, words_of

WEIGHTS_FILE = MODELS / "search.toml"
JUDGED = 3
WORTH_READING = 0.1  # a hit less likely than this, before it is read, is passed over
POSSIBLE = 0.3
LIKELY = {"lookup": 0.5, "diary": 0.65}  # the least chance that is given as an answer
CLEAR = 0.85  # no further hit is read
WIDEST_MARGIN = 12.0
MISREAD_MARGIN = -4.0  # for an answer that repeats the question, or is of the wrong sort
SURE_MARGIN = 2.0  # below it, the line is given without a short answer
SURE_MARGIN_IN_TALK = 5.0
DIARY_HITS = 16
SYNONYM_SIMILARITY = 0.5

_AMOUNT = re.compile(
    r"(?<![\w:])(?!(?<=[a-z] )(?:19|20)\d\d(?:[.,;]|$))\d+(?![\d:]|st|nd|rd|th)"
)  # no year, hour or code
_PHONE = re.compile(r"\d(?:[\s().-]*\d){4}")
Clues = dict[str, float]


class Answer(NamedTuple):
    hit: Hit
    chance: float  # that the passage answers
    is_sure: bool  # and otherwise only possible
    words: str = ""  # of the passage, which the reader marked as the answer


def best_answer(query: Query, hits: Sequence[Hit]) -> Answer | None:
    best = None
    for hit in judged(query, hits):
        kind, clues = kind_of(hit, hits), clues_of(query, hit, hits)
        chance, words = _chance(kind, "ranked" if "relevance" in clues else "found", clues), ""
        if chance > WORTH_READING and (reading := read(query, hit)):
            if kind == "lookup" and reading[0]["margin"] < 0 and "who" in words_of(query.text):
                continue  # to the other clues, a film's director is as good as its writer
            chance, words = _chance(kind, "read", clues | reading[0]), reading[1]
        if chance > (best.chance if best else POSSIBLE):
            best = Answer(hit, chance, chance > LIKELY[kind], words)
        if chance > CLEAR:
            break
    return best


def judged(query: Query, hits: Sequence[Hit]) -> list[Hit]:
    """The best few that could answer: not another person's line, nor one that asks the same question."""
    fitting = (hit for hit in hits if hit.about_named or hit.passage.turn or not query.is_about_someone)
    return [hit for hit in fitting if not only_asks(query, hit.passage)][:JUDGED]


def kind_of(hit: Hit, hits: Sequence[Hit]) -> str:
    """In a diary the hard part is which of many like lines answers, and in a look-up whether the one line does."""
    return "diary" if hit.passage.turn or sum(other.about_named for other in hits) >= DIARY_HITS else "lookup"


def clues_of(query: Query, hit: Hit, hits: Sequence[Hit]) -> Clues:
    passage = hit.passage
    noted = terms_of(f"{passage.lead} {passage.words}")
    asked = query.key_terms or list(query.terms.keys() - query.names)
    missing = [term for term in asked if term not in noted]
    others = [other.clues["similarity"] for other in hits if query.is_about_someone and not other.about_named]
    clues = {
        "similarity": hit.clues["similarity"],
        "every term": float(bool(asked) and not missing),
        "overlap": hit.clues["overlap"],
        "only its title": float(terms_of(passage.told).keys().isdisjoint(query.terms) and not passage.turn),
        "of a rival": float(_is_of_a_rival(query, passage, noted, missing)),
        "wrong sort": float(not (_has_shape(query, passage.text) or (passage.day and query.asks_when_it_was))),
        "another's words": float(bool(query.speakers and passage.turn and not hit.about_named)),
        "outdone by another's": max([hit.clues["similarity"], *others]) - hit.clues["similarity"],
        "behind": max(other.rank for other in hits) - hit.rank,
        "share": 1 / sum(math.exp(min(other.rank - hit.rank, 20)) for other in hits),
    }
    return clues if hit.relevance is None else clues | {"relevance": hit.relevance}


def read(query: Query, hit: Hit) -> tuple[Clues, str] | None:
    """The reader's clues and its answer. It knows only open questions: not "is it...", nor bare words."""
    passage, question = hit.passage, hit.question(query)
    if hit.relevance is None or not query.is_open or not (reader := shared_reader()):
        return None
    # A line's own day says when something happened, and nothing of when it will.
    dated = f"On {spoken_date(passage.day, 'dmy')}, " if passage.day and query.asks_when_it_was else ""
    about = f"This is about {passage.context}. " if passage.context else ""
    lead = dated + passage.lead if passage.turn else about + dated
    text, start = f"{lead}{passage.told}{'.' * passage.told[-1:].isalnum()}", len(lead)
    reading = reader.read(_as_written(question, text), text, start if passage.turn and not dated else 0)
    margin = max(-WIDEST_MARGIN, min(reading.margin, WIDEST_MARGIN))
    words = text[reading.start : reading.end]
    is_an_echo = terms_of(words).keys() <= query.terms.keys()
    if (is_an_echo or not _has_shape(query, words)) and not dated:
        margin = min(margin, MISREAD_MARGIN)
    # Names put in for "I" and "you" may not agree with their verbs, so only the speaker's own words lead.
    is_sure = margin > (SURE_MARGIN_IN_TALK if passage.turn and not dated else SURE_MARGIN) and not is_an_echo
    return {"margin": margin}, words if is_sure and reading.start >= start and words in passage.text else ""


def _as_written(question: str, passage: str) -> str:
    """The reader knows capitals and question marks, which speech lacks."""
    names = {word.lower(): word for word in re.findall(r"(?<![.!?] )\b[A-Z]\w+", passage) if terms_of(word)}
    question = re.sub(r"\b(?:my|our)\b", "the", question)  # a note seldom says whose
    question = re.sub(r"\b(what|where|who|when)['’]?s\b", r"\1 is", question, flags=re.IGNORECASE)
    cased = re.sub(r"\w+", lambda word: (names | {"i": "I"}).get(word[0], word[0]), question)
    return f"{capitalised(cased).rstrip('?.! ')}?"


def _chance(kind: str, model: str, clues: Clues) -> float:
    weights = _weights()[kind][model]
    logit = sum(weight * clues.get(name, 1) for name, weight in weights.items())
    return (1 + math.tanh(logit / 2)) / 2


@cache
def _weights() -> dict[str, dict[str, Clues]]:
    return tomllib.loads(WEIGHTS_FILE.read_text("utf-8"))


def only_asks(query: Query, passage: Passage) -> bool:
    """Whether the passage leaves the same matter open, as a line of a meeting's transcript may."""
    if not passage.text.endswith("?") or not word_set("recall/questions.of_questions").isdisjoint(words_of(query.text)):
        return False
    *before, last = sentences(passage.told)
    if passage.turn:
        return all(sentence.endswith("?") for sentence in before)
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


def _has_shape(query: Query, text: str) -> bool:
    """Whether the text holds the sort of thing asked for: a number for "how much", a time for "when"."""
    said = set(words_of(text))
    has_figure = any(map(str.isdigit, text))
    has_number = not said.isdisjoint(word_set("recall/questions.numbers"))
    match query.shape:
        case "number":
            return has_figure or has_number
        case "amount":
            return has_number or bool(_AMOUNT.search(text))
        case "time":
            return has_figure or has_number or not said.isdisjoint(word_set("recall/questions.times"))
        case "phone":
            return bool(_PHONE.search(text))
        case "email":
            return "@" in text
    return True
