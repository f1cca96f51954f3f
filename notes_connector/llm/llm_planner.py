"""Asks the LLM about a sentence, and falls back to the offline reading whenever that comes to nothing."""

import logging
import time
from collections.abc import Sequence
from dataclasses import replace
from importlib import import_module

from notes_connector.actions.action_plans import ACTION_PLANS
from notes_connector.actions.actions import Actions
from notes_connector.core.messages import Reply, Status
from notes_connector.core.plans import Ask, CreatePlan, MovePlan, RetrievalPlan, UndoPlan
from notes_connector.core.proposals import Proposal, Route
from notes_connector.core.rights import Permission
from notes_connector.llm import cited_answers
from notes_connector.llm.action_checks import action_plan
from notes_connector.llm.context import Briefing, touches_private
from notes_connector.llm.exchange import Exchange
from notes_connector.llm.failures import LlmFailure, LlmTimeout, Ungrounded
from notes_connector.llm.images import make_image
from notes_connector.llm.note_plans import file_plans
from notes_connector.llm.schemas import NOTE_TYPES, OTHER_TYPES, Given, describe_actions, plans_schema, read_plans
from notes_connector.llm.sequences import LONGEST_REPLY, Steps
from notes_connector.llm.server import Server
from notes_connector.llm.web_search import search_web
from notes_connector.llm.wishes import ignored, is_unmet, phrases, wish_in
from notes_connector.markdown.inline import one_line
from notes_connector.memory.scene import Scene
from notes_connector.recall.recall import Recall
from notes_connector.text.words import words_of
from notes_connector.vault.turn import Turn
from notes_connector.vault.workspace import Workspace

log = logging.getLogger(__name__)

PAUSE_SECONDS = 60  # after two time-outs running, so that a hung server doesn't slow every command
LEAST_SHARE_OF_TIMEOUT = 0.7  # left for the call however long a slow board took to load the client


