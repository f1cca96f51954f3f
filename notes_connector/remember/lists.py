"""Ticks, unticks, removes and clears the items of lists and tasks. Short of a plain match, it asks."""

import re
from collections.abc import Callable, Iterator, Sequence

from notes_connector.core.descriptions import listed
from notes_connector.core.messages import Status
from notes_connector.core.plans import Plan, RemovePlan, TickPlan
from notes_connector.core.proposal_forms import doing, joined, saying
from notes_connector.core.proposals import Choice, Proposal, Question, Route
from notes_connector.markdown.task_lines import schedule_of
from notes_connector.memory import list_items
from notes_connector.memory.list_items import Fit, Item, Place, best_fits, items_at, telling_words
from notes_connector.memory.note_names import files_spoken_of, is_pointer, names_a_period, periodic_note, words_outside
from notes_connector.memory.scene import Scene
from notes_connector.parse.clauses import Clause
from notes_connector.parse.labels import Intent, Role
from notes_connector.remember import note_properties
from notes_connector.remember.daily_notes import to_daily_note
from notes_connector.remember.named_notes import MOST_CHOICES, in_one_of, things_in
from notes_connector.text.lexicon import lexicon, word_set
from notes_connector.text.names import title_of
from notes_connector.text.numbers import number_at
from notes_connector.text.things import is_negated
from notes_connector.text.words import words_of

_AND = re.compile(r",? and |, | & ")
_AFTERWORD = re.compile(r",| (?:at|from|for|on|in|with|while|after|before|because|so) ")

Wanted = Callable[[Item], bool]


def tick(clause: Clause, scene: Scene) -> Proposal | None:
    """None for a statement that settles nothing, which is news."""
    around = words_outside(clause, Role.ITEM, Role.NOTE)
    is_outright = not word_set("notes.outright").isdisjoint(words_of(around)) or bool(clause.first(Role.NOTE))
    changed = _changing(clause, scene, _ticking, lambda item: item.is_open, is_outright=is_outright)
    if changed and (changed.plans or changed.question):
        return changed
    return note_properties.settled(clause, scene) or changed


def untick(clause: Clause, scene: Scene) -> Proposal | None:
    return _changing(clause, scene, _unticking, lambda item: bool(item.bullet.checked), is_outright=True)


def take_off(clause: Clause, scene: Scene) -> Proposal | None:
    return _changing(clause, scene, _removing, lambda _: True, is_outright=True)


def clear(clause: Clause, scene: Scene) -> Proposal | None:
    said = words_of(words_outside(clause, Role.NOTE))
    only_ticked = not word_set("notes.ticked").isdisjoint(
        words_of(" ".join(clause.items)) or said[said.index("clear") if "clear" in said else 0 :]
    )
    places = _named(clause, scene)
    if places is None:
        is_tasks = not {"task", "tasks", "todos"}.isdisjoint(said)
        usual = (
            [Place(list_items.reminders_file(scene))]
            if is_tasks
            else list_items.list_of_kind(list_items.SHOPPING, scene)
        )
        tiers = (
            [Place(file) for file in files_spoken_of(scene)[:1] if not scene.view.person_at(file)],
            usual,
            list_items.titled_lists(scene),
        )
        fitting = (
            [one for one in tier if any(item.bullet.checked or not only_ticked for item in items_at([one], scene.view))]
            for tier in tiers
        )
        places = next(filter(None, fitting), None)
        if not places:
            return saying(
                Status.UNKNOWN,
                "Nothing is ticked off on your lists." if only_ticked else "Tell me which list to clear.",
            )
    if not places:
        return _no_list(clause)

    def clearing(place: Place) -> Proposal:
        items = [
            item
            for item in _under_heading(items_at([place], scene.view), clause)
            if item.bullet.checked or not only_ticked
        ]
        plans = [
            RemovePlan(file=item.file, location=item.location, item=item.bullet.raw, ticked=bool(item.bullet.checked))
            for item in reversed(items)
        ]
        if not plans:
            return saying(
                Status.UNKNOWN, f"Nothing is ticked off in {place.name}." if only_ticked else f"{place.name} is empty."
            )
        return doing(*plans, remark="" if only_ticked else "Say “undo” to bring them back.")

    cleared = in_one_of(places, clearing, None)
    note = scene.view.read(places[0].file)
    is_routine = only_ticked or places[0].location or (note and list_items.names_a_list(note.title))
    if is_routine or not cleared.plans:
        return cleared
    return _asking(
        f"Remove all {len(cleared.plans)} bullets from {places[0].name}?",
        [Choice(label="Yes", plans=tuple(plan.to_json() for plan in cleared.plans)), Choice(label="No")],
    )


