"""Which statement ends which. To end one wrongly is as bad as to miss it, so in doubt both stand."""

from collections.abc import Sequence
from datetime import date

from notes_connector.core.regexes import regex
from notes_connector.core.text_cache import text_cache
from notes_connector.memory.partings import ties_ended
from notes_connector.memory.statement import HAPPENINGS, TASTES, Statement
from notes_connector.memory.ties import OWNER, group, is_couple, kind_of, other_end
from notes_connector.parse.labels import Attribute, Change, Intent
from notes_connector.text.foods import diets_in, families_of
from notes_connector.text.lexicon import entry, lexicon, word_set
from notes_connector.text.things import Match, compare, covers, detail_words, implies, same_thing, with_implied
from notes_connector.text.words import words_of

MOST_WEIGHED = 300  # of one attribute, so that a huge note takes no more than linear time
# These hold one value at a time. All others add up: pets, allergies, habits, tastes.
ONE_AT_A_TIME = (Attribute.EMPLOYER, Attribute.JOB, Attribute.HOME, Attribute.ADDRESS, Attribute.AGE)
# The parser tells these apart less surely than it tells them from the rest.
_ALIKE = (
    {Attribute.EMPLOYER, Attribute.JOB, Attribute.STUDY},
    {Attribute.HABIT, Attribute.DIET, Attribute.HEALTH, Attribute.NONE},
    {Attribute.HOME, Attribute.ADDRESS},
    {Attribute.PET, Attribute.NONE},
    set(TASTES),
)
_WORK = (Attribute.EMPLOYER, Attribute.JOB)
_PLACES = (Attribute.EMPLOYER, Attribute.HOME, Attribute.STUDY)
_RIVAL_DIETS = frozenset({"vegan", "vegetarian", "pescatarian"})
_RESIDING = regex(r"(?i)\b(?:mov|liv|based|relocat|emigrat|settl|shift|downsiz|home|house|flat|apartment|place)")
_WORKING = regex(r"(?i)\b(?:job|work|role|post|hired|employ|start)")
_MOVES_A_THING = regex(r"(?i)\bmoved (?:the|his|her|their|some) (?!(?:whole )?family|home|house)\w+ to\b")
_HAVING = regex(r"(?i)(?:already (?:has|owns)(?: got)?|(?:bought|got) (?:himself|herself|themselves)) ")
_OWNED = regex(r"\b(?:his|her|their|the) (.+)")
_PARTED_WITH = regex(
    r"(?i)(?:[\w'’]+ ){0,2}?(?<!not )(?<!n't )(?<!never )"
    r"(?:sold|scrapped|got rid of|gave away|given away) (?:his|her|their|the) ([\w -]+)$"
)
_KEPT = regex(r"(?i)(?:has|has got|owns|drives|rides) an? ((?:(?! and )[\w -])+)")
_CALLED = regex(r"^([A-Z]\w+)(?= \([a-z]| the |, an? )|(?:called|named|[,:(]) ?([A-Z]\w+)")
_SOMEONE_DIED = regex(r"\w+ (?:has |was |had to be )?(?:died|passed away|put (?:down|to sleep))\b")
_NO_VALUE = {Attribute.STUDY: "uni university college school course degree", **dict.fromkeys(_WORK, "job work")}
_SEVERAL = frozenset({"two", "three", "four", "five", "2", "3", "4", "5", "both", "several"})
_NO_PLACE = frozenset(
    {"a", "an", "the", "his", "her", "their", "new", "bigger", "smaller", "house", "flat", "in", "with"}
)


