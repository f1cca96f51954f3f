"""One property of one note or day: "who directed Alien", "have I finished Dune", "how many steps on Monday"."""

from collections.abc import Sequence
from datetime import date, timedelta

from notes_connector.core.descriptions import spelled
from notes_connector.core.messages import Reply, Status
from notes_connector.core.proposals import Proposal
from notes_connector.memory import known_lists
from notes_connector.memory.note_names import (
    days_meant,
    files_spoken_of,
    find_notes,
    is_pointer,
    title_in,
    words_outside,
)
from notes_connector.memory.records import (
    ACTIVE,
    DATE_KEYS,
    DONE,
    DROPPED,
    OPEN,
    PLANNED,
    Record,
    keys_like,
    kind_key,
    truth_of,
    values_of,
)
from notes_connector.memory.scene import Scene
from notes_connector.parse.clauses import Clause
from notes_connector.parse.labels import Role
from notes_connector.recall.answers.note_contents import recommended_by
from notes_connector.recall.answers.note_replies import all_of, answer, figure, not_noted, proposing
from notes_connector.text.lexicon import lexicon, word_set
from notes_connector.text.names import fold
from notes_connector.text.things import is_negated
from notes_connector.text.words import replace_words, stem, words_of

MOST_DAYS = 366
_OPINIONS = frozenset({"think", "like", "enjoy"})
_ASKS_WHETHER = frozenset({"is", "are", "was", "were", "do", "does", "did", "have", "has", "am", "any"})
_OFTEN_MISTAKEN = frozenset({"author", "director", "rating"})  # search would give one for another


def about_a_field(clause: Clause, scene: Scene) -> Proposal | None:
    """None unless the question is about that and nothing else."""
    asked = words_outside(clause, Role.NOTE, Role.WHEN, Role.DAILY)
    reply = None
    if "recommend" in asked or "suggest" in asked:
        reply = recommended_by(clause, known_lists.items_at(known_lists.titled_lists(scene), scene.view), scene)
    if not reply and (said := clause.first(Role.NOTE) or title_in(_unowned(asked), scene.view)):
        reply = _of_a_note(said, clause, replace_words(_unowned(asked), fold(said), " "), scene)
    if not reply and (when := clause.first(Role.WHEN)) and (days := days_meant(when, scene)):
        reply = _of_days(days, clause, asked, scene)
    return proposing(reply)


def is_yes_or_no(question: str) -> bool:
    return not _ASKS_WHETHER.isdisjoint(words_of(question)[:1]) and not is_negated(question)


def _unowned(text: str) -> str:
    return fold(text.replace("'s", "").replace("’s", ""))


def _of_a_note(said: str, clause: Clause, asked: str, scene: Scene) -> Reply | None:
    view = scene.view
    files = files_spoken_of(scene)[:1] if is_pointer(said) else find_notes(said, view, whole=True)
    found = [Record(note) for file in files if not view.person_at(file) and (note := view.read(file))]
    kinds = {*map(kind_key, asked.split()), *lexicon("notes.kind_verbs").labels(asked)}
    found = [record for record in found if record.kinds & kinds] or found
    replies = [reply for record in found if (reply := _of_a_record(record, clause, asked, scene))]
    return min(replies, key=lambda reply: reply.status is not Status.ANSWERED, default=None)


def _of_a_record(record: Record, clause: Clause, asked: str, scene: Scene) -> Reply | None:
    words = [word for word in words_of(asked) if kind_key(word) not in record.kinds or record.find(word)]
    if words[:1] == ["when"]:
        words = [word for word in words if word != "last" or word == words[-1]]
    state = next(iter(lexicon("notes.states").find(words)), None)
    if state and not _telling([*words[: state.start], *words[state.end :]]):
        if is_yes_or_no(asked):
            return _whether(record, state.label, scene)
        key = DATE_KEYS.get(state.label)
        if key and words[0].startswith("when") and (day := record.day(key)):
            return answer(
                f"{record.title}: {key} on {spelled(str(day))}.", [record.source(scene.view, record.find(key))]
            )
        return None
    if (key := _key_asked(record, clause, words)) is None:
        return None
    if "who" in words:  # "who published it", "who stars in it"
        key = {"year": "publisher", "rating": "cast"}.get("".join(keys_like(key)[:1]), key)
    found = record.find(key)
    if found and (values := values_of(found)):
        text = f"{record.title}'s {found.name} {'is' if len(values) == 1 else 'are'} {all_of(map(spelled, values))}."
        return answer(text, [record.source(scene.view, found)], holds=truth_of(found) if is_yes_or_no(asked) else None)
    is_missed = found or (record.note.properties and not _OFTEN_MISTAKEN.isdisjoint(keys_like(key)))
    if not is_missed or _speaks_of(record, key):
        return None
    return not_noted(f"Your notes don't say: {record.title} has no {found.name if found else keys_like(key)[0]} noted.")


