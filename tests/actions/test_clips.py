import errno
import subprocess
import sys

import numpy as np
import pytest

from notes_connector.actions.clips import clip_edits, progress, renderer
from notes_connector.core.messages import ROOM, Attachment, Role, Sender
from tests.actions.films import ADDED_PITCH, OWN_PITCH, make_clip, make_sound, read_film

WHITE, YELLOW, RED, BLUE = (255, 255, 255), (255, 255, 0), (255, 0, 0), (0, 0, 255)
NOTE = "# Saturday\r\n- Mia's birthday ![[party.mp4|300]] at the hall\r\n- Cake was good\r\n"
MEMBER = Sender(role=Role.MEMBER, name="Yuki")


@pytest.fixture(scope="session")
def party(tmp_path_factory):
    return make_clip(tmp_path_factory.mktemp("clips") / "party.mp4").read_bytes()


@pytest.fixture
def edit(talk, vault, write, party):
    """edit("mute it") gives the result, read back."""
    write("Media/party.mp4", party)
    write("Weekend.md", NOTE)
    make_sound(vault / "Media/applause.wav")

    def edit_by(text, **fields):
        reply = talk(text, **fields)
        assert reply.status == "saved", reply.text
        return read_film(vault / reply.clip)

    yield edit_by
    assert (vault / "Media/party.mp4").read_bytes() == party
    assert not [*vault.rglob(".inmynotes*")]


@pytest.fixture
def send(talk, tmp_path, party):
    def send_video(name, text="", **fields):
        (path := tmp_path / name).write_bytes(party)
        return talk(text, attachments=(Attachment(name=name, path=str(path)),), **fields)

    return send_video


@pytest.mark.parametrize(
    "text",
    [
        'Put "Happy birthday" on the party video, at the top, for the first three seconds',
        "write happy birthday at the top of the birthday clip for three seconds",
        "add a caption to party.mp4 saying Happy birthday at the top from 0 to 3 seconds",
    ],
)
def test_a_caption(edit, text):
    film = edit(text)
    assert len(film.where(WHITE, 0)) > 50 < len(film.where(WHITE, 2.9))
    assert film.where(WHITE, 1).max() < 40
    assert (len(film.where(WHITE, 3)), film.length, film.pitches(5)) == (0, 12, {OWN_PITCH})


@pytest.mark.parametrize(
    ("colour", "size"),
    [
        ("Make the text yellow", "make it bigger"),
        ("change the caption to yellow", "bigger text"),
        ("now in yellow", "much bigger"),
    ],
)
def test_the_caption_changes_and_undo_takes_the_last_step(edit, talk, vault, colour, size):
    edit("caption the party video Hooray")
    small = edit(colour)
    assert (len(small.where(WHITE, 1)), len(small.where(YELLOW, 1)) > 30) == (0, True)
    assert len(edit(size).where(YELLOW, 1)) > 1.5 * len(small.where(YELLOW, 1))
    assert talk("undo").status == "undone"
    assert (vault / "Weekend.md").read_bytes().decode() == NOTE.replace("]] at", "]] ![[party edit 2.mp4]] at")
    assert not (vault / "Media/party edit 3.mp4").exists()
    assert len(edit("mute it").where(YELLOW, 1)) == len(small.where(YELLOW, 1))


@pytest.mark.parametrize(
    "text",
    [
        "Add the applause sound at five seconds",
        "mix applause.wav into the party clip at 0:05",
        "play the applause sound 5 seconds into the party video",
        "put some applause on the party video at 0:05",
    ],
)
def test_a_sound_is_mixed_in(edit, text):
    film = edit(text)
    both = {OWN_PITCH, ADDED_PITCH}
    assert [film.pitches(at) for at in (4.75, 5.05, 6.75, 7.05)] == [{OWN_PITCH}, both, both, {OWN_PITCH}]


