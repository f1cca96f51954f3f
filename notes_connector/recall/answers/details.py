"""One attribute of one person: their tastes, job, home, pets, number."""

from itertools import pairwise

from notes_connector.core.messages import Reply
from notes_connector.markdown.inert import item_key
from notes_connector.memory.dossier import Dossier
from notes_connector.memory.lapses import ONE_AT_A_TIME
from notes_connector.memory.restrictions import allergies_of, clashes, restrictions_of
from notes_connector.memory.statement import HAPPENINGS, TASTES, Statement
from notes_connector.parse.labels import Attribute, Change
from notes_connector.recall.answers import tastes
from notes_connector.recall.answers.inquiry import Asking, Said
from notes_connector.recall.answers.meals import listing
from notes_connector.recall.answers.sentences import does, name, some_of, tell, tell_all, tell_ended, whose
from notes_connector.recall.answers.whether import asks_of_eating
from notes_connector.text.lexicon import lexicon, word_set
from notes_connector.text.things import detail_words, implies
from notes_connector.text.words import words_of

MOST_LINES = 6
_ALSO = {
    Attribute.EMPLOYER: (Attribute.JOB,),
    Attribute.JOB: (Attribute.EMPLOYER,),
    Attribute.HOME: (Attribute.ADDRESS,),
    Attribute.HEALTH: (Attribute.ALLERGY,),
}
_UNSAID = {
    Attribute.EMPLOYER: "where {} works",
    Attribute.JOB: "what {} does for a living",
    Attribute.HOME: "where {} lives",
    Attribute.ORIGIN: "where {} is from",
    Attribute.STUDY: "what or where {} studies",
    Attribute.ALLERGY: "that {} has any allergies",
    Attribute.DIET: "that {} has any diet or allergy",
    Attribute.PET: "that {} has any such pet",
}
_SPOKEN_KEYS = {Attribute.PHONE: "phone number", Attribute.NICKNAME: "nickname"}


def tell_tastes(asking: Asking, who: Dossier) -> Reply:
    side, kind = asking.attribute, _kind_asked(asking)
    is_past = asking.change is Change.PAST
    found = tastes.of_kind([one for one in (who.past if is_past else who.now)(side) if one.value], kind)
    said = tell_all(who, found) if is_past else listing(who, f"{side}s", found)
    keys = {item_key(one.value) for one in found}
    is_food = asks_of_eating(asking) or any(tastes.category_of(one) == "food" for one in found)
    is_food |= "food" in lexicon("headings.categories").labels(kind)
    # Someone who asks what not to cook needs to hear of diets too.
    is_menu = side is Attribute.DISLIKE and is_food and bool(kind)
    clashing = [clash.statement for one in found for clash in clashes(one.value, who)]
    warnings = tell_all(who, [*(restrictions_of(who) if is_menu else allergies_of(who) if is_food else ()), *clashing])
    if not found and side is Attribute.LIKE and kind:
        habits = [one for one in who.now(Attribute.HABIT) if implies(one.words, kind) or tastes.is_pastime(kind)]
        said = tell_all(who, habits)
    if said:
        other = Attribute.DISLIKE if side is Attribute.LIKE else Attribute.LIKE
        torn = [one for one in who.now(other) if one.value and item_key(one.value) in keys] if not is_past else []
        both = [Said(f"but {one.text}") if one.text else one for one in listing(who, f"{other}s", torn)]
        return asking.answer(*said, *both, *warnings)
    unsorted = [one for one in who.now(side) if one.value and tastes.category_of(one) == "other"] if kind else []
    if unsorted and not is_past and not lexicon("headings.categories").labels(kind) and len(unsorted) <= MOST_LINES:
        return asking.unknown(f"your notes don't say which {kind}", *listing(who, f"{side}s", unsorted))
    nothing = f"your notes have nothing {'of that kind ' if kind else ''}that {does(who, f'{side}s')}"
    return (asking.answer if is_menu and warnings else asking.unknown)(nothing, *warnings)


