"""What people have in common, and who is older."""

from datetime import date

from notes_connector.core.messages import Reply
from notes_connector.memory.dossier import Age, Dossier
from notes_connector.memory.restrictions import allergies_of
from notes_connector.memory.statement import TASTES, Statement
from notes_connector.parse.labels import Attribute
from notes_connector.recall.answers import tastes
from notes_connector.recall.answers.inquiry import Asking, Said, Verdict
from notes_connector.recall.answers.sentences import MOST_LISTED, does, name, some_of, tell, tell_all, whose
from notes_connector.text.numbers import number_at
from notes_connector.text.things import Match, same_detail, same_thing
from notes_connector.text.words import words_of

_SHAREABLE = (Attribute.HABIT, Attribute.HOME, Attribute.EMPLOYER, Attribute.JOB, Attribute.ORIGIN, Attribute.STUDY)
_YOUNG = frozenset({"youngest", "younger", "young"})
_OF_AGE = _YOUNG | {"oldest", "older", "eldest", "elder", "age", "old", "born"}


def in_common(asking: Asking, people: list[Dossier]) -> Reply:
    first, *others = people
    names, both = some_of(map(name, people)), "both" if len(others) == 1 else "all"
    is_of_anything = asking.attribute is Attribute.NONE or ("common" in asking.words and not asking.plan.category)
    said: list[Said] = []
    has_food = False
    for side in TASTES if is_of_anything else {asking.attribute} & {*TASTES}:
        own = tastes.of_kind(first.now(side), asking.plan.category or "")
        shared = [(one, theirs) for one in own if (theirs := _in_all(one, others))]
        if shared:
            said.append(Said(f"{names} {both} {side} {some_of(one.value for one, _ in shared)}"))
            said += [Said("", who.file, one) for ours, theirs in shared for who, one in [(first, ours), *theirs]]
            has_food |= any(tastes.category_of(one) == "food" for one, _ in shared)
    kinds = (*_SHAREABLE, Attribute.PET, Attribute.DIET, Attribute.NONE) if is_of_anything else (asking.attribute,)
    for one in first.now(*kinds) if is_of_anything or asking.attribute not in TASTES else ():
        if theirs := _in_all(one, others):
            said += [tell(first, one), *(tell(who, other) for who, other in theirs)]
    if not said:
        what = f"that {names} {both} {asking.attribute}" if asking.attribute in TASTES else f"that {names} share"
        return asking.unknown(f"your notes have nothing {what}")
    return asking.answer(*said, *(one for who in people if has_food for one in tell_all(who, allergies_of(who))))


def _in_all(one: Statement, others: list[Dossier]) -> list[tuple[Dossier, Statement]]:
    def is_alike(other: Statement) -> bool:
        if one.attribute in TASTES:
            return tastes.match(one.value, other) in (Match.SAME, Match.QUALIFIED)
        return same_thing(one.value, other.value) or same_detail(one.words, other.words)

    kinds = (Attribute.LIKE, Attribute.HABIT) if one.attribute is Attribute.LIKE else (one.attribute,)
    found = [(who, next(filter(is_alike, who.now(*kinds)), None)) for who in others]
    return [(who, other) for who, other in found if other] if all(other for _, other in found) else []


def by_age(asking: Asking, people: list[Dossier]) -> Reply:
    """Of those named, or of everyone living."""
    if asking.attribute not in (Attribute.AGE, Attribute.BIRTHDAY) and not asking.words & _OF_AGE:
        return asking.unknown()
    everyone = people or asking.sight.everyone(Attribute.BIRTHDAY, Attribute.AGE)
    others = [one for one in everyone if people or not one.is_speaker]
    ages = [(one, age) for one in others if (age := one.age(asking.today))]
    if missing := [one for one in people if one not in (who for who, _ in ages)]:
        return asking.unknown(f"your notes don't have {some_of(map(whose, missing), conjunction='or')} age")
    if not ages:
        return asking.unknown("your notes have nobody's year of birth")
    wants_young = bool(asking.words & _YOUNG)
    ranked = sorted(ages, key=_birth, reverse=wants_young)
    best, age = ranked[0]
    told = [
        Said(does(one, f"is {one_age.years}"), one.file, one_age.statement) for one, one_age in ranked[: len(people)]
    ]
    if len(people) == 2:
        (_, other_age), gap = ranked[1], abs(ranked[0][1].years - ranked[1][1].years)
        if _birth(ranked[0]) == _birth(ranked[1]) or not (gap or (age.is_exact and other_age.is_exact)):
            return asking.answer("they are the same age", *told)
        is_yes_or_no = asking.question.lower().startswith(("is ", "am ")) and not asking.words & {"or", "same"}
        verdict: Verdict | None = ("yes" if best == people[0] else "no") if is_yes_or_no else None
        by = f", by {gap} year{'s' * (gap > 1)}" if gap else ""
        return asking.answer(does(best, f"is {'younger' if wants_young else 'older'}{by}"), *told, verdict=verdict)
    among = "" if people else " of those whose age you have noted"
    text = does(best, f"is the {'youngest' if wants_young else 'oldest'}{among}, at {age.years}")
    return asking.answer(Said(text, best.file, age.statement), *told[1:])


def of_an_age(asking: Asking) -> Reply:
    """ "Who is 40", "who is over 50", "who is under 18"."""
    said = words_of(asking.question)
    number = next(filter(None, (number_at(said, at) for at in range(len(said)))), None)
    side = bool(asking.words & {"over", "above", "older"}) - bool(asking.words & {"under", "below", "younger"})
    people = asking.sight.everyone(Attribute.BIRTHDAY, Attribute.AGE) if number else []
    ages = [(one, age) for one in people if (age := one.age())]
    years = int(number[0]) if number else 0
    found = [(one, age) for one, age in ages if (age.years > years) - (age.years < years) == side]
    told = [Said(does(one, f"is {age.years}"), one.file, age.statement) for one, age in found[:MOST_LISTED]]
    return asking.answer(*told) if told else asking.unknown("your notes don't name anyone of that age")


def _birth(aged: tuple[Dossier, Age]) -> date:
    who, age = aged
    born = who.birth
    return (born and born[0].as_date()) or date(who.today.year - age.years, 1, 1)
