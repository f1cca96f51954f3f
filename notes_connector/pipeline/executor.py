"""Carries out a checked proposal and records how it ended."""

from contextlib import suppress
from dataclasses import replace

from notes_connector.actions.action_plans import Edit
from notes_connector.core.descriptions import describe
from notes_connector.core.errors import NotesError, Unplaceable
from notes_connector.core.messages import Reply, Status
from notes_connector.core.plans import InboxPlan, MemoryPlan, RemovePlan, RetrievalPlan, StrikePlan, UndoPlan
from notes_connector.core.proposals import Proposal, Route
from notes_connector.core.rights import Permission
from notes_connector.journal.outcomes import Outcome
from notes_connector.markdown.inline import plain
from notes_connector.pipeline import inbox
from notes_connector.pipeline.checker import Checker
from notes_connector.pipeline.discretion import in_confidence, is_private
from notes_connector.pipeline.edits import Editing
from notes_connector.pipeline.reports import Report, sum_up, unreadable_notes, with_caveats
from notes_connector.pipeline.undo import CORRECTED, Reversal, undo
from notes_connector.vault.turn import Turn
from notes_connector.vault.workspace import Workspace
from notes_connector.vault.writer.draft import Draft


class Carrier:
    def __init__(self, workspace: Workspace, checker: Checker) -> None:
        self._workspace = workspace
        self._journal = workspace.journal
        self._checker = checker

    def edit(self, proposal: Proposal, turn: Turn) -> Reply:
        """All of its edits or none. A fact that its note can't take goes to the inbox."""
        commit, vault = self._workspace.writer.commit, self._workspace.vault
        corrected = self._journal.entry(proposal.reverses) if proposal.reverses else None
        proposal = self._ending_only_their_own(in_confidence(proposal, turn, corrected, vault), turn)
        try:
            return commit(turn.command, lambda draft: self._build(draft, proposal, turn))
        except Unplaceable as refusal:
            facts = list(filter(None, map(describe, proposal.plans)))
            if not facts:
                raise
            said = turn.command.text and not (proposal.settles or proposal.reverses or turn.command.plans)
            private = any(is_private(plan, vault) for plan in proposal.plans)
            kept = tuple(InboxPlan(item=fact, private=private) for fact in ([turn.command.text] if said else facts))
            why = unreadable_notes(turn, vault) or str(refusal)
            fallback = Proposal(proposal.route, kept, remark=why, settles=proposal.settles)
            return commit(turn.command, lambda draft: self._build(draft, fallback, turn))

    def conclude(self, proposal: Proposal, turn: Turn, reply: Reply | None) -> Reply:
        """Record an ending that needs no edit."""
        asks = proposal.route is Route.RETRIEVAL or any(isinstance(plan, RetrievalPlan) for plan in proposal.plans)
        asks |= any(plan.to_json()["type"] == "reminder_list" for plan in proposal.plans)
        if asks and reply and reply.status in (Status.UNKNOWN, Status.ANSWERED):
            reply = with_caveats(reply, turn, self._workspace.vault)
        outcome = _outcome(proposal, turn, reply)
        if not turn.command.dry_run:
            self._journal.queue.finish(turn.command.id, outcome)
        return outcome.reply

    def finish_action(self, proposal: Proposal, turn: Turn, result: Reply | Edit) -> Reply:
        """Make an action's edit, if it has one. The request that waited for it leaves the inbox in the same write."""
        asked = turn.asked.question if proposal.settles and turn.asked else None
        private = any(getattr(plan, "private", False) for plan in proposal.plans)
        if isinstance(result, Reply) and not (private or (asked and asked.waiting)):
            return self.conclude(proposal, turn, result)

        def build(draft: Draft) -> Outcome:
            reply = result if isinstance(result, Reply) else result(draft)
            if asked and asked.waiting and reply.status in (Status.SAVED, Status.DONE, Status.DUPLICATE):
                inbox.release(draft, self._workspace.vault, asked.waiting, private=asked.private)
            outcome = _outcome(proposal, turn, reply)
            return _as_private(outcome, turn) if private else outcome

        return self._workspace.writer.commit(turn.command, build)

    def _ending_only_their_own(self, proposal: Proposal, turn: Turn) -> Proposal:
        """A member's news is added all the same, beside the line of another's that it would have ended."""
        if Permission.EDIT_OTHERS in turn.rights or not any(isinstance(plan, MemoryPlan) for plan in proposal.plans):
            return proposal
        kept = []
        for plan in proposal.plans:
            with suppress(Unplaceable):
                if isinstance(plan, StrikePlan | RemovePlan):
                    self._checker.require_own(self._checker.locate(plan, turn).file, plain(plan.item), turn)
                kept.append(plan)
        return replace(proposal, plans=tuple(kept))

    def _build(self, draft: Draft, proposal: Proposal, turn: Turn) -> Outcome:
        vault = self._workspace.vault
        reports = []
        if proposal.reverses and (corrected := self._journal.entry(proposal.reverses)) and not corrected.undone:
            if not self._checker.may_see(turn.command.sender, corrected):
                raise NotesError("You can correct only what you said yourself.")
            if not Reversal(draft, turn, self._journal, self._checker, correcting=True).take_back(corrected):
                reports.append(Report(Status.UNKNOWN, "The earlier line is gone or was changed by hand, so I left it."))
            elif draft.changed_files():
                reports.append(Report(Status.UNDONE, CORRECTED))
        asked, question = turn.asked.question if proposal.settles and turn.asked else None, proposal.question
        if asked and asked.waiting and (proposal.plans or (question and question.waiting)):
            inbox.release(draft, vault, asked.waiting, private=asked.private)
        draft.mark_as_clearing()
        editing = Editing(draft, turn, vault, self._checker)
        for plan in proposal.plans:
            if isinstance(plan, UndoPlan):
                reports.append(undo(plan, draft, turn, self._journal, self._checker))
            else:
                reports.append(editing.apply(plan))
        if question and question.waiting:
            inbox.keep(draft, vault, question.waiting, private=question.private)
        outcome = _outcome(proposal, turn, sum_up(reports) if reports else proposal.reply)
        if any(report.private for report in reports) or (question and question.private):
            return _as_private(outcome, turn)
        return outcome


def _as_private(outcome: Outcome, turn: Turn) -> Outcome:
    reply = outcome.reply
    if outcome.question and outcome.question.private:
        reply = reply.model_copy(update={"text": f"I've kept that privately in your inbox for now. {reply.text}"})
    if Permission.PRIVATE not in turn.rights:
        reply = reply.model_copy(update={"plans": (), "heard": None})
    return outcome.model_copy(update={"reply": reply, "private": True})


def _outcome(proposal: Proposal, turn: Turn, reply: Reply | None) -> Outcome:
    reply = reply or Reply(status=Status.IGNORED, text="")
    question = proposal.question
    fields: dict[str, object] = {
        "id": turn.command.id,
        "heard": turn.command.heard,
        "plans": tuple(plan.to_json() for plan in proposal.plans) or reply.plans,
        "text": " ".join(filter(None, [reply.text, proposal.remark, question.text if question else ""])),
    }
    if question:
        fields |= {"status": Status.QUESTION, "choices": tuple(choice.label for choice in question.choices)}
    return Outcome(
        reply=reply.model_copy(update=fields), question=question, context=proposal.context, lessons=proposal.lessons
    )
