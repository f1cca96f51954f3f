"""A model trained on SQuAD 2.0, which marks the answer in a passage or says that it holds none."""

from pathlib import Path
from typing import NamedTuple

import numpy as np
from tokenizers import Tokenizer

from notes_connector.recall.search.transformer import Fetched, Tokens, Transformer

QUESTION_TOKENS = 48
PASSAGE_TOKENS = 160
ANSWER_TOKENS = 24
FIRST_POSITION = 2  # as RoBERTa counts
_OPEN, _CLOSE = 0, 2


class Reading(NamedTuple):
    margin: float  # of the best answer over there being none, in logits
    start: int
    end: int


class Reader:
    def __init__(self, folder: Path) -> None:
        self._model = Transformer(folder, range(FIRST_POSITION, FIRST_POSITION + QUESTION_TOKENS + PASSAGE_TOKENS + 4))
        self._head = [self._model.checkpoint.tensor(f"qa_outputs.{name}") for name in ("weight", "bias")]
        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self._tokenizer.no_padding()
        self._tokenizer.no_truncation()

    def read(self, question: str, passage: str, earliest: int = 0) -> Reading:
        """The answer is taken from the character `earliest` on. What is before it only explains."""
        asked, told = (self._tokenizer.encode(text, add_special_tokens=False) for text in (question, passage))
        first = [_OPEN, *asked.ids[:QUESTION_TOKENS], _CLOSE, _CLOSE]
        (read,) = self._model.read([Tokens([*first, *told.ids[:PASSAGE_TOKENS], _CLOSE])])
        nothing, states, offsets = read[0], read[len(first) : -1], told.offsets[:PASSAGE_TOKENS]
        weight, bias = self._head
        starts, ends = np.einsum("ij,kj->ik", weight, states) + bias[:, None]
        lengths = np.arange(len(states)) - np.arange(len(states))[:, None]
        may_start = np.array([end > earliest for _, end in offsets], bool)[:, None]
        scores = np.where(may_start & (lengths >= 0) & (lengths < ANSWER_TOKENS), starts[:, None] + ends, -99)
        start, end = np.unravel_index(scores.argmax(), scores.shape)
        return Reading(float(scores.max() - (weight @ nothing + bias).sum()), offsets[start][0], offsets[end][1])


shared_reader = Fetched("reader", Reader)
