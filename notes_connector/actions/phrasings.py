"""Takes a request apart by the phrasings in wording.toml."""

import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from notes_connector.text.phrases import Grammar, Reader, Sentence, Slots


@cache
def wording() -> Grammar:
    ahead = {
        "conjunction": _conjunction,
        "clause": _looking_at("opens_a_clause", True),
        "unsaid": _looking_at("not_in_a_name", False),
        "other": _looking_at("the_speaker", False),
        "booking": _looking_at("of_books", False),
        "placed": _looking_at("not_a_place", False),
        "impersonal": _looking_at("to_whom", True),
        "conditional": _looking_at("a_condition", True),
        "opening": lambda sentence, at: iter([(at, None)] if at == 0 else ()),
        "timed": _timed,
        "named": _looking_at("no_sender", False),
    }
    return Grammar(Path(__file__).with_name("wording.toml"), ahead)


def _looking_at(rule: str, wanted: bool) -> Reader:
    """Takes no words, but fits only where the rule does, or doesn't."""
    return lambda sentence, at: iter([(at, None)] if any(wording().matches(rule, sentence, at)) == wanted else ())


def _timed(sentence: Sentence, at: int) -> Iterator[tuple[int, Slots]]:
    from notes_connector.text.when.pieces import when_grammar

    return when_grammar().matches("piece", sentence, at)


def _conjunction(sentence: Sentence, at: int) -> Iterator[tuple[int, None]]:
    if (
        sentence.word(at)
        and sentence.between(at, at + 1).isalpha()
        and sentence.word(at + 1) not in wording().lists["verbs"]
    ):
        yield at, None


def take(rule: str, text: str, *, anywhere: bool = False) -> tuple[Slots | None, str]:
    """The slots of the rule's longest match at the start, or at the first place that it fits; and the other words."""
    sentence = Sentence(text)
    for first in range(len(sentence.tokens) if anywhere else 1):
        end, slots = max(wording().matches(rule, sentence, first), key=lambda match: match[0], default=(first, None))
        if end > first:
            return slots, f"{text[: sentence.tokens[first].start]}{sentence.after(end)}".strip()
    return None, text


def drop(rule: str, text: str) -> str:
    """The text without anything that the rule matches."""
    slots: Slots | None = {}
    while slots is not None:
        slots, text = take(rule, text, anywhere=True)
    return text


def trim(text: str, opening: str, closing: str | None = None) -> str:
    """The text without the words that one rule matches at its start, and another at its end."""
    slots: Slots | None = {}
    while slots is not None:
        slots, text = take(opening, text)
    sentence = Sentence(text)
    end = len(sentence.tokens)
    for first in range(max(0, end - 12), end):
        if closing and any(reach == end for reach, _ in wording().matches(closing, sentence, first)):
            return trim(text[: sentence.tokens[first].start], opening, closing)
    return text.strip(" ,.;:?!-")


def mentions(rule: str, text: str) -> bool:
    return take(rule, text, anywhere=True)[0] is not None


def is_only(rule: str, text: str) -> bool:
    return wording().whole(rule, text) is not None


def without_courtesies(text: str) -> str:
    while (taken := take("courtesy", text))[0] is not None and taken[1]:
        text = taken[1]
    return text


def capitalised(text: str) -> str:
    """Leaves "iPhone" and addresses as they are."""
    first = text.split(" ", 1)[0]
    return text[0].upper() + text[1:] if first.islower() and "@" not in first else text


def split_names(text: str) -> list[str]:
    return [name for part in re.split(r"[,;&]|\band\b", text) if (name := part.strip(" .?!"))]


def counted(count: int, noun: str) -> str:
    return f"{count or 'no'} {noun}{'' if count == 1 else 's'}"


def moving_in(text: str) -> Slots:
    """What "push it back" or "postpone" says of the way that an event or a reminder moves."""
    return take("moving", text, anywhere=True)[0] or take("move_event", text)[0] or {}
