"""Which function reads, completes and carries out each action. A module is loaded only when it is asked for."""

from pkgutil import resolve_name
from typing import Any

from notes_connector.actions.action_plans import Edit
from notes_connector.actions.request import Request
from notes_connector.core.messages import Reply
from notes_connector.core.plans import ActionPlan
from notes_connector.parse.labels import Intent

_READERS = {
    Intent.MAIL_WRITE: "mail.letters:read",
    Intent.MAIL_SEARCH: "mail.mail_search:read",
    Intent.AGENDA: "calendar.agenda:read",
    Intent.EVENT_ADD: "calendar.event_requests:read_add",
    Intent.EVENT_MOVE: "calendar.event_requests:read_move",
    Intent.EVENT_CANCEL: "calendar.event_requests:read_cancel",
    Intent.EVENT_INVITE: "calendar.event_requests:read_invite",
    Intent.REMINDER_ADD: "reminders.reminder_requests:read_add",
    Intent.REMINDER_LIST: "reminders.reminder_requests:read_list",
    Intent.REMINDER_MOVE: "reminders.reminder_requests:read_move",
    Intent.REMINDER_CANCEL: "reminders.reminder_requests:read_cancel",
    Intent.WEATHER: "weather.weather_requests:read",
    Intent.CLIP: "clips.clip_requests:read",
}
# For each type of plan: what looks up its people, event or thread, if anything does, and what carries it out.
_STAGES = {
    "mail_search": (None, "mail.mail_search:carry_out"),
    "mail_draft": ("mail.drafts:complete", "mail.drafts:carry_out"),
    "mail_send": ("mail.drafts:complete", "mail.drafts:carry_out"),
    "agenda": (None, "calendar.agenda:carry_out"),
    "event_add": ("calendar.event_changes:complete_add", "calendar.event_changes:add"),
    "event_move": ("calendar.event_lookup:complete", "calendar.event_changes:change"),
    "event_cancel": ("calendar.event_lookup:complete", "calendar.event_changes:change"),
    "event_invite": ("calendar.event_lookup:complete", "calendar.event_changes:change"),
    "reminder_add": (None, "reminders.reminder_edits:add"),
    "reminder_list": (None, "reminders.reminder_edits:read_back"),
    "reminder_move": (None, "reminders.reminder_edits:move"),
    "reminder_cancel": (None, "reminders.reminder_edits:cancel"),
    "weather": (None, "weather.outlook:carry_out"),
    "clip": ("clips.clip_lookup:complete", "clips.clip_edits:carry_out"),
}


def read(kind: Intent, request: Request) -> ActionPlan:
    """The plan that a request's words make, which may still hold names and titles."""
    plan: ActionPlan = _function(_READERS[kind])(request)
    return plan


def complete(plan: ActionPlan, request: Request) -> ActionPlan:
    name = _STAGES[plan.type][0]
    return _function(name)(plan, request) if name else plan


def carry_out(plan: ActionPlan, request: Request) -> Reply | Edit:
    result: Reply | Edit = _function(_STAGES[plan.type][1])(plan, request)
    return result


def _function(name: str) -> Any:
    return resolve_name(f"{__package__}.{name}")
