"""What to serve or give someone. Allergies and diets are never left out."""

from notes_connector.core.messages import Reply
from notes_connector.memory.dossier import Dossier
from notes_connector.memory.lapses import is_had, was_given
from notes_connector.memory.restrictions import (
    allergies_of,
    clashes,
    relatives_restrictions,
    restrictions_of,
    unclaimed_allergies,
)
from notes_connector.memory.statement import Statement
from notes_connector.memory.ties import roles_in
from notes_connector.parse.labels import Attribute, Change
from notes_connector.recall.answers import tastes
from notes_connector.recall.answers.inquiry import Asking, Said, Verdict
from notes_connector.recall.answers.sentences import does, name, some_of, tell, tell_all
from notes_connector.recall.answers.whether import asks_if_safe, of_eating
from notes_connector.text.foods import holds, is_known_food
from notes_connector.text.things import Match, core_of, is_negated, same_thing
from notes_connector.text.words import words_of

MOST_DISHES = 8
LIKES_WITH_GIFTS = 4
PAST_GIFTS = 2
_AVOIDING = frozenset(
    {"avoid", "restrictions", "allergies", "requirements", "watch", "careful", "steer", "aware", "limits"}
)
_HOUSEHOLD = frozenset({"family", "families", "household", "lot"})
_TROUBLE = frozenset({"problem", "issue", "bad", "unsafe", "dangerous", "avoid"})


def meal(asking: Asking, guests: list[Dossier], strangers: list[str]) -> Reply:
    warnings = [said for one in guests for said in tell_all(one, restrictions_of(one))]
    warnings += [said for one in guests for said in tell_all(one, unclaimed_allergies(one))]
    if asking.words & _HOUSEHOLD or roles_in(asking.question):
        warnings += [said for one in guests for said in tell_all(one, relatives_restrictions(one))]
    gaps = [f"you have no note for {some_of(strangers, conjunction='or')}"] if strangers else []
    if hidden := [name(one) for one in guests if one.file and asking.sight.hides_some_of(one.file)]:
        gaps.append(f"the full note for {some_of(hidden)} may hold more than I can tell you here")
    foods = [word for word in words_of(asking.question) if is_known_food(word)] if asks_if_safe(asking) else []
    last = " ".join(words_of(asking.question)[-2:])  # "ice cream", of which only "ice" may be marked
    item = last if asking.item and last.startswith(f"{asking.item} ") and is_known_food(last) else asking.item
    if dish := item or ("what" not in asking.words and " and ".join(foods)):
        return _of_one_dish(asking, dish, guests, warnings, gaps)
    if clear := [name(one) for one in guests if not restrictions_of(one)]:
        warnings.append(Said(f"your notes have no allergy or diet for {some_of(clear, conjunction='or')}"))
    dislikes = [(one, _foods(one, Attribute.DISLIKE)) for one in guests]
    said = [*warnings, *(part for one, foods in dislikes for part in listing(one, "dislikes", foods))]
    if not (asking.words & _AVOIDING or is_negated(asking.question)):
        said += _dishes(guests, [food for _, foods in dislikes for food in foods])
    return (asking.answer if any(part.statement for part in said) else asking.unknown)(*said, *gaps)


def listing(who: Dossier, verb: str, things: list[Statement]) -> list[Said]:
    cited = [Said("", who.file, one) for one in things]
    return [Said(does(who, f"{verb} {some_of(one.value for one in things)}")), *cited] if things else []


