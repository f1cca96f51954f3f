"""Measures the meeting listener: python -m scripts.evaluate.meeting_cards [--data DIR]

It hears scripted meetings of synthetic voices (needs flite), and with --data the read speech in DIR/speech.
"""

import argparse
import csv
import os
import subprocess
import tempfile
import time
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path

import numpy as np
from rapidfuzz import fuzz

from notes_connector.meetings.meeting_records import Card
from notes_connector.meetings.meetings import Meetings
from notes_connector.pipeline.pipeline import Pipeline
from notes_connector.vault.workspace import Workspace
from pi.hearing.audio import FRAME_SECONDS, Samples, frames_in, read_frames
from pi.hearing.ears import Ears
from pi.hearing.meeting_transcriber import transcribe

SCRIPTS = Path(__file__).parents[2] / "evaluation" / "meeting"
SECONDS_A_LINE = 5
VOICES = ("slt", "rms", "awb")
NOTES = {
    "People/Tom.md": "## Likes\n- Jazz\n",
    "People/Yuki.md": "## Likes\n- Figs\n",
    # Common names in old novels, so that read speech has people to be wrong about.
    **{f"People/{name}.md": "## Likes\n" for name in ("Anne", "George", "Jane", "John", "Margaret", "Mary", "Will")},
    "House.md": "The spare key is in the green watering can.\n\nRubbish is collected on Tuesday mornings.\n",
}


def script(name: str) -> list[dict[str, str]]:
    with (SCRIPTS / f"{name}.tsv").open(encoding="utf-8", newline="") as rows:
        return list(csv.DictReader(rows, delimiter="\t"))


def lay_notes(vault: Path) -> None:
    for file, text in NOTES.items():
        (vault / file).parent.mkdir(parents=True, exist_ok=True)
        (vault / file).write_text(text)


def missed(name: str, cards: list[Card]) -> list[dict[str, str]]:
    """The planted items for which no card of the right kind holds the key word."""
    left, unfound = list(cards), []
    for row in (row for row in script(name) if row["kind"] != "nothing"):
        if card := next((c for c in left if c.kind == row["kind"] and row["holds"].lower() in c.text.lower()), None):
            left.remove(card)
        else:
            unfound.append(row)
    return unfound


def _with_pauses(clips: Iterable[Path]) -> Iterator[Samples]:
    for clip in clips:
        frame = None
        for frame in read_frames(clip):
            yield frame
        if frame is not None:
            yield from [np.zeros_like(frame)] * frames_in(1.2)


def _spoken(name: str, folder: Path) -> Iterator[Path]:
    for number, row in enumerate(script(name)):
        clip = folder / f"{number}.wav"
        subprocess.run(["flite", "-voice", VOICES[number % len(VOICES)], "-t", row["words"], "-o", clip], check=True)
        yield clip


def _resident_megabytes() -> float:
    return int(Path("/proc/self/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE") / 1e6


def _hear(meetings: Meetings, ears: Ears, clips: list[Path]) -> list[Card]:
    seconds = sum(1 for clip in clips for _ in read_frames(clip)) * FRAME_SECONDS
    meeting, memory, began = meetings.start(live=False), [], time.perf_counter()
    for _ in transcribe(meetings, meeting, ears, _with_pauses(clips)):
        meetings.cards(meeting)
        memory.append(_resident_megabytes())
    share, cards = (time.perf_counter() - began) / seconds, meetings.cards(meeting)
    meetings.finish(meeting)
    quarters = ", ".join(f"{np.median(part):.0f}" for part in np.array_split(memory, 4))
    print(f"  {seconds / 60:.1f} minutes in {share:.2f} of real time; memory by quarter {quarters} MB")
    print(f"  {len(cards)} cards, {3600 * len(cards) / seconds:.1f} an hour")
    return cards


@contextmanager
def _fresh_listener(meeting_model: str) -> Iterator[tuple[Meetings, Ears]]:
    """With a vault of its own, so that one meeting's note answers nothing in the next."""
    with tempfile.TemporaryDirectory() as scratch:
        lay_notes(vault := Path(scratch, "vault"))
        with closing(Pipeline(Workspace.open(vault, Path(scratch, "home")))) as pipeline:
            voice = pipeline.workspace.settings.voice.model_copy(update={"meeting_model": meeting_model})
            yield Meetings(pipeline), Ears(pipeline.workspace, voice)


def _nearest(heard: str, spoken: list[str]) -> int:
    return max(range(len(spoken)), key=lambda number: fuzz.ratio(heard, spoken[number]))


def _measure_text(names: list[str]) -> None:
    planted = unfound = needless = idle = 0
    for name in names:
        with _fresh_listener("off") as (meetings, _):
            meeting, rows = meetings.start(live=False), script(name)
            for number, row in enumerate(rows):
                meetings.hear(meeting, SECONDS_A_LINE * number, row["words"])
            cards = meetings.cards(meeting)
        idle += sum(row["kind"] == "nothing" for row in rows)
        planted += sum(row["kind"] != "nothing" for row in rows)
        unfound += len(missed(name, cards))
        needless += sum(rows[card.line]["kind"] == "nothing" for card in cards)
    print(f"{planted - unfound} of {planted} planted items found; {needless} cards from the {idle} other lines")


def _measure_script(name: str, meeting_model: str) -> None:
    print(f"The scripted meeting: {name}", flush=True)
    with tempfile.TemporaryDirectory() as folder, _fresh_listener(meeting_model) as (meetings, ears):
        cards = _hear(meetings, ears, list(_spoken(name, Path(folder))))
    rows, unfound = script(name), missed(name, cards)
    planted, spoken = sum(row["kind"] != "nothing" for row in rows), [row["words"] for row in rows]
    needless = [card for card in cards if rows[_nearest(card.heard, spoken)]["kind"] == "nothing"]
    print(f"  {planted - len(unfound)} of {planted} planted items found; {len(needless)} cards from the other lines")
    for row in unfound:
        print(f"  missed {row['kind']}: {row['words']}")
    for card in needless:
        print(f"  needless {card.kind}: {card.heard}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--data", type=Path, help="a folder whose speech/ holds recordings with nothing to act on")
    parser.add_argument("--scripts", nargs="*", default=sorted(file.stem for file in SCRIPTS.glob("*.tsv")))
    parser.add_argument("--meeting-model", choices=("off", "small"), default="small", help="as in the settings")
    parser.add_argument("--text", action="store_true", help="read the scripts instead of hearing them")
    arguments = parser.parse_args()
    if arguments.text:
        _measure_text(arguments.scripts)
        return
    for name in arguments.scripts:
        _measure_script(name, arguments.meeting_model)
    if arguments.data:
        print("Read speech", flush=True)
        with _fresh_listener(arguments.meeting_model) as (meetings, ears):
            for card in _hear(meetings, ears, sorted((arguments.data / "speech").glob("*.opus"))):
                print(f"  {card.kind}: {card.heard}")


if __name__ == "__main__":
    main()
