"""Who someone's relatives are, and what two people are to each other."""

from collections.abc import Iterable
from dataclasses import replace

from notes_connector.core.messages import Reply
from notes_connector.core.plans import Ask
from notes_connector.memory.dossier import Dossier
from notes_connector.memory.family import THE_OWNER, Family, Kin, Someone
from notes_connector.memory.kinship import family_of
from notes_connector.memory.lapses import ended_by, is_a_birth
from notes_connector.memory.statement import Statement
from notes_connector.memory.ties import FORMER, Role, group, inverse_of, kind_of, role_at, role_of, roles_in
from notes_connector.parse.labels import Attribute, Change
from notes_connector.recall.answers.ages import died
from notes_connector.recall.answers.inquiry import Asking, Said, Verdict
from notes_connector.recall.answers.sentences import name, some_of, tell, tell_all, whose
from notes_connector.text.lexicon import lexicon
from notes_connector.text.numbers import number_at
from notes_connector.text.things import covers, same_thing
from notes_connector.text.words import Spans, words_of

_FROM_WORK = frozenset({"work", "office", "job"})
_FAMILY = frozenset({"family", "relatives", "relations", "related"})
_SINGLE = frozenset({"single", "unmarried", "unattached"})
_PARTED = frozenset({"divorced", "separated", "split", "broke", "broken", "widowed"})


def someone_for(who: Dossier, asking: Asking, family: Family) -> Someone:
    person = asking.turn.view.person_at(who.file)
    if who.host:
        return next((one for one in family.named(who.name) if one.host == who.file), Someone(who.name, None, who.file))
    return family.someone(person) if person else THE_OWNER if not asking.sight.is_narrow else Someone(who.name)


def dossiers_of(who: Dossier, relative: str, asking: Asking) -> list[Dossier]:
    """The relatives meant by "Tom's wife", or by a name that only his note has: from their own notes and from his."""
    words = words_of(relative)
    role = role_at(words)
    family = family_of(asking.turn.view, [role[0]]) if role and role[1] == len(words) else None
    found = []
    for kin in family.of(someone_for(who, asking, family), role[0]) if family and role else ():
        if kin.who.file and (own := asking.dossier(kin.who.file)):
            here = who.relative(relative)
            found.append(here if here.statements and not kin.sure else with_hearsay(own, asking))
        elif kin.who.host and (host := asking.dossier(kin.who.host)):
            found.append(host.relative(kin.who.name or (relative if host.file == who.file else kin.who.role)))
    return found or [who.relative(relative)]


def with_hearsay(who: Dossier, asking: Asking) -> Dossier:
    """With what their relatives' notes say of them, such as "Her husband Raj is allergic to nuts"."""
    person = asking.turn.view.person_at(who.file)
    if not person or who.host or asking.sight.is_narrow or any(one.file for one in who.statements):
        return who
    heard = []
    for file, kin in family_of(asking.turn.view, words=words_of(person.first_name)).hosts(person):
        host = asking.dossier(file)
        by_role = host.relative(kin.role) if host else None
        is_the_only = by_role and words_of(by_role.name)[:1] == words_of(person.first_name)
        theirs = by_role if is_the_only else host and host.relative(person.first_name)
        heard += [_retold(one, person.first_name, file) for one in (theirs.statements if theirs else ()) if one.about]
    later = [one for one in who.own() if not one.ended] if heard else []
    heard = [one for one in heard if not any(ended_by(new, [one]) for new in later)]
    return replace(who, statements=[*heard, *who.statements]) if heard else who


def _retold(one: Statement, name: str, file: str) -> Statement:
    """ "Her husband is a pilot" becomes "Raj is a pilot"."""
    spans = Spans(one.words)
    role = next(filter(None, (role_at(spans.words, at) for at in range(min(3, len(spans.words))))), None)
    words = (
        one.words[one.words.index(name) :]
        if name in one.words
        else f"{name} {spans.after(role[1])}"
        if role
        else one.words
    )
    return one._replace(words=words, about="", named="", ties=(), file=file, alone=False, ended_by=0)


