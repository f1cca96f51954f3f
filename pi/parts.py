"""Picks among the named parts of `setup` and `doctor`."""

from collections.abc import Collection, Sequence

from notes_connector.core.errors import NotesError


def chosen(parts: Collection[str], only: Sequence[str] | None, skip: Sequence[str] | None) -> list[str]:
    """In their own order. Each option may list several, with commas."""
    wanted, unwanted = (
        {name.strip().lower() for one in given or () for name in one.split(",")} for given in (only, skip)
    )
    if unknown := (wanted | unwanted).difference(parts):
        raise NotesError(f'There is no part called "{min(unknown)}".', f"Choose among: {', '.join(parts)}.")
    return [name for name in parts if name not in unwanted and (name in wanted or not wanted)]
