"""What the reader marks as the answer in a passage, once question and passage are put as it was trained on them."""

import re
from typing import NamedTuple

from notes_connector.core.regexes import regex
from notes_connector.recall.index.passages import Passage
from notes_connector.recall.index.terms import terms_of
from notes_connector.recall.search.query import Query
from notes_connector.recall.search.reader import shared_reader
from notes_connector.text.lexicon import word_set
from notes_connector.text.partial_dates import spoken_date
from notes_connector.text.words import capitalised, words_of

WIDEST_MARGIN = 12.0
MISREAD_MARGIN = -4.0  # for an answer that repeats the question, or is of the wrong sort
SURE_MARGIN = 2.0  # below it, the line is given without a short answer
SURE_MARGIN_IN_TALK = 5.0

_AMOUNT = regex(r"(?<![\w:])(?!(?<=[a-z] )(?:19|20)\d\d(?:[.,;]|$))\d+(?![\d:]|st|nd|rd|th)")  # no year, hour or code
_PHONE = regex(r"\d(?:[\s().-]*\d){4}")


class Mark(NamedTuple):
    margin: float  # above 0, the reader takes the passage to answer
    words: str  # the short answer, where it is sure of one


def mark(query: Query, question: str, passage: Passage) -> Mark | None:
    """None without the reader, which also knows only open questions: not "is it...", nor bare words."""
    if not query.is_open or not (reader := shared_reader()):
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
    if (is_an_echo or not has_shape(query, words)) and not dated:
        margin = min(margin, MISREAD_MARGIN)
    # Names put in for "I" and "you" may not agree with their verbs, so only the speaker's own words lead.
    is_sure = margin > (SURE_MARGIN_IN_TALK if passage.turn and not dated else SURE_MARGIN) and not is_an_echo
    return Mark(margin, words if is_sure and reading.start >= start and words in passage.text else "")


def _as_written(question: str, passage: str) -> str:
    """The reader knows capitals and question marks, which speech lacks."""
    names = {word.lower(): word for word in re.findall(r"(?<![.!?] )\b[A-Z]\w+", passage) if terms_of(word)}
    question = re.sub(r"\b(?:my|our)\b", "the", question)  # a note seldom says whose
    question = re.sub(r"\b(what|where|who|when)['’]?s\b", r"\1 is", question, flags=re.IGNORECASE)
    cased = re.sub(r"\w+", lambda word: (names | {"i": "I"}).get(word[0], word[0]), question)
    return f"{capitalised(cased).rstrip('?.! ')}?"


def has_shape(query: Query, text: str) -> bool:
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
