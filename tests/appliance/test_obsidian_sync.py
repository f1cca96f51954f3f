"""Obsidian Sync needs a paid account, so a script stands in for its client."""

import pytest

from notes_connector.config.home import Home
from notes_connector.config.settings import update_settings
from tests.appliance.helpers import answers

CLIENT = """#!/bin/sh
here=$(dirname "$0")
case $1 in
    sync-list-local) cat "$here/attached" ;;
    sync-config) echo "$@" > "$here/configured" ;;
    sync-setup) echo "  Path: $PWD" > "$here/attached" ;;
    sync | sync-list-remote)
        if [ -e "$here/lapsed" ]; then echo "Your subscription has ended" >&2; exit 1; fi
        ls >> "$here/sent" ;;
esac
"""


@pytest.fixture
def client(tmp_path, vault):
    program = tmp_path / "ob"
    program.write_text(CLIENT)
    program.chmod(0o755)
    update_settings(Home.find(), {"sync.obsidian_program": str(program)})
    return program


def test_setup_attaches_the_vault_and_doctor_notices_a_lapse(client, cli, tmp_path):
    unattended = cli("setup", "--yes", "--only", "sync", *answers(sync__method="obsidian"))
    assert unattended.returncode == 1 and "ob sync-setup" in unattended.stdout
    done = cli("setup", "--only", "sync", stdin="obsidian\nMy vault\nn\n")
    assert done.returncode == 0 and "wasn't tested" in done.stdout
    assert "Sync test" in (tmp_path / "sent").read_text()
    _, _, settings, _, kinds = (tmp_path / "configured").read_text().split()
    assert {"app", "core-plugin-data", "community-plugin-data"} <= set(settings.split(",")) and "unsupported" in kinds
    assert cli("doctor", "--only", "sync").returncode == 0
    (tmp_path / "lapsed").touch()
    lapsed = cli("doctor", "--only", "sync")
    assert lapsed.returncode == 1 and "subscription has ended" in lapsed.stdout
