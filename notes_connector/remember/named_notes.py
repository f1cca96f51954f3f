"""Sentences that say where: a list, a note, a heading, or the note of a day."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import count

from notes_connector.core.descriptions import listed
from notes_connector.core.errors import NotesError
from notes_connector.core.plans import CreatePlan, MemoryPlan, MovePlan, Plan, RemovePlan, TickPlan
from notes_connector.core.plans import Place as Destination
from notes_connector.core.proposal_forms import doing, joined, to_inbox
from notes_connector.core.proposals import Proposal
from notes_connector.core.regexes import regex
from notes_connector.markdown.outline import Bullet, Outline
from notes_connector.markdown.targets import TOP
from notes_connector.markdown.task_lines import schedule_of
from notes_connector.memory import known_lists
from notes_connector.memory.known_lists import READING, SHOPPING, TODO, WATCHING, Place, names_a_list
from notes_connector.memory.list_items import is_finished, is_twin, items_of, purpose_of, section_called
from notes_connector.memory.note_names import (
    files_spoken_of,
    is_pointer,
    periodic_note,
    title_key,
    without_kinds,
    words_outside,
)
from notes_connector.memory.records import kind_key, records_of
from notes_connector.memory.scene import Scene
from notes_connector.parse.clauses import Clause
from notes_connector.parse.labels import Intent, Role
from notes_connector.remember import facts
from notes_connector.remember.clause_items import (
    PLACES,
    SHORT_THING_WORDS,
    all_said,
    has_items,
    outside_items,
    things_in,
    with_ingredients,
)
from notes_connector.remember.follow_ups import Again
from notes_connector.remember.links import links_in
from notes_connector.remember.note_spots import named_spot, outline_of, spot_for_remarks, spot_on_list
from notes_connector.remember.task_plans import tasks_for
from notes_connector.remember.which_note import SPEAKER, as_persons, in_one_of, no_such_note
from notes_connector.text.lexicon import word_set
from notes_connector.text.names import folder_of, join, title_of
from notes_connector.text.words import capitalised, words_of
from notes_connector.vault.confinement import valid_name

_SMALL_WORDS = frozenset({"a", "an", "the", "to", "for", "of", "and", "in", "on", "at", "from", "with"})
_EMPTY_OPENING = regex(r"^(?:(?:some )?more|some|an?|the) (?!(?:few|lot|bit|little|dozen|couple|of)\b)")
_SWAPS = regex(r"(?i)^(?:\w+ ){0,3}(?:replace|swap|change|switch) .+ (?:with|for|to) ")
_OUT_OF = regex(r"(?i)\b(?:out of|low on) ")
_FOR_IT = regex(r"\w (?:on|for|with|in|at) (?:the |my |our )?$")
_NO_NEED = regex(
    r"(?i)(?:n['’]?t|\bnot|\bno longer) (?:need|want|out of|low on|(?:let \w+ )?(?:buy|get))\b"
    r"|\bwants to (?:read|watch|see)\b"
)


def add(clause: Clause, scene: Scene) -> Proposal | Again | None:
    """Also for dictation, which is never parted into items."""
    if not has_items(clause) or (_is_no_need(clause) and not clause.all(*PLACES)):
        return None
    if about := as_persons(clause, scene):
        return facts.under_heading(about, scene)
    if (spelled_out := with_ingredients(clause, scene)) is not clause:
        return Again((spelled_out,))
    said, kind = clause.first(Role.NOTE), known_lists.KINDS.get(clause.attribute)
    places = known_lists.places_named(clause, scene)
    if places is None and not kind and outside_items(clause, Role.WHEN) and not outside_items(clause, Role.PERSON):
        places = [Place(file)] if (file := periodic_note(clause, scene)) else []
    if places:
        return in_one_of(places, lambda place: doing(*_plans(place, clause, scene)), scene.words(clause))
    if said and len(boards := known_lists.boards_with(said, scene)) == 1 and not names_a_list(said):
        spans = tuple(replace(one, role=Role.HEADING) if one.role is Role.NOTE else one for one in clause.spans)
        return doing(*_plans(boards[0], replace(clause, spans=spans), scene))
    if said and not is_pointer(said):
        return _to_new_list(said, clause, scene) if names_a_list(said) else no_such_note(said, clause, scene)
    if kind or (said and "list" in said.lower()) or _is_wanted_again(clause, scene):
        places = known_lists.list_of_kind(kind or SHOPPING, scene)
        if not places:
            return _to_new_list(kind or SHOPPING, clause, scene)
        return in_one_of(places, lambda place: doing(*_plans(place, clause, scene, as_list=True)), scene.words(clause))
    if places is not None and not said:
        return to_inbox(scene.words(clause), "I can't tell which day that is.")
    return _to_no_note(clause, scene)


def create(clause: Clause, scene: Scene) -> Proposal | Again | None:
    said = clause.first(Role.NOTE)
    if clause.first(Role.DAILY) and not said:
        file = periodic_note(clause, scene)
        return add(clause, scene) if has_items(clause) else doing(CreatePlan(file=file)) if file else None
    if not said:
        people = scene.people(clause, writing=True) if clause.people else []
        made = [doing(CreatePlan(person=person.name, file=person.file)) for person in people]
        return joined([*made, *([facts.under_heading(clause, scene)] if clause.items else [])]) if made else None
    if is_pointer(said) and "called" not in words_of(clause.text):
        return to_inbox(scene.words(clause), "Tell me what to call it, as in “make a packing list”.")
    is_list = names_a_list(said) or "list" in words_of(words_outside(clause, Role.ITEM))
    title = capitalised(said.strip(" \"“”'."))
    there = [place for place in known_lists.lists_called(said, scene) if title_key(place.name) == title_key(said)]
    try:
        name = _as_title(title) if is_list else _beside_its_kind(title, clause, scene)
        place = there[0] if there else Place(_file_for(name, scene))
    except NotesError as error:
        return to_inbox(scene.words(clause), str(error), sure=True)
    adding = _plans(place, clause, scene, as_list=is_list) if has_items(clause) else []
    alias = (
        title
        if not there and valid_name(title) != title and "/" not in place.file.removesuffix(".md")[-len(title) :]
        else None
    )
    return doing(*[CreatePlan(file=place.file, alias=alias)] * bool(alias or not adding), *adding)


def adding_to(file: str, item: str, heading: str | None, scene: Scene) -> MemoryPlan:
    """One line for a note that isn't a person's, under this heading or the one that suits."""
    note = scene.view.read(file)
    is_list = known_lists.is_list(note) if note else names_a_list(title_of(file))
    plan = _line(
        Place(file), outline_of(file, scene), item, heading, is_list=is_list and not scene.view.periods.of(file)
    )
    return plan.model_copy(update={"create": not note})


def _is_no_need(clause: Clause) -> bool:
    """Nor is "we're out of time on the bid", where what ran out isn't the item."""
    first = next(iter(clause.all(Role.ITEM)), None)
    ran_out = first and _OUT_OF.search(clause.message, clause.start, first.start)
    is_of_another = first and ran_out and _FOR_IT.search(clause.message, ran_out.end(), first.start)
    return bool(is_of_another or _NO_NEED.search(words_outside(clause, Role.ITEM)))


