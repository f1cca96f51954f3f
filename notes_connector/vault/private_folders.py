"""Keeps private folders private when the config changes or goes, and when they are renamed."""

import time
import zlib
from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import suppress
from datetime import datetime, timedelta
from pathlib import Path
from typing import Any

from notes_connector.config.settings import read_toml, validate_settings
from notes_connector.config.vault_settings import VaultSettings
from notes_connector.core.errors import NotesError, Unavailable
from notes_connector.core.messages import Notice
from notes_connector.journal.journal import Journal
from notes_connector.text.names import join
from notes_connector.vault.access import Access
from notes_connector.vault.listing import Listing
from notes_connector.vault.stamps import Signature, is_settled, signature

_MEMORY = "remembered"
_ALERT = (
    "I can't tell which of your notes are private, so away from the terminal and the web page I answer only from "
    "people's notes and shared lists. Run inmynotes doctor to see what to do."
)
_ALERT_DELAY = timedelta(seconds=5)  # a file is empty for a moment while it is saved
_GUARDED = ("private_folders", "private_headings", "shared_lists")

Notes = Mapping[str, Signature]


class PrivateFolders:
    """A folder is known by its notes: their paths within it, hashed, and their sizes."""

    def __init__(self, config_file: Path, root: Path, journal: Journal) -> None:
        self._config_file = config_file
        self._root = root
        self._store = journal.store("privacy")
        self._outbox = journal.outbox
        self._config_seen: Signature | None = None
        self._configured: dict[str, list[str]] | None = None
        self._looked_at: object = None

    def review(self, listing: Listing, generation: int, access: Access) -> Access:
        """The access rules as they must be now; the same object if they hold."""
        self._read_config()
        looking_at = (self._configured, generation, frozenset(listing.folders))
        if looking_at == self._looked_at:
            return access
        before: dict[str, Any] = self._store.get(_MEMORY, {})
        named = self._configured or before.get("named", {})
        settings = VaultSettings.model_validate(named)
        plain = Access(settings, str(self._root))
        folders, faults = {}, []
        if self._configured is None and (settings.private_folders or settings.private_headings):
            faults.append(f"{self._config_file} is missing, empty or broken, and it named private places.")
        for entry, places in plain.private_places(listing).items():
            folders[entry] = known = _follow(places, before.get("folders", {}).get(entry, {}), listing)
            if listing.notes and not (places or known["followed"]):
                faults.append(f'The private folder "{entry}" matches nothing, and I can\'t find where its notes went.')
        followed = {entry: tuple(known["followed"]) for entry, known in folders.items() if known["followed"]}
        with suppress(Unavailable):  # a full disk must not stop the rules from holding
            remembered = {"named": named, "folders": folders, "alert": self._alert(before.get("alert"), bool(faults))}
            if remembered != before and (before or settings.private_folders or settings.private_headings):
                self._store.put(_MEMORY, remembered)
        self._looked_at = looking_at
        reviewed = Access(settings, str(self._root), followed, tuple(faults))
        return access if reviewed.rules == access.rules else reviewed

    def _read_config(self) -> None:
        try:
            seen = signature(self._config_file.stat())
            if seen != self._config_seen:
                tables = read_toml(self._config_file)
                settings = validate_settings(tables, self._config_file)
                self._configured = {key: list(getattr(settings, key)) for key in _GUARDED} if tables else None
                self._config_seen = seen if is_settled(seen) else None
        except (OSError, NotesError):
            self._configured = self._config_seen = None

    def _alert(self, key: str | None, is_due: bool) -> str | None:
        """The key of the alert that stands."""
        if is_due and not key:
            key, soon = f"alert/privacy/{time.time()}", datetime.now().astimezone() + _ALERT_DELAY
            self._outbox.put(Notice(key=key, text=_ALERT, kind="alert", not_before=soon))
        elif key and not is_due:
            self._outbox.withdraw(key)
        return key if is_due else None


def _follow(places: list[str], known: dict[str, Any], listing: Listing) -> dict[str, Any]:
    """What to remember of one entry: its notes, and the places that they have moved to."""
    notes = listing.notes
    sizes: dict[str, int] = known.get("notes", {})
    followed = [place for place in known.get("followed", ()) if place in listing.folders or place in notes]
    present = dict(_marks([*places, *followed], notes))
    if gone := {mark: size for mark, size in sizes.items() if present.get(mark) != size}:
        inside = tuple(f"{place}/" for place in (*places, *followed))
        others = {file: seen for file, seen in notes.items() if not f"{file}/".startswith(inside)}
        # A few notes that were moved in among others were moved there on purpose.
        followed += _new_places(gone, others, whole=None if present else known.get("count"))
        present = dict(_marks([*places, *followed], notes))
    # Sync may bring a note under its new name long after it took the old one away.
    return {"notes": sizes | present, "count": len(present) or known.get("count", 0), "followed": followed}


def _new_places(gone: dict[str, int], notes: Notes, whole: int | None) -> list[str]:
    """The folders that hold little but these notes, or most of the `whole` that there were."""
    sizes = set(gone.values())
    found: defaultdict[str, list[str]] = defaultdict(list)
    for file, seen in notes.items():
        if seen[1] in sizes:
            parts = file.split("/")
            for place in ("/".join(parts[:depth]) for depth in range(len(parts) + 1)):
                if gone.get(_mark(place, file, seen)) == seen[1]:
                    found[place].append(file)
    places = []
    for place, files in found.items():
        held = sum(f"{file}/".startswith(join(place, "")) for file in notes)
        if 2 * len(files) > held and place:
            places.append(place)
        elif whole and 2 * len(files) > whole:
            places += [place] if place else files
    return places


def _marks(places: list[str], notes: Notes) -> Iterator[tuple[str, int]]:
    for place in places:
        inside = f"{place}/"
        files = [place] if place in notes else [file for file in notes if file.startswith(inside)]
        yield from ((_mark(place, file, notes[file]), notes[file][1]) for file in files)


def _mark(place: str, file: str, seen: Signature) -> str:
    """A single note has no path within its place, so it is known by the time that it was saved."""
    within = str(seen[0]) if place == file else file.removeprefix(f"{place}/")
    return f"{zlib.crc32(within.encode()):x}"
