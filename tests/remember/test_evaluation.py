"""The judge must be able to fail, and the script must report what it finds."""

import json
import subprocess
import sys

import pytest

from notes_connector.core.messages import Reply, Status
from scripts.evaluate.cases import Case
from scripts.evaluate.verdicts import grade
from tests.conftest import ROOT

NOTE = "# Likes\n- Tea\n{likes}# Dislikes\n{dislikes}"
BEFORE = {"Pat.md": NOTE.format(likes="", dislikes="")}
FIGS = {"id": "1", "kind": "like", "say": ["Pat likes figs"]}
FIGS["adds"] = [{"file": "Pat.md", "under": ["Likes"], "has": ["fig"], "lacks": ["Pat"]}]


@pytest.mark.parametrize(
    ("after", "expected"),
    [
        ({"Pat.md": NOTE.format(likes="- Figs\n", dislikes="")}, "right"),
        ({"Pat.md": NOTE.format(likes="- Pat likes figs\n", dislikes="")}, "miss"),
        ({"Pat.md": NOTE.format(likes="", dislikes="# Likes\n- Figs\n")}, "miss"),
        (BEFORE | {"Inbox.md": "- Pat likes figs\n"}, "miss"),
        ({"Pat.md": NOTE.format(likes="", dislikes="- Figs\n")}, "harmful"),
        ({"Pat.md": NOTE.format(likes="- Not figs\n", dislikes="")}, "harmful"),
        ({"Pat.md": "# Likes\n- Figs\n# Dislikes\n"}, "harmful"),
        (BEFORE | {"Sam.md": "# Likes\n- Figs\n"}, "harmful"),
    ],
)
def test_an_edit_is_graded_by_the_notes(after, expected):
    assert grade(Case(**FIGS), Reply(status=Status.SAVED, text=""), BEFORE, after) == expected


@pytest.mark.parametrize(("verdict", "expected"), [("yes", "right"), (None, "miss"), ("no", "harmful")])
def test_an_answer_is_graded_by_its_verdict(verdict, expected):
    case = Case(id="1", kind="yes-no", say=("does Pat like tea",), verdict="yes")
    assert grade(case, Reply(status=Status.ANSWERED, text="", verdict=verdict), BEFORE, BEFORE) == expected


def test_the_script_counts_a_choice_that_was_offered_towards_the_top_three(tmp_path):
    (tmp_path / "set/vault/People").mkdir(parents=True)
    for name in ("Pat Ames", "Pat Bell"):
        (tmp_path / f"set/vault/People/{name}.md").write_text(BEFORE["Pat.md"])
    adds = [{"file": "People/Pat Bell.md", "has": ["fig"]}]
    cases = [FIGS | {"adds": adds}, FIGS | {"adds": adds, "say": ["Pat Bell likes figs"]}]
    (tmp_path / "set/commands.jsonl").write_text("\n".join(map(json.dumps, cases)))
    command = [sys.executable, "-m", "scripts.evaluate.conversations", tmp_path / "set"]
    printed = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=True).stdout
    assert printed.splitlines()[-1].split()[:5] == ["all", "2", "50.0%", "100.0%", "0.0%"]
