"""Announces each birthday ahead of the day, with that person's gift ideas."""

from collections.abc import Iterator
from datetime import date

from dateutil.relativedelta import relativedelta

from notes_connector.actions.reminders.ledger import title_key
from notes_connector.core.descriptions import listed
from notes_connector.core.messages import Notice, Role
from notes_connector.core.plans import Topic
from notes_connector.memory.profile import profile_of
from notes_connector.remember.property_values import standard_key
from notes_connector.text.birthdates import Birthday, read_birthday
from notes_connector.text.when.spoken_times import spell
from notes_connector.vault.view import Person, View
from notes_connector.vault.workspace import Workspace

MOST_IDEAS = 5


class Birthdays:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._generation: int | None = None
        self._known: dict[str, Birthday | None] = {}
        self._announced: set[str] = set()

    def notices(self, today: date) -> Iterator[Notice]:
        """One that was missed is announced late, up to the day itself."""
        ahead = self._workspace.settings.reminders.birthday_days
        everything = self._workspace.view(Role.TRUSTED)
        self._forget_changed()
        for person in everything.people() if ahead else ():
            if person.file not in self._known:
                self._known[person.file] = self._birthday(person, everything, today)
            if (born := self._known[person.file]) is None or person.name == everything.owner:
                continue
            # Asking for the 29th of a short February gives its last day.
            years = (today + relativedelta(years=n, month=born.month, day=born.day) for n in (0, 1))
            day = next(day for day in years if day >= today)
            key = f"birthday/{title_key(person.name)}/{day}"
            if (day - today).days <= ahead and key not in self._announced:
                yield self._notice(key, person, born, day, today)
                self._announced.add(key)

    def _forget_changed(self) -> None:
        vault = self._workspace.vault
        generation = vault.generation
        changed = None if self._generation is None else vault.changed_since(self._generation)
        self._known = {} if changed is None else {f: born for f, born in self._known.items() if f not in changed}
        self._generation = generation

    def _birthday(self, person: Person, view: View, today: date) -> Birthday | None:
        note, day_first = view.read(person.file), self._workspace.settings.date_order == "dmy"
        held = (one for one in note.properties.values() if standard_key(one.name) == "birthday") if note else ()
        read = (read_birthday(value, today, day_first=day_first) for one in held for value in one.values)
        return next(filter(None, read), None)

    def _notice(self, key: str, person: Person, born: Birthday, day: date, today: date) -> Notice:
        shared = self._workspace.view(Role.OWNER)
        private = self._birthday(person, shared, today) is None
        note = self._workspace.view(Role.TRUSTED if private else Role.OWNER).read(person.file)
        ideas = [fact.item for fact in profile_of(note).about(Topic.GIFT) if not fact.checked] if note else []
        days = (day - today).days
        when = {0: "today", 1: "tomorrow"}.get(days, f"in {days} days")
        age = f", turning {day.year - born.year}" if born.year else ""
        gifts = f"Gift ideas: {listed(ideas[-MOST_IDEAS:])}." if ideas else "You have no gift ideas noted."
        text = f"{person.name}'s birthday is {when}, on {spell(day)}{age}. {gifts}"
        return Notice(key=key, text=text, kind="reminder", private=private)
