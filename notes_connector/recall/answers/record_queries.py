"""Reads "films I rated over 7 last year" as tests that a record must pass, and a way to rank those that do."""

import operator
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from datetime import date

from notes_connector.markdown.properties import Property
from notes_connector.memory import records
from notes_connector.memory.records import ACTIVE, DONE, DROPPED, OPEN, PLANNED, Record, keys_like, truth_of, values_of
from notes_connector.text.lexicon import lexicon, word_set
from notes_connector.text.names import fold
from notes_connector.text.numbers import number_at
from notes_connector.text.words import singular, stem, words_of

LONGEST_KEY_WORDS = 3
_COMPARISONS = {">": operator.gt, ">=": operator.ge, "<": operator.lt, "<=": operator.le, "=": operator.eq}
_DECADES = {"fifties": 1950, "sixties": 1960, "seventies": 1970, "eighties": 1980, "nineties": 1990, "noughties": 2000}
_NEGATIONS = frozenset(
    {"not", "no", "never", "without", "havent", "hasnt", "didnt", "dont", "doesnt", "arent", "isnt", "werent"}
)
_MAKERS = ("author", "director", "artist")
_DECIMAL = re.compile(r"(?<=\d)\.(?=\d)")
_POINT = "point"

Test = Callable[[Record], bool]


@dataclass
class Piece:
    kind: str  # comparison, extreme, state, key, number, words, not, or, by
    words: tuple[str, ...]
    label: str = ""


@dataclass
class Query:
    tests: list[Test] = field(default_factory=list)
    shown: str | None = None  # the property to give beside each title, and to rank or add up by
    order: str | None = None  # most, least, average or total
    count: int = 1
    state: str | None = None
    unread: list[str] = field(default_factory=list)  # words that no record has


def read_query(text: str, among: Sequence[Record], days: tuple[date, date] | None) -> Query:
    query = Query()
    pieces = _pieces(text, among)
    used: set[int] = set()

    def take(kind: str, *places: int) -> Piece | None:
        for at in places:
            if 0 <= at < len(pieces) and at not in used and pieces[at].kind == kind:
                used.add(at)
                return pieces[at]
        return None

    def key_near(at: int) -> str | None:
        piece = take("key", at + 1, at - 1, at - 2, at + 2, at - 3)
        return piece.label if piece else None

    def add(test: Test, at: int) -> None:
        """An "or" joins it to the test before, and a "not" turns it round."""
        negated = bool(take("not", at - 1, at - 2, at - 3))
        kept: Test = (lambda record: not test(record)) if negated else test
        if query.tests and take("or", at - 1):
            earlier = query.tests.pop()
            query.tests.append(lambda record: earlier(record) or kept(record))
        else:
            query.tests.append(kept)

    for at, piece in enumerate(pieces):
        if piece.kind == "extreme" and take("extreme", at):
            query.order, _, default = piece.label.partition(" ")
            if piece.words[0].startswith("favo") and (flag := _words_test(piece.words, None, among, in_text=False)):
                query.order = None
                add(flag, at)
                continue
            count = (
                take("number", at + 1, at - 1)
                if query.order in ("most", "least") and not take("comparison", at - 2)
                else None
            )
            query.count = int(float(count.label)) if count else 1
            query.shown = key_near(at + bool(count)) or default or None
    for at, piece in enumerate(pieces):
        if piece.kind == "number" and take("number", at):
            comparison = take("comparison", at - 1, at + 1, at + 2)
            upper = take("number", at + 1) if comparison and comparison.label == "between" else None
            said = key_near(at + bool(upper))
            add(_number_test(piece, comparison, upper, said, among, query), at - bool(comparison))
    for at, piece in enumerate(pieces):
        if piece.kind == "state" and take("state", at):
            take(
                "key",
                *(
                    near
                    for near in (at - 1, at + 1)
                    if pieces[near : near + 1] and "status" in keys_like(pieces[near].label)
                ),
            )
            is_negated = any(one.kind == "not" for one in pieces[max(0, at - 3) : at])
            query.state = query.state or (None if is_negated else piece.label)
            add(_state_test(piece, among), at)
        elif piece.kind == "words" and take("words", at):
            by = take("by", at - 1)
            named = take("key", at - 1 - bool(by), at + 1)
            test = _words_test(
                piece.words, [named.label] if named else _MAKERS if by else None, among, in_text=not named
            )
            if test is None:
                query.unread.append(" ".join(piece.words))
            add(test or (lambda _: False), at - bool(by))
    dated_by = None
    for at, piece in enumerate(pieces):
        if piece.kind == "key" and take("key", at):
            if days and any(record.day(piece.label) or "year" in keys_like(piece.label) for record in among):
                dated_by = piece.label
            else:
                query.shown = query.shown or piece.label
                add(_has(piece.label), at)
    if days:
        query.tests.append(_days_test(days, dated_by, query.state))
    return query


