"""Takes a command back, on the notes as they are now."""

from datetime import timedelta

from notes_connector.core.descriptions import listed, note_name
from notes_connector.core.errors import NotesError
from notes_connector.core.messages import Status
from notes_connector.core.plans import UndoPlan
from notes_connector.core.rights import Permission
from notes_connector.journal.entries import Entry
from notes_connector.journal.journal import Journal
from notes_connector.journal.outcomes import Changes, FileChange
from notes_connector.markdown.inert import item_key
from notes_connector.markdown.patches import Patch, only_adds
from notes_connector.pipeline.checker import Checker
from notes_connector.pipeline.reports import Report
from notes_connector.vault.turn import Turn
from notes_connector.vault.writer.draft import Draft

CORRECTED = "Corrected."  # opens the reply of a command that took an earlier one back
_CLOCK_SLACK = timedelta(seconds=5)  # FAT keeps times to two seconds


def undo(plan: UndoPlan, draft: Draft, turn: Turn, journal: Journal, checker: Checker) -> Report:
    if plan.command:
        entry = journal.entry(plan.command)
    else:
        entry = journal.last_change(turn.command, anywhere=plan.scope == "all")
    if entry is None or not checker.may_undo(turn.command.sender, entry):
        if plan.command:
            raise NotesError(f"There is no command {plan.command} that you can undo.", "The history lists their ids.")
        return Report(Status.UNKNOWN, "There is nothing to undo.")
    if entry.undone:
        return Report(Status.UNKNOWN, "That is already undone.")
    if not (entry.files or entry.lessons):
        draft.passed_over = entry.command.id
        if entry.reply and entry.reply.status is Status.DONE:
            return Report(Status.UNKNOWN, "That happened outside your notes, so undo can't take it back.")
        return Report(Status.UNKNOWN, "That changed nothing, so there is nothing to undo.")
    reversal = Reversal(draft, turn, journal, checker)
    is_done = reversal.take_back(entry)
    names = [note_name(file) for file in reversal.missed if turn.view.can_see(file) or file == turn.view.inbox_file]
    gone = f"That line is gone from {listed(names) if names else 'its note'}, or was changed by hand"
    if not is_done:
        draft.passed_over = entry.command.id
        why = gone if reversal.missed else "That note has been written in since"
        return Report(Status.UNKNOWN, f"{why}, so I changed nothing.")
    did = entry.reply.text if entry.reply and entry.reply.status is not Status.QUESTION else entry.command.text
    if entry.private and Permission.PRIVATE not in turn.rights:
        is_correction = bool(entry.reply and entry.reply.text.startswith(CORRECTED))
        did = (
            "it is back as you first said it." if is_correction else "what you told me privately is out of your notes."
        )
    return Report(
        Status.UNDONE, f"Undone: {did}{f' {gone}, so I left that part.' * bool(reversal.missed)}", private=entry.private
    )


class Reversal:
    """Drafts one command's reversal, or else leaves the draft as it was and the command standing."""

    def __init__(
        self, draft: Draft, turn: Turn, journal: Journal, checker: Checker, *, correcting: bool = False
    ) -> None:
        self._draft = draft
        self._turn = turn
        self._journal = journal
        self._checker = checker
        self._correcting = correcting
        self._renamed: dict[str, str] = {}
        self.missed: list[str] = []  # the notes where the change was no longer whole

    def take_back(self, entry: Entry) -> bool:
        changes = self._journal.changes(entry.command.id)
        if (moves := self._moves_after(entry, changes)) and self._attempt([*moves, entry]):
            return True
        # Half of a move, or of a replacement, would lose the fact or double it.
        steps = (step for change in changes.files for step in change.steps)
        return self._attempt([entry], in_part=all(only_adds(Patch.from_json(step.patch)) for step in steps))

    def _attempt(self, entries: list[Entry], *, in_part: bool = False) -> bool:
        untouched, reverted, self.missed = self._draft.snapshot(), 0, []
        for entry in entries:
            for stored in self._journal.changes(entry.command.id).files:
                change = self._followed(stored, entry)
                done, missed = self._draft.revert(change, correcting=self._correcting and entry is entries[-1])
                reverted += done
                self.missed += [change.file] * bool(missed)
        in_vain = entries[-1].files and not self._correcting and self._draft.snapshot() == untouched
        # Bringing back a renamed note beside its new self, which has been written in since, would double it.
        is_doubled = any(
            self._draft.read(file) is not None for entry in entries if (file := _moved_to(entry, "rename"))
        )
        if in_vain or is_doubled or (self.missed and not (in_part and reverted)):
            self._draft.restore(untouched)
            return False
        self._draft.reverses += [entry.command.id for entry in entries]
        return True

    def _moves_after(self, entry: Entry, changes: Changes) -> list[Entry]:
        """The commands that did nothing but carry one of its bullets on, newest first."""
        held, moves = set(changes.added), []
        for later in self._journal.standing_after(entry.command.id):
            if later.reply and [plan["type"] for plan in later.reply.plans] == ["move"]:
                moved = self._journal.changes(later.command.id)
                if taken := held & {(file, item_key(words)) for file, words in moved.taken}:
                    if not self._checker.may_see(self._turn.command.sender, later):
                        return []
                    held = held - taken | set(moved.added)
                    moves.append(later)
        return moves[::-1]

    def _follow_our_moves(self, file: str, entry: Entry) -> None:
        now = file
        for later in self._journal.standing_after(entry.command.id):
            if (to := _moved_to(later, "rename", "merge")) and self._turn.view.can_see(to):
                gone = (one.file for one in self._journal.changes(later.command.id).files if one.after is None)
                now = to if now in gone else now
        if now != file:
            self._renamed[file] = now

    def _followed(self, change: FileChange, entry: Entry) -> FileChange:
        """The change under its note's new name, if the note was renamed or moved and is otherwise as we left it."""
        if change.file not in self._renamed and change.steps and change.after and self._draft.read(change.file) is None:
            self._follow_our_moves(change.file, entry)
        if change.file not in self._renamed and change.steps and change.after and self._draft.read(change.file) is None:
            since = entry.command.sent_at - _CLOCK_SLACK
            # Two new people's notes can be alike.
            edits = (one for one in self._journal.since(since) if one.reply and one.reply.status is not Status.UNDONE)
            ours = {file for other in edits if not other.undone for file in other.files}
            holding = self._draft.notes_holding(change.after, since)
            found = [file for file in holding if file not in ours and self._turn.view.can_see(file)]
            if len(found) == 1:
                self._renamed[change.file] = found[0]
        return change.model_copy(update={"file": self._renamed.get(change.file, change.file)})


def _moved_to(entry: Entry, *kinds: str) -> str | None:
    """The note that a rename or a merge left."""
    reply = entry.reply
    return (
        reply.sources[0].file
        if reply and reply.sources and any(plan["type"] in kinds for plan in reply.plans)
        else None
    )
