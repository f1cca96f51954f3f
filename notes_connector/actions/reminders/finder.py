"""Knows which notes hold dated tasks, and reads again only those that change."""

import json
import threading
from contextlib import suppress
from typing import Any

from notes_connector.core.errors import NotesError
from notes_connector.core.files import write_private
from notes_connector.core.messages import Role
from notes_connector.markdown.encoding import decode_note
from notes_connector.markdown.size_limit import MAX_NOTE_BYTES
from notes_connector.markdown.task_lines import MAY_BE_DATED, Task, tasks_in
from notes_connector.vault.workspace import Workspace


class TaskFinder:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._cache = workspace.home.cache_folder(workspace.vault.root) / "dated-tasks.json"
        self._lock = threading.Lock()
        self._generation: int | None = None
        self._tasks: dict[str, list[Task]] = {}

    def tasks(self) -> list[Task]:
        """Every open one, private ones too."""
        vault = self._workspace.vault
        with self._lock:
            vault.refresh()
            generation = vault.generation
            changed = None if self._generation is None else vault.changed_since(self._generation)
            if changed is None:
                self._tasks, dated = {}, self._all_dated()
            else:
                self._tasks = {file: tasks for file, tasks in self._tasks.items() if file not in changed}
                dated = list(filter(self._is_dated, changed))
            view = self._workspace.view(Role.TRUSTED)
            self._tasks |= {file: tasks_in(file, note.outline) for file in dated if (note := view.read(file))}
            self._generation = generation
            return [task for file in sorted(self._tasks) for task in self._tasks[file]]

    def _all_dated(self) -> list[str]:
        """Goes by a cache of each note's stamp, so that a restart doesn't read the whole vault."""
        known: dict[str, Any] = {}
        with suppress(OSError, ValueError, TypeError):
            known = {
                file: (tuple(stamp), dated)
                for file, (stamp, dated) in dict(json.loads(self._cache.read_bytes())).items()
            }
        now = {
            file: known[file] if file in known and known[file][0] == stamp else (stamp, self._is_dated(file))
            for file, stamp in self._workspace.vault.stamps().items()
        }
        if now != known:
            with suppress(OSError):
                write_private(self._cache, json.dumps(now).encode())
        return [file for file, (_, dated) in now.items() if dated]

    def _is_dated(self, file: str) -> bool:
        try:
            path = self._workspace.vault.root / file
            return path.stat().st_size <= MAX_NOTE_BYTES and bool(MAY_BE_DATED.search(decode_note(path.read_bytes())))
        except FileNotFoundError:
            return False
        except (OSError, NotesError):
            return True  # the view decides, now and at each start
