"""The one table from intent to handler. A handler's module is imported when it is first needed."""

from collections.abc import Callable
from importlib import import_module

from notes_connector.core.proposals import Proposal
from notes_connector.memory.scene import Scene
from notes_connector.parse.clauses import Clause
from notes_connector.parse.labels import Intent
from notes_connector.remember.follow_ups import Again

# None means "this isn't mine after all": a question is then searched for, and anything else kept as a statement.
Handler = Callable[[Clause, Scene], Proposal | Again | None]

HANDLERS = {
    Intent.FACT: "remember.facts:state",
    Intent.NEWS: "remember.facts:state",
    Intent.LOOSE: "remember.facts:loose",
    Intent.TASK: "remember.todos:task",
    Intent.ADD: "remember.named_notes:add",
    Intent.DICTATE: "remember.named_notes:add",
    Intent.CREATE: "remember.named_notes:create",
    Intent.FORGET: "remember.forgetting:forget",
    Intent.TICK: "remember.lists:tick",
    Intent.UNTICK: "remember.lists:untick",
    Intent.CLEAR: "remember.lists:clear",
    Intent.SET: "remember.note_properties:set_value",
    Intent.RENAME: "remember.person_notes:renaming",
    Intent.MERGE: "remember.person_notes:merging",
    Intent.KEEP_IN_TOUCH: "remember.person_notes:keeping_in_touch",
    Intent.MORE: "remember.follow_ups:again_with",
    Intent.FIX_ITEM: "remember.follow_ups:with_other_things",
    Intent.SAME_FOR: "remember.follow_ups:again_with",
    Intent.FIX_PERSON: "remember.follow_ups:with_other_people",
    Intent.FIX_PLACE: "remember.moving:move_last",
    Intent.UNDO: "remember.steering:undo",
    Intent.REPEAT: "remember.steering:repeat",
    Intent.STOP: "remember.steering:stop",
    Intent.KEEP: "remember.steering:keep_anyway",
    Intent.ASK_WHETHER: "recall.questions:asking",
    Intent.ASK_WHAT: "recall.questions:asking",
    Intent.ASK_WHO: "recall.questions:asking",
    Intent.ASK_COUNT: "recall.questions:asking",
    Intent.ASK_COMMON: "recall.questions:asking",
    Intent.ASK_COMPARE: "recall.questions:asking",
    Intent.ASK_BIRTHDAYS: "recall.questions:asking",
    Intent.ASK_GIFTS: "recall.questions:asking",
    Intent.ASK_MEAL: "recall.questions:asking",
    Intent.ASK_BRIEFING: "recall.questions:asking",
    Intent.ASK_OVERDUE: "recall.questions:asking",
    Intent.ASK_DAY: "recall.questions:asking",
    Intent.ASK_TOLD: "recall.questions:asking",
    Intent.ASK_SEARCH: "recall.questions:asking",
    Intent.ASK_NOTE: "recall.note_questions:ask_of_notes",
    Intent.ASK_TASKS: "recall.note_questions:ask_of_notes",
    Intent.ASK_RECORDS: "recall.note_questions:ask_of_notes",
    Intent.MAIL_WRITE: "actions.handler:act",
    Intent.MAIL_SEARCH: "actions.handler:act",
    Intent.AGENDA: "actions.handler:act",
    Intent.EVENT_ADD: "actions.handler:act",
    Intent.EVENT_MOVE: "actions.handler:act",
    Intent.EVENT_CANCEL: "actions.handler:act",
    Intent.EVENT_INVITE: "actions.handler:act",
    Intent.REMINDER_ADD: "actions.handler:act",
    Intent.REMINDER_LIST: "actions.handler:act",
    Intent.REMINDER_MOVE: "actions.handler:act",
    Intent.REMINDER_CANCEL: "actions.handler:act",
    Intent.WEATHER: "actions.handler:act",
    Intent.CLIP: "actions.handler:act",
    Intent.SMALL_TALK: "remember.steering:ignore",
    Intent.OTHER: "remember.steering:ignore",
}


def handler_of(intent: Intent) -> Handler:
    module, _, function = HANDLERS[intent].partition(":")
    handler: Handler = getattr(import_module(f"notes_connector.{module}"), function)
    return handler
