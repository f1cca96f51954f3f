"""A small record of one edit, which can reverse it: exactly if the note is untouched, else wherever it now is."""

import hashlib
import json
from dataclasses import asdict, dataclass
from typing import Any, Self

from notes_connector.markdown.changes import Change, describe, differences
from notes_connector.markdown.lines import split_lines, without_common_ends
from notes_connector.markdown.reversal import undo_changes


@dataclass(frozen=True)
class Patch:
    before: str  # hashes of the whole note
    after: str
    splices: tuple[tuple[int, int, str], ...]  # lines of the edited note, from and to, and what stood there
    changes: tuple[Change, ...]

    def to_json(self) -> dict[str, Any]:
        stored = {
            "before": self.before,
            "after": self.after,
            "splices": [list(splice) for splice in self.splices],
            "changes": [asdict(change) for change in self.changes],
        }
        # A byte that isn't UTF-8 is held as a lone surrogate, which the journal can store only as an escape.
        escaped = json.dumps(stored)
        return {"escaped": escaped} if "\\udc" in escaped else stored

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> Self:
        stored = json.loads(stored["escaped"]) if "escaped" in stored else stored
        splices = tuple((start, end, old) for start, end, old in stored["splices"])
        return cls(stored["before"], stored["after"], splices, tuple(Change(**c) for c in stored["changes"]))


def record(before: str, after: str) -> Patch:
    above, old, new = without_common_ends(before, after)
    runs = differences(split_lines(old), split_lines(new))
    splices = tuple((above + start, above + end, "".join(gone)) for start, end, gone in runs)
    return Patch(_hash(before), _hash(after), splices, describe(before, after))


def revert(patch: Patch, current: str) -> str | None:
    """The note without that one change, or None if the change is no longer there to take back."""
    fingerprint = _hash(current)
    if fingerprint != patch.after:
        return None if fingerprint == patch.before else undo_changes(patch.changes, current)
    lines = split_lines(current)
    for start, end, old in reversed(patch.splices):
        lines[start:end] = [old]
    return "".join(lines)


def only_adds(patch: Patch) -> bool:
    """Filling an empty bullet counts as adding."""
    return not any(old.strip("-*+[] \t\r\n") for _, _, old in patch.splices)


def is_applied(patch: Patch, current: str) -> bool:
    return revert(patch, current) is not None


def _hash(text: str) -> str:
    return hashlib.blake2b(text.encode(errors="surrogatepass"), digest_size=16).hexdigest()
