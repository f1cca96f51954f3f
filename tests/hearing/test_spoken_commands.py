"""`listen`, `mute`, and the voice's parts of setup and doctor."""

import pytest

from notes_connector.config.home import Home
from notes_connector.core.errors import Unavailable
from pi.doctor import voice_check as doctor
from pi.hearing.audio import write_wav
from pi.hearing.engines import whisper_files
from pi.hearing.mute import Mute
from pi.setup import voice_step as setup
from pi.setup.guide import Guide
from tests.hearing.clips import scene


def test_listen_files_the_facts_and_goes_on_past_a_bad_file(cli, write, tmp_path):
    note = write("People/Abeera.md", "# Likes\n")
    write_wav(tmp_path / "told.wav", scene("In my notes, remember that Abeera likes swiss cheese"))
    write_wav(tmp_path / "asked.wav", scene("In my notes, does Abeera like swiss cheese?"))
    done = cli("listen", tmp_path / "told.wav", note, tmp_path / "asked.wav", "--json")
    assert [(reply["status"], reply["verdict"]) for reply in done.replies] == [("saved", None), ("answered", "yes")]
    assert done.replies[0]["heard"].startswith("In my notes")
    assert "- Swiss cheese" in note.read_text()
    assert done.returncode == 1
    assert "isn't audio" in done.stderr


def test_listen_without_a_microphone_gives_the_remedy(cli, vault, configure):
    configure(microphone="no such microphone")
    done = cli("listen")
    assert done.returncode == 1
    assert len(done.stderr.splitlines()) == 1
    assert "microphone" in done.stderr


def test_mute_lasts_until_unmute_or_its_time(cli):
    mute, states = Mute(Home.find()), []
    for arguments in (["mute"], ["unmute"], ["mute", "--minutes", "0"]):
        assert cli(*arguments).returncode == 0
        states.append(mute.is_on)
    assert states == [True, False, False]


def test_setup_chooses_devices_and_an_engine_and_doctor_agrees(sound_server, configure, open_ears, monkeypatch, capsys):
    configure(speech="piper")
    monkeypatch.setattr(setup, "QUICK_ENOUGH_SECONDS", 600)
    monkeypatch.setattr(setup, "METER_SECONDS", 0.3)
    guide = Guide(Home.find(), {"voice.microphone": "pulse", "voice.meter": "yes"}, unattended=True)
    setup.run(guide)
    guide.close()
    said = capsys.readouterr().out
    assert "That was faint" in said
    assert "Using Whisper base." in said
    assert guide.settings.voice.microphone == "pulse"

    configure(speaker="unplugged")
    monkeypatch.setattr(doctor, "QUICK_ENOUGH_SECONDS", 600)
    findings = list(doctor.check(open_ears()[0].workspace))
    assert [finding.level for finding in findings] == ["warning", "failure", "ok"]
    assert "only silence" in findings[0].text


def test_a_failed_conversion_leaves_no_model(tmp_path, monkeypatch):
    (tmp_path / "model.safetensors").write_bytes(b"cut short")
    monkeypatch.setenv("INMYNOTES_MODELS", str(tmp_path / "models"))
    monkeypatch.setattr(whisper_files, "fetch", lambda *_, **__: tmp_path)
    with pytest.raises(Unavailable, match="Couldn't convert"):
        whisper_files.prepare("tiny")
    assert not whisper_files.converted_folder("tiny").exists()
