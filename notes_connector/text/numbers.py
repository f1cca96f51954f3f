"""Numbers and e-mail addresses as they are spoken."""

from collections.abc import Sequence

from notes_connector.core.regexes import regex
from notes_connector.text.lexicon import lexicon
from notes_connector.text.words import Spans

_EMAIL = regex(r"[^@\s]+@[^@\s]+\.[^@\s]+")
_WRITTEN_PHONE = regex(r"[+(]*\d[\d\s().\-–/]*\d(?:\s*(?:x|ext\.?|extension)\s*\d+)?")
_ORDINAL = regex(r"(\d+)(?:st|nd|rd|th)")
FEWEST_PHONE_DIGITS = 3


def number_at(words: Sequence[str], start: int) -> tuple[str, int] | None:
    """The digits of the one number that begins here, and where it ends: "twenty first", "two thousand and four"."""
    found = _below_hundred(words, start)
    if found is None or words[start][0].isdecimal():
        return found
    digits, end = found
    scale = {"hundred": 100, "thousand": 1000}.get(words[end] if end < len(words) else "")
    if scale is None:
        return found
    total, end = int(digits) * scale, end + 1
    says_and = words[end : end + 1] == ("and",)
    if (says_and or scale > 100) and (rest := number_at(words, end + says_and)) and int(rest[0]) < scale:
        return str(total + int(rest[0])), rest[1]
    return str(total), end


def _below_hundred(words: Sequence[str], start: int) -> tuple[str, int] | None:
    if start >= len(words):
        return None
    word = words[start]
    if word.isascii() and word.isdecimal():
        return word, start + 1
    if ordinal := _ORDINAL.fullmatch(word):
        return ordinal[1], start + 1
    if value := lexicon("numbers.ordinals").label([word]):
        return value, start + 1
    value = lexicon("numbers.cardinals").label([word])
    if value is None:
        return None
    after = words[start + 1 : start + 2]
    unit = lexicon("numbers.cardinals").label(after) or lexicon("numbers.ordinals").label(after)
    if int(value) >= 20 and unit and 0 < int(unit) < 10 and words[start + 2 : start + 3] != ("thousand",):
        return str(int(value) + int(unit)), start + 2
    return value, start + 1


def digits_at(words: Sequence[str], start: int) -> tuple[str, int]:
    """The digits of a run of numbers, and where it ends: "oh double seven twenty" gives 07720."""
    digits = ""
    while start < len(words):
        times = lexicon("numbers.repeats").label([words[start]])
        found = number_at(words, start + bool(times))
        if found is None:
            break
        digits, start = digits + found[0] * int(times or 1), found[1]
    return digits, start


def phone_number(said: str) -> str | None:
    if (written := _WRITTEN_PHONE.search(said)) and not lexicon("numbers.cardinals").labels(said):
        number = written[0]
    else:
        words = tuple(word for word in Spans(said).words if word not in ("dash", "hyphen", "um", "uh"))
        runs = (digits_at(words, start)[0] for start in range(len(words)))
        number = "+" * ("plus" in words or "+" in said) + max(runs, key=len, default="")
    return number if sum(map(str.isdecimal, number)) >= FEWEST_PHONE_DIGITS else None


def email_address(said: str) -> str | None:
    said = said.strip(" .,;!<>")
    if _EMAIL.fullmatch(said):
        return said
    words, address, at = tuple(said.lower().replace(",", " ").split()), "", 0
    while at < len(words):
        # "o" is a letter when an address is spelled out.
        digits, end = digits_at(words, at) if words[at] != "o" else ("", at)
        if mark := lexicon("numbers.email_marks").at(words, at):
            address, at = address + mark.label, mark.end
        else:
            address, at = address + (digits or words[at]), max(end, at + 1)
    return address if _EMAIL.fullmatch(address) and address.count("@") == 1 else None


def with_house_number(address: str) -> str:
    """ "forty two elm road" becomes "42 Elm Road". What was typed with capitals is left alone."""
    if not address.islower():
        return address
    spans = Spans(address)
    digits, end = digits_at(spans.words, 0)
    if digits and spans.words[0].isalpha() and not lexicon("numbers.ordinals").label([spans.words[end - 1]]):
        address = f"{digits} {spans.after(end)}"
    return " ".join(word.capitalize() if word[0].isalpha() else word for word in address.split())
