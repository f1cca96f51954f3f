"""Which of a person's likes and dislikes speak of a thing, or belong to a kind of thing."""

from collections.abc import Iterable

from notes_connector.core.encoder import shared_encoder
from notes_connector.memory.sections import read_heading
from notes_connector.memory.statement import Statement
from notes_connector.parse.categories import categorise
from notes_connector.parse.labels import Category
from notes_connector.text.foods import is_known_food
from notes_connector.text.lexicon import lexicon
from notes_connector.text.prose import items_of
from notes_connector.text.things import Match, compare, core_of, covers, is_negated, is_smell, same_thing
from notes_connector.text.words import words_of

SURE_CATEGORY = 0.5
OF_A_KIND = 0.38  # the cosine at which "Arsenal" is taken for one of someone's "football teams"
_DRINKS = frozenset({"to", "drink", "drinks", "drinking", "beverage", "beverages", "tipple", "tipples"})
_PASTIMES = frozenset({"hobby", "hobbies", "pastimes", "activities", "interests", "do", "doing", "fun"})
_ANYTHING = frozenset(
    {"thing", "things", "stuff", "anything", "else", "favourite", "favourites", "favorite", "favorites"}
)


def match(thing: str, fact: Statement) -> Match:
    """As `compare`, but knowing the fact's category and that a bullet may list several things."""
    if is_smell(thing) and not _is_of_smell(fact):
        return Match.NARROWER if compare(thing, fact.value) is not Match.OTHER else Match.OTHER
    found = compare(thing, fact.value)
    if found is Match.QUALIFIED and core_of(thing) != " ".join(words_of(thing)):
        return Match.BROADER  # the condition is in the question, and the note doesn't speak of it
    if found in (Match.SAME, Match.QUALIFIED):
        return found
    parts = items_of(fact.value)
    is_list = len(parts) > 1 and not is_negated(fact.value) and not {"but", "except"} & {*words_of(fact.value)}
    if is_list and any(same_thing(thing, one) for part in parts for one in (part, *part.split(" and "))):
        return Match.QUALIFIED
    return Match.SAME if _same_but_for_medium(thing, core_of(fact.value), fact) else found


def is_only_a_smell(fact: Statement, thing: str) -> bool:
    return _is_of_smell(fact) and not is_smell(thing)


def of_kind(facts: Iterable[Statement], kind: str) -> list[Statement]:
    """`kind` is as it was asked: "food", "drinks", "shows and books", "sports"."""
    said = set(words_of(kind))
    if not said or said <= _ANYTHING:
        return list(facts)
    if not (categories := read_heading(kind).categories):
        return [fact for fact in facts if _is_loosely_of(fact, kind, pastime=bool(said & _PASTIMES))]
    found = [fact for fact in facts if category_of(fact) in categories]
    if said <= _DRINKS:
        return [fact for fact in found if _is_drink(fact.value)]
    if len(said) == 1 and _drink_words(kind):  # "what wine does she like"
        return [fact for fact in found if _is_near(fact.value, kind) and _is_drink(fact.value)]
    if media := set(lexicon("recall/kinds.media").labels(kind)):
        return [fact for fact in found if _media_of(fact) & media or not _media_of(fact)]
    return found


def category_of(fact: Statement) -> Category:
    if fact.category:
        return Category(fact.category)
    if is_smell(fact.value):
        return Category.SMELLS
    if headed := read_heading(fact.location[-1]).categories if fact.location else None:
        return next(category for category in categorise(fact.value) if category in headed)
    category, probability = next(iter(categorise(core_of(fact.value)).items()))
    if probability >= SURE_CATEGORY:
        return category
    return Category.FOOD if is_known_food(fact.value) else Category.OTHER


def is_pastime(asked: str) -> bool:
    return (
        not (_PASTIMES - {"do", "doing"}).isdisjoint(words_of(asked)) or "spare time" in asked or "free time" in asked
    )


def varied(likes: Iterable[Statement], count: int) -> list[Statement]:
    """A few, taking from each section in turn."""
    taken: dict[tuple[str, ...], int] = {}
    turns = {}
    for fact in likes:
        turns[fact] = taken[fact.location] = taken.get(fact.location, 0) + 1
    return sorted(turns, key=turns.__getitem__)[:count]


def _is_of_smell(fact: Statement) -> bool:
    return fact.category == Category.SMELLS or is_smell(fact.value)


def _same_but_for_medium(thing: str, noted: str, fact: Statement) -> bool:
    """ "Zelda" and "Zelda games"; but not "cooking" and "cooking shows", nor horror films and horror novels."""
    (ours, our_medium), (theirs, their_medium) = _without_medium(thing), _without_medium(noted)
    if ours.endswith("ing") or words_of(ours)[-1:] in (("food",), ("cuisine",)) or not same_thing(ours, theirs):
        return False
    if our_medium and not their_medium:
        return fact.category == (Category.MUSIC if our_medium == "music" else Category.MEDIA)
    return our_medium in (None, their_medium)


def _without_medium(text: str) -> tuple[str, str | None]:
    said = words_of(text)
    medium = lexicon("recall/kinds.media").label(said[-1:]) if len(said) > 1 else None
    return " ".join(said[:-1] if medium else said), medium


def _media_of(fact: Statement) -> set[str]:
    table = lexicon("recall/kinds.media")
    return set(table.labels(fact.value) or table.labels(" ".join(fact.location[-1:])))


def _drink_words(text: str) -> list[str]:
    said = words_of(text)
    return [" ".join(said[hit.start : hit.end]) for hit in lexicon("recall/kinds.food").find(said)]


def _is_drink(item: str) -> bool:
    core = core_of(item)
    if named := _drink_words(core):
        return core.endswith(named[-1])  # "coffee cake" is none
    vector = shared_encoder().vector
    return bool(vector(core) @ vector("a drink, beverage") > vector(core) @ vector("a food, dish") + 0.1)


def _is_loosely_of(fact: Statement, kind: str, *, pastime: bool) -> bool:
    if covers(f"{' '.join(fact.location[-1:])} {fact.value}", kind):
        return True
    if category_of(fact) is not Category.OTHER:
        return False
    return pastime or _is_near(fact.value, kind)


def _is_near(item: str, kind: str) -> bool:
    return covers(item, kind) or bool(
        shared_encoder().vector(kind) @ shared_encoder().vector(core_of(item)) >= OF_A_KIND
    )
