"""Every list that the code names is there, and none is left that nothing names."""

import re
import tomllib

from tests.conftest import ROOT

LISTS = ROOT / "notes_connector" / "text" / "lists"
SOURCE = "\n".join(
    path.read_text()
    for folder in ("notes_connector", "pi", "webhook", "scripts")
    for path in (ROOT / folder).rglob("*.py")
)
KEYS = {
    f"{path.relative_to(LISTS).with_suffix('').as_posix()}.{key}"
    for path in LISTS.rglob("*.toml")
    for key in tomllib.loads(path.read_text())
}


def test_every_list_that_is_named_exists():
    named = set(re.findall(r'\b(?:lexicon|word_set|entry)\("([\w/]+\.\w+)"\)', SOURCE))
    assert len(named) > 50
    assert named - KEYS == set()


def test_every_list_is_used():
    def is_used(key):
        file, _, name = key.partition(".")
        return re.search(f"[\"']{key}[\"']", SOURCE) or (f'f"{file}.{{' in SOURCE and f'"{name}"' in SOURCE)

    assert {key for key in KEYS if not is_used(key)} == set()
