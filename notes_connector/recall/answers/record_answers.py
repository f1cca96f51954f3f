"""Questions over many notes, by their tags, folders and properties."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from notes_connector.core.descriptions import spelled
from notes_connector.core.messages import Reply
from notes_connector.core.proposals import Proposal
from notes_connector.memory import known_lists
from notes_connector.memory.digests import digests
from notes_connector.memory.known_lists import Place
from notes_connector.memory.note_names import days_meant, title_key, words_outside
from notes_connector.memory.records import (
    DONE,
    PLANNED,
    Record,
    keys_like,
    kind_key,
    records_of,
    records_with,
    rows_of,
    truth_of,
)
from notes_connector.memory.scene import Scene
from notes_connector.parse.clauses import Clause
from notes_connector.parse.labels import Role
from notes_connector.recall.answers.field_answers import is_yes_or_no
from notes_connector.recall.answers.note_contents import read_out, ticked_off
from notes_connector.recall.answers.note_replies import all_of, answer, figure, not_noted, proposing
from notes_connector.recall.answers.record_queries import Query, day_of, read_query
from notes_connector.text.lexicon import lexicon, word_set
from notes_connector.text.words import replace_words, words_of

_ANY_KIND = frozenset(map(kind_key, ("notes", "things", "pages", "files", "entries", "everything", "anything")))


@dataclass(frozen=True)
class _Kind:
    name: str  # as asked: "films"; empty if the question is of any notes
    records: list[Record]
    rest: str  # of the question

    def counted(self, found: Sequence[object]) -> str:
        name = self.name or "notes"
        if len(found) != 1:
            return f"{len(found)} {name}{'s' * (not name.endswith(('s', 'people')))}"
        is_y = name.endswith("ies") and not lexicon("notes.kinds").label([name[:-1]]) and name != "series"
        return f"1 {name[:-3] + 'y' if is_y else re.sub(r'(?<=[sc]h)es$|(?<!serie)s$', '', name)}"


def ask_records(clause: Clause, scene: Scene) -> Proposal | None:
    """None where no notes are of that kind, or the question has words that say nothing of their properties."""
    when = clause.first(Role.WHEN)
    days = days_meant(when, scene) if when else None
    kind = _kind_asked(clause, words_outside(clause, *[Role.WHEN] * bool(days)), scene)
    query = read_query(kind.rest, kind.records, days)
    if not kind.records:
        places = known_lists.lists_called(kind.name, scene) if kind.name else []
        if query.state == DONE and len(places) == len(query.tests) == 1:
            return proposing(ticked_off(known_lists.items_at(places, scene.view), places[0].name, scene.view))
        is_whole = not query.tests or any(known_lists.names_a_list(place.name) for place in places)
        return proposing(_from_a_list(places, scene) if is_whole else None)
    sought = set(
        words_of(" ".join(span.text for span in clause.all(Role.ITEM, Role.PERSON, Role.OTHER, Role.CATEGORY)))
    )
    if any(sought.isdisjoint(words) for words in query.unread) or not (kind.name or query.tests or query.order):
        return None
    fitting = [record for record in kind.records if all(test(record) for test in query.tests)]
    if fitting:
        return proposing(_ranked(fitting, query, kind, scene) if query.order else _listed(fitting, query, kind, scene))
    wanted = known_lists.kind_of(kind.name) if query.state == PLANNED else None
    on_a_list = _from_a_list(known_lists.list_of_kind(wanted, scene), scene) if wanted else None
    return proposing(on_a_list or not_noted(f"Your notes don't show any, among {kind.counted(kind.records)}."))


def about_a_value(clause: Clause, scene: Scene) -> Proposal | None:
    """In "what has Varda directed", her note's title is the value that others have for that property."""
    said, key = clause.first(Role.NOTE), clause.first(Role.PROPERTY)
    if not (said and key) or words_of(words_outside(clause))[:2] not in (("what", "has"), ("what", "did")):
        return None
    fitting = [one for one in records_with(words_of(said), scene) if words_of(said) in map(words_of, one.values(key))]
    return proposing(_listed(fitting, Query(tests=[bool]), _Kind("", fitting, ""), scene)) if fitting else None


