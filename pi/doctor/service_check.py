"""That the daemon runs, and what it says of its own parts."""

import time
from collections.abc import Iterator

from notes_connector.api import Workspace
from pi.doctor.findings import Finding, failure, ok, warning
from pi.upkeep.alerts import DAEMON_STORE, LOOK_SECONDS, VAULT
from pi.upkeep.instance import is_serving
from pi.upkeep.systemd import UNIT, other_service_user, sandbox_remedy, unit_state

REPORT_SECONDS = LOOK_SECONDS + 20
_LOG = f"`journalctl -u {UNIT}` has its log."


def check(workspace: Workspace) -> Iterator[Finding]:
    if is_serving(workspace):
        yield from _own_report(workspace)
    elif (state := unit_state(UNIT)) is None:
        yield warning("Nothing is listening.", "Run `inmynotes serve`; on a Pi, `sudo scripts/install-pi`.")
    elif user := other_service_user():
        text = f"The service runs as {user}, whose settings and vault these are not."
        yield failure(text, f"Run `sudo -u {user} inmynotes doctor`.")
    elif state == "active":
        yield failure("The service runs on another vault.", f"Run `sudo systemctl restart {UNIT}`.")
    else:
        yield failure(f"The service is {state}.", f"Run `sudo systemctl start {UNIT}`. {_LOG}")


def _own_report(workspace: Workspace) -> Iterator[Finding]:
    """Waits for it, if the daemon has only just started."""
    store, deadline = workspace.journal.store(DAEMON_STORE), time.monotonic() + REPORT_SECONDS
    while (failing := store.get("failing")) is None:
        if time.monotonic() > deadline:
            yield warning("It is running, but hasn't reported on its parts.", f"Check again in a minute. {_LOG}")
            return
        time.sleep(0.2)
    for name, why in failing.items():
        if name == VAULT and (remedy := sandbox_remedy(workspace.vault.root)):
            yield failure(f"The service's sandbox keeps it from writing to {workspace.vault.root}.", remedy)
        else:
            yield failure(f"In the running service, {name} fails: {why}", _LOG)
    if not failing:
        yield ok("It is running.")
