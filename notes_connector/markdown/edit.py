"""The result of an edit."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Edit:
    text: str  # the whole note
    changed: bool  # False if the item was there already, or wasn't found
    location: tuple[str, ...] = ()  # the section's real path
    line: int = 0  # from 1; 0 if the item wasn't found
    item: str = ""  # as it reads in the note
    previous: str | None = None  # the value that a property had
    following: str | None = None  # the task that follows a repeating one, as written
