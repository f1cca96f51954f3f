"""Sets a property of a book's, a project's or a day's note; where nothing nearby has one, it adds a dated bullet."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import date

from notes_connector.core.plans import MemoryPlan, Plan, TickPlan
from notes_connector.core.proposal_forms import doing, to_inbox
from notes_connector.core.proposals import Proposal
from notes_connector.core.regexes import regex
from notes_connector.memory import known_lists
from notes_connector.memory.known_lists import READING, WATCHING, Place
from notes_connector.memory.list_items import Fit, best_fits, boxes_with, telling_words
from notes_connector.memory.note_names import (
    files_spoken_of,
    find_notes,
    is_pointer,
    names_a_period,
    periodic_note,
    title_key,
    without_kinds,
    words_outside,
)
from notes_connector.memory.records import (
    ACTIVE,
    DONE,
    DROPPED,
    Record,
    day_in,
    keys_like,
    kind_key,
    state_named,
    values_of,
)
from notes_connector.memory.resolver import is_speaker
from notes_connector.memory.scene import Scene
from notes_connector.parse.clauses import Clause
from notes_connector.parse.labels import Intent, Role
from notes_connector.remember import property_values
from notes_connector.remember.clause_items import all_said, is_undone, outside_items
from notes_connector.remember.shelves import Shelf
from notes_connector.remember.value_forms import is_misfit, is_score
from notes_connector.remember.which_note import as_persons, if_meant, in_one_of, no_such_note
from notes_connector.text.lexicon import lexicon, word_set
from notes_connector.text.names import fold, title_of
from notes_connector.text.things import is_negated
from notes_connector.text.words import Spans, words_of

LONGEST_TITLE_WORDS = 10
# These say of a note that it is finished only if it has a property to say so with.
_OFTEN_MERE_NEWS = frozenset({"read", "watched", "saw", "seen", "played", "visited", "closed", "listened", "delivered"})
_AFTER_A_TITLE = frozenset({"again", "at", "after", "with", "and", "on", "in", "finally", "today", "by", "for"})
_NAMES_A_STATUS = regex(r"\b(?:mark|flag|label)\b", re.IGNORECASE)
_WORKS = ("book", "film", "show", "game", "album")
_SCORE_AT_THE_END = regex(r"(?i)(?:,|g[ai]ve it)(?: an?)?(?: solid)? (\w[\w./]*?(?: stars| out of \w+)?)[.!]?$")
_AGAIN = regex(r"\bre-?(?=watched|read\b)", re.IGNORECASE)


def set_value(clause: Clause, scene: Scene) -> Proposal | None:
    """None for a statement about no note, which is news."""
    key, value = clause.first(Role.PROPERTY), next(iter(clause.items), None) or clause.first(Role.WHEN)
    if len(clause.items) > 1 and is_score(whole := all_said(clause)):  # "seven" and "a half"
        first, *_, last = clause.all(Role.ITEM)
        clause, value = (
            clause.with_spans(replace(first, end=last.end, text=whole), without=clause.all(Role.ITEM)),
            whole,
        )
    said, files = _subject(clause, scene)
    if (not key and _is_not_so(clause, said)) or (files and _is_of_more_than_it(clause, scene)):
        return None
    if (
        not files
        and key
        and (about := as_persons(clause, scene) if clause.first(Role.NOTE) else clause.people and clause)
    ):
        return property_values.set_for_person(about, scene)
    if not value:
        return to_inbox(scene.words(clause)) if _is_outright(clause) else None
    is_status = not key or "status" in keys_like(key)
    is_outright = _is_outright(clause)
    ticks = (
        _ticks(said, scene, any_task=not files, loosely=is_outright)
        if said and is_status and state_named(value) == DONE
        else []
    )
    if not files:
        is_missed = said and (is_outright or key) and not is_pointer(said)
        return doing(*ticks) if ticks else no_such_note(said, clause, scene) if said and is_missed else None

    def setting(place: Place) -> Proposal:
        shelf = Shelf.of(place.file, scene)
        spare = words_outside(clause, *(role for role in Role if role is not Role.QUALIFIER))
        stands = next((one for one in (*clause.items, key, *words_of(spare)) if one and state_named(one)), None)
        score = next(filter(is_score, clause.items), None)
        if stands and score and (key in (None, stands) or "rating" in keys_like(key or "")):  # "finished Emma, 4 stars"
            return doing(
                *_standing(shelf, stands, clause, says_more=False), *_valued(shelf, "rating", score, clause), *ticks
            )
        named = key if key or state_named(value) else _key_among(spare, shelf) or "rating" * is_score(value)
        if named and "status" not in keys_like(named):
            offered = [*clause.items, *(span.text for span in clause.all(Role.WHEN))] or [value]
            held = shelf.key_for(named)
            fitting = [one for one in offered if not is_misfit(one, held, scene)]
            if not fitting or (fitting[0] != value and len(fitting) > 1):
                return to_inbox(scene.words(clause), f"That doesn't look like a value for {named}.")
            return doing(*_valued(shelf, named, fitting[0], clause))
        if not (named or state_named(value) or shelf.has_status(value) or _NAMES_A_STATUS.search(spare)):
            return to_inbox(scene.words(clause), "I can't tell which property that is.")
        return doing(*_standing(shelf, value, clause, says_more=not is_outright and _says_more(spare)), *ticks)

    is_owner = key and said and f"{said} {key}" in clause.text  # speech has no apostrophe: "Emmas rating"
    if said and len(files) == 1 and _may_be_a_sequel(said.removesuffix("s") if is_owner else said, files[0], scene):
        return if_meant(Place(files[0]), setting, scene.words(clause))
    return in_one_of([Place(file) for file in files], setting, scene.words(clause))


def marked_done(clause: Clause, scene: Scene) -> Proposal | None:
    """For "tick off Kitchen", where that is a note with a status and no item of a list."""
    items = [item for item in clause.items if state_named(item) != DONE]
    said = next(iter(items), None) or clause.first(Role.NOTE)
    files = _notes_called(said, clause, scene) if said and not is_pointer(said) and len(items) < 2 else []
    plans = (
        Shelf.of(files[0], scene).standing("done", _day(clause, scene), is_dictated=False) if len(files) == 1 else []
    )
    return doing(*plans) if plans and not (items and clause.first(Role.NOTE)) else None


def settled(clause: Clause, scene: Scene) -> Proposal | None:
    """For news such as "finished Dune last night" or "watched Heat", which begins with how a note now stands."""
    said = words_outside(clause, Role.WHEN)
    spans = Spans(_AGAIN.sub("", said))
    words = spans.words
    start = next((at for at, word in enumerate(words) if word not in word_set("notes.chaff")), len(words))
    hit = lexicon("notes.states").at(words, start)
    if lexicon("notes.undone").labels(" ".join(words[: start + 1])) or not word_set("notes.bare_verbs").isdisjoint(
        words[start : start + 1]
    ):
        return None
    if not hit or hit.label not in (DONE, ACTIVE, DROPPED):
        return _done_again(spans, start, clause, scene)
    verb = " ".join(words[hit.start : hit.end])
    for title, rest in _titles_after(spans, hit.end):
        files = _notes_called(title, clause, scene)
        ticks = _ticks(title, scene, any_task=False, loosely=False) if hit.label == DONE else []
        says_more = _says_more(rest) or bool(_AGAIN.search(said))
        if len(files) == 1:
            shelf, score = Shelf.of(files[0], scene), _SCORE_AT_THE_END.search(said)
            plans = _standing(shelf, verb, clause, says_more=says_more)
            if score and is_score(score[1]) and (rating := shelf.key_for("rating")):
                plans.append(shelf.setting(rating, score[1]))
            if verb not in _OFTEN_MERE_NEWS or any(plan.property for plan in plans):
                return doing(*plans, *ticks)
        if ticks and not says_more:
            return doing(*ticks)
    return None


def _done_again(spans: Spans, verb: int, clause: Clause, scene: Scene) -> Proposal | None:
    """ "Watered the monstera", whose note has `last watered`."""
    if verb >= len(spans.words) or not spans.words[verb].endswith("ed"):
        return None
    for title, rest in _titles_after(spans, verb + 1):
        for file in _notes_called(title, clause, scene)[:1]:
            shelf, day = Shelf.of(file, scene), _day(clause, scene)
            key = shelf.record.find(f"last {spans.words[verb]}") or shelf.record.find(spans.words[verb])
            if key and all((held := day_in(value)) and held <= day for value in values_of(key)):
                remarks = [shelf.remark(scene.words(clause), day)] * _says_more(rest)
                return doing(shelf.setting(key, str(day)), *remarks)
    return None


def _titles_after(spans: Spans, first: int) -> Iterator[tuple[str, str]]:
    """What may be a title, longest first, with what follows it. "The kitchen cupboards" is not `Kitchen`."""
    words = spans.words
    first += words[first : first + 1] in (("reading",), ("watching",), ("playing",), ("with",), ("on",))
    for end in range(min(len(words), first + LONGEST_TITLE_WORDS), first, -1):
        gap = spans.text[spans.place_of(end - 1, end)[1] : spans.place_of(end, end + 1)[0]] if end < len(words) else ","
        if ("," in gap or words[end] in _AFTER_A_TITLE) and not is_pointer(title := " ".join(words[first:end])):
            yield title, " ".join(words[end:])


def _subject(clause: Clause, scene: Scene) -> tuple[str | None, list[str]]:
    """What the note was called, and the notes that it may be. A title is easily taken for a person's name."""
    said, key = clause.first(Role.NOTE), clause.first(Role.PROPERTY)
    for span in () if said else clause.people:
        is_known = key and "rating" not in keys_like(key) and scene.find(span.text).person
        if not is_known and not is_pointer(span.text) and (files := _notes_called(span.text, clause, scene)):
            return span.text, files
    if said and (files := _notes_called(said, clause, scene)):
        return said, files
    is_of_a_day = names_a_period(said, scene) if said else key and clause.first(Role.WHEN) and clause.items
    if clause.first(Role.DAILY) or is_of_a_day:
        return said, list(filter(None, [periodic_note(clause, scene)]))
    rest = set(words_of(words_outside(clause, Role.PROPERTY, Role.ITEM))) - word_set("notes.chaff")
    is_of_the_last = not (said or clause.people) and len(clause.items) == 1 and rest <= word_set("notes.outright")
    is_told = key or rest or (clause.items and is_score(clause.items[0]) and not clause.items[0].isdecimal())
    return said, _notes_called("it", clause, scene) if is_of_the_last and is_told else []


