import subprocess
import sys

from tests.conftest import ROOT


def test_no_fault_loses_doubles_or_tears_a_fact():
    run = subprocess.run(
        [sys.executable, "-m", "scripts.evaluate.faults", "--short"], cwd=ROOT, capture_output=True, text=True
    )
    assert run.returncode == 0, run.stdout + run.stderr
    assert run.stdout.count("; 0 faults") == 6
