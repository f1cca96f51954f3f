"""Runs doors and background jobs side by side, so that one failing never stops the others."""

import logging
import threading
import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Protocol

from notes_connector.core.errors import NotesError

log = logging.getLogger(__name__)

FIRST_RETRY_SECONDS = 1.0
LONGEST_RETRY_SECONDS = 60.0


@dataclass(frozen=True)
class Health:
    ok: bool
    detail: str = ""  # shown to the owner, so it holds no secret


class Service(Protocol):
    name: str

    def run(self, stop: threading.Event) -> None:
        """Work until `stop` is set. After an exception it is called again."""
        ...

    def health(self) -> Health: ...


@dataclass
class Periodic:
    """A service that does one job now and then."""

    name: str
    job: Callable[[], None]
    seconds: float

    def run(self, stop: threading.Event) -> None:
        self.job()
        while not stop.wait(self.seconds):
            self.job()

    def health(self) -> Health:
        return Health(ok=True)


class Supervisor:
    def __init__(self) -> None:
        self._stop = threading.Event()
        self._services: list[Service] = []
        self._threads: list[threading.Thread] = []
        self._failures: dict[str, str] = {}

    def start(self, services: Iterable[Service]) -> None:
        for service in services:
            thread = threading.Thread(target=self._keep_running, args=(service,), name=service.name, daemon=True)
            self._services.append(service)
            self._threads.append(thread)
            thread.start()

    def stop(self, timeout: float = 10) -> None:
        self._stop.set()
        deadline = time.monotonic() + timeout
        for thread in self._threads:
            thread.join(max(0, deadline - time.monotonic()))

    def health(self) -> dict[str, Health]:
        failures = dict(self._failures)
        return {s.name: Health(False, failures[s.name]) if s.name in failures else s.health() for s in self._services}

    def _keep_running(self, service: Service) -> None:
        delay, last_failure = FIRST_RETRY_SECONDS, ""
        while not self._stop.is_set():
            started = time.monotonic()
            try:
                service.run(self._stop)
                return
            except Exception as error:
                # Only our own errors are known to hold no token or note text.
                unknown = f"It stopped with {type(error).__name__}. Restart it with INMYNOTES_DEBUG=1 to see why."
                failure = str(error) if isinstance(error, NotesError) else unknown
                log.debug("%s failed", service.name, exc_info=True)
            if time.monotonic() - started > LONGEST_RETRY_SECONDS:
                delay, last_failure = FIRST_RETRY_SECONDS, ""
            if failure != last_failure:
                log.warning("%s: %s Trying again.", service.name, failure)
            self._failures[service.name] = last_failure = failure
            self._stop.wait(delay)
            del self._failures[service.name]
            delay = min(delay * 2, LONGEST_RETRY_SECONDS)
