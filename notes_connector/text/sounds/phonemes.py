"""An alphabet of one character a sound, and how far apart two strings of it are."""

from functools import cache, lru_cache
from math import dist

# Each vowel's place in the mouth, as (backness, openness). "@" is the weak vowel of "sofa".
VOWELS = {
    "i": (0.0, 0.0), "I": (0.15, 0.15), "e": (0.05, 0.35), "E": (0.15, 0.55), "a": (0.4, 0.9), "@": (0.5, 0.55),
    "A": (0.7, 0.9), "O": (0.95, 0.7), "o": (0.95, 0.4), "U": (0.8, 0.15), "u": (0.95, 0.0),
}  # fmt: skip
# Consonants that are mistaken for each other, and what that costs. T and D are the two "th", S "sh", Z "zh", C "ch",
# J "j" and N "ng".
CONFUSIONS = {
    0.3: ("sz", "SZ", "mn", "nN", "TD", "fT", "vD", "SC", "ZJ", "yi", "yI", "wu", "wU"),
    0.4: ("pb", "td", "kg", "fv", "CJ", "Tt", "Dd", "bv", "vw", "sS", "mN"),
    0.6: ("ptk", "bdg", "lrw", "pf", "sTf", "zZJ", "zD", "tC", "dJ", "Jy", "Jg", "ln", "hk", "hf", "bm", "dn", "wo"),
}
# What it costs to lose or gain a sound: the faint ones go unheard most often.
GAPS = dict.fromkeys(VOWELS, 0.7) | dict.fromkeys("@Ihyw", 0.45) | {"r": 0.6}
_FAMILIES = ("iIeEy", "a@AO", "oUuw", "pbfv", "tdTD", "kgh", "sz", "SZCJ", "mnN")
_BLUR = str.maketrans({sound: family[0] for family in _FAMILIES for sound in family})


def blur(sounds: str) -> str:
    """The sounds with near ones merged, for a rough comparison that is quick."""
    return sounds.translate(_BLUR)


@cache
def _swap(one: str, other: str) -> float:
    if one == other:
        return 0.0
    if one in VOWELS and other in VOWELS:
        return min(0.8, 0.05 + 0.65 * dist(VOWELS[one], VOWELS[other]))
    costs = (cost for cost, groups in CONFUSIONS.items() if any(one in group and other in group for group in groups))
    return min(costs, default=1.0 if (one in VOWELS) == (other in VOWELS) else 1.4)


@lru_cache(2048)
def similarity(one: str, other: str) -> float:
    """1 for the same sounds, 0 for nothing alike: an edit distance in which near sounds cost little."""
    if not one or not other:
        return 0.0
    gaps = [GAPS.get(sound, 1.0) for sound in other]
    row = [0.0]
    for gap in gaps:
        row.append(row[-1] + gap)
    for sound in one:
        lost = GAPS.get(sound, 1.0)
        above, row = row, [row[0] + lost]
        for index, rival in enumerate(other):
            row.append(min(above[index] + _swap(sound, rival), above[index + 1] + lost, row[index] + gaps[index]))
    return max(0.0, 1 - 2 * row[-1] / (len(one) + len(other)))
