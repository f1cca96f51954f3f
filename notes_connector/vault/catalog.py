"""A card for every note, remembered between runs in a file that may be deleted."""

import json
import logging
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path

from notes_connector.core.files import write_private
from notes_connector.vault.note_cards import BLANK, Card, CardReader
from notes_connector.vault.notes import read_text
from notes_connector.vault.stamps import Signature, is_settled

log = logging.getLogger(__name__)

FORMAT = 3  # raise it when the same note would get another card
READS_WORTH_SAVING = 32
_UNREADABLE = Card(private=True)


class Catalog:
    def __init__(self, root: Path, cache: Path, person_tags: tuple[str, ...]) -> None:
        self.cards: dict[str, Card] = {}
        self.reader = CardReader(person_tags)
        self._root = root
        self._file = cache / "catalog.json"
        self._header = [FORMAT, *person_tags]
        self._unsettled: set[str] = set()
        self._unsaved_reads = 0

    def update(self, files: Iterable[str], listed: Mapping[str, Signature]) -> dict[str, Card | None]:
        """Look at these files again. Gives the former card of each whose card came, went or changed."""
        saved = {} if self.cards else self._load()
        former = {}
        for file in files:
            old = self.cards.pop(file, None)
            self._unsettled.discard(file)
            if seen := listed.get(file):
                known = saved.get(file)
                self.cards[file] = known[1] if known and known[0] == seen else self._read_listed(file, seen)
            if self.cards.get(file) != old:
                former[file] = old
        if self._unsaved_reads >= max(READS_WORTH_SAVING, len(listed) // 100):
            self._save(listed)
        return former

    def read(self, file: str) -> Card:
        text = read_text(self._root / file)
        try:
            return _UNREADABLE if text is None else self.reader.read(text)
        except Exception:  # one strange note must not close the whole vault
            log.debug("Can't make out %s", file, exc_info=True)
            return _UNREADABLE

    def _read_listed(self, file: str, seen: Signature) -> Card:
        self._unsaved_reads += 1
        if not is_settled(seen):
            self._unsettled.add(file)
        return self.read(file)

    def _load(self) -> dict[str, tuple[Signature, Card]]:
        try:
            header, rows = json.loads(self._file.read_bytes())
            return {
                file: ((modified, size, changed), Card(tuple(card[0]), *card[1:]) if card else BLANK)
                for file, modified, size, changed, card in (rows if header == self._header else ())
            }
        except (OSError, ValueError, TypeError, LookupError):
            return {}

    def _save(self, listed: Mapping[str, Signature]) -> None:
        self._unsaved_reads = 0
        rows = [
            (file, *listed[file], () if card is BLANK else card)
            for file, card in self.cards.items()
            if file not in self._unsettled and card is not _UNREADABLE
        ]
        with suppress(OSError):  # without it the next start is only slower
            write_private(self._file, json.dumps([self._header, rows], separators=(",", ":")).encode())
