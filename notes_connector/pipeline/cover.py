"""The checker's cover rule: every word of a statement is in a bullet, or has an excuse that a closed list bears out.

So a planner's mistake can cost a tidy heading, but never a word.
"""

from collections.abc import Sequence
from functools import reduce

from notes_connector.core.messages import Status
from notes_connector.core.plans import InboxPlan, MemoryPlan, MovePlan, NotePlan, Plan, StrikePlan, TickPlan, Topic
from notes_connector.core.proposal_forms import doing, joined, to_inbox
from notes_connector.core.proposals import Proposal
from notes_connector.core.regexes import regex
from notes_connector.memory.note_names import periodic_note
from notes_connector.memory.resolver import is_pronoun, is_speaker
from notes_connector.memory.scene import Scene
from notes_connector.memory.sections import SIDES, THINGS, Purpose, purpose_within, read_heading
from notes_connector.parse.clauses import Clause, Span
from notes_connector.parse.excuses import EMPTY, mended, unlisted, words_between
from notes_connector.parse.labels import Act, Attribute, Change, Intent, Role
from notes_connector.remember.bullet_text import has_turned
from notes_connector.remember.facts import TOPICS, state_whole
from notes_connector.remember.property_values import standard_key
from notes_connector.text.lexicon import entry, lexicon, split, word_set
from notes_connector.text.things import covers, is_negated, same_thing
from notes_connector.text.words import words_of

_COVERED = (Intent.ADD, Intent.DICTATE)
_VERBS = {Topic.LIKE: {"like"}, Topic.DISLIKE: {"like", "dislike"}, Topic.GIFT: {"wish"}}
_TITLE_GOES_ON = regex(r"(?:(?:of|the|a|an) )*([A-Z][a-z]+)\b")
_ANOTHER_SUBJECT = regex(r"(?i)\b(?:and|but|so|though|although) (?:s?he|they|i|we|it)\b|\byou\b")
_GAP = "\0"  # stands where words were found in a bullet, so that no phrase is matched across them


def must_be_covered(clause: Clause) -> bool:
    return clause.act is Act.STATE or clause.intent in _COVERED


def with_every_word(proposal: Proposal, clause: Clause, scene: Scene) -> Proposal:
    """The proposal if it keeps the rule. Otherwise the clause is filed whole, in its place or beside a list's item."""
    if not must_be_covered(clause) or not lost_words(clause, proposal, scene):
        return proposal
    if clause.intent not in (Intent.FACT, Intent.NEWS):
        return joined([proposal, to_inbox(scene.words(clause))])
    whole = state_whole(clause, scene)
    if lost_words(clause, whole, scene):
        whole = to_inbox(scene.words(clause))
    settled = [
        plan
        for plan in proposal.plans
        if isinstance(plan, TickPlan) or (isinstance(plan, MemoryPlan) and plan.property and not plan.person)
    ]
    return joined([doing(*settled), whole]) if settled else whole


def keeps_every_word(proposal: Proposal, scene: Scene) -> bool:
    """For a planner that proposes for the whole message at once."""
    return not any(lost_words(clause, proposal, scene) for clause in scene.clauses if must_be_covered(clause))


