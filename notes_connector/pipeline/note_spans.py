"""Fits a clause's spans to the vault's titles, which the parser can't know, and to the date grammar."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from notes_connector.memory import known_lists
from notes_connector.memory.note_names import (
    UNSPOKEN,
    days_meant,
    find_notes,
    is_pointer,
)
from notes_connector.memory.scene import Scene
from notes_connector.parse.clauses import Clause, Span
from notes_connector.parse.guards import guarded
from notes_connector.parse.labels import Act, Attribute, Intent, Role
from notes_connector.parse.parser import parse
from notes_connector.pipeline.addresses import addressed, colon_in
from notes_connector.pipeline.note_intents import about_a_note
from notes_connector.pipeline.title_spans import span_of, spans_over, titles_in
from notes_connector.remember.clause_items import PLACES, rows_of
from notes_connector.remember.value_forms import is_score
from notes_connector.text.lexicon import lexicon, word_set
from notes_connector.text.words import words_of

_WRITES = (Intent.ADD, Intent.DICTATE, Intent.TASK)
_OF_ONE_NOTE = (Intent.SET, Intent.ASK_NOTE, Intent.ASK_TASKS, Intent.CLEAR)
_OF_NOTES = (*_WRITES, *_OF_ONE_NOTE, Intent.CREATE, Intent.TICK, Intent.UNTICK, Intent.FORGET, Intent.ASK_SEARCH)
_COLON = re.compile(r":(?:\s+|$)")
_GLUED = re.compile(r"[^\s,:]*[^\s,:.!]")  # the rest of "TCP/IP" or "C#"
_ANOTHER_THOUGHT = re.compile(r"(?i)\b(?:and|also|then|oh) (?:\w+ )?(?:i|we|remind|remember|don['’]?t)\b")
_CALLED = re.compile(r"\b(?:called|named|titled) $")
_TO_THE_END = re.compile(r"[^\n]{0,40}[^\s,.!]")
_BEFORE_A_PLACE = re.compile(r"\b(?:to|in|into|on|onto|for)(?: my| the| our)? $", re.IGNORECASE)
_BEFORE_A_HEADING = re.compile(r"\bunder(?: the)? $", re.IGNORECASE)
_DAY_AT_END = re.compile(
    r" ((?:(?:by|on|before|this|next) )?(?:today|tomorrow|tonight|[a-z]+day)|every .+)$", re.IGNORECASE
)
_BETWEEN_TASKS = re.compile(r"[,;.&+\n]|\b(?:and|then|also|plus)\b")
_NUMBER = re.compile(r"(?<!\S)\d[\d.]*(?: ?x)? $")
_RECOMMENDS = re.compile(r"(?i)\b(?:recommend|suggest)\w* $")
_REST_OF_A_TITLE = re.compile(r"(?i)(?: (?!(?:and|but|because|to|for|as|so|which|it|she|he|they)\b)[\w'’]+)+")
_ARTICLE = re.compile(r"\b(?:[Tt]he|An?) $")


def with_notes(clauses: Sequence[Clause], scene: Scene) -> list[Clause]:
    done: list[Clause] = []
    for clause in (part for whole in clauses for part in _parted(whole)):
        if done and _runs_on(done[-1], clause, scene):
            last = done[-1].all(Role.ITEM)[-1]
            whole = span_of(clause, Role.ITEM, last.start, clause.end)
            done[-1] = replace(done[-1], end=clause.end).with_spans(whole, *clause.all(Role.PRIVATE), without=[last])
            continue
        done.append(clause)
    return [_fitted(clause, scene) for clause in done]


def _fitted(clause: Clause, scene: Scene) -> Clause:
    exact = addressed(clause, scene)
    clause = exact or about_a_note(clause, scene)
    for step in _STEPS[bool(exact) :] if clause.intent in _OF_NOTES else ():
        clause = step(clause, scene)
    return clause


def _parted(clause: Clause) -> list[Clause]:
    """In "add figs to the list and I need to ring the vet", the vet is no item: those words are read on their own."""
    items, places = clause.all(Role.ITEM), clause.all(Role.NOTE)
    if clause.intent is not Intent.ADD or not (places and items and items[0].end < places[0].start < items[-1].start):
        return [clause]
    found = _ANOTHER_THOUGHT.search(clause.message, places[0].end, items[-1].start)
    if not found or "\n" in clause.text or clause.end < len(clause.message.rstrip()):
        return [clause]
    at = found.start()
    first = replace(clause, end=at, spans=tuple(span for span in clause.spans if span.end <= at))
    rest = guarded(parse(clause.message[at:]))
    moved = ((one, tuple(span.moved(at) for span in one.spans)) for one in rest)
    return [
        first,
        *(
            replace(one, message=clause.message, start=one.start + at, end=one.end + at, spans=spans)
            for one, spans in moved
        ),
    ]


def _runs_on(before: Clause, clause: Clause, scene: Scene) -> bool:
    """What is said after "add to today's note" is for that note, whomever it is about."""
    places, items = before.all(*PLACES), before.all(Role.ITEM)
    if before.intent is not Intent.ADD or not (places and items) or places[-1].start > items[0].start:
        return False
    if clause.all(*PLACES) or (clause.act is not Act.STATE and colon_in(before) is None):
        return False
    return not any(known_lists.names_a_list(span.text) for span in before.all(Role.NOTE))


def _with_title(clause: Clause, scene: Scene) -> Clause:
    notes = clause.all(Role.NOTE)
    if len(notes) > 1:
        first, second = notes[:2]
        if _BEFORE_A_HEADING.search(clause.message[: first.start]):
            return clause.with_spans(replace(first, role=Role.HEADING), without=[first, *clause.all(Role.HEADING)])
        if clause.intent is Intent.CREATE and len(clause.message[first.end : second.start].split()) <= 2:
            return clause.with_spans(span_of(clause, Role.NOTE, first.start, second.end), without=notes[:2])
    is_all_title = notes and notes[0] is clause.spans[-1] and _CALLED.search(clause.message, 0, notes[0].start)
    ending = _TO_THE_END if is_all_title and not _COLON.search(clause.text) else _GLUED
    if clause.intent is Intent.CREATE and notes and (glued := ending.match(clause.message, notes[0].end, clause.end)):
        whole = span_of(clause, Role.NOTE, notes[0].start, glued.end())
        return clause.with_spans(whole, without=spans_over(clause, whole.start, whole.end))
    if clause.intent is Intent.CREATE or (notes and scene.view.notes_named(notes[0].text) and " " in notes[0].text):
        return clause
    colon = colon_in(clause) if clause.intent in _WRITES else None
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
    return clause


def _is_the_note(title: Span, clause: Clause, scene: Scene, *, is_addressed: bool) -> bool:
    """A title may also be a thing for a list, or a mere word of the sentence."""
    before, over = clause.message[: title.start], spans_over(clause, title.start, title.end)
    if marked := next(iter(clause.all(Role.NOTE)), None):
        is_clipped = title.start <= marked.start and marked.end <= title.end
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
    is_placed = bool(_BEFORE_A_PLACE.search(before)) and (is_addressed or all(one.role is Role.PERSON for one in over))
    return clause.intent in _WRITES and (is_placed or (is_addressed and not before[clause.start :].strip()))


def _with_rows(clause: Clause, _: Scene) -> Clause:
    """Nothing in a pasted list's lines is anything but its item."""
    if clause.intent not in (Intent.ADD, Intent.CREATE, Intent.TASK) or "\n" not in clause.text:
        return clause
    rows = rows_of(clause)
    return clause.with_spans(*rows, without=[one for row in rows for one in spans_over(clause, row.start, row.end)])


