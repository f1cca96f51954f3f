"""What a list, a note or one of its headings holds."""

from collections.abc import Sequence
from itertools import zip_longest

from notes_connector.core.descriptions import listed, spelled, under
from notes_connector.core.messages import Reply, Source
from notes_connector.core.plans import RetrievalPlan
from notes_connector.core.proposal_forms import doing
from notes_connector.core.proposals import Proposal
from notes_connector.markdown.inline import plain
from notes_connector.markdown.outline import Section
from notes_connector.memory import known_lists, list_items
from notes_connector.memory.known_lists import Place, items_at
from notes_connector.memory.list_items import Fit, Item, Location, items_of, purpose_of, section_called
from notes_connector.memory.note_names import (
    distinct_names,
    find_notes,
    is_pointer,
    title_in,
    title_key,
    without_kinds,
    words_outside,
)
from notes_connector.memory.records import PLANNED, Record, records_of, values_of
from notes_connector.memory.scene import Scene
from notes_connector.parse.clauses import Clause
from notes_connector.parse.labels import Role
from notes_connector.recall.answers.note_replies import all_of, answer, not_noted, proposing
from notes_connector.recall.answers.open_tasks import ask_tasks
from notes_connector.text.lexicon import lexicon, word_set
from notes_connector.text.names import fold
from notes_connector.text.things import covers
from notes_connector.text.words import capitalised, replace_words, stem, words_of
from notes_connector.vault.view import Note, View

MOST_LISTS_READ = 3
LONGEST_PROSE = 700
_RECORD_KINDS = {known_lists.READING: ("book",), known_lists.WATCHING: ("film", "show")}
_BOOKKEEPING = frozenset(
    {"tags", "tag", "aliases", "alias", "cssclasses", "created", "modified", "updated", "cover", "id"}
)


def ask_note(clause: Clause, scene: Scene) -> Proposal | None:
    said = clause.first(Role.NOTE)
    is_of_any = is_pointer(said or "") or not known_lists.lists_called(said or "", scene)
    if "lists" in words_of(said or clause.text) and is_of_any and not scene.view.notes_named("lists"):
        lists = known_lists.titled_lists(scene)
        text = f"You have {all_of(place.name for place in lists) or 'no lists'}."
        return proposing(answer(text, (place.source(scene.view) for place in lists)))
    is_named = said is not None and not is_pointer(said)
    kind = known_lists.kind_of(said or "") if is_named else known_lists.KINDS.get(clause.attribute)
    if kind == known_lists.TODO and not clause.items:
        return ask_tasks(clause, scene)
    if kind and not said and not clause.items and (title := title_in(clause.text, scene.view)):
        note = scene.view.read(scene.view.titles()[title][0])
        if note and (section := _implied(clause.text, note)):  # "what do I want to see in Oslo" asks for no film
            return proposing(read_out(note, section.path, scene.view, note.title))
    places = known_lists.places_named(clause, scene) or (known_lists.list_of_kind(kind, scene) if kind else [])
    if not (places or kind) and clause.people and (heading := clause.first(Role.HEADING) or said):
        return _of_a_person(clause, heading, scene)
    if not (places or said or kind) and "pack" in list_items.telling_words(clause.text):
        places = known_lists.lists_called("packing list", scene)
    if not (places or said or kind) and clause.items:
        places = known_lists.lists_called("the list", scene)
    wanted = [
        one for name in _RECORD_KINDS.get(kind or "", ()) for one in records_of(name, scene) if one.state[0] == PLANNED
    ]
    if places or wanted:
        return proposing(_from_lists(places, wanted, clause, scene))
    if clause.items and not said and _is_open(clause):
        return None  # "which hoover bags do we need" may be noted anywhere
    if kind or (said and known_lists.names_a_list(said)):
        name = said if is_named else known_lists.new_list(kind, scene).lower() if kind else "list"
        return proposing(not_noted(f"Your notes don't have a {name}."))
    return None


