"""One vault with its settings, journal and writer."""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from notes_connector.config.home import Home
from notes_connector.config.secrets import Secrets
from notes_connector.config.settings import Settings, load_settings
from notes_connector.core.errors import NotesError
from notes_connector.core.messages import Role
from notes_connector.core.rights import Rights, rights_of
from notes_connector.journal.journal import Journal
from notes_connector.vault.private_folders import PrivateFolders
from notes_connector.vault.vault import Vault
from notes_connector.vault.view import View
from notes_connector.vault.writer.writer import Writer

PathLike = str | os.PathLike[str]


def find_vault(given: PathLike | None, home: Home, settings: Settings) -> Path:
    """From the flag, else the environment, else the config, else the starter vault."""
    if chosen := given or os.environ.get("INMYNOTES_VAULT"):
        return Path(chosen).expanduser().resolve()
    if settings.vault:
        return (home.config / Path(settings.vault).expanduser()).resolve()
    return home.starter_vault.resolve()


@dataclass(frozen=True)
class Workspace:
    settings: Settings
    home: Home
    secrets: Secrets
    vault: Vault
    journal: Journal
    writer: Writer

    @classmethod
    def open(cls, vault: PathLike | None = None, home: PathLike | None = None) -> Self:
        found = Home.find(home)
        settings = load_settings(found)
        root = find_vault(vault, found, settings)
        opened = Vault(root, settings, found.cache_folder(root))
        try:
            if root == found.starter_vault.resolve():
                root.mkdir(parents=True, exist_ok=True)
            journal = Journal(found.journal_folder(root))
        except OSError as error:
            remedy = "Check its permissions, or set INMYNOTES_HOME to another folder."
            raise NotesError(f"Can't write to {found.data}: {error.strerror}.", remedy) from error
        opened.guard_with(PrivateFolders(found.config_file, opened.root, journal))
        return cls(settings, found, Secrets(found), opened, journal, Writer(opened, journal))

    @property
    def is_starter(self) -> bool:
        return self.vault.root == self.home.starter_vault.resolve()

    def rights(self, role: Role) -> Rights:
        return rights_of(role, self.settings.rights)

    def view(self, role: Role) -> View:
        return self.vault.view(self.rights(role))

    def close(self) -> None:
        self.vault.close()
        self.journal.close()