class LlmPlanner:
    def __init__(self, workspace: Workspace, recall: Recall, actions: Actions) -> None:
        self._workspace = workspace
        self._recall = recall
        self._actions = actions
        self._server = Server(workspace.settings.llm, workspace.secrets)
        self._state = workspace.journal.store("llm")
        self._timeouts = 0
        self._paused_until = 0.0

    def warm(self) -> None:
        """Import the client's request types now, which the `openai` package otherwise does on the first call."""
        import_module("openai.resources.chat")

    def reconsider(self, turn: Turn, offline: Proposal, began: float) -> Proposal:
        """`began` is the `time.monotonic` at which planning began."""
        wish = wish_in(turn.command.text)
        is_a_link = "://" in turn.command.text and is_unmet(offline)  # which the pipeline keeps
        if not wish and (is_a_link or _is_settled_offline(offline)):
            return offline
        if (public := self._without_private(turn, offline)) is None:
            return ignored("That mentions something private, so I didn't send it to the LLM.") if wish else offline
        now, timeout = time.monotonic(), self._workspace.settings.llm.timeout
        if now < self._paused_until and not wish:
            return offline
        deadline = max(began + timeout, now + LEAST_SHARE_OF_TIMEOUT * timeout)
        briefing = Briefing(Scene(public, self._workspace), offline)
        try:
            proposal = self._plan(briefing, Exchange(self._workspace, self._server, turn.command.id, deadline))
        except Ungrounded as why:
            log.debug("The LLM's plan was set aside: %s.", why)
            proposal = offline
        except LlmFailure as failure:
            return self._fall_back(failure, offline, is_wished=bool(wish))
        self._timeouts = 0
        if self._state.get("failure"):
            self._state.delete("failure")
        return proposal

    def _without_private(self, turn: Turn, offline: Proposal) -> Turn | None:
        """The turn as the LLM may see it; None if the sentence itself is private."""
        vault, rights = self._workspace.vault, turn.rights - {Permission.PRIVATE}
        if offline.private or touches_private(turn, vault, offline):
            return None
        return turn if rights == turn.rights else replace(turn, rights=rights, view=vault.view(rights))

    def _fall_back(self, failure: LlmFailure, offline: Proposal, *, is_wished: bool) -> Proposal:
        self._timeouts = self._timeouts + 1 if isinstance(failure, LlmTimeout) else 0
        if self._timeouts > 1:
            self._paused_until = time.monotonic() + PAUSE_SECONDS
        if is_wished:
            return Proposal(Route.OTHER, reply=Reply(status=Status.ERROR, text=str(failure)))
        if self._state.get("failure") == failure.cause:
            return offline
        self._state.put("failure", failure.cause)
        return replace(offline, remark=f"{offline.remark} {failure.cause} I worked offline instead.".strip())

    def _plan(self, briefing: Briefing, exchange: Exchange) -> Proposal:
        offline, prompt = briefing.offline, exchange.prompts["plan"]
        types: tuple[str, ...] = NOTE_TYPES
        if not (offline.sure and offline.route is Route.MEMORY):
            types += OTHER_TYPES
            prompt = f"{prompt}\n{exchange.prompts['plan_more']}\n{describe_actions(types)}"
        plans = read_plans(exchange.ask(prompt, briefing.facts(), plans_schema(types)), types)
        kinds = {plan["type"] for plan in plans}
        if kinds and kinds <= {"memory", "remove", "tick", "inbox"}:
            return file_plans(plans, briefing)
        if any(phrases("keeping").find(words_of(briefing.scene.said))) and offline.route is Route.MEMORY:
            raise Ungrounded("it was asked to be kept")
        if offline.sure and offline.route is Route.MEMORY:
            raise Ungrounded("a fact would be lost")
        if "then" in kinds:
            return Steps(briefing, exchange, self._recall, self._actions).run(plans)
        if kinds == {"retrieval"}:
            return self._answer(plans, briefing, exchange)
        if kinds and kinds <= ACTION_PLANS.keys():
            if offline.sure and offline.route is Route.ACTION and not is_unmet(offline):
                return offline
            return Proposal(Route.ACTION, tuple(action_plan(plan, briefing) for plan in plans))
        return self._beyond_the_notes(plans, briefing, exchange)

    def _answer(self, given: Sequence[Given], briefing: Briefing, exchange: Exchange) -> Proposal:
        plans = tuple(cited_answers.retrieval_plan(plan, briefing) for plan in given)
        offline = briefing.offline
        structured = [
            p for p in offline.plans if isinstance(p, RetrievalPlan) and p.ask not in cited_answers.READ_BY_THE_LLM
        ]
        if offline.sure and structured:
            return offline
        if len(plans) > 1 or plans[0].ask not in cited_answers.READ_BY_THE_LLM:
            return Proposal(Route.RETRIEVAL, plans)
        try:
            reply = cited_answers.answer(plans[0], briefing, exchange, self._recall)
        except Ungrounded:
            # Recall may still find it, and for the owner it reads the private notes too.
            is_question = offline.route is Route.RETRIEVAL and offline.plans
            return (
                offline
                if is_question
                else Proposal(Route.RETRIEVAL, (plans[0].model_copy(update={"ask": Ask.SEARCH}),))
            )
        if self._disagrees(reply, briefing):
            return offline
        return Proposal(Route.RETRIEVAL, reply=reply)

    def _disagrees(self, reply: Reply, briefing: Briefing) -> bool:
        """Whether the notes' structure settles a yes-or-no question otherwise, or has an allergy to warn of."""
        match briefing.offline.plans:
            case (RetrievalPlan(ask=Ask.WHETHER) as plan,):
                ours = self._recall.answer(plan, briefing.scene.turn)
                return ours.verdict not in (None, reply.verdict) or ("allerg" in ours.text.lower()) > (
                    "allerg" in reply.text.lower()
                )
        return False

    def _beyond_the_notes(self, plans: Sequence[Given], briefing: Briefing, exchange: Exchange) -> Proposal:
        offline, command = briefing.offline, briefing.scene.turn.command
        if not is_unmet(offline) and (briefing.names_somebody or (offline.sure and offline.plans)):
            raise Ungrounded("it is for the notes")
        match plans:
            case [{"type": "chat", "text": text}] if exchange.settings.conversation:
                reply = Reply(status=Status.ANSWERED, text=one_line(text)[:LONGEST_REPLY])
                return Proposal(Route.OTHER, reply=reply, context={"chat": True})
            case [{"type": "web_search", "query": query}]:
                try:
                    reply = search_web(query, exchange, str(self._workspace.settings.zone))
                except LlmFailure as failure:  # with no plan of our own, there is nothing to work on offline
                    return self._fall_back(failure, offline, is_wished=not offline.plans)
                return Proposal(Route.OTHER, reply=reply)
            case [{"type": "image"}] if command.dry_run:
                return ignored("A dry run makes no picture.")
            case [{"type": "image", "prompt": prompt}]:
                return make_image(prompt, command, exchange, self._workspace.home.cache / "pictures")
        raise Ungrounded("it found nothing to do")


def _is_settled_offline(offline: Proposal) -> bool:
    """Undo, corrections, answers and new notes turn on history and on notes' contents, which the LLM isn't shown."""
    steers = offline.reverses or offline.settles or offline.lessons or offline.context.get("echo")
    makes_or_moves = any(
        isinstance(plan, UndoPlan | MovePlan | CreatePlan) or getattr(plan, "create", False) for plan in offline.plans
    )
    return bool(steers or makes_or_moves)
