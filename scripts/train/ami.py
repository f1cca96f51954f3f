"""The AMI Meeting Corpus, split by series so that no team is on two sides."""

import gzip
import json
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

UNSEEN = ("ES2005", "ES2010", "ES2016", "IS1004", "TS3004", "TS3010")  # every fifth series, for measuring only


class Utterance(NamedTuple):
    speaker: str
    start: float
    text: str
    action: bool  # the corpus's annotators linked it to one


def ami_meetings(data: Path, *, unseen: bool) -> dict[str, list[Utterance]]:
    meetings = defaultdict(list)
    with gzip.open(data / "ami.jsonl.gz", "rt", encoding="utf-8") as rows:
        for row in map(json.loads, rows):
            if (series_of(row["meeting"]) in UNSEEN) == unseen:
                meetings[row["meeting"]].append(Utterance(*(row[field] for field in Utterance._fields)))
    return dict(meetings)


def series_of(meeting: str) -> str:
    return meeting[:6]
