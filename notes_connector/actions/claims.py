"""Decides when the action classifier overrules a router that saw no action in a sentence.

How sure it must be depends on what would happen otherwise, and on whether the action changes anything.
"""

from collections.abc import Callable

from notes_connector.actions.actions import Actions
from notes_connector.actions.kinds import ONLY_READING, Kind, chance_of_an_action, kind_of
from notes_connector.actions.phrasings import mentions, take, without_courtesies
from notes_connector.core.plans import InboxPlan, RetrievalPlan
from notes_connector.core.proposal_forms import to_inbox
from notes_connector.core.proposals import Proposal
from notes_connector.parse.labels import Intent
from notes_connector.text.when.moments import take_when
from notes_connector.vault.turn import Turn

LIKELY = 0.3
PLAINLY = 0.75
BEYOND_THE_NOTES = 0.95


def is_claimed(text: str, otherwise: Proposal, notes_know: Callable[[], bool]) -> bool:
    """`otherwise` keeps the sentence in the inbox, searches the notes for it, or does nothing."""
    text = without_courtesies(text)
    match otherwise.plans:
        case (InboxPlan(),):
            return _is_a_request(text)
        case (RetrievalPlan(),):
            is_history = kind_of(text) is Kind.AGENDA and mentions("in_the_past", text) and not mentions("diary", text)
            return not is_history and _is_a_look_up(text, notes_know)
    # Too short to judge by likeness.
    is_snooze = kind_of(text) is Kind.REMINDER_MOVE and text.lower().startswith("snooze")
    return is_snooze or _is_a_change(text) or _is_a_look_up(text, notes_know)


def claimed(actions: Actions, turn: Turn) -> Proposal | None:
    text = without_courtesies(turn.command.text)
    kind, lead_in = kind_of(text), turn.command.text.removesuffix(text)
    if mentions("to_be_kept", lead_in) and not mentions("in_the_diary", text) and not mentions("a_wish", text):
        return to_inbox(text)
    if kind is Kind.NONE:
        return to_inbox(text) if take("write_down", text)[0] is not None else None
    return actions.propose(Intent(kind), text, turn) or to_inbox(text)


def _is_a_request(text: str) -> bool:
    """ "The plumber comes on Tuesday" is a fact, but "don't forget to pay him on Tuesday" asks for something."""
    is_dated_errand = mentions("an_errand", text) and not mentions("in_the_past", text) and bool(take_when(text)[0])
    is_asked_for = is_dated_errand or mentions("a_wish", text) or mentions("in_the_diary", text)
    return is_asked_for and _is_a_change(text)


def _is_a_change(text: str) -> bool:
    return kind_of(text) not in (*ONLY_READING, Kind.NONE) and chance_of_an_action(text) >= PLAINLY


def _is_a_look_up(text: str, notes_know: Callable[[], bool]) -> bool:
    if kind_of(text) not in ONLY_READING:
        return False
    chance = chance_of_an_action(text)
    has_a_sign = mentions("look_up_sign", text) or bool(take_when(text)[0])  # "is this thing on" has none
    return chance >= BEYOND_THE_NOTES or (chance >= LIKELY and has_a_sign and not notes_know())
