"""Whether a line of a person's note bears out a claim about them, such as "has a dog". Words decide, never vectors."""

import re
from collections.abc import Collection, Iterable
from enum import Enum, auto
from functools import cache

from notes_connector.memory.profile import Fact
from notes_connector.text.lexicon import entry, lexicon, split, word_set
from notes_connector.text.things import covers, detail_words, is_negated
from notes_connector.text.words import Spans, words_of

MOST_DESCRIBERS = 3
_BREAK = r"[;()]|[.!?]\s|\s[-–—]\s|,?\s(?:but|so|though|although|because)\s"
_NEW_VERB = (
    r",?\sand\s(?=(?:now\s|also\s)?(?:is|has|he|she|they|does|doesn|can|never|\w+s\s(?:a|an|the|at|in|as|\w+s)\b))"
)
_CLAUSE_BREAK = re.compile(rf"{_BREAK}|{_NEW_VERB}|,\s(?=not\b|never\b|no\b|now\b)")
_LIST_END = re.compile(rf"{_BREAK}|{_NEW_VERB}")
_OWNERS = frozenset({"my", "our"})
_HAVING = frozenset({"has", "have", "got", "own", "owns"})


class Bearing(Enum):
    CONFIRMS = auto()
    DENIES = auto()
    MENTIONS = auto()  # it has the claim's words, but in doubt, in the past, or of someone else
    NONE = auto()


def bearing(claim: str, fact: Fact, name: Collection[str] = ()) -> Bearing:
    """`name` holds the words of the person's own name."""
    wanted = " ".join(word for word in words_of(claim) if word not in word_set("recall/claims.idle"))
    # Under "Work", a bare "Engineer at Halden" says where she works.
    is_bare_job = "work" in fact.aspects and "work" in detail_words(claim) and not opening_of(fact.text)
    text = f"Works as {fact.text}" if is_bare_job else fact.text
    if not covers(_with_implied(text), wanted):
        return Bearing.NONE
    clauses = clauses_of(text)
    for number, clause in enumerate(clauses):
        carried_over = number and is_about_someone_else(clauses[0]) and not is_about_someone_else(claim)
        if carried_over or not covers(_with_implied(clause), wanted) or is_doubted(clause, fact.text, claim):
            continue
        if _is_said_outright(wanted, clause, name) and (not is_negated(clause) or _denies_all(wanted, clause, name)):
            return Bearing.CONFIRMS if is_negated(claim) == is_negated(clause) else Bearing.DENIES
    return Bearing.MENTIONS


def is_doubted(clause: str, line: str, claim: str = "") -> bool:
    """Whether the clause, or a short remark on it such as "(I think)", puts it in doubt or in another time."""
    remarks = [other for other in clauses_of(line) if len(words_of(other)) <= 2]
    return "?" in line or bool({doubt for text in (clause, *remarks) for doubt in _doubts(text)} - {*_doubts(claim)})


def clauses_of(text: str, *, keep_lists: bool = False) -> list[str]:
    return [part.strip() for part in (_LIST_END if keep_lists else _CLAUSE_BREAK).split(text) if part.strip()]


def is_about_someone_else(text: str) -> bool:
    """Whether it opens with a relative or a pet: "Her son is ...", "Daughter Niamh plays ..."."""
    said = words_of(text)[:4]
    if said[:1] in (("my",), ("our",)) and not {"is", "has"} & {*said}:
        return False
    has_role = any(hit.label != "spouse" for hit in lexicon("people.roles").find(said))
    return has_role or (not {"dog", "cat", "kids", "children", "baby", "twins"}.isdisjoint(said[:2]) and "is" in said)


def with_kinds(text: str) -> str:
    """The text, and every word that would imply one of its own."""
    return " ".join([text, *(key for key, found in _implications().items() if any(covers(text, one) for one in found))])


def current(facts: Iterable[Fact]) -> list[Fact]:
    """Without a job or a home that a later line has replaced."""
    latest: dict[object, Fact] = {}
    for fact in facts:
        kind = opening_of(fact.text)
        said = words_of(fact.text)
        # "Works as a nurse" and "Works at the clinic" are both true; "also works at" is a second job.
        manner = "at" if kind == "home" or {"at", "for"} & {*said} else "as" if "as" in said else None
        latest[(kind, manner) if kind and manner and "also" not in said else fact] = fact
    return list(latest.values())


def opening_of(text: str) -> str | None:
    """ "work" or "home", for a line that begins by giving one."""
    said = words_of(text)
    start = next((at for at, word in enumerate(said) if word not in ("he", "she", "they", "now", "is", "also")), 0)
    hit = lexicon("recall/questions.openings").at(said, start)
    return hit.label if hit and said[hit.end : hit.end + 1] != ("out",) else None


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
    return _only_describes(before) and not (has_one and (is_about_someone_else(claim) or asked & {"a", "an"}))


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
    return not (before and (_is_verb(before[0]) or is_about_someone_else(" ".join(before))))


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
    implied = [word for start in range(len(last_two)) for word in _implications().get(_key(last_two[start:]), ())]
    own = " ".join([last_two[-1], *implied])
    return not stems.isdisjoint(detail_words(own)) or any(covers(own, stem) for stem in stems)


def _is_verb(word: str) -> bool:
    return word.endswith(("s", "ing", "ed")) and not word.endswith(("ss", "ics", "ous"))


def _doubts(text: str) -> list[str]:
    said = words_of(text)
    return [" ".join(said[hit.start : hit.end]) for hit in lexicon("recall/claims.doubts").find(said)]


def _with_implied(text: str) -> str:
    said = words_of(text)
    keys = (_key(said[start : start + length]) for start in range(len(said)) for length in (1, 2))
    return " ".join([*said, *(word for key in keys for word in _implications().get(key, ()))])


def _key(said: Iterable[str]) -> str:
    return " ".join(said).removesuffix("s")


@cache
def _implications() -> dict[str, list[str]]:
    """The table is in order, so a greyhound is a dog by the time that a dog is a pet."""
    implied: dict[str, list[str]] = {}
    for broader, listed in entry("recall/kinds.implied").items():
        narrower = {_key(words_of(phrase)) for phrase in split(listed)}
        for key in narrower | {key for key, found in implied.items() if narrower & {*found}}:
            implied.setdefault(key, []).append(broader)
    return implied
