"""What a note, one of its sections, or one topic of a person's note holds."""

from itertools import pairwise

from notes_connector.core.descriptions import under
from notes_connector.core.messages import Reply
from notes_connector.core.plans import Topic
from notes_connector.markdown.outline import Section
from notes_connector.memory.profile import Fact
from notes_connector.recall.answers import tastes
from notes_connector.recall.answers.allergies import allergies_of
from notes_connector.recall.answers.inquiry import Asking, Subject, answered, unknown
from notes_connector.recall.answers.sentences import VERBS, shortened, some_of
from notes_connector.text.lexicon import lexicon, word_set
from notes_connector.text.words import words_of

LIKES_WITH_GIFTS = 4


def read_out(subject: Subject, location: tuple[str, ...]) -> Reply:
    """A section with its subsections, or the whole note: the unticked items, or failing those its prose."""
    note = subject.note
    top = note.outline.find(location)
    place = f"{subject.whose} note" if subject.person else note.title
    if top is None:
        return unknown(f"{place} has no heading {' > '.join(location)}")
    sections = _with_subsections(top, note.outline.sections) if location else note.outline.sections
    bullets = [(section, bullet) for section in sections for bullet in section.bullets]
    prose = [(section, passage) for section in sections for passage in section.passages]
    if waiting := [(section, bullet) for section, bullet in bullets if not bullet.checked]:
        text = f"{place}{under(top.path)} has {some_of(bullet.text for _, bullet in waiting)}"
    elif bullets:
        text = f"everything in {place}{under(top.path)} is ticked off"
    elif prose:
        text = f"{place}{under(top.path)} says: {shortened(' '.join(passage.text for _, passage in prose))}"
    else:
        return unknown(f"there is nothing in {place}{under(top.path)}")
    cited = waiting or bullets or prose
    return answered([text], (subject.view.source(note.file, one.path, line.line, line.raw) for one, line in cited))


def list_tastes(asking: Asking, subject: Subject, side: Topic) -> Reply:
    kind = _kind_asked(asking)
    facts = _whole_items(tastes.of_kind(subject.facts(side), kind))
    sentences = [f"{subject.does(VERBS[side])} {some_of(fact.item for fact in facts)}"] if facts else []
    # Someone who asks what not to cook needs to hear of allergies too.
    is_menu = side is Topic.DISLIKE and not word_set("recall/questions.consume").isdisjoint(asking.words)
    warnings = [one for one in allergies_of(subject) if is_menu or any(one.is_like(fact.item) for fact in facts)]
    if not facts and not warnings:
        return unknown(f"your notes have nothing {'of that kind ' if kind else ''}that {subject.does(VERBS[side])}")
    cited = [*facts, *(allergy.fact for allergy in warnings)]
    return answered([*sentences, *(allergy.sentence for allergy in warnings)], map(subject.cite, cited))


def suggest_gifts(subject: Subject) -> Reply:
    ideas = [fact for fact in subject.facts(Topic.GIFT) if not fact.checked]
    likes = varied(subject.facts(Topic.LIKE), LIKES_WITH_GIFTS)
    if not ideas and not likes:
        return unknown(f"your notes have no gift ideas or likes for {subject.name}")
    sentences = [
        f"gift ideas for {subject.name}: {some_of(fact.item for fact in ideas)}"
        if ideas
        else "no gift ideas are noted",
        f"{subject.does('like')} {some_of(fact.item for fact in likes)}" if likes else "",
    ]
    cited = [*ideas, *likes]
    for allergy in allergies_of(subject):
        if risky := [fact.item for fact in (*ideas, *likes) if allergy.bears_on(fact.item)]:
            sentences.append(f"careful with {some_of(risky)}: {allergy.sentence}")
            cited.insert(min(len(ideas), 1), allergy.fact)
    return answered(sentences, map(subject.cite, cited))


def varied(likes: list[Fact], count: int) -> list[Fact]:
    """A few that still hold, taking from each section in turn."""
    taken: dict[tuple[str, ...], int] = {}
    turns = {}
    for fact in _whole_items([fact for fact in likes if not tastes.is_past(fact)]):
        turns[fact] = taken[fact.location] = taken.get(fact.location, 0) + 1
    return sorted(turns, key=turns.__getitem__)[:count]


def _kind_asked(asking: Asking) -> str:
    """The plan's category, with any that the question joins to it, as in "shows and books"."""
    said, kind = words_of(asking.question), asking.plan.category or ""
    named = [" ".join(said[hit.start : hit.end]) for hit in lexicon("headings.categories").find(said)]
    pairs = (f"{one} {link} {other}" for one, other in pairwise(named) for link in ("and", "or"))
    joined = next((pair for pair in pairs if pair in " ".join(said)), None)
    return joined or kind or next(iter(named), "")


def _whole_items(facts: list[Fact]) -> list[Fact]:
    """A profile has "tea and cake" both whole and in its parts."""
    joined = [fact for fact in facts if not fact.alone and {"and", "or"} & {*words_of(fact.item)}]
    return [
        fact
        for fact in facts
        if not any(whole is not fact and whole.line == fact.line and fact.item in whole.item for whole in joined)
    ]


def _with_subsections(top: Section, sections: tuple[Section, ...]) -> tuple[Section, ...]:
    start = sections.index(top)
    end = next((at for at in range(start + 1, len(sections)) if sections[at].level <= top.level), len(sections))
    return sections[start:end]