def settled(statements: Sequence[Statement]) -> list[Statement]:
    """The same, with each that another has ended marked so."""
    found = list(statements)
    lasting = [at for at, one in enumerate(found) if one.attribute not in HAPPENINGS and one.intent is not Intent.TASK]
    kinds: dict[Attribute, list[int]] = {}
    for at in lasting:
        kinds.setdefault(found[at].attribute, []).append(at)
    open_ended = [at for at in lasting if found[at].change not in (Change.HOLDS, Change.STARTS, Change.PAST)]
    for at in sorted(lasting, key=lambda at: (found[at].day or date.min, at)):
        new = statements[at]
        if not _may_end_another(new):
            continue
        is_plain = new.change is Change.HOLDS and not (
            (new.day and new.attribute in ONE_AT_A_TIME) or _is_retirement(new) or _PARTED_WITH.match(new.words)
        )
        if is_plain and new.attribute is not Attribute.DEATH:  # most lines, which can settle only a plan or a denial
            near = [other for other in open_ended[-MOST_WEIGHED:] if found[other].attribute is new.attribute]
            near += kinds.get(Attribute.PET, [])[-MOST_WEIGHED:] if _SOMEONE_DIED.match(new.words) else []
        else:
            near = [
                other for kind, others in kinds.items() if _may_bear_on(new, kind) for other in others[-MOST_WEIGHED:]
            ]
        earlier = {other: found[other] for other in near if not found[other].ended and is_later(new, found[other])}
        gone = ended_by(new, list(earlier.values())) if earlier else []
        for other in (other for other, one in earlier.items() if one in gone):
            until = None if new.vague else new.day
            found[other] = found[other]._replace(ended=True, ended_by=new.line, until=until)
    return found


def _may_bear_on(new: Statement, kind: Attribute) -> bool:
    return (kind in TASTES) == (new.attribute in TASTES) and kind is not Attribute.WISH


def ended_by(new: Statement, standing: Sequence[Statement]) -> list[Statement]:
    """Those of one note's earlier statements that surely don't hold once this one does."""
    if new.hedged or new.change is Change.POSSIBLE or new.attribute in HAPPENINGS:
        return []
    lasting = [one for one in standing if one.attribute not in HAPPENINGS and one.intent is not Intent.TASK]
    is_of_a_pet = (new.attribute is Attribute.PET and new.change is Change.ENDS) or _SOMEONE_DIED.match(new.words)
    if is_of_a_pet and (pets := _pets_named(new, lasting)):
        return pets
    if new.about and new.attribute is Attribute.DEATH:
        return _of_the_dead(new, lasting)
    same = [one for one in lasting if one.about == new.about and new.named in ("", one.named or new.named)]
    if new.attribute in (Attribute.PARTNER, Attribute.RELATION) or (new.ties and new.attribute is Attribute.NONE):
        expecting = [one for one in same if is_a_birth(new) and {"pregnant", "expecting"} & {*words_of(one.words)}]
        is_paired = new.holds and any(map(is_couple, new.ties))
        single = [one for one in same if is_paired and not one.holds and words_of(one.words)[-1:] == ("single",)]
        return [*ties_ended(new, [one for one in same if one.holds]), *expecting, *single] if new.is_own else []
    if new.attribute is Attribute.DEATH:
        return []
    affirmed = [one for one in same if one.holds or one.change is Change.POSSIBLE]
    gone = _parted_with(new, affirmed) or _named_as_over(new, affirmed)
    if new.holds:
        gone += [] if gone and new.attribute is not Attribute.EMPLOYER else _replaced(new, affirmed)
        gone += [one for one in same if _is_taken_up_again(new, one)]
        # "Moved to Leeds" settles "Moving to Leeds", and "Smokes again" settles "Quit smoking".
        gone += [one for one in same if not one.holds and one.change is not Change.PAST and _is_of_it(new, one)]
    return list(dict.fromkeys(gone))


def is_a_birth(one: Statement) -> bool:
    return one.change is Change.STARTS and "baby" in words_of(one.words)


def is_had(idea: Statement, other: Statement) -> bool:
    """Whether "Already has an air fryer" makes this idea a poor one."""
    had = _HAVING.match(other.words)
    return bool(had and other.is_own and not other.ended and same_thing(other.words[had.end() :], idea.value))


def is_to_come(words: str) -> bool:
    """ "Starting at Arup on 1 March" ends no job yet."""
    return not {"starting", "starts", "moving", "joining", "leaving"}.isdisjoint(words_of(words))


def says_no_more(wrong: Statement, correction: Statement) -> bool:
    """Whether a line can go without loss: beside the wrong value, it has at most a verb that the correction lacks."""
    return detail_words(wrong.words) - detail_words(f"{correction.words} {wrong.value}") <= _first_detail(wrong.words)


def _first_detail(words: str) -> frozenset[str]:
    return next(filter(None, map(detail_words, words.split()[:2])), frozenset())


