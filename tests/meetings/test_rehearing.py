import pytest

from notes_connector.config.home import Home
from notes_connector.config.settings import update_settings
from notes_connector.core.errors import Unavailable
from notes_connector.meetings.meetings import Meetings
from pi.hearing import meeting_transcriber as listening
from pi.hearing import rehearing
from pi.hearing.audio import into_frames
from pi.hearing.ears import Ears
from pi.hearing.engines.whisper_files import prepare
from tests.hearing.clips import scene


@pytest.fixture
def hear(open_pipeline, monkeypatch):
    """hear(second) gives the size of Whisper at each hearing of two stretches, of which the last is a task."""
    sizes, interpret, load_meanwhile = [], Ears.interpret, rehearing.Rehearing.load_meanwhile

    def loaded(self):
        (loading := load_meanwhile(self)).join()
        return loading

    def noting_the_size(ears, *arguments, **options):
        sizes.append(ears.settings.whisper_model)
        return interpret(ears, *arguments, **options)

    monkeypatch.setattr(Ears, "interpret", noting_the_size)
    monkeypatch.setattr(rehearing.Rehearing, "load_meanwhile", loaded)

    def hear_with(second, live=False):
        update_settings(Home.find(), {"voice.whisper_model": "tiny", "voice.meeting_model": second})
        pipeline = open_pipeline()
        meetings = Meetings(pipeline)
        meeting = meetings.start(live=live)
        frames = into_frames([scene("Good morning everyone.", 1.5, "We need to order more paper.")])
        assert len(list(listening.transcribe(meetings, meeting, Ears(pipeline.workspace), frames))) == 2
        assert [card.text for card in meetings.cards(meeting)] == ["Order more paper"]
        return sizes

    return hear_with


@pytest.mark.parametrize("live", [False, True])
def test_only_what_may_raise_a_card_is_heard_again(hear, live, monkeypatch):
    prepare("base")
    monkeypatch.setattr(listening, "MOST_SECONDS_BEHIND", 3600)  # however busy this machine is
    monkeypatch.setattr(rehearing, "free_megabytes", lambda: 200)  # too little to convert it, but that is done
    assert hear("base", live) == ["tiny", "tiny", "base"]


def test_it_can_be_turned_off(hear):
    assert hear("off") == ["tiny", "tiny"]


def test_a_board_that_falls_behind_the_room_hears_once(hear, monkeypatch):
    monkeypatch.setattr(listening, "MOST_SECONDS_BEHIND", -60)
    assert hear("base", live=True) == ["tiny", "tiny"]


def test_a_board_short_of_memory_hears_once(hear, monkeypatch, caplog):
    monkeypatch.setattr(rehearing, "free_megabytes", lambda: 100)
    assert hear("base") == ["tiny", "tiny"]
    assert "MB of free memory" in caplog.text


def test_a_model_that_cannot_be_fetched_does_not_stop_the_meeting(hear, monkeypatch, caplog):
    def offline(*_):
        raise Unavailable("Couldn't download the model.")

    monkeypatch.setattr(Ears, "with_whisper", offline)
    assert hear("base") == ["tiny", "tiny"]
    assert "Couldn't download" in caplog.text
