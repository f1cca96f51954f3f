"""Sentences that say where: a list, a named note or heading, the daily note."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from notes_connector.core.descriptions import listed
from notes_connector.core.errors import NotesError
from notes_connector.core.messages import Status
from notes_connector.core.plans import CreatePlan, MemoryPlan, RemovePlan, TickPlan, Topic
from notes_connector.core.proposal_forms import doing, joined, saying, to_inbox
from notes_connector.core.proposals import Choice, Proposal, Question, Route
from notes_connector.memory.conversation import plans_of
from notes_connector.memory.note_names import find_notes
from notes_connector.memory.profile import Fact, bullets_of
from notes_connector.memory.resolver import MOST_CHOICES
from notes_connector.memory.scene import Scene
from notes_connector.memory.sections import SIDES, read_heading
from notes_connector.parse.meaning import Frame, Intent, Mention
from notes_connector.remember.errands import Errand
from notes_connector.remember.facts import plan_facts, with_people
from notes_connector.remember.forgetting import BulletPlan, matching, one_of
from notes_connector.remember.items import thing_of, tidy, with_remarks
from notes_connector.remember.links import links_in
from notes_connector.remember.places import fitting_section, section_called
from notes_connector.remember.subjects import for_found
from notes_connector.text.lexicon import lexicon
from notes_connector.text.names import title_of
from notes_connector.text.things import same_thing
from notes_connector.text.words import capitalised, words_of

SHORT_ITEM_WORDS = 5
MOST_LISTS_SEARCHED = 20


def plan_adding(frames: Sequence[Frame], scene: Scene) -> Proposal:
    frames = [as_persons(frame, scene) for frame in frames]
    if not all(frame.item for frame in frames):
        return to_inbox(scene.said)
    by_note: dict[str | None, list[Frame]] = {}
    for frame in frames:
        by_note.setdefault(frame.note, []).append(frame)
    return joined(_adding(alike, scene) for alike in by_note.values())


def plan_creating(frames: Sequence[Frame], scene: Scene) -> Proposal:
    first = frames[0]
    if not first.note:
        planned = [
            for_found([Errand(action="create")], found, mention.words, scene)
            for _, mention, found in with_people([first] if first.people else [], scene)
        ]
        return joined([*planned, *([to_inbox(scene.said)] if first.item or not planned else [])])
    try:
        file = scene.workspace.vault.note_file(capitalised(tidy(first.note).strip("\"“”'")))
    except NotesError as error:
        return to_inbox(scene.said, str(error), sure=True)
    adding = [adding_to(file, frame, scene).model_copy(update={"create": True}) for frame in frames if frame.item]
    return doing(*adding) if adding else doing(CreatePlan(file=file))


def plan_taking_off(frames: Sequence[Frame], scene: Scene) -> Proposal:
    """Ticks and removals. Where no note is named, the lists in use are searched."""
    frames = [as_persons(frame, scene) for frame in frames]
    first = frames[0]
    if first.intent is Intent.FORGET and not (first.note or first.daily) and (first.people or first.topic):
        return plan_facts(frames, scene)
    if first.daily:
        files = [scene.daily_file(first)]
    elif first.note:
        files = find_notes(first.note, scene.view)
    else:
        people = [found.person for _, _, found in with_people([first] if first.people else [], scene)]
        files = [person.file for person in people if person] or _lists_in_use(scene)
    if first.note and not files:
        return saying(Status.UNKNOWN, f"I can't find a note called {first.note}.")
    return joined(_taking_off(frame, files, scene) for frame in frames)


def as_persons(frame: Frame, scene: Scene) -> Frame:
    """A note that is a person's is named by that person, and with a person, "gift list" is a heading."""
    if not frame.note or lexicon("wording.stand_ins").label(words_of(frame.note)):
        return replace(frame, note=None)
    if frame.people and not frame.heading and (meant := read_heading(frame.note).topic) and not is_own(frame):
        return replace(frame, note=None, topic=meant)
    if scene.view.people_named(frame.note) and not frame.people:
        return replace(frame, note=None, people=(Mention(frame.note),))
    return frame


def is_own(frame: Frame) -> bool:
    return all(mention.words.lower() in ("my", "our", "me", "i") for mention in frame.people)


def adding_to(file: str, frame: Frame, scene: Scene) -> MemoryPlan:
    note, item = scene.view.read(file), _item(frame)
    location: tuple[str, ...] = ()
    if frame.heading:
        location = (note and section_called(note.outline, frame.heading)) or (capitalised(frame.heading),)
    elif note and not frame.daily and len(item.split()) <= SHORT_ITEM_WORDS:
        location = fitting_section(note.outline, item)
    # An item that is there in other words is given in those words, so that it isn't added again.
    there = [fact for fact in bullets_of(note) if not fact.checked and same_thing(item, fact.text)] if note else []
    if there := [fact for fact in there if not frame.heading or fact.location == location]:
        return MemoryPlan(file=file, location=there[0].location, item=there[0].text)
    return MemoryPlan(file=file, location=location, item=item, create=frame.daily)


