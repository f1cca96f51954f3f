"""Renames a note, or merges it into another, and mends the links to it."""

import posixpath
import re
from functools import partial
from urllib.parse import quote

from notes_connector.core.errors import NotesError
from notes_connector.core.messages import Status
from notes_connector.core.plans import MergePlan, RenamePlan
from notes_connector.core.rights import Permission
from notes_connector.markdown.merger import merge_notes
from notes_connector.markdown.properties import read_frontmatter, set_property
from notes_connector.markdown.relinks import relink
from notes_connector.pipeline.checker import Target
from notes_connector.pipeline.reports import Report
from notes_connector.text.names import fold, folder_of, join, natural_name, title_of, twin_key
from notes_connector.vault.confinement import valid_name
from notes_connector.vault.note_cards import CardReader
from notes_connector.vault.notes import read_text
from notes_connector.vault.turn import Turn
from notes_connector.vault.vault import Vault
from notes_connector.vault.writer.draft import Draft

_NAME_KEYS = ("name", "title", "full name", "fullname")


def move_note(plan: RenamePlan | MergePlan, origin: Target, draft: Draft, turn: Turn, vault: Vault) -> Report:
    if Permission.EDIT_OTHERS not in turn.rights:
        raise NotesError("Only the owner can rename or merge notes.")
    text, old_name = draft.read(origin.file), origin.person or origin.title
    if text is None:
        raise NotesError(f"There is no note called {old_name}.")
    if isinstance(plan, RenamePlan):
        title = title_of(vault.new_person_file(plan.name)) if origin.person else valid_name(plan.name)
        file = join(folder_of(origin.file), f"{'@' * origin.title.startswith('@')}{title.removeprefix('@')}.md")
        if draft.read(file) is not None or not turn.view.can_see(file):
            raise NotesError(f"There is already a note called {title}.", "Say that they are the same person to merge.")
        text, did = _retitled(text, origin.title, old_name, plan.name), f"Renamed {old_name} to {plan.name}"
    else:
        file = vault.note_file(plan.into)
        if file == origin.file or not turn.view.can_see(file) or (kept := draft.read(file)) is None:
            raise NotesError(f"There is no other note called {title_of(file)}.")
        text = merge_notes(text, origin.title, kept, title_of(file))
        did = f"Merged {old_name} into {natural_name(title_of(file))}"
    is_marked = isinstance(plan, RenamePlan) and CardReader(()).read(text).private  # the mark moves with the note
    if vault.public.can_see(origin.file) != vault.public.can_see(file) and not is_marked:
        raise NotesError("That would change who may see the note.", "Do it in Obsidian.")
    if fold(old_name) != fold(title_of(file)):
        text = set_property(text, "aliases", old_name).text
    draft.write(file, text)
    draft.write(origin.file, None)
    mended = sum(map(turn.view.can_see, _mend_links(origin.file, file, draft, vault)))
    links = f", and mended the links in {mended} note{'s' * (mended != 1)}" if mended else ""
    return Report(Status.SAVED, f"{did}{links}.", source=turn.view.source(file, (), 1, ""))


def _retitled(text: str, title: str, old: str, new: str) -> str:
    for key, held in read_frontmatter(text).items():
        if key in _NAME_KEYS and held.values == (old,):
            text = set_property(text, held.name, new).text
    heading = re.compile(rf"^# (?:{re.escape(old)}|{re.escape(title)})(?=[ \t]*\r?$)", re.MULTILINE)
    return heading.sub(lambda _: f"# {new}", text, count=1) if re.fullmatch(r"[\w .'’-]+", new) else text


def _mend_links(old: str, new: str, draft: Draft, vault: Vault) -> list[str]:
    files = [file for file in vault.stamps() if file != old]
    titles = [twin_key(title_of(file)) for file in files if file != new]
    is_shared = twin_key(title_of(old)) in titles
    wikilink = new.removesuffix(".md") if twin_key(title_of(new)) in titles else title_of(new)
    spellings = {twin_key(title_of(old)), quote(title_of(old)).lower(), twin_key(title_of(old)).replace(" ", "%20")}
    mended = []
    for file in dict.fromkeys([new, *files]):
        text = draft.read(file) if file == new else read_text(vault.root / file)
        if text and any(spelling in twin_key(text) for spelling in spellings):
            path = posixpath.relpath(new, folder_of(file) or ".")
            mend = partial(relink, leads_there=partial(_leads_to, old, file, is_shared), wikilink=wikilink, path=path)
            if mend(text) != text:
                draft.write(file, mend(draft.read(file) or ""))
                mended.append(file)
    return [file for file in mended if file != new]


def _leads_to(note: str, source: str, is_shared: bool, target: str) -> bool:
    """As Obsidian reads a link: from the linking note's folder, or as the end of a path."""
    wanted, target = twin_key(note.removesuffix(".md")), twin_key(target)
    if wanted in (target.lstrip("/"), posixpath.normpath(join(twin_key(folder_of(source)), target))):
        return True
    return wanted.endswith(f"/{target}") and ("/" in target or not is_shared)
