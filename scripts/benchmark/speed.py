"""Time remembering and asking, stage by stage, against floors measured in the same run.

python -m scripts.benchmark.speed                             # 1,000 notes against 100
python -m scripts.benchmark.speed --notes 10000 --keep DIR    # the size that the targets are set for
"""

import argparse
import multiprocessing
import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

from scripts.benchmark.sample_vaults import FACTS, FRIEND, make_vault
from scripts.benchmark.warm import Measures, measure

ROOT = Path(__file__).parents[2]
TARGET_NOTES = 10_000


class Cost(NamedTuple):
    seconds: float
    cpu_seconds: float
    megabytes: float  # at the peak


def run_cold(folder: Path, *arguments: str, checkout: Path = ROOT) -> Cost:
    """One run of the command line."""
    settings = {"INMYNOTES_VAULT": str(folder / "vault"), "INMYNOTES_HOME": str(folder / "home")}
    started = time.perf_counter()
    command = [sys.executable, "-m", "pi", *arguments]
    with subprocess.Popen(command, env=os.environ | settings, cwd=checkout, stdout=subprocess.DEVNULL) as process:
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"`inmynotes {arguments[0]}` failed.")
    return Cost(time.perf_counter() - started, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)


def prepare(folder: Path, notes: int) -> None:
    if not (folder / "vault").is_dir():
        shutil.rmtree(folder, ignore_errors=True)
        with multiprocessing.get_context("spawn").Pool(1) as pool:
            pool.apply(make_vault, (folder / "unfinished", notes))
        (folder / "unfinished").rename(folder / "vault")
    seconds, _, megabytes = run_cold(folder, "index")
    print(f"Bringing the index of {notes:,} notes up to date: {seconds:.1f} s, {megabytes:.0f} MB")


def measure_apart(folder: Path, rounds: int) -> Measures:
    """In a process of its own, so that its peak memory is the pipeline's alone."""
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        return pool.apply(measure, (folder, rounds))


def print_stages(measures: Measures) -> None:
    print(f"\n{'Warm, median ms':34}" + "".join(f"{kind:>16}" for kind in measures.stages))
    for stage in dict.fromkeys(stage for stages in measures.stages.values() for stage in stages):
        times = (stages.get(stage, 0) for stages in measures.stages.values())
        print(f"  {stage:32}" + "".join(f"{spent:16.2f}" if spent else f"{'-':>16}" for spent in times))


def print_cold_starts(folder: Path) -> None:
    print(f"\n{'Cold start':34}{'ms':>16}{'peak MB':>16}")
    for label, arguments in {
        "--help": ["--help"],
        "remember, as a dry run": ["say", "--dry-run", f"remember that {FRIEND} likes plums"],
        "yes or no": ["say", f"Does {FRIEND} like jazz?"],
        "whole-vault question": ["say", FACTS[0][2]],
    }.items():
        seconds, _, megabytes = min(run_cold(folder, *arguments) for _ in range(3))
        print(f"  {label:32}{1000 * seconds:16.0f}{megabytes:16.0f}")


def print_targets(large: Measures, small: Measures, notes: int) -> bool:
    remember, question = (large.stages[kind]["whole command"] for kind in ("remember", "search"))
    floor, fewer = large.encoder_pass + large.syncs, small.stages["remember"]["whole command"]
    against_floor = f"{remember:.1f} ms / ({large.encoder_pass:.1f} encoder + {large.syncs:.1f} syncs)"
    rows = (
        ("Remember, against its floor", against_floor, remember / floor, 2.5),
        (f"Remember, against {notes // 10:,} notes", f"{remember:.1f} ms / {fewer:.1f} ms", remember / fewer, 1.5),
        ("Question, against ripgrep", f"{question:.1f} ms / {large.ripgrep:.1f} ms", question / large.ripgrep, 1),
        ("Peak memory, MB", "", large.peak_megabytes, 250),
    )
    print(f"\nAt {notes:,} notes (the targets are set for {TARGET_NOTES:,})")
    for label, parts, figure, limit in rows:
        print(f"  {label:32}{parts:>40}{figure:9.2f}   at most {limit:<4} {'met' if figure <= limit else 'MISSED'}")
    print(f"  The slowest of the questions took {large.slowest_question:.1f} ms.")
    return all(figure <= limit for _, _, figure, limit in rows)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--notes", type=int, default=1000, help="the size of the larger vault")
    parser.add_argument("--keep", type=Path, metavar="DIR", help="keep the vaults and indexes here, and reuse them")
    parser.add_argument("--rounds", type=int, default=3, help="how often to go through the commands")
    parser.add_argument("--check", action="store_true", help="fail if a target is missed")
    arguments = parser.parse_args()
    if not shutil.which("rg"):
        sys.exit("The benchmark compares with ripgrep. Install it, as with `sudo apt install ripgrep`.")
    with tempfile.TemporaryDirectory() as scratch:
        small, large = (
            (arguments.keep or Path(scratch)).resolve() / str(n) for n in (arguments.notes // 10, arguments.notes)
        )
        prepare(small, arguments.notes // 10)
        prepare(large, arguments.notes)
        of_small, of_large = measure_apart(small, arguments.rounds), measure_apart(large, arguments.rounds)
        print_stages(of_large)
        print_cold_starts(large)
    return int(not print_targets(of_large, of_small, arguments.notes) and arguments.check)


if __name__ == "__main__":
    sys.exit(main())
