"""Sets a property of a book's, a project's or a day's note, under the key and in the form that its neighbours use."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from functools import cached_property

from notes_connector.core.plans import MemoryPlan, Plan, TickPlan
from notes_connector.core.proposal_forms import doing
from notes_connector.core.proposals import Proposal
from notes_connector.markdown.inline import plain
from notes_connector.markdown.outline import parse
from notes_connector.markdown.properties import Property
from notes_connector.memory import list_items, records
from notes_connector.memory.list_items import Fit, Place
from notes_connector.memory.note_names import (
    days_meant,
    files_spoken_of,
    find_notes,
    is_pointer,
    names_a_period,
    periodic_note,
    words_outside,
)
from notes_connector.memory.records import ACTIVE, DONE, DROPPED, Record, state_named, values_of
from notes_connector.memory.scene import Scene
from notes_connector.parse.clauses import Clause
from notes_connector.parse.labels import Intent, Role
from notes_connector.remember import named_notes, property_values
from notes_connector.remember.daily_notes import remarks_heading
from notes_connector.text.lexicon import lexicon, word_set
from notes_connector.text.names import fold
from notes_connector.text.numbers import number_at
from notes_connector.text.words import Spans, capitalised, words_of
from notes_connector.vault.view import Note

_MEDIA = {
    "reading": "book",
    "read": "book",
    "watching": "film",
    "watched": "film",
    "saw": "film",
    "playing": "game",
    "beat": "game",
}
_DATE_KEYS = {DONE: "finished", ACTIVE: "started"}
_SCORE = re.compile(r"(?:a |an )?(\d+(?:\.\d+)?)(?: ?(?:/|out of) ?(\d+))?(?: stars?)?")
_OFTEN_UNMEANT = frozenset(
    {"read", "watched", "saw", "seen", "played", "visited", "closed", "listened", "delivered", "done"}
)


@dataclass
class _Shelf:
    """A note with those that are like it."""

    record: Record
    scene: Scene

    @cached_property
    def all(self) -> list[Record]:
        return [self.record, *records.neighbours(self.record, self.scene)]

    def key_for(self, said: str) -> Property | None:
        """The note's own, else the one that most of its neighbours have."""
        if own := self.record.find(said):
            return own
        theirs = [found for one in self.all[1:] if (found := one.find(said))]
        usual = Counter(found.path for found in theirs).most_common(1)
        return next((found for found in theirs if found.path == usual[0][0]), None)

    def examples(self, key: Property) -> list[str]:
        """The values that it has here and nearby, as written."""
        found = (
            one.note.properties.get(" ".join(fold(part) for part in key.path)) or one.find(key.name) for one in self.all
        )
        return [value for one in found if one and values_of(one) for value in one.values]

    def setting(self, key: Property | str, value: str, *, also: bool | None = False) -> MemoryPlan:
        name, file = key if isinstance(key, str) else " ".join(key.path), self.record.note.file
        is_new = isinstance(key, Property) and not self.record.find(key.name)
        if is_new and isinstance(key, Property):
            name = key.name
        inline = isinstance(key, Property) and is_new and "::" in key.raw
        return MemoryPlan(
            file=file, property=name, item=value, also=also, inline=inline, create=not self.scene.view.read(file)
        )


def set_value(clause: Clause, scene: Scene) -> Proposal | None:
    said, key, value = clause.first(Role.NOTE), clause.first(Role.PROPERTY), next(iter(clause.items), "")
    if not said and clause.people and (not key or _is_rating(key) or not scene.find(clause.people[0].text).person):
        said = next((span.text for span in clause.people if _notes_called(span.text, clause, scene)), None)
    files = _notes_called(said, clause, scene) if said else []
    if not files and (
        clause.first(Role.DAILY) or (names_a_period(said, scene) if said else clause.first(Role.WHEN) and key)
    ):
        files = list(filter(None, [periodic_note(clause, scene)]))
    if not files and (
        about := named_notes.as_persons(clause, scene) if clause.first(Role.NOTE) else clause if clause.people else None
    ):
        return property_values.set_for_person(about, scene) if key else None
    if not said and not files:
        files = _notes_called("it", clause, scene)
    value = value or " ".join(span.text for span in clause.all(Role.WHEN))
    if not value:
        return None
    state = None if key and fold(key) not in records.keys_like("status") else state_named(value)
    ticks = _ticks(said, scene, any_task=_is_outright(clause) and not files) if said and state == DONE else []
    if not files:
        if ticks:
            return doing(*ticks)
        return (
            named_notes.no_such_note(said, clause, scene)
            if said and _is_outright(clause) and not is_pointer(said)
            else None
        )

    def setting(place: Place) -> Proposal:
        shelf = _shelf(place.file, scene)
        if key and not state:
            plans = _named_value(shelf, key, value, clause)
        else:
            is_score = _SCORE.fullmatch(_in_digits(value).lower())
            plans = (
                _named_value(shelf, "rating", value, clause)
                if is_score
                else _stated(shelf, value, clause, is_named=bool(key))
            )
        spare = words_outside(clause, Role.NOTE, Role.ITEM, Role.PROPERTY, Role.OLD, Role.DAILY, Role.WHEN, Role.PERSON)
        return doing(
            *_with_remark(plans, shelf, clause, says_more=not _is_outright(clause) and not key and _says_more(spare)),
            *ticks,
        )

    return named_notes.in_one_of([Place(file) for file in files], setting, scene.words(clause))


