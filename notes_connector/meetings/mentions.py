"""The people whom a sentence of a meeting names."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from notes_connector.meetings import gist
from notes_connector.vault.view import Person, View

_EDGES = ',.;:?!"“”'


class _Mention(NamedTuple):
    person: Person
    before: str
    after: str

    @property
    def is_spoken_to(self) -> bool:
        """As in "Anne, could you", and "would you, Anne?"."""
        is_set_apart = not gist.without_leading("fillers", self.before) or self.before.rstrip().endswith(",")
        return is_set_apart and (self.after[:1] in tuple(_EDGES) or gist.opens_with("requests", self.after))


def people_in(text: str, view: View) -> list[Person]:
    return list(dict.fromkeys(mention.person for mention in _mentions(text, view)))


def spoken_of(text: str, view: View) -> list[Person]:
    return list(dict.fromkeys(mention.person for mention in _mentions(text, view) if not mention.is_spoken_to))


def speaker_of(name: str | None, view: View) -> Person | None:
    """The note of a transcript's speaker. "Tom Baker" may have a note called Tom, but not Tom Lee's."""
    if not name or not name.split():
        return None
    first = name.split()[0]
    named = view.people_named(name) or [one for one in view.people_named(first) if len(one.name.split()) == 1]
    return named[0] if len(named) == 1 else None


def recipient_in(text: str, subject: str, view: View) -> Person | None:
    """Whom a mail is for: not whoever is to write it, nor someone it is only about."""
    named = [mention for mention in _mentions(text, view) if not mention.is_spoken_to]
    readers = [mention for mention in named if not gist.opens_with("writing", mention.after)]
    outside = [one for one in readers if not 0 <= len(one.before) - text.find(subject) < len(subject)]
    addressed = [one for one in outside if gist.mentions("mailing", one.before)]
    is_stood_for = re.search(r"(?i)\b(?:him|her|he|she)\b", text)  # "Tom is away, so email him"
    found = addressed or outside or (readers if is_stood_for else [])
    return found[0].person if found else None


def naming_whom(part: str, text: str, view: View) -> str:
    """The part of a sentence, with its "he" or "she" named if the rest speaks of just one person."""
    people = spoken_of(text, view)
    if len(people) != 1 or people_in(part, view):
        return part
    return re.sub(r"(?i)\b(?:he|she)\b", lambda _: people[0].name, part, count=1)


def _mentions(text: str, view: View) -> Iterator[_Mention]:
    """Names need a capital, so that "will" and "rose" are nobody. A shared first name needs its surname."""
    words = list(re.finditer(r"[^\W_]+(?:-[^\W_]+|['’](?!s\b)[^\W_]+)*", text))
    start = 0
    while start < len(words):
        first, length = words[start], 1
        if first[0][0].isupper():
            pair = words[start : start + 2]
            if named := view.people_named(" ".join(word[0] for word in pair)):
                length = len(pair)
            named = named or view.people_named(first[0])
            after = text[words[start + length - 1].end() :]
            is_a_verb = first[0].lower() in ("will", "may") and gist.opens_with("askers", after)
            if len(named) == 1 and named[0].name != view.owner and not is_a_verb:
                yield _Mention(named[0], text[: first.start()], after)
        start += length
