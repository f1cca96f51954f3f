"""Which way a present or a loan went. The parser finds the dealing; its pronouns say the way more surely."""

import re
from collections.abc import Collection

from notes_connector.core.regexes import regex
from notes_connector.parse.labels import Attribute, Change
from notes_connector.text.things import is_negated
from notes_connector.text.words import words_of

_GIVING = r"(?:gave|given?|got|get|bought|buy|sent|send|brought|made|knitted|gifted)"
_LENDING = r"(?:lent|lend|loaned|loan|spotted)"
_WAYS = [
    (attribute, regex(rf"\b(?:{pattern})\b"))
    for attribute, pattern in (
        (Attribute.LENT, r"(?:am i|are we|i am|im) owed"),
        (Attribute.BORROWED, rf"(?:i|we)(?: \w+)? (?:owed?|borrow(?:ed)?)|^(?:still )?owe|{_LENDING} (?:me|us)"),
        (Attribute.BORROWED, r"(?:covered|paid for) (?:me|my)"),
        (Attribute.LENT, rf"owe[sd]? (?:me|us)|owes|(?:borrowed|has|have|got) (?:my|our)|{_LENDING}"),
        (Attribute.LENT, r"of mine|(?:from|off|off of) (?:me|us)"),
        (Attribute.BORROWED, r"borrowed (?:his|her|their)|borrowed [a-z]+s \w+|borrowed .*(?:from|off)"),
        (Attribute.LENT, r"borrowed"),
        (Attribute.GOT, rf"{_GIVING} (?:me|us)|(?:i|we) (?:got|get|received?) .*from|^got an? .*from|received"),
        (Attribute.GAVE, rf"(?:i|we|ive)(?: \w+)? {_GIVING}|^{_GIVING}"),
    )
]
_OWING = regex(
    r"\b(?:owes?|lent|loaned|borrowed|repaid|(?:are|were|all) (?:square|quits|even(?: now)?$))\b"
    r"|\b(?:paid|gave)\b.*\bback\b"
)
_TO_ANOTHER = regex(r"\bowes (?!me|us|\d)(?!.*\b(?:me|us)\b)(\w+)")
_REPAID = regex(
    r"\b(?:repaid|returned|settled|square|quits|(?:are|were|all|it) even"
    r"|paid (?:off|up|(?!for )\w+ (?:another )?\d+|me|us|him|her|them))\b"
    r"|\b(?:paid|gave|got|brought|sent|given)\b.*\bback\b"
)
_FORGIVEN = regex(
    r"\b(?:to forget(?: about)?|wrote off|written off|let \w+ off|forgave|forgiven) (?:\w+ )?(?:\d+$|money|debt|loan)"
)
_STILL_DUE = regex(r"\b(?:owes?|lent|loaned|borrowed|will|hell|shell|ill|going to|needs? to|promised|yet)\b")
_YET_TO_MEET = regex(
    r"(?:(?:im|i am|were|we are) )?(?:seeing|having|visiting|catching up|going to|meeting(?! with))\b"
    r"(?!.*\b(?:was|went|last|ago|yesterday|today|now)\b)"
)
_CHARGING = regex(r"\b(?:owe|owes|owed|borrow|borrowed|charged|cost|billed|invoiced|asked)\b")
_A_SUM_TO_ME = regex(r"(?<! from)(?<! off)(?<! of)(?<! for) (?:me|us) (?:another |the )?\d")
_LOANS, _PRESENTS = (Attribute.LENT, Attribute.BORROWED), (Attribute.GAVE, Attribute.GOT)


def is_yet_to_meet(text: str) -> bool:
    """ "Seeing Ravi on Saturday" is no contact yet."""
    return bool(_YET_TO_MEET.match(" ".join(words_of(text))))


def way_of(attribute: Attribute, text: str) -> Attribute:
    """The same kind of dealing, the way round that the words have it."""
    kind = _LOANS if attribute in _LOANS else _PRESENTS if attribute in _PRESENTS else ()
    said = " ".join(words_of(text))
    if kind == _LOANS and _A_SUM_TO_ME.search(said) and not (_CHARGING.search(said) or _REPAID.search(said)):
        return Attribute.BORROWED  # by whatever verb it came, it counts against what they owe
    return next((way for way, pattern in _WAYS if way in kind and pattern.search(said)), attribute)


def as_dealing(attribute: Attribute, change: Change, text: str, others: Collection[str]) -> tuple[Attribute, Change]:
    """A balance is only right if no line is missed or read the wrong way."""
    said = " ".join(words_of(text))
    owed = _TO_ANOTHER.search(said)
    if owed and owed[1] in ("his", "her", "their", *words_of(" ".join(others))):
        return Attribute.NONE, Change.HOLDS
    if attribute in (Attribute.NONE, Attribute.CONTACT, *_LOANS) and _FORGIVEN.search(said) and not is_negated(text):
        return attribute if attribute in _LOANS else Attribute.LENT, Change.ENDS
    if attribute in (Attribute.NONE, *_PRESENTS) and _OWING.search(said):
        attribute = Attribute.LENT
    if attribute in _LOANS and _REPAID.search(said) and not _STILL_DUE.search(said):
        change = Change.POSSIBLE if is_negated(text) else Change.ENDS
    elif (
        attribute in _LOANS and change is not Change.CORRECTS and re.search(r"\b(?:owes?|lent|loaned|borrowed)\b", said)
    ):
        change = (
            Change.ENDS if is_negated(text) and "owe" in said else change if change is Change.POSSIBLE else Change.HOLDS
        )
    return way_of(attribute, text), change


def in_a_ledger(text: str) -> tuple[Attribute, Change] | None:
    """For a line under a heading of money that the parser took for something else."""
    said = " ".join(words_of(text))
    if re.fullmatch(r"(?:sent|paid|transferred) (?:it|the money)(?: over)?", said):
        return Attribute.LENT, Change.ENDS
    return next(((way, Change.HOLDS) for way, pattern in _WAYS if way in _LOANS and pattern.search(said)), None)
