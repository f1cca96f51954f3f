"""Trains the action classifier, or measures it on the fifth of HWU64 that training never sees.

python scripts/train/action_model.py --data DIR
python scripts/train/action_model.py --data DIR --measure
"""

import argparse
import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path
from typing import Any
from unittest.mock import patch

import numpy as np

from notes_connector.actions import catalogue
from notes_connector.actions.kinds import MODEL, Kind, features, kind_of
from notes_connector.actions.phrasings import without_courtesies
from notes_connector.parse.meaning import Intent
from scripts.evaluate.conversations import SENTENCES, trials_on
from scripts.train.corpus import all_rules, training_sentences
from scripts.train.public import checked
from scripts.train.requests import natural_examples, own_examples

NOTE_SENTENCES = 4000
REQUEST_WEIGHT, NATURAL_WEIGHT, USUAL_WEIGHT = 3.0, 1.5, 0.5
DOUBTFUL_WEIGHT = 0.2  # "what events are coming up" may be about the town or the calendar

# HWU64 files reminders under the calendar, so each of its labels covers several of our kinds. In training, words
# choose among them; the first kind is the fallback.
KINDS = {
    "calendar query": (Kind.AGENDA, Kind.REMINDER_LIST),
    "calendar set": (Kind.EVENT_ADD, Kind.REMINDER_ADD, Kind.EVENT_INVITE),
    "calendar remove": (Kind.EVENT_CANCEL, Kind.REMINDER_CANCEL),
    "email query": (Kind.MAIL_SEARCH,),
    "email sendemail": (Kind.MAIL_WRITE,),
}
_REMINDING = re.compile(r"remind|notif|alert|forget|\btasks?\b")

Example = tuple[str, Kind, float]  # with its weight


def read_hwu64(folder: Path, *, held_out: bool) -> list[tuple[str, str]]:
    """Each sentence with its label."""
    file = folder / "hwu64.tsv"
    if not file.is_file():
        raise SystemExit(f"{file} is missing. See models/actions/README.md.")
    with checked(file).open(encoding="utf-8", newline="") as lines:
        rows = csv.DictReader(lines, delimiter="\t", quoting=csv.QUOTE_NONE)
        return [(r["text"], f"{r['scenario']} {r['intent']}") for r in rows if _is_held_out(r["id"]) == held_out]


def _is_held_out(row_id: str) -> bool:
    return row_id.isdecimal() and int(row_id) % 5 == 0  # a few rows have no id


def public_examples(folder: Path) -> list[Example]:
    examples = []
    for text, label in read_hwu64(folder, held_out=False):
        if label in KINDS:
            examples.append((text, _finer_kind(text, label), REQUEST_WEIGHT))
        elif not (label.startswith("alarm") and "remind" in text):  # those could be either
            examples.append((text, Kind.NONE, DOUBTFUL_WEIGHT if label == "recommendation events" else USUAL_WEIGHT))
    return examples


def _finer_kind(text: str, label: str) -> Kind:
    if label.startswith("calendar") and _REMINDING.search(text.lower()):
        return KINDS[label][1]
    return Kind.EVENT_INVITE if label == "calendar set" and text.startswith("invite") else KINDS[label][0]


def note_examples(folder: Path) -> list[Example]:
    """Facts, questions for the notes, and small talk. A loose remark may well be a reminder, so none is used."""
    drawn = training_sentences(all_rules(folder), seed=7)
    texts = (one.text for one in drawn if one.intent not in (None, Intent.ACTION, Intent.LOOSE))
    return [(text, Kind.NONE, USUAL_WEIGHT) for text in islice(texts, NOTE_SENTENCES)]


def fit(examples: list[Example]) -> Any:
    from scipy.sparse import csr_matrix, vstack
    from sklearn.linear_model import LogisticRegression

    texts, kinds, weights = zip(*sorted(set(examples)), strict=True)
    rows = vstack([csr_matrix(features(without_courtesies(text))) for text in texts])
    return LogisticRegression(C=20, max_iter=1000).fit(rows, list(map(str, kinds)), sample_weight=weights)


def export(head: Any) -> bytes:
    from skl2onnx import convert_sklearn
    from skl2onnx.common.data_types import FloatTensorType

    assert list(head.classes_) == list(Kind)
    inputs = [("features", FloatTensorType([None, head.n_features_in_]))]
    model = convert_sklearn(head, "kind", inputs, options={"zipmap": False}, target_opset=17)
    return bytes(model.SerializeToString())


def measure(rows: list[tuple[str, str]], *, routed: bool, misses: bool = False) -> dict[str, tuple[int, int]]:
    """For each label, how many held-out sentences reach an action that fits it, of how many."""
    texts = [text for text, _ in rows]
    kinds = kinds_reached(texts) if routed else (kind_of(without_courtesies(text)) for text in texts)
    right: Counter[str] = Counter()
    total: Counter[str] = Counter()
    for (text, intent), kind in zip(rows, kinds, strict=True):
        label = intent if intent in KINDS else "other"
        fits = kind in KINDS.get(label, (Kind.NONE,))
        right[label] += fits
        total[label] += 1
        if misses and not fits:
            print(f"{intent} -> {kind}: {text}")
    scores = {label: (right[label], total[label]) for label in sorted(total)}
    return scores | {"mail and calendar": (sum(right[label] for label in KINDS), sum(total[label] for label in KINDS))}


def kinds_reached(texts: Iterable[str]) -> Iterator[Kind]:
    """The action that the whole pipeline hands each sentence to, on the evaluation vault."""
    with trials_on(SENTENCES, {}, {}) as trials, patch.object(catalogue, "read", wraps=catalogue.read) as read:
        for text in texts:
            read.reset_mock()
            with trials.conversation() as name:
                trials.say(text, name)
            yield Kind(read.call_args.args[0]) if read.called else Kind.NONE


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--data", type=Path, required=True, help="the folder that holds hwu64.tsv")
    parser.add_argument("--measure", action="store_true", help="measure the shipped model instead of training")
    parser.add_argument("--alone", action="store_true", help="measure without the router in front")
    parser.add_argument("--misses", action="store_true", help="print each sentence that goes astray")
    arguments = parser.parse_args()
    if arguments.measure:
        scores = measure(read_hwu64(arguments.data, held_out=True), routed=not arguments.alone, misses=arguments.misses)
        for label, (right, total) in scores.items():
            print(f"{label:20} {right:5} of {total:5}  {right / total:6.1%}")
        return
    examples = [(text, kind, USUAL_WEIGHT) for text, kind in own_examples()]
    examples += [(text, kind, NATURAL_WEIGHT) for text, kind in natural_examples()]
    examples += public_examples(arguments.data) + note_examples(arguments.data)
    head = fit(examples)
    MODEL.write_bytes(export(head))
    print(f"Wrote {MODEL.name} from {len(set(examples))} sentences, in {int(np.max(head.n_iter_))} iterations.")


if __name__ == "__main__":
    main()
