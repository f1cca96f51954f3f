"""Tells whether a thing is food, music, media, a smell or none of them."""

import re
import unicodedata
from functools import cache

from notes_connector.core.assets import MODELS
from notes_connector.core.encoder import shared_encoder
from notes_connector.parse.classifier import Classifier
from notes_connector.parse.labels import Category

CATEGORIES = tuple(Category)
ARTICLES = frozenset({"a", "an", "the", "some"})
LISTED = 0.96  # a listed word may still be meant otherwise: squash, Friends


def categorise(item: str, context: str = "") -> dict[Category, float]:
    """Each category's probability, likeliest first. `context` is what was said of its kind: "band", "listening to"."""
    listed = _listed_as(item) or _as_a_kind_of_food(item)
    if len(listed) == 1 and not context:
        rest = (1 - LISTED) / (len(CATEGORIES) - 1)
        return dict.fromkeys(listed, LISTED) | {other: rest for other in CATEGORIES if other not in listed}
    return _classifier().probabilities(shared_encoder().vector(phrase(item, context)))


def between_things(item: str) -> tuple[int, int] | None:
    """Where one listed thing ends and the next begins, as in "plums pears" or "fish and chips and cider"."""
    for gap in re.finditer(r"(?<=[^su]s) (?=\w+[^su]s\b)| and ", item):
        before, after = item[: gap.start()], item[gap.end() :]
        is_a_gap = gap[0] == " " or " and " in f"{before}|{after}"
        if is_a_gap and _listed_as(before) and (_listed_as(after) or between_things(after)) and not _listed_as(item):
            return gap.span()
    return None


def is_a_things_name(name: str) -> bool:
    """Whether it is that of a well-known shop, website, brand or plant."""
    return f";{_letters(name.lower())};" in _nobodies()


def phrase(item: str, context: str = "") -> str:
    """The text that is encoded, in training and in use alike."""
    words = item.lower().split()
    if len(words) > 1 and words[0] in ARTICLES:
        del words[0]
    return " ".join([*context.lower().split(), *words])


def _listed_as(item: str) -> set[Category]:
    key = f";{_letters(phrase(item))};"
    return {category for category, items in _listed().items() if key in items}


def _as_a_kind_of_food(item: str) -> set[Category]:
    """ "Smoked tofu" is food as tofu is. The encoder would agree, but costs as much as parsing the message."""
    words = item.split()
    is_a_kind = len(words) == 2 and not words[0].endswith("ing") and words[1].islower()
    return {Category.FOOD} if is_a_kind and _listed_as(words[1]) == {Category.FOOD} else set()


def _letters(text: str) -> str:
    return re.sub(r"[^\w;]", "", unicodedata.normalize("NFKD", text.replace("&", "and")))


@cache
def _listed() -> dict[Category, str]:
    """The first list of each category's file. The encoder alone can't tell that Crowded House is a band."""
    texts = {one: (MODELS / "text" / "words" / f"{one}.txt").read_text("utf-8").lower() for one in CATEGORIES}
    rows = {one: text.split("\n== ")[1].partition("\n")[2].replace("\n", " ; ") for one, text in texts.items()}
    return {one: _letters(re.sub(r"; (?:a|an|the|some) ", ";", f"; {items} ;")) for one, items in rows.items()}


@cache
def _nobodies() -> str:
    rows = (MODELS / "text" / "words" / "nobodies.txt").read_text("utf-8").lower().splitlines()
    return _letters(f";{';'.join(row for row in rows if not row.startswith(('#', '==')))};")


@cache
def _classifier() -> Classifier[Category]:
    return Classifier(MODELS / "category.onnx", CATEGORIES)
