"""The buttons under a reply, and the commands that their taps stand for."""

from typing import Any

from telegram import InlineKeyboardButton, InlineKeyboardMarkup

from notes_connector.core.messages import Reply, Status

_UNDOABLE = (Status.SAVED, Status.REMOVED, Status.INBOX)


def keyboard_for(reply: Reply | None) -> InlineKeyboardMarkup | None:
    """A button's data holds 64 bytes, so a choice goes by its number."""
    if reply is None or not reply.id:
        return None
    buttons = [
        InlineKeyboardButton(label, callback_data=f"answer:{reply.id}:{number}")
        for number, label in enumerate(reply.choices, 1)
    ]
    if reply.status in _UNDOABLE:
        buttons.append(InlineKeyboardButton("Undo", callback_data=f"undo:{reply.id}"))
    return InlineKeyboardMarkup.from_column(buttons) if buttons else None


def command_fields(data: str) -> dict[str, Any] | None:
    match data.split(":"):
        case ["undo", command_id]:
            return {"plans": ({"type": "undo", "command": command_id},)}
        case ["answer", question_id, number]:
            return {"answers": question_id, "text": number}
    return None