def _notes_called(said: str, clause: Clause, scene: Scene) -> list[str]:
    """Never a person's. Of a book and a film with one title, the verb may tell which, or else the one under way."""
    view = scene.view
    if is_pointer(said):
        files = [file for file in files_spoken_of(scene)[:1] if not known_lists.names_a_list(title_of(file))]
    else:
        files = find_notes(said, view, whole=True) or find_notes(without_kinds(said), view, whole=True)
        is_request = clause.intent is Intent.SET and (
            _is_outright(clause) or clause.first(Role.PROPERTY) or "project" in words_of(clause.text)
        )
        is_most_of_it = clause.intent is Intent.SET and len(title_key(said)) > 1  # "finished Hail Mary"
        files = files or (find_notes(said, view) if is_request or is_most_of_it else [])
        if not is_request and said.lower() in word_set("notes.everyday"):
            return []
    files = [file for file in files if not view.person_at(file) and file != view.inbox_file]
    if len(files) < 2:
        return files
    kinds = {*map(kind_key, words_of(clause.text)), *lexicon("notes.kind_verbs").labels(clause.text)}
    found = [Record(note) for note in map(view.read, files) if note]
    found = [one for one in found if one.kinds & (kinds | {"show"} if "film" in kinds else kinds)] or found
    under_way = [one for one in found if one.state[0] == ACTIVE and not clause.first(Role.PROPERTY)]
    return [one.note.file for one in (under_way if len(under_way) == 1 else found)]


