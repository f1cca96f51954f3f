"""In "Nadia says Callum is vegan", the fact is Callum's."""

import re
from dataclasses import replace

from notes_connector.core.regexes import regex
from notes_connector.parse.clauses import Clause, Span
from notes_connector.parse.labels import WHO, Act, Role
from notes_connector.text.lexicon import lexicon
from notes_connector.text.words import words_of

_TELLING = regex(
    r"(?i)\s*((?:[\w'’-]+ ){0,3}?(?:says|said|thinks|reckons|mentioned|(?:told|tells) (?:me|us)))(?: that)? (?=\S+ \S)"
)
_TOLD_BY = regex(r" \(says ([^()]{1,60})\)")
_SPEAKER = frozenset({"i", "im", "ive", "we", "you", "it"})


def told_of(clause: Clause) -> tuple[Span, Span] | None:
    """The words that say who told it, and the other person whom they told of."""
    telling = _TELLING.match(clause.message, clause.start, clause.end) if clause.act is Act.STATE else None
    named = next((span for span in clause.all(*WHO) if telling and span.start == telling.end()), None)
    first = words_of(named.text)[:1] if named else ()
    if not telling or not named or not first or first[0] in _SPEAKER:
        return None
    if lexicon("people.pronouns").label(first) or lexicon("people.plural").label(first):
        return None
    return Span(Role.HEDGE, telling.start(1), telling.end(1), telling[1]), named


def about_the_one_told_of(clause: Clause) -> Clause:
    if not (found := told_of(clause)):
        return clause
    telling, named = found
    tellers = [span for span in clause.all(*WHO) if span.end <= telling.end]
    return clause.with_spans(replace(named, role=Role.PERSON), without=[*tellers, named])


def attributed(text: str, teller: str) -> str:
    """Before any closing date, which must stay last."""
    words, stamp = re.findall(r"(?s)^(.*?)( \((?:noted )?\d{4}-\d\d-\d\d\))?$", text)[0]
    return f"{words} (says {teller}){stamp}"


def teller_of(text: str) -> str | None:
    """Who a line says told it. Its "me" is them, and it ends nothing."""
    return told[1] if "(says " in text and (told := _TOLD_BY.search(text)) else None


def unattributed(text: str) -> str:
    return _TOLD_BY.sub("", text) if "(says " in text else text
