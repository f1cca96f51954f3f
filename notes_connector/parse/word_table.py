"""The word vectors that the tagger shares with the frozen encoder, read in place from the encoder's file."""

import numpy as np
from numpy.typing import NDArray

from notes_connector.core.downloads import fetch
from notes_connector.core.encoder import DIMENSIONS

VOCABULARY = 30522
# Both hold for the file that models/downloads/encoder.toml pins.
OFFSET, STEP = 288_599, 0.008230588


def word_table() -> NDArray[np.uint8]:
    """A row for each token, in units of STEP. It would be half of tagger.onnx, and only the rows used are loaded."""
    return np.memmap(fetch("encoder") / "model.onnx", np.uint8, "r", OFFSET, (VOCABULARY, DIMENSIONS))
