"""Chats and transcripts saved as lines of `Name: message`: who speaks, to whom, and in reply to what."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from notes_connector.core.regexes import regex
from notes_connector.text.prose import sentences

PROMPT_CHARS = 160
_NAME = r"[^\W\d_][\w.'’-]{0,24}"
_SPEAKER = regex(rf"(?:\[?\d\d?:\d\d(?::\d\d)?(?i: ?[ap]m)?\]?[ -]+)?(?P<name>{_NAME}(?: {_NAME}){{0,2}}): +")
_PRONOUN = regex(r"\b(?P<who>I|me|myself|my|mine|your|yours|you)(?P<verb>['’](?:m|re|ve|ll|d)| am)?\b(?![.-]\w)", re.I)
_ADDRESS = regex(r"(?:^|,|(?<=Hey)|(?<=Hi)|(?<=Thanks)|(?<=Oh)|(?<=Wow)) ?\b([A-Z]\w\w+)(?=[,.!?])")
_TO_ANOTHER = regex(r"\?|\byour?\b", re.IGNORECASE)
_VERBS = {"m": " is", "am": " is", "re": " is", "ve": " has", "ll": " will", "d": " would", "": ""}


class Turn(NamedTuple):
    number: int  # above 0, and one more than that of the line before
    speaker: str
    listener: str  # empty where more than two talk
    prompt: str  # the question that the line replies to


def turns_of(lines: Sequence[str], first: int) -> list[Turn | None]:
    """Labels are speakers where most lines have one, there are several, and they say "I" and "you"."""
    names = [found["name"] if (found := _SPEAKER.match(line)) else "" for line in lines]
    said = [line for line, name in zip(lines, names, strict=True) if name]
    speakers = set(names) - {""}
    take_turns = 1 < len(speakers) < len(said) or len(speakers) == len(lines) == 2
    is_personal = 3 * sum(bool(_PRONOUN.search(one)) for one in said) >= len(said) and any(
        map(_TO_ANOTHER.search, said)
    )
    if not (take_turns and is_personal and 2 * len(said) >= len(lines)):
        return [None] * len(lines)
    turns: list[Turn | None] = []
    last, prompt = None, ""
    for number, (line, name) in enumerate(zip(lines, names, strict=True), first):
        if name:
            listener = min(speakers - {name}) if len(speakers) == 2 else ""
            last = Turn(number, name, listener, prompt if last and last.speaker != name else "")
            prompt = _ending(unaddressed(line, last))
        turns.append(last if name else None)
    return turns


def message_of(line: str) -> str:
    """Without its time and its speaker."""
    return line[found.end() :] if (found := _SPEAKER.match(line)) else line


def retold(message: str, speaker: str, listener: str) -> str:
    """With names for "I" and "you", so that it says whom it is about."""

    def named(pronoun: re.Match[str]) -> str:
        who = pronoun["who"].lower()
        name = listener if who.startswith("you") else speaker
        if not name:
            return pronoun[0]
        is_owner = who in ("my", "mine", "your", "yours")
        return f"{name}'s" if is_owner else name + _VERBS[(pronoun["verb"] or "")[1:].lower()]

    return _PRONOUN.sub(named, message)


def unaddressed(line: str, turn: Turn) -> str:
    """The message without the "Tom" of "Thanks, Tom!", which would make it seem to be about him."""

    def kept(address: re.Match[str]) -> str:
        return "" if turn.listener.lower().startswith(address[1].lower()) else address[0]

    return _ADDRESS.sub(kept, message_of(line)).lstrip(",.! ") or message_of(line)


def _ending(message: str) -> str:
    """The questions that it ends with, or else nothing."""
    asked = " ".join(sentence for sentence in sentences(message)[-2:] if sentence.endswith("?"))
    return asked if len(asked) <= PROMPT_CHARS else asked[-PROMPT_CHARS:].partition(" ")[2]
