"""Measures each planner on labelled sentences, and on real requests that were meant for other assistants.

python scripts/evaluate/conversations.py [FOLDER] [--data DIR] [--curve THRESHOLDS]
"""

import argparse
import csv
import statistics
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import replace
from pathlib import Path

from notes_connector.config.home import Home
from notes_connector.config.secrets import Secrets
from notes_connector.config.settings import load_settings
from notes_connector.memory.thresholds import Thresholds
from scripts.evaluate.cases import Case, read_cases
from scripts.evaluate.player import Result, Trials
from scripts.evaluate.verdicts import INBOX, Grade

SENTENCES = Path(__file__).parents[2] / "evaluation" / "sentences"
OUR_SCENARIOS = ("email", "calendar", "lists")
CURVE = (0.0, 0.3, 0.5, 0.7, 0.9)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", nargs="?", type=Path, default=SENTENCES, help="holds commands.jsonl and vault/")
    parser.add_argument("--data", type=Path, help="the folder that holds hwu64.tsv")
    parser.add_argument("--kinds", help="only these, comma-separated")
    parser.add_argument("--curve", help=f"vary these in turn, comma-separated: {', '.join(vars(Thresholds()))}")
    parser.add_argument("--failures", action="store_true", help="list what went wrong")
    arguments = parser.parse_args()

    cases = [case for case in read_cases(arguments.folder) if case.kind in (arguments.kinds or case.kind).split(",")]
    requests = held_out_requests(arguments.data / "hwu64.tsv") if arguments.data else []
    for planner, settings, secrets in planners():
        with trials_on(arguments.folder, settings, secrets) as trials:
            print(f"\n{planner}")
            results = [trials.run(case) for case in cases]
            print_failures(results if arguments.failures else [])
            print_by_kind(results)
            if requests:
                print("Requests for other assistants:", strays(trials, requests, listing=arguments.failures))
            for name in arguments.curve.split(",") if arguments.curve and not settings else ():
                print_curve(trials, name, results, requests)


def planners() -> Iterator[tuple[str, dict[str, object], dict[str, str]]]:
    yield "Offline planner", {}, {}
    home = Home.find()
    llm = load_settings(home).llm
    if llm.mode != "off":
        settings = {f"llm.{key}": value for key, value in llm.model_dump(mode="json", exclude_defaults=True).items()}
        key = Secrets(home).get(llm.key_name)
        yield f"LLM planner, mode {llm.mode}", settings, {llm.key_name: key} if key else {}


@contextmanager
def trials_on(folder: Path, settings: dict[str, object], secrets: dict[str, str]) -> Iterator[Trials]:
    with (
        tempfile.TemporaryDirectory() as scratch,
        closing(Trials(folder / "vault", Path(scratch), settings, secrets)) as trials,
    ):
        yield trials


def held_out_requests(file: Path) -> list[str]:
    """The fifth of the rows that training never reads, less the mail, calendar and list requests that are for us."""
    with file.open(encoding="utf-8", newline="") as lines:
        rows = [row for row in csv.DictReader(lines, delimiter="\t", quoting=csv.QUOTE_NONE) if row["id"].isdecimal()]
    return [row["text"] for row in rows if int(row["id"]) % 5 == 0 and row["scenario"] not in OUR_SCENARIOS]


def strays(trials: Trials, requests: Sequence[str], *, listing: bool = False) -> str:
    changed = inboxed = 0
    for text in requests:
        result = trials.run(Case(id="", kind="", say=(text,)), try_others=False)
        changed += result.grade is Grade.HARMFUL
        inboxed += any(piece.file == INBOX for piece in result.change.came)
        print_failures(
            [replace(result, grade=Grade.MISS)] if listing and (result.change.came or result.change.went) else []
        )
    total = len(requests)
    return f"of {total}, {changed / total:.2%} change a note and {inboxed / total:.2%} reach the inbox"


def share(results: Sequence[Result], grade: Grade) -> float:
    return sum(result.grade is grade for result in results) / len(results)


def print_by_kind(results: Sequence[Result]) -> None:
    print(f"{'kind':14}{'cases':>6}{'right':>8}{'top 3':>8}{'harmful':>9}{'median ms':>11}{'worst ms':>10}")
    kinds = {kind: [one for one in results if one.case.kind == kind] for kind in (one.case.kind for one in results)}
    for kind, alike in (kinds | {"all": list(results)}).items() if results else ():
        top_three = sum(result.in_top_three for result in alike) / len(alike)
        times = [1000 * result.seconds for result in alike]
        rates = f"{share(alike, Grade.RIGHT):8.1%}{top_three:8.1%}{share(alike, Grade.HARMFUL):9.1%}"
        print(f"{kind:14}{len(alike):6}{rates}{statistics.median(times):11.1f}{max(times):10.1f}")


def print_failures(results: Sequence[Result]) -> None:
    for result in results:
        if result.grade is not Grade.RIGHT:
            print(result.grade, result.case.id, " / ".join(result.case.say), "->", result.reply.text)
            for sign, pieces in (("+", result.change.came), ("-", result.change.went)):
                for piece in pieces:
                    print(f"    {sign} {piece.file} {piece.key or ' > '.join(piece.path[-2:])}: {piece.text}")


def print_curve(trials: Trials, name: str, usual: Sequence[Result], requests: Sequence[str]) -> None:
    """A case that ends the same at both extremes and in between isn't run at the other values."""

    def run_at(value: float, cases: Iterable[Case]) -> dict[str, Result]:
        trials.thresholds = replace(Thresholds(), **{name: value})
        return {case.id: trials.run(case, try_others=False) for case in cases}

    ends = [run_at(value, (result.case for result in usual)) for value in (CURVE[0], CURVE[-1])]
    moving = [one.case for one in usual if any(end[one.case.id].reply.text != one.reply.text for end in ends)]
    for value in sorted({*CURVE, getattr(Thresholds(), name)}):
        results = [*({result.case.id: result for result in usual} | run_at(value, moving)).values()]
        rates = f"right {share(results, Grade.RIGHT):.1%}, harmful {share(results, Grade.HARMFUL):.1%}"
        print(f"{name} = {value:.2f}: {rates}", strays(trials, requests) if requests else "", flush=True)


if __name__ == "__main__":
    main()