def settled(clause: Clause, scene: Scene) -> Proposal | None:
    """For news such as "finished Dune last night" or "watched Heat", which begins with how a note now stands."""
    spans = Spans(words_outside(clause, Role.WHEN))
    words = spans.words
    start = next((at for at, word in enumerate(words) if word not in word_set("notes.chaff")), len(words))
    hit = lexicon("notes.states").at(words, start + (words[start : start + 1] == ("rewatched",)))
    if words[start : start + 1] in (("rewatched",), ("reread",)):
        hit = lexicon("notes.states").at([*words[:start], words[start][2:]], start)
    if not hit or hit.label not in (DONE, ACTIVE, DROPPED):
        return None
    first = hit.end + (hit.end < len(words) and words[hit.end] in (*_MEDIA, "with", "on"))
    ends = range(min(len(words), first + 10), first, -1)
    titles = (
        (end, " ".join(words[first:end])) for end in ends if end == len(words) or not _continues_a_name(spans, end)
    )
    for end, title in titles:
        files = _notes_called(title, clause, scene) if not is_pointer(title) else []
        ticks = _ticks(title, scene, any_task=False) if hit.label == DONE else []
        says_more = _says_more(" ".join(words[end:])) or (words[start].startswith("re") and words[start] not in _MEDIA)
        if len(files) == 1:
            shelf, verb = _shelf(files[0], scene), " ".join(words[hit.start : hit.end])
            plans = _stated(
                shelf, verb.removeprefix("re") if verb in ("rewatched", "reread") else verb, clause, is_named=False
            )
            if plans or (verb not in _OFTEN_UNMEANT and not verb.startswith("re")):
                return doing(*_with_remark(plans, shelf, clause, says_more=says_more), *ticks)
        if ticks and not says_more:
            return doing(*ticks)
    return None


def _continues_a_name(spans: Spans, end: int) -> bool:
    """ "finished the kitchen cupboards" is not about `Kitchen`."""
    parted = "," in spans.text[spans.place_of(end - 1, end)[1] : spans.place_of(end, end + 1)[0]]
    return not parted and spans.words[end] not in (
        "again",
        "at",
        "after",
        "with",
        "and",
        "on",
        "in",
        "finally",
        "today",
        "by",
    )


def _is_outright(clause: Clause) -> bool:
    return not word_set("notes.outright").isdisjoint(words_of(words_outside(clause, Role.ITEM, Role.NOTE)))


def _is_rating(key: str) -> bool:
    return "rating" in records.keys_like(key)


def _says_more(words: str) -> bool:
    rest = (word for word in words_of(words) if word not in word_set("notes.chaff") and word not in _MEDIA)
    return any(word not in ("at", "last", "today") and not lexicon("notes.kinds").label([word]) for word in rest)


def _notes_called(said: str, clause: Clause, scene: Scene) -> list[str]:
    """Never a person's. Of a book and a film with one title, the verb may tell which."""
    if is_pointer(said):
        files = files_spoken_of(scene)[:1]
    else:
        bare = " ".join(word for word in words_of(said) if not lexicon("notes.kinds").label([word]))
        files = find_notes(said, scene.view, whole=True) or find_notes(bare, scene.view, whole=True)
        if not files and (clause.intent is Intent.SET and (_is_outright(clause) or clause.first(Role.PROPERTY))):
            files = find_notes(said, scene.view)
    files = [file for file in files if not scene.view.person_at(file) and file != scene.view.inbox_file]
    if len(files) > 1:
        kinds = {_MEDIA.get(word) or records.kind_key(word) for word in words_of(clause.text)}
        kinds |= {"show"} if "film" in kinds else set()
        found = [Record(note) for note in filter(None, map(scene.view.read, files))]
        fitting = [one for one in found if one.kinds & kinds]
        under_way = [one for one in fitting or found if one.state[0] == ACTIVE and not clause.first(Role.PROPERTY)]
        files = [one.note.file for one in (under_way if len(under_way) == 1 else fitting or found)]
    return files


