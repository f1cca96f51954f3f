import wave

import av
import numpy as np
import pytest

from notes_connector.core.errors import NotesError
from pi.hearing.audio import RATE, into_frames, read_frames, write_wav
from pi.hearing.echoes import without_echo
from pi.hearing.speech_stretches import stretches
from tests.hearing.clips import noise, scene, spoken


def tone(rate):
    return (8000 * np.sin(2 * np.pi * 440 * np.arange(rate) / rate)).astype(np.int16)


def assert_is_the_tone(path):
    samples = np.concatenate(list(read_frames(path)))
    assert len(samples) / RATE == pytest.approx(1, abs=0.1)
    assert np.abs(np.fft.rfft(samples, 2 * RATE)).argmax() / 2 == pytest.approx(440, abs=2)


@pytest.mark.parametrize(("rate", "channels"), [(8000, 1), (11025, 3), (44100, 2), (96000, 6), (48000, 9)])
def test_reads_any_rate_and_channel_count(tmp_path, rate, channels):
    with wave.open(str(tmp_path / "a.wav"), "wb") as out:
        out.setparams((channels, 2, rate, 0, "NONE", ""))
        out.writeframes(tone(rate).repeat(channels).tobytes())
    assert_is_the_tone(tmp_path / "a.wav")


@pytest.mark.parametrize(
    ("name", "codec"), [("a.ogg", "libopus"), ("a.mp3", "mp3"), ("a.m4a", "aac"), ("a.webm", "libopus")]
)
def test_reads_compressed_files(tmp_path, name, codec):
    with av.open(str(tmp_path / name), "w") as out:
        stream = out.add_stream(codec, rate=48000)
        frame = av.AudioFrame.from_ndarray(tone(48000)[None], format="s16", layout="mono")
        frame.sample_rate = 48000
        out.mux([*stream.encode(frame), *stream.encode(None)])
    assert_is_the_tone(tmp_path / name)


@pytest.mark.parametrize("content", [b"", b"not audio at all\n" * 50, b"ffconcat version 1.0\nfile real.wav\n"])
def test_what_is_not_audio_is_refused(tmp_path, content):
    write_wav(tmp_path / "real.wav", tone(RATE))
    (tmp_path / "a.wav").write_bytes(content)
    with pytest.raises(NotesError, match="isn't audio"):
        read_frames(tmp_path / "a.wav")


def test_stretches_follow_the_speech():
    first = len(spoken("Good morning")) / RATE
    found = list(stretches(into_frames([scene("Good morning", 3, "Shall we begin?")])))
    assert [stretch.start for stretch in found] == pytest.approx([0.2, first + 3.2], abs=0.3)
    assert list(stretches(into_frames([np.zeros(5 * RATE, np.int16)]))) == []
    assert sum(stretch.end - stretch.start for stretch in stretches(into_frames([noise(20)]))) < 1


def test_unbroken_talk_is_cut_without_loss():
    found = list(stretches(into_frames([scene(*["We went on talking without a break"] * 6)]), longest=4))
    assert len(found) > 2
    assert all(stretch.end - stretch.start <= 4.01 for stretch in found)
    assert [stretch.start for stretch in found[1:]] == [stretch.end for stretch in found[:-1]]


def test_an_echo_is_lessened_and_dry_speech_is_kept():
    dry = np.pad(spoken("Tom likes green apples and long walks by the sea"), (0, 800))
    heard = (dry + 0.7 * np.roll(dry, 800)).astype(np.int16)
    assert np.corrcoef(dry, without_echo(heard))[0, 1] > np.corrcoef(dry, heard)[0, 1]
    assert np.corrcoef(dry, without_echo(dry))[0, 1] > 0.95
    assert not without_echo(np.zeros(4000, np.int16)).any()
