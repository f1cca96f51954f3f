"""Files one fact in one person's note: as a new bullet, a move to the other side, or not at all if it is there."""

from dataclasses import replace

from notes_connector.core.messages import Reply, Status
from notes_connector.core.plans import MemoryPlan, MovePlan, Place, Topic
from notes_connector.core.proposal_forms import doing
from notes_connector.core.proposals import Choice, Proposal, Question, Route
from notes_connector.memory.profile import Fact
from notes_connector.memory.scene import Scene, Subject
from notes_connector.memory.sections import SIDES, opposite, read_heading
from notes_connector.parse.categories import categorise
from notes_connector.parse.meaning import Category
from notes_connector.remember.errands import Errand
from notes_connector.remember.lessons import NO_SUBHEADING, learned_heading
from notes_connector.remember.places import Location, has_section_for, place, place_named
from notes_connector.remember.property_values import setting
from notes_connector.text.lexicon import lexicon
from notes_connector.text.things import Match, compare, detail_words, is_negated, is_smell, same_detail
from notes_connector.text.words import capitalised, words_of

CERTAIN = 0.9
LIKELY = 0.35  # enough for a category's own section, where the only other choice is a new heading


def file_errand(errand: Errand, subject: Subject, scene: Scene) -> Proposal:
    if errand.property:
        if plan := setting(subject, errand.property, errand.item, scene):
            return doing(plan)
        label = "nickname" if errand.property == "aliases" else errand.property
        errand = Errand(topic=Topic.DETAIL, item=capitalised(f"{label}: {errand.item}"))
    if errand.heading:
        location = place_named(subject.profile, scene.template, errand.heading, errand.topic, errand.item)
        return doing(_adding(errand, subject, location))
    if errand.side_in_doubt:
        return _asking_the_side(errand, subject, scene)
    if errand.topic in SIDES:
        return _taste(errand, errand.topic, subject, scene)
    if errand.topic is Topic.GIFT:
        return _gift(errand, subject, scene)
    return _statement(errand, errand.topic or Topic.DETAIL, subject, scene)


def _adding(errand: Errand, subject: Subject, location: Location) -> MemoryPlan:
    links = {words: file for words, file in errand.links.items() if file != subject.file}
    return MemoryPlan(person=subject.name, file=subject.file, location=location, item=errand.item, links=links)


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


def _asking_the_side(errand: Errand, subject: Subject, scene: Scene) -> Proposal:
    choices = tuple(
        Choice(label=label, plans=tuple(plan.to_json() for plan in _taste(errand, side, subject, scene).plans))
        for label, side in (("Likes", Topic.LIKE), ("Dislikes", Topic.DISLIKE))
    )
    text = f"Does “{errand.item}” go under {subject.name}'s likes or dislikes?"
    question = Question(text=text, choices=choices, waiting=scene.said, context={"about": "side"})
    return Proposal(Route.MEMORY, question=question, sure=False)


def _taste(errand: Errand, side: Topic, subject: Subject, scene: Scene) -> Proposal:
    chances = _chances(errand)
    noted = [
        (fact, match)
        for fact in subject.profile.about(*SIDES)
        if (match := compare(errand.item, fact.item)) in (Match.SAME, Match.QUALIFIED)
        and _is_same_sense(errand, fact, chances)
    ]
    is_plain = errand.item == errand.thing
    same = [fact for fact, match in noted if fact.topic is side and (match is Match.SAME or is_plain)]
    contrary = [fact for fact, _ in noted if fact.topic is opposite(side)]
    if same := [fact for fact in same if "used to" not in fact.item or not is_plain]:
        return _already_there(same[0], subject, scene)
    if contrary and contrary[0].alone and not errand.hedged and (is_plain or any(m is Match.SAME for _, m in noted)):
        return _change_of_mind(errand, contrary[0], subject, scene, chances)
    first, *others = _places(errand, side, subject, scene, chances)
    if is_smell(errand.context) and not is_smell(errand.item) and not any(map(is_smell, first)):
        errand = errand.model_copy(update={"item": f"The smell of {errand.item[:1].lower()}{errand.item[1:]}"})
    proposal = doing(_adding(errand, subject, first), remark=_mentioning(contrary[0] if contrary else None))
    return replace(proposal, alternatives=tuple((_adding(errand, subject, other),) for other in others))


