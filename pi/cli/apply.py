"""`apply`."""

import sys
from contextlib import nullcontext
from pathlib import Path
from typing import Annotated

import typer

from notes_connector.core.errors import NotesError
from notes_connector.core.messages import Command, Reply, Status
from pi.cli.common import DryRunOption, JsonOption, VaultOption, open_pipeline, print_reply
from pi.cli.plan_files import read_plans


def apply(
    file: Annotated[Path, typer.Argument(help="One JSON plan, a list of them or JSON Lines; - reads stdin.")],
    vault: VaultOption = None,
    as_json: JsonOption = False,
    dry_run: DryRunOption = False,
) -> None:
    """Carry out plans exactly as given, with a reply for each as soon as it is safe on disk."""
    try:
        source = nullcontext(sys.stdin.buffer) if str(file) == "-" else file.expanduser().open("rb")
    except OSError as error:
        raise NotesError(f"Can't read {file}: {error.strerror}.", "Give a file of plans, or - for stdin.") from error
    statuses = set()
    with source as stream, open_pipeline(vault) as pipeline:
        for plan in read_plans(stream):
            if isinstance(plan, NotesError):
                reply = Reply(status=Status.ERROR, text=str(plan))
            else:
                reply = pipeline.handle(Command(plans=(plan,), dry_run=dry_run))
            print_reply(reply, as_json)
            statuses.add(reply.status)
        if not statuses:
            pipeline.recover()
            raise NotesError("There are no plans in that input.", "Give one JSON object, or one to a line.")
    if Status.ERROR in statuses:
        raise typer.Exit(1)
