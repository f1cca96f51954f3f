"""Guesses sounds from letters, reading vowels as most of the world's names use them."""

import unicodedata

from notes_connector.core.regexes import regex

_LETTERS = {
    "sch": "S", "tch": "C", "igh": "AI", "eau": "o", "sh": "S", "sz": "S", "ch": "C", "cz": "C", "zh": "Z", "zs": "Z",
    "th": "T", "ph": "f", "kh": "k", "gh": "g", "dh": "d", "bh": "b", "wh": "w", "ck": "k", "qu": "kw", "ng": "Ng",
    "ee": "i", "ea": "i", "ie": "i", "oo": "u", "ou": "u", "ai": "e", "ay": "e", "ei": "e", "ey": "e", "ae": "e",
    "au": "O", "aw": "O", "oa": "o", "oj": "OI", "ah": "A", "ce": "sE", "ci": "si", "cy": "si",
    "ya": "yA", "ye": "yE", "yi": "yi", "yo": "yo", "yu": "yu",
    "a": "A", "e": "E", "y": "i", "c": "k", "j": "J", "q": "k", "x": "ks",
}  # fmt: skip
_GROUP = regex("|".join(sorted(_LETTERS, key=len, reverse=True)) + "|[^\\W\\d_]")
_UNACCENTED = str.maketrans({"ł": "w", "ø": "o", "đ": "d", "ı": "i", "æ": "ae", "œ": "oe", "þ": "th", "’": "'"})


def plain_letters(text: str) -> str:
    """Lower case, without accents."""
    decomposed = unicodedata.normalize("NFKD", text.casefold().translate(_UNACCENTED))
    return "".join(letter for letter in decomposed if not unicodedata.combining(letter))


def sound_out(word: str) -> str:
    return "".join(_LETTERS.get(group, group) for group in _GROUP.findall(plain_letters(word)))