def _kind_asked(clause: Clause, text: str, scene: Scene) -> _Kind:
    named = [span.text for span in clause.all(Role.CATEGORY, Role.NOTE)]
    for said in _wordings(named, text):
        if kind_key(said) in ("day", "daily note"):
            files = filter(scene.view.periods.day_of, sorted(digests(scene.workspace)))
            among = [Record(note) for note in map(scene.view.read, files) if note]
        else:
            among = [] if kind_key(said) in _ANY_KIND else records_of(said, scene) or _rows_in(said, scene)
        if among:
            return _Kind(said, among, replace_words(text, said, " "))
    name = next(iter(named), "")
    rest = replace_words(text, name, " ")
    if name and kind_key(name) not in _ANY_KIND:
        # "Thrillers" may be a genre, and then the word stays in the question.
        among = [] if lexicon("notes.kinds").label([kind_key(name)]) else records_with(words_of(name), scene)
        return _Kind(name, among, text if among else rest)
    for meant in lexicon("notes.kind_verbs").labels(rest):
        if among := records_of(meant, scene):
            return _Kind(f"{meant}s", among, rest)
    words = set(words_of(rest)) - word_set("notes.chaff") - word_set("notes.asking") - set(keys_like("tags"))
    words |= {key.split()[-1] for word in words for key in keys_like(word)}
    return _Kind("", records_with([*words, *["status"] * bool(lexicon("notes.states").labels(rest))], scene), rest)


def _rows_in(name: str, scene: Scene) -> list[Record]:
    """Some keep their books as a table in the one note `Books`."""
    places = [place for place in known_lists.lists_called(name, scene) if title_key(place.name) == title_key(name)]
    note = scene.view.read(places[0].file) if len(places) == 1 else None
    return list(rows_of(note)) if note and not scene.view.person_at(note.file) else []


def _wordings(named: Sequence[str], text: str) -> Iterator[str]:
    """ "Board games", then "games", then any kind of note that the parser left unmarked."""
    yield from named
    yield from (word for name in named if " " in name for word in reversed(name.split()))
    yield from (
        word for word in words_of(text) if word.endswith("s") and lexicon("notes.kinds").label([kind_key(word)])
    )


def _from_a_list(places: Sequence[Place], scene: Scene) -> Reply | None:
    note = scene.view.read(places[0].file) if len(places) == 1 else None
    reply = note and read_out(note, places[0].location, scene.view, note.title)
    return reply if reply and reply.sources else None


def _listed(fitting: Sequence[Record], query: Query, kind: _Kind, scene: Scene) -> Reply:
    count = kind.counted(fitting)
    opening = f"{count} fit{'s' * (len(fitting) == 1)}" if query.tests else f"You have {count}"
    sources = (one.source(scene.view, one.find(query.shown) if query.shown else one.state[1]) for one in fitting)
    titles = all_of(_with_value(one, query) for one in fitting)
    return answer(f"{opening}: {titles}.", sources, holds=is_yes_or_no(kind.rest) or None)


def _ranked(fitting: Sequence[Record], query: Query, kind: _Kind, scene: Scene) -> Reply:
    if not (key := query.shown):
        return _listed(fitting, query, kind, scene)

    def measure(record: Record) -> float | None:
        if day := day_of(record, query.state) if key == "date" else record.day(key):
            return day.toordinal()
        return record.number("year" if key == "date" and not query.state else key)

    measures = {record: value for record in fitting if (value := measure(record)) is not None}
    if not measures:
        return not_noted(f"Your notes don't say: there is no {key} for {kind.counted(fitting)}.")
    name = next((found.name for record in measures if (found := record.find(key))), key)
    if query.order in ("average", "total"):
        top = list(measures)
        total = sum(measures.values()) / (len(top) if query.order == "average" else 1)
        text = f"The {query.order} {name} is {figure(total)}, over {kind.counted(top)}."
    else:
        ranked = sorted(measures, key=measures.__getitem__, reverse=query.order == "most")
        cut = measures[ranked[: query.count][-1]]
        top = [record for at, record in enumerate(ranked) if at < query.count or measures[record] == cut]
        text = f"By {name}: {all_of(_with_value(one, query) for one in top)}."
    return answer(text, (one.source(scene.view, one.find(key)) for one in top))


def _with_value(record: Record, query: Query) -> str:
    key = query.shown or ""
    values = tuple(map(str, filter(None, [day_of(record, query.state)]))) if key == "date" else record.values(key)
    is_telling = values and truth_of(record.find(key)) is None
    return f"{record.title} ({spelled(values[0])})" if is_telling else record.title
