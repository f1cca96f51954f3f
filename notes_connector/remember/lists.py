"""Ticks, unticks, removes and clears the items of lists and tasks. Short of a plain match, it asks."""

import re
from collections.abc import Sequence
from dataclasses import replace

from notes_connector.core.descriptions import listed
from notes_connector.core.messages import Status
from notes_connector.core.plans import CreatePlan, Plan, RemovePlan, TickPlan
from notes_connector.core.proposal_forms import doing, joined, saying
from notes_connector.core.proposals import Choice, Proposal, Question, Route
from notes_connector.core.regexes import regex
from notes_connector.memory import known_lists
from notes_connector.memory.known_lists import Place
from notes_connector.memory.list_items import (
    BUY,
    DONE,
    Fit,
    Item,
    as_deed,
    best_fits,
    boxes_with,
    is_past,
    is_short_for,
    telling_words,
)
from notes_connector.memory.note_names import files_spoken_of, words_outside
from notes_connector.memory.scene import Scene
from notes_connector.parse.clauses import Clause, Span
from notes_connector.parse.labels import Intent, Role
from notes_connector.remember import note_properties
from notes_connector.remember.clause_items import is_undone, parted_at_exception, things_in
from notes_connector.remember.daily_notes import to_daily_note
from notes_connector.remember.item_search import Finding, ItemSearch, is_for_buying
from notes_connector.remember.note_spots import outline_of
from notes_connector.remember.which_note import MOST_CHOICES, in_one_of
from notes_connector.text.lexicon import word_set
from notes_connector.text.names import title_of
from notes_connector.text.things import is_negated
from notes_connector.text.words import words_of

_VERBS = {Intent.UNTICK: "Untick", Intent.FORGET: "Remove"}
_TICKS = regex(r"(?i)\b(?:tick|check|cross|mark)\b")
_AND = regex(r",? and |, | & ")
_AFTERWORD = regex(r" (?:at|from|for|on|in|with|while|after|before|because|so) ")
_REASON = regex(r"(?i),? (?:they|it|there|which|as|since|we|i)\b")
_BUYING = regex(r"^.*?\b(?:bought|got|gotten|grabbed|picked up|purchased) ", re.IGNORECASE)
_SPILT = regex(r"(?i)\bgot .+ (?:on|in|over|down) (?:my|his|her) (?!way|break|lunch|basket|trolley|cart)")
_OF_ALL = regex(r"(?i)\b(?:everything|all|the (?:whole )?lot)\b(?! the \w|[ -]purpose)")
_OF_ITEMS = frozenset({"the", "all", "off", "items", "ones", "things", "stuff"})
_JUST_THIS = regex(r"(?i)\b(?:remove|delete|drop|take|erase|clear) (it|this|that)(?: one| item)? (?:from|off)\b")
_EMPTYING = frozenset({"clear", "empty", "wipe", "erase", "clean", "items", "contents", "over", "again", "fresh"})
_DEEDS = frozenset(telling_words("bought done found packed read watched trolley basket cart"))
_PRONOUNS = frozenset(telling_words("her him his their"))


def tick(clause: Clause, scene: Scene) -> Proposal | None:
    """None for a statement that settles nothing, which is news."""
    head, rest = parted_at_exception(clause)
    if rest and _OF_ALL.search(head.text):
        return None if is_undone(head) else _all_but(head, rest, scene)
    if head.items and is_negated(rest) and not is_undone(head):  # "got the milk but they had no figs"
        ticked = _changing(ItemSearch(head, scene), is_outright=False)
        ticks = [plan for plan in ticked.plans if isinstance(plan, TickPlan)] if ticked else []
        return joined([doing(*ticks), to_daily_note(scene.words(clause), scene.today, scene)]) if ticks else None
    search = ItemSearch(clause, scene)
    if is_undone(clause) and (is_negated(search.around) or not _TICKS.search(search.around)):
        return None
    is_outright = not word_set("notes.outright").isdisjoint(words_of(search.around)) or bool(clause.first(Role.NOTE))
    ticked = _changing(search, is_outright=is_outright)
    if ticked and (ticked.plans or ticked.question):
        return ticked
    return note_properties.settled(clause, scene) or note_properties.marked_done(clause, scene) or ticked


