"""Opens microphones and speakers by name, each in a process of its own."""

import json
import re
import select
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from typing import IO, Any, Literal

from notes_connector.core.errors import NotesError, Unavailable
from pi.hearing import portaudio

Mode = Literal["record", "play"]

OPENING_SECONDS = 20
KINDS = {"record": "microphone", "play": "speaker"}


@dataclass(frozen=True)
class Device:
    name: str
    rate: int
    channels: int
    pipe: IO[bytes]
    process: subprocess.Popen[bytes]


def device_names() -> dict[Mode, list[str]]:
    """Without their card numbers, which change when a device is plugged in again."""
    with _portaudio("list") as (_, listed):
        if "error" in listed:
            raise Unavailable("Couldn't list the sound devices.", "Restart the sound server or the machine.")
        return {mode: [re.sub(r" \(hw:\d+,\d+\)$", "", name) for name in listed[mode]] for mode in ("record", "play")}


@contextmanager
def open_device(mode: Mode, name: str) -> Iterator[Device]:
    with _portaudio(mode, name) as (process, opened):
        if "error" in opened:
            which = f'the {KINDS[mode]} "{name}"' if name else f"a {KINDS[mode]}"
            remedy = "Plug it in, or choose another with `inmynotes setup`."
            raise Unavailable(f"Can't open {which}: {opened['error']}.", remedy)
        pipe = process.stdout if mode == "record" else process.stdin
        assert pipe
        yield Device(opened["name"], opened["rate"], opened["channels"], pipe, process)


@contextmanager
def _portaudio(*arguments: str) -> Iterator[tuple[subprocess.Popen[bytes], dict[str, Any]]]:
    process = subprocess.Popen(
        [sys.executable, "-P", portaudio.__file__, *arguments],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,  # ALSA complains there of every card that it doesn't find
        start_new_session=True,  # Ctrl-C is for us, and we end it
    )
    assert process.stdin and process.stdout
    try:
        answered = select.select([process.stdout], [], [], OPENING_SECONDS)[0]
        report = json.loads((answered and process.stdout.readline()) or '{"error": "its driver did not answer"}')
        if "missing" in report:
            remedy = 'Run `scripts/run listen`, or install portaudio19-dev and then `pip install ".[pi]"`.'
            raise NotesError("PyAudio isn't installed, so there is no microphone or speaker.", remedy)
        yield process, report
    finally:
        process.kill()
        process.wait()
        process.stdout.close()
        with suppress(OSError):
            process.stdin.close()
