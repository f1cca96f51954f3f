"""The real PyAudio loop, hearing and speaking through a PulseAudio null sink."""

import sys
import threading
from contextlib import contextmanager
from types import SimpleNamespace

import pytest

from notes_connector.config.home import Home
from notes_connector.config.voice_settings import VoiceSettings
from notes_connector.core.errors import NotesError
from notes_connector.core.messages import Notice, Status
from pi.hearing.audio import frames_in
from pi.hearing.microphone import Microphone
from pi.hearing.mute import Mute
from pi.hearing.panel import Panel
from pi.hearing.room import RoomDoor
from tests.hearing.clips import need, scene
from tests.hearing.sound_server import wait_until


@contextmanager
def running(pipeline, ears):
    replies, stop = [], threading.Event()
    room = RoomDoor(pipeline, ears, on_reply=replies.append)
    thread = threading.Thread(target=room.run, args=(stop,))
    thread.start()
    try:
        wait_until(lambda: room.is_listening)
        yield room, replies
    finally:
        stop.set()
        thread.join()


def wait_for_speech(room):
    wait_until(lambda: room.is_speaking)
    wait_until(lambda: not room.is_speaking)
    assert room.health().ok


def test_a_question_its_answer_and_a_restarted_sound_server(sound_server, open_ears, write, vault):
    need("espeak-ng")
    first, second = (write(f"People/Daniel {name}.md", "# Likes\n") for name in ("Baker", "Robinson"))
    with running(*open_ears()) as (room, replies):
        sound_server.play(scene("In my notes, remember that Daniel likes green apples")[:-16000])
        wait_for_speech(room)
        assert [reply.status for reply in replies] == [Status.QUESTION]
        sound_server.play(scene("Daniel Robinson")[:-16000])
        wait_for_speech(room)
        assert "Green apples" in second.read_text()

        sound_server.stop()
        wait_until(lambda: not room.health().ok)
        sound_server.start()
        wait_until(lambda: room.is_listening and room.health().ok)
        sound_server.play(scene("In my notes, Daniel Baker likes chocolate"))
        wait_until(lambda: "Chocolate" in first.read_text())
    assert len(replies) == 3
    assert not list(vault.parent.rglob("*.wav"))


def test_the_reply_waits_for_a_second_sentence(sound_server, open_ears, write):
    need("espeak-ng")
    note = write("People/Tom.md", "# Likes\n")
    with running(*open_ears()) as (room, replies):
        sound_server.play(scene("In my notes, Tom likes green apples.", 1.3, "He also likes chocolate.")[:-16000])
        wait_for_speech(room)
    assert (note.read_text().count("Green apples"), note.read_text().count("Chocolate")) == (1, 1)
    assert "Green apples" in replies[-1].text and "Chocolate" in replies[-1].text


def test_its_own_voice_does_not_wake_it(sound_server, configure, open_ears):
    configure(speech="piper")
    pipeline, ears = open_ears()
    outbox = pipeline.workspace.journal.outbox
    with running(pipeline, ears) as (room, replies), room.microphone.tap(over := threading.Event()) as frames:
        outbox.put(Notice(key="secret", kind="reminder", text="Private.", private=True))
        outbox.put(Notice(key="spoken", kind="reminder", text="In my notes, remember that my sister likes apples."))
        wait_for_speech(room)
        sound_server.play(scene(1))
        over.set()
        assert len(list(ears.listener().hear(frames))) == 1  # anyone else would have been obeyed
    assert replies == []
    assert outbox.claim("page", lambda _: True).key == "secret"
    assert outbox.claim("page", lambda _: True) is None


def test_a_spoken_mute_closes_the_microphone(sound_server, configure, open_ears):
    configure(speech="off")
    with running(*open_ears()) as (room, replies):
        sound_server.play(scene("In my notes, stop listening"))
        wait_until(lambda: not room.is_listening and not sound_server.listed("source-outputs"))
        assert (room.health().detail, replies) == ("Muted.", [])
        Mute(Home.find()).turn_off()
        wait_until(lambda: room.is_listening)


def test_devices_are_chosen_by_name(sound_server):
    microphone = Microphone(VoiceSettings(microphone="PULS"))
    assert len(microphone.record(0.3)) == 480 * frames_in(0.3)
    assert microphone.name == "pulse"
    with pytest.raises(NotesError, match='microphone "Jabra": there is none'):
        Microphone(VoiceSettings(microphone="Jabra")).record(0.1)


@pytest.fixture
def pins(monkeypatch):
    gpiozero = pytest.importorskip("gpiozero")
    from gpiozero.pins.mock import MockFactory

    monkeypatch.setattr(gpiozero.Device, "pin_factory", MockFactory())
    yield gpiozero.Device.pin_factory
    gpiozero.Device.pin_factory.reset()


def press(pin):
    pin.drive_low()
    pin.drive_high()


def test_the_button_takes_a_command_without_the_wake_phrase(sound_server, pins, configure, open_ears, tmp_path):
    configure(speech="off", button_pin=17, led_pin=27, keep_audio_in=str(tmp_path / "kept"))
    with running(*open_ears()) as (_, replies):
        press(pins.pin(17))
        wait_until(lambda: pins.pin(27).state)
        sound_server.play(scene("I like green apples"))
        wait_until(lambda: replies and not pins.pin(27).state)
    assert "green apples" in replies[0].heard.lower()
    assert len(list((tmp_path / "kept").glob("*.wav"))) == 1


def test_two_presses_mute_and_one_unmutes(pins, monkeypatch):
    monkeypatch.setattr("pi.hearing.panel.DOUBLE_PRESS_SECONDS", 60)
    panel = Panel(mute := Mute(Home.find()))
    panel.connect(VoiceSettings(button_pin=17))
    states = []
    for _ in range(3):
        press(pins.pin(17))
        states.append((panel.pressed.is_set(), mute.is_on))
    panel.close()
    assert states == [(True, False), (False, True), (False, False)]


@pytest.mark.parametrize("header", [0, 4, 15])
def test_the_header_is_found_whatever_the_kernel_numbers_it(pins, monkeypatch, tmp_path, header):
    labels = dict.fromkeys((0, 4, 10, 11), "gpio-brcmstb@107d508500") | {header: "pinctrl-rp1"}
    for number in labels:
        (tmp_path / f"gpiochip{number}").touch()
    factories = {number: type(pins)() for number in labels}
    kernel = SimpleNamespace(
        error=OSError,
        gpiochip_open=lambda number: number,
        gpio_get_chip_info=lambda number: [0, 54, f"gpiochip{number}", labels[number]],
        gpiochip_close=lambda _: 0,
    )
    monkeypatch.setitem(sys.modules, "lgpio", kernel)
    monkeypatch.setitem(sys.modules, "gpiozero.pins.lgpio", SimpleNamespace(LGPIOFactory=lambda chip: factories[chip]))
    monkeypatch.setattr("pi.hearing.panel.DEVICES", tmp_path)
    panel = Panel(Mute(Home.find()))
    panel.connect(VoiceSettings(button_pin=17, led_pin=27))
    press(factories[header].pin(17))
    panel.show("attending")
    assert (panel.pressed.is_set(), factories[header].pin(27).state) == (True, True)
    panel.close()
