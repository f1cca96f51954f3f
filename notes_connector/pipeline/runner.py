"""Takes one journalled command through route, plan, check and carry out."""

import logging
from collections.abc import Callable
from dataclasses import replace

from notes_connector.actions.action_plans import RENDERS
from notes_connector.core.errors import NotesError, ServiceDown, Unavailable
from notes_connector.core.messages import Command, Notice, Reply, Status
from notes_connector.core.plans import ActionPlan, Ask, InboxPlan, RetrievalPlan
from notes_connector.core.proposals import Proposal, Question, Route
from notes_connector.core.rights import Permission, Rights
from notes_connector.journal.entries import Entry
from notes_connector.pipeline.answers import require_open
from notes_connector.pipeline.checker import Checker, is_confirmation
from notes_connector.pipeline.dispatch import Planning
from notes_connector.pipeline.executor import Carrier
from notes_connector.pipeline.reports import MOST_SOURCES
from notes_connector.vault.turn import Turn
from notes_connector.vault.view import View
from notes_connector.vault.workspace import Workspace

log = logging.getLogger(__name__)

_LEAVE_A_QUESTION_OPEN = {Status.IGNORED, Status.ERROR}
_ACTIONS_THAT_FILE = {"reminder_add", "event_add"}


class Runner:
    def __init__(self, workspace: Workspace, handle: Callable[[Command], Reply]) -> None:
        self._workspace = workspace
        self._journal = workspace.journal
        self._handle = handle
        self.planning = Planning(workspace)
        self.checker = Checker(workspace)
        self._carrier = Carrier(workspace, self.checker)

    def run(self, command: Command) -> Reply:
        """Raises NotesError, with the command left unfinished, if it can't be done."""
        self._close_replaced_question(command)
        turn = self._turn(command)
        proposal = self._replacing(self.planning.propose(turn), turn)
        if command.only_asks and not _only_reads(proposal):
            proposal = Proposal(Route.RETRIEVAL, (RetrievalPlan(ask=Ask.SEARCH, question=command.text),))
        if proposal.attachments:
            turn = replace(turn, command=command.model_copy(update={"attachments": proposal.attachments}))
        confirmed = False
        if proposal.settles:
            if not (turn.asked and turn.asked.question and turn.asked.command.id == proposal.settles):
                raise _closed()
            require_open(command, turn.asked.question)
            confirmed = is_confirmation(turn.asked.question)
        proposal = self.checker.check(proposal, turn, confirmed=confirmed)
        if proposal.settles and not command.dry_run:
            if not self._journal.queue.settle(proposal.settles, command.id):
                raise _closed()
            if confirmed:
                self._journal.outbox.withdraw(f"confirm/{proposal.settles}")
        reply = self._carry_out(proposal, turn)
        if reply.status is Status.UNDONE and not command.dry_run and self._journal.store(RENDERS).items():
            self.planning.actions.tidy_after_undo(turn)
        if is_confirmation(proposal.question) and Permission.MAIL not in turn.rights and not command.dry_run:
            self._pass_to_owner(proposal, reply)
        return reply

    def rehearse(self, command: Command) -> None:
        """Plan a command offline and drop the result."""
        self.planning.offline.propose(self._turn(command))

    def keep(self, command: Command, fact: str, why: str) -> Reply:
        """Put a command's words in the inbox without trying to understand them."""
        if command.only_asks:
            raise NotesError(why, "Run `inmynotes doctor`.")
        rights = self._workspace.rights(command.sender.role)
        turn = Turn(command, rights, self._view(command, rights))
        return self._carrier.edit(Proposal(Route.MEMORY, (InboxPlan(item=fact),), remark=why), turn)

    def _turn(self, command: Command) -> Turn:
        rights = self._workspace.rights(command.sender.role)
        recent = () if command.plans else self._journal.conversation(command)
        # A name is shared by all of the owner's doors, but what was said with wider rights stays there.
        recent = tuple(entry for entry in recent if entry.command.sender == command.sender)
        return Turn(command, rights, self._view(command, rights), recent, self._asked(command, recent))

    def _view(self, command: Command, rights: Rights) -> View:
        vault = self._workspace.vault
        if Permission.ASK_ALL in rights:
            return vault.view(rights)
        from notes_connector.memory.member_view import MemberView

        return MemberView(vault.view(rights), vault.public, command.sender.name, self._journal, command.sent_at.date())

    def _asked(self, command: Command, recent: tuple[Entry, ...]) -> Entry | None:
        if begun := self._journal.question_settled_by(command.id):
            return begun
        if command.answers:
            entry = self._journal.entry(command.answers)
            if not (entry and entry.question and self.checker.may_answer(command.sender, entry)):
                raise _closed()
            return entry
        last = next((e for e in recent if e.reply and e.reply.status not in _LEAVE_A_QUESTION_OPEN), None)
        return last if last and last.question else None

    def _close_replaced_question(self, command: Command) -> None:
        """Or its Yes would still send the mail that the edit corrects. One that holds a fact is reversed instead."""
        earlier = self._journal.replaced_by(command) if command.replaces and not command.dry_run else None
        if earlier and earlier.question and not earlier.question.waiting:
            self._journal.queue.settle(earlier.command.id, f"edit/{command.id}")  # a bare id would mean an answer

    def _replacing(self, proposal: Proposal, turn: Turn) -> Proposal:
        """An edited message takes back what its earlier version filed, if it files something itself."""
        files_something = _is_edit(proposal) and not proposal.reverses
        if turn.command.replaces and files_something and (earlier := self._journal.replaced_by(turn.command)):
            return replace(proposal, reverses=earlier.command.id)
        return proposal

    def _carry_out(self, proposal: Proposal, turn: Turn) -> Reply:
        match proposal.plans:
            case (RetrievalPlan() as plan,):
                return self._carrier.conclude(proposal, turn, self._answer(plan, turn))
            case (ActionPlan() as plan,):
                return self._act(plan, proposal, turn)
        if _has_several_steps(proposal):
            return self._step_by_step(proposal, turn)
        if _is_edit(proposal):
            return self._carrier.edit(proposal, turn)
        return self._carrier.conclude(proposal, turn, proposal.reply)

    def _answer(self, plan: RetrievalPlan, turn: Turn) -> Reply:
        try:
            return self.planning.recall.answer(plan, turn)
        except NotesError:
            raise
        except Exception as error:  # unlike a fact, a question that fails must not end up in the inbox
            log.debug("The failure:", exc_info=True)
            raise NotesError(
                f"Looking that up failed with {type(error).__name__}.", "Run `inmynotes doctor`."
            ) from error

    def _act(self, plan: ActionPlan, proposal: Proposal, turn: Turn) -> Reply:
        if turn.command.dry_run and plan.needs() in (Permission.MAIL, Permission.DRAFT):
            reply = Reply(status=Status.IGNORED, text="A dry run doesn't reach mail or send invitations.")
            return self._carrier.conclude(proposal, turn, reply)
        self._undo_replaced(plan, turn.command)
        try:
            result = self.planning.actions.carry_out(plan, turn)
        except Unavailable as error:
            raise ServiceDown(error.cause, error.remedy) from error
        if isinstance(result, Question):
            return self._carrier.conclude(replace(proposal, question=result), turn, None)
        return self._carrier.finish_action(proposal, turn, result)

    def _undo_replaced(self, plan: ActionPlan, command: Command) -> None:
        """An action makes its own write, so an edited message's earlier version is taken back by a command apart."""
        if command.replaces and not command.dry_run and plan.to_json()["type"] in _ACTIONS_THAT_FILE:
            earlier = self._journal.replaced_by(command)
            if earlier and not earlier.undone and (undo := _taking_back(earlier)):
                shared = command.model_dump(include={"sender", "door", "sent_at"})
                self._handle(Command(plans=(undo,), conversation="edits", repeat_key=f"edit/{command.id}", **shared))

    def _pass_to_owner(self, proposal: Proposal, reply: Reply) -> None:
        if (question := proposal.question) and reply.status is Status.QUESTION:
            notice = Notice(
                key=f"confirm/{reply.id}",
                text=question.text,
                kind="confirmation",
                doors=("telegram", "page"),
                reply=reply.model_copy(update={"text": question.text}),
                expires_at=question.expires_at,
            )
            self._journal.outbox.put(notice)

    def _step_by_step(self, proposal: Proposal, turn: Turn) -> Reply:
        """Plans that can't share one write each run as a command of their own, once."""
        command = turn.command
        shared = command.model_dump(include={"sender", "door", "conversation", "sent_at", "dry_run"})
        replies = [
            self._handle(Command(plans=(plan.to_json(),), repeat_key=f"step/{command.id}/{number}", **shared))
            for number, plan in enumerate(proposal.plans)
        ]
        verdicts = {reply.verdict for reply in replies}
        whole = Reply(
            status=next((r.status for r in replies if r.status is not Status.UNKNOWN), Status.UNKNOWN),
            text=" ".join(reply.text for reply in replies),
            verdict=verdicts.pop() if len(verdicts) == 1 else None,
            sources=tuple(dict.fromkeys(source for reply in replies for source in reply.sources))[:MOST_SOURCES],
        )
        return self._carrier.conclude(proposal, turn, whole)


