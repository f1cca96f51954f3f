"""What a list, a note or one of its headings holds, and which tasks are still open."""

from collections.abc import Iterable, Sequence
from datetime import date, timedelta
from typing import Literal

from notes_connector.core.descriptions import listed, under
from notes_connector.core.messages import Reply, Source, Status
from notes_connector.core.plans import RetrievalPlan
from notes_connector.core.proposal_forms import doing
from notes_connector.core.proposals import Proposal, Route
from notes_connector.markdown.outline import Section
from notes_connector.markdown.task_lines import schedule_of
from notes_connector.memory import list_items, records
from notes_connector.memory.digests import digests
from notes_connector.memory.list_items import Fit, Item, Location, Place, items_at, items_of, purpose_of, section_called
from notes_connector.memory.note_names import (
    days_meant,
    distinct_names,
    is_pointer,
    names_a_period,
    periodic_note,
    words_outside,
)
from notes_connector.memory.scene import Scene
from notes_connector.parse.clauses import Clause
from notes_connector.parse.labels import Role
from notes_connector.text.lexicon import lexicon, word_set
from notes_connector.text.things import is_negated
from notes_connector.text.when.spoken_times import spell
from notes_connector.text.words import capitalised, words_of
from notes_connector.vault.view import Note, View

MOST_LISTED = 100
MOST_SOURCES = 5
LONGEST_PROSE = 700
_LIST_NAMES = {
    list_items.SHOPPING: "shopping list",
    list_items.READING: "reading list",
    list_items.WATCHING: "watch list",
}
_RECORD_KINDS = {list_items.READING: ("book",), list_items.WATCHING: ("film", "show")}


def ask_note(clause: Clause, scene: Scene) -> Proposal | None:
    said, heading = clause.first(Role.NOTE), clause.first(Role.HEADING)
    kind = list_items.kind_of(said) if said and not is_pointer(said) else list_items.KINDS.get(clause.attribute)
    places = list_items.lists_called(said, scene) if said else []
    if not places and (clause.first(Role.DAILY) or (said and names_a_period(said, scene))):
        file = periodic_note(clause, scene)
        if not (file and scene.view.read(file)):
            return telling("You have no note for then.", status=Status.UNKNOWN)
        places = [Place(file)]
    if not places and kind:
        places = list_items.list_of_kind(kind, scene)
    if (
        not places
        and not kind
        and (people := [one for one in scene.people(clause) if one.file] if clause.people else [])
    ):
        section = people[0].note and (heading or said) and section_called(people[0].note.outline, heading or said or "")
        location = section.path if section else tuple(filter(None, [heading]))
        return doing(RetrievalPlan(person=people[0].name, file=people[0].file, location=location)) if location else None
    if kind == list_items.TODO and not clause.items:
        return ask_tasks(clause, scene)
    if not places and not said and not kind and clause.items:
        places = list_items.lists_called("the list", scene)
    wanted = [
        one
        for name in _RECORD_KINDS.get(kind or "", ())
        for one in records.records_of(name, scene)
        if one.state[0] == records.PLANNED
    ]
    if not places and not wanted:
        is_list = kind or (said and list_items.names_a_list(said))
        name = said if said and not is_pointer(said) else _LIST_NAMES.get(kind or "", "such list")
        return (
            telling(f"I can't find it: you have no {name} in your notes.", status=Status.UNKNOWN) if is_list else None
        )
    if clause.items and places:
        return _whether_on(clause, places, scene)
    if credited := _credited_to(clause, items_at(places, scene.view), scene):
        return credited
    replies = [reply for place in places[:3] if (reply := _contents(place, clause, scene, several=len(places) > 1))]
    if wanted:
        text = f"Marked as still to {kind}: {some_of(one.title for one in wanted)}."
        sources = tuple(one.source(scene.view, one.state[1]) for one in wanted)
        replies = [*(one for one in replies if one.sources), Reply(status=Status.ANSWERED, text=text, sources=sources)]
    if not replies:
        return None
    return telling(
        " ".join(one.text for one in replies), (s for one in replies for s in one.sources), status=replies[0].status
    )


