"""Fits a clause's spans to the vault's titles, which the parser can't know, and to the date grammar."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from notes_connector.memory import known_lists
from notes_connector.memory.note_names import (
    LONGEST_TITLE_WORDS,
    UNSPOKEN,
    days_meant,
    find_notes,
    is_pointer,
    names_a_period,
    without_kinds,
    words_outside,
)
from notes_connector.memory.records import Record, records_of
from notes_connector.memory.resolver import is_speaker
from notes_connector.memory.scene import Scene
from notes_connector.parse.clauses import Clause, Span
from notes_connector.parse.labels import Act, Attribute, Intent, Role
from notes_connector.remember.clause_items import PLACES, rows_of
from notes_connector.remember.note_properties import settled
from notes_connector.remember.value_forms import is_of_its_kind, is_score
from notes_connector.text.lexicon import lexicon, word_set
from notes_connector.text.things import is_negated
from notes_connector.text.words import Spans, words_of

LONGEST_ADDRESS_WORDS = 14
SHORTEST_TITLE = 3
_WRITES = (Intent.ADD, Intent.DICTATE, Intent.TASK)
_OF_ONE_NOTE = (Intent.SET, Intent.ASK_NOTE, Intent.ASK_TASKS, Intent.CLEAR)
_OF_NOTES = (*_WRITES, *_OF_ONE_NOTE, Intent.CREATE, Intent.TICK, Intent.UNTICK, Intent.FORGET, Intent.ASK_SEARCH)
_OF_MANY = (Intent.ASK_SEARCH, Intent.ASK_WHO, Intent.ASK_WHAT, Intent.ASK_COUNT)
_COLON = re.compile(r":(?:\s+|$)")
_GLUED = re.compile(r"[^\s,:]*[^\s,:.!]")  # the rest of "TCP/IP" or "C#"
_BEFORE_A_PLACE = re.compile(r"\b(?:to|in|into|on|onto|for)(?: my| the| our)? $", re.IGNORECASE)
_BEFORE_A_HEADING = re.compile(r"\bunder(?: the)? $", re.IGNORECASE)
_DAY_AT_END = re.compile(
    r" ((?:(?:by|on|before|this|next) )?(?:today|tomorrow|tonight|[a-z]+day)|every .+)$", re.IGNORECASE
)
_ASKS = frozenset({"who", "what", "whats", "when", "where", "which", "how", "is", "was", "have", "did", "tell"})
_GOES_ON = re.compile(r"(?i)(?:and|also|plus)\b")
_BETWEEN_TASKS = re.compile(r"[,;.&+\n]|\b(?:and|then|also|plus)\b")
_ARTICLE = re.compile(r"\b(?:[Tt]he|An?) $")
_ABOUT = re.compile(r"(?i)(?:tell me|what do (?:i|you|my notes) (?:know|have|say)) (?:about|on)(?: my| the)? ?\??")
_OF_A_KIND = re.compile(r"(?i)(?:which|what|how many)(?: of)?(?: my| our)? (\w+s)\b")
_IS_NOW = re.compile(
    r"(?i)(?:['’]?s)?(?: (?P<key>\w+(?: \w+)?)?? ?(?P<is>is)(?: now| due(?: on)?)?)? (?P<value>\S.*?)(?: now)?"
)


def with_notes(clauses: Sequence[Clause], scene: Scene) -> list[Clause]:
    done: list[Clause] = []
    for clause in clauses:
        if done and _runs_on(done[-1], clause, scene):
            last = done[-1].all(Role.ITEM)[-1]
            whole = _span(clause, Role.ITEM, last.start, clause.end)
            done[-1] = replace(done[-1], end=clause.end).with_spans(whole, *clause.all(Role.PRIVATE), without=[last])
            continue
        fitted = _about_a_note(clause, scene)
        for step in _STEPS if fitted.intent in _OF_NOTES else ():
            fitted = step(fitted, scene)
        done.append(fitted)
    return done


def _span(clause: Clause, role: Role, start: int, end: int) -> Span:
    text = clause.message[start:end]
    start += len(text) - len(text.lstrip(" \t\n,;:"))
    text = text.strip(" \t\n,;:")
    return Span(role, start, start + len(text), text)


def _over(clause: Clause, start: int, end: int) -> list[Span]:
    return [one for one in clause.spans if one.start < end and start < one.end and one.role not in UNSPOKEN]


def _runs_on(before: Clause, clause: Clause, scene: Scene) -> bool:
    """What is said after "add to today's note" is for that note, whomever it is about."""
    places, items = before.all(*PLACES), before.all(Role.ITEM)
    if before.intent is not Intent.ADD or not (places and items) or places[-1].start > items[0].start:
        return False
    if clause.all(*PLACES) or (clause.act is not Act.STATE and _colon_in(before) is None):
        return False
    return not any(known_lists.names_a_list(span.text) for span in before.all(Role.NOTE))


def _about_a_note(clause: Clause, scene: Scene) -> Clause:
    """With a title in it, "who wrote Smoke" is no general knowledge, nor "I started Emma" a fact about me."""
    is_asked = clause.intent in (Intent.OTHER, Intent.ASK_MEAL, Intent.ASK_BRIEFING)
    is_stated = clause.intent in (Intent.FACT, Intent.LOOSE) or (clause.intent is Intent.NEWS and not clause.mine)
    named = (span.text for span in clause.people if not is_speaker(span.text))
    if not is_stated and any(scene.find(name).candidates for name in named):
        return clause
    if not (is_asked or is_stated):
        return (clause.intent in _OF_MANY and _as_question(clause, None, scene)) or clause
    title = next(_titles(clause, scene, clause.end), None)
    if title and (setting := _as_setting(clause, title, scene)):
        return setting
    if is_asked:
        return _as_question(clause, title, scene) or clause
    news = replace(
        clause, intent=Intent.NEWS, attribute=Attribute.NONE, mine=True, spans=clause.all(*UNSPOKEN, Role.WHEN)
    )
    # An unsaid subject may be that of the clause, or of the message, before.
    is_mine = any(is_speaker(one.text) for one in clause.people) or (
        not clause.start and not _GOES_ON.match(clause.text)
    )
    return news if title and is_mine and not is_negated(clause.text) and settled(news, scene) else clause


def _as_question(clause: Clause, title: Span | None, scene: Scene) -> Clause | None:
    said = words_outside(clause)
    if _ASKS.isdisjoint(words_of(said)[:2]):
        return None
    if title:
        is_of_all = _ABOUT.fullmatch(words_outside(clause.with_spans(title), Role.NOTE))
        titled = clause.with_spans(title, without=_over(clause, title.start, title.end))
        return replace(titled, intent=Intent.ASK_NOTE if is_of_all else Intent.ASK_SEARCH)
    kind = _OF_A_KIND.match(clause.message, clause.message.find(said.split()[0], clause.start), clause.end)
    if kind and (found := records_of(kind[1], scene)) and not scene.view.person_at(found[0].note.file):
        category = _span(clause, Role.CATEGORY, *kind.span(1))
        return replace(clause.with_spans(category, without=_over(clause, *kind.span(1))), intent=Intent.ASK_RECORDS)
    return None


def _as_setting(clause: Clause, title: Span, scene: Scene) -> Clause | None:
    """ "The van's mileage is 48,200" and "Attic is done", if the note has that property and it is such a value."""
    before = set(words_of(words_outside(replace(clause, end=title.start))))
    files = scene.view.notes_named(title.text)
    found = _IS_NOW.fullmatch(clause.message[: clause.end].rstrip(" .!"), title.end)
    if not found or len(files) != 1 or not (note := scene.view.read(files[0])):
        return None
    key, value = without_kinds(found["key"] or ""), found["value"]
    if not found["is"]:
        is_meant = not before.isdisjoint({"give", "gave", "rate", "rated"}) and is_score(f"{key} {value}".strip())
    elif not before <= {"the", "my", "our", "and", "so"} or not (held := Record(note).find(key or "status")):
        is_meant = False
    else:
        is_meant = is_of_its_kind(value, held, scene)
    if not is_meant:
        return None
    spans = [title, _span(clause, Role.ITEM, *found.span("value"))]
    spans += [_span(clause, Role.PROPERTY, *found.span("key"))] if key and found["is"] else []
    return replace(clause, intent=Intent.SET, attribute=Attribute.NONE, spans=clause.all(*UNSPOKEN)).with_spans(*spans)


def _titles(clause: Clause, scene: Scene, end: int) -> Iterator[Span]:
    """The titles of notes other than people's that stand in the clause before `end`, longest first."""
    spans, titles = Spans(re.sub(r"(?<=\w)['’]s\b", "  ", clause.message[:end])), scene.view.titles()
    whole = Spans(clause.message[:end])
    for length in range(LONGEST_TITLE_WORDS, 0, -1):
        for source in (whole, spans):
            for at in range(len(source.words) - length + 1):
                files = titles.get(" ".join(source.words[at : at + length]))
                start, stop = source.place_of(at, at + length)
                if not files or start < clause.start or stop - start < SHORTEST_TITLE or scene.view.person_at(files[0]):
                    continue
                if not any(one.start <= start < one.end for one in clause.all(*UNSPOKEN, Role.WHEN)):
                    yield _span(clause, Role.NOTE, start, stop)