def _is_wanted_again(clause: Clause, scene: Scene) -> bool:
    """ "Re-add oats" names no list, but the shopping list has had them."""
    if clause.intent is not Intent.ADD or clause.all(*PLACES, Role.PERSON) or files_spoken_of(scene):
        return False
    items = known_lists.items_at(known_lists.list_of_kind(SHOPPING, scene), scene.view)
    return bool(clause.items) and all(any(is_twin(thing, item) for item in items) for thing in clause.items)


def _to_no_note(clause: Clause, scene: Scene) -> Proposal | None:
    """It is for a person, for the note that the heading names, or for the note that was spoken of last."""
    heading = clause.first(Role.HEADING)
    if outside_items(clause, Role.PERSON):
        return facts.under_heading(clause, scene)
    if clause.intent is Intent.DICTATE and not heading:
        return to_inbox(all_said(clause), sure=True)
    latest = next((file for file in files_spoken_of(scene)[:1] if file != scene.view.inbox_file), None)
    is_there = latest and heading and section_called(outline_of(latest, scene), heading)
    if heading and not is_there and len(places := known_lists.lists_called(heading, scene)) == 1:
        spans = tuple(span for span in clause.spans if span.role is not Role.HEADING)
        return doing(*_plans(places[0], replace(clause, spans=spans), scene))
    if heading and not is_there and len(boards := known_lists.boards_with(heading, scene)) == 1:
        return doing(*_plans(boards[0], clause, scene))
    today = scene.view.daily_file(scene.today)
    if heading and not latest and section_called(outline_of(today, scene), heading):
        return doing(*_plans(Place(today), clause, scene))
    if latest and scene.view.person_at(latest):
        return facts.under_heading(clause, scene) if heading else None
    rest = set(words_of(words_outside(clause, Role.ITEM, Role.HEADING, Role.NOTE)))
    is_all_read = rest <= word_set("notes.task_frame") | word_set("notes.chaff") | word_set("speech.keeping")
    return doing(*_plans(Place(latest), clause, scene)) if latest and is_all_read else None


