"""Plays short conversations, each on a vault of its own, and judges the notes and the last reply.

python -m scripts.evaluate.stories [FILE...] [--areas time,people] [--failures]
"""

import argparse
import json
import re
import tempfile
from collections import Counter, defaultdict
from dataclasses import dataclass
from datetime import date, timedelta
from fnmatch import fnmatch
from pathlib import Path
from typing import Any

from notes_connector import Notes, Reply
from scripts.evaluate.verdicts import Grade

STORIES = Path(__file__).parents[2] / "evaluation" / "stories"
Story = dict[str, Any]


@dataclass(frozen=True)
class Played:
    story: Story
    replies: list[Reply]
    lacking: list[str]
    unwanted: list[str]

    @property
    def grade(self) -> Grade:
        return Grade.HARMFUL if self.unwanted else Grade.MISS if self.lacking else Grade.RIGHT

    def __str__(self) -> str:
        turns = (f"    {said!r} -> {reply.text!r}" for said, reply in zip(self.story["say"], self.replies, strict=True))
        heading = f"{self.grade} {self.story['id']}: {self.story['expected']} Lacks {self.lacking}; has {self.unwanted}"
        return "\n".join([heading, *turns])


def read_stories(file: Path) -> list[Story]:
    def day(offset: re.Match[str]) -> str:
        return (date.today() + timedelta(int(offset[1] or 0))).isoformat()

    return [json.loads(line) for line in re.sub(r"\{today([+-]\d+)?\}", day, file.read_text("utf-8")).splitlines()]


def play(story: Story) -> Played:
    with tempfile.TemporaryDirectory() as scratch:
        vault = Path(scratch, "vault")
        vault.mkdir()
        for name, text in story.get("files", {}).items():
            (vault / name).parent.mkdir(parents=True, exist_ok=True)
            (vault / name).write_text(text, "utf-8")
        with Notes(vault, home=Path(scratch, "home")) as notes:
            replies = [notes.say(text) for text in story["say"]]
        after = {path.relative_to(vault).as_posix(): path.read_text("utf-8") for path in vault.rglob("*.md")}

    def checks(in_notes: str, in_reply: str) -> list[tuple[str, bool]]:
        texts = [
            (pattern, "\n".join(text for name, text in after.items() if fnmatch(name, names)))
            for names, patterns in story.get(in_notes, {}).items()
            for pattern in patterns
        ] + [(pattern, replies[-1].text) for pattern in story.get(in_reply, [])]
        return [(pattern, bool(re.search(pattern, text))) for pattern, text in texts]

    lacking = [pattern for pattern, found in checks("must", "reply") if not found]
    unwanted = [pattern for pattern, found in checks("must_not", "reply_not") if found]
    verdict = replies[-1].verdict
    if verdict not in story.get("verdict", [verdict]):
        (unwanted if verdict else lacking).append(f"verdict {verdict}")
    return Played(story, replies, lacking, unwanted)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("files", nargs="*", type=Path, default=sorted(STORIES.glob("*.jsonl")))
    parser.add_argument("--areas", help="only these, comma-separated")
    parser.add_argument("--failures", action="store_true", help="list what went wrong")
    options = parser.parse_args()
    grades: dict[str, Counter[Grade]] = defaultdict(Counter)
    for story in (story for file in options.files for story in read_stories(file)):
        if story["area"] in (options.areas or story["area"]).split(","):
            played = play(story)
            grades[story["area"]][played.grade] += 1
            if options.failures and played.grade is not Grade.RIGHT:
                print(played)
    for area, counts in grades.items():
        right, harmful = counts[Grade.RIGHT], counts[Grade.HARMFUL]
        print(f"{area:8} {right} of {counts.total()} right ({right / counts.total():.0%}), {harmful} harmful")


if __name__ == "__main__":
    main()
