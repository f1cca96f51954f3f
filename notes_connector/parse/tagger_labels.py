"""The labels that the tagger predicts. Their order is the order of its outputs."""

from enum import StrEnum

from notes_connector.core.plans import Topic
from notes_connector.core.proposals import Route
from notes_connector.parse.meaning import Intent


class Role(StrEnum):
    """What a span of words does in its sentence."""

    PERSON = "person"
    JOINED = "joined"  # a person who shares the facts of the one before
    RELATIVE = "relative"

    ITEM = "item"
    RETRACTED = "retracted"  # taken back in the middle of an item: "lives in (Leeds, no,) York"
    QUALIFIER = "qualifier"
    HEDGE = "hedge"
    CHANGE = "change"
    WHEN = "when"
    PROPERTY = "property"
    NOTE = "note"
    HEADING = "heading"
    DAILY = "daily"
    CATEGORY = "category"
    LEAD = "lead"  # "hey Google, um"
    KEEP = "keep"  # "remember that"


# People are tagged apart from the rest, because they may stand inside an item: "I met Tom at university".
WHO = (Role.PERSON, Role.JOINED, Role.RELATIVE)
WHAT = tuple(role for role in Role if role not in WHO)

ROUTES = tuple(Route)
# A property is a fact whose subject is a property, so that one sentence can hold both.
INTENTS = tuple(intent for intent in Intent if intent is not Intent.PROPERTY)

NO_SUBJECT = "none"
NAMED_PROPERTY = "named"
PROPERTIES = ("birthday", "phone", "email", "address", "aliases", NAMED_PROPERTY)
SUBJECTS = (NO_SUBJECT, *(topic.value for topic in Topic), *PROPERTIES)

OUTSIDE = 0


def tag_count(roles: tuple[Role, ...]) -> int:
    """One tag for words outside every span, then for each role one that begins a span and one that continues it."""
    return 1 + 2 * len(roles)


def tag_of(role: Role, *, begins: bool) -> int:
    return 2 * (WHO if role in WHO else WHAT).index(role) + (1 if begins else 2)