def _to_new_list(name: str, clause: Clause, scene: Scene) -> Proposal:
    try:
        place = Place(_file_for(_as_title(known_lists.new_list(name, scene)), scene))
    except NotesError as error:
        return to_inbox(scene.words(clause), str(error), sure=True)
    return doing(*_plans(place, clause, scene, as_list=True))


def _file_for(title: str, scene: Scene) -> str:
    """A slash in a title makes no folder, unless the folder is there. A safe name is never another note's."""
    vault, folder = scene.workspace.vault, title.rpartition("/")[0].lower()
    is_path = title.endswith(".md") or (
        folder and any(file.lower().startswith(f"{folder}/") for file in vault.stamps())
    )
    if is_path or valid_name(title) == title:
        return vault.note_file(title)
    safe = valid_name(re.sub(r"(?<=\w)#", " sharp ", title))
    files = (vault.note_file(f"{safe} {number}" if number > 1 else safe) for number in count(1))
    return next(file for file in files if not vault.writable(file, "note").exists())


def _beside_its_kind(title: str, clause: Clause, scene: Scene) -> str:
    """A new project goes in the folder that all the projects are in."""
    folders = {folder_of(one.note.file) for kind in _kinds_in(clause) for one in records_of(kind, scene)}
    return join(folders.pop(), title) if len(folders) == 1 and valid_name(title) == title else title


def _as_title(name: str) -> str:
    words = (word if word in _SMALL_WORDS else capitalised(word) for word in name.split())
    return name if name.endswith(".md") else capitalised(" ".join(words))


def _plans(place: Place, clause: Clause, scene: Scene, *, as_list: bool = False) -> list[Plan]:
    says_task = not {"task", "todo"}.isdisjoint(words_of(words_outside(clause, Role.ITEM, Role.NOTE)))
    if (says_task or place.kind == TODO) and clause.intent is not Intent.DICTATE:
        return [_reopening(plan, scene) or plan for plan in tasks_for(place, clause, scene)]
    note, outline = scene.view.read(place.file), outline_of(place.file, scene)
    is_a_day = bool(scene.view.periods.of(place.file) or (not clause.first(Role.NOTE) and clause.first(Role.DAILY)))
    is_list = as_list or names_a_list(place.name) or "list" in words_of(clause.first(Role.NOTE) or "")
    if clause.intent is Intent.DICTATE or is_a_day or not (is_list or (note and known_lists.is_list(note))):
        kind = " ".join(span.text for span in clause.all(Role.DAILY))  # "today's work log"
        is_a_heading = " " in kind and any(
            words_of(kind) == words_of(one.heading) for one in outline.sections[1:] if one.level > 1
        )
        heading = clause.first(Role.HEADING) or (kind if is_a_heading else None)
        plans: list[Plan] = [
            _line(place, outline, words, heading, is_list=False) for words in _remarks(clause, is_a_day)
        ]
    else:
        is_titled = place.kind in (READING, WATCHING)
        things = (thing.strip(" ,;:") for thing in things_in(clause, parts_commas=not is_titled))
        bare = (
            thing if is_titled or "://" in thing else _EMPTY_OPENING.sub("", thing.rstrip(".!")) for thing in things
        )
        plans = [
            _onto_list(place, outline, thing, clause, scene) for thing in dict.fromkeys(map(capitalised, bare)) if thing
        ]
        gone = [span.text for span in clause.all(Role.OLD)]
        if not gone and _SWAPS.search(clause.text) and len(plans) == len(clause.items) == 2:
            gone, plans = [clause.items[0]], plans[1:]
        for said in gone:
            old = [item for item in items_of(note, place.location) if item.is_open and is_twin(said, item)]
            plans += (RemovePlan(file=one.file, location=one.location, item=one.bullet.raw) for one in old[:1])
    return [plan.model_copy(update={"create": not note}) if isinstance(plan, MemoryPlan) else plan for plan in plans]


def _reopening(task: MemoryPlan, scene: Scene) -> TickPlan | None:
    """A task that is added again is unticked, unless either has a day, which would then be wrong."""
    twins = [item for item in items_of(scene.view.read(task.file or "")) if is_twin(task.item, item)]
    if task.due or not twins or any(not one.bullet.checked or schedule_of(one.bullet.raw).day for one in twins):
        return None
    twin = twins[-1]
    return (
        None
        if is_finished(twin.location)
        else TickPlan(file=twin.file, location=twin.location, item=twin.bullet.raw, done=False)
    )