def ask_tasks(clause: Clause, scene: Scene) -> Proposal | None:
    said, view = clause.first(Role.NOTE), scene.view
    words = set(words_of(words_outside(clause, Role.NOTE)))
    ticked = (
        not words.isdisjoint({"done", "ticked", "finished", "completed"})
        and not is_negated(clause.text)
        and words.isdisjoint({"to", "needs", "need"})
    )
    said = (
        None
        if said and (list_items.kind_of(said) == list_items.TODO or (is_pointer(said) and "list" in said))
        else said
    )
    places = list_items.lists_called(said, scene) if said else []
    people = [one for one in scene.people(clause) if one.name != view.owner] if clause.people else []
    names = [
        *(one.name.split()[0] for one in people),
        *(span.text for span in clause.all(Role.OTHER)),
        *([places[0].name if places else said] if said else []),
    ]
    files = {*(place.file for place in places), *(one.file for one in people)}
    tasks = [
        item
        for item in items_at(places, view)
        if item.bullet.checked is ticked
        or (item.bullet.checked is None and not ticked and purpose_of("".join(item.location[-1:])) == "tasks")
    ]
    for item in _tasks(scene, ticked=ticked):
        is_named = any(
            set(words_of(name)) <= set(words_of(item.bullet.raw.replace("#", " ").replace("'s", ""))) for name in names
        )
        if (
            not names
            or item.file in files
            or (
                is_named
                and (
                    not places
                    or "[[" in item.bullet.raw
                    or "#" in item.bullet.raw
                    or item.file == list_items.reminders_file(scene)
                )
            )
        ):
            tasks.append(item)
    tasks = [item for item in dict.fromkeys(tasks) if ticked or item.is_open]
    if places and not tasks and not any(item.bullet.checked for item in items_at(places, view)):
        return ask_note(clause, scene) if list_items.names_a_list(places[0].name) else None
    if "promise" in words or "promised" in words:
        tasks = [item for item in tasks if any(word.startswith("promis") for word in words_of(item.title))] or tasks
    when = clause.first(Role.WHEN)
    days = days_meant(when, scene, past=ticked) if when else None
    is_overdue = not words.isdisjoint({"overdue", "late", "past"}) and not days
    if days or is_overdue:
        first, last = days or (date.min, scene.today - timedelta(1))
        first = (
            date.min
            if not ticked and (first <= scene.today <= last or not {"by", "before", "until"}.isdisjoint(words))
            else first
        )
        tasks = [
            item
            for item in tasks
            if (
                day := _day_of(
                    item,
                    view,
                    by_note=(not is_overdue and first != date.min) or view.periods.day_of(item.file) == scene.today,
                    ticked=ticked,
                )
            )
            and first <= day <= last
        ]
    scope = f"{f' in {places[0].name}' if places else f' about {listed(names)}' if names else ''}{f' for {when}' if days else ''}"
    state = "done" if ticked else "overdue" if is_overdue else "open"
    if not tasks:
        if said and not places:
            return None
        return telling(
            f"You have no {state} tasks{scope}.",
            [view.source(place.file, place.location, 1, place.name) for place in places],
        )
    tasks.sort(key=lambda item: schedule_of(item.bullet.raw).day or date.max)
    distinct = list({words_of(item.title): item for item in reversed(tasks)}.values())[::-1]
    distinct.sort(key=tasks.index)
    home = {place.file for place in places} or {list_items.reminders_file(scene)}
    lines = [
        f"{_with_day(item, scene.today)}{'' if item.file in home else f' (in {Place(item.file).name})'}"
        for item in distinct
    ]
    text = f"You have {len(lines)} {state} task{'s' * (len(lines) > 1)}{scope}: {some_of(lines)}."
    return telling(text, (item.source(view) for item in distinct))


def recommended_by(clause: Clause, scene: Scene) -> Proposal | None:
    """ "What did Marcus recommend", from the lists."""
    return _credited_to(clause, items_at(list_items.titled_lists(scene), scene.view), scene)


def read_out(note: Note, location: Location, view: View, name: str) -> Reply:
    """A section with its subsections, or the whole note: its open items, and its prose unless it is a list."""
    top = note.outline.find(location)
    if top is None:
        return Reply(status=Status.UNKNOWN, text=f"{capitalised(name)} has no heading {' > '.join(location)}.")
    place = f"{capitalised(name)}{under(top.path)}"
    items = [item for item in items_of(note, top.path) if _is_words(item.bullet.raw)]
    waiting = [item for item in items if item.is_open or list_items.is_finished(top.path)]
    sections = [one for one in note.outline.sections if one.path[: len(top.path)] == top.path]
    prose = [(one, passage) for one in sections for passage in one.passages if _is_words(passage.raw)]
    sentences, sources = [], [item.source(view) for item in waiting or items]
    if prose and not (items and list_items.names_a_list(note.title)):
        text = " ".join(passage.text for _, passage in prose)
        sentences.append(
            f"{place} says: {text if len(text) <= LONGEST_PROSE else text[:LONGEST_PROSE].rpartition(' ')[0] + '…'}"
        )
        sources += [view.source(note.file, one.path, passage.line, passage.raw) for one, passage in prose]
    if waiting:
        sentences.append(f"{'It also' if sentences else place} has {some_of(item.title for item in waiting)}")
    elif items and not sentences:
        sentences.append(f"Everything in {place} is ticked off")
    if not sentences:
        return Reply(status=Status.UNKNOWN, text=f"There is nothing in {place}.")
    text = " ".join(one if one.endswith((".", "!", "?", "…")) else f"{one}." for one in sentences)
    return Reply(status=Status.ANSWERED, text=text, sources=tuple(sources[:MOST_SOURCES]))