def role_asked(asking: Asking) -> Role | None:
    is_from_work = set(words_of(asking.item or asking.question)) & _FROM_WORK
    roles = [*roles_in(asking.item)] or ([Role("colleague")] if is_from_work else [])
    if len(roles) == 2 and roles[0].kind == roles[1].kind:  # "brothers or sisters"
        roles = [Role(role_of(roles[0].kind, None))]
    if not roles and asking.attribute is Attribute.PARTNER:
        named = [role for role in roles_in(asking.question) if role.kind in group("couple")]
        roles = named or [Role(next(iter(lexicon("kin.couples").labels(asking.question)), "partner"))]
    if not roles and (verb := next(lexicon("kin.verbs").find(words_of(asking.question)), None)):
        is_last = verb.end == len(words_of(asking.question))  # "who does Quin report to", or "who reports to Quin"
        roles = [Role((inverse_of(verb.label) or verb.label) if is_last else verb.label)]
    if not roles and "ex" in words_of(asking.item):
        roles = [Role("partner", frozenset({"ex"}))]
    is_former = roles and any(one.name == roles[0].name and one.details & FORMER for one in roles_in(asking.question))
    is_former = is_former and roles[0].kind not in ("friend", "best friend")
    if roles and (is_former or asking.change is Change.PAST) and asking.plan.ask is not Ask.WHETHER:
        return Role(roles[0].name, roles[0].details | {"former"})
    return roles[0] if roles else None


def tell_relatives(asking: Asking, who: Dossier) -> Reply:
    """ "Who is Ana's husband", "how many kids has she", "how do I know Tom"."""
    role = role_asked(asking)
    family = family_of(asking.turn.view, [role] if role else [])
    someone = someone_for(who, asking, family)
    if asking.plan.other and not role:
        return _between(asking, who, family)
    if role is None:
        kin = [one for one in family.all_of(someone) if not one.ended]
        if asking.words & _FAMILY and not asking.words & {"how", "me"}:
            said = relatives_told(who, [one for one in kin if kind_of(one.role) in group("family")], family, asking)
        else:
            said = to_the_owner(who, family, asking)
            said = said or ([] if "how" in asking.words else relatives_told(who, kin, family, asking))
            said = said or _through_another(kin, family, asking)
        return asking.answer(*said) if said else asking.unknown()
    if "whose" in asking.words:  # "whose son is Otto"
        said = [part for one in family.all_of(someone) for part in _lines(one, asking) if _has_role(part, role)]
        return asking.answer(*said) if said else asking.unknown()
    found = family.of(someone, role)
    if asking.attribute is Attribute.PARTNER and asking.words & {"when", "long", "where", "how"}:
        lines = who.own(Attribute.PARTNER)
        said = [*tell_all(who, lines), *(part for kin in found if not lines for part in _lines(kin, asking))]
        return asking.answer(*said) if any(one.day for one in lines) else asking.unknown("your notes don't say", *said)
    if found:
        born = [one for one in who.now() if role.kind == "child" and is_a_birth(one) and not one.ties]
        told = relatives_told(who, found, family, asking)
        return asking.answer(*([] if born else _count(asking, found)), *told, *tell_all(who, born))
    former = family.of(someone, Role(role.name, frozenset({"former"})))
    over = [part for kin in former for part in _lines(kin, asking, last=True)]
    over = over or tell_all(who, [one for one in who.own(Attribute.RELATION) if one.is_denial and _names(one, role)])
    if over:
        return asking.answer(f"your notes name nobody as {whose(who)} {_spoken(role.name, asking)} now", *over)
    return asking.unknown(f"your notes don't say who {whose(who)} {_spoken(role.name, asking)} is")


def _through_another(kin: list[Kin], family: Family, asking: Asking) -> list[Said]:
    """ "Mina is Ravi's daughter. Ravi is your cousin."."""
    for one in kin:
        between = asking.dossier(one.who.file) if one.who.file else None
        if between and (theirs := to_the_owner(between, family, asking)):
            return [*_lines(one, asking), *theirs]
    return []


def relatives_told(who: Dossier, found: Iterable[Kin], family: Family, asking: Asking) -> list[Said]:
    by_role: dict[str, list[Kin]] = {}
    for kin in found:
        role, asked = family.role_name(kin), role_asked(asking)
        if asked and asked.kind == kind_of(role) and len(kin.lines) > 1 and not Role(role).gender:
            role = asked.name
        by_role.setdefault(f"{'former ' * kin.ended}{role}", []).append(kin)
    said = []
    for role, kins in by_role.items():
        # Where their sex, and so the word for them, isn't known, the line says it best.
        named = [kin for kin in kins if kin.who.name and not (kin.lines and _needs_a_gender(role))]
        names = [("you" if kin.who == THE_OWNER else kin.who.name) for kin in named]
        if names:
            several = (
                "children" if role == "child" else role.replace("-in-law", "s-in-law") if "law" in role else f"{role}s"
            )
            title = f"{whose(who)} {_spoken(several if len(names) > 1 else role, asking)}"
            said.append(Said(f"{some_of(names)} {'are' if len(names) > 1 or names == ['you'] else 'is'} {title}"))
        for kin in kins:
            is_told = kin in named and not (
                kin.who.host and len(kin.lines) == 1 and len(kin.lines[0][1].words.split()) > 5
            )
            said += [part._replace(text="") if is_told else part for part in _lines(kin, asking)]
    return said


