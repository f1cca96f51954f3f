"""A person's job, home, allergies and the like, and the briefing that sums them up."""

from notes_connector.core.messages import Reply
from notes_connector.core.plans import Topic
from notes_connector.memory.profile import Fact
from notes_connector.recall.answers import evidence
from notes_connector.recall.answers.allergies import allergies_of
from notes_connector.recall.answers.inquiry import Asking, Subject, answered, unknown
from notes_connector.recall.answers.lists import varied
from notes_connector.recall.answers.property_answers import next_birthday, property_of
from notes_connector.recall.answers.sentences import detail, some_of
from notes_connector.recall.index.terms import terms_of
from notes_connector.recall.search.query import is_framing
from notes_connector.text.lexicon import entry, lexicon, split, word_set
from notes_connector.text.words import words_of

MOST_LINES = 6
BRIEFED_LINES = 2
BRIEFED_LIKES = 4
_FILLERS = frozenset({"company", "firm", "place", "city", "town", "country", "food", "foods", "these", "days"})


def aspect_asked(asking: Asking, subject: Subject) -> str | None:
    """ "work", for a question that asks for the person's job and for nothing more."""
    said = words_of(asking.question or asking.plan.item or "")
    hits = list(lexicon("recall/questions.aspects").find(said))
    names = words_of(" ".join((subject.person.name, *subject.person.aliases))) if subject.person else ()
    rest = [
        word
        for at, word in enumerate(said)
        if not any(hit.start <= at < hit.end for hit in hits)
        and not {word, word.removesuffix("s")} & {*names, *_FILLERS}
    ]
    if not word_set("recall/questions.not_now").isdisjoint(rest) or not all(map(is_framing, terms_of(" ".join(rest)))):
        return None
    if hits:
        return hits[0].label if not {"who", "time", "with"} & {*rest} else None
    return "work" if said[-1:] == ("do",) and "what" in said else None


def tell_aspect(subject: Subject, aspect: str) -> Reply:
    if aspect in ("allergy", "diet"):
        lines = {allergy.fact: allergy.sentence for allergy in allergies_of(subject)}
    else:
        lines = {}
    for fact in _of_aspect(subject, aspect) if aspect != "allergy" else ():
        lines.setdefault(fact, detail(subject, fact.text))
    keys = split(entry("recall/questions.properties").get(aspect, "")) if aspect != "allergy" else []
    fields = dict.fromkeys(field for key in keys if (field := property_of(subject, key)))
    fields = {field: None for field in fields if not any(fact.line == field.line for fact in lines)}
    if not lines and not fields:
        return unknown(f"{subject.whose} note doesn't say")
    values = [f"{subject.whose} {field.name.lower()} is {some_of(field.values)}" for field in fields]
    return answered(
        [*list(lines.values())[-MOST_LINES:], *values], [*map(subject.cite, lines), *map(subject.cite, fields)]
    )


def tell_topic(subject: Subject, topic: Topic) -> Reply:
    facts = evidence.current(subject.facts(topic))
    if not facts:
        return unknown(f"{subject.whose} note doesn't say")
    return answered([f"{subject.whose} note says: {some_of(fact.text for fact in facts)}"], map(subject.cite, facts))


def brief(asking: Asking, subject: Subject) -> Reply:
    """Who they are to you, their allergies, their next birthday, then some likes."""
    allergies = allergies_of(subject)
    details = [fact for fact in evidence.current(subject.facts(Topic.DETAIL)) if "::" not in fact.raw]
    details = [fact for fact in details if fact not in (one.fact for one in allergies) and fact.text[:1] not in '#"“']
    ties = sorted([*subject.facts(Topic.RELATIONSHIP), *details], key=_how_telling)[:BRIEFED_LINES]
    sentences, sources = [], []
    if role := property_of(subject, "relationship") or property_of(subject, "relation"):
        sentences.append(f"{subject.name}: {some_of(role.values)}")
        sources.append(subject.cite(role))
    sentences += [*(detail(subject, fact.text) for fact in ties), *(allergy.sentence for allergy in allergies)]
    sources += map(subject.cite, [*ties, *(allergy.fact for allergy in allergies)])
    if coming := next_birthday(asking, subject):
        sentences.append(f"{subject.whose} next birthday is on {coming.spoken(asking)}")
        sources.append(subject.cite(coming.field))
    if likes := varied(subject.facts(Topic.LIKE), BRIEFED_LIKES):
        sentences.append(f"{subject.does('like')} {some_of(fact.item for fact in likes)}")
        sources += map(subject.cite, likes)
    return answered(sentences, sources) if sentences else unknown(f"{subject.whose} note has nothing to tell yet")


def _how_telling(fact: Fact) -> int:
    """Lowest for a line that says who they are to the owner."""
    said = words_of(fact.text)
    if {"my", "our"} & {*said[:4]} or said[:1] == ("met",):
        return 0 if {"my", "our"} & {*said[:3]} else 1
    return 2 if len(fact.location) < 2 and not fact.alone else 3 if fact.topic is Topic.RELATIONSHIP else 4


def _of_aspect(subject: Subject, aspect: str) -> list[Fact]:
    facts = evidence.current(subject.facts(Topic.DETAIL, Topic.RELATIONSHIP))
    name = subject.person.first_name if subject.person else ""
    if aspect in entry("recall/questions.openings"):
        return [
            one for one in facts if aspect in one.aspects or evidence.opening_of(one.text.removeprefix(name)) == aspect
        ]
    if aspect == "pets":
        return [one for one in facts if aspect in one.aspects or _has_pet(one, name)]
    signs = lexicon("headings.aspect_signs")
    own = [fact for fact in facts if not evidence.is_about_someone_else(fact.text)]
    return [fact for fact in own if aspect in fact.aspects or aspect in signs.labels(fact.text)]


def _has_pet(fact: Fact, name: str) -> bool:
    return evidence.bearing("has a pet", fact, words_of(name)) is evidence.Bearing.CONFIRMS
