"""The speech engines, loaded once and on first need, for every door that takes audio."""

import logging
import threading
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING

from notes_connector.api import Workspace
from notes_connector.config.voice_settings import VoiceSettings, WhisperSize
from notes_connector.core.errors import NotesError, Unavailable
from notes_connector.core.messages import Role
from pi.hearing.audio import Samples, frames_in, read_frames
from pi.hearing.engines import vosk_files
from pi.hearing.engines.protocols import Engine
from pi.hearing.known_names import Names, names_in
from pi.hearing.listener import Heard, Listener
from pi.hearing.rescoring import Candidate, choose
from pi.hearing.speech_stretches import stretches
from pi.hearing.transcripts import WakePhrase

if TYPE_CHECKING:
    from pi.hearing.engines.whisper import Whisper
    from pi.hearing.engines.whisper_engine import WhisperEngine

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Speech:
    text: str  # in the language spoken; empty if there were no words
    language: str  # a code such as "en"
    certainty: float  # of the language
    english: str | None = None  # the translation, if one was asked for and the language is another


class Ears:
    """Safe to share between threads."""

    def __init__(self, workspace: Workspace, settings: VoiceSettings | None = None) -> None:
        self.settings = settings or workspace.settings.voice
        self._workspace = workspace
        self._loading = threading.RLock()
        self._engine: Engine | None = None
        self._whispers: dict[str, Whisper] = {}

    @property
    def engine(self) -> Engine:
        with self._loading:
            self._engine = self._engine or self._open_vosk() or self._open_whisper()
            return self._engine

    @property
    def whisper(self) -> "Whisper":
        """The one that knows every language, which only a meeting needs."""
        return self._load(self.settings.whisper_model)

    def rest(self) -> None:
        """Let go of that one."""
        self._whispers.pop(self.settings.whisper_model, None)

    def with_whisper(self, size: WhisperSize) -> "Ears":
        """Other ears, with that model already loaded."""
        _ = self.whisper  # first, so that it never waits behind the other's download
        other = Ears(self._workspace, self.settings.model_copy(update={"whisper_model": size}))
        _ = other.whisper
        return other

    def warm(self) -> None:
        """Load what the first command would otherwise wait for."""
        self.listener()
        choose([Candidate("a first sentence", 0)], self.names())

    def names(self) -> Names:
        """Those that the room may hear of. While the vault is away there are none, and hearing goes on."""
        with suppress(NotesError):
            self._workspace.vault.refresh()
            return names_in(self._workspace.view(Role.ROOM), self._workspace.journal.lessons("sound"))
        return Names()

    def listener(self, *, live: bool = False, phrase: str = "", names: Names | None = None) -> Listener:
        wake = WakePhrase(phrase or self.settings.wake_phrase)
        known = (lambda: names) if names else self.names
        return Listener(self.engine, wake, known, pause_seconds=self.settings.pause_seconds, live=live)

    def commands_in(self, audio: Path, *, expecting_answer: bool = False) -> Iterator[Heard]:
        """The commands in a recording, heard as the microphone would hear them."""
        frames = read_frames(audio)
        listener = self.listener()
        if expecting_answer:
            listener.expect_speech()
        yield from listener.hear(frames)

    def transcribe_file(self, audio: Path, *, max_seconds: float) -> str:
        frames = list(islice(read_frames(audio), frames_in(max_seconds) + 2))
        if len(frames) > frames_in(max_seconds) + 1:
            raise NotesError(f"That recording is over {max_seconds:g} seconds long.", "Send it in shorter parts.")
        names, texts = self.names(), []
        for stretch in stretches(frames, pause=3):
            dictation = self.engine.dictation(names)
            dictation.add(stretch.samples)
            texts.append(dictation.transcript().text)
        return " ".join(filter(None, texts))

    def interpret(self, samples: Samples, *, language: str | None = None, translate: bool = False) -> Speech:
        """Whisper's hearing of up to 30 seconds in any language, which it detects unless told."""
        from pi.hearing.engines.whisper_engine import hear_talk

        whisper, certainty = self.whisper, 1.0
        window = whisper.encode(samples)
        if language is None:
            language, certainty = whisper.language_of(window)
        if language == "en":
            is_british = self._workspace.settings.date_order == "dmy"
            return Speech(hear_talk(whisper, window, self.names(), british=is_british), language, certainty)
        guess = whisper.decode_fully(window, language=language, beams=2)[0]
        if guess.is_phantom:
            return Speech("", language, certainty)
        if not translate:
            return Speech(guess.text, language, certainty)
        english = whisper.decode_fully(window, language=language, translate=True, beams=2)[0]
        return Speech(guess.text, language, certainty, None if english.is_phantom else english.text)

    def _open_whisper(self) -> "WhisperEngine":
        from pi.hearing.engines.whisper_engine import WhisperEngine

        return WhisperEngine(self._english(self.settings.whisper_model), lambda: self._english("tiny"))

    def _english(self, size: WhisperSize) -> "Whisper":
        try:
            return self._load(f"{size}.en")
        except Unavailable as error:  # an appliance that is upgraded with no network still has the other
            log.warning("%s Using the Whisper of all languages, which hears less well across a room.", error)
            return self._whispers.setdefault(f"{size}.en", self.whisper)

    def _load(self, model: str) -> "Whisper":
        from pi.hearing.engines.whisper import Whisper

        with self._loading:
            if model not in self._whispers:
                self._whispers[model] = Whisper(model, self.settings.threads)
            return self._whispers[model]

    def _second_hearing(self) -> "WhisperEngine | None":
        try:
            return self._open_whisper() if self.settings.second_hearing else None
        except NotesError as error:
            log.warning("%s Vosk will work alone.", error)
            return None

    def _open_vosk(self) -> Engine | None:
        settings = self.settings
        if settings.engine != "vosk":
            return None
        folder = Path(settings.vosk_model).expanduser() if settings.vosk_model else vosk_files.find_model()
        if folder is None:
            return None
        try:
            from pi.hearing.engines.vosk_engine import VoskEngine

            return VoskEngine(folder, self._second_hearing())
        except (NotesError, OSError) as error:  # OSError: its library won't load
            log.warning("%s Using Whisper.", error)
            return None
