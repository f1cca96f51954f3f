"""Later lines that bear on one which still stands. They didn't surely end it, so an answer gives both."""

from typing import NamedTuple

from notes_connector.core.regexes import regex
from notes_connector.memory.dossier import Dossier
from notes_connector.memory.lapses import ONE_AT_A_TIME, are_alike, is_later, is_of_several, may_be_no_job, pet_names
from notes_connector.memory.partings import names_in_passing
from notes_connector.memory.statement import HAPPENINGS, TASTES, Statement
from notes_connector.parse.labels import Attribute, Change
from notes_connector.text.lexicon import lexicon
from notes_connector.text.things import core_of, covers, is_negated
from notes_connector.text.words import words_of

_NO_MORE = regex(r"(?i)\bno (?:more(?! than)|longer)\b|\bany ?more\b")
_TIMELESS = (*TASTES, *HAPPENINGS, Attribute.WISH, Attribute.ALLERGY, Attribute.BIRTHDAY, Attribute.ORIGIN)
_FEW = (*ONE_AT_A_TIME, Attribute.STUDY, Attribute.PARTNER)  # so an end that names none is likely this one's


class Sequel(NamedTuple):
    statement: Statement
    casts_doubt: bool


def sequels_of(one: Statement, who: Dossier) -> list[Sequel]:
    if one.attribute in _TIMELESS or one.ended or one.change in (Change.ENDS, Change.DENIES, Change.PAST):
        return []
    found = []
    for later in who.own():
        is_told = later.day or later.change is not Change.HOLDS or _ceases(later)
        if later.ended or later.attribute in _TIMELESS or not is_told or later.line == one.line:
            continue
        is_over = later.change is Change.ENDS or bool(later.holds and later.old) or _ceases(later)
        is_over &= not (later.ties and names_in_passing(one))
        is_of_its_kind = one.attribute in _FEW and are_alike(later, one) and not (one.ties and later.others)
        is_new = later.change is Change.STARTS and not lexicon("statements.besides").labels(later.words)
        is_next = is_of_its_kind and (is_new or (is_over and not (later.old or later.value)))
        is_next |= later.attribute is one.attribute and "switched" in words_of(later.words)
        if (is_next or _names_it(later, one)) and is_later(later, one):
            is_left = (one.attribute is Attribute.EMPLOYER and not may_be_no_job(later)) or "with" in words_of(
                one.words
            )
            is_rival = is_next and is_new and later.attribute is one.attribute and is_left
            found.append(Sequel(later, (is_over or is_rival) and not (later.hedged or is_of_several(one))))
    return found


def _names_it(later: Statement, one: Statement) -> bool:
    """By the last word of what the line is about, or by the name of a pet or a partner."""
    things = [*words_of(core_of(one.value or one.words))[-1:], *pet_names(one), *one.others]
    return any(covers(later.words, thing) for thing in things)


def _ceases(one: Statement) -> bool:
    """Not "wants to quit", "should quit" or "hasn't quit"."""
    said = words_of(one.words)
    if _NO_MORE.search(one.words) and one.change is not Change.POSSIBLE:
        return True
    is_so = not (
        one.change is Change.POSSIBLE or is_negated(one.words) or lexicon("statements.in_vain").labels(one.words)
    )
    return is_so and any(said[: hit.start][-1:] != ("to",) for hit in lexicon("statements.ceasing").find(said))