def _with_title(clause: Clause, scene: Scene) -> Clause:
    notes = clause.all(Role.NOTE)
    if len(notes) > 1:
        first, second = notes[:2]
        if _BEFORE_A_HEADING.search(clause.message[: first.start]):
            return clause.with_spans(replace(first, role=Role.HEADING), without=[first, *clause.all(Role.HEADING)])
        if clause.intent is Intent.CREATE and len(clause.message[first.end : second.start].split()) <= 2:
            return clause.with_spans(_span(clause, Role.NOTE, first.start, second.end), without=notes[:2])
    if clause.intent is Intent.CREATE and notes and (glued := _GLUED.match(clause.message, notes[0].end, clause.end)):
        whole = _span(clause, Role.NOTE, notes[0].start, glued.end())
        return clause.with_spans(whole, without=_over(clause, whole.start, whole.end))
    if clause.intent is Intent.CREATE or (notes and scene.view.notes_named(notes[0].text) and " " in notes[0].text):
        return clause
    colon = _colon_in(clause) if clause.intent in _WRITES else None
    for title in _titles(clause, scene, clause.end if colon is None else colon):
        if _is_the_note(title, clause, scene, is_addressed=colon is not None):
            marked = [*notes[:1], *_over(clause, title.start, title.end)]
            rest = [
                _span(clause, Role.ITEM, title.end, one.end)
                for one in marked
                if one.role is Role.ITEM and one.end > title.end + 1
            ]
            fitted = clause.with_spans(title, *rest, without=marked)
            return fitted if notes else replace(fitted, attribute=Attribute.NONE)
    return clause


