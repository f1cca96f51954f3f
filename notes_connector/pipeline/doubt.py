"""Holds back a change when the recogniser is unsure of the words, and asks for them once more."""

from dataclasses import replace

from rapidfuzz import fuzz

from notes_connector.core.messages import Status
from notes_connector.core.plans import ActionPlan, RetrievalPlan
from notes_connector.core.proposal_forms import to_inbox
from notes_connector.core.proposals import Choice, Proposal, Question, Route
from notes_connector.text.names import fold
from notes_connector.vault.turn import Turn

SAID_AGAIN = 55  # percent of letters in common, as two hearings of one sentence have
_DOUBTED = "doubted"


def confirmed_first(proposal: Proposal, turn: Turn) -> Proposal:
    """The proposal, or a question if it would keep or drop words that may have been mis-heard."""
    command, is_repeat = turn.command, _is_said_again(turn)
    agrees = is_repeat and fold(command.text) == fold(_doubted_words(turn))
    if command.doubtful and not agrees and _rests_on_the_words(proposal):
        if not is_repeat:
            return _ask(proposal, command.text)
        proposal = to_inbox(command.text, "I'm still not sure of the words.")
    if is_repeat and turn.asked and not proposal.settles and _rests_on_the_words(replace(proposal, question=None)):
        return replace(proposal, settles=turn.asked.command.id)
    return proposal


def _rests_on_the_words(proposal: Proposal) -> bool:
    """An answer or an action says back what was understood, and a question is about to, unless it is a bare "who?"."""
    if (question := proposal.question) and question.context.get("about") == "person" and not question.choices:
        return bool(question.waiting)
    if proposal.question or proposal.settles or proposal.reverses:
        return False
    if not proposal.plans:
        return proposal.reply is None or proposal.reply.status is Status.IGNORED
    return any(not isinstance(plan, RetrievalPlan | ActionPlan) for plan in proposal.plans)


def _ask(proposal: Proposal, words: str) -> Proposal:
    yes = Choice(label="Yes", plans=tuple(plan.to_json() for plan in proposal.plans))
    text = f"I'm not sure I heard right. Did you say “{words.rstrip('.?!')}”? If not, say it again."
    question = Question(text=text, choices=(yes, Choice(label="No")), waiting=words, context={_DOUBTED: True})
    return Proposal(Route.MEMORY, question=question)


def _doubted_words(turn: Turn) -> str:
    question = turn.asked.question if turn.asked else None
    return (question.waiting or "") if question and question.context.get(_DOUBTED) else ""


def _is_said_again(turn: Turn) -> bool:
    """After the wake phrase, a like sentence may be another fact, so the first must stay in the inbox."""
    command, earlier = turn.command, fold(_doubted_words(turn))
    said = fold(command.text)
    if not (earlier and command.spoken):
        return False
    is_woken = fold(command.heard or command.text) != said
    return said == earlier if is_woken else fuzz.ratio(said, earlier) >= SAID_AGAIN
