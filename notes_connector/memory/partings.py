"""Which of a note's relationships a later line ends: a break-up, a wedding, a new boss."""

from notes_connector.memory.statement import Statement
from notes_connector.memory.ties import SELF, UNNAMED, Tie, group, is_couple, kind_of, other_end
from notes_connector.parse.labels import Attribute, Change
from notes_connector.text.things import covers
from notes_connector.text.words import words_of


def _is_same_one(tie: Tie, other: Tie) -> bool:
    ours, theirs = other_end(tie), other_end(other)
    return ours == theirs or not set(words_of(ours)).isdisjoint(words_of(theirs)[:1])


def names_in_passing(one: Statement) -> bool:
    """ "Lives in Ghent with her partner Bas" still gives her home once they have parted."""
    is_of_a_place = one.attribute in (Attribute.HOME, Attribute.EMPLOYER) and bool(one.value)
    return is_of_a_place and not any(covers(one.value, other_end(tie)) for tie in one.ties)


def ties_ended(new: Statement, standing: list[Statement]) -> list[Statement]:
    held = [(one, tie) for one in standing for tie in one.ties if len(one.ties) == 1 and not names_in_passing(one)]
    couples = [(one, tie) for one, tie in held if is_couple(tie)]
    gone: list[Statement] = []
    for tie in new.ties:
        rivals = couples if is_couple(tie) else [pair for pair in held if kind_of(pair[1].role) == kind_of(tie.role)]
        same = [(one, old) for one, old in rivals if _is_same_one(tie, old)]
        unnamed = [(one, old) for one, old in rivals if UNNAMED in (other_end(tie), other_end(old))]
        if new.change in (Change.ENDS, Change.DENIES) or (new.change is Change.PAST and same):
            is_one = is_couple(tie) and len({other_end(old) for _, old in rivals} - {UNNAMED}) <= 1
            gone += [one for one, old in [*same, *(unnamed if is_one else [])] if _is_undone(new, tie, old)]
        elif new.change is Change.STARTS and is_couple(tie):
            stage = group("couple").index
            gone += [one for one, old in same if stage(kind_of(old.role)) < stage(kind_of(tie.role))]
            gone += [one for one, old in rivals if (one, old) not in (*same, *unnamed)]
        elif new.change is Change.STARTS and tie.of == SELF and kind_of(tie.role) in group("one_at_a_time"):
            gone += [one for one, old in rivals if old.of == SELF and (one, old) not in (*same, *unnamed)]
        elif new.change is Change.CORRECTS:
            wrong = new.words.rpartition(" not ")[2] if " not " in new.words else new.old
            gone += [one for one, old in rivals if covers(other_end(old), wrong) and (one, old) not in same]
            gone += [one for one, old in held if covers(one.words, new.old) and not covers(one.words, new.value or "?")]
            # "Two brothers, not three"; "her son is Odi, not Obi".
            gone += [one for one, old in (*same, *unnamed) if covers(one.words, new.old) and one.words != new.words]
    return list(dict.fromkeys(gone))


def _is_undone(new: Statement, tie: Tie, old: Tie) -> bool:
    """ "Isn't married" doesn't end "Dating Ana"."""
    return new.change is not Change.DENIES or tie.role == "partner" or kind_of(tie.role) == kind_of(old.role)
