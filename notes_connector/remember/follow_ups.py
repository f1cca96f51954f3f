"""Goes through the last command again with another thing or person, or corrects it."""

from dataclasses import dataclass, replace

from notes_connector.core.proposals import Lesson
from notes_connector.core.regexes import regex
from notes_connector.memory.conversation import last_entry, last_task, recalled
from notes_connector.memory.list_items import with_amount
from notes_connector.memory.note_names import is_only_a_time, words_outside
from notes_connector.memory.scene import Scene
from notes_connector.memory.sections import read_heading
from notes_connector.memory.subjects import others_in
from notes_connector.parse.clauses import Clause, Span
from notes_connector.parse.excuses import EMPTY, unlisted, words_between
from notes_connector.parse.labels import Act, Attribute, Intent, Role
from notes_connector.remember.lessons import name_lessons
from notes_connector.text.things import covers, is_negated
from notes_connector.text.words import words_of

_FOLLOWING_UP = (*EMPTY, "speech.corrections", "conversation.following_up")
_ADDED = regex(r"(?i)add ((?:an?|some) \w+(?: \w+)?)[.!]?")
_ON_A_LIST = (Intent.TICK, Intent.UNTICK, Intent.CLEAR, Intent.FORGET, Intent.ASK_NOTE, Intent.CREATE)


@dataclass(frozen=True)
class Again:
    """Earlier clauses, changed as the follow-up says, to be handled in its place."""

    clauses: tuple[Clause, ...]
    reverses: str | None = None
    lessons: tuple[Lesson, ...] = ()
    questions: tuple[Clause, ...] = ()  # to be handled instead, if the clauses would do more than add


def again_with(clause: Clause, scene: Scene) -> Again | None:
    """ "What about ska" and "what about Suki" differ only in what the word is, which its span says."""
    if clause.items and not clause.people:
        return with_other_things(replace(clause, intent=Intent.MORE), scene)
    if clause.people and not clause.items:
        return with_other_people(replace(clause, intent=Intent.SAME_FOR), scene)
    return (with_other_things if clause.intent is Intent.MORE else with_other_people)(clause, scene)


def with_other_things(clause: Clause, scene: Scene) -> Again | None:
    """ "and dates", or "no, I said dates"."""
    earlier, things = recalled(scene.turn), clause.all(Role.ITEM)
    if (
        len(things) == 1
        and clause.intent is Intent.FIX_ITEM
        and last_task(scene.turn)
        and is_only_a_time(things[0].text, scene)
    ):
        moving = f"move it to {things[0].text}"  # "make that Saturday" is no new wording for a task
        return Again((Clause(moving, 0, len(moving), Intent.REMINDER_MOVE),))
    if clause.intent is Intent.MORE and (adding := _onto_a_list(clause, earlier)):
        return Again((adding,))
    if not (earlier and things and _says_no_more(clause)):
        return None
    if clause.intent is Intent.MORE:
        last = earlier[-1]
        return _repeated((_with_things(last, things, None),), clause) if _has_a_thing(last, things) else None
    wrong = clause.first(Role.OLD) or ""
    spans = [(one, span) for one in earlier for span in one.all(Role.ITEM)]
    if not spans:
        return None
    last, span = next((pair for pair in spans if wrong and covers(pair[1].text, wrong)), spans[-1])
    if last.intent is Intent.ADD and len(things) == 1 and (whole := with_amount(things[0].text, span.text)):
        things = (replace(things[0], text=whole, end=things[0].start + len(whole)),)
    return Again(tuple(_with_things(one, things, span) if one is last else one for one in earlier), _reversed(scene))


def with_other_people(clause: Clause, scene: Scene) -> Again | None:
    """ "so does Yuki", or "oops, that was for Yuki"."""
    earlier = recalled(scene.turn)
    people = clause.people or (_the_namesake(clause, earlier[-1], scene) if earlier else ())
    if not (earlier and people and _says_no_more(clause)):
        return None
    last = {span.mention for span in others_in(earlier[-1]) or earlier[-1].people}
    changed = [_with_people(one, people, last) for one in earlier]
    if clause.intent is Intent.SAME_FOR:
        return _repeated(tuple(one for one in changed if one not in earlier) or tuple(changed), clause)
    entry, person = last_entry(scene.turn), scene.view.person_at(people[0].means[0]) if people[0].means else None
    is_misheard = entry and entry.command.spoken and len(last) == 1
    lessons = name_lessons(last.pop(), scene.subject(person), scene, spoken=True) if is_misheard and person else ()
    return Again(tuple(changed), _reversed(scene), lessons)


