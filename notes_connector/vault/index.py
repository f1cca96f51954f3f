"""What is known of the vault now: its files, people and titles. A refresh costs as much as what changed."""

import os
import stat
import threading
from collections import deque
from collections.abc import Callable
from pathlib import Path

from notes_connector.config.vault_settings import VaultSettings
from notes_connector.core.errors import Unavailable
from notes_connector.text.names import fold, title_of
from notes_connector.vault.access import Access, Audience
from notes_connector.vault.catalog import Catalog
from notes_connector.vault.confinement import require_inside, tidy_setting
from notes_connector.vault.layout import Layout
from notes_connector.vault.listing import Listing
from notes_connector.vault.note_cards import Card
from notes_connector.vault.obsidian import Obsidian, settings_signature
from notes_connector.vault.people import Person, PersonRules, Roster
from notes_connector.vault.stamps import Signature, signature

REMEMBERED_GENERATIONS = 256

Titles = dict[str, list[str]]


class Index:
    """Hold `lock` to read its tables. Rosters and titles are replaced and never changed, so they need none."""

    def __init__(self, root: Path, settings: VaultSettings, cache: Path) -> None:
        self.root = root
        self.cache = cache
        self.settings = settings
        self.lock = threading.RLock()
        self.generation = 0
        self.people_folder = None if settings.people_folder is None else self._tidy(settings.people_folder)
        self.template = self._tidy(settings.template or "")
        self.inbox = self._tidy(settings.inbox) or "Inbox.md"
        self.owner = self._tidy(settings.owner) or "Me"
        for setting, path in (("people_folder", self.people_folder), ("inbox", self.inbox)):
            require_inside(setting, path, str(root))
        self.access = Access(settings, str(root))
        self.review: Callable[[Listing, int, Access], Access] | None = None
        self.rules = PersonRules(self.people_folder, self.owner)
        self.listing = Listing(root)
        self.catalog = Catalog(root, cache, settings.person_tags)
        self.obsidian = Obsidian.read(root)
        self._obsidian_signature = settings_signature(root)
        self._mounted: tuple[int, int] | None = None
        self._people: dict[str, Person] = {}
        self._rosters: dict[Audience, Roster] = {}
        self._titles: dict[Audience, Titles] = {}
        self._history: deque[set[str]] = deque(maxlen=REMEMBERED_GENERATIONS)

    def refresh(self) -> None:
        with self.lock:
            mounted = self._identify_root()
            if self._obsidian_changed() or mounted != self._mounted:
                self.listing.start(Layout(self.obsidian, self.template, self.inbox))
                self._mounted = mounted
            else:
                self.listing.update()
            self._absorb()
            if self.review and (access := self.review(self.listing, self.generation, self.access)) is not self.access:
                self.access, self._rosters, self._titles = access, {}, {}
                self.generation += 1
                self._history.clear()  # any note may look different now

    def ensure_started(self) -> None:
        if self._mounted is None:
            self.refresh()

    def close(self) -> None:
        with self.lock:
            self.listing.close()

    def changed_since(self, generation: int) -> set[str] | None:
        with self.lock:
            behind = self.generation - generation
            if generation <= 0 or not 0 <= behind <= len(self._history):
                return None
            return set().union(*(self._history[-back] for back in range(1, behind + 1)))

    def current_signature(self, file: str) -> Signature | None:
        """Asks the disk, and brings the note's card up to date. None unless it is one of the vault's notes."""
        folder, _, name = file.rpartition("/")
        with self.lock:
            self.ensure_started()
            if folder not in self.listing.folders:
                return None
            try:
                seen = signature(os.lstat(f"{self.root}/{file}"))
            except (OSError, ValueError):
                seen = None
            if name and seen != self.listing.notes.get(file):
                self.listing.look_at(folder, name)
                self._absorb()
            return self.listing.notes.get(file)

    def allows(self, audience: Audience, file: str, card: Card) -> bool:
        return self.access.allows(audience, file, card, person=file in self._people)

    def roster(self, audience: Audience) -> Roster:
        with self.lock:
            self.ensure_started()
            if audience not in self._rosters:
                cards = self.catalog.cards
                people = (person for file, person in self._people.items() if self.allows(audience, file, cards[file]))
                self._rosters[audience] = Roster(people)
            return self._rosters[audience]

    def titles(self, audience: Audience) -> Titles:
        with self.lock:
            self.ensure_started()
            if audience not in self._titles:
                titles: Titles = {}
                for file, card in sorted(self.catalog.cards.items()):
                    for title in _titles_of(file, card) if self.allows(audience, file, card) else ():
                        titles.setdefault(title, []).append(file)
                self._titles[audience] = titles
            return self._titles[audience]

    def _tidy(self, path: str) -> str:
        return tidy_setting(path, str(self.root))

    def _identify_root(self) -> tuple[int, int]:
        try:
            status = self.root.stat()
            if stat.S_ISDIR(status.st_mode) and os.access(self.root, os.R_OK | os.X_OK):
                return status.st_dev, status.st_ino
        except OSError:
            pass
        self._mounted = None
        raise Unavailable(
            f"The vault at {self.root} is missing or can't be read.",
            "Check that its disk is mounted, or name the right folder with --vault or `inmynotes setup`.",
        )

    def _obsidian_changed(self) -> bool:
        seen = settings_signature(self.root)
        if seen == self._obsidian_signature and self._mounted:
            return False
        before, self.obsidian, self._obsidian_signature = self.obsidian, Obsidian.read(self.root), seen
        return before != self.obsidian

    def _absorb(self) -> None:
        if not (changed := self.listing.take_changes()):
            return
        self.generation += 1
        if self.generation > 1:
            self._history.append(changed)
        former = self.catalog.update(changed, self.listing.notes)
        for file in former:
            card = self.catalog.cards.get(file)
            was_person = self._people.pop(file, None)
            if card and (person := self.rules.person(file, card)):
                self._people[file] = person
            if was_person or file in self._people:
                self._rosters.clear()
        if former:
            self._titles = {audience: self._retitled(audience, former) for audience in self._titles}

    def _retitled(self, audience: Audience, former: dict[str, Card | None]) -> Titles:
        titles = self._titles[audience].copy()
        for file, old in former.items():
            for title in _titles_of(file, old) if old else ():
                if others := [other for other in titles.pop(title, ()) if other != file]:
                    titles[title] = others
            if (card := self.catalog.cards.get(file)) and self.allows(audience, file, card):
                for title in _titles_of(file, card):
                    titles[title] = sorted([*titles.get(title, ()), file])
        return titles


def _titles_of(file: str, card: Card) -> set[str]:
    return {fold(title) for title in (title_of(file), *card.aliases)} - {""}
