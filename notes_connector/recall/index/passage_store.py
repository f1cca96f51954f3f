"""The index on disk: one SQLite file of passages, their FTS5 terms and their vectors. Not thread-safe."""

import json
import sqlite3
import zlib
from collections.abc import Collection, Iterable
from contextlib import suppress
from datetime import date
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from notes_connector.core.encoder import Vectors
from notes_connector.core.sqlite import ENDINGS, opening, transaction
from notes_connector.recall.index.passages import Passage
from notes_connector.recall.index.schema import FORMAT, TABLES
from notes_connector.recall.index.signs import Ids, Signs, signs_of
from notes_connector.recall.index.talk import Turn
from notes_connector.recall.index.terms import terms_of
from notes_connector.text.lexicon import entry
from notes_connector.vault.stamps import Stamp

READING = 2  # raise it when passages or terms are made differently: notes are read again, and vectors kept
UNREAD = -1  # the mtime of a note that is to be read again
BUSY_SECONDS = 10
NEAR_LINES = 3000  # a passage that moves further than this in a big note is encoded again

_PUT = """INSERT INTO passages VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT (id) DO UPDATE
    SET (location, line, raw, day, terms, turn, speaker, listener, part) = (excluded.location, excluded.line,
    excluded.raw, excluded.day, excluded.terms, excluded.turn, excluded.speaker, excluded.listener, excluded.part)"""
_AMONG = "IN (SELECT value FROM json_each(?))"


class Update(NamedTuple):
    """A note as it now is. Its parts go by their digests."""

    file: str
    stamp: Stamp | None  # None if it has gone
    shifts: dict[bytes, int]  # of every part
    read: dict[bytes, list[Passage]]  # some or all of the parts that the store lacked


class Pool(NamedTuple):
    """Candidate passages, column by column."""

    ids: list[int]
    files: list[str]
    days: list[int]  # ordinals, or 0
    terms: list[list[str]]
    vectors: list[bytes | None]
    lines: list[int]
    turns: list[int | None]  # their numbers, for lines of talk
    speakers: list[str | None]
    asks: list[bool]  # whether it ends in a question


