"""Measures the meeting listener: python -m scripts.benchmark_meeting [--data DIR]

It hears scripted meetings of synthetic voices (needs flite), and with --data the read speech in DIR/speech.
"""

import argparse
import csv
import os
import subprocess
import tempfile
import time
from collections.abc import Iterable, Iterator
from contextlib import closing
from pathlib import Path

import numpy as np

from notes_connector.meetings.meetings import OWNER, Meetings
from notes_connector.meetings.records import Card
from notes_connector.pipeline import Pipeline
from notes_connector.workspace import Workspace
from pi.hearing.audio import FRAME_SECONDS, Samples, frames_in, read_frames
from pi.hearing.ears import Ears
from pi.hearing.meeting import transcribe

SCRIPTS = Path(__file__).parent.parent / "evaluation" / "meeting"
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
        meetings.cards(meeting, OWNER)
        memory.append(_resident_megabytes())
    share, cards = (time.perf_counter() - began) / seconds, meetings.cards(meeting, OWNER)
    meetings.finish(meeting)
    quarters = ", ".join(f"{np.median(part):.0f}" for part in np.array_split(memory, 4))
    print(f"  {seconds / 60:.1f} minutes in {share:.2f} of real time; memory by quarter {quarters} MB")
    print(f"  {len(cards)} cards, {3600 * len(cards) / seconds:.1f} an hour")
    return cards


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--data", type=Path, help="a folder whose speech/ holds recordings with nothing to act on")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        lay_notes(vault := Path(scratch, "vault"))
        with closing(Pipeline(Workspace.open(vault, Path(scratch, "home")))) as pipeline:
            meetings, ears = Meetings(pipeline), Ears(pipeline.workspace)
            for name in sorted(file.stem for file in SCRIPTS.glob("*.tsv")):
                print(f"The scripted meeting: {name}")
                unfound = missed(name, _hear(meetings, ears, list(_spoken(name, Path(scratch)))))
                planted = sum(row["kind"] != "nothing" for row in script(name))
                print(f"  {planted - len(unfound)} of {planted} planted items found")
                print(*(f"  missed {row['kind']}: {row['words']}" for row in unfound), sep="\n")
            if arguments.data:
                print("Read speech", flush=True)
                for card in _hear(meetings, ears, sorted((arguments.data / "speech").glob("*.opus"))):
                    print(f"  {card.kind}: {card.heard}")


if __name__ == "__main__":
    main()