def _with_staples_apart(clause: Clause, _: Scene) -> Clause:
    """Speech has no commas: "milk eggs and bread"."""
    is_shopping = is_pointer(said := clause.first(Role.NOTE) or "") or known_lists.kind_of(said) == known_lists.SHOPPING
    if (
        not is_shopping
        or clause.all(Role.DAILY)
        or "\n" in clause.text
        or clause.intent not in (Intent.ADD, Intent.TICK)
    ):
        return clause
    for item in clause.all(Role.ITEM):
        words = list(re.compile(r"\S+").finditer(clause.message, item.start, item.end))
        cuts = [
            after.start()
            for one, after in pairwise(words)
            if {one[0].lower(), after[0].lower()} <= word_set("notes.staples")
        ]
        if cuts:
            parts = (span_of(clause, Role.ITEM, *ends) for ends in pairwise([item.start, *cuts, item.end]))
            clause = clause.with_spans(*parts, without=[item])
    return clause


def _with_articles(clause: Clause, _: Scene) -> Clause:
    """A book's or film's title keeps its "The"."""
    kind = known_lists.KINDS.get(clause.attribute) or known_lists.kind_of(clause.first(Role.NOTE) or "")
    for item in clause.all(Role.ITEM) if kind in (known_lists.READING, known_lists.WATCHING) else ():
        if article := _ARTICLE.search(clause.message, clause.start, item.start):
            clause = clause.with_spans(span_of(clause, Role.ITEM, article.start(), item.end), without=[item])
    return clause


