"""Picks the sentences of a line that may be worth a card."""

import re

import numpy as np

from notes_connector.core.regexes import regex
from notes_connector.meetings import gist
from notes_connector.meetings.cues import Cue
from notes_connector.meetings.fluency import MOST_WORDS, last_unfinished, sentences_of
from notes_connector.meetings.meeting_records import Flow
from notes_connector.meetings.spotter import FEWEST_WORDS, Spot, read
from notes_connector.meetings.weigher import OUTSET, Drift, shared_weigher

# A fact needs a known person and a question an answer in the notes, which turns most of their mistakes away.
WEIGHED = (Spot.TASK, Spot.MAIL, Spot.EVENT, Spot.IMAGE)
MOST_DOUBT_WORTH_REHEARING = 0.95
MOST_DOUBT_OF_OWN_FACT = 0.1

_LEANING = regex(r"(?i)\b(?:it|them|him|her|he|she|those|one|more|some|another)\b")
_FIRST_PERSON = regex(r"(?i)\b(?:I|me|my)\b")
_OPINION = regex(r"\b(?:like|love|hate|prefer) (?:the|this|that|these|those|it|your)\b")  # of what is in hand
_THIRD_PERSON = (
    (r"My\b", "Sam's"),
    (r"I(?:'m| am)\b", "Sam is"),
    (r"I(?:'ve| have)\b", "Sam has"),
    (r"I don't (like|eat|drink|drive)\b", r"Sam doesn't \1"),
    (r"I ((?:can't|cannot) (?:eat|drink|stand)|was born|used to|grew|moved)\b", r"Sam \1"),
    (r"I ((?:\w+ly |also |only |never )?(?:like|love|hate|prefer|live|work|speak|play|own|collect))\b", r"Sam \1s"),
)


def spots_in(cue: Cue, flow: Flow) -> tuple[list[tuple[Spot, str]], Flow]:
    """With the flow for the next line. "I'll replace it" takes in the sentence before, which says what."""
    text = f"{flow.unfinished} {cue.text}"
    unfinished = last_unfinished(text) if cue.runs_on else ""
    before = flow.before if flow.speaker == cue.speaker or not _FIRST_PERSON.search(flow.before) else ""
    spots: list[tuple[Spot, str]] = []
    drift, speaker = flow.drift, flow.speaker
    for number, sentence in enumerate(sentences_of(text.rstrip().removesuffix(unfinished))):
        if len(sentence.split()) < FEWEST_WORDS:
            continue
        kind, after = _weighed(sentence, drift, cue.seconds)
        if before and _LEANING.search(sentence) and (number or kind is Spot.TASK):
            joined = f"{before.rstrip('.?!')}, {sentence}"
            together = _weighed(joined, drift, cue.seconds)[0] if len(joined.split()) <= MOST_WORDS else Spot.NOTHING
            if together is read(joined).kind is not Spot.NOTHING and kind in (together, Spot.NOTHING):
                kind, sentence = together, joined
        if kind is Spot.NOTHING and cue.speaker and _is_own_fact(sentence):
            kind = Spot.FACT
        if kind is not Spot.NOTHING:
            spots.append((kind, sentence))
        drift, before, speaker = after, sentence if kind is Spot.NOTHING else "", cue.speaker
    return spots, Flow(drift=drift, before=before, speaker=speaker, unfinished=unfinished)


def may_raise_a_card(text: str) -> bool:
    """Whether it might, if it were heard better."""
    return any(read(part).doubt < MOST_DOUBT_WORTH_REHEARING for part in dict.fromkeys([*sentences_of(text), text]))


def is_plain(sentence: str) -> bool:
    """Whether it would raise a card whatever came before."""
    return shared_weigher().weigh(sentence, np.array(read(sentence).chances), OUTSET, 0).is_plain


def _weighed(sentence: str, drift: Drift, seconds: float) -> tuple[Spot, Drift]:
    reading = read(sentence)
    weight = shared_weigher().weigh(sentence, np.array(reading.chances), drift, seconds)
    if reading.kind in WEIGHED and weight.is_plain:
        return reading.kind, weight.drift
    if weight.is_handed_out:
        return Spot.TASK, weight.drift
    return Spot.NOTHING if reading.kind in WEIGHED else reading.kind, weight.drift


def _is_own_fact(sentence: str) -> bool:
    """The spotter knows facts only as they are said of somebody else."""
    said = gist.titled(gist.without_leading("fillers", sentence)).replace("’", "'")
    for own, named in () if _OPINION.search(said) else _THIRD_PERSON:
        if re.match(own, said):
            reading = read(f"{re.sub(own, named, said, count=1)}.")
            return reading.kind is Spot.FACT and reading.doubt < MOST_DOUBT_OF_OWN_FACT
    return False
