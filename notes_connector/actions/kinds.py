"""Tells which action a request is for: a linear head on the shared encoder and on hashed words."""

import re
import zlib
from collections.abc import Mapping
from enum import StrEnum
from functools import cache, lru_cache
from itertools import pairwise

import numpy as np

from notes_connector.actions.phrasings import mentions, take
from notes_connector.core.assets import MODELS
from notes_connector.core.encoder import Vectors, open_session, shared_encoder

MODEL = MODELS / "actions" / "kind.onnx"
BUCKETS = 4096
OPENING_WORDS = 5
# Once the router has seen an action, these multiply its odds against none: less for one that changes something.
READING_FAVOUR, CHANGING_FAVOUR = 10, 5


class Kind(StrEnum):
    """In the order of the model's outputs."""

    AGENDA = "agenda"
    EVENT_ADD = "event_add"
    EVENT_CANCEL = "event_cancel"
    EVENT_INVITE = "event_invite"
    EVENT_MOVE = "event_move"
    MAIL_SEARCH = "mail_search"
    MAIL_WRITE = "mail_write"
    NONE = "none"
    REMINDER_ADD = "reminder_add"
    REMINDER_CANCEL = "reminder_cancel"
    REMINDER_LIST = "reminder_list"
    REMINDER_MOVE = "reminder_move"


ONLY_READING = {Kind.AGENDA, Kind.MAIL_SEARCH, Kind.REMINDER_LIST}
_ACTIONS = [kind for kind in Kind if kind is not Kind.NONE]
_SIGNS = {
    Kind.EVENT_INVITE: ("invite_sign",),
    Kind.EVENT_MOVE: ("move_sign",),
    Kind.REMINDER_CANCEL: ("reminder_sign", "end_sign"),
    Kind.REMINDER_MOVE: ("reminder_sign", "move_sign"),
}


def features(text: str) -> Vectors:
    """The opening words count apart, since "remind me to cancel the meeting" cancels nothing."""
    words = re.findall(r"[^\W\d_]+|0", re.sub(r"\d+", "0", text.lower().replace("'", "").replace("’", "")))
    hashed = np.zeros(BUCKETS, dtype=np.float32)
    opening = ["^", *words[:OPENING_WORDS]]
    for weight, terms in (
        (0.2, [word[:6] for word in words]),
        (0.12, [" ".join(pair) for pair in pairwise(words)]),
        (0.2, [f"^{word[:6]}" for word in opening[1:4]]),
        (0.2, ["^".join(pair) for pair in pairwise(opening)]),
    ):
        hashed[list({zlib.crc32(term.encode()) % BUCKETS for term in terms})] += weight
    return np.concatenate([shared_encoder().vector(text.lower().rstrip(".?! ")), hashed])


class KindClassifier:
    def __init__(self) -> None:
        self._session = open_session(MODEL)

    def probabilities(self, text: str) -> dict[Kind, float]:
        row = self._session.run(["probabilities"], {"features": features(text)[None]})[0][0]
        return dict(zip(Kind, map(float, row), strict=True))


@cache
def _shared_classifier() -> KindClassifier:
    return KindClassifier()


@lru_cache(maxsize=1)
def _probabilities(text: str) -> Mapping[Kind, float]:
    return _shared_classifier().probabilities(text)


def kind_of(text: str) -> Kind:
    """The likeliest kind that the words allow, given that they are probably for an action."""
    if mentions("not_ours", text) and not mentions("ours", text):
        return Kind.NONE
    chances = _probabilities(text)
    kind = next(kind for kind in sorted(_ACTIONS, key=chances.__getitem__, reverse=True) if is_allowed(kind, text))
    favour = READING_FAVOUR if kind in ONLY_READING else CHANGING_FAVOUR
    return kind if chances[kind] * favour > chances[Kind.NONE] else Kind.NONE


def chance_of_an_action(text: str) -> float:
    """Of any that the words allow."""
    return sum(_probabilities(text)[kind] for kind in _ACTIONS if is_allowed(kind, text))


def is_allowed(kind: Kind, text: str) -> bool:
    """Likeness alone never changes anything: "is the party cancelled" is close to "the party is cancelled"."""
    if kind not in ONLY_READING and _only_asks(text):
        return False
    return all(mentions(sign, text) for sign in _SIGNS.get(kind, ()))


def _only_asks(text: str) -> bool:
    looks_first = take("a_look", text)[0] is not None and mentions("and_a_change", text)  # "pull up X and reply"
    return take("a_question", text)[0] is not None and not (looks_first or mentions("a_wish", text))
