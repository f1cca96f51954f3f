"""Measures the cards of real meetings that no training saw: python -m scripts.evaluate.real_meetings --data DIR

Each AMI meeting is written as WebVTT, a cue an utterance, and read as `inmynotes meeting` reads one.
"""

import argparse
import html
import tempfile
from collections import Counter
from contextlib import closing
from pathlib import Path

from notes_connector.meetings.cues import read_cues
from notes_connector.meetings.meeting_records import Card
from notes_connector.meetings.meetings import Meetings
from notes_connector.pipeline.pipeline import Pipeline
from notes_connector.vault.workspace import Workspace
from scripts.train.ami import Utterance, ami_meetings

SPEAKERS = dict(zip("ABCDE", ("Ada", "Bruno", "Carla", "Dmitri", "Elif"), strict=True))


def as_webvtt(said: list[Utterance]) -> str:
    def stamp(seconds: float) -> str:
        return f"{seconds // 3600:02.0f}:{seconds // 60 % 60:02.0f}:{seconds % 60:06.3f}"

    cues = (
        f"{stamp(one.start)} --> {stamp(one.start + 1)}\n<v {SPEAKERS[one.speaker]}>{html.escape(one.text)}</v>"
        for one in said
    )
    return "\n\n".join(["WEBVTT", *cues])


def cards_of(said: list[Utterance], scratch: Path) -> list[Card]:
    """In a vault of its own, where each speaker has a note."""
    (people := scratch / "vault" / "People").mkdir(parents=True)
    for name in SPEAKERS.values():
        (people / f"{name}.md").write_text("## Likes\n")
    (transcript := scratch / "meeting.vtt").write_text(as_webvtt(said), "utf-8")
    with closing(Pipeline(Workspace.open(people.parent, scratch / "home"))) as pipeline:
        meetings = Meetings(pipeline)
        meeting = meetings.start(live=False)
        for cue in read_cues(transcript):
            meetings.take_cue(meeting, cue)
        return meetings.cards(meeting)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--data", type=Path, required=True, help="the folder that holds ami.jsonl.gz")
    parser.add_argument("--show", action="store_true", help="print each card")
    options = parser.parse_args()
    meetings, found, others = ami_meetings(options.data, unseen=True), 0, Counter[str]()
    for name, said in meetings.items():
        with tempfile.TemporaryDirectory() as scratch:
            cards = cards_of(said, Path(scratch))
        found += len({card.line for card in cards if said[card.line].action})
        others.update(card.kind for card in cards if not said[card.line].action)
        for card in cards if options.show else ():
            print(f"{name} {'action' if said[card.line].action else 'other '} [{card.kind}] {card.text}", flush=True)
    hours = sum(said[-1].start for said in meetings.values()) / 3600
    actions = sum(one.action for said in meetings.values() for one in said)
    print(f"{len(meetings)} meetings, {hours:.1f} hours: {found} of {actions} actions found ({found / actions:.0%})")
    kinds = ", ".join(f"{count} {kind}" for kind, count in others.most_common())
    print(f"{others.total() / hours:.1f} other cards an hour: {kinds}")


if __name__ == "__main__":
    main()
