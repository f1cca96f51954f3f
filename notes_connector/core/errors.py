"""Errors that a user can act on: each gives the cause and the remedy."""

import errno


class NotesError(Exception):
    """Something is wrong that the user can mend. `str()` is one line: the cause, then the remedy."""

    def __init__(self, cause: str, remedy: str = "") -> None:
        super().__init__(" ".join(f"{cause} {remedy}".split()))
        self.cause = cause
        self.remedy = remedy


class Unplaceable(NotesError):
    """This note can't safely take this edit, so the fact belongs in the inbox."""


class Unavailable(NotesError):
    """The vault, disk or model is away for now, so the command stays in the journal for another try."""


class ServiceDown(Unavailable):
    """An outside service failed. Unlike an absent vault, that holds up no later command."""


def unwritable(error: OSError, path: object) -> Unavailable:
    is_full = error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
    remedy = (
        "Free some space on that disk" if is_full else "Check that its disk is mounted and that you may write there"
    )
    return Unavailable(f"Can't write {path}: {error.strerror or error}.", f"{remedy}, then try again.")
