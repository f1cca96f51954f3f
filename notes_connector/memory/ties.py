"""The roles that people have to one another, and which way round a line states one."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

from notes_connector.core.regexes import regex
from notes_connector.core.text_cache import text_cache
from notes_connector.text.lexicon import entry, lexicon, split, word_set
from notes_connector.text.words import Spans, words_of

SELF, OWNER, UNNAMED = "=", "@", "?"  # the note's person, the notes' owner, and someone whose name isn't given
FORMER = frozenset({"ex", "former", "old", "previous", "last"})

_NOT_THE_OTHER = regex(r"(?<=\w),? not (?=[A-Z]).*")  # "is called Fionn, not Finn"
_BORN = regex(r" \((?:b\.?|born) [^()]+\)")
_GENDERS = (None, "female", "male")
_LETTERS = {
    word: letter
    for letter, words in {
        "M": "my our",
        "H": "his her their",
        "S": "he she they hes shes theyre",
        "W": "we weve",
        "I": "me",
        "b": "became become becoming",
        "i": "is are was were called named be",
        "o": "of to with",
        "h": "has have had",
        "a": "and",
        "p": "from since at in on for who too anymore any now again through via aged age but back until when these",
        "": "a an the also still just got not no longer isnt wasnt used name names very really get",
    }.items()
    for word in words.split()
}
# A line is cut into letters: R a role, Q its possessive, V "married to", N a name, P its possessive, w any other word.
_END = r"(?=$|[,pao])"
_NAMES = r"N(?:[,adp]*[,a]N)*"
_FORMS = [
    (form, regex(pattern))
    for form, pattern in (
        ("each other's", r"^Sa(?P<names>N)(?:iw?(?=R))?(?P<roles>(?<!N)R|V$)"),
        ("each other's", r"^(?P<names>N)aS(?:iw?(?=R))?(?P<roles>(?<!S)R|V$)"),
        ("owner's", rf"^[S,io]*w?Mw{{0,2}}(?P<roles>R(?:[,a]+M?R)*)(?:{_END}(?!,N)|[i,]*S)"),
        ("owner's named", rf"^M(?P<roles>R)[i,]*(?P<names>{_NAMES})"),
        ("owner's named", rf"^(?P<names>{_NAMES})iM(?P<roles>R){_END}"),
        ("owner's relative's", rf"^[S,i]*M(?P<through>Q)(?P<roles>R){_END}"),
        ("name's", rf"^[S,i]*(?P<names>(?:Na)?P)w?(?P<roles>R){_END}"),
        ("parent of", rf"^[Si]*w?(?P<roles>R)o(?:d?R|d)(?:[,i]*(?P<names>{_NAMES}))?"),
        ("name's", rf"(?:^|[,a])[Si]*w?(?P<roles>[RV])o?(?:[MH]R,?)?(?P<names>(?<=[oV,R])(?<!^R)(?<!^R,){_NAMES})"),
        ("owner's relative's", r"^[Si]*(?P<roles>V|R(?=o))o?M(?P<through>R)"),
        ("own", rf"(?:^|[Hha,])d?w?(?P<roles>[RQ])[i,]*(?P<names>{_NAMES})"),
        ("own", rf"^(?P<names>{_NAMES})[,id]+H?(?P<roles>R){_END}"),
        ("owner's", r"^W[wi]?(?P<roles>[RV])"),
        ("owner's", r"^[Si]*(?P<roles>V)o?I"),
        ("unnamed", r"^(?:[Si]*h|H|d)d?w?(?P<roles>[RQ](?:[,a]+d?R)*)"),
        ("bare", rf"^[Si]*w{{0,2}}(?P<roles>R(?:[,a]+R)*){_END}"),
        ("unnamed", r"^(?P<roles>[RQ])[iwh]"),
    )
]


@dataclass(frozen=True)
class Role:
    name: str  # "sister"
    details: frozenset[str] = frozenset()  # "younger", "old"

    @property
    def kind(self) -> str:
        return kind_of(self.name)

    @property
    def gender(self) -> str | None:
        return _kinds().get(self.name, ("", None))[1]


class Tie(NamedTuple):
    """`holder` is the `role` of `of`. Each is a name or one of the marks above; `of` may be "@sister", the owner's."""

    holder: str
    role: str
    of: str
    details: tuple[str, ...] = ()


