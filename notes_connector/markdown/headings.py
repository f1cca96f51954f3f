"""When two headings are the same, and the headings whose meaning the editor knows."""

import unicodedata

from notes_connector.core.regexes import regex
from notes_connector.core.text_cache import text_cache
from notes_connector.markdown.inline import plain

DETAILS = "Important Details"
PRIVATE = "Private"
BOTH_SIDES = "likes and dislikes"
OPPOSITES = {"likes": "dislikes", "dislikes": "likes"}
PERSON_HEADINGS = frozenset({BOTH_SIDES, *OPPOSITES, "important details", "gift ideas"})
# Best first.
CATCH_ALLS = ("important details", "details", "notes", "facts", "about", "general", "misc", "miscellaneous", "other")

_DECORATION = frozenset("*_`~[]\\\u200d\ufe0e\ufe0f\u20e3\u2139\u203c\u2049\u2194\u2934\u2935\u25fb\u25fc\u25fd\u25fe")
_KEYCAP = regex("[0-9#*]\ufe0f?\u20e3")
_IMAGE = regex(r"!\[[^\[\]]*\](?:\([^()]*\)|\[[^\[\]]*\])")
_LINK_REFERENCE = regex(r"(?<=\])\[[^\[\]]*\]")
_EMOJI_CATEGORIES = frozenset({"So", "Sk", "Cf", "Cn", "Co"})
_PLAIN = regex(r"[A-Za-z0-9]+(?:[ ,./-]{1,2}(?<!  )[A-Za-z0-9]+)*")
_NUMBERING = regex(r"^(?:\d[\d.]*[.):]? ?[-–—]? ?|(?:[ivx]+|[a-z])[.)] )")
_LABEL_BREAK = regex(r"[#(){}/|,;:!]| [-–—+] | and |[.]$")
_PRIVATE_LABEL = regex(
    r"(?:my |very |strictly )?(?:private|confidential|secrets?)"
    r"(?: (?:notes?|stuff|things|info|information|details"
    r"|thoughts|life|matters|section|only|items|facts|tasks|diary|journal))?"
)


@text_cache(2048)
def heading_key(heading: str) -> str:
    """Equal for headings that differ only in case, markup, emoji, a trailing colon or how accents are composed."""
    if _PLAIN.fullmatch(heading):
        return heading.lower()
    read = plain(_IMAGE.sub("", heading)) or plain(heading)
    text = unicodedata.normalize("NFC", read).casefold().replace("’", "'")
    bare = _LINK_REFERENCE.sub("", _KEYCAP.sub("", text))
    kept = "".join(c for c in bare if c not in _DECORATION and unicodedata.category(c) not in _EMOJI_CATEGORIES)
    words = ["and" if word == "&" else word for word in kept.split()]
    return " ".join(words).rstrip(":： ") or text.replace("\ufe0f", "")


@text_cache(2048)
def heading_labels(heading: str) -> tuple[str, ...]:
    """The heading's key without its number, and then each part of it: `3. Health (2024) #medical` is also `health`."""
    key = heading_key(heading)
    whole = _NUMBERING.sub("", key) or key
    return (whole, *filter(None, map(str.strip, _LABEL_BREAK.split(whole))))


@text_cache(2048)
def is_private_heading(heading: str) -> bool:
    """Private in every vault, with no setting. `Private lessons` isn't."""
    return any(map(_PRIVATE_LABEL.fullmatch, heading_labels(heading)))
