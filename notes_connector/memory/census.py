"""Everyone's statements by their words, so that a question about everyone reads only the lines that bear on it."""

import sqlite3
import threading
import time
from collections.abc import Collection, Iterable, Sequence
from datetime import date
from enum import IntEnum
from pathlib import Path

from notes_connector.core.assets import MODELS
from notes_connector.core.sqlite import transaction
from notes_connector.memory.caches import Cache, version_of
from notes_connector.memory.profile import Profile, Reading, new_profile
from notes_connector.memory.statement import Statement
from notes_connector.parse.labels import Attribute
from notes_connector.text.things import detail_words, is_same_word, with_implied
from notes_connector.vault.stamps import Signature, is_settled
from notes_connector.vault.view import Person, View

FEW_NOTES = 40  # a backlog this small is finished before any question, however long that takes
WAIT_SECONDS = 8.0
LINES_A_STEP = 40
LONGEST_COLUMN = 6000
TIES, LAST_CONTACT, SETTING = "0tie", "0last", "0keep"
_NOTE_SHIFT = 20  # a statement's row is its note's number, and then its own
_TABLES = {
    "notes": "CREATE TABLE notes (number INTEGER PRIMARY KEY, file TEXT UNIQUE, signature TEXT, depth INTEGER)",
    "words": "CREATE VIRTUAL TABLE words USING fts5vocab(said, row)",
    "said": "CREATE VIRTUAL TABLE said USING fts5(keys, file UNINDEXED, statement UNINDEXED, "
    "tokenize=ascii, detail=none, columnsize=0)",
}
_UPSERT = """INSERT INTO notes VALUES (NULL, ?, ?, ?)
ON CONFLICT (file) DO UPDATE SET signature = excluded.signature, depth = excluded.depth RETURNING number"""
_PACKAGE = Path(__file__).parents[1]

Found = dict[str, list[Statement]]  # by file
Version = tuple[str, Signature | None]  # of a note
_NOTHING: tuple[Version, Profile | None] = (("", None), None)


class Depth(IntEnum):
    UNREAD = 0
    SKIMMED = 1  # its headings, its properties and its urgent lines
    WHOLE = 2


def key_of(label: Attribute | date | str) -> str:
    """No word begins with a nought."""
    if isinstance(label, date):
        return f"0d{label:%Y%m%d}"
    return f"0{label}" if isinstance(label, Attribute) else label


