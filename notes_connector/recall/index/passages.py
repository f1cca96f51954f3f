"""Cuts a note into the passages that search finds: bullets, sentences and properties."""

import re
from collections.abc import Iterator
from datetime import date
from typing import NamedTuple

from notes_connector.markdown import outline
from notes_connector.markdown.inert import plain
from notes_connector.recall.index.terms import words_once
from notes_connector.text.lexicon import lexicon, word_set
from notes_connector.text.names import natural_name
from notes_connector.text.partial_dates import find_day, without_stamp
from notes_connector.text.prose import sentences
from notes_connector.text.words import words_of
from notes_connector.vault.view import Note

HEADINGS_KEPT = 2
LONGEST_CHARS = 600  # of a sentence; a longer one is cut at a space
_WRAP = re.compile(r"\n(?=[a-z])(?![\w -]+::)")


class Passage(NamedTuple):
    file: str
    location: tuple[str, ...]
    line: int
    raw: str  # as written
    text: str  # plain, and without a date stamp
    context: str  # what the text leans on: the note's title, its headings, a parent bullet
    day: date | None

    @property
    def in_context(self) -> str:
        """What the models read."""
        return f"{self.context}: {self.text}" if self.context else self.text


class _Piece(NamedTuple):
    line: int
    raw: str
    text: str
    parent: str = ""


def passages_of(note: Note, date_order: str = "dmy") -> Iterator[Passage]:
    title = natural_name(note.title) if note.title.startswith("@") else note.title
    for piece in _properties(note):
        yield Passage(note.file, (), piece.line, piece.raw, piece.text, title, None)
    for section in note.outline.sections:
        labels, section_day = _labels((title, *section.path), date_order)
        for piece in (*_sentences(section), *_bullets(section)):
            text, day = without_stamp(piece.text, date_order)
            parent, parent_day = without_stamp(piece.parent, date_order)
            if said := set(words_once(text)):
                context = ", ".join(label for label in (*labels, parent) if not said.issuperset(words_of(label)))
                day = day or parent_day or section_day
                yield Passage(note.file, section.path, piece.line, piece.raw, text, context, day)


def _labels(path: tuple[str, ...], date_order: str) -> tuple[list[str], date | None]:
    """The title and nearest headings that say something of what lies under them, and the date that they give."""
    labels, day = [], None
    for label in path:
        if (found := find_day(label, date_order)) and found.day.as_date():
            label, day = (label[: found.start] + label[found.end :]).strip(" ,:-–—()"), found.day.as_date()
        labels.append(label)
    title, *headings = labels
    telling = [
        one for one in headings if one != title and not lexicon("recall/passages.idle_headings").label(words_of(one))
    ]
    return [title, *telling[-HEADINGS_KEPT:]], day


def _properties(note: Note) -> Iterator[_Piece]:
    """Those of the frontmatter. An inline field is part of the text already."""
    for key, field in note.properties.items():
        if (
            field.values
            and "::" not in field.raw
            and not lexicon("recall/passages.idle_properties").label(words_of(key))
        ):
            yield _Piece(field.line, field.raw, f"{field.name}: {', '.join(field.values)}")


def _bullets(section: outline.Section) -> Iterator[_Piece]:
    above: list[str] = []
    for bullet in section.bullets:
        del above[bullet.depth :]
        yield _Piece(bullet.line, bullet.raw, bullet.text, above[-1][:LONGEST_CHARS] if above else "")
        above.append(bullet.text)


def _sentences(section: outline.Section) -> Iterator[_Piece]:
    for paragraph in section.passages:
        spans = list(_spans(paragraph.raw))
        texts = [plain(paragraph.raw[start:end]) for start, end in spans]
        if words_once(" ".join(texts)) != words_once(paragraph.text) or paragraph.raw.startswith(("|", ">")):
            # Its markup, or a comment, runs across sentences, so they can't be cited apart.
            cited = paragraph.raw if len(paragraph.raw) <= 4 * LONGEST_CHARS else None
            yield from (_Piece(paragraph.line, cited or text, text) for text in _split(paragraph.text))
            continue
        for number, (_, end) in enumerate(spans):
            # "It is in the shed" means nothing without the sentence before it.
            leans = number and not word_set("recall/passages.leaning").isdisjoint(words_once(texts[number])[:1])
            first = number - bool(leans)
            line = paragraph.line + paragraph.raw.count("\n", 0, spans[first][0])
            yield _Piece(line, paragraph.raw[spans[first][0] : end], " ".join(texts[first : number + 1]))


def _spans(written: str) -> Iterator[tuple[int, int]]:
    """Where each sentence lies. A line break ends one, unless the next line carries on in lower case."""
    flowed = _WRAP.sub(" ", written)
    end = 0
    for sentence in _split(flowed):
        start = flowed.index(sentence, end)
        end = start + len(sentence)
        yield start, end


def _split(text: str) -> list[str]:
    pieces = []
    for sentence in sentences(text):
        start = 0
        while len(sentence) - start > LONGEST_CHARS:
            space = sentence.rfind(" ", start + 1, start + LONGEST_CHARS)
            end = space if space > 0 else start + LONGEST_CHARS
            pieces.append(sentence[start:end].strip())
            start = end
        pieces.append(sentence[start:].strip())
    return pieces
