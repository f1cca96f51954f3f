"""A question as search reads it: its terms, the people it is about and the time it asks of."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import Generic, NamedTuple, TypeVar

from notes_connector.core.regexes import regex
from notes_connector.recall.index.terms import terms_of
from notes_connector.text.lexicon import entry, lexicon, word_set
from notes_connector.text.partial_dates import Day, find_day
from notes_connector.text.words import Spans, words_of
from notes_connector.vault.view import Person, View

T = TypeVar("T")

LONGEST_CHARS = 600
MOST_TERMS = 24
MOST_PEOPLE = 4
NAME_WORDS = 3
_OPEN = regex(r"\b(?:(?:what|when|where|who|how)s?|which|whose|whom|why)\b", re.IGNORECASE)
_WHEN = regex(r"(?:^(?:and |so |in |on )?whens?|\b(?:what|which) (?:day|date|week|month|year))\b", re.IGNORECASE)
_WHEN_IT_WAS = regex(rf"{_WHEN.pattern} (?:did|was|were|has|have)\b", re.IGNORECASE)
_BEFORE_A_DATE = regex(
    r"(?:\b(?:on|in|during|at|around|by|as|of|the|first|second|third|last|week|weekend|end|start|beginning|before|early"
    r"|late|mid|towards?)[ -]+)*$",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Query:
    text: str
    gist: str  # without the names of `people`, which would make every line about them seem alike
    terms: dict[str, str]  # each stem, with its word
    names: frozenset[str]  # the terms that name `people`
    people: tuple[Person, ...]
    day: Day | None
    undated: str  # the text without that day, for a line whose own date is known to fit
    speakers: frozenset[str] = frozenset()  # those in saved chats whom it is about

    @property
    def is_about_someone(self) -> bool:
        return bool(self.people or self.speakers)

    @property
    def is_open(self) -> bool:
        """Whether it asks what, who, when and so on."""
        return _OPEN.search(self.text) is not None

    @property
    def asks_when(self) -> bool:
        return _WHEN.search(self.text) is not None

    @property
    def asks_when_it_was(self) -> bool:
        return _WHEN_IT_WAS.search(self.text) is not None

    @property
    def shape(self) -> str:
        """The sort of thing asked for, such as "time" or "number"."""
        return next(iter(lexicon("recall/questions.shapes").labels(self.text)), "any")

    @property
    def is_question(self) -> bool:
        return lexicon("recall/questions.openers").at(words_of(self.text)) is not None

    @property
    def key_terms(self) -> list[str]:
        """Those that an answer has to account for."""
        dated = terms_of(self.day.spoken()) if self.day else {}
        return [term for term in self.terms if not (term in self.names or term in dated or is_framing(term))]


class _Name(NamedTuple, Generic[T]):
    start: int
    end: int
    bearers: Sequence[T]


def read_query(question: str, view: View, meant: Sequence[Person] = (), date_order: str = "dmy") -> Query:
    """`meant` are people whom the question is known to be about; others are found by their names."""
    text = _without_padding(" ".join(question[:LONGEST_CHARS].encode(errors="replace").decode().split()))
    spans = Spans(text)
    people: list[Person] = []
    names: set[str] = set()
    for name in _subjects(spans, view.people_named):
        people += [person for person in name.bearers if person in meant] or name.bearers
        names.update(terms_of(spans.text_of(name.start, name.end)))
    terms = dict(list(terms_of(text).items())[:MOST_TERMS])
    everyone = tuple(dict.fromkeys([*meant, *people]))[:MOST_PEOPLE]
    dated = find_day(text, date_order, vague=True)
    undated = (
        f"{_BEFORE_A_DATE.sub('', text[: dated.start]).rstrip()}{text[dated.end :]}".lstrip(", ") if dated else text
    )
    undated = undated if terms_of(undated).keys() - names else text
    gist = _without_subjects(undated, view.people_named)
    return Query(text, gist, terms, frozenset(names), everyone, dated and dated.day, undated)


def with_speakers(query: Query, speakers: Sequence[str], owner: str) -> Query:
    """Finds whom of those in saved chats the question is about. They need have no note."""
    called: dict[str, list[str]] = {}
    for speaker in speakers:
        said = words_of(speaker)
        for name in {" ".join(said), *said[:1]}:
            called.setdefault(name, []).append(speaker)

    def bearers(name: str) -> list[str]:
        return called.get(name, [])

    spans = Spans(query.text)
    found = {speaker for name in _subjects(spans, bearers) for speaker in name.bearers}
    found.update(speaker for person in query.people for speaker in bearers(" ".join(words_of(person.name))))
    if not (found or query.people or word_set("people.self").isdisjoint(spans.words)):
        found.update(bearers(" ".join(words_of(owner))))
    if not found:
        return query
    names = {term for name in _names(spans, bearers) for term in terms_of(spans.text_of(name.start, name.end))}
    gist = _without_subjects(query.gist, lambda name: [one for one in bearers(name) if one in found])
    return replace(query, gist=gist, names=query.names | names, speakers=frozenset(found))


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


def _without_subjects(text: str, bearers: Callable[[str], Sequence[T]]) -> str:
    spans, kept = Spans(text), text
    for name in reversed(_subjects(spans, bearers)):
        start, end = spans.place_of(name.start, name.end)
        kept = kept[:start] + kept[end:].lstrip()
    return kept if terms_of(kept) else text


def _subjects(spans: Spans, bearers: Callable[[str], Sequence[T]]) -> list[_Name[T]]:
    """The first name, its repeats, and those joined to it by "and". Any other is part of what is asked."""
    names = list(_names(spans, bearers))
    subjects = names[:1]
    for name in names[1:]:
        if name.bearers == names[0].bearers or spans.words[subjects[-1].end : name.start] in (("and",), ("or",)):
            subjects.append(name)
    return subjects


def _names(spans: Spans, bearers: Callable[[str], Sequence[T]]) -> Iterator[_Name[T]]:
    start = 0
    while start < len(spans.words):
        for end in range(min(start + NAME_WORDS, len(spans.words)), start, -1):
            if found := _called(spans.text_of(start, end), bearers, opens=not start):
                yield _Name(start, end, found)
                start = end - 1
                break
        start += 1


def _called(said: str, bearers: Callable[[str], Sequence[T]], *, opens: bool) -> Sequence[T]:
    name = " ".join(words_of(said))
    # "Will" is a name only where it has a capital of its own.
    if name in word_set("recall/terms.stop") and (opens or not said[:1].isupper()):
        return []
    return bearers(name) or (bearers(name[:-1]) if name.endswith("s") else [])
