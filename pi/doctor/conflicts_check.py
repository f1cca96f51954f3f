"""What sync tools left behind, and any fact of ours that is now only there."""

import re
from collections.abc import Iterator
from pathlib import Path

from notes_connector.api import Entry, Workspace, read_text
from notes_connector.markdown.patches import Patch, is_applied
from pi.doctor.findings import Finding, failure, ok, warning

_MARKERS = re.compile(r"^<{7} .*?^={7}\s.*?^>{7} ", re.MULTILINE | re.DOTALL)


def check(workspace: Workspace) -> Iterator[Finding]:
    vault = workspace.vault
    conflicts = vault.conflicts()
    for copy, original in conflicts:
        yield warning(f"{copy} is a conflict copy.", f"Carry what you want of it into {original}, then delete it.")
        for entry in _stranded(workspace, copy, original):
            said = entry.reply.text if entry.reply else entry.command.text
            when = f"{entry.command.sent_at:%Y-%m-%d}"
            yield failure(
                f"Saved on {when}, but now only in {copy}: {said}", f"Copy it to {original}, or say it again."
            )
    marked = [file for file in vault.stamps() if _has_markers(vault.root / file)]
    for file in marked:
        yield warning(f"{file} has git's conflict markers in it.", "Keep the lines that you want, and delete the rest.")
    if not conflicts and not marked:
        yield ok("No note is in conflict.")


def _stranded(workspace: Workspace, copy: str, original: str) -> Iterator[Entry]:
    """The commands whose change to the note shows in the copy and not in the note."""
    in_copy, in_note = (read_text(workspace.vault.root / file) or "" for file in (copy, original))
    for entry in workspace.journal.newest_first():
        if (
            entry.undone
            or original not in entry.files
            or not entry.reply
            or entry.reply.status not in {"saved", "inbox"}
        ):
            continue
        changes = workspace.journal.changes(entry.command.id).files
        patches = [Patch.from_json(s.patch) for c in changes if c.file == original for s in c.steps if s.kind == "edit"]
        if any(is_applied(patch, in_copy) and not is_applied(patch, in_note) for patch in patches):
            yield entry


def _has_markers(path: Path) -> bool:
    text = read_text(path) or ""
    return ">>>>>>> " in text and bool(_MARKERS.search(text))
