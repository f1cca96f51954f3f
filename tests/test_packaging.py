"""The wheel works on its own, away from the checkout."""

import ast
import os
import re
import subprocess
import sys
import sysconfig
import tomllib
import zipfile
from collections import Counter
from importlib import import_module

import pytest
from hatchling.builders.wheel import WheelBuilder

from notes_connector import api
from tests.conftest import ROOT


@pytest.fixture(scope="module")
def unpacked(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    (wheel,) = WheelBuilder(str(ROOT)).build(directory=str(folder), versions=["standard"])
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall(folder / "site")
    return folder / "site"


def test_the_wheel_does_the_job_from_any_folder(unpacked, tmp_path, vault):
    # -S leaves out the editable install, so that only the wheel can supply our packages.
    environment = os.environ | {"PYTHONPATH": os.pathsep.join([str(unpacked), sysconfig.get_path("purelib")])}
    command = [sys.executable, "-S", "-m", "pi", "say", "Abeera likes swiss cheese"]
    subprocess.run(command, cwd=tmp_path, env=environment, check=True)
    assert "### Food\n- Swiss cheese\n" in (vault / "People/Abeera.md").read_text()
    assert {path.name for path in unpacked.glob("*[!o]")} == {"notes_connector", "webhook", "pi"}


def test_the_trained_models_fit_in_45_mb():
    assert sum(path.stat().st_size for path in (ROOT / "models").rglob("*") if path.is_file()) <= 45_000_000


def test_no_two_python_files_share_a_name():
    folders = ("notes_connector", "webhook", "pi", "scripts", "tests")
    names = Counter(path.name for folder in folders for path in (ROOT / folder).rglob("*.py"))
    assert {name for name, count in names.items() if count > 1} <= {"__init__.py", "__main__.py", "conftest.py"}


def test_the_facade_loads_the_names_that_it_declares():
    statements = ast.parse((ROOT / "notes_connector/api.py").read_text()).body
    declared = next(statement for statement in statements if isinstance(statement, ast.If)).body
    homes = {name.name: line.module for line in declared for name in line.names}
    assert set(homes) == {name for names in api.NAMES_BY_HOME.values() for name in names.split()}
    assert all(getattr(api, name) is getattr(import_module(home), name) for name, home in homes.items())


def test_every_dependency_is_pinned():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    pinned = set(re.findall(r"^([\w-]+)==", (ROOT / "requirements.txt").read_text(), re.MULTILINE))
    assert {re.match(r"[\w-]+", wanted)[0] for wanted in project["dependencies"]} <= pinned, "run scripts/lock"
