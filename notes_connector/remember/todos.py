"""Something that the speaker must do: a task in the reminders' note, a project's, or that of whom to ask."""

import re

from notes_connector.core.plans import MemoryPlan
from notes_connector.core.proposal_forms import doing, joined, to_inbox
from notes_connector.core.proposals import Proposal
from notes_connector.markdown.task_lines import Schedule
from notes_connector.memory import list_items
from notes_connector.memory.list_items import Place, purpose_of, section_called
from notes_connector.memory.note_names import is_pointer, names_a_period, periodic_note, words_outside
from notes_connector.memory.scene import Scene, Subject
from notes_connector.parse.clauses import Clause
from notes_connector.parse.labels import Role
from notes_connector.remember import named_notes
from notes_connector.remember.daily_notes import outline_of
from notes_connector.text.lexicon import lexicon, word_set
from notes_connector.text.when.days import ImpossibleWhen
from notes_connector.text.when.moments import read_when
from notes_connector.text.words import capitalised, words_of

FOR_NEXT_TIME = "Next time"
_OPENING = re.compile(
    r"^(?:(?:and|also|oh|so) )*(?:(?:i|we)(?:['’]ve| have)? )?(?:(?:still|really|also) )?"
    r"(?:(?:need|have|got|ought|remember|remind me|don['’]?t forget) to |must |should |gotta |to[ -]?do:? )?",
    re.IGNORECASE,
)


def task(clause: Clause, scene: Scene) -> Proposal | None:
    said = clause.first(Role.NOTE)
    about = named_notes.as_persons(clause, scene) if said else None
    if about or (
        clause.people
        and lexicon("notes.next_meeting").labels(
            words_outside(clause, Role.ITEM, Role.WHEN) + " " + " ".join(re.findall(r"next time", clause.text))
        )
    ):
        people = [one for one in scene.people(about or clause, writing=True) if one.name != scene.view.owner]
        if people:
            return joined(_for_next_time(person, clause, scene) for person in people)
    places = list_items.lists_called(said, scene) if said else []
    if not places and (clause.first(Role.DAILY) or (said and names_a_period(said, scene))):
        file = periodic_note(clause, scene)
        return doing(*tasks_for(Place(file), clause, scene, dated=False)) if file else None
    if places:
        return named_notes.in_one_of(places, lambda place: doing(*tasks_for(place, clause, scene)), scene.words(clause))
    file = list_items.reminders_file(scene)
    if not scene.view.can_see(file):
        return to_inbox(scene.words(clause), sure=True)
    is_missing = said and not is_pointer(said) and list_items.kind_of(said) != list_items.TODO
    plans = tasks_for(Place(file), clause, scene, prefix=f"{capitalised(said)}: " if said and is_missing else "")
    return doing(*plans, remark=f"I can't find a note called {capitalised(said)}." if said and is_missing else "")


def tasks_for(place: Place, clause: Clause, scene: Scene, *, prefix: str = "", dated: bool = True) -> list[MemoryPlan]:
    outline, heading = outline_of(place.file, scene), clause.first(Role.HEADING)
    section = section_called(outline, heading) if heading else None
    location = (
        section.path
        if section
        else (capitalised(heading),)
        if heading
        else place.location or named_notes.open_heading(outline)
    )
    when, vague = _schedule(clause, scene) if dated else (Schedule(), "")
    titles = _titles(clause, without=(Role.WHEN,) if when.day or vague or not dated else ())
    return [
        MemoryPlan(
            file=place.file,
            location=location,
            item=f"{prefix}{title} {vague}".strip(),
            task=True,
            due=when.day,
            at=when.at,
            repeat=when.repeat,
            create=not scene.view.read(place.file),
        )
        for title in titles
    ]


def _for_next_time(person: Subject, clause: Clause, scene: Scene) -> Proposal:
    outline = person.note.outline if person.note else scene.view.template_outline()
    headings = (one.path for one in outline.sections[1:] if purpose_of(one.path[-1]) == "tasks")
    location = next(headings, (FOR_NEXT_TIME,))
    titles = [capitalised(item) for item in clause.items] or _titles(clause, without=())
    if (
        len(titles) == 1
        and clause.first(Role.WHEN)
        and not lexicon("notes.next_meeting").labels(clause.first(Role.WHEN) or "")
    ):
        titles = _titles(clause, without=())
    return doing(
        *(
            MemoryPlan(person=person.name, file=person.file, location=location, item=title, task=True)
            for title in titles
        )
    )


def _schedule(clause: Clause, scene: Scene) -> tuple[Schedule, str]:
    """The day that was given; or else the words for a vaguer time, with its dates, so that they stay true."""
    words = " ".join(span.text for span in clause.all(Role.WHEN))
    try:
        read = read_when(words, scene.now, scene.workspace.settings.date_order)
    except ImpossibleWhen:
        return Schedule(), words
    is_all_read = set(words_of(read.rest)) <= {"by", "before", "on", "for", "due", "the", "at"}
    if read.day and read.vague and is_all_read:
        return Schedule(), f"{words} ({read.day} to {read.last_day})"
    if is_all_read and (read.day or read.part):
        part = f"in the {read.part}" if read.part and not read.at and read.part != "night" else ""
        return Schedule(read.day or scene.today, read.at, read.repeat), part
    return Schedule(), words


def _titles(clause: Clause, *, without: tuple[Role, ...]) -> list[str]:
    """The items, if the words around them only say that they are tasks; else all of it, as in "promised Jess I'd…"."""
    around = words_of(words_outside(clause, Role.ITEM, Role.NOTE, Role.DAILY, Role.HEADING, *without))
    if "\n" in clause.text:
        return [capitalised(thing) for thing in named_notes.things_in(clause)]
    if clause.items and (
        set(around) <= word_set("notes.task_frame") or clause.first(Role.NOTE) or len(clause.items) > 1
    ):
        return [capitalised(item.strip(" ,.;:!")) for item in clause.items]
    return [capitalised(_OPENING.sub("", words_outside(clause, *without)).strip(" ,.;:!") or clause.text)]
