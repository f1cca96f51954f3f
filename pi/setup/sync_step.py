"""Connects the vault to its other copies, and proves that a note gets there and back."""

from notes_connector.core.errors import NotesError
from pi.setup import sync_git, sync_obsidian, sync_syncthing
from pi.setup.guide import Guide
from pi.upkeep.sync.link import open_link
from pi.upkeep.sync.proof import probe_note

_METHODS = {
    "syncthing": "straight between your devices",
    "git": "through a private repository",
    "obsidian": "Obsidian Sync, by its headless client",
    "none": "Obsidian runs here, or something else syncs this folder",
}
WAIT_SECONDS = 300


def run(guide: Guide) -> None:
    method = guide.choose("sync.method", "How is it synced?", _METHODS, _likely(guide))
    if method == "none":
        guide.save({"sync.method": method})
        guide.warn("No sync is set up: what you say stays on this machine, unless something else copies it.")
        return
    guide.say("The whole vault is synced, its private folders too.")
    patience = _patience(guide)
    if method == "git":
        sync_git.connect(guide)
    elif method == "syncthing":
        sync_syncthing.connect(guide, patience)
    else:
        sync_obsidian.connect(guide)
    guide.save({"sync.method": method})
    _prove(guide, patience)


def _likely(guide: Guide) -> str:
    """Unattended, nothing is sent anywhere unless it was asked for."""
    if guide.unattended or guide.settings.sync.method != "none":
        return guide.settings.sync.method
    root = guide.workspace.vault.root
    return "git" if (root / ".git").exists() else "syncthing" if (root / ".stfolder").exists() else "none"


def _patience(guide: Guide) -> int:
    given = guide.ask("sync.wait", "Seconds to wait") if guide.is_answered("sync.wait") else str(WAIT_SECONDS)
    if not given.isdecimal():
        raise NotesError(f'"{given}" is no answer to sync.wait.', "Give a number of seconds.")
    return int(given)


def _prove(guide: Guide, patience: int) -> None:
    with probe_note(guide.workspace, open_link(guide.workspace)) as note:
        guide.say(f'Sending a note called "{note.title}"...')
        note.wait_until_sent(patience)
        guide.say("It has reached the other side.")
        if not guide.confirm("sync.edit", "Test the way back too, by editing it there?", default=not guide.unattended):
            guide.warn("The way back wasn't tested.")
            return
        guide.say(f'On your other device, open "{note.title}", tick its box and let it sync. Waiting...')
        note.wait_until_edited(patience)
        guide.say("Your edit came back: the round trip works.")
