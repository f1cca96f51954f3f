"""Sets a person's property under the key, and in the form, that the note already uses."""

import re
from calendar import monthrange

from notes_connector.core.plans import MemoryPlan
from notes_connector.core.proposal_forms import doing, joined
from notes_connector.core.proposals import Choice, Lesson, Proposal, Question, Route
from notes_connector.core.regexes import regex
from notes_connector.markdown.properties import Property
from notes_connector.memory.scene import Scene, Subject
from notes_connector.parse.clauses import Clause
from notes_connector.parse.excuses import words_between
from notes_connector.parse.labels import Attribute, Change, Role
from notes_connector.remember.bullet_text import tidy
from notes_connector.text.birthdates import Birthday, order_proved_by, read_birthday, write_birthday
from notes_connector.text.lexicon import entry, lexicon, split
from notes_connector.text.numbers import digits_at, email_address, number_at, phone_number, with_house_number
from notes_connector.text.partial_dates import find_day
from notes_connector.text.words import capitalised, words_of

PROPERTIES = {
    Attribute.BIRTHDAY: "birthday",
    Attribute.PHONE: "phone",
    Attribute.EMAIL: "email",
    Attribute.ADDRESS: "address",
    Attribute.NICKNAME: "aliases",
}
_SEVERAL = ("phone", "email", "address")
_AS_WELL = regex(r"(?i)\b(?:also|too|as well|land ?line|fax|third|3rd|backup)\b")
NOTES_CONSULTED = 200  # for the order in which the vault writes its dates
SHORTEST_ADDRESS = 3  # words, if it has no number


def standard_key(name: str) -> str | None:
    """ "phone" for "mobile"; None for a property that has no rules of its own."""
    return lexicon("properties.keys").label(words_of(name))


def property_in(subject: Subject, name: str) -> Property | None:
    held = {"".join(words_of(key)): one for key, one in (subject.note.properties.items() if subject.note else ())}
    others = split(entry("properties.keys").get(standard_key(name), ""))
    found = [held[key] for spelled in (name, *others) if (key := "".join(words_of(spelled))) in held]
    return next((one for one in found if any(one.values)), found[0] if found else None)


def as_property(clause: Clause, subject: Subject, scene: Scene) -> Proposal | None:
    """None unless the clause gives the value of a standard property, or of one that the note already has."""
    name = PROPERTIES.get(clause.attribute) or (clause.attribute is Attribute.PROPERTY and clause.first(Role.PROPERTY))
    is_current = clause.change in (Change.HOLDS, Change.STARTS, Change.CORRECTS) and not clause.all(Role.HEDGE)
    if not (name and clause.items and is_current and (standard_key(name) or property_in(subject, name))):
        return None
    return _set(name, clause, subject, scene)


def set_for_person(clause: Clause, scene: Scene) -> Proposal | None:
    """ "Set Tom's company to Acme"."""
    name = clause.first(Role.PROPERTY) or PROPERTIES.get(clause.attribute)
    subjects = scene.people(clause, writing=True) if name and clause.items else []
    planned = [one for subject in subjects if name and (one := _set(name, clause, subject, scene))]
    return joined(planned) if planned else None


def setting(subject: Subject, name: str, said: str, scene: Scene, order: str | None = None) -> MemoryPlan | None:
    """None if the words aren't a value of that kind, such as a birthday "in the spring"."""
    kind, held = standard_key(name), property_in(subject, name)
    old, said = held.values[0] if held and held.values else "", said.strip(' "“”')
    if kind == "birthday":
        noted = (one.value for one in subject.profile.statements if one.attribute is Attribute.BIRTHDAY and one.is_own)
        old = old or next(noted, "")  # a bullet may be what is corrected
        value = _birthday(said, old, scene, day_first=(order or _date_order(subject, scene) or "dmy") == "dmy")
    else:
        value = _value(kind, said, old)
    key = held.name if held else kind or name.lower()
    return MemoryPlan(person=subject.name, file=subject.file, property=key, item=value) if value else None


def _set(name: str, clause: Clause, subject: Subject, scene: Scene) -> Proposal | None:
    values = [tidy(item) for item in clause.items]
    if len(values) > 1 and standard_key(name) == "birthday":
        return None
    if standard_key(name) == "birthday" and (question := _asking_the_order(values[0], clause, subject, scene)):
        return question
    plans = [plan for value in values if (plan := setting(subject, name, value, scene))]
    if len(plans) < len(values):
        return None
    outside = words_between(clause, clause.start, clause.end, without=clause.all(Role.ITEM))
    if (one := _one_of_several(name, outside, subject)) and len(plans) == 1:
        value = _value(standard_key(name), values[0], "".join(one.values[:1]))
        plans = [plans[0].model_copy(update={"property": " ".join(one.path), "item": value})]
    # "Also" is a filler to the parser, and a landline is no new value for what may be a mobile.
    is_another = "another" in lexicon("speech.properties").labels(outside) or (
        standard_key(name) in _SEVERAL and bool(_AS_WELL.search(clause.text))
    )
    return doing(
        *(plan.model_copy(update={"also": True}) if at or is_another else plan for at, plan in enumerate(plans))
    )


