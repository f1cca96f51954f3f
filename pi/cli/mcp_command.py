"""`inmynotes mcp`."""

from typing import Annotated

import typer

from pi.cli.common import VaultOption, open_pipeline


def mcp(
    vault: VaultOption = None,
    read_only: Annotated[bool, typer.Option("--read-only", help="Leave out remember and undo.")] = False,
) -> None:
    """Let an AI assistant use your notes, as a Model Context Protocol server on stdio."""
    from webhook.mcp_server import create_server

    with open_pipeline(vault) as pipeline:
        create_server(pipeline, read_only=read_only).run()
