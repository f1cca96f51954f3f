"""`history` and `undo`."""

from contextlib import suppress
from typing import TYPE_CHECKING, Annotated

import typer

from notes_connector.core.errors import Unavailable
from notes_connector.core.messages import OWNER_AT_TERMINAL, Command, Reply, Status
from pi.cli.common import DryRunOption, JsonOption, VaultOption, finish_with, open_pipeline, print_json, print_text

if TYPE_CHECKING:
    from notes_connector.api import Entry


def history(
    limit: Annotated[int, typer.Option("--limit", "-n", min=1, help="How many commands to show.")] = 20,
    vault: VaultOption = None,
    as_json: JsonOption = False,
) -> None:
    """Show the latest commands, oldest first: what was said, done, learned and sent to an LLM."""
    with open_pipeline(vault) as pipeline:
        pipeline.recover()
        entries = pipeline.history(OWNER_AT_TERMINAL, limit)
        missing = {}
        with suppress(Unavailable):  # nothing can be said of a vault that is away
            missing = pipeline.missing(entries)
    for entry in reversed(entries):
        gone = missing.get(entry.command.id, [])
        if as_json:
            print_json(_as_json(entry) | ({"missing": gone} if gone else {}))
        else:
            print_text(_as_text(entry, gone))
    if not entries and not as_json:
        print_text("Nothing has been said yet.")


def undo(
    command_id: Annotated[str | None, typer.Argument(metavar="[ID]", help="A command's id from history.")] = None,
    vault: VaultOption = None,
    as_json: JsonOption = False,
    dry_run: DryRunOption = False,
) -> None:
    """Take back the last change, from whichever door, or the one with this id."""
    with open_pipeline(vault) as pipeline:
        plan = {"type": "undo", "command": command_id, "scope": "all"}
        finish_with(pipeline.handle(Command(plans=(plan,), dry_run=dry_run)), as_json)


def _reply(entry: "Entry") -> Reply:
    waiting = Reply(id=entry.command.id, status=Status.QUEUED, text="Kept, and not carried out yet.")
    return entry.reply or waiting


def _as_json(entry: "Entry") -> dict[str, object]:
    command = entry.command
    return _reply(entry).model_dump(mode="json") | {
        "said": command.text,
        "sent_at": command.sent_at.isoformat(),
        "door": command.door,
        "sender": command.sender.name,
        "files": entry.files,
        "undone": entry.undone,
        "learned": [lesson.summary for lesson in entry.lessons],
        "sent_to_llm": entry.disclosed,
    }


def _as_text(entry: "Entry", missing: list[str]) -> str:
    command, reply = entry.command, _reply(entry)
    status = f"{reply.status}, then undone" if entry.undone else f"{reply.status}{', now missing' * bool(missing)}"
    details = [
        *([f"> {command.text}"] if command.text else []),
        reply.text,
        *(f"Missing: {line}" for line in missing),
        *(f"Learned: {lesson.summary}" for lesson in entry.lessons),
        *(f"Sent to the LLM: {text}" for text in entry.disclosed),
    ]
    heading = f"{command.sent_at.astimezone():%Y-%m-%d %H:%M}  {command.id}  {command.door}  {status}"
    return "\n".join([heading, *details]).replace("\n", "\n    ")
