"""The heading that a remark, a task or a list's item goes under, in a note that isn't a person's."""

from notes_connector.core.encoder import shared_encoder
from notes_connector.core.errors import NotesError
from notes_connector.markdown.outline import Outline, Section, parse
from notes_connector.markdown.targets import TOP
from notes_connector.memory.list_items import Location, holds_no_tasks, is_finished, purpose_of, section_called
from notes_connector.memory.scene import Scene
from notes_connector.text.lexicon import entry, split
from notes_connector.text.words import capitalised, words_of

FITS = 0.28  # how like an aisle's heading and items a thing must be to go there
ITEMS_COMPARED = 6
MOST_AISLES = 15


def outline_of(file: str, scene: Scene) -> Outline:
    """Of the note, or else of the template that it would start from."""
    if note := scene.view.read(file):
        return note.outline
    try:
        return parse(scene.workspace.vault.starting_text(file, person=False, now=scene.now))
    except NotesError:  # reported when the note is made
        return parse("")


def named_spot(outline: Outline, heading: str, within: Location = ()) -> Location:
    section = section_called(outline, heading)
    return section.path if section else (*within, capitalised(heading))


def spot_for_remarks(outline: Outline) -> Location:
    """A heading such as Log or Notes; else the note's only section; else a new one. Never one for tasks or steps."""
    sections = outline.sections[1:]
    has_title = bool(sections) and all(other.level > sections[0].level for other in sections[1:])
    named = sections[1:] if has_title and (len(sections) > 1 or sections[0].level == 1) else sections
    fitting = [one for one in named if purpose_of(one.path[-1]) == "diary" and not _holds_tasks(one)]
    if fitting:
        return min(fitting, key=_rank).path
    if len(named) == 1 and not (purpose_of(named[0].path[-1]) or _holds_tasks(named[0])):
        return named[0].path
    if named and all(any(map(str.isdecimal, one.path[-1])) for one in named[-3:]):
        return ()  # a log with a heading a day goes on at its end
    return ("Notes",) if named else ()


def spot_for_tasks(outline: Outline) -> Location:
    """A heading for tasks; else with the last ones that aren't put away as done."""
    sections = [one for one in outline.sections if not is_finished(one.path) and not holds_no_tasks(one.path)]
    for_tasks = (one for one in sections[1:] if purpose_of(one.path[-1]) == "tasks")
    with_tasks = (one for one in reversed(sections) if any(bullet.checked is not None for bullet in one.bullets))
    if found := next(for_tasks, None) or next(with_tasks, None):
        if found.path or len(outline.sections) == 1:
            return found.path
        return TOP
    return ("Tasks",) if any(one.level > 1 or (one.path and one.bullets) for one in outline.sections) else ()


def spot_on_list(outline: Outline, item: str) -> Location:
    """In a list divided into sections, the one that an item is plainly like, or else the one for anything."""
    sections = [one for one in outline.sections[1:] if not is_finished(one.path) and (one.bullets or one.level > 1)]
    if any(bullet.checked is not None for one in outline.sections for bullet in one.bullets):
        # Beside checkboxes, plain bullets are remarks, or things that are often bought.
        sections = [one for one in sections if not one.bullets or any(b.checked is not None for b in one.bullets)]
    if wanted := [one for one in sections if purpose_of(one.path[-1]) == "tasks"]:
        return wanted[0].path
    general = [one for one in sections if purpose_of(one.path[-1]) == "diary" and (one.bullets or not one.passages)]
    aisles = [one for one in sections if one not in general] if 1 < len(sections) <= MOST_AISLES else []
    likeness = [_likeness(item, one) for one in aisles]
    if max(likeness, default=0) >= FITS:
        return aisles[likeness.index(max(likeness))].path
    if outline.sections[0].bullets:
        return TOP if len(outline.sections) > 1 else ()
    if general or len(sections) == 1:
        return (general or sections)[-1].path
    if sections:
        return ("Other",)
    titles = [one.path for one in outline.sections[1:2] if not is_finished(one.path)]
    return titles[0] if titles else ("To do",) * (len(outline.sections) > 1)


def _likeness(item: str, aisle: Section) -> float:
    encoder = shared_encoder()
    texts = [aisle.path[-1], *(bullet.text for bullet in aisle.bullets[-ITEMS_COMPARED:])]
    heading, *items = (encoder.vectors(texts) @ encoder.vector(item.lower())).tolist()
    return float(heading + max(items, default=heading)) / 2


def _holds_tasks(section: Section) -> bool:
    return bool(section.bullets) and all(bullet.checked is not None for bullet in section.bullets)


def _rank(section: Section) -> int:
    """The list of such headings has the likeliest first."""
    words = " ".join(word for word in words_of(section.path[-1]) if word.isalpha())
    return split(entry("notes.headings")["diary"]).index(words)
