import fcntl
import os
import subprocess
from contextlib import closing

import pytest

from notes_connector.core.errors import NotesError, Unavailable
from notes_connector.core.services import Supervisor
from notes_connector.vault.workspace import Workspace
from notes_connector.vault.writer import atomic
from pi.upkeep.sync import schedule
from pi.upkeep.sync.git import GitLink
from pi.upkeep.sync.repository import Repository
from pi.upkeep.sync.schedule import SyncService
from tests.appliance.helpers import answers, git, notes_in, wait_for

TOM = "# Likes\n- Figs\n# Dislikes\n- Rain\n"


@pytest.fixture
def link(laptop, remote, vault, workspace):
    laptop.push(Tom=TOM, Other="Kept\n")
    git(vault, "clone", remote, ".")
    return GitLink(workspace)


def test_setup_proves_the_round_trip_and_the_daemon_keeps_it_up(laptop, remote, vault, cli, start):
    laptop.push(Tom=TOM)
    given = answers(sync__method="git", sync__url=remote, sync__edit="yes")
    setup = start("setup", "--yes", "--only", "sync", *given)
    probe = wait_for(lambda: next((file for file in laptop.pull() if file.startswith("Sync test")), None))
    laptop.push(**{probe.removesuffix(".md"): "- [x] Ticked\n"})
    assert setup.wait(120) == 0 and "round trip works" in setup.log.read_text()
    assert laptop.pull() == notes_in(vault) == {"Tom.md": TOM}

    start("serve", "--no-microphone")
    cli("apply", "-", stdin='{"type": "memory", "file": "Tom.md", "location": ["Likes"], "item": "Jazz"}')
    wait_for(lambda: "- Figs\n- Jazz\n" in laptop.pull()["Tom.md"])
    laptop.push(Yuki="- Tea\n")
    (vault / "Nudge.md").write_text("A change here starts the next round early.\n")
    wait_for((vault / "Yuki.md").exists)


def test_bullets_added_on_both_sides_all_stay(link, laptop, vault, write):
    laptop.push(Tom=TOM.replace("- Figs\n", "- Figs\n- Opera\n"), Inbox="- From the laptop\n")
    write("Tom.md", TOM.replace("- Figs\n", "- Figs\n- Jazz\n"))
    write("Inbox.md", "- From the Pi\n")
    write(".inmynotes-abc-0.tmp", "half")
    link.exchange()
    assert laptop.pull() == notes_in(vault)
    assert notes_in(vault) == {
        "Tom.md": TOM.replace("- Figs\n", "- Figs\n- Opera\n- Jazz\n"),
        "Inbox.md": "- From the laptop\n- From the Pi\n",
        "Other.md": "Kept\n",
    }
    assert not git(vault, "status", "--porcelain") and not list(laptop.folder.glob(".inmynotes*"))
    assert "all is sent" in link.examine()


def test_a_real_clash_makes_a_conflict_copy_and_no_markers(link, laptop, vault, write, workspace):
    theirs, ours = TOM.replace("Figs", "Dates"), TOM.replace("Figs", "Plums")
    laptop.push(Tom=theirs)
    write("Tom.md", ours)
    link.exchange()
    [(copy, original)] = workspace.vault.conflicts()
    assert laptop.pull() == notes_in(vault) == {original: theirs, copy: ours, "Other.md": "Kept\n"}


def test_a_fact_follows_a_renamed_note_and_outlives_a_deleted_one(link, laptop, vault, write):
    laptop.push(Tom=None, Thomas=TOM + "- Wasps\n", Other=None)
    write("Tom.md", TOM + "- Sleet\n")
    write("Other.md", "Kept\n- New\n")
    link.exchange()
    assert notes_in(vault) == {"Thomas.md": TOM + "- Wasps\n- Sleet\n", "Other.md": "Kept\n- New\n"}


def test_a_first_sync_of_two_different_copies_loses_neither(laptop, remote, vault, write, workspace):
    laptop.push(Tom=TOM, Same="Same\n")
    write("Tom.md", "Older\n")
    write("Same.md", "Same\n")
    git(vault, "init", "--initial-branch", "trunk")
    git(vault, "remote", "add", "origin", remote)
    GitLink(workspace).exchange()
    assert sorted(laptop.pull().values()) == [TOM, "Older\n", "Same\n"]


def test_a_power_cut_while_taking_changes_in_is_made_good(link, laptop, vault, write, monkeypatch):
    laptop.push(Other="Kept\nMore\n", Tom=TOM + "- Wasps\n", Yuki="New\n")
    write("Tom.md", TOM + "- Sleet\n").chmod(0o640)
    install = atomic.install
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):

        def cut(source, path, expected):
            if path.name == "Yuki.md":
                raise KeyboardInterrupt
            install(source, path, expected)

        patch.setattr(atomic, "install", cut)
        link.exchange()
    os.utime(write(".git/index.lock", ""), (0, 0))
    link.exchange()
    assert laptop.pull() == {"Other.md": "Kept\nMore\n", "Tom.md": TOM + "- Wasps\n- Sleet\n", "Yuki.md": "New\n"}
    assert (vault / "Tom.md").stat().st_mode & 0o777 == 0o640


