"""Every test gets its own home and vault. Only the downloaded models are shared."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from notes_connector.core.downloads import models_folder

ROOT = Path(__file__).parent.parent
MODELS = models_folder()


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """The folder that INMYNOTES_HOME names; write config.toml there."""
    for name in [name for name in os.environ if name.startswith(("INMYNOTES_", "OPENAI_"))]:
        monkeypatch.delenv(name)
    folder = tmp_path / "home"
    folder.mkdir()
    monkeypatch.setenv("INMYNOTES_HOME", str(folder))
    monkeypatch.setenv("INMYNOTES_MODELS", str(MODELS))
    return folder


@pytest.fixture
def vault(tmp_path, monkeypatch):
    """The empty folder that INMYNOTES_VAULT names."""
    folder = tmp_path / "vault"
    folder.mkdir()
    monkeypatch.setenv("INMYNOTES_VAULT", str(folder))
    return folder


@pytest.fixture
def write(vault):
    """write("People/Tom.md", text) saves a note as another program would."""

    def write_note(file, content):
        path = vault / file
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return write_note


@pytest.fixture
def open_pipeline(vault):
    """Opens a pipeline on the config as it is by then, and closes it after the test."""
    from notes_connector.pipeline.pipeline import Pipeline
    from notes_connector.vault.workspace import Workspace

    opened = []

    def open_one():
        opened.append(Pipeline(Workspace.open()))
        return opened[-1]

    yield open_one
    for one in opened:
        one.close()


@pytest.fixture
def pipeline(open_pipeline):
    return open_pipeline()


@pytest.fixture
def say(pipeline):
    """say("Tom likes figs", sender=...) gives the Reply."""
    from notes_connector.core.messages import Command

    return lambda text, **fields: pipeline.handle(Command(text=text, **fields))


@pytest.fixture
def apply(pipeline):
    """apply(person="Tom", item="Figs") gives the Reply. A dict before them holds other fields of the Command."""
    from notes_connector.core.messages import Command

    def apply_plan(fields=None, /, **plan):
        return pipeline.handle(Command(plans=({"type": "memory"} | plan,), **(fields or {})))

    return apply_plan


@pytest.fixture
def cli():
    """Runs the command line in a process of its own. With --json, `.replies` holds its parsed lines."""

    def run(*arguments, stdin=""):
        command = [sys.executable, "-m", "pi", *map(str, arguments)]
        done = subprocess.run(command, input=stdin, capture_output=True, text=True, cwd=ROOT, timeout=300)
        assert "Traceback" not in done.stderr, done.stderr
        done.replies = [json.loads(line) for line in done.stdout.splitlines()] if "--json" in arguments else []
        return done

    return run


@pytest.fixture(scope="session")
def public_data():
    """The folder of public data sets, which isn't part of the project."""
    folder = ROOT.parent / "shared" / "data"
    if not folder.is_dir():
        pytest.skip(f"the public data sets are not at {folder}")
    return folder
