"""Reads "films I rated over 7 last year" as tests that a record must pass, and a way to rank those that do."""

import operator
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from datetime import date
from functools import partial

from notes_connector.core.regexes import regex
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
_PHRASES = {"comparison": "notes.comparisons", "state": "notes.states", "extreme": "notes.extremes"}
_MAKERS = ("author", "director", "artist")
_DECIMAL = regex(r"(?<=\d)\.(?=\d)")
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
    unread: list[tuple[str, ...]] = field(default_factory=list)  # words that no record has


def read_query(text: str, among: Sequence[Record], days: tuple[date, date] | None) -> Query:
    """The words are read against the keys and values that these records have."""
    reading = _Reading(_pieces(text, among), among, days)
    # Each kind takes the keys beside it before the next can.
    for kind, read in (
        ("extreme", reading.extreme),
        ("number", reading.number),
        ("state", reading.state),
        ("words", reading.words),
        ("key", reading.key),
    ):
        for at in range(len(reading.pieces)):
            if piece := reading.take(kind, at):
                read(piece, at)
    if days:
        reading.query.tests.append(_days_test(days, reading.dated_by, reading.query.state))
    return reading.query


@dataclass
class _Reading:
    pieces: list[Piece]
    among: Sequence[Record]
    days: tuple[date, date] | None
    query: Query = field(default_factory=Query)
    taken: set[int] = field(default_factory=set)
    dated_by: str | None = None

    def take(self, kind: str, *places: int) -> Piece | None:
        """The first piece of this kind at these places that nothing has taken yet."""
        for at in places:
            if 0 <= at < len(self.pieces) and at not in self.taken and self.pieces[at].kind == kind:
                self.taken.add(at)
                return self.pieces[at]
        return None

    def extreme(self, piece: Piece, at: int) -> None:
        if piece.words[0].startswith("favo") and (flag := _words_test(piece.words, (), self.among, in_text=False)):
            self._add(flag, at)
            return
        self.query.order, _, usual = piece.label.partition(" ")
        count = self.take("number", at + 1, at - 1) if self.query.order in ("most", "least") else None
        self.query.count = max(1, int(float(count.label.removesuffix("s")))) if count else 1
        self.query.shown = self._key_near(at + bool(count)) or usual or None

    def number(self, piece: Piece, at: int) -> None:
        comparison = self.take("comparison", at - 1, at + 1, at + 2)
        sign = comparison.label if comparison else "="
        upper = self.take("number", at + 1) if sign == "between" else None
        said = self._key_near(at + bool(upper))
        low = float(piece.label.removesuffix("s"))
        high = low + 9 if piece.label.endswith("s") else float(upper.label.removesuffix("s")) if upper else None
        is_year = 1000 < low < 2200 and (said is None or "year" in keys_like(said))
        if said in ("hour", "hours") and not any("hours" in record.note.properties for record in self.among):
            low *= 60
        key = said or ("year" if is_year else "rating")
        self.query.shown = self.query.shown or key
        compare = _COMPARISONS.get(sign, operator.eq)

        def test(record: Record) -> bool:
            number = record.number(key)
            if number is None and is_year and (day := day_of(record, None)):
                number = day.year
            return number is not None and (compare(number, low) if high is None else low <= number <= high)

        self._add(test, at - bool(comparison))

    def state(self, piece: Piece, at: int) -> None:
        beside = (near for near in (at - 1, at + 1) if self.pieces[near : near + 1])
        self.take("key", *(near for near in beside if "status" in keys_like(self.pieces[near].label)))
        test, is_begun = _state_test(piece, self.among), piece.words[0] in ("started", "begun", "start")
        if is_begun and any(one.kind == "not" for one in self.pieces[max(0, at - 3) : at]):
            test = _is_begun  # what is finished was started too
        if self._add(test, at, known=_has_a_state):
            self.query.state = self.query.state or piece.label

    def words(self, piece: Piece, at: int) -> None:
        by = self.take("by", at - 1)
        named = self.take("key", at - 1 - bool(by), at + 1)
        keys = [named.label] if named else _MAKERS if by else ()
        test = _words_test(piece.words, keys, self.among, in_text=not named)
        if test is None:
            self.query.unread.append(piece.words)
        self._add(test or (lambda _: False), at - bool(by))

    def key(self, piece: Piece, at: int) -> None:
        if self.days and ("year" in keys_like(piece.label) or any(record.day(piece.label) for record in self.among)):
            self.dated_by = piece.label
        else:
            self.query.shown = self.query.shown or piece.label
            self._add(_has(piece.label), at)

    def _key_near(self, at: int) -> str | None:
        piece = self.take("key", at + 1, at - 1, at - 2, at + 2, at - 3)
        return piece.label if piece else None

    def _add(self, test: Test, at: int, known: Test = lambda _: True) -> bool:
        """An "or" joins it to the test before. A "not" turns it round, for the records of which that is `known`."""
        is_negated = bool(self.take("not", at - 1, at - 2, at - 3))
        kept: Test = (lambda record: known(record) and not test(record)) if is_negated else test
        if self.query.tests and self.take("or", at - 1):
            earlier = self.query.tests.pop()
            self.query.tests.append(lambda record: earlier(record) or kept(record))
        else:
            self.query.tests.append(kept)
        return not is_negated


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
    for kind, phrases in _PHRASES.items():
        if hit := lexicon(phrases).at(words, at):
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
    elif word not in ("first", "one", "oh", "o") and (number := number_at(words, at)):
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


