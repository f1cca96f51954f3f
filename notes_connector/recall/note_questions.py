"""A question about lists, tasks or records. Only the vault can tell which, so the likely readings are tried in turn."""

from notes_connector.core.proposals import Proposal
from notes_connector.memory.scene import Scene
from notes_connector.parse.clauses import Clause
from notes_connector.parse.labels import Intent
from notes_connector.recall.answers.field_answers import about_a_field
from notes_connector.recall.answers.note_contents import about_a_heading, ask_note
from notes_connector.recall.answers.open_tasks import about_a_task, ask_tasks
from notes_connector.recall.answers.record_answers import about_a_value, ask_records

# The chance from which each reading is worth trying, when another was likelier.
_READINGS = {
    Intent.ASK_RECORDS: (ask_records, 0.05),
    Intent.ASK_NOTE: (ask_note, 0.2),
    Intent.ASK_TASKS: (ask_tasks, 0.2),
}


def ask_of_notes(clause: Clause, scene: Scene) -> Proposal | None:
    """None if none of them answers it, and it should be searched for."""
    likely = [
        intent for intent, chance in clause.chances.items() if intent in _READINGS and chance >= _READINGS[intent][1]
    ]
    first = [_READINGS[clause.intent][0]] if clause.intent in _READINGS else []
    tried = dict.fromkeys(
        [
            *first,
            about_a_field,
            about_a_heading,
            about_a_task,
            about_a_value,
            *(_READINGS[intent][0] for intent in likely),
        ]
    )
    return next(filter(None, (answer(clause, scene) for answer in tried)), None)
