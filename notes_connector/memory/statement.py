"""One thing that a person's note says, with when it held and where it stands."""

import json
from datetime import date
from typing import NamedTuple

from notes_connector.core.plans import Topic
from notes_connector.memory.ties import Tie
from notes_connector.parse.labels import Attribute, Change, Intent

TASTES = (Attribute.LIKE, Attribute.DISLIKE)
LOANS = (Attribute.LENT, Attribute.BORROWED)
HAPPENINGS = (Attribute.CONTACT, Attribute.GAVE, Attribute.GOT, *LOANS)
SOMEONE_ELSE = "?"  # what a statement is `about`, where that is neither its note's person nor a relative by role


class Statement(NamedTuple):
    attribute: Attribute
    words: str  # its clause, plain and without a date stamp
    value: str = ""  # the thing liked, the workplace, the allergen: a clause that lists several is several statements
    change: Change = Change.HOLDS
    intent: Intent = Intent.FACT  # else NEWS or TASK
    old: str = ""  # the value that it says has ended, or was wrong
    subject: str = ""  # its words for whom it is about, if it has any
    key: str = ""  # the property or label that it stands under
    about: str = ""  # the role of the relative who is its subject; empty if that is the note's own person
    named: str = ""  # that relative's name
    others: tuple[str, ...] = ()  # whom else it names
    links: tuple[str, ...] = ()
    ties: tuple[Tie, ...] = ()
    hedged: bool = False
    sure: bool = True  # the parser was
    day: date | None = None
    vague: bool = False  # only the year or month of `day` is known
    is_noted: bool = False  # or `day` is only when it was told
    ended: bool = False
    until: date | None = None
    ended_by: int = 0  # the line that says so, if it isn't this one
    category: str | None = None  # only where the heading settles it
    topic: Topic | None = None  # its heading's
    raw: str = ""  # the whole line as written
    file: str = ""  # only where it stands in another note than its subject's
    location: tuple[str, ...] = ()
    line: int = 0
    alone: bool = False  # it has a bullet to itself, so it can be struck or removed

    @property
    def is_own(self) -> bool:
        return not self.about

    @property
    def holds(self) -> bool:
        """Whether it says that something is so now."""
        return not self.ended and self.change in (Change.HOLDS, Change.STARTS, Change.CORRECTS)

    @property
    def is_past(self) -> bool:
        """Whether it says that something was so, and no longer is."""
        return self.change is Change.PAST or (self.ended and self.change in (Change.HOLDS, Change.STARTS))

    @property
    def is_denial(self) -> bool:
        return not self.ended and self.change in (Change.ENDS, Change.DENIES)

    def on(self, today: date) -> "Statement":
        """As it stands on that day: a job that starts next week has neither begun nor ended the old one."""
        if self.until and self.until > today and self.ended_by:
            return self._replace(ended=False, ended_by=0, until=None)
        if self.until and self.until <= today and not self.ended:
            return self._replace(ended=True)
        if self.day and self.day > today and self.change in (Change.STARTS, Change.ENDS):
            return self._replace(change=Change.POSSIBLE)
        return self

    def to_json(self) -> str:
        defaults = self._field_defaults
        fields = {at: value for at, value in enumerate(self) if at < 2 or value != defaults[self._fields[at]]}
        return json.dumps(list(fields.items()), separators=(",", ":"), default=date.isoformat)

    @classmethod
    def from_json(cls, stored: str) -> "Statement":
        values = list(_BLANK)
        for at, value in json.loads(stored):
            values[at] = _TYPES[at](value) if at in _TYPES else value
        return cls._make(values)


_BLANK = Statement(Attribute.NONE, "")
_TYPES = {
    Statement._fields.index(name): build
    for names, build in (
        ("attribute", {one.value: one for one in Attribute}.__getitem__),
        ("change", Change),
        ("intent", Intent),
        ("topic", {one.value: one for one in Topic}.__getitem__),
        ("day until", date.fromisoformat),
        ("others links location", tuple),
        ("ties", lambda ties: tuple(Tie(holder, role, of, tuple(details)) for holder, role, of, details in ties)),
    )
    for name in names.split()
}
