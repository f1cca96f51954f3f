"""Who is whose sister, manager or neighbour. A tie is written once and known from both sides, and through others."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from notes_connector.memory.census import Found
from notes_connector.memory.partings import names_in_passing
from notes_connector.memory.profile import profile_of
from notes_connector.memory.statement import TASTES, Statement
from notes_connector.memory.ties import (
    FORMER,
    OWNER,
    SELF,
    UNNAMED,
    Role,
    Tie,
    group,
    inverse_of,
    is_couple,
    is_late,
    kind_of,
    other_end,
    role_at,
    role_of,
)
from notes_connector.parse.labels import Attribute, Change
from notes_connector.text.lexicon import entry, lexicon, split, word_set
from notes_connector.text.names import fold
from notes_connector.text.words import words_of
from notes_connector.vault.view import Person, View


class Someone(NamedTuple):
    name: str  # empty for a relative whose name isn't noted
    file: str | None = None  # their own note
    host: str = ""  # else the note that speaks of them
    role: str = ""  # and, if they have no name, as what


THE_OWNER = Someone(OWNER)


class Kin(NamedTuple):
    """`who` is someone's `role`."""

    who: Someone
    role: str
    lines: tuple[tuple[str, Statement], ...] = ()  # those that say so, each with its file
    details: frozenset[str] = frozenset()
    ended: bool = False
    sure: bool = True  # else a first name alone stood for someone's note