def tell_field(asking: Asking, who: Dossier) -> Reply:
    attribute, key = asking.attribute, asking.plan.property
    label = key or _SPOKEN_KEYS.get(attribute, str(attribute))
    if attribute is Attribute.PROPERTY:
        lines = who.field(key) or _with_words(who.now(), key) if key else []
    else:
        lines = (who.past if asking.change is Change.PAST else who.now)(attribute)
        lines += [one for one in who.now() if one.key and implies(one.key, str(attribute)) and one not in lines]
        named = [one for one in lines if asking.words & set(words_of(one.key)) - set(words_of(label)) - {"name"}]
        lines = named or lines
        if attribute is Attribute.NICKNAME and asking.words & {"maiden", "former"}:
            lines = [one for one in lines if "alias" not in one.key.lower()] or _with_words(who.now(), "maiden")
    if not lines:
        homes = tell_all(who, who.now(Attribute.HOME)) if attribute is Attribute.ADDRESS else []
        return asking.unknown(f"your notes don't have {whose(who)} {label}", *homes)
    bare = [one for one in lines if one.key and one.value == one.words and not one.ended]
    said = [tell(who, one) for one in lines if one not in bare]
    for held in dict.fromkeys(one.key for one in bare):
        values = [one for one in bare if one.key == held]
        is_usual = attribute is not Attribute.PROPERTY and lexicon("properties.keys").label(words_of(held)[-1:])
        spoken = label if is_usual and len(values) == len(lines) else held.lower().replace("_", " ")
        said += [Said(f"{whose(who)} {spoken} is {some_of(one.value for one in values)}")]
        said += [Said("", who.file, one) for one in values]
    return asking.answer(*said)


def tell_attribute(asking: Asking, who: Dossier) -> Reply:
    attribute = asking.attribute
    kinds = (attribute, *_ALSO.get(attribute, ()))
    lines = _narrowed(asking, who, who.own(*kinds))
    past = [one for one in lines if one.is_past or (one.change is Change.ENDS and not one.ended)]
    past += [one for one in lines if one.holds and one.old and one.change is Change.STARTS and not past]
    if asking.change is Change.PAST and past:
        return asking.answer(*tell_all(who, [one for one in past if one.is_past] or past))
    standing = _newest_first([one for one in lines if one.holds], attribute)
    if attribute in (Attribute.ALLERGY, Attribute.DIET):
        standing = allergies_of(who) if attribute is Attribute.ALLERGY else restrictions_of(who)
    elif attribute is Attribute.HOME and any(one.attribute is attribute for one in standing):
        standing = [one for one in standing if one.attribute is attribute]
    elif asking.change is Change.PAST and attribute not in (Attribute.STUDY, Attribute.ORIGIN):
        return asking.unknown("your notes don't say what came before", *tell_all(who, standing[:1]))
    elif attribute is Attribute.STUDY and not standing:
        standing = past
    planned = [one for one in lines if one.change is Change.POSSIBLE and not one.ended]
    is_of_a_plan = asking.change is Change.POSSIBLE or bool(asking.words & word_set("statements.hoping"))
    standing = [*planned, *standing] if is_of_a_plan else standing
    most = len(standing) if attribute in (Attribute.ALLERGY, Attribute.DIET) else MOST_LINES
    said = tell_all(who, [*standing[:most], *planned[:1]] if standing else [])
    if attribute is Attribute.HABIT and (liked := _liked(asking, who)):
        said += listing(who, "likes", liked)
    if said:
        return asking.answer(*([tell(who, death)] if (death := who.death) else []), *said)
    denials = tell_all(who, [one for one in lines if one.is_denial])
    if denials and attribute not in (Attribute.HOME, Attribute.EMPLOYER, Attribute.JOB):
        return asking.answer(*denials)
    over = denials or [part for one in past[-1:] for part in tell_ended(who, one)]
    what = _UNSAID.get(attribute, "").format(name(who) if not who.is_speaker else "")
    gap = f"your notes don't say {what}{' now' * bool(over)}" if what and not who.is_speaker else "your notes don't say"
    return asking.unknown(gap, *over, *tell_all(who, planned))