class _Unit(NamedTuple):
    letter: str
    text: str = ""
    details: tuple[str, ...] = ()


def role_at(words: Sequence[str], start: int = 0) -> tuple[Role, int] | None:
    """The role that the words begin with, and where it ends. It may be a plural."""
    describers = word_set("people.role_changers") | word_set("people.role_describers") | FORMER
    for position in range(start, len(words)):
        ahead = words[position : position + 3]
        hit = lexicon("people.roles").at(ahead)
        plural = lexicon("people.roles").at([word.removesuffix("s") if len(word) > 3 else word for word in ahead])
        if found := max(filter(None, (hit, plural)), key=lambda one: one.end, default=None):
            return Role(found.label, frozenset(words[start:position])), position + found.end
        if words[position] not in describers:
            break
    return None


@text_cache(4096)
def roles_in(text: str) -> tuple[Role, ...]:
    words, found, at = words_of(text), [], 0
    while at < len(words):
        role = role_at(words, at)
        found += [role[0]] if role else []
        at = role[1] if role else at + 1
    return tuple(found)


def kind_of(role: str) -> str:
    """ "sibling", for a sister."""
    return _kinds().get(role, (role, None))[0]


def role_of(kind: str, gender: str | None) -> str:
    roles = entry("kin.kinds").get(kind)
    return split(roles)[_GENDERS.index(gender)] if roles else kind


@cache
def group(name: str) -> tuple[str, ...]:
    return tuple(split(entry("kin.groups")[name]))


def is_couple(tie: Tie) -> bool:
    return kind_of(tie.role) in group("couple")


def is_late(text: str, tie: Tie) -> bool:
    """ "Her late husband"."""
    return any(role.name == tie.role and "late" in role.details for role in roles_in(text))


def other_end(tie: Tie) -> str:
    return tie.of if tie.holder == SELF else tie.holder


def inverse_of(kind: str) -> str | None:
    pairs: dict[str, str] = entry("kin.inverses")
    back = next((one for one, other in pairs.items() if other == kind), None)
    return kind if kind in group("mutual") else pairs.get(kind, back)


@cache
def _kinds() -> dict[str, tuple[str, str | None]]:
    kinds = entry("kin.kinds").items()
    return {role: (kind, gender) for kind, roles in kinds for role, gender in zip(split(roles), _GENDERS, strict=True)}


def ties_in(text: str, own: Collection[str], names: Collection[str] = (), *, is_relation: bool) -> tuple[Tie, ...]:
    """`own` holds the words of the note's person's name, and `names` any others that capitals may not show.

    The parser says whether a line `is_relation`, but not which way round it is, so the order of its words does.
    """
    if not roles_in(text) and not lexicon("kin.couples").labels(text) + lexicon("kin.verbs").labels(text):
        return ()
    units = list(_units(Spans(_NOT_THE_OTHER.sub("", _BORN.sub("", text))), own, names))
    letters = "".join(unit.letter for unit in units)
    for form, pattern in _FORMS:
        found = [
            tie
            for match in pattern.finditer(letters)
            for tie in _ties(form, {name: units[slice(*match.span(name))] for name in match.groupdict()})
            if is_relation
            or form not in ("bare", "owner's")
            or tie.role == "neighbour"
            or letters.endswith("MR")
            or letters.startswith(("MRp", "iMRp", "SiMRp", "W"))
        ]
        if found:
            # "Married to Femi, two kids (Ada, Tobi)" goes on in another form.
            rest = ties_in(text.partition(",")[2], own, names, is_relation=is_relation)
            known = {other_end(tie) for tie in found} - {UNNAMED}, {kind_of(tie.role) for tie in found}
            more = [
                tie
                for tie in rest
                if tie.of == SELF and tie.holder not in known[0] and kind_of(tie.role) not in known[1]
            ]
            return tuple(dict.fromkeys([*found, *more]))
    return ()


