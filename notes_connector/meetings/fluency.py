"""Cuts talk into sentences, without its hesitations and stammers."""

import re
from collections.abc import Iterator

from notes_connector.core.regexes import regex

MOST_WORDS = 40  # that the spotter learned to read at once

_END = regex(r"(?<=[.?!])(?<!\bMr\.)(?<!\bDr\.)(?<!\bMrs\.)(?<![ap]\.m\.)\s+")
_HESITATION = regex(r"(?<![\w'’-])(?<!\d )(?:[Uu]+[hm]+|[Ee]rm?|[Hh]m+|[Mm]m+)(?:-h\w+)?(?![\w'’-]),?\s*")
# Only small words, so that "Bora Bora" and "two two five" stay.
_SMALL = "I|we|you|it|they|the|a|our|my|and|to|of|in|on|for|is|if|but|so|this|what|with"
_STAMMER = regex(rf"(?i)\b((?:{_SMALL})(?:['’]\w+)?(?: [a-z']+)?)(?:,? \1)+\b")
_BREAKS = (r",? (?=(?:and|so|but|because|then) )", ", ", " ")


def sentences_of(text: str) -> Iterator[str]:
    for sentence in _END.split(text.strip()):
        fluent = _STAMMER.sub(r"\1", _HESITATION.sub("", sentence))
        for part in _short_enough(re.sub(r"[\s,]+(?=[.?!]?$)", "", fluent).strip()):
            if any(map(str.isalnum, part)):
                yield part[0].upper() + part[1:] + ("" if part[-1] in ".?!" else ".")


def last_unfinished(text: str) -> str:
    """The words after the last full stop, unless they are too many to wait for the rest."""
    last = _END.split(text.strip())[-1]
    return "" if last.endswith((".", "?", "!")) or len(last.split()) > MOST_WORDS else last


def _short_enough(sentence: str) -> Iterator[str]:
    """A run-on is halved at the best break near its middle."""
    if len(sentence.split()) <= MOST_WORDS:
        yield sentence
        return
    size = len(sentence)
    found = (one for pattern in _BREAKS if (one := re.compile(pattern).search(sentence, size // 3, 2 * size // 3)))
    start, end = one.span() if (one := next(found, None)) else (size // 2, size // 2)
    yield from _short_enough(sentence[:start].strip())
    yield from _short_enough(sentence[end:].strip())
