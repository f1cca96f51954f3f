"""Finds the one bullet that is to go. Short of a plain match, it asks."""

from collections.abc import Sequence

from notes_connector.core.messages import Status
from notes_connector.core.plans import RemovePlan, TickPlan, Topic
from notes_connector.core.proposal_forms import doing, saying
from notes_connector.core.proposals import Choice, Proposal, Question, Route
from notes_connector.memory.profile import Fact
from notes_connector.memory.resolver import MOST_CHOICES
from notes_connector.memory.scene import Subject
from notes_connector.memory.sections import SIDES, opposite
from notes_connector.remember.errands import Errand
from notes_connector.remember.places import named_section
from notes_connector.text.things import Match, compare, covers, is_negated, same_detail

BulletPlan = RemovePlan | TickPlan


def forget(errand: Errand, subject: Subject) -> Proposal:
    if errand.property:
        return saying(
            Status.UNKNOWN, f"I can change a property but not remove one. Edit {subject.name}'s note for that."
        )
    if not errand.item:
        return saying(Status.UNKNOWN, f"Tell me which line of {subject.name}'s note to remove.")
    facts = list(subject.profile.facts) if subject.file else []
    if errand.heading and (location := named_section(subject.profile, errand.heading, errand.topic)):
        facts = [fact for fact in facts if fact.location[: len(location)] == location]
    plain, likely = matching(errand.item, facts)
    if errand.topic in SIDES:
        # To forget that she likes olives is not to forget that she hates them, or is allergic to them.
        likely += [fact for fact in plain if fact.topic not in (errand.topic, Topic.GIFT)]
        plain = [fact for fact in plain if fact.topic is errand.topic] or [f for f in plain if f.topic is Topic.GIFT]
        likely = [fact for fact in likely if fact.topic is not opposite(errand.topic)] or likely
    elif errand.topic:
        plain = [fact for fact in plain if fact.topic is errand.topic] or plain
    if shared := next((fact for fact in plain if not fact.alone), None):
        return saying(Status.UNKNOWN, f"That is part of “{shared.text}” in {subject.name}'s note, so I left it to you.")

    def removing(found: Sequence[Fact]) -> list[BulletPlan]:
        alone = (fact for fact in found if fact.alone)
        return [RemovePlan(person=subject.name, file=subject.file, location=f.location, item=f.text) for f in alone]

    return one_of(removing(plain), removing(likely), f"I can't find “{errand.item}” in {subject.name}'s note.")


def matching(said: str, facts: Sequence[Fact]) -> tuple[list[Fact], list[Fact]]:
    """The facts that plainly are what was said, and those that may be."""
    matches = [(fact, compare(said, fact.item)) for fact in facts]
    same = [fact for fact, match in matches if match is Match.SAME or same_detail(said, fact.statement)]
    plain = same or [fact for fact, match in matches if match is Match.QUALIFIED]
    covering = [fact for fact in facts if covers(fact.statement, said)]
    # A detail is known by a part of its wording, but a part of a thing's name is another thing.
    statements = [fact for fact in covering if fact.topic not in SIDES and is_negated(fact.text) >= is_negated(said)]
    near = [fact for fact, match in matches if match is not Match.OTHER]
    return plain or statements, list(dict.fromkeys(near + covering))


def one_of(plain: Sequence[BulletPlan], likely: Sequence[BulletPlan], otherwise: str) -> Proposal:
    if len(plain) == 1:
        return doing(plain[0])
    offered = (plain or likely)[:MOST_CHOICES]
    if not offered:
        return Proposal(Route.MEMORY, reply=saying(Status.UNKNOWN, otherwise).reply, sure=False)
    verb = "Tick off" if isinstance(offered[0], TickPlan) else "Remove"
    labels = [f"{plan.item} ({' > '.join(plan.location[-2:]) or plan.file})" for plan in offered]
    choices = [Choice(label=label, plans=(plan.to_json(),)) for label, plan in zip(labels, offered, strict=True)]
    if len(offered) == 1:
        choices = [choices[0].model_copy(update={"label": "Yes"}), Choice(label="No")]
    question = Question(text=f"{verb} {' or '.join(labels)}?", choices=tuple(choices), context={"about": "bullet"})
    return Proposal(Route.MEMORY, question=question, sure=False)
