"""How likely a string of words is as something said to us, by trigrams of commands and of general English."""

import lzma
import math
import tempfile
from collections.abc import Callable, Sequence
from functools import cache

from pocketsphinx import LogMath, NGramModel, get_model_path

from notes_connector.api import WORD
from notes_connector.core.assets import MODELS
from notes_connector.text.sounds.letter_sounds import plain_letters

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
    commands, general, logarithms = _models()
    words = [START, *tokens, END]
    total = 0.0
    for at in range(1, len(words)):
        gram = words[max(0, at - 2) : at + 1][::-1]
        ours = logarithms.exp(commands.prob(gram))
        anyones = logarithms.exp(general.prob([STAND_IN if word == NAME else word for word in gram]))
        total += math.log(COMMANDS_SHARE * ours + (1 - COMMANDS_SHARE) * anyones + UNKNOWN_WORD)
    return total


def is_known(word: str) -> bool:
    commands, general, logarithms = _models()
    return any(logarithms.exp(model.prob([word])) > 0 for model in (commands, general))


@cache
def _models() -> tuple[NGramModel, NGramModel, LogMath]:
    with tempfile.NamedTemporaryFile(suffix=".lm.bin") as unpacked:
        unpacked.write(lzma.decompress((MODELS / "hearing" / "commands.lm.xz").read_bytes()))
        unpacked.flush()
        commands = NGramModel.readfile(unpacked.name)
    return commands, NGramModel.readfile(get_model_path("en-us/en-us.lm.bin")), LogMath()
