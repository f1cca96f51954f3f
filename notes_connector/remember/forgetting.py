"""Finds the one bullet that is to go. Short of a plain match, it asks."""

from collections.abc import Sequence

from notes_connector.core.messages import Status
from notes_connector.core.plans import RemovePlan, Topic
from notes_connector.core.proposal_forms import doing, joined, saying
from notes_connector.core.proposals import Choice, Proposal, Question, Route
from notes_connector.memory.profile import Fact
from notes_connector.memory.resolver import MOST_CHOICES
from notes_connector.memory.scene import Scene, Subject
from notes_connector.memory.sections import SIDES, opposite
from notes_connector.memory.subjects import others_in
from notes_connector.parse.clauses import Clause
from notes_connector.parse.labels import Attribute, Role
from notes_connector.remember import lists
from notes_connector.remember.bullet_text import thing_of
from notes_connector.remember.facts import TOPICS
from notes_connector.remember.heading_choice import named_section
from notes_connector.remember.property_values import PROPERTIES
from notes_connector.text.things import Match, compare, covers, is_negated, same_detail


def forget(clause: Clause, scene: Scene) -> Proposal | None:
    is_of_a_list = clause.all(Role.NOTE, Role.DAILY) or not (
        others_in(clause) or clause.attribute is not Attribute.NONE
    )
    if (
        is_of_a_list
        and (taken := lists.take_off(clause, scene))
        and (taken.plans or taken.question or not clause.people)
    ):
        return taken
    subjects = scene.people(clause)
    if not subjects:
        return lists.take_off(clause, scene)
    topic, heading = TOPICS.get(clause.attribute), clause.first(Role.HEADING)
    return joined(
        saying(Status.UNKNOWN, f"I can change a property but not remove one. Edit {subject.name}'s note for that.")
        if clause.attribute in PROPERTIES
        else remove(thing_of(item), subject, topic, heading)
        for subject in subjects
        for item in clause.items or [""]
    )


def remove(item: str, subject: Subject, topic: Topic | None = None, heading: str | None = None) -> Proposal:
    if not subject.file:
        return saying(Status.UNKNOWN, f"I have no note for {subject.name}.")
    if not item:
        return saying(Status.UNKNOWN, f"Tell me which line of {subject.name}'s note to remove.")
    facts = list(subject.profile.facts)
    if heading and (location := named_section(subject.profile, heading, topic)):
        facts = [fact for fact in facts if fact.location[: len(location)] == location]
    plain, likely = matching(item, facts)
    if topic in SIDES:
        # To forget that she likes olives is not to forget that she hates them, or is allergic to them.
        likely += [fact for fact in plain if fact.topic not in (topic, Topic.GIFT)]
        plain = [fact for fact in plain if fact.topic is topic] or [f for f in plain if f.topic is Topic.GIFT]
        likely = [fact for fact in likely if fact.topic is not opposite(topic)] or likely
    elif topic:
        plain = [fact for fact in plain if fact.topic is topic] or plain
    if shared := next((fact for fact in plain if not fact.alone), None):
        return saying(Status.UNKNOWN, f"That is part of “{shared.text}” in {subject.name}'s note, so I left it to you.")

    def removing(found: Sequence[Fact]) -> list[RemovePlan]:
        alone = (fact for fact in found if fact.alone)
        return [RemovePlan(person=subject.name, file=subject.file, location=f.location, item=f.text) for f in alone]

    return one_of(removing(plain), removing(likely), f"I can't find “{item}” in {subject.name}'s note.")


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


def one_of(plain: Sequence[RemovePlan], likely: Sequence[RemovePlan], otherwise: str) -> Proposal:
    if len(plain) == 1:
        return doing(plain[0])
    offered = (plain or likely)[:MOST_CHOICES]
    if not offered:
        return Proposal(Route.MEMORY, reply=saying(Status.UNKNOWN, otherwise).reply, sure=False)
    labels = [f"{plan.item} ({' > '.join(plan.location[-2:]) or plan.file})" for plan in offered]
    choices = [Choice(label=label, plans=(plan.to_json(),)) for label, plan in zip(labels, offered, strict=True)]
    if len(offered) == 1:
        choices = [choices[0].model_copy(update={"label": "Yes"}), Choice(label="No")]
    question = Question(text=f"Remove {' or '.join(labels)}?", choices=tuple(choices))
    return Proposal(Route.MEMORY, question=question, sure=False)
