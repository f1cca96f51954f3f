"""The `inmynotes` command. It imports only the subcommand that was asked for."""

import atexit
import errno
import gc
import json
import logging
import os
import sys
from importlib import import_module
from keyword import iskeyword
from typing import Annotated

import typer

from notes_connector.core.errors import NotesError, unwritable

# Each subcommand is the function, or the Typer group, of its name in that module.
SUBCOMMANDS = {
    "say": "say_command",
    "chat": "say_command",
    "listen": "listen_command",
    "mute": "listen_command",
    "unmute": "listen_command",
    "apply": "apply",
    "import": "import_command",
    "history": "history",
    "undo": "history",
    "meeting": "meeting_command",
    "serve": "serve",
    "mcp": "mcp_command",
    "setup": "setup",
    "doctor": "doctor",
    "index": "index_command",
    "devices": "devices",
    "backup": "backup",
    "restore": "backup",
}


def _show_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(version("inmynotes"))
        raise typer.Exit


def _root(
    version: Annotated[bool, typer.Option("--version", callback=_show_version, help="Show the version.")] = False,
) -> None:
    """Say a fact, find it in the right Obsidian note, and ask for it back."""


def build_app(only: str | None = None) -> typer.Typer:
    app = typer.Typer(callback=_root, no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)
    for name in [only] if only in SUBCOMMANDS else SUBCOMMANDS:
        subcommand = getattr(import_module(f"pi.cli.{SUBCOMMANDS[name]}"), name + "_" * iskeyword(name))
        if isinstance(subcommand, typer.Typer):
            app.add_typer(subcommand, name=name)
        else:
            app.command(name)(subcommand)
    return app


def _restart_in_utf8() -> None:
    """Obsidian's file names are UTF-8 whatever the locale, and Python settles their encoding as it starts."""
    if (encoding := sys.getfilesystemencoding()) == "utf-8":
        return
    if encoding != "ascii":
        os.environ.setdefault("PYTHONIOENCODING", encoding)  # the terminal still speaks it
    os.execv(sys.executable, [_as_utf8(word) for word in (sys.executable, "-X", "utf8", *sys.orig_argv[1:])])


def _as_utf8(argument: str) -> bytes:
    try:
        return os.fsencode(argument).decode().encode()
    except UnicodeDecodeError:
        return argument.encode(errors="surrogateescape")


def _explained(error: OSError) -> NotesError:
    """A full or read-only disk can stop any write of any subcommand. Anything else is a fault of ours."""
    if error.errno not in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EROFS, errno.EACCES, errno.EIO):
        raise error
    return unwritable(error, error.filename or "a file")


def main() -> None:
    _restart_in_utf8()
    atexit.register(gc.freeze)  # or the interpreter spends a tenth of a short run collecting on its way out
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # our matrices are too small to repay starting threads
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "1")  # finding them is slow, and they would see every message
    logging.basicConfig(format="%(message)s")
    if os.environ.get("INMYNOTES_DEBUG"):
        for package in ("notes_connector", "webhook", "pi"):  # other libraries' debug lines hold tokens
            logging.getLogger(package).setLevel(logging.DEBUG)
    try:
        build_app(sys.argv[1] if len(sys.argv) > 1 else None)(prog_name="inmynotes")
    except (NotesError, OSError) as caught:
        error = caught if isinstance(caught, NotesError) else _explained(caught)
        if "--json" in sys.argv:
            from notes_connector.core.messages import Reply, Status

            print(json.dumps(Reply(status=Status.ERROR, text=str(error)).model_dump(mode="json")))
        sys.exit(str(error))