@pytest.mark.parametrize(
    ("text", "length", "shots"),
    [
        ("Keep just the first ten seconds of party.mp4", 10, [0, 3]),
        ("trim the party video to 4 seconds", 4, [0, 3]),
        ("trim the party video from 0:03 to 0:08", 5, [3, 6]),
        ("cut the last two", 10, [0, 3]),
        ("chop three seconds off the start of the clip", 9, [3, 6]),
        ("cut out the part from two to seven seconds", 7, [0, 8]),
        ("keep the last five seconds of the video", 5, [7, 10]),
    ],
)
def test_trimming(edit, text, length, shots):
    film = edit(text)
    assert (film.length, [film.shot_at(0), film.shot_at(3)]) == (length, shots)
    assert film.pitches(length - 0.3) == {OWN_PITCH}


@pytest.mark.parametrize(("text", "later"), [("mute it", set()), ("silence the first four seconds", {OWN_PITCH})])
def test_muting(edit, text, later):
    film = edit(text)
    assert (film.pitches(0), film.pitches(3.7), film.pitches(4.1), film.length) == (set(), set(), later, 12)


@pytest.mark.parametrize(
    "text",
    [
        "Trim it to ten seconds and caption it Well done in red",
        'cut the last two seconds, then put "Well done" on it in red',
    ],
)
def test_several_steps(edit, text):
    film = edit(text)
    assert (film.length, film.where(RED, 9).min() > 100) == (10, True)


def test_a_step_s_times_are_those_of_the_clip_as_it_is_by_then(edit):
    edit("mute it and add the applause sound at four seconds")
    edit('put "Now" on the video from six to eight seconds')
    film = edit("cut the first five seconds")
    assert (film.pitches(0.5), film.pitches(1.1)) == ({ADDED_PITCH}, set())
    assert [bool(len(film.where(WHITE, at))) for at in (0.9, 1, 2.9, 3)] == [False, True, True, False]


@pytest.mark.parametrize("words", ["100%{pts}: it's \\ on; [a]", 'say "cut it" and mute it', "Zoë, ура!"])
def test_a_caption_stays_text(edit, talk, words):
    reply = talk(f"caption the party video “{words}”" if '"' not in words else f"caption the party video '{words}'")
    assert (reply.plans[0]["steps"], f"“{words}”" in reply.text) == ([{"kind": "caption", "text": words}], True)


@pytest.mark.parametrize(("rotation", "corner"), [(-90, (0, -1)), (90, (-1, 0)), (180, (-1, -1))])
def test_a_phone_s_rotation_and_sound_are_kept(edit, vault, rotation, corner):
    make_clip(vault / "phone.mov", 1, rotation=rotation)
    film = edit("caption phone.mov Hi")
    frame = film.frame(0.5)
    assert frame.shape[:2] == ((144, 256) if rotation == 180 else (256, 144))
    assert np.abs(frame[corner] - BLUE).max() < 60
    assert (film.where(WHITE, 0.5).min() > frame.shape[0] * 0.75, film.pitches(0.5)) == (True, {OWN_PITCH})
    assert (vault / "Inbox.md").read_text() == "- ![[phone.mov]] ![[phone edit 1.mp4]]\n"


def test_a_silent_webm_takes_a_sound(edit, vault, write):
    make_clip(vault / "my cat.webm", 3, sound=False, codec="libvpx")
    write("Pets.md", "Asleep on the radiator\n\n![](my%20cat.webm)\n")
    film = edit("add the applause sound to the radiator video at the end")
    assert (film.pitches(0.7), film.pitches(1.1)) == (set(), {ADDED_PITCH})


def test_it_is_the_last_one_sent_and_several_are_offered(edit, talk, send, write, party):
    for name in ("beach 1", "beach 2", "beach 3", "beach 4"):
        write(f"{name}.mp4", party)
    assert len(talk("mute the beach video").choices) == 3
    assert talk("2").clip.startswith("beach")
    send("IMG_7.mp4", "The kite")
    assert talk("mute the video", conversation="other").clip == "IMG_7 edit 1.mp4"
    assert talk("cut the last two seconds of the kite video").clip == "IMG_7 edit 2.mp4"