def untick(clause: Clause, scene: Scene) -> Proposal | None:
    head, rest = parted_at_exception(clause)
    if rest and _OF_ALL.search(head.text):
        return _all_but(head, rest, scene)
    return _changing(ItemSearch(clause, scene), is_outright=True)


def take_off(clause: Clause, scene: Scene) -> Proposal | None:
    head, rest = parted_at_exception(clause)
    if rest and _OF_ALL.search(head.text):
        return clear(replace(clause, intent=Intent.CLEAR), scene)
    named = set(words_of(" ".join(clause.items)))
    if len(named) > 1 and named & word_set("notes.ticked") and named <= word_set("notes.ticked") | _OF_ITEMS:
        return clear(replace(clause, intent=Intent.CLEAR), scene)
    if not clause.items and (said := clause.first(Role.NOTE)) and known_lists.names_a_list(said):
        emptied = clear(replace(clause, intent=Intent.CLEAR), scene)
        question = f"I don't delete notes. Shall I take everything off your {said}?"
        return _confirming(question, emptied.plans) if emptied and emptied.plans else emptied
    return _changing(ItemSearch(clause, scene), is_outright=True)


def clear(clause: Clause, scene: Scene) -> Proposal | None:
    if one := _JUST_THIS.search(clause.message, clause.start, clause.end):
        removal = clause.with_spans(Span(Role.ITEM, *one.span(1), one[1]), without=clause.all(Role.ITEM))
        return _changing(ItemSearch(replace(removal, intent=Intent.FORGET), scene), is_outright=True)
    clause, spared = parted_at_exception(clause)
    search, view = ItemSearch(clause, scene), scene.view
    # "Shopping's done, clear the list" is not about the done ones.
    which = " ".join(clause.items) or words_outside(clause, Role.NOTE).rpartition(",")[2]
    only_ticked = not word_set("notes.ticked").isdisjoint(words_of(which))

    is_reset = "reset" in words_of(which) and not spared

    def going(place: Place) -> list[Item]:
        return [item for item in search.on([place]) if item.bullet.checked or not only_ticked]

    def clearing(place: Place) -> Proposal:
        ticked = [item for item in going(place) if item.bullet.checked]
        if is_reset and ticked and place.kind != known_lists.SHOPPING:  # a checklist that is used again
            return doing(*(_plan(Intent.UNTICK, item) for item in ticked))
        items = _without(spared, going(place)) if spared else going(place)
        if items is None:
            return saying(Status.UNKNOWN, f"I can't find “{spared}” in {place.name}, so I've left it as it is.")
        if plans := [_plan(Intent.FORGET, item) for item in items]:
            return doing(*plans, remark="" if only_ticked else "Say “undo” to bring them back.")
        return saying(
            Status.UNKNOWN, f"Nothing is ticked off in {place.name}." if only_ticked else f"{place.name} is empty."
        )

    places = search.places
    if places is None:
        is_of_tasks = not {"task", "tasks", "todos"}.isdisjoint(words_of(clause.text))
        likely = (
            [Place(file) for file in files_spoken_of(scene)[:1] if not view.person_at(file)],
            [Place(known_lists.reminders_file(scene))] * is_of_tasks,
            known_lists.list_of_kind(known_lists.TODO if is_of_tasks else known_lists.SHOPPING, scene),
            known_lists.titled_lists(scene) if only_ticked else [],
        )
        places = next(filter(None, (list(filter(going, tier)) for tier in likely)), None)
    if places is None:
        return saying(
            Status.UNKNOWN, "Nothing is ticked off on your lists." if only_ticked else "Tell me which list to clear."
        )
    if not places:
        return _no_list(clause)
    cleared = in_one_of(places, clearing, None)
    said = set(words_of(words_outside(clause, Role.NOTE, Role.HEADING).rpartition(",")[2]))
    is_plain = said <= word_set("notes.clearing") | word_set("notes.everything") | word_set("notes.chaff")
    is_plain &= said.isdisjoint({"did", "have", "has", "is", "was"})  # it may be a question
    # To "delete a list" says neither which, nor that it is to be emptied.
    is_plain &= "lists" not in words_of(clause.text) and not said.isdisjoint(_EMPTYING | word_set("notes.everything"))
    is_a_list = places[0].kind != known_lists.TODO and known_lists.names_a_list(places[0].name)
    if only_ticked or not any(isinstance(plan, RemovePlan) for plan in cleared.plans) or (is_plain and is_a_list):
        return cleared
    return _confirming(f"Remove all {len(cleared.plans)} bullets from {places[0].name}?", cleared.plans)


