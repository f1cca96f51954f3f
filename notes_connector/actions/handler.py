"""The actions' row in the table of intents."""

from notes_connector.actions.actions import Actions
from notes_connector.actions.phrasings import mentions, take, without_courtesies
from notes_connector.core.proposals import Proposal
from notes_connector.memory.scene import Scene
from notes_connector.parse.clauses import Clause
from notes_connector.parse.labels import Intent, Role

# A question changes nothing, however close "is the party cancelled" is to "the party is cancelled".
_AS_A_QUESTION = {
    Intent.EVENT_ADD: Intent.AGENDA,
    Intent.EVENT_MOVE: Intent.AGENDA,
    Intent.EVENT_CANCEL: Intent.AGENDA,
    Intent.REMINDER_MOVE: Intent.REMINDER_LIST,
    Intent.REMINDER_CANCEL: Intent.REMINDER_LIST,
}
_QUOTING = (Intent.MAIL_WRITE, Intent.CLIP)  # a "please" or "no" may be part of the letter or the caption


def act(clause: Clause, scene: Scene) -> Proposal | None:
    text = without_courtesies(_after_lead_in(clause) if clause.intent in _QUOTING else scene.words(clause))
    only_asks = take("a_question", text)[0] is not None and not mentions("a_wish", text)
    intent = _AS_A_QUESTION.get(clause.intent, clause.intent) if only_asks else clause.intent
    private = scene.is_private or scene.workspace.vault.is_marked_private(clause.message)
    return Actions(scene.workspace).propose(intent, text, scene.turn, private=private)


def _after_lead_in(clause: Clause) -> str:
    start = clause.start
    for span in clause.all(Role.LEAD):
        if not clause.message[start : span.start].strip(" ,"):
            start = span.end
    return clause.message[start : clause.end].lstrip(" ,").rstrip()
