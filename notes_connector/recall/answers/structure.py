"""Chooses the kind of answer that a plan calls for, and finds the people and notes that it is about."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from notes_connector.core.descriptions import listed
from notes_connector.core.messages import Reply, Status
from notes_connector.core.plans import Ask, Topic
from notes_connector.memory.dossier import Dossier
from notes_connector.memory.sequels import sequels_of
from notes_connector.memory.statement import HAPPENINGS, LOANS, TASTES
from notes_connector.memory.ties import roles_in
from notes_connector.parse.labels import Attribute, Change
from notes_connector.recall.answers import (
    ages,
    briefing,
    comparisons,
    contact,
    details,
    meals,
    money,
    note_contents,
    past,
    relatives,
    whether,
    who,
)
from notes_connector.recall.answers.inquiry import Asking, Subject, best_of, unknown
from notes_connector.recall.answers.sentences import tell_all
from notes_connector.text.things import implies

Answer = Callable[[Asking, Dossier], Reply]

MOST_SEQUELS = 2
_FELLOWS = {Attribute.HOME: "flatmate", Attribute.EMPLOYER: "colleague"}
_TIES = (Attribute.RELATION, Attribute.PARTNER)
_PRESENTS = (Attribute.GAVE, Attribute.GOT)
_FIELDS = (Attribute.PHONE, Attribute.EMAIL, Attribute.ADDRESS, Attribute.NICKNAME, Attribute.PROPERTY)


def _death(asking: Asking, one: Dossier) -> Reply:
    death = one.death
    return (
        asking.answer(ages.died(one, death))
        if death
        else asking.unknown(f"your notes don't say that {one.name} has died")
    )


_WHAT: dict[Attribute, Answer] = {
    **dict.fromkeys(TASTES, details.tell_tastes),
    **dict.fromkeys(_TIES, relatives.tell_relatives),
    **dict.fromkeys(LOANS, money.with_one),
    **dict.fromkeys(_PRESENTS, contact.presents),
    **dict.fromkeys(_FIELDS, details.tell_field),
    Attribute.WISH: meals.gifts,
    Attribute.CONTACT: contact.talks,
    Attribute.BIRTHDAY: ages.birthday,
    Attribute.AGE: ages.age,
    Attribute.DEATH: _death,
    Attribute.NONE: details.by_words,
}
_WHETHER: dict[Attribute, Answer] = {
    **dict.fromkeys(_TIES, relatives.whether_related),
    **dict.fromkeys(LOANS, partial(money.with_one, yes_or_no=True)),
    **dict.fromkeys(_PRESENTS, partial(contact.presents, yes_or_no=True)),
    **dict.fromkeys((Attribute.AGE, Attribute.BIRTHDAY, Attribute.DEATH), ages.whether_aged),
    **dict.fromkeys(_FIELDS, details.tell_field),
    Attribute.CONTACT: partial(contact.talks, yes_or_no=True),
}
_WHO: dict[Attribute, Callable[[Asking], Reply]] = {
    **dict.fromkeys(_TIES, relatives.who_is_related),
    **dict.fromkeys(LOANS, money.with_everyone),
    Attribute.CONTACT: contact.who_was_met,
    Attribute.AGE: comparisons.of_an_age,
    Attribute.BIRTHDAY: ages.whose_birthday,
}
_OF_ONE: dict[Ask, Answer] = {
    Ask.GIFTS: meals.gifts,
    Ask.BRIEFING: briefing.brief,
    Ask.LAST_TALK: contact.talks,
    Ask.NEXT_BIRTHDAY: ages.birthday,
}
_OF_EVERYONE: dict[Ask, Callable[[Asking], Reply]] = {
    Ask.NEXT_BIRTHDAY: ages.whose_birthday,
    Ask.OVERDUE: contact.who_is_overdue,
    Ask.DAY: past.that_day,
    Ask.COMPARE: partial(comparisons.by_age, people=[]),
}


def subject_in(file: str, asking: Asking) -> Subject | None:
    view = asking.turn.view
    if (note := view.read(file)) is None:
        return None
    person = view.person_at(file)
    return Subject(note, person, view, is_speaker=person is not None and person == asking.sight.speaker)


def read_out(subject: Subject, location: tuple[str, ...]) -> Reply:
    name = f"{subject.whose} note" if subject.person else subject.note.title
    return note_contents.read_out(subject.note, location, subject.view, name)


def answer(asking: Asking, subject: Subject | None) -> Reply:
    plan = asking.plan
    if not (plan.person or plan.file):
        return _about_everyone(asking)
    if subject and plan.location and subject.person and asking.sight.is_narrow:
        return _shared_under(asking, asking.sight.dossier(subject.person), subject)
    if subject and (plan.location or not (subject.person or plan.property)):
        is_whole = plan.ask in (Ask.SECTION, Ask.BRIEFING) and not plan.topic
        return read_out(subject, plan.location) if plan.location or is_whole else unknown()
    first = asking.sight.dossier_in(subject.note.file) if subject else asking.dossier(plan.person or "")
    if plan.ask is Ask.MEAL:
        guests = [(name, asking.dossier(name)) for name in plan.company]
        known = [*(_meant(asking, first) if first else []), *(one for _, one in guests if one)]
        strangers = [*([] if first else [plan.person or ""]), *(name for name, one in guests if not one)]
        known = [relatives.with_hearsay(one, asking) for one in known]
        return meals.meal(asking, known, strangers) if known else _about_nobody(asking, strangers[0])
    if first is None:
        return _about_nobody(asking, plan.person or plan.file or "")
    people = _meant(asking, first)
    if plan.ask in (Ask.COMMON, Ask.COMPARE):
        others = [(name, asking.dossier(name)) for name in plan.company]
        if missing := [name for name, one in others if one is None]:
            return _about_nobody(asking, missing[0])
        people += [one for _, one in others if one]
        compare = comparisons.by_age if plan.ask is Ask.COMPARE else comparisons.in_common
        return compare(asking, people) if len(people) > 1 else unknown()
    return _together([_from_every_note(asking, one) for one in people])


def _about_everyone(asking: Asking) -> Reply:
    plan = asking.plan
    if plan.ask in (Ask.WHO, Ask.COUNT):
        if asking.attribute is Attribute.EMPLOYER and (boss := asking.dossier(plan.other or asking.item)):
            staff = plan.model_copy(update={"attribute": Attribute.RELATION, "item": "report", "other": None})
            if (reply := relatives.tell_relatives(replace(asking, plan=staff), boss)).status is Status.ANSWERED:
                return reply
        reply = _WHO.get(asking.attribute, who.who)(asking)
        is_no_role = asking.attribute is Attribute.RELATION and asking.item and not roles_in(asking.item)
        if reply.status is Status.UNKNOWN and is_no_role:  # "do I know any nurses"
            return who.who(replace(asking, plan=plan.model_copy(update={"attribute": Attribute.JOB})))
        return reply
    if asking.attribute is Attribute.PLACE and asking.item:  # it may be out on loan
        return money.whereabouts(asking)
    return _OF_EVERYONE.get(plan.ask, Asking.unknown)(asking)


def _from_every_note(asking: Asking, one: Dossier) -> Reply:
    """Other notes are read only where theirs doesn't answer, or where an allergy in one of them could matter."""
    reply = _about_one(asking, one)
    is_of_safety = asking.attribute in (Attribute.ALLERGY, Attribute.DIET) or asking.plan.ask in _OF_ONE
    if (reply.status is Status.UNKNOWN or is_of_safety) and (whole := relatives.with_hearsay(one, asking)) is not one:
        return _about_one(asking, whole)
    return _with_sequels(asking, one, reply)


