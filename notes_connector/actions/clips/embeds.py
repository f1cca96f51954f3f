"""The videos and sounds in the vault that a sender may use, with the notes that show them."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import PurePosixPath
from urllib.parse import unquote

from notes_connector.actions.action_plans import RENDERS, ClipStep
from notes_connector.actions.request import Request
from notes_connector.core.descriptions import note_name
from notes_connector.core.messages import Record, Role
from notes_connector.core.regexes import regex
from notes_connector.core.rights import Permission
from notes_connector.markdown.inline import plain
from notes_connector.text.names import folder_of, join, twin_key
from notes_connector.vault.vault import Vault
from notes_connector.vault.view import Note

VIDEOS = frozenset({".mp4", ".mov", ".m4v", ".mkv", ".webm", ".avi", ".ogv", ".3gp"})
SOUNDS = frozenset({".mp3", ".wav", ".m4a", ".ogg", ".opus", ".flac", ".aac"})
LATEST = "the last one"
HISTORY_SEARCHED = 5000

LINK = regex(r"!?\[\[([^\[\]|#\\]+)[^\[\]]*\]\]|!?\[[^\[\]]*\]\((?:<([^<>]+)>|([^()\s]+))[^()]*\)")
_MAY_LINK = regex("|".join(map(re.escape, VIDEOS | SOUNDS)), re.IGNORECASE)


class Render(Record):
    """What the journal keeps of a result, under its file's name."""

    file: str
    original: str  # its name alone, which outlasts a move to another folder
    original_size: int
    steps: tuple[ClipStep, ...]
    command: str


@dataclass(frozen=True)
class Recording:
    file: str
    note: str | None = None  # None if no note shows it
    location: tuple[str, ...] = ()
    row: str = ""  # the line that shows it
    around: str = ""
    edited: Render | None = None  # the result that stands beside it

    @property
    def name(self) -> str:
        return PurePosixPath(self.file).name

    @property
    def words(self) -> str:
        return " ".join([PurePosixPath(self.file).stem, self.around, *self.location, note_name(self.note or "")])

    @property
    def label(self) -> str:
        return f"{self.name} in {note_name(self.note)}" if self.note else self.file


def name_key(link: re.Match[str] | str) -> str:
    """The file's name in a link or a path, as Obsidian compares them."""
    return twin_key(PurePosixPath(link if isinstance(link, str) else _target(link)).name)


def renders(request: Request) -> dict[str, Render]:
    return {key: Render.model_validate(one) for key, one in request.workspace.journal.store(RENDERS).items().items()}


def notes_with_media(vault: Vault) -> dict[str, set[str]]:
    """The names of the files that each note links to. It takes in private notes, so it is never shown."""
    texts = vault.public.raw_texts(vault.stamps())
    return {file: set(map(name_key, LINK.finditer(text))) for file, text in texts if _MAY_LINK.search(text)}


def recordings(endings: frozenset[str], request: Request) -> list[Recording]:
    """A file that only a private note shows is private too. A member has only the videos that they sent."""
    workspace, turn = request.workspace, request.turn
    is_member = Permission.EDIT_OTHERS not in turn.rights
    view = workspace.view(Role.OWNER) if is_member else turn.view
    own = set(sent_files(request)) if is_member else set()
    files = [file for file in _files(workspace.vault, endings) if view.can_see(file)]
    made, linking = renders(request), notes_with_media(workspace.vault) if files else {}
    found = []
    for file in (file for file in files if not _is_a_result(file, made, files)):
        notes = [note for note, names in linking.items() if name_key(file) in names]
        shown = [one for note in notes if (read := view.read(note)) for one in _shown_in(read, file, files, made)]
        if is_member and file not in own:
            shown = [one for one in shown if endings is SOUNDS and turn.view.can_see(one.note or "", one.location)]
        if shown:
            first = next((one for one in shown if one.edited), shown[0])
            found.append(replace(first, around=" ".join(one.words for one in shown)))
        elif not notes and (not is_member or file in own):
            found.append(Recording(file))
    return found


def sent_files(request: Request) -> Iterator[str]:
    """The files that came with this sender's messages, newest first. Someone in the room has the owner's."""
    sender = request.turn.command.sender
    for entry in islice(request.workspace.journal.newest_first(), HISTORY_SEARCHED):
        author = entry.command.sender
        is_theirs = author.name == sender.name or (Role.MEMBER not in (author.role, sender.role))
        if entry.command.attachments and is_theirs and not entry.undone:
            yield from entry.files


def _files(vault: Vault, endings: frozenset[str]) -> Iterator[str]:
    for folder, folders, names in os.walk(vault.root):
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        for path in (vault.root / folder / name for name in sorted(names) if not name.startswith(".")):
            with suppress(OSError):
                if path.suffix.lower() in endings and path.is_file() and not path.is_symlink():
                    yield path.relative_to(vault.root).as_posix()


def _is_a_result(file: str, made: dict[str, Render], files: list[str]) -> bool:
    """One whose original has gone is a clip in its own right."""
    render = made.get(name_key(file))
    return render is not None and name_key(render.original) in map(name_key, files)


def _target(link: re.Match[str]) -> str:
    return link[1].strip() if link[1] else unquote(link[2] or link[3]).partition("#")[0]


def _resolved(link: re.Match[str], note: str, files: list[str]) -> str | None:
    """From the note's folder, else from the root, else the shortest path that ends so."""
    target = _target(link)
    wanted = [twin_key(os.path.normpath(path)) for path in (join(folder_of(note), target), target)]
    exact = [file for path in wanted for file in files if twin_key(file) == path]
    ending = sorted((file for file in files if twin_key(file).endswith(f"/{wanted[1]}")), key=len)
    return next(iter(exact + ending), None)


def _shown_in(note: Note, file: str, files: list[str], made: dict[str, Render]) -> Iterator[Recording]:
    rows = re.split(r"\r\n|\r|\n", note.text)
    for number, row in enumerate(rows):
        links = list(LINK.finditer(row))
        if any(name_key(link) == name_key(file) and _resolved(link, note.file, files) == file for link in links):
            results = (made.get(name_key(link)) for link in links)
            edited = next((one for one in results if one and name_key(one.original) == name_key(file)), None)
            section = next(one for one in reversed(note.outline.sections) if one.line <= number + 1 or not one.path)
            # An embed on a line of its own is described by the text before and after it.
            beside = [
                [one for one in part if one.strip()][:1] for part in (rows[:number][:-3:-1], rows[number + 1 :][:2])
            ]
            around = plain(LINK.sub(" ", row)).strip("-*> ") or " ".join(
                plain(one) for part in beside for one in part if not _MAY_LINK.search(one)
            )
            yield Recording(file, note.file, section.path, row, around, edited)
