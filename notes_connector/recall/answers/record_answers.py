"""Questions over many notes by their tags, folders and properties, and about one property of one note or day."""

from collections.abc import Sequence
from datetime import date, timedelta
from typing import Literal

from notes_connector.core.descriptions import spelled
from notes_connector.core.messages import Status
from notes_connector.core.proposals import Proposal
from notes_connector.memory import list_items, records
from notes_connector.memory.digests import digests
from notes_connector.memory.note_names import days_meant, find_notes, is_pointer, title_in, words_outside
from notes_connector.memory.records import DONE, OPEN, Record, keys_like, values_of
from notes_connector.memory.scene import Scene
from notes_connector.parse.clauses import Clause
from notes_connector.parse.labels import Role
from notes_connector.recall.answers.note_contents import read_out, recommended_by, some_of, telling
from notes_connector.recall.answers.record_queries import Query, day_of, read_query
from notes_connector.text.lexicon import lexicon, word_set
from notes_connector.text.names import fold
from notes_connector.text.things import is_negated
from notes_connector.text.words import replace_words, stem, words_of

MOST_DAYS = 366
_ANY_KIND = frozenset({"note", "thing", "page", "file", "entri", "everything", "anything"})
_YES_OR_NO = frozenset({"is", "are", "was", "were", "do", "does", "did", "have", "has", "am", "any"})
_KINDS_BY_VERB = {
    "read": "book",
    "reading": "book",
    "watched": "film",
    "watching": "film",
    "seen": "film",
    "played": "game",
    "playing": "game",
}


def ask_records(clause: Clause, scene: Scene) -> Proposal | None:
    """None where no notes are of that kind, or the question has words that their properties don't."""
    when = clause.first(Role.WHEN)
    days = days_meant(when, scene) if when else None
    text = words_outside(clause, *[Role.WHEN] * bool(days))
    name, among, text = _kind_asked(clause, text, scene)
    if not among:
        places = list_items.lists_called(name, scene) if name else []
        note = scene.view.read(places[0].file) if len(places) == 1 else None
        is_plain = not read_query(text, (), days).tests or list_items.names_a_list(places[0].name if places else "")
        reply = read_out(note, places[0].location, scene.view, note.title) if note and is_plain else None
        return telling(reply.text, reply.sources) if reply and reply.sources else None
    query = read_query(text, among, days)
    items = set(
        words_of(" ".join([*clause.items, *(span.text for span in clause.all(Role.PERSON, Role.OTHER, Role.CATEGORY))]))
    )
    if any(items.isdisjoint(words.split()) for words in query.unread) or not (name or query.tests or query.order):
        return None
    fitting = [record for record in among if all(test(record) for test in query.tests)]
    name = name or "notes"
    if not fitting:
        if (
            query.state == records.PLANNED
            and (kind := list_items.kind_of(name))
            and (places := list_items.list_of_kind(kind, scene))
        ):
            note = scene.view.read(places[0].file)
            if note and (reply := read_out(note, places[0].location, scene.view, note.title)).sources:
                return telling(reply.text, reply.sources)
        return telling(f"Your notes don't show any: I looked at {_counted(among, name)}.", status=Status.UNKNOWN)
    if query.order:
        return _ranked(fitting, query, name, scene)
    is_yes_or_no = words_of(text)[:1] and words_of(text)[0] in _YES_OR_NO
    fits = f" {'fit' if len(fitting) > 1 else 'fits'}" if query.tests else ""
    sentence = f"{'You have ' * (not fits)}{_counted(fitting, name)}{fits}: {some_of(_with_value(one, query.shown) for one in fitting)}."
    sources = (one.source(scene.view, one.find(query.shown) if query.shown else one.state[1]) for one in fitting)
    return telling(f"{'Yes. ' * bool(is_yes_or_no)}{sentence}", sources, "yes" if is_yes_or_no else None)


def about_a_field(clause: Clause, scene: Scene) -> Proposal | None:
    """For "who directed Alien", "have I finished Dune" and "how many steps did I do on Monday". Else None."""
    if credited := recommended_by(clause, scene):
        return credited
    said = clause.first(Role.NOTE) or title_in(words_outside(clause, Role.WHEN, Role.PROPERTY), scene.view)
    asked = words_outside(clause, Role.NOTE, Role.WHEN, Role.DAILY)
    if said:
        files = (
            [place.file for place in list_items.lists_called(said, scene)]
            if is_pointer(said)
            else find_notes(said, scene.view, whole=True)
        )
        notes = [note for file in files if not scene.view.person_at(file) and (note := scene.view.read(file))]
        rest = replace_words(fold(asked.replace("'s", "").replace("’s", "")), fold(said), " ")
        kinds = {records.kind_key(word) for word in rest.split()}
        found = [one for one in map(Record, notes) if one.kinds & kinds] or list(map(Record, notes))
        answers = [answer for record in found if (answer := _field_of(record, clause, rest, scene))]
        if answers:
            return next((one for one in answers if one.reply and one.reply.status is Status.ANSWERED), answers[0])
    when = clause.first(Role.WHEN)
    days = days_meant(when, scene) if when else None
    return _field_of_days(days, clause, asked, scene) if days else None


