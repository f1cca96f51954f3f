"""Shows the people and the template that were found, and lets the owner correct them."""

from contextlib import closing
from pathlib import Path

from notes_connector.api import OUR_TEMPLATE, Pipeline, Vault, Workspace
from notes_connector.core.errors import NotesError
from notes_connector.core.messages import Role
from pi.contact_import import import_contacts
from pi.setup.guide import Guide

SHOWN = 12
_BUILT_IN = "built in"


def run(guide: Guide) -> None:
    _show_people(guide)
    if _change(guide, "people.folder", "people_folder", "New people go in", guide.workspace.vault.people_folder or "/"):
        _show_people(guide)
    _change(guide, "people.template", "template", "Their template", _template(guide.workspace.vault))
    headings = [section.path[-1] for section in guide.workspace.view(Role.TRUSTED).template_outline().sections[1:]]
    guide.say(f"A new person's note has these headings: {', '.join(headings) or 'none'}.")
    _change(guide, "people.owner", "owner", 'The note that "I" means', guide.settings.owner)
    _change(guide, "people.inbox", "inbox", "What has no other place goes in", guide.settings.inbox)
    _offer_import(guide)


def _offer_import(guide: Guide) -> None:
    if not guide.unattended:
        guide.say("An address book gives everyone a note, so that their names are heard from the first day.")
    if file := guide.ask("people.import", "A .vcf file to import (Enter for none)", ""):
        with closing(Pipeline(Workspace.open(guide.vault))) as pipeline:
            import_contacts(pipeline, [Path(file.strip("'\""))], yes=guide.unattended)


def _show_people(guide: Guide) -> None:
    guide.workspace.vault.refresh()
    names = [person.name for person in guide.workspace.view(Role.TRUSTED).people()]
    more = f" and {len(names) - SHOWN} more" if len(names) > SHOWN else ""
    guide.say(f"People found: {', '.join(names[:SHOWN])}{more}." if names else "No people were found yet.")


def _template(vault: Vault) -> str:
    try:
        path = vault.person_template
    except NotesError:
        return _BUILT_IN
    if path == OUR_TEMPLATE:
        return _BUILT_IN
    return str(path.relative_to(vault.root) if path.is_relative_to(vault.root) else path)


def _change(guide: Guide, key: str, setting: str, question: str, found: str) -> bool:
    """What was found stays unwritten, so that it follows the vault. A value that doesn't work is taken back."""
    answer = guide.ask(key, question, found)
    if guide.unattended:
        guide.say(f"{question}: {answer}")
    if answer == _BUILT_IN and guide.settings.template:
        guide.save({setting: None})
    elif answer != found:
        before = getattr(guide.settings, setting)
        guide.save({setting: answer})
        try:
            _try_out(guide.workspace.vault, setting, answer)
        except NotesError:
            guide.save({setting: before})
            raise
    return answer != found


def _try_out(vault: Vault, setting: str, value: str) -> object:
    if setting == "template":
        return vault.person_template
    return vault.new_person_file("Somebody") if setting == "people_folder" else vault.note_file(value)
