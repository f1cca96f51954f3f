"""Runs a scikit-learn classifier that was exported to ONNX."""

from collections.abc import Sequence
from pathlib import Path
from typing import Generic, TypeVar

from notes_connector.core.encoder import Vectors, open_session

Label = TypeVar("Label")


class Classifier(Generic[Label]):
    def __init__(self, model: Path, labels: Sequence[Label]) -> None:
        self._session = open_session(model)
        self._labels = labels

    def probabilities(self, vector: Vectors) -> dict[Label, float]:
        """The likeliest label comes first."""
        (rows,) = self._session.run(["probabilities"], {"vector": vector[None]})
        return dict(sorted(zip(self._labels, rows[0].tolist(), strict=True), key=lambda pair: -pair[1]))
