"""Turns a question into a retrieval plan, with its person settled."""

from collections.abc import Sequence
from dataclasses import replace

from notes_connector.core.plans import Ask, RetrievalPlan, Topic
from notes_connector.core.proposal_forms import doing, joined
from notes_connector.core.proposals import Proposal
from notes_connector.memory.note_names import find_notes
from notes_connector.memory.resolver import is_pronoun
from notes_connector.memory.scene import Scene
from notes_connector.memory.sections import read_heading
from notes_connector.parse.meaning import Frame, Intent
from notes_connector.remember.errands import Errand
from notes_connector.remember.facts import with_people, with_things_named
from notes_connector.remember.items import tidy
from notes_connector.remember.named_places import as_persons
from notes_connector.remember.subjects import for_found
from notes_connector.text.words import words_of

ASKS = {
    Intent.ASK_WHETHER: Ask.WHETHER,
    Intent.ASK_LIST: Ask.SECTION,
    Intent.ASK_WHO: Ask.WHO,
    Intent.ASK_PROPERTY: Ask.SECTION,
    Intent.ASK_NEXT_BIRTHDAY: Ask.NEXT_BIRTHDAY,
    Intent.ASK_GIFTS: Ask.GIFTS,
    Intent.ASK_NOTE: Ask.SECTION,
    Intent.ASK_BRIEFING: Ask.BRIEFING,
    Intent.ASK_LAST_TALK: Ask.LAST_TALK,
    Intent.ASK_TOLD: Ask.TOLD,
    Intent.ASK_SEARCH: Ask.SEARCH,
}
_OF_NOBODY = (Ask.WHO, Ask.NEXT_BIRTHDAY, Ask.TOLD)


def plan_asking(frames: Sequence[Frame], scene: Scene) -> Proposal:
    frames = [as_persons(frame, scene) for frame in with_things_named(frames, scene)]
    first = frames[0]
    ask = ASKS[first.intent]
    if ask in _OF_NOBODY:
        return joined(doing(_plan(frame, scene)) for frame in frames)
    if first.intent is Intent.ASK_NOTE and (first.note or first.daily):
        return doing(_reading_out(first, scene))
    people = list(with_people(frames[:1] if ask is Ask.SEARCH else frames, scene))
    if ask is not Ask.WHETHER or len({found for _, _, found in people}) > 1:
        people = [one for one in people if words_of(one[1].words) not in (("i",), ("me",), ("we",))] or people
    if ask is Ask.SEARCH and (len(people) > 1 or not first.people or _is_of_the_speaker(people[0][1].words)):
        return searching(scene)
    planned = []
    for frame, mention, found in people:
        if not (found.candidates or found.new_name or is_pronoun(mention.words)):
            return searching(scene)
        plan = _search(scene) if mention.relative else _plan(frame, scene)
        if ask is Ask.SEARCH and not found.candidates:
            return searching(scene)
        errand = Errand(action="ask", retrieval=plan, mention=mention.words)
        planned.append(for_found([errand], found, mention.words, scene))
    return joined(planned)


def searching(scene: Scene) -> Proposal:
    return doing(_search(scene))


def _search(scene: Scene) -> RetrievalPlan:
    return RetrievalPlan(ask=Ask.SEARCH, question=scene.said)


def _is_of_the_speaker(said: str) -> bool:
    """ "Where did I park" is about the whole vault, not the owner's note."""
    return words_of(said) in (("i",), ("my",), ("me",), ("we",), ("our",))


def _plan(frame: Frame, scene: Scene) -> RetrievalPlan:
    ask = ASKS[frame.intent]
    if frame.intent is Intent.ASK_NOTE:
        meant = read_heading(frame.heading or "").topic or frame.topic
        if meant or not frame.heading:
            frame, ask = replace(frame, topic=meant, heading=None), Ask.SECTION if meant else Ask.BRIEFING
    if ask is Ask.SEARCH or (ask in (Ask.WHETHER, Ask.WHO) and not frame.item):
        return _search(scene)
    is_of_birthdays = (
        ask is Ask.WHO and frame.topic is Topic.DETAIL and {"birthday", "born"} & set(words_of(scene.said))
    )
    return RetrievalPlan(
        ask=ask,
        question=scene.said,
        location=(frame.heading,) if frame.heading else (),
        property="birthday" if is_of_birthdays else frame.property,
        topic=frame.topic,
        category=frame.category,
        item=" ".join(tidy(part) for part in (frame.item, frame.qualifier) if part) or None,
    )


def _reading_out(frame: Frame, scene: Scene) -> RetrievalPlan:
    files = [scene.daily_file(frame)] if frame.daily else find_notes(frame.note or "", scene.view)
    if len(files) != 1:
        return _search(scene)
    return RetrievalPlan(file=files[0], location=(frame.heading,) if frame.heading else (), question=scene.said)
