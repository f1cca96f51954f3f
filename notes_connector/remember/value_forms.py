"""A value as a property's other values are written: as stars, a fraction, a number, a date, a link or a tag."""

import re
from collections.abc import Sequence

from notes_connector.core.regexes import regex
from notes_connector.markdown.inline import plain
from notes_connector.markdown.properties import Property
from notes_connector.memory.note_names import days_meant
from notes_connector.memory.records import STARS, day_in, keys_like, number_in, state_named, truth_of, values_of
from notes_connector.memory.scene import Scene
from notes_connector.text.lexicon import lexicon
from notes_connector.text.names import fold
from notes_connector.text.numbers import number_at
from notes_connector.text.words import capitalised

_SCORE = regex(r"(?:an? )?(\d+(?:\.\d+)?)(?: stars?)?(?: ?(?:/|out of) ?(\d+))?(?: stars?)?")
_FIGURE = regex(
    r"(\d{1,3}(?:,\d{3})+|\d+(?:\.\d+)?)(?: (?:minutes|mins|pages|people|percent|steps|miles|km|kg|hours))?"
)
_OF_A_DATE = regex(r"date|due|deadline|last|finished|started|renew|expir")
_STILL_TO_COME = regex(r"due|deadline|renew|expir|next|start\b")


def is_score(said: str) -> bool:
    return bool(_SCORE.fullmatch(_in_digits(said).lower()))


def is_of_its_kind(said: str, held: Property, scene: Scene) -> bool:
    """Whether these words are plainly another value of this property, and not a remark on it."""
    if "status" in keys_like(held.name):
        return state_named(said) is not None
    values, written = values_of(held), in_form(said, held.values, held.name, scene)
    if values and all(map(day_in, values)):
        return day_in(written) is not None
    is_numeric = all(number_in(value) is not None and len(value.split()) < 3 for value in values)
    return is_numeric and bool(_FIGURE.fullmatch(_in_digits(said).lstrip("£$€")) or is_score(said))


def is_misfit(said: str, held: Property | None, scene: Scene) -> bool:
    """Whether these words can't be meant for it: a status for a rating, a score for a checkbox, "back" for a date."""
    if held is None:
        return False
    if "rating" in keys_like(held.name):
        return state_named(said) is not None
    if (values := values_of(held)) and all(map(day_in, values)):
        return not (day_in(said) or days_meant(said, scene) or any(map(str.isdigit, said)))
    if values and all(_FIGURE.fullmatch(value) for value in values):
        return not any(map(str.isdigit, _in_digits(said)))
    return truth_of(held) is not None and is_score(said)


def in_form(said: str, examples: Sequence[str], key: str, scene: Scene) -> str:
    value = said.strip(' ."“”')
    if same := [one for one in examples if fold(plain(one)) == fold(value) and fold(value)]:
        return same[0]
    digits = _in_digits(value)
    if "rating" in keys_like(key) and (score := _SCORE.fullmatch(digits.lower())):
        return _score(score[1], score[2], examples)
    if figure := _FIGURE.fullmatch(digits):
        if examples and all(re.fullmatch(r"-?[\d.]+", one) for one in examples):
            return figure[1].replace(",", "")
        if figure[1] == digits:
            return digits
    if all(map(day_in, examples)) if examples else _OF_A_DATE.search(key.lower()):
        days = days_meant(value, scene, past=not _STILL_TO_COME.search(key.lower()))
        value = str(days[0]) if days and days[0] == days[1] else value
    return _spelled_like(value, examples, is_status="status" in keys_like(key))


def _spelled_like(value: str, examples: Sequence[str], *, is_status: bool) -> str:
    if not examples or re.search(r"[\[\]|#^<`%]", value):
        return value
    if examples[0].startswith("[["):
        is_titled = value.islower() and not any(plain(one).islower() for one in examples)
        return f"[[{value.title() if is_titled else value}]]"
    if all(one.startswith("#") for one in examples):
        above, slash, _ = examples[0].rpartition("/")
        return f"{above + slash or '#'}{fold(value).replace(' ', '-')}"
    if is_status and any("-" in one for one in examples) and not any(" " in one for one in examples):
        value = value.replace(" ", "-")
    return capitalised(value) if all(one[:1].isupper() for one in examples) else value


def _score(number: str, out_of: str | None, examples: Sequence[str]) -> str:
    """A scale that the notes don't use is kept with the number."""
    theirs = next((found[1] for one in examples if (found := re.search(r"/ ?(\d+)", one))), None)
    starred = next((one for one in examples if STARS.match(one)), None)
    scale = theirs or ("5" if starred else "10" if any((number_in(one) or 0) > 5 for one in examples) else None)
    if out_of and scale and out_of != scale:
        return f"{number}/{out_of}"
    if starred and number.isdecimal() and 0 < int(number) <= 10:
        star = starred[: 1 + (starred[1:2] == "\ufe0f")]
        return star * int(number) + "☆" * (5 - int(number)) * any("☆" in one for one in examples)
    return f"{number}/{theirs}" if theirs else number


def _in_digits(said: str) -> str:
    """ "three and a half out of five" gives "3.5 out of 5"."""
    words, pieces, at = said.split(), [], 0
    lower = tuple(word.lower() for word in words)
    while at < len(words):
        found = number_at(lower, at) if lexicon("numbers.cardinals").label([lower[at]]) else None
        piece, at = found or (words[at], at + 1)
        pieces.append(piece)
    return re.sub(r"(\d) point (\d)", r"\1.\2", re.sub(r"(\d) and a half", r"\1.5", " ".join(pieces)))