def _with_whole_things(clause: Clause, _: Scene) -> Clause:
    """A thing keeps the number before it, and a recommended title its last words."""
    for item in clause.all(Role.ITEM) if clause.intent is Intent.ADD else ():
        before = (clause.message, clause.start, item.start)
        number = _NUMBER.search(*before)
        rest = _RECOMMENDS.search(*before) and _REST_OF_A_TITLE.match(clause.message, item.end, clause.end)
        start, end = number.start() if number else item.start, rest.end() if rest else item.end
        if (number or rest) and spans_over(clause, start, end) == [item]:
            clause = clause.with_spans(span_of(clause, Role.ITEM, start, end), without=[item])
    return clause


def _with_packing_list(clause: Clause, _: Scene) -> Clause:
    """ "What do I still need to pack" is not about the shopping."""
    verb = re.compile(r"(?i)\bpack(?=(?:ed)?\W*$)").search(clause.message, clause.start, clause.end)
    if clause.intent is not Intent.ASK_NOTE or clause.all(*PLACES) or not verb:
        return clause
    return replace(clause, attribute=Attribute.NONE).with_spans(span_of(clause, Role.NOTE, *verb.span()))


def _with_whole_tasks(clause: Clause, scene: Scene) -> Clause:
    """A name in the middle of a task doesn't part it in two."""
    items = clause.all(Role.ITEM) if clause.intent is Intent.TASK else ()
    for one, other in pairwise(items):
        if not _BETWEEN_TASKS.search(clause.message, one.end, other.start):
            whole = span_of(clause, Role.ITEM, one.start, other.end)
            return _with_whole_tasks(clause.with_spans(whole, without=[one, other]), scene)
    return clause


def _with_day(clause: Clause, scene: Scene) -> Clause:
    """A task's day, where its last words are one."""
    if clause.intent is not Intent.TASK or clause.all(Role.WHEN) or len(items := clause.all(Role.ITEM)) != 1:
        return clause
    found = _DAY_AT_END.search(clause.message[: clause.end].rstrip(" .!"), items[0].start)
    if not found or not days_meant(found[1], scene, past=False) or found.start() <= items[0].start:
        return clause
    item = span_of(clause, Role.ITEM, items[0].start, min(items[0].end, found.start()))
    if words_of(item.text)[-1] in word_set("notes.particles"):  # "a cake for Sunday"
        return clause
    return clause.with_spans(item, span_of(clause, Role.WHEN, *found.span(1)), without=items)


def _with_value(clause: Clause, scene: Scene) -> Clause:
    """What follows a note's title is its value, where the parser marked none or only a part."""
    if clause.intent is not Intent.SET or not (notes := clause.all(Role.NOTE)) or clause.all(Role.OLD):
        return clause
    rest = clause.message[notes[0].end : clause.end].rstrip(" .!")
    if linked := re.search(r"(?: (?:to|as)| ?=) (\S.*)", rest):
        value = span_of(clause, Role.ITEM, notes[0].end + linked.start(1), notes[0].end + len(rest))
        over = spans_over(clause, value.start, value.end)
        is_sound = clause.items and not any(one.role in (Role.PERSON, Role.OTHER) for one in over)
        ends_early = any(one.start > value.start for one in clause.all(Role.PROPERTY, *UNSPOKEN))
        return clause if is_sound or ends_early else clause.with_spans(value, without=[*over, *clause.all(Role.ITEM)])
    if not clause.items and (is_score(rest.strip()) or lexicon("notes.states").label(words_of(rest))):
        value = span_of(clause, Role.ITEM, notes[0].end, notes[0].end + len(rest))
        return clause.with_spans(value, without=spans_over(clause, value.start, value.end))
    return clause


_STEPS = (
    _with_title,
    _with_rows,
    _with_staples_apart,
    _with_whole_things,
    _with_articles,
    _with_packing_list,
    _with_whole_tasks,
    _with_day,
    _with_value,
)
