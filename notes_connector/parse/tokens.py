"""A sentence as the parser sees it, in training and in use alike."""

import re
import unicodedata
from collections.abc import Iterable, Set
from dataclasses import dataclass

from tokenizers import Tokenizer

MAX_TOKENS = 128
# The encoder is blind to these, so each token carries them as bits.
CAPITAL, KNOWN_NAME, ATTACHED = 1, 2, 4
TRAITS = 8

_PLAIN_MARKS = str.maketrans("’‘`´“”", "''''\"\"")
_NOT_NAMES = frozenset({"the", "my", "of", "and", "from", "me", "s"})


@dataclass(frozen=True)
class Tokens:
    ids: list[int]
    traits: list[int]
    firsts: list[int]  # the index of each word's first token; a punctuation mark is a word
    bounds: list[tuple[int, int]]  # where each word starts and ends in the text
    whole: bool  # False if the text was too long to be read to its end


def name_words(names: Iterable[str]) -> frozenset[str]:
    return frozenset(re.findall(r"[^\W_]{2,}", _fold(" ".join(names)))) - _NOT_NAMES


def tokenise(tokenizer: Tokenizer, text: str, known: Set[str]) -> Tokens:
    encoding = tokenizer.encode(text.translate(_PLAIN_MARKS).encode(errors="replace").decode())
    *body, closing = encoding.ids
    whole = len(body) < MAX_TOKENS
    body = body[: MAX_TOKENS - 1]
    words, offsets = encoding.word_ids, encoding.offsets
    firsts = [index for index in range(1, len(body)) if words[index] != words[index - 1]]
    traits, bounds = [0], []
    for first, after in zip(firsts, [*firsts[1:], len(body)], strict=False):
        start, end = offsets[first][0], offsets[after - 1][1]
        while end < len(text) and unicodedata.combining(text[end]):
            end += 1
        bounds.append((start, end))
        word = _fold(text[start:end])
        is_known = word in known or word.removesuffix("s") in known
        is_attached = start > 0 and not text[start - 1].isspace()
        traits += [CAPITAL * text[start].isupper() + KNOWN_NAME * is_known + ATTACHED * is_attached] * (after - first)
    return Tokens([*body, closing], [*traits, 0], firsts, bounds, whole)


def _fold(text: str) -> str:
    if text.isascii():
        return text.lower()
    return "".join(mark for mark in unicodedata.normalize("NFKD", text.casefold()) if not unicodedata.combining(mark))