def about_a_heading(clause: Clause, scene: Scene) -> Proposal | None:
    """For a question that has a note's title and otherwise only asks for one part: "what do I need for pesto"."""
    said = clause.first(Role.NOTE) or title_in(clause.text, scene.view)
    notes = [note for file in find_notes(said or "", scene.view, whole=True) if (note := scene.view.read(file))]
    if not said or len(notes) != 1 or scene.view.person_at(notes[0].file):
        return None
    asked = replace_words(fold(words_outside(clause)), fold(said), " ")
    rest = set(words_of(without_kinds(asked))) - word_set("notes.chaff") - word_set("notes.asking") - {"make", "cook"}
    section = _implied(asked, notes[0])
    rest -= {word for word in rest if section and stem(word) in map(stem, words_of(section.path[-1]))}
    if not any(purpose_of(f"{' '.join(rest)} {particle}") for particle in ("", "in")) and rest:
        return None
    if section:
        return proposing(read_out(notes[0], section.path, scene.view, notes[0].title))
    return proposing(_under_a_label(notes[0], _purposes(asked), scene.view))


def recommended_by(clause: Clause, items: Sequence[Item], scene: Scene) -> Reply | None:
    """The items that the person in "what did Marcus recommend" is credited with."""
    names = [
        span.text for span in clause.all(Role.PERSON, Role.OTHER) if span.text.lower() not in ("i", "me", "we", "us")
    ]
    if not names or not any(word.startswith(("recommend", "suggest")) for word in words_of(clause.text)):
        return None
    person = scene.find(names[0]).person
    keys = [set(words_of(name)) for name in (names[0], *([person.first_name] if person else []))]
    credited = [
        item
        for item in items
        if any(word.startswith(("rec", "suggest", "via", "from")) for word in words_of(item.title))
        if any(key <= set(words_of(item.title)) for key in keys)
    ]
    titles = all_of(item.title + " (ticked off)" * bool(item.bullet.checked) for item in credited)
    return answer(f"On your lists: {titles}.", (item.source(scene.view) for item in credited)) if credited else None


def read_out(note: Note, location: Location, view: View, name: str) -> Reply:
    """A section with its subsections, or the whole note: its open items, and unless it is a list, all else."""
    top = note.outline.find(location)
    if top is None:
        return not_noted(f"{capitalised(name)} has no heading {' > '.join(location)}.")
    place = (
        f"{capitalised(name)}{under(top.path[1:] if top.path and fold(top.path[0]) == fold(note.title) else top.path)}"
    )
    items = [item for item in items_of(note, top.path) if _says_something(item.bullet.raw)]
    waiting = [item for item in items if item.is_open or list_items.is_finished(top.path)]
    is_list = known_lists.names_a_list(note.title)
    prose, prose_sources = ("", []) if items and is_list else _prose(note, top, view, with_properties=not is_list)
    sentences = [f"{place} says: {prose}"] * bool(prose)
    if waiting:
        sentences.append(f"{'It also' if prose else place} has {all_of(item.title for item in waiting)}")
    elif items and not prose:
        sentences.append(f"Nothing is left on {place}: everything is ticked off")
    if not sentences:
        return not_noted(f"There is nothing in {place}: it is empty.")
    text = " ".join(one if one.endswith((".", "!", "?", "…")) else f"{one}." for one in sentences)
    return answer(text, [*(item.source(view) for item in waiting or items), *prose_sources])


def _prose(note: Note, top: Section, view: View, *, with_properties: bool) -> tuple[str, list[Source]]:
    lines: list[tuple[str, Source]] = []
    if with_properties and not top.path and not view.person_at(note.file):
        told = (
            one
            for key, one in note.properties.items()
            if key not in _BOOKKEEPING and "plugin" not in key and not one.parents
        )
        for one in (one for one in told if values_of(one) and "::" not in one.raw):
            lines.append((f"{one.name}: {all_of(map(spelled, values_of(one)))}.", Record(note).source(view, one)))
    length = 0
    for section in (one for one in note.outline.sections if one.path[: len(top.path)] == top.path):
        for passage in (one for one in section.passages if _says_something(one.raw)):
            text = (
                passage.text
                if with_properties or passage.raw[0] in ">|"
                else ", ".join(map(plain, passage.raw.splitlines()))
            )
            lines.append((text, view.source(note.file, section.path, passage.line, passage.raw)))
            if (length := length + len(passage.text)) > LONGEST_PROSE:
                text = " ".join(words for words, _ in lines)
                return f"{text[:LONGEST_PROSE].rpartition(' ')[0]}…", [source for _, source in lines]
    return " ".join(words for words, _ in lines), [source for _, source in lines]


