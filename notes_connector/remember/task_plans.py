"""The tasks in a clause, each with its words and the day that was given."""

import re

from notes_connector.core.plans import MemoryPlan
from notes_connector.core.regexes import regex
from notes_connector.markdown.task_lines import Schedule
from notes_connector.memory.known_lists import Place
from notes_connector.memory.note_names import words_outside
from notes_connector.memory.scene import Scene
from notes_connector.parse.clauses import Clause, Span
from notes_connector.parse.labels import Role
from notes_connector.remember.clause_items import PLACES, things_in
from notes_connector.remember.note_spots import named_spot, outline_of, spot_for_tasks
from notes_connector.text.lexicon import word_set
from notes_connector.text.when.days import ImpossibleWhen
from notes_connector.text.when.moments import read_when
from notes_connector.text.words import capitalised, replace_words, words_of

_OPENING = regex(
    r"^(?:(?:and|also|oh|so) )*(?:(?:(?:i|we)(?:['’]ve| have)? )?(?:(?:still|really|also) )?"
    r"(?:(?:need|have|got|ought|remember|remind me|don['’]?t forget) to|must|should|gotta) |to[ -]?do:? )?",
    re.IGNORECASE,
)
_COUNTS_FROM = regex(r"(?i)\b(?:(?:end|start|day|week)s? (?:of|after|before|from)) $")  # so it is another day
_ENDS_A_TASK = regex(r"(?i)(?:[,;]|\b(?:and|then)) $")
_BEFORE_A_DAY = frozenset({"by", "before", "on", "for", "due", "the", "at"})


def tasks_for(place: Place, clause: Clause, scene: Scene, *, prefix: str = "") -> list[MemoryPlan]:
    outline, heading = outline_of(place.file, scene), clause.first(Role.HEADING)
    location = named_spot(outline, heading) if heading else place.location or spot_for_tasks(outline)
    names_the_note = clause.first(Role.DAILY) and not clause.first(Role.NOTE)
    titles = titles_in(clause, Role.WHEN)
    schedules = [(Schedule(), "") if names_the_note else _schedule(one, scene) for one in _each(clause, len(titles))]
    return [
        MemoryPlan(
            file=place.file,
            location=location,
            item=f"{prefix}{title} {rest}".strip(),
            task=True,
            due=when.day,
            at=when.at,
            repeat=when.repeat,
            create=not scene.view.read(place.file),
        )
        for title, (when, rest) in zip(titles, schedules, strict=True)
    ]


def _each(clause: Clause, tasks: int) -> list[Clause]:
    """For each task, the clause with only its own times. One at either end, with none between, is for them all."""
    items, times = clause.all(Role.ITEM), clause.all(Role.WHEN)
    if len(items) != tasks or not any(items[0].start < time.start < items[-1].start for time in times):
        return [clause] * tasks

    def owner(time: Span) -> int:
        earlier = sum(item.start <= time.start for item in items)
        opens_the_next = _ENDS_A_TASK.search(clause.message, clause.start, time.start)
        return earlier if opens_the_next or not earlier else earlier - 1

    return [clause.with_spans(without=[time for time in times if owner(time) != at]) for at in range(tasks)]


def titles_in(clause: Clause, *without: Role) -> list[str]:
    """The items, if the words around them only say that they are tasks; else all of it, as in "promised Jess I'd…"."""
    around = set(words_of(words_outside(clause, Role.ITEM, *PLACES, *without)))
    is_framed = around <= word_set("notes.task_frame") or clause.first(Role.NOTE) or len(clause.items) > 1
    if "\n" in clause.text or (clause.items and is_framed):
        titles = things_in(clause, parts_commas=False)
        for span in clause.all(*without):
            titles = [replace_words(title, span.text, "").strip() or title for title in titles]
    else:
        titles = [_OPENING.sub("", words_outside(clause, *without)) or clause.text]
    return [capitalised(title.strip(" ,.;:!")) for title in titles]


def _schedule(clause: Clause, scene: Scene) -> tuple[Schedule, str]:
    """The day that was given, and the words of time that it leaves. A vaguer time gets its dates, to stay true."""
    words = " ".join(span.text for span in clause.all(Role.WHEN))
    if any(_COUNTS_FROM.search(clause.message, 0, span.start) for span in clause.all(Role.WHEN)):
        return Schedule(), words
    try:
        read = read_when(words, scene.now, scene.workspace.settings.date_order)
    except ImpossibleWhen:
        return Schedule(), words
    if not (read.day or read.part) or not set(words_of(read.rest)) <= _BEFORE_A_DAY:
        return Schedule(), words
    if read.vague:
        return Schedule(), f"{words} ({read.day} to {read.last_day})"
    part = "" if read.at or not read.part else "at night" if read.part == "night" else f"in the {read.part}"
    return Schedule(read.day or scene.today, read.at, read.repeat), part