def _kind_asked(clause: Clause, text: str, scene: Scene) -> tuple[str, list[Record], str]:
    """What the notes are called, those notes, and the rest of the question."""
    named = [span.text for span in clause.all(Role.CATEGORY, Role.NOTE)]
    for said in [
        *named,
        *(word for name in named for word in reversed(name.split()) if " " in name),
        *(
            word
            for word in words_of(text)
            if lexicon("notes.kinds").label([records.kind_key(word)]) and word not in ("show", "reading")
        ),
    ]:
        if records.kind_key(said) in ("day", "daily note"):
            notes = (
                scene.view.read(file) for file in sorted(digests(scene.workspace)) if scene.view.periods.day_of(file)
            )
            return said, [Record(note) for note in notes if note], replace_words(text, said, " ")
        if records.kind_key(said) not in _ANY_KIND and (among := records.records_of(said, scene)):
            return said, among, replace_words(text, said, " ")
    name = named[0] if named else ""
    if name and records.kind_key(name) not in _ANY_KIND:  # "thrillers" may be a genre
        among = (
            records.records_with(words_of(name), scene)
            if not lexicon("notes.kinds").label([records.kind_key(name)])
            else []
        )
        return name, among, text if among else replace_words(text, name, " ")
    text = replace_words(text, name, " ")
    kind = next((_KINDS_BY_VERB[word] for word in words_of(text) if word in _KINDS_BY_VERB), None)
    if kind and (among := records.records_of(kind, scene)):
        return f"{kind}s", among, text
    words = [
        word
        for word in words_of(text)
        if word not in word_set("notes.chaff") | word_set("notes.asking") | {"tag", "tagged"}
    ]
    keys = [part for word in words for key in keys_like(word) for part in key.split()[-1:]]
    states = ["status"] * bool(lexicon("notes.states").labels(text))
    return "", records.records_with([*words, *keys, *states], scene), text


def _counted(found: Sequence[Record], name: str) -> str:
    is_plural = name.endswith("s") or name == "people"
    one = name.removesuffix("s") if name != "series" else name
    return f"1 {one}" if len(found) == 1 else f"{len(found)} {name}{'s' * (not is_plural)}"


def _with_value(record: Record, key: str | None) -> str:
    values = record.values(key) if key else ()
    return (
        f"{record.title} ({spelled(values[0])})"
        if values and records.truth_of(record.find(key or "")) is None
        else record.title
    )


def _ranked(fitting: Sequence[Record], query: Query, name: str, scene: Scene) -> Proposal | None:
    key = query.shown

    def measure(record: Record) -> float | None:
        day = day_of(record, query.state) if key == "date" else record.day(key or "")
        return day.toordinal() if day else record.number("year" if key == "date" and not query.state else key or "")

    measured = [(value, record) for record in fitting if (value := measure(record)) is not None]
    if query.order == "total" and not key:
        return telling(
            f"You have {_counted(fitting, name)}: {some_of(one.title for one in fitting)}.",
            (one.source(scene.view) for one in fitting),
        )
    if not measured:
        return telling(f"Your notes don't say: I looked at {_counted(fitting, name)}.", status=Status.UNKNOWN)
    found = measured[0][1].find(key or "")
    label = found.name if found else "date"
    if query.order in ("average", "total"):
        total = sum(value for value, _ in measured) / (len(measured) if query.order == "average" else 1)
        text = f"The {query.order} {label} is {round(total, 2):,.10g}, over {_counted([one for _, one in measured], name)}."
        return telling(text, (one.source(scene.view, one.find(key or "")) for _, one in measured))
    measured.sort(key=lambda pair: pair[0], reverse=query.order == "most")
    cut = measured[: query.count][-1][0]
    top = [record for at, (value, record) in enumerate(measured) if at < query.count or value == cut]
    titles = (
        f"{one.title} ({spelled(str(day))})"
        if key == "date" and (day := day_of(one, query.state))
        else _with_value(one, key)
        for one in top
    )
    return telling(f"By {label}: {some_of(titles)}.", (one.source(scene.view, one.find(key or "")) for one in top))