def _shelf(file: str, scene: Scene) -> _Shelf:
    note = scene.view.read(file)
    if note is None:
        text = scene.workspace.vault.starting_text(file, person=False, now=scene.now)
        note = Note(file, text, parse(text), (0, 0))
    return _Shelf(Record(note), scene)


def _ticks(title: str, scene: Scene, *, any_task: bool) -> list[Plan]:
    """The entry on a reading or watch list, or the task, that is now done."""
    places = [
        place for kind in (list_items.READING, list_items.WATCHING) for place in list_items.list_of_kind(kind, scene)
    ]
    items = list_items.items_at(places, scene.view)
    if any_task:
        items += list_items.items_at(list_items.titled_lists(scene), scene.view)
    boxes = list(list_items.boxes_with(list_items.telling_words(title), scene)) if any_task else []
    fit, found = list_items.best_fits(title, [item for item in dict.fromkeys([*items, *boxes]) if item.is_open])
    is_plain = fit >= Fit.SAME or (any_task and len(found) == 1)
    return [TickPlan(file=item.file, location=item.location, item=item.bullet.raw) for item in found[:1] if is_plain]


def _with_remark(plans: Sequence[MemoryPlan], shelf: _Shelf, clause: Clause, *, says_more: bool) -> list[Plan]:
    """With a dated bullet for whatever the properties don't hold."""
    day = _day(clause, shelf.scene)
    is_undated = (
        day != shelf.scene.today
        and not any(str(day) in plan.item for plan in plans)
        and not shelf.scene.view.periods.of(shelf.record.note.file)
    )
    if plans and not says_more and not (is_undated and not clause.first(Role.PROPERTY)):
        return list(plans)
    note, words = shelf.record.note, shelf.scene.words(clause).strip(" .")
    item = f"{capitalised(re.sub(r'^(?:I|i) ', '', words))} ({day})"
    return [
        *plans,
        MemoryPlan(
            file=note.file, location=remarks_heading(note.outline), item=item, checkbox=False, create=not note.stamp[0]
        ),
    ]


def _day(clause: Clause, scene: Scene) -> date:
    return scene.day_of(clause.first(Role.WHEN)) or scene.today


def _named_value(shelf: _Shelf, said: str, value: str, clause: Clause) -> list[MemoryPlan]:
    """A property that nothing nearby has is made only if it was asked for by name."""
    key, verbs = shelf.key_for(said), set(words_of(words_outside(clause, Role.ITEM, Role.NOTE)))
    if "tags" in records.keys_like(said):
        return [shelf.setting("tags", item, also=True) for item in clause.items]
    if key is None and _is_rating(said) and verbs.isdisjoint({"set", "change", "update"}):
        return []
    name = key or ("rating" if fold(said) in ("rate", "rated") else said.lower() if said.istitle() else said)
    written = _in_form(value, shelf.examples(key) if key else [], said, shelf.scene)
    return [shelf.setting(name, written, also=not verbs.isdisjoint({"add", "also", "another"}))]


def _stated(shelf: _Shelf, said: str, clause: Clause, *, is_named: bool) -> list[MemoryPlan]:
    """The status, checkbox and date that say where it stands, of those that it or its neighbours have."""
    state, plans = state_named(said), []
    if status := shelf.key_for("status"):
        examples = shelf.examples(status)
        alike = Counter(one for one in examples if state and state_named(plain(one)) == state)
        same = [one for one in examples if fold(plain(one)) == fold(said)]
        is_exact = same and (state not in (DONE, ACTIVE) or _is_outright(clause))
        value = (
            same[0]
            if is_exact
            else alike.most_common(1)[0][0]
            if alike
            else _in_form(_status_word(said, state, examples, clause), examples, "status", shelf.scene)
        )
        plans.append(shelf.setting(status, value))
    elif is_named:
        plans.append(shelf.setting("status", said))
    meant = _DATE_KEYS.get(state or "") or ("finished" if state == records.PLANNED else said)
    keys = [
        one.note.properties.get(key)
        for key in (fold(said), *records.keys_like(meant))
        for one in shelf.all[: 1 if plans else None]
    ]
    for key in {one.name.lower(): one for one in reversed(keys) if one}.values():
        examples, own = shelf.examples(key), shelf.record.note.properties.get(fold(key.name))
        if any(fold(one) in ("true", "false", "yes", "no") for one in examples):
            is_worded = any(fold(one) in ("yes", "no") for one in examples)
            truth = (("true", "false"), ("yes", "no"))[is_worded][state == records.PLANNED]
            plans.append(shelf.setting(key, _in_form(truth, examples, key.name, shelf.scene)))
        elif (
            state in _DATE_KEYS
            and all(map(records.day_in, examples))
            and (not values_of(own) or key.name.lower().startswith("last"))
        ):
            plans.append(shelf.setting(key, _in_form(str(_day(clause, shelf.scene)), examples, key.name, shelf.scene)))
    return plans


