"""What a food is, what a dish usually holds, and so whom it doesn't suit."""

from collections.abc import Iterator
from functools import cache
from itertools import pairwise
from typing import NamedTuple

from notes_connector.core.text_cache import text_cache
from notes_connector.text.lexicon import entry, lexicon, split
from notes_connector.text.things import canonical
from notes_connector.text.words import singular

LONGEST_NAME_WORDS = 3
_BROAD = frozenset({"meat", "vegetable", "fruit", "dairy", "wheat", "alcohol"})  # "lamb mince", "cherry tomato"
_FREE_OF = {"vegan": "vegan", "plant based": "vegan", "veggie": "vegetarian", "vegetarian": "vegetarian"}


class Content(NamedTuple):
    name: str  # "peanut"
    is_sure: bool  # else it is only usual


def diets_in(text: str) -> tuple[str, ...]:
    return tuple(dict.fromkeys(lexicon("foods.diet_names").labels(text)))


def shunned_on(diet: str) -> list[str]:
    return split(entry("foods.diets").get(diet, ""))


def families_of(food: str) -> frozenset[str]:
    """ "meat", "poultry" and "chicken", for roast chicken."""
    return frozenset(content.name for content in _contents(food).values() if content.is_sure)


def is_known_food(thing: str) -> bool:
    return any(key in _kinds() or key in _dishes() or key in _names() for key in _contents(thing))


def foods_apart(thing: str) -> list[str]:
    """Speech has no commas: "bacon ham" and "eggs milk" are two foods each, but "chicken soup" is one."""
    words = thing.split()
    if len(words) != 2 or _key(thing) in _kinds() or _key(thing) in _dishes():
        return [thing]
    first, second = map(_key, words)
    if first not in _kinds() or second not in _kinds():
        return [thing]
    is_plural = words[0].lower() == f"{first}s"
    are_alike = _names().isdisjoint((first, second)) and set(_kinds()[first]) & set(_kinds()[second]) - _BROAD
    return words if is_plural or are_alike else [thing]


def holds(food: str, shunned: str) -> Content | None:
    """Whether the food is, or usually holds, something of that name or kind: satay, for nuts, gives "peanut"."""
    contents, key = _contents(food), _key(shunned)
    found = contents.get(_shunned().get(key, key)) or contents.get(key)
    if found is None and key and f" {key} " in f" {_key(food)} " and key not in _names() and key not in _kinds():
        return Content(shunned, True)
    return found


@text_cache(4096)
def _key(text: str) -> str:
    return " ".join(map(singular, canonical(text)))


@cache
def _kinds() -> dict[str, list[str]]:
    """The kinds that each food is of."""
    found: dict[str, list[str]] = {}
    plain = set(map(_key, split(entry("foods.kinds")["plain"])))
    for table in ("wordnet_foods.kinds", "foods.kinds"):
        for kind, members in entry(table).items():
            for key in map(_key, split(members)):
                found.setdefault(key, []).extend([] if key in plain else [kind])
    return found


@cache
def _dishes() -> dict[str, list[str]]:
    return {_key(dish): split(held) for dish, held in entry("foods.dishes").items()}


@cache
def _names() -> frozenset[str]:
    return frozenset(_key(kind) for kinds in _kinds().values() for kind in kinds)


@cache
def _shunned() -> dict[str, str]:
    return {_key(name): _key(kind) for kind, names in entry("foods.shunned").items() for name in split(names)}


@cache
def _keys(name: str) -> frozenset[str]:
    return frozenset(map(_key, split(entry(name))))


@text_cache(2048)
def _contents(food: str) -> dict[str, Content]:
    """By key. The first way in which a thing is reached names it, so sure contents come first."""
    words, found = _key(food).split(), dict[str, Content]()
    named = list(_foods_named(words))
    has_plant = bool(_keys("foods.plants").intersection(words))
    for key in named:
        found |= {one: Content(name, True) for one, name in _with_kinds(key, key) if one not in found}
    for key in list(found):
        for held in _dishes().get(key, ()):
            above = dict(_with_kinds(_key(held), held))
            # A dish that names its own filling, as a mushroom lasagne does, has no other meat.
            if "meat" not in above or not (has_plant or (len(named) > 1 and "meat" in found and key not in _kinds())):
                found |= {one: Content(held, False) for one in above if one not in found}
    return {key: content for key, content in found.items() if key not in _left_out(words)}


def _foods_named(words: list[str]) -> Iterator[str]:
    at = 0
    while at < len(words):
        ends = range(min(len(words), at + LONGEST_NAME_WORDS), at, -1)
        phrases = ((" ".join(words[at:end]), end) for end in ends)
        known = ((key, end) for key, end in phrases if key in _kinds() or key in _dishes())
        key, end = next(known, (words[at], at + 1))
        last = " ".join(words[end - 1 : end])
        is_stand_in = last in _keys("foods.stand_ins") and end > 1 and words[end - 2] in _keys("foods.plants")
        if is_stand_in or (key in _keys("foods.stand_ins") and at and words[at - 1] in _keys("foods.plants")):
            yield from words[at : end - 1]
        elif words[end : end + 1] != ["free"]:
            yield key
        at = end


def _with_kinds(key: str, name: str) -> Iterator[tuple[str, str]]:
    seen, waiting = set(), [(key, name)]
    while waiting:
        key, name = waiting.pop()
        if key not in seen:
            seen.add(key)
            yield key, name
            waiting += [(_key(kind), kind) for kind in _kinds().get(key, ())]


def _left_out(words: list[str]) -> set[str]:
    """What "gluten-free" or "vegan" says that it lacks, with all that is of those kinds."""
    said = " ".join(words)
    lacking = [before for before, word in pairwise(words) if word == "free"]
    lacking += [_key(one) for name, diet in _FREE_OF.items() if _key(name) in said for one in shunned_on(diet)]
    lacking += ["alcohol"] if "non alcoholic" in said or "virgin" in words else []
    tops = {_shunned().get(one, one) for one in lacking}
    return {key for key in (*_kinds(), *_names()) if not tops.isdisjoint(dict(_with_kinds(key, key)))} if tops else tops
