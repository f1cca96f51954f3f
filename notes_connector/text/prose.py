"""Cuts running text into its sentences, and a list into its items."""

from notes_connector.core.regexes import regex

_NOT_IN_BRACKETS = r"(?![^()\n]{0,40}\))"  # "Zuri (b. 2019)"
_SENTENCE_END = regex(
    rf"(?<=[.!?])(?<!\bMr\.)(?<!\bMs\.)(?<!\bDr\.)(?<!\bSt\.)(?<!\bMrs\.)\s+(?=[^a-z]){_NOT_IN_BRACKETS}|\n+"
)
_LIST_BREAK = regex(r",\s+(?:and\s+|or\s+)?(?!but\b|only\b|especially\b|unless\b)|;\s+")


def sentences(text: str) -> list[str]:
    return [sentence.strip() for sentence in _SENTENCE_END.split(text) if sentence.strip()]


def items_of(text: str) -> list[str]:
    return [item.strip() for item in _LIST_BREAK.split(text) if item.strip()]
