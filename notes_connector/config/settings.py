"""Reads and changes `config.toml`."""

import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from pydantic import Field, ValidationError, field_validator

from notes_connector.config.action_settings import ActionSettings
from notes_connector.config.appliance_settings import ApplianceSettings
from notes_connector.config.door_settings import DoorSettings
from notes_connector.config.home import Home
from notes_connector.config.llm_settings import LlmSettings
from notes_connector.config.section import tidy_key
from notes_connector.config.vault_settings import VaultSettings
from notes_connector.config.voice_settings import VoiceSettings
from notes_connector.core.errors import NotesError
from notes_connector.core.files import decode_text, write_private
from notes_connector.core.messages import Role
from notes_connector.core.rights import Permission

CONFIG_VERSION = 2


class Settings(VaultSettings, DoorSettings, ActionSettings, ApplianceSettings):
    version: int = CONFIG_VERSION
    rights: dict[Role, tuple[Permission, ...]] = Field(default_factory=dict)
    llm: LlmSettings = Field(default_factory=LlmSettings)
    voice: VoiceSettings = Field(default_factory=VoiceSettings)

    @property
    def chosen_date_order(self) -> str | None:
        """None if it was left open. In a version 1 file, silence means day first."""
        return self.date_order if self.version == 1 or "date_order" in self.model_fields_set else None

    @field_validator("rights", mode="before")
    @classmethod
    def _tidy_roles(cls, table: object) -> object:
        return {tidy_key(role): granted for role, granted in table.items()} if isinstance(table, dict) else table


def read_toml(path: Path) -> dict[str, Any]:
    """The tables of a file, or none if it isn't there."""
    try:
        return tomllib.loads(decode_text(path.read_bytes()))
    except FileNotFoundError:
        return {}
    except OSError as error:
        raise NotesError(f"Can't read {path}: {error.strerror}.", "Check its owner and permissions.") from error
    except UnicodeDecodeError as error:
        raise NotesError(f"{path} isn't UTF-8 text.", "Save it as UTF-8.") from error
    except tomllib.TOMLDecodeError as error:
        raise NotesError(f"{path} isn't valid TOML: {error}.", "Mend that line; text goes in quotes.") from error


def load_settings(home: Home) -> Settings:
    return validate_settings(read_toml(home.config_file), home.config_file)


def update_settings(home: Home, changes: Mapping[str, object]) -> Settings:
    """Set dotted keys such as `llm.mode` (None removes one), keeping the file's comments and order."""
    import tomlkit

    path = home.config_file
    read_toml(path)  # refuses a file that we would misread
    document = tomlkit.parse(decode_text(path.read_bytes()) if path.exists() else f"version = {CONFIG_VERSION}\n")
    for dotted, value in changes.items():
        *parents, last = dotted.split(".")
        table: Any = document
        for parent in parents:
            table = table.setdefault(_as_written(parent, table), tomlkit.table())
        if value is None:
            table.pop(_as_written(last, table), None)
        else:
            table[_as_written(last, table)] = value
    settings = validate_settings(document.unwrap(), path)
    write_private(path, tomlkit.dumps(document).encode())
    return settings


def _as_written(key: str, table: Mapping[str, object]) -> str:
    return next((written for written in table if tidy_key(written) == key), key)


def validate_settings(tables: dict[str, Any], path: Path) -> Settings:
    version = tables.get(_as_written("version", tables))
    if isinstance(version, int) and version > CONFIG_VERSION:
        raise NotesError(f"{path} was written by a newer In My Notes.", "Upgrade this one.")
    try:
        return Settings.model_validate({"version": 1} | tables if tables and version is None else tables)
    except ValidationError as error:
        first = error.errors()[0]
        where = ".".join(map(str, first["loc"]))
        problem = first["msg"].removeprefix("Value error, ")
        raise NotesError(f"In {path}{f', at {where}' if where else ''}: {problem}.", "Correct it there.") from None
