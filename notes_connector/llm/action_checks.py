"""Checks an action plan that the LLM filled against the words that it may come from."""

from notes_connector.actions.action_plans import parse_any_plan
from notes_connector.core.errors import NotesError
from notes_connector.core.plans import ActionPlan
from notes_connector.llm.context import Briefing
from notes_connector.llm.failures import BadAnswer, Ungrounded
from notes_connector.llm.grounding import Sentence, require_words_from
from notes_connector.llm.schemas import Given
from notes_connector.llm.wishes import is_asked_for, phrases
from notes_connector.text.words import words_of

_PEOPLE = ("to", "cc", "guests")
_OWN_WORDS = ("title", "task", "place")
_DATED = ("event_add", "reminder_add")


def action_plan(given: Given, briefing: Briefing, found: str = "") -> ActionPlan:
    """Recipients come from the sentence alone. Titles may also use words that earlier steps `found`.

    A mail's wording may be the LLM's own, since nothing is sent before the owner has read it.
    """
    said = briefing.scene.said
    sentence = Sentence(said)
    if not is_asked_for(given["type"], sentence.words):
        raise Ungrounded("nobody asked for that change")
    for name in (name for key in _PEOPLE for name in given.get(key, ())):
        if "@" in name and name.lower() not in said.lower() and not sentence.has(name.replace(".", " dot ")):
            raise Ungrounded("that address was never said")
        if "@" not in name and not sentence.has(name):
            briefing.subject(name)
    for key in _OWN_WORDS:
        require_words_from(given.get(key, ""), said, found, *(person.name for person in briefing.sure))
    if given["type"] in _DATED and not _tells_when(f"{said} {found}"):
        raise Ungrounded("nobody said when")
    if given["type"] == "reminder_add" and sentence.is_negated_before(given["task"]):
        raise Ungrounded("a negation was dropped")
    try:
        plan = parse_any_plan(given)
    except NotesError:
        raise BadAnswer from None
    assert isinstance(plan, ActionPlan)
    return plan


def _tells_when(text: str) -> bool:
    return any(map(str.isdigit, text)) or any(phrases("times").find(words_of(text)))
