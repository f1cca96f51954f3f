"""Compares names as people mean them, and reads a person's name from a file's."""

import re
import unicodedata

from notes_connector.core.regexes import regex

_ACCENTS = regex("[\u0300-\u036f\ufe00-\ufe0f\u20e3]")
_ASCII_GAPS = regex("[^a-z0-9+#]+")
# Letters that have no decomposition, and marks that vanish inside a word.
_PLAIN = str.maketrans(
    {"ø": "o", "ł": "l", "đ": "d", "ð": "d", "þ": "th", "æ": "ae", "œ": "oe", "ı": "i", "&": " and "}
    | dict.fromkeys("'’‘ʼʻ`", "")
)
_HONORIFICS = frozenset({"dr", "mr", "mrs", "ms", "miss", "mx", "prof", "professor", "sir", "rev", "aunt", "uncle"})
_SUFFIXES = frozenset({"jr", "sr", "ii", "iii", "iv", "phd", "md", "esq"})
_REMARK = regex(r"\s*\([^()]*\)$|\s+[-–—]\s.*$")
_LABEL = regex(r"^(?:[\W_]+|\d{4,}[\W_]+|(?:person|people|contact)(?:\s+-\s+|[._]))+", re.IGNORECASE)


def fold(text: str) -> str:
    """Lower-case words without accents, emoji or punctuation, one space apart."""
    if text.isascii():
        return _ASCII_GAPS.sub(" ", text.lower().replace("'", "").replace("`", "").replace("&", " and ")).strip()
    bare = _ACCENTS.sub("", unicodedata.normalize("NFKD", text).casefold()).translate(_PLAIN)
    kept = "".join(c if c in "+#" or unicodedata.category(c)[0] in "LNM" else " " for c in bare)
    return unicodedata.normalize("NFC", " ".join(kept.split()))


def twin_key(path: str) -> str:
    """Equal for paths that Windows, macOS or Android would take for one file."""
    return path.lower() if path.isascii() else unicodedata.normalize("NFC", path.casefold())


def title_of(file: str) -> str:
    name = file.rpartition("/")[2]
    return unicodedata.normalize("NFC", name[:-3] if name.lower().endswith(".md") else name)


def folder_of(file: str) -> str:
    return file.rpartition("/")[0]


def join(folder: str, name: str) -> str:
    return f"{folder}/{name}" if folder else name


def natural_name(title: str) -> str:
    """`@Tom Baker`, `Baker, Tom` and `tom-baker` are all Tom Baker. A remark such as `(work)` stays."""
    name = _LABEL.sub("", title).strip() or title
    if name.islower() and " " not in name:
        name = re.sub(r"[-_.]+", " ", name).title()
    name = name.replace("_", " ")
    bare = without_remark(name)
    last, comma, first = bare.partition(",")
    if comma and first.strip() and "," not in first and fold(first) not in _SUFFIXES:
        return f"{first.strip()} {last.strip()}{name[len(bare) :]}"
    return name


def without_remark(name: str) -> str:
    return _REMARK.sub("", name) or name


def first_name(name: str) -> str:
    words = without_remark(name).split() or [name]
    return next((word for word in words if fold(word) not in _HONORIFICS), words[0]).rstrip(",")


def without_honorific(name: str) -> str:
    first, _, rest = name.partition(" ")
    return rest if rest and fold(first) in _HONORIFICS else name
