"""Whether anybody could get in. Until then nothing listens."""

from notes_connector.api import Workspace
from notes_connector.core.errors import NotesError
from webhook.access.device_tokens import Tokens
from webhook.access.login import Login

CLOSED = "The webhook stays closed without a token."
REMEDY = "Run `inmynotes devices add NAME`, or set INMYNOTES_WEBHOOK_TOKEN."


class Credentials:
    def __init__(self, workspace: Workspace) -> None:
        self.tokens = Tokens(workspace.home)
        self.login = Login(workspace.home)
        self._has_numbers = bool(workspace.settings.sms.numbers)

    def exist(self) -> bool:
        """Asks the disk, since another process makes them."""
        return bool(self.tokens.devices() or self.login.exists() or self._has_numbers)

    def require(self) -> None:
        if not self.exist():
            raise NotesError(CLOSED, REMEDY)
