"""Keeps what was said in confidence in a private place, whichever planner proposed what."""

from dataclasses import replace

from notes_connector.core.descriptions import describe
from notes_connector.core.plans import CreatePlan, InboxPlan, MemoryPlan, MovePlan, Place, Plan
from notes_connector.core.proposals import Proposal
from notes_connector.journal.entries import Entry
from notes_connector.markdown.headings import PRIVATE
from notes_connector.markdown.targets import TOP
from notes_connector.vault.turn import Turn
from notes_connector.vault.vault import Vault


def is_private(plan: Plan, vault: Vault) -> bool:
    """Whether a plan files something in a private place, or takes something from one."""
    if isinstance(plan, InboxPlan):
        return plan.private
    places = [plan, plan.to] if isinstance(plan, MovePlan) else [plan] if isinstance(plan, Place) else []
    return any(_is_private_place(place, vault) for place in places)


def in_confidence(proposal: Proposal, turn: Turn, corrected: Entry | None, vault: Vault) -> Proposal:
    """The proposal with nothing filed in the open, if the sentence is private or goes on from one that was."""
    asked = turn.asked.question if proposal.settles and turn.asked else None
    question = proposal.question
    marked = proposal.private or vault.is_marked_private(turn.command.text)
    if marked or (asked and asked.is_confided) or (corrected and corrected.private):
        said = "" if asked or corrected or len(proposal.plans) > 1 else turn.command.text
        proposal = replace(proposal, plans=tuple(_privately(plan, vault, said) for plan in proposal.plans))
        marked = True
    if question and question.waiting and (marked or vault.mentions_private(question.waiting)):
        proposal = replace(
            proposal, question=question.model_copy(update={"private": True, "only_while_waiting": not marked})
        )
    return replace(proposal, plans=tuple(_kept_apart(plan, vault) for plan in proposal.plans))


def _is_private_place(place: Place, vault: Vault) -> bool:
    public = vault.public
    if not public.can_see_heading(place.location):
        return True
    if place.file:
        return vault.is_private(vault.note_file(place.file))
    return bool(place.person and not public.people_named(place.person) and public.has_hidden_person(place.person))


def _privately(plan: Plan, vault: Vault, said: str = "") -> Plan:
    if isinstance(plan, InboxPlan | CreatePlan):
        return plan.model_copy(update={"private": True})
    if not isinstance(plan, MemoryPlan) or is_private(plan, vault):
        return plan
    if not (plan.person or vault.public.read(vault.note_file(plan.file or ""))):
        return InboxPlan(item=said or describe(plan), private=True)
    # The headings and the property were part of what was said.
    item = ": ".join(
        filter(None, [plan.property or " > ".join(plan.location[-2:] * (plan.location != TOP)), plan.item])
    )
    return plan.model_copy(update={"item": item, "location": (PRIVATE,), "property": None})


def _kept_apart(plan: Plan, vault: Vault) -> Plan:
    """What is left in the inbox about a private note is as private as that note."""
    about_private = isinstance(plan, InboxPlan) and vault.mentions_private(plan.item)
    return _privately(plan, vault) if about_private else plan
