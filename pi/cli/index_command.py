"""`inmynotes index`: build the search index now."""

import sys
from dataclasses import asdict
from typing import Annotated

import typer

from pi.cli.common import JsonOption, VaultOption, open_pipeline, print_json, print_text

RebuildOption = Annotated[bool, typer.Option("--rebuild", help="Throw the index away and start again.")]


def index(vault: VaultOption = None, as_json: JsonOption = False, rebuild: RebuildOption = False) -> None:
    """Build the search index now. It is safe to interrupt, and carries on from there."""
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeRemainingColumn

    from notes_connector.api import shared_reader, shared_reranker
    from notes_connector.core.encoder import shared_encoder

    with open_pipeline(vault) as pipeline:
        pipeline.workspace.vault.refresh()
        shared_encoder()  # a download shows a bar of its own, so it comes first
        shared_reranker()
        shared_reader()
        indexer = pipeline.recall.indexer
        if rebuild:
            indexer.reset()
        console = Console(file=sys.stderr)
        columns = "{task.description}", BarColumn(), MofNCompleteColumn(), TimeRemainingColumn()
        with Progress(*columns, console=console, redirect_stdout=False, refresh_per_second=2) as bars:
            words, meaning = bars.add_task("Reading notes"), bars.add_task("Encoding passages")
            working = True
            while working:
                working, done = indexer.work(), indexer.progress()
                bars.update(words, total=done.notes, completed=done.notes - done.notes_left)
                bars.update(meaning, total=done.passages, completed=done.passages - done.passages_left)
    text = f"The index is up to date: {done}."
    if as_json:
        print_json({"status": "done", "text": text} | asdict(done))
    else:
        print_text(text)