def settled_by(clause: Clause, scene: Scene) -> Proposal | None:
    """What the speaker's news plainly settles. If it says more than that, the day's note gets it too."""
    said = words_outside(clause, Role.WHEN).strip(" .!")
    if is_negated(said) or "but" in words_of(said):
        return None
    if settled := note_properties.settled(clause, scene):
        return settled
    verb, *rest = telling_words(said) or [""]
    opening = next((word for word in words_of(said) if word not in word_set("notes.chaff") or word == "did"), "")
    if not rest or not (opening.endswith("ed") or lexicon("notes.verbs").label([opening])) or opening.endswith("ing"):
        return None
    head = _AFTERWORD.split(said.replace(", ", " and ") if verb == "buy" else said)[0]
    if verb == "buy":
        bought = re.sub(r"^.*?\b(?:bought|got|gotten|grabbed|picked up|purchased) ", "", head, flags=re.IGNORECASE)
        items = [
            item
            for tier in _tiers(clause, scene, bought, ticked=False)
            for item in tier
            if item.is_open and _is_for_buying(item)
        ]
        parts = [bought] if best_fits(bought, items)[0] >= Fit.SAME else _AND.split(bought)
        fits = [best_fits(part, items) for part in parts]
        done = [found[0] for fit, found in fits if fit >= Fit.SAME]
        is_all = len(done) == len(parts) and head == said.replace(", ", " and ")
    else:
        ours = {verb, *rest}
        tasks = (item for item in list_items.boxes_with(rest, scene) if item.is_open)
        done = [item for item in tasks if _is_done_by(item, verb, ours, set(telling_words(head)))][:1]
        is_all = bool(done) and ours <= {*telling_words(done[0].title), "done"}
    if not done:
        return None
    ticks = doing(*map(_ticking, dict.fromkeys(done)))
    day = scene.day_of(clause.first(Role.WHEN)) or scene.today
    return ticks if is_all and day == scene.today else joined([ticks, to_daily_note(scene.words(clause), day, scene)])


def _is_for_buying(item: Item) -> bool:
    name = item.location[-1] if item.location and list_items.kind_of(item.location[-1]) else title_of(item.file)
    kind = list_items.kind_of(name)
    is_packing = "pack" in name.lower()
    return (
        kind == list_items.SHOPPING
        or telling_words(item.title)[:1] == ["buy"]
        or (kind is None and list_items.names_a_list(name) and not is_packing)
    )


def _is_done_by(item: Item, verb: str, said: set[str], head: set[str]) -> bool:
    """The task's own verb and all its other words; or "finished" and its object."""
    first, *rest = telling_words(item.title) or [""]
    if verb == "done":
        has_particle = not word_set("notes.particles").isdisjoint(words_of(item.title)[1:2])
        return said - {"done"} in ({first, *rest} - {"done"}, set() if has_particle else set(rest))
    return first == verb and bool(rest) and (head <= {first, *rest} <= said or {first, *rest} == said)


def _ticking(item: Item) -> Plan:
    return TickPlan(file=item.file, location=item.location, item=item.bullet.raw)


def _unticking(item: Item) -> Plan:
    return TickPlan(file=item.file, location=item.location, item=item.bullet.raw, done=False)


def _removing(item: Item) -> Plan:
    return RemovePlan(file=item.file, location=item.location, item=item.bullet.raw)


