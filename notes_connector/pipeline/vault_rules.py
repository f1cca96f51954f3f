"""The rules that tell a clause what the parser can't know, such as the vault's titles and items, in one table."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace

from notes_connector.core.regexes import regex
from notes_connector.memory import known_lists
from notes_connector.memory.list_items import Fit, as_deed, best_fits
from notes_connector.memory.note_names import (
    UNSPOKEN,
    days_meant,
    find_notes,
    is_pointer,
    without_kinds,
    words_outside,
)
from notes_connector.memory.records import Record, records_of
from notes_connector.memory.resolver import is_speaker
from notes_connector.memory.scene import Scene
from notes_connector.parse.clauses import Clause, Span
from notes_connector.parse.labels import Act, Attribute, Intent, Role
from notes_connector.pipeline.addresses import SURE_OF_A_REQUEST, WRITES, addressed, as_dictated, colon_in
from notes_connector.pipeline.list_steps import in_steps
from notes_connector.pipeline.title_spans import span_of, spans_over, titles_in
from notes_connector.remember.clause_items import PLACES, rows_of
from notes_connector.remember.lists import settled_by
from notes_connector.remember.shelves import Shelf
from notes_connector.remember.value_forms import is_of_its_kind, is_score
from notes_connector.text.lexicon import lexicon, word_set
from notes_connector.text.things import is_negated
from notes_connector.text.words import words_of

_OF_ONE_NOTE = (Intent.SET, Intent.ASK_NOTE, Intent.ASK_TASKS, Intent.CLEAR)
_OF_NOTES = (*WRITES, *_OF_ONE_NOTE, Intent.CREATE, Intent.TICK, Intent.UNTICK, Intent.FORGET, Intent.ASK_SEARCH)
_CALLED = regex(r"(?i)\b(?:called|named|titled) ((?:(?!:\s|:$)[^\r\n])*[^\s:.!])")
_LIST_OF = regex(r"(?i)\b(?:to|on) (?:my|our|the) (list of \w+(?: \w+)?)(?=[.!]?$)")
_AT_A_SHOP = regex(r"(?i)\b(?:from|at)(?: the)? $")
_BEFORE_A_PLACE = regex(r"\b(?:to|in|into|on|onto|for)(?: my| the| our)? $", re.IGNORECASE)
_BEFORE_A_HEADING = regex(r"\bunder(?: the)? $", re.IGNORECASE)
_DAY_AT_END = regex(r" ((?:(?:by|on|before|this|next) )?(?:today|tomorrow|tonight|[a-z]+day)|every .+)$", re.IGNORECASE)
_NO_VALUE = regex(r"(?i)\W*(?:stars?\b|out of\b|$)|/")
_FROM_TO = regex(r" from (\S+) to (\S+)$")
_OF_MANY = (Intent.ASK_SEARCH, Intent.ASK_WHO, Intent.ASK_WHAT, Intent.ASK_COUNT)
_OF_ANYTHING = (Intent.OTHER, Intent.ASK_MEAL, Intent.ASK_BRIEFING)
_ASKS = frozenset(
    {"who", "what", "whats", "when", "where", "which", "how", "is", "was", "have", "did", "tell", "any", "list"}
)
_GIVING = frozenset({"give", "gave", "rate", "rated", "i", "we", "id", "ive", "just", "and", "the"})
_OF_A_REMINDER = regex(r"(?i)\b(?:remind|alert)")
_NOT_BOUGHT = regex(
    r"(?i)(?:\b(?:did|have)n['’]?t (?:actually )?(?:get|got|buy|bought)(?: \w+){1,3}?(?: yet| after all)?"
    r"|\b(?:ticked|checked|crossed) .+ by (?:mistake|accident))[.!]?$"
)
_COULD_NOT = regex(r"(?i)\b(?:could|did|was|were)(?:n['’]?t| not)\b")
_A_SCORE = regex(r"(?i)an? ")
_GOES_ON = regex(r"(?i)(?:and|also|plus)\b")
_ABOUT = regex(r"(?i)(?:tell me|what do (?:i|you|my notes) (?:know|have|say)) (?:about|on)(?: my| the)? ?\??")
_OF_A_KIND = regex(r"(?i)(?:which|what|how many|any|list)(?: of)?(?: my| our)? (\w+s)\b")
_IS_NOW = regex(
    r"(?i)(?:['’]?s)?(?: (?P<key>\w+(?: \w+)?)?? ?(?P<is>is)(?: now| due(?: on)?)?)? (?P<value>\S.*?)(?: now)?"
)


def with_notes(clauses: Sequence[Clause], scene: Scene) -> list[Clause]:
    results = []
    for clause in (step for whole in as_dictated(clauses, scene) for step in in_steps(whole, scene)):
        for rule in RULES:
            clause = rule(clause, scene) or clause
        results.append(clause)
    return results


def _new_title(clause: Clause, _: Scene) -> Clause | None:
    """A new note is called all that follows "called", up to a colon or the line's end, unless an item is there.

    Likewise "my list of clients" is not just "my list".
    """
    called = _CALLED.search(clause.message, clause.start, clause.end) if clause.intent is Intent.CREATE else None
    if clause.intent is Intent.ADD and is_pointer(clause.first(Role.NOTE) or "?"):
        called = _LIST_OF.search(clause.message, clause.start, clause.end)
    if not called or not clause.all(Role.NOTE):
        return None
    items = [one.start for one in clause.all(Role.ITEM, *UNSPOKEN) if one.start > called.start(1)]
    if any(start < called.end(1) for start in items):
        return None
    title = span_of(clause, Role.NOTE, *called.span(1))
    return clause.with_spans(title, without=[*clause.all(Role.NOTE), *spans_over(clause, title.start, title.end)])


def _item_on_the_list(clause: Clause, scene: Scene) -> Clause | None:
    """A doubted removal, or "I didn't get the figs", is meant if each of its things is on the shopping list."""
    is_doubted = clause.intent is Intent.LOOSE and next(iter(clause.chances), None) is Intent.FORGET
    is_doubted &= not _COULD_NOT.search(clause.text)
    is_denied = _NOT_BOUGHT.search(clause.text) and not _is_asked(clause, tuple(Intent), scene)
    if not (is_doubted or is_denied) or not clause.items or any(not is_speaker(one.text) for one in clause.people):
        return None
    items = known_lists.items_at(known_lists.list_of_kind(known_lists.SHOPPING, scene), scene.view)
    items = [one for one in items if (one.bullet.checked if is_denied else one.is_open)]
    if not all(best_fits(thing, items)[0] >= Fit.SAME for thing in clause.items):
        return None
    spans = clause.all(*UNSPOKEN, Role.ITEM, Role.NOTE)
    intent = Intent.UNTICK if is_denied else Intent.FORGET
    return replace(clause, intent=intent, attribute=Attribute.SHOPPING, spans=spans)


def _doubted_reminder(clause: Clause, _: Scene) -> Clause | None:
    """A reminder with a time is ours, though it be of an alarm or of music."""
    if clause.intent is not Intent.OTHER or not _OF_A_REMINDER.search(clause.text):
        return None
    from notes_connector.actions.phrasings import mentions
    from notes_connector.actions.reminders.timing import timing_of

    is_one = mentions("remind", clause.text) and timing_of(clause.text).occasions
    return replace(clause, intent=Intent.REMINDER_ADD) if is_one else None


def _is_stated(clause: Clause) -> bool:
    return clause.intent in (Intent.FACT, Intent.LOOSE) or (clause.intent is Intent.NEWS and not clause.mine)


def _is_of_someone(clause: Clause, scene: Scene) -> bool:
    return any(scene.find(one.text).candidates for one in clause.people if not is_speaker(one.text))


def _notes_value(clause: Clause, scene: Scene) -> Clause | None:
    """ "The van's mileage is 48,200" and "Attic is done", if the note has that property and it is such a value."""
    is_possible = clause.act is Act.STATE and clause.intent is not Intent.TASK
    is_possible |= clause.intent in _OF_ANYTHING and not _is_of_someone(clause, scene)
    title = next(titles_in(clause, scene, clause.end), None) if is_possible else None
    if title is None:
        return None
    before = set(words_of(words_outside(replace(clause, end=title.start))))
    files = scene.view.notes_named(title.text)
    found = _IS_NOW.fullmatch(clause.message[: clause.end].rstrip(" .!"), title.end)
    if not found or len(files) != 1 or not (note := scene.view.read(files[0])):
        return None
    key, value = without_kinds(found["key"] or ""), found["value"]
    if not found["is"]:
        is_given = before <= _GIVING and (
            not before.isdisjoint({"give", "gave", "rate", "rated"}) or not value.isdecimal()
        )
        is_meant = is_given and is_score(f"{key} {value}".strip()) and bool(Shelf.of(files[0], scene).key_for("rating"))
    elif not key and not before and _A_SCORE.match(value) and is_score(score := value.partition(" ")[2]):
        is_meant, value = bool(Shelf.of(files[0], scene).key_for("rating")), score
    elif not before <= {"the", "my", "our", "and", "so"} or not (held := Record(note).find(key or "status")):
        is_meant = False
    else:
        is_meant = is_of_its_kind(value, held, scene)
    if not is_meant:
        is_of_it = clause.intent is Intent.FACT and before == {"the"} and not clause.people and not clause.start
        return replace(clause, intent=Intent.LOOSE, attribute=Attribute.NONE) if is_of_it else None
    spans = [title, span_of(clause, Role.ITEM, found.end("value") - len(value), found.end("value"))]
    spans += [span_of(clause, Role.PROPERTY, *found.span("key"))] if key and found["is"] else []
    return replace(clause, intent=Intent.SET, attribute=Attribute.NONE, spans=clause.all(*UNSPOKEN)).with_spans(*spans)


def _notes_news(clause: Clause, scene: Scene) -> Clause | None:
    """With such a note or task, "I started Emma" and "ordered the felt" are neither lasting facts nor loose remarks."""
    is_a_deed = (
        clause.act is not Act.ASK and clause.confidence < SURE_OF_A_REQUEST and as_deed(clause.text) != clause.text
    )
    if not (_is_stated(clause) or is_a_deed) or is_negated(clause.text):
        return None
    spans = clause.all(*UNSPOKEN, Role.WHEN)
    news = replace(clause, intent=Intent.NEWS, attribute=Attribute.NONE, mine=True, spans=spans)
    # An unsaid subject may be that of the clause, or of the message, before.
    is_unsaid = not clause.start and not _GOES_ON.match(clause.text)
    is_mine = is_unsaid or any(is_speaker(one.text) for one in clause.people)
    return news if is_mine and settled_by(news, scene) else None


def _is_asked(clause: Clause, intents: Sequence[Intent], scene: Scene) -> bool:
    opening = words_of(words_outside(clause))[:2] if clause.intent in intents else ()
    return not _ASKS.isdisjoint(opening) and not _is_of_someone(clause, scene)


def _question_of_a_note(clause: Clause, scene: Scene) -> Clause | None:
    """With a note of that title, "who wrote Smoke" is no general knowledge."""
    title = next(titles_in(clause, scene, clause.end), None) if _is_asked(clause, _OF_ANYTHING, scene) else None
    if title is None:
        return None
    is_of_all = _ABOUT.fullmatch(words_outside(clause.with_spans(title), Role.NOTE))
    titled = clause.with_spans(title, without=spans_over(clause, title.start, title.end))
    return replace(titled, intent=Intent.ASK_NOTE if is_of_all else Intent.ASK_SEARCH)


def _question_of_a_kind(clause: Clause, scene: Scene) -> Clause | None:
    """ "Which cheeses are French", where there is such a folder or tag."""
    if not _is_asked(clause, (*_OF_ANYTHING, *_OF_MANY), scene):
        return None
    start = clause.message.find(words_outside(clause).split()[0], clause.start)
    kind = _OF_A_KIND.match(clause.message, start, clause.end)
    if not kind or not (found := records_of(kind[1], scene)) or scene.view.person_at(found[0].note.file):
        return None
    category = span_of(clause, Role.CATEGORY, *kind.span(1))
    return replace(clause.with_spans(category, without=spans_over(clause, *kind.span(1))), intent=Intent.ASK_RECORDS)


def _whole_title(clause: Clause, scene: Scene) -> Clause | None:
    """A title that the parser missed, cut short, or took for a person or a thing."""
    notes = clause.all(Role.NOTE)
    if clause.intent not in _OF_NOTES or clause.intent is Intent.CREATE:
        return None
    colon = colon_in(clause) if clause.intent in WRITES else None
    for title in titles_in(clause, scene, clause.end if colon is None else colon):
        if _is_the_note(title, clause, scene, is_addressed=colon is not None):
            marked = [*notes[:1], *spans_over(clause, title.start, title.end)]
            rest = [
                span_of(clause, Role.ITEM, title.end, one.end)
                for one in marked
                if one.role is Role.ITEM and one.end > title.end + 1
            ]
            fitted = clause.with_spans(title, *rest, without=marked)
            return fitted if notes else replace(fitted, attribute=Attribute.NONE)
    return None


def _is_the_note(title: Span, clause: Clause, scene: Scene, *, is_addressed: bool) -> bool:
    """A title may also be a thing for a list, or a mere word of the sentence."""
    before, over = clause.message[: title.start], spans_over(clause, title.start, title.end)
    if marked := next(iter(clause.all(Role.NOTE)), None):
        is_clipped = title.start <= marked.start and marked.end <= title.end
        if (
            scene.view.notes_named(marked.text)
            and clause.intent is Intent.SET
            and _NO_VALUE.match(clause.message, title.end)
        ):
            return False  # "give Rocky 2 stars"
        is_sound = (
            is_pointer(marked.text) or known_lists.names_a_list(marked.text) or find_notes(marked.text, scene.view)
        )
        return marked in over and (is_clipped or not is_sound)
    if clause.all(Role.DAILY) or _BEFORE_A_HEADING.search(before) or clause.intent is Intent.ASK_SEARCH:
        return False
    if any(
        one.role is Role.PERSON and scene.find(one.text).candidates
        for one in clause.spans
        if one.text.lower() not in ("i", "my")
    ):
        return False
    if clause.intent in _OF_ONE_NOTE:
        return not any(one.role in (Role.PROPERTY, Role.HEADING, Role.WHEN) and one.text == title.text for one in over)
    if clause.attribute is Attribute.SHOPPING and _AT_A_SHOP.search(before):
        return all(
            known_lists.is_list(note) for note in map(scene.view.read, scene.view.notes_named(title.text)) if note
        )
    if clause.intent is Intent.TASK and not is_addressed and before.endswith(" to ") and title.text.islower():
        return False  # "take the forms to work"
    is_placed = bool(_BEFORE_A_PLACE.search(before)) and (is_addressed or all(one.role is Role.PERSON for one in over))
    return clause.intent in WRITES and (is_placed or (is_addressed and not before[clause.start :].strip()))


def _pasted_rows(clause: Clause, _: Scene) -> Clause | None:
    """Nothing in a pasted list's lines is anything but its item."""
    if clause.intent not in (Intent.ADD, Intent.CREATE, Intent.TASK) or "\n" not in clause.text:
        return None
    first = span_of(clause, Role.NOTE, clause.start, clause.message.index("\n", clause.message.index(clause.text)))
    if not clause.all(*PLACES) and known_lists.names_a_list(first.text) and len(first.text.split()) < 3:
        clause = clause.with_spans(first, without=spans_over(clause, first.start, first.end))
    rows = rows_of(clause)
    within = [one for row in rows for one in clause.spans if row.start <= one.start < row.end]
    pointers = [one for one in clause.all(Role.ITEM) if is_pointer(one.text)]
    return clause.with_spans(*rows, without=[*pointers, *(one for one in within if one.role is not Role.PRIVATE)])