def _key_asked(record: Record, clause: Clause, asked: str) -> str | None:
    """The property that the question's words are about, if they are about nothing else."""
    named = clause.first(Role.PROPERTY)
    light = word_set("notes.chaff") | word_set("notes.asking") | {"by", "got", "at", "get", "like"}
    words = [
        word for word in words_of(asked) if records.kind_key(word) not in record.kinds or word in words_of(named or "")
    ]
    telling_words = [word for word in words if word not in light]
    if named and set(telling_words) <= {*words_of(named), "come", "out"}:
        return named
    wordings = [
        " ".join(telling_words),
        *([] if telling_words else [" ".join(words[-2:]), *words, "time" * ("long" in words)]),
    ]
    if (
        len(telling_words) > 1
        and len({tuple(keys_like(word)) for word in telling_words}) == 1
        and keys_like(telling_words[0])
    ):
        wordings.append(telling_words[0])
    return next(
        (one for one in wordings if one and (record.find(one) or keys_like(one))),
        named if named and record.values(named) and len(telling_words) <= len(words_of(named)) + 1 else None,
    )


def _field_of(record: Record, clause: Clause, asked: str, scene: Scene) -> Proposal | None:
    words = words_of(asked)
    state = next(iter(lexicon("notes.states").find(words)), None)
    rest = (
        [word for word in (*words[: state.start], *words[state.end :]) if records.kind_key(word) not in record.kinds]
        if state
        else []
    )
    if state and set(rest) <= word_set("notes.chaff") | word_set("notes.asking"):
        if words[0] in _YES_OR_NO and not is_negated(asked):
            return _whether(record, state.label, scene)
        key = {DONE: "finished", records.ACTIVE: "started"}.get(state.label)
        if words[0].startswith("when") and key and (day := record.day(key)):
            return telling(
                f"{record.title}: {key} on {spelled(str(day))}.", [record.source(scene.view, record.find(key))]
            )
        return None
    key = _key_asked(record, clause, asked)
    if key is None:
        return None
    found = record.find(key)
    if values := values_of(found):
        truth = records.truth_of(found) if words[:1] and words[0] in _YES_OR_NO else None
        verdict: Literal["yes", "no"] | None = None if truth is None else "yes" if truth else "no"
        text = f"{record.title}'s {found and found.name} {'is' if len(values) == 1 else 'are'} {some_of(map(spelled, values))}."
        return telling(text, [record.source(scene.view, found)], verdict)
    # Search might take the director for the writer, so it is tried only if the text speaks of this.
    said = {
        stem(word)
        for section in record.note.outline.sections
        for line in (*section.bullets, *section.passages)
        if "::" not in line.raw
        for word in words_of(line.text)
    }
    is_in_text = any(stem(word) in said for one in (key, *keys_like(key)) for word in words_of(one)[:1])
    if (
        (found is None and not {"author", "director", "rating"} & {*keys_like(key)})
        or is_in_text
        or not record.note.properties
    ):
        return None
    return telling(
        f"Your notes don't say: {record.title} has no {found.name if found else keys_like(key)[0]} noted.",
        status=Status.UNKNOWN,
    )


def _whether(record: Record, asked: str, scene: Scene) -> Proposal | None:
    state, found = record.state
    if state is None or found is None:
        return None
    holds = state not in (DONE, records.DROPPED) if asked == OPEN else state == asked
    text = f"{record.title}'s {found.name} is {spelled(values_of(found)[0])}."
    return telling(f"{'Yes' if holds else 'No'}. {text}", [record.source(scene.view, found)], "yes" if holds else "no")


def _field_of_days(days: tuple[date, date], clause: Clause, asked: str, scene: Scene) -> Proposal | None:
    first, last = days
    every = (first + timedelta(after) for after in range(min((last - first).days + 1, MOST_DAYS)))
    dated = {day: Record(note) for day in every if (note := scene.view.read(scene.view.daily_file(day)))}
    extreme = next(iter(lexicon("notes.extremes").labels(asked)), "").partition(" ")[0]
    words = " ".join(
        word
        for word in words_of(asked)
        if not lexicon("notes.extremes").label([word]) and word not in ("day", "walk", "walked", "drink", "hours")
    )
    keys = (key for record in dated.values() if (key := _key_asked(record, clause, words)) and record.values(key))
    if (key := next(keys, None)) is None:
        return None
    known = {day: record for day, record in dated.items() if record.values(key)}
    name = next(found.name for record in known.values() if (found := record.find(key)))
    numbers = {day: number for day, record in known.items() if (number := record.number(key)) is not None}
    if extreme in ("most", "least") and numbers:
        day = (max if extreme == "most" else min)(numbers, key=numbers.__getitem__)
        known = {day: known[day]}
    text = f"{name.capitalize()}: {some_of(f'{some_of(record.values(key))} on {spelled(str(day))}' for day, record in known.items())}."
    if len(known) > 1 and len(numbers) == len(known):
        total = sum(numbers.values())
        is_summed = (
            extreme != "average"
            and not {"many", "much", "total", "far"}.isdisjoint(words_of(asked))
            and "weight" not in keys_like(key)
        )
        text = (
            f"{round(total, 2):,.10g} in all. {text}"
            if is_summed
            else f"{round(total / len(numbers), 2):,.10g} on average. {text}"
        )
    return telling(text, (record.source(scene.view, record.find(key)) for record in known.values()))