def day_of(record: Record, state: str | None) -> date | None:
    """The day that a record is of: when it was finished or begun, or else its own date."""
    keys = {DONE: ("finished", "date"), ACTIVE: ("started", "date"), PLANNED: ("started", "date", "due")}
    found = (record.day(key) for key in keys.get(state or "", ("date", "started", "finished", "created")))
    return next(filter(None, found), None) or records.day_in(record.title)


def _pieces(text: str, among: Sequence[Record]) -> list[Piece]:
    words = words_of(
        _DECIMAL.sub(f" {_POINT} ", re.sub(r"(?<=\d),(?=\d{3})| ?(?:/|out of) ?(?:5|10|five|ten)\b", "", text))
    )
    keys = {tuple(map(stem, key.split())) for record in among for key in record.note.properties}
    pieces: list[Piece] = []
    at, is_parted = 0, True
    while at < len(words):
        piece = _piece_at(words, at, keys, among)
        if piece is None:
            is_parted = True
        elif piece.kind == "words" and pieces and pieces[-1].kind == "words" and not is_parted:
            pieces[-1].words += piece.words
        else:
            pieces.append(piece)
            is_parted = False
        at += len(piece.words) if piece else 1
    # "Over" and "before" compare only beside a number.
    return [
        piece
        for at, piece in enumerate(pieces)
        if piece.kind != "comparison" or any(near.kind == "number" for near in pieces[max(0, at - 2) : at + 2])
    ]


def _piece_at(words: tuple[str, ...], at: int, keys: set[tuple[str, ...]], among: Sequence[Record]) -> Piece | None:
    """The longest reading of the words that begin here."""
    word, found = words[at], []
    for kind in ("comparison", "state", "extreme"):
        if hit := lexicon(f"notes.{kind}s").at(words, at):
            found.append(Piece(kind, words[at : hit.end], hit.label))
    for end in range(at + 1, min(len(words), at + LONGEST_KEY_WORDS) + 1):
        said = " ".join(words[at:end])
        is_key = tuple(map(stem, words[at:end])) in keys and word not in word_set("notes.chaff") | {
            "name",
            "type",
            "kind",
            "title",
        }
        if is_key or (
            keys_like(said) and (said in ("rate", "rated", "stars", "tagged") or any(one.find(said) for one in among))
        ):
            found.append(Piece("key", words[at:end], said))
    if decade := _DECADES.get(word) or (int(word[:-1]) if re.fullmatch(r"(?:\d\d)?\d0s", word) else 0):
        found.append(
            Piece("number", (word,), f"{decade if decade > 100 else decade + (1900 if decade > 20 else 2000)}s")
        )
    elif (
        word not in lexicon("numbers.ordinals").labels(word)
        and word not in ("first", "one", "oh", "o")
        and (number := number_at(words, at))
    ):
        has_decimals = words[number[1] : number[1] + 1] == (_POINT,) and number[1] + 1 < len(words)
        label = (
            f"{number[0]}.{words[number[1] + 1]}" if has_decimals and words[number[1] + 1].isdecimal() else number[0]
        )
        found.append(Piece("number", words[at : number[1] + 2 * has_decimals], label))
    if found:
        return max(found, key=lambda piece: len(piece.words))
    if word in _NEGATIONS or word in ("or", "by"):
        return Piece(word if word in ("or", "by") else "not", (word,))
    return None if word in word_set("notes.chaff") | word_set("notes.asking") else Piece("words", (word,))


