"""The largest note that is read or edited."""

from notes_connector.core.errors import Unplaceable

MAX_NOTE_BYTES = 5_500_000  # 5 MB by either reckoning, with room to take more bullets
MAX_NESTING = 40


def check_size(size: int) -> None:
    if size > MAX_NOTE_BYTES:
        raise Unplaceable("The note is larger than 5 MB.", "Split it into smaller notes.")


def check_nesting(depth: int, line: int) -> None:
    if depth > MAX_NESTING:
        raise Unplaceable(f"Line {line} of the note is nested more than {MAX_NESTING} levels deep.", "Flatten it.")
