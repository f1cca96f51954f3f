"""Sync through a git remote. The writer's lock is held for local steps, and never while the network is used."""

from contextlib import suppress

from notes_connector.api import ChangedMeanwhile, Workspace
from notes_connector.core.errors import NotesError, Unavailable
from pi.upkeep.sync.checkout import check_out
from pi.upkeep.sync.merge import merge
from pi.upkeep.sync.programs import complaint
from pi.upkeep.sync.repository import Repository

ATTEMPTS = 3
EXAMINE_SECONDS = 30
_NO_SUCH_BRANCH = b"couldn't find remote ref"
_OVERTAKEN = (b"[rejected]", b"cannot lock ref", b"failed to update ref")
_NEVER_SYNCED = (".inmynotes-*.tmp", ".obsidian/workspace*.json", ".trash/", ".stversions/", ".stfolder")
_ACCESS = "Check the network, and that `git push` works in the vault without asking for a password."


class GitLink:
    def __init__(self, workspace: Workspace) -> None:
        self._writer = workspace.writer
        self._remote = workspace.settings.sync.git_remote
        self._repository = Repository(workspace.vault.root)

    def exchange(self) -> None:
        for _ in range(ATTEMPTS):
            with suppress(ChangedMeanwhile):
                theirs = self._fetch()
                ours = self._take_in(theirs)
                if ours in {None, theirs} or self._push():
                    return
        raise Unavailable("The notes kept changing while they were being synced.", "It will be tried again.")

    def examine(self) -> str:
        self._repository.branch()
        if not self._repository.resolve("HEAD"):
            raise NotesError("Nothing has been synced yet.", "Run `inmynotes setup --only sync`.")
        target = f"HEAD:refs/heads/{self._upstream()}"
        done = self._repository.attempt("push", "--dry-run", self._remote, target, timeout=EXAMINE_SECONDS)
        if done.returncode and b"[rejected]" not in done.stderr:
            raise Unavailable(f"git can't push to {self._remote}: {complaint(done)}.", _ACCESS)
        unsent = self._repository.resolve("HEAD") != self._repository.resolve(self._tracking())
        waiting = unsent or self._repository.output("--no-optional-locks", "status", "--porcelain")
        return f"git reaches {self._remote}, and {'some changes wait to be sent' if waiting else 'all is sent'}."

    def has_sent(self, file: str) -> bool:
        self._fetch()
        return self._repository.resolve(f"{self._tracking()}:{file}") is not None

    def _upstream(self) -> str:
        branch = self._repository.branch()
        return self._repository.setting(f"branch.{branch}.merge").removeprefix("refs/heads/") or branch

    def _tracking(self) -> str:
        return f"refs/remotes/{self._remote}/{self._upstream()}"

    def _fetch(self) -> str | None:
        """The remote's commit, or None if it has none yet."""
        self._repository.clear_stale_locks()
        tracking = self._tracking()
        refs = f"+refs/heads/{self._upstream()}:{tracking}"
        done = self._repository.attempt("fetch", "--quiet", "--no-write-fetch-head", self._remote, refs)
        if _NO_SUCH_BRANCH in done.stderr:
            return None
        if done.returncode:
            raise Unavailable(f"git can't fetch from {self._remote}: {complaint(done)}.", _ACCESS)
        return self._repository.resolve(tracking)

    def _take_in(self, theirs: str | None) -> str | None:
        """Commit what changed here, and merge what changed there. Gives our commit."""
        repository = self._repository
        self._exclude_local_files()
        self._writer.recover()  # half of an interrupted change must not be sent
        with self._writer.locked():
            self._writer.presence.require()  # nor an unmounted vault, as the deletion of every note
            repository.branch()
            repository.output("add", "--all")
            if not repository.holds("diff", "--cached", "--quiet"):
                repository.output("commit", "--quiet", "--message", "Update notes")
            ours = repository.resolve("HEAD")
            if theirs is None or (ours and repository.holds("merge-base", "--is-ancestor", theirs, ours)):
                return ours
            merged = merge(repository, ours, theirs) if ours else theirs
            with self._writer.presence.changing(creates=True, deletes=True):
                check_out(repository, ours, merged)
            return merged

    def _push(self) -> bool:
        """False if another device got there first."""
        done = self._repository.attempt("push", "--quiet", self._remote, f"HEAD:refs/heads/{self._upstream()}")
        if done.returncode == 0:
            self._repository.attempt("-c", "gc.auto=2000", "-c", "gc.autoDetach=false", "gc", "--auto", "--quiet")
        elif not any(sign in done.stderr for sign in _OVERTAKEN):
            raise Unavailable(f"git can't push to {self._remote}: {complaint(done)}.", _ACCESS)
        return done.returncode == 0

    def _exclude_local_files(self) -> None:
        path = self._repository.root / self._repository.text("rev-parse", "--git-path", "info/exclude")
        listed = path.read_bytes().splitlines() if path.exists() else []
        if missing := [pattern for pattern in map(str.encode, _NEVER_SYNCED) if pattern not in listed]:
            path.parent.mkdir(exist_ok=True)
            path.write_bytes(b"\n".join([*listed, *missing, b""]))
