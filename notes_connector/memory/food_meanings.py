"""What a line says of an allergy or a diet. Its words outweigh the parser here, since a miss may be served."""

import re
from collections.abc import Collection, Sequence

from notes_connector.core.regexes import regex
from notes_connector.memory.statement import Statement
from notes_connector.parse.clauses import Clause
from notes_connector.parse.labels import Attribute, Change, Intent
from notes_connector.text.foods import diets_in, is_known_food
from notes_connector.text.lexicon import lexicon, word_set
from notes_connector.text.prose import items_of
from notes_connector.text.things import core_of, is_negated
from notes_connector.text.words import Spans, words_of

_FREE = regex(r"[ -]free$")
_BETWEEN_ALLERGENS = regex(r",|&|/|\b(?:and|or|plus)\b", re.IGNORECASE)
_ASIDE = regex(r"\(|;|\s[-–—]\s|\b(?:but|so|though|because|since|not)\b", re.IGNORECASE)
_SHUNS = regex(
    r"\b(?:doesnt|dont|not|wont|never|cant|cannot) (?:eats?|drinks?) |\b(?:gluten|dairy|wheat|nut|egg) free\b"
)
_UNSPECIFIC = (Attribute.NONE, Attribute.HABIT, Attribute.HEALTH)
_WITHIN_A_DENIAL = frozenset(
    words_of("a an the any have has got be being longer more actually really even known food other in fact his her")
)
_NO_MORE = frozenset({"longer", "anymore", "more", "now"})
_OVER = (Change.ENDS, Change.DENIES, Change.PAST)


def as_restriction(one: Statement) -> Statement | None:
    """None if it is of neither an allergy nor a diet."""
    said = words_of(one.words)
    has_a_sign = not word_set("statements.allergy_signs").isdisjoint(said)
    is_a_ban = said[:1] == ("no",) and len(said) <= 3 and is_known_food(one.words) and not has_a_sign  # "No shellfish"
    if is_a_ban and one.attribute is Attribute.ALLERGY:
        one = one._replace(attribute=Attribute.DIET)
    if one.attribute is Attribute.ALLERGY or has_a_sign:
        return _as_allergy(one._replace(attribute=Attribute.ALLERGY, intent=Intent.FACT))
    is_a_diet = is_a_ban or (diets_in(one.words) and len(said) <= 5) or _SHUNS.search(" ".join(said))
    if one.attribute is Attribute.DIET or (is_a_diet and one.attribute in _UNSPECIFIC and one.intent is Intent.FACT):
        return _as_diet(one._replace(attribute=Attribute.DIET))
    return None


def _says_it_is_over(one: Statement) -> bool:
    return is_negated(one.words) or bool(lexicon("statements.over").labels(one.words))


def _as_allergy(one: Statement) -> Statement:
    """An allergy ends only when the words say so outright."""
    said = words_of(one.words)
    sign = next((at for at, word in enumerate(said) if word in word_set("statements.allergy_signs")), None)
    is_denied = sign is not None and _denies(said[:sign], one) and not _is_set_apart(one.words, said[sign])
    # "Hasn't gone away" and "isn't as bad as it was" negate something else.
    is_beside_it = sign is not None and is_negated(one.words) and not is_denied and _NO_MORE.isdisjoint(said)
    is_an_attack = not {"reaction", "attack", "shock"}.isdisjoint(said) and not is_denied
    if one.change in _OVER and (is_beside_it or is_an_attack or not _says_it_is_over(one)):
        return one._replace(change=Change.HOLDS, value=one.value or one.old, old="")
    return one._replace(change=Change.DENIES) if is_denied and one.holds and not (one.old and one.value) else one


def _denies(before: Sequence[str], one: Statement) -> bool:
    """Whether a negation among these words bears on what follows them, as that of "don't forget she is" doesn't."""
    at = next((at for at in reversed(range(len(before))) if before[at] in word_set("things.negations")), None)
    between = set(before[at + 1 :]) if at is not None else set()
    return at is not None and between <= {*_WITHIN_A_DENIAL, *words_of(f"{one.value} {one.old}")}


def _as_diet(one: Statement) -> Statement:
    said = words_of(one.words)
    diet = next(lexicon("foods.diet_names").find(said), None)
    if diet and one.change in _OVER and not _says_it_is_over(one):
        return one._replace(change=Change.HOLDS, old="")
    if (
        diet
        and one.change is Change.DENIES
        and diets_in(one.old)
        and "not" in said[diet.end :]
        and not is_negated(" ".join(said[: diet.start]))
    ):
        return one._replace(change=Change.HOLDS)  # "Vegetarian, not vegan"
    if diet and one.holds and not one.old and _denies(said[: diet.start], one):
        return one._replace(change=Change.DENIES)
    if not diet and one.change is Change.DENIES and (said[0] == "no" or _SHUNS.search(" ".join(said))):
        return one._replace(change=Change.HOLDS)
    if not diet and "back" in said and one.change is Change.PAST:  # "went back to meat"
        return one._replace(change=Change.STARTS)
    return one._replace(change=Change.STARTS) if one.change is Change.HOLDS and {"again", "now"} & {*said} else one


def _is_set_apart(words: str, sign: str) -> bool:
    """In "No nuts, she's allergic" the negation isn't the allergy's."""
    return bool(re.search(r"[,;(:–—]|\s-\s", words.lower().partition(sign)[0])) or words.lower().startswith("can")


def allergens_of(one: Statement, clause: Clause, own: Collection[str]) -> list[str]:
    """The parser's, and any more that the words list, since one that is missed may be served."""
    spans, signs = Spans(one.words), word_set("statements.allergy_signs")
    found = [
        "gluten" if words_of(item)[0] in ("coeliac", "celiac") else _FREE.sub("", item)
        for item in clause.items
        if words_of(item) and item != one.old
    ]
    at = next((at for at, word in enumerate(spans.words) if word in signs), None)
    if at is not None and not one.old:
        if spans.words[at] in ("coeliac", "celiac"):
            listed = "gluten"
        elif spans.words[at + 1 : at + 2] == ("to",) or not allergen_in(spans.text_of(0, at), own):
            listed = _ASIDE.split(spans.after(at + 1))[0]
        else:
            listed = spans.text_of(0, at).rstrip(" (") if one.is_own or not found else ""
        parts = (part for item in items_of(listed) for part in _BETWEEN_ALLERGENS.split(item))
        named = [allergen_in(core_of(part.strip()), own) for part in parts if not is_negated(part)]
        known = {word for item in found for word in words_of(item)}
        found += [name for name in named if 0 < len(name.split()) <= 2 and known.isdisjoint(name.split())]
        if not found and at and is_known_food(spans.words[at - 1]):
            return [spans.words[at - 1]]
    return found


def allergen_in(text: str, own: Collection[str] = ()) -> str:
    """What is left of "has a severe nut allergy" or "is allergic to nuts"."""
    lists = (
        "statements.allergy_signs",
        "statements.allergy_words",
        "things.light",
        "things.grammar",
        "things.negations",
    )
    return " ".join(word for word in words_of(text) if word not in own and not any(word in word_set(x) for x in lists))
