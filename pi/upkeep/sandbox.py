"""The drop-in that lets the service write to its vault. Run as a module, it prints that for the installer."""

import sys
from pathlib import Path

from notes_connector.api import find_vault
from notes_connector.config.home import Home
from notes_connector.config.settings import load_settings
from notes_connector.core.errors import NotesError
from pi.upkeep.systemd import UNIT

DROP_IN = f"/etc/systemd/system/{UNIT}.service.d/20-vault.conf"


def vault_drop_in(vault: Path) -> str:
    if not str(vault).isprintable():
        raise NotesError(f"The service can't be given the folder {str(vault)!r}.", "Give the vault a plainer name.")
    quoted = str(vault).replace("\\", "\\\\").replace('"', '\\"').replace("%", "%%")
    return f'# Written by install-pi and `inmynotes setup`.\n[Service]\nReadWritePaths="-{quoted}"\n'


if __name__ == "__main__":
    try:
        home = Home.find()
        print(vault_drop_in(find_vault(None, home, load_settings(home))), end="")
    except NotesError as error:
        sys.exit(str(error))
