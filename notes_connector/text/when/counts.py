"""Readers of numbers, in digits or words. Each yields every reading: "twenty five" is also "twenty"."""

import re
from collections.abc import Iterator

from notes_connector.text.lexicon import entry, split
from notes_connector.text.phrases import Sentence

_CARDINALS, ORDINALS = (
    {split(words)[0]: int(value) for value, words in entry(f"numbers.{kind}").items()}
    for kind in ("cardinals", "ordinals")
)
SMALL = {word: value for word, value in _CARDINALS.items() if value < 20}
TENS = {word: value for word, value in _CARDINALS.items() if value >= 20}

Readings = Iterator[tuple[int, int]]


def number(sentence: Sentence, at: int) -> Readings:
    word = sentence.word(at)
    if word.isdecimal() and len(word) <= 3:
        yield at + 1, int(word)
    elif word in SMALL:
        yield at + 1, SMALL[word]
    elif word in TENS:
        if 0 < (unit := SMALL.get(sentence.word(at + 1), 0)) < 10:
            yield at + 2, TENS[word] + unit
        yield at + 1, TENS[word]


def amount(sentence: Sentence, at: int) -> Iterator[tuple[int, float]]:
    if re.fullmatch(r"\d\d?\.\d\d?", sentence.word(at)):
        yield at + 1, float(sentence.word(at))
    yield from number(sentence, at)


def minutes_in_seconds(sentence: Sentence, at: int) -> Readings:
    yield from ((end, -(-n // 60)) for end, n in number(sentence, at))


def after_digits(sentence: Sentence, at: int) -> Iterator[tuple[int, None]]:
    """As the "p" of "3p" is."""
    if 0 < at < len(sentence.tokens) and sentence.tokens[at - 1].end == sentence.tokens[at].start:
        yield at, None


def ordinal(sentence: Sentence, at: int) -> Readings:
    word = sentence.word(at)
    if digits := re.fullmatch(r"(\d\d?)(st|nd|rd|th)", word):
        yield at + 1, int(digits[1])
    elif word in ORDINALS:
        yield at + 1, ORDINALS[word]
    elif word in TENS and (unit := ORDINALS.get(sentence.word(at + 1), 10)) < 10:
        yield at + 2, TENS[word] + unit


def hour(sentence: Sentence, at: int) -> Readings:
    """Takes 25 too, so that it is refused rather than passed over."""
    yield from ((end, n) for end, n in number(sentence, at) if n < 100)


def minute(sentence: Sentence, at: int) -> Readings:
    """The minutes that follow an hour: "thirty", "oh five", "05"."""
    if sentence.word(at) in ("oh", "o", "zero"):
        yield from ((end, n) for end, n in number(sentence, at + 1) if n < 10)
    else:
        yield from ((end, n) for end, n in number(sentence, at) if 10 <= n < 60 or sentence.word(at)[0] == "0")


def year(sentence: Sentence, at: int) -> Readings:
    word = sentence.word(at)
    if re.fullmatch(r"(19|20|21)\d\d", word):
        yield at + 1, int(word)
    elif word in ("nineteen", "twenty"):
        century = 1900 if word == "nineteen" else 2000
        yield from ((end, century + n) for end, n in number(sentence, at + 1) if 10 <= n < 100)
    elif (word, sentence.word(at + 1)) == ("two", "thousand"):
        at += 3 if sentence.word(at + 2) == "and" else 2
        yield from ((end, 2000 + n) for end, n in number(sentence, at) if n < 100)


def clock(sentence: Sentence, at: int) -> Iterator[tuple[int, tuple[str, str]]]:
    """The hour and minute of "14:30" or "2.30", as written, since a leading zero means the 24-hour clock."""
    if found := re.fullmatch(r"(\d\d?)[:.](\d\d)(:00)?", sentence.word(at)):
        yield at + 1, (found[1], found[2])


def packed_clock(sentence: Sentence, at: int) -> Iterator[tuple[int, tuple[str, str]]]:
    """ "230" or "1430", as transcribers write a time."""
    if found := re.fullmatch(r"([01]?\d|2[0-3])([0-5]\d)", sentence.word(at)):
        yield at + 1, (found[1], found[2])


def figures(sentence: Sentence, at: int) -> Iterator[tuple[int, list[int]]]:
    """The three parts of "2031-03-05", "5/3/31" or "5.3.2031", in the order written."""
    if re.fullmatch(r"\d{4}([-/])\d\d?\1\d\d?|\d\d?([-/.])\d\d?\2(\d\d|\d{4})", sentence.word(at)):
        yield at + 1, [int(part) for part in re.split(r"\D", sentence.word(at))]


def two_figures(sentence: Sentence, at: int) -> Iterator[tuple[int, list[int]]]:
    if re.fullmatch(r"\d\d?/\d\d?", sentence.word(at)):
        yield at + 1, [int(part) for part in sentence.word(at).split("/")]
