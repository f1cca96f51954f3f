"""Tries to make the writer lose, double or tear a fact: python -m scripts.evaluate.faults [--short]"""

import argparse
import random
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

from scripts.evaluate.faults import trials
from scripts.evaluate.faults.bench import Bench
from scripts.evaluate.faults.model_run import run_against_a_model


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--short", action="store_true", help="5 kills, 150 random steps and a shorter race")
    parser.add_argument("--only", default="", help="run the trials with this in their names, such as: steps")
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    chance = random.Random(arguments.seed)
    kills, race, steps = (5, 40, 150) if arguments.short else (200, 100, 10_000)
    named: dict[str, Callable[[Bench], str]] = {
        "a crash or error at each step": trials.fail_at_each_step,
        f"{kills} kills": lambda bench: trials.kill_at_random(bench, kills, chance),
        "two processes and a rival writer": lambda bench: trials.race_a_rival(bench, race),
        "a limit on file size": trials.hit_a_size_limit,
        "a full disk": trials.fill_the_disk,
        f"{steps} random steps": lambda bench: run_against_a_model(bench, steps, random.Random(arguments.seed)),
    }
    failed = False
    for name, trial in ((name, trial) for name, trial in named.items() if arguments.only in name):
        with tempfile.TemporaryDirectory() as folder:
            bench = Bench(Path(folder))
            summary = trial(bench)
        print(f"{name}: {summary}; {len(bench.faults)} faults", *bench.faults[:10], sep="\n  ", flush=True)
        failed |= bool(bench.faults)
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
