import stat

import pytest

from notes_connector.config.home import Home
from notes_connector.config.secrets import Secrets
from notes_connector.config.settings import load_settings, update_settings
from notes_connector.core.errors import NotesError
from notes_connector.vault.workspace import find_vault

CLEAN = 'vault = "~/My Notes"\ninbox = "In.md"\n\n[llm]\nmode = "unsure"\n'


def load(home, content):
    (home / "config.toml").write_bytes(content if isinstance(content, bytes) else content.encode())
    return load_settings(Home.find())


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r", 1),
        CLEAN.replace("vault", "Vault").replace("llm", "LLM").replace("mode", "MODE"),
    ],
)
def test_a_config_reads_the_same_however_it_was_saved(home, saved):
    assert load(home, saved) == load(home, CLEAN)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ('vualt = "x"', '"vualt" is not a setting; the nearest is "vault"'),
        ('[llm]\nmoed = "off"', 'at llm: "moed" is not a setting; the nearest is "mode"'),
        ('[llm]\nmode = "on"', "at llm.mode"),
        ("vault = notes", "line 1"),
        ("version = 99\nfuture = 1", "newer"),
    ],
)
def test_a_bad_config_names_the_cause(home, content, message):
    with pytest.raises(NotesError, match=message):
        load(home, content)


def test_the_flag_beats_the_environment_which_beats_the_config(home, tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    settings = load(home, CLEAN)
    assert find_vault(None, Home.find(), settings) == tmp_path / "My Notes"
    monkeypatch.setenv("INMYNOTES_VAULT", "~/environment")
    assert find_vault(None, Home.find(), settings) == tmp_path / "environment"
    assert find_vault("~/flag", Home.find(), settings) == tmp_path / "flag"


def test_an_update_keeps_comments_and_spelling(home):
    load(home, '# Mine\n[LLM]\nMode = "off" # for now\n')
    update_settings(Home.find(), {"llm.mode": "always", "inbox": "In.md"})
    assert 'Mode = "always" # for now' in (home / "config.toml").read_text()
    assert load_settings(Home.find()).inbox == "In.md"


def test_secrets_are_for_the_user_alone(monkeypatch):
    secrets = Secrets(Home.find())
    secrets.set("key", 'a"b')
    assert (secrets.get("key"), stat.S_IMODE(secrets.path.stat().st_mode)) == ('a"b', 0o600)
    monkeypatch.setenv("INMYNOTES_KEY", "other")
    assert secrets.get("key") == "other"
