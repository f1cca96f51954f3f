"""Speaks commands to a real `inmynotes serve` with every door open, and reports its memory.

python -m scripts.benchmark.soak [--commands 1000]

It needs what scripts/test installs, and exits with 1 if a target is missed.
"""

import argparse
import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, suppress
from itertools import count, cycle
from pathlib import Path
from statistics import median

import numpy as np

from notes_connector.config.home import Home
from notes_connector.config.settings import load_settings, update_settings
from notes_connector.vault.workspace import Workspace
from pi.hearing.audio import RATE, write_wav
from pi.hearing.room import DOOR
from scripts.benchmark.callers import DOORS, Callers
from scripts.benchmark.piped_room import Room
from scripts.benchmark.voice_clips import SENTENCES, Clip, spoken_commands

MOST_MB, MOST_GROWTH_MB = 800, 20
CLIPS = 160
DOORS_EVERY = 25  # spoken commands
REPLY_SECONDS, START_SECONDS = 15, 600
MOST_UNANSWERED_IN_A_ROW = 10
PARTS = 10
WEIGH_EVERY = 7  # looks at the helpers, since weighing them is slow
LEAD = 2 * RATE  # samples of quiet before a command, in which the end of the last reply is let go by


class Appliance:
    def __init__(self, vault: Path, home: Path, room: Room) -> None:
        # The user's own secrets must stay out, or this server would open their bot.
        inherited = {k: v for k, v in os.environ.items() if not k.startswith("INMYNOTES_") or k == "INMYNOTES_MODELS"}
        ours = {"INMYNOTES_VAULT": str(vault), "INMYNOTES_HOME": str(home), "no_proxy": "127.0.0.1"}
        as_in_the_unit = {"MALLOC_ARENA_MAX": "2"}
        environment = inherited | ours | as_in_the_unit | room.environment
        self._process = subprocess.Popen([sys.executable, "-m", "pi", "serve"], env=environment)
        self._room, self._looks = room, count()
        self.most_in_helpers = 0.0

    def close(self) -> None:
        self._process.terminate()
        self._process.wait()

    def megabytes(self, field: str) -> float:
        return _megabytes(Path(f"/proc/{self._process.pid}/status"), field)

    def is_using(self, device: str) -> bool:
        """Whether its helper for "record" or "play" is running."""
        helpers, size = [], 0.0
        is_weighing = next(self._looks) % WEIGH_EVERY == 0
        for listing in Path(f"/proc/{self._process.pid}/task").glob("*/children"):
            with suppress(OSError, IndexError):  # it has just ended
                for child in listing.read_text().split():
                    words = Path(f"/proc/{child}/cmdline").read_text().split("\0")
                    if "serve" not in words:  # until it execs, a child shows all of its parent's memory
                        helpers += words
                        size += _megabytes(Path(f"/proc/{child}/smaps_rollup"), "Pss") if is_weighing else 0
        self.most_in_helpers = max(self.most_in_helpers, size)
        return device in helpers

    def wait_until(self, condition: Callable[[], bool], seconds: float) -> bool:
        deadline = time.monotonic() + seconds
        while not (has_happened := condition()) and time.monotonic() < deadline:
            if self._process.poll() is not None:
                sys.exit("The server has stopped.")
            self._room.wait()
        return has_happened

    def answers(self, clip: Clip) -> bool:
        self._room.say(np.pad(clip.speech, (LEAD, 0)))
        if not self.wait_until(lambda: self.is_using("play"), REPLY_SECONDS):
            return False
        self.wait_until(lambda: not self.is_using("play"), START_SECONDS)
        return True


def _megabytes(file: Path, field: str) -> float:
    return int(re.findall(rf"^{field}:\s+(\d+)", file.read_text(), re.MULTILINE)[0]) * 1024 / 1e6


def speak(appliance: Appliance, callers: Callers, clips: list[Clip], commands: int, scratch: Path) -> list[float]:
    """The resident memory after each answered command. The other doors are used meanwhile."""
    resident: list[float] = []
    unanswered = 0
    with ThreadPoolExecutor(1) as aside:
        for clip in cycle(clips):
            calls = None
            if len(resident) % DOORS_EVERY == 0:
                write_wav(scratch, clip.speech)
                calls = aside.submit(callers.use_every_door, clip.command, scratch.read_bytes())
            unanswered = 0 if appliance.answers(clip) else unanswered + 1
            if calls:
                appliance.wait_until(calls.done, START_SECONDS)
                calls.result(0)
            if unanswered > MOST_UNANSWERED_IN_A_ROW:
                sys.exit("The server has stopped answering.")
            if not unanswered:
                resident.append(appliance.megabytes("VmRSS"))
                if len(resident) % (commands // PARTS) == 0:
                    usual, peak = median(resident[-(commands // PARTS) :]), appliance.megabytes("VmHWM")
                    print(f"Up to command {len(resident)}: {usual:.0f} MB, and {peak:.0f} MB at most", flush=True)
            if len(resident) >= commands:
                break
    return resident


def soak(commands: int) -> bool:
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        vault, home = shutil.copytree(SENTENCES / "vault", folder / "vault"), folder / "home"
        voice = load_settings(Home.find()).voice
        engines = voice.model_dump(include={"engine", "vosk_model", "whisper_model", "second_hearing", "threads"})
        update_settings(Home.find(home), {"voice": engines})
        clips = spoken_commands(type(voice)().wake_phrase, min(commands, CLIPS))
        callers = stack.enter_context(closing(Callers(Home.find(home), folder)))
        room = stack.enter_context(closing(Room(folder)))
        appliance = stack.enter_context(closing(Appliance(vault, home, room)))
        if not appliance.wait_until(lambda: appliance.is_using("record") and callers.is_tunnel_open, START_SECONDS):
            sys.exit("The server didn't open its microphone and its tunnel.")
        resident = speak(appliance, callers, clips, commands, folder / "note.wav")
        peak, helpers = appliance.megabytes("VmHWM"), appliance.most_in_helpers
        with closing(Workspace.open(vault, home)) as workspace:
            taken = Counter(entry.command.door for entry in workspace.journal.newest_first())
    # By a fifth of the way every model has been loaded and every clip heard.
    _, settled, *_, last = (median(part) for part in np.array_split(resident, 5))
    print("Commands by door:", ", ".join(f"{door} {number}" for door, number in taken.most_common()))
    print(f"Peak: {peak:.0f} MB, and {helpers:.0f} MB in its helper processes")
    print(f"From the second fifth of the run to the last: {last - settled:+.0f} MB")
    return set(taken) == {DOOR, *DOORS} and peak + helpers <= MOST_MB and last - settled <= MOST_GROWTH_MB


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--commands", type=int, default=1000, help=f"at least {PARTS}")
    sys.exit(0 if soak(max(PARTS, parser.parse_args().commands)) else "A target was missed.")


if __name__ == "__main__":
    main()
