"""What the notes say of one person, on one day."""

import calendar
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date
from functools import cached_property, lru_cache
from typing import NamedTuple

from notes_connector.core.regexes import regex
from notes_connector.memory.lapses import ended_by
from notes_connector.memory.rough_times import rough_day
from notes_connector.memory.statement import SOMEONE_ELSE, Statement
from notes_connector.memory.ties import SELF, UNNAMED, Role, Tie, group, kind_of, role_at
from notes_connector.parse.labels import Attribute, Change, Intent
from notes_connector.text.birthdates import read_birthday
from notes_connector.text.lexicon import entry, lexicon, split
from notes_connector.text.numbers import number_at
from notes_connector.text.partial_dates import Day, find_day
from notes_connector.text.things import implies
from notes_connector.text.words import words_of

OLDEST = 120
_YEAR_AND_MONTH = regex(r"((?:1[89]|20)\d\d)(?:-(0[1-9]|1[0-2]))?")


class Age(NamedTuple):
    years: int
    statement: Statement
    is_exact: bool  # else it may be a year out


class Encounter(NamedTuple):
    day: date
    file: str
    statement: Statement
    is_sure: bool = True  # else the line only names them


@dataclass(frozen=True)
class Dossier:
    """For a question about everyone, it holds only the statements that bear on the question."""

    name: str
    file: str
    statements: Sequence[Statement]
    today: date
    date_order: str = "dmy"
    is_speaker: bool = False
    host: "Dossier | None" = None  # for a relative who has no note: the person whose note speaks of them

    def own(self, *attributes: Attribute) -> list[Statement]:
        """Past and present, of these attributes or of any. Tasks are left out."""
        return [
            one
            for one in self.statements
            if (one.attribute in attributes or not attributes)
            and (self.host or one.is_own)
            and one.intent is not Intent.TASK
        ]

    def now(self, *attributes: Attribute) -> list[Statement]:
        return [one for one in self.own(*attributes) if one.holds]

    def past(self, *attributes: Attribute) -> list[Statement]:
        return [one for one in self.own(*attributes) if one.is_past]

    def tasks(self) -> list[Statement]:
        return [one for one in self.statements if one.intent is Intent.TASK and not one.ended]

    def ender_of(self, ended: Statement) -> Statement | None:
        later = [one for one in self.statements if one.line == ended.ended_by and one is not ended]
        if not later and ended.until:  # it is struck, and a line of that day says why
            later = [
                one
                for one in self.statements
                if one.day == ended.until and ended_by(one, [ended._replace(ended=False)])
            ]
        return next((one for one in later if one.attribute is ended.attribute), next(iter(later), None))

    def field(self, name: str) -> list[Statement]:
        """The values of a property or label, under any of its usual names."""
        wanted = words_of(name)
        usual = split(entry("properties.keys").get(lexicon("properties.keys").label(wanted) or "", ""))
        keyed = [one for one in self.now() if one.key and one.value]
        for spelled in ("".join(wanted), *("".join(words_of(one)) for one in usual)):
            if found := [one for one in keyed if "".join(words_of(one.key)).rstrip("s") == spelled.rstrip("s")]:
                return found
        return [one for one in keyed if implies(one.key, name)]

    @cached_property
    def contacts(self) -> list[Encounter]:
        """Those that their own note dates, newest first."""
        said = (one for one in self.own(Attribute.CONTACT) if one.change not in (Change.POSSIBLE, Change.DENIES))
        found = [Encounter(_day_met(one, one.day), self.file, one) for one in said if one.day and one.day <= self.today]
        return sorted(found, key=lambda one: (one.day, one.statement.line), reverse=True)

    @property
    def last_contact(self) -> Encounter | None:
        return next(iter(self.contacts), None)

    @cached_property
    def death(self) -> Statement | None:
        deaths = (one for one in self.own(Attribute.DEATH) if not (one.ended or one.hedged))
        return next((one for one in deaths if one.change not in (Change.POSSIBLE, Change.DENIES)), None)

    @cached_property
    def birth(self) -> tuple[Day, Statement] | None:
        """The fullest date of birth that stands. A property comes before a line."""
        days = (
            (_born(one.value or one.words, self.today, self.date_order), one) for one in self.now(Attribute.BIRTHDAY)
        )
        known = [(day, one) for day, one in days if day]
        return max(known, key=lambda pair: (bool(pair[0].day), bool(pair[0].year))) if known else None

    @cached_property
    def next_birthday(self) -> date | None:
        """29 February falls on the 28th in other years. The dead have none."""
        born = self.birth
        if not born or not (month := born[0].month) or not (day := born[0].day) or self.death:
            return None
        year = self.today.year + (
            (month, min(day, calendar.monthrange(self.today.year, month)[1])) < self._month_and_day
        )
        return date(year, month, min(day, calendar.monthrange(year, month)[1]))

    @property
    def _month_and_day(self) -> tuple[int, int]:
        return self.today.month, self.today.day

    def age(self, on: date | None = None) -> Age | None:
        """Counted on from a birth or from a dated age, up to today or to their death."""
        death = self.death
        if death and not (on or death.day):
            return None
        last = on or (death and death.day) or self.today
        if (born := self.birth) and (year := born[0].year):
            is_to_come = (born[0].month or 0, born[0].day or 0) > (last.month, last.day)
            is_vague = bool(death and death.vague and not on)
            return Age(last.year - year - (is_to_come and not is_vague), born[1], bool(born[0].day) and not is_vague)
        for one in self.statements if self.host else ():  # "Kids: Isla (b. 2017), Finlay (4)"
            if aside := re.search(rf"{re.escape(self.name)} \((?:(?:b\.?|born) (\d{{4}})|(\d\d?))\)", one.words):
                aged = (last - (one.day or last)).days // 365
                return Age(last.year - int(aside[1]) if aside[1] else int(aside[2]) + aged, one, False)
        for one in sorted(self.now(Attribute.AGE), key=lambda one: (one.day or date.min, one.line), reverse=True):
            said = words_of(one.value or one.words)
            number = next(filter(None, (number_at(said, at) for at in range(len(said)))), None)
            if number and int(number[0]) <= OLDEST and not {"months", "weeks", "days"} & {*words_of(one.words)}:
                since = one.day or last
                years = last.year - since.year - ((since.month, since.day) > (last.month, last.day))
                return Age(int(number[0]) + max(years, 0), one, one.change is Change.STARTS or not years)
        return None

    def relative(self, said: str) -> "Dossier":
        """What this note says of someone who has none of their own, meant by role or by name."""
        words, host = words_of(said), self.host or self
        role = found[0] if (found := role_at(words)) else None
        name = words[found[1] :] if found else words
        ties = [tie for one in host.statements if one.about or not one.is_past for tie in one.ties if tie.of == SELF]
        ties = [tie for tie in ties if (_is_called(tie.holder, name) if name else role and fits(role, tie))]
        names = list(dict.fromkeys(tie.holder for tie in ties if tie.holder != UNNAMED))
        # "Her son is five" is about Otto only if she has no other.
        others = {tie.holder for one in host.statements for tie in one.ties if tie.role in {t.role for t in ties}}
        roles = {tie.role for tie in ties} if not name or len(others - {UNNAMED, SELF}) <= 1 else set()

        def is_theirs(one: Statement) -> bool:
            if one.named:
                return _is_called(one.named, name) or any(_is_called(one.named, words_of(x)) for x in names)
            is_pet = not role and one.about not in ("", SOMEONE_ELSE) and implies(one.about, said)
            return one.about in roles or is_pet or bool(one.is_own and set(one.ties) & set(ties))

        shown = names[0] if len(names) == 1 else said if name and not role else ""
        whose = "your" if host.is_speaker else f"{host.name}'s"
        theirs = [_as_theirs(one) for one in host.statements if is_theirs(one)]
        return replace(host, name=shown or f"{whose} {said}", statements=theirs, is_speaker=False, host=host)


