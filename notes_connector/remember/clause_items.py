"""The words that a clause has for a list or a note: its things one by one, or all that it says, whole."""

import re
from dataclasses import replace

from notes_connector.core.regexes import regex
from notes_connector.memory import known_lists
from notes_connector.memory.list_items import items_of, section_called
from notes_connector.memory.note_names import find_notes, is_pointer, words_outside
from notes_connector.memory.scene import Scene
from notes_connector.parse.clauses import Clause, Span
from notes_connector.parse.labels import Intent, Role
from notes_connector.text.foods import foods_apart, is_known_food
from notes_connector.text.lexicon import lexicon
from notes_connector.text.things import is_negated

SHORT_THING_WORDS = 3
PLACES = (Role.NOTE, Role.DAILY, Role.HEADING)
_MARKER = regex(r"^\s*(?:[-*+•–◦▪☐]\s*(?:\[[ xX]?\])?|\d{1,3}[.)]\s|\[[ xX]?\])\s*")
_THANKS = regex(r"(?i)(?:thanks|thank you|thx|ta|cheers|please|pls|x+)[ !.x]*")
_ROW = regex(r"\S[^\r\n]*")
_OWN_WORDS = regex(r"(?i)\b(?:remember|don['’]?t forget|i|we)\b(?!.*\b(?:put|add|write|note|say)\b)")
_EXCEPT = regex(
    r"(?i)\b(?:except(?: for)?|but(?: not| keep| leave)?|apart from|other than|besides|(?<=everything )bar) (?=\S)"
)
_INGREDIENTS = regex(
    r"(?i)(?<=add |put )(?:all )?(?:the )?(?:ingredients (?:for|of|from) (.+)|(.+) ingredients)(?= to | on )"
)
_BETWEEN_COMMAS = regex(r", (?:and )?(\w+(?: \w+){0,2})(?=,|[.!]?$)")
_SIZE = regex(r"(?: size)? x?\d[\w.%]*(?= (?:to|on|onto|and) |,|$)")
_COMMA = regex(r", (?:and )?")


def has_items(clause: Clause) -> bool:
    return bool(clause.items) or "\n" in clause.text


def is_undone(clause: Clause) -> bool:
    """Whether it is denied, only planned or not quite done, whatever its titles and items say."""
    around = (
        words_outside(clause, Role.ITEM, Role.NOTE)
        if clause.intent is not Intent.NEWS
        else words_outside(clause, Role.NOTE)
    )
    return is_negated(around) or bool(lexicon("notes.undone").labels(around))


def parted_at_exception(clause: Clause) -> tuple[Clause, str]:
    """The clause up to its "except" or "but", and the words after that."""
    found = _EXCEPT.search(clause.message, clause.start, clause.end)
    if not found or any(one.start < found.start() < one.end and one.role is Role.NOTE for one in clause.spans):
        return clause, ""
    at = found.start()
    rest = words_outside(replace(clause, start=found.end()), Role.NOTE).strip(" .!")
    spans = tuple(span for span in clause.spans if span.end <= at or span.role is Role.NOTE)
    return replace(clause, end=at, spans=spans), rest


def outside_items(clause: Clause, role: Role) -> list[Span]:
    items = clause.all(Role.ITEM)
    return [span for span in clause.all(role) if not any(one.start <= span.start < one.end for one in items)]


def things_in(clause: Clause, *, parts_commas: bool = True) -> list[str]:
    """A pasted list has an item a line, whatever is in the line."""
    if "\n" in clause.text:
        return [row.text for row in rows_of(clause)]
    if parts_commas and any(map(_COMMA.search, clause.items)):
        parts = [part for item in clause.items for part in _COMMA.split(item)]
        if all(0 < len(one.split()) <= SHORT_THING_WORDS and not one.startswith("the ") for one in parts):
            return parts
    things: list[Span] = []
    for item in _with_unmarked_foods(clause):
        gap = clause.message[things[-1].end : item.start] if things else ","
        if re.fullmatch(r"['’]?s ?", gap) or (gap == " " and things[-1].text.isdecimal()):  # "kid's soap", "4 tins"
            item = replace(item, start=things[-1].start, text=things.pop().text + gap + item.text)
        things.append(item)
    is_run_together = len(things) > 1 and "," not in clause.text
    return [part for thing in things for part in (foods_apart(thing.text) if is_run_together else [thing.text])]


