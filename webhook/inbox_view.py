"""The inbox note, as a sender may see it."""

from notes_connector.api import Workspace
from notes_connector.core.messages import Sender
from notes_connector.markdown.outline import Bullet


def inbox_items(workspace: Workspace, sender: Sender) -> list[tuple[tuple[str, ...], Bullet]]:
    """Each open top-level bullet, with the headings above it."""
    workspace.vault.refresh()
    view = workspace.view(sender.role)
    note = view.read(view.inbox_file)
    sections = note.outline.sections if note else ()
    return [(part.path, bullet) for part in sections for bullet in part.bullets if not (bullet.depth or bullet.checked)]
