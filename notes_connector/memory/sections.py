"""What a section of a person's note is for, whatever its heading calls it."""

from dataclasses import dataclass, replace
from functools import cache, lru_cache

from notes_connector.core.assets import MODELS
from notes_connector.core.encoder import shared_encoder
from notes_connector.core.plans import Topic
from notes_connector.markdown.outline import Section
from notes_connector.parse.classifier import Classifier
from notes_connector.parse.labels import Category
from notes_connector.text.lexicon import lexicon, word_set
from notes_connector.text.words import words_of

SIDES = (Topic.LIKE, Topic.DISLIKE)
THINGS = (*SIDES, Topic.GIFT)  # the topics whose items are things rather than statements
TOPICS = tuple(Topic)
HEADINGS_MODEL = MODELS / "headings.onnx"
ENOUGH = 0.5  # the chance that the classifier must give a topic
SIDE_ODDS = 4  # and how much likelier than the other it must find a side
TAKEN_WEIGHT = 0.4  # a note seldom has two sections for the same thing
_PRECEDENCE = ("record", "gift", "conversation", "dislike", "like", "relationship", "detail")


@dataclass(frozen=True)
class Purpose:
    """With no topic, the section is a title, holds both sides, or is of a kind that we can't tell."""

    topic: Topic | None = None
    categories: frozenset[Category] = frozenset()  # empty for things of any kind
    aspects: frozenset[str] = frozenset()  # the kinds of detail that it gathers: "health", "work"
    both_sides: bool = False
    closed: bool = False  # past gifts, tasks, contact details: nothing is filed here unless asked
    guessed: bool = False  # the topic is implied, as by a bare "Music", or is the classifier's

    @property
    def category(self) -> Category | None:
        return next(iter(self.categories)) if len(self.categories) == 1 else None


@dataclass(frozen=True)
class Part:
    section: Section
    purpose: Purpose


def opposite(side: Topic) -> Topic:
    return Topic.DISLIKE if side is Topic.LIKE else Topic.LIKE


@lru_cache(maxsize=4096)
def read_heading(heading: str) -> Purpose:
    """What the words of one heading say outright."""
    words = [word for word in words_of(heading) if word not in word_set("headings.pronouns")]
    hits = list(lexicon("headings.topics").find(words))
    labels = {hit.label for hit in hits}
    rest = [word for at, word in enumerate(words) if not any(hit.start <= at < hit.end for hit in hits)]
    categories = frozenset(Category(hit.label) for hit in lexicon("headings.categories").find(words))
    aspects = frozenset(hit.label for hit in lexicon("headings.aspects").find(rest))
    negated = not word_set("things.negations").isdisjoint(rest)

    if {"like", "dislike"} <= labels and (not rest or not {"and", "or", "vs"}.isdisjoint(rest)):
        return Purpose(categories=categories, both_sides=True)
    label = next((label for label in _PRECEDENCE if label in labels), None)
    if label == "record" or (label == "gift" and (negated or "dislike" in labels)):
        return Purpose(closed=True)
    if aspects and (label in (None, "detail") or aspects & {"allergy", "diet"}):
        return Purpose(Topic.DETAIL, aspects=aspects)
    if negated and label in (None, "like", "conversation"):
        label = "dislike"
    if label == "detail" and categories:
        label = None
    return Purpose(Topic(label) if label else None, categories, aspects)


@lru_cache(maxsize=4096)
def purpose_within(parent: Purpose, heading: str, taken: frozenset[Topic] = frozenset()) -> Purpose:
    """The purpose of a section, given that of the one around it and the topics that the note's other headings name."""
    own = read_heading(heading)
    categories = own.categories or parent.categories
    if parent.closed or (parent.topic in (Topic.GIFT, Topic.CONVERSATION, Topic.RELATIONSHIP) and not parent.guessed):
        return replace(parent, closed=parent.closed or own.closed, categories=own.categories)
    if parent.topic in SIDES and not parent.guessed and own.topic not in (*SIDES, Topic.GIFT):
        if "allergy" not in own.aspects:
            return Purpose(parent.topic, categories, own.aspects)
        return own
    if own.topic or own.both_sides or own.closed:
        return replace(own, categories=categories)
    if parent.both_sides and own.categories:
        return replace(own, both_sides=True)
    if own.categories and parent.aspects:
        return parent
    return Purpose(_guessed_topic(heading, taken), categories, guessed=True)


def _guessed_topic(heading: str, taken: frozenset[Topic]) -> Topic | None:
    words = [word for word in words_of(heading) if word not in word_set("headings.pronouns")]
    named = {at for hit in lexicon("headings.categories").find(words) for at in range(hit.start, hit.end)}
    rest = [word for at, word in enumerate(words) if at not in named and word not in word_set("headings.filler")]
    if named and not rest:
        return Topic.LIKE
    if not any(word.isalpha() for word in rest):
        return Topic.GIFT if "ideas" in words and Topic.GIFT not in taken else None
    chances = _classifier().probabilities(shared_encoder().vector(heading))
    chances = {topic: chance * (TAKEN_WEIGHT if topic in taken else 1) for topic, chance in chances.items()}
    if named:
        return next((side for side in SIDES if chances[side] >= 2 * chances[opposite(side)]), None)
    best = max(chances, key=chances.__getitem__)
    is_plain_side = best not in SIDES or chances[best] >= SIDE_ODDS * chances[opposite(best)]
    return best if is_plain_side and chances[best] >= ENOUGH * sum(chances.values()) else None


@cache
def _classifier() -> Classifier[Topic]:
    return Classifier(HEADINGS_MODEL, TOPICS)
