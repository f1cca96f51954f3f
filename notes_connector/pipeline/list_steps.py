"""A request that changes lists in more than one way: "tick off milk and add eggs", "swap figs for dates"."""

from dataclasses import replace
from itertools import pairwise

from notes_connector.core.regexes import regex
from notes_connector.memory import known_lists
from notes_connector.memory.list_items import Fit, is_twin
from notes_connector.memory.note_names import UNSPOKEN, is_only_a_time, is_pointer, words_outside
from notes_connector.memory.scene import Scene
from notes_connector.parse.clauses import Clause, Span
from notes_connector.parse.labels import Act, Attribute, Intent, Role
from notes_connector.pipeline.addresses import colon_in
from notes_connector.pipeline.title_spans import span_of
from notes_connector.remember.item_search import Finding, ItemSearch, is_for_buying
from notes_connector.text.names import title_of

_VERBS = (
    r"(?P<add>add|put|stick|pop)|(?P<untick>untick|uncheck)|(?P<tick>(?:tick|check|cross)(?=.* off\b)|tick)"
    r"|(?P<forget>remove|delete|get rid of|take(?=.* off\b))"
)
_FIRST_STEP = regex(rf"(?i)(?:(?:can|could) you )?(?:{_VERBS}) ")
_NEXT_STEP = regex(rf"(?i)(?:,|,? and|,? but|,? then)(?: then| also)? (?:{_VERBS}) ")
_OF_LISTS = (Intent.ADD, Intent.TICK, Intent.UNTICK, Intent.FORGET, Intent.MORE, Intent.LOOSE)
_ON_A_LIST = r"(?: (?:on|in) (?:the |my |our )?(?P<list>.+))?"
_SWAPS = (
    regex(rf"(?i)\b(?:swap|replace|change|switch)(?: out)? (?P<old>.+?) (?:for|with|to) (?P<new>.+?){_ON_A_LIST}$"),
    regex(rf"(?i)\b(?:make it|make that|get|buy|put|add) (?P<new>.+?) instead of (?P<old>.+?){_ON_A_LIST}$"),
)
_MOVE = regex(r"(?i)\bmove (?P<card>.+) (?:to|into) (?:the )?(?P<lane>.+?)(?: column| lane)?[.!]?$")
_POLITE = regex(r"(?i)(?:(?:can|could) you|lets|let['’]s|actually,?|no,?)?")


def in_steps(clause: Clause, scene: Scene) -> list[Clause]:
    """A clause for each verb and for each list, where each has things of its own."""
    if clause.act is Act.ASK or "\n" in clause.text or colon_in(clause) is not None:
        return [clause]
    if whole := _swap(clause, scene) or _card_moved(clause, scene):
        return [whole]
    opening = _FIRST_STEP.match(words_outside(clause)) if clause.intent in _OF_LISTS else None
    if not opening:
        return [clause]
    cuts = {clause.start: Intent(str(opening.lastgroup))}
    for found in _NEXT_STEP.finditer(clause.message, clause.start, clause.end):
        if not any(one.start <= found.start() < one.end for one in clause.spans):
            cuts[found.start()] = Intent(str(found.lastgroup))
    for first, second in pairwise(clause.all(Role.NOTE) if len(cuts) == 1 else ()):
        if clause.message.startswith((" and ", ", "), first.end) and known_lists.names_a_list(second.text):
            cuts[first.end] = cuts[clause.start]
    steps = [_step(clause, cuts[start], start, end) for start, end in pairwise([*cuts, clause.end])]
    if len(steps) == 1 or not all(step.items for step in steps):
        return [clause]
    return [steps[0], *(_on_the_same_list(step, before, scene) for before, step in pairwise(steps))]


def _step(clause: Clause, intent: Intent, start: int, end: int) -> Clause:
    spans = (replace(one, role=Role.ITEM) if one.role is Role.OLD else one for one in clause.spans)
    kept = tuple(one for one in spans if start <= one.start < end)
    return replace(clause, start=start, end=end, intent=intent, attribute=Attribute.NONE, spans=kept)


def _on_the_same_list(step: Clause, before: Clause, scene: Scene) -> Clause:
    if step.intent is not Intent.ADD or step.all(Role.NOTE, Role.DAILY):
        return step
    found = ItemSearch(before, scene).find(before.items[0]).items
    name = before.first(Role.NOTE) or (title_of(found[0].file) if found else "the list")
    return replace(step, attribute=Attribute.SHOPPING).with_spans(Span(Role.NOTE, step.end, step.end, name))


def _swap(clause: Clause, scene: Scene) -> Clause | None:
    """Only if what is to go is one thing on a list: "change the dentist to Friday" is no swap."""
    end = min((one.start for one in clause.all(*UNSPOKEN) if one.end + 1 >= clause.end), default=clause.end)
    text = clause.message[:end].rstrip(" ,.!?")
    found = next(filter(None, (form.search(text, clause.start) for form in _SWAPS)), None)
    if not found or not _POLITE.fullmatch(words_outside(replace(clause, end=found.start()))):
        return None
    old, new = span_of(clause, Role.OLD, *found.span("old")), span_of(clause, Role.ITEM, *found.span("new"))
    named = [span_of(clause, Role.NOTE, *found.span("list"))] if found["list"] else []
    swap = replace(clause, intent=Intent.FORGET, attribute=Attribute.NONE, spans=clause.all(*UNSPOKEN))
    if is_pointer(old.text) or is_only_a_time(new.text, scene):
        return None
    search = ItemSearch(swap.with_spans(new, *named), scene)
    # "12 eggs instead of 6" names the old thing by its amount alone.
    there = search.find(new.text if old.text.isdecimal() else old.text)
    if not _is_one_thing(there, is_named=bool(search.places)):
        return None
    item = there.items[0]
    place = named or [Span(Role.NOTE, clause.end, clause.end, title_of(item.file))]
    adding = replace(swap, intent=Intent.ADD, attribute=Attribute.SHOPPING)
    return adding.with_spans(replace(old, text=item.title), new, *place)


def _card_moved(clause: Clause, scene: Scene) -> Clause | None:
    """Only if a Kanban board has both that card and that lane."""
    found = _MOVE.search(clause.message, clause.start, clause.end)
    if not found or not _POLITE.fullmatch(words_outside(replace(clause, end=found.start()))):
        return None
    card, lane = span_of(clause, Role.ITEM, *found.span("card")), span_of(clause, Role.HEADING, *found.span("lane"))
    cards = known_lists.items_at(known_lists.boards_with(lane.text, scene), scene.view)
    if sum(one.is_open and is_twin(card.text, one) for one in cards) != 1:
        return None
    moving = replace(clause, intent=Intent.ADD, attribute=Attribute.NONE, spans=clause.all(*UNSPOKEN))
    return moving.with_spans(card, lane)


def _is_one_thing(found: Finding, *, is_named: bool) -> bool:
    if len(found.items) != 1 or found.fit < Fit.KIND or not found.items[0].is_open:
        return False
    return is_named or is_for_buying(found.items[0])
