"""The actions' side of the pipeline: proposes their plans and carries them out."""

from collections.abc import Callable
from dataclasses import replace
from datetime import timedelta

from pydantic import ValidationError

from notes_connector.actions import catalogue
from notes_connector.actions.action_answers import fills, picked, with_address
from notes_connector.actions.action_plans import Edit
from notes_connector.actions.open_request import Missing, OpenRequest
from notes_connector.actions.phrasings import is_only
from notes_connector.actions.reminders.due_tasks import DueTask, due_tasks
from notes_connector.actions.reminders.finder import TaskFinder
from notes_connector.actions.request import NotFound, NotInCalendar, OnlyAStatement, Request, changed
from notes_connector.core.errors import NotesError, ServiceDown, Unavailable
from notes_connector.core.messages import Reply, Status
from notes_connector.core.plans import ActionPlan, Ask, RetrievalPlan
from notes_connector.core.proposals import Proposal, Question, Route
from notes_connector.core.rights import Permission
from notes_connector.core.services import Service
from notes_connector.parse.labels import Intent
from notes_connector.vault.turn import Turn
from notes_connector.vault.workspace import Workspace

QUESTIONS_LAST = timedelta(minutes=10)
_TO_BE_KEPT = (Intent.REMINDER_ADD, Intent.EVENT_ADD)  # their words wait in the inbox until the answer comes


class Actions:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._tasks = TaskFinder(workspace)

    def propose(self, kind: Intent, text: str, turn: Turn, *, private: bool = False) -> Proposal | None:
        """None if the words turn out to be only a statement."""
        return self._read(OpenRequest(kind=kind, text=text, private=private), turn)

    def answer(self, turn: Turn) -> Proposal | None:
        """None unless a question of ours is open, and the words answer it."""
        question = turn.asked and turn.asked.question
        if not (turn.asked and question and question.asker == "actions"):
            return None
        if question.expires_at and turn.command.sent_at > question.expires_at:
            return None
        answer = self._answered(question, turn)
        return answer and replace(answer, settles=turn.asked.command.id)

    def complete(self, plan: ActionPlan, turn: Turn) -> Proposal:
        """Look up a plan's people, event or thread, so that its confirmation shows what will really go."""
        return self._proposal(lambda: plan, self._request(turn), OpenRequest())

    def carry_out(self, plan: ActionPlan, turn: Turn) -> Reply | Edit | Question:
        try:
            return catalogue.carry_out(plan, self._request(turn))
        except Missing as missing:
            return _question(missing, OpenRequest(), turn)
        except NotFound as error:
            return Reply(status=Status.UNKNOWN, text=str(error))

    def tidy_after_undo(self, turn: Turn) -> None:
        from notes_connector.actions.clips.clip_edits import drop_undone

        drop_undone(self._request(turn))

    def services(self) -> list[Service]:
        from notes_connector.actions.reminders.delivery import ReminderService

        return [ReminderService(self._workspace, self._tasks)]

    def due_tasks(self) -> list[DueTask]:
        return due_tasks(self._workspace, self._tasks)

    def _request(self, turn: Turn) -> Request:
        return Request(self._workspace, turn, self._tasks)

    def _read(self, state: OpenRequest, turn: Turn) -> Proposal | None:
        if (kind := state.kind) is None:
            return None
        request = replace(self._request(turn), text=state.text, answers=state.answers)
        try:
            return self._proposal(lambda: catalogue.read(kind, request), request, state)
        except OnlyAStatement:
            return None

    def _answered(self, question: Question, turn: Turn) -> Proposal | None:
        text, state, request = turn.command.text, OpenRequest.model_validate(question.context), self._request(turn)
        if is_only("giving_up", text):
            said = "All right. It stays in your inbox." if question.waiting else "All right, I won't."
            return Proposal(Route.ACTION, reply=Reply(status=Status.IGNORED, text=said))
        if plan := picked(question, request):
            return self.complete(plan, turn)
        if given := with_address(state, request):
            proposal = self.complete(given[0], turn)
            return replace(proposal, plans=(*given[1], *proposal.plans))
        if fills(state, request):
            return self._read(state.model_copy(update={"answers": (*state.answers, (state.need, text))}), turn)
        return None

    def _proposal(self, read: Callable[[], ActionPlan], request: Request, state: OpenRequest) -> Proposal:
        try:
            plan = read()
            if state.private and state.kind in _TO_BE_KEPT:
                plan = changed(plan, private=True)
            # Looking things up would tell a sender what the checker is about to refuse them.
            may_ask = plan.needs() in request.turn.rights or (
                plan.confirmation() and Permission.DRAFT in request.turn.rights
            )
            return Proposal(Route.ACTION, (catalogue.complete(plan, request) if may_ask else plan,))
        except Missing as missing:
            return Proposal(Route.ACTION, question=_question(missing, state, request.turn))
        except NotInCalendar:
            return Proposal(Route.RETRIEVAL, (RetrievalPlan(ask=Ask.SEARCH, question=request.text),))
        except NotFound as error:
            return Proposal(Route.ACTION, reply=Reply(status=Status.UNKNOWN, text=str(error)), sure=False)
        except ValidationError as error:
            raise NotesError(f"I can't do that: {error.errors()[0]['msg']}.", "Say it another way.") from None
        except Unavailable as error:
            raise ServiceDown(error.cause, error.remedy) from error


def _question(missing: Missing, so_far: OpenRequest, turn: Turn) -> Question:
    return Question(
        text=missing.question,
        choices=missing.choices,
        waiting=so_far.text if so_far.kind in _TO_BE_KEPT else None,
        asker="actions",
        context=missing.state(so_far).model_dump(mode="json", exclude_defaults=True),
        expires_at=turn.command.sent_at + QUESTIONS_LAST,
    )