def _needs_a_gender(role: str) -> bool:
    return (
        " or " in role
        or role.removeprefix("former ") in ("spouse", "sibling")
        or role.startswith(("sibling-", "parent-", "child-"))
    )


def to_the_owner(who: Dossier, family: Family, asking: Asking) -> list[Said]:
    """What they are to the owner, and how the two met."""
    someone = someone_for(who, asking, family)
    own = [one for one in who.now(Attribute.RELATION) if not one.ties or any(tie.of[0] == "@" for tie in one.ties)]
    own.sort(key=lambda one: not one.ties)
    found = [kin for kin in family.between(THE_OWNER, someone) if not any(one in own for _, one in kin.lines)]
    owner = Dossier(asking.speaker, "", (), asking.today, is_speaker=True)
    return [*relatives_told(owner, [] if who.is_speaker else found, family, asking), *tell_all(who, own)]


def whether_related(asking: Asking, who: Dossier) -> Reply:
    """ "Is Leo still with Mara", "is she married", "does he have kids", "is Nils my cousin"."""
    role = role_asked(asking)
    family = family_of(asking.turn.view, [role] if role else [])
    someone, other = someone_for(who, asking, family), _other(asking, family)
    if role is None:
        return _between(asking, who, family, yes_or_no=True) if other else asking.unknown()
    is_couple = role.kind in group("couple")
    has = bool(asking.words & {"have", "has", "got", "any"}) and not asking.words & {"my", "our"}
    if not other and not has and asking.attribute is Attribute.RELATION and asking.words & {"my", "our"}:
        other = THE_OWNER
    of, holder = (other, someone) if other and not is_couple else (someone, other)
    asked = Role(role.name, role.details - FORMER)
    now, once = (family.of(of, one) for one in (asked, Role(asked.name, frozenset({"former"}))))
    if holder:
        now, once = ([kin for kin in kins if _is_same(kin.who, holder)] for kins in (now, once))
    if role.gender and not is_couple:  # her sibling may be a brother
        now = [kin for kin in now if Role(kin.role).gender or family.gender(kin.who)]
    if role.name == "spouse":
        now = [kin for kin in now if kind_of(kin.role) == "spouse"]
    denials = [one for one in who.own(asking.attribute, Attribute.PARTNER) if _denies(one, role) and not holder]
    said = [part for kin in now for part in _lines(kin, asking)]
    ended = [part for kin in once for part in _lines(kin, asking, last=True)] + tell_all(who, denials)
    if not said and not ended:
        near = [part for kin in (family.of(of, Role("partner")) if is_couple else ()) for part in _lines(kin, asking)]
        return asking.unknown("your notes don't say", *near)
    holds = bool(said) or (asking.change is Change.PAST and bool(once))
    is_turned = asking.change is Change.ENDS or bool(asking.words & (_SINGLE | _PARTED))
    if asking.words & _SINGLE and not said and not denials:
        return asking.answer(*ended)
    verdict: Verdict = "yes" if holds != is_turned else "no"
    return asking.answer(*(said or ended), verdict=verdict)


