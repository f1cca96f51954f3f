"""Cuts a note into the passages that search finds: bullets, sentences and properties."""

from collections.abc import Iterable, Iterator
from datetime import date
from typing import NamedTuple

from notes_connector.core.regexes import regex
from notes_connector.markdown import outline
from notes_connector.markdown.inert import plain
from notes_connector.markdown.strikes import split_struck
from notes_connector.markdown.tables import table_rows
from notes_connector.recall.index.talk import Turn, retold, turns_of, unaddressed
from notes_connector.recall.index.terms import words_once
from notes_connector.text.lexicon import lexicon, word_set
from notes_connector.text.names import natural_name
from notes_connector.text.partial_dates import find_day, without_stamp
from notes_connector.text.prose import sentences
from notes_connector.text.words import words_of
from notes_connector.vault.view import Note

HEADINGS_KEPT = 2
LONG_WORDS = 10
LONGEST_CHARS = 600  # of a sentence; a longer one is cut at a space
_WRAP = regex(r"\n(?=[a-z])(?![\w -]+::)")
_UNSAID = regex(  # embeds, inline queries and Templater's tags
    r"!\[\[[^\[\]]+\]\]|!\[[^\[\]]*\]\([^()]{0,2000}\)|`(?:\$?=|dice:|INPUT\[|VIEW\[)[^`]{1,1000}`|<%.{0,1000}?%>"
)
_EMPTY = regex(r"[^:]{1,60}::|[^\s:]+(?: [^\s:]+){0,2} ?:|\(?(?:until|to|ended)\b[^()]{0,30}\)")
_FIGURE = regex(r"\d")
_NOTED = regex(r"\(noted (?=[\d-]{10}\)$)")


class Passage(NamedTuple):
    file: str
    location: tuple[str, ...]
    line: int
    raw: str  # as written
    text: str  # plain, and without a date stamp
    context: str  # what the text leans on: the note's title, its headings, a parent bullet
    day: date | None
    turn: Turn | None = None  # in a chat

    @property
    def words(self) -> str:
        """What its terms are taken from."""
        text = f"{self.turn.speaker}: {unaddressed(self.text, self.turn)}" if self.turn else self.text
        return f"{self.context}: {text}" if self.context else text

    def gist(self, *, of_a_person: bool) -> str:
        """What its vector is made of. Encoding is most of indexing, so a long line gives only its telling words.

        The lines of a diary or of a person are many and alike, and it takes every word to tell them apart.
        """
        if self.turn:
            return f"{self.turn.prompt} {unaddressed(self.text, self.turn)}"
        if self.day or of_a_person or self.text.count(" ") < LONG_WORDS - 1:
            return self.lead + self.text
        said = words_once(f"{self.context.partition(', ')[0]} {self.text}")
        return " ".join(word for word in said if word not in word_set("recall/terms.stop"))

    @property
    def lead(self) -> str:
        """What the reranker and the reader are told before `told`."""
        if self.turn:
            return f"{retold(self.turn.prompt, self.turn.listener, self.turn.speaker)} {self.turn.speaker}: ".lstrip()
        return f"{self.context}: " if self.context else ""

    @property
    def told(self) -> str:
        turn = self.turn
        return retold(unaddressed(self.text, turn), turn.speaker, turn.listener) if turn else self.text


class _Piece(NamedTuple):
    line: int
    raw: str
    text: str
    parent: str = ""


