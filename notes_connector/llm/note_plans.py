"""Turns the LLM's plans for notes into a proposal, if the sentence bears every one of them out."""

from collections.abc import Sequence
from dataclasses import replace
from functools import reduce

from notes_connector.core.plans import MemoryPlan, RemovePlan, TickPlan, Topic
from notes_connector.core.proposal_forms import doing, joined, to_inbox
from notes_connector.core.proposals import Proposal, Route
from notes_connector.llm.context import Briefing
from notes_connector.llm.failures import Ungrounded
from notes_connector.llm.grounding import Sentence
from notes_connector.llm.schemas import Given
from notes_connector.llm.wishes import is_asked_for, phrases
from notes_connector.markdown.outline import Outline
from notes_connector.memory.scene import Subject
from notes_connector.memory.sections import SIDES, Purpose, purpose_within
from notes_connector.remember.filing import Bullet, file_bullet
from notes_connector.remember.forgetting import remove
from notes_connector.remember.links import links_in
from notes_connector.remember.property_values import setting, standard_key
from notes_connector.text.things import detail_words
from notes_connector.text.words import capitalised


def file_plans(plans: Sequence[Given], briefing: Briefing) -> Proposal:
    """Raises Ungrounded."""
    offline, said = briefing.offline, briefing.scene.said
    is_question = said.rstrip().endswith("?") and not (offline.route is Route.MEMORY and offline.sure)
    if is_question or (offline.route is Route.RETRIEVAL and offline.sure):
        raise Ungrounded("a question never changes a note")
    if any(plan["type"] == "inbox" for plan in plans):
        if offline.question or (offline.sure and offline.plans):
            raise Ungrounded("the offline planner has a better place for it")
        return to_inbox(said, sure=True)
    sentence = Sentence(said)
    sentence.excuse(filter(None, briefing.sure.values()))
    proposal = joined([_file(plan, briefing, sentence) for plan in plans])
    sentence.require_nothing_left()
    if offline.sure:
        _require_no_loss(offline, proposal)
    return proposal


def _file(plan: Given, briefing: Briefing, sentence: Sentence) -> Proposal:
    scene = briefing.scene
    subject = briefing.subject(plan["person"]) if "person" in plan else None
    file = subject.file if subject else briefing.note(plan.get("file", ""))
    if subject is None and (person := scene.view.person_at(file or "")):
        subject = scene.subject(person)
    item = plan["item"].strip()
    if plan["type"] != "memory":
        return _taking_off(plan["type"], item, subject, file, sentence)
    if name := plan.get("property"):
        sentence.claim(item)
        if not (
            subject and (standard_key(name) or sentence.has(name)) and (done := setting(subject, name, item, scene))
        ):
            raise Ungrounded("that property wasn't asked for")
        return doing(done)
    if subject:
        return _about_a_person(capitalised(item), plan.get("location", ()), subject, briefing, sentence)
    sentence.claim(item)
    note = scene.view.read(file or "")
    location = _real_location(plan.get("location", ()), [note.outline] if note else [], sentence)
    return doing(MemoryPlan(file=file, location=location, item=capitalised(item)))


def _about_a_person(item: str, path: Sequence[str], subject: Subject, briefing: Briefing, said: Sentence) -> Proposal:
    scene = briefing.scene
    location = _real_location(path, [subject.profile.outline, scene.view.template_outline()], said)
    is_there = subject.profile.outline.find(location)
    purpose = subject.profile.purpose_at(location) if is_there else reduce(purpose_within, location, Purpose())
    if purpose.both_sides and not purpose.topic:
        raise Ungrounded("that heading holds both sides")
    topic = purpose.topic if location else Topic.DETAIL
    said.claim(item, topic)
    if topic is Topic.CONVERSATION:
        item = f"{scene.day_of(scene.said) or scene.today:%Y-%m-%d}: {item}"
    links = {} if topic in SIDES else {w: f for w, f in links_in(item, scene.view).items() if f != subject.file}
    # The offline rules still say whether it is there already, or is a change of mind.
    usual = file_bullet(Bullet(topic or Topic.DETAIL, item, item, links=links), subject, scene)
    match usual.plans:
        case (MemoryPlan() as plan,) if plan.item == item and not _is_noted(plan, subject):
            return replace(usual, plans=(plan.model_copy(update={"location": location}),), alternatives=())
    return usual


def _is_noted(plan: MemoryPlan, subject: Subject) -> bool:
    return any((fact.text, fact.location) == (plan.item, plan.location) for fact in subject.profile.facts)


def _real_location(path: Sequence[str], outlines: Sequence[Outline], sentence: Sentence) -> tuple[str, ...]:
    """A heading that the note or the template has, or that the speaker named. Another gives way to its parent."""
    for depth in range(len(path), 0, -1):
        if section := next(filter(None, (outline.find(path[:depth]) for outline in outlines)), None):
            return (*section.path, *(path[depth:] if all(map(sentence.has, path[depth:])) else ()))
    if not all(map(sentence.has, path)):
        raise Ungrounded("there is no such heading")
    return tuple(path)


def _taking_off(kind: str, item: str, subject: Subject | None, file: str | None, sentence: Sentence) -> Proposal:
    if not is_asked_for(kind, sentence.words) or any(phrases("harmless").find(sentence.words)):
        raise Ungrounded("nobody asked to take anything away")
    sentence.claim(item)
    if kind == "remove" and subject:
        return remove(item, subject)
    if file is None:
        raise Ungrounded("there is no such note")
    return doing((TickPlan if kind == "tick" else RemovePlan)(file=file, item=item))


def _require_no_loss(offline: Proposal, proposal: Proposal) -> None:
    """What the offline planner was sure of may be refiled under another heading, but not dropped or turned."""
    for sure in offline.plans:
        if not isinstance(sure, MemoryPlan):
            continue
        same_note = [p for p in proposal.plans if isinstance(p, MemoryPlan) and p.file == sure.file]
        same_side = [p.item for p in same_note if _side(p) == _side(sure)]
        if not detail_words(sure.item) <= detail_words(" ".join(same_side)):
            raise Ungrounded("a fact was lost, or turned around")


def _side(plan: MemoryPlan) -> Topic | None:
    topic = reduce(purpose_within, plan.location, Purpose()).topic
    return topic if topic in SIDES else None