def _item(frame: Frame) -> str:
    said = frame.item or ""
    if frame.intent is Intent.DICTATE:
        return said
    is_short = len(said.split()) <= SHORT_ITEM_WORDS and not said.lower().startswith("the ")
    return with_remarks(thing_of(said) if is_short else capitalised(tidy(said)), frame)


def _adding(frames: Sequence[Frame], scene: Scene) -> Proposal:
    first = frames[0]

    def to_file(file: str) -> Proposal:
        return doing(*(adding_to(file, frame, scene) for frame in frames))

    if first.daily:
        return to_file(scene.daily_file(first))
    if first.note:
        return in_named_note(first.note, to_file, scene)
    if first.people:
        return _adding_to_people(frames, scene)
    if first.intent is Intent.DICTATE:
        return to_inbox(first.item or scene.said, sure=True)
    if first.heading and len(files := find_notes(first.heading, scene.view)) == 1:
        return doing(*(adding_to(files[0], replace(frame, heading=None), scene) for frame in frames))
    latest = _files_spoken_of(scene)[:1]
    if latest and scene.view.person_at(latest[0]):
        return _adding_to_people(frames, scene) if first.heading else to_inbox(scene.said)
    return to_file(latest[0]) if latest else to_inbox(scene.said)


def in_named_note(said: str, plan: Callable[[str], Proposal], scene: Scene) -> Proposal:
    files = find_notes(said, scene.view) or ([] if said.lower() not in ("list", "the list") else _lists_in_use(scene))
    if len(files) == 1:
        return plan(files[0])
    if not files or len(files) > MOST_CHOICES:
        name = capitalised(said)
        return to_inbox(scene.said, f"I can't find a note called {name}. Say “make a note called {name}” to start one.")
    labels = [file.removesuffix(".md") for file in files]
    choices = (
        Choice(label=label, plans=tuple(one.to_json() for one in plan(file).plans))
        for label, file in zip(labels, files, strict=True)
    )
    text = f"Do you mean {listed(labels, 'or')}?"
    question = Question(text=text, choices=tuple(choices), waiting=scene.said, context={"about": "note"})
    return Proposal(Route.MEMORY, question=question, sure=False)


def _adding_to_people(frames: Sequence[Frame], scene: Scene) -> Proposal:
    planned = []
    for frame, mention, found in with_people(frames, scene):
        item = _item(frame)
        topic = frame.topic or _topic_named(frame, scene)
        links = {} if topic in SIDES else links_in(item, scene.view)
        errand = Errand(topic=topic, item=item, thing=item, heading=frame.heading, links=links)
        planned.append(for_found([errand], found, mention.words, scene))
    return joined(planned)


def _topic_named(frame: Frame, scene: Scene) -> Topic | None:
    """The side in "under Smells in Tom's dislikes", which lies outside both the heading and the item."""
    rest = scene.said.replace(frame.item or "", " ").replace(frame.heading or "\0", " ")
    return topic if (topic := read_heading(rest).topic) in SIDES else None


def _files_spoken_of(scene: Scene) -> list[str]:
    files = (plan.get("file") for entry in scene.turn.recent for plan in plans_of(entry))
    return [file for file in dict.fromkeys(files) if file]


def _lists_in_use(scene: Scene) -> list[str]:
    """The notes of this conversation, the shared lists, and others whose titles say that they are lists."""
    names = [*scene.workspace.settings.shared_lists, "shopping", "todo"]
    named = [file for name in names for file in find_notes(name, scene.view)]
    titled = [file for title, files in scene.view.titles().items() for file in files if _is_list(title, file)]
    today = scene.view.daily_file(scene.today)
    files = dict.fromkeys([*_files_spoken_of(scene), *named, *titled[:MOST_LISTS_SEARCHED], today])
    return [file for file in files if scene.view.read(file)]


def _is_list(title: str, file: str) -> bool:
    return title.endswith("list") or "lists/" in file.lower()


def _taking_off(frame: Frame, files: Sequence[str], scene: Scene) -> Proposal:
    ticks, said = frame.intent is Intent.TICK, thing_of(frame.item or "")
    plain: list[BulletPlan] = []
    likely: list[BulletPlan] = []
    for note in filter(None, map(scene.view.read, files)):
        bullets = [fact for fact in bullets_of(note) if not ticks or fact.checked is not None or len(files) == 1]
        same, near = matching(said, [fact for fact in bullets if not fact.checked])
        if not same:
            same = [fact for fact in bullets if same_thing(said, fact.text)][:1]
        plain += [_bullet_plan(fact, note.file, ticks=ticks) for fact in same]
        likely += [_bullet_plan(fact, note.file, ticks=ticks) for fact in near]
    where = title_of(files[0]) if len(files) == 1 else "your lists"
    return one_of(plain, likely, f"I can't find “{said}” in {where}.")


def _bullet_plan(fact: Fact, file: str, *, ticks: bool) -> BulletPlan:
    return (TickPlan if ticks else RemovePlan)(file=file, location=fact.location, item=fact.text)
