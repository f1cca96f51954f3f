"""Runs the doctor's checks for the Status tab, in the background and only when asked: some of them call out."""

import threading
from collections.abc import Callable, Iterable
from datetime import datetime
from typing import Any

# Gives each finding as `inmynotes doctor --json` does: its part, level, text and remedy.
Examine = Callable[[], Iterable[dict[str, str]]]


class Checkup:
    def __init__(self, examine: Examine) -> None:
        self._examine = examine
        self._lock = threading.Lock()
        self._is_running = False
        self._findings: list[dict[str, str]] = []
        self._finished: str | None = None

    def start(self) -> None:
        with self._lock:
            if not self._is_running:
                self._is_running = True
                threading.Thread(target=self._run, name="checkup", daemon=True).start()

    def report(self) -> dict[str, Any]:
        with self._lock:
            return {"isRunning": self._is_running, "at": self._finished, "findings": self._findings}

    def _run(self) -> None:
        try:
            findings = list(self._examine())
            with self._lock:
                self._findings, self._finished = findings, datetime.now().astimezone().isoformat()
        finally:
            self._is_running = False
