"""The vault as one sender may see it. Every read goes through a view."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from datetime import date
from pathlib import Path
from typing import Any, TypeVar, cast
from urllib.parse import quote

from notes_connector.config.vault_settings import VaultSettings
from notes_connector.core.errors import NotesError
from notes_connector.core.messages import Source
from notes_connector.markdown.outline import Outline
from notes_connector.text.names import folder_of, natural_name, title_of, twin_key
from notes_connector.vault.access import EVERYTHING, Audience
from notes_connector.vault.confinement import follow_links
from notes_connector.vault.file_names import Naming
from notes_connector.vault.index import Index
from notes_connector.vault.new_notes import Starting
from notes_connector.vault.note_cards import BLANK
from notes_connector.vault.notes import Note, NoteCache, labelled_lines, read_text
from notes_connector.vault.obsidian import Period
from notes_connector.vault.people import Person
from notes_connector.vault.periods import Periods
from notes_connector.vault.stamps import Signature

__all__ = ["Note", "Person", "View", "obsidian_url"]

T = TypeVar("T")


class View:
    def __init__(
        self, audience: Audience, index: Index, notes: NoteCache, naming: Naming, starting: Starting, periods: Periods
    ) -> None:
        self._audience = audience
        self._index = index
        self._notes = notes
        self._naming = naming
        self._starting = starting
        self.periods = periods  # which notes stand for which days, weeks and months
        self._derived: dict[object, Any] = {}

    @property
    def audience(self) -> Audience:
        return self._audience

    @property
    def settings(self) -> VaultSettings:
        return self._index.settings

    @property
    def cache_folder(self) -> Path:
        return self._index.cache

    @property
    def generation(self) -> int:
        return self._index.generation

    def changed_since(self, generation: int) -> set[str] | None:
        """The notes made, changed or deleted since then, hidden or not; None if that is too long ago."""
        return self._index.changed_since(generation)

    def signature(self, file: str) -> Signature | None:
        """As of the last refresh."""
        return self._index.listing.notes.get(file)

    def derived(self, build: Callable[["View"], T]) -> T:
        """The one object of its kind that is worked out from this view, and so may be shown to its audience."""
        return cast(T, self._derived.get(build) or self._derived.setdefault(build, build(self)))

    def raw_texts(self, files: Iterable[str]) -> Iterator[tuple[str, str]]:
        """Unparsed, and with their private parts: only for choosing which notes to `read`."""
        return ((file, read_text(self._index.root / file) or "") for file in files)

    def hides_part_of(self, file: str) -> bool:
        seen = self._index.current_signature(file)
        whole, shown = seen and self._notes.get(file, seen, None), self.read(file)
        return bool(whole and (shown is None or shown.text != whole.text))

    @property
    def owner(self) -> str:
        return natural_name(title_of(self._index.owner))

    @property
    def inbox_file(self) -> str:
        return self._naming.inbox_file()

    def daily_file(self, day: date) -> str:
        return self.periods.file(Period.DAY, day)

    def template_outline(self) -> Outline:
        return self._starting.outline()

    def people(self) -> Sequence[Person]:
        """The same object until people change."""
        return self._index.roster(self._audience).people

    def people_named(self, name: str) -> list[Person]:
        """By full name, file name or alias; failing those, by first name."""
        return self._index.roster(self._audience).named(name)

    def person_at(self, file: str) -> Person | None:
        return self._index.roster(self._audience).by_file.get(file)

    def has_hidden_person(self, name: str) -> bool:
        return any(self.person_at(person.file) is None for person in self._index.roster(EVERYTHING).named(name))

    def notes_named(self, title: str) -> list[str]:
        return self._naming.notes_named(title, self._audience)

    def titles(self) -> Mapping[str, list[str]]:
        """Files by folded title or alias. The same object until a note comes, goes or is renamed."""
        return self._index.titles(self._audience)

    def can_see(self, file: str, location: Sequence[str] = ()) -> bool:
        """For a note that doesn't exist yet, whether it could be seen once made."""
        if self._audience == EVERYTHING:
            return True
        if not self.can_see_heading(location):
            return False
        with self._index.lock:
            if self._index.current_signature(file):
                return self._index.allows(self._audience, file, self._index.catalog.cards[file])
        return self._can_see_unlisted(file)

    @property
    def unnarrowed(self) -> "View":
        """For the memory alone, which must read a whole line to tell how much of it a member may know."""
        return self

    def shows(self, file: str, line: int, written: str = "") -> bool:
        """Whether a place that can be seen has this line, and this text, on show."""
        if self._audience.private or not (seen := self._index.current_signature(file)):
            return True
        hidden = labelled_lines(self._index.root / file, seen, self._index.access.is_private_location)
        return hidden.isdisjoint(range(line, line + written.count("\n") + 1))

    def can_see_heading(self, location: Sequence[str]) -> bool:
        return self._index.access.allows_location(self._audience, location)

    def read(self, file: str, *, keep: bool = True) -> Note | None:
        """None if it is missing, unreadable or hidden. The same object until it changes.

        A sweep of many notes doesn't `keep` them, or it would push out those in use.
        """
        seen = self._index.current_signature(file)
        hides = None if self._audience.private else self._index.access.is_private_location
        note = seen and self._notes.get(file, seen, hides, keep=keep)
        # Asked last, so that a note made private while it was being read stays hidden.
        return note if note and self.can_see(file) else None

    def source(self, file: str, location: Sequence[str], line: int, text: str) -> Source:
        url = obsidian_url(self._index.root, file)
        return Source(file=file, location=tuple(location), line=line, text=text, url=url)

    def _can_see_unlisted(self, file: str) -> bool:
        try:
            file = follow_links(self._index.root, file)
            exists = (self._index.root / file).exists()
        except (NotesError, OSError, ValueError):
            return False
        card = self._index.catalog.read(file) if exists and file.lower().endswith(".md") else BLANK
        new_person = not exists and twin_key(folder_of(file)) == twin_key(self._naming.people_folder())
        return self._index.access.allows(self._audience, file, card, person=new_person)


def obsidian_url(root: Path, file: str) -> str:
    vault, note = (quote(name, safe="", errors="surrogateescape") for name in (root.name, file.removesuffix(".md")))
    return f"obsidian://open?vault={vault}&file={note}"
