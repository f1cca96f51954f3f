"""Times a new process that says one thing, in a small vault.

python -m scripts.benchmark.one_off [--against CHECKOUT]
"""

import argparse
import tempfile
from pathlib import Path
from statistics import median

from scripts.benchmark.sample_vaults import FRIEND, make_vault
from scripts.benchmark.speed import ROOT, Cost, run_cold

NOTES = 100
SAID = {
    "a listed food": "{} likes {}",
    "an unlisted thing": "{} likes novels about {}",
    "a detail": "{} grows {} on the roof",
    "a question": "does {} like {}?",
}
THINGS = ("plums", "leeks", "pears", "apricots", "radishes", "cherries", "lentils", "lemons")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--against", type=Path, metavar="CHECKOUT", help="measure this one too, and give the shares")
    against = parser.parse_args().against
    checkouts = [ROOT, *([against.resolve()] if against else [])]
    with tempfile.TemporaryDirectory() as scratch:
        folders = [Path(scratch, str(number)) for number in range(len(checkouts))]
        for folder in folders:
            make_vault(folder / "vault", NOTES)
        for kind, form in SAID.items():
            costs: list[list[Cost]] = [[] for _ in checkouts]
            for thing in THINGS:
                for folder, checkout, own in zip(folders, checkouts, costs, strict=True):
                    own.append(run_cold(folder, "say", form.format(FRIEND, thing), checkout=checkout))
            ours, *theirs = (Cost(*map(median, zip(*own[1:], strict=True))) for own in costs)  # the first warms up
            print(f"{kind:20}{ours.seconds:5.2f} s, {ours.cpu_seconds:.2f} s of CPU, {ours.megabytes:.0f} MB", end="")
            for one in theirs:
                print(f"; shares {ours.seconds / one.seconds:.2f} and {ours.cpu_seconds / one.cpu_seconds:.2f}", end="")
            print()


if __name__ == "__main__":
    main()