def test_an_unclear_step_is_asked_about(edit, talk):
    assert talk("trim the party video by four seconds").choices == (
        "Keep the first 4 seconds",
        "Cut the last 4 seconds",
        "Cut the first 4 seconds",
    )
    assert edit("the third one").shot_at(0) == 4


def test_a_private_clip_is_not_found_for_the_room(edit, talk, write, party):
    write("scan.mp4", party)
    write("Private/talk.mp4", party)
    write("Notes.md", "# Private\n- ![[scan.mp4]]\n- ![[applause.wav]]\n")
    for text in ("mute scan.mp4", "mute talk.mp4", "add the applause sound to the party video"):
        assert talk(text, sender=ROOM).status == "unknown"
    assert (
        talk("", sender=ROOM, plans=({"type": "clip", "clip": "./scan.mp4", "steps": [{"kind": "mute"}]},)).status
        == "unknown"
    )
    assert talk("mute talk.mp4").clip == "Private/talk edit 1.mp4"


def test_a_member_edits_only_their_own(edit, talk, send):
    assert talk("mute the party video", sender=MEMBER).status == "unknown"
    send("goal.mp4", sender=MEMBER)
    send("later.mp4")
    assert talk("mute the video", sender=MEMBER).clip == "goal edit 1.mp4"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("add the applause sound to the party video at forty seconds", "only 12 seconds long, so 40 seconds is past"),
        ("cut the last 20 seconds of the party video", "only 12 seconds long"),
        ("make the text on the party video yellow", "no caption"),
        ("caption the party video 生日快乐", "font has no"),
        ("mute the junk video", "junk.mp4 is damaged"),
        ("mute the half video", "half.mkv is damaged"),
        ("mute the list video", "list.mp4 is damaged"),
    ],
)
def test_what_cannot_be_done_says_why_and_changes_nothing(edit, talk, vault, write, text, cause):
    write("junk.mp4", b"\0" * 500)
    write("list.mp4", "ffconcat version 1.0\nfile Media/party.mp4\n")
    if "half" in text:
        whole = make_clip(vault / "half.mkv", sound=False).read_bytes()
        write("half.mkv", whole[: len(whole) // 2])
    before = sorted(vault.rglob("*"))
    reply = talk(text)
    assert (reply.status, cause in reply.text, sorted(vault.rglob("*"))) == ("error", True, before), reply.text


def test_a_clip_over_the_limit_is_refused(edit, talk, vault):
    talk.configure(clips__longest_minutes=1)
    make_clip(vault / "long.mp4", 61, sound=False)
    assert "lasts 1:01, over the limit of 1:00" in talk("mute long.mp4").text


def test_a_full_disk_leaves_no_half_file(edit, talk, vault, home, monkeypatch):
    def half(source, target):
        target.write_bytes(b"half")
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(clip_edits.shutil, "copyfile", half)
    assert "No space left on device" in talk("mute the party video").text
    assert [path.name for path in (*vault.rglob("*.mp4"), *home.rglob("*.mp4"))] == ["party.mp4"]


def test_notes_can_be_written_during_a_render_which_tells_its_progress(edit, talk, monkeypatch):
    render, saved = renderer.render, []

    def busy(*arguments):
        saved.append(talk.plan(type="inbox", item="Meanwhile").status)
        render(*arguments)

    monkeypatch.setattr(renderer, "render", busy)
    monkeypatch.setattr(progress, "QUIET_SECONDS", 0)
    told, outbox = [], talk.pipeline.workspace.journal.outbox
    monkeypatch.setattr(outbox, "put", lambda notice: told.append(notice.text))
    edit("mute the party video", door="telegram")
    assert (saved, len(told), "50% done" in told[2]) == (["inbox"], 4, True)


def test_nothing_of_it_is_loaded_until_it_is_used(vault):
    program = (
        "import sys; from notes_connector import Notes; Notes().say('remind me tomorrow to buy stamps');"
        "print([name for name in sys.modules if 'actions.clips' in name or name in ('av', 'PIL')])"
    )
    assert subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=True).stdout == "[]\n"
