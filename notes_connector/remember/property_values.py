"""Sets a property under the key, and in the form, that the note already uses."""

import re

from rapidfuzz.distance import OSA

from notes_connector.core.plans import MemoryPlan
from notes_connector.markdown.properties import Property
from notes_connector.memory.scene import Scene, Subject
from notes_connector.text.birthdates import Birthday, read_birthday, write_birthday
from notes_connector.text.lexicon import entry, lexicon, split, word_set
from notes_connector.text.numbers import digits_at, email_address, phone_number, with_house_number
from notes_connector.text.words import capitalised, replace_words, words_of


def standard_key(name: str) -> str | None:
    """ "phone" for "mobile"; None for a property that has no rules of its own."""
    return lexicon("properties.keys").label(words_of(name))


def is_announced(name: str, sentence: str, value: str) -> bool:
    """Whether the sentence says which property it is of. A passport number must not replace a phone number."""
    kind = standard_key(name)
    if kind is None:
        return True
    words = words_of(replace_words(sentence, value, " "))
    if lexicon("properties.second_ones").labels(" ".join(words)):
        return False
    if kind == "email" or (kind == "phone" and not phone_number(value)):
        return bool(email_address(value))
    if kind == "address" and "address" not in words:
        return bool(digits_at(words_of(value), 0)[0])
    signs = word_set(f"properties.{kind}_signs")
    if kind == "phone" and signs.isdisjoint(words):
        return word_set("properties.other_numbers").isdisjoint(words) and len(phone_number(value) or "") >= 7
    return any(OSA.distance(word, sign) <= len(sign) // 5 for word in words for sign in signs)


def property_in(subject: Subject, name: str) -> Property | None:
    held = {"".join(words_of(one.name)): one for one in (subject.note.properties.values() if subject.note else ())}
    others = split(entry("properties.keys").get(standard_key(name), ""))
    found = [held[key] for spelled in (name, *others) if (key := "".join(words_of(spelled))) in held]
    return next((one for one in found if any(one.values)), found[0] if found else None)


def setting(subject: Subject, name: str, said: str, scene: Scene) -> MemoryPlan | None:
    """None if the words aren't a value of that kind, such as a birthday "in the spring"."""
    kind = standard_key(name)
    held = property_in(subject, name)
    value = _value(kind, said.strip(' "“”'), held.values[0] if held and held.values else "", scene)
    key = held.name if held else kind or name.lower()
    return MemoryPlan(person=subject.name, file=subject.file, property=key, item=value) if value else None


def _value(kind: str | None, said: str, old: str, scene: Scene) -> str | None:
    match kind:
        case "birthday":
            return _birthday(said, old, scene)
        case "phone":
            return (number := phone_number(said)) and _grouped_like(number, old)
        case "email":
            return email_address(said)
        case "address":
            return with_house_number(said)
        case "aliases":
            return capitalised(said)
    return said


def _birthday(said: str, old: str, scene: Scene) -> str | None:
    new, held = (read_birthday(text, scene.today, day_first=scene.day_first) for text in (said, old))
    if new is None:
        return None
    if held and not new.year and (new.month, new.day) != (2, 29):
        new = Birthday(new.month, new.day, held.year)  # a corrected day says nothing against the year
    return old if new == held else write_birthday(new, old, day_first=scene.day_first)


def _grouped_like(number: str, old: str) -> str:
    digits, old_digits = re.sub(r"\D", "", number), re.sub(r"\D", "", old)
    if len(digits) != len(old_digits) or number.startswith("+") != old.startswith("+") or re.search(r"[^\W\d]", old):
        return number
    supply = iter(digits)
    return re.sub(r"\d", lambda _: next(supply), old)
