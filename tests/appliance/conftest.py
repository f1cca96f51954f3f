import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from notes_connector.vault.workspace import Workspace
from tests.appliance.helpers import GIT_ENVIRONMENT, Laptop, git


@pytest.fixture(autouse=True)
def _offline(monkeypatch):
    for name, value in (GIT_ENVIRONMENT | {"HF_HUB_OFFLINE": "1"}).items():
        monkeypatch.setenv(name, value)


@pytest.fixture
def workspace(vault):
    with closing(Workspace.open()) as opened:
        yield opened


@pytest.fixture
def remote(tmp_path):
    git(tmp_path, "init", "--bare", "--initial-branch", "trunk", "remote.git")
    return tmp_path / "remote.git"


@pytest.fixture
def laptop(remote, tmp_path):
    return Laptop(remote, tmp_path / "laptop")


@pytest.fixture
def start(tmp_path):
    """Starts a subcommand in the background. `.log` is the path of its output."""
    started = []

    def start_one(*arguments):
        log = tmp_path / f"output-{len(started)}.log"
        with log.open("w") as output:
            command = [sys.executable, "-m", "pi", *map(str, arguments)]
            process = subprocess.Popen(command, cwd=Path(__file__).parents[2], stdout=output, stderr=output)
        process.log = log
        started.append(process)
        return process

    yield start_one
    for process in started:
        process.kill()
        process.wait()
