"""Attaches the vault to Obsidian Sync. Its client asks for the passwords itself, and we never see them."""

import subprocess

from notes_connector.core.errors import NotesError
from pi.setup.guide import Guide
from pi.upkeep.sync.obsidian_sync import ObsidianLink, find_ob


def connect(guide: Guide) -> None:
    program = str(find_ob(guide.settings.sync.obsidian_program))
    guide.save({"sync.obsidian_program": program})  # the service has a bare PATH
    if ObsidianLink(guide.workspace).is_attached():
        if not guide.unattended:
            _hand_over(guide, program, "login")
        return
    if guide.unattended:
        raise NotesError(
            "The vault isn't attached to Obsidian Sync.", "Run `ob login` and `ob sync-setup` in it first."
        )
    _hand_over(guide, program, "login")
    _hand_over(guide, program, "sync-list-remote")
    _hand_over(guide, program, "sync-setup", "--vault", guide.ask("sync.remote_vault", "Which of these vaults?"))


def _hand_over(guide: Guide, program: str, *arguments: str) -> None:
    if subprocess.run([program, *arguments], cwd=guide.workspace.vault.root, check=False).returncode:
        raise NotesError(f"`ob {arguments[0]}` failed.", "Its own message is above.")
