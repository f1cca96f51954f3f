"""Chooses who plans a command: the command itself, the reader of answers, the offline planner or the LLM."""

from __future__ import annotations

import time
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING

from notes_connector.actions.action_plans import parse_any_plan
from notes_connector.core.errors import NotesError
from notes_connector.core.plans import ActionPlan, InboxPlan, MemoryPlan, Plan
from notes_connector.core.proposal_forms import ignoring
from notes_connector.core.proposals import Proposal, Question, Route
from notes_connector.pipeline.answers import chosen
from notes_connector.pipeline.doubt import confirmed_first
from notes_connector.vault.turn import Turn
from notes_connector.vault.workspace import Workspace

if TYPE_CHECKING:
    from notes_connector.actions.actions import Actions
    from notes_connector.llm.llm_planner import LlmPlanner
    from notes_connector.pipeline.offline_planner import OfflinePlanner
    from notes_connector.recall.recall import Recall

LONGEST_COMMAND = 4000


class Planning:
    """Each planner is loaded when it is first needed, so that `apply` and `undo` load no model."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace

    @cached_property
    def offline(self) -> OfflinePlanner:
        from notes_connector.pipeline.offline_planner import OfflinePlanner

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
        if turn.asked and (question := turn.asked.question):
            if answer := self._answer(question, turn):
                return replace(answer, settles=turn.asked.command.id)
            if question.asker == "checker":
                turn = replace(turn, asked=None)  # no planner may take words for a yes
        return confirmed_first(self._understand(turn), turn)

    def _answer(self, question: Question, turn: Turn) -> Proposal | None:
        """None if the words are no answer, so that they are taken as a new command."""
        choice = chosen(turn.command.text, question)
        if choice and choice.plans and turn.asked:
            plans = tuple(map(parse_any_plan, choice.plans))
            proposal = Proposal(Route.MEMORY, plans, lessons=choice.lessons, context=turn.asked.context)
            return self._complete(proposal, turn) if question.asker == "actions" else proposal
        if question.context.get("about") == "person":
            from notes_connector.pipeline.who_answers import answer_to_who

            if answer := answer_to_who(question, self.offline.read(turn.command.text, turn), self.offline):
                return answer
        if choice:
            return ignoring("All right. It stays in your inbox." if question.waiting else "All right, I won't.")
        return self.actions.answer(turn) if question.asker == "actions" else None

    def _understand(self, turn: Turn) -> Proposal:
        from notes_connector.llm.wishes import is_unmet, wish_in, without_llm
        from notes_connector.memory.hearsay import teller_of
        from notes_connector.pipeline.cover import keeps_every_word

        if proposal := self.offline.only_secrecy(turn):
            return proposal
        began, scene = time.monotonic(), self.offline.read(turn.command.text, turn)
        is_stated = all(clause.intent in ("fact", "news") for clause in scene.clauses)
        settings, wish = self._workspace.settings.llm, None if is_stated else wish_in(turn.command.text)
        offline = ignoring("I couldn't work out how to do that.") if wish else self.offline.plan(scene)
        if settings.mode == "off":
            return without_llm(wish, offline, turn.recent)
        is_attributed = any(isinstance(plan, MemoryPlan) and teller_of(plan.item) for plan in offline.plans)
        if (scene.is_private or is_attributed) and not wish:
            return offline
        if settings.mode == "unsure" and offline.sure and not (wish or (settings.conversation and is_unmet(offline))):
            return offline
        proposal = self.llm.reconsider(turn, replace(offline, private=scene.is_private), began)
        if proposal.plans == offline.plans:
            return proposal
        if not (wish or keeps_every_word(proposal, scene)):
            return offline
        completed = self._complete(replace(proposal, context=offline.context | proposal.context), turn)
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


def _kept(text: str, remark: str = "") -> Proposal:
    if not text.strip():
        raise NotesError("There was nothing to keep.")
    return Proposal(Route.MEMORY, (InboxPlan(item=text),), remark=remark)


def _as_asked_for(plan: Plan) -> Plan:
    """To name a file in a plan of one's own is to ask for it."""
    if isinstance(plan, MemoryPlan) and plan.file and not plan.person:
        return plan.model_copy(update={"create": True})
    return plan
