"""The door that anyone in the room can use: a microphone in, a speaker out."""

import logging
import secrets
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import closing, suppress
from datetime import datetime
from pathlib import Path

from notes_connector.api import Pipeline
from notes_connector.core.errors import NotesError, Unavailable
from notes_connector.core.messages import ROOM, Notice, Reply, Status
from notes_connector.core.services import Health
from pi.hearing.audio import Samples, frames_in, write_wav
from pi.hearing.ears import Ears
from pi.hearing.interruption import Interruption
from pi.hearing.listener import Heard, Listener
from pi.hearing.memory import release_large_blocks_at_once, release_memory
from pi.hearing.microphone import Microphone
from pi.hearing.mute import Mute
from pi.hearing.panel import Panel
from pi.hearing.transcripts import asks_for_privacy
from pi.speech.phrasing import spoken_reply
from pi.speech.speaker import Playback, Speaker

log = logging.getLogger(__name__)

DOOR = "speaker"
RETRY_SECONDS = 1
REPLY_WAIT_SECONDS = 20
CHORES_EVERY = frames_in(0.5)
ECHO = frames_in(0.3)
DEAD_SILENCE = frames_in(600)  # a working microphone never gives pure zeros for this long
SPOKEN_MUTE_SECONDS = 3600
MAY_GO_ON = {Status.SAVED, Status.DUPLICATE, Status.INBOX, Status.QUESTION}


