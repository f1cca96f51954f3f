"""Something that the speaker must do: a task in the reminders' note, a project's, or that of whom to ask."""

from dataclasses import replace

from notes_connector.core.plans import MemoryPlan
from notes_connector.core.proposal_forms import doing, joined, to_inbox
from notes_connector.core.proposals import Proposal
from notes_connector.core.regexes import regex
from notes_connector.memory import known_lists
from notes_connector.memory.known_lists import Place
from notes_connector.memory.list_items import purpose_of
from notes_connector.memory.note_names import is_pointer, words_outside
from notes_connector.memory.scene import Scene, Subject
from notes_connector.parse.clauses import Clause, Span
from notes_connector.parse.labels import Intent, Role
from notes_connector.remember.follow_ups import Again
from notes_connector.remember.links import links_in
from notes_connector.remember.named_notes import add
from notes_connector.remember.task_plans import tasks_for, titles_in
from notes_connector.remember.which_note import as_persons, in_one_of
from notes_connector.text.lexicon import lexicon, word_set
from notes_connector.text.when.moments import take_when
from notes_connector.text.words import capitalised, words_of

FOR_NEXT_TIME = "Next time"
_NO_NEED = regex(r"(?i)(?:n['’]?t|\bnot|\bno|\bno longer) (?:need|have to)\b")


def task(clause: Clause, scene: Scene) -> Proposal | Again | None:
    is_a_thing = clause.items and words_of(clause.items[0])[:1] not in (("read",), ("watch",))  # "read the meter"
    if clause.attribute in known_lists.KINDS and is_a_thing and not clause.all(Role.WHEN, Role.NOTE):
        return add(replace(clause, intent=Intent.ADD), scene)
    if _NO_NEED.search(words_outside(clause, Role.ITEM)):
        return None
    about = as_persons(clause, scene)
    if not (about or clause.people) and _is_for_next_time(clause):
        names = list(links_in(clause.text, scene.view))[:1]
        clause = clause.with_spans(*(Span(Role.PERSON, clause.start, clause.start, name) for name in names))
    if about or (clause.people and _is_for_next_time(clause)):
        people = [one for one in scene.people(about or clause, writing=True) if one.name != scene.view.owner]
        if people:
            return joined(_for_next_time(person, clause, scene) for person in people)
    if places := known_lists.places_named(clause, scene):
        return in_one_of(places, lambda place: doing(*tasks_for(place, clause, scene)), scene.words(clause))
    place, said = Place(known_lists.reminders_file(scene)), clause.first(Role.NOTE)
    if not scene.view.can_see(place.file):
        return to_inbox(scene.words(clause), sure=True)
    if not said and _recurs(clause):
        return Again((_as_reminder(clause),))
    if not said or is_pointer(said) or known_lists.kind_of(said) == known_lists.TODO:
        return doing(*tasks_for(place, clause, scene))
    name = capitalised(said)
    return doing(*tasks_for(place, clause, scene, prefix=f"{name}: "), remark=f"I can't find a note called {name}.")


def _recurs(clause: Clause) -> bool:
    """Then it is read as a reminder is, which leaves no word of its time unread: "a week before every payday"."""
    return (
        len(clause.items) == 1
        and "\n" not in clause.text
        and any("repeat" in take_when(span.text)[0] for span in clause.all(Role.WHEN))
    )


def _as_reminder(clause: Clause) -> Clause:
    start = clause.all(Role.ITEM, Role.WHEN)[0].start
    if not set(words_of(words_outside(replace(clause, end=start)))) <= word_set("notes.task_frame"):
        return replace(clause, intent=Intent.REMINDER_ADD)
    request = f"remind me to {words_outside(replace(clause, start=start))}"
    return Clause(request, 0, len(request), Intent.REMINDER_ADD)


def _is_for_next_time(clause: Clause) -> bool:
    """ "Ask Tom when he is free" is not."""
    return "next time" in clause.text.lower() or bool(
        lexicon("notes.next_meeting").labels(words_outside(clause, Role.ITEM))
    )


def _for_next_time(person: Subject, clause: Clause, scene: Scene) -> Proposal:
    outline = person.note.outline if person.note else scene.view.template_outline()
    location = next((one.path for one in outline.sections[1:] if purpose_of(one.path[-1]) == "tasks"), (FOR_NEXT_TIME,))
    when = clause.first(Role.WHEN)
    names_a_day = when and not lexicon("notes.next_meeting").labels(when)
    titles = titles_in(clause) if names_a_day or not clause.items else list(map(capitalised, clause.items))
    return doing(
        *(MemoryPlan(person=person.name, file=person.file, location=location, item=one, task=True) for one in titles)
    )
