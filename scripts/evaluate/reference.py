"""Writes docs/commands.md from the command line's own help: python -m scripts.evaluate.reference"""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from typer.main import get_command

from pi.cli.main import build_app

PAGE = Path(__file__).parents[2] / "docs" / "commands.md"
OPENING = """# Commands

<!-- Written by scripts/evaluate/reference.py. -->

From a checkout, `scripts/run` stands for `inmynotes`. Flags follow the subcommand. With `--json`, stdout holds
[JSON](programming.md) alone. An error is one line on stderr, with the exit status 1.
"""


def reference() -> str:
    return "\n".join([OPENING, *_sections("inmynotes", get_command(build_app()))])


def _sections(name: str, command: Any) -> Iterator[str]:
    if subcommands := getattr(command, "commands", None):
        for word, subcommand in subcommands.items():
            yield from _sections(f"{name} {word}", subcommand)
        return
    rows = [f"| `{_usage(parameter)}` | {parameter.help or ''} |\n" for parameter in command.params]
    table = f"\n| Takes | Meaning |\n|---|---|\n{''.join(rows)}" if rows else ""
    yield f"## `{name}`\n\n{command.help}\n{table}"


def _usage(parameter: Any) -> str:
    value = parameter.metavar or parameter.name.upper()
    if parameter.param_type_name == "argument":
        return str(value)
    return ", ".join([*parameter.opts, *parameter.secondary_opts]) + ("" if parameter.is_flag else f" {value}")


if __name__ == "__main__":
    PAGE.write_text(reference(), "utf-8")
