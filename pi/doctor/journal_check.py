"""That the journal is whole, and that nothing is stuck in it."""

from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime, timedelta

from notes_connector.api import Workspace, missing_lines, where_it_was
from notes_connector.core.errors import Unavailable
from pi.doctor.findings import Finding, failure, ok, warning

LOOKED_BACK = timedelta(days=14)


def check(workspace: Workspace) -> Iterator[Finding]:
    database = workspace.journal.database
    if database.read("PRAGMA quick_check")[0][0] == "ok":
        yield ok("The journal is whole.")
    else:
        yield failure("The journal is damaged; your notes are not.", "Run `inmynotes restore` on your last backup.")
    for aside in sorted(database.path.parent.glob("*.damaged-*.sqlite3")):
        yield warning(
            f"A damaged journal was set aside as {aside}, and what could be read of it was carried over.",
            "Check that your latest facts are in your notes, then delete it. If this recurs, replace the SD card.",
        )
    if waiting := sum(entry.reply is None for entry in workspace.journal.newest_first()):
        yield warning(f"Commands not carried out yet: {waiting}.", "They are kept; `inmynotes history` shows them.")
    with suppress(Unavailable):  # which the vault's own check reports
        recent = workspace.journal.since(datetime.now() - LOOKED_BACK)
        lines = (line for gone in missing_lines(workspace, recent).values() for line in gone)
        for line in (line for line in lines if line.file != workspace.vault.inbox_file):
            remedy = "If you didn't delete it, an editor saved an old copy over it: say it again."
            yield warning(f"Saved, but now missing: {where_it_was(line)}.", remedy)
