"""The actions' side of the pipeline: proposes their plans and carries them out."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from pydantic import ValidationError

from notes_connector.actions import catalogue
from notes_connector.actions.action_answers import fills, picked, with_address
from notes_connector.actions.phrasings import is_only, mentions, take, without_courtesies
from notes_connector.actions.reminders.finder import TaskFinder
from notes_connector.actions.request import QUESTIONS_LAST, Missing, NotFound, NotInCalendar, OnlyAStatement, Request
from notes_connector.core.errors import NotesError, ServiceDown, Unavailable
from notes_connector.core.messages import Reply, Status
from notes_connector.core.plans import ActionPlan, Ask, InboxPlan, RetrievalPlan
from notes_connector.core.proposals import Proposal, Question, Route
from notes_connector.core.rights import Permission
from notes_connector.core.services import Service
from notes_connector.vault.turn import Turn
from notes_connector.vault.workspace import Workspace


class Actions:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._tasks = TaskFinder(workspace)

    def propose(self, turn: Turn) -> Proposal | None:
        """None if the words ask for no action or, while a question of ours is open, don't answer it."""
        if turn.asked and turn.asked.question and turn.asked.question.asker == "actions":
            answer = self._answered(turn.asked.question, turn)
            return answer and replace(answer, settles=turn.asked.command.id)
        from notes_connector.actions.kinds import Kind, kind_of

        text = without_courtesies(turn.command.text)
        kind = kind_of(text)
        if _is_to_be_kept(turn.command.text.removesuffix(text), text):
            return _kept(text)
        if kind is Kind.NONE:
            return _kept(text) if take("write_down", text)[0] is not None else None
        return self._read({"kind": kind.value, "text": text, "answers": []}, turn)

    def complete(self, plan: ActionPlan, turn: Turn) -> Proposal:
        """Look up a plan's people, event or thread, so that its confirmation shows what will really go."""
        return self._proposal(lambda: plan, self._request(turn), {})

    def carry_out(self, plan: ActionPlan, turn: Turn) -> Reply | Question:
        try:
            return catalogue.carry_out(plan, self._request(turn))
        except Missing as missing:
            return _lapsing(missing.question, turn, {})
        except NotFound as error:
            return Reply(status=Status.UNKNOWN, text=str(error))

    def services(self) -> list[Service]:
        from notes_connector.actions.reminders.delivery import ReminderService

        return [ReminderService(self._workspace, self._tasks)]

    def _request(self, turn: Turn) -> Request:
        return Request(self._workspace, turn, self._tasks)

    def _read(self, said: dict[str, Any], turn: Turn) -> Proposal:
        request = replace(self._request(turn), text=said["text"], answers=tuple(map(tuple, said["answers"])))
        return self._proposal(lambda: catalogue.read(said["kind"], request), request, said)

    def _answered(self, question: Question, turn: Turn) -> Proposal | None:
        text, context, request = turn.command.text, question.context, self._request(turn)
        if question.expires_at and turn.command.sent_at > question.expires_at:
            return None
        if is_only("never_mind", text):
            return Proposal(Route.ACTION, reply=Reply(status=Status.IGNORED, text="All right, I won't."))
        if plan := picked(question, request):
            return self.complete(plan, turn)
        if context["need"] == "address" and (given := with_address(context, request)):
            proposal = self.complete(given[0], turn)
            return replace(proposal, plans=(*given[1], *proposal.plans))
        if "kind" in context and fills(context["need"], request):
            return self._read(context | {"answers": [*context["answers"], (context["need"], text)]}, turn)
        return None

    def _proposal(self, read: Callable[[], ActionPlan], request: Request, said: dict[str, Any]) -> Proposal:
        try:
            plan = read()
            # Looking things up would tell a sender what the checker is about to refuse them.
            may_ask = plan.needs() in request.turn.rights or (
                plan.confirmation() and Permission.DRAFT in request.turn.rights
            )
            return Proposal(Route.ACTION, (catalogue.complete(plan, request) if may_ask else plan,))
        except Missing as missing:
            return Proposal(Route.ACTION, question=_lapsing(missing.question, request.turn, said))
        except OnlyAStatement:
            return _kept(request.text)
        except NotInCalendar:
            return Proposal(Route.RETRIEVAL, (RetrievalPlan(ask=Ask.SEARCH, question=request.text),))
        except NotFound as error:
            return Proposal(Route.ACTION, reply=Reply(status=Status.UNKNOWN, text=str(error)), sure=False)
        except ValidationError as error:
            raise NotesError(f"I can't do that: {error.errors()[0]['msg']}.", "Say it another way.") from None
        except Unavailable as error:
            raise ServiceDown(error.cause, error.remedy) from error


def _is_to_be_kept(lead_in: str, text: str) -> bool:
    """ "Remember that I must email the landlord" is a fact, and sends nothing."""
    return mentions("to_be_kept", lead_in) and not mentions("in_the_diary", text) and not mentions("a_wish", text)


def _kept(text: str) -> Proposal:
    return Proposal(Route.MEMORY, (InboxPlan(item=text),), sure=False)


def _lapsing(question: Question, turn: Turn, said: dict[str, Any]) -> Question:
    expires_at = turn.command.sent_at + QUESTIONS_LAST
    return question.model_copy(update={"context": said | question.context, "expires_at": expires_at})
