"""Finds a person's note that no folder, tag or property marks as one."""

from notes_connector.markdown.headings import PERSON_HEADINGS, heading_key
from notes_connector.text.names import fold, folder_of
from notes_connector.vault.view import View

_SAY_WHAT_IT_IS = frozenset({"tags", "tag", "type", "category", "categories"})
_FAMILY_FOLDERS = frozenset({"family", "kids", "children", "team", "neighbours", "neighbors", "clients"})


def unmarked_note(name: str, view: View) -> str | None:
    """The one note with this title that could be theirs. `Recipes/Basil.md` isn't Basil's."""
    found = [file for file in view.notes_named(name) if _could_be_a_persons(file, view)]
    return found[0] if len(found) == 1 else None


def _could_be_a_persons(file: str, view: View) -> bool:
    if note := view.read(file):
        if any(heading_key(section.path[-1]) in PERSON_HEADINGS for section in note.outline.sections if section.path):
            return True
        if any(field.values for field in note.properties.values() if fold(field.name) in _SAY_WHAT_IT_IS):
            return False
    folder = folder_of(file)
    beside_people = any(folder_of(person.file) == folder for person in view.people())
    return not folder or beside_people or not _FAMILY_FOLDERS.isdisjoint(fold(folder).split())
