"""`backup` and `restore`."""

import json
from pathlib import Path
from typing import Annotated

import typer

from pi.cli.common import JsonOption, VaultOption, print_json, print_text


def backup(
    file: Annotated[Path, typer.Argument(help="The file to write.")],
    vault: VaultOption = None,
    as_json: JsonOption = False,
) -> None:
    """Save the config, secrets, journal and learned corrections in one file. Notes are not in it."""
    from notes_connector.api import make_backup

    make_backup(file.expanduser(), vault)
    _report(f"Saved {file}. It holds your keys and history, so keep it private.", as_json)


def restore(
    file: Annotated[Path, typer.Argument(help="A file that backup wrote.")],
    vault: VaultOption = None,
    as_json: JsonOption = False,
) -> None:
    """Bring a backup onto this machine. Give --vault if the vault is at another path here."""
    from notes_connector.api import restore_backup

    root, held_back = restore_backup(file.expanduser(), vault)
    lines = [f"Restored the settings and the history of {root}. Any that were here are kept beside them."]
    if held_back:
        lines.append("These were waiting when the backup was made, and may have run since. Say again any that didn't:")
        lines += [f"  {command.text or json.dumps(command.plans, ensure_ascii=False)}" for command in held_back]
    _report("\n".join(lines), as_json)


def _report(text: str, as_json: bool) -> None:
    if as_json:
        print_json({"status": "done", "text": text})
    else:
        print_text(text)
