"""A view's family, and the people that a role, a relative's name or a former name stands for."""

from collections.abc import Iterable, Sequence

from notes_connector.memory.census import TIES, Depth, Found, census_of
from notes_connector.memory.family import THE_OWNER, Family, Kin
from notes_connector.memory.lapses import pet_names
from notes_connector.memory.statement import HAPPENINGS, TASTES
from notes_connector.memory.ties import (
    Role,
    group,
    inverse_of,
    kind_of,
)
from notes_connector.parse.labels import Attribute
from notes_connector.text.lexicon import entry, split
from notes_connector.text.things import detail_words
from notes_connector.text.words import words_of
from notes_connector.vault.view import Person, View

_FORMER_NAMES = frozenset(
    {"maiden", "nee", "formerly", "former", "previously", "previous", "born", "birth", "unmarried"}
)


class _Kept:
    def __init__(self, view: View) -> None:
        self.sources: tuple[object, object] = (None, None)
        self.family: Family | None = None


def family_of(view: View, roles: Iterable[Role] = (), *, words: Iterable[str] = ()) -> Family:
    """Any notes that may speak of these roles or words are read first; with neither, as many as time allows."""
    kept = view.derived(_Kept)
    stated: Found = _NONE
    if view.audience.everything:
        census = census_of(view)
        wanted = {*words, *(word for role in roles for word in _words_for(role))}
        census.catch_up(wanted, Depth.SKIMMED, patient=bool(wanted))
        stated = census.column([TIES])
    if kept.family is None or kept.sources[0] is not stated or kept.sources[1] is not view.people():
        kept.family, kept.sources = Family(view, stated), (stated, view.people())
    return kept.family


_NONE: Found = {}


def _words_for(role: Role) -> set[str]:
    kinds = {role.kind, *split(entry("kin.covers").get(role.kind, ""))}
    kinds |= set(words_of(entry("kin.chains").get(role.kind, "")))
    kinds |= {inverse_of(kind) or kind for kind in kinds} | set(group("couple") if "spouse" in kinds else ())
    tables = (*entry("people.roles").items(), *entry("kin.couples").items())
    phrases = (phrase for name, listed in tables if kind_of(name) in kinds for phrase in split(listed))
    return {max(phrase.split(), key=len) for phrase in phrases if len(phrase) > 2}


def owners_relatives(role: Role, view: View) -> list[Person]:
    """Those whom the owner would mean by "my sister" or "my old boss"."""
    return _with_notes(family_of(view, [role]).of(THE_OWNER, role), view)


def relatives_of(person: Person, role: Role, view: View) -> list[Person]:
    """Those with notes of their own who are meant by "Tom's wife"."""
    family = family_of(view, [role])
    return _with_notes(family.of(family.someone(person), role), view)


def _with_notes(found: Iterable[Kin], view: View) -> list[Person]:
    people = (view.person_at(kin.who.file) for kin in found if kin.who.file and kin.sure)
    return list(dict.fromkeys(filter(None, people)))


def hosts_of(name: str, view: View) -> list[tuple[Person, str]]:
    """Those whose notes name a relative or pet who has no note, each with what that is: "husband", "dog"."""
    first = words_of(name)[:1]
    family = family_of(view, words=first)
    found = []
    for one in family.named(name):
        if host := view.person_at(one.host):
            kin = [kin for kin in family.all_of(family.someone(host)) if kin.who == one]
            # "Married to Ana" brings in a person of her own, where "his wife Ana" doesn't.
            kin = [tied for tied in kin if all(line.attribute is not Attribute.PARTNER for _, line in tied.lines)]
            found += [(host, family.role_name(tied)) for tied in kin[:1]]
    pets = census_of(view).holding(detail_words(name), [Attribute.PET]) if view.audience.everything else {}
    for file, said in pets.items():
        named = [
            one
            for one in said
            if one.is_own
            and not one.ended
            and (name.title() in one.words.replace(",", " ").split()[1:] or name.lower() in pet_names(one))
        ]
        found += [(host, named[0].value or "pet")] if named and (host := view.person_at(file)) else []
    return found


def formerly_called(name: str, view: View) -> list[Person]:
    """Those whose notes give this as a name that they once had: "Ingrid Strand", for "née Strand" in Ingrid's."""
    said = words_of(name)
    if len(said) < 2 or not view.audience.everything:
        return []
    census = census_of(view)
    census.catch_up([said[-1]], Depth.SKIMMED)
    people = (
        person
        for file, found in census.holding(detail_words(said[-1])).items()
        for one in found
        if (person := view.person_at(file)) and one.is_own and one.attribute not in (*HAPPENINGS, *TASTES)
        if one.attribute is Attribute.NICKNAME or _names_formerly(words_of(f"{one.key} {one.words}"), said[-1])
        if said[0] in (*words_of(" ".join((person.name, *person.aliases))), *words_of(one.words))
    )
    return list(dict.fromkeys(people))


def _names_formerly(words: Sequence[str], surname: str) -> bool:
    before = words[: words.index(surname)][-4:] if surname in words else ()
    return not _FORMER_NAMES.isdisjoint(before) and {"in", "at", "of"}.isdisjoint(before)
