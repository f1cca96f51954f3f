"""The one way in to answering and search."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from notes_connector.core.messages import Reply, Role, Source, Status
from notes_connector.core.plans import Ask, RetrievalPlan
from notes_connector.memory.census import Depth, census_of
from notes_connector.memory.lapses import are_alike
from notes_connector.memory.sight import Sight
from notes_connector.memory.statement import TASTES, Statement
from notes_connector.parse.labels import Attribute, Change
from notes_connector.recall.answers import found, past, places, structure
from notes_connector.recall.answers.inquiry import MOST_SOURCES, Asking, Subject, answered, best_of, unknown
from notes_connector.recall.index.indexer import Indexer
from notes_connector.recall.search.query import Query, read_query
from notes_connector.recall.search.searcher import Hit, Searcher
from notes_connector.vault.view import View

if TYPE_CHECKING:
    from notes_connector.vault.turn import Turn
    from notes_connector.vault.workspace import Workspace

INDEX_FILE = "search.sqlite3"
DIARY_LINES = 20  # a note with so many whole sentences tells more than its structure shows
SENTENCE_WORDS = 8
AGREEING = 2  # an answer read from a diary stands if search has its line among so many
_NEVER_SEARCHED = (Ask.GIFTS, Ask.NEXT_BIRTHDAY, Ask.MEAL, Ask.OVERDUE, Ask.COMMON)
_NEVER_QUOTED = (*TASTES, Attribute.WISH, Attribute.ALLERGY, Attribute.DIET, Attribute.CONTACT, Attribute.DEATH)
_SETTLED = (Attribute.EMPLOYER, Attribute.JOB, Attribute.HOME, Attribute.PET, Attribute.BIRTHDAY, Attribute.AGE)
_OF_THE_PAST = frozenset({"did", "was", "were", "used", "before", "previous", "previously", "old", "former", "ever"})


class Recall:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._date_order = workspace.settings.date_order
        path = workspace.home.cache_folder(workspace.vault.root) / INDEX_FILE
        self.indexer = Indexer(workspace.vault, path, self._date_order, self._read_people)
        self._searcher = Searcher(self.indexer)

    def answer(self, plan: RetrievalPlan, turn: Turn) -> Reply:
        """From the notes' structure where that settles it, and otherwise by search."""
        now = turn.command.sent_at.astimezone(self._workspace.settings.zone)
        asking = Asking(plan, turn, Sight.of(turn, self._workspace.journal, now.date()), now)
        if plan.ask is Ask.TOLD and not asking.period() and (people := read_query(asking.question, turn.view).people):
            return self.answer(plan.model_copy(update={"ask": Ask.BRIEFING, "file": people[0].file}), turn)
        if plan.ask is Ask.TOLD:
            return past.told(asking, self._workspace.journal)
        subject = self._subject(asking)
        reply = structure.answer(asking, subject)
        if reply.status is not Status.ANSWERED or (plan.question and subject and _is_diary(subject)):
            reply = self._with_progress(self._with_search(reply, asking, subject))
        if unread := asking.sight.unread:
            text = f"{reply.text} I'm still reading your notes on {unread:,} of your people, so there may be more."
            return reply.model_copy(update={"text": text})
        return reply

    def knows(self, question: str, view: View) -> bool:
        """Whether words that seemed meant for another assistant ask about a known person, or what a passage answers."""
        query = read_query(question, view, date_order=self._date_order)
        if not query.is_question:
            return False
        if query.people:
            return True
        query, hits = self._searcher.find(query, view, MOST_SOURCES)
        if query.is_about_someone and query.names:
            return any(hit.about_named for hit in hits)
        if not query.key_terms:
            return False
        quoted = found.answering(query, hits, view, view.owner)
        return bool((quoted and quoted.is_sure) or found.list_asked_for(query, hits))

    def search(self, question: str, view: View, limit: int = MOST_SOURCES) -> list[Source]:
        _, hits = self._searcher.find(read_query(question, view, date_order=self._date_order), view, limit)
        return [found.source_of(hit.passage, view) for hit in hits[:limit]]

    def close(self) -> None:
        self.indexer.close()

    def _with_search(self, reply: Reply, asking: Asking, subject: Subject | None) -> Reply:
        """The passage that answers, or else the reply so far with the nearest passages as its sources."""
        plan, view = asking.plan, asking.turn.view
        # What "I" did or have may be in any note.
        people = [subject.person] if subject and subject.person and not (subject.is_speaker and plan.question) else []
        query = read_query(_question_for(plan, subject), view, people, self._date_order)
        query, hits = self._searcher.find(query, view, MOST_SOURCES)
        nearest = [found.source_of(hit.passage, view) for hit in hits]
        hits = [hit for at, hit in enumerate(hits) if at >= MOST_SOURCES or _still_holds(hit, asking)]
        if not query.speakers and (placed := places.newest_place(asking, [hit.passage for hit in hits])):
            return placed.model_copy(update={"sources": best_of([*placed.sources, *nearest])})
        is_diary = bool(query.speakers or (subject and _is_diary(subject)))
        is_doubtful = _rests_on_a_diary(reply, asking)
        if is_doubtful or (reply.status is Status.UNKNOWN and _search_may_answer(asking, subject, reply, is_diary)):
            searched = self._from_hits(query, hits, asking)
            is_found = searched.status is Status.ANSWERED
            if is_doubtful and (agreed := _cited_by(reply, searched.sources[:1] if is_found else nearest[:AGREEING])):
                return reply.model_copy(update={"sources": best_of([*agreed, *nearest])})
            if is_found:
                return searched
            if is_doubtful or (is_diary and (searched.text or not subject)):
                reply = searched
        sources = best_of([*(() if is_diary and reply.status is Status.UNKNOWN else reply.sources[:1]), *nearest])
        return reply.model_copy(update={"text": reply.text or "Your notes don't say.", "sources": sources})

    def _from_hits(self, query: Query, hits: list[Hit], asking: Asking) -> Reply:
        view = asking.turn.view
        if (place := found.list_asked_for(query, hits)) and (subject := structure.subject_in(place[0], asking)):
            return structure.read_out(subject, place[1])
        if not (quoted := found.answering(query, hits, view, asking.speaker)):
            return unknown()
        if not quoted.is_sure:
            return unknown("Your notes don't say outright.", found.nearest(quoted.passages[0], self._date_order))
        sources = (found.source_of(passage, view) for passage in (*quoted.passages, *(hit.passage for hit in hits)))
        return answered(found.spoken(query, quoted, view, self._date_order), sources)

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
        elif plan.person and not people and plan.ask is Ask.BRIEFING:  # "tell me about Kyoto"
            files += view.notes_named(plan.person)
        return next((subject for file in files if (subject := structure.subject_in(file, asking))), None)

    def _read_people(self) -> bool:
        """A little of the memory's backlog: every note's urgent lines first, for both views of the vault."""
        views = (self._workspace.view(Role.TRUSTED), self._workspace.vault.public)
        return any(census_of(view).work(depth) for depth in (Depth.SKIMMED, Depth.WHOLE) for view in views)


