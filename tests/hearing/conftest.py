import tempfile
from functools import cache
from pathlib import Path

import pytest

from notes_connector.config.home import Home
from notes_connector.config.settings import update_settings
from pi.hearing.ears import Ears
from pi.hearing.engines.whisper import Whisper
from tests.hearing.clips import need
from tests.hearing.sound_server import SoundServer


@pytest.fixture(autouse=True)
def configure(home):
    """configure(speech="off") changes the [voice] table. Vosk is never fetched from its publisher."""

    def change(**settings):
        update_settings(Home.find(), {f"voice.{key}": value for key, value in settings.items()})

    change(engine="whisper", threads=1, speech="espeak")
    return change


@cache
def loaded(model):
    return Whisper(model, threads=1)


@pytest.fixture
def whisper():
    return loaded("base.en")


@pytest.fixture
def open_ears(open_pipeline, monkeypatch):
    """Gives (pipeline, ears). Each model is loaded once for all tests."""
    monkeypatch.setattr(Ears, "_load", lambda _, model: loaded(model))

    def open_both():
        pipeline = open_pipeline()
        return pipeline, Ears(pipeline.workspace)

    return open_both


@pytest.fixture
def ears(open_ears, write):
    for name in ("Abeera", "Tom", "Siobhán"):
        write(f"People/{name}.md", "---\ntags: [person]\n---\n")
    return open_ears()[1]


@pytest.fixture
def sound_server(monkeypatch):
    need("pulseaudio", "pactl", "paplay")
    pytest.importorskip("pyaudio")
    with tempfile.TemporaryDirectory() as folder:  # a socket's path must be short
        server = SoundServer(Path(folder))
        for name, value in server.environment.items():
            monkeypatch.setenv(name, value)
        server.start()
        yield server
        server.stop()
