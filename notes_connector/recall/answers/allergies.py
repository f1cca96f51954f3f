"""A person's allergies and diets, and the things that they bear on."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache

from notes_connector.core.plans import Topic
from notes_connector.memory.profile import Fact
from notes_connector.recall.answers.evidence import clauses_of, is_about_someone_else, is_doubted
from notes_connector.recall.answers.inquiry import Subject
from notes_connector.recall.answers.sentences import detail
from notes_connector.text.lexicon import entry, split, word_set
from notes_connector.text.things import core_of, covers, is_negated, same_detail, same_thing
from notes_connector.text.words import Spans, words_of

_SIGNS = frozenset({"allergic", "allergy", "allergies", "alergic", "intolerant", "intolerance", "anaphylactic"})
_COELIAC = frozenset({"coeliac", "celiac"})


@dataclass(frozen=True)
class Allergy:
    fact: Fact
    allergens: tuple[str, ...]
    sentence: str
    is_sure: bool = True

    def is_to(self, thing: str) -> bool:
        return self.is_sure and any(same_thing(thing, allergen) for allergen in self.allergens)

    def is_like(self, thing: str) -> bool:
        """Whether the thing is an allergen, one of an allergen's family, or the family that one belongs to."""
        return any(_belongs(thing, allergen) or _belongs(allergen, thing) for allergen in self.allergens)

    def bears_on(self, thing: str) -> bool:
        """Also where the thing is merely made with one: "peanut butter cups", "tahini gift set"."""
        ingredients = (one for allergen in self.allergens for one in (allergen, *_family(allergen)))
        return self.is_like(thing) or any(covers(thing, one) for one in ingredients)


def allergies_of(subject: Subject) -> list[Allergy]:
    return list(_allergies(subject))


def names_an_allergy(text: str) -> bool:
    return not _SIGNS.isdisjoint(words_of(text))


def allergen_in(text: str) -> str:
    """What is left of "has a severe nut allergy" or "is allergic to nuts"."""
    idle = word_set("recall/claims.allergy") | word_set("recall/claims.opening") | {"to", "any"}
    return " ".join(word for word in words_of(text) if word not in idle)


def diet_against(subject: Subject, thing: str) -> Fact | None:
    """The line by which the person doesn't eat this: "Vegetarian", for beef."""
    diets = [
        diet
        for diet, shunned in entry("recall/kinds.diets").items()
        if any(same_thing(thing, x) for x in split(shunned))
    ]
    stated = (fact for fact in subject.facts(Topic.DETAIL) if not is_negated(fact.text))
    return next((fact for fact in stated if any(same_detail(diet, fact.text) for diet in diets)), None)


def _allergies(subject: Subject) -> Iterator[Allergy]:
    for key in ("allergies", "allergy", "allergic"):
        if (field := subject.note.properties.get(key)) and any(field.values) and "::" not in field.raw:
            text = ", ".join(field.values)
            yield from _listed_allergy(subject, Fact(Topic.DETAIL, text, text, field.raw, (), field.line))
    for fact in subject.facts(Topic.DETAIL, Topic.DISLIKE):
        said = words_of(fact.text)
        if names_an_allergy(fact.text):
            if allergens := _stated(subject, fact):
                stating = next(clause for clause in clauses_of(fact.text, keep_lists=True) if names_an_allergy(clause))
                yield Allergy(fact, allergens, detail(subject, fact.text), not is_doubted(stating, fact.text))
        elif "allergy" in fact.aspects:
            yield from _listed_allergy(subject, fact)
        elif not (_COELIAC.isdisjoint(said) or is_negated(fact.text) or is_about_someone_else(fact.text)):
            yield Allergy(fact, ("gluten",), detail(subject, fact.text))


def _listed_allergy(subject: Subject, fact: Fact) -> Iterator[Allergy]:
    if not is_negated(core_of(fact.text)):
        yield Allergy(fact, _things(fact.text), f"{subject.does('be')} allergic to {fact.text}")


def _stated(subject: Subject, fact: Fact) -> tuple[str, ...]:
    own = set(words_of(subject.person.name)) if subject.person else set()
    found: list[str] = []
    for clause in clauses_of(fact.text, keep_lists=True):
        spans = Spans(clause)
        sign = next((at for at, word in enumerate(spans.words) if word in _SIGNS), None)
        if sign is None:
            continue
        before, after = spans.text_of(0, sign), spans.after(sign + 1)
        if is_negated(before) or is_about_someone_else(before) or {"used", "was", "outgrew"} & {*spans.words[:sign]}:
            continue
        leads = spans.words[sign + 1 : sign + 2] == ("to",) or not allergen_in(before)
        things = _things(after if leads else " ".join(word for word in spans.words[:sign] if word not in own))
        # "Peanuts (allergic)" names the thing in the clause before.
        found += things or _things(core_of(fact.text))
    return tuple(found)


def _things(text: str) -> tuple[str, ...]:
    parts = text.partition("(")[0].replace(" and ", ",").replace(" or ", ",").replace("&", ",").replace("/", ",")
    named = (allergen_in(core_of(part.strip())) for part in parts.split(",") if not is_negated(part))
    return tuple(filter(None, named))


def _belongs(thing: str, allergen: str) -> bool:
    return any(same_thing(thing, one) for one in (allergen, *_family(allergen)))


@cache
def _families() -> dict[str, list[str]]:
    return {name: split(members) for name, members in entry("recall/kinds.allergens").items()}


def _family(allergen: str) -> list[str]:
    return next((members for name, members in _families().items() if same_thing(allergen, name)), [])
