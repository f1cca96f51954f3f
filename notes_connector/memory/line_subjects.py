"""Whom a line is about: the note's own person, a relative of theirs, or someone else."""

from collections.abc import Collection

from notes_connector.core.regexes import regex
from notes_connector.memory.statement import HAPPENINGS, SOMEONE_ELSE, Statement
from notes_connector.memory.ties import SELF, UNNAMED, Role, group, role_at, roles_in, ties_in
from notes_connector.parse.clauses import Clause
from notes_connector.parse.labels import Attribute
from notes_connector.parse.labels import Role as Mark
from notes_connector.text.lexicon import lexicon
from notes_connector.text.things import implies
from notes_connector.text.words import words_of

_WHOSE = regex(r"(\w+)['’]s (?=(\w+))")
SPEAKER = frozenset({"i", "im", "ive", "my", "me", "we", "our"})
_OF_BOTH = (Attribute.RELATION, Attribute.PARTNER, *HAPPENINGS)
_PETS = frozenset({"dog", "cat", "puppy", "kitten", "horse", "rabbit", "pet"})


def is_a_name(text: str, own: Collection[str]) -> bool:
    said = words_of(text)
    if not said or said[0] in SPEAKER or role_at(said) or _is_pronoun(said[0]):
        return False
    return not all(word in own or word.removesuffix("s") in own for word in said)


def _is_pronoun(word: str) -> bool:
    return bool(lexicon("people.pronouns").label([word]) or lexicon("people.plural").label([word]))


def subject_of(
    clause: Clause, words: str, own: Collection[str], before: Statement | None, *, follows: bool
) -> tuple[str, str]:
    """The role and name of the relative whom the clause is about; neither, if it is about the note's person."""
    said = words_of(words)
    is_of_both = clause.attribute in _OF_BOTH
    owners = ("his", "her", "their", *(("my", "our") if "me" in own else ()))
    owned = bool(said) and (said[0] in owners or (said[0] not in own and said[0][:-1] in own))
    opening = role_at(said, int(owned))
    # In "her son is Otto" and "mother of twins" the relative is the value.
    is_the_value = clause.attribute is Attribute.RELATION and (len(roles_in(words)) < 2 or "of" in said[:3])
    relative = () if is_the_value else clause.all(Mark.RELATIVE)
    if relative and _is_with_them(clause, own):
        return "", ""  # "Ines and her family", "lives in Porto with her partner"
    if relative and not (opening and implies(relative[0].text, "pet")):  # in "Mum's dog" it is Mum's
        role = next(iter(roles_in(relative[0].text)), None)
        about = role.name if role else relative[0].text.lower()
    elif opening and opening[1] < len(said) and (owned or _is_a_subject(opening[0], said[opening[1]])):
        is_the_tie = clause.attribute is Attribute.RELATION or (
            not owned and said[opening[1]] in ("of", "to", "at", "in")
        )
        is_the_couple = clause.attribute is Attribute.PARTNER and opening[0].kind in group("couple")
        about = "" if is_the_tie or is_the_couple or said[0] in ("married", "engaged") else opening[0].name
    else:
        about = ""
    if about and any(role_at(words_of(one[1])) and role_at(words_of(one[2])) for one in _WHOSE.finditer(words)):
        return SOMEONE_ELSE, ""  # "his wife's mother" is not his wife
    if about and not (clause.attribute is Attribute.PET and _PETS.intersection(words_of(about))):
        others = [span.text for span in clause.all(Mark.OTHER) if relative and 0 <= span.start - relative[0].end <= 2]
        tied = [tie.holder for tie in ties_in(words, own, others, is_relation=False) if tie.of == SELF]
        return about, next((name for name in (*others, *tied) if name != UNNAMED), "")
    people = [span.text for span in clause.people]
    first = words_of(people[0]) if people else ()
    if (
        first
        and said[: len(first)] == first
        and not is_of_both
        and all(is_a_name(one, own) for one in people)
        and words[len(people[0]) :][:1] in (" ", "'", "’")
        and not (words.endswith(")") and words[len(people[0]) :].startswith(" ("))  # "Kiwi (mild)"
    ):
        is_short_for_it = any(word[:3] == first[0][:3] for word in own)  # "Tommy", in Tom's note
        return ("", "") if is_short_for_it else (SOMEONE_ELSE, people[0])
    if (
        said[:1] in (("i",), ("im",), ("my",))
        and not is_of_both
        and "me" not in own
        and (first[:1] == said[:1] or (clause.mine and not people))
    ):
        return SOMEONE_ELSE, ""
    if before and before.about and before.about != SOMEONE_ELSE:
        gender = lexicon("people.pronouns").label(first)
        if (follows and not people) or (gender and gender == Role(before.about).gender and _is_other(before, gender)):
            return before.about, before.named
    return "", ""


def _is_a_subject(role: Role, following: str) -> bool:
    """ "Sister in Cork" is about a sister, and "Boss left" about a boss; "Manager for Aviva" is not."""
    return role.kind in group("family") or following in ("left", "quit", "moved", "retired", "joined", "died")


def _is_other(before: Statement, gender: str) -> bool:
    """After "His wife is Ana", "she" is the wife. After "Her sister is Ana", she stays the note's own person."""
    return gender not in lexicon("people.pronouns").labels(before.words)[:1]


def _is_with_them(clause: Clause, own: Collection[str]) -> bool:
    first, *rest = words_of(clause.message[clause.start : clause.all(Mark.RELATIVE)[0].start]) or [""]
    is_conjoined = (first in own or _is_pronoun(first)) and rest[:1] == ["and"] and len(rest) <= 2
    return is_conjoined or (clause.attribute is Attribute.HOME and "with" in rest[-2:])
