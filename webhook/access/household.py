"""The owner and the other members of the household, their devices, and the senders that they are."""

from dataclasses import dataclass

from notes_connector.core.errors import NotesError
from notes_connector.core.messages import OWNER_AT_TERMINAL, ROOM, Role, Sender

OWNER = OWNER_AT_TERMINAL.name
PAGE_LOGIN = "page"  # the web login's name among the devices


@dataclass(frozen=True)
class Device:
    name: str
    person: str
    added: str = ""

    def goes_by(self, name: str) -> bool:
        """By its own name, or by its member's."""
        wanted = name.casefold()
        return wanted == self.name.casefold() or (wanted == self.person.casefold() and self.person != OWNER)


def sender_named(person: str, owner_role: Role = Role.OWNER) -> Sender:
    return Sender(role=owner_role) if person.casefold() == OWNER else Sender(role=Role.MEMBER, name=person)


def person_for(member: str | None) -> str:
    """Whose a new credential is: the owner's, unless a member is named."""
    if member is None:
        return OWNER
    name = " ".join(member.split())
    if not name or not name.isprintable() or name.casefold() in (OWNER, ROOM.name):
        raise NotesError(f"A member can't be called {member!r}.", "Give their name as it is on their note.")
    return name
