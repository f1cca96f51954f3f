"""Requests for an action that people wrote, from HWU64 and TOPv2."""

import csv
import gzip
import json
import re
import zlib
from collections.abc import Iterator
from pathlib import Path

from notes_connector.parse.labels import Intent

# HWU64 files reminders under the calendar, so words choose between the two intents of such a label.
HWU64 = {
    "calendar query": (Intent.AGENDA, Intent.REMINDER_LIST),
    "calendar set": (Intent.EVENT_ADD, Intent.REMINDER_ADD),
    "calendar remove": (Intent.EVENT_CANCEL, Intent.REMINDER_CANCEL),
    "email query": (Intent.MAIL_SEARCH, Intent.MAIL_SEARCH),
    "email sendemail": (Intent.MAIL_WRITE, Intent.MAIL_WRITE),
    "weather query": (Intent.WEATHER, Intent.WEATHER),
}
TOPV2_REMINDERS = {
    "CREATE": Intent.REMINDER_ADD,
    "GET": Intent.REMINDER_LIST,
    "UPDATE": Intent.REMINDER_MOVE,
    "DELETE": Intent.REMINDER_CANCEL,
}
_REMINDING = re.compile(r"remind|notif|alert|forget", re.IGNORECASE)
_SPACED_OUT = (
    (r" ?(['’]) (?=(?:s|t|m|d|ll|re|ve|clock)\b)", r"\1"),
    (r"(?<=\d) ([:./]) (?=\d)", r"\1"),
    (r"(?i)\b([ap]) \. m\b", r"\1.m"),
    (r" - ", "-"),
    (r" ([.,?!;:])", r"\1"),
)


def public_requests(data: Path) -> Iterator[tuple[str, Intent, bool]]:
    """Each request with its intent, and whether it is of the fifth that training never sees."""
    with (data / "hwu64.tsv").open(encoding="utf-8-sig", newline="") as lines:
        for row in csv.DictReader(lines, delimiter="\t", quoting=csv.QUOTE_NONE):
            if (intents := HWU64.get(f"{row['scenario']} {row['intent']}")) and row["id"].isdecimal():
                yield row["text"], intents[bool(_REMINDING.search(row["text"]))], int(row["id"]) % 5 == 0
    for row in topv2_rows(data):
        if intent := _topv2_intent(row):
            yield as_typed(row["text"]), intent, is_held_out(row["text"])


def topv2_rows(data: Path) -> list[dict[str, str]]:
    with gzip.open(data / "topv2.jsonl.gz", "rt", encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


def is_held_out(topv2_text: str) -> bool:
    return zlib.crc32(topv2_text.lower().encode()) % 5 == 0


def as_typed(topv2_text: str) -> str:
    for spaced, closed in _SPACED_OUT:
        topv2_text = re.sub(spaced, closed, topv2_text)
    return topv2_text


def _topv2_intent(row: dict[str, str]) -> Intent | None:
    if row["domain"] == "reminder":
        return TOPV2_REMINDERS.get(row["intent"].partition("_")[0])
    if row["domain"] == "weather":
        return None if row["intent"].startswith("UNSUPPORTED") else Intent.WEATHER
    # "Remind me to leave" is filed under alarms, and a bare "snooze" may be said of a reminder.
    could_be_ours = _REMINDING.search(row["text"]) or (row["intent"] == "SNOOZE_ALARM" and "alarm" not in row["text"])
    return None if could_be_ours else Intent.OTHER