def _with_unmarked_foods(clause: Clause) -> list[Span]:
    """A row of things between commas goes on for as long as they are foods."""
    items = [_with_its_size(item, clause) for item in clause.all(Role.ITEM)]
    for found in _BETWEEN_COMMAS.finditer(clause.message, clause.start, clause.end) if len(items) > 1 else ():
        is_marked = any(one.start < found.end(1) and found.start(1) < one.end for one in clause.spans)
        if not is_marked and found.start() >= items[0].end and not is_negated(found[1]) and is_known_food(found[1]):
            items.append(Span(Role.ITEM, *found.span(1), found[1]))
    return sorted(items, key=lambda item: item.start)


def _with_its_size(item: Span, clause: Clause) -> Span:
    """The "4" of "put nappies size 4 on the list"."""
    size = _SIZE.match(clause.message, item.end, clause.end)
    if not size or any(one.start < size.end() and item.end < one.end for one in clause.spans):
        return item
    return replace(item, end=size.end(), text=item.text + size[0])


def with_ingredients(clause: Clause, scene: Scene) -> Clause:
    """ "The ingredients for dal" stands for those of the recipe, if there is one."""
    found = _INGREDIENTS.search(clause.message, clause.start, clause.end)
    if not found or not known_lists.names_a_list(clause.first(Role.NOTE) or "") or "\n" in clause.text:
        return clause
    files = find_notes(found[1] or found[2], scene.view)
    note = scene.view.read(files[0]) if len(files) == 1 else None
    section = note and section_called(note.outline, "ingredients")
    if not (note and section and (items := items_of(note, section.path))):
        return clause
    things = [Span(Role.ITEM, 0, len(item.title), item.title) for item in items]
    return clause.reworded(*found.span(), things)


def all_said(clause: Clause) -> str:
    """From the first item to the last; from the colon, and on to the end, where the place was named before them."""
    items = clause.all(Role.ITEM)
    if not items:
        return clause.text.partition("\n")[2]
    if any(clause.message[span.start : span.end] != span.text for span in items):  # a follow-up's own items
        return ", ".join(clause.items)
    start, end = items[0].start, items[-1].end
    before = [span.end for span in clause.all(*PLACES, Role.KEEP, Role.WHEN) if span.end <= start]
    if before and not any(span.start >= end for span in clause.all(*PLACES, Role.LEAD, Role.PRIVATE, Role.KEEP)):
        end = max(end, clause.end)
    if before and (colon := clause.message.find(": ", max(before), start)) >= 0:
        start = colon + 2
    elif before and (left_out := _OWN_WORDS.search(clause.message, max(before), start)):
        start = left_out.start()
    return words_outside(replace(clause, start=start, end=end, spans=clause.all(Role.RETRACTED))).strip(" ,;:")


def rows_of(clause: Clause) -> list[Span]:
    """An item for each line but the one that says where they go, first or last. One may follow that line's colon."""
    rows = [found.span() for found in _ROW.finditer(clause.message, clause.start, clause.end)]
    places = [span.start for span in clause.all(*PLACES)]
    if places and places[0] >= rows[-1][0] and not clause.message[slice(*rows[0])].rstrip().endswith(":"):
        start, _ = rows.pop()
        last = [(span.start, span.end) for span in clause.all(Role.ITEM) if start <= span.start < places[0]]
        last = [ends for ends in last if not is_pointer(clause.message[slice(*ends)])]
        if last and rows:  # one sentence, broken over the lines
            rows = [(max(rows[0][0], min(clause.all(Role.ITEM)[0].start, rows[0][1])), rows[0][1]), *rows[1:], *last]
    else:
        start, end = rows.pop(0)
        colon = clause.message.find(": ", start, end)
        starts = [colon + 2] if colon >= 0 else [span.start for span in clause.all(Role.ITEM) if span.start < end]
        rows[:0] = [(first, end) for first in starts[:1]]
    things = ((start, end, _MARKER.sub("", clause.message[start:end]).strip(" \t,;")) for start, end in rows)
    return [
        Span(Role.ITEM, start, end, thing) for start, end, thing in things if thing and not _THANKS.fullmatch(thing)
    ]
