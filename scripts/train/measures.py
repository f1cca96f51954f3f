"""Measures trained models on what they never saw."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

from notes_connector.core.plans import Topic
from notes_connector.core.proposals import Route
from notes_connector.parse.frames import build_frames
from notes_connector.parse.meaning import Frame, Intent
from notes_connector.parse.reader import Reader
from notes_connector.parse.tag_spans import Probabilities, find_spans
from notes_connector.parse.tagger import Tagged
from notes_connector.parse.tagger_labels import INTENTS, SUBJECTS, WHAT, WHO, tag_count
from scripts.train.examples import Example, targets_of
from scripts.train.public import Request

THRESHOLDS = (0.0, 0.5, 0.7, 0.9)
SIDES = {Topic.LIKE, Topic.DISLIKE}


def labelled_frames(example: Example, tokenizer: Tokenizer) -> tuple[Frame, ...]:
    """The frames that a tagger without fault would give."""
    targets = targets_of(example, tokenizer)
    firsts, bounds = targets.tokens.firsts, targets.tokens.bounds
    subjects = _certain(targets.tags["subjects"], len(SUBJECTS))
    tagged = Tagged(
        text=example.text,
        whole=targets.tokens.whole,
        vector=np.zeros(0, np.float32),
        intents=_certain([targets.intent], len(INTENTS))[0],
        subject=subjects[0],
        subjects=subjects[firsts],
        who=find_spans(_certain(targets.tags["who"], tag_count(WHO))[firsts], WHO, bounds),
        what=find_spans(_certain(targets.tags["what"], tag_count(WHAT))[firsts], WHAT, bounds),
    )
    return build_frames(tagged, INTENTS[targets.intent], 1.0)


def report_phrasings(reader: Reader, examples: Iterable[Example], tokenizer: Tokenizer, *, misses: bool) -> None:
    counts: Counter[str] = Counter()
    outcomes = []
    for example in examples:
        wanted, reading = labelled_frames(example, tokenizer), reader.read(example.text, example.names)
        exact = [_gist(frame) for frame in wanted] == [_gist(frame) for frame in reading.frames]
        sides = {frame.item: frame.topic for frame in wanted}
        counts.update(
            {
                "route right": reading.route is wanted[0].intent.route,
                "intent right": reading.intent is wanted[0].intent,
                "every frame exact": exact,
                "an item on the wrong side": any({sides.get(one.item), one.topic} == SIDES for one in reading.frames),
            }
        )
        outcomes.append((min(min(frame.confidence, frame.topic_confidence) for frame in reading.frames), exact))
        if misses and not exact:
            print(example.text, *([_gist(frame) for frame in both] for both in (wanted, reading.frames)), sep="\n    ")
    print(f"{len(outcomes)} sentences of held-out phrasings")
    for name, count in counts.items():
        print(f"  {name}: {count / len(outcomes):.1%}")
    _report_curve(outcomes)


def report_requests(reader: Reader, requests: Iterable[Request], *, misses: bool) -> None:
    readings = [
        reader.read(request.text) for request in requests if request.held_out and request.intent is Intent.OTHER
    ]
    print(f"{len(readings)} held-out requests meant for other assistants")
    for route in Route:
        print(f"  routed to {route}: {sum(reading.route is route for reading in readings) / len(readings):.1%}")
    for reading in readings:
        if misses and reading.route is Route.MEMORY:
            print(f"    {reading.text}: {reading.intent} {reading.frames[0].confidence:.2f}")


def report_categories(probabilities: Probabilities, labels: NDArray[np.int64]) -> None:
    print(f"{len(labels)} held-out items")
    _report_curve(list(zip(probabilities.max(axis=1), probabilities.argmax(axis=1) == labels, strict=True)))


def _report_curve(outcomes: list[tuple[float, bool]]) -> None:
    for threshold in THRESHOLDS:
        kept = [right for confidence, right in outcomes if confidence >= threshold]
        share, accuracy = len(kept) / len(outcomes), sum(kept) / max(len(kept), 1)
        print(f"  confidence {threshold} or more: {share:.1%} of them, {accuracy:.1%} right")


def _gist(frame: Frame) -> dict[str, object]:
    bare = replace(frame, confidence=0.0, topic_confidence=0.0, people=())
    people = [(person.words, person.relative) for person in frame.people]
    return {name: str(value) for name, value in (vars(bare) | {"people": people}).items() if value}


def _certain(labels: list[int], count: int) -> Probabilities:
    return np.eye(count, dtype=np.float32)[np.maximum(labels, 0)]
