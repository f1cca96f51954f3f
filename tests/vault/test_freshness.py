import errno
import os
import random
import shutil
import time
from pathlib import Path

import pytest

from notes_connector.core.errors import Unavailable
from notes_connector.vault import catalog, inotify, listing
from tests.vault.seeing import names, view


def _no_watches_left(*_):
    raise OSError(errno.ENOSPC, "No space left on device")


@pytest.fixture(params=["events", "network mount", "watch limit"])
def watching(request, monkeypatch):
    if request.param == "network mount":
        monkeypatch.setattr(inotify, "is_remote", lambda _: True)
    elif request.param == "watch limit":
        monkeypatch.setattr(inotify.Inotify, "watch", _no_watches_left)
    return request.param == "events"


def test_what_happened_an_instant_ago_is_seen(watching, write, vault, open_vault):
    opened = open_vault()
    assert opened.is_watched == watching
    for change, expected in [
        (lambda: write("A/People/Tom.md", ""), ["Tom"]),
        (lambda: (vault / "A").rename(vault / "B"), ["Tom"]),
        (lambda: write("B/People/Yuki.md", ""), ["Tom", "Yuki"]),
        (lambda: (vault / "B/People/Tom.md").rename(vault / "B/People/Thomas.md"), ["Thomas", "Yuki"]),
        (lambda: (vault / "B/People/Yuki.md").unlink(), ["Thomas"]),
        (lambda: (vault / "B").rename(vault / ".trash"), []),
    ]:
        change()
        opened.refresh()
        assert names(opened) == expected
        assert all(view(opened).read(person.file) for person in view(opened).people())


def test_an_edit_that_keeps_size_and_time_is_read(watching, write, open_vault):
    path = write("Tom.md", "- 0")
    seen, status = view(open_vault()), path.stat()
    for digit in range(10):
        path.write_text(f"- {digit}")
        os.utime(path, ns=(status.st_atime_ns, status.st_mtime_ns))
        assert seen.read("Tom.md").text == f"- {digit}"


def test_polling_finds_an_edit_in_place(write, open_vault, monkeypatch):
    monkeypatch.setattr(inotify, "is_remote", lambda _: True)
    write("Tom.md", "")
    time.sleep(0.05)
    opened = open_vault()
    write("Tom.md", "#person")
    monkeypatch.setattr(listing, "POLL_SECONDS", 0)
    opened.refresh()
    assert names(opened) == ["Tom"]


def test_random_changes_leave_what_a_fresh_scan_finds(write, vault, open_vault):
    chance, opened = random.Random(7), open_vault()

    def anywhere():
        return "/".join(chance.choices(["a", "b", "People"], k=chance.randint(1, 3)))

    changes = [
        lambda: write(f"{anywhere()}/{chance.choice('XYZ')}.md", chance.choice(["", "#private", "aliases:: Q"])),
        lambda: write(f"{anywhere()}/{chance.choice('XYZ')}.md", "#person"),
        lambda: (vault / anywhere()).rename(vault / anywhere()),
        lambda: (vault / anywhere()).rename(vault / anywhere()),
        lambda: shutil.rmtree(vault / anywhere()),
    ]
    for _ in range(150):
        before, generation = opened.stamps(), opened.generation
        for change in chance.choices(changes, k=6):
            try:
                change()
            except OSError:
                continue
        opened.refresh()
        fresh = open_vault()
        fresh.close()
        assert opened.stamps() == fresh.stamps()
        assert (view(opened).people(), view(opened).titles()) == (view(fresh).people(), view(fresh).titles())
        if generation:
            assert opened.changed_since(generation) >= {file for file, _ in before.items() ^ fresh.stamps().items()}


def test_an_overflow_of_events_loses_nothing(write, open_vault):
    opened, busy = open_vault(), [write("a.md", ""), write("b.md", "")]
    for number in range(int(Path("/proc/sys/fs/inotify/max_queued_events").read_text()) + 10):
        os.utime(busy[number % 2])
    write("People/Tom.md", "")
    opened.refresh()
    assert names(opened) == ["Tom"] and opened.is_watched


def test_a_root_that_goes_and_comes_back_is_followed(write, vault, open_vault):
    write("People/Tom.md", "")
    opened = open_vault()
    vault.rename(vault.with_name("away"))
    with pytest.raises(Unavailable):
        opened.refresh()
    for name in ("Yuki", "Ana"):  # the second root may well get the first one's inode
        shutil.rmtree(vault, ignore_errors=True)
        write(f"People/{name}.md", "")
        opened.refresh()
        assert names(opened) == [name]


def test_a_refresh_looks_only_at_what_changed(write, open_vault, monkeypatch):
    write("People/Tom.md", "")
    write("Other.md", "")
    opened = open_vault()
    seen = view(opened)
    people, titles, other, generation = seen.people(), seen.titles(), seen.read("Other.md"), opened.generation
    monkeypatch.setattr(os, "scandir", lambda *_: pytest.fail("it scanned"))
    write("People/Tom.md", "- Figs")
    opened.refresh()
    monkeypatch.undo()
    assert opened.changed_since(generation) == {"People/Tom.md"}
    assert seen.people() is people and seen.titles() is titles and seen.read("Other.md") is other
    assert (opened.changed_since(opened.generation), opened.changed_since(0)) == (set(), None)


def test_a_cold_start_reads_only_changed_notes_and_survives_a_bad_cache(write, open_vault, monkeypatch, tmp_path):
    for number in range(40):
        write(f"People/P{number}.md", f"---\naliases: [Alias {number}]\n---\n")
    time.sleep(0.05)
    people = view(open_vault()).people()
    read, real = [], catalog.read_text
    monkeypatch.setattr(catalog, "read_text", lambda path: read.append(path.name) or real(path))
    write("People/P3.md", "---\naliases: [Alias 3]\n---\n- Figs")
    assert (view(open_vault()).people(), read) == (people, ["P3.md"])
    saved = (tmp_path / "cache/catalog.json").read_text()
    for damage in ("", saved[:500], "{}", saved.replace('.md",', '.md",null,')):
        (tmp_path / "cache/catalog.json").write_text(damage)
        assert view(open_vault()).people() == people


@pytest.mark.parametrize(("root", "remote"), [("/home/a", False), ("/mnt/my nas/v", True), ("/mnt", True)])
def test_a_network_mount_is_recognised(tmp_path, root, remote):
    mounts = tmp_path / "mounts"
    mounts.write_text("/dev/a / ext4 rw 0 0\nnas:/v /mnt/my\\040nas nfs4 rw 0 0\n")
    assert inotify.is_remote(Path(root), mounts) == remote
