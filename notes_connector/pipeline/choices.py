"""Reads the plain answers to an open question: a choice's label, its number, or a yes or no to a confirmation."""

from notes_connector.actions.action_plans import parse_any_plan
from notes_connector.core.errors import NotesError
from notes_connector.core.messages import Command, Reply, Status
from notes_connector.core.proposals import Choice, Proposal, Question, Route
from notes_connector.journal.entries import Entry
from notes_connector.pipeline.checker import is_confirmation
from notes_connector.text.names import fold

# A confirmation sends something, so every word of a yes must be one of these: "yes, but to Yuki" is none.
_YES = {"yes", "yeah", "yep", "yup", "ok", "okay", "sure", "confirm", "confirmed", "send", "ahead", "y"}
_NO = {"no", "nope", "dont", "not", "cancel", "stop", "never", "n"}
_PADDING = {"please", "it", "that", "them", "go", "do", "now", "thanks", "thank", "you", "mind"}


def read_answer(command: Command, asked: Entry) -> Proposal | None:
    question = asked.question
    if question is None or (choice := _choice(command.text, question)) is None:
        return None
    if not choice.plans:
        text = "All right. It stays in your inbox." if question.waiting else "All right, I won't."
        return Proposal(Route.OTHER, reply=Reply(status=Status.IGNORED, text=text), settles=asked.command.id)
    plans = tuple(map(parse_any_plan, choice.plans))
    return Proposal(Route.MEMORY, plans, settles=asked.command.id, lessons=choice.lessons, context=asked.context)


def require_open(command: Command, question: Question) -> None:
    if question.expires_at and command.sent_at > question.expires_at:
        raise NotesError("That question has expired, so nothing was done.", "Ask for it again.")


def _choice(text: str, question: Question) -> Choice | None:
    said = fold(text)
    for number, choice in enumerate(question.choices, 1):
        if said in (fold(choice.label), str(number)):
            return choice
    words = set(said.split()) - _PADDING
    if is_confirmation(question) and words and words <= _YES | _NO:
        yes, no = question.choices
        return no if words & _NO else yes
    return None
