"""Chooses who plans a command: the command itself, the offline planner, the actions or the LLM."""

from __future__ import annotations

import time
from dataclasses import replace
from functools import cache, cached_property
from typing import TYPE_CHECKING

from notes_connector.actions.action_plans import parse_any_plan
from notes_connector.core.errors import NotesError
from notes_connector.core.messages import Reply, Status
from notes_connector.core.plans import ActionPlan, Ask, InboxPlan, MemoryPlan, Plan, RetrievalPlan
from notes_connector.core.proposals import Proposal, Route
from notes_connector.pipeline.checker import is_confirmation
from notes_connector.pipeline.choices import read_answer
from notes_connector.pipeline.doubt import confirmed_first
from notes_connector.vault.turn import Turn
from notes_connector.vault.workspace import Workspace

if TYPE_CHECKING:
    from notes_connector.actions.actions import Actions
    from notes_connector.llm.llm_planner import LlmPlanner
    from notes_connector.recall.recall import Recall
    from notes_connector.remember.planner import OfflinePlanner

LONGEST_COMMAND = 4000


class Planning:
    """Each planner is loaded when it is first needed, so that `apply` and `undo` load no model."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace

    @cached_property
    def offline(self) -> OfflinePlanner:
        from notes_connector.remember.planner import OfflinePlanner

        return OfflinePlanner(self._workspace)

    @cached_property
    def actions(self) -> Actions:
        from notes_connector.actions.actions import Actions

        return Actions(self._workspace)

    @cached_property
    def recall(self) -> Recall:
        from notes_connector.recall.recall import Recall

        return Recall(self._workspace)

    @cached_property
    def llm(self) -> LlmPlanner:
        from notes_connector.llm.llm_planner import LlmPlanner

        return LlmPlanner(self._workspace, self.recall, self.actions)

    def close(self) -> None:
        if "recall" in vars(self):
            self.recall.close()

    def propose(self, turn: Turn) -> Proposal:
        command = turn.command
        if command.plans:
            return self._complete(
                Proposal(Route.MEMORY, tuple(_as_asked_for(parse_any_plan(p)) for p in command.plans)), turn
            )
        if len(command.text) > LONGEST_COMMAND:
            return _kept(command.text, f"It is over the limit of {LONGEST_COMMAND:,} characters, so I didn't read it.")
        if command.attachments:
            return self._captioned(turn)
        if command.quoted:
            return _kept(command.text)
        if turn.asked and (answer := read_answer(command, turn.asked)):
            if turn.asked.question and turn.asked.question.asker == "actions":
                return replace(self._complete(answer, turn), settles=answer.settles)
            return answer
        proposal = confirmed_first(self._understand(turn), turn)
        is_link = "://" in command.text and proposal.reply and proposal.reply.status is Status.IGNORED
        return _kept(command.text) if is_link else proposal

    def _understand(self, turn: Turn) -> Proposal:
        began = time.monotonic()
        question = turn.asked.question if turn.asked else None
        if is_confirmation(question):
            turn = replace(turn, asked=None)  # no planner may take words for a yes
        elif question and question.asker == "actions" and (answer := self.actions.answer(turn)):
            return answer
        return self._with_llm(turn, began)

    def _offline(self, turn: Turn) -> Proposal:
        """Before a sentence is ignored, searched for or left in the inbox, the actions get a look at it."""
        proposal, text = self.offline.propose(turn), turn.command.text
        is_action = proposal.route is Route.ACTION
        is_ignored = _only_says(Status.IGNORED, proposal)
        if not (is_action or is_ignored or _is_a_last_resort(proposal)):
            return proposal
        from notes_connector.actions.claims import claimed, is_claimed

        notes_know = cache(lambda: self.recall.knows(text, turn.view))
        is_wanted = is_action or is_claimed(text, proposal, notes_know)
        if is_wanted and (action := claimed(self.actions, replace(turn, asked=None))):
            return action
        if not (is_action or is_ignored):
            return proposal
        if notes_know():
            return Proposal(Route.RETRIEVAL, (RetrievalPlan(ask=Ask.SEARCH, question=text),))
        if is_action:
            ignored = proposal.reply or Reply(status=Status.IGNORED, text="That isn't something I can do.")
            return replace(proposal, reply=ignored, sure=False)
        return proposal

    def _with_llm(self, turn: Turn, began: float) -> Proposal:
        from notes_connector.llm.wishes import ignored, is_unmet, wish_in, without_llm

        settings, wish = self._workspace.settings.llm, wish_in(turn.command.text)
        offline = ignored("I couldn't work out how to do that.") if wish else self._offline(turn)
        if settings.mode == "off":
            return without_llm(wish, offline, turn.recent)
        if settings.mode == "unsure" and offline.sure and not (wish or (settings.conversation and is_unmet(offline))):
            return offline
        proposal = self.llm.reconsider(turn, offline, began)
        if proposal.plans == offline.plans:
            return proposal
        completed = self._complete(proposal, turn)
        return replace(completed, remark=" ".join(dict.fromkeys([completed.remark, proposal.remark])).strip())

    def _complete(self, proposal: Proposal, turn: Turn) -> Proposal:
        """Have an action's names looked up, so that its confirmation shows what will really go."""
        match proposal.plans:
            case (ActionPlan() as plan,):
                return self.actions.complete(plan, turn)
        return proposal

    def _captioned(self, turn: Turn) -> Proposal:
        """A file goes with its caption's bullet if that is plainly one fact, and otherwise to the inbox."""
        caption = turn.command.text.strip()
        if caption and not turn.command.quoted:
            proposal = self.offline.propose(replace(turn, asked=None))
            match proposal:
                case Proposal(plans=(MemoryPlan(property=None),), question=None, reverses=None):
                    return proposal
        return _kept(caption or "Attachment")


def _only_says(status: Status, proposal: Proposal) -> bool:
    does_something = proposal.plans or proposal.question or proposal.settles or proposal.context
    return not does_something and proposal.reply is not None and proposal.reply.status is status


def _is_a_last_resort(proposal: Proposal) -> bool:
    """Whether the planner found no better use for a sentence than the inbox or a search of everything, or none."""
    match proposal.plans:
        case (InboxPlan() | RetrievalPlan(ask=Ask.SEARCH | Ask.TOLD),):
            return not (proposal.question or proposal.settles or proposal.reverses)
    return _only_says(Status.UNKNOWN, proposal)


def _kept(text: str, remark: str = "") -> Proposal:
    if not text.strip():
        raise NotesError("There was nothing to keep.")
    return Proposal(Route.MEMORY, (InboxPlan(item=text),), remark=remark)


def _as_asked_for(plan: Plan) -> Plan:
    """To name a file in a plan of one's own is to ask for it."""
    if isinstance(plan, MemoryPlan) and plan.file and not plan.person:
        return plan.model_copy(update={"create": True})
    return plan
