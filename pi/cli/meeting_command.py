"""`meeting`."""

from __future__ import annotations

import signal
import sys
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from itertools import chain, takewhile
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from notes_connector.core.errors import NotesError
from pi.cli.common import JsonOption, VaultOption, finish_with, open_pipeline, print_json, print_text

if TYPE_CHECKING:
    from notes_connector.api import Line, Meeting, Meetings, Pipeline

    Hearing = Callable[[Meetings, Meeting], Iterator[Line]]

WAIT_FOR_NOTE_SECONDS = 20


def meeting(
    file: Annotated[
        Path | None, typer.Argument(help="A recording, or a WebVTT transcript, to take instead of the microphone.")
    ] = None,
    title: Annotated[str, typer.Option(help="What to call its note.")] = "",
    stop: Annotated[bool, typer.Option("--stop", help="End the meeting that is on.")] = False,
    settle: Annotated[bool, typer.Option("--settle", help="Offer the cards that past meetings left open.")] = False,
    vault: VaultOption = None,
    as_json: JsonOption = False,
) -> None:
    """Transcribe a meeting, suggest things to do, and leave a note of it."""
    from notes_connector.api import Meetings
    from pi.upkeep.instance import is_serving

    with open_pipeline(vault) as pipeline:
        pipeline.workspace.writer.presence.require()
        meetings = Meetings(pipeline)
        if stop:
            _stop(meetings, as_json)
        elif settle:
            if not sum(_offer_cards(meetings, ended.meeting) for ended in reversed(meetings.ended())):
                print_text("No card is open.", error=as_json)
        elif file is None and is_serving(pipeline.workspace):
            meetings.have_service_listen(title)
            print_text(
                "Listening. Follow it on the web page, and end it with `inmynotes meeting --stop`.", error=as_json
            )
        else:
            _attend(pipeline, meetings, file, title, as_json)


def _stop(meetings: Meetings, as_json: bool) -> None:
    if (current := meetings.current()) is None:
        raise NotesError("No meeting is on.", "Start one with `inmynotes meeting`.")
    meetings.stop(current)
    deadline = time.monotonic() + WAIT_FOR_NOTE_SECONDS
    while meetings.current() == current and time.monotonic() < deadline:
        time.sleep(0.1)
    ended = meetings.ending_of(current)
    outcome = ended.reply.text if ended else "Its note will follow the last words."
    print_text(f"Ended {current.title}. {outcome}", error=as_json)


def _attend(pipeline: Pipeline, meetings: Meetings, file: Path | None, title: str, as_json: bool) -> None:
    from notes_connector.api import cues

    interrupted = threading.Event()
    if file and cues.is_transcript(file):
        hear, doing = _reading(file, interrupted), "Reading the transcript"
    else:
        hear = _listening(pipeline, file, interrupted)
        doing = "Hearing the recording" if file else "Listening to the meeting"
    with meetings.attending() as is_ours, _signals_setting(interrupted):
        if not is_ours:
            raise NotesError("A meeting is already on.", "End it with `inmynotes meeting --stop`.")
        if left_over := meetings.current():
            print_text(meetings.finish(left_over).text, error=True)
        title = title or (file.stem if file else "")
        started = meetings.start(title, live=file is None, held_at=cues.held_at(file) if file else None)
        try:
            meetings.begin_listening(started)
            print_text(f"{doing}. Ctrl-C ends it.", error=True)
            _show(meetings, started, hear(meetings, started), as_json)
        except NotesError:
            print_text(meetings.finish(started).text, error=True)
            raise
        finally:
            reply = meetings.finish(started)
    # The meeting is over before anything is asked, so a prompt that nobody answers holds up nothing.
    finish_with(reply, as_json)
    if sys.stdin.isatty() and not as_json:
        _offer_cards(meetings, started)
    elif any(card.is_unsettled for card in meetings.cards(started)):
        print_text("Settle its cards on the web page, or with `inmynotes meeting --settle`.", error=True)


@contextmanager
def _signals_setting(interrupted: threading.Event) -> Iterator[None]:
    """Closing the terminal ends a meeting as Ctrl-C does."""
    endings = [signal.SIGINT, signal.SIGTERM]
    endings += [signal.SIGHUP] if signal.getsignal(signal.SIGHUP) is not signal.SIG_IGN else []  # as under nohup
    usual = {ending: signal.signal(ending, lambda *_: interrupted.set()) for ending in endings}
    try:
        yield
    finally:
        for ending, handler in usual.items():
            signal.signal(ending, handler)


def _reading(file: Path, interrupted: threading.Event) -> Hearing:
    from notes_connector.api import read_cues

    cues = read_cues(file)

    def hear(meetings: Meetings, started: Meeting) -> Iterator[Line]:
        for cue in takewhile(lambda _: not interrupted.is_set() and meetings.is_listening(started), cues):
            yield meetings.take_cue(started, cue)

    return hear


def _listening(pipeline: Pipeline, file: Path | None, interrupted: threading.Event) -> Hearing:
    """Reads one frame at once, so that a bad file or a missing microphone starts no meeting."""
    from pi.hearing.audio import read_frames
    from pi.hearing.ears import Ears
    from pi.hearing.meeting_transcriber import muted_error, transcribe, watch_for_the_end
    from pi.hearing.microphone import Microphone
    from pi.hearing.mute import Mute

    ears, mute = Ears(pipeline.workspace), Mute(pipeline.workspace.home)

    def is_muted() -> bool:
        return file is None and mute.is_on

    if is_muted():
        raise muted_error()
    frames = iter(read_frames(file) if file else Microphone(ears.settings).frames(interrupted))
    first = next(frames, None)

    def hear(meetings: Meetings, started: Meeting) -> Iterator[Line]:
        ended = watch_for_the_end(meetings, started, lambda: interrupted.is_set() or is_muted())
        try:
            heard = takewhile(lambda _: not ended.is_set(), chain([] if first is None else [first], frames))
            yield from transcribe(meetings, started, ears, heard)
        finally:
            ended.set()
            interrupted.set()
        if is_muted():
            print_text("The microphone was muted, so the meeting has ended.", error=True)

    return hear


def _show(meetings: Meetings, started: Meeting, lines: Iterable[Line], as_json: bool) -> None:
    for line in lines:
        cards = [card for card in (meetings.cards(started) if line.spots else []) if card.line == line.number]
        with suppress(OSError):  # nobody is reading any more, but the note is still wanted
            if as_json:
                said = line.model_dump(include={"seconds", "speaker", "text", "english"})
                shown = [card.model_dump(mode="json", include={"id", "kind", "text"}) for card in cards]
                print_json(said | {"cards": shown})
            else:
                words = f"{line.speaker}: {line.text}" if line.speaker else line.text
                print_text("\n".join([words, *(f"    [{card.kind}] {card.text}" for card in cards)]))


def _offer_cards(meetings: Meetings, ended: Meeting) -> int:
    """How many were offered. Each is looked up afresh, since the page may settle one meanwhile."""
    offered: set[str] = set()
    while card := next((one for one in meetings.cards(ended) if one.is_unsettled and one.id not in offered), None):
        offered.add(card.id)
        print_text(f"[{card.kind}] {card.text}")
        decided = meetings.decide(ended, card.id, accept=typer.confirm("Accept it?"))
        print_text(decided.result or "Passed over.")
    return len(offered)
