"""Measures each planner on labelled sentences.

python -m scripts.evaluate.conversations [FOLDER] [--failures]
"""

import argparse
import statistics
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path

from notes_connector.config.home import Home
from notes_connector.config.secrets import Secrets
from notes_connector.config.settings import load_settings
from scripts.evaluate.cases import read_cases
from scripts.evaluate.player import Result, Trials
from scripts.evaluate.verdicts import Grade

SENTENCES = Path(__file__).parents[2] / "evaluation" / "sentences"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", nargs="?", type=Path, default=SENTENCES, help="holds commands.jsonl and vault/")
    parser.add_argument("--kinds", help="only these, comma-separated")
    parser.add_argument("--failures", action="store_true", help="list what went wrong")
    arguments = parser.parse_args()

    cases = [case for case in read_cases(arguments.folder) if case.kind in (arguments.kinds or case.kind).split(",")]
    for planner, settings, secrets in planners():
        with trials_on(arguments.folder, settings, secrets) as trials:
            print(f"\n{planner}")
            results = [trials.run(case) for case in cases]
            print_failures(results if arguments.failures else [])
            print_by_kind(results)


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


if __name__ == "__main__":
    main()
