"""Measure search on the sets in evaluation/recall/: is the evidence among the sources, and is the status right?"""

import argparse
import json
import shutil
import tempfile
import time
from collections import Counter
from contextlib import closing
from pathlib import Path
from unittest.mock import patch

from notes_connector.core.messages import Command, Reply, Status
from notes_connector.pipeline.pipeline import Pipeline
from notes_connector.vault.workspace import Workspace

SETS = Path(__file__).parents[2] / "evaluation" / "recall"
MODELS = {"reader": "marks.shared_reader", "reranker": "searcher.shared_reranker"}


def outcomes(reply: Reply, evidence: list[str]) -> list[str]:
    """With no evidence, the notes don't say."""
    if reply.status not in (Status.ANSWERED, Status.UNKNOWN):
        return ["not taken for a question"]
    is_answered = reply.status is Status.ANSWERED
    if not evidence:
        return ["answered from nothing" if is_answered else "rightly unknown"]
    ranks = [rank for rank, source in enumerate(reply.sources) if any(words in source.text for words in evidence)]
    said = "unknown" if not is_answered else "answered rightly" if ranks[:1] == [0] else "answered from another line"
    return [said, "evidence among the sources" if ranks else "evidence missed"]


def evaluate(folder: Path, *, direct: bool, verbose: bool) -> None:
    cases = [json.loads(line) for line in (folder / "questions.jsonl").read_text("utf-8").splitlines()]
    tallies: dict[bool, Counter[str]] = {True: Counter(), False: Counter()}
    with tempfile.TemporaryDirectory() as scratch:
        vault = shutil.copytree(folder / "vault", Path(scratch) / "vault")
        with closing(Pipeline(Workspace.open(vault, Path(scratch) / "home"))) as pipeline:
            started = time.process_time()
            for number, case in enumerate(cases):
                plans = ({"type": "retrieval", "ask": "search", "question": case["question"]},) if direct else ()
                reply = pipeline.handle(Command(text=case["question"], plans=plans, conversation=str(number)))
                found = outcomes(reply, case["evidence"])
                tallies[bool(case["evidence"])].update([*found, "questions"])
                if verbose and found[0] not in ("answered rightly", "rightly unknown"):
                    print(f"  {', '.join(found)}: {case['question']} -> {reply.text}")
    print(f"{folder.name}: {1000 * (time.process_time() - started) / len(cases):.0f} ms of CPU a question")
    for answerable, tally in tallies.items():
        if total := tally.pop("questions", 0):
            print(f"  {total} questions that the notes {'answer' if answerable else 'do not answer'}")
            for outcome, count in sorted(tally.items()):
                print(f"    {outcome:28} {count:4} {100 * count / total:5.1f}%")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="*", type=Path, help="each holds vault/ and questions.jsonl")
    parser.add_argument("--direct", action="store_true", help="skip understanding: give each question to search")
    parser.add_argument("--without", choices=MODELS, help="as if it couldn't be downloaded")
    parser.add_argument("--verbose", action="store_true", help="list the questions that went wrong")
    arguments = parser.parse_args()
    if arguments.without:
        patch(f"notes_connector.recall.search.{MODELS[arguments.without]}", return_value=None).start()
    for folder in arguments.folders or sorted(path.parent for path in SETS.glob("*/questions.jsonl")):
        evaluate(folder, direct=arguments.direct, verbose=arguments.verbose)


if __name__ == "__main__":
    main()
