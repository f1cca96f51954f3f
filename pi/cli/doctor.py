"""`inmynotes doctor`."""

from dataclasses import asdict
from typing import Annotated

import typer

from pi.cli.common import JsonOption, VaultOption, print_json, print_text
from pi.doctor.checklist import PARTS

_LABELS = {"ok": "ok  ", "warning": "warn", "failure": "FAIL"}


def doctor(
    vault: VaultOption = None,
    as_json: JsonOption = False,
    only: Annotated[list[str] | None, typer.Option(metavar="PART", help=f"Check only: {', '.join(PARTS)}.")] = None,
    skip: Annotated[list[str] | None, typer.Option(metavar="PART", help="Leave these parts out.")] = None,
) -> None:
    """Check each part, and give the remedy for each fault. Exits with 1 if any part fails."""
    from pi.doctor.examine import examine
    from pi.parts import chosen

    failed = False
    for part, finding in examine(vault, chosen(PARTS, only, skip)):
        failed |= finding.level == "failure"
        if as_json:
            print_json({"part": part} | asdict(finding))
        else:
            remedy = f"\n{'':16}{finding.remedy}" if finding.remedy else ""
            print_text(f"{_LABELS[finding.level]}  {part:<10}{finding.text}{remedy}")
    raise typer.Exit(int(failed))
