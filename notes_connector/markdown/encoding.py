"""A note is read as Obsidian reads it, as UTF-8. A byte order mark stays in the text."""

import codecs
from collections import Counter

from notes_connector.core.errors import Unplaceable
from notes_connector.core.regexes import regex
from notes_connector.markdown.size_limit import check_size

_STRAY_BYTE = regex("[\udc80-\udcff]")
_NOT_ASCII = regex("[^\0-\x7f]")
_REMEDY = "Save it as UTF-8."


def decode_note(content: bytes, *, exact: bool = False) -> str:
    """A byte that isn't UTF-8 reads as U+FFFD, or if `exact` as a character that `encode_note` turns back into it."""
    check_size(len(content))
    text = content.decode("utf-8", "surrogateescape" if exact else "replace")
    if content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)) or "\0" in text[:4]:
        raise Unplaceable("The note isn't UTF-8 text; it may be UTF-16.", _REMEDY)
    return text


def encode_note(text: str) -> bytes:
    return text.encode("utf-8", "surrogateescape")


def check_unmixed(before: str, after: str) -> None:
    """Plain ASCII fits the older encodings too. Anything else would leave a note that no encoding can read whole."""
    if _STRAY_BYTE.search(after) and Counter(_NOT_ASCII.findall(after)) - Counter(_NOT_ASCII.findall(before)):
        raise Unplaceable("The note isn't saved as UTF-8, so those letters would mix two encodings in it.", _REMEDY)
