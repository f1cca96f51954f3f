"""The public Python API."""

import os
from collections.abc import Mapping
from typing import Any, Self

from notes_connector.core.messages import Command, Reply
from notes_connector.pipeline.pipeline import Pipeline
from notes_connector.vault.workspace import Workspace


class Notes:
    """A vault, opened with the owner's rights.

    `vault` and `home` default to the environment and the config, as on the command line. Opening raises
    NotesError for a bad config or journal; after that, every problem is a reply with the status `error`.
    """

    def __init__(
        self, vault: str | os.PathLike[str] | None = None, *, home: str | os.PathLike[str] | None = None
    ) -> None:
        self._pipeline = Pipeline(Workspace.open(vault, home))

    def say(self, text: str, *, conversation: str = "", dry_run: bool = False) -> Reply:
        """Remember, answer or act on one sentence."""
        return self._pipeline.handle(Command(text=text, conversation=conversation, dry_run=dry_run))

    def apply(self, plan: Mapping[str, Any], *, dry_run: bool = False) -> Reply:
        """Carry out one plan exactly as given."""
        return self._pipeline.handle(Command(plans=(dict(plan),), dry_run=dry_run))

    def close(self) -> None:
        self._pipeline.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
