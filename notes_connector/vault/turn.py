"""One command with all that planning and answering may know about it."""

from dataclasses import dataclass

from notes_connector.core.messages import Command
from notes_connector.core.rights import Rights
from notes_connector.journal.entries import Entry
from notes_connector.vault.view import View


@dataclass(frozen=True)
class Turn:
    command: Command
    rights: Rights
    view: View  # the only way to read the vault
    recent: tuple[Entry, ...] = ()  # this conversation, newest first; empty once it has lapsed
    asked: Entry | None = None  # the entry whose open question this command may be answering
