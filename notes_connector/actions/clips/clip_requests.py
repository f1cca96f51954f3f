"""Reads which clip is meant, and the steps to take."""

import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from notes_connector.actions.action_plans import ClipPlan, ClipStep
from notes_connector.actions.clips.embeds import LATEST, SOUNDS, VIDEOS, recordings
from notes_connector.actions.request import OnlyAStatement, Request
from notes_connector.actions.titles import fitting
from notes_connector.core.regexes import regex
from notes_connector.text.phrases import Grammar, Reader, Sentence, Slots
from notes_connector.text.when.counts import amount
from notes_connector.text.when.pieces import when_grammar

MOST_WORDS_OF_A_NAME = 6
MOST_WORDS = 80
AT_AN_END_SECONDS = 3
_SCALES = {1: 1.2, 2: 1.4, 3: 1.8, 4: 2.0}  # a bit bigger, bigger, much bigger, twice as big
# Quoted words are lifted out before the rest is read, so that nothing in them is taken for a step.
_QUOTED = regex(r"""(?<!\w)(?:["“„«](.+?)["”“»]|['‘](.+?)['’])(?=[\s,.;!?]|$)""", re.DOTALL)
_FURTHER = ("restyle", "uncaption", "mute", "unmute", "keep", "cut")
_STAND_IN = "ǂquote"
_FILE_NAME = regex(rf"\.({'|'.join(ending[1:] for ending in VIDEOS | SOUNDS)})$", re.IGNORECASE)


def read(request: Request) -> ClipPlan:
    quotes = [found[0] for found in _QUOTED.finditer(request.text)]
    numbers = iter(range(len(quotes)))
    text = _QUOTED.sub(lambda _: f"{_STAND_IN}{next(numbers)}", request.text)
    said = _grammar().whole("request", text) if len(text.split()) <= MOST_WORDS else None
    parts = list(_parts(said or {}))
    clips = [one["clip"] for one in (said or _any_clip(text), *parts) if one.get("clip")]
    named: Slots = next((clip for clip in clips if clip.keys() & {"name", "more_name"}), clips[0] if clips else {})
    name = _restored(" ".join(filter(None, [named.get("name"), named.get("more_name")])), quotes)
    if ("unsure" in named and not _is_there(name, VIDEOS, request)) or not (parts or _speaks_of_a_video(text)):
        raise OnlyAStatement  # "trim the hedge"
    steps = tuple(_step(part, quotes, request) for part in parts)
    return ClipPlan(clip=name or (LATEST if "latest" in named else ""), steps=steps)


def is_a_further_step(text: str) -> bool:
    """Whether, straight after an edit, these words can only go on with it: "a bit smaller", "move it to the top"."""
    said = _grammar().whole("request", text) if len(text.split()) <= MOST_WORDS else None
    parts = list(_parts(said or {}))
    return bool(parts) and all(part["kind"] in _FURTHER and not part.get("clip") for part in parts)


def _parts(said: Slots) -> Iterator[Slots]:
    if "step" in said:
        yield said["step"]
        yield from _parts(said.get("more", {}))


def _any_clip(text: str) -> Slots:
    """For a request whose steps can't be read."""
    sentence = Sentence(text)
    found = (slots for at in range(1, len(sentence.tokens)) for _, slots in _grammar().matches("clip", sentence, at))
    return {"clip": next((slots for slots in found if "name" in slots and "unsure" not in slots), {})}


def _speaks_of_a_video(text: str) -> bool:
    sentence = Sentence(text)
    tokens = range(len(sentence.tokens))
    return any(sentence.word(at) in _grammar().lists["video"] or any(_file_name(sentence, at)) for at in tokens)


def _is_there(name: str, endings: frozenset[str], request: Request) -> bool:
    found, sure = fitting(name, recordings(endings, request), lambda one: one.words)
    return bool(found) and sure