def _chances(errand: Errand) -> dict[Category, float]:
    if errand.category:
        return {errand.category: 1.0}
    if is_smell(errand.context) or is_smell(errand.thing):
        return {Category.SMELLS: 1.0}
    # "The band" settles what follows it; "watching" doesn't.
    if not errand.context.endswith("ing") and (named := read_heading(errand.context).category):
        return {named: 1.0}
    return categorise(errand.thing, errand.context)


def _is_same_sense(errand: Errand, fact: Fact, chances: dict[Category, float]) -> bool:
    """One may love the smell of coffee and hate to drink it."""
    noted_smell = fact.category is Category.SMELLS or is_smell(fact.item)
    if is_smell(errand.context) or is_smell(errand.thing):
        return noted_smell
    could_be_smell = not errand.context and (errand.changed or chances.get(Category.FOOD, 0) < 0.5)
    return not noted_smell or could_be_smell


def _places(
    errand: Errand, side: Topic, subject: Subject, scene: Scene, chances: dict[Category, float]
) -> list[Location]:
    """The place to use, then the next best."""
    profile, template = subject.profile, scene.template
    best, chance = next(iter(chances.items()))
    certain = best if chance >= CERTAIN and best is not Category.OTHER else None
    if heading := learned_heading(scene.lessons("heading"), errand.thing, side, certain):
        if heading == NO_SUBHEADING:
            return [place(profile, template, side, errand.thing)]
        return [place_named(profile, template, heading, side, errand.thing)]
    enough = scene.thresholds.category if has_section_for(profile, side, None) or len(profile.parts) == 1 else LIKELY
    likeliest = [None if category is Category.OTHER else category for category in list(chances)[:2]]
    ranked = dict.fromkeys([likeliest[0] if chance >= enough else None, *likeliest, None])
    return list(dict.fromkeys(place(profile, template, side, errand.thing, category) for category in ranked))[:3]


def _change_of_mind(
    errand: Errand, fact: Fact, subject: Subject, scene: Scene, chances: dict[Category, float]
) -> Proposal:
    side = opposite(fact.topic)
    if fact.category:
        chances = {fact.category: 1.0}
    elif any(has_section_for(subject.profile, fact.topic, category) for category in Category):
        chances = {Category.OTHER: 1.0}  # the user kept it out of those sections
    target = _places(errand, side, subject, scene, chances)[0]
    keeps_its_words = compare(errand.item, fact.text) is Match.SAME and read_heading(fact.text).topic not in SIDES
    plan = MovePlan(
        person=subject.name,
        file=subject.file,
        location=fact.location,
        item=fact.text,
        to=Place(location=target),
        becomes=None if keeps_its_words else errand.item,
    )
    return doing(plan)


def _gift(errand: Errand, subject: Subject, scene: Scene) -> Proposal:
    for fact in subject.profile.about(Topic.GIFT):
        if not fact.checked and compare(errand.thing, fact.item) in (Match.SAME, Match.QUALIFIED):
            return _already_there(fact, subject, scene)
    return doing(_adding(errand, subject, _taught_or_usual(errand, Topic.GIFT, subject, scene)))


def _statement(errand: Errand, topic: Topic, subject: Subject, scene: Scene) -> Proposal:
    is_dated = topic is Topic.CONVERSATION
    noted = subject.profile.about(topic) if is_dated else subject.profile.about(Topic.DETAIL, Topic.RELATIONSHIP)
    if same := next((fact for fact in noted if same_detail(errand.item, fact.statement)), None):
        return _already_there(same, subject, scene)
    older = None if is_dated else next((fact for fact in noted[::-1] if _conflict(errand.item, fact.statement)), None)
    plan = _adding(errand, subject, _taught_or_usual(errand, topic, subject, scene))
    return doing(plan, remark=_mentioning(older))


def _taught_or_usual(errand: Errand, topic: Topic, subject: Subject, scene: Scene) -> Location:
    item = errand.thing or errand.item
    if heading := learned_heading(scene.lessons("heading"), item, topic, None):
        return place_named(subject.profile, scene.template, heading, topic, item)
    return place(subject.profile, scene.template, topic, item)


def _conflict(new: str, old: str) -> bool:
    """Another job or home, the same words with the negation turned, or another value of the same thing."""
    if set(lexicon("wording.states").labels(new)) & set(lexicon("wording.states").labels(old)):
        return True
    if is_negated(new) != is_negated(old):
        return detail_words(new) - {"any", "mor", "anymor", "longer"} == detail_words(old)
    ours, theirs = (" ".join(words_of(text)).partition(" is ") for text in (new, old))
    return bool(ours[1] and theirs[1]) and ours[0] == theirs[0]
