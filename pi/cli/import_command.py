"""`inmynotes import`."""

from pathlib import Path
from typing import Annotated

import typer

from pi.cli.common import DryRunOption, VaultOption, open_pipeline


def import_(
    files: Annotated[list[Path], typer.Argument(metavar="FILE...", help="vCard files (.vcf) from an address book.")],
    vault: VaultOption = None,
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Don't ask, and skip the doubtful matches.")] = False,
    dry_run: DryRunOption = False,
) -> None:
    """Make or complete people's notes from an address book. Exits with 1 if a card or a note is broken."""
    from pi.contact_import import import_contacts

    with open_pipeline(vault) as pipeline:
        if not import_contacts(pipeline, files, yes=yes, dry_run=dry_run):
            raise typer.Exit(1)
