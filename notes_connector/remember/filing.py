"""Files one fact in one person's note: as a new bullet, a move to the other side, or not at all if it is there."""

from dataclasses import dataclass, field, replace

from notes_connector.core.messages import Reply, Status
from notes_connector.core.plans import MemoryPlan, MovePlan, Place, Topic
from notes_connector.core.proposal_forms import doing
from notes_connector.core.proposals import Proposal, Route
from notes_connector.memory.profile import Fact
from notes_connector.memory.scene import Scene, Subject
from notes_connector.memory.sections import SIDES, opposite, read_heading
from notes_connector.parse.categories import categorise
from notes_connector.parse.labels import Category
from notes_connector.remember.heading_choice import Location, has_section_for, place, place_named
from notes_connector.remember.lessons import NO_SUBHEADING, learned_heading
from notes_connector.text.things import (
    Match,
    compare,
    covers,
    is_smell,
    same_detail,
    same_thing,
)

CERTAIN = 0.9
PLAIN = 0.55  # below this chance of the category, the item goes under the parent heading
LIKELY = 0.35  # enough for a category's own section, where the only other choice is a new heading


@dataclass(frozen=True)
class Bullet:
    """What is to go in a person's note, before its place is known."""

    topic: Topic
    text: str
    thing: str = ""  # for a like, dislike or gift: what it is about, without any other words
    kind: str = ""  # what the speaker said of its kind: "band", "smell"
    links: dict[str, str] = field(default_factory=dict)
    hedged: bool = False
    changed: bool = False  # "now", "any more"


def file_bullet(bullet: Bullet, subject: Subject, scene: Scene) -> Proposal:
    if bullet.topic in SIDES:
        return _taste(bullet, bullet.topic, subject, scene)
    if bullet.topic is Topic.GIFT:
        return _gift(bullet, subject, scene)
    return _statement(bullet, bullet.topic, subject, scene)


def adding(bullet: Bullet, subject: Subject, location: Location) -> MemoryPlan:
    links = {words: file for words, file in bullet.links.items() if file != subject.file}
    return MemoryPlan(person=subject.name, file=subject.file, location=location, item=bullet.text, links=links)


def _already_there(fact: Fact, subject: Subject, scene: Scene) -> Proposal:
    plan = MemoryPlan(person=subject.name, file=subject.file, location=fact.location, item=fact.text)
    if fact.alone and subject.file:
        return doing(plan)  # the very words of the bullet, which the writer finds to be there
    source = scene.view.source(subject.file or "", fact.location, fact.line, fact.raw)
    text = f"{subject.name}'s note already says “{fact.text.rstrip('.')}”."
    reply = Reply(status=Status.DUPLICATE, text=text, plans=(plan.to_json(),), sources=(source,))
    return Proposal(Route.MEMORY, reply=reply)


def _mentioning(fact: Fact | None) -> str:
    return f"The note also says “{fact.text.rstrip('.')}”." if fact else ""


def _taste(bullet: Bullet, side: Topic, subject: Subject, scene: Scene) -> Proposal:
    chances = _chances(bullet)
    noted = [
        (fact, match)
        for fact in subject.profile.about(*SIDES)
        if (
            match := compare(bullet.text, fact.item)
            if bullet.text.startswith(bullet.thing)
            else compare(bullet.thing, fact.item)
        )
        in (Match.SAME, Match.QUALIFIED)
        and _is_same_sense(bullet, fact, chances)
    ]
    is_plain = bullet.text == bullet.thing
    same = [fact for fact, _ in noted if fact.topic is side and (is_plain or same_thing(bullet.text, fact.text))]
    contrary = [fact for fact, _ in noted if fact.topic is opposite(side)]
    if same := [fact for fact in same if "used to" not in fact.item or not is_plain]:
        return _already_there(same[0], subject, scene)
    if contrary and contrary[0].alone and not bullet.hedged and (is_plain or any(m is Match.SAME for _, m in noted)):
        return _change_of_mind(bullet, contrary[0], subject, scene, chances)
    first, *others = _places(bullet, side, subject, scene, chances)
    if is_smell(bullet.kind) and not is_smell(bullet.text) and not any(map(is_smell, first)):
        bullet = replace(bullet, text=f"The smell of {bullet.text[:1].lower()}{bullet.text[1:]}")
    proposal = doing(adding(bullet, subject, first), remark=_mentioning(contrary[0] if contrary else None))
    return replace(proposal, alternatives=tuple((adding(bullet, subject, other),) for other in others))


