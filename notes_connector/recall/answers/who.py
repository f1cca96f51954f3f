"""Everyone of whom something is true."""

from collections.abc import Iterable

from notes_connector.core.messages import Reply
from notes_connector.core.plans import Topic
from notes_connector.recall.answers import allergies, tastes, whether
from notes_connector.recall.answers.inquiry import Asking, Subject, answered, unknown
from notes_connector.recall.answers.property_answers import property_of
from notes_connector.recall.answers.sentences import VERBS, some_of
from notes_connector.text.things import Match, covers, is_negated


def who(asking: Asking, people: Iterable[Subject]) -> Reply:
    plan = asking.plan
    item = plan.item or ""
    if plan.property:
        return _by_property(people, plan.property, item)
    findings = [(subject, whether.find(asking, subject)) for subject in people]
    sure = [(subject, finding) for subject, finding in findings if finding.verdict == "yes"]
    if plan.topic not in VERBS:
        if allergies.names_an_allergy(item) and not is_negated(item):  # a peanut allergy is worth naming, for "nuts"
            sure += [(subject, finding) for subject, finding in findings if finding.settled and not finding.verdict]
        sentences = [finding.lines[0][1] for _, finding in sure]
    elif sure:
        names = some_of(subject.name for subject, _ in sure)
        verb = f"{names} {VERBS[plan.topic]}" if len(sure) > 1 else sure[0][0].does(VERBS[plan.topic])
        thing = sure[0][1].lines[0][0].item if item.startswith(("a ", "an ")) else item
        sentences = [f"{verb} {thing}", *_remarks(item, sure)]
    else:
        sure = _of_one_kind(item, plan.topic, findings)
        sentences = [finding.lines[0][1] for _, finding in sure]
    if not sure:
        return unknown(f"your notes name nobody who {VERBS[plan.topic]}s {item}" if plan.topic in VERBS else "")
    return answered(sentences, [subject.cite(finding.lines[0][0]) for subject, finding in sure])


Findings = list[tuple[Subject, whether.Finding]]


def _remarks(item: str, sure: Findings) -> list[str]:
    """Conditions, as in "but only iced", and allergies."""
    lines = [line for _, finding in sure for line in finding.lines]
    return [text for fact, text in lines if fact.topic not in VERBS or tastes.match(item, fact) is Match.QUALIFIED]


def _of_one_kind(item: str, side: Topic, findings: Findings) -> Findings:
    """Where nobody likes "tea" as such, those who like green tea are what was asked for."""
    return [
        (subject, whether.Finding(lines=[(fact, text)]))
        for subject, finding in findings
        for fact, text in finding.lines
        if fact.topic is side and not finding.verdict and tastes.match(item, fact) is Match.NARROWER
    ]


def _by_property(people: Iterable[Subject], name: str, value: str) -> Reply:
    fields = [(subject, field) for subject in people if (field := property_of(subject, name))]
    found = [(subject, field) for subject, field in fields if covers(" ".join(field.values), value)]
    if not found:
        return unknown()
    sentences = [f"{subject.whose} {field.name.lower()} is {some_of(field.values)}" for subject, field in found]
    return answered(sentences, [subject.cite(field) for subject, field in found])