def who_is_related(asking: Asking) -> Reply:
    """ "Who are my cousins", "whose husband is Raj", "who is married", "who do I know from choir"."""
    role, sight = role_asked(asking), asking.sight
    family = family_of(asking.turn.view, [role] if role else [])
    owner = Dossier(asking.speaker, "", (), asking.today, is_speaker=True)
    if role and (other := _other(asking, family)):
        lines = [part for kin in family.all_of(other) if not kin.ended for part in _lines(kin, asking)]
        said = [part for part in lines if _has_role(part, role)]
    elif role and (
        asking.attribute is Attribute.PARTNER
        or (asking.words & {"has", "have", "got"} and not asking.words & {"i", "we"})
    ):
        people = [(one, family.of(family.someone(one), role)) for one in sight.view.people()]
        is_parted = bool(asking.words & (_SINGLE | _PARTED))
        parted = [part for one in sight.everyone(Attribute.PARTNER) for part in _parted(one, asking)]
        stated = [part for _, kins in people for kin in kins if len(kin.lines) == 1 for part in _lines(kin, asking)]
        kind = next((word for word in ("twins", "triplets") if word in asking.words), "")
        said = parted if is_parted else [part for part in stated if kind in part.text.lower()]
    elif role or set(words_of(asking.item)) & _FAMILY:
        is_family = [kin for kin in family.all_of(THE_OWNER) if kind_of(kin.role) in group("family") and not kin.ended]
        found = family.of(THE_OWNER, role) if role else is_family
        said = [*_count(asking, found), *relatives_told(owner, found, family, asking)] if found else []
    else:
        said = []
    if (
        not said
        and (words := asking.item or asking.plan.other or asking.question.rpartition(" from ")[2])
        and not roles_in(words)
    ):
        people_met = sight.everyone_with(words, (Attribute.RELATION,))
        said = [tell(one, line) for one in people_met for line in one.own(Attribute.RELATION) if not line.ended]
    if not said and not role and (known := asking.dossier(asking.plan.other or "")):  # "who introduced me to Hal"
        said = to_the_owner(known, family, asking)
    return asking.answer(*said) if said else asking.unknown()


def _parted(who: Dossier, asking: Asking) -> list[Said]:
    lines = [one for one in who.own(Attribute.PARTNER) if not one.ended]
    return tell_all(who, [one for one in lines if asking.words & set(words_of(one.words)) & (_SINGLE | _PARTED)])


def _between(asking: Asking, who: Dossier, family: Family, *, yes_or_no: bool = False) -> Reply:
    other = _other(asking, family)
    found = family.between(someone_for(who, asking, family), other) if other else []
    if not found:
        return asking.unknown(f"your notes don't say how {name(who)} and {asking.plan.other} are connected")
    said = relatives_told(who, found, family, asking)
    is_family = any(kind_of(kin.role) in group("family") for kin in found) or "related" not in asking.words
    return asking.answer(*said, verdict="yes" if yes_or_no and is_family else None)


def _other(asking: Asking, family: Family) -> Someone | None:
    if not (said := asking.plan.other):
        return None
    if same_thing(said, asking.speaker):
        return THE_OWNER
    people = asking.turn.view.people_named(said)
    return family.someone(people[0]) if len(people) == 1 else next(iter(family.named(said)), Someone(said))


def _is_same(one: Someone, other: Someone) -> bool:
    return one == other or (not (one.file and other.file) and bool(one.name) and covers(other.name, one.name))


def _lines(kin: Kin, asking: Asking, *, last: bool = False) -> list[Said]:
    """The lines that state a tie; or the `last` word on one that has ended."""
    said = []
    for file, one in kin.lines[-1:] if last else kin.lines:
        if (person := asking.turn.view.person_at(file)) is None:
            continue
        who = asking.sight.dossier(person) if one.ended else asking.sight.narrowed(person, ())
        ender = who.ender_of(one) if one.ended else None
        if one.attribute is Attribute.DEATH and one.is_own:
            said.append(died(asking.sight.dossier(person), one))
            continue
        said += [tell(who, ender), Said("", file, one)] if ender else [tell(replace(who, statements=[one]), one)]
    return said


def _has_role(said: Said, role: Role) -> bool:
    return bool(said.statement and _names(said.statement, role))


def _names(one: Statement, role: Role) -> bool:
    kinds = group("couple") if role.kind in group("couple") else (role.kind,)
    return any(kind_of(tie.role) in kinds for tie in one.ties) or any(r.kind in kinds for r in roles_in(one.words))


def _denies(one: Statement, role: Role) -> bool:
    is_as_wide = role.kind in group("couple") or any(not r.gender or r.name == role.name for r in roles_in(one.words))
    return one.change is Change.DENIES and not one.ended and _names(one, role) and is_as_wide


def _count(asking: Asking, found: list[Kin]) -> list[Said]:
    """Only where every one is named: "has two sons" counts itself."""
    is_told = any(not kin.who.name or _has_a_number(one) for kin in found for _, one in kin.lines)
    return [Said(f"your notes name {len(found)}")] if asking.counts and not is_told else []


def _has_a_number(one: Statement) -> bool:
    said = words_of(one.words)
    return any(number_at(said, at) for at in range(min(3, len(said))))


def _spoken(role: str, asking: Asking) -> str:
    return role if "manager" in asking.words else role.replace("managers", "bosses").replace("manager", "boss")
