"""Turns what a plan calls a note into the file that it means, or into a name for a new one."""

import os
import re
from collections import Counter
from collections.abc import Iterable
from itertools import count
from pathlib import PurePosixPath

from notes_connector.core.errors import NotesError, Unplaceable
from notes_connector.text.names import fold, folder_of, join, natural_name, title_of, twin_key
from notes_connector.vault.access import EVERYTHING, Audience
from notes_connector.vault.confinement import LONGEST_NAME_BYTES, follow_links, split_path, twin_on_disk, valid_name
from notes_connector.vault.index import Index
from notes_connector.vault.layout import people_folder_above
from notes_connector.vault.people import Roster

DEFAULT_PEOPLE_FOLDER = "People"
_PUBLIC = Audience(shared=True, everything=True, private=False)


class Naming:
    def __init__(self, index: Index) -> None:
        self._index = index
        self._root = index.root
        self._usual_folder: tuple[Roster, str | None] | None = None

    def note_file(self, name: str) -> str:
        *folders, last = split_path(name, str(self._root))
        is_path = bool(folders) or last.lower().endswith(".md")
        if not is_path and os.path.isfile(self._root / last) and "." in last:  # noqa: PTH113 (never raises)
            raise NotesError(f"{last} isn't a note.", "Only Markdown notes are written to.")
        as_given = self._locate(folders, title_of(last), ".md")
        if self._exists(as_given):
            return as_given
        found = self.notes_named("/".join([*folders, last]), EVERYTHING)
        if len(found) > 1:
            raise Unplaceable(f"More than one note is called {title_of(last)}.", "Name its folder too.")
        if found:
            return found[0]
        return as_given if is_path else self.note_in(self._index.obsidian.new_note_folder, last)

    def notes_named(self, name: str, audience: Audience) -> list[str]:
        """By title before alias, and as spelled before merely alike. Folders in the name must match too."""
        *folders, last = name.strip().replace("\\", "/").split("/")
        titles, title = self._index.titles(audience), title_of(last)
        ending = [fold(folder) for folder in folders if folder]
        found = [
            file
            for file in titles.get(fold(title), ())
            if not ending or [*map(fold, folder_of(file).split("/"))][-len(ending) :] == ending
        ]
        titled = [file for file in found if fold(title_of(file)) == fold(title)]
        spelled = [file for file in titled if twin_key(title_of(file)) == twin_key(title)]
        return spelled or titled or ([] if folders or last != title else found)

    def people_folder(self) -> str:
        """Where a new person goes."""
        if self._index.people_folder is not None:
            return self._index.people_folder
        with self._index.lock:
            roster = self._index.roster(_PUBLIC)
            if self._usual_folder is None or self._usual_folder[0] is not roster:
                self._usual_folder = roster, self._folder_of_most(roster)
            if self._usual_folder[1] is not None:
                return self._usual_folder[1]
            named = (folder for folder in self._index.listing.folders if people_folder_above(folder) == folder)
            return min(named, key=lambda folder: (folder.count("/"), folder), default=DEFAULT_PEOPLE_FOLDER)

    def new_person_file(self, name: str) -> str:
        if re.search(r"(^|[/\\])\.\.([/\\]|$)|^\s*[/\\]", name) or not fold(name):
            raise NotesError(f"{name[:80]!r} isn't a person's name.", "Give the name alone, without a path.")
        title = valid_name(natural_name(name.strip()) if "," in name else name.strip().removeprefix("@"))
        titles = [title_of(person.file) for person in self._index.roster(_PUBLIC).people]
        if " " in title and _most(", " in other for other in titles if " " in other):
            first, _, last = title.rpartition(" ")
            title = f"{last}, {first}"
        return self.note_in(self.people_folder(), f"@{title}" if _most(t.startswith("@") for t in titles) else title)

    def inbox_file(self) -> str:
        return self.note_in("", self._index.inbox)

    def attachment_file(self, name: str, beside: str) -> str:
        self._index.ensure_started()
        folder = self._index.obsidian.attachment_folder
        if folder.partition("/")[0] == ".":
            folder = join(folder_of(beside), folder[2:])
        given = PurePosixPath(name.replace("\\", "/"))
        suffix = given.suffix.lower() if re.fullmatch(r"\.[A-Za-z0-9]{1,10}", given.suffix) else ".bin"
        suffix = ".md.txt" if suffix == ".md" else suffix  # somebody's file must not become a note
        stem = valid_name(given.stem) if fold(given.stem) else "Attachment"
        stem = stem.encode()[: LONGEST_NAME_BYTES - 12].decode(errors="ignore")
        *folders, _ = split_path(join(folder, "file"), str(self._root))
        files = (self._locate(folders, f"{stem} {number}" if number else stem, suffix) for number in count())
        return next(file for file in files if not self._exists(file))

    def link_target(self, file: str) -> str:
        """The shortest text that Obsidian resolves to this file."""
        if not file.lower().endswith(".md"):
            return file
        title = title_of(file)
        alike = self._index.titles(EVERYTHING).get(fold(title), ())
        shared = any(other != file and twin_key(title_of(other)) == twin_key(title) for other in alike)
        return join(folder_of(file), title) if shared else title

    def _folder_of_most(self, roster: Roster) -> str | None:
        owner = fold(title_of(self._index.owner))
        folders = [folder_of(person.file) for person in roster.people if owner not in person.exact_keys]
        votes = Counter(people_folder_above(folder) or folder for folder in folders)
        return max(votes, key=lambda folder: (votes[folder], bool(people_folder_above(folder))), default=None)

    def note_in(self, folder: str, name: str) -> str:
        *folders, last = split_path(join(folder, name), str(self._root))
        return self._locate(folders, title_of(last), ".md")

    def _locate(self, folders: list[str], stem: str, suffix: str) -> str:
        """Spells each part as the disk does where it exists, and validly where it doesn't."""
        path = ""
        for name, ending in [*((folder, "") for folder in folders), (stem, suffix)]:
            spelled = self._spelling(path, name + ending)
            if spelled is None:
                valid = valid_name(name) + ending
                spelled = self._spelling(path, valid) or valid
            path = join(path, spelled)
        return follow_links(self._root, path)

    def _spelling(self, folder: str, name: str) -> str | None:
        with self._index.lock:
            self._index.ensure_started()
            listed = self._index.listing.folders.get(folder)
            twin = twin_on_disk(self._root / folder, name) if listed is None else listed.get(twin_key(name))
        return name if twin != name and join(folder, name) in self._index.listing.notes else twin

    def _exists(self, file: str) -> bool:
        return os.path.lexists(self._root / file)


def _most(votes: Iterable[bool]) -> bool:
    """Whether this is the vault's habit: at least twice, and more often than not."""
    counted = Counter(votes)
    return counted[True] > max(1, counted[False])
