"""What we say unprompted, held until one door has delivered it."""

import time
from collections.abc import Callable, Iterator, Sequence

from notes_connector.core.messages import Notice
from notes_connector.journal.database import Database

LEASE_SECONDS = 120


class Outbox:
    def __init__(self, database: Database) -> None:
        self._database = database

    def put(self, notice: Notice) -> bool:
        """False if its key has been seen before."""
        row = (notice.key, notice.model_dump_json())
        return bool(self._database.write("INSERT OR IGNORE INTO outbox (key, notice) VALUES (?, ?)", row))

    def claim(self, door: str, accepts: Callable[[Notice], bool]) -> Notice | None:
        """Lease the oldest notice that is due. If the door then dies, it is offered again."""
        now = time.time()
        free = "notice IS NOT NULL AND leased_until NOT BETWEEN ? AND ?"  # the upper end allows for a clock set back
        window = (now, now + 2 * LEASE_SECONDS)
        for notice in self._due(free, window):
            if (not notice.doors or door in notice.doors) and accepts(notice):
                lease = f"UPDATE outbox SET leased_until = ? WHERE key = ? AND {free}"
                if self._database.write(lease, (now + LEASE_SECONDS, notice.key, *window), durable=False):
                    return notice
        return None

    def waiting(self) -> list[Notice]:
        """Every notice that is due, oldest first, for a door that shows them without taking them from the others."""
        return list(self._due("notice IS NOT NULL", ()))

    def _due(self, where: str, values: Sequence[object]) -> Iterator[Notice]:
        now = time.time()
        for row in self._database.read(f"SELECT notice FROM outbox WHERE {where} ORDER BY seq", values):
            notice = Notice.model_validate_json(row["notice"])
            if notice.expires_at and notice.expires_at.timestamp() < now:
                self.withdraw(notice.key)
            elif not notice.not_before or notice.not_before.timestamp() <= now:
                yield notice

    def release(self, key: str) -> None:
        self._database.write("UPDATE outbox SET leased_until = 0 WHERE key = ?", (key,), durable=False)

    def withdraw(self, key: str) -> None:
        """Drop the notice but keep its key, so that it is never sent again."""
        self._database.write("UPDATE outbox SET notice = NULL WHERE key = ?", (key,))

    delivered = withdraw
