"""Those who follow a meeting by a link."""

import hashlib
import secrets
from datetime import datetime, timedelta

from notes_connector.core.errors import NotesError
from notes_connector.journal.store import Store
from notes_connector.meetings.meeting_records import Guest

LONGEST_NAME = 80
SEEN_EVERY = timedelta(seconds=30)  # a page asks far more often than is worth writing down


class Guests:
    def __init__(self, links: Store, visits: Store) -> None:
        self._links = links
        self._visits = visits  # apart, so that a visit can't bring back a link that was just withdrawn

    def invite(self, name: str) -> str:
        """The secret of their link. An earlier link in the same name stops working."""
        if not (name := " ".join(name.split())[:LONGEST_NAME]):
            raise NotesError("A guest needs a name.", "Give their first name.")
        for earlier in self.all():
            if earlier.name.casefold() == name.casefold():
                self.withdraw(earlier.id)
        secret = secrets.token_urlsafe(24)
        self._links.put(_id_of(secret), name)
        return secret

    def withdraw(self, guest_id: str) -> None:
        self._links.delete(guest_id)

    def admit(self, secret: str) -> Guest | None:
        key, now = _id_of(secret), datetime.now().astimezone()
        if (name := self._links.get(key)) is None:
            return None
        guest = Guest(id=key, name=name, seen_at=self._visits.get(key))
        if guest.seen_at is None or abs(now - guest.seen_at) > SEEN_EVERY:
            self._visits.put(key, now.isoformat())
        return guest

    def all(self) -> list[Guest]:
        guests = (Guest(id=key, name=name, seen_at=self._visits.get(key)) for key, name in self._links.items().items())
        return sorted(guests, key=lambda guest: guest.name.casefold())


def is_following(guest: Guest) -> bool:
    return guest.seen_at is not None and datetime.now().astimezone() - guest.seen_at < 2 * SEEN_EVERY


def _id_of(secret: str) -> str:
    return hashlib.sha256(secret.encode()).hexdigest()
