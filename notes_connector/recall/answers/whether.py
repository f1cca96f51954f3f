"""Yes-or-no questions about one person. A verdict needs a line that says so; what is merely near gets none."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from notes_connector.core.messages import Reply
from notes_connector.core.regexes import regex
from notes_connector.memory.dossier import Dossier
from notes_connector.memory.food_meanings import allergen_in
from notes_connector.memory.lapses import are_alike, gives, shuns
from notes_connector.memory.restrictions import allergies_of, clashes, restrictions_of
from notes_connector.memory.statement import HAPPENINGS, TASTES, Statement
from notes_connector.memory.ties import group, roles_in
from notes_connector.parse.labels import Attribute, Change, Intent
from notes_connector.recall.answers import tastes
from notes_connector.recall.answers.evidence import Bearing, bearing
from notes_connector.recall.answers.inquiry import Asking, Said, Verdict
from notes_connector.recall.answers.sentences import does, tell, tell_all, tell_ended, whose
from notes_connector.text.foods import diets_in, holds, is_known_food
from notes_connector.text.lexicon import lexicon, word_set
from notes_connector.text.things import Match, compare, covers, implies, same_thing
from notes_connector.text.words import Spans, words_of

_WANTED = (Match.SAME, Match.QUALIFIED, Match.NARROWER)
_ANYTHING = frozenset({"", "anything", "something", "food", "foods", "pet", "pets", "animals", "job", "work"})
_CANNOT_HAVE = regex(r"\b(?:cant|cannot) (?!remember|recall|think)(?:\w+ ){0,3}have\b")
_VERBS = {Attribute.LIKE: "likes", Attribute.DISLIKE: "dislikes"}


@dataclass
class Finding:
    """What one person's note says of a claim."""

    verdict: Verdict | None = None
    said: list[Said] = field(default_factory=list)
    settled: bool = False  # the lines answer the question, though perhaps with no verdict
    once_held: bool = False


def whether(asking: Asking, who: Dossier) -> Reply:
    finding = find(asking, who)
    if asking.change is Change.ENDS and finding.verdict:  # "has he given up"
        finding.verdict = "no" if finding.verdict == "yes" else "yes" if finding.once_held else None
    elif asking.change is Change.PAST and (finding.once_held or finding.verdict == "no"):
        is_never = any(one.statement and "never" in words_of(one.statement.words) for one in finding.said)
        finding.verdict = "yes" if finding.once_held else "no" if is_never else None  # today says nothing of before
        finding.settled = True
    said = [*finding.said, *(tell_all(who, allergies_of(who)) if _is_about_food(asking, finding) else ())]
    if finding.verdict or finding.settled:
        return asking.answer(*said, verdict=finding.verdict)
    verb = asking.item and _VERBS.get(asking.attribute)
    doubt = f" whether {does(who, f'{verb} {asking.item}')}" if verb and not asks_of_eating(asking) else ""
    return asking.unknown(f"your notes don't say{doubt}", *said[:6])


def find(asking: Asking, who: Dossier) -> Finding:
    attribute, item = asking.attribute, asking.item
    if attribute is Attribute.ALLERGY or _names_an_allergy(item):
        return _of_allergy(who, allergen_in(item) or ("gluten" if {"coeliac", "celiac"} & asking.words else ""))
    if food := _food_asked(asking):
        return of_eating(who, food, is_safety=asks_if_safe(asking))
    if attribute in TASTES:
        return _of_taste(who, attribute, _in_full(item, asking, who))
    if attribute is Attribute.WISH:
        wanted = [one for one in who.now(attribute) if compare(item, one.value) in _WANTED]
        said = [Said(f"{whose(who)} gift ideas have {one.value}", who.file, one) for one in wanted]
        return Finding("yes", said) if wanted else _of_taste(who, Attribute.LIKE, item)
    finding = _of_value(asking, who) if attribute is not Attribute.NONE else Finding()
    if not (finding.verdict or finding.settled) and item:
        # The line may have been read as another attribute, or as none.
        by_words = _of_words(who, item if attribute is Attribute.NONE else predicate_of(asking, who))
        is_planned = asking.change is Change.POSSIBLE or not any(
            one.statement and not one.statement.holds for one in finding.said
        )
        finding = by_words if (by_words.verdict and is_planned) or not finding.said else finding
    spans = Spans(item)
    verb = next(lexicon("recall/questions.enjoying").find(spans.words[:2]), None)
    if not (finding.verdict or finding.said) and (verb or attribute is Attribute.HABIT) and "have" not in asking.words:
        finding = _of_taste(who, Attribute.LIKE, spans.after(verb.end) if verb else item)
    return finding


