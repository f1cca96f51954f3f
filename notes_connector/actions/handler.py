"""The actions' row in the table of intents."""

from notes_connector.actions.actions import Actions
from notes_connector.actions.phrasings import mentions, take, without_courtesies
from notes_connector.core.proposals import Proposal
from notes_connector.core.regexes import regex
from notes_connector.memory.conversation import last_entry, last_task, plans_of
from notes_connector.memory.list_items import boxes_with, telling_words
from notes_connector.memory.scene import Scene
from notes_connector.parse.clauses import Clause
from notes_connector.parse.labels import QUOTING, Intent, Role
from notes_connector.text.when.corrections import with_the_time_meant

# A question changes nothing, however close "is the party cancelled" is to "the party is cancelled".
_AS_A_QUESTION = {
    Intent.EVENT_ADD: Intent.AGENDA,
    Intent.EVENT_MOVE: Intent.AGENDA,
    Intent.EVENT_CANCEL: Intent.AGENDA,
    Intent.REMINDER_MOVE: Intent.REMINDER_LIST,
    Intent.REMINDER_CANCEL: Intent.REMINDER_LIST,
}
_POINTS_BACK = regex(r"(?i)\b(?:it|that|this)(?: one)? (?:to|till|until|back|forward|off|due|for|on|tomorrow|\w+day)\b")


def act(clause: Clause, scene: Scene) -> Proposal | None:
    text = _after_lead_in(clause) if clause.intent in QUOTING else with_the_time_meant(scene.words(clause))
    text = without_courtesies(text)
    only_asks = take("a_question", text)[0] is not None and not mentions("a_wish", text)
    intent = _AS_A_QUESTION.get(clause.intent, clause.intent) if only_asks else clause.intent
    if intent in (Intent.EVENT_MOVE, Intent.REMINDER_MOVE):
        intent = _what_moves(text, scene) or intent
    private = scene.is_private or scene.workspace.vault.is_marked_private(clause.message)
    return Actions(scene.workspace).propose(intent, text, scene.turn, private=private)


def _what_moves(text: str, scene: Scene) -> Intent | None:
    """A task and an event are moved in the same words, so only the conversation or the notes can tell which."""
    if _POINTS_BACK.search(text):
        entry = last_entry(scene.turn)
        is_an_event = entry and any(plan["type"].startswith("event") for plan in plans_of(entry))
        return Intent.EVENT_MOVE if is_an_event else Intent.REMINDER_MOVE if last_task(scene.turn) else None
    said = set(telling_words(text))
    tasks = (telling_words(item.title) for item in boxes_with(said, scene) if item.is_open)
    # Its verb may be left out, unless one word is then left, which may be an event's: "the dentist".
    is_named = any(len(task) > 1 and said.issuperset(task[len(task) > 2 :]) for task in tasks)
    return Intent.REMINDER_MOVE if is_named else None


def _after_lead_in(clause: Clause) -> str:
    start = clause.start
    for span in clause.all(Role.LEAD):
        if not clause.message[start : span.start].strip(" ,"):
            start = span.end
    return clause.message[start : clause.end].lstrip(" ,").rstrip()
