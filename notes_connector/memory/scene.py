"""One message with the turn, settings and lessons that bear on it, and the notes of the people in it."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import date, datetime
from functools import cached_property, lru_cache

from notes_connector.core.proposals import Lesson
from notes_connector.markdown.outline import lay_out
from notes_connector.memory.profile import Profile, profile_of
from notes_connector.memory.resolver import Found, find_people, is_pronoun
from notes_connector.parse.categories import is_a_things_name
from notes_connector.parse.clauses import Clause, Span
from notes_connector.parse.excuses import is_private, words_kept
from notes_connector.vault.turn import Turn
from notes_connector.vault.view import Note, Person, View
from notes_connector.vault.workspace import Workspace

SURE_OF_A_NAME = 0.5  # below this chance that the words are a name, we ask before starting a note
LONGEST_READ_TO_FILE = 300_000  # characters; of a longer note, a new fact is checked against each section's end

_template_profile = lru_cache(maxsize=4)(Profile)


@dataclass(frozen=True)
class Subject:
    """The person whom something is about. With no file they are new, and the profile is the template's."""

    name: str
    file: str | None
    note: Note | None
    profile: Profile


class Unsettled(Exception):
    """A clause can't go ahead until the user says whom these words mean."""

    def __init__(self, mention: str, found: Found) -> None:
        self.mention, self.found = mention, found


@dataclass(frozen=True)
class Scene:
    turn: Turn
    workspace: Workspace
    clauses: tuple[Clause, ...] = ()
    confided: bool = False  # a set phrase or the conversation makes it private, whatever the clauses say

    @property
    def view(self) -> View:
        return self.turn.view

    @property
    def said(self) -> str:
        return self.turn.command.text.strip()

    @property
    def now(self) -> datetime:
        return self.turn.command.sent_at.astimezone(self.workspace.settings.zone)

    @property
    def today(self) -> date:
        return self.now.date()

    @cached_property
    def is_private(self) -> bool:
        asked = self.turn.asked and self.turn.asked.question
        is_answer = bool(
            asked and asked.is_confided and self.clauses and self.clauses[0].message != self.turn.command.text
        )
        return (
            self.confided or is_answer or is_private(self.clauses) or self.workspace.vault.is_marked_private(self.said)
        )

    def words(self, clause: Clause) -> str:
        return words_kept(clause)

    def template(self) -> Profile:
        return _template_profile(self.view.template_outline())

    def day_of(self, when: str | None, *, past: bool = True) -> date | None:
        """The day that "yesterday" or "on Tuesday" means; None if it is unsaid or vague."""
        if not when:
            return None
        from notes_connector.text.when.days import ImpossibleWhen
        from notes_connector.text.when.moments import read_when

        said = when.replace("'s", "").replace("’s", "")
        try:
            read = read_when(said, self.now, self.workspace.settings.date_order, past=past)
        except ImpossibleWhen:
            return None
        return None if read.vague or (read.at and not read.day_said) else read.day

    def lessons(self, *kinds: str) -> Iterator[Lesson]:
        """Oldest first within each kind. The journal is read only if they are wanted."""
        for kind in kinds:
            yield from self.workspace.journal.lessons(kind)

    def find(self, said: str) -> Found:
        return find_people(said, self.turn, self.lessons("sound", "relation"))

    def subject(self, person: Person | str) -> Subject:
        """A plain name is a new person's."""
        if isinstance(person, str):
            return Subject(person, None, None, self.template())
        note = self.view.read(person.file)
        if note and len(note.text) > LONGEST_READ_TO_FILE:
            abridged = Profile(lay_out(note.text).abridged(), person.name, note.properties.values(), self.view)
            return Subject(person.name, person.file, note, abridged)
        return Subject(person.name, person.file, note, profile_of(note, self.view) if note else self.template())

    def people(self, clause: Clause, *, writing: bool = False) -> list[Subject]:
        """Whom a clause is about. Raises Unsettled where the user must be asked; a stranger has no file."""
        meant = dict.fromkeys(one for span in clause.people for one in self._meant(span, writing=writing))
        return [self.subject(one) for one in meant]

    def _meant(self, span: Span, *, writing: bool) -> list[Person | str]:
        if span.means:
            return [self.view.person_at(one) or one.removesuffix(".md").rpartition("/")[2] for one in span.means]
        found = self.find(span.mention)
        if found.sure and found.candidates:
            return list(found.candidates)
        if not writing and not found.candidates:
            is_nobody = is_pronoun(span.mention) or not span.mention
            return [] if is_nobody else [found.new_name or span.mention]
        is_typed_as_a_name = span.mention.istitle() and span.start > 0
        is_acronym = len(span.mention) > 2 and span.mention.isupper() and not self.said.isupper()
        is_unlikely = is_acronym or (span.confidence < SURE_OF_A_NAME and not is_typed_as_a_name)
        is_doubted = self.turn.command.spoken or is_unlikely or is_a_things_name(found.new_name or "")
        if found.sure and found.new_name and (found.is_speaker or not is_doubted):
            return [found.new_name]
        raise Unsettled(span.mention, found if writing else replace(found, new_name=None))
