"""What a clause is for, where it turns out to name a note or a kind of note that the parser couldn't know."""

import re
from dataclasses import replace

from notes_connector.memory import known_lists
from notes_connector.memory.list_items import Fit, best_fits
from notes_connector.memory.note_names import (
    UNSPOKEN,
    files_spoken_of,
    find_notes,
    without_kinds,
    words_outside,
)
from notes_connector.memory.records import Record, records_of
from notes_connector.memory.resolver import is_speaker
from notes_connector.memory.scene import Scene
from notes_connector.parse.clauses import Clause, Span
from notes_connector.parse.labels import Attribute, Intent, Role
from notes_connector.pipeline.title_spans import span_of, spans_over, titles_in
from notes_connector.remember.note_properties import settled
from notes_connector.remember.value_forms import is_of_its_kind, is_score
from notes_connector.text.things import is_negated
from notes_connector.text.words import words_of

_OF_MANY = (Intent.ASK_SEARCH, Intent.ASK_WHO, Intent.ASK_WHAT, Intent.ASK_COUNT)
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


def about_a_note(clause: Clause, scene: Scene) -> Clause:
    """With a title in it, "who wrote Smoke" is no general knowledge, nor "I started Emma" a fact about me."""
    if meant := _as_list_change(clause, scene) or _as_marked_setting(clause, scene):
        return meant
    is_asked = clause.intent in (Intent.OTHER, Intent.ASK_MEAL, Intent.ASK_BRIEFING)
    is_stated = clause.intent in (Intent.FACT, Intent.LOOSE) or (clause.intent is Intent.NEWS and not clause.mine)
    if not (is_asked or is_stated or clause.intent in _OF_MANY):
        return _of_a_list_or_week(clause, scene)
    if not is_stated and any(scene.find(one.text).candidates for one in clause.people if not is_speaker(one.text)):
        return clause
    if clause.intent in _OF_MANY:
        return _as_question(clause, None, scene) or clause
    title = next(titles_in(clause, scene, clause.end), None)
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


def _as_question(clause: Clause, title: Span | None, scene: Scene) -> Clause | None:
    said = words_outside(clause)
    if _ASKS.isdisjoint(words_of(said)[:2]):
        return None
    if title:
        is_of_all = _ABOUT.fullmatch(words_outside(clause.with_spans(title), Role.NOTE))
        titled = clause.with_spans(title, without=spans_over(clause, title.start, title.end))
        return replace(titled, intent=Intent.ASK_NOTE if is_of_all else Intent.ASK_SEARCH)
    kind = _OF_A_KIND.match(clause.message, clause.message.find(said.split()[0], clause.start), clause.end)
    if kind and (found := records_of(kind[1], scene)) and not scene.view.person_at(found[0].note.file):
        category = span_of(clause, Role.CATEGORY, *kind.span(1))
        return replace(
            clause.with_spans(category, without=spans_over(clause, *kind.span(1))), intent=Intent.ASK_RECORDS
        )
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
    spans = [title, span_of(clause, Role.ITEM, *found.span("value"))]
    spans += [span_of(clause, Role.PROPERTY, *found.span("key"))] if key and found["is"] else []
    return replace(clause, intent=Intent.SET, attribute=Attribute.NONE, spans=clause.all(*UNSPOKEN)).with_spans(*spans)
