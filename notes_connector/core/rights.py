"""Who may do what."""

from collections.abc import Iterable, Mapping
from enum import StrEnum

from notes_connector.core.messages import Role


class Permission(StrEnum):
    REMEMBER = "remember"
    ASK_SHARED = "ask_shared"  # people's notes and the shared lists
    ASK_ALL = "ask_all"  # every note that isn't private, and the calendar
    PRIVATE = "private"
    EDIT_OTHERS = "edit_others"  # remove or move what somebody else added
    DRAFT = "draft"
    MAIL = "mail"  # read mail, send and invite


Rights = frozenset[Permission]

_MEMBER = frozenset({Permission.REMEMBER, Permission.ASK_SHARED})
_HOUSEHOLD = _MEMBER | {Permission.ASK_ALL, Permission.EDIT_OTHERS}
_TABLE: dict[Role, Rights] = {
    Role.TRUSTED: frozenset(Permission),
    Role.OWNER: _HOUSEHOLD | {Permission.DRAFT, Permission.MAIL},
    Role.SMS: _HOUSEHOLD,
    Role.ASSISTANT: _HOUSEHOLD,
    Role.ROOM: _HOUSEHOLD | {Permission.DRAFT},
    Role.MEMBER: _MEMBER,
}


def rights_of(role: Role, granted: Mapping[Role, Iterable[Permission]]) -> Rights:
    """The role's row of the table, widened by the owner's `[rights]` settings."""
    return _TABLE[role] | frozenset(granted.get(role, ()))
