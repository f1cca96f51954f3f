"""Where the titles of notes stand in a clause."""

import re
from collections.abc import Iterator

from notes_connector.memory.note_names import (
    LONGEST_TITLE_WORDS,
    UNSPOKEN,
)
from notes_connector.memory.scene import Scene
from notes_connector.parse.clauses import Clause, Span
from notes_connector.parse.labels import Role
from notes_connector.text.words import Spans

SHORTEST_TITLE = 3


def span_of(clause: Clause, role: Role, start: int, end: int) -> Span:
    text = clause.message[start:end]
    start += len(text) - len(text.lstrip(" \t\n,;:"))
    text = text.strip(" \t\n,;:")
    return Span(role, start, start + len(text), text)


def spans_over(clause: Clause, start: int, end: int) -> list[Span]:
    return [one for one in clause.spans if one.start < end and start < one.end and one.role not in UNSPOKEN]


def titles_in(clause: Clause, scene: Scene, end: int) -> Iterator[Span]:
    """The titles of notes other than people's that stand in the clause before `end`, longest first."""
    spans, titles = Spans(re.sub(r"(?<=\w)['’]s\b", "  ", clause.message[:end])), scene.view.titles()
    whole = Spans(clause.message[:end])
    for length in range(LONGEST_TITLE_WORDS, 0, -1):
        for source in (whole, spans):
            for at in range(len(source.words) - length + 1):
                files = titles.get(" ".join(source.words[at : at + length]))
                start, stop = source.place_of(at, at + length)
                if not files or start < clause.start or stop - start < SHORTEST_TITLE or scene.view.person_at(files[0]):
                    continue
                if not any(one.start <= start < one.end for one in clause.all(*UNSPOKEN, Role.WHEN)):
                    yield span_of(clause, Role.NOTE, start, stop)
