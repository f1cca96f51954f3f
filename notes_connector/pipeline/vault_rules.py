"""The rules that tell a clause what the parser can't know: the vault's titles and what its notes hold. One table."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import pairwise

from notes_connector.memory import known_lists
from notes_connector.memory.list_items import Fit, best_fits
from notes_connector.memory.note_names import (
    UNSPOKEN,
    days_meant,
    files_spoken_of,
    find_notes,
    is_pointer,
    without_kinds,
    words_outside,
)
from notes_connector.memory.records import Record, records_of
from notes_connector.memory.resolver import is_speaker
from notes_connector.memory.scene import Scene
from notes_connector.parse.clauses import Clause, Span
from notes_connector.parse.guards import guarded
from notes_connector.parse.labels import Act, Attribute, Intent, Role
from notes_connector.parse.parser import parse
from notes_connector.pipeline.addresses import WRITES, addressed, colon_in
from notes_connector.pipeline.title_spans import span_of, spans_over, titles_in
from notes_connector.remember.clause_items import PLACES, rows_of
from notes_connector.remember.note_properties import settled
from notes_connector.remember.shelves import Shelf
from notes_connector.remember.value_forms import is_of_its_kind, is_score
from notes_connector.text.lexicon import lexicon, word_set
from notes_connector.text.things import is_negated
from notes_connector.text.words import words_of

_OF_ONE_NOTE = (Intent.SET, Intent.ASK_NOTE, Intent.ASK_TASKS, Intent.CLEAR)
_OF_NOTES = (*WRITES, *_OF_ONE_NOTE, Intent.CREATE, Intent.TICK, Intent.UNTICK, Intent.FORGET, Intent.ASK_SEARCH)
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
_NO_VALUE = re.compile(r"(?i)\W*(?:stars?\b|out of\b|$)|/")
_ARTICLE = re.compile(r"\b(?:[Tt]he|An?) $")
_OF_MANY = (Intent.ASK_SEARCH, Intent.ASK_WHO, Intent.ASK_WHAT, Intent.ASK_COUNT)
_OF_ANYTHING = (Intent.OTHER, Intent.ASK_MEAL, Intent.ASK_BRIEFING)
_ASKS = frozenset(
    {"who", "what", "whats", "when", "where", "which", "how", "is", "was", "have", "did", "tell", "any", "list"}
)
_GOES_ON = re.compile(r"(?i)(?:and|also|plus)\b")
_ABOUT = re.compile(r"(?i)(?:tell me|what do (?:i|you|my notes) (?:know|have|say)) (?:about|on)(?: my| the)? ?\??")
_OF_A_KIND = re.compile(r"(?i)(?:which|what|how many|any|list)(?: of)?(?: my| our)? (\w+s)\b")
_BARE_ADD = re.compile(r"(?i)add ((?!\d+ (?:and|plus)\b)(?:(?!(?:to|up|in|on)\b)[\w'’-]+ ?){1,4})[.!]?")
_NOT_NEEDED = re.compile(
    r"(?i)(?:(?:i|we) )?(?:don['’]?t|do not|no longer) need(?: the| any| more)*(?: any ?more| now)?\W*"
)
_IS_NOW = re.compile(
    r"(?i)(?:['’]?s)?(?: (?P<key>\w+(?: \w+)?)?? ?(?P<is>is)(?: now| due(?: on)?)?)? (?P<value>\S.*?)(?: now)?"
)


def with_notes(clauses: Sequence[Clause], scene: Scene) -> list[Clause]:
    joined: list[Clause] = []
    for clause in (part for whole in clauses for part in _parted(whole)):
        if joined and _runs_on(joined[-1], clause, scene):
            last = joined[-1].all(Role.ITEM)[-1]
            whole = span_of(clause, Role.ITEM, last.start, clause.end)
            joined[-1] = replace(joined[-1], end=clause.end).with_spans(
                whole, *clause.all(Role.PRIVATE), without=[last]
            )
        else:
            joined.append(clause)
    results = []
    for clause in joined:
        for rule in RULES:
            clause = rule(clause, scene) or clause
        results.append(clause)
    return results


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
        is_given = not before.isdisjoint({"give", "gave", "rate", "rated"}) or (not before and not value.isdecimal())
        is_meant = is_given and is_score(f"{key} {value}".strip()) and bool(Shelf.of(files[0], scene).key_for("rating"))
    elif not before <= {"the", "my", "our", "and", "so"} or not (held := Record(note).find(key or "status")):
        is_meant = False
    else:
        is_meant = is_of_its_kind(value, held, scene)
    if not is_meant:
        return None
    spans = [title, span_of(clause, Role.ITEM, *found.span("value"))]
    spans += [span_of(clause, Role.PROPERTY, *found.span("key"))] if key and found["is"] else []
    return replace(clause, intent=Intent.SET, attribute=Attribute.NONE, spans=clause.all(*UNSPOKEN)).with_spans(*spans)


def _notes_news(clause: Clause, scene: Scene) -> Clause | None:
    """With a note of that title, "I started Emma" is no lasting fact about me."""
    if not _is_stated(clause) or is_negated(clause.text) or not any(titles_in(clause, scene, clause.end)):
        return None
    spans = clause.all(*UNSPOKEN, Role.WHEN)
    news = replace(clause, intent=Intent.NEWS, attribute=Attribute.NONE, mine=True, spans=spans)
    # An unsaid subject may be that of the clause, or of the message, before.
    is_unsaid = not clause.start and not _GOES_ON.match(clause.text)
    is_mine = is_unsaid or any(is_speaker(one.text) for one in clause.people)
    return news if is_mine and settled(news, scene) else None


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


def _heading_before_note(clause: Clause, _: Scene) -> Clause | None:
    notes = clause.all(Role.NOTE) if clause.intent in _OF_NOTES else ()
    if len(notes) > 1 and _BEFORE_A_HEADING.search(clause.message[: notes[0].start]):
        return clause.with_spans(replace(notes[0], role=Role.HEADING), without=[notes[0], *clause.all(Role.HEADING)])
    return None


def _new_title_joined(clause: Clause, _: Scene) -> Clause | None:
    notes = clause.all(Role.NOTE) if clause.intent is Intent.CREATE else ()
    if len(notes) > 1 and len(clause.message[notes[0].end : notes[1].start].split()) <= 2:
        return clause.with_spans(span_of(clause, Role.NOTE, notes[0].start, notes[1].end), without=notes[:2])
    return None


def _new_title_whole(clause: Clause, _: Scene) -> Clause | None:
    notes = clause.all(Role.NOTE) if clause.intent is Intent.CREATE else ()
    is_all_title = notes and notes[0] is clause.spans[-1] and _CALLED.search(clause.message, 0, notes[0].start)
    ending = _TO_THE_END if is_all_title and not _COLON.search(clause.text) else _GLUED
    if notes and (glued := ending.match(clause.message, notes[0].end, clause.end)):
        whole = span_of(clause, Role.NOTE, notes[0].start, glued.end())
        return clause.with_spans(whole, without=spans_over(clause, whole.start, whole.end))
    return None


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
    is_placed = bool(_BEFORE_A_PLACE.search(before)) and (is_addressed or all(one.role is Role.PERSON for one in over))
    return clause.intent in WRITES and (is_placed or (is_addressed and not before[clause.start :].strip()))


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


def _as_list_change(clause: Clause, scene: Scene) -> Clause | None:
    """ "Add a hat" straight after a list was spoken of, and "don't need figs" when they are on the shopping list."""
    if clause.intent is Intent.OTHER and (found := _BARE_ADD.fullmatch(clause.message, clause.start, clause.end)):
        if any(known_lists.names_a_list(known_lists.Place(file).name) for file in files_spoken_of(scene)[:1]):
            item = span_of(clause, Role.ITEM, *found.span(1))
            return replace(clause, intent=Intent.ADD, attribute=Attribute.NONE, spans=(item,))
    elif clause.intent is Intent.ADD and clause.items and _NOT_NEEDED.fullmatch(words_outside(clause, Role.ITEM)):
        items = known_lists.items_at(known_lists.list_of_kind(known_lists.SHOPPING, scene), scene.view)
        if all(best_fits(thing, [one for one in items if one.is_open])[0] >= Fit.SAME for thing in clause.items):
            return replace(clause, intent=Intent.FORGET)
    return None


def _as_marked_setting(clause: Clause, scene: Scene) -> Clause | None:
    """The parser marked a note and a value but doubted the intent; the note has that property, of that kind."""
    said = clause.first(Role.NOTE)
    if clause.intent not in (Intent.LOOSE, Intent.OTHER) or not said or len(clause.items) != 1:
        return None
    rest = set(words_of(words_outside(clause, Role.NOTE, Role.PROPERTY, Role.ITEM)))
    if not rest <= {"the", "my", "our", "s", "is", "now", "put", "set", "to"}:
        return None
    files = find_notes(said, scene.view)
    note = scene.view.read(files[0]) if len(files) == 1 and not scene.view.person_at(files[0]) else None
    held = note and Record(note).find(clause.first(Role.PROPERTY) or "status")
    return replace(clause, intent=Intent.SET) if held and is_of_its_kind(clause.items[0], held, scene) else None


def _of_a_list_or_week(clause: Clause, scene: Scene) -> Clause:
    """A week's note is not its days'."""
    is_of_a_note = clause.intent is Intent.ASK_DAY and clause.all(Role.DAILY) and re.search("week|month", clause.text)
    return replace(clause, intent=Intent.ASK_NOTE) if is_of_a_note else clause


RULES: tuple[Callable[[Clause, Scene], Clause | None], ...] = (
    addressed,
    _as_list_change,
    _as_marked_setting,
    _of_a_list_or_week,
    _notes_value,
    _notes_news,
    _question_of_a_note,
    _question_of_a_kind,
    _heading_before_note,
    _new_title_joined,
    _new_title_whole,
    _whole_title,
    _with_rows,
    _with_staples_apart,
    _with_whole_things,
    _with_articles,
    _with_packing_list,
    _with_whole_tasks,
    _with_day,
    _with_value,
)
