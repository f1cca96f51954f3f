"""Keys and passwords, kept apart from the settings in a file that only the user can read."""

import os

from notes_connector.config.home import Home
from notes_connector.config.section import tidy_key
from notes_connector.config.settings import read_toml
from notes_connector.core.files import write_private


class Secrets:
    """`INMYNOTES_<NAME>` in the environment wins over `name` in `secrets.toml`."""

    def __init__(self, home: Home) -> None:
        self.path = home.config / "secrets.toml"

    def get(self, name: str) -> str | None:
        return os.environ.get(f"INMYNOTES_{name.upper()}") or self._stored().get(name) or None

    def set(self, name: str, value: str) -> None:
        import tomlkit

        write_private(self.path, tomlkit.dumps(self._stored() | {name: value}).encode())

    def _stored(self) -> dict[str, str]:
        return {tidy_key(name): str(value) for name, value in read_toml(self.path).items()}
