"""Syncs soon after a note changes, and at intervals for what changed elsewhere."""

import logging
import threading
import time
from contextlib import suppress

from notes_connector.api import Workspace
from notes_connector.core.errors import NotesError, Unavailable
from notes_connector.core.services import Health
from pi.upkeep.sync.link import open_link

log = logging.getLogger(__name__)

LOOK_SECONDS = 2.0
RETRY_SECONDS = 10


class SyncService:
    name = "sync"

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._link = open_link(workspace)
        self._health = Health(False, "It hasn't synced since the start.")
        self._failures = 0

    def run(self, stop: threading.Event) -> None:
        while not stop.is_set():
            generation = self._generation()
            self._exchange()
            due = time.monotonic() + self._pause()
            while not stop.wait(LOOK_SECONDS) and time.monotonic() < due:
                if self._generation() != generation:
                    break

    def health(self) -> Health:
        return self._health

    def _exchange(self) -> None:
        try:
            self._link.exchange()
            self._health, self._failures = Health(True, "In step."), 0
        except NotesError as error:
            self._failures += 1
            # One miss is no fault: the other device may need a moment to catch up.
            if self._failures > 1 and str(error) != self._health.detail:
                log.warning("sync: %s", error)
                self._health = Health(False, str(error))

    def _pause(self) -> float:
        interval = self._workspace.settings.sync.interval_seconds
        return min(interval, RETRY_SECONDS * self._failures) if self._failures else interval

    def _generation(self) -> int:
        with suppress(Unavailable):
            self._workspace.vault.refresh()
        return self._workspace.vault.generation
