"""Holds back a change when the recogniser might have mistaken the person, or a "not"."""

from notes_connector.core.messages import Command
from notes_connector.core.plans import ActionPlan, InboxPlan, RetrievalPlan
from notes_connector.core.proposals import Choice, Proposal, Question, Route


def confirmed_first(proposal: Proposal, command: Command) -> Proposal:
    """The proposal as a yes-or-no question, if it would change a note on the strength of a doubtful transcript."""
    changes = any(not isinstance(plan, RetrievalPlan | InboxPlan | ActionPlan) for plan in proposal.plans)
    if not (command.doubtful and changes) or proposal.question or proposal.settles or proposal.reverses:
        return proposal
    yes = Choice(label="Yes", plans=tuple(plan.to_json() for plan in proposal.plans))
    text = f"Did you say “{command.text.rstrip('.?!')}”?"
    return Proposal(Route.MEMORY, question=Question(text=text, choices=(yes, Choice(label="No")), waiting=command.text))
