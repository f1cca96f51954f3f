"""`inmynotes setup`."""

from typing import Annotated

import typer

from notes_connector.core.errors import NotesError
from pi.cli.common import VaultOption
from pi.setup.steps import STEPS

_NAMES = ", ".join(STEPS)


def setup(
    vault: VaultOption = None,
    yes: Annotated[
        bool, typer.Option("--yes", "-y", help="Ask nothing: take each answer given, or its default.")
    ] = False,
    answer: Annotated[
        list[str] | None, typer.Option(metavar="KEY=VALUE", help="Answer one question in advance. May be repeated.")
    ] = None,
    only: Annotated[list[str] | None, typer.Option(metavar="STEP", help=f"Run only these of: {_NAMES}.")] = None,
    skip: Annotated[list[str] | None, typer.Option(metavar="STEP", help="Leave these steps out.")] = None,
) -> None:
    """Set up the vault, its sync, the microphone, the speaker and the optional doors."""
    import sys
    from contextlib import closing

    from notes_connector.config.home import Home
    from pi.parts import chosen
    from pi.setup.guide import Guide
    from pi.setup.walk import walk

    steps = chosen(STEPS, only, skip)
    if any("=" not in pair for pair in answer or ()):
        raise NotesError("An --answer has no = in it.", "Write it as --answer KEY=VALUE.")
    answers = {key: value for key, _, value in (pair.partition("=") for pair in answer or ())}
    with closing(Guide(Home.find(), answers, unattended=yes, vault=vault)) as guide:
        try:
            succeeded = walk(guide, steps)
        except typer.Abort:
            hint = "Run it again to go on." if sys.stdin.isatty() else "To run it with nobody to answer, add --yes."
            raise NotesError("Setup was stopped; the finished steps are saved.", hint) from None
    raise typer.Exit(0 if succeeded else 1)