def test_the_lock_is_free_while_the_network_is_used(link, laptop, vault, write, monkeypatch):
    attempt, locked = Repository.attempt, {}

    def watch(self, *arguments, **options):
        folder = os.open(vault, os.O_RDONLY)
        try:
            fcntl.flock(folder, fcntl.LOCK_EX | fcntl.LOCK_NB)
            locked[arguments[0]] = False
        except BlockingIOError:
            locked[arguments[0]] = True
        os.close(folder)
        if arguments[0] == "push" and not (laptop.folder / "Late.md").exists():
            laptop.push(Late="It got there first\n")
        return attempt(self, *arguments, **options)

    monkeypatch.setattr(Repository, "attempt", watch)
    write("Yuki.md", "New\n")
    link.exchange()
    assert [locked[step] for step in ("fetch", "push", "commit", "reset")] == [False, False, True, True]
    assert laptop.pull().keys() == notes_in(vault).keys() >= {"Late.md", "Yuki.md"}


def test_vanished_notes_are_not_sent_as_deletions(link, laptop, vault):
    link.exchange()
    for note in vault.glob("*.md"):
        note.unlink()
    with pytest.raises(Unavailable, match="vanished"):
        link.exchange()
    assert len(laptop.pull()) == 2


def test_a_persons_unfinished_merge_is_left_alone(link, laptop, vault, write):
    laptop.push(Tom="Theirs\n")
    write("Tom.md", "Ours\n")
    git(vault, "commit", "--all", "--message", "By hand")
    with pytest.raises(subprocess.CalledProcessError):
        git(vault, "pull", "--no-rebase")
    with pytest.raises(NotesError, match="middle of a merge"):
        link.exchange()
    assert laptop.pull()["Tom.md"] == "Theirs\n"


def test_a_remote_that_is_gone_is_reported_and_nothing_is_lost(link, remote, write):
    note = write("Yuki.md", "New\n")
    remote.rename(remote.with_name("moved.git"))
    for ask in (link.exchange, link.examine):
        with pytest.raises(Unavailable, match="origin"):
            ask()
    assert note.read_text() == "New\n"


def test_the_service_reports_an_outage_and_catches_up_after_it(link, laptop, remote, write, home, monkeypatch):
    monkeypatch.setattr(schedule, "LOOK_SECONDS", 0.05)
    (home / "config.toml").write_text("[sync]\nmethod = 'git'\ninterval_seconds = 1\n")
    away, supervisor = remote.rename(remote.with_name("moved.git")), Supervisor()
    write("Yuki.md", "New\n")
    with closing(Workspace.open()) as workspace:
        supervisor.start([SyncService(workspace)])
        try:
            wait_for(lambda: "can't fetch" in supervisor.health()["sync"].detail)
            away.rename(remote)
            wait_for(lambda: supervisor.health()["sync"].ok)
        finally:
            supervisor.stop(120)
    assert "Yuki.md" in laptop.pull()


def test_awkward_changes_leave_both_copies_alike_and_lose_no_line(link, laptop, vault, write):
    """A note that becomes a folder, clashing renames, a picture, a script, a link, and names that git must quote."""
    laptop.push(Plan="- a\n", Trip="- one\n- two\n- three\n- four\n")
    link.exchange()
    (laptop.folder / "Pic.png").write_bytes(b"\x00theirs")
    (laptop.folder / "Link").symlink_to("Tom.md")
    (laptop.folder / "run.sh").touch(0o755)
    (laptop.folder / "Plan.md").unlink()
    (laptop.folder / "Plan.md").mkdir()
    laptop.push(**{'Plan.md/Zoë "q"': "- b\n", "Trip": None, "Rome": "- one\n- two\n- three\n- four\n"})
    write("Pic.png", b"\x00ours")
    write("Plan.md", "- a\n- c\n")
    (vault / "Trip.md").rename(vault / "Roma.md")
    link.exchange()
    laptop.pull()
    assert not git(vault, "status", "--porcelain")
    assert git(vault, "rev-parse", "HEAD") == git(laptop.folder, "rev-parse", "HEAD")
    held = [path.read_bytes() for path in vault.rglob("*") if path.is_file() and ".git" not in path.parts]
    assert {b"\x00ours", b"\x00theirs", b"- a\n- c\n", b"- b\n", b"- one\n- two\n- three\n- four\n"} <= set(held)
