"""Transcribes a meeting as it goes, from the room's microphone or a recording."""

import threading
import time
from collections.abc import Callable, Iterable, Iterator
from datetime import datetime, timedelta
from typing import TYPE_CHECKING

from notes_connector.api import Line, Meeting, Meetings, Pipeline, may_raise_a_card
from notes_connector.core.errors import NotesError
from notes_connector.core.messages import Notice
from notes_connector.core.services import Health
from pi.hearing.audio import Samples
from pi.hearing.ears import Ears
from pi.hearing.mute import Mute
from pi.hearing.rehearing import Rehearing
from pi.hearing.speech_stretches import stretches

if TYPE_CHECKING:
    from pi.hearing.room import RoomDoor

POLL_SECONDS = 1
LONGEST_SECONDS = 4 * 3600  # one that was left on must not listen for ever
PAUSE_SECONDS = 0.8
OPENING_SECONDS = 3  # for a microphone that has just been unmuted
ALERT_EVERY_SECONDS = 300  # of a loose plug
MOST_SECONDS_BEHIND = 10  # further behind the room, a slow board hears each stretch only once


def transcribe(meetings: Meetings, meeting: Meeting, ears: Ears, frames: Iterable[Samples]) -> Iterator[Line]:
    rehearing = Rehearing(ears)
    loading = rehearing.load_meanwhile()
    while not meeting.live and loading.is_alive() and meetings.is_listening(meeting):
        loading.join(POLL_SECONDS / 4)
    try:
        yield from _hear_stretches(meetings, meeting, ears, rehearing, frames)
    finally:
        rehearing.unload()


def _hear_stretches(
    meetings: Meetings, meeting: Meeting, ears: Ears, rehearing: Rehearing, frames: Iterable[Samples]
) -> Iterator[Line]:
    done_at = 0.0  # on the meeting's clock, when the work on the last stretch ended
    for stretch in stretches(frames, pause=PAUSE_SECONDS):
        began, is_behind = time.monotonic(), meeting.live and done_at - stretch.end > MOST_SECONDS_BEHIND
        speech = ears.interpret(stretch.samples, translate=True)
        if not is_behind and may_raise_a_card(speech.english or speech.text):
            speech = rehearing.improve(speech, stretch.samples)
        if speech.text:
            yield meetings.hear(meeting, stretch.start, speech.text, speech.english)
        done_at = max(done_at, stretch.end) + time.monotonic() - began


def watch_for_the_end(meetings: Meetings, meeting: Meeting, should_stop: Callable[[], bool]) -> threading.Event:
    """An event that is set when the meeting is stopped from anywhere, or has run too long."""
    ended, deadline = threading.Event(), time.monotonic() + LONGEST_SECONDS

    def watch() -> None:
        try:
            while not ended.wait(POLL_SECONDS / 4) and meetings.is_listening(meeting):
                if should_stop() or time.monotonic() > deadline:
                    meetings.stop(meeting)
        finally:
            ended.set()

    threading.Thread(target=watch, name="meeting-watch", daemon=True).start()
    return ended


def muted_error() -> NotesError:
    return NotesError("The microphone is muted.", "Run `inmynotes unmute`.")


class MeetingListener:
    """Under `serve`, listens to a meeting that the page or the terminal has started."""

    name = "meetings"

    def __init__(self, pipeline: Pipeline, ears: Ears, room: "RoomDoor") -> None:
        self._meetings = Meetings(pipeline)
        self._outbox = pipeline.workspace.journal.outbox
        self._mute = Mute(pipeline.workspace.home)
        self._ears = ears
        self._room = room

    def health(self) -> Health:
        return Health(True, "Listening to a meeting." if self._room.in_meeting.is_set() else "")

    def run(self, stop: threading.Event) -> None:
        while not stop.wait(POLL_SECONDS):
            if (meeting := self._meetings.current()) is None:
                continue
            with self._meetings.attending() as is_ours:
                if is_ours and self._meetings.current() == meeting:
                    self._attend(meeting, stop)

    def _attend(self, meeting: Meeting, stop: threading.Event) -> None:
        # After a crash or a power cut the microphone must not reopen unasked.
        if meeting.live and self._meetings.is_listening(meeting) and not self._meetings.has_begun(meeting):
            deadline = time.monotonic() + OPENING_SECONDS
            while (hindrance := self._hindrance()) and not self._mute.is_on and time.monotonic() < deadline:
                time.sleep(POLL_SECONDS / 10)
            if hindrance:
                self._meetings.refuse(meeting, hindrance)
                return
            self._listen(meeting, stop)
        self._meetings.finish(meeting)

    def _listen(self, meeting: Meeting, stop: threading.Event) -> None:
        def should_stop() -> bool:
            if not stop.is_set():
                self._report_trouble(meeting)
            return stop.is_set()

        ended = watch_for_the_end(self._meetings, meeting, should_stop)
        self._room.in_meeting.set()
        try:
            with self._room.microphone.tap(ended) as frames:
                self._meetings.begin_listening(meeting)
                self._announce(meeting, "on")
                for _ in transcribe(self._meetings, meeting, self._ears, frames):
                    pass
        except Exception as error:
            cause = str(error) if isinstance(error, NotesError) else "Run `inmynotes doctor` to see what to do."
            self._alert(meeting, f"The meeting listener failed, so the meeting has ended. {cause}")
            raise
        finally:
            ended.set()
            self._room.in_meeting.clear()
            self._announce(meeting, "off")

    def _hindrance(self) -> NotesError | None:
        if self._mute.is_on:
            return muted_error()
        if self._room.microphone_fault:
            return NotesError(self._room.microphone_fault)
        if not self._room.is_listening:
            return NotesError("The microphone isn't open.", "Try again in a minute, or run `inmynotes doctor`.")
        return None

    def _report_trouble(self, meeting: Meeting) -> None:
        trouble, before = str(self._hindrance() or ""), self._meetings.trouble(meeting)
        if trouble != before:
            self._meetings.report_trouble(meeting, trouble)
        if trouble and not before:
            self._alert(meeting, f"The meeting isn't being heard. {trouble}")

    def _alert(self, meeting: Meeting, text: str) -> None:
        now = datetime.now().astimezone()
        key = f"{meeting.id}/alert/{now.timestamp() // ALERT_EVERY_SECONDS}/{text}"
        self._outbox.put(Notice(key=key, text=text, kind="alert", expires_at=now + timedelta(hours=1)))

    def _announce(self, meeting: Meeting, state: str) -> None:
        soon = datetime.now().astimezone() + timedelta(minutes=1)
        text = f"The meeting listener is {state}."
        self._outbox.put(
            Notice(key=f"{meeting.id}/{state}", text=text, kind="reply", doors=("speaker",), expires_at=soon)
        )
