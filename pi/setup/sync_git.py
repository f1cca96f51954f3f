"""Makes the vault a git repository with a remote that it can reach unattended."""

import re
import subprocess
from pathlib import Path

from notes_connector.core.errors import NotesError
from pi.setup.guide import Guide
from pi.upkeep.logs import without_credentials
from pi.upkeep.sync.git import EXAMINE_SECONDS
from pi.upkeep.sync.programs import complaint
from pi.upkeep.sync.repository import Repository

_SSH_ADDRESS = re.compile(r"ssh://|[\w.-]+@[\w.-]+:")


def connect(guide: Guide) -> None:
    root, remote = guide.workspace.vault.root, guide.settings.sync.git_remote
    repository = Repository(root)
    is_repository = (root / ".git").exists()
    present = repository.setting(f"remote.{remote}.url") if is_repository else ""
    shown = without_credentials(present) if present.startswith("http") else present
    address = guide.ask("sync.url", "The address of the repository, which should be private", shown or None)
    address = present if address == shown else address
    listing = _reach(guide, repository, address)
    if not is_repository:
        repository.output("init", "--quiet", "--initial-branch", _main_branch(listing))
    if address != present:
        repository.output("remote", "set-url" if present else "add", "--", remote, address)


def _reach(guide: Guide, repository: Repository, address: str) -> str:
    """What the remote holds, asked as the service will ask: with no terminal."""
    asking = ("ls-remote", "--symref", "--", address)
    done = repository.attempt(*asking, timeout=EXAMINE_SECONDS)
    if done.returncode and not guide.unattended and _SSH_ADDRESS.match(address):
        _offer_key(guide)
        subprocess.run(["git", *asking], stdout=subprocess.DEVNULL, check=False)  # ssh asks about the host's key
        done = repository.attempt(*asking, timeout=EXAMINE_SECONDS)
    if done.returncode:
        raise NotesError(
            f"git can't reach that repository: {complaint(done)}.",
            "Check the address. It must work without a password: use an SSH key that has no passphrase.",
        )
    return done.stdout.decode(errors="replace")


def _offer_key(guide: Guide) -> None:
    key = Path.home() / ".ssh" / "id_ed25519"
    if not key.exists() and guide.confirm("sync.key", "Make an SSH key for this machine?", default=True):
        key.parent.mkdir(mode=0o700, exist_ok=True)
        subprocess.run(["ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", key], check=False)
    if (public := key.with_suffix(".pub")).exists():
        guide.say(f"Add this to the repository as a deploy key that may write:\n{public.read_text().strip()}")
        guide.ask("sync.key_added", "Press Enter when that is done", "")


def _main_branch(listing: str) -> str:
    found = re.search(r"^ref: refs/heads/(\S+)\tHEAD", listing, re.MULTILINE) or re.search(
        r"\trefs/heads/(\S+)", listing
    )
    return found[1] if found else "main"