def _number_test(
    piece: Piece, comparison: Piece | None, upper: Piece | None, said: str | None, among: Sequence[Record], query: Query
) -> Test:
    low = float(piece.label.removesuffix("s"))
    high = low + 9 if piece.label.endswith("s") else float(upper.label) if upper else None
    is_year = 1000 < low < 2200 and (said is None or "year" in keys_like(said))
    key = said or ("year" if is_year else "rating")
    if said in ("hour", "hours") and not any(record.note.properties.get("hours") for record in among):
        low *= 60
    query.shown = query.shown or key
    sign = comparison.label if comparison and comparison.label != "between" else "="

    def test(record: Record) -> bool:
        number = record.number(key)
        if number is None and is_year and (day := day_of(record, None)):
            number = day.year
        return number is not None and (low <= number <= high if high is not None else _COMPARISONS[sign](number, low))

    return test


def _state_test(piece: Piece, among: Sequence[Record]) -> Test:
    """ "Blocked" means that very status where the notes use it, and otherwise any like it."""
    said = " ".join(piece.words)

    def is_exactly(record: Record) -> bool:
        return said in map(fold, record.values("status")) or truth_of(record.note.properties.get(said)) is True

    if piece.label not in (DONE, ACTIVE, PLANNED) and any(map(is_exactly, among)):
        return is_exactly
    if piece.label == OPEN:
        return lambda record: record.state[0] not in (DONE, DROPPED) and record.state != (None, None)
    if (
        piece.label == DONE
        and said not in ("done", "finished", "completed")
        and not any(record.state[0] for record in among)
    ):
        return lambda record: bool(record.values("rating") or day_of(record, DONE))  # one rates what one has seen
    return lambda record: record.state[0] == piece.label or is_exactly(record)


def _has(key: str) -> Test:
    return lambda record: bool(record.values(key)) and truth_of(record.find(key)) is not False


def _words_test(
    words: tuple[str, ...], keys: Sequence[str] | None, among: Sequence[Record], *, in_text: bool
) -> Test | None:
    """In the properties that were named, else in any, else in the text. None if no record has them."""
    wanted = {singular(word) for word in words}

    def holds(text: str) -> bool:
        return wanted <= {singular(word) for word in words_of(text.replace("#", " "))} or fold(text).replace(
            " ", ""
        ) == "".join(words)

    def in_properties(found: Sequence[Property | None]) -> bool:
        return any(any(map(holds, values_of(one))) or (truth_of(one) and holds(one.name)) for one in found if one)

    def in_named(record: Record) -> bool:
        return in_properties([record.find(key) for key in keys or ()]) or (
            "tags" in keys_like((keys or [""])[0]) and any(map(holds, record.tags))
        )

    def in_any(record: Record) -> bool:
        labels = [*record.tags, *record.note.file.split("/")[:-1]]
        return in_properties(list(record.note.properties.values())) or any(map(holds, labels))

    def in_words(record: Record) -> bool:
        lines = [
            line.text
            for section in record.note.outline.sections
            for line in (*section.bullets, *section.passages)
            if not line.raw.startswith("![[")
        ]
        return holds(record.title) or any(holds(line) and _NEGATIONS.isdisjoint(words_of(line)) for line in lines)

    has_keys = any(record.values(key) for key in keys or () for record in among)
    tried = [in_named] if has_keys else [in_any, *[in_words] * in_text]
    if test := next((test for test in tried if any(map(test, among))), None):
        return test
    if (
        len(words) == 1
        and words[0].startswith("un")
        and (
            opposite := _words_test((words[0][2:],), keys, among, in_text=False)
            or (_has(words[0][2:]) if any(one.find(words[0][2:]) for one in among) else None)
        )
    ):
        return lambda record: not opposite(record)
    if len(words) > 1 and not has_keys:  # "Thai dessert" may be two properties
        parts = [_words_test((word,), keys, among, in_text=False) for word in words]
        return (lambda record: all(part and part(record) for part in parts)) if all(parts) else None
    return None


def _days_test(days: tuple[date, date], key: str | None, state: str | None) -> Test:
    first, last = days

    def test(record: Record) -> bool:
        if day := record.day(key) if key else day_of(record, state):
            return first <= day <= last
        is_of_years = (key or not state) and (first.month, first.day, last.month, last.day) == (1, 1, 12, 31)
        return bool(is_of_years and first.year <= (record.number(key or "year") or 0) <= last.year)

    return test