class RoomDoor:
    name = "microphone"

    def __init__(
        self,
        pipeline: Pipeline,
        ears: Ears,
        *,
        on_reply: Callable[[Reply], None] = lambda _: None,
        dry_run: bool = False,
    ) -> None:
        self.last_beat = time.monotonic()
        self.microphone = Microphone(ears.settings)
        self.is_listening = False
        self.is_speaking = False
        self.in_meeting = threading.Event()  # nothing said in one is a command
        self._pipeline = pipeline
        self._ears = ears
        self._on_reply = on_reply
        self._dry_run = dry_run
        self._speaker = Speaker(ears.settings)
        self._mute = Mute(pipeline.workspace.home)
        self._panel = Panel(self._mute)
        self._faults: dict[str, str] = {}
        self._frames: Iterator[Samples] | None = None
        self._key = ""  # of the message's first sentence, which a longer hearing replaces
        self._held: list[Reply] = []  # until their speaker has finished
        self._prepared: Playback | None = None
        self._has_asked = False

    def health(self) -> Health:
        if faults := list(self._faults.values()):
            return Health(False, " ".join(faults))
        return Health(True, "Muted." if self._mute.is_on else "")

    @property
    def microphone_fault(self) -> str:
        return self._faults.get("microphone", "")

    def run(self, stop: threading.Event) -> None:
        self._stop = stop
        release_large_blocks_at_once()
        if not self._load():
            return
        try:
            self._panel.connect(self._ears.settings)
        except NotesError as error:
            self._report("panel", error)
        with closing(self._panel):
            while not stop.is_set():
                self._panel.show("muted" if self._mute.is_on else "waiting")
                try:
                    if not self._mute.is_on:
                        self._listen()
                except NotesError as error:
                    self._report("microphone", error)
                self.last_beat = time.monotonic()
                if not stop.wait(RETRY_SECONDS):
                    self._announce()

    def _load(self) -> bool:
        """Aside, since a first start may have models to fetch, and the watchdog must go on hearing from us."""
        loaded: Future[None] = Future()

        def load() -> None:
            try:
                self._listener: Listener = self._ears.listener(live=True)
                self._listener.on_prompt = self._chime
                self._interruption = Interruption(self._ears.engine)
                if self._ears.settings.speech != "off":
                    log.debug("Speaking with %s.", self._speaker.voice.name)
                loaded.set_result(None)
            except Exception as error:
                loaded.set_exception(error)

        threading.Thread(target=load, name="loading", daemon=True).start()
        while not loaded.done():
            self.last_beat = time.monotonic()
            if self._stop.wait(0.1):
                return False
        loaded.result()
        return True

    def _listen(self) -> None:
        """Until told to stop or muted. A mute closes the device."""
        self._listener.reset()
        zeros = 0
        with closing(self.microphone.frames(self._stop)) as frames:
            self._frames = frames
            try:
                for count, frame in enumerate(frames):
                    self.is_listening = True
                    zeros = 0 if frame.any() else zeros + 1
                    if count % CHORES_EVERY == 0:
                        if self._mute.is_on:
                            return
                        self._do_chores(is_dead=zeros > DEAD_SILENCE)
                    self._hear(frame)
            finally:
                self._frames, self.is_listening = None, False
                self._hold([])

    def _do_chores(self, *, is_dead: bool) -> None:
        self.last_beat = time.monotonic()
        dead = Unavailable("The microphone gives only silence.", "Check its mute switch, and its level in alsamixer.")
        self._report("microphone", dead if is_dead else None)
        if not self._listener.is_attending:
            self._announce()

    def _hear(self, frame: Samples) -> None:
        if self.in_meeting.is_set():
            self._hold([])
            self._panel.pressed.clear()
            self._panel.show("attending")
            return
        if self._panel.pressed.is_set():
            self._panel.pressed.clear()
            self._listener.expect_speech()
            self._chime()
        if heard := self._listener.feed(frame):
            self._obey(heard)
        if self._held and not self._listener.is_attending:
            self._reply()
        self._panel.show("attending" if self._listener.is_attending else "waiting")

    def _obey(self, heard: Heard) -> None:
        if asks_for_privacy(heard.text):
            self._hold([])
            self._mute.turn_on(SPOKEN_MUTE_SECONDS)
            self._say("I'll stop listening for an hour.")
            return
        reply = heard.apology or self._submit(heard)
        self._on_reply(reply)
        is_answer = self._has_asked and heard.text == heard.transcript  # which a longer message mustn't take back
        if is_answer or reply.status not in MAY_GO_ON:
            self._listener.stop_following()
        release_memory()
        self._hold([*self._held[: -1 if heard.is_longer else None], reply])

    def _submit(self, heard: Heard) -> Reply:
        """A first sentence is filed at once. If another follows, the two take its place, as an edited message does."""
        self._key = self._key if heard.is_longer else secrets.token_hex(8)
        key = {"replaces" if heard.is_longer else "repeat_key": self._key}
        command = heard.command(sender=ROOM, door=DOOR, dry_run=self._dry_run, **key)
        reply = self._pipeline.handle(command) if self._dry_run else self._pipeline.submit(command, REPLY_WAIT_SECONDS)
        self._keep(heard, command.id)
        return reply.model_copy(update={"text": reply.text.removeprefix("Corrected. ")}) if heard.is_longer else reply

    def _hold(self, replies: list[Reply]) -> None:
        if self._prepared:
            self._prepared.cancel()
        self._held, self._prepared = replies, None
        if replies and self._ears.settings.speech != "off":
            self._prepared = self._speaker.say(" ".join(map(spoken_reply, replies)), held=True)

    def _reply(self) -> None:
        replies, playback, self._held, self._prepared = self._held, self._prepared, [], None
        if playback:
            self._play(playback, " ".join(map(spoken_reply, replies)))
        self._has_asked = replies[-1].status is Status.QUESTION
        if self._has_asked:
            self._listener.expect_speech()

    def _keep(self, heard: Heard, command_id: str) -> None:
        if not self._ears.settings.keep_audio_in:
            return
        folder = Path(self._ears.settings.keep_audio_in).expanduser()
        try:
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            write_wav(folder / f"{datetime.now():%Y-%m-%d %H.%M.%S} {command_id}.wav", heard.samples)
        except OSError as error:
            log.warning("Can't keep the recording in %s: %s.", folder, error.strerror)

    def _announce(self) -> None:
        if self._dry_run or self._ears.settings.speech == "off":
            return
        outbox = self._pipeline.workspace.journal.outbox
        with suppress(Unavailable):
            if (notice := outbox.claim(DOOR, self._may_announce)) is None:
                return
            # One that can't be played keeps its lease, which spaces out the tries.
            if self._say(spoken_reply(notice.reply) if notice.reply else notice.text):
                outbox.delivered(notice.key)
                if notice.reply and notice.reply.status is Status.QUESTION:
                    self._listener.expect_speech()

    def _may_announce(self, notice: Notice) -> bool:
        if notice.private or notice.kind == "confirmation" or notice.recipient not in ("owner", ROOM.name):
            return False
        # A meeting would transcribe it, for guests to read.
        if ("speaker" in self._faults or self.in_meeting.is_set()) and notice.doors != (DOOR,):
            return False
        settings = self._pipeline.workspace.settings
        return notice.kind != "alert" or not settings.reminders.is_quiet(datetime.now(settings.zone).time())

    def _chime(self) -> None:
        if self._ears.settings.speech != "off":
            self._speaker.chime()

    def _say(self, text: str) -> bool:
        return bool(text) and self._ears.settings.speech != "off" and self._play(self._speaker.say(text), text)

    def _play(self, playback: Playback, text: str) -> bool:
        """Whether it was played. Meanwhile the listener is given nothing, so our own voice can't wake it."""
        self.is_speaking = True
        playback.release()
        self._interruption.reset()
        while playback.is_alive():
            self.last_beat = time.monotonic()
            if (frame := self._overhear()) is None:
                playback.join(0.1)
            stopped = frame is not None and self._interruption.is_heard(frame, during=text)
            if stopped or self._stop.is_set() or self._panel.pressed.is_set():
                playback.cancel()
        for _ in range(self.microphone.backlog + ECHO):
            self._overhear()
        self._listener.reset()
        release_memory()
        self._report("speaker", playback.error)
        self.is_speaking = False
        return playback.error is None

    def _overhear(self) -> Samples | None:
        try:
            return next(self._frames, None) if self._frames else None
        except NotesError as error:
            self._report("microphone", error)
            return None

    def _report(self, part: str, error: NotesError | None) -> None:
        if error is None:
            if self._faults.pop(part, None):
                log.info("The %s works again.", part)
            return
        if part not in self._faults:
            log.warning("%s", error)
        self._faults[part] = str(error)
