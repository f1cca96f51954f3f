"""Announces each birthday ahead of the day, with that person's gift ideas, and nudges about whoever is overdue."""

from collections.abc import Iterator
from datetime import date

from notes_connector.actions.reminders.ledger import title_key
from notes_connector.core.descriptions import listed
from notes_connector.core.messages import Notice, Role
from notes_connector.memory.dossier import Dossier
from notes_connector.memory.encounters import Overdue, overdue
from notes_connector.memory.sight import Sight
from notes_connector.parse.labels import Attribute
from notes_connector.text.when.spoken_times import spell
from notes_connector.vault.workspace import Workspace

MOST_IDEAS = 5
LEAST_DAYS_BETWEEN_NUDGES = 7


class Birthdays:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._looked: tuple[int, date] | None = None
        self._announced: set[str] = set()

    def notices(self, today: date) -> Iterator[Notice]:
        """One that was missed is announced late, up to the day itself."""
        if self._looked == (state := (self._workspace.vault.generation, today)):
            return
        everything, shared = (Sight(self._workspace.view(role), today) for role in (Role.TRUSTED, Role.OWNER))
        for notice in (*self._birthdays(everything, shared), *self._nudges(everything, shared)):
            yield notice
            self._announced.add(notice.key)
        self._looked = None if everything.unread else state

    def _birthdays(self, everything: Sight, shared: Sight) -> Iterator[Notice]:
        ahead, today = self._workspace.settings.reminders.birthday_days, everything.today
        for who in everything.everyone(Attribute.BIRTHDAY) if ahead else ():
            day, person = who.next_birthday, everything.view.person_at(who.file)
            if not (day and person) or who.is_speaker or (day - today).days > ahead:
                continue
            if (key := f"birthday/{title_key(who.name)}/{day}") not in self._announced:
                seen = shared.dossier(person)
                private = seen.next_birthday != day
                text = _of_birthday(everything.dossier(person) if private else seen, day)
                yield Notice(key=key, text=text, kind="reminder", private=private)

    def _nudges(self, everything: Sight, shared: Sight) -> Iterator[Notice]:
        """Once when it runs out, and again each time that it would have."""
        for late in overdue(everything, quiet_days=None):
            round_ = (late.days_over - 1) // max(late.every or 0, LEAST_DAYS_BETWEEN_NUDGES)
            key = f"touch/{title_key(late.person.name)}/{late.last.day if late.last else ''}/{round_}"
            if key not in self._announced:
                places = [
                    (late.person.file, ()),
                    *([(late.last.file, late.last.statement.location)] if late.last else []),
                ]
                private = not all(shared.view.can_see(*place) for place in places)
                yield Notice(key=key, text=_of_nudge(late), kind="reminder", private=private)


def _of_birthday(who: Dossier, day: date) -> str:
    ideas, days = [one.value for one in who.now(Attribute.WISH) if one.value], (day - who.today).days
    when = {0: "today", 1: "tomorrow"}.get(days, f"in {days} days")
    age = f", turning {turning.years}" if (turning := who.age(day)) and turning.is_exact else ""
    gifts = f"Gift ideas: {listed(ideas[-MOST_IDEAS:])}." if ideas else "You have no gift ideas noted."
    return f"{who.name}'s birthday is {when}, on {spell(day)}{age}. {gifts}"


def _of_nudge(late: Overdue) -> str:
    last = f"You were last in touch on {spell(late.last.day)}." if late.last else "No contact is noted yet."
    return f"It's time to get in touch with {late.person.name}. {last}"
