"""`meeting`."""

from __future__ import annotations

import signal
import sys
import threading
import time
from collections.abc import Iterable, Iterator
from itertools import chain, takewhile
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from notes_connector.core.errors import NotesError
from pi.cli.common import JsonOption, VaultOption, finish_with, open_pipeline, print_json, print_text

if TYPE_CHECKING:
    from notes_connector.meetings.meetings import Meetings
    from notes_connector.meetings.records import Line, Meeting
    from notes_connector.pipeline.pipeline import Pipeline
    from pi.hearing.audio import Samples
    from pi.hearing.ears import Ears


def meeting(
    file: Annotated[Path | None, typer.Argument(help="A recording to hear instead of the microphone.")] = None,
    title: Annotated[str, typer.Option(help="What to call its note.")] = "",
    stop: Annotated[bool, typer.Option("--stop", help="End the meeting that is on.")] = False,
    vault: VaultOption = None,
    as_json: JsonOption = False,
) -> None:
    """Transcribe a meeting, suggest things to do, and leave a note of it."""
    from notes_connector.meetings.meetings import Meetings
    from pi.upkeep.instance import is_serving

    with open_pipeline(vault) as pipeline:
        pipeline.workspace.writer.presence.require()
        meetings = Meetings(pipeline)
        if stop:
            if (current := meetings.current()) is None:
                raise NotesError("No meeting is on.", "Start one with `inmynotes meeting`.")
            meetings.stop(current)
            print_text(f"Ended {current.title}.", error=as_json)
        elif file is None and is_serving(pipeline.workspace):
            _hand_to_daemon(meetings, title, as_json)
        else:
            _attend(pipeline, meetings, file, title, as_json)


def _hand_to_daemon(meetings: Meetings, title: str, as_json: bool) -> None:
    started = meetings.start(title, live=True)
    for _ in range(100):
        time.sleep(0.1)
        if meetings.has_begun(started):
            print_text(
                "Listening. Follow it on the web page, and end it with `inmynotes meeting --stop`.", error=as_json
            )
            return
    meetings.stop(started)
    raise NotesError("The running service has no microphone.", "Start it without --no-microphone.")


def _attend(pipeline: Pipeline, meetings: Meetings, file: Path | None, title: str, as_json: bool) -> None:
    from pi.hearing.ears import Ears
    from pi.hearing.meeting_transcriber import transcribe, watch_for_the_end

    ears, interrupted = Ears(pipeline.workspace), threading.Event()
    frames = _open(pipeline, ears, file, interrupted)
    with meetings.attending() as is_ours:
        if not is_ours:
            raise NotesError("A meeting is already on.", "End it with `inmynotes meeting --stop`.")
        if left_over := meetings.current():
            print_text(meetings.finish(left_over).text, error=True)
        started = meetings.start(title or (file.stem if file else ""), live=file is None)
        meetings.begin_listening(started)
        ended = watch_for_the_end(meetings, started, interrupted)
        print_text(f"{'Hearing the recording' if file else 'Listening to the meeting'}. Ctrl-C ends it.", error=True)
        usual = signal.signal(signal.SIGINT, lambda *_: interrupted.set())
        try:
            heard = takewhile(lambda _: not ended.is_set(), frames)
            _show(meetings, started, transcribe(meetings, started, ears, heard), as_json)
            signal.signal(signal.SIGINT, usual)
            if sys.stdin.isatty() and not as_json:
                _offer_cards(meetings, started)
        finally:
            interrupted.set()
            ended.wait()
            reply = meetings.finish(started)
        finish_with(reply, as_json)


def _open(pipeline: Pipeline, ears: Ears, file: Path | None, stop: threading.Event) -> Iterator[Samples]:
    """Reads one frame at once, so that a bad file or a missing microphone starts no meeting."""
    from pi.hearing.audio import read_frames
    from pi.hearing.microphone import Microphone
    from pi.hearing.mute import Mute

    if file is None and Mute(pipeline.workspace.home).is_on:
        raise NotesError("The microphone is muted.", "Run `inmynotes unmute`.")
    frames = iter(read_frames(file) if file else Microphone(ears.settings).frames(stop))
    first = next(frames, None)
    return chain([] if first is None else [first], frames)


def _show(meetings: Meetings, started: Meeting, lines: Iterable[Line], as_json: bool) -> None:
    from notes_connector.meetings.meetings import OWNER

    shown = 0
    for line in lines:
        cards = meetings.cards(started, OWNER)[shown:] if line.spots else []
        shown += len(cards)
        if as_json:
            said = line.model_dump(include={"seconds", "text", "english"})
            print_json(
                said | {"cards": [card.model_dump(mode="json", include={"id", "kind", "text"}) for card in cards]}
            )
        else:
            print_text("\n".join([line.text, *(f"    [{card.kind}] {card.text}" for card in cards)]))


def _offer_cards(meetings: Meetings, started: Meeting) -> None:
    from notes_connector.meetings.meetings import OWNER

    for card in meetings.cards(started, OWNER):
        if card.state == "open" and (card.plans or card.request):
            print_text(f"[{card.kind}] {card.text}")
            if typer.confirm("Accept it?"):
                print_text(meetings.decide(started, OWNER, card.id, accept=True).result)
