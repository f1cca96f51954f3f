"""How likely a string of words is as something said to us, by trigrams of commands and of general English."""

import lzma
import math
import tempfile
from collections.abc import Callable, Sequence
from functools import cache, lru_cache
from pathlib import Path

from pocketsphinx import LogMath, NGramModel, get_model_path

from notes_connector.api import WORD
from notes_connector.core.assets import MODELS
from notes_connector.text.sounds.letter_sounds import plain_letters
from pi.hearing.trigram_file import TrigramFile

START, END, NAME = "<s>", "</s>", "<name>"
STAND_IN = "john"  # for a name, in the general model
COMMANDS_SHARE = 0.6
UNKNOWN_WORD = 5e-8


def tokens_of(text: str, is_name: Callable[[str], bool]) -> list[str]:
    """Plain words, with NAME for each whole name, and a name's possessive ending as a word of its own."""
    tokens: list[str] = []
    for word in WORD.findall(text.lower().replace("’", "'")):
        stem = word.removesuffix("'s")
        if not is_name(stem):
            tokens.append(plain_letters(word))
            continue
        tokens += [NAME] * (tokens[-1:] != [NAME]) + ["'s"] * (stem != word)
    return tokens


def log_likelihood(tokens: Sequence[str]) -> float:
    words = (START, *tokens, END)
    return sum(math.log(_chance(words[max(0, at - 2) : at + 1][::-1]) + UNKNOWN_WORD) for at in range(1, len(words)))


def is_known(word: str) -> bool:
    return _chance((word,)) > 0


@lru_cache(2048)
def _chance(gram: tuple[str, ...]) -> float:
    commands, general, logarithms = _models()
    ours: float = logarithms.exp(commands.prob(gram))
    anyones = general.chance([STAND_IN if word == NAME else word for word in gram])
    return COMMANDS_SHARE * ours + (1 - COMMANDS_SHARE) * anyones


@cache
def _models() -> tuple[NGramModel, TrigramFile, LogMath]:
    with tempfile.NamedTemporaryFile(suffix=".lm.bin") as unpacked:
        unpacked.write(lzma.decompress((MODELS / "hearing" / "commands.lm.xz").read_bytes()))
        unpacked.flush()
        commands = NGramModel.readfile(unpacked.name)
    return commands, TrigramFile(Path(get_model_path("en-us/en-us.lm.bin"))), LogMath()
