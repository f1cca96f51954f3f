"""Whether two wordings name the same thing. Words decide it: embeddings can't tell green tea from black."""

from collections.abc import Iterable, Sequence
from enum import Enum, auto
from functools import cache

from rapidfuzz.distance import OSA

from notes_connector.core.regexes import regex
from notes_connector.core.text_cache import text_cache
from notes_connector.text.lexicon import entry, lexicon, split, word_set
from notes_connector.text.words import is_common, singular, stem, words_of

_ASIDE = regex(r"\s*(?:[(;]|,\s|\s[-–—]\s)")


class Match(Enum):
    """How a noted thing stands to the thing said."""

    SAME = auto()
    QUALIFIED = auto()  # the same, but for a remark on either: "Matcha, but only unsweetened"
    NARROWER = auto()  # "green tea" is noted and "tea" was said
    BROADER = auto()  # "tea" is noted and "green tea" was said
    OTHER = auto()


def compare(said: str, noted: str) -> Match:
    if same_thing(said, noted):
        return Match.SAME
    ours, theirs = _thing_words(core_of(said)), _thing_words(core_of(noted))
    if not ours or not theirs:
        return Match.OTHER
    if _same_words(ours, theirs):
        return Match.QUALIFIED
    # A compound is a kind of its last word: "ginger beer" is no ginger.
    if _same_words(ours, theirs[-len(ours) :]):
        return Match.NARROWER
    return Match.BROADER if _same_words(ours[-len(theirs) :], theirs) else Match.OTHER


def same_thing(one: str, other: str) -> bool:
    """Equal but for plurals, articles, a typo, spacing, or British and American names."""
    ours = _thing_words(one)
    return bool(ours) and _same_words(ours, _thing_words(other))


def same_detail(said: str, noted: str) -> bool:
    """Whether the noted line already says it: "has a nut allergy" and "Allergic to nuts (carries a pen)"."""
    ours = detail_words(said)
    if not ours or is_negated(said) != is_negated(core_of(noted)):
        return False
    return any(_same_words(sorted(ours), sorted(detail_words(text))) for text in (noted, core_of(noted)))


def covers(noted: str, said: str) -> bool:
    """Whether every word of substance that was said is in the noted line. Negation is the caller's to check."""
    ours, theirs = detail_words(said), detail_words(noted)
    return bool(ours) and all(any(is_same_word(word, other) for other in theirs) for word in ours)


def implies(noted: str, said: str) -> bool:
    """As `covers`, but knowing that a whippet is a dog, and that a dog is a pet."""
    return covers(with_implied(noted), said)


@text_cache(4096)
def with_implied(text: str) -> str:
    said = words_of(text)
    keys = (_key(said[start : start + length]) for start in range(len(said)) for length in (1, 2))
    return " ".join([*said, *(word for key in keys for word in _implications().get(key, ()))])


def with_kinds(text: str) -> str:
    """The text, with every word that would imply one of its own or is another name for one."""
    synonyms = (f"{name} {others}" for name, others in entry("things.synonyms").items() if covers(text, name))
    kinds = (key for key, found in _implications().items() if any(covers(text, one) for one in found))
    return " ".join([text, *synonyms, *kinds])


def _key(said: Iterable[str]) -> str:
    return " ".join(said).removesuffix("s")


@cache
def _implications() -> dict[str, list[str]]:
    """The table is in order, so a greyhound is a dog by the time that a dog is a pet."""
    implied: dict[str, list[str]] = {}
    for broader, listed in entry("things.implied").items():
        narrower = {_key(words_of(phrase)) for phrase in split(listed)}
        for key in narrower | {key for key, found in implied.items() if narrower & {*found}}:
            implied.setdefault(key, []).append(broader)
    return implied


def is_negated(text: str) -> bool:
    return not word_set("things.negations").isdisjoint(words_of(text))


def is_smell(text: str) -> bool:
    return not word_set("things.smell").isdisjoint(words_of(text))


@text_cache(8192)
def core_of(text: str) -> str:
    """The words of a thing without the remark that follows it."""
    words = words_of(_ASIDE.split(text, maxsplit=1)[0] or text)
    end = next((hit.start for hit in lexicon("things.qualifiers").find(words) if hit.start), len(words))
    return " ".join(words[:end])


@text_cache(8192)
def detail_words(text: str) -> frozenset[str]:
    """The stems of a statement's words of substance, without its negation."""
    dropped = word_set("things.light") | word_set("things.grammar") | word_set("things.negations")
    return frozenset(stem(word) for word in canonical(text) if word not in dropped)


def canonical(text: str) -> list[str]:
    words = list(words_of(text))
    for hit in reversed(list(lexicon("things.synonyms").find(words))):
        words[hit.start : hit.end] = hit.label.split()
    return words


@text_cache(8192)
def _thing_words(text: str) -> tuple[str, ...]:
    words = canonical(text)
    while (opener := lexicon("things.openers").at(words)) and opener.end < len(words):
        words = words[opener.end :]
    dropped = word_set("things.light") | word_set("things.smell")
    words = [word for word in words if word not in dropped] or words
    if len(words) > 1 and words[-1] in word_set("things.closers"):
        words.pop()
    return tuple(words)


def _same_words(ours: Sequence[str], theirs: Sequence[str]) -> bool:
    if len(ours) != len(theirs):
        return singular("".join(ours)) == singular("".join(theirs))
    return all(map(is_same_word, ours, theirs))


def is_same_word(one: str, other: str) -> bool:
    ours, theirs = singular(one), singular(other)
    if ours == theirs:
        return True
    if min(len(ours), len(theirs)) < 5 or ours[0] != theirs[0] or not (ours + theirs).isalpha():
        return False
    if OSA.distance(ours, theirs, score_cutoff=1) > 1 or (is_common(one) and is_common(other)):
        return False
    # One letter for another makes a different short word too often: "pasta" and "pasty".
    return len(ours) != len(theirs) or sorted(ours) == sorted(theirs) or len(ours) >= 8
