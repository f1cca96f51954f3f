"""The bullets that an edit wrote or took away, and whether a note still shows a trace of one."""

from collections import Counter
from collections.abc import Iterable, Iterator

from notes_connector.core.regexes import regex
from notes_connector.core.text_cache import text_cache
from notes_connector.markdown.changes import BULLET, Change
from notes_connector.markdown.inline import plain
from notes_connector.markdown.lines import in_batches
from notes_connector.text.names import fold

Placed = tuple[tuple[str, ...], str]  # a section's path, and a bullet's words

_MARKER = regex(r"^[\s>]*(?:(?:[-*+]|\d+[.)])\s+)?(?:\[.\]\s+)?")
_DAY = regex(r"\d{4}-\d\d-\d\d")
_EMPTY_WORDS = frozenset({"the", "and", "has", "was", "for", "with"})
_STEM_LETTERS = 4
_TELLING_WORDS = 4  # a shorter bullet turns up inside other lines by chance


def net_bullets(changes: Iterable[Change]) -> tuple[list[Placed], list[Placed]]:
    """Those that came and those that went."""
    net: Counter[Placed] = Counter()
    for change in changes:
        if change.path is not None:
            net.update(_bullets(change.path, change.new))
            net.subtract(_bullets(change.path, change.old))
    return list(+net), list(-net)


def holds(text: str, words: str, title: str = "") -> bool:
    """Whether a line has these words: alone, or among others if they are many or the line has this title too."""
    if f"- {words}\n" in text:
        return True
    wanted, named = _key(words), f" {fold(title)} "
    return any(
        line == wanted or (wanted in line and (len(wanted.split()) >= _TELLING_WORDS or (title and named in line)))
        for line in map(_key, _lines_near(text, words))
    )


def count_alike(text: str, words: str) -> int:
    """How many lines could be a rewording of these words."""
    return sum(are_alike(line, words) for line in _lines_near(text, words))


def are_alike(one: str, other: str) -> bool:
    ours, theirs = _stems(one), _stems(other)
    return 2 * len(ours & theirs) >= max(1, min(len(ours), len(theirs)))


def _bullets(path: list[str], rows: list[str]) -> list[Placed]:
    return [(tuple(path), words) for row in rows if BULLET.match(row) and (words := _words(row))]


def _lines_near(text: str, words: str) -> Iterator[str]:
    """Each line's words, passing over those that share no stem, as most of a long note does."""
    stems = _stems(words)

    def is_near(rows: str) -> bool:
        bare = rows.lower().replace("'", "").replace("`", "") if rows.isascii() else fold(rows)
        return not stems or any(map(bare.__contains__, stems))

    for batch in in_batches(text):
        if not (whole := "".join(batch)).isascii() or is_near(whole):
            yield from map(_words, filter(is_near, batch))


def _words(row: str) -> str:
    return plain(_MARKER.sub("", row, count=1))


def _key(words: str) -> str:
    return f" {fold(words) or words} "


@text_cache(1024)
def _stems(words: str) -> set[str]:
    every = fold(_DAY.sub(" ", words)).split()
    telling = [word for word in every if len(word) > 2 and word not in _EMPTY_WORDS] or every
    return {word if word.isdecimal() else word[:_STEM_LETTERS] for word in telling}
