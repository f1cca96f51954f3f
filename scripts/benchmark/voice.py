"""Measures hearing on this machine: speed, wakes, false commands, the cost of waiting, and memory.

python -m scripts.benchmark.voice --data DIR           # a small sample of each
python -m scripts.benchmark.voice --data DIR --full    # the sizes that the targets are set for

DIR/speech holds recordings of ordinary talk. It needs flite, and `pip install faster-whisper` for the baseline.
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
from rapidfuzz.distance import Levenshtein

from notes_connector.config.home import Home
from notes_connector.config.settings import load_settings
from notes_connector.core.messages import ROOM
from notes_connector.memory.name_sounds import WORD
from notes_connector.pipeline.pipeline import Pipeline
from notes_connector.text.sounds.letter_sounds import plain_letters
from notes_connector.vault.workspace import Workspace
from pi.hearing.audio import FRAME_SECONDS, FULL_SCALE, RATE, Samples, into_frames
from pi.hearing.ears import Ears
from pi.hearing.engines.whisper import thread_count
from pi.hearing.engines.whisper_files import prepare
from pi.hearing.memory import release_large_blocks_at_once, release_memory
from pi.speech.voices import open_voice
from scripts.benchmark.voice_clips import BEFORE, SENTENCES, Clip, Talk, noises, spoken_commands

# Each part's size in a small run and a full one: clips, or for "waiting", minutes of each kind of sound.
SIZES = {"speed": (8, 60), "wakes": (12, 150), "waiting": (2, 65), "memory": (10, 1000)}


class Bench:
    def __init__(self, pipeline: Pipeline, ears: Ears, data: Path) -> None:
        self._pipeline, self._ears, self._data = pipeline, ears, data

    def speed(self, size: int) -> None:
        settings = self._ears.settings
        stock = import_module("faster_whisper").WhisperModel(
            str(prepare(settings.whisper_model)), "cpu", compute_type="int8", cpu_threads=thread_count(settings.threads)
        )

        def transcribe(clip: Clip) -> str:
            segments, _ = stock.transcribe(clip.samples.astype(np.float32) / FULL_SCALE, language="en")
            return "".join(segment.text for segment in segments)

        clips = self._clips(size)
        transcribe(clips[0])
        self._exchange(clips[0])
        rows, errors = [], np.zeros(3)
        for clip in clips:
            began = time.process_time()
            ours, delay, work = self._exchange(clip)
            between, started = time.process_time(), time.perf_counter()
            theirs = transcribe(clip)
            rows.append((delay, work, time.perf_counter() - started, between - began, time.process_time() - between))
            said = _words(f"{settings.wake_phrase} {clip.command}")
            errors += [*(Levenshtein.distance(said, _words(text)) for text in (ours, theirs)), len(said)]
        delay, work, theirs_time, our_cpu, their_cpu = map(median, zip(*rows, strict=True))
        print(f"Medians of {len(clips)} commands; stock faster-whisper takes {theirs_time:.2f} s to transcribe one")
        print(f"  end of speech to reply, less the wait for silence: {delay:.2f} s ({delay / theirs_time:.2f} of that)")
        print(f"  all work, from the first frame to the reply: {work:.2f} s ({work / theirs_time:.2f} of that)")
        print(f"  processor time: {our_cpu:.2f} s against {their_cpu:.2f} s ({our_cpu / their_cpu:.2f})")
        print(f"  words wrong: {errors[0] / errors[2]:.1%} against {errors[1] / errors[2]:.1%}")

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

    def _exchange(self, clip: Clip) -> tuple[str, float, float]:
        """The transcript, the delay and the seconds of work, with frames arriving as a microphone's would."""
        listener, now, work, heard = self._ears.listener(live=True), 0.0, 0.0, None
        for number, frame in enumerate(into_frames([clip.samples]), 1):
            started = time.perf_counter()
            if heard := listener.feed(frame):
                self._pipeline.handle(heard.command(sender=ROOM))
            spent = time.perf_counter() - started
            now, work = max(now, number * FRAME_SECONDS) + spent, work + spent
            if heard:
                break
        waited_until = (BEFORE + len(clip.speech)) / RATE + self._ears.settings.pause_seconds
        return heard.transcript if heard else "", max(0, now - waited_until), work


def _words(text: str) -> list[str]:
    return WORD.findall(plain_letters(text).replace("'", ""))


def _parts(bench: Bench, names: list[str]) -> Iterator[tuple[str, Callable[[int], None]]]:
    """Memory goes first, before the baseline's model is loaded beside ours."""
    return ((name, getattr(bench, name)) for name in reversed(SIZES) if name in names)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--data", type=Path, required=True, metavar="DIR")
    parser.add_argument("--parts", nargs="*", choices=SIZES, default=list(SIZES))
    parser.add_argument("--other", nargs="+", type=Path, default=[], help="more folders of sound with no command")
    parser.add_argument("--full", action="store_true")
    parser.add_argument("--size", type=int, help="clips, or minutes, for each part")
    parser.add_argument("--engine", choices=("vosk", "whisper"), help="in place of the configured one")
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
            bench = Bench(pipeline, ears, options.data)
            for name, measure in _parts(bench, options.parts):
                measure(options.size or SIZES[name][options.full])
            for other in options.other:
                bench.overhear(other)


if __name__ == "__main__":
    main()
