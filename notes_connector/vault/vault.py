"""One vault: what is in it, who may see what, and where new things go."""

from collections.abc import Mapping, Sequence
from datetime import date, datetime
from pathlib import Path

from notes_connector.config.vault_settings import VaultSettings
from notes_connector.core.errors import NotesError
from notes_connector.core.rights import Permission, Rights
from notes_connector.markdown.task_lines import TaskForm
from notes_connector.text.words import word_runs
from notes_connector.vault import confinement
from notes_connector.vault.access import Audience
from notes_connector.vault.file_names import Naming
from notes_connector.vault.index import Index
from notes_connector.vault.layout import Kind, original_of
from notes_connector.vault.new_notes import Starting
from notes_connector.vault.note_cards import BLANK
from notes_connector.vault.notes import NoteCache, why_unreadable
from notes_connector.vault.obsidian import Period
from notes_connector.vault.people import Person
from notes_connector.vault.periods import Periods
from notes_connector.vault.private_folders import PrivateFolders
from notes_connector.vault.stamps import Stamp
from notes_connector.vault.view import View, obsidian_url

_KINDS_OF_NOTE = ("note", "page", "list", "file", "folder")


class Vault:
    """Safe to share between threads. Files are POSIX paths from the root, spelled as on disk."""

    def __init__(self, root: Path, settings: VaultSettings, cache: Path) -> None:
        self.root = root.expanduser().resolve()
        self.name = self.root.name
        self._index = Index(self.root, settings, cache)
        self._notes = NoteCache(self.root)
        self._naming = Naming(self._index)
        self.periods = Periods(self._index, self._naming)
        self._starting = Starting(self._index, self._naming, self.periods, settings.person_tags)
        self._views: dict[Audience, View] = {}

    def close(self) -> None:
        self._index.close()

    def refresh(self) -> None:
        """Take in what has changed. Raises Unavailable if the root is missing."""
        self._index.refresh()

    @property
    def generation(self) -> int:
        return self._index.generation

    def changed_since(self, generation: int) -> set[str] | None:
        """The notes made, changed or deleted since then; None if that is too long ago, so compare stamps."""
        return self._index.changed_since(generation)

    def has_notes(self) -> bool:
        with self._index.lock:
            self._index.ensure_started()
            return bool(self._index.listing.notes)

    def stamps(self) -> Mapping[str, Stamp]:
        with self._index.lock:
            self._index.ensure_started()
            return {file: seen[:2] for file, seen in self._index.listing.notes.items()}

    def conflicts(self) -> list[tuple[str, str]]:
        """Each copy that a sync tool left, with the file that it is a copy of."""
        with self._index.lock:
            self._index.ensure_started()
            listing = self._index.listing
            named = {file: original_of(file) for file, kind in listing.others.items() if kind is Kind.CONFLICT}
            return sorted((named | listing.copies).items())

    @property
    def is_watched(self) -> bool:
        """False where changes must be found by polling."""
        return self._index.listing.is_watched

    def unmatched_private_folders(self) -> list[str]:
        """Those that hide nothing, perhaps because of a slip or a rename."""
        with self._index.lock:
            self._index.ensure_started()
            return [
                entry for entry, found in self._index.access.private_places(self._index.listing).items() if not found
            ]

    def guard_with(self, folders: PrivateFolders) -> None:
        """From now on, each refresh takes in the config and follows renamed private folders."""
        self._index.review = folders.review

    @property
    def followed_folders(self) -> Mapping[str, tuple[str, ...]]:
        """Where each private folder that was renamed or moved is now."""
        return self._index.access.followed

    @property
    def privacy_faults(self) -> tuple[str, ...]:
        """While there are any, whoever may not see private notes sees only people's notes and shared lists."""
        return self._index.access.faults

    def is_private(self, file: str, location: Sequence[str] = ()) -> bool:
        """Of a note that doesn't exist yet, whether it would be."""
        access = self._index.access
        if access.is_private_location(location):
            return True
        with self._index.lock:
            card = self._index.catalog.cards[file] if self._index.current_signature(file) else BLANK
        return access.is_private(file, card)

    def is_shared_list(self, file: str) -> bool:
        return self._index.access.is_shared_list(file)

    def unreadable_among(self, sentence: str, rights: Rights) -> list[tuple[str, NotesError]]:
        """The notes that it names and that can't be read, with why, unless their very names are out of reach."""
        everything, audience = self.view(frozenset(Permission)), Audience.of(rights)
        runs = {run for _, _, run in word_runs(sentence[:2000])}
        files = {person.file for run in runs for person in everything.people_named(run)}
        files |= {file for run in runs for file in everything.titles().get(run, ())}
        unread = (
            file for file in sorted(files) if self._index.allows(audience, file, BLANK) and not everything.read(file)
        )
        return [(file, why) for file in unread if (why := why_unreadable(self.root / file))]

    def view(self, rights: Rights) -> View:
        audience = Audience.of(rights)
        return self._views.setdefault(
            audience, View(audience, self._index, self._notes, self._naming, self._starting, self.periods)
        )

    @property
    def public(self) -> View:
        """All that isn't private."""
        return self.view(frozenset(Permission) - {Permission.PRIVATE})

    def is_marked_private(self, sentence: str) -> bool:
        """Whether it says `#private`, or names a private folder as its place."""
        return self._index.access.is_marked_private(sentence)

    def is_private_name(self, words: str) -> bool:
        return self._index.access.is_private_name(words)

    def mentions_private(self, sentence: str) -> bool:
        """Whether it is marked private, or names a private person, note or folder."""
        public, access = self.public, self._index.access
        placed = list(word_runs(sentence[:2000]))
        runs = {run for _, _, run in placed}
        # "Sam Hill" is not the private Sam Quill.
        known = [(start, end) for start, end, run in placed if " " in run and public.people_named(run)]
        names = {
            run
            for start, end, run in placed
            if not any(a <= start and end <= b and b - a > end - start for a, b in known)
        }
        # A title of one word, such as "Monday", names its note only when the note is spoken of.
        spoken_of = [
            run
            for run in runs
            if " " in run
            or any(f"{word} {run}" in runs for word in ("my", "to", "in", "into", "under"))
            or any(f"{run} {kind}" in runs for kind in _KINDS_OF_NOTE)
        ]
        titles = self.view(frozenset(Permission)).titles()
        files = {file for title in spoken_of for file in titles.get(title, ())} - {self.inbox_file}
        return (
            access.is_marked_private(sentence)
            or "privately" in runs
            or any(map(access.is_private_name, spoken_of))
            or any(map(public.has_hidden_person, names))
            or any(access.is_private(file, self._index.catalog.cards.get(file, BLANK)) for file in files)
        )

    def writable(self, file: str, kind: confinement.FileKind) -> Path:
        """Where to write this file. Raises NotesError unless it is of that kind and inside the visible vault."""
        return confinement.writable(self.root, file, kind)

    def note_file(self, name: str) -> str:
        """The existing note that this path or title means, else a valid name for a new one."""
        return self._naming.note_file(name)

    def new_person_file(self, name: str) -> str:
        return self._naming.new_person_file(name)

    def person_to_be(self, file: str) -> Person | None:
        """Whose a note would be, going by its place and name, if it isn't there yet."""
        return None if self.writable(file, "note").exists() else self._index.rules.person(file, BLANK)

    def daily_file(self, day: date) -> str:
        return self.periods.file(Period.DAY, day)

    @property
    def task_form(self) -> TaskForm:
        return self._index.obsidian.tasks

    def attachment_file(self, name: str, beside: str) -> str:
        """A free name in the vault's attachment folder, for a file that the note `beside` will link to."""
        return self._naming.attachment_file(name, beside)

    @property
    def inbox_file(self) -> str:
        return self._naming.inbox_file()

    @property
    def people_folder(self) -> str:
        return self._naming.people_folder()

    @property
    def person_template(self) -> Path:
        return self._starting.person_template()

    def starting_text(self, file: str, *, person: bool, now: datetime) -> str:
        """The filled template of a person, of a day, week or month, or of the note's folder; else nothing."""
        return self._starting.text(file, person=person, now=now)

    def link_target(self, file: str) -> str:
        return self._naming.link_target(file)

    def url(self, file: str) -> str:
        return obsidian_url(self.root, file)