def _ties(form: str, parts: dict[str, list[_Unit]]) -> Iterator[Tie]:
    names = [unit.text for unit in parts.get("names", ()) if unit.letter in "NP"]
    for _, role, details in (unit for unit in parts["roles"] if unit.letter in "RQV"):
        if form == "each other's":  # two who are twins are siblings, and two who are parents are nothing to each other
            role = "sibling" if "twins" in details else role
            yield from (Tie(SELF, role, name) for name in names if kind_of(role) in group("mutual"))
        elif form == "owner's" or (form == "bare" and "only" not in details and role != "child"):
            yield Tie(SELF, role, OWNER, details)
        elif form == "owner's named":
            yield from (Tie(name, role, OWNER, details) for name in names)
        elif form == "bare":
            continue
        elif form == "owner's relative's":
            yield Tie(SELF, role, OWNER + parts["through"][0].text, details)
        elif form == "name's":
            yield from (Tie(SELF, role, name, details) for name in names)
        elif form == "parent of":
            yield from (Tie(SELF, role, name, details) for name in names or [UNNAMED])
        else:
            yield from (Tie(name, role, SELF, details) for name in names or [UNNAMED])


def _units(spans: Spans, own: Collection[str], names: Collection[str]) -> Iterator[_Unit]:
    words, known, at = spans.words, {word for name in names for word in words_of(name)}, 0
    while at < len(words):
        if at and re.search(r"[,;:(–—]|\s-", _gap(spans, at)):
            yield _Unit(",")
        end = at + 1
        if couple := lexicon("kin.couples").at(words, at) or lexicon("kin.verbs").at(words, at):
            yield _Unit("V", couple.label)
            end = couple.end
        elif found := role_at(words, at):
            role, end = found
            details = {*role.details, *{"twins"} & {words[end - 1]}}
            yield _Unit("Q" if _is_owning(spans, end) else "R", role.name, tuple(sorted(details)))
            yield from [_Unit("o")] if words[end - 1] == "with" else ()
        elif words[at] in own or words[at].removesuffix("s") in own or _is_name(spans, at, known):
            while end < len(words) and _gap(spans, end) in (" ", "-") and _is_name(spans, end, known):
                if _is_owning(spans, end):
                    break
                end += 1
            name = re.sub("['’]s$", "", spans.text[slice(*spans.place_of(at, end))])
            is_own = all(word in own or word.removesuffix("s") in own for word in words_of(name))
            yield _Unit("NPSH"[2 * is_own + _is_owning(spans, end)], name)
        elif words[at][0].isdigit() or lexicon("numbers.cardinals").label(words[at : at + 1]):
            yield _Unit("d")
        elif letter := _LETTERS.get(words[at], "w"):
            yield _Unit(letter)
        at = end


def _written(spans: Spans, at: int) -> str:
    return spans.text[slice(*spans.place_of(at, at + 1))]


def _is_owning(spans: Spans, end: int) -> bool:
    """Speech drops the apostrophe: "gretas brother". "My mum's name is" says no more than "my mum is"."""
    if spans.words[end : end + 1] in (("name",), ("names",)) and role_at(spans.words, end - 1):
        return False
    return _written(spans, end - 1)[-2:] in ("'s", "’s") or (
        spans.words[end - 1][-1] == "s" and bool(role_at(spans.words, end)) and _gap(spans, end) == " "
    )


def _is_name(spans: Spans, at: int, known: Collection[str]) -> bool:
    words, written = spans.words, _written(spans, at)
    if words[at] in _LETTERS or words[at] == "i" or words[at][0].isdigit() or role_at(words, at):
        return False
    if words[at] in known or words[at].removesuffix("s") in known:
        return True
    if not at:  # any line opens with a capital
        is_set_off = len(words) > 1 and not _gap(spans, 1).isspace()
        return written[0].isupper() and (
            is_set_off or words[1:2] in (("is",), ("and",)) or written[-2:] in ("'s", "’s")
        )
    is_month = bool(lexicon("numbers.months").label([words[at]])) and words[at - 1] in ("in", "since", "last")
    return written[0].isupper() and not is_month


def _gap(spans: Spans, before: int) -> str:
    return spans.text[spans.place_of(before - 1, before)[1] : spans.place_of(before, before + 1)[0]]
