"""People's own text, which training reads in place, as rules for the grammar."""

import csv
import gzip
import hashlib
import io
import json
import re
import zlib
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any, Literal

from notes_connector.parse.labels import Intent
from scripts.train.notation import Line, Marked, Node, Rule
from scripts.train.requests import HWU64, public_requests

CHECKSUMS = {
    "hwu64.tsv": "db94bb46bc20fb5fce53c430e27a0c73252ea26d21f54f931833f7fc11f6a8d0",
    "forenames.csv": "b55fbdd0cbc8ddfa7345322e9ebd479cc52fa1f90a5ee7e382a68b5487b01292",
    "model.safetensors": "53aa51172d142c89d9012cce15ae4d6cc0ca6895895114379cacb4fab128d9db",
}
STEERING = {"general repeat": Intent.REPEAT, "general commandstop": Intent.STOP}
STATEMENT = "@fact/news/loose/task"
# A question of general knowledge is looked up or ignored, but is never kept.
ANY_QUESTION = "@other/ask_search/ask_what/ask_who/ask_records/ask_whether"
# Said to us, these would be about the notes, whoever they were written for.
_COULD_BE_OURS = re.compile(
    r"^(olly |please )?(remember|note|make a note|take a note|write down)\b"
    r"|^(?!.*\b(you|this|that|it|play|save|want|need|would|wish|me|what|please)\b)(i|i'm|im|my|today)\b"
)
_QUESTION = re.compile(r"(what|who|when|where|why|how|which|is|are|do|does|did|can|could|will|would)\b", re.IGNORECASE)
_HESITATION = re.compile(r"\b((?:[Uu]h|[Uu]m|[Mm]m)\b,?)")


def checked(path: Path) -> Path:
    with path.open("rb") as content:
        if hashlib.file_digest(content, "sha256").hexdigest() != CHECKSUMS[path.name]:
            raise SystemExit(
                f"{path} is not the file that training is pinned to. models/README.md says where it is from."
            )
    return path


def requests(data: Path) -> Iterator[tuple[str, Intent, bool]]:
    """Each request that people wrote for an assistant, with its intent, and whether training never sees it."""
    yield from public_requests(data)
    for row in _table(data / "hwu64.tsv", "\t", csv.QUOTE_NONE):
        kind = f"{row['scenario']} {row['intent']}"
        is_unclear = row["scenario"] in ("lists", "email") or _COULD_BE_OURS.match(row["text"].lower())
        if row["id"].isdecimal() and kind not in HWU64 and not is_unclear:
            yield row["text"], STEERING.get(kind, Intent.OTHER), int(row["id"]) % 5 == 0


def public_rules(data: Path) -> dict[str, Rule]:
    rules: dict[str, Rule] = defaultdict(Rule)
    for text, intent, held_out in requests(data):
        if not held_out:
            label = "@other/small_talk" if intent is Intent.OTHER else f"@{intent}"
            rules["public-other" if intent is Intent.OTHER else "public-request"].lines.append(_line(label, text))
    rules["public-correction"].lines += _corrections(data)
    rules["public-talk"].lines += _talk(data)
    rules["public-prose"].lines += _prose(data)
    people = _table(data / "forenames.csv", ",", csv.QUOTE_MINIMAL)
    for speaker, gender in (("he", "M"), ("she", "F")):
        names = sorted({row["Romanized Name"] for row in people if row["Gender"] == gender} - {""})
        rules[f"public-name-{speaker}"].lines += [Line(name, [name], weight=1, plain=True) for name in names]
    return dict(rules)


def _line(label: str, text: str, *nodes: Node) -> Line:
    text = _literal(text.rstrip(".? "))
    asked = ["@asked"] if _QUESTION.match(text) else []
    return Line(text, [label, "@bare", *asked, *(nodes or [text])], weight=1, plain=True)


def _literal(text: str) -> str:
    return f" {text}" if text.startswith(("{", "@", "~", "\\")) else text


def _corrections(data: Path) -> Iterator[Line]:
    """Questions in which one stretch, the abandoned half, is all that differs from the fluent one."""
    for row in _records(data / "disfl-qa.jsonl.gz"):
        said, meant = (row[key].rstrip("? ").split() for key in ("disfluent", "original"))
        keys, wanted = ([word.lower().strip(",.") for word in words] for words in (said, meant))
        extra = len(said) - len(meant)
        cuts = [at for at in range(len(meant)) if extra > 1 and keys[:at] + keys[at + extra :] == wanted]
        if cuts and row["split"] == "train":
            before, abandoned, after = (
                _literal(" ".join(part)) for part in (said[: cuts[0]], said[cuts[0] :][:extra], said[cuts[0] + extra :])
            )
            yield _line(ANY_QUESTION, row["original"], f"{before} ", Marked("x", [abandoned]), f" {after}")


def _talk(data: Path) -> Iterator[Line]:
    """What people say of themselves and their work in meetings, hesitations and all; and their bare nods."""
    rows = _records(data / "ami.jsonl.gz")
    for text in sorted({row["text"] for row in rows if row["act"] == "inf"}):
        is_about_something = re.match(r"(\w+,? )?(I|We|we|My|my|The|the|He|She|he|she|They|they|Our|our) ", text)
        if is_about_something and 6 <= len(text.split()) <= 30 and text.endswith("."):
            parts = _HESITATION.split(text.rstrip("."))
            yield _line(STATEMENT, text, *(Marked("lead", [part]) if at % 2 else part for at, part in enumerate(parts)))
    for text in sorted({row["text"] for row in rows if row["act"] == "bck" and len(row["text"].split()) <= 3}):
        if re.fullmatch(r"[A-Za-z][A-Za-z,.' -]+", text):
            yield _line("@small_talk", text)


def _prose(data: Path) -> Iterator[Line]:
    rows = _records(data / "squad2.jsonl.gz")
    for passage in sorted({row["context"] for row in rows}):
        for sentence in re.split(r"(?<=[a-z]\.) (?=[A-Z])", passage):
            if 5 <= len(sentence.split()) <= 25:
                yield _line(STATEMENT, sentence)
    for row in rows:
        if zlib.crc32(row["question"].encode()) % 4 == 0:
            yield _line(ANY_QUESTION, row["question"])


def _records(path: Path) -> list[dict[str, Any]]:
    with gzip.open(path, "rt", encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


def _table(path: Path, delimiter: str, quoting: Literal[0, 3]) -> list[dict[str, str]]:
    return list(csv.DictReader(io.StringIO(checked(path).read_text("utf-8-sig")), delimiter=delimiter, quoting=quoting))