def _rests_on_a_diary(reply: Reply, asking: Asking) -> bool:
    """Whole sentences are easily taken for a taste or a job, so search checks such an answer. A warning stands."""
    return (
        reply.status is Status.ANSWERED
        and asking.plan.ask in (Ask.SECTION, Ask.SEARCH, Ask.WHETHER)
        and asking.attribute not in (Attribute.ALLERGY, Attribute.DIET, Attribute.BIRTHDAY)
        and "allergic" not in reply.text
        and all(source.text.count(" ") >= SENTENCE_WORDS - 2 for source in reply.sources)
    )


def _cited_by(reply: Reply, lines: Sequence[Source]) -> list[Source]:
    return [one for line in lines for one in reply.sources if (one.file, one.line) == (line.file, line.line)]


def _search_may_answer(asking: Asking, subject: Subject | None, reply: Reply, is_diary: bool) -> bool:
    """A passage that is merely about the thing must not pass for a yes, for a taste, or for what is true now."""
    plan, attribute = asking.plan, asking.attribute
    if plan.location or plan.ask in _NEVER_SEARCHED:
        return False
    if is_diary:
        return True
    if plan.ask is Ask.SEARCH or (not subject and plan.ask is Ask.SECTION):
        return True
    if reply.sources or attribute in _NEVER_QUOTED or (plan.ask is Ask.WHETHER and (subject or plan.person)):
        return False
    return not (plan.ask in (Ask.WHO, Ask.COUNT) and attribute in (Attribute.HOME, Attribute.PARTNER, Attribute.PET))


def _still_holds(hit: Hit, asking: Asking) -> bool:
    """A line of someone's note is no answer if it has ended, or gives her home where her job is asked for."""
    person, line = asking.turn.view.person_at(hit.passage.file), hit.passage.line
    if not person or asking.change is Change.PAST or asking.words & _OF_THE_PAST:
        return True
    here = [one for one in asking.sight.dossier(person).statements if one.line == line]
    here = [one for one in here if one.words in hit.passage.text] or here
    asked = Statement(asking.attribute, "")
    is_of_another = asking.attribute in _SETTLED and asking.plan.ask is Ask.SECTION
    return not here or any(
        not one.ended and not (is_of_another and one.attribute is not Attribute.NONE and not are_alike(asked, one))
        for one in here
    )


def _is_diary(subject: Subject) -> bool:
    bullets = (bullet for section in subject.note.outline.sections for bullet in section.bullets)
    long = sum(bullet.text.count(" ") >= SENTENCE_WORDS for bullet in bullets)
    return bool(subject.person) and long >= DIARY_LINES


def _question_for(plan: RetrievalPlan, subject: Subject | None) -> str:
    """A plan from `apply` has no question, so its fields stand for one."""
    name = subject.note.title if subject else plan.person or plan.file
    fields = (name, *plan.location, plan.property, plan.topic, plan.category, plan.item)
    return plan.question or " ".join(filter(None, fields))
