"""Measures hearing on this machine: speed, wakes, false commands, the cost of waiting, and memory.

python -m scripts.benchmark.voice --data DIR           # a small sample of each
python -m scripts.benchmark.voice --data DIR --full    # the sizes that the targets are set for

DIR is as for voice_stages. It needs flite, and `pip install moonshine-voice==0.0.59` for the peer in speed.
"""

import argparse
import math
import os
import platform
import resource
import shutil
import tempfile
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from importlib import import_module
from itertools import count, cycle, islice
from pathlib import Path
from statistics import median

import numpy as np

from notes_connector.config.home import Home
from notes_connector.config.settings import load_settings
from notes_connector.core.messages import ROOM
from notes_connector.pipeline.pipeline import Pipeline
from notes_connector.vault.workspace import Workspace
from pi.hearing.audio import FRAME_SECONDS, RATE, Samples, into_frames
from pi.hearing.ears import Ears
from pi.hearing.engines.whisper import thread_count
from pi.hearing.memory import release_large_blocks_at_once, release_memory
from pi.speech.voices import open_voice
from scripts.benchmark.moonshine_peer import Moonshine, Timing
from scripts.benchmark.voice_clips import SENTENCES, Clip, Talk, noises, spoken_commands
from scripts.benchmark.voice_scenes import AFTER, BEFORE, Stage, trimmed
from scripts.benchmark.voice_stages import has_key_words

# Each part's size in a small run and a full one: clips, or for "waiting", minutes of each kind of sound.
SIZES = {"speed": (8, 60), "wakes": (12, 150), "waiting": (2, 65), "memory": (10, 1000)}


class Bench:
    def __init__(self, pipeline: Pipeline, ears: Ears, data: Path, *, is_shared: bool) -> None:
        self._pipeline, self._ears, self._data = pipeline, ears, data
        self._clock = time.process_time if is_shared else time.perf_counter
        self._peer_clock = time.thread_time if is_shared else time.perf_counter  # its other threads spin

    def speed(self, size: int) -> None:
        peer, phrase = Moonshine(self._peer_clock), self._ears.settings.wake_phrase
        stage = Stage(self._data, unseen=True)
        people = [(one.phrase, one.words, one.speech) for one in islice(stage.people(), size)]
        synthetic = [(phrase, clip.command, trimmed(clip.speech)) for clip in self._clips(size)]
        self._exchange(phrase, stage.place(synthetic[0][2], "quiet", 0), 0)
        for name, scenes in (("people", people), ("synthetic commands", synthetic)):
            ours: list[tuple[float, float, float, bool]] = []
            theirs = ours.copy()
            for number, (wake, words, speech) in enumerate(scenes):
                samples, end = stage.place(speech, "quiet", number), (BEFORE + len(speech)) / RATE
                for rows, result in ((ours, self._exchange(wake, samples, end)), (theirs, peer.stream(samples, end))):
                    rows.append((result.delay, result.delay_with_wait, result.work, has_key_words(words, result.text)))
            print(f"Medians of {len(scenes)} clips of {name}, from the end of speech")
            for who, rows in (("our reply", ours), ("Moonshine Tiny's transcript", theirs)):
                delay, with_wait, work, _ = map(median, zip(*rows, strict=True))
                print(f"  to {who}: {delay:.2f} s, or {with_wait:.2f} s with the wait for silence", end="; ")
                print(f"{work:.2f} s of work in all; every key word right in {sum(row[3] for row in rows)}")

    def wakes(self, size: int) -> None:
        clips, talk = self._clips(size), Talk(self._data / "speech")
        scenes = {"clean": (clip.samples for clip in clips), "with babble at 10 dB": map(talk.over, clips)}
        for name, sounds in scenes.items():
            caught = sum(any(self._ears.listener().hear(into_frames([sound]))) for sound in sounds)
            print(f"Wakes caught, {name}: {caught} of {len(clips)}")

    def waiting(self, minutes: int) -> None:
        talk, random = Talk(self._data / "speech"), np.random.default_rng(0)
        scenes: dict[str, tuple[Iterable[Samples], float]] = {
            "a quiet room": ((random.normal(0, 10, RATE).astype(np.int16) for _ in count()), 0.1),
            "talk": (talk.recordings(), 1),
            "noise": (noises(), 0.5),
            "babble": ((talk.babble(15 * RATE, 1500) for _ in count()), 0.5),
            "talk across a noisy room": (_far(talk, Stage(self._data, unseen=True)), 1),
            "talk at 1.12 times its speed": (talk.recordings(1.12), 0.5),
            "talk at 0.9 times its speed": (talk.recordings(0.9), 0.5),
        }
        for name, (sounds, share) in scenes.items():
            self._wait_through(name, sounds, minutes * share)

    def overhear(self, folder: Path) -> None:
        self._wait_through(folder.name, Talk(folder).lines(), math.inf)

    def _wait_through(self, name: str, sounds: Iterable[Samples], minutes: float) -> None:
        listener, spent, seconds, commands = self._ears.listener(live=True), 0.0, 0.0, 0
        for sound in sounds:
            began = time.process_time()
            for heard in filter(None, map(listener.feed, into_frames([sound]))):
                commands += 1
                print(f"  after {seconds:.0f} s: {heard.transcript}")
            spent, seconds = spent + time.process_time() - began, seconds + len(sound) / RATE
            if seconds >= 60 * minutes:
                break
        print(f"{seconds / 60:.1f} minutes of {name}: {commands} false commands, {spent / seconds:.1%} of a core")

    def memory(self, size: int) -> None:
        import_module("webhook.doors")
        voice = open_voice(self._ears.settings)
        resident = []
        for clip in islice(cycle(self._clips(min(size, 100))), size):
            for heard in self._ears.listener().hear(into_frames([clip.samples])):
                reply = self._pipeline.handle(heard.command(sender=ROOM))
                release_memory()
                list(voice.speak(reply.text))
                release_memory()
            resident.append(int(Path("/proc/self/statm").read_text().split()[1]) * resource.getpagesize() / 1e6)
        fifths = ", ".join(f"{np.median(part):.0f}" for part in np.array_split(resident, min(5, size)))
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 / 1e6
        print(
            f"Over {size} commands, answered by {voice.name}: {fifths} MB by fifths of the run, {peak:.0f} MB at most"
        )

    def _clips(self, size: int) -> list[Clip]:
        return spoken_commands(self._ears.settings.wake_phrase, size)

    def _exchange(self, phrase: str, samples: Samples, end: float) -> Timing:
        """With frames arriving as a microphone's would. The wait for silence ends with the last frame needed."""
        listener, now, work = self._ears.listener(live=True, phrase=phrase), 0.0, 0.0
        for number, frame in enumerate(into_frames([samples]), 1):
            started = self._clock()
            if heard := listener.feed(frame):
                self._pipeline.handle(heard.command(sender=ROOM))
            spent = self._clock() - started
            now, work = max(now, number * FRAME_SECONDS) + spent, work + spent
            if heard:
                break
        return Timing(heard.text if heard else "", now - number * FRAME_SECONDS, now - end, work)


