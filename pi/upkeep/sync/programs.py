"""Runs a sync tool with nobody there to answer it."""

import os
import signal
import subprocess
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from notes_connector.core.errors import NotesError, Unavailable
from pi.upkeep.logs import without_credentials

TIMEOUT_SECONDS = 900  # a first copy of a large vault, over poor Wi-Fi
_LONGEST_COMPLAINT = 240


def run_program(
    command: Sequence[str], folder: Path, environment: Mapping[str, str], *, feed: bytes = b"", timeout: float
) -> subprocess.CompletedProcess[bytes]:
    """In a session of its own it has no terminal to ask on, and a time-out ends its children too."""
    pipe = subprocess.PIPE
    try:
        process = subprocess.Popen(
            command, cwd=folder, env=environment, stdin=pipe, stdout=pipe, stderr=pipe, start_new_session=True
        )
    except OSError as error:
        if not folder.is_dir():
            raise Unavailable(f"{folder} is missing.", "Check that its disk is mounted.") from error
        raise NotesError(f"Can't run {command[0]}: {error.strerror}.", "Install it; docs/sync.md says how.") from error
    with process:
        try:
            output, errors = process.communicate(feed, timeout)
        except BaseException as error:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGTERM)
            if isinstance(error, subprocess.TimeoutExpired):
                raise Unavailable(f"{command[0]} gave no answer in {timeout:.0f} s.", "Check the network.") from None
            raise
    return subprocess.CompletedProcess(command, process.returncode, output, errors)


def complaint(done: subprocess.CompletedProcess[bytes]) -> str:
    lines = (done.stderr or done.stdout).decode(errors="replace").splitlines()
    said = " ".join(line.strip() for line in lines if line.strip() and not line.startswith("hint:"))
    return without_credentials(said)[:_LONGEST_COMPLAINT].rstrip(". ") or f"exit status {done.returncode}"
