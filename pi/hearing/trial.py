"""Tries an engine on this machine, with one sentence that must wake it and one that must not."""

import time
from dataclasses import dataclass

import numpy as np

from notes_connector.api import WORD
from notes_connector.config.voice_settings import VoiceSettings
from pi.hearing.audio import RATE, Samples, into_frames
from pi.hearing.ears import Ears
from pi.hearing.known_names import Names
from pi.speech.voices import Voice

COMMAND = "remember that Peter likes green apples."
NAMES = Names({"Peter": []})  # with a known name in it, Vosk's hearing stands alone, as for most commands
PASSING_TALK = "I think the address is {wake} somewhere, but I never found it."
WORDS_ALLOWED_WRONG = 2
QUICK_ENOUGH_SECONDS = 2.0


@dataclass(frozen=True)
class Trial:
    engine: str
    seconds: float  # of work on the sentence that wakes it
    fault: str = ""


def try_ears(ears: Ears, voice: Voice) -> Trial:
    ears.warm()
    wake, name = ears.settings.wake_phrase, ears.engine.name
    woke_wrongly = any(ears.listener().hear(into_frames([speak(voice, PASSING_TALK.format(wake=wake))])))
    listener, clip = ears.listener(names=NAMES), speak(voice, f"{wake}, {COMMAND}")
    started = time.perf_counter()
    text = " ".join(heard.text for heard in listener.hear(into_frames([clip])))
    seconds = time.perf_counter() - started
    if not text:
        return Trial(name, seconds, f'{name} did not wake for "{wake}".')
    if len(set(WORD.findall(COMMAND.lower())) - set(WORD.findall(text.lower()))) > WORDS_ALLOWED_WRONG:
        return Trial(name, seconds, f'{name} heard the test sentence as "{text}"')
    return Trial(name, seconds, f"{name} woke for passing talk." if woke_wrongly else "")


def speak(voice: Voice, text: str) -> Samples:
    """As one recording, with silence around it."""
    return np.pad(np.concatenate([sound.at(RATE) for sound in voice.speak(text)]), (RATE // 2, RATE))


def set_ups(settings: VoiceSettings, *, with_vosk: bool) -> list[VoiceSettings]:
    """The most accurate first. Whisper small is a large download, so it is tried only where it was asked for."""
    sizes = ["small", "base", "tiny"][settings.whisper_model != "small" :]
    changes: list[dict[str, object]] = [{"engine": "whisper", "whisper_model": size} for size in sizes]
    if with_vosk:
        vosk: list[dict[str, object]] = [{"whisper_model": size, "second_hearing": True} for size in sizes]
        changes[:0] = [{"engine": "vosk", **change} for change in vosk]
        changes.insert(len(vosk), {"engine": "vosk", "second_hearing": False})
    return [settings.model_copy(update=change) for change in changes]
