"""Keeps the index in step with the vault: words first, then vectors, in steps short enough for a question to cut in."""

import logging
import sqlite3
import threading
import time
from collections.abc import Callable, Collection, Mapping
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import TypeVar

from notes_connector.core.encoder import CORES, shared_encoder
from notes_connector.core.errors import NotesError, Unavailable
from notes_connector.core.services import Health
from notes_connector.markdown.outline import parse
from notes_connector.recall.index.note_parts import Part, parts_of
from notes_connector.recall.index.passage_store import Store, Update, delete_store
from notes_connector.recall.index.passages import Passage, passages_of
from notes_connector.recall.index.signs import Ids
from notes_connector.recall.index.skim import skim
from notes_connector.vault.notes import Note, read_text
from notes_connector.vault.stamps import Stamp
from notes_connector.vault.vault import Vault

log = logging.getLogger(__name__)
T = TypeVar("T")

NOTES_A_STEP = 25
PASSAGES_A_STEP = 128
PASSAGES_A_WRITE = 1000  # Python seldom gives back the memory of a peak, so long notes are not held together
POLL_SECONDS = 1.0
MOST_SETTLING_POLLS = 60
CLOSE_SECONDS = 10.0
# A question first finishes a backlog as small as this, however long that takes on this machine.
SMALL_NOTES = 300
SMALL_PASSAGES = 800
WORK_SECONDS = 4.0  # on a larger backlog, when no background indexer is at it
_DAMAGE = (sqlite3.DatabaseError, OSError, ValueError, TypeError, AttributeError)  # the last three from garbled rows


@dataclass(frozen=True)
class Progress:
    notes: int
    notes_left: int
    passages: int
    passages_left: int  # searchable by their words, but not yet by meaning

    @property
    def complete(self) -> bool:
        return not (self.notes_left or self.passages_left)

    def __str__(self) -> str:
        if self.notes_left:
            return f"{self.notes - self.notes_left:,} of {self.notes:,} notes read"
        if self.passages_left:
            return f"all notes read, {100 - -(-100 * self.passages_left // self.passages)}% searchable by meaning"
        return f"{self.passages:,} passage{'s' * (self.passages != 1)} in {self.notes:,} note{'s' * (self.notes != 1)}"


