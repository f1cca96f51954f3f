"""When the owner last saw someone, what was talked about or given, and who is overdue."""

from datetime import date
from itertools import islice

from notes_connector.core.messages import Reply
from notes_connector.memory.dossier import Dossier, Encounter
from notes_connector.memory.encounters import (
    A_WHILE_DAYS,
    Overdue,
    diary_encounters,
    interval_days,
    last_contact,
    last_contacts,
    overdue,
)
from notes_connector.memory.statement import HAPPENINGS, Statement
from notes_connector.parse.labels import Attribute
from notes_connector.recall.answers.inquiry import Asking, Said
from notes_connector.recall.answers.sentences import lowered, name, on, shortened, some_of, tell_all, to_second_person
from notes_connector.text.partial_dates import spoken_date
from notes_connector.text.things import covers, detail_words
from notes_connector.text.words import words_of

TALKS_TOLD = 3
MOST_OVERDUE = 8
MOST_READ = 60  # of the daily notes that name someone
_REMOTE = frozenset(
    {"call", "called", "rang", "ring", "phone", "phoned", "texted", "text", "emailed", "messaged", "wrote", "facetimed"}
)
_SEEING = frozenset({"see", "saw", "seen", "meet", "met", "visit", "visited"})
_GIVING = frozenset(
    {"give", "gave", "given", "get", "got", "buy", "bought", "send", "sent", "present", "presents", "gift", "gifts"}
)
_OCCASIONS = ("christmas", "birthday", "wedding", "anniversary", "diwali", "eid", "hanukkah", "housewarming")


def last_met(asking: Asking, who: Dossier) -> list[Said]:
    person = asking.turn.view.person_at(who.file)
    last = last_contact(person, who, asking.sight) if person and not (who.host or who.is_speaker) else None
    return [_told(f"you were last in touch {_when(last, who)}", last)] if last else []


def talks(asking: Asking, who: Dossier, *, yes_or_no: bool = False) -> Reply:
    """The latest one where the question asks when, or for the last; else the latest few."""
    person, period = asking.turn.view.person_at(who.file), asking.period() if asking.plan.when else None
    first, last = period or (date.min, asking.today)
    is_when = bool(asking.words & {"when", "whens", "long", "ago", "back"}) or not asking.question
    named = islice(diary_encounters(person, asking.sight, first, last), MOST_READ) if person and not who.host else ()
    found = [*(one for one in who.contacts if first <= one.day <= last), *named]
    found.sort(key=lambda one: one.day, reverse=True)
    met = [one for one in found if one.is_sure]
    if asking.item:
        met = [one for one in met if covers(one.statement.words, asking.item)]
    undated = [] if period or asking.item else [one for one in who.now(Attribute.CONTACT) if not one.day]
    if asking.words & {"many", "often"} and met:
        return asking.answer(
            f"your notes have {len(met)} with {name(who)}", _told(f"the last was {_when(met[0], who)}", met[0])
        )
    mentions = [
        _told(f"your note for {spoken_date(one.day, who.date_order)} names {name(who)}", one) for one in found[:1]
    ]
    if not met:
        lines = [Said(f"undated: {one.words}", who.file, one) for one in undated[-TALKS_TOLD:]]
        if lines and not is_when:
            return asking.answer(*lines)
        gap = f"your notes don't say {'that you were' if yes_or_no else 'when you were last'} in touch with {name(who)}"
        return asking.unknown(
            gap if is_when or yes_or_no else f"your notes don't have a conversation with {name(who)}",
            *lines[-1:],
            *mentions * (not asking.item),
        )
    if yes_or_no:
        return asking.answer(
            _told(f"you were in touch {_when(met[0], who)}", met[0]), verdict="yes" if period else None
        )
    if not is_when and not asking.words & {"last", "latest"}:
        talked = [one for one in met if one.file == who.file] or met
        return asking.answer(*(_told(_when(one, who), one) for one in talked[:TALKS_TOLD]))
    news = [one for one in who.statements if one.day == met[0].day and one.attribute not in HAPPENINGS and not is_when]
    return asking.answer(
        *_latest(asking, who, met), *tell_all(who, news[:TALKS_TOLD]), *(mentions if not found[0].is_sure else ())
    )


def _latest(asking: Asking, who: Dossier, met: list[Encounter]) -> list[Said]:
    """A call isn't a meeting, so both are given if the question asks for one and the latest was the other."""

    def is_remote(one: Encounter) -> bool:
        return not _REMOTE.isdisjoint(words_of(one.statement.words))

    wants_remote = bool(asking.words & _REMOTE)
    fitting = [one for one in met if is_remote(one) == wants_remote] if asking.words & (_REMOTE | _SEEING) else []
    latest = _told(f"you were last in touch with {name(who)} {_when(met[0], who)}", met[0])
    if not fitting:
        return [latest]
    asked = _told(f"you last {'called' if wants_remote else 'saw'} {name(who)} {_when(fitting[0], who)}", fitting[0])
    return [asked] if fitting[0] == met[0] else [asked, latest]