def _is_the_note(title: Span, clause: Clause, scene: Scene, *, is_addressed: bool) -> bool:
    """A title may also be a thing for a list, or a mere word of the sentence."""
    before, over = clause.message[: title.start], _over(clause, title.start, title.end)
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
    is_placed = bool(_BEFORE_A_PLACE.search(before)) and (is_addressed or not over)
    return clause.intent in _WRITES and (is_placed or (is_addressed and not before[clause.start :].strip()))


def _colon_in(clause: Clause) -> int | None:
    """The colon that ends the words which say where: "add to Kitchen:"."""
    found = _COLON.search(clause.message, clause.start, clause.end)
    is_early = found and len(clause.message[clause.start : found.start()].split()) <= LONGEST_ADDRESS_WORDS
    return found.start() if found and is_early and clause.message[found.end() : clause.end].strip() else None


def _with_address(clause: Clause, scene: Scene) -> Clause:
    """After the colon nothing names a place, and before it a date is the day."""
    colon = _colon_in(clause) if clause.intent in _WRITES else None
    if colon is not None and not clause.all(*PLACES) and (head := words_outside(replace(clause, end=colon))):
        is_a_day = set(words_of(head)) <= word_set("notes.daily")
        clause = clause.with_spans(*[_span(clause, Role.DAILY, colon - len(head), colon)] * is_a_day)
    if colon is None or not any(span.end <= colon for span in clause.all(*PLACES)):
        return clause
    early = [span for span in clause.all(Role.ITEM) if span.start < colon]
    dates = [_span(clause, Role.WHEN, one.start, min(one.end, colon)) for one in early]
    dates = [one for one in dates if names_a_period(f"{one.text}'s", scene)]
    if len(dates) < len(early):
        return clause  # "add bread to the list: the brown one"
    late = [span for span in clause.all(*PLACES) if span.start > colon]
    clause = clause.with_spans(*dates, without=[*early, *late])
    if late or not clause.items or any(one.end > colon for one in early):
        body = _span(clause, Role.ITEM, colon + 1, clause.end)
        return clause.with_spans(body, without=clause.all(Role.ITEM))
    return clause


