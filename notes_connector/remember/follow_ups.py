"""Goes through the last command again with another thing or person, or corrects it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from notes_connector.core.messages import Status
from notes_connector.core.plan_types import parse_plan
from notes_connector.core.plans import Ask, InboxPlan, MemoryPlan, MovePlan, Plan, RemovePlan, RetrievalPlan, TickPlan
from notes_connector.core.proposal_forms import doing, joined
from notes_connector.core.proposals import Proposal
from notes_connector.journal.entries import Entry
from notes_connector.memory.conversation import plans_of
from notes_connector.memory.scene import Scene, Subject
from notes_connector.memory.sections import SIDES, THINGS, read_heading
from notes_connector.parse.meaning import Frame, Intent, Mention
from notes_connector.remember.errands import Errand
from notes_connector.remember.facts import thing_errand, with_people
from notes_connector.remember.items import tidy
from notes_connector.remember.lessons import name_lessons
from notes_connector.remember.links import links_in
from notes_connector.remember.named_places import adding_to, plan_taking_off
from notes_connector.remember.subjects import for_found, for_subject
from notes_connector.text.lexicon import word_set
from notes_connector.text.things import core_of, covers
from notes_connector.text.words import Spans, replace_words, words_of

_REPEATABLE = ("memory", "move", "remove", "tick", "retrieval", "inbox")


@dataclass(frozen=True)
class Earlier:
    """The last command that did or asked something."""

    entry: Entry
    plans: tuple[Plan, ...]


def last_command(scene: Scene) -> Earlier | None:
    for entry in scene.turn.recent:
        if entry.reply and entry.reply.status not in (Status.IGNORED, Status.ERROR) and not entry.context.get("echo"):
            plans = tuple(parse_plan(plan) for plan in plans_of(entry) if plan["type"] in _REPEATABLE)
            return Earlier(entry, plans) if plans and not entry.undone else None
    return None


def subject_of(plan: Plan, scene: Scene) -> Subject | None:
    file, name = getattr(plan, "file", None), getattr(plan, "person", None)
    people = [scene.view.person_at(file)] if file else scene.view.people_named(name) if name else []
    return scene.subject(people[0]) if len(people) == 1 and people[0] else None


def as_added(plan: Plan) -> Plan:
    """A move, as the adding that it came to."""
    if not isinstance(plan, MovePlan):
        return plan
    place = plan.to if plan.to.person or plan.to.file else plan
    return MemoryPlan(person=place.person, file=place.file, location=plan.to.location, item=plan.becomes or plan.item)


def errand_behind(plan: Plan, scene: Scene) -> Errand | None:
    """What a plan did about a person, in terms that suit anyone's note."""
    plan = as_added(plan)
    if isinstance(plan, RetrievalPlan):
        return Errand(action="ask", retrieval=plan, mention=plan.person or "") if plan.person else None
    if not isinstance(plan, MemoryPlan | RemovePlan) or not (subject := subject_of(plan, scene)):
        return None
    if isinstance(plan, MemoryPlan) and plan.property:
        return Errand(property=plan.property, item=plan.item)
    purpose = subject.profile.purpose_at(plan.location)
    has_own_heading = bool(plan.location) and purpose.topic is None
    return Errand(
        action="forget" if isinstance(plan, RemovePlan) else "keep",
        topic=purpose.topic,
        item=plan.item,
        thing=plan.item,
        heading=plan.location[-1] if has_own_heading else None,
        category=purpose.category,
        links=getattr(plan, "links", {}),
    )


def with_other_things(frames: Sequence[Frame], earlier: Earlier, scene: Scene) -> Proposal | None:
    """ "and dates", or "no, I said dates"."""
    frames = [frame for frame in frames if frame.item]
    last = as_added(earlier.plans[-1])
    if not frames or isinstance(last, InboxPlan):
        return None
    if isinstance(last, RetrievalPlan):
        return joined(doing(_asked_of(last, tidy(frame.item or ""))) for frame in frames)
    corrects = frames[0].intent is Intent.FIX_ITEM and bool(earlier.entry.files)
    named = [plan for plan in earlier.plans if isinstance(plan, MemoryPlan) and covers(scene.said, plan.item)]
    last = named[-1] if corrects and named else last  # "pears, not plums"
    # Whoever shared the last thing shares this one.
    alike = [plan for plan in map(as_added, earlier.plans) if getattr(plan, "item", None) == getattr(last, "item", "")]
    proposal = joined(_again(plan, frames, scene) for plan in alike)
    if not corrects and _is_asked(scene) and any(isinstance(plan, MovePlan | RemovePlan) for plan in proposal.plans):
        subject, errand = subject_of(last, scene), errand_behind(last, scene)
        errands = [_with_item(errand, frame, scene) for frame in frames] if errand else []
        return for_subject(_as_questions(errands), subject, scene) if subject and errands else None
    if not corrects:
        return proposal
    kept = [plan for plan in earlier.plans if as_added(plan) not in alike]
    return replace(proposal, plans=(*kept, *proposal.plans), reverses=earlier.entry.command.id)


