"""Trains the classifier that tells a section's topic from a heading with none of the listed words in it.

python -m scripts.train.heading_model
"""

import tomllib

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import StratifiedKFold

from notes_connector.core.assets import MODELS
from notes_connector.core.encoder import Vectors, shared_encoder
from notes_connector.core.plans import Topic
from notes_connector.memory.sections import ENOUGH, HEADINGS_MODEL, TOPICS
from notes_connector.text.lexicon import entry, split
from scripts.train.classifiers import export_classifier

Headings = list[tuple[str, Topic]]


def listed_headings() -> Headings:
    rows = [(cue, topic) for topic in TOPICS for cue in split(entry("headings.topics")[topic]) if cue[0].isalpha()]
    return rows + [(cue, Topic.DETAIL) for cues in entry("headings.aspects").values() for cue in split(cues)]


def written_headings() -> Headings:
    table = tomllib.loads((MODELS / "text" / "headings.toml").read_text("utf-8"))
    return [(heading, topic) for topic in TOPICS for heading in split(table[topic])]


def encoded(headings: Headings) -> tuple[Vectors, list[int]]:
    return shared_encoder().vectors([text for text, _ in headings]), [TOPICS.index(topic) for _, topic in headings]


def fit(headings: Headings) -> LogisticRegression:
    return LogisticRegression(C=4, max_iter=500, class_weight="balanced").fit(*encoded(headings))


def main() -> None:
    listed, written = listed_headings(), written_headings()
    vectors, labels = encoded(written)
    right = wrong = 0
    for kept, held_out in StratifiedKFold(5, shuffle=True, random_state=0).split(vectors, labels):
        chances = fit(listed + [written[row] for row in kept]).predict_proba(vectors[held_out])
        decided, correct = chances.max(axis=1) >= ENOUGH, chances.argmax(axis=1) == np.array(labels)[held_out]
        right, wrong = right + int((decided & correct).sum()), wrong + int((decided & ~correct).sum())
    print(f"Of {len(written)} headings, held out a fifth at a time: {right} right, {wrong} wrong, the rest left alone.")
    export_classifier(fit(listed + written), "headings", HEADINGS_MODEL)


if __name__ == "__main__":
    main()
