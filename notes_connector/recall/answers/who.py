"""Everyone of whom something is true, named or counted."""

from datetime import date

from notes_connector.core.messages import Reply
from notes_connector.memory.dossier import Dossier
from notes_connector.memory.restrictions import restrictions_of
from notes_connector.memory.statement import TASTES, Statement
from notes_connector.parse.labels import Attribute, Change
from notes_connector.recall.answers import tastes, whether
from notes_connector.recall.answers.inquiry import MOST_SOURCES, Asking, Said
from notes_connector.recall.answers.sentences import MOST_LISTED, does, name, plural, some_of, tell, tell_all
from notes_connector.recall.answers.whether import Finding
from notes_connector.text.lexicon import lexicon, word_set
from notes_connector.text.things import Match, covers, is_negated
from notes_connector.text.words import words_of

MOST_TOLD = 8  # of more people than this, only the names are given
_VERBS = {Attribute.LIKE: "likes", Attribute.DISLIKE: "dislikes"}
_VALUES = (Attribute.PHONE, Attribute.EMAIL, Attribute.ADDRESS, Attribute.NICKNAME, Attribute.PROPERTY)
_WORK = (Attribute.EMPLOYER, Attribute.JOB)
_CHANGING = {Attribute.HOME: (Attribute.HOME,), **dict.fromkeys(_WORK, _WORK)}
_NO_VALUE = frozenset({"a", "new", "job", "jobs", "house"})
_PEOPLE = frozenset({"people", "person", "persons", "contacts", "notes"})

Findings = list[tuple[Dossier, Finding]]


def who(asking: Asking) -> Reply:
    attribute, item = asking.attribute, asking.item
    if attribute is Attribute.NONE and set(words_of(item)) <= _PEOPLE:
        return _everyone(asking) if asking.counts and asking.words & _PEOPLE else asking.unknown()
    if attribute in TASTES and asking.change is not Change.PAST:
        return _by_taste(asking)
    if set(words_of(item)) <= _NO_VALUE and attribute in _CHANGING and (changes := _changes(asking)):
        return asking.answer(*changes)
    findings = _findings(asking)
    if asking.change in (Change.PAST, Change.ENDS):
        sure = [(one, finding) for one, finding in findings if finding.once_held]
    else:
        denied = asking.change is Change.DENIES or (
            attribute is not Attribute.ALLERGY and _is_asked_in_the_negative(asking)
        )
        sure = [(one, finding) for one, finding in findings if finding.verdict == ("no" if denied else "yes")]
    if attribute is Attribute.ALLERGY:  # a peanut allergy is worth naming, for "nuts"
        sure += [(one, finding) for one, finding in findings if finding.settled and not finding.verdict]
    if sure:
        return asking.answer(*_counted(asking, sure), *_each(sure))
    if over := [(one, finding) for one, finding in findings if finding.once_held]:
        return asking.answer("nobody in your notes does now", *(said for _, found in over[:3] for said in found.said))
    return asking.unknown("your notes don't name anyone like that")


def _changes(asking: Asking) -> list[Said]:
    """ "Who changed jobs", "who has moved": the newest first."""
    is_new = asking.change is Change.STARTS or bool(lexicon("statements.starting").labels(asking.question))
    change = Change.ENDS if asking.change is Change.ENDS else Change.STARTS if is_new else None
    first, last = (asking.period() if asking.plan.when else None) or (date.min, asking.today)
    people = asking.sight.everyone(*_CHANGING[asking.attribute]) if change else []
    found = [(who, one) for who in people for one in who.own() if one.change is change and not one.ended]
    found = [(who, one) for who, one in found if first <= (one.day or date.min) <= last]
    found.sort(key=lambda pair: pair[1].day or date.min, reverse=True)
    return [tell(who, one) for who, one in found[:MOST_TOLD]]


def _findings(asking: Asking) -> Findings:
    attribute, item, sight = asking.attribute, asking.item, asking.sight
    if attribute in _VALUES or attribute in (Attribute.GAVE, Attribute.GOT, Attribute.DEATH):
        people = (
            sight.everyone(attribute, living=False)
            if attribute is not Attribute.PROPERTY
            else sight.everyone_with(item)
        )
        return [(one, Finding("yes", said)) for one in people if (said := tell_all(one, _with_value(asking, one)))]
    is_about_food = attribute is Attribute.DIET or whether.asks_of_eating(asking)
    if attribute is Attribute.ALLERGY or is_about_food:
        people = sight.everyone(*((Attribute.ALLERGY, Attribute.DIET) if is_about_food else (attribute,)))
    else:
        people = []
    if attribute is Attribute.DIET and not item:
        return [(one, Finding("yes", tell_all(one, restrictions_of(one)))) for one in people if restrictions_of(one)]
    if not item or set(words_of(item)) <= {"a", "any", "pet", "pets"}:
        people = people or sight.everyone(attribute)
    elif attribute is not Attribute.ALLERGY:
        listed = {one.file for one in people}
        people += [one for one in sight.everyone_with(_thing_in(item)) if one.file not in listed]
    # Many notes have the same words, and most of those don't answer.
    barren: set[tuple[object, ...]] = set()
    findings = []
    for one in people:
        if (key := tuple((*said[:4], said.ended, said.about) for said in one.statements)) not in barren:
            finding = _telling(whether.find(asking, one), one, asking)
            findings.append((one, finding))
            barren.update([] if finding.said else [key])
    return findings


