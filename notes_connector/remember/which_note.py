"""What to do when the note that was named is one of several, is missing, or is a person's."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace

from notes_connector.core.descriptions import listed
from notes_connector.core.proposal_forms import to_inbox
from notes_connector.core.proposals import Choice, Proposal, Question, Route
from notes_connector.memory.known_lists import Place
from notes_connector.memory.note_names import (
    distinct_names,
    is_pointer,
)
from notes_connector.memory.scene import Scene
from notes_connector.parse.clauses import Clause
from notes_connector.parse.labels import Role
from notes_connector.remember.clause_items import (
    outside_items,
)
from notes_connector.text.words import capitalised, words_of

MOST_CHOICES = 3
SPEAKER = frozenset({"my", "our", "i", "we", "me"})


def in_one_of(places: Sequence[Place], plan: Callable[[Place], Proposal], waiting: str | None) -> Proposal:
    """The proposal for the one place, or a question that offers them."""
    if len(places) == 1:
        return plan(places[0])
    offered = places[:MOST_CHOICES]
    labels = distinct_names([place.file for place in offered])
    choices = (
        Choice(label=label, plans=tuple(one.to_json() for one in plan(place).plans))
        for label, place in zip(labels, offered, strict=True)
    )
    question = Question(text=f"Do you mean {listed(labels, 'or')}?", choices=tuple(choices), waiting=waiting)
    return Proposal(Route.MEMORY, question=question, sure=False)


def if_meant(place: Place, plan: Callable[[Place], Proposal], waiting: str) -> Proposal:
    yes = Choice(label="Yes", plans=tuple(one.to_json() for one in plan(place).plans))
    question = Question(text=f"Do you mean {place.name}?", choices=(yes, Choice(label="No")), waiting=waiting)
    return Proposal(Route.MEMORY, question=question, sure=False)


def no_such_note(said: str, clause: Clause, scene: Scene) -> Proposal:
    name = capitalised(said)
    remark = f"I can't find a note called {name}. Say “make a note called {name}” to start one."
    return to_inbox(scene.words(clause), remark)


def as_persons(clause: Clause, scene: Scene) -> Clause | None:
    """The clause as one about a person, if its note is theirs or is a part of theirs, as "Tom's gift list" is."""
    span, view = next(iter(clause.all(Role.NOTE)), None), scene.view
    if span is None:
        return None
    name = re.sub(r"(?:['’]s?)?(?: note| page| file)?$", "", span.text)
    owners = [one for one in outside_items(clause, Role.PERSON) if not set(words_of(one.text)) <= SPEAKER]
    if owners and owners[0].end <= span.start <= owners[0].end + len("'s "):
        if view.notes_named(f"{owners[0].text}s {span.text}"):
            return None
        is_part = not clause.first(Role.HEADING) and not is_pointer(span.text)
        instead = replace(span, role=Role.HEADING if is_part else Role.LEAD)
    elif view.people_named(name) and all(map(view.person_at, view.notes_named(span.text))):
        instead = replace(span, role=Role.PERSON, text=name)
    else:
        return None
    return replace(clause, spans=tuple(instead if one is span else one for one in clause.spans))
