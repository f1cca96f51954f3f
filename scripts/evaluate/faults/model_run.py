"""Random remembers, moves, renames, outside edits, undos and kills, checked against a set of facts after each step."""

import os
import random
import re
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from typing import Any

from notes_connector.core.messages import OWNER_AT_TERMINAL, Command, Reply
from notes_connector.pipeline.pipeline import Pipeline
from notes_connector.pipeline.stale_saves import GRACE_SECONDS
from notes_connector.pipeline.vanished import RESCUED
from notes_connector.vault.notes import read_text
from notes_connector.vault.workspace import Workspace
from scripts.evaluate.faults.bench import Bench
from scripts.evaluate.faults.trials import apply_with_a_fault

EMPTY = "## Likes\n- first\n\n## Notes\n- second\n"
NOTES = 5
RECENT = 40  # commands that an undo picks from, and whose history is checked
HISTORY_EVERY = 5  # steps
CROWDED = 40  # facts
_FACT = re.compile(r"\b\d{6}\b")  # a number, so that no fact reads as a rewording of another


class Run:
    """The model is `alive`: the facts that were acknowledged, less those that somebody meant to take away."""

    def __init__(self, bench: Bench, chance: random.Random) -> None:
        self.bench, self.chance = bench, chance
        self.alive: set[str] = set()
        self.tally: Counter[str] = Counter()
        self.undone = 0
        self._done: dict[str, dict[str, Any]] = {}  # each acknowledged plan, by its command's id
        self._numbers = iter(range(100_000, 1_000_000))
        self._clock = 0.0
        for note in list(bench.vault.iterdir()):
            note.unlink()
        for _ in range(NOTES):
            self._new_name().write_text(EMPTY)
        self._open()

    def step(self) -> None:
        crowded = len(self.alive) > CROWDED
        weights: dict[Callable[[], None], float] = {
            self.remember: 10 if crowded else 30,
            self.move: 15,
            self.forget: 5,
            self.undo: 15,
            self.rename_note: 4,
            self.delete_note: 1,
            self.type_a_line: 6,
            self.move_by_hand: 4,
            self.delete_by_hand: 10 if crowded else 3,
            self.save_a_stale_copy: 4,
            self.kill: 3,
        }
        (act,) = self.chance.choices(list(weights), list(weights.values()))
        self.tally[act.__name__] += 1
        act()
        self._let_time_pass()
        found = Counter(fact for note in self._notes(inbox=True) for fact in _FACT.findall(note.read_text()))
        faults = [f"{fact} is lost" for fact in self.alive - set(found)]
        faults += [f"{fact} is back" for fact in set(found) - self.alive]
        faults += [f"{fact} is doubled" for fact, count in found.items() if count > 1]
        if self.tally.total() % HISTORY_EVERY == 0:
            faults += self._history_faults(set(found))
        self.bench.faults += [f"{fault}, after step {self.tally.total()}, {act.__name__}" for fault in faults]

    def close(self) -> None:
        self._pipeline.close()

    def remember(self) -> None:
        self._apply(self._adding())

    def move(self) -> None:
        self._apply(self._moving())

    def forget(self) -> None:
        self._apply(self._about_a_fact("remove"))

    def undo(self) -> None:
        self._apply(self._undoing())

    def rename_note(self) -> None:
        self.chance.choice(self._notes()).rename(self._new_name())

    def delete_note(self) -> None:
        note = self.chance.choice(self._notes())
        self.alive -= set(_FACT.findall(note.read_text()))
        note.unlink()
        self._let_time_pass()  # or a new note of that name would look like a stale copy
        self._new_name().write_text(EMPTY)

    def type_a_line(self) -> None:
        note = self.chance.choice(self._notes())
        note.write_text(_with_line(note.read_text().replace("- typed\n", ""), self._heading(), "- typed\n"))

    def move_by_hand(self) -> None:
        if picked := self._pick_line():
            note, line = picked
            note.write_text(note.read_text().replace(line, ""))
            self._pipeline.stale_saves.look(self._clock)
            other = self.chance.choice(self._notes())
            other.write_text(_with_line(other.read_text(), self._heading(), line))

    def delete_by_hand(self) -> None:
        """After a save that has the line: a first save without it is what a stale copy looks like."""
        if picked := self._pick_line(inbox=True):
            note, line = picked
            note.write_text(note.read_text().rstrip("\n") + "\n" * (1 if note.read_text().endswith("\n\n") else 2))
            self._let_time_pass()
            note.write_text(note.read_text().replace(line, ""))
            self.alive -= set(_FACT.findall(line))

    def save_a_stale_copy(self) -> None:
        plan = self._adding()
        note = self.bench.vault / plan["file"]
        stale = note.read_text()
        self._apply(plan)
        if self.chance.random() < 0.5:
            self._pipeline.stale_saves.look(self._clock)
        note.write_text(self.chance.choice([stale, _with_line(stale, "Notes", "- typed\n")]))

    def kill(self) -> None:
        """The process dies at one of the steps of a write. What the journal then says is what was acknowledged."""
        if (plan := self.chance.choice([self._adding, self._moving, self._undoing])()) is None:
            return
        (last,) = [entry.command.id for entry in self._pipeline.history(OWNER_AT_TERMINAL, 1)] or [""]
        step = self.chance.randrange(12)
        self.close()
        if (child := os.fork()) == 0:
            apply_with_a_fault(self.bench, plan, step, crash=True)
        os.waitpid(child, 0)
        self._open()
        for entry in self._pipeline.history(OWNER_AT_TERMINAL, 1):
            if entry.reply is None:
                self.bench.faults.append(f"{plan} was never finished")
            elif entry.command.id != last:
                self._acknowledge(plan, entry.reply)

    def _open(self) -> None:
        self._pipeline = Pipeline(Workspace.open(self.bench.vault, self.bench.home))
        self._pipeline.recover()
        self._pipeline.stale_saves.look(self._clock)

    def _let_time_pass(self) -> None:
        for _ in range(2):
            self._pipeline.stale_saves.look(self._clock)
            self._clock += GRACE_SECONDS

    def _apply(self, plan: dict[str, Any] | None) -> None:
        if plan:
            self._acknowledge(plan, self._pipeline.handle(Command(plans=(plan,))))

    def _acknowledge(self, plan: dict[str, Any], reply: Reply) -> None:
        if plan["type"] == "undo":
            self.undone += reply.status == "undone"
            undone = self._done[plan["command"]]
            if reply.status == "undone" and undone["type"] != "move":
                (self.alive.discard if undone["type"] == "memory" else self.alive.add)(undone["item"])
        elif reply.status not in ("saved", "removed"):
            self.bench.faults.append(f"{plan} ended as {reply.status}: {reply.text}")
        else:
            self._done[reply.id] = plan
            (self.alive.discard if plan["type"] == "remove" else self.alive.add)(plan["item"])

    def _history_faults(self, found: set[str]) -> list[str]:
        """What history says of a fact follows from its commands that stand, and must be what the disk has."""
        entries = self._pipeline.history(OWNER_AT_TERMINAL, RECENT)
        missing, faults = self._pipeline.missing(entries), []
        vault = self._pipeline.workspace.vault
        inbox = (read_text(vault.root / vault.inbox_file) or "").splitlines()
        plans = [(entry, self._done[entry.command.id]) for entry in entries if entry.command.id in self._done]
        for fact in (plan["item"] for _, plan in plans if plan["type"] == "memory"):
            standing = [(entry, plan) for entry, plan in plans if plan["item"] == fact and not entry.undone]
            is_missing = any(entry.command.id in missing for entry, _ in standing)
            is_missing &= not any(fact in row and RESCUED in row for row in inbox)  # missing, but not lost
            is_rescued = any(
                one.command.door == "rescue" and fact in str(missing.get(one.command.id)) for one in entries
            )
            kinds = {plan["type"] for _, plan in standing}
            if ("memory" in kinds and "remove" not in kinds and not (is_missing or is_rescued)) != (fact in found):
                faults.append(f"history is wrong about {fact}")
        return faults

    def _adding(self) -> dict[str, Any]:
        return {"type": "memory", "item": str(next(self._numbers)), **self._place()}

    def _moving(self) -> dict[str, Any] | None:
        plan = self._about_a_fact("move")
        return plan and plan | {"to": self._place()}

    def _undoing(self) -> dict[str, Any] | None:
        recent = list(self._done)[-self.chance.choice([1, 5, RECENT]) :]
        return {"type": "undo", "command": self.chance.choice(recent)} if recent else None

    def _about_a_fact(self, kind: str) -> dict[str, Any] | None:
        picked = self._pick_line()
        return picked and {"type": kind, "file": picked[0].name, "item": _FACT.findall(picked[1])[0]}

    def _pick_line(self, *, inbox: bool = False) -> tuple[Path, str] | None:
        """Newer facts more often, since those are the ones that undo and history are asked about."""
        rows = [(note, row) for note in self._notes(inbox=inbox) for row in note.read_text().splitlines(keepends=True)]
        lines = sorted((line for line in rows if _FACT.search(line[1])), key=lambda line: _FACT.findall(line[1]))
        return self.chance.choice(lines[-self.chance.choice([3, len(lines)]) :]) if lines else None

    def _place(self) -> dict[str, Any]:
        return {"file": self.chance.choice(self._notes()).name, "location": [self._heading()]}

    def _heading(self) -> str:
        return self.chance.choice(["Likes", "Notes"])

    def _notes(self, *, inbox: bool = False) -> list[Path]:
        return sorted(self.bench.vault.glob("*.md" if inbox else "Note*.md"))

    def _new_name(self) -> Path:
        """From a few, so that a name comes to mean another note."""
        free = [path for letter in "ABCDEFGH" if not (path := self.bench.vault / f"Note {letter}.md").exists()]
        return self.chance.choice(free)


def _with_line(text: str, heading: str, line: str) -> str:
    return text.replace(f"## {heading}\n", f"## {heading}\n{line}")


def run_against_a_model(bench: Bench, steps: int, chance: random.Random) -> str:
    run = Run(bench, chance)
    try:
        for _ in range(steps):
            run.step()
            if bench.faults:
                break
    finally:
        run.close()
    kinds = ", ".join(f"{name.replace('_', ' ')} {count}" for name, count in sorted(run.tally.items()))
    return f"{kinds}; {run.undone} undos took effect"
