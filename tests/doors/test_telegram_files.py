import io
import shutil
import subprocess
import threading

import av
import pytest

from notes_connector.actions.clips import renderer
from notes_connector.core.errors import Unavailable
from tests.actions.films import make_clip
from tests.doors.bot_api import DOWN
from tests.doors.harness import TOM, until


@pytest.fixture(scope="module")
def recording():
    """Real Ogg Opus, as a phone would send."""
    if not shutil.which("espeak-ng"):
        pytest.skip("espeak-ng isn't installed")
    speak = ["espeak-ng", "-v", "en-us", "-s", "140", "--stdout", "Remember that Tom likes chocolate."]
    spoken, encoded = io.BytesIO(subprocess.run(speak, capture_output=True, check=True).stdout), io.BytesIO()
    with av.open(spoken) as source, av.open(encoded, "w", format="ogg") as target:
        stream = target.add_stream("libopus", rate=48000, layout="mono")
        for frame in [*source.decode(audio=0), None]:
            target.mux(stream.encode(frame))
    return encoded.getvalue()


class Hearing:
    """Stands in for the recogniser, where a test is about what happens around it."""

    def __init__(self, words):
        self.words = words
        self.may_finish = threading.Event()
        self.may_finish.set()

    def transcribe_file(self, audio, *, max_seconds):
        assert audio.read_bytes().startswith(b"OggS")
        self.may_finish.wait(90)
        if isinstance(self.words, Exception):
            raise self.words
        return self.words


def staged(home):
    return list(home.glob("data/journals/*/telegram/*"))


def test_a_voice_note_is_heard_by_the_real_recogniser(bot, start_doors, open_pipeline, recording, tom, home):
    from pi.hearing.ears import Ears

    with (home / "config.toml").open("a") as config:
        config.write('[voice]\nengine = "whisper"\n')
    doors = start_doors(transcriber=Ears(open_pipeline().workspace))
    assert "chocolate" in bot.ask(voice=bot.file(recording, duration=3))["text"].lower()
    assert "- Chocolate\n" in tom.read_text()
    assert doors.commands()[0].spoken
    until(lambda: not staged(home))


def test_a_voice_note_is_stored_before_its_update_is_confirmed(bot, start_doors, recording, tom, home):
    hearing = Hearing("tom likes figs")
    hearing.may_finish.clear()
    bot.failures["file"] = [DOWN]
    doors = start_doors(transcriber=hearing)
    stored = []
    waiting = doors.pipeline.workspace.journal.store("telegram")
    bot.on_confirm = lambda: stored.append((len(waiting.items()), [file.read_bytes() for file in staged(home)]))
    bot.message(voice=bot.file(recording, duration=3))
    until(lambda: not bot.unconfirmed)
    hearing.may_finish.set()
    assert stored == [(1, [recording])]
    assert "Figs" in bot.next_sent()["text"]


def test_what_was_confirmed_but_not_filed_is_filed_at_the_next_start(bot, start_doors, recording, tom, monkeypatch):
    first = start_doors(transcriber=Hearing("tom likes figs"))

    def full_disk(_):
        raise Unavailable("The disk is full.")

    monkeypatch.setattr(first.pipeline, "accept", full_disk)
    bot.message(voice=bot.file(recording, duration=3))
    assert "disk is full" in first.failure("telegram")
    first.supervisor.stop()
    assert tom.read_text() == TOM
    bot.unconfirmed, bot.files, bot.failures["getMe"] = [], {}, [DOWN] * 1000
    start_doors(transcriber=Hearing("tom likes figs"))
    until(lambda: "Figs" in tom.read_text())


def test_a_voice_note_over_five_minutes_is_refused_unfetched(bot, start_doors, recording):
    doors = start_doors(transcriber=Hearing("tom likes figs"))
    assert "over 5 minutes" in bot.ask(voice=bot.file(recording, duration=301))["text"]
    assert "getFile" not in bot.calls
    assert doors.commands() == []


