"""Reads a sentence: the router picks its route, and the tagger its intent and spans."""

from collections.abc import Collection
from pathlib import Path

from notes_connector.core.assets import MODELS
from notes_connector.core.proposals import Route
from notes_connector.parse.classifier import Classifier
from notes_connector.parse.frames import KEPT_WHOLE, build_frames, content_of
from notes_connector.parse.meaning import Intent, Reading
from notes_connector.parse.tagger import Tagged, Tagger
from notes_connector.parse.tagger_labels import INTENTS, ROUTES, Role
from notes_connector.parse.tokens import name_words


class Reader:
    """Thread-safe. `models` is the folder that holds tagger.onnx and router.onnx."""

    def __init__(self, models: Path = MODELS) -> None:
        self._tagger = Tagger(models / "tagger.onnx")
        self._router = Classifier(models / "router.onnx", ROUTES)
        self._known: tuple[Collection[str], frozenset[str]] = ((), frozenset())

    def read(self, text: str, names: Collection[str] = ()) -> Reading:
        """`names` are those of known people. They are indexed again whenever another object is passed."""
        known = self._known
        if known[0] is not names:
            known = self._known = (names, name_words(names))
        tagged = self._tagger.tag(text, known[1])
        routes = self._router.probabilities(tagged.vector)
        intents = _within_routes(tagged, routes)
        explicit = any(span.role is Role.KEEP for span in tagged.what)
        route = next(iter(routes))
        intent = next(intent for intent in intents if intent.route is route)
        confidence = intents[intent]
        if not any(mark.isalnum() for mark in text):
            intent = Intent.OTHER
        elif (explicit and route is Route.OTHER) or _would_lose_words(tagged, intent):
            intent = Intent.LOOSE
        frames = build_frames(tagged, intent, confidence)
        return Reading(text, intent.route, routes, intents, frames, content_of(tagged), explicit)


def _would_lose_words(tagged: Tagged, intent: Intent) -> bool:
    return not tagged.whole and intent not in KEPT_WHOLE and intent.route in {Route.MEMORY, Route.OTHER}


def _within_routes(tagged: Tagged, routes: dict[Route, float]) -> dict[Intent, float]:
    """Shares out each route's probability among its intents, likeliest first."""
    chances = list(zip(INTENTS, tagged.intents.tolist(), strict=True))
    totals = dict.fromkeys(routes, 1e-12)
    for intent, chance in chances:
        totals[intent.route] += chance
    shares = {intent: routes[intent.route] * chance / totals[intent.route] for intent, chance in chances}
    return dict(sorted(shares.items(), key=lambda pair: -pair[1]))
