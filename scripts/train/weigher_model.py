"""Fits the meeting listener's weigher to real meetings: python -m scripts.train.weigher_model --data DIR"""

import argparse
from collections.abc import Sequence
from itertools import groupby, islice
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GroupKFold

from notes_connector.meetings import weigher
from notes_connector.meetings.fluency import sentences_of
from notes_connector.meetings.highlights import WEIGHED
from notes_connector.meetings.spotter import FEWEST_WORDS, Spot, read
from notes_connector.meetings.weigher import Floats
from scripts.train import meeting_talk
from scripts.train.ami import ami_meetings, series_of

FOLDS, WRITTEN_SENTENCES = 4, 16_000
ACTION_WEIGHT, WRITTEN_WEIGHT, PLAIN_STRENGTH = 20, 10, 10
WINDING_UP_FROM = 0.9  # of a meeting's length
PLAIN_AN_HOUR, ALL_AN_HOUR = 6, 12  # sentences that may be picked though nobody linked them to an action


class Row(NamedTuple):
    meeting: str
    utterance: int
    seconds: float
    text: str
    is_action: bool
    is_late: bool


class Heads:
    """Scores a sentence three ways: as a plain request, as an action of a real meeting, and as winding up."""

    def __init__(
        self, real: sparse.csr_matrix, rows: Sequence[Row], written: sparse.csr_matrix, wanted: Floats
    ) -> None:
        actions = np.array([row.is_action for row in rows])
        weights = np.r_[np.ones(len(rows)), np.full(len(wanted), WRITTEN_WEIGHT)]
        models = (
            _regression(PLAIN_STRENGTH).fit(sparse.vstack([real, written]), np.r_[actions, wanted], weights),
            _regression(1).fit(real, actions, np.where(actions, ACTION_WEIGHT, 1)),
            _regression(1).fit(real, [row.is_late for row in rows]),
        )
        self.weights = np.concatenate([model.coef_ for model in models]).T
        self.bias = np.concatenate([model.intercept_ for model in models])
        self.bias[2] -= self.scores(real)[:, 2].mean()  # so that a meeting's drift sets out from nought

    def scores(self, features: sparse.csr_matrix) -> Floats:
        return np.asarray(features @ self.weights + self.bias)


def train(data: Path, target: Path) -> None:
    meetings = ami_meetings(data, unseen=False)
    rows = [
        Row(name, number, one.start, text, one.action, one.start > WINDING_UP_FROM * said[-1].start)
        for name, said in meetings.items()
        for number, one in enumerate(said)
        for text in sentences_of(one.text)
        if len(text.split()) >= FEWEST_WORDS
    ]
    texts, wanted = _written()
    terms = TfidfVectorizer(analyzer=weigher.terms_in, min_df=3).fit([row.text for row in rows] + texts)
    real, is_spotted = _features(terms, [row.text for row in rows])
    written, _ = _features(terms, texts)

    # The second stage and both thresholds see only scores from heads that never saw that series.
    scores, series = np.zeros((len(rows), 3)), [series_of(row.meeting) for row in rows]
    for seen, held_out in GroupKFold(FOLDS).split(real, groups=series):
        scores[held_out] = Heads(real[seen], [rows[at] for at in seen], written, wanted).scores(real[held_out])
    actions, situations = np.array([row.is_action for row in rows]), _situations(rows, scores)
    second = LogisticRegression(C=100, fit_intercept=False, max_iter=1000).fit(situations, actions)
    hours, in_context = sum(said[-1].start for said in meetings.values()) / 3600, second.decision_function(situations)
    least_plain = _threshold(scores[is_spotted & ~actions, 0], PLAIN_AN_HOUR * hours)
    is_plain = is_spotted & (scores[:, 0] > least_plain)
    least_in_context = _threshold(in_context[~is_plain & ~actions], (ALL_AN_HOUR - PLAIN_AN_HOUR) * hours)
    is_found = actions & (is_plain | (in_context > least_in_context))
    found = {row[:2] for row, picked in zip(rows, is_found, strict=True) if picked}
    linked = sum(one.action for said in meetings.values() for one in said)
    print(f"Cross-validated over {hours:.0f} hours: {len(found)} of {linked} actions, at {ALL_AN_HOUR} others an hour")

    heads, by_situation = Heads(real, rows, written, wanted), second.coef_[0]
    by_situation[-1] -= least_in_context
    np.savez_compressed(
        target,
        terms=np.array(sorted(terms.vocabulary_), np.uint32),
        rarity=terms.idf_.astype(np.float16),
        by_term=heads.weights[: -len(Spot)].astype(np.float16),
        by_kind=heads.weights[-len(Spot) :],
        bias=heads.bias - [least_plain, 0, 0],
        by_situation=by_situation,
    )


def _written() -> tuple[list[str], Floats]:
    """AMI's teams all design a remote control, so these stand for every other subject."""
    drawn = meeting_talk.Speaker(seed=0).endlessly(meeting_talk.written(held_out=False))
    cut = ((list(sentences_of("".join(said.parts))), said.kind) for said in islice(drawn, WRITTEN_SENTENCES))
    wanted = {sentences[0]: kind in WEIGHED for sentences, kind in cut if len(sentences) == 1}
    return list(wanted), np.array(list(wanted.values()))


def _features(terms: TfidfVectorizer, texts: list[str]) -> tuple[sparse.csr_matrix, NDArray[np.bool_]]:
    readings = [read(text) for text in texts]
    kinds = weigher.evidence(np.array([reading.chances for reading in readings]))
    return sparse.hstack([terms.transform(texts), kinds]).tocsr(), np.array([one.kind in WEIGHED for one in readings])


def _situations(rows: Sequence[Row], scores: Floats) -> Floats:
    situations = []
    for _, meeting in groupby(zip(rows, scores, strict=True), lambda pair: pair[0].meeting):
        drift = weigher.OUTSET
        for row, (_, action, winding_up) in meeting:
            situations.append(weigher.situation(action, winding_up, drift, row.seconds))
            drift = weigher.drifted(drift, action, winding_up)
    return np.array(situations)


def _threshold(scores: Floats, passing: float) -> float:
    return float(np.sort(scores)[-round(passing) - 1])


def _regression(strength: float) -> LogisticRegression:
    return LogisticRegression(C=strength, solver="liblinear", random_state=0)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="the folder that holds ami.jsonl.gz")
    parser.add_argument("--model", type=Path, default=weigher.WEIGHTS, help="where the weights are written")
    options = parser.parse_args()
    train(options.data, options.model)


if __name__ == "__main__":
    main()