def predicate_of(asking: Asking, who: Dossier) -> str:
    """ "keep bees", of "does Olga still keep bees"."""
    if asking.plan.attribute is None and asking.plan.item:
        return asking.plan.item
    said, first = words_of(asking.question), words_of(asking.item)[:1]
    idle = word_set("recall/questions.framing") | word_set("recall/claims.idle") | set(words_of(who.name))
    before = said[: said.index(first[0])][-2:] if first and first[0] in said else ()
    return " ".join([*(word for word in before if word not in idle), asking.item])


def asks_if_safe(asking: Asking) -> bool:
    said = words_of(asking.question)
    able = word_set("recall/questions.able")
    return any(
        word in able and said[at + 1 : at + 2] != ("you",) and word != "ok" * (not at) for at, word in enumerate(said)
    )


def asks_of_eating(asking: Asking) -> bool:
    is_barred = bool(_CANNOT_HAVE.search(" ".join(words_of(asking.question))))
    return is_barred or not word_set("recall/questions.consume").isdisjoint(asking.words | {*words_of(asking.item)[:1]})


def _food_asked(asking: Asking) -> str:
    """What "does she eat", "can he have" or "does he drink" asks about."""
    if diets_in(asking.item) and len(words_of(asking.item)) == 1:
        return ""
    is_having = asks_if_safe(asking) and ("have" in asking.words or is_known_food(asking.item))
    is_taste = asking.attribute in TASTES and lexicon("statements.tastes").labels(asking.question)
    if not (asks_of_eating(asking) or is_having) or is_taste:
        return ""
    spans = Spans(asking.item)
    food = spans.after(1) if spans.words[:1] and spans.words[0] in word_set("recall/questions.consume") else asking.item
    return food or ("alcohol" if {"drink", "drinks"} & {*asking.words, *spans.words} else "")


def _is_about_food(asking: Asking, finding: Finding) -> bool:
    if asking.attribute is Attribute.ALLERGY:
        return finding.verdict != "yes"
    is_listed = any(one.statement and one.statement.category == "food" for one in finding.said)
    is_taste = asking.attribute in (*TASTES, Attribute.NONE, Attribute.WISH) and (
        is_listed or is_known_food(asking.item)
    )
    return bool(is_taste or _food_asked(asking) or asking.attribute is Attribute.DIET)


def _names_an_allergy(text: str) -> bool:
    return not word_set("statements.allergy_signs").isdisjoint(words_of(text))


def _in_full(thing: str, asking: Asking, who: Dossier) -> str:
    """The plan may hold only part of a thing that the question and the note both name: "pineapple on pizza"."""
    part, question = f" {' '.join(words_of(thing))} ", f" {' '.join(words_of(asking.question))} "
    noted = (f" {' '.join(words_of(one.value))} " for one in who.own(*TASTES))
    return max([thing, *(one.strip() for one in noted if part in one and one in question)], key=len)


def _weighed(who: Dossier, about_it: Iterable[Statement], *, of_a_plan: bool = False) -> Finding:
    """The verdict of some statements that are all about the thing asked."""
    lines = list(about_it)
    standing = [one for one in lines if one.holds and not one.hedged]
    denials = [one for one in lines if one.is_denial and not one.hedged]
    past = [one for one in lines if one.is_past]
    planned = [one for one in lines if not one.ended and (one.change is Change.POSSIBLE or one.hedged)]
    once_held = bool(past) or any(one.change is Change.ENDS for one in denials)
    if standing and denials and max(one.line for one in denials) > max(one.line for one in standing):
        return Finding(None, tell_all(who, [*denials, *standing]), settled=True)
    if standing or (of_a_plan and planned):
        return Finding("yes", tell_all(who, [*standing, *planned]), settled=True)
    if denials or past:
        said = tell_all(who, denials) or [part for one in past[-1:] for part in tell_ended(who, one)]
        return Finding("no", [*said, *(tell_all(who, past[-1:]) if not denials else ())], True, once_held)
    called_off = [one for one in lines if one.ended and one.change is Change.POSSIBLE]
    return Finding("no" if of_a_plan and called_off else None, tell_all(who, planned or called_off))