def _changing(
    clause: Clause, scene: Scene, plan: Callable[[Item], Plan], wanted: Wanted, *, is_outright: bool
) -> Proposal | None:
    places = _named(clause, scene)
    if places == [] and clause.items:
        return _no_list(clause)
    things = things_in(clause) or (
        [clause.first(Role.NOTE) or ""]
        if places == []
        else ["everything"] * bool(places and clause.intent is Intent.UNTICK)
    )
    if not things:
        return None
    proposals = [_one(thing, clause, scene, plan, wanted, is_outright=is_outright) for thing in things]
    missing = [thing for thing, one in zip(things, proposals, strict=True) if one is None]
    found = [one for one in proposals if one]
    if not is_outright and missing:
        return (
            joined([*found, to_daily_note(scene.words(clause), scene.today, scene)])
            if any(one.plans for one in found)
            else None
        )
    where = listed([place.name for place in places or ()], "or") or "your lists"
    absent = [saying(Status.UNKNOWN, f"I can't find {listed([f'“{thing}”' for thing in missing], 'or')} in {where}.")]
    return joined([*found, *absent * bool(missing)])


def _one(
    thing: str, clause: Clause, scene: Scene, plan: Callable[[Item], Plan], wanted: Wanted, *, is_outright: bool
) -> Proposal | None:
    around = words_outside(clause, Role.ITEM, Role.NOTE)
    tiers = _tiers(clause, scene, thing, ticked=clause.intent is Intent.UNTICK)
    if (pointed := _pointed_at(thing, clause, scene, wanted)) is not None:
        return (
            doing(*map(plan, pointed))
            if pointed
            else saying(Status.UNKNOWN, "I can't tell which you mean. Name the item.")
        )
    best: tuple[Fit, bool] = (Fit.NONE, False)
    found: list[Item] = []
    for tier in tiers:
        if not is_outright and "buy" in telling_words(around):
            tier = [item for item in tier if _is_for_buying(item) or list_items.fit(thing, item) >= Fit.SAME]
        for is_wanted in (True, False):
            fit, items = best_fits(thing, [item for item in tier if wanted(item) == is_wanted], around)
            if (min(fit, Fit.SAME), is_wanted) > best and (is_wanted or fit >= Fit.SAME):
                best, found = (min(fit, Fit.SAME), is_wanted), items
        if best == (Fit.SAME, True):
            break
    fit, is_wanted = best
    if not is_outright and (not is_wanted or (fit < Fit.SAME and not _is_plainly(thing, found, around))):
        return None
    distinct = list({(item.file, words_of(item.title)): item for item in sorted(found, key=_latest_first)}.values())
    if not distinct:
        return None
    is_a_task = fit is Fit.PART and not _is_for_buying(distinct[0])
    is_one = len(distinct) == 1 or (fit is Fit.SAME and all(scene.view.periods.of(item.file) for item in distinct))
    if is_one and (fit is Fit.SAME or ((fit is Fit.KIND or is_a_task) and clause.intent is not Intent.FORGET)):
        return doing(plan(max(distinct, key=lambda item: item.file)))
    offered = distinct[:MOST_CHOICES]
    verb = {Intent.FORGET: "Remove", Intent.UNTICK: "Untick"}.get(clause.intent, "Tick off")
    labels = [
        item.title if len({one.file for one in offered}) == 1 else f"{item.title} in {title_of(item.file)}"
        for item in offered
    ]
    choices = [Choice(label=label, plans=(plan(item).to_json(),)) for label, item in zip(labels, offered, strict=True)]
    if len(choices) == 1:
        return _asking(
            f"“{thing}” isn't there as such. {verb} “{labels[0]}”?",
            [choices[0].model_copy(update={"label": "Yes"}), Choice(label="No")],
        )
    return _asking(f"Which one: {listed(labels, 'or')}?", choices)


def _is_plainly(thing: str, found: Sequence[Item], around: str) -> bool:
    """Whether a statement means an item that it names only in part."""
    said = set(telling_words(f"{thing} {around}"))
    if "buy" in said:
        return bool(found) and all(list_items.fit(thing, item) is Fit.KIND for item in found)
    return bool(found) and all(
        _is_done_by(item, "done", {*telling_words(thing), "done"}, set()) or telling_words(item.title)[0] in said
        for item in found
    )


def _latest_first(item: Item) -> tuple[int, int]:
    """So that of two alike, the one that is due first is kept."""
    day = schedule_of(item.bullet.raw).day
    return -day.toordinal() if day else -(10**7), -item.bullet.line


