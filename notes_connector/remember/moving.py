""" "No, that's music": moves the last bullet, and learns where such things go."""

from dataclasses import replace

from notes_connector.core.messages import Status
from notes_connector.core.plans import InboxPlan, MemoryPlan, MovePlan, Place, Topic
from notes_connector.core.proposal_forms import doing, saying
from notes_connector.core.proposals import Proposal
from notes_connector.memory.note_names import find_notes
from notes_connector.memory.scene import Scene, Subject
from notes_connector.memory.sections import SIDES, read_heading
from notes_connector.parse.meaning import Frame
from notes_connector.remember.follow_ups import Earlier, as_added, subject_of
from notes_connector.remember.items import thing_of
from notes_connector.remember.lessons import NO_SUBHEADING, heading_lesson
from notes_connector.remember.named_places import adding_to, as_persons, in_named_note, plan_adding
from notes_connector.remember.places import NEW_HEADINGS, place, place_named, section_called
from notes_connector.text.lexicon import lexicon
from notes_connector.text.things import same_thing
from notes_connector.text.words import capitalised


def plan_moving(frame: Frame, earlier: Earlier, scene: Scene) -> Proposal | None:
    frame = as_persons(frame, scene)
    added = [plan for plan in map(as_added, earlier.plans) if isinstance(plan, MemoryPlan | InboxPlan)]
    named = [plan for plan in added if frame.item and same_thing(frame.item, plan.item)]
    heading = frame.heading or frame.category
    if not added or not (heading or frame.note or frame.topic or frame.daily):
        return None
    last = (named or added)[-1]
    if isinstance(last, InboxPlan):
        if not (frame.note or frame.daily or frame.people):
            return None
        proposal = plan_adding([replace(frame, item=last.item)], replace(scene, said=last.item))
        return replace(proposal, reverses=earlier.entry.command.id)
    if last.property:
        return None
    subject = subject_of(last, scene)
    if frame.daily:
        return _to_note(last, scene.daily_file(frame), frame, scene)
    if frame.note and (find_notes(frame.note, scene.view) or not read_heading(frame.note).topic):
        return in_named_note(
            frame.note, lambda file: _to_note(last, file, frame, scene), replace(scene, said=last.item)
        )
    if subject:
        return _within(last, subject, heading or frame.note, frame.topic, scene)
    note = scene.view.read(last.file or "")
    location = heading and note and (section_called(note.outline, heading) or (capitalised(heading),))
    return doing(_move(last, Place(location=location))) if location else None


def _move(plan: MemoryPlan, to: Place) -> MovePlan:
    return MovePlan(person=plan.person, file=plan.file, location=plan.location, item=plan.item, to=to)


def _to_note(plan: MemoryPlan, file: str, frame: Frame, scene: Scene) -> Proposal:
    location = adding_to(file, replace(frame, item=plan.item), scene).location
    return doing(_move(plan, Place(file=file, location=location)))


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