def settled_by(clause: Clause, scene: Scene) -> Proposal | None:
    """What the speaker's news plainly settles. If it says more than that, the day's note gets it too."""
    if not is_negated(clause.text) and (settled := note_properties.settled(clause, scene)):
        return settled
    head, rest = parted_at_exception(clause)
    if rest and _OF_ALL.match(_BUYING.sub("", head.text)) and _BUYING.match(head.text) and not is_undone(head):
        return _all_but(head, rest, scene)
    if _is_undone(clause):
        return None
    done, is_all = _done_by(clause, scene)
    if not done:
        return None
    ticks = doing(*(_plan(Intent.TICK, item) for item in done))
    day = scene.day_of(clause.first(Role.WHEN)) or scene.today
    return ticks if is_all and day == scene.today else joined([ticks, to_daily_note(scene.words(clause), day, scene)])


def ticks_for(clause: Clause, scene: Scene) -> list[Proposal]:
    """For news that is filed under a person all the same: "called Mum" does the task "Call Mum"."""
    return [] if _is_undone(clause) else [doing(_plan(Intent.TICK, item)) for item in _done_by(clause, scene)[0]]


def _all_but(head: Clause, spared: str, scene: Scene) -> Proposal | None:
    items = _without(spared, ItemSearch(head, scene).pointed_at("everything") or [])
    if items:
        return doing(*(_plan(head.intent, item) for item in items))
    is_outright = head.intent is Intent.UNTICK or _TICKS.search(head.text)
    return saying(Status.UNKNOWN, "I can't tell which you mean. Name the items.") if is_outright else None


def _without(spared: str, items: list[Item]) -> list[Item] | None:
    """None unless each thing to be spared is among them."""
    things = _AFTERWORD.split(f"{_REASON.split(spared)[0]} ")[0].partition(" off ")[0].strip()
    parts = [things] if best_fits(things, items)[0] >= Fit.SAME else _AND.split(things)
    found = [best_fits(part, items)[1] for part in parts]
    return [item for item in items if not any(item in some for some in found)] if all(found) else None


def _is_undone(clause: Clause) -> bool:
    return is_undone(clause) or is_negated(clause.text) or "but" in words_of(clause.text)


def _done_by(clause: Clause, scene: Scene) -> tuple[list[Item], bool]:
    """The items that a sentence which opens with a past tense has done, and whether it says nothing else."""
    said = as_deed(words_outside(clause, Role.WHEN).strip(" .!"))
    verb, *rest = telling_words(said) or [""]
    opening = next((word for word in words_of(said) if word not in word_set("notes.chaff") or word == "did"), "")
    if not rest or not (is_past(opening) or opening in ("put", "cut", "set", "read")):
        return [], False
    if verb == BUY and (bought := _bought(said, clause, scene))[0]:
        return bought
    words, head = {verb, *rest}, set(telling_words(_AFTERWORD.split(said.partition(",")[0])[0]))
    tasks = [item for item in boxes_with(rest, scene) if item.is_open]
    if done := [item for item in tasks if _is_done_by(item, verb, words, head)]:
        task = _latest(done, scene)
        return [task], words <= {*telling_words(task.title), verb}
    # It may have been another bill that was paid, so these words are kept as well.
    near = [item for item in tasks if verb != BUY and is_short_for([verb, *rest], item)]
    return (near if len(near) == 1 else []), False