def by_words(asking: Asking, who: Dossier) -> Reply:
    """The standing lines that have every word of substance in the question."""
    lines = _with_words([one for one in who.own() if not one.ended], _substance(asking, who))
    lines = [one for one in lines if one.attribute not in (*TASTES, Attribute.WISH)]
    things = {word for one in lines for word in detail_words(one.words)}
    lines += [one for one in who.own() if words_of(one.words)[:1] == ("sold",) and things & detail_words(one.words)]
    return asking.answer(*tell_all(who, list(dict.fromkeys(lines))[-MOST_LINES:])) if lines else asking.unknown()


def when_changed(asking: Asking, who: Dossier) -> Reply:
    """ "When did she leave Arup", "how long has she been at Tate": by a strike's day, or a stamp's."""
    said = _substance(asking, who).split()
    rest = " ".join(word for word in said if word not in word_set("statements.stopping"))
    is_of_an_end = "when" in asking.words and len(rest.split()) < len(said)
    struck = _with_words([one for one in who.own() if one.ended and one.until], rest) if is_of_an_end else []
    begun = [one for one in who.now(*ONE_AT_A_TIME) if one.day and one.change is Change.STARTS and one.value]
    begun = [one for one in begun if {"how", "long"} <= asking.words and implies(asking.question, one.value)]
    return asking.answer(*tell_all(who, found)) if (found := (struck or begun)[-1:]) else asking.unknown()


def _narrowed(asking: Asking, who: Dossier, lines: list[Statement]) -> list[Statement]:
    """ "What does he drink" asks for one of his habits, and "what is her dog called" for one of her pets."""
    if asking.attribute is Attribute.PET:
        animals = [word for word in asking.words if word not in ("pet", "pets") and implies(word, "pet")]
        return [one for one in lines if not animals or any(implies(one.words, animal) for animal in animals)]
    if asking.attribute is not Attribute.HABIT or tastes.is_pastime(asking.question):
        return lines
    wanted = detail_words(_substance(asking, who))
    lines += [one for one in who.own(Attribute.NONE) if wanted and wanted <= detail_words(one.words)]
    scores = {one: len(wanted & detail_words(one.words)) for one in lines}
    return [
        one for one in lines if not wanted or (scores[one] and scores[one] >= max(scores.values()) - (not one.holds))
    ]


def _liked(asking: Asking, who: Dossier) -> list[Statement]:
    """What she drinks or listens to may be told by her tastes."""
    return tastes.of_kind(who.now(Attribute.LIKE), kind) if (kind := _kind_asked(asking)) else []


def _substance(asking: Asking, who: Dossier) -> str:
    names = set(words_of(f"{who.name} {who.host.name if who.host else ''} {asking.plan.relative or ''}"))
    idle = word_set("recall/questions.framing")
    said = words_of(asking.question or asking.item)
    return " ".join(word for word in said if word not in idle and not {word, word.removesuffix("s")} & names)


def _with_words(lines: list[Statement], words: str) -> list[Statement]:
    return [one for one in lines if one.attribute not in HAPPENINGS and implies(f"{one.key} {one.words}", words)]


def _newest_first(lines: list[Statement], attribute: Attribute) -> list[Statement]:
    return sorted(lines, key=lambda one: (one.attribute is not attribute, one.change is not Change.STARTS))


def _kind_asked(asking: Asking) -> str:
    """The plan's category, with any that the question joins to it, as in "shows and books"."""
    said, kind = words_of(asking.question), asking.plan.category or ""
    named = [" ".join(said[hit.start : hit.end]) for hit in lexicon("headings.categories").find(said)]
    pairs = (f"{one} {link} {other}" for one, other in pairwise(named) for link in ("and", "or"))
    joined = next((pair for pair in pairs if pair in " ".join(said)), None)
    return joined or kind or next(iter(named), "hobbies" if tastes.is_pastime(asking.question) else "")
