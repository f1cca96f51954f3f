"""A time that the speaker takes back in the same breath: "at 5, no make that 6"."""

from notes_connector.core.regexes import regex
from notes_connector.text.when.moments import filled, take_when

_MARK = regex(r"(?i)(?:[ ,.–—-]+(?:no|sorry|wait|oops|actually|(?:or )?rather|i meant?|make (?:that|it)))+[ ,]+")
_HALF = regex(r"(?i)[ap]\.?m\b\.?$")
LONGEST_TIME_WORDS = 4


def with_the_time_meant(text: str) -> str:
    """Only the piece of the same kind gives way: "tomorrow at 1, I mean 2" is still tomorrow."""
    for mark in _MARK.finditer(text):
        before, after = text[: mark.start()].split(" "), text[mark.end() :].split(" ")
        for length in range(min(LONGEST_TIME_WORDS, len(after)), 0, -1):
            new, rest = " ".join(after[:length]), after[length:]
            if not (kinds := _kinds(new)):
                continue
            for start in range(max(0, len(before) - LONGEST_TIME_WORDS), len(before)):
                old = " ".join(before[start:])
                if kinds == _kinds(old):
                    kept = before[: start + (before[start].lower() == "at" and after[0].lower() != "at")]
                    half = _HALF.search(old) if new.strip(",").isdecimal() else None
                    return " ".join([*kept, f"{new.strip(',')} {half[0]}" if half else new, *rest])
    return text


def _kinds(words: str) -> set[str]:
    """What these words give, if they are all of time. A bare number is an hour."""
    for form in (words, f"at {words}"):
        slots, rest = take_when(form.strip(",."))
        if slots and not rest.strip(" ,."):
            return filled(slots)
    return set()
