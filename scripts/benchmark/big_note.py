"""Measures one edit to a note of 5 MB: its time, the memory that it adds, and how long other commands wait.

    python -m scripts.benchmark.big_note [--against CHECKOUT]

Each shape of note is edited through `apply` in a fresh process. Another checkout is measured in the same run.
"""

import argparse
import json
import os
import resource
import subprocess
import sys
import tempfile
import threading
import time
from pathlib import Path
from random import Random

NOTE_BYTES = 5_000_000
_WORDS = "walked tea rain garden letter meeting harbour bread quiet train orchard lamp mended read the a with and in"
SHAPES = ("bullets", "journal", "prose")


def big_note(shape: str) -> str:
    """One long list; a heading a day with tasks, links and nested bullets; or wrapped paragraphs."""
    random, words = Random(1), _WORDS.split()

    def sentence(length: int) -> str:
        return " ".join(random.choices(words, k=length)).capitalize()

    pieces, size = ["---\ntags: [log]\n---\n# Ideas\n- First\n\n# Log\n"], 0
    while size < NOTE_BYTES:
        number = len(pieces)
        if shape == "bullets":
            piece = f"- {sentence(6)} {number}\n"
        elif shape == "journal":
            piece = f"\n## Day {number}\n{sentence(20)}.\n\n- [x] {sentence(5)}\n- {sentence(7)} [[Tom]] **{number}**\n"
            piece += f"\t- {sentence(8)} #idea\n- {sentence(9)}\n"
        else:
            piece = f"\n{sentence(14)}\n{sentence(14)}, *{sentence(2)}*\n{sentence(12)} {number}.\n"
        pieces.append(piece)
        size += len(piece)
    return "".join(pieces)


def measure(folder: Path) -> dict[str, float]:
    from notes_connector import Notes

    with Notes(vault=folder / "vault", home=folder / "home") as notes:
        small = {"type": "memory", "file": "Small.md"}
        notes.apply(small | {"item": "Warm"})
        before = int(Path("/proc/self/statm").read_text().split()[1]) * resource.getpagesize()
        Path("/proc/self/clear_refs").write_text("5")  # forgets the peak so far
        waits, is_done = [0.0], threading.Event()

        def others() -> None:
            while not is_done.wait(0.1):
                started = time.perf_counter()
                notes.apply(small | {"item": f"Meanwhile {len(waits)}"})
                waits.append(time.perf_counter() - started)

        meanwhile = threading.Thread(target=others)
        meanwhile.start()
        started, cpu = time.perf_counter(), time.thread_time()
        notes.apply({"type": "memory", "file": "Big.md", "location": ["Log"], "item": "Oiled the hinge"})
        figures = {"seconds": time.perf_counter() - started, "CPU seconds": time.thread_time() - cpu}
        is_done.set()
        meanwhile.join()
    if "- Oiled the hinge\n" not in (folder / "vault/Big.md").read_text():
        sys.exit("The edit wasn't made.")
    status = dict(line.split(":", 1) for line in Path("/proc/self/status").read_text().splitlines())
    return figures | {"added MB": (int(status["VmHWM"].split()[0]) * 1024 - before) / 1e6, "longest wait": max(waits)}


def measure_apart(checkout: Path, shape: str) -> dict[str, float]:
    with tempfile.TemporaryDirectory() as scratch:
        (vault := Path(scratch, "vault")).mkdir()
        (vault / "Big.md").write_text(big_note(shape))
        (vault / "Small.md").write_text("- One\n")
        command = [sys.executable, __file__, "--inside", scratch]
        done = subprocess.run(
            command, env=os.environ | {"PYTHONPATH": str(checkout)}, check=True, stdout=subprocess.PIPE
        )
        return dict(json.loads(done.stdout))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument(
        "--against", type=Path, metavar="CHECKOUT", help="give each figure as a share of this one's too"
    )
    parser.add_argument("--shapes", nargs="+", choices=SHAPES, default=SHAPES)
    parser.add_argument("--inside", type=Path, help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    if arguments.inside:
        print(json.dumps(measure(arguments.inside)))
        return
    for shape in arguments.shapes:
        ours = measure_apart(Path(__file__).parents[2], shape)
        theirs = measure_apart(arguments.against, shape) if arguments.against else {}
        for name, figure in ours.items():
            against = f" / {theirs[name]:7.2f} = {figure / theirs[name]:.2f}" if theirs else ""
            print(f"{shape:9}{name:14}{figure:8.2f}{against}")


if __name__ == "__main__":
    main()
