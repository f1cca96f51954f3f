"""The webhook's tokens, one for each device."""

import hmac
import secrets
from datetime import date

from notes_connector.config.home import Home
from notes_connector.config.secrets import Secrets
from notes_connector.core.errors import NotesError
from webhook.access.household import OWNER, PAGE_LOGIN, Device, person_for
from webhook.access.table import Table, fingerprint
from webhook.secret_names import WEBHOOK_TOKEN


class Tokens:
    def __init__(self, home: Home) -> None:
        self._table = Table(home.config / "devices.json")
        configured = (Secrets(home).get(WEBHOOK_TOKEN) or "").strip()
        self._configured = fingerprint(configured) if configured else None

    def add(self, name: str, member: str | None = None) -> str:
        """Make a device's token. Only its hash is kept, so this is the one chance to see it."""
        name = " ".join(name.split())
        if not name or not name.isprintable() or name.casefold() in (WEBHOOK_TOKEN, PAGE_LOGIN):
            raise NotesError(f"A device can't be called {name!r}.", 'Try a name such as "Pixel".')
        token = "imn_" + secrets.token_urlsafe(32)
        with self._table.edit() as rows:
            if any(row["name"].casefold() == name.casefold() for row in rows.values()):
                raise NotesError(f'"{name}" has a token already.', "Revoke it first, or choose another name.")
            rows[fingerprint(token)] = {"name": name, "person": person_for(member), "added": date.today().isoformat()}
        return token

    def devices(self) -> list[Device]:
        stored = [Device(**row) for row in self._table.read().values()]
        return [Device(WEBHOOK_TOKEN, OWNER), *stored] if self._configured else stored

    def device_with(self, token: str) -> Device | None:
        offered = fingerprint(token)
        if self._configured and hmac.compare_digest(offered, self._configured):
            return Device(WEBHOOK_TOKEN, OWNER)
        row = self._table.read().get(offered)
        return Device(**row) if row else None

    def revoke(self, name: str) -> list[Device]:
        """Revoke the device with this name, or every device of the member with this name."""
        with self._table.edit() as rows:
            named = [key for key, row in rows.items() if Device(**row).goes_by(name)]
            return [Device(**rows.pop(key)) for key in named]
