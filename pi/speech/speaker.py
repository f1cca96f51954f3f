"""Plays speech as it is made."""

import subprocess
import threading
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property

import numpy as np

from notes_connector.config.voice_settings import VoiceSettings
from notes_connector.core.errors import NotesError, Unavailable
from pi.hearing.sound_devices import Device, open_device
from pi.speech.voices import Sound, Voice, chime, open_voice

GAP_SECONDS = 0.15  # after each phrase; it also pushes the last one out of the device's buffer
STALLED_SECONDS = 10


class Playback(threading.Thread):
    """Alive until the sound has left the speaker. `error` then says if it didn't."""

    def __init__(self, device_name: str, sounds: Iterable[Sound], *, held: bool = False) -> None:
        """One that is `held` makes its first sound ready, and waits for `release`."""
        super().__init__(name="playback", daemon=True)
        self.error: NotesError | None = None
        self._device_name = device_name
        self._sounds = iter(sounds)
        self._device: Device | None = None
        self._cancelled = False
        self._released = threading.Event()
        if not held:
            self.release()
        self.start()

    def release(self) -> None:
        self._released.set()

    def cancel(self) -> None:
        self._cancelled = True
        self.release()
        if self._device:
            self._device.process.kill()

    def run(self) -> None:
        try:
            with ThreadPoolExecutor(1, "voice") as maker:
                coming = maker.submit(next, self._sounds, None)
                self._released.wait()
                if self._cancelled:
                    return
                with open_device("play", self._device_name) as self._device:
                    while not self._cancelled and (sound := coming.result()):
                        coming = maker.submit(next, self._sounds, None)
                        _play(sound, self._device)
                    self._device.pipe.close()
                    if not self._cancelled and self._device.process.wait(STALLED_SECONDS):
                        raise BrokenPipeError
        except NotesError as error:
            self.error = error
        except (OSError, subprocess.TimeoutExpired):
            self.error = None if self._cancelled else Unavailable("The speaker has stopped.", "Check its plug.")


def _play(sound: Sound, device: Device) -> None:
    samples = np.pad(sound.at(device.rate), (0, round(GAP_SECONDS * device.rate)))
    stalled = threading.Timer(len(samples) / device.rate + STALLED_SECONDS, device.process.kill)
    stalled.daemon = True
    stalled.start()
    try:
        device.pipe.write(samples.repeat(device.channels).tobytes())
        device.pipe.flush()
    finally:
        stalled.cancel()


class Speaker:
    def __init__(self, settings: VoiceSettings) -> None:
        self._settings = settings

    @cached_property
    def voice(self) -> Voice:
        return open_voice(self._settings)

    def say(self, text: str, *, held: bool = False) -> Playback:
        def sounds() -> Iterator[Sound]:
            yield from self.voice.speak(text)

        return Playback(self._settings.speaker, sounds(), held=held)

    def chime(self) -> Playback:
        return Playback(self._settings.speaker, [chime()])
