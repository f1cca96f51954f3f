"""The machine: its disks, clock and power, and who can read the secrets."""

import platform
import shutil
import stat
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

from notes_connector.api import Workspace
from pi.doctor.findings import Finding, failure, ok, warning
from pi.upkeep.alerts import free_megabytes

_UNDERVOLTAGE = 0x10001  # now, or at any time since boot
_FULL_MB = 20


def check(workspace: Workspace) -> Iterator[Finding]:
    if sys.maxsize < 2**32:
        yield failure("This is a 32-bit system.", "Install the 64-bit Raspberry Pi OS.")
    else:
        yield ok(f"Python {platform.python_version()} on {platform.system()} {platform.machine()}.")
    folder, free = min(free_megabytes(workspace).items(), key=lambda disk: disk[1])
    if free < workspace.settings.alerts.disk_free_mb:
        report = failure if free < _FULL_MB else warning
        yield report(f"Only {free:,} MB are free at {folder}.", "Make room; `sudo apt clean` is a start.")
    else:
        yield ok(f"{free:,} MB are free.")
    secrets = workspace.secrets.path
    if secrets.exists() and stat.S_IMODE(secrets.stat().st_mode) & 0o077:
        yield failure("Other users can read your secrets.", f"Run `chmod 600 {secrets}`.")
    if Path("/run/systemd/system").is_dir() and _says("timedatectl", "show", "-P", "NTPSynchronized") == "no":
        yield warning("The clock hasn't been set from the network, so dates may be wrong.", "Check the network.")
    throttled = _says("vcgencmd", "get_throttled")
    if throttled.startswith("throttled=0x") and int(throttled.partition("=")[2], 16) & _UNDERVOLTAGE:
        yield warning("The supply's voltage has dropped, which can ruin the SD card.", "Use a stronger power supply.")


def _says(*command: str) -> str:
    if not shutil.which(command[0]):
        return ""
    return subprocess.run(command, capture_output=True, text=True, check=False, timeout=30).stdout.strip()
