"""What `scripts/run` and an unattended `setup` print."""

import os
import subprocess
from pathlib import Path

import pytest

RUN = Path(__file__).parents[2] / "scripts" / "run"
PYTHON = """#!/bin/sh
case "$*" in *"pip install"*) for n in $(seq 60); do echo "Collecting package$n"; done; exit $PIP_STATUS ;; esac
"""


@pytest.mark.parametrize("status", [0, 1])
def test_the_log_of_pip_is_shown_only_if_it_fails(tmp_path, status):
    (tmp_path / "bin").mkdir()
    for name, text in {"python": PYTHON, "inmynotes": '#!/bin/sh\necho "$@"\n'}.items():
        (tmp_path / "bin" / name).write_text(text)
        (tmp_path / "bin" / name).chmod(0o755)
    environment = os.environ | {"INMYNOTES_VENV": str(tmp_path), "PIP_STATUS": str(status)}
    done = subprocess.run([RUN, "history"], env=environment, capture_output=True, text=True)
    assert (done.returncode, done.stdout) == ((1, "") if status else (0, "history\n"))
    assert "minutes...." in done.stderr
    assert done.stderr.count("\n") == (62 if status else 1)


def test_unattended_setup_says_how_to_add_a_way_in(cli):
    assert "None was asked for" in cli("setup", "--yes", "--only", "doors").stdout
