"""The plans that an LLM may fill, as strict JSON schemas and as lines for a prompt."""

from collections.abc import Iterable
from functools import cache
from typing import Any

from notes_connector.actions.action_plans import ACTION_PLANS
from notes_connector.core.plans import Ask
from notes_connector.llm.failures import BadAnswer

Schema = dict[str, Any]
Given = dict[str, Any]  # a plan as the LLM gave it

NOTE_TYPES = ("memory", "remove", "tick", "inbox", "retrieval")
OTHER_TYPES = ("chat", "web_search", "image", "then", *ACTION_PLANS)
LATER_TYPES = ("memory", "inbox", "event_add", "reminder_add", "mail_draft", "mail_send", "chat")
# A small model goes on adding to a list for as long as the schema lets it.
MOST_PLANS = 12
MOST_TEXTS = 8
MOST_CITED = 30
_OURS_TO_FILL = "Leave empty"  # begins the description of an action's ids


def _record(**fields: Schema) -> Schema:
    return {"type": "object", "properties": fields, "required": list(fields), "additionalProperties": False}


def _optional(schema: Schema) -> Schema:
    return {"anyOf": [schema, {"type": "null"}]}


def _one_of(names: Iterable[str]) -> Schema:
    return {"type": "string", "enum": list(names)}


_TEXT: Schema = {"type": "string"}
_TEXTS: Schema = {"type": "array", "items": _TEXT, "maxItems": MOST_TEXTS}
_NOTE = {"person": _optional(_TEXT), "file": _optional(_TEXT)}
_FIELDS: dict[str, dict[str, Schema]] = {
    "memory": {**_NOTE, "location": _optional(_TEXTS), "property": _optional(_TEXT), "item": _TEXT},
    "remove": {**_NOTE, "item": _TEXT},
    "tick": {**_NOTE, "item": _TEXT},
    "inbox": {"item": _optional(_TEXT)},
    "retrieval": {
        "question": _TEXT,
        "ask": _one_of(ask.value for ask in Ask if ask not in (Ask.WHO, Ask.COUNT, Ask.COMMON, Ask.COMPARE)),
        **_NOTE,
        "location": _optional(_TEXTS),
        "item": _optional(_TEXT),
    },
    "chat": {"text": _TEXT},
    "web_search": {"query": _TEXT},
    "image": {"prompt": _TEXT},
    "then": {"do": _one_of(LATER_TYPES), **_NOTE, "to": _optional(_TEXTS)},
}
ANSWER = _record(
    lines={"type": "array", "items": {"type": "integer"}, "maxItems": MOST_CITED},
    verdict=_optional(_one_of(("yes", "no"))),
    answer=_TEXT,
)


@cache
def _fields(plan_type: str) -> dict[str, Schema]:
    if plan_type in _FIELDS:
        return _FIELDS[plan_type]
    whole, fields = ACTION_PLANS[plan_type].model_json_schema(), {}
    for name, described in whole["properties"].items():
        if name != "type" and not described.get("description", "").startswith(_OURS_TO_FILL):
            kind = described.get("anyOf", [described])[0]["type"]
            schema = _TEXTS if kind == "array" else {"type": kind}
            fields[name] = schema if name in whole.get("required", ()) else _optional(schema)
    return fields


def plans_schema(plan_types: Iterable[str]) -> Schema:
    kinds = [_record(type=_one_of([name]), **_fields(name)) for name in plan_types]
    return _record(plans={"type": "array", "items": {"anyOf": kinds}, "maxItems": MOST_PLANS})


def describe_actions(plan_types: Iterable[str]) -> str:
    """For models that are never shown the schema."""
    lines = []
    for name in filter(ACTION_PLANS.__contains__, plan_types):
        plan = ACTION_PLANS[name]
        notes = {field: plan.model_fields[field].description for field in _fields(name)}
        fields = ", ".join(f"{field} ({note})" if note else field for field, note in notes.items())
        lines.append(f"{name} {{{fields}}}: {plan.__doc__}")
    return "\n".join(lines)


def read_plans(answer: dict[str, Any], plan_types: Iterable[str]) -> list[Given]:
    """The plans in an answer, with only the fields that were asked for, each of its right type."""
    plans = answer.get("plans", [answer])
    if not isinstance(plans, list) or len(plans) > MOST_PLANS or not all(isinstance(plan, dict) for plan in plans):
        raise BadAnswer
    return [_read_plan(plan, tuple(plan_types)) for plan in plans]


def _read_plan(plan: Given, plan_types: tuple[str, ...]) -> Given:
    plan = {key.lower(): value for key, value in plan.items() if value not in (None, "", [])}
    plan_type = str(plan.get("type")).lower().replace("retrival", "retrieval")
    if plan_type not in plan_types:
        raise BadAnswer
    if isinstance(location := plan.get("location"), dict):
        plan["location"] = [location[key] for key in sorted(location)]
    read = {"type": plan_type}
    for name, schema in _fields(plan_type).items():
        if name in plan:
            read[name] = _typed(plan[name], schema.get("anyOf", [schema])[0])
        elif "anyOf" not in schema and plan_type != "retrieval":
            raise BadAnswer
    return read


def _typed(value: object, schema: Schema) -> Any:
    if schema["type"] == "array":
        parts = value.split(" > ") if isinstance(value, str) else value
        if isinstance(parts, list):
            return [_typed(part, _TEXT) for part in parts]
    elif schema["type"] != "string" or (isinstance(value, str) and value in schema.get("enum", [value])):
        return value  # an action's own model checks its numbers and flags
    raise BadAnswer
