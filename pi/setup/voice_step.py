"""Setup's step for the microphone, the speaker and the speech engines."""

import threading
from contextlib import closing
from itertools import islice

from rich.progress import BarColumn, Progress

from notes_connector.core.errors import NotesError
from pi.hearing.audio import decibels, frames_in
from pi.hearing.ears import Ears
from pi.hearing.engines.vosk_files import download_model
from pi.hearing.microphone import Microphone
from pi.hearing.sound_devices import KINDS, Mode, device_names
from pi.hearing.trial import COMMAND, QUICK_ENOUGH_SECONDS, Trial, set_ups, try_ears
from pi.setup.guide import Guide
from pi.speech.speaker import Speaker
from pi.speech.voices import open_voice
from pi.upkeep.instance import is_serving

DEFAULT = "default"
METER_SECONDS = 5
METER_RANGE = 70  # decibels
FAINT = -50
CLIPPING = -6
TEST_SECONDS = 15


def run(guide: Guide) -> None:
    if not guide.confirm("voice.enabled", "Set up speech on this machine?", True):
        return
    wake = guide.ask("voice.wake_phrase", "The wake phrase", guide.settings.voice.wake_phrase)
    if wake != guide.settings.voice.wake_phrase:
        guide.save({"voice.wake_phrase": wake})
    has_microphone = _choose_devices(guide)
    if guide.confirm("voice.time_engines", "Fetch the speech engines and time them here?", True):
        _choose_engine(guide)
    if has_microphone and guide.confirm("voice.test", "Try it with your own voice?", not guide.unattended):
        _spoken_test(guide)


def _choose_devices(guide: Guide) -> bool:
    """Whether a microphone can be tried now."""
    try:
        names = device_names()
    except NotesError as error:
        guide.warn(str(error))
        names = {"record": [], "play": []}
    for mode in names:
        _choose_device(guide, mode, names[mode])
    if is_serving(guide.workspace):
        guide.warn("The running service may be holding the microphone. Stop it to try the devices here.")
        return False
    if names["record"] and guide.confirm("voice.meter", "Check the microphone's level?", not guide.unattended):
        _show_level(guide)
    if names["play"] and guide.confirm("voice.speaker_test", "Play a test sentence?", not guide.unattended):
        playback = Speaker(guide.settings.voice).say("Hello. This is how I will answer you.")
        playback.join()
        if playback.error or not guide.confirm("voice.speaker_heard", "Did you hear it?", True):
            guide.warn(str(playback.error or "Turn it up in alsamixer, or run setup again and choose another."))
    return bool(names["record"])


def _choose_device(guide: Guide, mode: Mode, names: list[str]) -> None:
    kind = KINDS[mode]
    key, present = f"voice.{kind}", getattr(guide.settings.voice, kind)
    if guide.is_answered(key):  # any part of a name, and the device may be plugged in later
        chosen = guide.ask(key, f"The {kind}")
    elif names:
        # With no sound server, as on Pi OS Lite, the default is a card that can't record.
        likeliest = next((name for name in names if "usb" in name.lower() and "pulse" not in names), DEFAULT)
        options = dict.fromkeys(filter(None, [DEFAULT, *names, present]), "")
        chosen = guide.choose(key, f"Which {kind}?", options, present or (likeliest if mode == "record" else DEFAULT))
    else:
        guide.warn(f"No {kind} was found. Plug one in and run setup again.")
        return
    guide.save({key: None if chosen == DEFAULT else chosen})


def _show_level(guide: Guide) -> None:
    guide.say(f"Talk for {METER_SECONDS} seconds, from where you usually will.")
    peak = -100.0
    with (
        closing(Microphone(guide.settings.voice).frames(threading.Event())) as frames,
        Progress("Level", BarColumn(), console=guide.console, transient=True) as meter,
    ):
        bar = meter.add_task("", total=METER_RANGE)
        for level in map(decibels, islice(frames, frames_in(METER_SECONDS))):
            meter.update(bar, completed=max(0, METER_RANGE + level))
            peak = max(peak, level)
    if peak < FAINT:
        guide.warn(f"That was faint ({peak:.0f} dB). Raise the capture level in alsamixer, or come nearer.")
    elif peak > CLIPPING:
        guide.warn(f"That was loud enough to distort ({peak:.0f} dB). Lower the capture level in alsamixer.")
    else:
        guide.say(f"The level is good ({peak:.0f} dB).")


def _choose_engine(guide: Guide) -> None:
    """The most accurate that is quick enough, or else the quickest that works."""
    settings = guide.settings.voice
    with_vosk = settings.engine == "vosk" and (bool(settings.vosk_model) or _has_vosk(guide))
    voice = open_voice(settings)
    working: list[tuple[Trial, dict[str, object]]] = []
    for candidate in set_ups(settings, with_vosk=with_vosk):
        trial = try_ears(Ears(guide.workspace, candidate), voice)
        if trial.fault:
            guide.warn(f"{trial.fault} Trying the next set-up.")
            continue
        guide.say(f"{trial.engine}: {trial.seconds:.1f} s for a sentence.")
        # A missing Vosk model leaves that engine chosen, so that it takes over once doctor has fetched it.
        keys = {"whisper_model", "second_hearing", *(["engine"] if with_vosk else [])}
        working.append((trial, {f"voice.{key}": value for key, value in candidate.model_dump(include=keys).items()}))
        if trial.seconds <= QUICK_ENOUGH_SECONDS:
            break
    if not working:
        raise NotesError("No speech engine passed its test.", "Try another wake phrase, of three or more syllables.")
    trial, changes = min(working, key=lambda tried: tried[0].seconds)
    guide.save(changes)
    guide.say(f"Using {trial.engine}.")


def _has_vosk(guide: Guide) -> bool:
    try:
        download_model()
    except NotesError as error:
        guide.warn(f"{error.cause} Whisper will do its work.")
        return False
    return True


def _spoken_test(guide: Guide) -> None:
    settings = guide.settings.voice
    listener = Ears(guide.workspace).listener(live=True)
    guide.say(f'Say: "{settings.wake_phrase}, {COMMAND}" Nothing will be saved.')
    with closing(Microphone(settings).frames(threading.Event())) as frames:
        heard = next(listener.hear(islice(frames, frames_in(TEST_SECONDS))), None)
    if heard:
        guide.say(f'I heard: "{heard.transcript}"')
    else:
        guide.warn("I heard no command. Come nearer or raise the microphone's level, and run setup again.")