def was_given(idea: Statement, gift: Statement) -> bool:
    """ "A bottle of whisky" uses up "Whisky", and "a kit" uses up "Fly-tying kit"; "whisky glasses" doesn't."""
    ours = gift.value.partition(" for ")[0]
    return (
        bool(ours)
        and compare(ours, idea.value) is not Match.OTHER
        and not (idea.day and gift.day and idea.day > gift.day)
    )


def _may_end_another(one: Statement) -> bool:
    if one.attribute in TASTES and one.topic and one.value == one.words:
        return False  # a bare thing under its heading, as most lines are
    return one.change is not Change.POSSIBLE and not (one.ended and one.change is not Change.STARTS)


def is_later(new: Statement, old: Statement) -> bool:
    """By dates, then by words of change, and last by the order of lines."""
    if new.day and old.day and new.day != old.day and not (new.day.year == old.day.year and (new.vague or old.vague)):
        return new.day > old.day
    if new.line == old.line:
        follows = old.change is not new.change and 0 <= old.raw.find(old.words[:8]) < new.raw.find(new.words[:8])
        return new.change is not Change.HOLDS and (old.change is Change.HOLDS or follows) and new.words != old.words
    is_denial = old.change is Change.DENIES and old.attribute is Attribute.PARTNER  # "Single" is no word of change
    if not is_denial and new.location != old.location and (new.change is Change.HOLDS) != (old.change is Change.HOLDS):
        return old.change is Change.HOLDS and not (new.vague and new.change is Change.STARTS)
    return new.line > old.line and not (new.ended and new.ended_by == 0 and new.until is None)


def are_alike(new: Statement, old: Statement) -> bool:
    return new.attribute is old.attribute or any({new.attribute, old.attribute} <= family for family in _ALIKE)


@text_cache(4096)
def _substance(text: str) -> frozenset[str]:
    return detail_words(" ".join(word for word in words_of(text) if word not in word_set("statements.changing")))


def _is_retirement(one: Statement) -> bool:
    said = [word for word in words_of(one.words) if word not in words_of(one.subject)]
    return (
        one.attribute in _WORK
        and "retired" in said[:3]
        and not one.old
        and (one.change is not Change.HOLDS or not one.value)
    )


def _is_now_their_own_boss(one: Statement) -> bool:
    is_new = (
        one.attribute in _WORK and one.change is Change.STARTS and not lexicon("statements.besides").labels(one.words)
    )
    return is_new and bool(lexicon("statements.own_boss").labels(one.words))


def _named_as_over(new: Statement, standing: list[Statement]) -> list[Statement]:
    """ "Quit smoking", "isn't vegetarian any more", "cashews, not peanuts", "left her job"."""
    stops = new.change in (Change.ENDS, Change.DENIES, Change.PAST)
    turned = new.attribute in TASTES and new.change is Change.STARTS
    gone = new.old or (new.value if stops or turned else "")
    if new.attribute in _NO_VALUE and _substance(gone) <= _substance(_NO_VALUE[new.attribute]):
        gone = ""  # "her job" names none
    alike = [one for one in standing if are_alike(new, one) and (one.intent is Intent.FACT or not one.holds)]
    if new.attribute in TASTES:
        sides = [one for one in alike if (one.attribute is new.attribute) != (turned and not new.old)]
        return [one for one in sides if same_thing(gone, one.value)]
    if _is_retirement(new):
        return [one for one in alike if one.attribute in _WORK and one.holds and not _is_retirement(one)]
    if not gone and _is_now_their_own_boss(new):
        new = new._replace(change=Change.ENDS)
    if not gone and new.change is Change.ENDS and new.attribute in (*_WORK, Attribute.STUDY):
        kind = Attribute.STUDY if new.attribute is Attribute.STUDY else Attribute.EMPLOYER
        held = [one for one in alike if one.attribute is kind and one.holds]
        held = held or [one for one in alike if kind in _WORK and one.holds and " at " in one.words]
        return held if len({one.line for one in held}) == 1 else []
    if not gone and stops and new.attribute is Attribute.PET:
        gone = next((word for word in words_of(new.words) if implies(word, "pet")), "")
    if not gone and stops:  # the parser marked nothing, so all of its words must be the other's
        said = _substance(new.words)
        alike += [one for one in standing if one.change is Change.POSSIBLE or new.attribute is Attribute.NONE]
        said -= detail_words(new.subject)
        same = [one for one in alike if said and _substance(one.words) - detail_words(one.subject) == said]
        return same or _owned(new, alike)
    found = [one for one in alike if any(gives(one, part, new) for part in gone.split(" and "))]
    if not found and new.change is Change.ENDS and new.attribute in _PLACES:  # "left Belcanto" may be any of these
        found = [one for one in standing if one.attribute in _PLACES and same_thing(gone, one.value)]
    if new.attribute is Attribute.PET:
        return _one_pet(new, found)
    if new.change is Change.DENIES and new.attribute is not Attribute.ALLERGY:
        # "Doesn't drive at night" doesn't end "Drives".
        after = new.words.lower().partition(gone.lower())[2]
        return [one for one in found if _substance(after) <= detail_words(one.words)]
    return found