def _says_something(raw: str) -> bool:
    """An embed or a query doesn't."""
    return not raw.lstrip("> ").startswith(("![[", "`=", "`$=", "```"))


def _of_a_person(clause: Clause, heading: str, scene: Scene) -> Proposal | None:
    for person in scene.people(clause):
        if person.note:
            section = section_called(person.note.outline, heading)
            location = section.path if section else (heading,)
            return doing(RetrievalPlan(person=person.name, file=person.file, location=location))
    return None


def _is_open(question: Clause) -> bool:
    """Whether it asks for more than a yes or a no."""
    return words_of(words_outside(question))[:1] in (("what",), ("which",), ("how",))


def _from_lists(places: Sequence[Place], wanted: Sequence[Record], clause: Clause, scene: Scene) -> Reply | None:
    """`wanted` are notes of books or films whose properties say that they are still to come."""
    is_a_heading = any(
        section_called(note.outline, item)
        for item in clause.items
        if "under" in clause.text or _is_open(clause)
        for one in places
        if (note := scene.view.read(one.file))
    )
    if clause.items and places and not is_a_heading:
        items = items_at(places, scene.view)
        is_there = any(list_items.best_fits(thing, items)[0] for thing in clause.items)
        is_of_the_list = is_there or clause.all(Role.NOTE) or not _is_open(clause)
        return _whether_on(clause, places, scene) if is_of_the_list else None
    if credited := recommended_by(clause, items_at(places, scene.view), scene):
        return credited
    names = distinct_names([place.file for place in places[:MOST_LISTS_READ]])
    replies = list(
        filter(None, (_contents(place, name, clause, scene) for place, name in zip(places, names, strict=False)))
    )
    if wanted:
        sources = (one.source(scene.view, one.state[1]) for one in wanted)
        marked = answer(f"Marked as still to come: {all_of(one.title for one in wanted)}.", sources)
        replies = [*(reply for reply in replies if reply.sources), marked]
    if len(replies) < 2:
        return next(iter(replies), None)
    return answer(" ".join(reply.text for reply in replies), (one for reply in replies for one in reply.sources))


def _contents(place: Place, name: str, clause: Clause, scene: Scene) -> Reply | None:
    """None where the note doesn't settle it, and search should try."""
    view, heading, asked = scene.view, clause.first(Role.HEADING), words_outside(clause, Role.NOTE)
    if (note := view.read(place.file)) is None:
        return not_noted(f"Your notes don't have one for {name}.")
    parts = " ".join([asked, *(span.text for span in clause.all(Role.NOTE) if title_key(span.text) != title_key(name))])
    section = section_called(note.outline, heading) if heading else _implied(parts, note)
    if not (section or place.location) and (labelled := _under_a_label(note, _purposes(asked), view)):
        return labelled
    if heading and not section:
        if values := values_of(found := Record(note).find(heading)):
            return answer(f"{name}'s {heading}: {all_of(values)}.", [Record(note).source(view, found)])
        if purpose_of(heading) != "ingredients" or len(note.outline.sections) > 2:
            return None
    location = section.path if section else place.location
    items, words = items_of(note, location), set(words_of(asked))
    if list_items.asks_for_ticked(words_outside(clause) if clause.first(Role.NOTE) == "packed" else asked):
        return ticked_off(items, name, view)
    boxes = [item for item in items if item.bullet.checked is False and item.is_open]
    if (
        boxes
        and not words.isdisjoint({"left", "still", "outstanding", "next"})
        and not known_lists.names_a_list(place.name)
    ):
        return answer(f"{name} still has {all_of(item.title for item in boxes)}.", (one.source(view) for one in boxes))
    reply = read_out(note, location, view, name)
    if {"how", "many"} <= words and (count := sum(item.is_open for item in items)):
        return answer(f"{count}. {reply.text}", reply.sources)
    return reply if reply.sources or section or known_lists.names_a_list(place.name) else None


