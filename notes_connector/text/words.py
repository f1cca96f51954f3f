"""Words as they are compared: without case, accents, apostrophes or endings."""

import re
from collections.abc import Iterator

from notes_connector.core.regexes import regex
from notes_connector.core.text_cache import text_cache
from notes_connector.text.names import fold

_EMOJI = regex(r"([\u2600-\u27bf\u2b50\U0001f300-\U0001faff])")
_TOKEN = regex(r"(?:[^\W_]|[\u0300-\u036f])+(?:['’][^\W_]+)*[#+]*|[&\u2600-\u27bf\u2b50\U0001f300-\U0001faff]")
_BREAKS = " \t\n,;:-–—"
_PLURALS_WITH_THEIR_OWN_SENSE = frozenset({"blues", "news", "glasses", "greens", "shorts", "spirits", "bowls"})


@text_cache(8192)
def words_of(text: str) -> tuple[str, ...]:
    """Lower-case words and emoji; "Won't" gives "wont"."""
    parts = _EMOJI.split(text)
    return tuple(word for at, part in enumerate(parts) for word in ([part] if at % 2 else fold(part).split()))


class Spans:
    """The words of a text with their places in it, for cutting it without changing what is kept."""

    def __init__(self, text: str) -> None:
        self.text = text
        places = [(word, *token.span()) for token in _TOKEN.finditer(text) for word in words_of(token[0])]
        self.words = tuple(word for word, _, _ in places)
        self._places = [(start, end) for _, start, end in places]

    def text_of(self, start: int, end: int) -> str:
        """From one word up to another, with any brackets and quotes around them."""
        if start >= end:
            return ""
        first = self._places[start - 1][1] if start else 0
        last = self._places[end][0] if end < len(self.words) else len(self.text)
        return self.text[first:last].lstrip(" .!?" + _BREAKS if start else " ").rstrip(_BREAKS)

    def after(self, start: int) -> str:
        return self.text_of(start, len(self.words))

    def place_of(self, start: int, end: int) -> tuple[int, int]:
        return self._places[start][0], self._places[end - 1][1]


@text_cache(8192)
def singular(word: str) -> str:
    """A key that a noun shares with its plural. It need not be a word: "cherry" and "cherries" give "cherri"."""
    if len(word) < 3 or word in _PLURALS_WITH_THEIR_OWN_SENSE:
        return word
    if word.endswith("s") and not word.endswith("ss") and len(word) > 3:
        word = word[:-1]
    if word.endswith(("se", "xe", "ze", "he", "oe", "ie")) and len(word) > 3:
        word = word[:-1]
    return word[:-1] + "i" if word.endswith("y") else word


def stem(word: str) -> str:
    """A key that a verb's forms share too. Too loose for things: it makes "fishing" into "fish"."""
    for ending in ("ing", "ed"):
        if word.endswith(ending) and len(word) - len(ending) >= 3:
            word = word.removesuffix(ending)
            break
    word = singular(word)
    return word[:-1] if len(word) > 3 and word[-1] in ("e", word[-2]) else word


def capitalised(text: str) -> str:
    """With a capital first letter, unless the first word has a spelling of its own, as "iPad" and "otter99" have."""
    first = text.split(" ", 1)[0]
    is_exact = first != first.lower() or "@" in first or "://" in first or any(map(str.isdigit, first))
    return text if is_exact else text[:1].upper() + text[1:]


def is_common(word: str) -> bool:
    """Whether the encoder's vocabulary, some 20,000 common words and names, has it whole."""
    from notes_connector.core.encoder import shared_encoder

    return shared_encoder().tokenizer.token_to_id(word) is not None


def replace_words(text: str, old: str, new: str) -> str:
    """With the first occurrence of these whole words replaced, in any case."""
    return re.sub(rf"(?<!\w){re.escape(old)}(?!\w)", lambda _: new, text, count=1, flags=re.IGNORECASE) if old else text


def word_runs(text: str, longest: int = 5) -> Iterator[tuple[int, int, str]]:
    """Every few neighbouring words, longest first, with and without a possessive ending."""
    words = words_of(text)
    for length in range(longest, 0, -1):
        for start in range(len(words) - length + 1):
            run = " ".join(words[start : start + length])
            yield from ((start, start + length, spelled) for spelled in dict.fromkeys((run, run.removesuffix("s"))))
