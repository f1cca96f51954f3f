"""Sentences that say where: a list, a note, a heading, or the note of a day."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace

from notes_connector.core.descriptions import listed
from notes_connector.core.encoder import shared_encoder
from notes_connector.core.errors import NotesError
from notes_connector.core.plans import CreatePlan, MemoryPlan, Plan, TickPlan
from notes_connector.core.proposal_forms import doing, joined, to_inbox
from notes_connector.core.proposals import Choice, Proposal, Question, Route
from notes_connector.markdown.outline import Outline
from notes_connector.memory import list_items
from notes_connector.memory.list_items import Fit, Location, Place, is_finished, items_of, purpose_of, section_called
from notes_connector.memory.note_names import (
    distinct_names,
    files_spoken_of,
    is_pointer,
    names_a_period,
    periodic_note,
    title_key,
    words_outside,
)
from notes_connector.memory.scene import Scene
from notes_connector.parse.clauses import Clause, Span
from notes_connector.parse.labels import Intent, Role
from notes_connector.remember import facts
from notes_connector.remember.daily_notes import outline_of, remarks_heading
from notes_connector.remember.links import links_in
from notes_connector.text.names import title_of
from notes_connector.text.words import capitalised, words_of
from notes_connector.vault.confinement import valid_name

MOST_CHOICES = 3
FITS = 0.3  # how like an aisle's heading and items a thing must be to go there
ITEMS_COMPARED = 6
MOST_SECTIONS_COMPARED = 15
_PLACES = (Role.NOTE, Role.DAILY, Role.HEADING)
_MARKER = re.compile(r"^\s*(?:[-*+•–◦▪☐]\s*(?:\[ ?\])?|\d{1,3}[.)]\s|\[ ?\])\s*")
_SMALL_WORDS = frozenset({"a", "an", "the", "to", "for", "of", "and", "in", "on", "at", "from", "with"})


def add(clause: Clause, scene: Scene) -> Proposal | None:
    """Also for dictation, which is never parted into items."""
    said, heading = clause.first(Role.NOTE), clause.first(Role.HEADING)
    if not clause.items and "\n" not in clause.text:
        return None
    if said and (about := as_persons(clause, scene)):
        return facts.under_heading(about, scene)
    places = list_items.lists_called(said, scene) if said else []
    is_dated = clause.first(Role.DAILY) or (not said and not _kind(clause) and _outside_items(clause, Role.WHEN))
    if (is_dated and not places) or (said and not places and names_a_period(said, scene)):
        file = periodic_note(clause, scene)
        return (
            _to_place(Place(file), clause, scene)
            if file
            else to_inbox(scene.words(clause), "I can't tell which day that is.")
        )
    if said and places:
        return in_one_of(places, lambda place: _to_place(place, clause, scene), scene.words(clause))
    if said and not is_pointer(said) and not list_items.names_a_list(said):
        return no_such_note(said, clause, scene)
    if (said and "list" in said.lower()) or (said and not is_pointer(said)) or _kind(clause):
        return _to_usual_list(clause, scene)
    if _outside_items(clause, Role.PERSON):
        return facts.under_heading(clause, scene)
    if clause.intent is Intent.DICTATE and not heading:
        return to_inbox(_whole(clause), sure=True)
    if (
        heading
        and len(places := list_items.lists_called(heading, scene)) == 1
        and not _has_heading(files_spoken_of(scene)[:1], heading, scene)
    ):
        return _to_place(
            places[0], replace(clause, spans=tuple(one for one in clause.spans if one.role is not Role.HEADING)), scene
        )
    latest = [file for file in files_spoken_of(scene)[:1] if file != scene.view.inbox_file]
    if latest and scene.view.person_at(latest[0]):
        return facts.under_heading(clause, scene) if heading else None
    return _to_place(Place(latest[0]), clause, scene) if latest else None


def create(clause: Clause, scene: Scene) -> Proposal | None:
    said = clause.first(Role.NOTE)
    if clause.first(Role.DAILY) or (
        said and names_a_period(said, scene) and not set(words_of(said)) <= {"journal", "diary", "log"}
    ):
        file = periodic_note(clause, scene)
        return add(clause, scene) if clause.items else doing(CreatePlan(file=file)) if file else None
    if not said:
        people = scene.people(clause, writing=True) if clause.people else []
        made = [doing(CreatePlan(person=person.name, file=person.file)) for person in people]
        return joined([*made, *([facts.under_heading(clause, scene)] if clause.items else [])]) if made else None
    is_list = list_items.names_a_list(said) or "list" in words_of(words_outside(clause, Role.ITEM))
    there = [place for place in list_items.lists_called(said, scene) if title_key(place.name) == title_key(said)]
    title = capitalised(said.strip(" \"“”'."))
    try:
        place = there[0] if there else Place(_file_for(_as_title(title) if is_list else title, scene))
    except NotesError as error:
        return to_inbox(scene.words(clause), str(error), sure=True)
    adding = _to_place(place, clause, scene, as_list=is_list).plans if clause.items or "\n" in clause.text else ()
    alias = title if not there and valid_name(title) != title else None
    return doing(*([CreatePlan(file=place.file, alias=alias)] if alias or not adding else []), *adding)


def adding_to(file: str, item: str, heading: str | None, scene: Scene) -> MemoryPlan:
    """One line for a note that isn't a person's, under this heading or the one that suits."""
    note, outline = scene.view.read(file), outline_of(file, scene)
    is_list = list_items.is_list(note) if note else list_items.names_a_list(title_of(file))
    return _plan(Place(file), outline, item, heading, is_list=is_list and not scene.view.periods.of(file))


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


def no_such_note(said: str, clause: Clause, scene: Scene) -> Proposal:
    name = capitalised(said)
    return to_inbox(
        scene.words(clause), f"I can't find a note called {name}. Say “make a note called {name}” to start one."
    )


def as_persons(clause: Clause, scene: Scene) -> Clause | None:
    """The clause as one about a person, if its note is theirs or is a part of theirs, as "Tom's gift list" is."""
    (span, *_), view = clause.all(Role.NOTE), scene.view
    name = re.sub(r"(?:['’]s?)?(?: note| page| file)?$", "", span.text)
    owners = [
        one
        for one in _outside_items(clause, Role.PERSON)
        if not set(words_of(one.text)) <= {"my", "our", "i", "we", "me"}
    ]
    if owners and not span.start <= owners[0].start < span.end:
        if view.notes_named(f"{owners[0].text}s {span.text}") or list_items.kind_of(span.text) == list_items.SHOPPING:
            return None
        is_part = not clause.first(Role.HEADING) and not is_pointer(span.text)
        role = Role.HEADING if is_part else Role.LEAD
    elif view.people_named(name) and all(map(view.person_at, view.notes_named(span.text))):
        role = Role.PERSON
    else:
        return None
    spans = (
        Span(role, one.start, one.end, name if role is Role.PERSON else one.text) if one is span else one
        for one in clause.spans
    )
    return replace(clause, spans=tuple(spans))


def open_heading(outline: Outline) -> Location:
    """Where a task goes: under a heading for tasks, else with the last open ones."""
    sections = [one for one in outline.sections if not is_finished(one.path)]
    for_tasks = [one for one in sections[1:] if purpose_of(one.path[-1]) == "tasks"]
    with_tasks = [one for one in sections if any(bullet.checked is not None for bullet in one.bullets)]
    if found := for_tasks[:1] or with_tasks[-1:]:
        return found[0].path
    return ("Tasks",) if any(one.level > 1 or one.bullets for one in outline.sections) else ()


def things_in(clause: Clause, *, parts_commas: bool = True) -> list[str]:
    """A pasted list has an item a line, whatever is in the line."""
    first, *lines = clause.text.splitlines()
    if lines:
        opening = clause.start + clause.message[clause.start : clause.end].index(first)
        on_first = [span for span in clause.all(Role.ITEM) if span.start < opening + len(first)]
        after_colon = clause.message[on_first[0].start : opening + len(first)] if on_first else first.partition(": ")[2]
        named = [span.text for span in clause.all(*_PLACES)]
        rows = [
            row
            for row in (after_colon, *lines)
            if not (
                row is lines[-1]
                and any(f" {name}" in row for name in named)
                and not any(name in first for name in named)
            )
        ]
        return [thing for row in rows if (thing := _MARKER.sub("", row).strip(" \t,;"))]
    things = list(clause.items)
    if (
        parts_commas
        and len(things) == 1
        and all(0 < len(part.split()) <= 3 and part.split()[0] != "the" for part in things[0].split(", "))
    ):
        things = re.split(r", (?:and )?", things[0])
    return things


def _kind(clause: Clause) -> str | None:
    return list_items.KINDS.get(clause.attribute)


def _outside_items(clause: Clause, role: Role) -> list[Span]:
    items = clause.all(Role.ITEM)
    return [span for span in clause.all(role) if not any(one.start <= span.start < one.end for one in items)]


def _has_heading(files: Sequence[str], heading: str, scene: Scene) -> bool:
    return any(section_called(outline_of(file, scene), heading) for file in files)


def _to_usual_list(clause: Clause, scene: Scene) -> Proposal:
    said = clause.first(Role.NOTE)
    name = said if said and not is_pointer(said) else _kind(clause) or list_items.SHOPPING
    places = list_items.list_of_kind(name, scene) if name != said else []
    try:
        places = places or [Place(_file_for(_as_title(list_items.new_list(name, scene)), scene))]
    except NotesError as error:
        return to_inbox(scene.words(clause), str(error), sure=True)
    return in_one_of(places, lambda place: _to_place(place, clause, scene, as_list=True), scene.words(clause))


def _file_for(title: str, scene: Scene) -> str:
    """A slash in a title makes no folder, unless the folder is there."""
    vault = scene.workspace.vault
    folder = title.rpartition("/")[0]
    is_path = title.endswith(".md") or (
        folder and any(file.lower().startswith(f"{folder.lower()}/") for file in vault.stamps())
    )
    return vault.note_file(title if is_path else valid_name(title))


def _as_title(name: str) -> str:
    if name.endswith(".md"):
        return name
    return capitalised(" ".join(word if word in _SMALL_WORDS else capitalised(word) for word in name.split()))


def _to_place(place: Place, clause: Clause, scene: Scene, *, as_list: bool = False) -> Proposal:
    note, outline, heading = scene.view.read(place.file), outline_of(place.file, scene), clause.first(Role.HEADING)
    is_periodic = (not note and not as_list and clause.intent is not Intent.CREATE) or scene.view.periods.of(place.file)
    is_list = (
        as_list
        or bool(place.location)
        or "list" in words_of(clause.first(Role.NOTE) or "")
        or bool(note and list_items.is_list(note))
    )
    if place.kind == list_items.TODO and clause.intent is not Intent.DICTATE:
        from notes_connector.remember.todos import tasks_for

        return doing(*tasks_for(place, clause, scene))
    if clause.intent is Intent.DICTATE or is_periodic or not is_list:
        things = _remarks(clause)
        plans: list[Plan] = [_plan(place, outline, thing, heading, is_list=False) for thing in things]
    else:
        titled = place.kind in (list_items.READING, list_items.WATCHING)
        things = [_as_item(thing, titled=titled) for thing in things_in(clause, parts_commas=not titled)]
        plans = [_onto_list(place, outline, thing, clause, scene) for thing in dict.fromkeys(things)]
    return doing(
        *(plan.model_copy(update={"create": not note}) if isinstance(plan, MemoryPlan) else plan for plan in plans)
    )


def _whole(clause: Clause) -> str:
    """From the first item to the last, and on to the end where nothing else is named after them."""
    items = clause.all(Role.ITEM)
    if not items:
        return clause.text.partition("\n")[2]
    is_last = not any(span.start >= items[-1].end for span in clause.all(*_PLACES, Role.LEAD, Role.PRIVATE, Role.KEEP))
    has_place_before = any(span.end <= items[0].start for span in clause.all(*_PLACES, Role.KEEP, Role.WHEN))
    start, end = items[0].start, clause.end if is_last and has_place_before else items[-1].end
    if has_place_before and (colon := re.search(r":\s", clause.message[clause.start : start])):
        after = clause.start + colon.end()
        start = start if any(after <= span.start < start for span in clause.all(*_PLACES, Role.KEEP)) else after
    return (
        words_outside(replace(clause, start=start, end=end, spans=clause.all(Role.RETRACTED)))
        if end <= clause.end and start >= clause.start
        else items[0].text
    )


def _remarks(clause: Clause) -> list[str]:
    """Whole, unless it is a few things or lines."""
    if clause.intent is not Intent.DICTATE and "\n" in clause.text:
        return [capitalised(thing) for thing in things_in(clause)]
    is_several = (
        len(clause.items) > 1 and all(len(item.split()) <= 3 for item in clause.items) and not clause.first(Role.DAILY)
    )
    is_replaced = any(clause.message[span.start : span.end] != span.text for span in clause.all(Role.ITEM))
    return [
        capitalised(thing.strip(" ,;:")) for thing in (clause.items if is_several or is_replaced else [_whole(clause)])
    ]


def _as_item(said: str, *, titled: bool) -> str:
    first, _, rest = said.strip(" ,;:.!").partition(" ")
    counts = rest.split()[:1] in (["few"], ["lot"], ["bit"], ["little"], ["dozen"], ["couple"])
    is_empty = rest and not titled and first in ("a", "an", "some", "the", "more") and not counts
    return capitalised(
        rest if is_empty else said.strip(" ,;:") if "://" in said or titled else f"{first} {rest}".strip()
    )


def _onto_list(place: Place, outline: Outline, thing: str, clause: Clause, scene: Scene) -> Plan:
    """What is there is given in the list's words, so that it isn't added again; what is ticked is unticked."""
    heading = clause.first(Role.HEADING)
    remarks = [span.text for span in (*_outside_items(clause, Role.WHEN), *clause.all(Role.QUALIFIER, Role.HEDGE))]
    people = [span.text for span in _outside_items(clause, Role.OTHER)]
    if people and (_kind(clause) or place.kind) in (list_items.READING, list_items.WATCHING):
        remarks.append(
            f"recommended by {listed([name if name.split()[0] in ('my', 'our') else name.title() if name.islower() else name for name in people])}"
        )
    elif people:
        remarks.append(f"for {listed(people)}")
    item = f"{thing} ({', '.join(remarks)})" if remarks else thing
    plan = _plan(place, outline, item, heading, is_list=True)
    items = [
        one
        for one in items_of(scene.view.read(place.file), plan.location if heading else place.location)
        if one.is_open or one.bullet.checked
    ]
    fit, same = list_items.best_fits(thing, items)
    same = [one for one in same if fit is Fit.EXACT or (fit is Fit.SAME and list_items.is_twin(thing, one))]
    if twin := min(same, key=lambda one: not one.is_open, default=None):
        if twin.bullet.checked:
            return TickPlan(file=place.file, location=twin.location, item=twin.bullet.raw, done=False)
        if set(words_of(" ".join(remarks))) <= set(words_of(twin.bullet.text)):
            return MemoryPlan(file=place.file, location=twin.location, item=twin.bullet.text)
    names = " ".join(f"with {name}" for name in people)
    return plan.model_copy(update={"links": links_in(names, scene.view)})


def _plan(place: Place, outline: Outline, item: str, heading: str | None, *, is_list: bool) -> MemoryPlan:
    if heading:
        section = section_called(outline, heading)
        location = section.path if section else (*place.location, capitalised(heading))
    else:
        location = place.location or (_aisle(outline, item) if is_list else remarks_heading(outline))
    has_items = any(section.bullets for section in outline.sections)
    if is_list:
        there = outline.find(location)
        has_boxes = any(one.checked is not None for section in outline.sections for one in section.bullets)
        checkbox = None if there and there.bullets else has_boxes or not has_items
    else:
        checkbox = (purpose_of(location[-1]) == "tasks" or None) if heading else False
    return MemoryPlan(file=place.file, location=location, item=item, checkbox=checkbox)


def _aisle(outline: Outline, item: str) -> Location:
    """In a list divided into sections, the one that an item is plainly like, or else the one for anything."""
    sections = [one for one in outline.sections[1:] if not is_finished(one.path) and (one.bullets or one.level > 1)]
    if wanted := [one for one in sections if purpose_of(one.path[-1]) == "tasks"]:
        return wanted[0].path
    general = [one for one in sections if purpose_of(one.path[-1]) == "diary" and (one.bullets or not one.passages)]
    aisles = [one for one in sections if one not in general]
    if 1 < len(sections) <= MOST_SECTIONS_COMPARED and aisles:
        encoder, likeness = shared_encoder(), []
        for one in aisles:
            texts = [one.path[-1], *(bullet.text for bullet in one.bullets[-ITEMS_COMPARED:])]
            heading, *items = (encoder.vectors(texts) @ encoder.vector(item.lower())).tolist()
            likeness.append((heading + max(items, default=heading)) / 2)
        if max(likeness) >= FITS:
            return aisles[likeness.index(max(likeness))].path
    if general or len(sections) == 1:
        return (general or sections)[-1].path
    if len(sections) > 1:
        return ("Other",)
    return (
        ("To do",) if any(is_finished(one.path) for one in outline.sections) and not outline.sections[0].bullets else ()
    )
