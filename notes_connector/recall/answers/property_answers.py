"""Answers from a note's properties and inline fields, birthdays above all."""

import calendar
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date

from notes_connector.core.messages import Reply
from notes_connector.core.plans import Topic
from notes_connector.markdown.properties import Property
from notes_connector.recall.answers.inquiry import Asking, Subject, answered, unknown
from notes_connector.recall.answers.sentences import some_of
from notes_connector.remember.property_values import standard_key
from notes_connector.text.birthdates import Birthday, read_birthday
from notes_connector.text.lexicon import entry, lexicon, split
from notes_connector.text.partial_dates import MONTHS, Day, find_day
from notes_connector.text.words import words_of

SOON_DAYS = 31
_SPOKEN_KEYS = {"phone": "phone number", "aliases": "nickname"}
_AGE = frozenset({"age", "old"})


@dataclass(frozen=True)
class Coming:
    """Somebody's next birthday."""

    subject: Subject
    field: Property
    born: Birthday
    on: date

    def spoken(self, asking: Asking) -> str:
        day = Day(None, self.born.month, self.born.day).spoken(asking.date_order)
        away = (self.on - asking.today).days
        near = {0: "today", 1: "tomorrow"}.get(away, f"in {away} days")
        return f"{day}, {near}" if away <= SOON_DAYS else day


def property_of(subject: Subject, name: str) -> Property | None:
    """Under any of its usual keys, or else on a line such as "Birthday: 3 May"."""
    keys = [name, *split(entry("properties.keys").get(standard_key(name), ""))]
    held = {"".join(words_of(field.name)): field for field in subject.note.properties.values() if any(field.values)}
    for fact in subject.facts(Topic.DETAIL) if subject.person else ():
        label, _, value = fact.text.partition(": ")
        if value and ":" not in label:
            held.setdefault("".join(words_of(label)), Property(label, (value,), fact.line, fact.raw))
    return next((held[key] for spelled in keys if (key := "".join(words_of(spelled))) in held), None)


def tell_property(asking: Asking, subject: Subject) -> Reply:
    name = asking.plan.property or ""
    asks_age = name.casefold() in _AGE and not property_of(subject, name)
    kind = "birthday" if asks_age else standard_key(name)
    label = _SPOKEN_KEYS.get(kind or "", kind or name)
    if not (field := property_of(subject, "birthday" if asks_age else name)):
        return unknown(f"your notes don't have {subject.whose} {label}")
    value = some_of(filter(None, field.values))
    if kind == "birthday" and (coming := next_birthday(asking, subject)):
        born = coming.born
        value = Day(born.year, born.month, born.day).spoken(asking.date_order)
        if born.year and (asks_age or asking.words & _AGE):
            age = coming.on.year - born.year - (coming.on != asking.today)
            return answered([f"{subject.does('be')} {age}, born on {value}"], [subject.cite(field)])
    if asks_age:
        return unknown(f"your notes have {subject.whose} birthday, {value}, but no year", sources=[subject.cite(field)])
    return answered([f"{subject.whose} {label} is {value}"], [subject.cite(field)])


def next_birthday(asking: Asking, subject: Subject) -> Coming | None:
    if not (field := property_of(subject, "birthday")):
        return None
    today, value = asking.today, field.values[0]
    written = find_day(value, asking.date_order)
    if written and written.day.month and written.day.day:
        born: Birthday | None = Birthday(written.day.month, written.day.day, written.day.year)
    else:
        born = None if written else read_birthday(value, today, day_first=asking.date_order == "dmy")
    if born is None:
        return None
    year = today.year + ((born.month, born.day) < (today.month, today.day))
    return Coming(subject, field, born, date(year, born.month, min(born.day, calendar.monthrange(year, born.month)[1])))


def whose_birthday(asking: Asking, people: Iterable[Subject]) -> Reply:
    """The next, or those on the day or in the month asked of."""
    coming = [found for subject in people if (found := next_birthday(asking, subject))]
    coming.sort(key=lambda one: (one.on, one.subject.name))
    if not coming:
        return unknown("your notes have no birthdays")
    if period := _period(asking):
        when, chosen = period[0], [one for one in coming if period[1] <= (one.born.month, one.born.day) <= period[2]]
        if not chosen:
            return unknown(f"your notes have no birthday {when}")
    elif asking.words & {"week", "weekend", "fortnight", "upcoming", "birthdays"}:
        days = 7 * (1 + ("next" in asking.words)) if asking.words & {"week", "weekend"} else SOON_DAYS
        chosen = [one for one in coming if (one.on - asking.today).days <= days or one.on == coming[0].on]
    else:
        others = [one for one in coming if not one.subject.is_speaker] or coming
        chosen = [one for one in others if one.on == others[0].on]
    sentences = [f"{one.subject.whose} birthday is on {one.spoken(asking)}" for one in chosen]
    return answered(sentences, [one.subject.cite(one.field) for one in chosen])


def _period(asking: Asking) -> tuple[str, tuple[int, int], tuple[int, int]] | None:
    """How to say it, and its first and last day."""
    said = words_of(asking.plan.item or asking.question)
    if born := read_birthday(" ".join(said), asking.today, day_first=asking.date_order == "dmy"):
        day = (born.month, born.day)
        return f"on {Day(None, *day).spoken(asking.date_order)}", day, day
    month = next((int(hit.label) for hit in lexicon("numbers.months").find(said)), None)
    if not month and "month" in said:
        month = (asking.today.month - 1 + ("next" in said) - ("last" in said)) % 12 + 1
    return (f"in {MONTHS[month - 1]}", (month, 1), (month, 31)) if month else None