def _owned(new: Statement, standing: list[Statement]) -> list[Statement]:
    """ "Shaved off his beard" ends "Has a beard"."""
    thing = _OWNED.search(new.words) if new.change is Change.ENDS else None
    return [one for one in standing if thing and _substance(one.words) == _substance(thing[1])]


def _parted_with(new: Statement, standing: list[Statement]) -> list[Statement]:
    """ "Sold the van" ends "Drives a van", unless there are two."""
    if not (thing := _PARTED_WITH.match(new.words)):
        return []
    kept = [(one, found[1]) for one in standing if one.holds and (found := _KEPT.fullmatch(one.words))]
    same = [one for one, what in kept if words_of(what)[-1:] == words_of(thing[1])[-1:] and covers(what, thing[1])]
    return same if len(same) == 1 else []


def gives(one: Statement, value: str, new: Statement) -> bool:
    """Whether the statement gives this value."""
    if Attribute.ALLERGY in (one.attribute, new.attribute):
        return same_thing(value, one.value)
    if one.attribute is Attribute.DIET and not diets_in(one.words):
        # "Gave up pork" doesn't end "Doesn't eat pork", as "no longer avoids pork" does.
        is_relaxed = new.change is Change.HOLDS or not {"avoids", "avoiding", "free", "again"}.isdisjoint(
            words_of(new.words)
        )
        return new.attribute is Attribute.DIET and is_relaxed and same_thing(value, one.value)
    if one.attribute is Attribute.JOB and value.endswith("ing") and covers(one.words, f"{value[:-3]}er"):
        return True
    said = _substance(value)
    if said and said <= _substance(entry("statements.plain_verbs")):
        is_drink = said == {"drink"} and "alcohol" in families_of(one.value or one.words)
        return is_drink or _substance(one.words) <= said
    if one.attribute is Attribute.HABIT and "smok" in detail_words(with_implied(value)):
        return implies(one.words, "smoke")
    if one.attribute is Attribute.NONE and new.attribute is not Attribute.NONE:
        return implies(one.words, value) and len(_substance(one.words) - said) <= 1
    if one.attribute is Attribute.PET:  # a line may give a dog and a cat, and each is a statement
        return implies(one.words, value) and any(implies(one.value or one.words, word) for word in value.split())
    return implies(one.value, value) or implies(one.words, value)


def pet_names(one: Statement) -> set[str]:
    """In lower case: "biscuit", of "Has a spaniel called Biscuit"."""
    is_kept = one.attribute is Attribute.PET and one.is_own and one.holds
    return {(first or last).lower() for first, last in _CALLED.findall(one.words)} if is_kept else set()


def is_of_several(one: Statement) -> bool:
    return not _SEVERAL.isdisjoint(words_of(one.words))


def _pets_named(new: Statement, standing: list[Statement]) -> list[Statement]:
    said = set(words_of(new.words))
    found = [one for one in standing if pet_names(one) & said and " and " not in one.words]
    return found if len({one.words for one in found}) == 1 and not is_of_several(found[0]) else []


def _one_pet(new: Statement, kept: list[Statement]) -> list[Statement]:
    """Of two dogs, only the one that is named."""
    names = {word for word in new.words.split()[1:] if word.istitle()} - {"I"}
    named = [one for one in kept if names & {word.strip(",.") for word in one.words.split()}]
    chosen = named or kept
    # "A spaniel called Fig" may be read as two statements; "a dog and a cat" is two pets.
    is_one = len(chosen) == 1 or (len({one.words for one in chosen}) == 1 and " and " not in chosen[0].words)
    is_one = is_one and not is_of_several(chosen[0])
    is_one &= "one" not in words_of(new.words)
    return chosen if is_one or (new.change is Change.DENIES and not named) else []


