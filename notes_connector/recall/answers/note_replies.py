"""The reply that an answer from lists or records ends in."""

from collections.abc import Iterable

from notes_connector.core.descriptions import listed
from notes_connector.core.messages import Reply, Source, Status
from notes_connector.core.proposals import Proposal, Route

MOST_LISTED = 100
MOST_SOURCES = 5


def answer(text: str, sources: Iterable[Source] = (), *, holds: bool | None = None) -> Reply:
    """With `holds`, the answer to a question of yes or no."""
    cited = tuple(dict.fromkeys(sources))[:MOST_SOURCES]
    if holds is None:
        return Reply(status=Status.ANSWERED, text=text, sources=cited)
    opening = "Yes" if holds else "No"
    return Reply(status=Status.ANSWERED, text=f"{opening}. {text}", verdict="yes" if holds else "no", sources=cited)


def not_noted(text: str) -> Reply:
    return Reply(status=Status.UNKNOWN, text=text)


def proposing(reply: Reply | None) -> Proposal | None:
    return Proposal(Route.RETRIEVAL, reply=reply) if reply else None


def all_of(things: Iterable[str]) -> str:
    distinct = list(dict.fromkeys(thing.rstrip(".") for thing in things))
    if len(distinct) > MOST_LISTED + 1:
        distinct[MOST_LISTED:] = [f"{len(distinct) - MOST_LISTED} more"]
    return "; ".join(distinct) if any(", " in thing for thing in distinct) else listed(distinct)


def figure(number: float) -> str:
    return f"{round(number, 2):,.10g}"
