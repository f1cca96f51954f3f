"""Sync by Obsidian Sync, through `ob`, Obsidian's headless client. One round at a time, so each has a verdict."""

import os
import shutil
import subprocess
from pathlib import Path

from notes_connector.api import Workspace
from notes_connector.core.errors import NotesError, Unavailable
from pi.upkeep.sync.programs import TIMEOUT_SECONDS, complaint, run_program

EXAMINE_SECONDS = 60
_REMEDY = "Check the network and the subscription, or sign in again with `inmynotes setup --only sync`."
# Left alone, the client fetches no settings, so excluded files would be read, and sends no Calendar.ics.
_WHAT_TRAVELS = (
    *("--configs", "app,core-plugin,core-plugin-data,community-plugin,community-plugin-data"),
    *("--file-types", "image,audio,video,pdf,unsupported"),
)


def find_ob(program: str) -> Path:
    if found := shutil.which(Path(program).expanduser()):
        return Path(found).absolute()
    raise NotesError(
        "Obsidian's headless client isn't installed.",
        "Install Node.js 22 or newer, then run `npm install -g obsidian-headless`.",
    )


class ObsidianLink:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._sent_generation = -1
        self._is_configured = False

    def exchange(self) -> None:
        self._workspace.writer.presence.require()  # an unmounted vault would be sent as the deletion of every note
        if not self._is_configured:
            if (done := self._ob("sync-config", EXAMINE_SECONDS, *_WHAT_TRAVELS)).returncode:
                raise Unavailable(f"Obsidian Sync can't be set to carry settings: {complaint(done)}.", _REMEDY)
            self._is_configured = True
        generation = self._workspace.vault.generation
        if (done := self._ob("sync", TIMEOUT_SECONDS)).returncode:
            raise Unavailable(f"Obsidian Sync failed: {complaint(done)}.", _REMEDY)
        self._sent_generation = generation

    def examine(self) -> str:
        if (done := self._ob("sync-list-remote", EXAMINE_SECONDS)).returncode:
            raise Unavailable(f"Obsidian Sync can't be reached: {complaint(done)}.", _REMEDY)
        if not self.is_attached():
            raise NotesError("The vault isn't attached to Obsidian Sync.", "Run `inmynotes setup --only sync`.")
        return "Obsidian Sync is signed in, and the vault is attached."

    def has_sent(self, file: str) -> bool:
        """The client can't be asked about one file, so this is its word that a whole round went well since."""
        changed = self._workspace.vault.changed_since(self._sent_generation)
        return changed is not None and file not in changed

    def is_attached(self) -> bool:
        listed = os.fsdecode(self._ob("sync-list-local", EXAMINE_SECONDS).stdout)
        return any(line.rstrip('" ').endswith(str(self._workspace.vault.root)) for line in listed.splitlines())

    def _ob(self, command: str, timeout: float, *options: str) -> subprocess.CompletedProcess[bytes]:
        program = find_ob(self._workspace.settings.sync.obsidian_program)
        # A service has a bare PATH, and Node.js is usually beside the programs that npm installed.
        environment = os.environ | {"PATH": f"{program.parent}{os.pathsep}{os.environ.get('PATH', os.defpath)}"}
        return run_program([str(program), command, *options], self._workspace.vault.root, environment, timeout=timeout)
