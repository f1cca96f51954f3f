"""Yes-or-no questions about one person. A verdict needs a line that says so; what is merely near gets none."""

from dataclasses import dataclass, field

from notes_connector.core.descriptions import under
from notes_connector.core.messages import Reply
from notes_connector.core.plans import Topic
from notes_connector.memory.profile import Fact
from notes_connector.memory.sections import SIDES
from notes_connector.recall.answers import allergies, evidence, tastes
from notes_connector.recall.answers.evidence import Bearing
from notes_connector.recall.answers.inquiry import Asking, Subject, Verdict, answered, unknown
from notes_connector.recall.answers.sentences import VERBS, detail, shortened, taste
from notes_connector.text.lexicon import lexicon, word_set
from notes_connector.text.things import Match, compare, covers, is_negated
from notes_connector.text.words import Spans, words_of

_WANTED = (Match.SAME, Match.QUALIFIED, Match.NARROWER)
_EATING = frozenset({"eat", "eats", "drink", "drinks"})


@dataclass
class Finding:
    """What one person's note says of a claim."""

    verdict: Verdict | None = None
    lines: list[tuple[Fact, str]] = field(default_factory=list)  # each with its wording
    settled: bool = False  # the lines answer the question, though perhaps with no verdict

    def add(self, fact: Fact, sentence: str) -> None:
        if fact not in (noted for noted, _ in self.lines):
            self.lines.append((fact, sentence))


def whether(asking: Asking, subject: Subject) -> Reply:
    finding = find(asking, subject)
    sentences = [sentence for _, sentence in finding.lines]
    sources = [subject.cite(fact) for fact, _ in finding.lines]
    if finding.verdict:
        return answered([finding.verdict, *sentences], sources, finding.verdict)
    if finding.settled:
        return answered(sentences, sources)
    plan = asking.plan
    doubt = f" whether {subject.does(VERBS[plan.topic])} {plan.item}" if plan.topic in VERBS else ""
    return unknown(f"your notes don't say{doubt}", *sentences[:2], sources=sources)


def find(asking: Asking, subject: Subject) -> Finding:
    topic, item = asking.plan.topic, asking.plan.item or ""
    if topic is Topic.GIFT:
        wanted = [fact for fact in subject.facts(topic) if compare(item, fact.item) in _WANTED and not fact.checked]
        lines = [(fact, f"{subject.whose} gift ideas have {fact.item}") for fact in wanted]
        return Finding("yes" if wanted else None, lines)
    if topic in SIDES:
        return _of_taste(asking, subject, topic, _in_full(item, asking, subject))
    return _of_allergy(subject, item) if allergies.names_an_allergy(item) else _of_habit(asking, subject, item)


def _of_habit(asking: Asking, subject: Subject, claim: str) -> Finding:
    """A detail; but whether she eats olives or listens to jazz may be told by her tastes instead."""
    said = f" {_flat(asking.question)} "
    claim = next((f"{verb} {claim}" for verb in sorted(_EATING) if f" {verb} {_flat(claim)} " in said), claim)
    finding, spans = _of_detail(subject, claim), Spans(claim)
    verb = next(lexicon("recall/questions.enjoying").find(spans.words[:4]), None)
    if finding.verdict is None and verb and (spans.words[verb.start] != "have" or _asks_if_safe(asking)):
        by_taste = _of_taste(asking, subject, Topic.DISLIKE if is_negated(claim) else Topic.LIKE, spans.after(verb.end))
        finding = by_taste if by_taste.settled or not finding.lines else finding
    if not finding.lines:
        finding.lines = [(fact, taste(subject, fact)) for fact in subject.facts(*SIDES) if covers(claim, fact.item)]
    return finding


def _flat(text: str) -> str:
    return " ".join(words_of(text))


def _in_full(thing: str, asking: Asking, subject: Subject) -> str:
    """The plan may hold only part of a thing that the question and the note both name: "pineapple on pizza"."""
    noted = (_flat(fact.item) for fact in subject.facts(*SIDES))
    said = [one for one in noted if f" {_flat(thing)} " in f" {one} " and f" {one} " in f" {_flat(asking.question)} "]
    return max([thing, *said], key=lambda one: len(_flat(one)))