def _taking_back(entry: Entry) -> dict[str, object] | None:
    """Undo doesn't reach a remote calendar, so an event there is cancelled, unless guests would hear of it."""
    if entry.files:
        return {"type": "undo", "command": entry.command.id}
    match entry.reply:
        case Reply(status=Status.DONE, plans=({"type": "event_add"} as event,)) if not event.get("guests"):
            found_by = {key: event.get(key) for key in ("title", "day", "at")}
            return {"type": "event_cancel", "series": bool(event.get("repeat"))} | found_by
    return None


def _has_several_steps(proposal: Proposal) -> bool:
    return len(proposal.plans) > 1 and any(isinstance(plan, RetrievalPlan | ActionPlan) for plan in proposal.plans)


def _is_edit(proposal: Proposal) -> bool:
    edits = any(not isinstance(plan, RetrievalPlan | ActionPlan) for plan in proposal.plans)
    return edits or bool(proposal.reverses or (proposal.question and proposal.question.waiting))


def _only_reads(proposal: Proposal) -> bool:
    looking = (Permission.ASK_SHARED, Permission.ASK_ALL)
    acts = any(isinstance(plan, ActionPlan) and plan.needs() not in looking for plan in proposal.plans)
    return not (acts or proposal.attachments or _is_edit(proposal))


def _closed() -> NotesError:
    return NotesError("That question is no longer open.", "Say the whole thing again.")
