"""What someone can't or won't eat, and whether a food or a present runs into it."""

from typing import NamedTuple

from notes_connector.memory.dossier import Dossier
from notes_connector.memory.lapses import shuns
from notes_connector.memory.statement import SOMEONE_ELSE, Statement
from notes_connector.parse.labels import Attribute, Change
from notes_connector.text.foods import Content, diets_in, holds, shunned_on
from notes_connector.text.lexicon import word_set
from notes_connector.text.things import core_of, covers, is_negated
from notes_connector.text.words import words_of


class Clash(NamedTuple):
    statement: Statement
    content: Content | None  # what in the food; None if the two are only akin, as "nuts" is to an allergy to cashews


def allergies_of(dossier: Dossier) -> list[Statement]:
    """One that is only suspected counts."""
    found = dossier.own(Attribute.ALLERGY)
    return [one for one in found if one.holds or (one.change is Change.POSSIBLE and not one.ended)]


def unclaimed_allergies(dossier: Dossier) -> list[Statement]:
    """Those given under a name that is no relative's, which may be what the owner calls this person."""
    tied = {tie.holder for one in dossier.statements for tie in one.ties}
    others = (one for one in dossier.statements if one.about == SOMEONE_ELSE and one.named not in ("", *tied))
    return [one for one in others if one.holds and one.attribute in (Attribute.ALLERGY, Attribute.DIET)]


def relatives_restrictions(dossier: Dossier) -> list[Statement]:
    others = (one for one in dossier.statements if one.about and one.holds and not dossier.host)
    return [one for one in others if one.attribute in (Attribute.ALLERGY, Attribute.DIET)]


def restrictions_of(dossier: Dossier) -> list[Statement]:
    """Allergies, then diets, then any condition that bears on food."""
    diets = [one for one in dossier.own(Attribute.DIET) if one.holds or _goes_without(one)]
    given_up = [one for one in dossier.own(Attribute.HABIT) if _goes_without(one) and _shunned(one)]
    others = dossier.now(Attribute.HEALTH, Attribute.NONE)
    conditions = [one for one in others if not word_set("foods.conditions").isdisjoint(words_of(one.words))]
    return [*allergies_of(dossier), *diets, *given_up, *conditions]


def clashes(food: str, dossier: Dossier) -> list[Clash]:
    found = []
    for one in restrictions_of(dossier):
        shunned = _shunned(one)
        contents = [content for name in shunned if (content := holds(food, name))]
        if contents and not _is_excepted(food, one):
            found.append(Clash(one, max(contents, key=lambda content: content.is_sure)))
        elif one.attribute is Attribute.ALLERGY and (
            any(holds(name, food) for name in shunned) or covers(one.words, food)
        ):
            found.append(Clash(one, None))
    return found


def _goes_without(one: Statement) -> bool:
    """ "Gave up meat" ends a habit, and so starts a diet. "No longer vegan" doesn't."""
    is_of_a_diet = diets_in(one.words) or "free" in words_of(one.words) or "again" in words_of(one.words)
    return one.is_denial and not is_of_a_diet and bool(one.value or one.old)


def _shunned(one: Statement) -> list[str]:
    value = core_of(one.value or one.old)
    if one.attribute is Attribute.ALLERGY:
        return [value] if value else []
    said = words_of(one.words)
    if diets := diets_in(one.value or one.words):
        return [food for diet in diets for food in shunned_on(diet)]
    if value in ("drink", "drinking", "drinks") or (not value and said[-1:] == ("drink",)):
        return ["alcohol"]
    if one.attribute is Attribute.HABIT:
        food = " ".join(word for word in value.split() if word not in ("eating", "drinking", "eat", "drink"))
        return (
            [food] if food != value or any(holds(food, kind) for kind in ("meat", "alcohol", "dairy", "coffee")) else []
        )
    if one.attribute is not Attribute.DIET or not (shuns(one) or one.key):
        return []
    rest = [word for word in (value.split() or said) if word not in ("free", "eat", "eats", "drink", "drinks")]
    return [" ".join(word for word in rest if not is_negated(word)), *["alcohol"] * (said[-2:] == ("or", "drink"))]


def _is_excepted(food: str, one: Statement) -> bool:
    """ "Vegetarian, but eats fish"."""
    _, but, exception = one.raw.lower().partition(" but ")
    if not but or is_negated(exception) or one.attribute is Attribute.ALLERGY:
        return False
    return any(holds(food, word) for word in words_of(exception) if len(word) > 2)