def fits(role: Role, tie: Tie) -> bool:
    """Whether someone who is spoken of by this role may be the tie's holder."""
    noted = Role(tie.role)
    is_partner = (
        role.kind in group("couple") and kind_of(tie.role) in group("couple") and "partner" in (role.name, tie.role)
    )
    return (noted.kind == role.kind or is_partner) and (not role.gender or noted.gender in (None, role.gender))


def _day_met(one: Statement, stamp: date) -> date:
    return rough_day(one.words, stamp) if one.is_noted else stamp


def _is_called(noted: str, name: Sequence[str]) -> bool:
    own = words_of(noted)
    return bool(own and name) and (own[: len(name)] == tuple(name) or tuple(name[: len(own)]) == own)


def _as_theirs(one: Statement) -> Statement:
    """The line that names a relative is of the tie, whatever else it says of the note's own person."""
    return one._replace(attribute=Attribute.RELATION) if one.is_own and one.attribute is not Attribute.ALLERGY else one


@lru_cache(maxsize=4096)
def _born(value: str, today: date, date_order: str) -> Day | None:
    if partial := _YEAR_AND_MONTH.fullmatch(value.strip()):
        return Day(int(partial[1]), int(partial[2] or 0) or None, None)
    if written := find_day(value, date_order):
        is_placeholder = (written.day.year or 0) < today.year - OLDEST - 80
        return written.day._replace(year=None) if is_placeholder else written.day
    if born := read_birthday(value, today, day_first=date_order == "dmy"):
        return Day(born.year, born.month, born.day)
    vague = find_day(f"in {value}", date_order, vague=True)
    return vague.day if vague else None
