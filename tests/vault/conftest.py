import json

import pytest

from notes_connector.config.vault_settings import VaultSettings
from notes_connector.vault.vault import Vault


@pytest.fixture
def open_vault(vault, tmp_path):
    """open_vault(**settings) gives a refreshed Vault on the test's folder."""
    opened = []

    def open_one(**settings):
        opened.append(Vault(vault, VaultSettings(**settings), tmp_path / "cache"))
        opened[-1].refresh()
        return opened[-1]

    yield open_one
    for one in opened:
        one.close()


@pytest.fixture
def obsidian(write):
    """obsidian("app", key=value) saves one of Obsidian's settings files."""
    return lambda name, **settings: write(f".obsidian/{name}.json", json.dumps(settings))
