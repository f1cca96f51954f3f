"""What the three ways of syncing have in common."""

from typing import Protocol

from notes_connector.api import Workspace
from notes_connector.core.errors import NotesError


class Link(Protocol):
    """Each method raises NotesError, with the remedy, unless all is well."""

    def exchange(self) -> None:
        """Send and receive what can be now. All is well once our changes are on another machine."""
        ...

    def examine(self) -> str:
        """Say how things stand, changing nothing."""
        ...

    def has_sent(self, file: str) -> bool:
        """Whether another machine holds this file, just after an exchange."""
        ...


def open_link(workspace: Workspace) -> Link:
    match workspace.settings.sync.method:
        case "git":
            from pi.upkeep.sync.git import GitLink

            return GitLink(workspace)
        case "syncthing":
            from pi.upkeep.sync.syncthing import SyncthingLink

            return SyncthingLink(workspace)
        case "obsidian":
            from pi.upkeep.sync.obsidian_sync import ObsidianLink

            return ObsidianLink(workspace)
    raise NotesError("No sync is set up.", "Run `inmynotes setup --only sync`.")
