"""What each file and folder is, going by its path: a note, a template, a conflict copy or none of ours."""

import re
import unicodedata
from enum import Enum, auto
from functools import lru_cache

from notes_connector.core.regexes import regex
from notes_connector.text.names import fold, folder_of, title_of, twin_key
from notes_connector.vault.obsidian import Obsidian

PERSON_WORDS = frozenset({"person", "persons", "people", "contact", "contacts", "interpersonal", "crm"})
_PEOPLE_FOLDERS = PERSON_WORDS | {"personen", "personas", "personnes", "pessoas", "kontakte", "contactos"}
_TEMPLATE_FOLDERS = frozenset({"templates", "template", "templater", "vorlagen"})
_FOREIGN_FOLDERS = frozenset({"node_modules", "@eadir", "#recycle", "$recycle.bin", "lost+found", "trash", "_trash"})
_CONFLICT = regex(
    r"\.sync-conflict-\d{8}-\d{6}(?:-\w+)?"  # Syncthing, and our git sync
    r"| ?\((?:[^()/]* )?conflicted copy[^/]*\)"  # Obsidian Sync, Dropbox, Nextcloud
    r"| ?[(\[](?:# edit )?conflict(?: \d[^()/]*)[)\]]|\.conflict\d+"  # Proton Drive, rclone
    r"|_conflict-\d{8}-\d{6}",  # ownCloud
    re.IGNORECASE,
)


class Kind(Enum):
    NOTE = auto()
    TEMPLATE = auto()
    CONFLICT = auto()
    OTHER = auto()


class Layout:
    def __init__(self, obsidian: Obsidian, template: str, inbox: str) -> None:
        self._ignored = obsidian.ignore_patterns()
        self._inbox = _note_key(inbox)
        self._template_folders = tuple(f"{twin_key(folder)}/" for folder in obsidian.template_folders)
        periodic = (series.template for series in obsidian.series.values())
        named = (template, *periodic, *(file for _, file in obsidian.folder_templates))
        self._templates = {_note_key(file) for file in named if file}

    def enters(self, folder: str) -> bool:
        if folder.rpartition("/")[2].lower() in _FOREIGN_FOLDERS:
            return False
        inside = f"{twin_key(folder)}/"
        leads_to_ours = any(path.startswith(inside) for path in (self._inbox, *self._template_folders))
        return leads_to_ours or self._holds_templates(folder) or not self._is_ignored(f"{folder}/")

    def kind(self, file: str) -> Kind:
        key = twin_key(file)
        if "conflict" in key and original_of(file) != file:
            return Kind.CONFLICT
        if not key.endswith(".md") or key.endswith(".excalidraw.md"):
            return Kind.OTHER
        if key[:-3] == self._inbox:
            return Kind.NOTE
        if key[:-3] in self._templates or self._holds_templates(folder_of(file)) or _is_named_as_template(key):
            return Kind.TEMPLATE
        return Kind.OTHER if self._is_ignored(file) else Kind.NOTE

    def _holds_templates(self, folder: str) -> bool:
        return _is_named_for_templates(folder) or f"{twin_key(folder)}/".startswith(self._template_folders)

    def _is_ignored(self, path: str) -> bool:
        return any(pattern.search(unicodedata.normalize("NFC", path)) for pattern in self._ignored)


def original_of(file: str) -> str:
    """The file of which this is a conflict copy; any other file is its own original."""
    folder, slash, name = file.rpartition("/")
    return folder + slash + _CONFLICT.sub("", name)


@lru_cache(maxsize=4096)
def people_folder_above(folder: str) -> str | None:
    """The outermost part of this path that is named for people, such as `Areas/03 People`."""
    parts = folder.split("/")
    depth = next((depth for depth, part in enumerate(parts, 1) if _label(part) in _PEOPLE_FOLDERS), None)
    return "/".join(parts[:depth]) if depth else None


@lru_cache(maxsize=4096)
def _is_named_for_templates(folder: str) -> bool:
    return any(_label(part) in _TEMPLATE_FOLDERS for part in folder.split("/"))


def _is_named_as_template(key: str) -> bool:
    if "template" not in key:
        return False
    words = set(fold(title_of(key)).split())
    return "template" in words and words <= PERSON_WORDS | {"template", "new", "note"}


def _label(name: str) -> str:
    """A folder's name without the numbers, letters and emoji that put it in order."""
    return " ".join(word for word in fold(name).split() if len(word) > 1 and not word.isdecimal()).lstrip("0123456789")


def _note_key(file: str) -> str:
    return twin_key(file).removesuffix(".md")