class Store:
    def __init__(self, path: Path | None) -> None:
        """With no path it lives in memory. Raises sqlite3.DatabaseError for a damaged or outdated file."""
        self._path = path
        if path:
            path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            if not path.exists():
                path.touch(mode=0o600)
        with opening(path, BUSY_SECONDS) as self._db:
            self._prepare()
            self._inode = path and path.stat().st_ino
        self._signs = Signs()
        self._serial = 0
        self._size = (-1, -1), 0

    def close(self) -> None:
        self._db.close()

    def is_detached(self) -> bool:
        """Whether the file has been deleted or replaced since it was opened."""
        with suppress(OSError):
            return self._inode != (self._path and self._path.stat().st_ino)
        return True

    def stamps(self) -> dict[str, Stamp]:
        return {_name(file): (mtime, size) for file, mtime, size, _ in self._db.execute("SELECT * FROM notes")}

    def digests(self, file: str) -> set[bytes]:
        return {digest for (digest,) in self._db.execute("SELECT digest FROM parts WHERE file = ?", [_key(file)])}

    def put(self, updates: Iterable[Update]) -> list[str]:
        """The notes that are whole after these. An unchanged passage keeps its vector."""
        with transaction(self._db):
            return [update.file for update in updates if self._update(update)]

    def size(self) -> int:
        """The number of passages."""
        version = self._one("PRAGMA data_version"), self._db.total_changes
        if self._size[0] != version:
            self._size = version, self._one("SELECT total(passages) FROM notes")
        return self._size[1]

    def speakers(self) -> list[str]:
        """Everyone who has a line in a chat. The query hops from name to name, and so doesn't read every line."""
        query = """WITH RECURSIVE found (name) AS (SELECT '' UNION
            SELECT (SELECT min(speaker) FROM passages WHERE speaker > name) FROM found)
            SELECT name FROM found WHERE name > '' """
        return [name for (name,) in self._db.execute(query)]

    def spoken_by(self, speakers: Collection[str]) -> Ids:
        found = [self._ids("SELECT id FROM passages WHERE speaker = ?", [speaker]) for speaker in speakers]
        return np.concatenate([np.empty(0, np.int64), *found])

    def around(self, ids: Ids, turns: int) -> Ids:
        """The lines of talk that are within so many turns of these."""
        query = f"""SELECT near.id AS id FROM passages AS one JOIN passages AS near ON near.file = one.file
            AND near.turn BETWEEN one.turn - ?1 AND one.turn + ?1 WHERE one.id {_AMONG} AND one.turn"""
        return self._ids(query, [turns, json.dumps(ids.tolist())])

    def count_waiting(self) -> int:
        return self._one("SELECT count(*) FROM waiting")

    def waiting(self, limit: int, among: Ids | None = None) -> dict[int, Passage]:
        """Passages that have no vector yet, the latest first."""
        where, values = ("", []) if among is None else (f"WHERE id {_AMONG}", [json.dumps(among.tolist())])
        found = self._db.execute(f"SELECT id FROM waiting {where} ORDER BY id DESC LIMIT ?", [*values, limit])
        return self.passages([number for (number,) in found])

    def put_vectors(self, vectors: dict[int, Vectors]) -> None:
        with transaction(self._db):
            for number, vector in vectors.items():
                if self._db.execute("DELETE FROM waiting WHERE id = ?", [number]).rowcount:
                    small = np.rint(vector * (127 / np.abs(vector).max())).astype(np.int8)
                    self._db.execute("INSERT INTO vectors VALUES (?, ?)", [number, small.tobytes()])
                    self._db.execute("INSERT INTO signs (id, signs) VALUES (?, ?)", [number, signs_of(vector)])

    def holding(self, term: str, limit: int) -> Ids:
        """The passages that have this term, up to a limit."""
        return self._ids("SELECT rowid AS id FROM words WHERE words MATCH ? LIMIT ?", [f'"{term}"', limit])

    def files_holding(self, terms: Collection[str]) -> set[str]:
        """The notes that have any of these terms."""
        query = "SELECT DISTINCT file FROM passages WHERE id IN (SELECT rowid FROM words WHERE words MATCH ?)"
        return {_name(file) for term in terms for (file,) in self._db.execute(query, [f'"{term}"'])}

    def within(self, files: Collection[str]) -> Ids:
        found = [self._ids("SELECT id FROM passages WHERE file = ?", [_key(file)]) for file in files]
        return np.concatenate([np.empty(0, np.int64), *found])

    def nearest(self, vector: Vectors, count: int, among: Ids | None = None) -> Ids:
        """Roughly the nearest passages, by the signs of their vectors. Some may have been removed since."""
        if len(self._signs) > 1.2 * self.size() + 20:
            self._signs, self._serial = Signs(), 0
        rows = self._db.execute("SELECT serial, id, signs FROM signs WHERE serial > ? ORDER BY serial", [self._serial])
        while batch := rows.fetchmany(8192):
            serials, numbers, signs = zip(*batch, strict=True)
            self._signs.extend(numbers, b"".join(signs))
            self._serial = serials[-1]
        return self._signs.nearest(vector, count, among)

    def pool(self, ids: Ids) -> Pool:
        query = f"""SELECT id, file, day, terms, vector, line, turn, speaker, text LIKE '%?'
            FROM passages LEFT JOIN vectors USING (id) WHERE id {_AMONG}"""
        rows = self._db.execute(query, [json.dumps(ids.tolist())]).fetchall()
        numbers, files, days, terms, *others = map(list, zip(*rows, strict=True) if rows else [()] * len(Pool._fields))
        return Pool(numbers, [*map(_name, files)], days, [line.split() for line in terms], *others)

    def passages(self, ids: list[int]) -> dict[int, Passage]:
        rows = self._db.execute(f"SELECT * FROM passages WHERE id {_AMONG}", [json.dumps(ids)])
        return {
            number: Passage(_name(file), tuple(json.loads(path)), line, raw or text, text, context, _date(day), turn)
            for number, file, path, line, raw, text, context, day, _, *talk, _ in rows
            for turn in [talk[0] and Turn(*talk)]
        }

    def _update(self, update: Update) -> bool:
        execute, file = self._db.execute, _key(update.file)
        held = execute("SELECT id, digest, shift FROM parts WHERE file = ?", [file]).fetchall()
        gone = {part: shift for part, digest, shift in held if digest not in update.shifts}
        lacking = update.shifts.keys() - {digest for _, digest, _ in held}
        for digest in (digest for digest in update.read if digest in lacking):
            shift = update.shifts[digest]
            part = execute("INSERT INTO parts VALUES (NULL, ?, ?, ?)", [file, digest, shift]).lastrowid
            near = [one for one, old in gone.items() if abs(old - shift) < NEAR_LINES]
            self._fill(file, part, update.read[digest], near)
        if lacking - update.read.keys():
            return False
        for part, digest, shift in held:
            if part in gone:
                execute("DELETE FROM passages WHERE part = ?", [part])
                execute("DELETE FROM parts WHERE id = ?", [part])
            elif moved := update.shifts[digest] - shift:
                execute("UPDATE passages SET line = line + ?1 WHERE part = ?2", [moved, part])
                execute("UPDATE passages SET turn = turn + ?1 WHERE part = ?2 AND turn", [moved, part])
                execute("UPDATE parts SET shift = shift + ? WHERE id = ?", [moved, part])
        execute("DELETE FROM notes WHERE file = ?", [file])
        if update.stamp:
            execute(
                "INSERT INTO notes SELECT ?1, ?2, ?3, count(*) FROM passages WHERE file = ?1", [file, *update.stamp]
            )
        return True

    def _fill(self, file: bytes, part: int | None, passages: list[Passage], replaced: list[int]) -> None:
        """Takes over the rows of the `replaced` parts that read the same."""
        old: dict[tuple[object, ...], list[int]] = {}
        query = f"SELECT id, text, context, prompt FROM passages WHERE part {_AMONG} ORDER BY id DESC"
        for number, *read in self._db.execute(query, [json.dumps(replaced)]) if replaced else ():
            old.setdefault(tuple(read), []).append(number)
        for one in passages:
            talk = one.turn or (None, None, None, None)
            number = same.pop() if (same := old.get((one.text, one.context, talk[-1]))) else None
            place = number, file, json.dumps(one.location), one.line, None if one.raw == one.text else one.raw
            terms = " ".join(terms_of(one.words))
            self._db.execute(_PUT, [*place, one.text, one.context, _ordinal(one.day), terms, *talk, part])

    def _prepare(self) -> None:
        for pragma in ("journal_mode = WAL", "synchronous = NORMAL", "secure_delete = FAST", "cache_size = -8000"):
            self._db.execute(f"PRAGMA {pragma}")
        if self._one("PRAGMA user_version") == 0:
            with transaction(self._db):
                if self._one("PRAGMA user_version") == 0:
                    for statement in (*TABLES, f"PRAGMA user_version = {FORMAT}"):
                        self._db.execute(statement)
        if self._one("PRAGMA user_version") != FORMAT:
            raise sqlite3.DatabaseError("the index was made by another version")
        if self._one("SELECT total(version) FROM reading") != (version := _reading_version()):
            with transaction(self._db):
                self._db.execute("UPDATE notes SET mtime = ?", [UNREAD])
                self._db.execute("UPDATE parts SET digest = NULL")
                self._db.execute("UPDATE reading SET version = ?", [version])

    def _one(self, query: str) -> int:
        return int(self._db.execute(query).fetchone()[0])

    def _ids(self, query: str, values: list[object]) -> NDArray[np.int64]:
        # One string is several times quicker to fetch than as many rows.
        (listed,) = self._db.execute(f"SELECT group_concat(id) FROM ({query})", values).fetchone()
        return np.fromstring(listed or "", dtype=np.int64, sep=",")


def delete_store(path: Path) -> None:
    for ending in ENDINGS:
        Path(f"{path}{ending}").unlink(missing_ok=True)


def _reading_version() -> int:
    """Changes with the word lists too, since passages and terms depend on them."""
    lists = ("terms.stop", "terms.forms", "terms.synonyms", "passages.idle_headings", "passages.idle_properties")
    return zlib.crc32(
        json.dumps([READING, entry("things.synonyms"), *(entry(f"recall/{key}") for key in lists)]).encode()
    )


def _key(file: str) -> bytes:
    """A file's name need not be valid UTF-8."""
    return file.encode(errors="surrogateescape")


def _name(key: bytes) -> str:
    return key.decode(errors="surrogateescape")


def _ordinal(day: date | None) -> int:
    return day.toordinal() if day else 0


def _date(ordinal: int) -> date | None:
    return date.fromordinal(ordinal) if ordinal else None