def _with_sequels(asking: Asking, one: Dossier, reply: Reply) -> Reply:
    """What has been said since of a line that the answer rests on. If that may have ended it, there is no verdict."""
    if asking.plan.ask not in (Ask.WHETHER, Ask.SECTION) or asking.change is Change.PAST:
        return reply
    cited = {source.line for source in reply.sources if source.file == one.file}
    found = [sequel for said in one.own() if said.line in cited for sequel in sequels_of(said, one)]
    rests_on_them = reply.verdict != "yes" or asking.change is Change.ENDS
    found = [sequel for sequel in found if sequel.statement.line not in cited or not rests_on_them][-MOST_SEQUELS:]
    if not found or reply.status is not Status.ANSWERED:
        return reply
    since = asking.answer(*tell_all(one, dict.fromkeys(x.statement for x in found if x.statement.line not in cited)))
    is_in_doubt = asking.attribute not in (Attribute.ALLERGY, Attribute.DIET) and any(x.casts_doubt for x in found)
    text = reply.text.partition(" ")[2] if is_in_doubt and reply.verdict else reply.text
    return reply.model_copy(
        update={
            "text": f"{text} {since.text}".rstrip(),
            "verdict": None if is_in_doubt else reply.verdict,
            "sources": best_of([*reply.sources, *since.sources]),
        }
    )