class Census:
    """One to a view, and filled through it, so it holds nothing that the view hides."""

    def __init__(self, view: View) -> None:
        sources = [*MODELS.glob("*.onnx"), *_PACKAGE.glob("memory/*.py"), *_PACKAGE.glob("text/lists/*.toml")]
        version = version_of(sources, repr(view.settings.private_headings), view.settings.date_order)
        path = view.cache_folder / f"people-{'whole' if view.audience.private else 'public'}.sqlite3"
        self._view = view
        self._cache = Cache(path, _TABLES, version)
        self._lock = threading.RLock()
        self._seen: tuple[int, int] | None = None
        self._people: Sequence[Person] = ()
        self._held: dict[str, tuple[str, Depth]] = {}
        self._behind: dict[Depth, dict[str, None]] = {Depth.UNREAD: {}, Depth.SKIMMED: {}}
        self._columns: dict[frozenset[str], Found] = {}
        self._under_way = _NOTHING  # the note that the background is parsing
        self._lacking: dict[frozenset[str], set[str]] = {}

    def catch_up(self, words: Collection[str], depth: Depth, *, patient: bool = False) -> int:
        """Read the notes that hold any of these beginnings of words, or else all. Gives how many are still unread."""
        with self._lock:
            self._follow()
            behind = [*self._behind[Depth.UNREAD]]
            is_few = len(behind) + len(self._behind[Depth.SKIMMED]) <= FEW_NOTES
            depth = Depth.WHOLE if is_few else depth
            behind += self._behind[Depth.SKIMMED] if depth is Depth.WHOLE else ()
        if words and not is_few:
            behind = self._holding(behind, frozenset(words))
        deadline = time.monotonic() + WAIT_SECONDS
        left = 0
        for file in behind:
            may_wait = patient or is_few or time.monotonic() < deadline
            (_, signature), profile = self._open(file) if may_wait else _NOTHING
            left += not may_wait or self._keep(file, signature, profile, depth) < depth
        return left

    def work(self, depth: Depth) -> bool:
        """A little of the backlog, in the background. False if every note is read as deeply as this."""
        with self._lock:
            self._follow()
            file = next(iter(self._behind[Depth(depth - 1)]), None)
        if file is None:
            return False
        if self._under_way[0] != (file, self._view.signature(file)):
            self._under_way = self._open(file)
        version, profile = self._under_way
        if not (profile and profile.parse_more(LINES_A_STEP, skim=depth is Depth.SKIMMED)):
            self._keep(*version, profile, depth)
            self._under_way = _NOTHING
        return True

    def column(self, labels: Iterable[Attribute | date | str]) -> Found:
        """The statements that have any of these attributes, days or marks. The same object until they change."""
        keys = frozenset(map(key_of, labels))
        with self._lock:
            if keys not in self._columns:
                found = self._matching(" OR ".join(keys))
                if sum(map(len, found.values())) > LONGEST_COLUMN or any(key[2:].isdigit() for key in keys):
                    return found
                self._columns[keys] = found
            return self._columns[keys]

    def keeps(self, labels: Iterable[Attribute | date | str]) -> bool:
        """Whether that column is small and lasting enough to be held in memory."""
        return frozenset(map(key_of, labels)) in self._columns

    def holding(self, stems: Collection[str], attributes: Sequence[Attribute] = ()) -> Found:
        """The statements, of these attributes or of any, that have all of these stems or the like."""
        groups = [" OR ".join(f'"{one}"' for one in self._spellings(stem)) for stem in stems]
        groups += [" OR ".join(map(key_of, attributes))] if attributes else []
        return self._matching(" AND ".join(f"({one})" for one in groups)) if stems else {}

    def _spellings(self, stem: str) -> list[str]:
        """The stem, or if no note has it, those that it may be a slip for."""

        def look(connection: sqlite3.Connection) -> list[str]:
            if len(stem) < 5 or connection.execute("SELECT 1 FROM said(?) LIMIT 1", (f'"{stem}"',)).fetchone():
                return []
            near = connection.execute("SELECT term FROM words WHERE term > ? AND term < ?", (stem[0], stem[0] + "~"))
            return [term for (term,) in near if is_same_word(stem, term)]

        return [stem, *self._cache.use(look)]

    def _matching(self, query: str) -> Found:
        def look(connection: sqlite3.Connection) -> Found:
            found: Found = {}
            for file, stored in connection.execute("SELECT file, statement FROM said(?) ORDER BY rowid", (query,)):
                found.setdefault(file, []).append(Statement.from_json(stored))
            return found

        resets = self._cache.resets
        found = self._cache.use(look)
        if self._cache.resets != resets:  # it was damaged, and is empty now
            self.catch_up((), Depth.SKIMMED, patient=True)
            return self._cache.use(look)
        return found

    def _holding(self, files: list[str], words: frozenset[str]) -> list[str]:
        lacking = self._lacking.setdefault(words, set())
        for file, text in self._view.raw_texts([file for file in files if file not in lacking]):
            if text.isascii() and not any(map(text.lower().__contains__, words)):
                lacking.add(file)
        return [file for file in files if file not in lacking]

    def _follow(self) -> None:
        """Find out which notes are new, changed or gone."""
        people, generation = self._view.people(), self._view.generation
        if self._seen == (generation, self._cache.resets) and self._people is people:
            return
        changed = self._view.changed_since(self._seen[0]) if self._seen else None
        if not self._seen or self._seen[1] != self._cache.resets:
            rows = self._cache.use(lambda db: db.execute("SELECT file, signature, depth FROM notes").fetchall())
            self._held, self._columns = {file: (signature, Depth(depth)) for file, signature, depth in rows}, {}
        self._seen, self._people, self._lacking = (generation, self._cache.resets), people, {}
        self._behind = {Depth.UNREAD: {}, Depth.SKIMMED: {}}
        for person in people:
            signature, depth = self._held.get(person.file, ("", Depth.UNREAD))
            if signature != repr(self._view.signature(person.file)) or person.file in (changed or ()):
                self._held[person.file] = ("", depth := Depth.UNREAD)
            if depth < Depth.WHOLE:
                self._behind[depth][person.file] = None
        for file in [file for file in self._held if not self._view.person_at(file)]:
            self._put(file, None, (), Depth.UNREAD)

    def _open(self, file: str) -> tuple[Version, Profile | None]:
        signature, note = self._view.signature(file), self._view.read(file, keep=False)
        return (file, signature), new_profile(note, self._view) if note else None

    def _keep(self, file: str, signature: Signature | None, profile: Profile | None, depth: Depth) -> Depth:
        """Parses outside the lock, so that a question never waits for the background."""
        reading = profile.read(skim=depth is Depth.SKIMMED) if profile else Reading((), 0, is_skimmed=True)
        reached = Depth(reading.is_skimmed) if reading.unread else Depth.WHOLE
        with self._lock:
            if signature == self._view.signature(file):
                self._put(file, repr(signature), reading.statements, reached, signature)
        return reached

    def _put(
        self,
        file: str,
        signature: str | None,
        statements: Sequence[Statement],
        depth: Depth,
        seen: Signature | None = None,
    ) -> None:
        contacts = [one for one in statements if one.attribute is Attribute.CONTACT and one.day and one.is_own]
        # The newest two, since one may be still to come.
        latest = sorted(contacts, key=lambda one: one.day or date.min)[-2:]
        keyed = [(_keys(one) | ({LAST_CONTACT} if one in latest else set()), one) for one in statements]
        stored = signature if seen and is_settled(seen) else ""

        def write(connection: sqlite3.Connection) -> None:
            with transaction(connection):
                ((number,),) = connection.execute(_UPSERT, (file, stored, depth)).fetchall()
                first = number << _NOTE_SHIFT
                connection.execute(
                    "DELETE FROM said WHERE rowid >= ? AND rowid < ?", (first, first + (1 << _NOTE_SHIFT))
                )
                rows = ((first + at, " ".join(keys), file, one.to_json()) for at, (keys, one) in enumerate(keyed))
                connection.executemany("INSERT INTO said (rowid, keys, file, statement) VALUES (?, ?, ?, ?)", rows)
                if signature is None:
                    connection.execute("DELETE FROM notes WHERE number = ?", (number,))

        self._cache.use(write)
        self._held.pop(file, None)
        for level, files in self._behind.items():
            files.pop(file, None)
            if signature and level == depth:
                files[file] = None
        if signature:
            self._held[file] = (signature, depth)
        for keys, column in self._columns.items():
            own = [one for held, one in keyed if not keys.isdisjoint(held)]
            if own != column.get(file, []):
                rest = {other: said for other, said in column.items() if other != file}
                self._columns[keys] = rest | {file: own} if own else rest


def _keys(one: Statement) -> set[str]:
    keys = {key_of(one.attribute), *detail_words(with_implied(f"{one.key} {one.words} {one.value}"))}
    keys |= {TIES} if one.ties or one.attribute in (Attribute.PARTNER, Attribute.DEATH) else set()
    keys |= {key_of(one.day)} if one.day and not one.vague else set()
    return keys | {SETTING} if "touch" in one.key.lower() else keys


def census_of(view: View) -> Census:
    return view.derived(Census)


def by_person(found: Found, view: View) -> list[tuple[Person, list[Statement]]]:
    people = ((view.person_at(file), said) for file, said in found.items())
    return sorted(((person, said) for person, said in people if person), key=lambda pair: pair[0].name)
