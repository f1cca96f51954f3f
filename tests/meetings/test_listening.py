import subprocess
import threading
from contextlib import contextmanager
from types import SimpleNamespace

import pytest

from notes_connector.config.home import Home
from notes_connector.config.settings import update_settings
from notes_connector.core.errors import NotesError
from notes_connector.core.services import Supervisor
from notes_connector.meetings.meetings import Meetings
from pi.hearing.audio import into_frames, write_wav
from pi.hearing.ears import Ears
from pi.hearing.meeting_transcriber import MeetingListener
from pi.hearing.mute import Mute
from tests.hearing.clips import need, scene
from tests.hearing.sound_server import wait_until


@pytest.fixture(autouse=True)
def without_the_larger_model(home):
    update_settings(Home.find(), {"voice.meeting_model": "off"})


def test_a_recording_gives_cards_and_a_note(tmp_path, vault, cli):
    write_wav(tmp_path / "Monday.wav", scene("Good morning everyone.", 1.5, "We need to order more paper."))
    *lines, reply = cli("meeting", tmp_path / "Monday.wav", "--json").replies
    assert [card["text"] for line in lines for card in line["cards"]] == ["Order more paper"]
    assert "## Still open\n- Order more paper\n" in (vault / reply["sources"][0]["file"]).read_text()
    assert len(list(vault.rglob("*.md"))) == 1


def test_another_language_is_kept_and_translated(tmp_path, vault, cli):
    need("espeak-ng")
    words = "Buenos días a todos. Muchas gracias por venir a la reunión de esta mañana."
    subprocess.run(["espeak-ng", "-v", "es", "-s", "140", "-w", tmp_path / "clip.wav", words], check=True)
    lines = cli("meeting", tmp_path / "clip.wav", "--json").replies[:-1]
    assert "gracias" in " ".join(line["text"] for line in lines).lower()
    assert "thank" in " ".join(line["english"] or "" for line in lines).lower()


def test_a_file_that_is_not_audio_starts_no_meeting(tmp_path, pipeline, cli):
    (tmp_path / "clip.wav").write_text("words")
    assert cli("meeting", tmp_path / "clip.wav").returncode == 1
    assert Meetings(pipeline).current() is None


@pytest.fixture
def room(pipeline):
    """Stands for a microphone that hears one greeting, under a real listener."""

    @contextmanager
    def tap(ended):
        def frames():
            yield from into_frames([scene("Good morning everyone.", 1)] if room.greets else [])
            ended.wait()

        yield frames()

    room = SimpleNamespace(in_meeting=threading.Event(), microphone=SimpleNamespace(tap=tap))
    room.is_listening, room.microphone_fault, room.greets = True, "", False
    supervisor = Supervisor()
    supervisor.start([MeetingListener(pipeline, Ears(pipeline.workspace), room)])
    yield room
    supervisor.stop()


def test_the_service_listens_only_between_start_and_stop(vault, pipeline, room):
    meetings, room.greets = Meetings(pipeline), True
    meeting = meetings.have_service_listen("")
    wait_until(lambda: list(meetings.lines(meeting)))
    assert room.in_meeting.is_set()
    meetings.stop(meeting)
    wait_until(lambda: meetings.current() is None)
    assert not room.in_meeting.is_set()
    assert "morning" in next(vault.glob("Meetings/*.md")).read_text()
    assert pipeline.workspace.journal.outbox.claim("speaker", bool).text == "The meeting listener is on."


def test_a_muted_or_failed_microphone_starts_no_meeting(pipeline, room, monkeypatch):
    monkeypatch.setattr("pi.hearing.meeting_transcriber.OPENING_SECONDS", 0)
    meetings, mute = Meetings(pipeline), Mute(Home.find())
    mute.turn_on()
    with pytest.raises(NotesError, match="inmynotes unmute"):
        meetings.have_service_listen("")
    mute.turn_off()
    room.is_listening, room.microphone_fault = False, "The microphone has stopped. Check its plug."
    with pytest.raises(NotesError, match="Check its plug"):
        meetings.have_service_listen("")
    assert (meetings.current(), meetings.ended()) == (None, [])


def test_a_microphone_that_fails_in_a_meeting_raises_an_alert(pipeline, room):
    meetings = Meetings(pipeline)
    meeting = meetings.have_service_listen("")
    room.microphone_fault = "The microphone has stopped. Check its plug."
    wait_until(lambda: meetings.trouble(meeting))
    room.microphone_fault = ""
    wait_until(lambda: not meetings.trouble(meeting))
    alert = pipeline.workspace.journal.outbox.claim("telegram", bool)
    assert alert.text == "The meeting isn't being heard. The microphone has stopped. Check its plug."
