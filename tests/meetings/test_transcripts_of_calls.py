import signal
import subprocess
import sys
from datetime import UTC, datetime

import pytest

from notes_connector.core.errors import NotesError
from notes_connector.meetings.cues import Cue, held_at, is_transcript, read_cues
from notes_connector.meetings.meetings import Meetings

ZOOM = """WEBVTT

1
00:00:01.500 --> 00:00:03.000
Tom Baker (he/him): Morning, all.

2
01:00:04.000 --> 01:00:06.000
Zoë Ruiz: One thing: R&D is late.
"""
TEAMS = """WEBVTT

NOTE duration:"01:00:06"
and more

7c1e/9-0
0:0:1.5 --> 0:0:3.0
<v Baker, Tom>Morning,
all.</v>

7c1e/12-0
01:00:04.000 --> 01:00:06.000 align:start
<v Zo&#235; Ruiz (Guest)>One thing: <i>R&amp;D</i> is late.</v>
"""
SAVINGS = {
    "clean": lambda text: text.encode(),
    "windows": lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
    "utf-16": lambda text: text.encode("utf-16"),
    "no blank lines": lambda text: text.replace('"\nand more\n', '"\n').replace("\n\n2\n", "\n2\n").encode(),
    "spaced out": lambda text: text.replace("\n\n", " \n\n\n").rstrip().encode(),
}


@pytest.fixture
def saved(tmp_path):
    def save(content, name="call.vtt"):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return tmp_path / name

    return save


@pytest.mark.parametrize("saving", SAVINGS)
@pytest.mark.parametrize("text", [ZOOM, TEAMS], ids=["zoom", "teams"])
def test_cues_have_their_times_speakers_and_words(saved, text, saving):
    file = saved(SAVINGS[saving](text), "call.txt")
    assert is_transcript(file)
    assert read_cues(file) == [Cue(1.5, "Morning, all.", "Tom Baker"), Cue(3604, "One thing: R&D is late.", "Zoë Ruiz")]


def test_a_colon_in_captions_names_no_speaker(saved):
    words = ["Agenda: the fair", "It starts at 10:30.", "Is 2 < 3 or > 4?"]
    cues = read_cues(saved("WEBVTT\n" + "".join(f"\n00:01.000 --> 00:02.000\n{row}\n" for row in words)))
    assert [(cue.speaker, cue.text) for cue in cues] == [(None, row) for row in words]


@pytest.mark.parametrize(
    ("content", "cause"),
    [("", "no cues"), (ZOOM.replace("01:00:04.000", "1.00.04"), "Line 8"), (ZOOM.encode("cp1252"), "isn't UTF-8")],
)
def test_a_bad_file_is_refused_with_its_cause(saved, content, cause):
    with pytest.raises(NotesError, match=cause):
        read_cues(saved(content))


def test_a_zoom_file_is_named_for_its_start(tmp_path):
    assert held_at(tmp_path / "GMT20310304-190005_Recording.transcript.vtt") == datetime(2031, 3, 4, 19, 0, 5, 0, UTC)


def test_a_transcript_gives_a_line_a_cue_and_cards_to_settle_later(vault, write, saved, cli, pipeline):
    write("People/Tom.md", "## Likes\n")
    more = "\n3\n01:00:07.000 --> 01:00:09.000\nTom Baker: I'll order more paper.\n\n4\n01:00:10.000 --> 01:00:11.000\n"
    *lines, reply = cli("meeting", saved(ZOOM + more), "--json").replies
    assert [(line["speaker"], [card["text"] for card in line["cards"]]) for line in lines] == [
        ("Tom Baker", []),
        ("Zoë Ruiz", []),
        ("Tom Baker", ["Tom Baker: Order more paper"]),
        (None, []),
    ]
    note = (vault / reply["sources"][0]["file"]).read_text()
    assert "## People\n- [[Tom]]\n" in note
    assert note.endswith("- 60:07 Tom Baker: I'll order more paper.\n")
    meetings = Meetings(pipeline)
    assert [card.is_unsettled for card in meetings.cards(meetings.ended()[0].meeting)] == [True]


@pytest.mark.parametrize("ending", [signal.SIGHUP, signal.SIGKILL])
def test_a_closed_terminal_ends_its_meeting_with_a_note(vault, saved, pipeline, ending):
    file, meetings = saved(ZOOM + "\n01:00:07.000 --> 01:00:09.000\nTom: Yes.\n" * 10_000), Meetings(pipeline)
    with subprocess.Popen([sys.executable, "-m", "pi", "meeting", file], stdout=subprocess.PIPE) as attendant:
        attendant.stdout.readline()
        attendant.stdout.close()
        attendant.send_signal(ending)
    if ending is signal.SIGKILL:
        meetings.finish_if_deserted()  # as the page does
    assert meetings.current() is None
    assert "Morning, all." in next(vault.glob("Meetings/*.md")).read_text()
