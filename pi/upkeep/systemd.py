"""What we tell systemd, and ask it."""

import os
import pwd
import shlex
import socket
import subprocess
from contextlib import suppress
from pathlib import Path

UNIT = "inmynotes"
DEFAULT_BEAT_SECONDS = 10.0
RUNNING_MARK = Path("/run/systemd/system")


def _properties(unit: str, *names: str) -> dict[str, str]:
    """Empty where there is no systemd, or no such unit."""
    if not RUNNING_MARK.is_dir():
        return {}
    command = ["systemctl", "show", f"--property=LoadState,{','.join(names)}", unit]
    shown = subprocess.run(command, capture_output=True, text=True, check=False).stdout
    fields = {name: value for name, _, value in (line.partition("=") for line in shown.splitlines())}
    return fields if fields.get("LoadState") == "loaded" else {}


def unit_state(unit: str) -> str | None:
    """Such as "active" or "failed"; None where there is no systemd, or no such unit."""
    return _properties(unit, "ActiveState").get("ActiveState")


def other_service_user() -> str | None:
    """Whom the service runs as, if that isn't us: then it has other settings than ours."""
    user = _properties(UNIT, "User").get("User")
    with suppress(KeyError):
        if user and (int(user) if user.isdecimal() else pwd.getpwnam(user).pw_uid) != os.geteuid():
            return user
    return None


def sandbox_remedy(folder: Path) -> str | None:
    """What to do, if the unit keeps the service from writing to this folder."""
    fields = _properties(UNIT, "ProtectSystem", "ReadWritePaths")
    if fields.get("ProtectSystem") != "strict":
        return None
    allowed = shlex.split(fields.get("ReadWritePaths", ""))
    if any(folder.resolve().is_relative_to(os.path.realpath(path.lstrip("-+"))) for path in allowed):
        return None
    return "Run `inmynotes setup --only vault`, which asks for sudo, or `sudo scripts/install-pi` again."


class Notifier:
    """Says that we are ready and alive. Does nothing when systemd didn't start us."""

    def __init__(self) -> None:
        # Taken out of the environment, so that no child speaks for us.
        self._address = os.environ.pop("NOTIFY_SOCKET", "")
        watchdog = os.environ.pop("WATCHDOG_USEC", "")
        self.beat_seconds = int(watchdog) / 4e6 if watchdog.isdecimal() and int(watchdog) else DEFAULT_BEAT_SECONDS

    def send(self, **fields: object) -> None:
        if not self._address:
            return
        address = f"\0{self._address[1:]}" if self._address.startswith("@") else self._address
        message = "\n".join(f"{name.upper()}={value}" for name, value in fields.items())
        with suppress(OSError), socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as channel:
            channel.sendto(message.encode(), socket.MSG_DONTWAIT, address)
