"""The owner's login to the web page.

The password is generated, and too long to guess. So wrong tries need no lock-out, which a stranger could turn on
the owner.
"""

import secrets
import time
from datetime import date

from notes_connector.config.home import Home
from webhook.access.codes import code_fingerprint, new_code
from webhook.access.household import OWNER, PAGE_LOGIN, Device
from webhook.access.table import Rows, Table, fingerprint

TICKET_MINUTES = 30
SESSION_SECONDS = 180 * 24 * 3600


class Login:
    def __init__(self, home: Home) -> None:
        self._table = Table(home.config / "web-login.json")

    def exists(self) -> bool:
        return bool(self._table.read())

    def reset(self) -> str:
        """Make a new password, and sign every browser out."""
        password = new_code(groups=4)
        with self._table.edit() as rows:
            rows.clear()
            rows[code_fingerprint(password)] = {"kind": "password", "added": date.today().isoformat()}
        return password

    def devices(self) -> list[Device]:
        return [Device(PAGE_LOGIN, OWNER, row["added"]) for row in self._table.read().values() if "added" in row]

    def revoke(self, name: str) -> list[Device]:
        revoked = [device for device in self.devices() if device.goes_by(name)]
        if revoked:
            with self._table.edit() as rows:
                rows.clear()
        return revoked

    def new_ticket(self) -> str:
        """Stands in for the password once, in a link or a QR code."""
        ticket = new_code(groups=4)
        with self._table.edit() as rows:
            rows[code_fingerprint(ticket)] = {"kind": "ticket", "expires": time.time() + TICKET_MINUTES * 60}
        return ticket

    def sign_in(self, password_or_ticket: str) -> str | None:
        """A new session's secret, if that was right."""
        key, session = code_fingerprint(password_or_ticket), secrets.token_urlsafe(32)
        with self._table.edit() as rows:
            kind = _kind(rows, key)
            if kind not in ("password", "ticket"):
                return None
            for spent in [other for other in rows if not _kind(rows, other) or (other == key and kind == "ticket")]:
                del rows[spent]
            rows[fingerprint(session)] = {"kind": "session", "expires": time.time() + SESSION_SECONDS}
        return session

    def is_signed_in(self, session: str) -> bool:
        return _kind(self._table.read(), fingerprint(session)) == "session"

    def sign_out(self, session: str) -> None:
        with self._table.edit() as rows:
            if _kind(rows, fingerprint(session)) == "session":
                del rows[fingerprint(session)]


def _kind(rows: Rows, key: str) -> str | None:
    row = rows.get(key)
    return str(row["kind"]) if row and row.get("expires", float("inf")) > time.time() else None