def _with_rows(clause: Clause, _: Scene) -> Clause:
    """Nothing in a pasted list's lines is anything but its item."""
    if clause.intent not in (Intent.ADD, Intent.CREATE, Intent.TASK) or "\n" not in clause.text:
        return clause
    rows = rows_of(clause)
    return clause.with_spans(*rows, without=[one for row in rows for one in _over(clause, row.start, row.end)])


def _with_articles(clause: Clause, _: Scene) -> Clause:
    """A book's or film's title keeps its "The"."""
    kind = known_lists.KINDS.get(clause.attribute) or known_lists.kind_of(clause.first(Role.NOTE) or "")
    for item in clause.all(Role.ITEM) if kind in (known_lists.READING, known_lists.WATCHING) else ():
        if article := _ARTICLE.search(clause.message, clause.start, item.start):
            clause = clause.with_spans(_span(clause, Role.ITEM, article.start(), item.end), without=[item])
    return clause


def _with_whole_tasks(clause: Clause, scene: Scene) -> Clause:
    """A name in the middle of a task doesn't part it in two."""
    items = clause.all(Role.ITEM) if clause.intent is Intent.TASK else ()
    for one, other in pairwise(items):
        if not _BETWEEN_TASKS.search(clause.message, one.end, other.start):
            whole = _span(clause, Role.ITEM, one.start, other.end)
            return _with_whole_tasks(clause.with_spans(whole, without=[one, other]), scene)
    return clause


def _with_day(clause: Clause, scene: Scene) -> Clause:
    """A task's day, where its last words are one."""
    if clause.intent is not Intent.TASK or clause.all(Role.WHEN) or len(items := clause.all(Role.ITEM)) != 1:
        return clause
    found = _DAY_AT_END.search(clause.message[: clause.end].rstrip(" .!"), items[0].start)
    if not found or not days_meant(found[1], scene, past=False) or found.start() <= items[0].start:
        return clause
    item = _span(clause, Role.ITEM, items[0].start, min(items[0].end, found.start()))
    if words_of(item.text)[-1] in word_set("notes.particles"):  # "a cake for Sunday"
        return clause
    return clause.with_spans(item, _span(clause, Role.WHEN, *found.span(1)), without=items)


def _with_value(clause: Clause, scene: Scene) -> Clause:
    """What follows a note's title is its value, where the parser marked none or only a part."""
    if clause.intent is not Intent.SET or not (notes := clause.all(Role.NOTE)) or clause.all(Role.OLD):
        return clause
    rest = clause.message[notes[0].end : clause.end].rstrip(" .!")
    if linked := re.search(r"(?: (?:to|as)| ?=) (\S.*)", rest):
        value = _span(clause, Role.ITEM, notes[0].end + linked.start(1), notes[0].end + len(rest))
        over = _over(clause, value.start, value.end)
        is_sound = clause.items and not any(one.role in (Role.PERSON, Role.OTHER) for one in over)
        ends_early = any(one.start > value.start for one in clause.all(Role.PROPERTY, *UNSPOKEN))
        return clause if is_sound or ends_early else clause.with_spans(value, without=[*over, *clause.all(Role.ITEM)])
    if not clause.items and (is_score(rest.strip()) or lexicon("notes.states").label(words_of(rest))):
        value = _span(clause, Role.ITEM, notes[0].end, notes[0].end + len(rest))
        return clause.with_spans(value, without=_over(clause, value.start, value.end))
    return clause


_STEPS = (_with_title, _with_address, _with_rows, _with_articles, _with_whole_tasks, _with_day, _with_value)
