"""Runs every configured door and background job in one process, until it is told to stop."""

import logging
import queue
import signal
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial

from notes_connector.api import Pipeline
from notes_connector.core.errors import NotesError, Unavailable
from notes_connector.core.services import Service, Supervisor
from pi.doctor.examine import examine_running
from pi.hearing.ears import Ears
from pi.hearing.meeting_transcriber import MeetingListener
from pi.hearing.room import RoomDoor
from pi.upkeep.alerts import Alerts, hang_notice
from pi.upkeep.instance import sole_daemon
from pi.upkeep.systemd import Notifier
from webhook.doors import open_doors

log = logging.getLogger(__name__)

HUNG_SECONDS = 120  # longer than any one exchange, and than the supervisor's longest wait before a retry
VAULT_WAIT_SECONDS = 120


class Daemon:
    def __init__(self, pipeline: Pipeline, *, port: int | None, microphone: bool) -> None:
        self._pipeline = pipeline
        self._workspace = pipeline.workspace
        self._port = port
        self._ears = Ears(pipeline.workspace)
        self._room = RoomDoor(pipeline, self._ears) if microphone else None
        self._supervisor = Supervisor()
        self._notifier = Notifier()
        self._signals: queue.SimpleQueue[int] = queue.SimpleQueue()  # unlike an Event, safe in a signal handler

    def run(self, *, wait_for_vault: bool) -> None:
        for number in (signal.SIGTERM, signal.SIGINT):
            signal.signal(number, lambda received, _: self._signals.put(received))
        with sole_daemon(self._workspace):
            if not wait_for_vault:
                self._workspace.vault.refresh()
            elif not self._wait_for_vault():
                return
            try:
                self._start()
                while not self._is_stopped_within(self._notifier.beat_seconds):
                    self._beat()
            finally:
                self._notifier.send(stopping=1)
                self._supervisor.stop()
        log.info("Stopped.")

    def _start(self) -> None:
        services = list(self._services())
        self._supervisor.start(services)
        threading.Thread(target=self._warm, name="warm-up", daemon=True).start()
        log.info("Serving %s: %s.", self._workspace.vault.root, ", ".join(service.name for service in services))
        if self._workspace.is_starter:
            log.warning("This is the starter vault, which Obsidian doesn't see. Run `inmynotes setup` to use yours.")
        self._notifier.send(ready=1, status="Serving")

    def _services(self) -> Iterator[Service]:
        pipeline, health = self._pipeline, self._supervisor.health
        examine = partial(examine_running, self._workspace)
        yield from open_doors(pipeline, transcriber=self._ears, health=health, port=self._port, examine=examine)
        if self._room:
            yield self._room
            yield MeetingListener(pipeline, self._ears, self._room)
        yield pipeline.upkeep
        yield pipeline.stale_saves
        yield pipeline.recall.indexer
        yield from pipeline.actions.services()
        if self._workspace.settings.sync.method != "none":
            from pi.upkeep.sync.schedule import SyncService

            yield SyncService(self._workspace)
        yield Alerts(self._workspace, health, microphone=self._room.name if self._room else None)

    def _warm(self) -> None:
        """Beside the doors and not before them: a first start may have models to fetch, and no network."""
        loaders: list[Callable[[], object]] = [self._pipeline.warm, *([self._ears.warm] if self._room else [])]
        for load in loaders:
            try:
                load()
            except NotesError as error:
                log.warning("%s", error)
            except Exception:  # a thread's own traceback would bypass the log's care for secrets
                log.exception("A model failed to load.")

    def _beat(self) -> None:
        """Only a restart frees a thread that is stuck in a sound driver, so then the watchdog goes unfed."""
        if self._room and time.monotonic() - self._room.last_beat > HUNG_SECONDS:
            log.error("The microphone loop has hung.")
            with suppress(Unavailable):
                self._workspace.journal.outbox.put(hang_notice())
            return
        failing = [name for name, health in self._supervisor.health().items() if not health.ok]
        self._notifier.send(watchdog=1, status=f"Not working: {', '.join(failing)}" if failing else "Serving")

    def _wait_for_vault(self) -> bool:
        """False if told to stop. In the end we start without it: the journal keeps commands, and the owner is told."""
        deadline = time.monotonic() + VAULT_WAIT_SECONDS
        while True:
            try:
                self._workspace.writer.presence.require()
                return True
            except Unavailable as error:
                if time.monotonic() > deadline:
                    log.warning("%s Starting without it.", error)
                    return True
            self._notifier.send(status="Waiting for the vault")
            if self._is_stopped_within(0.5):
                return False

    def _is_stopped_within(self, seconds: float) -> bool:
        with suppress(queue.Empty):
            return bool(self._signals.get(timeout=seconds))
        return False