def _onto_a_list(clause: Clause, earlier: tuple[Clause, ...]) -> Clause | None:
    """ "Add leeks" after a tick is no second tick, and out of the blue it is for the shopping."""
    if (is_unmarked := not clause.items) and (thing := _ADDED.fullmatch(clause.message, clause.start, clause.end)):
        clause = clause.with_spans(Span(Role.ITEM, *thing.span(1), thing[1]))
    if not clause.items or {"add", "put"}.isdisjoint(words_of(words_outside(clause, Role.ITEM))):
        return None
    if not earlier:
        return replace(clause, intent=Intent.ADD, attribute=Attribute.SHOPPING)
    return (
        replace(clause, intent=Intent.ADD) if earlier[-1].intent in (*_ON_A_LIST, *[Intent.ADD] * is_unmarked) else None
    )


def _says_no_more(clause: Clause) -> bool:
    """Otherwise going through the last command again would drop those words."""
    spans = clause.all(Role.ITEM, Role.OLD, Role.PERSON, Role.OTHER, Role.QUALIFIER)
    rest = words_between(clause, clause.start, clause.end, without=spans)
    is_turned = clause.intent is Intent.MORE and is_negated(rest)
    return not unlisted(words_of(rest), _FOLLOWING_UP) and not is_turned and not clause.all(Role.QUALIFIER)


def _reversed(scene: Scene) -> str | None:
    entry = last_entry(scene.turn)
    return entry.command.id if entry and entry.files else None


def _has_a_thing(clause: Clause, things: tuple[Span, ...]) -> bool:
    return bool(clause.items) or (clause.act is Act.ASK and bool(read_heading(things[0].text).categories))


def _with_things(clause: Clause, things: tuple[Span, ...], wrong: Span | None) -> Clause:
    """In place of one thing, or else of them all. "What about music" changes the kind of thing asked for."""
    if not clause.items:
        kind = next(iter(clause.all(Role.CATEGORY)), Span(Role.CATEGORY, clause.end, clause.end, ""))
        return clause.reworded(kind.start, kind.end, [replace(things[0], role=Role.CATEGORY)])
    old = [wrong] if wrong else clause.all(Role.ITEM, Role.QUALIFIER)
    return clause.reworded(old[0].start, old[-1].end, things)


def _with_people(clause: Clause, people: tuple[Span, ...], last: set[str]) -> Clause:
    old = [span for span in clause.people if span.mention in last]
    if last and not old:
        return clause
    if old and old[0].text and words_of(old[0].text) not in (("i",), ("my",), ("his",), ("her",)):
        return clause.reworded(old[0].start, old[-1].end, people)
    unsaid = [replace(one, start=clause.start, end=clause.start, text="", stands_for=one.mention) for one in people]
    return clause.with_spans(*unsaid, without=old)


def _the_namesake(clause: Clause, earlier: Clause, scene: Scene) -> tuple[Span, ...]:
    """ "No, the other one", where just one other person has that first name."""
    files = [file for span in earlier.people for file in span.means]
    if "other" not in words_of(clause.text) or len(files) != 1 or not (last := scene.view.person_at(files[0])):
        return ()
    others = [one for one in scene.view.people_named(last.first_name) if one != last]
    return tuple(
        Span(Role.PERSON, 0, len(one.name), one.name, means=(one.file,)) for one in others * (len(others) == 1)
    )


def _repeated(clauses: tuple[Clause, ...], follow_up: Clause) -> Again:
    """A typed "and Tom?" asks. "What about Tom" may add to a note, but is too like a question to change a line."""
    questions = tuple(one if one.act is Act.ASK else replace(one, intent=Intent.ASK_WHETHER) for one in clauses)
    if follow_up.text.endswith("?") and all(one.intent is Intent.FACT for one in clauses):
        return Again(questions)
    return Again(clauses, questions=questions if "about" in words_of(follow_up.text)[:3] else ())
