"""Starts and stops system services for a person at the terminal, who is asked first."""

import subprocess
from collections.abc import Iterator
from contextlib import contextmanager

from pi.setup.guide import Guide
from pi.upkeep.sandbox import DROP_IN, vault_drop_in
from pi.upkeep.systemd import UNIT, other_service_user, sandbox_remedy, unit_state


def sudo_systemctl(*arguments: str) -> bool:
    return _sudo("systemctl", *arguments)


def open_vault_to_service(guide: Guide) -> None:
    """Its sandbox lets it write to one vault, which takes root to change."""
    root = guide.workspace.vault.root
    is_shut_out = not (guide.unattended or other_service_user()) and sandbox_remedy(root)
    question = f"Let the service write to {root}? It needs sudo."
    is_wanted = is_shut_out and guide.confirm("service.vault", question, default=True)
    if is_wanted and _sudo("tee", DROP_IN, feed=vault_drop_in(root)):
        sudo_systemctl("daemon-reload")


def _sudo(*command: str, feed: str | None = None) -> bool:
    try:
        output = None if feed is None else subprocess.DEVNULL
        return subprocess.run(["sudo", *command], input=feed, stdout=output, text=True, check=False).returncode == 0
    except OSError:
        return False


@contextmanager
def service_paused(guide: Guide) -> Iterator[None]:
    """The service holds the microphone, and reads its settings only when it starts."""
    paused = (
        unit_state(UNIT) == "active"
        and guide.confirm("service.pause", "Pause the service until setup ends? It needs sudo.", default=True)
        and sudo_systemctl("stop", UNIT)
    )
    try:
        yield
    finally:
        if paused and not sudo_systemctl("start", UNIT):
            guide.warn(f"The service didn't start again. See `journalctl -u {UNIT}`.")
