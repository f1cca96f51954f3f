"""The public data that training reads in place, as rules for the grammar."""

import csv
import hashlib
import io
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from scripts.train.grammar import Line, Rule

from notes_connector.parse.meaning import Intent

CHECKSUMS = {
    "hwu64.tsv": "db94bb46bc20fb5fce53c430e27a0c73252ea26d21f54f931833f7fc11f6a8d0",
    "forenames.csv": "b55fbdd0cbc8ddfa7345322e9ebd479cc52fa1f90a5ee7e382a68b5487b01292",
    "model.safetensors": "53aa51172d142c89d9012cce15ae4d6cc0ca6895895114379cacb4fab128d9db",
}
INTENTS = {
    "general/repeat": Intent.REPEAT,
    "general/commandstop": Intent.STOP,
    "calendar": Intent.ACTION,
    "email": Intent.ACTION,
}
# A request about a list is ours if it names the list or a thing to go on it. One made of these words alone isn't.
_VAGUE = re.compile(
    r"((a|add|all|an|begin|can|cancel|clear|could|create|current|delete|erase|for|from|get|i|in|include|items?|like"
    r"|lists?|make|me|my|need|new|off?|olly|one?|open|out|please|previous|put|remove|rid|something|start|take|that"
    r"|the|this|to|up|want|would|you)( |$))+"
)
# Said to us, "I like jazz" is a fact and "remember that" is never ignored, whoever they were written for.
_OWN_TASTE = re.compile(
    r"^(?!.*\b(this|that|it|song|play|save)\b).*\b(i (\w+ )?(like|love|enjoy|prefer|hate|am)|favou?rite)\b"
)
_TO_BE_KEPT = re.compile(r"^(olly |please )?(remember|note|make a note|take a note|write down)\b")
_QUESTION = re.compile(r"(what|who|when|where|why|how|which|is|are|do|does|did|can|could|will|would)\b")


@dataclass(frozen=True)
class Request:
    """A row of hwu64.tsv. `intent` is None where the row could as well be meant for us."""

    text: str
    as_typed: str
    intent: Intent | None
    held_out: bool


def checked(path: Path) -> Path:
    with path.open("rb") as content:
        if hashlib.file_digest(content, "sha256").hexdigest() != CHECKSUMS[path.name]:
            raise SystemExit(
                f"{path} is not the file that training is pinned to. models/README.md says where it is from."
            )
    return path


def requests(data: Path) -> Iterator[Request]:
    for row in _rows(data / "hwu64.tsv", delimiter="\t", quoting=csv.QUOTE_NONE):
        if row["id"].isdecimal():
            typed = row["text"] if row["as_typed"] == "null" else row["as_typed"]
            yield Request(row["text"], typed, _intent(row), int(row["id"]) % 5 == 0)


def public_rules(data: Path) -> dict[str, Rule]:
    rules: dict[str, Rule] = {}
    for request in requests(data):
        if request.intent and not request.held_out:
            rules.setdefault(f"public-{request.intent}", Rule()).lines.append(verbatim(request.text))
    people = _rows(data / "forenames.csv", delimiter=",", quoting=csv.QUOTE_MINIMAL)
    for speaker, gender in (("he", "M"), ("she", "F")):
        names = sorted({row["Romanized Name"] for row in people if row["Gender"] == gender} - {""})
        rules[f"public-name-{speaker}"] = Rule(lines=[Line(name, [name], weight=1, plain=True) for name in names])
    return rules


def verbatim(sentence: str) -> Line:
    text = sentence.rstrip(".?")
    return Line(text, ["@asked", text] if _QUESTION.match(text) else [text], weight=1, plain=False)


def _intent(row: dict[str, str]) -> Intent | None:
    kind, text = f"{row['scenario']}/{row['intent']}", row["text"].lower()
    if row["scenario"] == "lists":
        is_vague = row["intent"] != "query" and _VAGUE.fullmatch(text)
        return Intent.OTHER if is_vague else None
    if kind == "email/querycontact" or _TO_BE_KEPT.match(text) or (kind == "music/likeness" and _OWN_TASTE.match(text)):
        return None
    return INTENTS.get(kind) or INTENTS.get(row["scenario"], Intent.OTHER)


def _rows(path: Path, *, delimiter: str, quoting: Literal[0, 3]) -> list[dict[str, str]]:
    return list(csv.DictReader(io.StringIO(checked(path).read_text("utf-8-sig")), delimiter=delimiter, quoting=quoting))
