"""The vault as a member of the household may read it: line by line, so that no reader of notes need know the rule."""

from collections.abc import Callable, Sequence
from datetime import date
from functools import cached_property
from typing import TypeVar

from notes_connector.core.regexes import regex
from notes_connector.journal.journal import Journal
from notes_connector.markdown.inert import item_key
from notes_connector.markdown.lines import Lines
from notes_connector.markdown.outline import parse
from notes_connector.memory.sections import read_heading
from notes_connector.memory.sight import Sight
from notes_connector.vault.view import Note, View

T = TypeVar("T")

LONGEST_USUAL = 4  # words
_UNDERLINE = regex(r" {0,3}(?:=+|-+)\s*")


class MemberView(View):
    """Lasts for one command. A person's note has only what `Sight` shares, and the inbox only what the member added."""

    def __init__(self, shared: View, public: View, member: str, journal: Journal, today: date) -> None:
        vars(self).update(vars(shared))
        self._shared = shared
        self._public = public
        self._member = member
        self._journal = journal
        self._sight = Sight(shared, today, member, journal)
        self._narrowed: dict[Note, Note] = {}

    @property
    def unnarrowed(self) -> View:
        return self._shared

    def derived(self, build: Callable[[View], T]) -> T:
        return self._shared.derived(build)

    def can_see(self, file: str, location: Sequence[str] = ()) -> bool:
        return (self._public if file == self.inbox_file else self._shared).can_see(file, location)

    def read(self, file: str, *, keep: bool = True) -> Note | None:
        is_inbox = file == self.inbox_file
        note = (self._public if is_inbox else self._shared).read(file, keep=keep)
        if note is None or not (is_inbox or self.person_at(file)):
            return note
        if note not in self._narrowed:
            self._narrowed[note] = _with_only(note, self._own_lines(note) if is_inbox else self._shared_lines(note))
        return self._narrowed[note]

    def shows(self, file: str, line: int, written: str = "") -> bool:
        note = self.read(file)
        rows = Lines(note.text).rows if note else []
        is_there = line <= len(rows) and bool(rows[line - 1].strip())
        return is_there and all(any(part.strip() in row for row in rows) for part in written.splitlines())

    def _shared_lines(self, note: Note) -> set[int]:
        lines = [field.line for field in note.properties.values()]
        for section in note.outline.sections:
            lines += [bullet.line for bullet in section.bullets] + [passage.line for passage in section.passages]
        return {line for line in lines if self._sight.may_see(note.file, line)} | self._own_lines(note)

    def _own_lines(self, note: Note) -> set[int]:
        bullets = (bullet for section in note.outline.sections for bullet in section.bullets)
        return {bullet.line for bullet in bullets if (note.file, item_key(bullet.text)) in self._added}

    @cached_property
    def _added(self) -> set[tuple[str, str]]:
        return self._journal.added_by(self._member)


def _harmless_headings(note: Note, shown: set[int]) -> set[int]:
    """Those that name a usual section or stand over a shown line. "Fertility treatment" is itself a detail."""
    paths: set[tuple[str, ...]] = set()
    for section in note.outline.sections[1:]:
        purpose = read_heading(section.path[-1])
        lines = [bullet.line for bullet in section.bullets] + [passage.line for passage in section.passages]
        is_plain = purpose.closed or (purpose.topic and not purpose.guessed and purpose.aspects <= {"allergy", "diet"})
        is_usual = len(section.path[-1].split()) <= (LONGEST_USUAL if is_plain else 1)
        if is_usual or not shown.isdisjoint(lines):
            paths |= {section.path[:depth] for depth in range(1, len(section.path) + 1)}
    return {section.line for section in note.outline.sections if section.path in paths}


def _with_only(note: Note, shown: set[int]) -> Note:
    """These lines, harmless headings and the properties' fences. The rest is blank, which keeps the line numbers."""
    lines = Lines(note.text)
    headings = _harmless_headings(note, shown)
    underlines = {line + 1 for line in headings if 0 < line < len(lines) and _UNDERLINE.fullmatch(lines.rows[line])}
    kept = shown | headings | underlines | {fence + 1 for fence in lines.frontmatter or ()}
    text = "\n".join(row if line in kept else "" for line, row in enumerate(lines.rows, 1))
    return Note(note.file, text, parse(text), note.stamp)
