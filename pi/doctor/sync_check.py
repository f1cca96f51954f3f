"""That what is said here reaches another device."""

from collections.abc import Iterator

from notes_connector.api import Workspace
from pi.doctor.findings import Finding, ok, warning
from pi.upkeep.instance import is_serving
from pi.upkeep.sync.link import open_link


def check(workspace: Workspace) -> Iterator[Finding]:
    method = workspace.settings.sync.method
    if method == "none":
        yield warning(
            "No sync is set up, so nothing checks that your notes leave this machine.",
            "Unless Obsidian runs here, run `inmynotes setup --only sync`.",
        )
        return
    yield ok(open_link(workspace).examine())
    if method == "obsidian" and not (workspace.vault.root / ".obsidian" / "app.json").exists():
        yield warning(
            "Obsidian's settings haven't arrived, so excluded files are read and daily notes go to the default place.",
            'In Obsidian on another device, under Sync, turn on "Main settings" and the settings of the plugins.',
        )
    if method != "syncthing" and not is_serving(workspace):
        yield warning("Notes are synced only while the service runs.", "Start it, or run `inmynotes serve`.")
