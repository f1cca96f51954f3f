"""Privacy holds, under a running service, whatever happens to the config or the folders."""

import shutil
from contextlib import closing

import pytest

from notes_connector.core.messages import Role
from notes_connector.vault.workspace import Workspace

SHARED = {"People/Tom.md", "Shopping List.md"}
PUBLIC = SHARED | {"House/Boiler.md", "House/Roof.md"}


@pytest.fixture
def workspace(home, write):
    (home / "config.toml").write_text('private_folders = ["Diary", "Secrets"]\n')
    for file in (*PUBLIC, "Diary/May.md", "Diary/2030/June.md", "Secrets.md"):
        write(file, f"- About {file}\n## Health\n- Gout\n")
    with closing(Workspace.open()) as opened:
        assert heard(opened) == PUBLIC
        yield opened


def heard(workspace):
    workspace.vault.refresh()
    room = workspace.view(Role.ROOM)
    readable = {file for file in workspace.vault.stamps() if room.read(file)}
    assert {file for files in room.titles().values() for file in files} == readable
    return readable


def alerts(workspace):
    return workspace.journal.database.read("SELECT key FROM outbox WHERE notice IS NOT NULL")


def test_a_renamed_folder_or_note_is_followed_again_and_again(vault, write, workspace):
    (vault / "Diary").rename(vault / "House/Days")
    (vault / "Secrets.md").rename(vault / "Misc.md")
    assert heard(workspace) == PUBLIC
    write("House/Days/July.md", "New")
    shutil.copytree(vault / "House/Days", vault / "Log")
    shutil.rmtree(vault / "House/Days")
    with closing(Workspace.open()) as restarted:
        assert heard(restarted) == PUBLIC
    assert heard(workspace) == PUBLIC and not alerts(workspace)


def test_a_rename_that_sync_makes_note_by_note_shows_nothing(vault, workspace):
    (vault / "Days/2030").mkdir(parents=True)
    for file in ("May.md", "2030/June.md"):
        (vault / "Diary" / file).rename(vault / "Days" / file)
        assert heard(workspace) == PUBLIC


def test_a_note_that_is_moved_in_among_public_ones_is_public(vault, workspace):
    (vault / "Diary/May.md").rename(vault / "House/May.md")
    assert heard(workspace) == PUBLIC | {"House/May.md"}


def test_a_folder_that_cannot_be_followed_closes_the_rest_until_the_config_is_mended(home, vault, write, workspace):
    shutil.rmtree(vault / "Diary")
    write("Days/Spring.md", "Rewritten")
    assert heard(workspace) == SHARED and len(alerts(workspace)) == 1
    assert workspace.view(Role.TRUSTED).read("House/Roof.md")
    (home / "config.toml").write_text('private_folders = ["Days", "Secrets"]\n')
    assert heard(workspace) == PUBLIC and not alerts(workspace)


@pytest.mark.parametrize("config", [None, "", "# all gone\n", "private_folders = ["])
def test_a_lost_config_closes_the_rest(home, workspace, config):
    (home / "config.toml").unlink()
    if config is not None:
        (home / "config.toml").write_text(config)
    assert heard(workspace) == SHARED and alerts(workspace)
    if config != "private_folders = [":
        with closing(Workspace.open()) as restarted:
            assert heard(restarted) == SHARED


def test_a_change_to_a_whole_config_holds_at_once(home, workspace):
    (home / "config.toml").write_text('private_folders = ["House"]\nprivate_headings = ["Health"]\n')
    assert heard(workspace) == SHARED | {"Diary/May.md", "Diary/2030/June.md", "Secrets.md"}
    assert "Gout" not in workspace.view(Role.ROOM).read("People/Tom.md").text
