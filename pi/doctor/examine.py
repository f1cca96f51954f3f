"""Runs the checks. One that breaks is reported, and the rest still run."""

import logging
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import asdict
from importlib import import_module
from pathlib import Path

from notes_connector.api import Workspace
from notes_connector.core.errors import NotesError
from pi.doctor.checklist import ONLY_AT_THE_TERMINAL, PARTS
from pi.doctor.findings import Finding, failure

log = logging.getLogger(__name__)


def examine(vault: Path | None, parts: Sequence[str]) -> Iterator[tuple[str, Finding]]:
    try:
        workspace = Workspace.open(vault)
    except NotesError as error:
        yield "settings", failure(error.cause, error.remedy)
        return
    with closing(workspace):
        for part in parts:
            yield from ((part, finding) for finding in _check(part, workspace))


def examine_running(workspace: Workspace) -> Iterator[dict[str, str]]:
    """For the page's Status, from within the service."""
    for part in PARTS:
        if part not in ONLY_AT_THE_TERMINAL:
            yield from ({"part": part} | asdict(finding) for finding in _check(part, workspace))


def _check(part: str, workspace: Workspace) -> Iterator[Finding]:
    try:
        yield from import_module(f"pi.doctor.{part}_check").check(workspace)
    except NotesError as error:
        yield failure(error.cause, error.remedy)
    except Exception as error:
        log.debug("The %s check broke", part, exc_info=True)
        yield failure(f"The check stopped with {type(error).__name__}.", "Set INMYNOTES_DEBUG=1 to see where.")