def _of_one_dish(asking: Asking, asked: str, guests: list[Dossier], warnings: list[Said], gaps: list[str]) -> Reply:
    dishes = dict.fromkeys([asked, *asked.split(" and ")])
    is_safety = asks_if_safe(asking) or "eat" not in asking.words
    findings = [of_eating(one, dish, is_safety=is_safety) for one in guests for dish in dishes]
    barred = [finding for finding in findings if finding.verdict == "no"]
    verdict: Verdict | None = "no" if barred else None
    if findings and all(finding.verdict == "yes" for finding in findings) and not gaps:
        verdict = "yes"
    said = [part for finding in barred or findings for part in finding.said]
    if not verdict and not any(finding.settled for finding in findings):
        eaters = some_of(map(name, guests))
        return asking.unknown(f"your notes don't say whether {eaters} can have {asked}", *warnings, *said, *gaps)
    # "Is that a problem?" turns the question round, so it gets the facts alone.
    return asking.answer(*said, *warnings, *gaps, verdict=None if asking.words & _TROUBLE else verdict)


def _foods(who: Dossier, side: Attribute) -> list[Statement]:
    return [one for one in who.now(side) if one.value and tastes.category_of(one) == "food"]


def _dishes(guests: list[Dossier], disliked: list[Statement]) -> list[Said]:
    """What one of them likes, and nothing on file keeps another from. What they all like comes first."""

    def suits_all(dish: Statement) -> bool:
        is_disliked = any(
            tastes.match(one.value, dish) is not Match.OTHER or holds(dish.value, core_of(one.value))
            for one in disliked
        )
        return not is_disliked and not any(clashes(dish.value, one) for one in guests)

    liked = [(who, dish) for who in guests for dish in _foods(who, Attribute.LIKE) if suits_all(dish)]
    liked.sort(key=lambda pair: -sum(same_thing(pair[1].value, other.value) for _, other in liked))
    if not liked:
        return []
    dishes = some_of((dish.value for _, dish in liked), MOST_DISHES)
    text = (
        does(guests[0], f"likes {dishes}")
        if len(guests) == 1
        else f"of what they like, nothing in your notes rules out {dishes}"
    )
    return [Said(text), *(Said("", who.file, dish) for who, dish in liked)]


def gifts(asking: Asking, who: Dossier) -> Reply:
    """Ideas, then likes, with a warning where one meets an allergy or a diet."""
    if death := who.death:
        return asking.answer(tell(who, death))
    given = who.now(Attribute.GAVE)
    ideas = [one for one in who.now(Attribute.WISH) if not any(was_given(one, gift) for gift in given)]
    ideas = [one for one in ideas if one.value and not any(is_had(one, other) for other in who.statements)]
    likes = [one for one in who.now(Attribute.LIKE) if one.value and not _is_given_up(one.value, who)]
    likes = tastes.varied(likes, LIKES_WITH_GIFTS)
    if not ideas and not likes:
        history = tell_all(who, sorted(given, key=lambda one: (one.day is not None, one.day, one.line))[-PAST_GIFTS:])
        return asking.unknown(
            f"your notes have no {'gift ideas or ' * (not asking.sight.is_narrow)}likes for {name(who)}", *history
        )
    opening = (
        f"gift ideas for {name(who)}: {some_of(one.value for one in ideas)}"
        if ideas
        else ""
        if asking.sight.is_narrow
        else "no gift ideas are noted"
    )
    said = [Said(opening), *(Said("", who.file, one) for one in ideas), *listing(who, "likes", likes)]
    risks = [(one, clash.statement) for one in (*ideas, *likes) for clash in clashes(one.value, who)]
    for restriction in dict.fromkeys(statement for _, statement in risks):
        risky = some_of(one.value for one, statement in risks if statement == restriction)
        said.append(Said(f"careful with {risky}: {tell(who, restriction).text}"))
        said.insert(2, Said("", who.file, restriction))
    has_food = any(tastes.category_of(one) == "food" for one in likes)
    unsaid = [one for one in allergies_of(who) if has_food and one not in (statement for _, statement in risks)]
    return asking.answer(*said, *tell_all(who, unsaid))


def _is_given_up(thing: str, who: Dossier) -> bool:
    return any(clash.content and clash.statement.change is Change.ENDS for clash in clashes(thing, who))
