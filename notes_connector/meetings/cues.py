"""Reads a WebVTT transcript, as Zoom and Teams export them."""

import html
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from itertools import pairwise, zip_longest
from pathlib import Path

from notes_connector.core.errors import NotesError
from notes_connector.core.files import decode_text
from notes_connector.core.regexes import regex

MOST_MEGABYTES = 5  # about 50 hours of talk
LONGEST_NAME_WORDS = 7

_STAMP = r"(?:(\d{1,3}):)?(\d{1,2}):(\d{1,2}(?:[.,]\d+)?)"  # Teams used to write 0:0:4.25
_TIMING = regex(rf"{_STAMP}\s*-->\s*{_STAMP}(?:\s.*)?")
_NOT_A_CUE = regex(r"(?:WEBVTT|NOTE|STYLE|REGION)(?:\s|$)")
_VOICE = regex(r"<v(?:\.[^\s<>]*)?\s([^<>]*)>")
_TAG = regex(r"</?(?:[cibuv]|ruby|rt|lang)(?:[.\s][^<>]*)?>|<[\d:.]+>")
_LABEL = regex(r"([^:?!]{1,80}):(?:\s+|$)")
_REMARK = regex(r"\s*(?:\([^()]*\)|\[[^\[\]]*\])")  # "(Guest)", "(she/her)"
_PIECE = regex(r"(.+/\d+)-\d+")  # Teams cuts one utterance into cues that are numbered like this
_DANGLING = regex(r"(?:\b(?:an?|the|to|of|with|by|will)|'ll)$")
_ZOOM_START = regex(r"GMT(\d{8}-\d{6})")


@dataclass(frozen=True)
class Cue:
    seconds: float
    text: str
    speaker: str | None = None
    runs_on: bool = False  # into the next cue


def is_transcript(file: Path) -> bool:
    with suppress(OSError), file.open("rb") as opened:
        return file.suffix.lower() == ".vtt" or b"WEBVTT" in opened.read(32).replace(b"\0", b"")
    return file.suffix.lower() == ".vtt"


def held_at(file: Path) -> datetime | None:
    """Zoom puts the start in its files' names, and "tomorrow" counts from then."""
    if found := _ZOOM_START.match(file.name):
        with suppress(ValueError):
            return datetime.strptime(found[1], "%Y%m%d-%H%M%S").replace(tzinfo=UTC)
    return None


def read_cues(file: Path) -> list[Cue]:
    blocks = list(_blocks(_text_of(file), file))
    if not blocks:
        raise NotesError(f"{file} has no cues, so it isn't a WebVTT transcript.", "Export it again as .vtt.")
    cues = []
    for (name, seconds, words), following in zip(blocks, [*blocks[1:], None], strict=True):
        voices = [_name(voice) for voice in _VOICE.findall(words)]
        if len(set(voices)) > 1:  # "I" is then no one person, but the transcript still says who spoke
            words, voices = _VOICE.sub(r" \1: ", words), []
        piece, next_piece = _PIECE.fullmatch(name), following and _PIECE.fullmatch(following[0])
        runs_on = bool(piece and next_piece and piece[1] == next_piece[1])
        text = " ".join(html.unescape(_TAG.sub("", words)).split())
        cues.append(Cue(seconds, text, voices[0] if voices else None, runs_on))
    if not any(_VOICE.search(words) for *_, words in blocks):
        cues = _with_labels_read(cues)
    is_cut = (one.speaker == after.speaker and _DANGLING.search(one.text) for one, after in pairwise(cues))
    return [replace(cue, runs_on=True) if cut else cue for cue, cut in zip_longest(cues, is_cut)]


def _text_of(file: Path) -> str:
    try:
        if file.stat().st_size > MOST_MEGABYTES * 1_000_000:
            raise NotesError(f"{file} is over {MOST_MEGABYTES} MB.", "Give one meeting at a time.")
        return decode_text(file.read_bytes())
    except OSError as error:
        raise NotesError(f"Can't read {file}: {error.strerror}.", "Check its name and permissions.") from error
    except UnicodeDecodeError as error:
        raise NotesError(f"{file} isn't UTF-8 text.", "Save it as UTF-8, or export it again.") from error


def _blocks(text: str, file: Path) -> Iterator[tuple[str, float, str]]:
    """Each cue's name, start and words. Blank lines aren't relied on, since editors add and remove them."""
    rows = [row.strip() for row in text.split("\n")]
    name, start, words, in_comment = "", None, list[str](), False
    for number, (before, row, after) in enumerate(zip(["", *rows], rows, [*rows[1:], ""], strict=False), 1):
        if timing := _TIMING.fullmatch(row):
            is_named = bool(words) and words[-1] == before and _is_a_name(before, rows[max(number - 3, 0)])
            next_name = words.pop() if is_named else ""
            if start is not None:
                yield name, start, " ".join(words)
            hours, minutes, seconds = (float((part or "0").replace(",", ".")) for part in timing.groups()[:3])
            name, start, words, in_comment = next_name, 3600 * hours + 60 * minutes + seconds, [], False
        elif "-->" in row and not re.search(r"[^\W\d]{2}", row.partition("-->")[0]):
            raise NotesError(f"Line {number} of {file} isn't a cue's times.", "Write 00:01:02.000 --> 00:01:05.000.")
        elif not row:
            in_comment = False
        elif not (in_comment := in_comment or (not before and "-->" not in after and bool(_NOT_A_CUE.match(row)))):
            words.append(row)
    if start is not None:
        yield name, start, " ".join(words)


def _is_a_name(row: str, above: str) -> bool:
    """Of the row above a cue's times, which may instead be the last words of the cue before."""
    return not above or row.isdecimal() or bool(_PIECE.fullmatch(row))


def _with_labels_read(cues: list[Cue]) -> list[Cue]:
    """Zoom opens a cue with "Name: ". Where few cues open so, the colon is only part of what was said."""
    labels = [
        found if (found := _LABEL.match(cue.text)) and len(found[1].split()) <= LONGEST_NAME_WORDS else None
        for cue in cues
    ]
    if 2 * sum(map(bool, labels)) < sum(bool(cue.text) for cue in cues):
        return cues
    return [
        replace(cue, text=cue.text[label.end() :], speaker=_name(label[1])) if label else cue
        for cue, label in zip(cues, labels, strict=True)
    ]


def _name(label: str) -> str | None:
    """Company directories give "Baker, Tom"."""
    name = " ".join(_REMARK.sub("", html.unescape(label)).split())
    surname, _, given = name.partition(", ")
    return (f"{given} {surname}" if given and " " not in surname else name) or None