def _far(talk: Talk, stage: Stage) -> Iterator[Samples]:
    return (stage.place(trimmed(said), "room", number)[:-AFTER] for number, said in enumerate(talk.recordings()))


def _parts(bench: Bench, names: list[str]) -> Iterator[tuple[str, Callable[[int], None]]]:
    """Memory goes first, before the peer's model is loaded beside ours."""
    return ((name, getattr(bench, name)) for name in reversed(SIZES) if name in names)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--data", type=Path, required=True, metavar="DIR")
    parser.add_argument("--parts", nargs="*", choices=SIZES, default=list(SIZES))
    parser.add_argument("--other", nargs="+", type=Path, default=[], help="more folders of sound with no command")
    parser.add_argument("--full", action="store_true")
    parser.add_argument("--size", type=int, help="clips, or minutes, for each part")
    parser.add_argument("--engine", choices=("vosk", "whisper"), help="in place of the configured one")
    parser.add_argument("--shared", action="store_true", help="time by the processor, as others are using it")
    parser.add_argument("--threads", type=int)
    options = parser.parse_args()
    release_large_blocks_at_once()  # as the microphone's loop does
    changes = {key: value for key in ("engine", "threads") if (value := getattr(options, key))}
    settings = load_settings(Home.find()).voice.model_copy(update=changes)
    with tempfile.TemporaryDirectory() as folder:
        vault = shutil.copytree(SENTENCES / "vault", Path(folder, "vault"))
        with closing(Pipeline(Workspace.open(vault, Path(folder, "home")))) as pipeline:
            ears = Ears(pipeline.workspace, settings)
            threads = thread_count(settings.threads)
            print(f"{ears.engine.name}, {threads} threads, on {platform.machine()} with {os.cpu_count()} cores")
            bench = Bench(pipeline, ears, options.data, is_shared=options.shared)
            for name, measure in _parts(bench, options.parts):
                measure(options.size or SIZES[name][options.full])
            for other in options.other:
                bench.overhear(other)


if __name__ == "__main__":
    main()