def passages_of(note: Note, date_order: str = "dmy", note_day: date | None = None, shift: int = 0) -> Iterator[Passage]:
    """`note_day` is the day that a daily note stands for. `shift` is added to the lines, for a part of a note."""
    title = natural_name(note.title) if note.title.startswith("@") else note.title
    if note_day and not find_day(title, date_order):  # "Montag, 3. März" says nothing that the day doesn't
        title = ""
    for piece in _standing(_properties(note)):
        yield Passage(note.file, (), piece.line + shift, piece.raw, piece.text, title, None)
    for section in note.outline.sections:
        labels, section_day = _labels((title, *section.path), date_order)
        pieces = [*_standing(_sentences(section)), *(bullets := list(_standing(_bullets(section))))]
        unstamped = [without_stamp(_NOTED.sub("(", piece.text), date_order) for piece in pieces]
        prose = len(pieces) - len(bullets)
        turns = [None] * prose + turns_of(
            [text for text, _ in unstamped[prose:]], bullets[0].line + shift if bullets else 0
        )
        for piece, (text, day), turn in zip(pieces, unstamped, turns, strict=True):
            parent, parent_day = without_stamp(piece.parent, date_order)
            if said := set(words_once(text)):
                context = ", ".join(label for label in (*labels, parent) if not said.issuperset(words_of(label)))
                day = day or parent_day or section_day or note_day
                yield Passage(note.file, section.path, piece.line + shift, piece.raw, text, context, day, turn)


def _standing(pieces: Iterable[_Piece]) -> Iterator[_Piece]:
    """Without what is struck through or says nothing itself, and without the lines of which nothing else is left."""
    for piece in pieces:
        text = piece.text
        for gone in (*split_struck(piece.raw)[0], *_UNSAID.findall(piece.raw)):
            text = " ".join(text.replace(plain(gone), "", 1).split())
        if not _EMPTY.fullmatch(text):
            yield piece._replace(text=text)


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
        values = [value for value in field.values if not value.startswith("![")]
        if values and "::" not in field.raw and not lexicon("recall/passages.idle_properties").label(words_of(key)):
            yield _Piece(field.line, field.raw, f"{field.name}: {', '.join(values)}")


def _bullets(section: outline.Section) -> Iterator[_Piece]:
    above: list[str] = []
    for bullet in section.bullets:
        del above[bullet.depth :]
        yield _Piece(bullet.line, bullet.raw, bullet.text, above[-1][:LONGEST_CHARS] if above else "")
        above.append(bullet.text)


def _sentences(section: outline.Section) -> Iterator[_Piece]:
    rows = {row.line: cells for row, cells in table_rows(section)}
    for paragraph in section.passages:
        if rows.get(paragraph.line) == [] and paragraph.line + 2 in rows and not _FIGURE.search(paragraph.text):
            continue  # the names of the columns go with each row
        if named := _with_column_names(paragraph, rows.get(paragraph.line, [])):
            yield _Piece(paragraph.line, paragraph.raw, named)
            continue
        spans = list(_spans(paragraph.raw))
        texts = [plain(paragraph.raw[start:end]) for start, end in spans]
        is_cut_up = any(paragraph.raw.count("~~", start, end) % 2 for start, end in spans)
        if (
            is_cut_up
            or paragraph.raw.startswith(("|", ">"))
            or words_once(" ".join(texts)) != words_once(paragraph.text)
        ):
            # Its markup, or a comment, runs across sentences, so they can't be cited apart.
            cited = paragraph.raw if len(paragraph.raw) <= 4 * LONGEST_CHARS else None
            for whole in _standing([_Piece(paragraph.line, paragraph.raw, paragraph.text)]):
                yield from (_Piece(paragraph.line, cited or text, text) for text in _split(whole.text))
            continue
        for number, (_, end) in enumerate(spans):
            # "It is in the shed" means nothing without the sentence before it.
            leans = number and not word_set("recall/passages.leaning").isdisjoint(words_once(texts[number])[:1])
            first = number - bool(leans)
            line = paragraph.line + paragraph.raw.count("\n", 0, spans[first][0])
            yield _Piece(line, paragraph.raw[spans[first][0] : end], " ".join(texts[first : number + 1]))


def _with_column_names(row: outline.Passage, cells: list[tuple[str, str]]) -> str | None:
    """None where the cells aren't just what is shown, as with a comment or a strike, or the head is a row of data."""
    shown = [(name, text) for name, cell in cells if (text := plain(cell))]
    is_plain = ", ".join(text for _, text in shown) == row.text and "~~" not in row.raw
    if not is_plain or len(row.raw) > LONGEST_CHARS or any(_FIGURE.search(name) for name, _ in cells[1:2]):
        return None
    return ", ".join(f"{name}: {text}" if name else text for name, text in shown)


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