class Family:
    """Every tie that one view's notes state. A member of the household sees only those that names give."""

    def __init__(self, view: View, stated: Found) -> None:
        self._view = view
        self._kin: dict[Someone, list[Kin]] = {}
        self._genders: dict[Someone, set[str]] = {}
        self._owner = {person.file for person in view.people_named(view.owner)}
        for person in view.people():
            for role in _roles_in_names(person):
                self._add(self.someone(person), role.name, THE_OWNER, Kin(THE_OWNER, "", details=role.details))
        lines = [(file, one) for file, said in stated.items() if view.person_at(file) for one in said]
        # "My sister's husband" can be placed only once the sister is.
        for file, one in sorted(lines, key=lambda line: any(tie.of[1:] and tie.of[0] == OWNER for tie in line[1].ties)):
            self._add_stated(file, one._replace(ended=one.ended or bool(one.until)))
        for file, one in lines:
            self._end_elsewhere(file, one)

    def someone(self, person: Person) -> Someone:
        return THE_OWNER if person.file in self._owner else Someone(person.name, person.file)

    def all_of(self, someone: Someone) -> list[Kin]:
        """Their stated ties, past and present."""
        return _merged(filter(_is_noted, self._kin.get(someone, ())))

    def hosts(self, person: Person) -> list[tuple[str, Kin]]:
        """The files of those whose notes speak of this person as a relative, each with the tie."""
        someone = self.someone(person)
        tied = (kin.who for kin in self._kin.get(someone, ()) if kin.who.file and kin.sure and not kin.ended)
        return [(one.file or "", kin) for one in dict.fromkeys(tied) for kin in self.all_of(one) if kin.who == someone]

    def named(self, name: str) -> list[Someone]:
        """The relatives of this name who have no notes."""
        said = words_of(name)
        fitting = (one for one in self._kin if one.host and said and words_of(one.name)[: len(said)] == said)
        return list(fitting)

    def of(self, someone: Someone, role: Role) -> list[Kin]:
        """Those who are their `role`, or with "former" or "ex" in it, those who were."""
        kinds = [role.kind]
        if role.name == "partner" or role.kind != "sweetheart":
            kinds += split(entry("kin.covers").get(role.kind, ""))
        found = [kin for kin in self._kin.get(someone, ()) if kind_of(kin.role) in kinds and _is_noted(kin)]
        found = [kin for kin in found if role.kind != "spouse" or kin.role not in ("girlfriend", "boyfriend")]
        for chain in split(entry("kin.chains").get(role.kind, "")):
            found += self._along(someone, chain.split(), role.kind)
        found = [kin for kin in found if kin.who != someone and _has_details(role, kin)]
        if role.gender:
            found = [kin for kin in found if (Role(kin.role).gender or self.gender(kin.who)) in (None, role.gender)]
        named = [kin for kin in found if kin.who.name]
        closest = [kin for kin in found if role.details and role.details <= kin.details]
        return _merged(closest or named or found)

    def between(self, someone: Someone, other: Someone) -> list[Kin]:
        """What `other` is to `someone`, by a tie or by a chain of them."""
        stated = [kin for kin in self.all_of(someone) if kin.who == other]
        chains = ((kind, chain) for kind, listed in entry("kin.chains").items() for chain in split(listed))
        derived = (
            kin for kind, chain in chains for kin in self._along(someone, chain.split(), kind) if kin.who == other
        )
        return stated or _merged(derived)[:1]

    def gender(self, someone: Someone) -> str | None:
        if told := self._genders.get(someone):
            return next(iter(told)) if len(told) == 1 else None
        person = self._view.person_at(someone.file) if someone.file else None
        return gender_of(person, self._view) if person else None

    def role_name(self, kin: Kin) -> str:
        """ "sister" for a sibling, where it is known that she is one."""
        return kin.role if Role(kin.role).gender else role_of(kind_of(kin.role), self.gender(kin.who))

    def _along(self, start: Someone, kinds: Sequence[str], kind: str) -> list[Kin]:
        paths = [Kin(start, kind)]
        for step in kinds:
            allowed = group("couple") if step == "spouse" else (step,)
            paths = [
                Kin(kin.who, role_of(kind, Role(kin.role).gender), path.lines + kin.lines, sure=path.sure and kin.sure)
                for path in paths
                for kin in self._kin.get(path.who, ())
                if kind_of(kin.role) in allowed and not kin.ended and kin.who != start and "half" not in kin.details
            ]
        return paths

    def _add_stated(self, file: str, one: Statement) -> None:
        is_tie = one.attribute in (Attribute.RELATION, Attribute.PARTNER) and one.is_own
        if is_tie and (one.change in (Change.POSSIBLE, Change.DENIES) or one.hedged):
            return
        ended = (one.is_past or one.change is Change.ENDS) if is_tie else one.ended and not one.ended_by and one.is_own
        for tie in one.ties:
            ended |= is_couple(tie) and (
                (one.attribute is Attribute.DEATH and bool(one.about)) or is_late(one.words, tie)
            )
            holders, holder_is_sure = self._meant(tie.holder, tie.role, file, one)
            ofs, of_is_sure = self._meant(tie.of, inverse_of(kind_of(tie.role)) or "", file, one)
            kin = Kin(THE_OWNER, "", ((file, one),), frozenset(tie.details), ended, holder_is_sure and of_is_sure)
            for holder, of in ((holder, of) for holder in holders for of in ofs if holder != of):
                self._add(holder, tie.role, of, kin)

    def _add(self, holder: Someone, role: str, of: Someone, kin: Kin) -> None:
        self._kin.setdefault(of, []).append(kin._replace(who=holder, role=role))
        back = inverse_of(kind_of(role))
        details = kin.details & (FORMER | {"half", "twin"})
        self._kin.setdefault(holder, []).extend(
            [kin._replace(who=of, role=role_of(back, None), details=details)] if back else []
        )
        if gender := Role(role).gender:
            self._genders.setdefault(holder, set()).add(gender)

    def _meant(self, name: str, role: str, file: str, one: Statement) -> tuple[list[Someone], bool]:
        host = self._view.person_at(file)
        if name in (SELF, OWNER):
            return [THE_OWNER if name == OWNER or not host else self.someone(host)], True
        if name == UNNAMED:
            return [Someone("", None, file, role)], True
        if name.startswith(OWNER):
            through = self.of(THE_OWNER, Role(name[1:]))
            unnoted = Someone("", None, "", name[1:])
            if not through:  # "My dad's brother" is an uncle, though Dad has no note
                self._kin.setdefault(THE_OWNER, []).append(Kin(unnoted, name[1:]))
            return [through[0].who if len(through) == 1 else unnoted], True
        titles = (link.rpartition("/")[2] for link in one.links)
        linked = [title for title in titles if set(words_of(name)) <= set(words_of(title)) or f"|{name}]]" in one.raw]
        people = self._view.people_named(linked[0] if linked else name)
        if len(people) != 1:
            return [Someone(name, None, file)], True
        return [self.someone(people[0])], bool(linked) or fold(name) in people[0].exact_keys

    def _end_elsewhere(self, file: str, new: Statement) -> None:
        """A break-up or a death in one's note ends the tie that the other's states; a new boss ends the old."""
        if new.hedged:
            return
        if new.is_own and new.attribute is Attribute.DEATH and new.change not in (Change.POSSIBLE, Change.DENIES):
            self._widow(file, new)
        if not new.is_own or new.ended or new.attribute not in (Attribute.PARTNER, Attribute.RELATION):
            return
        for tie in new.ties:
            kinds = group("couple") if is_couple(tie) else (tie.role,)
            pairs = self._parted(file, new, tie)
            for one, other in (*pairs, *(pair[::-1] for pair in pairs)):
                for at, kin in enumerate(self._kin.get(one, ())):
                    if kin.who == other and kind_of(kin.role) in kinds and _is_earlier(kin, file, new):
                        self._kin[one][at] = kin._replace(ended=True, lines=(*kin.lines, (file, new)))

    def _widow(self, file: str, death: Statement) -> None:
        (dead,) = self._meant(SELF, "", file, death)[0]
        for left in {kin.who for kin in self._kin.get(dead, ())}:
            for at, kin in enumerate(self._kin.get(left, ())):
                if kin.who == dead and kind_of(kin.role) in group("couple") and not (kin.ended or death.ended):
                    self._kin[left][at] = kin._replace(ended=True, lines=(*kin.lines, (file, death)))

    def _parted(self, file: str, new: Statement, tie: Tie) -> list[tuple[Someone, Someone]]:
        (of,), whom = self._meant(SELF, "", file, new)[0], self._meant(other_end(tie), tie.role, file, new)[0]
        theirs = [kin.who for kin in self._kin.get(of, ())]
        if is_couple(tie) and new.change is Change.ENDS:
            return [(of, one) for one in theirs if one in whom or not whom[0].name]
        if is_couple(tie) and new.change is Change.STARTS and whom[0].name:
            return [(of, one) for one in theirs if one not in whom and one.name]
        if tie.of == OWNER and tie.role in group("one_at_a_time") and new.change is Change.STARTS:
            return [(THE_OWNER, kin.who) for kin in self._kin.get(THE_OWNER, ()) if kin.who != of]
        return []