def lost_words(clause: Clause, proposal: Proposal, scene: Scene) -> list[str]:
    """The words of the clause that this proposal would neither keep nor account for."""
    plans = [plan for plan in proposal.plans if not isinstance(plan, StrikePlan)]
    written = [_written(plan) for plan in plans]
    written += [str(plan.get("item", "")) for plan in proposal.reply.plans] if proposal.reply else []
    written += [proposal.question.waiting or ""] if proposal.question else []
    kept = " ".join(written)
    found = set(words_of(kept))
    topic = _taste_of([plan for plan in plans if _is_from(plan, clause)], proposal, scene)
    if not topic and proposal.reply and proposal.reply.status is Status.DUPLICATE:  # it is there, in prose
        topic = TOPICS.get(clause.attribute)
    excused = [span for span in clause.spans if _is_excused(span, clause, plans, written, scene)]
    said = words_of(words_between(clause, clause.start, clause.end, without=excused))
    if titled := _titled_words(clause, excused, found, kept):
        return titled
    if topic and not found.issuperset(unlisted(said, EMPTY)):
        items = [item for item in clause.all(Role.ITEM, Role.QUALIFIER, Role.HEDGE) if covers(kept, item.text)]
        around = mended(words_between(clause, clause.start, clause.end, without=[*excused, *items]))
        return _afterthought(clause, items, found) or _unexplained_by_the_taste(around, found, topic, clause)
    lists = [*EMPTY, *["speech.naming"] * (clause.attribute is Attribute.RELATION)]
    if any(isinstance(plan, MemoryPlan) and plan.property for plan in plans):
        said = _without_property_words(said, plans)
    is_placed = not all(isinstance(plan, InboxPlan) or getattr(plan, "person", None) for plan in plans)
    if clause.intent is not Intent.FACT and (is_placed or clause.intent is not Intent.NEWS):
        lists += [
            "speech.keeping",
            "speech.requests",
            *["notes.running_out"] * (clause.attribute is Attribute.SHOPPING),
        ]
    return [word for word in unlisted(said, lists) if not _is_among(word, found, kept)]


def _titled_words(clause: Clause, excused: Sequence[Span], found: set[str], kept: str) -> list[str]:
    """A capital straight after a thing makes any word part of its name, as in "System of a Down"."""
    ends = (span.end for span in clause.all(Role.ITEM) if clause.message[span.end : span.end + 1] == " ")
    after = (_TITLE_GOES_ON.match(words_between(clause, end, clause.end, without=excused)) for end in ends)
    return [word for match in after if match and not _is_among(word := match[1].lower(), found, kept)]


def _afterthought(clause: Clause, items: Sequence[Span], found: set[str]) -> list[str]:
    """Slight words may add up to a statement of their own: "but he never says anything"."""
    tail = words_between(clause, max((item.end for item in items), default=clause.end), clause.end)
    if not _ANOTHER_SUBJECT.search(tail) or lexicon("speech.tastes").labels(tail):
        return []
    return [word for word in unlisted(words_of(tail), EMPTY) if word not in found]


def _is_from(plan: Plan, clause: Clause) -> bool:
    words = set(words_of(_written(plan)))
    return not clause.items or any(covers(_written(plan), item) or words & set(words_of(item)) for item in clause.items)


def _written(plan: Plan) -> str:
    if isinstance(plan, MovePlan):
        return plan.becomes or plan.item
    place = [plan.file or "", *plan.location] if isinstance(plan, NotePlan) and not plan.person else []
    return " ".join([*place, getattr(plan, "property", None) or "", getattr(plan, "item", "")])


def _is_among(word: str, found: set[str], kept: str) -> bool:
    """A negation must be there as it was said. Another word may be there in another form, or have been already."""
    if word in found or word in word_set("things.negations"):
        return word in found
    return word.removesuffix("s") in found or covers(kept, word)


def _is_excused(span: Span, clause: Clause, plans: Sequence[Plan], written: Sequence[str], scene: Scene) -> bool:
    values = [plan for plan in plans if isinstance(plan, MemoryPlan) and plan.property]
    items = [getattr(plan, "item", "") for plan in plans]
    match span.role:
        case Role.PERSON:
            return _is_the_notes_subject(span, plans, scene)
        case Role.WHEN:
            files = (file for plan in plans if (file := getattr(plan, "file", None)))
            named = periodic_note(clause, scene) if clause.all(Role.DAILY) else None
            is_dated = any(getattr(plan, "due", None) for plan in plans) or any(
                scene.view.periods.of(file) or file == named for file in files
            )
            days = (scene.day_of(span.text), scene.day_of(span.text, past=False))
            is_timed = any(getattr(plan, "at", None) for plan in plans)
            return (is_dated and (any(days) or is_timed or bool(clause.all(Role.DAILY)))) or any(
                str(day) in " ".join(written) for day in days if day
            )
        case Role.ITEM:  # a value is written in the note's own form, and a thing may be there under another name
            return bool(values) or any(same_thing(span.text, item) for item in (*written, *items))
        case Role.HEDGE:
            return has_turned(clause) and span.text.endswith("used to")
        case Role.OLD:
            return bool(values)  # the reply names it
        case Role.CATEGORY:
            return bool(read_heading(span.text).categories) or span.text.lower() in ("thing", "things", "hobby")
        case Role.NOTE | Role.DAILY | Role.HEADING:
            return clause.intent is not Intent.FACT and any(isinstance(plan, NotePlan) for plan in plans)
    return False