def _bought(said: str, clause: Clause, scene: Scene) -> tuple[list[Item], bool]:
    """The items that were bought, and whether the sentence says nothing else."""
    if _SPILT.search(said):
        return [], False
    things, *afterwords = _AFTERWORD.split(_BUYING.sub("", said))
    tiers = ItemSearch(clause, scene).tiers(things)
    items = [item for tier in tiers for item in tier if item.is_open and is_for_buying(item)]
    parts = [things] if best_fits(things, items)[0] >= Fit.SAME else _AND.split(things)
    fits = (best_fits(part, list(dict.fromkeys(items))) for part in parts)
    done = [found[0] for how, found in fits if how >= Fit.SAME or (how is Fit.KIND and len(found) == 1)]
    return list(dict.fromkeys(done)), len(done) == len(parts) and not afterwords


def _is_done_by(item: Item, verb: str, said: set[str], head: set[str]) -> bool:
    """By the task's own verb and all its other words; or by "finished" and its object."""
    words = [word for word in telling_words(item.title) if word not in _PRONOUNS]
    if verb in telling_words(" ".join((title_of(item.file), *item.location))) and set(words) == said - {verb}:
        return True  # "packed the tent", on a packing list
    if verb == DONE:
        has_particle = not word_set("notes.particles").isdisjoint(words_of(item.title)[1:2])
        return said - {DONE} in (set(words) - {DONE}, set() if has_particle else set(words[1:]))
    is_promise = verb in words and any(word.startswith(("promi", "said", "tell")) for word in words[:2])
    task = set(words[words.index(verb) :] if is_promise else words)
    is_its_verb = is_promise or words[:1] == [verb]
    return is_its_verb and len(task) > 1 and task <= said and (head - _PRONOUNS <= set(words) or task == said)


def _plan(intent: Intent, item: Item) -> Plan:
    if intent is Intent.FORGET:
        return RemovePlan(
            file=item.file, location=item.location, item=item.bullet.raw, ticked=bool(item.bullet.checked)
        )
    return TickPlan(file=item.file, location=item.location, item=item.bullet.raw, done=intent is not Intent.UNTICK)


def _changing(search: ItemSearch, *, is_outright: bool) -> Proposal | None:
    clause, scene = search.clause, search.scene
    is_of_all = not word_set("notes.everything").isdisjoint(words_of(search.around))
    things = [one for one in things_in(clause) if one.lower() not in word_set("notes.ticked")] or [
        "everything"
    ] * is_of_all
    if search.places == [] and not search.is_vague:
        return _no_list(clause) if things else None
    proposals = {thing: _one(thing, search, is_outright=is_outright) for thing in things}
    found = [one for one in proposals.values() if one]
    if missing := [f"“{thing}”" for thing, one in proposals.items() if one is None]:
        if is_outright:
            where = "your lists" if search.is_vague else listed([place.name for place in search.places or ()], "or")
            found.append(saying(Status.UNKNOWN, f"I can't find {listed(missing, 'or')} in {where}."))
        elif any(one.plans for one in found):
            found.append(to_daily_note(scene.words(clause), scene.today, scene))
        else:
            return None
    return joined(found) if found else None


