"""Fits the scikit-learn classifier of an item's category, and exports such classifiers."""

from pathlib import Path
from random import Random

import numpy as np
from numpy.typing import NDArray
from scipy.special import log_softmax
from skl2onnx import convert_sklearn
from skl2onnx.common.data_types import FloatTensorType
from sklearn.linear_model import LogisticRegression

from notes_connector.core.encoder import DIMENSIONS, Vectors, shared_encoder
from notes_connector.parse.categories import CATEGORIES, phrase
from notes_connector.parse.labels import Category
from scripts.train.notation import Grammar, Rule

Labelled = tuple[Vectors, NDArray[np.int64]]
CUED_PER_CATEGORY = 400
CATEGORY_STRENGTH = 15.0  # scikit-learn's C


def fit(training: Labelled, held_out: Labelled, strength: float) -> LogisticRegression:
    """A logistic regression whose probabilities are calibrated on the held-out rows."""
    model = LogisticRegression(C=strength, max_iter=500).fit(*training)
    temperature = best_temperature(model.decision_function(held_out[0]), held_out[1])
    model.coef_ /= temperature
    model.intercept_ /= temperature
    return model


def category_phrases(rules: dict[str, Rule], *, held_out: bool) -> list[tuple[str, Category]]:
    """Every listed item by itself; and, for training, some that a cue such as "the band" or "smell of" decides."""
    grammar = Grammar(rules, Random(0), with_held_out=False)
    phrases = []
    for category in CATEGORIES:
        rule = rules[category.value]
        phrases += [(phrase(line.source), category) for line in rule.lines if rule.is_held_out(line) == held_out]
        if not held_out:
            phrases += [(phrase(grammar.draw(f"cued-{category}").text), category) for _ in range(CUED_PER_CATEGORY)]
    return phrases


def encoded(phrases: list[tuple[str, Category]]) -> Labelled:
    vectors = shared_encoder().vectors([text for text, _ in phrases])
    return vectors, np.array([CATEGORIES.index(category) for _, category in phrases])


def best_temperature(scores: NDArray[np.float32], labels: NDArray[np.int64]) -> float:
    """What scores must be divided by for their probabilities to fit these labels best. Negative labels are skipped."""
    scores, labels = scores[labels >= 0], labels[labels >= 0]
    candidates = [step / 20 for step in range(8, 61)]
    return max(candidates, key=lambda by: log_softmax(scores / by, axis=1)[np.arange(len(labels)), labels].sum())


def export_classifier(model: LogisticRegression, name: str, target: Path) -> None:
    inputs = [("vector", FloatTensorType([None, DIMENSIONS]))]
    graph = convert_sklearn(model, name, inputs, options={"zipmap": False}, target_opset=17)
    target.write_bytes(graph.SerializeToString())
