"""A scratch vault, the plans sent to it, and an audit of what they left."""

import json
import os
import re
import subprocess
import sys
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from typing import Any

NOTES = ("Ada.md", "Ben.md")
ORIGINAL = (
    "---\ntags: [person]  # kept\n---\n## Facts\n- first\n\n## Prose\n" + ("Words that must survive. " * 40 + "\n") * 10
)
_ADDED = re.compile(r"^(?:- (fact \d+)|(rival \d+))\n", re.MULTILINE)
INMYNOTES = (sys.executable, "-m", "pi")


class Bench:
    def __init__(self, folder: Path) -> None:
        self.vault = folder / "vault"
        self.home = folder / "home"
        self.faults: list[str] = []
        self.promised: set[str] = set()
        self._facts = 0
        self.vault.mkdir()
        self.lay_notes()

    def lay_notes(self) -> None:
        for note in NOTES:
            (self.vault / note).write_text(ORIGINAL)

    def new_plans(self, facts: int) -> list[dict[str, Any]]:
        """Each fact is added, and every other one then moves, which touches both notes."""
        plans: list[dict[str, Any]] = []
        for _ in range(facts):
            self._facts += 1
            fact = {"file": NOTES[0], "location": ["Facts"], "item": f"fact {self._facts}"}
            plans.append({"type": "memory", **fact})
            if self._facts % 2:
                plans.append({"type": "move", **fact, "to": {"file": NOTES[1], "location": ["Facts"]}})
        return plans

    def start_apply(self, facts: int, prepare: Callable[[], None] | None = None) -> "subprocess.Popen[str]":
        plans = self.home.parent / f"plans-{self._facts}.jsonl"
        plans.write_text("\n".join(map(json.dumps, self.new_plans(facts))))
        command = [*INMYNOTES, "apply", str(plans), "--json"]
        return subprocess.Popen(command, env=self._environment, stdout=subprocess.PIPE, text=True, preexec_fn=prepare)

    def take_replies(self, output: str) -> Counter[str]:
        """Note every fact that a reply said was saved, and count the statuses."""
        replies = [json.loads(line) for line in output.splitlines(keepends=True) if line.endswith("\n")]
        self.promised |= {reply["plans"][0]["item"] for reply in replies if reply["status"] == "saved"}
        return Counter(reply["status"] for reply in replies)

    def recover(self) -> None:
        command = [*INMYNOTES, "history", "--json", "--limit", "100000"]
        history = subprocess.run(command, env=self._environment, capture_output=True, text=True, check=True).stdout
        statuses = self.take_replies(history)
        # The duplicate check would hide a command that ran twice, so its reply counts as a fault too.
        self.faults += [f"{statuses[bad]} commands ended as {bad}" for bad in ("queued", "duplicate") if statuses[bad]]

    def check_untorn(self) -> None:
        torn = [note for note in NOTES if _ADDED.sub("", (self.vault / note).read_text()) != ORIGINAL]
        self.faults += [f"{note} is torn" for note in torn]

    def audit(self) -> None:
        self.check_untorn()
        text = "".join((self.vault / note).read_text() for note in NOTES)
        found = Counter(ours or theirs for ours, theirs in _ADDED.findall(text))
        self.faults += [f"{line} is lost" for line in self.promised - set(found)]
        self.faults += [f"{line} is doubled" for line, count in found.items() if count > 1]
        self.faults += [f"{path.name} was left behind" for path in self.vault.iterdir() if path.name not in NOTES]

    @property
    def _environment(self) -> dict[str, str]:
        return {**os.environ, "INMYNOTES_VAULT": str(self.vault), "INMYNOTES_HOME": str(self.home)}
