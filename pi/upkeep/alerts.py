"""Tells the owner of a lasting fault, once, through whichever door reaches them first."""

import shutil
import threading
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import asdict, dataclass
from datetime import datetime, timedelta
from pathlib import Path

from notes_connector.api import Workspace
from notes_connector.core.errors import Unavailable
from notes_connector.core.messages import Notice
from notes_connector.core.services import Health

LOOK_SECONDS = 20
MENDED_SECONDS = 600  # a fault that is back sooner than this is the same fault
DAEMON_STORE = "daemon"
VAULT = "vault"
_DOCTOR = "Run inmynotes doctor to see what to do."


@dataclass(frozen=True)
class Fault:
    name: str
    text: str  # may be spoken to the room, so it names no note and quotes no error
    patience: float = 0  # seconds


@dataclass
class _Episode:
    began: float
    since: float  # the start of its latest unbroken spell
    gone_at: float | None = None


class Alerts:
    name = "alerts"

    def __init__(
        self, workspace: Workspace, health: Callable[[], Mapping[str, Health]], *, microphone: str | None
    ) -> None:
        """`microphone` is the name of the service that listens."""
        self._workspace = workspace
        self._health = health
        self._microphone = microphone
        self._episodes = workspace.journal.store("alerts")
        self._published: object = None

    def run(self, stop: threading.Event) -> None:
        # No report until the first look: an empty one would pass a microphone that is about to fail.
        self._workspace.journal.store(DAEMON_STORE).delete("failing")
        self._published = None
        while not stop.wait(LOOK_SECONDS):
            self.look(time.time())

    def health(self) -> Health:
        return Health(True)

    def look(self, now: float) -> None:
        """Writes only when something changed, to spare the SD card."""
        health, vault = self._health(), self._vault_health()
        self._publish({**health, VAULT: vault})
        faults = {fault.name: fault for fault in (*self._failing_services(health), *self._storage_faults(vault))}
        stored = self._episodes.items()
        for name in faults.keys() | stored.keys():
            episode = _Episode(**stored[name]) if name in stored else _Episode(now, now)
            key = f"alert/{name}/{episode.began}"
            if name not in faults and self._is_over(episode, key, now):
                self._episodes.delete(name)
                continue
            if name in faults and episode.gone_at is not None:
                episode.since, episode.gone_at = now, None
            elif name not in faults and episode.gone_at is None:
                episode.gone_at = now
            if asdict(episode) != stored.get(name):
                self._episodes.put(name, asdict(episode))
            if name in faults and now - episode.since >= faults[name].patience:
                self._workspace.journal.outbox.put(Notice(key=key, text=faults[name].text, kind="alert"))

    def _is_over(self, episode: _Episode, key: str, now: float) -> bool:
        """An alert that nobody has heard yet is taken back, and then the fault may be told afresh."""
        outbox = self._workspace.journal.outbox
        if outbox.claim(self.name, lambda notice: notice.key == key):
            outbox.withdraw(key)
            return True
        return episode.gone_at is not None and now - episode.gone_at >= MENDED_SECONDS

    def _publish(self, health: Mapping[str, Health]) -> None:
        """For `doctor`, which runs in another process."""
        failing = {name: state.detail for name, state in health.items() if not state.ok}
        if failing != self._published:
            self._workspace.journal.store(DAEMON_STORE).put("failing", failing)
            self._published = failing

    def _failing_services(self, health: Mapping[str, Health]) -> Iterator[Fault]:
        limits = self._workspace.settings.alerts
        for name in [name for name, state in health.items() if not state.ok]:
            if name == "sync":
                text = f"Your notes have stopped syncing, so what you tell me stays on this device. {_DOCTOR}"
                yield Fault(name, text, limits.sync_hours * 3600)
            elif name == self._microphone:
                text = f"I can't listen or speak. Check that the microphone and speaker are plugged in. {_DOCTOR}"
                yield Fault(name, text, limits.microphone_minutes * 60)
            else:
                yield Fault(name, f"One part of me, {name}, isn't working. {_DOCTOR}", limits.other_minutes * 60)

    def _vault_health(self) -> Health:
        """As the daemon finds it, which from inside its sandbox may not be as `doctor` does."""
        try:
            self._workspace.writer.presence.require_writable()
        except Unavailable as error:
            return Health(False, error.cause)
        return Health(True)

    def _storage_faults(self, vault: Health) -> Iterator[Fault]:
        limits = self._workspace.settings.alerts
        if (free := min(free_megabytes(self._workspace).values(), default=limits.disk_free_mb)) < limits.disk_free_mb:
            yield Fault("disk", f"My disk is nearly full: {free} megabytes are left. Please make some room.")
        if not vault.ok:
            text = f"I can't write to your vault. What you tell me is kept until I can. {_DOCTOR}"
            yield Fault(VAULT, text, limits.other_minutes * 60)
        elif self._workspace.vault.conflicts():
            yield Fault("conflicts", f"A note was changed on two devices at once, and has a conflict copy. {_DOCTOR}")


def hang_notice() -> Notice:
    """The restart that follows would otherwise hide a microphone that hangs again and again."""
    now = datetime.now().astimezone()
    text = "The microphone stopped responding, so I had to restart. If that happens again, try another USB socket."
    return Notice(key=f"alert/hang/{now:%G-%V}", text=text, kind="alert", expires_at=now + timedelta(days=1))


def free_megabytes(workspace: Workspace) -> dict[Path, int]:
    """Where the vault is and where the journal is, as far as they can be reached."""
    free = {}
    for folder in (workspace.vault.root, workspace.home.data):
        with suppress(OSError):
            free[folder] = shutil.disk_usage(folder).free // 1_000_000
    return free
