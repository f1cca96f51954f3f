"""The bot's slash commands."""

from collections.abc import Callable

from notes_connector.api import Pipeline
from notes_connector.core.messages import Reply, Role, Sender, Status
from notes_connector.core.services import Health
from webhook.inbox_view import inbox_items

COMMANDS = {
    "undo": "Take back your last change",
    "history": "What was done lately",
    "inbox": "What is waiting for a place",
    "status": "Whether everything is working",
    "help": "What I can do",
}
HELP = "\n".join(
    [
        "Tell me something, typed or as a voice note, and I'll put it in the right note:",
        "“Noor loves pistachios”, “add rice to the shopping list”.",
        "Or ask: “what should I get Noor?”",
        "",
        "Edit a message to correct it. Photos, videos, links and forwarded messages are saved too.",
        "",
        *(f"/{name} · {purpose}" for name, purpose in COMMANDS.items()),
    ]
)
HISTORY_LENGTH = 10
MOST_QUESTIONS = 5


class Menu:
    def __init__(self, pipeline: Pipeline, health: Callable[[], dict[str, Health]]) -> None:
        self._pipeline = pipeline
        self._health = health

    def answer(self, name: str, sender: Sender) -> list[Reply]:
        """The messages for any slash command but /undo, which goes to the pipeline."""
        if name == "inbox":
            return self._inbox(sender)
        readers = {"history": self._history, "status": self._status}
        return [_message(readers[name](sender) if name in readers else HELP)]

    def _history(self, sender: Sender) -> str:
        lines = [
            f"{entry.command.sent_at.astimezone():%d %b %H:%M} · {entry.reply.text}{' (undone)' * entry.undone}"
            for entry in reversed(self._pipeline.history(sender, HISTORY_LENGTH))
            if entry.reply
        ]
        return "\n\n".join(lines) or "Nothing has been said yet."

    def _inbox(self, sender: Sender) -> list[Reply]:
        """The inbox as far as the sender may see it, then each open question with its buttons."""
        items = [f"• {bullet.text}" for _, bullet in inbox_items(self._pipeline.workspace, sender)]
        questions = [entry.reply for entry in self._pipeline.questions(sender)[:MOST_QUESTIONS] if entry.reply]
        listing = [_message("\n".join(["In the inbox:", *items]))] if items else []
        return listing + questions or [_message("Nothing is waiting for you.")]

    def _status(self, sender: Sender) -> str:
        parts = self._health()
        if sender.role is Role.MEMBER:
            return "All is well." if all(health.ok for health in parts.values()) else "Something needs the owner."
        lines = (f"{'✓' if health.ok else '✗'} {name}: {health.detail or 'working'}" for name, health in parts.items())
        return "\n".join([f"Vault: {self._pipeline.workspace.vault.name}", *lines])


def _message(text: str) -> Reply:
    return Reply(status=Status.ANSWERED, text=text)
