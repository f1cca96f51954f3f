"""The part of speed.py that runs in one warm process. Each command is timed next to its floor."""

import os
import subprocess
import time
from collections import defaultdict
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from pkgutil import resolve_name
from statistics import median
from typing import Any

from scripts.benchmark.sample_vaults import FACTS, FRIEND, UNANSWERED

STAGES = {
    "journal": "journal.queue:Queue.accept",
    "look for changed notes": "vault.vault:Vault.refresh",
    "understand": "pipeline.dispatch:Planning.propose",
    "  of which the sentence's reading": "parse.parser:Parser.parse",
    "check": "pipeline.checker:Checker.check",
    "answer": "recall.recall:Recall.answer",
    "  of which words and vectors": "recall.search.searcher:Searcher._candidates",
    "  of which reranking": "recall.search.reranker:Reranker.scores",
    "  of which reading": "recall.search.reader:Reader.read",
    "edit, write and record": "vault.writer.writer:Writer.commit",
}
FOODS = (
    "figs", "swiss cheese", "ramen", "dark chocolate", "olives", "lemon tart", "dumplings", "rye bread", "mango",
    "lentil soup", "pistachios", "kimchi",
)  # fmt: skip
STYLES = ("", "baked ", "fresh ", "spicy ", "smoked ", "cold ", "salted ", "fried ")


@dataclass(frozen=True)
class Measures:
    """Times are medians, in milliseconds."""

    stages: dict[str, dict[str, float]]  # by kind of command, then by stage
    slowest_question: float
    encoder_pass: float
    syncs: float
    ripgrep: float
    peak_megabytes: float


class Stopwatch:
    def __init__(self) -> None:
        self.spent: dict[str, float] = {}
        for stage, path in STAGES.items():
            owner, _, name = f"notes_connector.{path}".rpartition(".")
            holder = resolve_name(owner)
            setattr(holder, name, self._timing(stage, getattr(holder, name)))

    def _timing(self, stage: str, method: Callable[..., Any]) -> Callable[..., Any]:
        def timed_method(*arguments: Any, **keywords: Any) -> Any:
            started = time.perf_counter()
            try:
                return method(*arguments, **keywords)
            finally:
                self.spent[stage] = self.spent.get(stage, 0) + 1000 * (time.perf_counter() - started)

        return timed_method


def timed(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return 1000 * (time.perf_counter() - started)


def sync_like_a_write(folder: Path) -> None:
    """The least that a durable edit does: sync a journal record, the new note, and its folder."""
    for name, mode in (("journal", "ab"), ("new", "wb")):
        with (folder / name).open(mode) as file:
            file.write(bytes(1024))
            file.flush()
            os.fsync(file.fileno())
    (folder / "new").replace(folder / "note")
    descriptor = os.open(folder, os.O_RDONLY)
    os.fsync(descriptor)
    os.close(descriptor)


def peak_megabytes() -> float:
    return (
        next(int(row.split()[1]) for row in Path("/proc/self/status").read_text().splitlines() if "HWM" in row) / 1024
    )


def measure(folder: Path, rounds: int) -> Measures:
    from notes_connector.core.encoder import shared_encoder
    from notes_connector.core.messages import Command
    from notes_connector.pipeline.pipeline import Pipeline
    from notes_connector.vault.workspace import Workspace

    watch, vault = Stopwatch(), folder / "vault"
    note = vault / "People" / f"{FRIEND}.md"
    original = note.read_bytes()
    times: dict[str, dict[str, list[float]]] = defaultdict(lambda: defaultdict(list))
    floors: dict[str, list[float]] = defaultdict(list)

    def say(kind: str, text: str, status: str, says: str = "") -> None:
        watch.spent.clear()
        started = time.perf_counter()
        reply = pipeline.handle(Command(text=text, conversation=str(started)))
        times[kind]["whole command"].append(1000 * (time.perf_counter() - started))
        for stage in STAGES:
            times[kind][stage].append(watch.spent.get(stage, 0))
        if reply.status != status or says not in reply.text or not reply.sources:
            raise RuntimeError(f"{text!r} should have been {status}, but the reply was {reply.text!r}")

    with closing(Pipeline(Workspace.open(vault, folder / "home"))) as pipeline:
        # The first round warms up. Each has words of its own, so that no cache holds its sentences.
        for number in range(min(rounds + 1, len(STYLES))):
            try:
                for food in (f"{STYLES[number]}{food}" for food in FOODS):
                    say("remember", text := f"remember that {FRIEND} likes {food}", "saved")
                    floors["encoder"].append(timed(partial(shared_encoder().read, text)))
                    floors["syncs"].append(timed(partial(sync_like_a_write, folder)))
                    say("yes or no", f"Does {FRIEND} like {food}?", "answered", "Yes")
            finally:
                note.write_bytes(original)
            questions = [(question, word, "answered", fact) for _, fact, question, word in FACTS]
            for question, word, status, fact in questions + [(*asked, "unknown", "") for asked in UNANSWERED]:
                shared_encoder().vector.cache_clear()
                say("search", question, status, fact)
                grep = ["rg", "--ignore-case", word, str(vault)]
                floors["ripgrep"].append(timed(partial(subprocess.run, grep, capture_output=True)))
            if not number:
                times.clear()
                floors.clear()
    stages = {kind: {stage: median(spent) for stage, spent in each.items()} for kind, each in times.items()}
    encoder, syncs, ripgrep = (median(floors[name]) for name in ("encoder", "syncs", "ripgrep"))
    return Measures(stages, max(times["search"]["whole command"]), encoder, syncs, ripgrep, peak_megabytes())
