"""The tables of the appliance's upkeep."""

from typing import Literal

from pydantic import Field

from notes_connector.config.section import Section


class SyncSettings(Section):
    method: Literal["none", "git", "syncthing", "obsidian"] = "none"
    interval_seconds: float = Field(default=60, ge=1)
    git_remote: str = Field(default="origin", pattern=r"^\w[\w./-]*$")
    syncthing_home: str | None = None  # the folder of its config.xml, where that isn't a usual one
    obsidian_program: str = "ob"


class AlertSettings(Section):
    """How long a fault lasts, or how little room is left, before the owner is told."""

    sync_hours: float = Field(default=6, ge=0)
    microphone_minutes: float = Field(default=5, ge=0)
    other_minutes: float = Field(default=30, ge=0)
    disk_free_mb: int = Field(default=300, ge=0)


class ApplianceSettings(Section):
    """Each field is a top-level table of `config.toml`."""

    sync: SyncSettings = Field(default_factory=SyncSettings)
    alerts: AlertSettings = Field(default_factory=AlertSettings)