def _day_of_a_task(clause: Clause, scene: Scene) -> Clause | None:
    """A task's day, where its last words are one."""
    if clause.intent is not Intent.TASK or clause.all(Role.WHEN) or len(items := clause.all(Role.ITEM)) != 1:
        return None
    found = _DAY_AT_END.search(clause.message[: clause.end].rstrip(" .!"), items[0].start)
    if not found or not days_meant(found[1], scene, past=False) or found.start() <= items[0].start:
        return None
    item = span_of(clause, Role.ITEM, items[0].start, min(items[0].end, found.start()))
    if words_of(item.text)[-1] in word_set("notes.particles"):  # "a cake for Sunday"
        return None
    return clause.with_spans(item, span_of(clause, Role.WHEN, *found.span(1)), without=items)


def _value_after_title(clause: Clause, scene: Scene) -> Clause | None:
    """What follows a note's title is its value, where the parser marked none or only a part."""
    if clause.intent is not Intent.SET or not (notes := clause.all(Role.NOTE)) or clause.all(Role.OLD):
        return None
    rest = clause.message[notes[0].end : clause.end].rstrip(" .!")
    turned = _FROM_TO.search(clause.message, notes[0].end, notes[0].end + len(rest))
    if turned and rest.count(" to ") == 1:
        old, new = span_of(clause, Role.OLD, *turned.span(1)), span_of(clause, Role.ITEM, *turned.span(2))
        return clause.with_spans(old, new, without=spans_over(clause, old.start, new.end))
    if linked := re.search(r"(?: (?:to|as)| ?=) (\S.*)", rest):
        value = span_of(clause, Role.ITEM, notes[0].end + linked.start(1), notes[0].end + len(rest))
        over = spans_over(clause, value.start, value.end)
        is_sound = clause.items and not any(one.role in (Role.PERSON, Role.OTHER) for one in over)
        ends_early = any(one.start > value.start for one in clause.all(Role.PROPERTY, *UNSPOKEN))
        return clause if is_sound or ends_early else clause.with_spans(value, without=[*over, *clause.all(Role.ITEM)])
    if not clause.items and (is_score(rest.strip()) or lexicon("notes.states").label(words_of(rest))):
        value = span_of(clause, Role.ITEM, notes[0].end, notes[0].end + len(rest))
        return clause.with_spans(value, without=spans_over(clause, value.start, value.end))
    return None


RULES: tuple[Callable[[Clause, Scene], Clause | None], ...] = (
    addressed,
    _notes_value,
    _notes_news,
    _item_on_the_list,
    _doubted_reminder,
    _question_of_a_note,
    _question_of_a_kind,
    _whole_title,
    _value_after_title,
    _new_title,
    _pasted_rows,
    _day_of_a_task,
)