def _telling(finding: Finding, who: Dossier, asking: Asking) -> Finding:
    """For "whose dog is Rex", the line must have the name too."""
    other = asking.plan.other or ""
    lines = [said.statement for said in finding.said if said.statement]
    return finding if not other or any(covers(one.words, other) for one in lines) else Finding()


def _thing_in(item: str) -> str:
    return " ".join(word for word in words_of(item) if word not in word_set("recall/questions.consume")) or item


def _is_asked_in_the_negative(asking: Asking) -> bool:
    return whether.asks_of_eating(asking) and is_negated(asking.question)


def _with_value(asking: Asking, who: Dossier) -> list[Statement]:
    lines = who.field(asking.plan.property) if asking.plan.property else who.now(asking.attribute)
    digits = "".join(filter(str.isdigit, asking.item))
    if asking.attribute is Attribute.PHONE and digits:
        return [one for one in lines if digits in "".join(filter(str.isdigit, one.value))]
    return [one for one in lines if not asking.item or covers(one.words, asking.item)]


def _by_taste(asking: Asking) -> Reply:
    side, item = asking.attribute, asking.item
    people = asking.sight.everyone_with(item, (*TASTES, Attribute.ALLERGY))
    matches = [(one, [(taste, tastes.match(item, taste)) for taste in one.now(*TASTES)]) for one in people]
    sure, kinds = [], []
    for one, found in matches:
        exact = [(taste, match) for taste, match in found if match in (Match.SAME, Match.QUALIFIED)]
        exact = [pair for pair in exact if not tastes.is_only_a_smell(pair[0], item)] or exact
        if exact and all(taste.attribute is side for taste, _ in exact):
            sure.append((one, *exact[0]))
        elif not exact:
            kinds += [tell(one, taste) for taste, match in found if match is Match.NARROWER and taste.attribute is side]
    if not sure:
        nobody = f"your notes don't name anyone who {_VERBS[side]} {item}"
        return asking.answer(*kinds[:MOST_LISTED]) if kinds else asking.unknown(nobody)
    thing = sure[0][1].value if item.startswith(("a ", "an ")) else item
    names, predicate = some_of(name(one) for one, _, _ in sure), f"{_VERBS[side]} {thing}"
    text = f"{names} {plural(predicate)}" if len(sure) > 1 else does(sure[0][0], predicate)
    if asking.counts:
        text = f"{len(sure)} people {plural(predicate)}: {names}" if len(sure) > 1 else f"one person: {text}"
    remarks = [tell(one, taste) for one, taste, match in sure[:MOST_LISTED] if match is Match.QUALIFIED]
    warnings = [tell(one, allergy) for one, _, _ in sure for allergy in one.now(Attribute.ALLERGY)]
    cited = [Said("", one.file, taste) for one, taste, _ in sure[:MOST_SOURCES]]
    return asking.answer(text, *cited, *remarks, *warnings, *kinds[: max(0, MOST_TOLD - len(sure))])


def _counted(asking: Asking, sure: Findings) -> list[str]:
    if not asking.counts and len(sure) <= MOST_TOLD:
        return []
    count = f"{len(sure)} people" if len(sure) > 1 else "one person"
    return [f"{count}: {some_of(name(one) for one, _ in sure)}"]


def _each(sure: Findings) -> list[Said]:
    firsts = [finding.said[0] for _, finding in sure]
    if len(sure) > MOST_TOLD:
        return [said._replace(text="") for said in firsts[:MOST_SOURCES]]
    same_kind = (
        said
        for (_, finding), first in zip(sure, firsts, strict=True)
        for said in finding.said
        if said.statement and first.statement and said.statement.attribute is first.statement.attribute
    )
    return list(same_kind)


def _everyone(asking: Asking) -> Reply:
    people = [person for person in asking.turn.view.people() if person != asking.sight.speaker]
    return asking.answer(f"you have notes on {len(people)} {'person' if len(people) == 1 else 'people'}")
