"""A note that is sent to another device, edited there and then deleted, to show that sync works."""

import secrets
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from notes_connector.api import Workspace
from notes_connector.core.errors import NotesError, Unavailable
from pi.upkeep.sync.link import Link

LOOK_SECONDS = 1.0
_TEXT = b"In My Notes made this note to test sync, and will delete it.\n\n- [ ] Tick this box\n"


class Probe:
    def __init__(self, workspace: Workspace, link: Link) -> None:
        self.title = f"Sync test {secrets.token_hex(2)}"
        self.path = workspace.vault.writable(f"{self.title}.md", "note")
        self._vault = workspace.vault
        self._link = link

    def wait_until_sent(self, seconds: float) -> None:
        late = Unavailable("The test note didn't reach another device.", "Check that it is on, and shares this vault.")
        self._wait(lambda: self._link.has_sent(self.path.name), seconds, late)

    def wait_until_edited(self, seconds: float) -> None:
        late = Unavailable("No edit came back.", "Check that the other device sends its changes too.")
        self._wait(lambda: not self.path.exists() or self.path.read_bytes() != _TEXT, seconds, late)

    def _wait(self, arrived: Callable[[], bool], seconds: float, late: Unavailable) -> None:
        deadline = time.monotonic() + seconds
        while True:
            self._vault.refresh()
            trouble = late
            try:
                self._link.exchange()
            except Unavailable as error:
                trouble = error
            if arrived():
                return
            if time.monotonic() > deadline:
                raise trouble
            time.sleep(LOOK_SECONDS)


@contextmanager
def probe_note(workspace: Workspace, link: Link) -> Iterator[Probe]:
    writer, probe = workspace.writer, Probe(workspace, link)
    writer.presence.require_writable()
    with writer.locked(), probe.path.open("xb") as file:
        file.write(_TEXT)
    try:
        yield probe
    finally:
        with writer.locked(), writer.presence.changing(creates=False, deletes=True):
            probe.path.unlink(missing_ok=True)
        with suppress(NotesError):  # or else the service sends the deletion
            link.exchange()