def _chances(bullet: Bullet) -> dict[Category, float]:
    if is_smell(bullet.kind) or is_smell(bullet.thing):
        return {Category.SMELLS: 1.0}
    # "The band" settles what follows it; "watching" doesn't.
    if not bullet.kind.endswith("ing") and (named := read_heading(bullet.kind).category):
        return {named: 1.0}
    return categorise(bullet.thing, bullet.kind)


def _is_same_sense(bullet: Bullet, fact: Fact, chances: dict[Category, float]) -> bool:
    """One may love the smell of coffee and hate to drink it."""
    noted_smell = fact.category == Category.SMELLS or is_smell(fact.item)
    if is_smell(bullet.kind) or is_smell(bullet.thing):
        return noted_smell
    could_be_smell = not bullet.kind and (bullet.changed or chances.get(Category.FOOD, 0) < 0.5)
    return not noted_smell or could_be_smell


def _places(
    bullet: Bullet, side: Topic, subject: Subject, scene: Scene, chances: dict[Category, float]
) -> list[Location]:
    """The place to use, then the next best."""
    profile, template = subject.profile, scene.template
    best, chance = next(iter(chances.items()))
    certain = best if chance >= CERTAIN and best is not Category.OTHER else None
    if heading := learned_heading(scene.lessons("heading"), bullet.thing, side, certain):
        if heading == NO_SUBHEADING:
            return [place(profile, template, side, bullet.thing)]
        return [place_named(profile, template, heading, side, bullet.thing)]
    enough = PLAIN if has_section_for(profile, side, None) or len(profile.parts) == 1 else LIKELY
    likeliest = [None if category is Category.OTHER else category for category in list(chances)[:2]]
    ranked = dict.fromkeys([likeliest[0] if chance >= enough else None, *likeliest, None])
    return list(dict.fromkeys(place(profile, template, side, bullet.thing, category) for category in ranked))[:3]


def _change_of_mind(
    bullet: Bullet, fact: Fact, subject: Subject, scene: Scene, chances: dict[Category, float]
) -> Proposal:
    side = opposite(fact.topic)
    if fact.category:
        chances = {Category(fact.category): 1.0}
    elif any(has_section_for(subject.profile, fact.topic, category) for category in Category):
        chances = {Category.OTHER: 1.0}  # the user kept it out of those sections
    target = _places(bullet, side, subject, scene, chances)[0]
    keeps_its_words = compare(bullet.text, fact.text) is Match.SAME and read_heading(fact.text).topic not in SIDES
    plan = MovePlan(
        person=subject.name,
        file=subject.file,
        location=fact.location,
        item=fact.text,
        to=Place(location=target),
        becomes=None if keeps_its_words else bullet.text,
    )
    return doing(plan)


def _gift(bullet: Bullet, subject: Subject, scene: Scene) -> Proposal:
    for fact in subject.profile.about(Topic.GIFT):
        if (
            not fact.checked
            and compare(bullet.text, fact.item) in (Match.SAME, Match.QUALIFIED)
            and covers(fact.text, bullet.text)
        ):
            return _already_there(fact, subject, scene)
    return doing(adding(bullet, subject, _taught_or_usual(bullet, Topic.GIFT, subject, scene)))


def _statement(bullet: Bullet, topic: Topic, subject: Subject, scene: Scene) -> Proposal:
    is_dated = topic is Topic.CONVERSATION
    noted = subject.profile.about(topic) if is_dated else subject.profile.about(Topic.DETAIL, Topic.RELATIONSHIP)
    if same := next((fact for fact in noted if same_detail(bullet.text, fact.statement)), None):
        return _already_there(same, subject, scene)
    return doing(adding(bullet, subject, _taught_or_usual(bullet, topic, subject, scene)))


def _taught_or_usual(bullet: Bullet, topic: Topic, subject: Subject, scene: Scene) -> Location:
    item = bullet.thing or bullet.text
    if heading := learned_heading(scene.lessons("heading"), item, topic, None):
        return place_named(subject.profile, scene.template, heading, topic, item)
    return place(subject.profile, scene.template, topic, item)
