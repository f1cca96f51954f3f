"""A message that ends by correcting whom it is about: "Tom likes sushi, sorry, I meant Ines"."""

import re
from collections.abc import Collection

from notes_connector.core.regexes import regex
from notes_connector.parse.labels import Act, Role
from notes_connector.parse.parser import parse
from notes_connector.text.names import fold

_GAP = r"[\s,.;:!–—-]+"
_ENDING = regex(
    rf"(?i)(?:{_GAP}(?:no|nope|sorry|wait|oops|actually|hang on|my bad|(?P<means>i meant?(?: to say)?)))+{_GAP}"
    rf"(?P<before>(?:that|it)(?:['’]?s| is| was| should be)(?: for| about)? |not \w+{_GAP}(?:but )?)?"
    rf"(?P<name>\w+(?: \w+)??)(?P<after>['’]s| (?:does|did|is|was|has)|,? not \w+)?[.!]*$"
)
LONGEST_ENDING = 80  # characters


def with_the_subject_meant(text: str, names: Collection[str]) -> str:
    """The message as it would have been with the right name at first. Unchanged if that isn't plainly what is meant."""
    ending = _ENDING.search(text, max(0, len(text) - LONGEST_ENDING))
    if not ending or not _is_known(ending["name"], names):
        return text
    head = text[: ending.start()]
    is_explicit = bool(ending["before"] or ending["after"])
    # "Likes Paris, I mean Florence" corrects the place.
    if not head or not (is_explicit or (ending["means"] and not re.search(r"\s[A-Z]\w*$", head))):
        return text
    clauses = parse(head, names)
    named = [span for one in clauses for span in one.all(Role.PERSON, Role.OTHER) if _is_known(span.text, names)]
    last = clauses[-1].all(Role.PERSON, Role.OTHER)[-1:]
    if len(named) != 1 or named[0].role is not Role.PERSON or any(one.act is not Act.STATE for one in clauses):
        return text
    if last and last[0].end == len(head) and not is_explicit:
        return text
    return head[: named[0].start] + ending["name"] + head[named[0].end :]


def _is_known(said: str, names: Collection[str]) -> bool:
    wanted = fold(said)
    return any(wanted in (fold(name), fold(name).partition(" ")[0]) for name in names)
