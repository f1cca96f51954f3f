"""Requests about a person's note as a whole: to rename it, to merge two, and to keep in touch."""

import re
from dataclasses import replace

from notes_connector.core.descriptions import listed
from notes_connector.core.messages import Status
from notes_connector.core.plans import MemoryPlan, MergePlan, RenamePlan
from notes_connector.core.proposal_forms import doing, saying
from notes_connector.core.proposals import Choice, Proposal, Question, Route
from notes_connector.core.rights import Permission
from notes_connector.memory.encounters import KEEP_IN_TOUCH, interval_days
from notes_connector.memory.note_names import find_notes
from notes_connector.memory.scene import Scene, Subject
from notes_connector.parse.clauses import Clause, Span
from notes_connector.parse.labels import Change, Role
from notes_connector.text.names import fold, title_of
from notes_connector.text.things import is_negated
from notes_connector.text.words import capitalised, words_of
from notes_connector.vault.view import Person

MOST_NAMED = 4
_UNITS = ((30, "months"), (7, "weeks"), (1, "days"))
_USUAL = {
    1: "every day",
    7: "every week",
    14: "every 2 weeks",
    30: "every month",
    91: "every quarter",
    365: "every year",
}


def renaming(clause: Clause, scene: Scene) -> Proposal | None:
    old, name = _old_and_new(clause)
    files = (
        find_notes(old.text, scene.view)
        if old and not scene.view.people_named(old.text) and old.role is not Role.PERSON
        else []
    )
    subjects = [scene.subject(Person(title_of(file), file)) for file in files]
    if old and not files:
        subjects = scene.people(replace(clause, spans=(replace(old, role=Role.PERSON),)))
    if not fold(name) or len(subjects) != 1:
        return None
    subject, name = subjects[0], name.title() if name.islower() and not files else capitalised(name)
    if refusal := _refusal([subject], scene):
        return refusal
    taken = [one for one in scene.view.people_named(name) if fold(one.name) == fold(name) and one.file != subject.file]
    if taken:
        return _merging(subject, scene.subject(taken[0]), scene, f"{name} already has a note. ")
    if name == subject.name:
        return saying(Status.DUPLICATE, f"That note is already called {name}.")
    text = f"I'll rename {subject.name}'s note to {name}, keep {subject.name} as an alias{_links(subject, scene)}."
    return _confirming(text, RenamePlan(file=subject.file, name=name))


def _old_and_new(clause: Clause) -> tuple[Span | None, str]:
    """A new name runs to the end of its phrase, since a part of one would be no use."""
    named = clause.all(Role.PERSON, Role.NOTE, Role.OTHER, Role.ITEM)
    later = [span for span in named if span.start >= named[0].end]
    if not later:
        return None, ""
    rest = re.split(
        r"[,;!?]| (?:please|because|since|now|instead|from now)\b", clause.message[later[0].start : clause.end]
    )[0]
    return named[0], rest.strip(' ."“”')


def merging(clause: Clause, scene: Scene) -> Proposal | None:
    """The note with the longer name is kept, unless one is to go "into" the other."""
    named = clause.all(Role.PERSON, Role.OTHER)
    if len(named) != 2:
        return None
    subjects = []
    for span in named:
        # With notes Kofi and Kofi Boateng, "Kofi" here means the one called just that.
        exact = [one for one in scene.view.people_named(span.text) if fold(one.name) == fold(span.text)]
        spans = (replace(span, role=Role.PERSON),)
        subjects += [scene.subject(exact[0])] if len(exact) == 1 else scene.people(replace(clause, spans=spans))
    known = [one for one in subjects if one.file]
    if len(subjects) == 2 and len(known) == 1 and Permission.EDIT_OTHERS in scene.turn.rights:
        other = next(one for one in subjects if not one.file)
        return doing(MemoryPlan(file=known[0].file, property="aliases", item=other.name))
    if len(subjects) != 2 or (refusal := _refusal(subjects, scene)):
        return refusal if len(subjects) == 2 else None
    if subjects[0].file == subjects[1].file:
        return saying(Status.DUPLICATE, f"Both names already lead to {subjects[0].name}'s note.")
    gone, kept = subjects if "into" in words_of(clause.text) else sorted(subjects, key=lambda one: len(one.name))
    return _merging(gone, kept, scene)


def keeping_in_touch(clause: Clause, scene: Scene) -> Proposal | None:
    said = clause.first(Role.ITEM) or clause.first(Role.WHEN) or ""
    subjects = scene.people(clause, writing=True)
    is_off = clause.change in (Change.ENDS, Change.DENIES) or (
        not said and (is_negated(clause.text) or "stop" in words_of(clause.text))
    )
    days = interval_days(clause.text) or interval_days(said)
    if not subjects:
        return None
    if is_off:
        return doing(*(_interval(one, "never") for one in subjects), remark="I won't nudge you.")
    if not days:
        choices = tuple(
            Choice(
                label=_USUAL[days].capitalize(), plans=tuple(_interval(one, _USUAL[days]).to_json() for one in subjects)
            )
            for days in (7, 30, 365)
        )
        question = Question(
            text="How often: every week, every month or every year?", choices=choices, waiting=scene.said
        )
        return Proposal(Route.MEMORY, question=question)
    value = _USUAL.get(days) or next(f"every {days // length} {unit}" for length, unit in _UNITS if not days % length)
    return doing(*(_interval(one, value) for one in subjects), remark="I'll nudge you when it's overdue.")


def _interval(subject: Subject, value: str) -> MemoryPlan:
    return MemoryPlan(person=subject.name, file=subject.file, property=KEEP_IN_TOUCH, item=value)


def _merging(gone: Subject, kept: Subject, scene: Scene, opening: str = "") -> Proposal:
    lines = len({fact.line for fact in gone.profile.facts})
    text = (
        f"{opening}I'll move all of {gone.name}'s note ({lines} line{'s' * (lines != 1)}) into {kept.name}'s, "
        f"keep {gone.name} as an alias{_links(gone, scene)}."
    )
    return _confirming(text, MergePlan(file=gone.file, into=kept.file or ""))


def _refusal(subjects: list[Subject], scene: Scene) -> Proposal | None:
    if Permission.EDIT_OTHERS not in scene.turn.rights:
        return saying(Status.ERROR, "Only the owner can rename or merge notes.")
    missing = [one.name for one in subjects if not one.file]
    return saying(Status.UNKNOWN, f"You have no note for {listed(missing, 'or')}.") if missing else None


def _links(subject: Subject, scene: Scene) -> str:
    view, title = scene.view, title_of(subject.file or "").lower()
    files = sorted({file for named in view.titles().values() for file in named} - {subject.file})
    ends = [f"{before}{title}{after}" for before in ("[[", "/") for after in ("]]", "|", "#", ".md")]
    likely = (file for file, text in view.raw_texts(files) if any(end in text.lower() for end in ends))
    linking = [
        title_of(file) for file in likely if (note := view.read(file, keep=False)) and title in note.text.lower()
    ]
    more = [f"{len(linking) - MOST_NAMED} more notes"] if len(linking) > MOST_NAMED + 1 else []
    return f", and mend the links in {listed([*linking[: MOST_NAMED if more else None], *more])}" if linking else ""


def _confirming(text: str, plan: RenamePlan | MergePlan) -> Proposal:
    choices = (Choice(label="Yes", plans=(plan.to_json(),)), Choice(label="No"))
    return Proposal(Route.MEMORY, question=Question(text=f"{text} Shall I?", choices=choices))