def _telling(words: Sequence[str]) -> list[str]:
    return [word for word in words if word not in word_set("notes.chaff") and word not in word_set("notes.asking")]


def _key_asked(record: Record, clause: Clause, words: Sequence[str]) -> str | None:
    """The property that the question's words are about, if at most one of them is about anything else."""
    named, telling = clause.first(Role.PROPERTY), _telling(words)
    others = set(telling) - set(words_of(named or ""))
    if named and (not others or (len(others) == 1 and record.values(named))):
        return named
    if set(telling) <= _OPINIONS and not _OPINIONS.isdisjoint(words) and record.values("rating"):
        return "rating"
    if not telling:  # "when did it come out", "how long is it"
        wordings = [" ".join(words[-2:]), *words, "time" * ("long" in words)]
    elif len({tuple(keys_like(word)) for word in telling}) == 1 and keys_like(telling[0]):
        wordings = [" ".join(telling), telling[0]]
    else:
        wordings = [" ".join(telling), *[" ".join(["last", *telling])] * (words[0] == "when")]
    return next((one for one in wordings if one and (record.find(one) or keys_like(one))), None)


def _speaks_of(record: Record, key: str) -> bool:
    """Whether its text may say what its properties don't."""
    stems = {stem(words_of(name)[0]) for name in (key, *keys_like(key))}
    for section in record.note.outline.sections:
        lines = [*(one.text for one in section.bullets), *(one.text for one in section.passages if "::" not in one.raw)]
        if not stems.isdisjoint(map(stem, words_of(" ".join(lines)))):
            return True
    return False


def _whether(record: Record, asked: str, scene: Scene) -> Reply | None:
    state, found = record.state
    if found is None:
        return None
    holds = None if state is None else state not in (DONE, DROPPED) if asked == OPEN else state == asked
    if asked == ACTIVE and state not in (ACTIVE, PLANNED):
        holds = None  # what is finished was started too
    text = f"{record.title}'s {found.name} is {spelled(values_of(found)[0])}."
    return answer(text, [record.source(scene.view, found)], holds=holds)


def _of_days(days: tuple[date, date], clause: Clause, asked: str, scene: Scene) -> Reply | None:
    view, extremes = scene.view, lexicon("notes.extremes")
    every = (days[0] + timedelta(after) for after in range(min((days[1] - days[0]).days + 1, MOST_DAYS)))
    dated = {day: Record(note) for day in every if (note := view.read(view.daily_file(day)))}
    words = [word for word in words_of(asked) if not extremes.label([word]) and word not in word_set("notes.of_a_day")]
    keys = (key for one in dated.values() if (key := _key_asked(one, clause, words)) and one.values(key))
    if (key := next(keys, None)) is None:
        return None
    known = {day: record for day, record in dated.items() if record.values(key)}
    numbers = {day: number for day, record in known.items() if (number := record.number(key)) is not None}
    order, summary = next(iter(extremes.labels(asked)), "").partition(" ")[0], ""
    if order in ("most", "least") and numbers:
        day = (max if order == "most" else min)(numbers, key=numbers.__getitem__)
        known = {day: known[day]}
    elif len(numbers) == len(known) > 1:
        total = sum(numbers.values())
        adds_up = (
            order != "average"
            and "weight" not in keys_like(key)
            and not {"many", "much", "far", "total"}.isdisjoint(words_of(asked))
        )
        summary = f"{figure(total)} in all. " if adds_up else f"{figure(total / len(numbers))} on average. "
    name = next(found.name for record in known.values() if (found := record.find(key)))
    lines = all_of(f"{all_of(record.values(key))} on {spelled(str(day))}" for day, record in known.items())
    return answer(
        f"{summary}{name.capitalize()}: {lines}.", (one.source(view, one.find(key)) for one in known.values())
    )