def _may_be_a_sequel(said: str, file: str, scene: Scene) -> bool:
    """`Dune Messiah` is not Dune, nor `Aliens` Alien."""
    note, ours, theirs = scene.view.read(file), fold(said), fold(title_of(file))
    if not note or Record(note).kinds.isdisjoint(_WORKS) or file in scene.view.notes_named(said):
        return False
    is_a_part = theirs.removeprefix("the ").startswith(ours.removeprefix("the "))
    return (is_a_part and not find_notes(said, scene.view, whole=True)) or ours == f"{theirs}s" or theirs == f"{ours}s"


def _key_among(words: str, shelf: Shelf) -> str | None:
    """A property that the parser didn't mark, but that these notes have."""
    telling = (word for word in words_of(words) if word not in word_set("notes.chaff"))
    return next((word for word in telling if "tags" in keys_like(word) or shelf.key_for(word)), None)


def _is_of_more_than_it(clause: Clause, scene: Scene) -> bool:
    """By what stands before the title: "Tom rated Emma 9", "finished painting the kitchen"."""
    title = next(iter(clause.all(Role.NOTE)), None)
    before = replace(clause, end=title.start) if title else replace(clause, end=clause.start)
    opening = words_of(words_outside(before))[:1]
    if opening and (
        opening[0] in ("he", "she", "they")
        or (not is_speaker(opening[0]) and not _is_an_order(opening[0]) and scene.view.people_named(opening[0]))
    ):
        return True
    items = [item for item in clause.all(Role.ITEM) if title and item.end <= title.start]
    between = words_outside(replace(before, start=items[-1].end), Role.PROPERTY) if items else ""
    return not _is_outright(clause) and not clause.first(Role.PROPERTY) and _says_more(between)


