"""Takes a command back out of the notes as they are now."""

from datetime import timedelta

from notes_connector.core.descriptions import listed, note_name
from notes_connector.core.errors import NotesError
from notes_connector.core.messages import Status
from notes_connector.core.plans import UndoPlan
from notes_connector.core.rights import Permission
from notes_connector.journal.entries import Entry
from notes_connector.journal.journal import Journal
from notes_connector.journal.outcomes import FileChange
from notes_connector.pipeline.checker import Checker
from notes_connector.pipeline.reports import Report
from notes_connector.vault.turn import Turn
from notes_connector.vault.writer.draft import Draft

_CLOCK_SLACK = timedelta(seconds=5)  # FAT keeps times to two seconds


def undo(plan: UndoPlan, draft: Draft, turn: Turn, journal: Journal, checker: Checker) -> Report:
    if plan.command:
        entry = journal.entry(plan.command)
    else:
        entry = journal.last_change(turn.command, anywhere=plan.scope == "all")
    if entry is None or not checker.may_see(turn.command.sender, entry):
        if plan.command:
            raise NotesError(f"There is no command {plan.command} that you can undo.", "The history lists their ids.")
        return Report(Status.UNKNOWN, "There is nothing to undo.")
    if entry.undone:
        return Report(Status.UNKNOWN, "That is already undone.")
    if entry.reply and entry.reply.status is Status.DONE and not entry.files:
        draft.reverses.append(entry.command.id)
        return Report(Status.UNKNOWN, "That happened outside your notes, so undo can't take it back.")
    if not (entry.files or entry.lessons):
        return Report(Status.UNKNOWN, "That changed nothing, so there is nothing to undo.")
    missing = reverse(entry, draft, turn, journal)
    gone = f"That line is gone from {listed([note_name(file) for file in missing])}, or was changed by hand"
    if missing and not draft.changed_files():
        return Report(Status.UNKNOWN, f"{gone}, so there is nothing to undo.")
    if entry.private and Permission.PRIVATE not in turn.rights:
        return Report(Status.UNDONE, "Undone: what you told me privately is out of your notes.", private=True)
    did = entry.reply.text if entry.reply and entry.reply.status is not Status.QUESTION else entry.command.text
    return Report(
        Status.UNDONE, f"Undone: {did}{f' {gone}, so I left that part.' if missing else ''}", private=entry.private
    )


def reverse(entry: Entry, draft: Draft, turn: Turn, journal: Journal, *, correcting: bool = False) -> list[str]:
    """Draft the reversal, and name the files where the change was no longer whole."""
    draft.reverses.append(entry.command.id)
    changes = [_followed(change, entry, draft, turn, journal) for change in journal.changes(entry.command.id).files]
    return [change.file for change in changes if not draft.revert(change, correcting=correcting)]


def _followed(change: FileChange, entry: Entry, draft: Draft, turn: Turn, journal: Journal) -> FileChange:
    """The change under its note's new name, if the note was renamed or moved and is otherwise as we left it."""
    if not (change.steps and change.after) or draft.read(change.file) is not None:
        return change
    since = entry.command.sent_at - _CLOCK_SLACK
    # Two new people's notes can be alike.
    edits = (other for other in journal.since(since) if other.reply and other.reply.status is not Status.UNDONE)
    ours = {file for other in edits if not other.undone for file in other.files}
    found = [file for file in draft.notes_holding(change.after, since) if file not in ours and turn.view.can_see(file)]
    return change.model_copy(update={"file": found[0]}) if len(found) == 1 else change
