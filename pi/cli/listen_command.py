"""`listen`, `mute` and `unmute`."""

from __future__ import annotations

import math
import secrets
import threading
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from notes_connector.config.home import Home
from notes_connector.core.errors import NotesError
from notes_connector.core.messages import ROOM, Reply, Status
from pi.cli.common import DryRunOption, JsonOption, VaultOption, open_pipeline, print_reply, print_text
from pi.hearing.mute import Mute

if TYPE_CHECKING:
    from notes_connector.api import Pipeline
    from pi.hearing.ears import Ears


def listen(
    files: Annotated[
        list[Path] | None, typer.Argument(metavar="[FILE]...", help="Recordings to hear instead of the microphone.")
    ] = None,
    vault: VaultOption = None,
    as_json: JsonOption = False,
    dry_run: DryRunOption = False,
) -> None:
    """Listen for the wake phrase, on the microphone or in recordings, and carry out each command."""
    from pi.hearing.ears import Ears

    with open_pipeline(vault) as pipeline:
        pipeline.workspace.vault.refresh()
        ears = Ears(pipeline.workspace)
        if not files:
            _listen_to_room(pipeline, ears, as_json, dry_run)
        elif not _listen_to_files(pipeline, ears, files, as_json, dry_run):
            raise typer.Exit(1)


def mute(
    minutes: Annotated[float | None, typer.Option(min=0, help="Unmute by itself after this long.")] = None,
) -> None:
    """Close the microphone until it is unmuted."""
    Mute(Home.find()).turn_on(math.inf if minutes is None else 60 * minutes)
    print_text("Muted until `inmynotes unmute`." if minutes is None else f"Muted for {minutes:g} minutes.")


def unmute() -> None:
    """Listen again."""
    Mute(Home.find()).turn_off()
    print_text("Unmuted.")


def _listen_to_files(pipeline: Pipeline, ears: Ears, files: list[Path], as_json: bool, dry_run: bool) -> bool:
    """The files are one conversation. False if anything went wrong; a bad file doesn't stop the rest."""
    from pi.hearing.audio import read_frames

    conversation, asked, went_well = f"listen-{secrets.token_hex(4)}", False, True
    for file in files:
        commands = 0
        try:
            frames, listener = read_frames(file), ears.listener()
            if asked:
                listener.expect_speech()
            asked = False
            for heard in listener.hear(frames):
                command = heard.command(sender=ROOM, door="speaker", conversation=conversation, dry_run=dry_run)
                print_reply(reply := heard.apology or pipeline.handle(command), as_json)
                commands, went_well = commands + 1, went_well and reply.status is not Status.ERROR
                if asked := reply.status is Status.QUESTION:
                    listener.expect_speech()
        except NotesError as error:
            print_text(str(error), error=True)
            went_well = False
        else:
            if not commands:
                print_text(f'Heard no command in {file}. One begins with "{ears.settings.wake_phrase}".', error=True)
    return went_well


def _listen_to_room(pipeline: Pipeline, ears: Ears, as_json: bool, dry_run: bool) -> None:
    from pi.hearing.room import RoomDoor

    def show(reply: Reply) -> None:
        print_reply(reply, as_json)

    stop = threading.Event()
    room = RoomDoor(pipeline, ears, on_reply=show, dry_run=dry_run)
    room.microphone.record(0.1)  # with no microphone at the start, say so and end; one lost later is waited for
    ears.warm()
    pipeline.warm()
    if Mute(pipeline.workspace.home).is_on:
        print_text("The microphone is muted. Run `inmynotes unmute`.", error=True)
    threading.Thread(target=pipeline.recall.indexer.run, args=(stop,), daemon=True).start()
    print_text(f'Listening for "{ears.settings.wake_phrase}". Ctrl-C stops.', error=True)
    try:
        with suppress(KeyboardInterrupt):
            room.run(stop)
    finally:
        stop.set()