def with_other_people(frame: Frame, earlier: Earlier, scene: Scene) -> Proposal | None:
    """ "so does Yuki", or "oops, that was for Yuki"."""
    last = subject_of(earlier.plans[-1], scene)
    plans = [plan for plan in earlier.plans if (one := subject_of(plan, scene)) and last and one.file == last.file]
    errands = list(filter(None, (errand_behind(plan, scene) for plan in plans or earlier.plans)))
    people = [(mention, found) for _, mention, found in with_people([frame], scene)] if frame.people else []
    corrects = frame.intent is Intent.FIX_PERSON
    if corrects and len(people) > 1:  # "Yuki, not Tom"
        people = [pair for pair in people if not (last and pair[1].person and pair[1].person.file == last.file)]
    if not errands or not people:
        return None
    worded = replace(scene, said=f"{earlier.entry.command.text} ({scene.said})")
    proposal = joined(for_found(errands, found, mention.words, worded) for mention, found in people)
    if not corrects and _is_asked(scene) and any(isinstance(plan, MovePlan | RemovePlan) for plan in proposal.plans):
        return joined(for_found(_as_questions(errands), found, mention.words, scene) for mention, found in people)
    if not (corrects and earlier.entry.files):
        return proposal
    kept = [plan for plan in earlier.plans if plan not in plans]
    heard = earlier.entry.context.get("heard_as")
    person = people[0][1].person
    lessons = name_lessons(heard, scene.subject(person), scene, spoken=True) if heard and person else ()
    return replace(proposal, plans=(*kept, *proposal.plans), reverses=earlier.entry.command.id, lessons=lessons)


def with_the_namesake(earlier: Earlier, scene: Scene) -> Proposal | None:
    """ "No, the other one", where just one other person has that first name."""
    words = words_of(scene.said)
    if "other" not in words or (last := subject_of(earlier.plans[-1], scene)) is None:
        return None
    first_name = words_of(last.name)[0]
    others = [one for one in scene.view.people_named(first_name) if one.file != last.file]
    spare = word_set("conversation.padding") | word_set("conversation.no") | {"other", "oops", first_name}
    if len(others) != 1 or not set(words) <= spare:
        return None
    return with_other_people(Frame(Intent.FIX_PERSON, (Mention(others[0].name),)), earlier, scene)


def _is_asked(scene: Scene) -> bool:
    """ "What about Tom" may add to a note, but it is too like a question to move or remove a line."""
    return scene.turn.command.text.rstrip().endswith("?") or "about" in words_of(scene.said)[:3]


def _as_questions(errands: Sequence[Errand]) -> list[Errand]:
    plans = (RetrievalPlan(ask=Ask.WHETHER, topic=one.topic, item=one.item, question=one.item) for one in errands)
    return [Errand(action="ask", retrieval=plan) for plan in plans]


def _again(plan: Plan, frames: Sequence[Frame], scene: Scene) -> Proposal:
    subject, errand = subject_of(plan, scene), errand_behind(plan, scene)
    if subject and errand:
        return for_subject([_with_item(errand, frame, scene) for frame in frames], subject, scene)
    assert isinstance(plan, MemoryPlan | RemovePlan | TickPlan)
    file = plan.file or ""
    if isinstance(plan, MemoryPlan):
        heading = plan.location[-1] if plan.location else None
        return doing(*(adding_to(file, replace(frame, heading=heading), scene) for frame in frames))
    intent = Intent.TICK if isinstance(plan, TickPlan) else Intent.FORGET
    return plan_taking_off([replace(frame, intent=intent, note=file) for frame in frames], scene)


def _with_item(errand: Errand, frame: Frame, scene: Scene) -> Errand:
    said = tidy(frame.item or "")
    if errand.property:
        return errand.model_copy(update={"item": said})
    if errand.topic in THINGS or errand.heading:
        return thing_errand(replace(frame, topic=errand.topic), scene).model_copy(
            update={"action": errand.action, "heading": errand.heading}
        )
    item = _with_object(errand.item, said)
    return errand.model_copy(update={"item": item, "thing": "", "links": links_in(item, scene.view)})


def _with_object(statement: str, thing: str) -> str:
    """ "Allergic to nuts" and "shellfish" give "Allergic to shellfish"."""
    spans = Spans(statement)
    words, new = spans.words[: len(core_of(statement).split())], Spans(thing).words
    joints = [at for at, word in enumerate(words[:-1]) if word in word_set("conversation.prepositions")]
    if "about" in words:
        joints = [words.index("about")]
    if new and new[0] in word_set("conversation.prepositions") and joints:
        same = [at for at in joints if words[at] == new[0] or {words[at], new[0]} == {"a", "an"}]
        return f"{spans.text_of(0, (same or joints)[-1])} {thing}".strip()
    return f"{spans.text_of(0, joints[-1] + 1 if joints else len(words) - 1)} {thing}".strip()


def _asked_of(plan: RetrievalPlan, said: str) -> RetrievalPlan:
    question = plan.question or ""
    if plan.ask in (Ask.WHETHER, Ask.WHO) and plan.item:
        item = said if plan.topic in THINGS else _with_object(plan.item, said)
        return plan.model_copy(update={"item": item, "question": replace_words(question, plan.item, item)})
    if plan.topic in SIDES and (meant := read_heading(said)).categories:
        question = replace_words(question, plan.category or "", said)
        return plan.model_copy(update={"category": said, "topic": meant.topic or plan.topic, "question": question})
    return RetrievalPlan(ask=Ask.SEARCH, person=plan.person, file=plan.file if plan.person else None, question=said)
