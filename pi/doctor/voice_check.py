"""Doctor's checks of the speech engines, the voice, the microphone and the speaker."""

from collections.abc import Iterator
from contextlib import closing
from importlib.util import find_spec

import numpy as np

from notes_connector.api import Workspace
from notes_connector.config.settings import update_settings
from notes_connector.core.errors import NotesError
from pi.doctor.findings import Finding, failure, ok, warning
from pi.hearing.audio import RATE, decibels
from pi.hearing.ears import Ears
from pi.hearing.engines.vosk_files import download_model
from pi.hearing.microphone import Microphone
from pi.hearing.mute import Mute
from pi.hearing.panel import Panel
from pi.hearing.trial import QUICK_ENOUGH_SECONDS, try_ears
from pi.speech.speaker import Playback
from pi.speech.voices import Espeak, Piper, Sound, Voice
from pi.upkeep.instance import is_serving


def check(workspace: Workspace) -> Iterator[Finding]:
    settings = workspace.settings.voice
    voice: Voice = Espeak()
    if settings.speech == "piper":
        try:
            voice = Piper(settings)
        except NotesError as error:
            yield warning(f"{error.cause} Replies are spoken by espeak-ng.", error.remedy)
    if find_spec("pyaudio") is None:
        yield warning("PyAudio isn't installed, so only recordings can be heard.", "Run `scripts/run listen`.")
    elif is_serving(workspace):
        yield ok("The running service has the sound devices; its own report covers them.")
    else:
        yield _check_microphone(workspace)
        if settings.speech != "off":
            yield _check_speaker(workspace)
        yield from _check_panel(workspace)
    yield from _check_engines(workspace, voice)


def _check_microphone(workspace: Workspace) -> Finding:
    if Mute(workspace.home).is_on:
        return warning("The microphone is muted.", "Run `inmynotes unmute`.")
    microphone = Microphone(workspace.settings.voice)
    try:
        samples = microphone.record(1)
    except NotesError as error:
        return failure(error.cause, error.remedy)
    if not samples.any():
        remedy = "Check its mute switch, and its level in alsamixer."
        return warning(f'The microphone "{microphone.name}" gives only silence.', remedy)
    return ok(f'The microphone "{microphone.name}" hears the room at {decibels(samples):.0f} dB.')


def _check_speaker(workspace: Workspace) -> Finding:
    playback = Playback(workspace.settings.voice.speaker, [Sound(np.zeros(RATE // 10, np.int16), RATE)])
    playback.join()
    return failure(playback.error.cause, playback.error.remedy) if playback.error else ok("The speaker takes sound.")


def _check_panel(workspace: Workspace) -> Iterator[Finding]:
    settings = workspace.settings.voice
    if settings.button_pin is None and settings.led_pin is None:
        return
    try:
        with closing(Panel(Mute(workspace.home))) as panel:
            panel.connect(settings)
    except NotesError as error:
        yield failure(error.cause, error.remedy)
    else:
        yield ok("The pins of the button and light can be used.")


def _check_engines(workspace: Workspace, voice: Voice) -> Iterator[Finding]:
    settings = workspace.settings.voice
    if settings.engine == "vosk" and not settings.vosk_model:
        try:
            download_model()
        except NotesError as error:
            yield warning(f"{error.cause} Whisper does its work.", error.remedy)
    trial = try_ears(Ears(workspace), voice)
    if trial.fault and trial.engine.startswith("Vosk"):
        settings = update_settings(workspace.home, {"voice.engine": "whisper"}).voice
        yield warning(f"{trial.fault} I have switched to Whisper.", 'To go back, set voice.engine to "vosk".')
        trial = try_ears(Ears(workspace, settings), voice)
    if trial.fault:
        yield failure(trial.fault, "Run `inmynotes setup`, and try a wake phrase of three or more syllables.")
    elif trial.seconds > QUICK_ENOUGH_SECONDS:
        remedy = "Run `inmynotes setup` to choose a quicker engine."
        yield warning(f"{trial.engine} took {trial.seconds:.1f} s over the test sentence.", remedy)
    else:
        yield ok(f"{trial.engine} heard the test sentence in {trial.seconds:.1f} s, and let passing talk go by.")
