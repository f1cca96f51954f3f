"""Turns plan JSON into typed plans, or says exactly what is wrong with it."""

from collections.abc import Iterable, Mapping
from difflib import get_close_matches

from pydantic import ValidationError

from notes_connector.core.errors import NotesError
from notes_connector.core.plans import (
    CreatePlan,
    ImportPlan,
    InboxPlan,
    MemoryPlan,
    MergePlan,
    MovePlan,
    Plan,
    RemovePlan,
    RenamePlan,
    RetrievalPlan,
    StrikePlan,
    TickPlan,
    UndoPlan,
)

NOTE_PLANS: dict[str, type[Plan]] = {
    "memory": MemoryPlan,
    "retrieval": RetrievalPlan,
    "remove": RemovePlan,
    "move": MovePlan,
    "tick": TickPlan,
    "strike": StrikePlan,
    "rename": RenamePlan,
    "merge": MergePlan,
    "create": CreatePlan,
    "import": ImportPlan,
    "inbox": InboxPlan,
    "undo": UndoPlan,
}
_OTHER_SPELLINGS = {"retrival": "retrieval"}
_REMEDY = "Correct it and send it again."


def parse_plan(given: object, types: Mapping[str, type[Plan]] = NOTE_PLANS) -> Plan:
    """Keys and the type may be in any letter case, and a null is the same as a missing key."""
    if not isinstance(given, dict):
        raise NotesError(
            "A plan must be a JSON object.", 'Send one like {"type": "memory", "person": ..., "item": ...}.'
        )
    fields = {str(key).strip().lower(): value for key, value in given.items() if value is not None}
    if "type" not in fields:
        raise NotesError('The plan has no "type".', 'Give it one, such as "memory" or "retrieval".')
    name = str(fields["type"]).strip().lower()
    name = _OTHER_SPELLINGS.get(name, name)
    if name not in types:
        raise NotesError(f'"{name}" is not a type of plan.', f'The nearest is "{_nearest(name, types)}".')
    plan_type = types[name]
    if unknown := next((key for key in fields if key not in plan_type.model_fields), None):
        nearest = _nearest(unknown, plan_type.model_fields)
        raise NotesError(f'A {name} plan has no key "{unknown}".', f'The nearest is "{nearest}".')
    try:
        return plan_type.model_validate(fields | {"type": name})
    except ValidationError as error:
        raise NotesError(f"The {name} plan can't be used: {_problem(error)}.", _REMEDY) from None


def _nearest(word: str, known: Iterable[str]) -> str:
    return get_close_matches(word, list(known), n=1, cutoff=0)[0]


def _problem(error: ValidationError) -> str:
    first = error.errors()[0]
    key = ".".join(map(str, first["loc"]))
    if first["type"] == "missing":
        return f'it has no "{key}"'
    message = first["msg"].removeprefix("Value error, ").replace("Input should", "it should").replace("tuple", "list")
    return f'"{key}" is wrong ({message})' if key else message