def _is_the_notes_subject(span: Span, plans: Sequence[Plan], scene: Scene) -> bool:
    if is_speaker(span.text) or is_pronoun(span.text):
        return True
    notes = [plan for plan in plans if isinstance(plan, NotePlan)]
    if span.means:
        return not notes or any(plan.file in span.means or plan.person in span.means for plan in notes)
    found = scene.find(span.mention)
    names = {found.new_name, *(person.name for person in found.candidates)}
    return any(plan.person in names for plan in notes if plan.person)


def _taste_of(plans: Sequence[Plan], proposal: Proposal, scene: Scene) -> Topic | None:
    """The side, or the gift ideas, that the bullet goes under."""
    places = [
        (plan.file, (plan.to if isinstance(plan, MovePlan) else plan).location)
        for plan in plans
        if isinstance(plan, MemoryPlan | MovePlan) and plan.person
    ]
    places += [
        (plan.get("file"), tuple(plan.get("location", ()))) for plan in (proposal.reply.plans if proposal.reply else ())
    ]
    for file, location in places[:1]:
        person = scene.view.person_at(file or "")
        profile = scene.subject(person).profile if person else scene.template()
        purpose = (
            profile.purpose_at(location)
            if profile.outline.find(location)
            else reduce(purpose_within, location, Purpose())
        )
        if purpose.topic in THINGS and not purpose.guessed:
            return purpose.topic
    return None


def _unexplained_by_the_taste(words: list[str], found: set[str], topic: Topic, clause: Clause) -> list[str]:
    """The verb that chose the heading is excused, if it and any negation with it really mean that side."""
    own = _VERBS[topic] | ({"like", "dislike"} if clause.change is Change.STARTS and topic in SIDES else set())
    hits = [hit for hit in lexicon("speech.tastes").find(words) if hit.label in own]
    rest = [_GAP if any(hit.start <= at < hit.end for hit in hits) else word for at, word in enumerate(words)]
    rest = [
        word for word in unlisted(rest, (*EMPTY, "speech.emphasis", "speech.keeping", "wording.kinds")) if word != _GAP
    ]
    negations = [word for word in rest if word in word_set("things.negations")]
    verbs = {hit.label for hit in hits}
    goes_on = not verbs and (clause.start > 0 or clause.act is not Act.STATE)  # "but not apples"
    if topic is Topic.DISLIKE:
        is_denied = bool(negations) or is_negated(clause.first(Role.HEDGE) or "")
        agrees = ("like" in verbs or goes_on) if is_denied else "dislike" in verbs
    else:
        agrees = not negations and (bool(verbs & _VERBS[topic]) or goes_on)
    if agrees:
        return [word for word in rest if word not in negations and word not in found]
    return [word for word in unlisted(words, EMPTY) if word not in found] or negations or words


def _without_property_words(words: Sequence[str], plans: Sequence[Plan]) -> tuple[str, ...]:
    names = [plan.property for plan in plans if isinstance(plan, MemoryPlan) and plan.property]
    keys = {standard_key(part) for name in names for part in (name, *name.replace("_", " ").split())}
    labels = {"nickname" if key == "aliases" else key for key in keys} | {"any", "another"}
    table = entry("speech.properties")
    naming = {word for label in labels if label in table for phrase in split(table[label]) for word in words_of(phrase)}
    return tuple(word for word in words if word not in naming and word.removesuffix("s") not in naming)
