"""Finds the pieces of a sentence that say when."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from zoneinfo import available_timezones

from notes_connector.text.phrases import Grammar, Reader, Sentence, Slots
from notes_connector.text.when import counts

MOST_WORDS = 120


@dataclass(frozen=True)
class Piece:
    first: int  # token indices
    end: int
    slots: Slots


def find_pieces(sentence: Sentence, rule: str = "piece", is_wanted: Callable[[Piece], bool] = bool) -> list[Piece]:
    """The fewest pieces that cover the most words, so that "march twenty one pm" is the 20th at 1 pm."""
    length = min(len(sentence.tokens), MOST_WORDS)
    best: dict[int, tuple[int, list[Piece]]] = {}
    for first in reversed(range(length)):
        options = [best.get(first + 1, (0, []))]
        for end, slots in when_grammar().matches(rule, sentence, first):
            if is_wanted(piece := Piece(first, end, slots)):
                covered, later = best.get(end, (0, []))
                options.append((covered + end - first, [piece, *later]))
        best[first] = max(options, key=lambda option: (option[0], -len(option[1])))
    return best.get(0, (0, []))[1]


@cache
def when_grammar() -> Grammar:
    readers: list[Reader] = [
        *(counts.number, counts.amount, counts.ordinal, counts.hour, counts.minute, counts.year),
        *(counts.clock, counts.packed_clock, counts.figures, counts.two_figures),
        *(counts.minutes_in_seconds, counts.after_digits),
        *(city, edge, in_days, uncounted, unqualified, unpossessed, unowned, unattached),
    ]
    return Grammar(Path(__file__).with_name("when.toml"), {reader.__name__: reader for reader in readers})


def city(sentence: Sentence, at: int) -> Iterator[tuple[int, str]]:
    for end in (at + 2, at + 1):
        name = "_".join(map(sentence.word, range(at, end)))
        if sentence.word(end) == "time" and name in _zones():
            yield end, _zones()[name]


@cache
def _zones() -> dict[str, str]:
    everyday_words = {"christmas", "easter", "wake", "reunion", "general", "center", "north", "south", "east", "west"}
    named = {zone.rpartition("/")[2].lower(): zone for zone in sorted(available_timezones())}
    return {name: zone for name, zone in named.items() if name not in everyday_words}


def edge(sentence: Sentence, at: int) -> Iterator[tuple[int, None]]:
    """Where a phrase ends: no noun follows."""
    lists = when_grammar().lists
    goes_on = any(sentence.word(at) in lists[name] for name in ("joining", "near_day", "weekday", "which"))
    if sentence.pauses_before(at) or goes_on or sentence.word(at) in ("every", "each"):
        yield at, None


def in_days(sentence: Sentence, at: int) -> Iterator[tuple[int, None]]:
    """After a length that isn't in hours or minutes."""
    units = when_grammar().lists["unit"]
    nearest = next((units[word] for back in range(1, 5) if (word := sentence.word(at - back)) in units), "")
    if nearest not in ("minutes", "hours"):
        yield at, None


def uncounted(sentence: Sentence, at: int) -> Iterator[tuple[int, None]]:
    lists = when_grammar().lists
    following = [sentence.word(at)] if sentence.word(at) in lists["joining"] else map(sentence.word, (at, at + 1))
    if sentence.pauses_before(at) or not (
        sentence.word(at) in lists["unit"] or any(word in lists["counted"] for word in following)
    ):
        yield at, None


def unqualified(sentence: Sentence, at: int) -> Iterator[tuple[int, None]]:
    """Leaves "the first of the parcels" alone."""
    if sentence.word(at) != "of":
        yield at, None


def unowned(sentence: Sentence, at: int) -> Iterator[tuple[int, None]]:
    """Leaves "the weekly report" alone."""
    if sentence.word(at - 1) not in ("the", "my", "our", "his", "her", "their"):
        yield at, None


def unattached(sentence: Sentence, at: int) -> Iterator[tuple[int, None]]:
    """Leaves the "through" of a run through alone."""
    if sentence.word(at - 1) not in ("walk", "run", "read", "talk", "play", "sing"):
        yield at, None


def unpossessed(sentence: Sentence, at: int) -> Iterator[tuple[int, None]]:
    """Leaves "last year's accounts" alone."""
    if sentence.word(at - 1) != "year" or sentence.between(at - 1, at).lower() == "year":
        yield at, None
