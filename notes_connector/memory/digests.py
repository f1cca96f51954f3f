"""The words of each note's properties, tags and checkboxes, so that a question opens only the notes that may fit."""

import json
import threading
from collections.abc import Iterable
from contextlib import suppress
from typing import NamedTuple
from weakref import WeakKeyDictionary

from notes_connector.core.files import write_private
from notes_connector.core.regexes import regex
from notes_connector.markdown.lines import top_of
from notes_connector.text.names import fold
from notes_connector.text.words import singular
from notes_connector.vault.notes import read_text
from notes_connector.vault.stamps import Stamp
from notes_connector.vault.vault import Vault
from notes_connector.vault.workspace import Workspace

FORMAT = 1  # raise it when the same note would get another digest
READS_WORTH_SAVING = 32
MOST_CHARACTERS = 200_000  # of each kind of line in one note
_FIELD_OR_TAG = regex(r"(?<![^\s(\[])#[\w/-]+|[\w ]{0,40}::[^\n]{0,200}")
_BOX = regex(r"[-*+.)][ \t]+\[(.)\] ([^\n]{0,300})")


class Digest(NamedTuple):
    """Each text is words in the singular, between spaces. It may hold too many, never too few."""

    stamp: Stamp
    labels: str = ""
    unticked: str = ""
    ticked: str = ""


class _Table:
    def __init__(self) -> None:
        self.lock = threading.Lock()
        self.digests: dict[str, Digest] = {}
        self.generation = 0


_tables: WeakKeyDictionary[Vault, _Table] = WeakKeyDictionary()


def digests(workspace: Workspace) -> dict[str, Digest]:
    """Of every note, private ones too: what is told must be read through a view."""
    vault = workspace.vault
    table = _tables.setdefault(vault, _Table())
    with table.lock:
        generation = vault.generation
        if generation and generation == table.generation:
            return table.digests
        saved = workspace.home.cache_folder(vault.root) / "digests.json"
        known, changed = table.digests, vault.changed_since(table.generation) or ()
        if not known:
            with suppress(OSError, ValueError, TypeError, KeyError):
                stored = json.loads(saved.read_bytes())[str(FORMAT)]
                known = {file: Digest(tuple(stamp), *texts) for file, (stamp, *texts) in dict(stored).items()}
        stamps = vault.stamps()
        stale = {
            file for file, stamp in stamps.items() if file in changed or file not in known or known[file].stamp != stamp
        }
        table.digests = {
            file: _digest(read_text(vault.root / file) or "", stamp) if file in stale else known[file]
            for file, stamp in stamps.items()
        }
        table.generation = generation
        if len(stale) >= READS_WORTH_SAVING:
            with suppress(OSError):
                write_private(saved, json.dumps({FORMAT: table.digests}).encode())
        return table.digests


def holds(text: str, words: Iterable[str]) -> bool:
    """Whether a digest's text has any of these words."""
    return any(f" {singular(word)} " in text for word in words)


def _digest(text: str, stamp: Stamp) -> Digest:
    top = top_of(text)
    labels = [top, *(_FIELD_OR_TAG.findall("\n".join(_lines_with(text, "::", "#"))))]
    boxes = _BOX.findall(text) if "] " in text else []
    unticked, ticked = ([words for box, words in boxes if (box in "xX-") == done] for done in (False, True))
    return Digest(stamp, _words(labels), _words(unticked), _words(ticked))


def _lines_with(text: str, *marks: str) -> list[str]:
    return (
        [line for line in text.split("\n") if any(mark in line for mark in marks)]
        if any(m in text for m in marks)
        else []
    )


def _words(lines: list[str]) -> str:
    words = set(fold(" ".join(lines)[-MOST_CHARACTERS:].replace("#", " ")).split())
    return f" {' '.join({singular(word) for word in words if not word.isdecimal()})} " if words else ""