def _remarks(clause: Clause, is_a_day: bool) -> list[str]:
    """Whole, unless it is several lines or a few short things."""
    is_several = len(clause.items) > 1 and all(len(item.split()) <= SHORT_THING_WORDS for item in clause.items)
    is_several &= set(words_of(all_said(clause))) <= {*words_of(" ".join(clause.items)), "and"}
    is_several &= "," in all_said(clause) or "and" in words_of(all_said(clause))
    is_parted = clause.intent is not Intent.DICTATE and ("\n" in clause.text or (is_several and not is_a_day))
    return [capitalised(words) for words in (things_in(clause) if is_parted else [all_said(clause)])]


def _onto_list(place: Place, outline: Outline, thing: str, clause: Clause, scene: Scene) -> Plan:
    """What is there is given in the list's words, so that it isn't added again; what is ticked is unticked."""
    of_a_kind = (one.path[-1] for one in outline.sections[1:] if kind_key(one.path[-1]) in _kinds_in(clause))
    note = scene.view.read(place.file)
    first_lane = (one.path[-1] for one in outline.sections[1:2] if note and known_lists.is_a_board(note))
    heading = clause.first(Role.HEADING) or next(of_a_kind, None) or next(first_lane, None)
    remarks = [span.text for span in (*outside_items(clause, Role.WHEN), *clause.all(Role.QUALIFIER, Role.HEDGE))]
    named = (*outside_items(clause, Role.OTHER), *outside_items(clause, Role.PERSON))
    people = [_as_name(span.text) for span in named if not set(words_of(span.text)) <= SPEAKER]
    if people:
        is_credit = place.kind in (READING, WATCHING) or re.search("recommend|suggest", clause.text)
        remarks.append(f"{'recommended by' if is_credit else 'for'} {listed(people)}")
    plan = _line(place, outline, f"{thing} ({', '.join(remarks)})" if remarks else thing, heading, is_list=True)
    if "move" in words_of(words_outside(clause, Role.ITEM, Role.NOTE)) and (moved := _moved(thing, plan, scene)):
        return moved
    items = items_of(note, plan.location if heading else place.location)
    twins = [item for item in items if (item.is_open or item.bullet.checked) and is_twin(thing, item)]
    if twin := min(twins, key=lambda item: not item.is_open, default=None):
        if twin.bullet.checked and not people:
            return TickPlan(file=place.file, location=twin.location, item=twin.bullet.raw, done=False)
        if twin.is_open and set(words_of(" ".join(remarks))) <= set(words_of(twin.bullet.text)):
            return MemoryPlan(file=place.file, location=twin.location or TOP, item=twin.bullet.text)
    return plan.model_copy(update={"links": links_in(" ".join(f"with {name}" for name in people), scene.view)})


def _kinds_in(clause: Clause) -> set[str]:
    """ "Add the show Smoke" may be for the heading `TV`."""
    return {kind_key(word) for word in words_of(words_outside(clause, Role.ITEM, Role.NOTE)) if not without_kinds(word)}


def _moved(thing: str, instead_of: MemoryPlan, scene: Scene) -> MovePlan | None:
    """From the one other list, or heading of this one, that has it."""
    places = dict.fromkeys([*known_lists.titled_lists(scene), Place(instead_of.file or "")])
    found = [item for item in known_lists.items_at(places, scene.view) if item.is_open and is_twin(thing, item)]
    found = [item for item in found if item.file != instead_of.file or item.location not in ((), instead_of.location)]
    if len(found) != 1 or not scene.view.read(instead_of.file or ""):
        return None
    to = Destination(file=instead_of.file, location=instead_of.location)
    return MovePlan(file=found[0].file, location=found[0].location, item=found[0].bullet.raw, to=to)


def _as_name(said: str) -> str:
    return said.title() if said.islower() and said.split()[0] not in (*SPEAKER, "a", "the") else said


def _line(place: Place, outline: Outline, item: str, heading: str | None, *, is_list: bool) -> MemoryPlan:
    if heading:
        location = named_spot(outline, heading, place.location)
    else:
        location = place.location or (spot_on_list(outline, item) if is_list else spot_for_remarks(outline))
    if not is_list:
        checkbox = (purpose_of(location[-1]) == "tasks" or None) if heading else False
    elif (there := outline.find(location)) and there.bullets:
        checkbox = None if any(bullet.checked is False for bullet in there.bullets[-1:]) else _has_boxes(there.bullets)
    else:
        checkbox = _has_boxes([bullet for section in outline.sections for bullet in section.bullets])
    return MemoryPlan(file=place.file, location=location, item=item, checkbox=checkbox)


def _has_boxes(bullets: Sequence[Bullet]) -> bool:
    """In a plain list, only what was ticked off has one."""
    return (
        not bullets
        or any(one.checked is False for one in bullets)
        or all(one.checked for one in bullets if not one.depth)
    )