def ticked_off(items: Sequence[Item], name: str, view: View) -> Reply:
    done = [item for item in items if item.bullet.checked or list_items.is_finished(item.location)]
    titles = all_of(item.title for item in done) or "nothing"
    return answer(f"Ticked off in {name}: {titles}.", (item.source(view) for item in done))


def _purposes(asked: str) -> set[str]:
    return set(lexicon("notes.headings").labels(asked)) & {"ingredients", "method"}


def _implied(asked: str, note: Note) -> Section | None:
    """The heading that a question means without naming it as one: "what do I need for pesto"."""
    stems = set(map(stem, set(words_of(asked)) - word_set("notes.chaff") - word_set("notes.asking")))
    sections = [one for one in note.outline.sections[1:] if words_of(one.path[-1]) != words_of(note.title)]
    for section in sections:
        own = {stem(word) for word in words_of(section.path[-1]) if title_key(word)}
        if own and own <= stems and purpose_of(section.path[-1]) != "finished":
            return section
    return next((one for one in sections if purpose_of(one.path[-1]) in _purposes(asked)), None)


def _under_a_label(note: Note, purposes: set[str], view: View) -> Reply | None:
    """Where `**Ingredients**` is only a line of text, or a property."""
    for section in note.outline.sections if purposes else ():
        for label, after in zip_longest(section.passages, section.passages[1:]):
            below = range(label.line, after.line if after else len(note.text))
            items = [
                item
                for item in items_of(note, section.path)
                if item.bullet.line in below and item.location == section.path
            ]
            if purpose_of(label.text) in purposes and items:
                text = f"{note.title} under {label.text.rstrip(':')} has {all_of(item.title for item in items)}."
                return answer(text, (item.source(view) for item in items))
    found = next((one for one in note.properties.values() if purpose_of(one.name) in purposes and values_of(one)), None)
    if found is None:
        return None
    return answer(f"{note.title}'s {found.name}: {all_of(values_of(found))}.", [Record(note).source(view, found)])


def _written_plainly(thing: str, places: Sequence[Place], view: View) -> str | None:
    """The line of prose, of a table or of a callout that has the thing, on a list that isn't all bullets."""
    sections = (section for place in places if (note := view.read(place.file)) for section in note.outline.sections)
    rows = (plain(row.strip("> ")) for section in sections for one in section.passages for row in one.raw.splitlines())
    return next((row for row in rows if covers(row, thing)), None)


def _whether_on(clause: Clause, places: Sequence[Place], scene: Scene) -> Reply:
    """Oat milk on the list is neither a yes nor a no for milk."""
    items, name = items_at(places, scene.view), listed(distinct_names([place.file for place in places]), "or")
    of_ticked = list_items.asks_for_ticked(words_outside(clause, Role.ITEM, Role.NOTE))
    sentences: list[str] = []
    cited: list[Item] = []
    verdicts: set[bool | None] = set()
    for thing in clause.items:
        fit, found = list_items.best_fits(thing, [item for item in items if item.is_open])
        fit_of_done, done = list_items.best_fits(thing, [item for item in items if not item.is_open])
        if fit < Fit.SAME <= fit_of_done:
            found, state = done[:1], "ticked" if done[0].bullet.checked else "crossed"
            sentences.append(f"{done[0].title} is {state} off in {name}.")
            verdicts.add(of_ticked)
        elif found:
            sentences.append(f"{name} {'still ' * of_ticked}has {all_of(item.title for item in found)}.")
            verdicts.add(not of_ticked if fit >= Fit.SAME else None)
        elif written := _written_plainly(thing, places, scene.view):
            sentences.append(f"{name} says: {written.rstrip('.')}.")
            verdicts.add(None)
        else:
            sentences.append(f"{capitalised(thing)} isn't on {name}.")
            verdicts.add(None if of_ticked else False)
        cited += found
    sources = [item.source(scene.view) for item in cited] or [places[0].source(scene.view)]
    return answer(
        " ".join(sentences), sources, holds=verdicts.pop() if len(verdicts) == 1 and not _is_open(clause) else None
    )
