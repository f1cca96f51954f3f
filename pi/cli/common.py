"""Options and output that the subcommands share."""

from __future__ import annotations

import json
import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from notes_connector.api import Pipeline
    from notes_connector.core.messages import Reply

VaultOption = Annotated[Path | None, typer.Option("--vault", metavar="DIR", help="The vault to use.")]
JsonOption = Annotated[bool, typer.Option("--json", help="Print JSON, one object a line.")]
DryRunOption = Annotated[bool, typer.Option("--dry-run", help="Show the diff and change nothing.")]

# A note or a mail could otherwise hold escape codes that drive the terminal.
_CONTROLS = dict.fromkeys({*range(32), *range(127, 160)} - {ord("\n"), ord("\t")}, "\ufffd")


@contextmanager
def open_pipeline(vault: Path | None) -> Iterator[Pipeline]:
    from notes_connector.api import Pipeline, Workspace

    with closing(Pipeline(Workspace.open(vault))) as pipeline:
        if pipeline.workspace.is_starter:
            root = pipeline.workspace.vault.root
            print(f"Using the starter vault at {root}. Run `inmynotes setup` to use your own.", file=sys.stderr)
        yield pipeline


def print_json(value: object) -> None:
    print(json.dumps(value), flush=True)


def print_text(text: str, *, error: bool = False) -> None:
    stream = sys.stderr if error else sys.stdout
    safe = text.translate(_CONTROLS).encode(stream.encoding, "replace").decode(stream.encoding)
    print(safe, file=stream, flush=True)


def print_reply(reply: Reply, as_json: bool) -> None:
    if as_json:
        print_json(reply.model_dump(mode="json"))
        return
    lines = [f"Heard: {reply.heard}"] if reply.heard else []
    lines.append(reply.text if reply.diff is None else f"Dry run: {reply.text}")
    lines += [f"  {number}. {choice}" for number, choice in enumerate(reply.choices, 1)]
    if reply.status == "answered":
        lines += [f"  ({best.file}:{best.line})" for best in reply.sources[:1]]
    lines += filter(None, [reply.diff])
    print_text("\n".join(lines), error=reply.status == "error")


def finish_with(reply: Reply, as_json: bool) -> None:
    """Print the one reply of a subcommand, and exit with 1 if it is an error."""
    print_reply(reply, as_json)
    if reply.status == "error":
        raise typer.Exit(1)
