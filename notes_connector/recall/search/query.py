"""A question as search reads it: its terms, the people it is about and the time it asks of."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

from notes_connector.recall.index.terms import terms_of
from notes_connector.text.lexicon import entry, lexicon, word_set
from notes_connector.text.partial_dates import Day, find_day
from notes_connector.text.words import Spans, words_of
from notes_connector.vault.view import Person, View

LONGEST_CHARS = 600
MOST_TERMS = 24
MOST_PEOPLE = 4
NAME_WORDS = 3


@dataclass(frozen=True)
class Query:
    text: str
    gist: str  # without the names of `people`, which would make every line about them seem alike
    terms: dict[str, str]  # each stem, with its word
    names: frozenset[str]  # the terms that name `people`
    people: tuple[Person, ...]
    day: Day | None

    @property
    def is_question(self) -> bool:
        return lexicon("recall/questions.openers").at(words_of(self.text)) is not None

    @property
    def key_terms(self) -> list[str]:
        """Those that an answer has to account for."""
        dated = terms_of(self.day.spoken()) if self.day else {}
        return [term for term in self.terms if not (term in self.names or term in dated or is_framing(term))]


class _Name(NamedTuple):
    start: int
    end: int
    people: list[Person]


def read_query(question: str, view: View, meant: Sequence[Person] = (), date_order: str = "dmy") -> Query:
    """`meant` are people whom the question is known to be about; others are found by their names."""
    text = _without_padding(" ".join(question[:LONGEST_CHARS].encode(errors="replace").decode().split()))
    spans = Spans(text)
    gist, subjects = text, _subjects(spans, list(_names(spans, view)))
    people: list[Person] = []
    names: set[str] = set()
    for name in reversed(subjects):
        people[:0] = [person for person in name.people if person in meant] or name.people
        names.update(terms_of(spans.text_of(name.start, name.end)))
        start, end = spans.place_of(name.start, name.end)
        gist = gist[:start] + gist[end:].lstrip()
    terms = dict(list(terms_of(text).items())[:MOST_TERMS])
    everyone = tuple(dict.fromkeys([*meant, *people]))[:MOST_PEOPLE]
    dated = find_day(text, date_order, vague=True)
    return Query(text, gist if terms.keys() - names else text, terms, frozenset(names), everyone, dated and dated.day)


def is_framing(term: str) -> bool:
    return term in _framing()


@cache
def _framing() -> frozenset[str]:
    return frozenset(terms_of(entry("recall/terms.framing")))


def _without_padding(text: str) -> str:
    spans, kept = Spans(text), text
    for hit in reversed(list(lexicon("recall/questions.padding").find(spans.words))):
        start, end = spans.place_of(hit.start, hit.end)
        kept = kept[:start] + kept[end:].lstrip(", ")
    return kept if words_of(kept) else text


def _subjects(spans: Spans, names: list[_Name]) -> list[_Name]:
    """The first name, its repeats, and those joined to it by "and". Any other is part of what is asked."""
    subjects = names[:1]
    for name in names[1:]:
        if name.people == names[0].people or spans.words[subjects[-1].end : name.start] in (("and",), ("or",)):
            subjects.append(name)
    return subjects


def _names(spans: Spans, view: View) -> Iterator[_Name]:
    start = 0
    while start < len(spans.words):
        for end in range(min(start + NAME_WORDS, len(spans.words)), start, -1):
            if people := _people_called(spans.text_of(start, end), view, opens=not start):
                yield _Name(start, end, people)
                start = end - 1
                break
        start += 1


def _people_called(said: str, view: View, *, opens: bool) -> list[Person]:
    name = " ".join(words_of(said))
    # "Will" is a name only where it has a capital of its own.
    if name in word_set("recall/terms.stop") and (opens or not said[:1].isupper()):
        return []
    return view.people_named(name) or (view.people_named(name[:-1]) if name.endswith("s") else [])
