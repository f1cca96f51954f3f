"""Whether a line's words bear out a claim that no attribute covers, such as "speaks Welsh"."""

from collections.abc import Collection
from enum import Enum, auto

from notes_connector.core.regexes import regex
from notes_connector.text.lexicon import lexicon, word_set
from notes_connector.text.things import covers, detail_words, is_negated, with_implied
from notes_connector.text.words import Spans, words_of

MOST_DESCRIBERS = 3
_BREAK = r"[;()]|[.!?]\s|\s[-–—]\s|,?\s(?:but|so|though|although|because)\s"
_NEW_VERB = (
    r",?\sand\s(?=(?:now\s|also\s)?(?:is|has|he|she|they|does|doesn|can|never|\w+s\s(?:a|an|the|at|in|as|\w+s)\b))"
)
_CLAUSE_BREAK = regex(rf"{_BREAK}|{_NEW_VERB}|,\s(?=not\b|never\b|no\b|now\b)")
_OWNERS = frozenset({"my", "our"})
_HAVING = frozenset({"has", "have", "got", "own", "owns"})


class Bearing(Enum):
    CONFIRMS = auto()
    DENIES = auto()
    MENTIONS = auto()  # it has the claim's words, but in doubt, in the past, or of someone else
    NONE = auto()


def bearing(claim: str, text: str, name: Collection[str] = ()) -> Bearing:
    """`name` holds the words of the person's own name."""
    wanted = " ".join(word for word in words_of(claim) if word not in word_set("recall/claims.idle"))
    if not covers(with_implied(text), wanted):
        return Bearing.NONE
    clauses = _clauses_of(text)
    for number, clause in enumerate(clauses):
        carried_over = number and _is_about_someone_else(clauses[0]) and not _is_about_someone_else(claim)
        if carried_over or not covers(with_implied(clause), wanted) or _is_doubted(clause, text, claim):
            continue
        if _is_said_outright(wanted, clause, name) and (not is_negated(clause) or _denies_all(wanted, clause, name)):
            return Bearing.CONFIRMS if is_negated(claim) == is_negated(clause) else Bearing.DENIES
    return Bearing.MENTIONS


def _is_doubted(clause: str, line: str, claim: str = "") -> bool:
    """Whether the clause, or a short remark on it such as "(I think)", puts it in doubt or in another time."""
    remarks = [other for other in _clauses_of(line) if len(words_of(other)) <= 2]
    return "?" in line or bool({doubt for text in (clause, *remarks) for doubt in _doubts(text)} - {*_doubts(claim)})


def _clauses_of(text: str) -> list[str]:
    return [part.strip() for part in _CLAUSE_BREAK.split(text) if part.strip()]


def _is_about_someone_else(text: str) -> bool:
    """Whether it opens with a relative or a pet: "Her son is ...", "Daughter Niamh plays ..."."""
    said = words_of(text)[:4]
    if said[:1] in (("my",), ("our",)) and not {"is", "has"} & {*said}:
        return False
    has_role = any(hit.label != "spouse" for hit in lexicon("people.roles").find(said))
    return has_role or (not {"dog", "cat", "kids", "children", "baby", "twins"}.isdisjoint(said[:2]) and "is" in said)


def _is_said_outright(claim: str, clause: str, name: Collection[str]) -> bool:
    """Whether the clause is about the person, and the claim's words are what it says of them."""
    spans, asked = Spans(clause), frozenset(words_of(claim))
    if _OWNERS.isdisjoint(asked) != _OWNERS.isdisjoint(spans.words[:2]):
        return False
    stems = detail_words(claim)
    places = [at for at in range(len(spans.words)) if _gives_any(spans.words[max(at - 1, 0) : at + 1], stems)]
    if not places or spans.text_of(places[-1], places[-1] + 1).endswith(("'s", "’s")):
        return False
    between = [spans.words[at] for at in range(places[0], places[-1]) if at not in places]
    if not word_set("recall/claims.asides").isdisjoint(between) or any(lexicon("people.roles").find(between)):
        return False
    before = _describers(spans.words[: places[0]], name)
    if not _HAVING.isdisjoint(asked):
        owns = lexicon("recall/claims.owning").at(before) is not None
        return (owns or _only_describes(before)) and _ends_there(spans, places[-1] + 1)
    has_one = not _HAVING.isdisjoint(spans.words[: places[0]])  # "has a doctor" isn't "is a doctor"
    return _only_describes(before) and not (has_one and (_is_about_someone_else(claim) or asked & {"a", "an"}))


def _describers(before: tuple[str, ...], name: Collection[str]) -> tuple[str, ...]:
    """The words between a clause's opening and the thing claimed: "old" in "she has an old dog"."""
    while before and ((hit := lexicon("recall/claims.opening").at(before)) or before[0] in name):
        before = before[hit.end if hit else 1 :]
    if "and" in before and not _is_verb(before[0]):  # "has a cat and a dog"
        return _describers(before[before.index("and") :], name)
    return before


def _only_describes(before: tuple[str, ...]) -> bool:
    if len(before) > MOST_DESCRIBERS or not word_set("recall/claims.turns").isdisjoint(before):
        return False
    return not (before and (_is_verb(before[0]) or _is_about_someone_else(" ".join(before))))


def _denies_all(claim: str, clause: str, name: Collection[str]) -> bool:
    """ "Doesn't eat red meat" is no denial of eating meat, and "not vegan" none of being vegetarian."""
    rest = " ".join(
        word for word in words_of(clause) if word not in name and word not in word_set("recall/claims.whole")
    )
    return covers(clause, claim) and ("or" in words_of(clause) or covers(claim, rest))


def _ends_there(spans: Spans, after: int) -> bool:
    if after == len(spans.words) or spans.words[after] in word_set("recall/claims.after"):
        return True
    gap = spans.text[spans.place_of(after - 1, after)[1] : spans.place_of(after, after + 1)[0] + 1]
    return "," in gap or ":" in gap or gap[-1].isupper()


def _gives_any(last_two: tuple[str, ...], stems: frozenset[str]) -> bool:
    implied = with_implied(" ".join(last_two)).split()[len(last_two) :]
    earlier = with_implied(" ".join(last_two[:-1])).split()
    own = " ".join([last_two[-1], *(word for word in implied if word not in earlier)])
    return not stems.isdisjoint(detail_words(own)) or any(covers(own, stem) for stem in stems)


def _is_verb(word: str) -> bool:
    return word.endswith(("s", "ing", "ed")) and not word.endswith(("ss", "ics", "ous"))


def _doubts(text: str) -> list[str]:
    said = words_of(text)
    return [" ".join(said[hit.start : hit.end]) for hit in lexicon("recall/claims.doubts").find(said)]
