"""The one way in to answering and search."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING

from notes_connector.core.messages import Reply, Source, Status
from notes_connector.core.plans import Ask, RetrievalPlan, Topic
from notes_connector.memory.sections import SIDES
from notes_connector.recall.answers import found, lists, past, structure
from notes_connector.recall.answers.evidence import with_kinds
from notes_connector.recall.answers.inquiry import MOST_SOURCES, Asking, Subject, answered, best_of
from notes_connector.recall.index.indexer import Indexer
from notes_connector.recall.index.terms import terms_of
from notes_connector.recall.search.query import Query, read_query
from notes_connector.recall.search.searcher import Hit, Searcher
from notes_connector.vault.view import Person, View

if TYPE_CHECKING:
    from notes_connector.vault.turn import Turn
    from notes_connector.vault.workspace import Workspace

INDEX_FILE = "search.sqlite3"
PEOPLE_READ = 400  # with more, the index says whose notes are worth reading
DIARY_LINES = 20  # a note with so many whole sentences tells more than its structure shows
SENTENCE_WORDS = 8


class Recall:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._date_order = workspace.settings.date_order
        path = workspace.home.cache_folder(workspace.vault.root) / INDEX_FILE
        self.indexer = Indexer(workspace.vault, path, self._date_order)
        self._searcher = Searcher(self.indexer)

    def answer(self, plan: RetrievalPlan, turn: Turn) -> Reply:
        """From the notes' structure where that settles it, and otherwise by search."""
        asking = Asking(plan, turn, self._date_order)
        if plan.ask is Ask.TOLD:
            people = read_query(asking.question, turn.view).people
            if not people or past.names_a_time(asking):
                return past.told(asking, self._workspace.journal)
            # "What did I tell you about Tom" is answered by his note, and "what did Tom tell Rui" by search.
            ask = Ask.BRIEFING if {"i", "you"} <= asking.words else Ask.SEARCH
            return self.answer(plan.model_copy(update={"ask": ask, "file": people[0].file}), turn)
        subject = None
        if plan.ask in (Ask.WHO, Ask.NEXT_BIRTHDAY) and not (plan.person or plan.file):
            reply = structure.about_everyone(asking, partial(self._people_who_may_have, view=turn.view))
        elif subject := self._subject(asking):
            reply = structure.about_one(asking, subject)
        else:
            reply = structure.about_nobody(asking)
        if reply.status is Status.ANSWERED and not (plan.question and subject and _is_diary(subject)):
            return reply
        return self._with_progress(self._with_search(reply, asking, subject))

    def knows(self, question: str, view: View) -> bool:
        """Whether words that seemed meant for another assistant ask about a known person, or what a passage answers."""
        query = read_query(question, view, date_order=self._date_order)
        if not query.is_question:
            return False
        if query.people:
            return True
        hits = self._searcher.find(query, view, MOST_SOURCES)
        return bool(
            query.key_terms and (found.list_asked_for(query, hits) or found.answering(query, hits, view, view.owner))
        )

    def search(self, question: str, view: View, limit: int = MOST_SOURCES) -> list[Source]:
        hits = self._searcher.find(read_query(question, view, date_order=self._date_order), view, limit)
        return [found.source_of(hit.passage, view) for hit in hits[:limit]]

    def close(self) -> None:
        self.indexer.close()

    def _with_search(self, reply: Reply, asking: Asking, subject: Subject | None) -> Reply:
        """The passage that answers, or else the reply so far with the nearest passages as its sources."""
        plan, view = asking.plan, asking.turn.view
        # What "I" did or have may be in any note.
        people = [subject.person] if subject and subject.person and not (subject.is_speaker and plan.question) else []
        query = read_query(_question_for(plan, subject), view, people, self._date_order)
        hits = self._searcher.find(query, view, MOST_SOURCES)
        text = reply.text or "Your notes don't say."
        if reply.status is Status.UNKNOWN and _search_may_answer(plan, subject):
            if quoted := self._from_hits(query, hits, asking):
                return quoted
            if subject and _is_diary(subject) and hits and hits[0].about_named:
                text = f"Your notes don't say outright. {found.nearest(hits[0].passage, self._date_order)}"
        sources = best_of([*reply.sources[:1], *(found.source_of(hit.passage, view) for hit in hits)])
        return reply.model_copy(update={"text": text, "sources": sources})

    def _from_hits(self, query: Query, hits: list[Hit], asking: Asking) -> Reply | None:
        view = asking.turn.view
        if (place := found.list_asked_for(query, hits)) and (subject := structure.subject_in(place[0], asking)):
            return lists.read_out(subject, place[1])
        if not (chosen := [hit.passage for hit in found.answering(query, hits, view, asking.speaker)]):
            return None
        sources = (found.source_of(passage, view) for passage in (*chosen, *(hit.passage for hit in hits)))
        return answered([found.spoken(chosen, view, self._date_order)], sources)

    def _with_progress(self, reply: Reply) -> Reply:
        progress = self.indexer.progress()
        if progress.notes_left or (progress.passages_left and reply.status is Status.UNKNOWN):
            return reply.model_copy(update={"text": f"{reply.text} I'm still indexing: {progress}."})
        return reply

    def _subject(self, asking: Asking) -> Subject | None:
        plan, view = asking.plan, asking.turn.view
        files = [plan.file, *view.notes_named(plan.file)] if plan.file else []
        if len(people := view.people_named(plan.person or "")) == 1:
            files.append(people[0].file)
        return next((subject for file in files if (subject := structure.subject_in(file, asking))), None)

    def _people_who_may_have(self, words: str, view: View) -> Sequence[Person]:
        people = view.people()
        if len(people) <= PEOPLE_READ:
            return people
        self.indexer.catch_up()
        if self.indexer.progress().notes_left:
            return people
        files = self.indexer.use(lambda store: store.files_holding(terms_of(with_kinds(words))))
        return [person for person in people if person.file in files]


def _search_may_answer(plan: RetrievalPlan, subject: Subject | None) -> bool:
    """A passage that is merely about the thing must not pass for a yes, or for somebody's taste."""
    if plan.location or plan.ask in (Ask.GIFTS, Ask.NEXT_BIRTHDAY):
        return False
    if subject and _is_diary(subject):
        return True
    return plan.topic not in (*SIDES, Topic.GIFT) and not (plan.ask is Ask.WHETHER and (subject or plan.person))


def _is_diary(subject: Subject) -> bool:
    bullets = (bullet for section in subject.note.outline.sections for bullet in section.bullets)
    long = sum(bullet.text.count(" ") >= SENTENCE_WORDS for bullet in bullets)
    return bool(subject.person) and long >= DIARY_LINES


def _question_for(plan: RetrievalPlan, subject: Subject | None) -> str:
    """A plan from `apply` has no question, so its fields stand for one."""
    name = subject.note.title if subject else plan.person or plan.file
    fields = (name, *plan.location, plan.property, plan.topic, plan.category, plan.item)
    return plan.question or " ".join(filter(None, fields))