def telling(
    text: str,
    sources: Iterable[Source] = (),
    verdict: Literal["yes", "no"] | None = None,
    *,
    status: Status = Status.ANSWERED,
) -> Proposal:
    cited = tuple(dict.fromkeys(sources))[:MOST_SOURCES]
    return Proposal(Route.RETRIEVAL, reply=Reply(status=status, text=text, verdict=verdict, sources=cited))


def some_of(things: Iterable[str]) -> str:
    distinct = list(dict.fromkeys(thing.rstrip(".") for thing in things))
    shown = (
        [*distinct[:MOST_LISTED], f"{len(distinct) - MOST_LISTED} more"]
        if len(distinct) > MOST_LISTED + 1
        else distinct
    )
    return "; ".join(shown) if any(", " in thing for thing in shown) else listed(shown)


def _is_words(raw: str) -> bool:
    """An embed or a query says nothing itself."""
    return not raw.lstrip("> ").startswith(("![[", "`=", "`$=", "```"))


def _contents(place: Place, clause: Clause, scene: Scene, *, several: bool) -> Reply | None:
    view, heading = scene.view, clause.first(Role.HEADING)
    if (note := view.read(place.file)) is None:
        return None
    asked = words_outside(clause, Role.NOTE)
    section = section_called(note.outline, heading) if heading else _implied(asked, note)
    if heading and not section:
        found = records.Record(note).find(heading)
        values = records.values_of(found)
        text = f"{note.title}'s {heading}: {some_of(values)}."
        if values:
            return Reply(status=Status.ANSWERED, text=text, sources=(records.Record(note).source(view, found),))
        if purpose_of(heading) != "ingredients" or len(note.outline.sections) > 2:
            return None
    location = section.path if section else place.location
    items, words = items_of(note, location), set(words_of(asked))
    wants_ticked = (
        not words.isdisjoint(word_set("notes.ticked") - {"got"})
        and not is_negated(asked)
        and words.isdisjoint({"to", "left", "still"})
    )
    name = place.file.removesuffix(".md") if several else note.title
    if wants_ticked or ({"already", "got"} <= words):
        ticked = [item for item in items if item.bullet.checked]
        text = (
            f"Ticked off in {name}: {some_of(item.title for item in ticked)}."
            if ticked
            else f"Nothing is ticked off in {name}."
        )
        return Reply(status=Status.ANSWERED, text=text, sources=tuple(item.source(view) for item in ticked))
    reply = read_out(note, location, view, name)
    if {"how", "many"} <= words and (count := sum(item.is_open for item in items)):
        return reply.model_copy(update={"text": f"{count}. {reply.text}"})
    return reply if reply.sources or list_items.names_a_list(place.name) or section else None


def _implied(asked: str, note: Note) -> Section | None:
    """The heading that a question means without naming it as one: "what do I need for pesto"."""
    purposes = [label for label in lexicon("notes.headings").labels(asked) if label in ("ingredients", "method")]
    words = set(words_of(asked)) - word_set("notes.chaff") - word_set("notes.asking")
    sections = [one for one in note.outline.sections[1:] if words_of(one.path[-1]) != words_of(note.title)]
    named = (
        one
        for one in sections
        if words and words.issuperset(words_of(one.path[-1])) and purpose_of(one.path[-1]) not in ("diary", "finished")
    )
    return next(named, None) or next((one for one in sections if purpose_of(one.path[-1]) in purposes), None)


