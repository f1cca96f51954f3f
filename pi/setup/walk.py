"""Runs the steps of setup. One that fails can be tried again, and doesn't stop the rest."""

import os
from collections.abc import Sequence
from contextlib import nullcontext
from importlib import import_module

from notes_connector.core.errors import NotesError
from pi.setup.guide import Guide
from pi.setup.service import open_vault_to_service, service_paused
from pi.setup.steps import STEPS
from pi.upkeep.instance import is_serving
from pi.upkeep.systemd import UNIT, other_service_user, sandbox_remedy, unit_state


def walk(guide: Guide, steps: Sequence[str]) -> bool:
    """Whether all went well."""
    failed = []
    if user := other_service_user():
        guide.warn(f"The service runs as {user}, and won't see these settings. For it: sudo -u {user} inmynotes setup")
    with nullcontext() if guide.unattended else service_paused(guide):
        for step in steps:
            guide.console.rule(STEPS[step], align="left")
            if not _succeeds(guide, step):
                failed.append(step)
                if step == "vault":
                    return False  # the rest would be set up for the wrong one
            elif step == "vault" and not _is_installing():
                open_vault_to_service(guide)
        guide.console.rule()
        _sum_up(guide, failed)
    return not (failed or guide.unused_answers)


def _succeeds(guide: Guide, step: str) -> bool:
    while True:
        try:
            import_module(f"pi.setup.{step}_step").run(guide)
            return True
        except (NotesError, OSError) as error:
            guide.warn(str(error))
        if guide.unattended or not guide.confirm("retry", "Try this step again?", default=False):
            return False


def _sum_up(guide: Guide, failed: list[str]) -> None:
    workspace = guide.workspace
    if guide.unused_answers:
        guide.warn(f"No question took these answers: {', '.join(guide.unused_answers)}. Check their spelling.")
    if workspace.is_starter:
        guide.warn(f"You are on the starter vault, {workspace.vault.root}. Obsidian doesn't see what is saved there.")
    is_ours = not other_service_user()
    if is_ours and not _is_installing() and (remedy := sandbox_remedy(workspace.vault.root)):
        guide.warn(f"The service's sandbox keeps it from writing to {workspace.vault.root}. {remedy}")
    if is_serving(workspace) or (is_ours and unit_state(UNIT) == "active"):  # it may be on the vault it had before
        guide.warn("The running service has the old settings: `sudo systemctl restart inmynotes` gives it these.")
    if failed:
        guide.warn(f"Not finished. When you are ready: inmynotes setup --only {','.join(failed)}")
    else:
        guide.say(f"The settings are in {guide.home.config_file}. `inmynotes doctor` checks every part.")


def _is_installing() -> bool:
    """The installer is root already, and opens the vault to the service itself."""
    return "INMYNOTES_INSTALLING" in os.environ
