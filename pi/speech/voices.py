"""Makes speech: with Piper, or with espeak-ng where Piper can't be had."""

import io
import json
import logging
import subprocess
import wave
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Protocol

import numpy as np

from notes_connector.config.voice_settings import VoiceSettings
from notes_connector.core.downloads import fetch
from notes_connector.core.errors import NotesError, Unavailable
from pi.hearing.audio import RATE, Resampler, Samples, to_samples
from pi.hearing.memory import ONE_MODEL_AT_A_TIME
from pi.speech.compact_voice import CompactVoice, prepare
from pi.speech.phrasing import phrases

log = logging.getLogger(__name__)

ESPEAK_TIMEOUT_SECONDS = 30
DOWNLOAD_TIMEOUT_SECONDS = 10


@dataclass(frozen=True)
class Sound:
    samples: Samples
    rate: int

    def at(self, rate: int = RATE) -> Samples:
        return Resampler(self.rate, rate).convert(self.samples, last=True)


class Voice(Protocol):
    name: str

    def speak(self, text: str) -> Iterator[Sound]:
        """A phrase at a time, so that the first can be played while the next is made."""
        ...


class Espeak:
    name = "espeak-ng"

    def __init__(self, accent: str = "en-us") -> None:
        self._accent = accent

    def speak(self, text: str) -> Iterator[Sound]:
        command = ["espeak-ng", "--stdout", "--stdin", "-b", "1", "-s", "160", "-v", self._accent]
        for phrase in phrases(text):
            try:
                done = subprocess.run(
                    command, input=phrase.encode(), capture_output=True, check=True, timeout=ESPEAK_TIMEOUT_SECONDS
                )
                with wave.open(io.BytesIO(done.stdout)) as sound:
                    samples, rate = np.frombuffer(sound.readframes(len(done.stdout)), np.int16), sound.getframerate()
            except (OSError, EOFError, subprocess.SubprocessError, wave.Error) as error:
                raise Unavailable("espeak-ng can't speak.", "Run `sudo apt install espeak-ng`.") from error
            yield Sound(samples, rate)


class Piper:
    name = "Piper"

    def __init__(self, settings: VoiceSettings) -> None:
        try:
            import onnxruntime
            from piper import PiperConfig, PiperVoice
        except ImportError as error:
            raise NotesError("Piper isn't installed.", 'Run `pip install ".[pi]"` for a better voice.') from error

        model = Path(settings.piper_voice).expanduser()
        if not settings.piper_voice:
            model = fetch("piper", timeout=DOWNLOAD_TIMEOUT_SECONDS) / "voice.onnx"
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = settings.threads
        options.enable_cpu_mem_arena = False  # an arena would keep the memory of the longest sentence for good
        options.enable_mem_pattern = options.enable_mem_reuse = False
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        opened = partial(onnxruntime.InferenceSession, sess_options=options, providers=["CPUExecutionProvider"])
        folder = None if settings.piper_voice else prepare(model)
        try:
            config = PiperConfig.from_dict(json.loads(Path(f"{model}.json").read_bytes()))
            session = CompactVoice(folder, opened) if folder else opened(model)
        except Exception as error:  # onnxruntime's errors share no base
            raise NotesError(f"Can't load the voice {model}.", "It needs its .onnx.json beside it.") from error
        self._voice = PiperVoice(session=session, config=config)

    def speak(self, text: str) -> Iterator[Sound]:
        for phrase in phrases(text):
            with ONE_MODEL_AT_A_TIME:
                chunks = list(self._voice.synthesize(phrase))
            for chunk in chunks:
                yield Sound(to_samples(chunk.audio_float_array * 0.8), chunk.sample_rate)


def open_voice(settings: VoiceSettings) -> Voice:
    if settings.speech == "piper":
        try:
            return Piper(settings)
        except NotesError as error:
            log.warning("%s Speaking with espeak-ng.", error)
    return Espeak()


def chime() -> Sound:
    """Two short rising notes."""
    moments = np.arange(round(0.07 * RATE)) / RATE
    notes = [np.sin(2 * np.pi * pitch * moments) * np.hanning(len(moments)) for pitch in (880, 1320)]
    return Sound(to_samples(0.25 * np.concatenate(notes)), RATE)
