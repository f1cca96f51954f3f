"""Parsed notes, of which the most recently used are kept."""

import os
import stat
import threading
from collections import OrderedDict
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from pathlib import Path

from notes_connector.core.errors import NotesError
from notes_connector.core.regexes import regex
from notes_connector.markdown.encoding import decode_note
from notes_connector.markdown.outline import Outline, parse
from notes_connector.markdown.private_lines import Hides, hidden_lines
from notes_connector.markdown.properties import Property, read_properties
from notes_connector.markdown.size_limit import check_size
from notes_connector.text.names import title_of
from notes_connector.vault.stamps import Signature, Stamp, is_settled

KEPT_BYTES = 3 << 20  # of text; parsed, it takes some fifteen times that
_OVERHEAD_BYTES = 300
_LINE_END = regex(r"\r\n|\r|\n")


@dataclass(frozen=True, eq=False)
class Note:
    file: str
    text: str = field(repr=False)  # with empty lines in place of what is hidden
    outline: Outline = field(repr=False)
    stamp: Stamp

    @property
    def title(self) -> str:
        return title_of(self.file)

    @cached_property
    def properties(self) -> dict[str, Property]:
        try:
            return read_properties(self.text)
        except NotesError:
            return {}


@dataclass
class _Kept:
    signature: Signature
    settled: bool
    whole: Note
    public: tuple[Hides, Note] | None = None  # with the rule that it was made by


class NoteCache:
    def __init__(self, root: Path) -> None:
        self._root = root
        self._kept: OrderedDict[str, _Kept] = OrderedDict()
        self._size = 0
        self._lock = threading.Lock()

    def get(self, file: str, seen: Signature, hides: Hides | None, *, keep: bool = True) -> Note | None:
        with self._lock:
            kept = self._kept.get(file)
        try:
            if not (kept and kept.settled and kept.signature == seen):
                kept = self._load(file, seen, kept)
            if kept is None:
                return None
            if keep:
                self._keep(file, kept)
            if hides is None:
                return kept.whole
            public = kept.public
            if public is None or public[0] != hides:
                public = kept.public = hides, _without_sections(kept.whole, hides)
        except NotesError:
            return None
        return public[1]

    def _load(self, file: str, seen: Signature, kept: _Kept | None) -> _Kept | None:
        settled = is_settled(seen)
        text = read_text(self._root / file)
        if text is None:
            return None
        if kept and kept.whole.text == text and kept.whole.stamp == seen[:2]:
            return _Kept(seen, settled, kept.whole, kept.public)
        return _Kept(seen, settled, Note(file, text, parse(text), seen[:2]))

    def _keep(self, file: str, kept: _Kept) -> None:
        with self._lock:
            if old := self._kept.pop(file, None):
                self._size -= _weight(old)
            self._kept[file] = kept
            self._size += _weight(kept)
            while self._size > KEPT_BYTES and len(self._kept) > 1:
                self._size -= _weight(self._kept.popitem(last=False)[1])


def read_text(path: Path) -> str | None:
    """None unless this is a regular file, of a sane size, that reads as text."""
    try:
        return _text_of(path)
    except (OSError, NotesError):
        return None


@lru_cache(maxsize=512)
def labelled_lines(path: Path, seen: Signature, hides: Hides) -> frozenset[int]:
    """The lines that a label hides, found without parsing the note."""
    return hidden_lines(read_text(path) or "", hides)


def why_unreadable(path: Path) -> NotesError | None:
    try:
        parse(_text_of(path))
    except OSError as error:
        return NotesError(f"{error.strerror}.", "Check its permissions.")
    except NotesError as error:
        return error
    return None


def _text_of(path: Path) -> str:
    with open(path, "rb", opener=lambda name, flags: os.open(name, flags | os.O_NOFOLLOW | os.O_NONBLOCK)) as file:
        status = os.fstat(file.fileno())
        if not stat.S_ISREG(status.st_mode):
            raise NotesError("It isn't a file.")
        check_size(status.st_size)
        return decode_note(file.read())


def _weight(kept: _Kept) -> int:
    return len(kept.whole.text) + _OVERHEAD_BYTES


def _without_sections(note: Note, hides: Hides) -> Note:
    """Blanking the lines, and parsing again, keeps the line numbers and takes inline fields away too."""
    sections = note.outline.sections
    hidden = [hides(section.path) for section in sections]
    labelled = hidden_lines(note.text, hides)
    if not (any(hidden) or labelled):
        return note
    lines = ["" if line in labelled else row for line, row in enumerate(_LINE_END.split(note.text), 1)]
    ends = [section.line - 1 for section in sections[1:]] + [len(lines)]
    for section, end, hide in zip(sections, ends, hidden, strict=True):
        if hide:
            lines[section.line - 1 : end] = [""] * (end - section.line + 1)
    text = "\n".join(lines)
    return Note(note.file, text, parse(text), note.stamp)
