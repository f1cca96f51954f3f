"""A line for a day's, week's or month's note, and the heading that a line with none named goes under."""

from datetime import date

from notes_connector.core.errors import NotesError
from notes_connector.core.plans import MemoryPlan
from notes_connector.core.proposal_forms import doing
from notes_connector.core.proposals import Proposal
from notes_connector.markdown.outline import Outline, Section, parse
from notes_connector.memory.list_items import Location, purpose_of
from notes_connector.memory.scene import Scene
from notes_connector.text.lexicon import entry, split
from notes_connector.text.words import capitalised, words_of

NEW_HEADING = "Notes"


def to_daily_note(words: str, day: date, scene: Scene) -> Proposal:
    file = scene.view.daily_file(day)
    location = remarks_heading(outline_of(file, scene))
    return doing(MemoryPlan(file=file, location=location, item=capitalised(words), checkbox=False, create=True))


def outline_of(file: str, scene: Scene) -> Outline:
    """Of the note, or else of the template that it would start from."""
    if note := scene.view.read(file):
        return note.outline
    try:
        return parse(scene.workspace.vault.starting_text(file, person=False, now=scene.now))
    except NotesError:  # reported when the note is made
        return parse("")


def remarks_heading(outline: Outline) -> Location:
    """A heading such as Log or Notes; else the note's only section; else a new one. Never one for tasks or steps."""
    sections = outline.sections[1:]
    has_title = bool(sections) and all(other.level > sections[0].level for other in sections[1:])
    named = sections[has_title and (len(sections) > 1 or sections[0].level == 1) :]
    if for_remarks := [
        section for section in sections if purpose_of(section.path[-1]) == "diary" and not _holds_tasks(section)
    ]:
        return min(for_remarks, key=lambda section: (section not in named, _rank(section))).path
    if not named:
        return ()
    if len(named) == 1 and not (purpose_of(named[0].path[-1]) or _holds_tasks(named[0])):
        return named[0].path
    return (NEW_HEADING,)


def _holds_tasks(section: Section) -> bool:
    return bool(section.bullets) and all(bullet.checked is not None for bullet in section.bullets)


def _rank(section: Section) -> int:
    return split(entry("notes.headings")["diary"]).index(
        " ".join(word for word in words_of(section.path[-1]) if word.isalpha())
    )
