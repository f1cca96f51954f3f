"""Notices an unmounted vault: writing into its bare mount point would hide the fact when the disk came back."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from notes_connector.core.errors import Unavailable
from notes_connector.journal.store import Store
from notes_connector.vault.vault import Vault

_HAD_NOTES = "had_notes"


class Presence:
    def __init__(self, vault: Vault, store: Store) -> None:
        self._vault = vault
        self._store = store

    def require(self) -> None:
        """Catch up with the vault, and raise Unavailable if it isn't there."""
        # Read before and after the look, since another command may be making the first note or deleting the last.
        had_notes = self._store.get(_HAD_NOTES, False)
        self._vault.refresh()
        has_notes = self._vault.has_notes()
        if has_notes and not had_notes:
            self._store.put(_HAD_NOTES, True)
        elif had_notes and not has_notes and self._store.get(_HAD_NOTES):
            raise Unavailable(
                f"Every note in {self._vault.root} has vanished, so it looks unmounted.",
                "Mount it, or put any note in it if you emptied it on purpose.",
            )

    def require_writable(self) -> None:
        self.require()
        if not os.access(self._vault.root, os.W_OK):
            raise Unavailable(f"The vault at {self._vault.root} is read-only.", "Give this user the right to write it.")

    @contextmanager
    def changing(self, creates: bool, deletes: bool) -> Iterator[None]:
        """Brackets our own edits, which may make the vault's first note or delete its last."""
        if deletes:
            self._store.put(_HAD_NOTES, False)
        yield
        if creates or deletes:
            with suppress(Unavailable):
                self.require()
