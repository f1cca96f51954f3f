"""Turns a question about people into retrieval plans, with each person settled."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import zip_longest
from typing import NamedTuple

from notes_connector.core.plans import Ask, RetrievalPlan, Topic
from notes_connector.core.proposal_forms import doing
from notes_connector.core.proposals import Proposal
from notes_connector.core.regexes import regex
from notes_connector.memory.family import THE_OWNER
from notes_connector.memory.kinship import family_of
from notes_connector.memory.resolver import is_pronoun, last_spoken_of
from notes_connector.memory.scene import Scene
from notes_connector.memory.statement import LOANS
from notes_connector.memory.ties import FORMER, role_at
from notes_connector.parse.clauses import Clause, Span
from notes_connector.parse.excuses import EMPTY, unlisted, words_between
from notes_connector.parse.labels import Attribute, Intent, Role
from notes_connector.recall.answers.open_tasks import tasks_to_come
from notes_connector.recall.note_questions import ask_of_notes
from notes_connector.text.lexicon import word_set
from notes_connector.text.things import detail_words
from notes_connector.text.words import is_common, words_of

ASKS = {
    Intent.ASK_WHETHER: Ask.WHETHER,
    Intent.ASK_WHAT: Ask.SECTION,
    Intent.ASK_WHO: Ask.WHO,
    Intent.ASK_COUNT: Ask.COUNT,
    Intent.ASK_COMMON: Ask.COMMON,
    Intent.ASK_COMPARE: Ask.COMPARE,
    Intent.ASK_BIRTHDAYS: Ask.NEXT_BIRTHDAY,
    Intent.ASK_GIFTS: Ask.GIFTS,
    Intent.ASK_MEAL: Ask.MEAL,
    Intent.ASK_BRIEFING: Ask.BRIEFING,
    Intent.ASK_OVERDUE: Ask.OVERDUE,
    Intent.ASK_DAY: Ask.DAY,
    Intent.ASK_TOLD: Ask.TOLD,
    Intent.ASK_SEARCH: Ask.SEARCH,
}
_PREDICATES = (Attribute.NONE, Attribute.HEALTH, Attribute.HABIT)
_WHO = regex(r"(?i)\bwho(?:['’]?s)?\b")
_WHO_WORKS_UNDER = regex(r"(?i)who (?:works (?:for|under)|reports to) ")
_OF_A_DAY = frozenset({"what", "did", "was", "were", "i", "we", "do", "doing", "get", "up", "to", "happened", "on"})
_WORD = regex(r"[^\W\d_]+")
_TOPICS = {Attribute.LIKE: Topic.LIKE, Attribute.DISLIKE: Topic.DISLIKE, Attribute.WISH: Topic.GIFT}
_TOGETHER = (Ask.MEAL, Ask.COMMON, Ask.COMPARE)
_OF_EVERYONE = (Ask.WHO, Ask.COUNT, Ask.NEXT_BIRTHDAY, Ask.COMPARE, Ask.OVERDUE, Ask.DAY, Ask.TOLD)
_WITH_THE_SPEAKER = (Attribute.CONTACT, Attribute.GAVE, Attribute.GOT, Attribute.LENT, Attribute.BORROWED)


class Meant(NamedTuple):
    name: str
    file: str | None
    relative: str | None = None  # the one meant is this person's relative
    is_speaker: bool = False


def asking(clause: Clause, scene: Scene) -> Proposal:
    """The handler of every question about people, days and the vault at large."""
    clause = _with_role_as_item(_with_every_name(clause, scene))
    plan = _plan(clause, scene)
    if clause.people and _WHO_WORKS_UNDER.fullmatch(clause.message, clause.start, clause.people[0].start):
        plan = plan.model_copy(update={"attribute": Attribute.RELATION, "item": "reports"})
    ask, attribute = plan.ask, clause.attribute
    named = [span for span in clause.people if not _is_the_speaker(span)]
    is_of_a_note = ask in (Ask.SECTION, Ask.WHO) and not named and attribute in (Attribute.NONE, Attribute.PROPERTY)
    is_of_a_note |= ask is Ask.WHETHER and not named and attribute is Attribute.LIKE  # "did I like Emma"
    if (ask is Ask.SEARCH or is_of_a_note) and (of_notes := ask_of_notes(clause, scene)):
        return of_notes
    if ask is Ask.DAY and not named and (tasks := tasks_to_come(clause, scene)):
        return tasks
    if ask in (Ask.OVERDUE, Ask.DAY) or (
        ask in _OF_EVERYONE and not named and not (ask is Ask.COMPARE and clause.people)
    ):
        return doing(plan)
    if ask is Ask.SEARCH and (len(named) != 1 or not _is_known(named[0], scene)):
        return doing(plan)
    if named and (
        (ask not in _TOGETHER and attribute not in (Attribute.RELATION, Attribute.PARTNER)) or ask is Ask.TOLD
    ):
        clause = replace(clause, spans=tuple(span for span in clause.spans if not _is_the_speaker(span)))
    people = _people(clause, scene)
    if ask is Ask.MEAL and not people and (guests := last_spoken_of(scene.turn, plural=True)).sure:
        people = [Meant(one.name, one.file) for one in guests.candidates]
    if not people or (people[0].is_speaker and attribute in _WITH_THE_SPEAKER and len(people) == 1):
        is_of_everyone = (
            attribute is not Attribute.NONE
            and ask in (Ask.SECTION, Ask.WHETHER)
            and (people or plan.item or plan.other or attribute in LOANS)
        )
        return doing(plan.model_copy(update={"ask": Ask.WHO if is_of_everyone else Ask.SEARCH}))
    ask = _of_people(plan, len(people))
    if ask is Ask.COMMON and len(people) == 1:
        people.append(Meant(_speaker(scene), None))
    first, *rest = people
    plan = plan.model_copy(update={"ask": ask})
    if ask in _TOGETHER:
        first, *rest = sorted(people, key=lambda one: one.relative is None)
        return doing(_about(plan, first).model_copy(update={"company": tuple(one.file or one.name for one in rest)}))
    if len(rest) == 1 and attribute in (Attribute.RELATION, Attribute.PARTNER) and not plan.other:
        first, second = (rest[0], first) if first.is_speaker else (first, rest[0])
        return doing(_about(plan, first).model_copy(update={"other": second.name}))
    return doing(*(_about(plan, one) for one in people))


def _of_people(plan: RetrievalPlan, count: int) -> Ask:
    """What is asked, now that it is known to be of so many people."""
    said = set(words_of(plan.question or ""))
    if plan.ask is Ask.TOLD and not plan.when:
        return Ask.BRIEFING
    if count > 1 and plan.ask in (Ask.SECTION, Ask.WHO) and said & {"common", "both"}:
        return Ask.COMMON
    if count == 2 and plan.attribute == Attribute.AGE and said & {"older", "younger"}:
        return Ask.COMPARE
    return Ask.SECTION if plan.ask is Ask.WHO else plan.ask


def searching(scene: Scene) -> Proposal:
    return doing(RetrievalPlan(ask=Ask.SEARCH, question=scene.said))


def _with_every_name(clause: Clause, scene: Scene) -> Clause:
    """A known name that the parser took for a thing, or missed. No guest may be left out of a meal."""
    is_of_several = ASKS[clause.intent] in _TOGETHER
    if not is_of_several and (
        clause.intent is not Intent.ASK_WHAT or any(not _is_the_speaker(one) for one in clause.people)
    ):
        return clause
    for word in _WORD.finditer(clause.message, clause.start, clause.end):
        people = scene.view.people_named(word[0])
        over = [span for span in clause.spans if span.start <= word.start() < span.end]
        is_free = all(
            span.text == word[0] and (span.role is Role.ITEM or (is_of_several and span.role is Role.OTHER))
            for span in over
        )
        if is_of_several and over and _is_a_row_of_names(over[0], scene):
            parts = _WORD.finditer(clause.message, over[0].start, over[0].end)
            clause = clause.with_spans(*(Span(Role.PERSON, *one.span(), one[0]) for one in parts), without=over)
        is_a_name = (word[0].istitle() and word.start() > clause.start) or not is_common(word[0].lower())
        if people and is_free and is_a_name and people[0].name != scene.view.owner:
            clause = clause.with_spans(Span(Role.PERSON, *word.span(), word[0]), without=over)
    return clause


def _is_a_row_of_names(span: Span, scene: Scene) -> bool:
    """Speech has no commas: "ravi mina and joe"."""
    named = [scene.view.people_named(word) for word in span.text.split()]
    return len(named) > 1 and all(named) and not scene.view.people_named(span.text) and named[0] != named[1]


def _with_role_as_item(clause: Clause) -> Clause:
    """In "who is Tom's wife" and "who is my boss" the role is what is asked, however it was marked."""
    last = clause.all(Role.PERSON, Role.RELATIVE)[-1:]
    twice = [one for one in clause.all(Role.RELATIVE) if any(_overlap(one, item) for item in clause.all(Role.ITEM))]
    items = [item for item in clause.all(Role.ITEM) if any(_overlap(one, item) for one in twice)]
    clause = clause.with_spans(without=twice if clause.attribute is Attribute.RELATION else items)
    if clause.attribute is not Attribute.RELATION or clause.items or not last or clause.intent is Intent.ASK_WHETHER:
        return clause
    span, (owner, _, rest) = last[0], last[0].text.partition(" ")
    if span.role is Role.RELATIVE:
        marked = [replace(span, role=Role.ITEM)]
    elif (
        owner.lower() in word_set("people.possessives")
        and (role := role_at(words_of(rest)))
        and role[1] == len(words_of(rest))
    ):
        marked = [
            Span(Role.PERSON, span.start, span.start + len(owner), owner),
            Span(Role.ITEM, span.end - len(rest), span.end, rest),
        ]
    else:
        return clause
    return replace(clause, spans=tuple(one for old in clause.spans for one in (marked if old is span else [old])))


def _overlap(one: Span, other: Span) -> bool:
    return one.start < other.end and other.start < one.end


def _plan(clause: Clause, scene: Scene) -> RetrievalPlan:
    other = clause.first(Role.OTHER)
    person = scene.find(other).person if other else None
    return RetrievalPlan(
        ask=Ask.DAY if _is_of_a_whole_day(clause) else ASKS[clause.intent],
        question=scene.words(clause),
        attribute=clause.attribute,
        change=clause.change,
        topic=_TOPICS.get(clause.attribute),
        item=" ".join(filter(None, [" and ".join(_things(clause)), clause.first(Role.QUALIFIER)])) or None,
        property=clause.first(Role.PROPERTY),
        category=clause.first(Role.CATEGORY),
        when=clause.first(Role.WHEN),
        other=person.name if person else other,
    )


def _is_of_a_whole_day(clause: Clause) -> bool:
    """A search that has a day and nothing to look for."""
    if clause.intent is not Intent.ASK_SEARCH or not (when := clause.first(Role.WHEN)):
        return False
    return set(words_of(clause.text)) - set(words_of(when)) <= _OF_A_DAY


def _things(clause: Clause) -> list[str]:
    """Of "I've a spare ticket, who likes opera", only the opera. Where nothing is marked, the whole predicate."""
    who = [found.end() for found in _WHO.finditer(clause.message, clause.start, clause.end)]
    start = who[-1] if who and clause.intent is Intent.ASK_WHO else clause.start
    marked = clause.all(Role.ITEM) or clause.all(Role.OLD)
    is_a_predicate = clause.attribute in _PREDICATES or (clause.attribute is Attribute.HOME and " with " in clause.text)
    is_checked = clause.intent is Intent.ASK_WHETHER and (is_a_predicate or clause.attribute is Attribute.JOB)
    if is_checked and marked and _asks_more(clause, marked):
        marked, is_a_predicate = (), True
    if marked or not is_a_predicate or clause.intent not in (Intent.ASK_WHETHER, Intent.ASK_WHO):
        return [span.text for span in [one for one in marked if one.start >= start] or marked]
    start = max([start, *(span.end for span in clause.all(Role.PERSON, Role.RELATIVE))])
    return [clause.message[start : clause.end].strip(" ,.?!")] if start > clause.start else []


def _asks_more(clause: Clause, marked: Sequence[Span]) -> bool:
    """That he does photography is no yes to "has he earned money from his photography". A verb alone adds nothing."""
    start = max([clause.start, *(span.end for span in clause.people if span.end <= marked[0].start)])
    idle = word_set("recall/questions.framing") | word_set("recall/claims.idle") | word_set("statements.changing")

    def details(first: int, last: int) -> frozenset[str]:
        said = words_of(words_between(clause, first, last, without=clause.spans))
        return detail_words(" ".join(word for word in unlisted(said, [*EMPTY, "speech.emphasis"]) if word not in idle))

    return len(details(start, marked[0].start)) > 1 or bool(details(marked[-1].end, clause.end))


def _about(plan: RetrievalPlan, one: Meant) -> RetrievalPlan:
    return plan.model_copy(update={"person": one.name, "file": one.file, "relative": one.relative})


def _people(clause: Clause, scene: Scene) -> list[Meant]:
    """Relatives who have no notes are found here, since the resolver knows only people who have."""
    people: list[Meant] = []
    relatives = clause.all(Role.RELATIVE)
    for span, following in zip_longest(clause.people, clause.people[1:]):
        owner, _, role = span.text.partition(" ")
        role = role or next((one.text for one in relatives if one.start == span.end + 1), "")
        role = role or "".join(words_of(clause.message[span.end : clause.end])[:1])
        if people and is_pronoun(owner) and role_at(words_of(role)) and not people[-1].relative:
            people.append(people[-1]._replace(relative=role))  # "my sister and her husband"
            continue
        meant = _without_a_note(span, scene)
        if not meant and _is_the_speaker(span):
            person = scene.find("I").person
            meant = [
                Meant(person.name, person.file, is_speaker=True)
                if person
                else Meant(_speaker(scene), None, is_speaker=True)
            ]
        meant = meant or [Meant(one.name, one.file) for one in scene.people(replace(clause, spans=(span,)))]
        own = [one for one in relatives if one.start >= span.end and not (following and one.start > following.start)]
        people += [Meant(one.name, one.file, own[-1].text) if own and not one.relative else one for one in meant]
    return list(dict.fromkeys(people))


def _without_a_note(span: Span, scene: Scene) -> list[Meant]:
    """ "Raj", whom only Priya's note names, or "my niece", or "my cousins"."""
    said, view = span.mention, scene.view
    words = words_of(said)
    if _is_the_speaker(span) or is_pronoun(said) or not words or view.people_named(said):
        return []
    mine = words[0] in word_set("people.possessives")
    if (role := role_at(words, int(mine))) and role[1] == len(words):
        is_several = words[-1] in ("children", "twins", "kids") or (
            words[-1][-1] == "s" and not role_at([f"{words[-1]}s"])
        )
        if span.means or (scene.find(said).candidates and not is_several):
            return []
        kin = family_of(view, [role[0]]).of(THE_OWNER, role[0])
        return [Meant(_speaker(scene), None, " ".join(words[mine:]))] if kin or mine else []
    # A relative's own name comes before another person's that merely sounds like it.
    for name in () if view.people_named(said.removesuffix("s")) else dict.fromkeys([said, said.removesuffix("s")]):
        named = family_of(view, words=words_of(name)[:1]).named(name)
        if hosts := [(one, host) for one in named if (host := view.person_at(one.host))]:
            return [Meant(host.name, host.file, one.name) for one, host in hosts]
    return []


def _is_known(span: Span, scene: Scene) -> bool:
    """A search never stops to ask who is meant."""
    return bool(span.means or _without_a_note(span, scene))


def _is_the_speaker(span: Span) -> bool:
    said = words_of(span.mention)
    is_only_that = all(word in FORMER or word == "new" for word in said[1:])  # "my old", before a role
    return (
        span.role is Role.PERSON
        and is_only_that
        and bool(said)
        and said[0] in word_set("people.self") | {"we", "us", "our"}
    )


def _speaker(scene: Scene) -> str:
    sender = scene.turn.command.sender
    return sender.name if sender.role == "member" else scene.view.owner
