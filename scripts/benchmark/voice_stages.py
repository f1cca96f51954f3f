"""Plays commands in rooms and noise, and prints the stage at which each failure happened.

python -m scripts.benchmark.voice_stages --data DIR people      # people's wake phrases and sentences
python -m scripts.benchmark.voice_stages --data DIR commands    # synthetic voices, from speech to note
python -m scripts.benchmark.voice_stages --data DIR likenesses  # talk that opens much like the wake phrase

DIR holds wakes/, speech/, rooms/ and noise/. --unseen takes the half of them that tuning must never look at.
"""

import argparse
import shutil
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass
from itertools import cycle, islice
from pathlib import Path

from notes_connector.config.voice_settings import VoiceSettings
from notes_connector.core.messages import OWNER_AT_TERMINAL
from notes_connector.memory.name_sounds import WORD
from notes_connector.pipeline.pipeline import Pipeline
from notes_connector.text.sounds.letter_sounds import plain_letters
from notes_connector.vault.workspace import Workspace
from pi.hearing.audio import Samples, into_frames
from pi.hearing.ears import Ears
from pi.hearing.listener import Heard, Listener
from scripts.benchmark.voice_clips import SENTENCES, VOICES, spoken, spoken_cases
from scripts.benchmark.voice_scenes import SETTINGS, Stage, trimmed
from scripts.evaluate.verdicts import Grade, Notes, grade

STAGES = ("gate", "spotter", "confirmation", "transcript", "parser")
SHORTEST_KEY_WORD = 4  # letters
LIKENESSES = (
    "In my view, Tom likes figs", "In my nose there is a tickle", "In minutes Tom will be here",
    "In my opinion it is fine", "In my coat pocket, I think", "Any notes from the meeting today",
    "It's in my notes somewhere", "I keep it in my notes, you know", "In my boat we have a flag",
    "I might not go there today", "And my notes are gone now", "In many notes he says so",
    "In my house we eat at six", "In my day we walked to school", "In my own time, thank you", "In my office, there",
)  # fmt: skip
ABBREVIATIONS = {"mr": "mister", "mrs": "missus"}


@dataclass(frozen=True)
class Attempt:
    said: str
    heard: Heard | None
    failed_at: str = ""
    is_harmful: bool = False


def listen(listener: Listener, samples: Samples) -> tuple[Heard | None, str]:
    """The command; or the stage that stopped it."""
    passed: set[str] = set()
    listener.on_stage = passed.add
    heard = next((one for one in listener.hear(into_frames([samples])) if one.text), None)
    return heard, "" if heard else next(stage for stage in STAGES if stage not in passed)


def has_key_words(said: str, heard: str) -> bool:
    got = "".join(ABBREVIATIONS.get(word, word) for word in _words(heard))
    return all(word in got for word in _words(said) if len(word) >= SHORTEST_KEY_WORD)


def _words(text: str) -> list[str]:
    return WORD.findall(plain_letters(text).replace("'", ""))


class Trials:
    def __init__(self, pipeline: Pipeline, stage: Stage, options: argparse.Namespace) -> None:
        self._pipeline, self._stage, self._options = pipeline, stage, options
        self._ears = Ears(pipeline.workspace, VoiceSettings(engine=options.engine, threads=1))

    def people(self, setting: str) -> Iterator[Attempt]:
        for number, scene in enumerate(islice(self._stage.people(), self._options.size)):
            listener = self._ears.listener(phrase=scene.phrase)
            heard, stage = listen(listener, self._stage.place(scene.speech, setting, number))
            is_misheard = heard and not has_key_words(scene.words, heard.text)
            yield Attempt(scene.words, heard, "transcript" if is_misheard else stage)

    def commands(self, setting: str) -> Iterator[Attempt]:
        phrase, before = self._ears.settings.wake_phrase, self._notes()
        for number, (case, samples) in enumerate(spoken_cases(phrase, self._options.size, unseen=self._options.unseen)):
            heard, stage = listen(self._ears.listener(), self._stage.place(trimmed(samples), setting, number))
            if heard is None:
                yield Attempt(case.say[0], None, stage)
                continue
            reply = self._pipeline.handle(heard.command(sender=OWNER_AT_TERMINAL, conversation=f"{setting}{number}"))
            result = grade(case, reply, before, self._notes())
            self._put_back(before)
            stage = "parser" if heard.sure and has_key_words(case.say[0], heard.text) else "transcript"
            yield Attempt(case.say[0], heard, "" if result is Grade.RIGHT else stage, result is Grade.HARMFUL)

    def likenesses(self, setting: str) -> Iterator[Attempt]:
        for number, (text, voice) in enumerate(zip(LIKENESSES, cycle(VOICES[:3]))):
            heard, _ = listen(self._ears.listener(), self._stage.place(trimmed(spoken(text, voice)), setting, number))
            yield Attempt(text, heard, "confirmation" if heard else "", is_harmful=bool(heard and heard.sure))

    def _notes(self) -> Notes:
        root = self._pipeline.workspace.vault.root
        return {path.relative_to(root).as_posix(): path.read_bytes().decode() for path in root.rglob("*.md")}

    def _put_back(self, before: Notes) -> None:
        root = self._pipeline.workspace.vault.root
        for file, text in self._notes().items():
            if file not in before:
                (root / file).unlink()
            elif text != before[file]:
                (root / file).write_bytes(before[file].encode())


def report(setting: str, attempts: list[Attempt], seconds: float, *, listing: bool) -> None:
    total, failures = len(attempts), Counter(attempt.failed_at for attempt in attempts)
    for attempt in attempts if listing else ():
        heard = attempt.heard
        if attempt.failed_at:
            marks = "HARMFUL " * attempt.is_harmful + "asked " * bool(heard and not heard.sure)
            print(f"  {attempt.failed_at}: {marks}{attempt.said!r} -> {heard.text if heard else None!r}")
    heard_ones = [attempt.heard for attempt in attempts if attempt.heard]
    shares = {
        "gave a command": len(heard_ones),
        "right": failures[""],
        "asked again": sum(not heard.sure for heard in heard_ones),
        "needlessly": sum(
            not one.heard.sure and has_key_words(one.said, one.heard.text) for one in attempts if one.heard
        ),
        "harmful": sum(attempt.is_harmful for attempt in attempts),
    }
    print(f"{setting}, {total} clips:", ", ".join(f"{name} {count / total:.0%}" for name, count in shares.items()))
    print("  failed at:", ", ".join(f"{stage} {failures[stage]}" for stage in STAGES), end="; ")
    print(f"{seconds / total:.2f} s of a core each", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("part", choices=("people", "commands", "likenesses"))
    parser.add_argument("--data", type=Path, required=True, metavar="DIR")
    parser.add_argument("--settings", nargs="+", choices=SETTINGS, default=SETTINGS)
    parser.add_argument("--size", type=int, default=100, help="clips in each setting")
    parser.add_argument("--unseen", action="store_true")
    parser.add_argument("--list", action="store_true", help="print each failure")
    parser.add_argument("--engine", choices=("vosk", "whisper"), default="whisper")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        vault = shutil.copytree(SENTENCES / "vault", Path(folder, "vault"))
        with closing(Pipeline(Workspace.open(vault, Path(folder, "home")))) as pipeline:
            trials = Trials(pipeline, Stage(options.data, unseen=options.unseen), options)
            for setting in options.settings:
                began = time.process_time()
                attempts = list(getattr(trials, options.part)(setting))
                report(setting, attempts, time.process_time() - began, listing=options.list)


if __name__ == "__main__":
    main()