def _is_noted(kin: Kin) -> bool:
    """Else they are only a link in a chain."""
    return bool(kin.who.name or kin.lines)


def _is_earlier(kin: Kin, file: str, new: Statement) -> bool:
    """Whether other notes state the tie, and not since. Within one note that is already settled."""

    def is_before(one: Statement) -> bool:
        return not (one.day and new.day) or one.day < new.day or (one.day == new.day and one.change is Change.HOLDS)

    return not kin.ended and all(
        (source != file or names_in_passing(one)) and is_before(one) for source, one in kin.lines
    )


def _has_details(role: Role, kin: Kin) -> bool:
    former = FORMER - {"old"} if role.kind in ("friend", "best friend") else FORMER
    if role.details & former or kin.ended or kin.details & former:
        return bool(role.details & former) == bool(kin.ended or kin.details & former)
    changers = word_set("people.role_changers") - FORMER - {"late", "best", "half"}
    return role.details & changers == kin.details & changers


def _merged(found: Iterable[Kin]) -> list[Kin]:
    """One for each person and kind of tie: the surest, with all the lines."""
    kept: dict[tuple[Someone, str, bool], Kin] = {}
    for kin in sorted(found, key=_rank):
        key = (kin.who, "couple" if kind_of(kin.role) in group("couple") else kind_of(kin.role), kin.ended)
        kept.setdefault(key, kin)
    return list(kept.values())


def _rank(kin: Kin) -> tuple[bool, ...]:
    tells_the_end = any(one.change is Change.ENDS for _, one in kin.lines)
    return not kin.sure, not tells_the_end, len(kin.lines) > 1, not Role(kin.role).gender


def _roles_in_names(person: Person) -> Iterator[Role]:
    for words in map(words_of, (person.name, *person.aliases)):
        found = role_at(words, int(words[:1] == ("my",)))
        if found and (found[1] == len(words) or found[0].kind in ("elder", "grandparent", "cousin")):
            yield found[0]


def gender_of(person: Person, view: View) -> str | None:
    """ "female" or "male", where a role or the pronouns of their own note show it."""
    note = view.read(person.file)
    profile = profile_of(note, view) if note else None
    said = profile.statements if profile else ()
    roles = [*_roles_in_names(person), *(Role(tie.role) for one in said for tie in one.ties if tie.holder == SELF)]
    if told := {role.gender for role in roles if role.gender}:
        return told.pop() if len(told) == 1 else None
    lines = [part.section.path[-1] for part in profile.parts[1:]] if profile else []
    lines += [
        one.words if one.is_own else one.words.split()[0] for one in said if one.attribute not in TASTES and one.words
    ]
    used = Counter(gender for line in lines for gender in lexicon("people.pronouns").labels(line)[:1])
    return next(iter(used)) if len(used) == 1 else None
