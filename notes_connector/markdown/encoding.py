"""Bytes to text and back without changing one of them. A byte order mark stays in the text."""

import codecs
import re

from notes_connector.core.errors import Unplaceable
from notes_connector.markdown.size_limit import check_size

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32-le"),  # before UTF-16, whose mark it begins with
    (codecs.BOM_UTF32_BE, "utf-32-be"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
    (codecs.BOM_UTF8, "utf-8"),
)
# Western text has its accents singly or in pairs. Longer runs are another alphabet, and a UTF-8 pair is damaged UTF-8.
_NOT_WESTERN = re.compile(
    rb"[\x80-\xff]{4}|[\x80-\x9f][\xa1-\xff][\x80-\xff]|[\xc0-\xff]{3}|[\xc2\xc3][\x80-\xbf]|\xe2[\x80-\xbf]{2}|\x00"
)
_REMEDY = "Save it as UTF-8."


def decode_note(content: bytes) -> tuple[str, str]:
    """The text of a note, and the codec that gives the same bytes back."""
    check_size(len(content))
    codec = next((codec for mark, codec in _MARKS if content.startswith(mark)), None) or _unmarked_utf16(content)
    for attempt in (codec,) if codec else ("utf-8", "cp1252"):
        if attempt == "cp1252" and _NOT_WESTERN.search(content):
            break
        try:
            return content.decode(attempt), attempt
        except UnicodeDecodeError:
            continue
    raise Unplaceable("The note is in an encoding that I can't be sure of.", _REMEDY)


def encode_note(text: str, codec: str) -> bytes:
    try:
        return text.encode(codec)
    except UnicodeEncodeError:
        raise Unplaceable(f"The note is saved as {codec}, which can't hold those characters.", _REMEDY) from None


def _unmarked_utf16(content: bytes) -> str | None:
    sample = content[:4096]
    even, odd = sample[::2].count(0), sample[1::2].count(0)
    if max(even, odd) * 4 > len(sample) and min(even, odd) * 8 < max(even, odd):
        return "utf-16-le" if odd > even else "utf-16-be"
    return None