def _status_word(said: str, state: str | None, examples: Sequence[str], clause: Clause) -> str:
    """For a state that no neighbour is in: "read" follows "to-read", and "started" becomes "in progress"."""
    if _is_outright(clause) or state is None:
        return said
    known = set(words_of(" ".join(examples)))
    verb = next(
        (verb for verb in ("read", "watch", "play") if any(word.removeprefix("un").startswith(verb) for word in known)),
        None,
    )
    if state == ACTIVE:
        return f"{verb}ing" if verb else "in progress"
    if state == DONE:
        return {"read": "read", "watch": "watched"}.get(
            verb or "", said if said.lower().endswith("ed") and " " not in said else "done"
        )
    return "abandoned" if state == DROPPED and not said.lower().endswith("ed") else said


def _in_form(said: str, examples: Sequence[str], key: str, scene: Scene) -> str:
    """A value as these others are written: as stars, a fraction, a number, a date, a link or a tag, and in their case."""
    value = said.strip(' ."“”')
    if same := [one for one in examples if fold(plain(one)) == fold(value) and fold(value)]:
        return same[0]
    digits = _in_digits(value)
    is_numeric = _is_rating(key) or (examples and all(re.fullmatch(r"-?[\d.]+", one) for one in examples))
    if _is_rating(key) and (score := _SCORE.fullmatch(digits.lower())):
        return _score(score[1], score[2], examples)
    if re.fullmatch(r"\d{1,3}(?:,\d{3})+|[\d.]+", digits) and (is_numeric or not examples or digits == value):
        return digits.replace(",", "") if is_numeric else digits
    if is_numeric and re.fullmatch(r"[\d.,]+ (?:minutes|mins|pages|people|percent|steps)", digits):
        return digits.split()[0].replace(",", "")
    is_dated = (
        all(map(records.day_in, examples))
        if examples
        else bool(re.search(r"date|due|deadline|last|finished|started", key.lower()))
    )
    if (
        is_dated
        and (days := days_meant(value, scene, past=not re.search(r"due|deadline|renew|expir|next|start", key.lower())))
        and days[0] == days[1]
    ):
        value = str(days[0])
    if examples and all(one.startswith("[[") for one in examples):
        titled = value.title() if value.islower() and not any(plain(one).islower() for one in examples) else value
        return f"[[{titled}]]" if not re.search(r"[\[\]|#^<`%]", value) else value
    if examples and all(one.startswith("#") for one in examples):
        return f"{examples[0].rpartition('/')[0] + '/' if '/' in examples[0] else '#'}{fold(value).replace(' ', '-')}"
    if _is_status(key) and any("-" in one.strip("-") for one in examples) and not any(" " in one for one in examples):
        value = value.replace(" ", "-")
    return capitalised(value) if examples and all(one[:1].isupper() for one in examples) else value


def _is_status(key: str) -> bool:
    return "status" in records.keys_like(key)


def _score(number: str, out_of: str | None, examples: Sequence[str]) -> str:
    """A scale that the notes don't use is kept with the number."""
    theirs = next((found[1] for one in examples if (found := re.search(r"/ ?(\d+)", one))), None)
    starred = next((one for one in examples if records.STARS.match(one)), None)
    scale = theirs or ("5" if starred else "10" if any((records.number_in(one) or 0) > 5 for one in examples) else None)
    if out_of and scale and out_of != scale:
        return f"{number}/{out_of}"
    if starred and number.isdecimal() and int(number) <= 10:
        star = starred[: 1 + (starred[1:2] == "\ufe0f")]
        return star * int(number) + "☆" * (5 - int(number)) * any("☆" in one for one in examples)
    return f"{number}/{theirs}" if theirs else number


def _in_digits(said: str) -> str:
    """ "three and a half out of five" gives "3.5 out of 5"."""
    words, pieces, at = said.split(), [], 0
    lower = [word.lower() for word in words]
    while at < len(words):
        found = number_at(tuple(lower), at) if lexicon("numbers.cardinals").label([lower[at]]) else None
        piece, at = found or (words[at], at + 1)
        pieces.append(piece)
    return re.sub(r"(\d) point (\d)", r"\1.\2", re.sub(r"(\d) and a half", r"\1.5", " ".join(pieces)))
