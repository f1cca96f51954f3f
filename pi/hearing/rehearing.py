"""A larger Whisper for the few stretches of a meeting that may raise a card, where a mis-heard word costs most."""

import logging
import threading
from pathlib import Path
from typing import get_args

from notes_connector.config.voice_settings import WhisperSize
from notes_connector.core.errors import NotesError
from pi.hearing.audio import Samples
from pi.hearing.ears import Ears, Speech
from pi.hearing.engines.whisper_files import converted_folder
from pi.hearing.memory import release_memory

log = logging.getLogger(__name__)

SIZES = get_args(WhisperSize)  # smallest first
MEGABYTES_TO_RUN = {"base": 150, "small": 400}
MEGABYTES_TO_CONVERT = {"base": 400, "small": 900}  # only the first time


class Rehearing:
    """Until its model is loaded, or if it can't be, the first hearing stands."""

    def __init__(self, ears: Ears) -> None:
        self._first = ears
        self._closer: Ears | None = None

    def load(self) -> None:
        size = self._first.settings.meeting_model
        if size == "off" or SIZES.index(size) <= SIZES.index(self._first.settings.whisper_model):
            return
        needed = (MEGABYTES_TO_RUN if converted_folder(size).is_dir() else MEGABYTES_TO_CONVERT)[size]
        if free_megabytes() < needed:
            log.warning("Whisper %s needs %d MB of free memory, so this meeting is heard without it.", size, needed)
            return
        try:
            self._closer = self._first.with_whisper(size)
        except NotesError as error:
            log.warning("%s This meeting is heard without it.", error)

    def load_meanwhile(self) -> threading.Thread:
        """A first download takes minutes, for which a room won't wait."""
        loading = threading.Thread(target=self.load, name="meeting-model", daemon=True)
        loading.start()
        return loading

    def unload(self) -> None:
        self._closer = None
        self._first.rest()
        release_memory()

    def improve(self, speech: Speech, samples: Samples) -> Speech:
        if self._closer is None:
            return speech
        again = self._closer.interpret(samples, language=speech.language, translate=True)
        return again if again.text else speech


def free_megabytes() -> float:
    fields = dict(line.split(":") for line in Path("/proc/meminfo").read_text().splitlines())
    return int(fields["MemAvailable"].split()[0]) / 1024