def test_a_voice_note_that_cannot_be_heard_is_kept_as_a_recording(bot, start_doors, recording, vault, tom):
    start_doors(transcriber=Hearing(Unavailable("The speech model is missing.")))
    assert "kept the recording" in bot.ask(voice=bot.file(recording, duration=3))["text"]
    assert [file.read_bytes() for file in vault.rglob("*.ogg")] == [recording]


def test_silence_a_sticker_and_a_file_too_big_are_each_explained(bot, start_doors, recording):
    doors = start_doors(transcriber=Hearing(""))
    assert "any words" in bot.ask(voice=bot.file(recording, duration=3))["text"]
    assert "that kind of message" in bot.ask(dice={"emoji": "🎲", "value": 3})["text"]
    bot.failures["getFile"] = [(400, {"description": "Bad Request: file is too big"})]
    assert "20 MB" in bot.ask(document=bot.file(b"", mime_type="application/pdf"))["text"]
    assert doors.commands() == []
    assert not doors.services["telegram"]._receiver._failed_downloads


def test_a_photo_goes_among_the_attachments_and_beside_its_fact(bot, start_doors, write, vault, tom, home):
    write(".obsidian/app.json", '{"attachmentFolderPath": "Files"}')
    start_doors()
    sizes = [bot.file(b"small", width=90, height=90), bot.file(b"large", width=900, height=900)]
    bot.ask(photo=sizes, caption="Tom likes figs")
    (photo,) = (vault / "Files").iterdir()
    assert photo.read_bytes() == b"large"
    assert f"- Figs ![[Files/{photo.name}]]" in tom.read_text()
    bot.ask(document=bot.file(b"%PDF", mime_type="application/pdf", file_name="../../lease [1].pdf"))
    assert "![[Files/lease" in (vault / "Inbox.md").read_text()
    until(lambda: not staged(home))


def test_a_photo_outlasts_an_absent_vault(bot, start_doors, vault, tom):
    doors = start_doors()
    bot.ask("Tom likes figs")
    away = vault.rename(vault.with_name("away"))
    bot.ask(photo=[bot.file(b"picture", width=9, height=9)])
    away.rename(vault)
    bot.ask("/help")
    doors.pipeline.recover()
    assert [file.read_bytes() for file in vault.rglob("*.jpg")] == [b"picture"]


def test_a_video_and_a_sound_land_in_the_vault_and_the_edit_comes_back(bot, start_doors, vault, tmp_path, recording):
    start_doors(transcriber=Hearing(""))
    content = make_clip(tmp_path / "sent.mp4", 2).read_bytes()
    bot.ask(video=bot.file(content, width=256, height=144, duration=2, mime_type="video/mp4"))
    bot.ask(audio=bot.file(recording, duration=3, file_name="applause.ogg", mime_type="audio/ogg"))
    assert [file.read_bytes() for file in vault.glob("Video *.mp4")] == [content]
    assert "added applause.ogg" in bot.ask("add the applause sound to the video at one second")["text"]
    assert [bot.next_sent()["video"]] == [file.read_bytes() for file in vault.glob("Video * edit 1.mp4")]


def test_a_long_render_gets_a_late_reply_and_a_large_result_stays_home(bot, start_doors, vault, monkeypatch):
    may_render, render = threading.Event(), renderer.render
    monkeypatch.setattr(renderer, "render", lambda *arguments: may_render.wait(90) and render(*arguments))
    monkeypatch.setattr("webhook.telegram.updates.PATIENCE_SECONDS", 0.1)
    monkeypatch.setattr("webhook.telegram.sender.LARGEST_UPLOAD_BYTES", 100)
    make_clip(vault / "party.mp4", 1)
    start_doors()
    assert "working on it" in bot.ask("mute the party video")["text"]
    may_render.set()
    assert "muted all of it" in bot.next_sent()["text"]
    assert "over Telegram's limit" in bot.next_sent()["text"]