def _whether_on(clause: Clause, places: Sequence[Place], scene: Scene) -> Proposal:
    items, name = items_at(places, scene.view), listed(distinct_names([place.file for place in places]), "or")
    sentences, cited, verdicts = [], [], set()
    for thing in clause.items:
        fit, found = list_items.best_fits(thing, [item for item in items if item.is_open])
        other_fit, done = list_items.best_fits(thing, [item for item in items if not item.is_open])
        if fit >= Fit.SAME:
            sentences.append(f"{found[0].title} is on {name}.")
        elif other_fit >= Fit.SAME:
            sentences.append(
                f"{done[0].title} is {'ticked off' if done[0].bullet.checked else 'crossed off'} in {name}."
            )
        elif found:
            sentences.append(f"{name} has {some_of(item.title for item in found)}.")
        else:
            sentences.append(f"{capitalised(thing)} isn't on {name}.")
        verdicts.add("yes" if fit >= Fit.SAME else None if found and other_fit < Fit.SAME else "no")
        cited += done[:1] if fit < Fit.SAME <= other_fit else found
    verdict: Literal["yes", "no"] | None = "yes" if verdicts == {"yes"} else "no" if verdicts == {"no"} else None
    if not set(words_of(words_outside(clause, Role.ITEM, Role.NOTE))).isdisjoint(word_set("notes.ticked") - {"got"}):
        verdict = None  # "have I bought the milk" asks the opposite
    sources = [item.source(scene.view) for item in cited] or [
        scene.view.source(places[0].file, places[0].location, 1, name)
    ]
    return telling(
        " ".join([f"{verdict.capitalize()}."] * bool(verdict) + sentences) if verdict else " ".join(sentences),
        sources,
        verdict,
    )


def _credited_to(clause: Clause, items: Sequence[Item], scene: Scene) -> Proposal | None:
    names = [
        span.text
        for span in clause.all(Role.PERSON, Role.OTHER)
        if words_of(span.text)[0] not in ("i", "me", "we", "us")
    ]
    if not names or not any(word.startswith(("recommend", "suggest")) for word in words_of(clause.text)):
        return None
    person = scene.find(names[0]).person
    keys = [set(words_of(name)) for name in (names[0], *([person.first_name] if person else []))]
    credited = [
        item
        for item in items
        if any(word.startswith(("rec", "suggest", "via", "from")) for word in words_of(item.title))
        and any(key <= set(words_of(item.title)) for key in keys)
    ]
    text = f"On your lists: {some_of(item.title + ' (ticked off)' * bool(item.bullet.checked) for item in credited)}."
    return telling(text, (item.source(scene.view) for item in credited)) if credited else None


def _tasks(scene: Scene, *, ticked: bool) -> Iterable[Item]:
    """Every checkbox that is something to do, and not a thing to buy, pack, read, cook with or give."""
    view, reminders, marker = scene.view, list_items.reminders_file(scene), scene.workspace.vault.task_form.marker
    found = digests(scene.workspace)
    todo = [place.file for place in list_items.list_of_kind(list_items.TODO, scene)]
    files = sorted((file for file, one in found.items() if (one.ticked if ticked else one.unticked)), reverse=True)
    for file in dict.fromkeys([reminders, *todo, *sorted(files, key=lambda file: bool(view.periods.of(file)))]):
        note = view.read(file)
        is_for_tasks = file == reminders or file in todo
        is_for_things = (
            note
            and not is_for_tasks
            and list_items.names_a_list(note.title)
            and list_items.TODO not in list_items.title_key(note.title)
        )
        for item in items_of(note):
            headings = set(words_of(" ".join(item.location)))
            is_thing = is_for_things or not headings.isdisjoint(
                {"gift", "gifts", "presents", "present", "ingredients", "habits", "shopping"}
            )
            is_task = is_for_tasks or schedule_of(item.bullet.raw).day or (marker in item.bullet.raw and not is_thing)
            if is_task and (
                item.bullet.checked is ticked or (file in todo and item.bullet.checked is None and not ticked)
            ):
                yield item


def _day_of(item: Item, view: View, *, by_note: bool, ticked: bool) -> date | None:
    if ticked:
        return records.day_in(item.bullet.raw.rpartition("✅")[2].rpartition("completion::")[2]) or view.periods.day_of(
            item.file
        )
    return schedule_of(item.bullet.raw).day or (view.periods.day_of(item.file) if by_note else None)


def _with_day(item: Item, today: date) -> str:
    when = schedule_of(item.bullet.raw)
    if not when.day or item.bullet.checked:
        return item.title
    return f"{item.title} ({'overdue since' if when.day < today else 'due'} {spell(when.day, when.at)})"
