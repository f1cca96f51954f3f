"""Words a search's hits as an answer."""

from typing import NamedTuple

from notes_connector.core.descriptions import note_name
from notes_connector.core.messages import Source
from notes_connector.core.regexes import regex
from notes_connector.recall.answers.day_meant import day_meant
from notes_connector.recall.answers.sentences import shortened
from notes_connector.recall.index.passages import Passage
from notes_connector.recall.index.talk import message_of
from notes_connector.recall.index.terms import terms_of
from notes_connector.recall.search import judge
from notes_connector.recall.search.query import Query
from notes_connector.recall.search.searcher import Hit
from notes_connector.text.lexicon import lexicon, word_set
from notes_connector.text.partial_dates import spoken_date
from notes_connector.text.words import words_of
from notes_connector.vault.view import View

FRAGMENT_WORDS = 5  # a line this short is read with its heading
_END_ASKED = regex(r"(?i)\bwhen (?:did|was|were) (?:\w+ ){1,3}?(?:last(?! (?:week|month|year))|(?P<first>first))\b")
_CHANGED = regex(
    r"(?i)\b(?:now|new|(?:chang|switch|mov|updat|postpon|reschedul|cancell?)ed|reset|(?:called|put) off)\b"
)
_GONE = regex(r"(?i)\b(?:traded|swapped|replaced|sold|returned|lost|scrapped|g[ao](?:ve|t) (?:away|rid of))\b")
_OF_THE_PAST = regex(r"(?i)\b(?:was|were|did|used?|old|before|previous|original\w*|first)\b")
_NOT_DONE = regex(r"(?i)n['’]t\b|\b(?:not|never|need|must|should|will|want|plan\w*|forgot|to do|going to)\b|\[ \]")


class Quoted(NamedTuple):
    passages: list[Passage]
    words: str = ""  # the short answer, as the reader marked it
    is_sure: bool = True  # and otherwise the line is only the nearest


def answering(query: Query, hits: list[Hit], view: View, speaker: str) -> Quoted | None:
    """The passage that answers, if one does. Of lines that begin alike, the newest alone or else all of them."""
    hits = [hit for hit in hits if not _is_somebody_elses(query, hit.passage, view, speaker)]
    if not (answer := judge.best_answer(query, hits)):
        return None
    best = answer.hit.passage
    if not answer.is_sure:
        return Quoted([best], is_sure=False)
    if (end := _END_ASKED.search(query.text)) and best.day and not best.turn and not query.day:
        nearest_end = _at_the_end(query, best, hits, is_first=bool(end["first"]))
        return Quoted([nearest_end], answer.words * (nearest_end == best))
    if changed := _changed_since(query, answer.hit, hits, view):
        return Quoted([changed])
    if sequel := _sequel(answer.words, answer.hit, hits, view):
        return Quoted([best, sequel])
    chosen, head = [best], _head(query, best)
    if head and head.issuperset(query.key_terms) and not query.day and not best.turn:
        alike = [
            hit.passage
            for hit in hits
            if hit.about_named == answer.hit.about_named
            and _head(query, hit.passage) == head
            and not judge.only_asks(query, hit.passage)
        ]
        if word_set("recall/questions.one_answer").isdisjoint(words_of(query.text)):
            chosen += [one for one in alike if one[:2] == best[:2] and one != best][: judge.JUDGED - 1]
        else:
            for one in alike:
                chosen = [one] if _is_newer(one, chosen[0], view.inbox_file) else chosen
    return Quoted(chosen, answer.words if chosen == [best] else "")


def _changed_since(query: Query, best: Hit, hits: list[Hit], view: View) -> Passage | None:
    """The newest later line about all that is asked, which says that it has changed."""
    if best.passage.turn or query.day or not query.key_terms or _OF_THE_PAST.search(query.text):
        return None
    newest = best.passage
    for one in (hit.passage for hit in hits if hit.about_named == best.about_named and not hit.passage.turn):
        is_a_change = _CHANGED.search(one.text) and not _NOT_DONE.search(one.raw) and not one.text.endswith("?")
        if is_a_change and _is_of_the_same(query, one, best.passage) and _is_newer(one, newest, view.inbox_file):
            newest = one
    return None if newest == best.passage else newest


def _sequel(answer: str, best: Hit, hits: list[Hit], view: View) -> Passage | None:
    """A later line of the same note by which the thing in the answer is gone: "traded the Polo for a Golf"."""
    thing = list(terms_of(answer))[-1:]
    for one in (hit.passage for hit in hits if thing and hit.passage.file == best.passage.file):
        gone = _GONE.search(one.text)
        is_about_it = gone and thing[0] in list(terms_of(one.text[gone.end() :]))[:2]
        if is_about_it and not one.turn and _is_newer(one, best.passage, view.inbox_file):
            return one
    return None


