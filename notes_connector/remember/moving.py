""" "No, that's music": moves the last bullet, and learns where such things go."""

from dataclasses import replace

from notes_connector.core.messages import Status
from notes_connector.core.plan_types import parse_plan
from notes_connector.core.plans import InboxPlan, MemoryPlan, MovePlan, Place, Plan, Topic
from notes_connector.core.proposal_forms import doing, saying
from notes_connector.core.proposals import Proposal
from notes_connector.memory.conversation import last_entry, plans_of
from notes_connector.memory.list_items import section_called
from notes_connector.memory.note_names import find_notes, periodic_note
from notes_connector.memory.scene import Scene, Subject
from notes_connector.memory.sections import SIDES, read_heading
from notes_connector.parse.clauses import Clause, Span
from notes_connector.parse.labels import Intent, Role
from notes_connector.remember.bullet_text import thing_of
from notes_connector.remember.facts import TOPICS
from notes_connector.remember.heading_choice import NEW_HEADINGS, place, place_named
from notes_connector.remember.lessons import NO_SUBHEADING, heading_lesson
from notes_connector.remember.named_notes import add, adding_to
from notes_connector.text.lexicon import lexicon
from notes_connector.text.things import same_thing
from notes_connector.text.words import capitalised


def move_last(clause: Clause, scene: Scene) -> Proposal | None:
    entry = last_entry(scene.turn)
    plans = (
        [parse_plan(plan) for plan in plans_of(entry) if plan["type"] in ("memory", "move", "inbox")] if entry else []
    )
    added = [plan for plan in map(_as_added, plans) if isinstance(plan, MemoryPlan | InboxPlan)]
    named = [plan for plan in added if any(same_thing(item, plan.item) for item in clause.items)]
    heading, note = clause.first(Role.HEADING) or clause.first(Role.CATEGORY), clause.first(Role.NOTE)
    topic, is_elsewhere = TOPICS.get(clause.attribute), clause.all(Role.NOTE, Role.DAILY)
    if not (entry and added and (heading or topic or is_elsewhere)):
        return None
    last = (named or added)[-1]
    if isinstance(last, InboxPlan):
        request = replace(clause, intent=Intent.DICTATE).with_spans(without=clause.all(Role.ITEM))
        filed = add(request.reworded(clause.end, clause.end, [Span(Role.ITEM, 0, len(last.item), last.item)]), scene)
        return replace(filed, reverses=entry.command.id) if isinstance(filed, Proposal) else None
    if last.property:
        return None
    files = [periodic_note(clause, scene)] if clause.all(Role.DAILY) else find_notes(note, scene.view) if note else []
    if len(files) == 1 and files[0]:
        location = adding_to(files[0], last.item, clause.first(Role.HEADING), scene).location
        return doing(_move(last, Place(file=files[0], location=location)))
    if note and not read_heading(note).topic:
        return saying(Status.UNKNOWN, f"I can't tell which note {note} is, so “{last.item}” stays where it is.")
    if subject := _subject_of(last, scene):
        return _within(last, subject, heading or note, topic, scene)
    there = scene.view.read(last.file or "")
    if not (heading and there):
        return None
    section = section_called(there.outline, heading)
    return doing(_move(last, Place(location=section.path if section else (capitalised(heading),))))


def _as_added(plan: Plan) -> Plan:
    """A move, as the adding that it came to."""
    if not isinstance(plan, MovePlan):
        return plan
    place = plan.to if plan.to.person or plan.to.file else plan
    return MemoryPlan(person=place.person, file=place.file, location=plan.to.location, item=plan.becomes or plan.item)


def _subject_of(plan: MemoryPlan, scene: Scene) -> Subject | None:
    people = [scene.view.person_at(plan.file)] if plan.file else scene.view.people_named(plan.person or "")
    return scene.subject(people[0]) if len(people) == 1 and people[0] else None


def _move(plan: MemoryPlan, to: Place) -> MovePlan:
    return MovePlan(person=plan.person, file=plan.file, location=plan.location, item=plan.item, to=to)


def _within(plan: MemoryPlan, subject: Subject, heading: str | None, topic: Topic | None, scene: Scene) -> Proposal:
    was = subject.profile.purpose_at(plan.location)
    heading = heading and thing_of(heading)
    meant = read_heading(heading or "")
    if meant.topic in SIDES and was.topic in SIDES and not lexicon("conversation.sides").labels(heading or ""):
        meant = replace(meant, topic=was.topic)  # "that's a hobby" says what it is, not that she likes it
    topic = meant.topic or topic or was.topic
    if heading and (meant.topic not in SIDES or meant.categories):
        location = place_named(subject.profile, scene.template, heading, topic, plan.item)
    else:
        category = next(iter(was.categories), None)
        location = place(subject.profile, scene.template, topic or Topic.DETAIL, plan.item, category)
    if location == plan.location and meant.topic is was.topic and topic in SIDES and not meant.categories:
        location = place(subject.profile, scene.template, topic, plan.item)  # "just likes"
    if location == plan.location:
        return saying(Status.DUPLICATE, f"“{plan.item}” is under {' > '.join(location[-2:])} already.")
    proposal = doing(_move(plan, Place(location=location)))
    # Which side one person is on says nothing about anyone else.
    if was.topic is None or (topic in SIDES and topic is not was.topic):
        return proposal
    taught = heading or NEW_HEADINGS[topic or was.topic]
    if topic is was.topic and meant.topic in SIDES and not meant.categories:
        taught = NO_SUBHEADING
    return replace(proposal, lessons=(heading_lesson(plan.item, was.topic, taught),))