def _of_taste(asking: Asking, subject: Subject, side: Topic, thing: str) -> Finding:
    eating = not word_set("recall/questions.consume").isdisjoint(asking.words | {*words_of(asking.plan.item or "")})
    matches = [(fact, tastes.match(thing, fact)) for fact in subject.facts(*SIDES)]
    exact = [fact for fact, found in matches if found in (Match.SAME, Match.QUALIFIED)]
    # Liking the smell of coffee says nothing of drinking it.
    exact = [fact for fact in exact if not tastes.is_only_a_smell(fact, thing)] or ([] if eating else exact)
    exact = [fact for fact in exact if not tastes.is_past(fact)] or exact
    finding = Finding(settled=bool(exact))
    for fact in exact or [fact for fact, found in matches if found is not Match.OTHER]:
        finding.add(fact, detail(subject, fact.item) if tastes.is_past(fact) else taste(subject, fact))
    if len({fact.topic for fact in exact}) == 1 and not tastes.is_past(exact[0]):
        finding.verdict = "yes" if exact[0].topic is side else "no"
    elif not exact and (shunned := _shuns(subject, thing, eating=eating)):
        finding = Finding(_against(side) if eating else None, [(shunned, detail(subject, shunned.text))], eating)
    _add_allergies(finding, subject, thing, side, safety=_asks_if_safe(asking) or eating)
    if not finding.lines:
        for fact in subject.facts(Topic.DETAIL, Topic.CONVERSATION, Topic.GIFT):
            if covers(fact.text, thing):
                finding.add(fact, f"the nearest line{under(fact.location[-1:])} is: {shortened(fact.text)}")
    if _asks_if_safe(asking) and finding.verdict == "no" and exact and len(finding.lines) == len(exact):
        finding.verdict = None  # not liking a thing doesn't make it unsafe
    return finding


def _add_allergies(finding: Finding, subject: Subject, thing: str, side: Topic, *, safety: bool) -> None:
    for allergy in allergies.allergies_of(subject):
        if allergy.bears_on(thing):
            finding.add(allergy.fact, allergy.sentence)
            finding.settled |= allergy.is_like(thing)
            if safety:
                finding.verdict = _against(side) if allergy.is_to(thing) else None


def _shuns(subject: Subject, thing: str, *, eating: bool) -> Fact | None:
    denials = (_of_detail(subject, f"{verb} {thing}") for verb in ("eats", "drinks"))
    denied = next((finding.lines[0][0] for finding in denials if finding.verdict == "no"), None)
    return denied or allergies.diet_against(subject, thing)


def _of_allergy(subject: Subject, claim: str) -> Finding:
    thing = allergies.allergen_in(claim)
    anything = thing in ("", "anything", "something", "food", "foods")
    known = allergies.allergies_of(subject)
    exact = [allergy for allergy in known if anything or allergy.is_to(thing)]
    if found := exact or [allergy for allergy in known if allergy.is_like(thing)]:
        verdict: Verdict = "no" if is_negated(claim) else "yes"
        return Finding(verdict if exact else None, [(one.fact, one.sentence) for one in found], settled=True)
    stated = _of_detail(subject, claim)
    # Only a denial is left to find, and "not allergic to nuts" doesn't deny having allergies.
    denies = stated.verdict == ("yes" if is_negated(claim) else "no") and not anything
    near = [(allergy.fact, allergy.sentence) for allergy in known if allergy.bears_on(thing)]
    return stated if denies else Finding(lines=near or stated.lines)


def _of_detail(subject: Subject, claim: str) -> Finding:
    facts = subject.facts(Topic.DETAIL, Topic.RELATIONSHIP)
    name = words_of(subject.person.name) if subject.person else ()
    standing = evidence.current(facts)
    finding = Finding()
    for fact in reversed(facts):  # a later line is the newer
        found = evidence.bearing(claim, fact, name)
        if found is Bearing.NONE:
            continue
        if fact not in standing:
            newer = [one for one in standing if evidence.opening_of(one.text) == evidence.opening_of(fact.text)][-1]
            lines = [(newer, detail(subject, newer.text)), (fact, f"an older line says: {fact.text}")]
            return Finding(None, lines, settled=True)
        if found is not Bearing.MENTIONS and "allergy" not in fact.aspects and fact.checked is None:
            return Finding("yes" if found is Bearing.CONFIRMS else "no", [(fact, detail(subject, fact.text))], True)
        finding.add(fact, detail(subject, fact.text))
    return finding


def _asks_if_safe(asking: Asking) -> bool:
    said = words_of(asking.question)
    return any(
        word in word_set("recall/questions.able") and said[at + 1 : at + 2] != ("you",) for at, word in enumerate(said)
    )


def _against(side: Topic) -> Verdict:
    return "no" if side is Topic.LIKE else "yes"