def _replaced(new: Statement, standing: list[Statement]) -> list[Statement]:
    """The one value that a word of change, or a later date, says is now another."""
    rivals = [one for one in standing if one.attribute is new.attribute and one.holds and not one.hedged]
    is_dated = new.change is Change.HOLDS and new.day and all(one.day and one.day < new.day for one in rivals)
    if not (new.change in (Change.STARTS, Change.CORRECTS) or is_dated) or (new.intent is Intent.NEWS and is_dated):
        return []
    if new.attribute is Attribute.DIET:
        now = set(diets_in(new.value or new.words)) & _RIVAL_DIETS
        eats = families_of(new.value) if {"eat", "back"} & detail_words(new.words) and not shuns(new) else ()
        now |= {"pescatarian"} if "fish" in eats else set()
        eats_meat = "meat" in eats
        again = [one for one in rivals if shuns(one) and not shuns(new) and same_thing(new.value, one.value)]
        return again + [one for one in rivals if (now or eats_meat) and set(diets_in(one.value)) & _RIVAL_DIETS - now]
    if new.attribute not in ONE_AT_A_TIME or not new.value or lexicon("statements.besides").labels(new.words):
        return []
    rivals = [one for one in rivals if one.value and not (covers(one.words, new.value) or covers(new.words, one.value))]
    if new.change is Change.STARTS and not lexicon("statements.starting").labels(new.words):
        return []
    if _MOVES_A_THING.search(new.words) or (new.attribute is Attribute.EMPLOYER and may_be_no_job(new)):
        return []
    if new.attribute is Attribute.HOME and not (is_dated or new.old or _RESIDING.search(new.words)):
        return []  # "is in Spain now" may be a holiday
    if new.attribute is Attribute.HOME:
        # "Moved to a bigger flat" may be in the same town.
        return rivals if _is_a_place(new.value) else [one for one in rivals if not _is_a_place(one.value)]
    main = [one for one in rivals if not lexicon("statements.besides").labels(one.words)]
    return (
        main
        if len({one.line for one in main}) == 1 or new.attribute not in _WORK or all(one.day for one in main)
        else []
    )


def may_be_no_job(new: Statement) -> bool:
    """ "Joined a gym", "moved to the Dublin office"."""
    said = new.value.split() or [""]
    is_a_club = not word_set("statements.clubs").isdisjoint(words_of(new.words))
    is_no_name = is_a_club or (said[0] in ("a", "an", "the") and said[-1].islower())
    return is_no_name and not (new.old or _WORKING.search(new.words))


def _is_a_place(value: str) -> bool:
    return any(word.istitle() for word in value.split()) or _NO_PLACE.isdisjoint(words_of(value)[:1])


def shuns(diet: Statement) -> bool:
    """Whether a line about a food says that they do without it."""
    words = words_of(diet.words)
    return not word_set("things.negations").isdisjoint(words) or bool(lexicon("statements.shunning").labels(diet.words))


def _is_taken_up_again(new: Statement, other: Statement) -> bool:
    is_again = new.change is Change.STARTS and "again" in words_of(new.words) and are_alike(new, other)
    taken_up = _substance(new.value) if is_again and not shuns(new) else None
    return bool(taken_up) and shuns(other) and _substance(other.words) == taken_up


def _is_of_it(new: Statement, other: Statement) -> bool:
    value = other.old or other.value
    if other.change is Change.POSSIBLE and new.change is not Change.STARTS:
        return False
    return bool(value) and other.attribute is new.attribute and same_thing(value, new.value)


def _of_the_dead(new: Statement, standing: list[Statement]) -> list[Statement]:
    """A death ends a marriage or the keeping of a pet. A father stays a father."""
    own = [one for one in standing if one.is_own and one.holds]
    if kind_of(new.about) in group("couple"):
        return [one for one in own if any(is_couple(tie) and OWNER not in tie for tie in one.ties)]
    if wed := [one for one in own if any(is_couple(tie) and other_end(tie) == new.named for tie in one.ties)]:
        return wed
    pets = [one for one in own if one.attribute is Attribute.PET]
    return _one_pet(new, [one for one in pets if implies(one.words, new.named or new.about)])