def _step(said: Slots, quotes: list[str], request: Request) -> ClipStep:
    kind, text = said["kind"], _restored(said.get("text", ""), quotes)
    if "or_caption" in said and (_STAND_IN in said["text"] or not _is_there(text, SOUNDS, request)):
        kind = "caption" if _STAND_IN in said["text"] or text[:1].isupper() else kind  # "add Well done at the end"
    start, end, lasts = (_seconds(said.get(name), said.get("end")) for name in ("start", "end", "lasts"))
    if "last" in said:
        start = -(_seconds(said["last"], None) or 0.001)
    if "whole" in said or "opening" in said:
        start = 0.0
    if kind != "sound" and "opening" in said:
        lasts = lasts or AT_AN_END_SECONDS
    if "closing" in said:
        start, lasts = (None, lasts) if kind == "sound" else (-(lasts or AT_AN_END_SECONDS), None)
    return ClipStep(
        kind=kind,
        start=start,
        end=end,
        lasts=lasts,
        half=said.get("half"),
        ending="closing" in said and kind == "sound",
        text=text,
        colour=said.get("colour"),
        place=said.get("place"),
        scale=_SCALES[said.get("by", 2)] ** said.get("way", 0),
    )


def _seconds(said: Slots | None, like: Slots | None) -> float | None:
    """A bare number is in seconds, except in "from one to two minutes"."""
    if said is None:
        return None
    unit = 60 if like and like.keys() == {"minutes"} and said.get("bare", 60) < like["minutes"] else 1
    total = said.get("bare", 0) * unit + said.get("minutes", 0) * 60 + said.get("seconds", 0)
    return float(total + said.get("halves", 0) / 2)


def _restored(words: str, quotes: list[str]) -> str:
    words = re.sub(rf"{_STAND_IN}(\d+)", lambda found: "".join(quotes[int(found[1]) :][:1]), words)
    whole = re.fullmatch(r"""["“„«](.+)["”“»]|['‘](.+)['’]""", words, re.DOTALL)
    return whole[1] or whole[2] if whole else words


@cache
def _grammar() -> Grammar:
    readers: dict[str, Reader] = {
        "amount": amount,
        "minutes_and_seconds": _minutes_and_seconds,
        "measured": _measured,
        "name": _name,
        "musical_name": _musical_name,
        "file_name": _file_name,
        "caption": _caption,
        "quoted": lambda sentence, at: iter([(at, None)] if sentence.word(at) == _STAND_IN else ()),
        "timed": lambda sentence, at: when_grammar().matches("piece", sentence, at),
    }
    return Grammar(Path(__file__).with_name("clips.toml"), readers)


def _minutes_and_seconds(sentence: Sentence, at: int) -> Iterator[tuple[int, int]]:
    if found := re.fullmatch(r"(\d\d?):([0-5]\d)", sentence.word(at)):
        yield at + 1, int(found[1]) * 60 + int(found[2])


def _measured(sentence: Sentence, at: int) -> Iterator[tuple[int, None]]:
    """After a length that has its unit, or is written as 0:08."""
    if re.fullmatch(r"s|(sec|second|min|minute)s?|0:\d\d", sentence.word(at - 1)):
        yield at, None


def _name(sentence: Sentence, at: int) -> Iterator[tuple[int, str]]:
    for end in range(at + 1, min(at + MOST_WORDS_OF_A_NAME, len(sentence.tokens)) + 1):
        word = sentence.word(end - 1)
        if (
            word in _grammar().lists["joint"]
            or any(_minutes_and_seconds(sentence, end - 1))
            or (end > at + 1 and sentence.pauses_before(end - 1))
        ):
            return
        yield end, sentence.between(at, end)


def _musical_name(sentence: Sentence, at: int) -> Iterator[tuple[int, str]]:
    endings = ("music", "song", "tune", "voiceover", "narration", "recording")
    return ((end, name) for end, name in _name(sentence, at) if sentence.word(end - 1) in endings)


def _file_name(sentence: Sentence, at: int) -> Iterator[tuple[int, str]]:
    for end in range(at + 1, min(at + 2 * MOST_WORDS_OF_A_NAME, len(sentence.tokens)) + 1):
        name = sentence.between(at, end)
        if {word.lower() for word in name.split()[:-1]} & {"of", "from", "off", *_grammar().lists["joint"]}:
            return
        if _FILE_NAME.search(name):
            yield end, name
            return


def _caption(sentence: Sentence, at: int) -> Iterator[tuple[int, str]]:
    """The fewest words first, with the signs that cling to them: "#1 dad!"."""
    text, tokens = sentence.text, sentence.tokens
    for end in range(at + 1, len(tokens) + 1):
        if sentence.word(end - 1) != _STAND_IN:
            until = tokens[end].start if end < len(tokens) else len(text)
            yield end, text[tokens[at - 1].end : until].lstrip(" ,:;-–").rstrip(" ,.;")