class Indexer:
    """A Service. Several processes may work on one index."""

    name = "index"

    def __init__(self, vault: Vault, path: Path, date_order: str = "dmy", beside: Callable[[], bool] = bool) -> None:
        """`beside` does a little of another cache's work, and says whether there was any."""
        self._beside = beside
        self._vault = vault
        self._path: Path | None = path
        self._date_order = date_order
        self._lock = threading.RLock()
        self._store: Store | None = None
        self._generation = 0
        self._stamps: Mapping[str, Stamp] = {}
        self._stale: dict[str, None] = {}  # the most urgent last
        self._begun: dict[str, tuple[Stamp | None, dict[bytes, Part]]] = {}  # big notes, which take many steps
        self._in_background = threading.Lock()
        self._closing = threading.Event()
        self._trouble = ""

    def run(self, stop: threading.Event) -> None:
        with self._in_background:
            while not (stop.is_set() or self._closing.is_set()):
                try:
                    self._let_vault_settle(stop)
                    is_busy, self._trouble = self._work_a_while(stop), ""
                except NotesError as error:  # the vault or the encoder is away, or another process has the index
                    is_busy, self._trouble = False, str(error)
                if not is_busy:
                    self._closing.wait(POLL_SECONDS)

    def health(self) -> Health:
        try:
            progress = self.progress()
        except NotesError as error:
            return Health(False, str(error))
        detail = str(progress) if progress.complete else f"Indexing: {progress}"
        return Health(not self._trouble, self._trouble or detail)

    def progress(self) -> Progress:
        def measure(store: Store) -> Progress:
            left = len(self._stale)
            return Progress(max(len(self._stamps), left), left, store.size(), store.count_waiting())

        return self.use(measure)

    def step(self) -> bool:
        """Do a little of what is left. False if there was nothing."""
        return self.use(self._read_notes) or self._embed(lambda store: store.waiting(PASSAGES_A_STEP))

    def work(self) -> bool:
        """A step for when no question waits. The other cache comes after the words and before the vectors."""
        return self.use(self._read_notes) or self._beside() or self.step()

    def catch_up(self, named: Collection[str] = (), words: Collection[str] = ()) -> None:
        """The work that is worth doing before a question: first the notes that it names, or that hold its words."""
        if self.progress().notes_left > SMALL_NOTES:
            latest = self.use(lambda _: [*reversed(self._stale)])
            urgent = {*named, *latest[:NOTES_A_STEP], *skim(self._vault.root, latest, words)}
            self.use(lambda store: self._read_notes(store, urgent))
        deadline = time.monotonic() + (0 if self._in_background.locked() else WORK_SECONDS)
        while left := self.progress().notes_left:
            if time.monotonic() >= deadline and not len(self._begun) < left <= SMALL_NOTES:
                break
            self.step()
        for _ in range(SMALL_PASSAGES // PASSAGES_A_STEP if named else 0):
            if not self._embed(lambda store: store.waiting(PASSAGES_A_STEP, store.within(named))):
                break
        while not (progress := self.progress()).complete:
            is_large = progress.notes_left or progress.passages_left > SMALL_PASSAGES
            if (is_large and time.monotonic() >= deadline) or not self.step():
                break

    def embed(self, ids: Ids) -> bool:
        """Give these passages their vectors now. False if they had them."""
        return self._embed(lambda store: store.waiting(len(ids), ids))

    def is_current(self, file: str) -> bool:
        """Whether the index holds this note as the vault last saw it."""
        return self.use(lambda _: file not in self._stale)

    def use(self, work: Callable[[Store], T]) -> T:
        """Run `work` on the store, alone. An index that has gone, or proves to be damaged, is started afresh."""
        with self._lock:
            for _ in range(2):
                try:
                    return work(self._current())
                except _DAMAGE as error:
                    self._recover(error)
            return work(self._current())

    def reset(self) -> None:
        """Throw the index away."""
        with self._lock:
            self._detach()
            if self._path:
                delete_store(self._path)

    def close(self) -> None:
        """Waits for the background step, since a process that exits in the middle of an ONNX call may abort."""
        self._closing.set()
        if self._in_background.acquire(timeout=CLOSE_SECONDS):
            self._in_background.release()
        with self._lock:
            self._detach()

    def _let_vault_settle(self, stop: threading.Event) -> None:
        """A burst of edits is indexed once, afterwards. A question meanwhile catches up by itself."""
        seen = self._generation
        for _ in range(MOST_SETTLING_POLLS):
            self._vault.refresh()
            if not seen or seen == self._vault.generation or stop.is_set():
                return
            seen = self._vault.generation
            if self._closing.wait(POLL_SECONDS):
                return

    def _work_a_while(self, stop: threading.Event) -> bool:
        deadline = time.monotonic() + POLL_SECONDS
        # Each pause lets a waiting question take the lock.
        while (is_busy := self.work()) and time.monotonic() < deadline and not stop.wait(0.002):
            pass
        return is_busy

    def _detach(self) -> None:
        if self._store:
            self._store.close()
        self._store, self._generation = None, 0

    def _recover(self, error: Exception) -> None:
        code = getattr(error, "sqlite_errorcode", 0) & 0xFF
        if code in (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED):
            raise NotesError("Another program is holding the search index.", "Try again in a moment.") from error
        unwritable = isinstance(error, OSError) or code == sqlite3.SQLITE_FULL
        unwritable |= self._store is None and code in (sqlite3.SQLITE_CANTOPEN, sqlite3.SQLITE_READONLY)
        try:
            self.reset()
        except OSError:
            unwritable = True
        if unwritable and self._path:
            log.warning("Can't write to %s, so the search index is kept in memory. Check its disk.", self._path.parent)
            self._path = None

    def _current(self) -> Store:
        """The open store, with `_stale` naming every note that it lacks or holds an old copy of."""
        if self._closing.is_set():
            raise Unavailable("The search index has been closed.", "Start In My Notes again.")
        if self._store and self._store.is_detached():
            self._detach()
        if self._store is None:
            self._store = Store(self._path)
        generation = self._vault.generation
        if generation != self._generation or not generation:
            changed = self._vault.changed_since(self._generation)
            self._stamps = now = self._vault.stamps()
            if changed is None:
                held = self._store.stamps()
                differing = [file for file in now.keys() | held.keys() if now.get(file) != held.get(file)]
                self._stale = dict.fromkeys(sorted(differing, key=lambda file: now.get(file, (0, 0))))
            for file in changed or ():
                self._begun.pop(file, None)
                self._stale.pop(file, None)
                self._stale[file] = None
            self._generation = generation
        return self._store

    def _read_notes(self, store: Store, only: Collection[str] | None = None) -> bool:
        wanted = islice(reversed(self._stale), NOTES_A_STEP) if only is None else only
        files = [file for file in wanted if file in self._stale]
        batch, count = [], 0
        for file in files:
            batch.append(update := self._read(store, file))
            count += sum(map(len, update.read.values()))
            if file == files[-1] or count >= PASSAGES_A_WRITE:
                for whole in store.put(batch):
                    del self._stale[whole]
                    self._begun.pop(whole, None)
                batch, count = [], 0
        if unfinished := [file for file in files if file in self._stale]:  # they let the others go first
            self._stale = dict.fromkeys(unfinished) | self._stale
        return bool(files)

    def _read(self, store: Store, file: str) -> Update:
        """A step's worth of the parts that have changed. The vault's cache of parsed notes would only be flushed."""
        stamp = self._stamps.get(file)
        begun_at, parts = self._begun.pop(file, (None, {}))
        if stamp != begun_at:
            text, parts = read_text(self._vault.root / file) if stamp else None, {}
            with suppress(NotesError):
                parts = parts_of(text) if text else {}
        held, day = store.digests(file), self._vault.periods.day_of(file)
        read: dict[bytes, list[Passage]] = {}
        for digest, part in parts.items():
            if sum(map(len, read.values())) >= PASSAGES_A_WRITE:
                self._begun[file] = stamp, parts
                break
            if stamp and digest not in held:
                read[digest] = []
                with suppress(NotesError):
                    note = Note(file, part.text, parse(part.text), stamp)
                    read[digest] = list(passages_of(note, self._date_order, day, part.shift))
        return Update(file, stamp, {digest: part.shift for digest, part in parts.items()}, read)

    def _embed(self, choose: Callable[[Store], dict[int, Passage]]) -> bool:
        source, passages = self.use(lambda store: (store, choose(store)))
        if passages:
            threads = max(CORES - self._in_background.locked(), 1)  # in the background, a core is left for commands
            view = self._vault.public
            gists = [one.gist(of_a_person=bool(view.person_at(one.file))) for one in passages.values()]
            vectors = dict(zip(passages, shared_encoder().in_bulk(gists, threads), strict=True))
            # A store that was started afresh meanwhile gives these numbers to other passages.
            self.use(lambda store: store.put_vectors(vectors) if store is source else None)
        return bool(passages)
