"""Which folder is the vault."""

import os
from pathlib import Path

from notes_connector.api import find_vault
from notes_connector.core.errors import NotesError
from pi.setup.guide import Guide


def run(guide: Guide) -> None:
    starter = guide.home.starter_vault.resolve()
    root = find_vault(guide.vault, guide.home, guide.settings)
    if guide.vault is None:
        if root == starter and not guide.unattended:
            root = _suggest(guide)
        root = Path(os.path.expanduser(guide.ask("vault", "The vault's folder", str(root)))).resolve()  # noqa: PTH111
    if root != starter:
        _require_folder(guide, root)
    guide.vault = root
    guide.save({"vault": None if root == starter else str(root)})
    vault = guide.workspace.vault
    vault.refresh()
    guide.say(f"The vault is {root}. Notes in it: {len(vault.stamps()):,}.")
    if (overriding := os.environ.get("INMYNOTES_VAULT")) and Path(overriding).expanduser().resolve() != root:
        guide.warn("INMYNOTES_VAULT names another folder, and wins for as long as it is set.")
    if root != starter and any(starter.rglob("*.md")):
        guide.warn(f"What you said before now is still in {starter}. Copy over the notes that you want.")


def _suggest(guide: Guide) -> Path:
    found = sorted(marker.parent for depth in ("*", "*/*") for marker in Path.home().glob(f"{depth}/.obsidian"))
    for vault in found:
        guide.say(f"There is an Obsidian vault at {vault}.")
    if not found:
        guide.say("If your notes aren't on this machine yet, name a new folder: the next step fills it.")
    return found[0] if found else Path.home() / "Notes"


def _require_folder(guide: Guide, root: Path) -> None:
    if not root.exists() and guide.confirm(
        "vault.create", f"Make {root}?", default=not guide.unattended or guide.is_answered("sync")
    ):
        try:
            root.mkdir(parents=True)
        except OSError as error:
            remedy = "Name a folder in your home, or make this one with sudo and give it to this user."
            raise NotesError(f"Can't make {root}: {error.strerror}.", remedy) from None
    if not root.is_dir():
        raise NotesError(f"{root} isn't a folder.", "Correct the path, or add --answer vault.create=yes to make it.")
    if not os.access(root, os.R_OK | os.W_OK | os.X_OK):
        raise NotesError(f"This user can't write to {root}.", "Change its owner or permissions.")
    if guide.home.config.resolve().is_relative_to(root):
        raise NotesError(f"{root} holds our settings and secrets, which would be synced.", "Name the vault itself.")
