"""Turns a reply, written to be read, into phrases to be said."""

import re
from collections.abc import Iterator

from notes_connector.core.messages import Reply

LONGEST_PHRASE = 52  # letters; a voice's memory and its first word's delay grow with this
LETTERS_A_SIGN = 8  # a digit or a symbol is read out as a word or two
_SIGN = re.compile(r"[^a-zA-ZÀ-ž\s.,;:?!'’“”\"()-]")
_PIECE = re.compile(rf"\s*\S{{1,{LONGEST_PHRASE // LETTERS_A_SIGN}}}")

_UNSPOKEN = (
    (re.compile(r"\b(?:https?|obsidian)://\S+"), "a link"),
    (re.compile(r"\[\[(?:[^\]|]*\|)?([^\]]*)\]\]"), r"\1"),
    (re.compile(r"(?<=[^\W\d]) [>›] "), ", "),
    (re.compile(r"\.md\b|^\s*[-•] |[\[\]*`\x00-\x09\x0b-\x1f]", re.MULTILINE), ""),
)
_SENTENCE_END = re.compile(r"(?<=[.?!;])(?<!\b[A-Z]\.)(?<!\b[DMS][rst]\.)(?<!\bMrs\.)\s+|\n+")


def spoken_reply(reply: Reply) -> str:
    """With its choices, since there is no screen to show them on."""
    said = reply.text.casefold()
    if all(choice.casefold() in said or choice.casefold() in {"yes", "no"} for choice in reply.choices):
        return reply.text
    return f"{reply.text} {', or '.join(reply.choices)}?"


def phrases(text: str) -> Iterator[str]:
    for pattern, replacement in _UNSPOKEN:
        text = pattern.sub(replacement, text)
    for sentence in _SENTENCE_END.split(text):
        phrase = ""
        for clause in re.split(r"(?<=[,:])\s+", sentence):
            if phrase and spoken_length(phrase + clause) >= LONGEST_PHRASE:
                yield from _sayable(phrase)
                phrase = ""
            phrase += f" {clause}"
        yield from _sayable(phrase)


def spoken_length(text: str) -> int:
    return len(text) + (LETTERS_A_SIGN - 1) * len(_SIGN.findall(text))


def _sayable(phrase: str) -> list[str]:
    """Broken between words; and within one only if it is too long by itself, as a string of digits may be."""
    parts = [""]
    for word in re.findall(r"\s*\S+", phrase):
        for piece in _PIECE.findall(word) if spoken_length(word.strip()) > LONGEST_PHRASE else [word]:
            if spoken_length((parts[-1] + piece).strip()) > LONGEST_PHRASE:
                parts.append("")
            parts[-1] += piece
    return [part.strip() for part in parts if any(map(str.isalnum, part))]