def _one_of_several(name: str, said: str, subject: Subject) -> Property | None:
    """ "His work number" is the `work` under `phone`, or `work phone`."""
    kind, words = standard_key(name), set(words_of(said))
    if kind not in _SEVERAL or not subject.note:
        return None
    for one in subject.note.properties.values():
        key = words_of(" ".join(one.path).replace("_", " "))
        of_kind = next((word for word in key if standard_key(word.removesuffix("s")) == kind), None)
        which = {word for word in key if word != of_kind and not word.startswith("contact")}
        if of_kind and which and which <= words and not standard_key(" ".join(key)):
            return one
    return None


def _date_order(subject: Subject, scene: Scene) -> str | None:
    """What the note's own dates prove, else the order that is set or was learned, else what other notes prove."""
    if order := order_proved_by(_values(subject)):
        return order
    if order := scene.workspace.settings.chosen_date_order:
        return order
    if taught := list(scene.lessons("date_order")):
        return taught[-1].key
    notes = (scene.subject(person) for person in scene.view.people()[:NOTES_CONSULTED])
    return order_proved_by(value for one in notes for value in _values(one))


def _values(subject: Subject) -> list[str]:
    return [value for held in subject.note.properties.values() for value in held.values] if subject.note else []


def _asking_the_order(said: str, clause: Clause, subject: Subject, scene: Scene) -> Proposal | None:
    readings = {order: read_birthday(said, scene.today, day_first=order == "dmy") for order in ("dmy", "mdy")}
    if len(set(readings.values())) == 1 or _date_order(subject, scene):
        return None
    choices = [
        Choice(
            label=write_birthday(Birthday(born.month, born.day), "", day_first=True),
            plans=(plan.to_json(),),
            lessons=(
                Lesson(kind="date_order", key=order, value={}, summary=f"Dates in figures have the {first} first."),
            ),
        )
        for (order, born), first in zip(readings.items(), ("day", "month"), strict=True)
        if born and (plan := setting(subject, "birthday", said, scene, order))
    ]
    text = f"Is that {' or '.join(choice.label for choice in choices)}?"
    return Proposal(Route.MEMORY, question=Question(text=text, choices=tuple(choices), waiting=scene.words(clause)))


def _value(kind: str | None, said: str, old: str) -> str | None:
    match kind:
        case "phone":
            return (number := phone_number(said)) and _grouped_like(number, old)
        case "email":
            return email_address(said)
        case "address":
            words = words_of(said)
            has_number = any(mark.isdigit() for mark in said) or digits_at(words, 0)[0] or number_at(words, 0)
            return (
                with_house_number(said)
                if has_number or (len(words) >= SHORTEST_ADDRESS and not said.islower())
                else None
            )
        case "aliases":
            return capitalised(said)
    return said


def _birthday(said: str, old: str, scene: Scene, *, day_first: bool) -> str | None:
    is_a_correction = any(clause.change is Change.CORRECTS for clause in scene.clauses)
    new, held = (read_birthday(text, scene.today, day_first=day_first) for text in (said, old))
    found = find_day(f"in {said}", vague=True) if not new and is_a_correction else None
    part = found.day if found else None
    if held and part and not part.day:  # "July, not June"; "1993, not 1992"
        month, year = part.month or held.month, part.year or held.year
        new = Birthday(month, held.day, year) if held.day <= monthrange(year or 2000, month)[1] else None
    elif new is None and held and not lexicon("numbers.months").labels(said):  # "it's the 15th"
        named = write_birthday(held, "May 1", day_first=False).split()[0]
        new = read_birthday(f"{said} {named}", scene.today, day_first=True)
    if new is None:
        return None
    if held and not new.year and (new.month, new.day) != (2, 29):
        new = Birthday(new.month, new.day, held.year)  # a corrected day says nothing against the year
    return old if new == held else write_birthday(new, old, day_first=day_first)


def _grouped_like(number: str, old: str) -> str:
    digits, old_digits = re.sub(r"\D", "", number), re.sub(r"\D", "", old)
    if len(digits) != len(old_digits) or number.startswith("+") != old.startswith("+") or re.search(r"[^\W\d]", old):
        return number
    supply = iter(digits)
    return re.sub(r"\d", lambda _: next(supply), old)