def _of_taste(who: Dossier, side: Attribute, thing: str, *, eating: bool = False) -> Finding:
    matches = [(one, tastes.match(thing, one._replace(value=one.value or one.old))) for one in who.own(*TASTES)]
    exact = [one for one, found in matches if found in (Match.SAME, Match.QUALIFIED)]
    # Liking the smell of coffee says nothing of drinking it.
    exact = [one for one in exact if not tastes.is_only_a_smell(one, thing)] or ([] if eating else exact)
    standing = [one for one in exact if one.holds]
    sides = {one.attribute for one in standing}
    if standing:
        verdict: Verdict | None = None if len(sides) > 1 else "yes" if side in sides else "no"
        finding = Finding(verdict, tell_all(who, standing), True, any(one.is_past for one in exact))
    elif exact:
        finding = _weighed(who, [one for one in exact if one.attribute is side])
        finding.said, finding.settled = finding.said or tell_all(who, exact), True
    else:
        near = [one for one, found in matches if found is not Match.OTHER and one.holds]
        others = [one for one in who.statements if one.attribute not in TASTES and covers(one.words, thing)]
        finding = Finding(said=tell_all(who, near or [one for one in others if not one.ended][:2]))
    for clash in clashes(thing, who):
        finding.said.append(tell(who, clash.statement))
        finding.settled |= clash.statement.attribute is Attribute.ALLERGY
    return finding


def of_eating(who: Dossier, food: str, *, is_safety: bool) -> Finding:
    against = clashes(food, who)
    if barring := [clash for clash in against if clash.content and clash.statement.change is not Change.POSSIBLE]:
        said = tell_all(who, [clash.statement for clash in barring])
        usual = [clash.content.name for clash in barring if clash.content and not clash.content.is_sure]
        why = [Said(f"{food} usually has {usual[0]} in it")] if len(usual) == len(barring) else []
        return Finding("no", [*said, *why], settled=True)
    finding = _of_taste(who, Attribute.LIKE, food, eating=True)
    if not finding.verdict:
        habits = [one for one in who.own(Attribute.HABIT, Attribute.DIET) if _is_of_food(one, food)]
        finding = _weighed(who, habits) if habits else finding
    # Not liking a thing doesn't make it unsafe, and liking it doesn't make it safe.
    if against or (is_safety and finding.verdict == "no"):
        finding.verdict = None
    finding.said += tell_all(who, restrictions_of(who))
    return finding


def _is_of_food(one: Statement, food: str) -> bool:
    is_eaten = not word_set("recall/questions.consume").isdisjoint(words_of(one.words)) or not one.holds
    named = " ".join(
        word for word in words_of(one.value or one.old) if word not in word_set("recall/questions.consume")
    )
    named = named or ("alcohol" if "drink" in one.words.lower() else "")
    return (
        is_eaten
        and not (one.attribute is Attribute.DIET and one.holds and shuns(one))
        and bool(covers(named, food) or holds(named, food))
    )


def _of_allergy(who: Dossier, thing: str) -> Finding:
    lines = who.own(Attribute.ALLERGY)
    if thing in _ANYTHING:
        denials = [one for one in lines if one.is_denial and (one.value or one.old) in _ANYTHING]
        return _weighed(who, allergies_of(who) or denials)

    def is_to_it(one: Statement) -> bool:
        value = one.value or one.old
        return same_thing(thing, value) or bool(one.holds and (content := holds(thing, value)) and content.is_sure)

    finding = _weighed(who, filter(is_to_it, lines))
    corrected = [one for one in lines if one.holds and one.old and same_thing(thing, one.old)]
    if corrected and finding.verdict != "yes":
        return Finding("no", tell_all(who, corrected), settled=True)
    akin = [clash.statement for clash in clashes(thing, who) if clash.statement.attribute is Attribute.ALLERGY]
    return finding if finding.verdict or not akin else Finding(said=tell_all(who, akin), settled=True)


