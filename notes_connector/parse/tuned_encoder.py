"""Runs a fine-tuned encoder that borrows the frozen one's tokenizer and word table."""

from collections.abc import Set
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from notes_connector.core.downloads import fetch
from notes_connector.core.encoder import DIMENSIONS, Vectors, open_session, shared_encoder
from notes_connector.parse.tokens import Tokens, tokenise

VOCABULARY = 30522
# Both hold for the file that models/downloads/encoder.toml pins.
OFFSET, STEP = 288_599, 0.008230588


def word_table() -> NDArray[np.uint8]:
    """A row for each token, in units of STEP. It would double a model's size, and only the rows used are loaded."""
    return np.memmap(fetch("encoder") / "model.onnx", np.uint8, "r", OFFSET, (VOCABULARY, DIMENSIONS))


class TunedEncoder:
    def __init__(self, model: Path) -> None:
        self._tokenizer = shared_encoder().tokenizer
        self._words = word_table()
        self._session = open_session(model, is_optimised=True)
        self._outputs = [output.name for output in self._session.get_outputs()]

    def run(self, text: str, known: Set[str]) -> tuple[Tokens, dict[str, Vectors]]:
        """The tokens, and each head's output by its name."""
        tokens = tokenise(self._tokenizer, text, known)
        inputs = {"words": self._words[tokens.ids], "traits": np.array(tokens.traits, dtype=np.int64)}
        return tokens, dict(zip(self._outputs, self._session.run(None, inputs), strict=True))