def _is_of_the_same(query: Query, one: Passage, other: Passage) -> bool:
    """ "The side gate code is now 12" changes nothing of the gate's."""
    ours, theirs = (list(terms_of(_CHANGED.sub("", passage.text))) for passage in (one, other))
    if not set(ours).issuperset(query.key_terms):
        return False
    return set(ours[: max(map(ours.index, query.key_terms))]) <= {*theirs, *query.terms}


def _at_the_end(query: Query, best: Passage, hits: list[Hit], *, is_first: bool) -> Passage:
    """For "when did I last…", the latest dated line that has the same words of the question as the best has."""
    asked = set(query.key_terms) - {"last", "first"}
    needed = {word for term, word in terms_of(best.text).items() if term in asked}  # "painted", and so not "paint"
    lines = (hit.passage for hit in hits if not hit.passage.turn and not _NOT_DONE.search(hit.passage.raw))
    for one in (one for one in lines if len(needed) == len(asked) > 0 and needed <= set(terms_of(one.text).values())):
        if one.day and best.day and one.day != best.day and (one.day < best.day) is is_first:
            best = one
    return best


def list_asked_for(query: Query, hits: list[Hit]) -> tuple[str, tuple[str, ...]] | None:
    """The note and heading, where the question asks only for what they are called: "what do I need to pack"."""
    wanted = {term for term in query.key_terms if query.terms[term] not in word_set("recall/questions.listing")}
    if query.is_about_someone or not wanted or lexicon("recall/questions.shapes").labels(query.text):
        return None
    for passage in (hit.passage for hit in hits[: judge.JUDGED]):
        if passage.turn or passage.text.endswith(".") or wanted <= terms_of(passage.text).keys():
            break
        names = set(terms_of(note_name(passage.file)))
        for depth, heading in enumerate(("", *passage.location)):
            names.update(terms_of(heading))
            if wanted <= names:
                return passage.file, passage.location[:depth]
    return None


def spoken(query: Query, quoted: Quoted, view: View, date_order: str) -> list[str]:
    """The short answer, or the date for "when", and then the line."""
    first, short = quoted.passages[0], quoted.words.strip(" ,;:!.")
    if query.asks_when and len(quoted.passages) == 1:
        short = day_meant(query, first, short, date_order) or short
    adds_nothing = words_of(short) == words_of(first.text)
    return ["" if adds_nothing else short, _line(quoted.passages, view, date_order)]


def _line(passages: list[Passage], view: View, date_order: str) -> str:
    first = passages[0]
    if first.turn:
        return _said(first, first.turn.speaker, date_order)
    person = view.person_at(first.file)
    if day := first.day and str(first.day) not in first.text and spoken_date(first.day, date_order):
        place = f"{person.name}'s note" if person else "your note"
        opening = f"{place} for {day} says"
    else:
        opening = f"{person.name}'s note says" if person else f"your {note_name(first.file)} note says"
    leans = first.context.partition(", ")[2]
    if leans and len(words_of(first.text)) <= FRAGMENT_WORDS:
        opening += f", under {leans}"
    return f"{opening}: {'; '.join(shortened(passage.text) for passage in passages)}"


def nearest(passage: Passage, date_order: str) -> str:
    if passage.turn:
        return f"The nearest is that {_said(passage, passage.turn.speaker, date_order)}"
    dated = f", from {spoken_date(passage.day, date_order)}," if passage.day else ""
    return f"The nearest line{dated} is: {shortened(passage.text)}"


def _said(passage: Passage, speaker: str, date_order: str) -> str:
    dated = f"on {spoken_date(passage.day, date_order)}, " if passage.day else ""
    return f"{dated}{speaker} said: {shortened(message_of(passage.text))}"


def source_of(passage: Passage, view: View) -> Source:
    return view.source(passage.file, passage.location, passage.line, passage.raw)


def _is_somebody_elses(query: Query, passage: Passage, view: View, speaker: str) -> bool:
    """ "Shoe size is 9" in Tom's note doesn't answer "what is my shoe size", as "Has my drill" does "who has it"."""
    asked, first_person = set(words_of(query.text)), word_set("people.self") | {"we", "our", "us"}
    if query.people or first_person.isdisjoint(asked) or not {"who", "whos", "whose", "which"}.isdisjoint(asked):
        return False
    person = view.person_at(passage.file)
    return bool(person) and person not in view.people_named(speaker) and first_person.isdisjoint(words_of(passage.text))


def _head(query: Query, passage: Passage) -> set[str]:
    """The question's terms that the line begins with."""
    head = set()
    for term in terms_of(passage.text):
        if term not in query.terms:
            break
        head.add(term)
    return head - query.names


def _is_newer(one: Passage, other: Passage, inbox: str) -> bool:
    if one.day and other.day and one.day != other.day:
        return one.day > other.day
    if one.file == other.file:
        return one.location == other.location and one.line > other.line
    return one.file == inbox and not other.day
