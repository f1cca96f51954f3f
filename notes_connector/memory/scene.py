"""One turn with the settings and lessons that bear on it, and the notes of the people in it."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from functools import lru_cache

from notes_connector.core.proposals import Lesson
from notes_connector.memory.profile import Profile, profile_of
from notes_connector.memory.resolver import Found, find_people
from notes_connector.memory.thresholds import Thresholds
from notes_connector.parse.meaning import Frame
from notes_connector.text.lexicon import lexicon
from notes_connector.text.words import replace_words
from notes_connector.vault.turn import Turn
from notes_connector.vault.view import Note, Person, View
from notes_connector.vault.workspace import Workspace

_template_profile = lru_cache(maxsize=4)(Profile)


@dataclass(frozen=True)
class Subject:
    """The person whom something is about. With no file they are new, and the profile is the template's."""

    name: str
    file: str | None
    note: Note | None
    profile: Profile


@dataclass(frozen=True)
class Scene:
    turn: Turn
    workspace: Workspace
    thresholds: Thresholds
    said: str  # the speaker's words, as they would be kept in the inbox

    @property
    def view(self) -> View:
        return self.turn.view

    @property
    def now(self) -> datetime:
        return self.turn.command.sent_at.astimezone(self.workspace.settings.zone)

    @property
    def today(self) -> date:
        return self.now.date()

    @property
    def day_first(self) -> bool:
        return self.workspace.settings.date_order == "dmy"

    def template(self) -> Profile:
        return _template_profile(self.view.template_outline())

    def day_of(self, when: str | None) -> date | None:
        """The past day that "yesterday" or "last Tuesday" means; None if it is unsaid or vague."""
        if not when:
            return None
        from notes_connector.text.when.days import ImpossibleWhen
        from notes_connector.text.when.moments import read_when

        try:
            read = read_when(
                when.replace("'s", "").replace("’s", ""), self.now, self.workspace.settings.date_order, past=True
            )
        except ImpossibleWhen:
            return None
        return None if read.vague else read.day

    def daily_file(self, frame: Frame) -> str:
        """Today's note, unless the words outside the item name another day."""
        outside = replace_words(self.said, frame.item or "", " ")
        days = [int(label) for label in lexicon("numbers.days").labels(outside)]
        return self.view.daily_file(self.day_of(frame.when) or self.today + timedelta(days[0] if days else 0))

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
        return Subject(person.name, person.file, note, profile_of(note) if note else self.template())
