"""The parser's reading of every line that it has read, kept by a hash of the line. It holds none of their words."""

import hashlib
import json
import sqlite3
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from itertools import islice
from pathlib import Path

from notes_connector.core.assets import MODELS
from notes_connector.core.sqlite import transaction
from notes_connector.memory.caches import Cache, version_of
from notes_connector.parse.clauses import Clause, Span
from notes_connector.parse.labels import Attribute, Change, Intent, Role

FILE = "lines.sqlite3"
_TABLES = {"lines": "CREATE TABLE lines (hash INTEGER PRIMARY KEY, clauses TEXT NOT NULL)"}


class ParsedLines:
    def __init__(self, folder: Path | None) -> None:
        self._cache = Cache(folder and folder / FILE, _TABLES, version_of(MODELS.glob("*.onnx")))

    def read(self, texts: Iterable[str], is_wanted: Callable[[str], bool], most: int) -> dict[str, Sequence[Clause]]:
        """Those that were read before, and up to `most` more that are wanted, in the order given."""
        hashes = {_hash(text): text for text in texts}

        def known(connection: sqlite3.Connection) -> dict[str, Sequence[Clause]]:
            query = "SELECT hash, clauses FROM lines WHERE hash IN (SELECT value FROM json_each(?))"
            rows = connection.execute(query, (json.dumps(list(hashes)),))
            return {hashes[key]: _clauses(hashes[key], stored) for key, stored in rows}

        found = self._cache.use(known) if hashes else {}
        return found | self.parse(
            islice((text for text in hashes.values() if text not in found and is_wanted(text)), most)
        )

    def unread(self, texts: Sequence[str], is_wanted: Callable[[str], bool]) -> list[str]:
        query = "SELECT key FROM json_each(?) WHERE value NOT IN (SELECT hash FROM lines)"
        hashes = json.dumps(list(map(_hash, texts)))
        rows = self._cache.use(lambda connection: connection.execute(query, (hashes,)).fetchall())
        return [texts[at] for (at,) in rows if is_wanted(texts[at])]

    def parse(self, texts: Iterable[str]) -> dict[str, Sequence[Clause]]:
        def keep(connection: sqlite3.Connection) -> None:
            with transaction(connection):
                rows = ((_hash(text), _stored(clauses)) for text, clauses in fresh.items())
                connection.executemany("INSERT OR REPLACE INTO lines VALUES (?, ?)", rows)

        if not (unread := list(texts)):
            return {}
        from notes_connector.parse.parser import parse

        fresh: dict[str, Sequence[Clause]] = {text: parse(text) for text in unread}
        self._cache.use(keep)
        return fresh


@lru_cache(maxsize=2)
def parsed_lines(folder: Path | None) -> ParsedLines:
    return ParsedLines(folder)


def _hash(text: str) -> int:
    return int.from_bytes(hashlib.blake2b(text.encode(errors="surrogatepass"), digest_size=8).digest(), signed=True)


def _stored(clauses: Sequence[Clause]) -> str:
    rows = [
        (
            (one.start, one.end, one.intent, one.attribute, one.change, one.mine),
            [round(chance, 3) for chance in (one.confidence, one.attribute_confidence, one.change_confidence)],
            [(span.role, span.start, span.end) for span in one.spans],
        )
        for one in clauses
    ]
    return json.dumps(rows, separators=(",", ":"))


def _clauses(text: str, stored: str) -> tuple[Clause, ...]:
    found = []
    for (start, end, intent, attribute, change, mine), chances, marked in json.loads(stored):
        spans = tuple(Span(Role(role), first, last, text[first:last]) for role, first, last in marked)
        found.append(
            Clause(text, start, end, Intent(intent), Attribute(attribute), Change(change), spans, mine, *chances)
        )
    return tuple(found)
