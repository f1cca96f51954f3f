"""Reads the answer to a question that an action asked."""

from notes_connector.actions.contacts import address_in, renamed
from notes_connector.actions.open_request import Need, OpenRequest
from notes_connector.actions.phrasings import split_names, take, trim
from notes_connector.actions.reminders.timing import only_timing
from notes_connector.actions.request import Request, only_when, plan_from
from notes_connector.actions.titles import fitting, telling_words
from notes_connector.core.plans import ActionPlan, MemoryPlan
from notes_connector.core.proposals import Question
from notes_connector.memory.resolver import find_people
from notes_connector.parse.labels import Intent

MOST_WORDS_OF_A_CHOICE = 8


def fills(state: OpenRequest, request: Request) -> bool:
    """Whether the words can be what was asked for, and aren't a change of subject."""
    text, need = request.turn.command.text, state.need
    if need is Need.WHEN and state.kind is Intent.REMINDER_ADD:
        return only_timing(text) is not None
    if need in (Need.WHEN, Need.FROM):
        return only_when(text) is not None
    if need is Need.TO:
        return _people(text, request) is not None or (len(text.split()) <= 2 and "?" not in text)
    return need in (Need.BODY, Need.TITLE, Need.TASK) and take("new_subject", text)[0] is None


def picked(question: Question, request: Request) -> ActionPlan | None:
    """The plan of the one choice that the words describe: "Friday's", "the one at the hall"."""
    text, choices = request.turn.command.text, [choice for choice in question.choices if choice.plans]
    words = trim(text, "correcting", "the_one")
    found, sure = fitting(words, choices, lambda choice: choice.label)
    sure = sure and 0 < len(telling_words(words)) <= MOST_WORDS_OF_A_CHOICE
    return plan_from(found[0].plans[0]) if sure and len(found) == 1 else None


def with_address(state: OpenRequest, request: Request) -> tuple[ActionPlan, tuple[MemoryPlan, ...]] | None:
    """The plan with the address or people given for a name, and the edit that keeps the address in their note."""
    names = _people(request.turn.command.text, request)
    if names is None or state.plan is None:
        return None
    plan, address = renamed(plan_from(state.plan), state.name, names), address_in(names[0])
    if state.file and address and len(names) == 1:
        return plan, (MemoryPlan(file=state.file, property="email", item=address),)
    return plan, ()


def _people(text: str, request: Request) -> list[str] | None:
    names = split_names(trim(text, "giving_an_address", "thanks"))
    return (
        names if names and all(address_in(one) or find_people(one, request.turn).candidates for one in names) else None
    )
