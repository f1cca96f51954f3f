"""The git program, run in the vault."""

import os
import subprocess
import time
from functools import cached_property
from pathlib import Path

from notes_connector.core.errors import NotesError
from pi.upkeep.sync.programs import TIMEOUT_SECONDS, complaint, run_program

OLDEST_GIT = (2, 38)  # for a merge that leaves the working files alone
STALE_LOCK_SECONDS = 300
_OPTIONS = {
    "core.fsync": "all",  # or a power cut leaves empty objects
    "core.hooksPath": os.devnull,  # a hook could stall or reformat under the writer's lock
    "commit.gpgSign": "false",
    "gc.auto": "0",
    "maintenance.auto": "false",
    "http.lowSpeedLimit": "100",
    "http.lowSpeedTime": "60",
}
_KEPT_VARIABLES = ("GIT_SSH", "GIT_CONFIG_", "GIT_SSL_", "GIT_ASKPASS")
_UNFINISHED = ("MERGE_HEAD", "CHERRY_PICK_HEAD", "REVERT_HEAD", "rebase-merge", "rebase-apply")
_SIGNATURE = {
    f"GIT_{role}_{part}": value
    for role in ("AUTHOR", "COMMITTER")
    for part, value in (("NAME", "In My Notes"), ("EMAIL", "inmynotes@localhost"))
}


class Repository:
    def __init__(self, root: Path) -> None:
        self.root = root

    def attempt(
        self, *arguments: str, feed: bytes = b"", index: Path | None = None, timeout: float = TIMEOUT_SECONDS
    ) -> subprocess.CompletedProcess[bytes]:
        options = [word for name, value in _OPTIONS.items() for word in ("-c", f"{name}={value}")]
        environment = {n: v for n, v in os.environ.items() if not n.startswith("GIT_") or n.startswith(_KEPT_VARIABLES)}
        environment |= _SIGNATURE | {"GIT_TERMINAL_PROMPT": "0", "GIT_CEILING_DIRECTORIES": str(self.root.parent)}
        environment |= {"LC_ALL": "C"} | ({"GIT_INDEX_FILE": str(index)} if index else {})
        return run_program(["git", *options, *arguments], self.root, environment, feed=feed, timeout=timeout)

    def output(self, *arguments: str, feed: bytes = b"", index: Path | None = None) -> bytes:
        done = self.attempt(*arguments, feed=feed, index=index)
        if done.returncode:
            raise NotesError(f"git {arguments[0]} failed: {complaint(done)}.", f"Run `git status` in {self.root}.")
        return done.stdout

    def text(self, *arguments: str, feed: bytes = b"", index: Path | None = None) -> str:
        return os.fsdecode(self.output(*arguments, feed=feed, index=index)).strip()

    def holds(self, *arguments: str) -> bool:
        return self.attempt(*arguments).returncode == 0

    def resolve(self, name: str) -> str | None:
        return self.attempt("rev-parse", "--quiet", "--verify", name).stdout.decode().strip() or None

    def setting(self, name: str) -> str:
        return os.fsdecode(self.attempt("config", "--get", name).stdout).strip()

    @cached_property
    def folder(self) -> Path:
        version = self.text("version").split()[2].split(".")
        if (int(version[0]), int(version[1])) < OLDEST_GIT:
            raise NotesError("This git is too old to merge safely.", "Install git 2.38 or newer.")
        if not (self.root / ".git").exists():
            raise NotesError(f"{self.root} isn't the top of a git repository.", "Run `inmynotes setup --only sync`.")
        return Path(self.text("rev-parse", "--absolute-git-dir"))

    def branch(self) -> str:
        """Refuses while a person's own git work is half done, since their notes may hold conflict markers."""
        unfinished = any((self.folder / name).exists() for name in _UNFINISHED) or self.output("ls-files", "--unmerged")
        if unfinished or not self.holds("symbolic-ref", "--quiet", "HEAD"):
            raise NotesError("The vault is in the middle of a merge, or on no branch.", "Finish or abort that in git.")
        return self.text("symbolic-ref", "HEAD").removeprefix("refs/heads/")

    def clear_stale_locks(self) -> None:
        """A power cut leaves them, and git then refuses for ever."""
        for lock in (*self.folder.glob("*.lock"), *self.folder.glob("refs/**/*.lock")):
            if abs(time.time() - lock.stat().st_mtime) > STALE_LOCK_SECONDS:
                lock.unlink()