def _one(thing: str, search: ItemSearch, *, is_outright: bool) -> Proposal | None:
    intent = search.clause.intent
    if (pointed := search.pointed_at(thing)) is not None:
        if not pointed:
            return saying(Status.UNKNOWN, "I can't tell which you mean. Name the item.") if is_outright else None
        return doing(*(_plan(intent, item) for item in pointed))
    found = search.find(thing, only_to_buy=not is_outright and BUY in telling_words(search.around))
    if not found.items and is_outright and intent is Intent.TICK:
        return _todays_habit(thing, search)
    if not found.items or not (is_outright or _is_plainly_meant(thing, found, search.around)):
        return None
    is_of_days = found.fit is Fit.SAME and all(search.scene.view.periods.of(item.file) for item in found.items)
    # A task is known by a part of its words, but a part of a thing's name is another thing.
    may_go = intent is not Intent.FORGET or not {"task", "todo"}.isdisjoint(words_of(search.around))
    is_near_enough = may_go and (found.fit is Fit.KIND or not is_for_buying(found.items[0]))
    if (len(found.items) == 1 or is_of_days) and (found.fit is Fit.SAME or is_near_enough):
        item = _latest(found.items, search.scene)
        is_of_a_day = intent is Intent.TICK and search.scene.view.periods.day_of(item.file)
        return (_todays_habit(item.title, search) if is_of_a_day else None) or doing(_plan(intent, item))
    offered = found.items[:MOST_CHOICES]
    if len(offered) == 1:
        question = f"“{thing}” isn't there as such. {_VERBS.get(intent, 'Tick off')} “{offered[0].title}”?"
        return _confirming(question, [_plan(intent, offered[0])])
    in_one_note = len({item.file for item in offered}) == 1
    labels = [item.title if in_one_note else f"{item.title} in {title_of(item.file)}" for item in offered]
    choices = [
        Choice(label=label, plans=(_plan(intent, item).to_json(),)) for label, item in zip(labels, offered, strict=True)
    ]
    return _asking(f"Which one: {listed(labels, 'or')}?", choices)


def _latest(items: Sequence[Item], scene: Scene) -> Item:
    """Of a task that was copied from day to day, the copy that is in use; otherwise the first."""
    day_of = scene.view.periods.day_of
    begun = [(day, item) for item in items if (day := day_of(item.file)) and day <= scene.today]
    return max(begun, key=lambda pair: pair[0])[1] if begun and day_of(items[0].file) else items[0]


def _todays_habit(thing: str, search: ItemSearch) -> Proposal | None:
    """A checkbox of the daily template is for today, even if today has no note yet."""
    scene = search.scene
    file = scene.view.daily_file(scene.today)
    if search.places or search.clause.all(Role.WHEN) or scene.view.read(file):
        return None
    sections = outline_of(file, scene).sections
    boxes = [Item(file, one.path, box) for one in sections for box in one.bullets if box.checked is False]
    how, same = best_fits(thing, boxes)
    return doing(CreatePlan(file=file), _plan(Intent.TICK, same[0])) if how >= Fit.SAME else None


def _is_plainly_meant(thing: str, found: Finding, around: str) -> bool:
    """Whether a statement, which may be only news, is about these items."""
    said = set(telling_words(f"{thing} {around}"))
    verbs = set(telling_words(around))
    is_a_deed = not verbs or not verbs.isdisjoint({*_DEEDS, *telling_words(found.items[0].title)})
    if not (found.is_to_change and is_a_deed) or found.fit is Fit.SAME:
        return found.is_to_change and is_a_deed
    if BUY in said:
        return found.fit is Fit.KIND
    done = {*telling_words(thing), DONE}
    return all(_is_done_by(item, DONE, done, set()) or telling_words(item.title)[0] in said for item in found.items)


def _no_list(clause: Clause) -> Proposal:
    return saying(Status.UNKNOWN, f"I can't find a note or list called {clause.first(Role.NOTE) or 'that'}.")


def _confirming(text: str, plans: Sequence[Plan]) -> Proposal:
    return _asking(text, [Choice(label="Yes", plans=tuple(plan.to_json() for plan in plans)), Choice(label="No")])


def _asking(text: str, choices: Sequence[Choice]) -> Proposal:
    return Proposal(Route.MEMORY, question=Question(text=text, choices=tuple(choices)), sure=False)