def _shared_under(asking: Asking, one: Dossier, subject: Subject) -> Reply:
    """A member of the household hears only their share of a section."""
    top = subject.note.outline.find(asking.plan.location)
    lines = [said for said in one.statements if top and said.location[: len(top.path)] == top.path and not said.ended]
    return asking.answer(*tell_all(one, lines)) if lines else unknown()


def _meant(asking: Asking, first: Dossier) -> list[Dossier]:
    is_the_pet = asking.attribute is Attribute.PET and implies(asking.relative or "", "pet")  # "what's her cat called"
    is_all = asking.plan.ask is Ask.MEAL and asking.relative == "family"
    is_another = asking.relative and not (is_the_pet or is_all)
    return relatives.dossiers_of(first, asking.relative or "", asking) if is_another else [first]


def _about_one(asking: Asking, one: Dossier) -> Reply:
    plan, attribute = asking.plan, asking.attribute
    if plan.ask in _OF_ONE:
        return _OF_ONE[plan.ask](asking, one)
    if plan.ask is Ask.WHETHER:
        return _WHETHER.get(attribute, whether.whether)(asking, one) if attribute or asking.item else unknown()
    if attribute is Attribute.NONE and plan.ask is Ask.SECTION and not (plan.question or plan.item):
        return briefing.brief(asking, one) if plan.topic in (None, Topic.DETAIL) else unknown()
    if attribute is Attribute.NONE and plan.ask is Ask.SEARCH and not one.host:
        return details.when_changed(asking, one)
    if attribute is Attribute.NONE and {"how", "know"} <= asking.words and not asking.item:
        return relatives.tell_relatives(asking, one)
    reply = _WHAT.get(attribute, details.tell_attribute)(asking, one)
    if (
        one.host and reply.status is Status.UNKNOWN and not reply.sources and attribute not in HAPPENINGS
    ):  # "Wife: Sana (dentist)"
        return asking.unknown(reply.text, *tell_all(one, [said for said in one.statements if not said.ended][:2]))
    if attribute in _FELLOWS and {"who", "with"} <= asking.words and reply.status is Status.UNKNOWN:
        fellows = plan.model_copy(update={"attribute": Attribute.RELATION, "item": _FELLOWS[attribute]})
        return relatives.tell_relatives(replace(asking, plan=fellows), one)
    is_who = (
        attribute is Attribute.RELATION
        and not (asking.item or plan.other)
        and "who" in {word[:3] for word in asking.words}
    )
    return briefing.brief(asking, one) if is_who and reply.status is Status.UNKNOWN else reply


def _together(replies: Sequence[Reply]) -> Reply:
    """For "Tom's kids": those of whom the notes say something."""
    told = [reply for reply in replies if reply.status is Status.ANSWERED] or replies[:1]
    verdicts = {reply.verdict for reply in told}
    whole = {
        "text": " ".join(dict.fromkeys(reply.text for reply in told)),
        "verdict": verdicts.pop() if len(verdicts) == 1 else None,
        "sources": best_of(source for reply in told for source in reply.sources),
    }
    return told[0].model_copy(update=whole) if len(told) > 1 else told[0]


def _about_nobody(asking: Asking, name: str) -> Reply:
    """Where the plan's note isn't there, or is hidden, which must look the same."""
    if len(people := asking.turn.view.people_named(name)) > 1:
        return unknown(
            f"that could be {listed([person.name for person in people[:3]], 'or')}", "ask with the full name"
        )
    return unknown(f"you have no note for {name}" if name else "")
