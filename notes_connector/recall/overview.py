"""All that is known of one person, as the People tab draws it."""

from dataclasses import dataclass
from datetime import date

from notes_connector.memory.debts import debts_of
from notes_connector.memory.dossier import Dossier
from notes_connector.memory.encounters import A_WHILE_DAYS, first_words, interval_of, last_contact, overdue
from notes_connector.memory.family import THE_OWNER
from notes_connector.memory.kinship import family_of
from notes_connector.memory.restrictions import restrictions_of
from notes_connector.memory.sight import Sight
from notes_connector.memory.statement import HAPPENINGS, Statement
from notes_connector.parse.labels import Attribute, Change, Intent
from notes_connector.recall.answers.money import standing
from notes_connector.vault.view import Person, View

_HEADINGS = {
    Attribute.EMPLOYER: "Work",
    Attribute.JOB: "Work",
    Attribute.HOME: "Home",
    Attribute.ADDRESS: "Home",
    Attribute.PHONE: "Contact",
    Attribute.EMAIL: "Contact",
    Attribute.HEALTH: "Health",
    Attribute.PET: "Pets",
    Attribute.LIKE: "Likes",
    Attribute.DISLIKE: "Dislikes",
    Attribute.WISH: "Gift ideas",
}
_ORDER = ("Allergies and diet", *dict.fromkeys(_HEADINGS.values()), "Details", "Family", "To do")
_BOOKKEEPING = frozenset(
    {"tags", "tag", "aliases", "alias", "type", "cssclasses", "created", "updated", "keep-in-touch"}
)


@dataclass(frozen=True)
class Entry:
    text: str  # plain, not Markdown
    file: str
    line: int
    day: date | None = None
    ended: bool = False
    until: date | None = None


@dataclass(frozen=True)
class Relationship:
    role: str  # what `name` is to this person
    name: str  # "You" for the owner; empty if it isn't noted
    file: str | None
    ended: bool


@dataclass(frozen=True)
class Overview:
    now: dict[str, list[Entry]]  # by heading, in the order to show them
    timeline: list[Entry]  # newest first
    relationships: list[Relationship]
    last_contact: Entry | None
    keep_in_touch_days: int | None
    owed: list[str]  # sentences
    age: int | None
    next_birthday: date | None
    has_died: bool


@dataclass(frozen=True)
class Late:
    person: Person
    last_contact: date | None
    keep_in_touch_days: int | None
    days_over: int  # past that interval, or since the last contact if there is none


def overview_of(person: Person, view: View, today: date) -> Overview:
    sight = Sight(view, today)
    who, family = sight.dossier(person), family_of(view, words=first_words(person))
    last, age = last_contact(person, who, sight), who.age()
    relationships = [
        Relationship(family.role_name(kin), "You" if kin.who == THE_OWNER else kin.who.name, kin.who.file, kin.ended)
        for kin in family.all_of(family.someone(person))
    ]
    past = [one for one in who.statements if one.is_past or (one.day and not (one.key and one.holds))]
    timeline = sorted(_entries(who, past), key=lambda one: (one.day or one.until or date.min, one.line), reverse=True)
    return Overview(
        now=_true_now(who),
        timeline=timeline,
        relationships=relationships,
        last_contact=last and Entry(last.statement.words, last.file, last.statement.line, last.day),
        keep_in_touch_days=interval_of(who),
        owed=[said.text[:1].upper() + said.text[1:] for said in standing(who, debts_of(who)) if said.text],
        age=age and age.years,
        next_birthday=who.next_birthday,
        has_died=who.death is not None,
    )


def overdue_people(view: View, today: date) -> tuple[list[Late], int]:
    """Those whose `keep-in-touch` has run out, then those not met for a while; and how many notes are still unread."""
    sight = Sight(view, today)
    found = overdue(sight, quiet_days=A_WHILE_DAYS)
    return [Late(one.person, one.last and one.last.day, one.every, one.days_over) for one in found], sight.unread


def _true_now(who: Dossier) -> dict[str, list[Entry]]:
    restrictions = restrictions_of(who)
    groups: dict[str, list[Statement]] = {heading: [] for heading in _ORDER}
    for one in who.statements:
        is_over = one.ended or one.change in (Change.PAST, Change.ENDS) or one.intent is Intent.NEWS
        if one in restrictions:
            groups[_ORDER[0]].append(one)
        elif not is_over and one.attribute not in HAPPENINGS and one.key.lower() not in _BOOKKEEPING:
            own = _HEADINGS.get(one.attribute, "Details") if one.holds else "Details"
            groups["To do" if one.intent is Intent.TASK else own if one.is_own else "Family"].append(one)
    return {heading: _entries(who, said) for heading, said in groups.items() if said}


def _entries(who: Dossier, said: list[Statement]) -> list[Entry]:
    def text(one: Statement) -> str:
        if one.attribute in (Attribute.LIKE, Attribute.DISLIKE, Attribute.WISH) and one.holds:
            return one.value or one.words
        return f"{one.key}: {one.words}" if one.key and not one.words.startswith(one.key) else one.words

    entries = (Entry(text(one), who.file, one.line, one.day, one.is_past, one.until) for one in said)
    return list(dict.fromkeys(entries))