def who_was_met(asking: Asking) -> Reply:
    sight, period = asking.sight, asking.period()
    if asking.item and not asking.plan.when:
        people = sight.everyone_with(asking.item, (Attribute.CONTACT,))
        said = [_told(f"{one.name}, {_when(met, one)}", met) for one in people for met in one.contacts[:1]]
        return asking.answer(*said) if said else asking.unknown()
    first, last = period or (date.fromordinal(asking.today.toordinal() - 30), asking.today)
    days = [
        date.fromordinal(day) for day in range(max(first.toordinal(), last.toordinal() - 366), last.toordinal() + 1)
    ]
    found = {person.name: met for person, met in last_contacts(sight, sight.view.people(), first, last).items()}
    found |= {one.name: met for one in sight.everyone(*days, living=False) for met in one.contacts[:1]}
    if not found:
        return asking.unknown("your notes don't say that you met anyone then")
    newest = sorted(found.items(), key=lambda pair: pair[1].day, reverse=True)
    cited = [Said("", met.file, met.statement) for _, met in newest]
    return asking.answer(f"you were in touch with {some_of(name for name, _ in newest)}", *cited)


def who_is_overdue(asking: Asking) -> Reply:
    said, period = words_of(asking.plan.when or ""), asking.period() if asking.plan.when else None
    is_since = period and (said[0] in ("this", "since") or not interval_days(" ".join(said)))
    quiet = (
        (asking.today - period[0]).days + 1 if period and is_since else interval_days(" ".join(said)) or A_WHILE_DAYS
    )
    found = overdue(asking.sight, quiet_days=quiet)
    if not found:
        if longest := overdue(asking.sight, quiet_days=0):
            return asking.answer("nobody is overdue", _overdue(longest[0], asking, opening="the longest is "))
        return asking.unknown("your notes don't have any dated contact to go by")
    more = [f"and there are {len(found) - MOST_OVERDUE} more"] if len(found) > MOST_OVERDUE else []
    return asking.answer(*(_overdue(one, asking) for one in found[:MOST_OVERDUE]), *more)


def _overdue(one: Overdue, asking: Asking, opening: str = "") -> Said:
    if not one.last:
        return Said(f"{one.person.name}, with whom no contact is noted")
    since = "about " * one.last.statement.is_noted
    since += f"{spoken_date(one.last.day, asking.date_order)}, {how_long((asking.today - one.last.day).days)} ago"
    text = (
        f"{opening}{one.person.name}, since {since}"
        if opening
        else f"you haven't been in touch with {one.person.name} since {since}"
    )
    return Said(text, one.last.file, one.last.statement)


def how_long(days: int) -> str:
    count, unit = (
        (days, "day")
        if days < 21
        else (days // 7, "week")
        if days < 70
        else (days // 30, "month")
        if days < 730
        else (days // 365, "year")
    )
    return f"{count} {unit}{'s' * (count != 1)}"


def presents(asking: Asking, who: Dossier, *, yes_or_no: bool = False) -> Reply:
    """Those given, or those received."""
    period = asking.period() if asking.plan.when else None
    every = sorted(who.now(asking.attribute), key=lambda one: (one.day or date.min, one.line), reverse=True)
    thing = asking.item if detail_words(asking.item) - detail_words(f"anything {' '.join(_GIVING)}") else ""
    occasion = next((word for word in _OCCASIONS if word in asking.words), "")

    def fits(one: Statement) -> bool:
        is_then = not period or not one.day or -20 <= (one.day - period[0]).days <= (period[1] - period[0]).days + 20
        return is_then and (not thing or covers(one.words, thing))

    found = [one for one in every if fits(one)]
    found = [one for one in found if occasion in words_of(one.words)] or found
    if not found:
        way = f"from you to {name(who)}" if asking.attribute is Attribute.GAVE else f"from {name(who)}"
        return asking.unknown(
            f"your notes don't have {'such a' if every else 'any'} present {way}", *tell_all(who, every[:2])
        )
    latest = found[:1] if "last" in asking.words and not period else found[:10]
    return asking.answer(*tell_all(who, latest), verdict="yes" if yes_or_no else None)


def _when(met: Encounter, who: Dossier) -> str:
    if not met.statement.is_noted or not met.statement.day:
        return on(met.day, who)
    told = spoken_date(met.statement.day, who.date_order)
    return (
        f"some time before {told}"
        if met.day == met.statement.day
        else f"about {how_long((who.today - met.day).days)} ago"
    )


def _told(opening: str, met: Encounter) -> Said:
    words = "" if met.statement.key else f": {shortened(lowered(to_second_person(met.statement.words)))}"
    return Said(f"{opening}{words}", met.file, met.statement)
