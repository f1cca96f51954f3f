"""A note's lines, worded to be read aloud."""

from collections.abc import Iterable

from notes_connector.core.descriptions import listed
from notes_connector.core.plans import Topic
from notes_connector.memory.profile import Fact
from notes_connector.recall.answers.inquiry import Subject
from notes_connector.text.lexicon import word_set
from notes_connector.text.things import is_smell
from notes_connector.text.words import words_of

MOST_LISTED = 30
LONGEST_CHARS = 700
VERBS = {Topic.LIKE: "like", Topic.DISLIKE: "dislike"}


def some_of(items: Iterable[str], most: int = MOST_LISTED) -> str:
    distinct = list(dict.fromkeys(shortened(item).rstrip(".") for item in items))
    shown = [*distinct[:most], f"{len(distinct) - most} more"] if len(distinct) > most + 1 else distinct
    if any(", " in item for item in shown):
        return "; ".join(shown)
    return listed(shown)


def shortened(text: str) -> str:
    return text if len(text) <= LONGEST_CHARS else f"{text[:LONGEST_CHARS].rpartition(' ')[0] or text[:LONGEST_CHARS]}…"


def taste(subject: Subject, fact: Fact) -> str:
    is_bare_smell = fact.category == "smells" and not is_smell(fact.item)
    return f"{subject.does(VERBS[fact.topic])} {'the smell of ' if is_bare_smell else ''}{fact.item}"


def detail(subject: Subject, text: str) -> str:
    """A line as a sentence about its person: "Works at the mill" becomes "Tom works at the mill"."""
    text = shortened(text)
    first = next(iter(words_of(text)), "")
    if subject.person and first in words_of(subject.person.name):
        return text
    if first in word_set("recall/wording.verbs") and not subject.is_speaker:
        return f"{subject.name} {text[0].lower()}{text[1:]}"
    if first in word_set("recall/wording.states"):
        return f"{subject.does('be')} {text[0].lower()}{text[1:]}"
    if first in ("my", "our") and not subject.is_speaker and _is_only_a_role(text):
        return f"{subject.name} is your {text.partition(' ')[2]}"
    return f"{subject.whose} note says: {text}"


def _is_only_a_role(text: str) -> bool:
    said = words_of(text)
    return (
        " " in text
        and word_set("recall/wording.verbs").isdisjoint(said)
        and not any(word.endswith("ed") for word in said)
    )