def _of_value(asking: Asking, who: Dossier) -> Finding:
    """A job, a home, a pet, a diet, a habit."""
    attribute, item = asking.attribute, asking.item
    claim = Statement(attribute, item, item)
    alike = [one for one in who.own() if one.attribute is not Attribute.NONE and are_alike(claim, one)]

    def is_about_it(one: Statement) -> bool:
        if " ".join(words_of(item)[-1:]) in _ANYTHING and len(words_of(item)) <= 2:
            return one.attribute is attribute or {attribute, one.attribute} == {Attribute.JOB, Attribute.EMPLOYER}
        if attribute is Attribute.DIET and (diets := diets_in(item)):
            return _is_on_diet(one, diets[0])
        named = one.value or one.old or (one.words if one.change is Change.ENDS else "")
        if one.attribute is Attribute.PET and "one" in words_of(one.words) and not one.holds:
            return False  # "one of her cats died"
        return gives(one._replace(value=named), item, claim) and _is_just_so(one, item)

    finding = _weighed(who, filter(is_about_it, alike), of_a_plan=asking.change is Change.POSSIBLE)
    left = [one for one in alike if one.holds and one.old and covers(one.old, item) and not covers(one.value, item)]
    if left:
        return Finding("no", tell_all(who, left), settled=True, once_held=left[0].change is not Change.CORRECTS)
    if not finding.said and attribute in (Attribute.HOME, Attribute.EMPLOYER, Attribute.JOB, Attribute.ORIGIN):
        others = who.now(attribute)
        has_moved = attribute is Attribute.HOME and any(one.change is Change.STARTS for one in others)
        return Finding(None, tell_all(who, others), settled=has_moved)
    return finding


def _is_on_diet(one: Statement, diet: str) -> bool:
    """A vegan is a vegetarian, but to be no vegan is not to be no vegetarian."""
    own = diets_in(one.value or one.old or one.words)
    return diet in own or (diet == "vegetarian" and "vegan" in own and one.holds)


def _is_just_so(one: Statement, item: str) -> bool:
    """ "Near Porto" isn't in it, and "doesn't drive at night" is no denial of driving."""
    said, asked = set(words_of(one.words)), set(words_of(item))
    if one.attribute is Attribute.HOME and (said - asked) & {"near", "outside"}:
        return False
    if (
        one.attribute is Attribute.JOB
        and one.change is Change.HOLDS
        and one.words != one.value
        and said.isdisjoint(("as", "is"))
    ):
        return bearing(item, one.words) is not Bearing.MENTIONS  # "sees a therapist"
    before = one.words.lower().partition(item.lower())[0]
    if one.is_own and (
        any(role.kind in group("family") for role in roles_in(before)) or "learning" in words_of(before)
    ):
        return one.attribute is Attribute.STUDY
    if one.change is Change.DENIES and one.attribute in (Attribute.HABIT, Attribute.DIET):
        return bearing(item, one.words) is Bearing.DENIES or (
            same_thing(item, one.value) and one.words.lower().rstrip(".").endswith(one.value.lower())
        )
    return True


def _of_words(who: Dossier, claim: str) -> Finding:
    name = words_of(who.name)
    lines = [
        (one, bearing(claim, one.words, name))
        for one in who.own()
        if not (one.attribute is Attribute.ALLERGY and one.key)
    ]
    lines = [(one, found) for one, found in lines if found is not Bearing.NONE and one.attribute not in TASTES]
    outright = []
    for one, found in lines:
        is_over = one.change in (Change.ENDS, Change.PAST) and implies(one.old or one.value or one.words, claim)
        if found is Bearing.CONFIRMS and one.attribute not in (Attribute.WISH, *HAPPENINGS):
            is_a_late_pet = one.attribute is Attribute.PET and one.change is Change.PAST
            outright.append(
                one if is_a_late_pet or one.change is Change.POSSIBLE else one._replace(change=Change.HOLDS)
            )
        elif found is Bearing.DENIES or (is_over and one.intent is Intent.FACT):
            outright.append(one._replace(change=one.change if is_over else Change.DENIES))
    # "Sold her Volvo" casts doubt on "drives a Volvo".
    outright += [one for one in who.own() if outright and one.is_denial and one.old and covers(claim, one.old)]
    finding = _weighed(who, dict.fromkeys(outright), of_a_plan=True)
    relatives = [one for one in who.statements if not (one.is_own or who.host) and implies(one.words, claim)]
    mentions = [*(one for one, _ in lines if not one.ended), *relatives]
    return finding if finding.said else Finding(said=tell_all(who, mentions[-2:]))