def _has_a_state(record: Record) -> bool:
    """An empty `finished:` says that it isn't."""
    return any(record.state) or record.find("finished") is not None


def _is_begun(record: Record) -> bool:
    return record.state[0] not in (PLANNED, None)


def _state_test(piece: Piece, among: Sequence[Record]) -> Test:
    """ "Blocked" means that very status where the notes use it, and otherwise any like it."""
    said = " ".join(piece.words)

    def is_exactly(record: Record) -> bool:
        return said in map(fold, record.values("status")) or truth_of(record.note.properties.get(said)) is True

    if piece.label not in (DONE, ACTIVE, PLANNED) and any(map(is_exactly, among)):
        return is_exactly
    if piece.label == OPEN:
        return lambda record: _has_a_state(record) and record.state[0] not in (DONE, DROPPED)
    if (
        piece.label == DONE
        and said not in ("done", "finished", "completed")
        and not any(record.state[0] for record in among)
    ):
        return lambda record: bool(record.values("rating") or day_of(record, DONE))  # one rates what one has seen
    return lambda record: record.state[0] == piece.label or is_exactly(record)


def _has(key: str) -> Test:
    return lambda record: bool(record.values(key)) and truth_of(record.find(key)) is not False


def _words_test(words: tuple[str, ...], keys: Sequence[str], among: Sequence[Record], *, in_text: bool) -> Test | None:
    """In the properties that were named, else in any, else in the text. None if no record has them."""
    has_keys = any(record.values(key) for key in keys for record in among)
    places: list[Callable[[Record], list[str]]] = [_labels, *[_lines] * in_text]
    for texts_of in [partial(_named_values, keys)] if has_keys else places:
        if any(map(test := partial(_holds, words, texts_of), among)):
            return test
    if len(words) == 1 and (bare := words[0].removeprefix("un")) != words[0]:  # "unpaid"
        is_key = any(record.find(bare) for record in among)
        opposite = _has(bare) if is_key else _words_test((bare,), keys, among, in_text=False)
        return opposite and (lambda record: not opposite(record))
    if len(words) > 1 and not has_keys:  # "Thai dessert" may be two properties
        parts = list(filter(None, (_words_test((word,), keys, among, in_text=False) for word in words)))
        return (lambda record: all(part(record) for part in parts)) if len(parts) == len(words) else None
    return None


def _holds(words: tuple[str, ...], texts_of: Callable[[Record], list[str]], record: Record) -> bool:
    wanted = set(map(singular, words))
    found = (words_of(text.replace("#", " ")) for text in texts_of(record))
    return any(wanted <= set(map(singular, theirs)) or "".join(theirs) == "".join(words) for theirs in found)


def _named_values(keys: Sequence[str], record: Record) -> list[str]:
    return [value for key in keys for value in (record.tags if "tags" in keys_like(key) else record.values(key))]


def _labels(record: Record) -> list[str]:
    """Its values, tags and folders, and the names of its ticked properties."""
    properties = record.note.properties.values()
    values = (value for one in properties for value in ([one.name] if truth_of(one) else values_of(one)))
    return [*values, *record.tags, *record.note.file.split("/")[:-1]]


def _lines(record: Record) -> list[str]:
    lines = [record.title]
    for section in record.note.outline.sections:
        lines += (one.text for one in section.bullets if not one.raw.startswith("![["))
        lines += (one.text for one in section.passages if not one.raw.startswith("![[") and "::" not in one.raw)
    return [line for line in lines if _NEGATIONS.isdisjoint(words_of(line))]


def _days_test(days: tuple[date, date], key: str | None, state: str | None) -> Test:
    first, last = days

    def test(record: Record) -> bool:
        if day := record.day(key) if key else day_of(record, state):
            return first <= day <= last
        is_of_years = (key or not state) and (first.month, first.day, last.month, last.day) == (1, 1, 12, 31)
        return bool(is_of_years and first.year <= (record.number(key or "year") or 0) <= last.year)

    return test
