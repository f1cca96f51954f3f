"""Times `inmynotes index` on a vault that has none yet.

python -m scripts.benchmark.first_index [--notes 1000] [--against CHECKOUT]
"""

import argparse
import tempfile
from pathlib import Path

from scripts.benchmark.sample_vaults import make_vault
from scripts.benchmark.speed import ROOT, Cost, run_cold


def first_index(checkout: Path, notes: int) -> Cost:
    with tempfile.TemporaryDirectory() as scratch:
        make_vault(Path(scratch) / "vault", notes)
        return run_cold(Path(scratch), "index", checkout=checkout)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--notes", type=int, default=1000)
    parser.add_argument("--against", type=Path, metavar="CHECKOUT", help="measure this one too, and give the shares")
    arguments = parser.parse_args()
    ours = first_index(ROOT, arguments.notes)
    theirs = arguments.against and first_index(arguments.against.resolve(), arguments.notes)
    for at, name in enumerate(("seconds", "CPU seconds")):
        against = f" / {theirs[at]:6.1f} = {ours[at] / theirs[at]:.2f}" if theirs else ""
        print(f"{name:14}{ours[at]:6.1f}{against}")


if __name__ == "__main__":
    main()