def _is_an_order(word: str) -> bool:
    return word in word_set("notes.outright")  # somebody may be called Mark


def _is_not_so(clause: Clause, said: str | None) -> bool:
    """ "Haven't finished Emma", "nearly finished Emma" and "Tom finished Emma" change nothing in its note."""
    is_anothers = any(span.text != said and not is_speaker(span.mention) for span in outside_items(clause, Role.PERSON))
    if _is_outright(clause):
        return is_negated(words_outside(clause, Role.ITEM, Role.NOTE))
    return (
        is_anothers or is_undone(clause) or any(item.lower() in word_set("notes.bare_verbs") for item in clause.items)
    )


def _is_outright(clause: Clause) -> bool:
    return not word_set("notes.outright").isdisjoint(words_of(words_outside(clause, Role.ITEM, Role.NOTE)))


def _says_more(words: str) -> bool:
    rest = (word for word in words_of(without_kinds(words)) if word not in word_set("notes.chaff"))
    return any(word != "today" and not lexicon("notes.kind_verbs").label([word]) for word in rest)


def _day(clause: Clause, scene: Scene) -> date:
    return scene.day_of(clause.first(Role.WHEN)) or scene.today


def _ticks(title: str, scene: Scene, *, any_task: bool, loosely: bool) -> list[Plan]:
    """The entry on a reading or watch list, or the task, that is now done."""
    places = [place for kind in (READING, WATCHING) for place in known_lists.list_of_kind(kind, scene)]
    items = known_lists.items_at(places + (known_lists.titled_lists(scene) if any_task else []), scene.view)
    items += boxes_with(telling_words(title), scene) if any_task else ()
    fit, found = best_fits(title, [item for item in dict.fromkeys(items) if item.is_open])
    is_verb_and_it = (
        fit is Fit.KIND and any_task and len(telling_words(found[0].title)) == len(telling_words(title)) + 1
    )
    is_for_it = any(word in word_set("notes.particles") for item in found for word in words_of(item.title)[1:2])
    is_plain = fit >= Fit.SAME or (len(found) == 1 and any_task and (loosely or (is_verb_and_it and not is_for_it)))
    return [TickPlan(file=item.file, location=item.location, item=item.bullet.raw) for item in found[:1] if is_plain]


def _valued(shelf: Shelf, said: str, value: str, clause: Clause) -> Sequence[MemoryPlan]:
    """A property that nothing nearby has is made only if it was asked for by name."""
    if "tags" in keys_like(said):
        return [shelf.setting("tags", item, also=True) for item in clause.items or [value]]
    key, verbs = shelf.key_for(said), set(words_of(words_outside(clause, Role.ITEM, Role.NOTE)))
    if key is None and "rating" in keys_like(said) and verbs.isdisjoint({"set", "change", "update"}):
        stars = " stars" * ("stars" in verbs)
        return [shelf.remark(f"Rated {value}{stars}", _day(clause, shelf.scene))]
    name = key or (said.lower() if said.istitle() else said)
    return [shelf.setting(name, value, also=not verbs.isdisjoint({"add", "also", "another"}))]


def _standing(shelf: Shelf, value: str, clause: Clause, *, says_more: bool) -> list[MemoryPlan]:
    """With a dated bullet for whatever the properties don't hold."""
    scene, is_outright = shelf.scene, _is_outright(clause)
    day = _day(clause, scene)
    plans = shelf.standing(value, day, is_dictated=is_outright)
    if not plans and clause.first(Role.PROPERTY):
        return [shelf.setting("status", value)]
    if plans and not says_more and (day == scene.today or any(str(day) in plan.item for plan in plans)):
        return plans
    words = f"Marked as {value}" if is_outright else re.sub(r"^[Ii] ", "", scene.words(clause).strip(" ."))
    return [*plans, shelf.remark(words, day)]