def _pointed_at(thing: str, clause: Clause, scene: Scene, wanted: Wanted) -> list[Item] | None:
    """The items meant by "it", "everything" or "the second one". None if the words name a thing."""
    words = [
        word for word in words_of(thing) if word not in ("the", "of", "number", "item", "items", "one", "ones", "else")
    ]
    is_all = bool(words) and words[0] in word_set("notes.everything") and is_pointer(" ".join(words[1:]))
    number = number_at(words, 0) if (len(words) == 1 and words != list(words_of(thing))) or words == ["first"] else None
    if not (is_all or number or words == ["last"] or is_pointer(thing)):
        return None
    places = _named(clause, scene) or [Place(file) for file in files_spoken_of(scene)[:1]]
    items = [item for item in _under_heading(items_at(places[:1], scene.view), clause) if wanted(item)]
    if is_all:
        boxes = [item for item in items if item.bullet.checked is not None]
        return (
            boxes or items
            if len(places) == 1 and not scene.view.person_at(places[0].file) and clause.intent is not Intent.FORGET
            else []
        )
    if number or words == ["last"]:
        return items[int(number[0]) - 1 :][:1] if number else items[-1:]
    reply = next((entry.reply for entry in scene.turn.recent if entry.reply and entry.reply.sources), None)
    lines = {(source.file, source.line) for source in reply.sources} if reply else set()
    meant = [item for item in items if (item.file, item.bullet.line) in lines]
    return meant if len(meant) == 1 or words_of(thing)[0] in ("them", "those", "these") else []


def _named(clause: Clause, scene: Scene) -> list[Place] | None:
    """The lists that the clause names; None if it names none."""
    said = clause.first(Role.NOTE)
    places = list_items.lists_called(said, scene) if said else []
    if not places and (clause.first(Role.DAILY) or (said and names_a_period(said, scene))):
        return [Place(file)] if (file := periodic_note(clause, scene)) else []
    if said and is_pointer(said) and clause.items and clause.intent is not Intent.CLEAR and not _is_loose(clause):
        return None
    if (
        said
        and list_items.kind_of(said) == list_items.TODO
        and clause.intent is not Intent.CLEAR
        and not _is_loose(clause)
    ):
        return None
    if said:
        return places
    items = clause.all(Role.ITEM)
    named = [span for span in clause.people if not any(one.start <= span.start < one.end for one in items)]
    people = [found.person for span in named if (found := scene.find(span.text)).person]
    return [Place(person.file) for person in people if person and person.name != scene.view.owner] or None


def _is_loose(clause: Clause) -> bool:
    return not clause.items or not word_set("notes.everything").isdisjoint(words_of(clause.items[0])[:1])


def _tiers(clause: Clause, scene: Scene, thing: str, *, ticked: bool) -> Iterator[list[Item]]:
    """Where an item may be, likeliest first. Beyond the lists, only a checkbox counts."""
    view = scene.view
    if (named := _named(clause, scene)) is not None and named:
        yield _under_heading(items_at(named, view), clause)
        return
    kind = list_items.KINDS.get(clause.attribute, list_items.SHOPPING)
    spoken = [note for file in files_spoken_of(scene)[:1] if (note := view.read(file))]
    yield [
        item
        for note in spoken
        for item in list_items.items_of(note)
        if item.bullet.checked is not None
        or list_items.names_a_list(note.title)
        or (clause.intent is Intent.FORGET and not view.person_at(note.file))
    ]
    yield items_at(list_items.list_of_kind(kind, scene), view)
    yield items_at([*list_items.titled_lists(scene), Place(list_items.reminders_file(scene))], view)
    yield list(list_items.boxes_with(telling_words(thing), scene, ticked=ticked))
    if clause.intent is Intent.FORGET:
        yield items_at([Place(view.inbox_file), Place(view.daily_file(scene.today))], view)


def _under_heading(items: list[Item], clause: Clause) -> list[Item]:
    heading = words_of(clause.first(Role.HEADING) or "")
    return [item for item in items if not heading or any(set(heading) <= set(words_of(one)) for one in item.location)]


def _no_list(clause: Clause) -> Proposal:
    return saying(Status.UNKNOWN, f"I can't find a note or list called {clause.first(Role.NOTE) or 'that'}.")


def _asking(text: str, choices: Sequence[Choice]) -> Proposal:
    return Proposal(Route.MEMORY, question=Question(text=text, choices=tuple(choices)), sure=False)
