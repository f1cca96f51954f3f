"""A cross-encoder that reads a question and a passage together, and says how much one bears on the other."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from notes_connector.core.encoder import shared_encoder
from notes_connector.recall.search.transformer import Fetched, Tokens, Transformer

QUESTION_TOKENS = 48
PASSAGE_TOKENS = 128


class Reranker:
    def __init__(self, folder: Path) -> None:
        self._model = Transformer(folder, range(QUESTION_TOKENS + PASSAGE_TOKENS + 2))
        names = ("pooler.dense.weight", "pooler.dense.bias", "classifier.weight", "classifier.bias")
        self._head = [self._model.checkpoint.tensor(name) for name in names]
        self._tokenizer = shared_encoder().tokenizer  # the two models have one vocabulary

    def scores(self, pairs: Sequence[tuple[str, str]]) -> list[float]:
        """For each question and passage, a logit: about -11 if they are unrelated, and above 0 for a likely answer."""
        pooler, pooler_bias, classifier, bias = self._head
        return [
            float(classifier[0] @ np.tanh(np.einsum("ij,j->i", pooler, states[0]) + pooler_bias) + bias[0])
            for states in self._model.read([self._tokens(*pair) for pair in pairs], first_only=True)
        ]

    def _tokens(self, question: str, passage: str) -> Tokens:
        *asked, separator = self._tokenizer.encode(question).ids
        first = [*asked[:QUESTION_TOKENS], separator]
        return Tokens([*first, *self._tokenizer.encode(passage).ids[1:-1][:PASSAGE_TOKENS], separator], len(first))


shared_reranker = Fetched("reranker", Reranker)
